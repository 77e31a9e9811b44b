// What is shown, and the page's address, which holds all of it.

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
      if (row && !row.findings?.includes(entry.finding)) row.findings = [...row.findings ?? [], entry.finding];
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
  if (log === shown.log) return;
  Object.assign(shown, { log, row: null, finding: null, mapZoom: 1, from: 0, to: wholeTime(log) });
  byId("search").value = "";
  byId("summary").textContent = visible(report.logs.length > 1 ? `${log.title}: ${log.summary}` : log.summary);
  byId("log").selectedIndex = report.logs.indexOf(log);
  drawNotes();
  findMatches();
}

/** Shows the state just after a row. */
function select(row) {
  showMoment(row, row);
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
  if (shown.finding && !isAtOccurrence()) shown.finding = null;
  keepInSight(t);
  drawAll();
  writeAddress();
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

function writeAddress() {
  const { log, row, moment, finding } = shown, address = new URLSearchParams();
  if (report.logs.length > 1 && log) address.set("log", report.logs.indexOf(log) + 1);
  if (finding) address.set("finding", `${allFindings.indexOf(finding) + 1}.${shown.occurrence + 1}`);
  else if (row?.i) address.set("record", row.i);
  else if (row) address.set("row", row.index + 1);
  if (log) address.set("t", moment.t);
  if (log && shown.to - shown.from < wholeTime(log)) address.set("zoom", `${shown.from.toFixed(3)}-${shown.to.toFixed(3)}`);
  if (byId("search").value) address.set("q", byId("search").value);
  history.replaceState(null, "", "#" + address);
}

/** Shows what the address says, and reports whether it says anything. */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1)), numbers = (key, between) => (address.get(key) ?? "").split(between).map(parseFloat);
  const [findingNumber, occurrence] = numbers("finding", "."), finding = allFindings[findingNumber - 1];
  const log = finding?.log ?? report.logs[address.get("log") - 1] ?? report.logs[0];
  if (!address.size || !log && !finding) return false;
  if (log) {
    useLog(log);
    const [from, to] = numbers("zoom", "-");
    Object.assign(shown, to > from ? { from, to } : { from: 0, to: wholeTime(log) });
    byId("search").value = address.get("q") ?? "";
    findMatches();
  }
  const row = log?.byRecord.get(Number(address.get("record"))) ?? log?.rows[address.get("row") - 1];
  if (finding) openFinding(finding, occurrence - 1 || 0);
  else if (row) select(row);
  else goToTime(Math.max(parseFloat(address.get("t")), 0) || 0);
  return true;
}
