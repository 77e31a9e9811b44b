"use strict";
// Text from a log only ever goes into text nodes.

const report = JSON.parse(document.getElementById("data").textContent);
const PAGE_ROWS = 40, ORDER_ROWS = 22, ROW_HEIGHT = 18, BLOCK = 192;
const LEVELS = { error: 0, warning: 1, info: 2 };
const EMPTY = { title: "", summary: "", duration: 0, names: {}, messages: [], lanes: [], predicted: [], recorded: [], leftOut: [] };

/** What is shown: the log, the time, the selected message, the search's matches and the first row of them. */
const shown = { log: EMPTY, inbound: [], time: 0, selected: null, matches: [], first: 0, zoom: 1 };

const byId = (id) => document.getElementById(id);

/** Spells out the characters that would hide, or turn round, the text beside them. */
const visible = (text) => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "click") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  node.append(...children.map((child) => typeof child === "string" ? visible(child) : child));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

const nameOf = (guid) => shown.log.names[guid] || guid || "";
/** A lane runs a little past the log's end, so that the last change shows. */
const laneEnd = () => 1.03 * shown.log.duration || 1;
const percent = (time) => 100 * time / laneEnd();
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
  const all = report.logs.flatMap((log) => log.findings.map((finding) => ({ finding, log })))
    .concat(report.others.map((finding) => ({ finding })))
    .sort((a, b) => LEVELS[a.finding.level] - LEVELS[b.finding.level]);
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
function messageOf(finding, log) {
  const before = log.messages.filter((m) => m.t <= finding.t);
  return log.messages.find((m) => m.i === finding.record) || before.findLast((m) => m.g === finding.guid) || before.at(-1);
}

function goToFinding(finding, log) {
  openLog(log);
  const message = messageOf(finding, log);
  if (message) select(message);
  document.querySelector(".message.selected")?.scrollIntoView({ block: "center" });
}

/** A log opens at its worst finding, or else at an overtaking, if possible one after the login. */
function firstSight(log) {
  const [worst] = log.findings.toSorted((a, b) => LEVELS[a.level] - LEVELS[b.level]);
  if (worst) return messageOf(worst, log);
  const overtaken = shown.inbound.filter((m) => m.overtaken);
  return overtaken.find((m) => m.t > log.duration / 10) || overtaken[0];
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
  shown.zoom = 1;
  search();
  const first = firstSight(log);
  if (first) select(first);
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
  setTime(message.t, message);
}

/** A message takes effect at the end of its frame, so the state shown for one is that of a moment later. */
function setTime(time, message = null) {
  shown.time = time;
  shown.selected = message;
  const at = message && shown.matches.includes(message) ? shown.matches.indexOf(message) : lastAt(shown.matches, time);
  byId("time").value = time;
  byId("now").textContent = byId("inventory-time").textContent = inSeconds(time);
  byId("lanes").style.setProperty("--now", percent(time) + "%");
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
  const figure = byId("order"), width = figure.clientWidth || 600, column = Math.min(270, width * 0.43);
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
        svg("text", { x: width - column + 6, y: y(row) }, label(width < 500 ? text : `${m.t.toFixed(2)} ${text}`)));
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

/** Returns the map's centre and width in metres: all of the paths near the player, or zoomed in on the player. */
function mapFrame(east, north) {
  const box = [east, east, north, north];
  const include = (x, y) => box.splice(0, 4, Math.min(box[0], x), Math.max(box[1], x), Math.min(box[2], y), Math.max(box[3], y));
  for (const [, x, y] of shown.log.predicted.concat(shown.log.recorded)) {
    if (Math.hypot(x - east, y - north) < 2 * BLOCK) include(x, y);
  }
  if (box[1] - box[0] + box[3] - box[2] < 2) { // who stands still is shown within the landblock
    for (const corner of [0, 1]) include(BLOCK * (Math.floor(east / BLOCK) + corner), BLOCK * (Math.floor(north / BLOCK) + corner));
  }
  const metres = Math.ceil(shown.zoom * 1.25 * Math.max(16, box[1] - box[0], (box[3] - box[2]) * 520 / 400));
  return shown.zoom < 1 ? [east, north, metres] : [(box[0] + box[1]) / 2, (box[2] + box[3]) / 2, metres];
}

/** Draws the paths around where the player is at the time shown. North is up. */
function drawMap() {
  const { predicted, recorded } = shown.log, path = predicted.length ? predicted : recorded;
  byId("map").style.display = path.length ? "" : "none";
  if (!path.length) {
    byId("map-caption").textContent = "The log has no position of the player.";
    return;
  }
  const [, playerEast, playerNorth] = path[Math.max(0, lastAt(path, shown.time, (point) => point[0]))];
  const [east, north, across] = mapFrame(playerEast, playerNorth), scale = 520 / across;
  const x = (metres) => (260 + (metres - east) * scale).toFixed(1), y = (metres) => (200 - (metres - north) * scale).toFixed(1);
  const near = (point) => point && Math.abs(point[1] - east) + Math.abs(point[2] - north) < 2 * across + BLOCK;
  // A line starts with a dot, so that a lone position shows too.
  const line = (points) => points.map((p, i) => !near(p) ? "" : p[3] || !near(points[i - 1]) ? `M${x(p[1])} ${y(p[2])}h0` : `L${x(p[1])} ${y(p[2])}`).join("");
  let edges = "";
  for (let offset = -Math.ceil(across / BLOCK); offset <= Math.ceil(across / BLOCK); offset++) {
    edges += `M${x(BLOCK * (Math.floor(east / BLOCK) + offset))} 0V400M0 ${y(BLOCK * (Math.floor(north / BLOCK) + offset))}H520`;
  }
  const block = [playerEast, playerNorth].map((metres) => Math.floor(metres / BLOCK).toString(16).toUpperCase().padStart(2, "0")).join("");
  byId("map").replaceChildren(
    svg("path", { class: "edge", d: edges }), svg("path", { class: "recorded", d: line(recorded) }), svg("path", { class: "predicted", d: line(predicted) }),
    svg("circle", { cx: x(playerEast), cy: y(playerNorth), r: 4 }));
  byId("map-caption").textContent = `The player (dot) is over landblock ${block}. ${across} m across, north up.`;
}

function inWords(span) {
  const where = { wielded: "wielded in " + span.slot, carried: "carried in " + nameOf(span.holder), held: "held by " + nameOf(span.holder), ground: "on the ground" };
  return (where[span.kind] || span.kind) + (span.stack ? `, a stack of ${span.stack}` : "");
}

function drawLanes(lanes) {
  const rows = lanes.map((lane) => html("div", { class: "lane" },
    html("span", { title: lane.item }, nameOf(lane.item)),
    html("div", { class: "track" }, ...lane.spans.flatMap((span, i) => span.kind === "gone" ? [] : html("i", {
      class: span.kind, title: `from ${inSeconds(span.t)}: ${inWords(span)}`, click: () => setTime(span.t),
      style: `left:${percent(span.t)}%;width:${percent((lane.spans[i + 1]?.t ?? laneEnd()) - span.t)}%`,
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
  shown.zoom = Math.max(1 / 32, Math.min(shown.zoom * factor, 16));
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
  openLog(report.logs.find((log) => log.findings.some((finding) => finding.level === "error")) || report.logs[0] || EMPTY);
}

start();
