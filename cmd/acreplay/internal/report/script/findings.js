// The list of findings, and the evidence of the open one.

const LEVELS = ["error", "warning", "info"];

/** Every finding of the page, the worst first. Those with one mistake behind them are listed as one, as the command lists them. */
let allFindings = [];

function listFindings() {
  const rank = (entry) => entry.excuse ? LEVELS.length : LEVELS.indexOf(entry.finding.level);
  allFindings = report.logs.flatMap((log) => log.findings).concat(report.others).sort((a, b) => rank(a) - rank(b));
  const items = [...Map.groupBy(allFindings, (entry) => entry.group ?? entry).values()].map((forms) => {
    const [first] = forms, { level, t, fault, message } = first.finding, count = forms.reduce((sum, entry) => sum + entry.finding.count, 0);
    const blame = fault === "none" ? "nobody's fault" : `the ${fault}'s fault`;
    const button = html("button", { class: first.excuse ? "info" : level, click: () => pressFinding(first) },
      html("b", {}, `${first.excuse ?? ""} ${level} ${first.name}`.trim()), ` at ${t.toFixed(2)} s${count > 1 ? `, ${count} times` : ""} (${blame})\n${message}`);
    for (const entry of forms) Object.assign(entry, { button, forms });
    return html("li", {}, button);
  });
  byId("findings").replaceChildren(...(items.length ? items : [html("li", {}, "No rule was broken.")]));
  byId("findings-count").textContent = items.length || "";
}

function pressFinding(entry) {
  if (entry.log) {
    useLog(entry.log);
    clearSearch();
  }
  openFinding(entry, 0);
  writeAddress();
  byId("evidence").scrollIntoView({ block: "nearest" });
}

/** Opens a finding, and goes to one of its occurrences. A finding with no log of its own is shown without any. */
function openFinding(entry, index) {
  shown.finding = entry;
  shown.occurrence = Math.max(0, Math.min(index, entry.occurrences.length - 1));
  const occurrence = entry.occurrences[shown.occurrence];
  if (!occurrence) {
    drawOpenFinding();
    return;
  }
  const row = entry.log.byRecord.get(occurrence.record), last = entry.log.rows[lastAt(entry.log.rows, occurrence)];
  showMoment(occurrence, row?.p === occurrence.p ? row : last?.t === occurrence.t ? last : null);
}

function isAtOccurrence() {
  const occurrence = shown.finding?.occurrences[shown.occurrence];
  return occurrence?.p === shown.moment.p && occurrence.t === shown.moment.t;
}

/** The evidence stays while the moment moves on, until another finding or another log is chosen. */
function drawOpenFinding() {
  const entry = shown.finding, hasLog = entry ? Boolean(entry.log) : Boolean(shown.log), focused = document.activeElement.id;
  for (const { button } of allFindings) button.setAttribute("aria-current", button === entry?.button);
  byId("replay").hidden = byId("summary").hidden = !hasLog;
  drawNotes(hasLog ? shown.log : {});
  if (!entry) {
    byId("evidence").replaceChildren();
    return;
  }
  const occurrence = entry.occurrences[shown.occurrence];
  const labelled = (label, content) => content && html("p", {}, html("small", {}, label + " "), content);
  byId("evidence").replaceChildren(...[
    html("h2", {}, `Evidence for ${entry.name} `, entry.occurrences.length > 1 && occurrencePicker(entry)),
    entry.forms.length > 1 && formPicker(entry),
    entry !== entry.forms[0] && html("p", {}, entry.finding.message),
    occurrence ? occurrenceLine(entry, occurrence) : html("p", { id: "no-log" }, "No case was saved for this finding, so this page has no messages to show for it."),
    occurrence?.evidence && evidenceTable(entry.columns, occurrence.evidence),
    labelled("Mistake", entry.mistake), labelled("Expected", entry.meaning), labelled("Usually", entry.usually),
    labelled("Case", entry.case && html("code", { id: "case" }, entry.case)),
    ...(entry.commands ?? []).map((command) => labelled("Run", command && html("code", { class: "command" }, command))),
  ].filter(Boolean));
  if (focused && byId("evidence").contains(byId(focused))) byId(focused).focus();
}

/** One mistake can show in several forms, each with evidence of its own. */
function formPicker(entry) {
  return html("p", { id: "forms" }, html("small", {}, `It shows in ${entry.forms.length} forms `), ...entry.forms.flatMap((form, i) => [
    html("button", { id: "form-" + i, title: form.finding.cause, "aria-pressed": form === entry, click: () => pressFinding(form) }, String(i + 1)), " ",
  ]));
}

function occurrencePicker(entry) {
  const at = shown.occurrence, count = entry.occurrences.length;
  const go = (index) => {
    openFinding(entry, index);
    writeAddress();
  };
  return html("span", {},
    html("button", { id: "previous-occurrence", "aria-label": "Previous occurrence", click: () => go((at + count - 1) % count) }, "‹"), " ",
    html("input", { id: "occurrence", type: "number", min: 1, max: count, value: at + 1, "aria-label": "Occurrence", change: (event) => go(event.target.value - 1) }),
    html("small", {}, ` of ${count}${entry.finding.count > count ? ` listed, ${entry.finding.count} in all` : ""} `),
    html("button", { id: "next-occurrence", "aria-label": "Next occurrence", click: () => go((at + 1) % count) }, "›"));
}

function occurrenceLine(entry, { t, guid, record }) {
  const row = entry.log.byRecord.get(record);
  const goToRow = () => {
    goTo(row);
    revealSelected()?.focus({ preventScroll: true });
  };
  return html("p", { id: "occurrence-line" }, `${guid ? withNames(guid) + " at" : "At"} ${inSeconds(t)}`,
    row && ", on ", row && html("button", { id: "to-record", click: goToRow }, `#${row.i} ${row.x.split(" ")[0]}`));
}

/** A value is bold where it has changed, and marked where the last two columns disagree. */
function evidenceTable(columns, rows) {
  const hasBefore = columns[0] === "before", isCompared = columns.length === (hasBefore ? 3 : 2);
  const line = ([field, ...values]) => html("tr", {}, html("th", { scope: "row" }, withNames(field)), ...values.map((value, column) => {
    const isChanged = hasBefore && value !== values[0], differs = isCompared && column === values.length - 2 && value !== values.at(-1);
    return html("td", { class: `${isChanged ? "changed" : ""} ${differs ? "differs" : ""}` }, field === "cell" ? value : withNames(value));
  }));
  const headings = html("tr", {}, html("td", {}), ...columns.map((heading) => html("th", { scope: "col" }, heading)));
  return html("div", { class: "table" }, html("table", {}, headings, ...rows.map(line)));
}

function drawNotes({ lacks = [], stubs = [], leftOut = [] }) {
  const lines = [...report.extent, ...lacks.map((text) => "Gap in the recording: " + text), ...stubs, ...leftOut.map((text) => "Left out: " + text)];
  byId("notes").replaceChildren(...lines.map((text) => html("li", {}, text)));
}
