// Wiring the controls, and what the page opens with.

/** A log opens at its worst finding, or else at an overtaking, if possible one after the login. */
function openLog(log) {
  useLog(log);
  const finding = allFindings.find((entry) => entry.log === log), overtaken = log.inbound.filter((row) => row.v);
  const row = overtaken.find((row) => row.t > log.duration / 10) ?? overtaken[0];
  if (finding) openFinding(finding, 0);
  else if (row) select(row);
  else goToTime(log.duration);
}

/** j and k step through the rows from anywhere, and the arrow keys do within the list. */
function takeKey(event) {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrows = byId("messages").contains(event.target) ? { ArrowDown: 1, ArrowUp: -1 } : {}, direction = { j: 1, k: -1, ...arrows }[event.key];
  if (direction) stepRows(direction);
  else if (event.key === "/") byId("search").focus();
  else return;
  event.preventDefault();
}

function wireControls() {
  byId("log").hidden = report.logs.length < 2;
  byId("log").append(...report.logs.map((log) => html("option", {}, log.title)));
  byId("log").addEventListener("change", () => openLog(report.logs[byId("log").selectedIndex]));
  byId("time").addEventListener("input", () => goToTime(Number(byId("time").value)));
  // Leaving the field can raise a second change, for the time that the page itself has put there.
  byId("goto").addEventListener("change", () => byId("goto").value !== shown.moment.t.toFixed(3) && goToTyped());
  byId("search").addEventListener("input", () => search());
  byId("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && shown.matches.length) select(shown.matches[(matchIndex() + 1) % shown.matches.length]);
  });
  const clicks = {
    "earlier": () => drawMessages(shown.first - PAGE_ROWS), "later": () => drawMessages(shown.first + PAGE_ROWS),
    "previous-row": () => stepRows(-1), "next-row": () => stepRows(1),
    "previous-overtaking": () => select(overtaking(-1)), "next-overtaking": () => select(overtaking(1)),
    "zoom-in": () => zoomMap(0.5), "zoom-out": () => zoomMap(2),
    "time-in": () => zoomTime(1 / 4), "time-out": () => zoomTime(4), "time-all": () => zoomTime(Infinity),
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);
  document.addEventListener("keydown", takeKey);
  window.addEventListener("resize", () => {
    drawOrder();
    drawTime();
  });
}

function start() {
  byId("title").textContent = visible(report.title);
  byId("replay").hidden = !report.logs.length;
  report.logs.forEach(prepare);
  listFindings();
  drawNotes();
  if (report.logs.length) wireControls();
  window.addEventListener("hashchange", readAddress);
  if (!readAddress() && report.logs.length) openLog(allFindings.find((entry) => entry.log)?.log ?? report.logs[0]);
}
