// The page's address, which holds all that is shown, and the browser's history.

/** The kind of the reader's last action, if it was one of those that come in runs. */
let lastAction;

function addressOfPage() {
  const { log, row, moment, finding } = shown, address = new URLSearchParams();
  if (finding) address.set("finding", `${allFindings.indexOf(finding) + 1}.${shown.occurrence + 1}`);
  if (!log || finding && !finding.log) return "#" + address;
  if (report.logs.length > 1 && !finding) address.set("log", report.logs.indexOf(log) + 1);
  if (row?.i) address.set("record", row.i);
  else if (row) address.set("row", row.index + 1);
  if (row || !isAtOccurrence()) address.set("t", moment.t);
  if (shown.to - shown.from < wholeTime(log)) address.set("zoom", `${shown.from.toFixed(3)}-${shown.to.toFixed(3)}`);
  if (shown.mapZoom !== 1) address.set("map", shown.mapZoom);
  if (byId("search").value) address.set("q", byId("search").value);
  return "#" + address;
}

/** Makes an entry in the history, so that Back undoes the action. A run of one kind, such as typing or sliding, makes only one. */
function writeAddress(kind) {
  const address = addressOfPage();
  if (address === location.hash) return;
  if (kind && kind === lastAction) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  lastAction = kind;
}

/** Shows what the address says, and reports whether it says anything. */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1)), numbers = (key, between) => (address.get(key) ?? "").split(between).map(parseFloat);
  const [findingNumber, occurrence] = numbers("finding", "."), finding = allFindings[findingNumber - 1];
  const log = finding ? finding.log : report.logs[address.get("log") - 1] ?? report.logs[0];
  if (!address.size || !log && !finding) return false;
  lastAction = shown.finding = null;
  if (log) {
    useLog(log);
    const [from, to] = numbers("zoom", "-"), mapZoom = parseFloat(address.get("map"));
    Object.assign(shown, to > from ? { from, to } : { from: 0, to: wholeTime(log) }, { mapZoom: mapZoom > 0 ? limitedMapZoom(mapZoom) : 1 });
    byId("search").value = address.get("q") ?? "";
    findMatches();
  }
  const stretch = { from: shown.from, to: shown.to }, row = log?.byRecord.get(Number(address.get("record"))) ?? log?.rows[address.get("row") - 1];
  if (finding) openFinding(finding, occurrence - 1 || 0);
  finding?.button.scrollIntoView({ block: "nearest" });
  if (!log || finding && !row && !address.has("t")) return true;
  Object.assign(shown, stretch); // going to the finding may have moved it
  if (row) select(row);
  else goToTime(Math.max(parseFloat(address.get("t")), 0) || 0);
  if (row || address.has("q")) revealSelected();
  return true;
}
