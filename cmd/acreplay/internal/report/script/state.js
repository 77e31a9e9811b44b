// What is shown.

const report = JSON.parse(document.getElementById("data").textContent);

const shown = {
  log: null,
  /** The place in the log and the time, which together fix the state. */
  moment: { p: 0, t: 0 },
  /** The selected row, and the open finding with the index of its occurrence. */
  row: null, finding: null, occurrence: 0,
  /** The stretch of time that the slider, the axes and the lanes cover. */
  from: 0, to: 1,
  /** The rows that the search matches, those of which a page is drawn, and the index of that page's first. */
  matches: [], pageOf: null, first: 0,
  mapZoom: 1,
};

const isAfter = (a, b) => a.p > b.p || a.p === b.p && a.t > b.t;

/** Returns the index of the last entry that is not after a moment, or -1. */
const lastAt = (entries, moment) => lastWhere(entries, (entry) => !isAfter(entry, moment));

/** Returns the index of the last entry of a run at the start that passes a test, or -1. */
function lastWhere(entries, passes) {
  let low = 0, high = entries.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(entries[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Gives a log what the file leaves out to stay small. */
function prepare(log) {
  log.byRecord = new Map();
  log.rows.forEach((row, index) => {
    row.x = unpack(log, row.x);
    row.index = index;
    if (row.k !== "sent" && row.k !== "timer") log.byRecord.set(row.i ??= row.p, row);
  });
  log.inbound = log.rows.filter((row) => row.e);
  for (const which in log.paths) log.paths[which] = log.paths[which].map(pointOf);
  log.labels = labelsOf(log.names);
  for (const entry of log.findings) {
    entry.log = log;
    for (const occurrence of entry.occurrences) {
      const row = log.byRecord.get(occurrence.record);
      if (row && !row.findings?.includes(entry)) row.findings = [...row.findings ?? [], entry];
    }
  }
}

/** Objects that share a name get the end of their guid, or all of it if that is not enough. */
function labelsOf(names) {
  const labels = new Map();
  for (const [name, guids] of Map.groupBy(Object.keys(names), (guid) => names[guid])) {
    const endsDiffer = new Set(guids.map((guid) => guid.slice(-4))).size === guids.length;
    for (const guid of guids) labels.set(guid, guids.length === 1 ? name : `${name} (${endsDiffer ? "…" + guid.slice(-4) : guid})`);
  }
  return labels;
}

const nameOf = (guid) => shown.log.labels.get(guid) ?? guid;

/** Puts each object's name after its guid, where a text first has that outside quotes. */
function withNames(text) {
  const named = new Set();
  return text.replace(/"(?:[^"\\]|\\.)*"|\b(0x[0-9A-F]{8})\b( name=)?/g, (word, guid, hasName) => {
    const name = shown.log.names[guid], isNew = !named.has(guid);
    named.add(guid);
    return name && isNew && !hasName ? `${guid} "${name}"` : word;
  });
}

function useLog(log) {
  byId("replay").hidden = false; // what is hidden has no size to draw by
  if (shown.finding?.log !== log) shown.finding = null;
  if (log === shown.log) return;
  Object.assign(shown, { log, row: null, mapZoom: 1, from: 0, to: wholeTime(log) });
  byId("search").value = "";
  byId("summary").textContent = visible(report.logs.length > 1 ? `The log shown is ${log.title}: ${log.summary}` : log.summary);
  byId("log").selectedIndex = report.logs.indexOf(log);
  findMatches();
}

/** Shows the state just after a row. */
function select(row) {
  showMoment(row, row);
}

/** Goes to a row that the reader has asked for. */
function goTo(row) {
  select(row);
  showSelectedAmongMatches();
  writeAddress();
}

/** Shows the state at a time, which is after all the rows of that time. */
function goToTime(time) {
  const row = shown.log.rows[lastWhere(shown.log.rows, (row) => row.t <= time)];
  showMoment({ p: placeAt(time), t: time }, row?.t === time ? row : null);
}

/** Rows may be left out, so any place before that of the next row can lie at or before a time. */
function placeAt(time) {
  const { rows, lanes, paths } = shown.log;
  const lists = [rows, ...lanes.map((lane) => lane.spans), ...Object.values(paths)];
  return Math.max(0, ...lists.map((list) => list[lastWhere(list, (entry) => entry.t <= time)]?.p ?? 0));
}

function showMoment({ p, t }, row) {
  Object.assign(shown, { moment: { p, t }, row });
  keepInSight(t);
  drawAll();
}

function drawAll() {
  drawOpenFinding();
  drawTime();
  drawMessagesAround();
  drawOrder();
  drawMap();
  drawLanes();
  drawInventory();
}
