// Who has each item over time, and the inventory at the moment shown.

/** What the lanes were last drawn for. They are many, so they are drawn anew only when that changes. */
let lanesDrawnFor = "";

const slotOf = (span) => span.slot ? "in " + span.slot : "in no slot";

function inWords(span) {
  const holder = span.holder && nameOf(span.holder);
  const words = {
    wielded: "wielded " + slotOf(span), carried: "carried in " + holder, both: `wielded ${slotOf(span)}, and at once in ${holder}`,
    held: "held by " + holder, ground: "on the ground",
  };
  return (words[span.kind] ?? span.kind) + (span.stack ? `, a stack of ${span.stack}` : "");
}

function goToSpan(span) {
  const row = shown.log.rows[lastAt(shown.log.rows, span)];
  showMoment(span, row?.p === span.p && row.t === span.t ? shown.log.rows.find((first) => first.p === span.p && first.t === span.t) : null);
  showSelectedAmongMatches();
  writeAddress();
}

/** Left and right step through an item's changes, and up and down go to the next item. */
function stepLane(event, lane) {
  const at = lastAt(lane.spans, shown.moment), isOnIt = at >= 0 && !isAfter(shown.moment, lane.spans[at]);
  const span = lane.spans[{ ArrowRight: at + 1, ArrowLeft: isOnIt ? at - 1 : at }[event.key]];
  const line = event.target.parentElement, neighbour = { ArrowDown: line.nextElementSibling, ArrowUp: line.previousElementSibling }[event.key];
  if (span) goToSpan(span);
  else if (neighbour) neighbour.querySelector("button").focus();
  else return;
  event.preventDefault();
}

function laneRow(lane) {
  const bars = lane.spans.map((span, i) => {
    const from = Math.max(span.t, shown.from), until = Math.min(lane.spans[i + 1]?.t ?? Infinity, shown.to);
    return from <= until && html("i", {
      class: span.kind, title: visible(`from ${inSeconds(span.t)}: ${inWords(span)}`), click: () => goToSpan(span),
      style: `left:${percent(from)}%;width:${percent(until) - percent(from)}%`,
    });
  });
  const title = `${lane.item}: Enter finds its messages, and left and right step through its changes`;
  return html("div", { class: "lane", "data-item": lane.item },
    html("button", { title, tabindex: -1, click: () => search(lane.item), keydown: (event) => stepLane(event, lane) }, nameOf(lane.item)), html("div", { class: "track" }, ...bars));
}

function drawLanes() {
  const { lanes } = shown.log, words = searchWords(), drawnFor = [report.logs.indexOf(shown.log), shown.from, shown.to, ...words].join(" ");
  byId("lanes").style.setProperty("--now", percent(shown.moment.t) + "%");
  if (drawnFor === lanesDrawnFor) return;
  lanesDrawnFor = drawnFor;
  const matching = lanes.filter((lane) => words.every((word) => `${lane.item} ${nameOf(lane.item)}`.toLowerCase().includes(word)));
  const listed = matching.length ? matching : lanes, focused = document.activeElement.closest(".lane")?.dataset.item;
  redraw(byId("lanes"), listed.map(laneRow), "The player never has an item.");
  byId("lanes-count").textContent = (listed.length < lanes.length ? listed.length + " of " : "") + counted(lanes.length, "item");
  if (focused) byId("lanes").querySelector(`[data-item="${focused}"] button`)?.focus();
}

function drawInventory() {
  const groups = new Map([["Wielded", []]]), add = (group, item) => groups.set(group, [...groups.get(group) ?? [], item]);
  let count = 0;
  for (const lane of shown.log.lanes) {
    const span = lane.spans[lastAt(lane.spans, shown.moment)];
    if (!["wielded", "carried", "both"].includes(span?.kind)) continue;
    const item = (...details) => html("li", { title: lane.item, class: span.kind }, nameOf(lane.item) + " ",
      html("small", {}, [span.stack && "× " + span.stack, ...details].filter(Boolean).join(", ")));
    if (span.kind !== "carried") add("Wielded", item(span.slot ?? "in no slot", span.kind === "both" && "and at once in " + nameOf(span.holder)));
    if (span.kind !== "wielded") add("Carried in " + nameOf(span.holder), item(span.kind === "both" && "and at once wielded"));
    count++;
  }
  const parts = [...groups].filter(([, items]) => items.length)
    .flatMap(([group, items]) => [html("h3", {}, group, html("small", {}, ` (${items.length})`)), html("ul", {}, ...items)]);
  redraw(byId("inventory"), parts, "Nothing.");
  byId("inventory-count").textContent = counted(count, "item");
}
