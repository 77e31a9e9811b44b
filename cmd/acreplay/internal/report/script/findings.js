// The list of findings, and the evidence of the open one.

const LEVELS = ["error", "warning", "info"];

/** Every finding of the page, the worst first. */
let allFindings = [];

function listFindings() {
  allFindings = report.logs.flatMap((log) => log.findings).concat(report.others)
    .sort((a, b) => LEVELS.indexOf(a.finding.level) - LEVELS.indexOf(b.finding.level));
  const items = allFindings.map((entry) => {
    const { level, rule, t, count, fault, message } = entry.finding;
    const blame = fault === "none" ? "nobody's fault" : `the ${fault}'s fault`;
    entry.button = html("button", { class: level, click: () => pressFinding(entry) },
      html("b", {}, `${level} ${rule}`), ` at ${t.toFixed(2)} s${count > 1 ? `, ${count} times` : ""} (${blame})\n${message}`);
    return html("li", {}, entry.button);
  });
  byId("findings").replaceChildren(...(items.length ? items : [html("li", {}, "No rule was broken.")]));
  byId("findings-count").textContent = items.length || "";
}

function pressFinding(entry) {
  if (entry.log) {
    useLog(entry.log);
    byId("search").value = "";
    findMatches();
  }
  openFinding(entry, 0);
  byId("evidence").scrollIntoView({ block: "nearest" });
}

function openFinding(entry, index) {
  shown.finding = entry;
  shown.occurrence = Math.max(0, Math.min(index, entry.occurrences.length - 1));
  const occurrence = entry.occurrences[shown.occurrence];
  if (!occurrence) {
    drawOpenFinding();
    writeAddress();
    return;
  }
  const row = entry.log.byRecord.get(occurrence.record), last = entry.log.rows[lastAt(entry.log.rows, occurrence)];
  showMoment(occurrence, row?.p === occurrence.p ? row : last?.t === occurrence.t ? last : null);
}

function isAtOccurrence() {
  const occurrence = shown.finding.occurrences[shown.occurrence];
  return occurrence?.p === shown.moment.p && occurrence.t === shown.moment.t;
}

/** The evidence stays while the moment moves on, so that the page does not jump. Only the mark goes. */
function drawOpenFinding() {
  for (const entry of allFindings) entry.button.setAttribute("aria-current", entry === shown.finding);
  if (!shown.finding) return;
  const entry = shown.finding, occurrence = entry.occurrences[shown.occurrence], focused = document.activeElement.id;
  const labelled = (label, content) => content && html("p", {}, html("small", {}, label + " "), content);
  byId("evidence").replaceChildren(...[
    html("h2", {}, `Evidence for ${entry.finding.rule} `, entry.occurrences.length > 1 && occurrencePicker(entry)),
    occurrence && occurrenceLine(entry, occurrence),
    occurrence?.evidence && evidenceTable(entry.columns, occurrence.evidence),
    labelled("Rule", entry.meaning), labelled("Usually", entry.usually), labelled("Cause", html("code", {}, entry.finding.cause)),
    labelled("Case", entry.case && html("code", { id: "case" }, entry.case)),
    ...(entry.commands ?? []).map((command) => labelled("Run", command && html("code", { class: "command" }, command))),
  ].filter(Boolean));
  if (focused && byId("evidence").contains(byId(focused))) byId(focused).focus();
}

function occurrencePicker(entry) {
  const at = shown.occurrence, count = entry.occurrences.length, go = (index) => openFinding(entry, (index + count) % count);
  return html("span", {},
    html("button", { id: "previous-occurrence", "aria-label": "Previous occurrence", click: () => go(at - 1) }, "‹"), " ",
    html("input", { id: "occurrence", type: "number", min: 1, max: count, value: at + 1, "aria-label": "Occurrence", change: (event) => openFinding(entry, event.target.value - 1) }),
    html("small", {}, ` of ${count}${entry.finding.count > count ? ` listed, ${entry.finding.count} in all` : ""} `),
    html("button", { id: "next-occurrence", "aria-label": "Next occurrence", click: () => go(at + 1) }, "›"));
}

function occurrenceLine(entry, { t, guid, record }) {
  const row = entry.log.byRecord.get(record);
  const goToRow = () => {
    useLog(entry.log);
    select(row);
    byId("messages").querySelector(".selected")?.focus();
  };
  return html("p", { id: "occurrence-line" }, `${guid ? withNames(guid) + " at" : "At"} ${inSeconds(t)}`,
    row && ", on ", row && html("button", { id: "to-record", click: goToRow }, `#${row.i} ${row.x.split(" ")[0]}`));
}

/** A value is bold where it has changed, and marked where the last two columns disagree. */
function evidenceTable(columns, rows) {
  const hasBefore = columns[0] === "before", isCompared = columns.length === (hasBefore ? 3 : 2);
  const line = ([field, ...values]) => html("tr", {}, html("th", { scope: "row" }, field), ...values.map((value, column) => {
    const isChanged = hasBefore && value !== values[0], differs = isCompared && column === values.length - 2 && value !== values.at(-1);
    return html("td", { class: `${isChanged ? "changed" : ""} ${differs ? "differs" : ""}` }, field === "cell" ? value : withNames(value));
  }));
  return html("table", {}, html("tr", {}, html("td", {}), ...columns.map((heading) => html("th", { scope: "col" }, heading))), ...rows.map(line));
}

function drawNotes() {
  const { lacks = [], stubs = [], leftOut = [] } = shown.log ?? {};
  const lines = [...report.extent, ...lacks.map((text) => "Gap in the recording: " + text), ...stubs, ...leftOut.map((text) => "Left out: " + text)];
  byId("notes").replaceChildren(...lines.map((text) => html("li", {}, text)));
}
