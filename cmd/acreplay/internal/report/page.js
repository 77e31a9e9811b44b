"use strict";
// Text from a log only ever goes into text nodes.

const report = JSON.parse(document.getElementById("data").textContent);
const PAGE_ROWS = 40, ORDER_ROWS = 22, ROW_HEIGHT = 18;
const EMPTY = { title: "", summary: "", duration: 0, names: {}, messages: [], lanes: [], predicted: [], recorded: [], leftOut: [] };

/** What is shown: the log, the time, the selected message, the search's matches and the first row of them. */
const shown = { log: EMPTY, inbound: [], time: 0, selected: null, matches: [], first: 0, metres: 120 };

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "click") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

const nameOf = (guid) => shown.log.names[guid] || guid || "";
const inSeconds = (time) => time.toFixed(2) + " s";

/** Returns the index of the last entry at or before a time, or -1. */
function lastAt(entries, time, timeOf = (entry) => entry.t) {
  let low = 0, high = entries.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(entries[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function drawFindings() {
  const rank = { error: 0, warning: 1, info: 2 };
  const all = report.logs.flatMap((log) => log.findings.map((finding) => ({ finding, log })))
    .concat(report.others.map((finding) => ({ finding })))
    .sort((a, b) => rank[a.finding.level] - rank[b.finding.level]);
  const items = all.map(({ finding, log }) => {
    const blame = finding.fault === "none" ? "nobody's fault" : `the ${finding.fault}'s fault`;
    const button = html("button", { class: finding.level, click: () => goToFinding(finding, log) },
      html("b", {}, `${finding.level} ${finding.rule}`),
      ` at ${inSeconds(finding.t)}${finding.count > 1 ? `, ${finding.count} times` : ""} (${blame})\n${finding.message}`);
    button.disabled = !log;
    return html("li", {}, button);
  });
  byId("findings").replaceChildren(...(items.length ? items : [html("li", {}, "No rule was broken.")]));
}

/** A finding of the quiet state has no record: it goes to the last message about its object. */
function goToFinding(finding, log) {
  openLog(log);
  const before = log.messages.filter((m) => m.t <= finding.t);
  const message = log.messages.find((m) => m.i === finding.record) || before.findLast((m) => m.g === finding.guid) || before.at(-1);
  if (message) select(message);
  document.querySelector(".message.selected")?.scrollIntoView({ block: "center" });
}

function openLog(log) {
  shown.log = log;
  shown.inbound = log.messages.filter((m) => m.e);
  let latest = 0;
  for (const m of shown.inbound) {
    m.overtaken = m.e < latest;
    latest = Math.max(latest, m.e);
  }
  byId("summary").textContent = report.logs.length > 1 ? `${log.title}: ${log.summary}` : log.summary;
  byId("left-out").replaceChildren(...log.leftOut.map((text) => html("li", {}, "Left out: " + text)));
  byId("log").selectedIndex = report.logs.indexOf(log);
  byId("time").max = log.duration;
  byId("search").value = "";
  shown.time = log.duration;
  shown.selected = null;
  search();
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  shown.matches = shown.log.messages.filter((m) => matches(`${m.x} ${nameOf(m.g)} ${m.f || ""}`));
  const lanes = shown.log.lanes.filter((lane) => matches(`${lane.item} ${nameOf(lane.item)}`));
  drawLanes(lanes.length ? lanes : shown.log.lanes);
  setTime(shown.time);
}

function select(message) {
  shown.selected = message;
  setTime(message.t, message);
}

/** A message takes effect at the end of its frame, so the state shown for one is that of a moment later. */
function setTime(time, message = null) {
  shown.time = time;
  shown.selected = message;
  const at = message && shown.matches.includes(message) ? shown.matches.indexOf(message) : lastAt(shown.matches, time);
  byId("time").value = time;
  byId("now").textContent = byId("inventory-time").textContent = inSeconds(time);
  byId("lanes").style.setProperty("--now", (100 * time / (shown.log.duration || 1)) + "%");
  drawMessages(at - PAGE_ROWS / 4);
  drawOrder();
  drawMap();
  drawInventory(message ? time + 0.04 : time);
}

function drawMessages(first) {
  shown.first = Math.max(0, Math.min(first, shown.matches.length - PAGE_ROWS));
  const rows = shown.matches.slice(shown.first, shown.first + PAGE_ROWS).map((m) => {
    const name = shown.log.names[m.g] && !m.x.includes(" name=") ? ` (${nameOf(m.g)})` : "";
    const notes = [m.overtaken && "overtaken", m.f].filter(Boolean).join("; ");
    return html("div", { class: "message" + (m === shown.selected ? " selected" : ""), "data-id": m.i, click: () => select(m) },
      html("span", {}, "#" + m.i), html("span", {}, m.t.toFixed(3)), html("span", {}, m.q),
      html("span", {}, m.x + name, html("em", {}, notes)));
  });
  byId("messages").replaceChildren(...(rows.length ? rows : [html("p", { class: "empty" }, "No message matches.")]));
  byId("count").textContent = rows.length ? `${shown.first + 1} to ${shown.first + rows.length} of ${shown.matches.length}` : "";
  byId("earlier").disabled = shown.first === 0;
  byId("later").disabled = shown.first + PAGE_ROWS >= shown.matches.length;
}

/** Returns the index, among the inbound messages, of the one that the diagram centres on. */
function orderCentre() {
  const selected = shown.inbound.indexOf(shown.selected);
  return selected >= 0 ? selected : lastAt(shown.inbound, shown.time);
}

/** Draws the same messages twice, as sent and as they arrived. Lines that cross are overtakings. */
function drawOrder() {
  const figure = byId("order"), width = figure.clientWidth || 600, column = Math.min(270, width * 0.4);
  const first = Math.max(0, Math.min(orderCentre() - ORDER_ROWS / 2, shown.inbound.length - ORDER_ROWS));
  const arrived = shown.inbound.slice(first, first + ORDER_ROWS), sent = arrived.toSorted((a, b) => a.e - b.e);
  const y = (row) => (row + 2) * ROW_HEIGHT, most = Math.floor(column / 6.4);
  const label = (text) => text.length > most ? text.slice(0, most - 1) + "…" : text;
  figure.setAttribute("height", y(arrived.length));
  figure.replaceChildren(
    svg("text", { x: column - 6, y: 14, "text-anchor": "end", class: "faint" }, "sent"),
    svg("text", { x: width - column + 6, y: 14, class: "faint" }, "arrived"),
    ...arrived.map((m, row) => {
      const text = `${m.x.split(" ")[0]} ${shown.log.names[m.g] || ""}`, from = y(sent.indexOf(m));
      return svg("g", { class: `${m.overtaken ? "overtaken" : ""} ${m === shown.selected ? "selected" : ""}`, click: () => select(m) },
        svg("title", {}, m.x),
        svg("text", { x: column - 6, y: from, "text-anchor": "end" }, label(text)),
        svg("line", { x1: column, y1: from - 4, x2: width - column, y2: y(row) - 4 }),
        svg("text", { x: width - column + 6, y: y(row) }, label(`${m.t.toFixed(2)} ${text}`)));
    }));
  byId("previous-overtaking").disabled = !overtaking(-1);
  byId("next-overtaking").disabled = !overtaking(1);
}

function overtaking(direction) {
  const centre = orderCentre();
  const from = direction < 0 && !shown.selected ? centre : centre + direction;
  for (let at = from; at >= 0 && at < shown.inbound.length; at += direction) {
    if (shown.inbound[at].overtaken) return shown.inbound[at];
  }
  return null;
}

/** Draws the paths around where the player is at the time shown. North is up. */
function drawMap() {
  const { predicted, recorded } = shown.log, path = predicted.length ? predicted : recorded;
  if (!path.length) {
    byId("map").replaceChildren(svg("text", { x: 260, y: 200, "text-anchor": "middle", class: "faint" }, "The log has no position of the player."));
    return;
  }
  const [, east, north] = path[Math.max(0, lastAt(path, shown.time, (point) => point[0]))], scale = 520 / shown.metres;
  const x = (metres) => (260 + (metres - east) * scale).toFixed(1), y = (metres) => (200 - (metres - north) * scale).toFixed(1);
  const near = (point) => point && Math.abs(point[1] - east) + Math.abs(point[2] - north) < 2 * shown.metres;
  const line = (points) => points.map((p, i) => near(p) ? `${p[3] || !near(points[i - 1]) ? "M" : "L"}${x(p[1])} ${y(p[2])}` : "").join("");
  let edges = "";
  for (let offset = -Math.ceil(shown.metres / 192); offset <= Math.ceil(shown.metres / 192); offset++) {
    edges += `M${x(192 * (Math.floor(east / 192) + offset))} 0V400M0 ${y(192 * (Math.floor(north / 192) + offset))}H520`;
  }
  const block = [east, north].map((metres) => Math.floor(metres / 192).toString(16).toUpperCase().padStart(2, "0")).join("");
  byId("map").replaceChildren(
    svg("path", { class: "edge", d: edges }), svg("path", { class: "recorded", d: line(recorded) }), svg("path", { class: "predicted", d: line(predicted) }),
    svg("circle", { cx: 260, cy: 200, r: 4 }),
    svg("text", { x: 8, y: 392, class: "faint" }, `over landblock ${block}, ${shown.metres} m across`));
}

function inWords(span) {
  const where = { wielded: "wielded in " + span.slot, carried: "carried in " + nameOf(span.holder), held: "held by " + nameOf(span.holder), ground: "on the ground" };
  return (where[span.kind] || span.kind) + (span.stack ? `, a stack of ${span.stack}` : "");
}

function drawLanes(lanes) {
  const percent = (time) => 100 * time / (shown.log.duration || 1);
  const rows = lanes.map((lane) => html("div", { class: "lane" },
    html("span", { title: lane.item }, nameOf(lane.item)),
    html("div", { class: "track" }, ...lane.spans.flatMap((span, i) => span.kind === "gone" ? [] : html("i", {
      class: span.kind, title: `from ${inSeconds(span.t)}: ${inWords(span)}`, click: () => setTime(span.t),
      style: `left:${percent(span.t)}%;width:${percent((lane.spans[i + 1]?.t ?? shown.log.duration) - span.t)}%`,
    })))));
  byId("lanes").replaceChildren(...(rows.length ? rows : [html("p", { class: "empty" }, "The player never has an item.")]));
}

function drawInventory(time) {
  const groups = new Map([["Wielded", []]]);
  for (const lane of shown.log.lanes) {
    const span = lane.spans[lastAt(lane.spans, time)];
    if (span?.kind !== "wielded" && span?.kind !== "carried") continue;
    const group = span.kind === "wielded" ? "Wielded" : span.holder;
    const detail = [span.stack && "× " + span.stack, span.slot].filter(Boolean).join(", ");
    groups.set(group, [...(groups.get(group) || []), html("li", { title: lane.item }, nameOf(lane.item) + " ", html("small", {}, detail))]);
  }
  const parts = [...groups].filter(([, items]) => items.length)
    .flatMap(([group, items]) => [html("h3", {}, group === "Wielded" ? group : "Carried by " + nameOf(group)), html("ul", {}, ...items)]);
  byId("inventory").replaceChildren(...(parts.length ? parts : [html("p", { class: "empty" }, "Nothing.")]));
}

function zoom(factor) {
  shown.metres = Math.max(15, Math.min(shown.metres * factor, 3840));
  drawMap();
}

function start() {
  byId("title").textContent = report.title;
  byId("log").hidden = report.logs.length < 2;
  byId("log").append(...report.logs.map((log) => html("option", {}, log.title)));
  byId("log").addEventListener("change", () => openLog(report.logs[byId("log").selectedIndex]));
  byId("time").addEventListener("input", () => setTime(Number(byId("time").value)));
  byId("search").addEventListener("input", search);
  const clicks = {
    "earlier": () => drawMessages(shown.first - PAGE_ROWS), "later": () => drawMessages(shown.first + PAGE_ROWS),
    "previous-overtaking": () => select(overtaking(-1)), "next-overtaking": () => select(overtaking(1)),
    "zoom-in": () => zoom(0.5), "zoom-out": () => zoom(2),
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);
  window.addEventListener("resize", drawOrder);
  drawFindings();
  openLog(report.logs[0] || EMPTY);
}

start();
