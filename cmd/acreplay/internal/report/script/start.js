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

/** j and k step through the rows from anywhere, and the arrow keys do within the list and the diagram. */
function takeKey(event) {
  if (event.target.matches("input:not([type=range]), select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrows = event.target.closest("#messages, #order") ? { ArrowDown: 1, ArrowUp: -1 } : {}, direction = { j: 1, k: -1, ...arrows }[event.key];
  if (direction) stepRows(direction);
  else if (event.key === "/") byId("search").focus();
  else if (event.key === "i") byId("inventory").focus();
  else return;
  event.preventDefault();
}

function wireControls() {
  byId("log").hidden = report.logs.length < 2;
  byId("log").append(...report.logs.map((log) => html("option", {}, log.title)));
  byId("log").addEventListener("change", () => {
    openLog(report.logs[byId("log").selectedIndex]);
    writeAddress();
  });
  byId("time").addEventListener("input", () => slideTo(Number(byId("time").value)));
  byId("time").addEventListener("keydown", slideByKey);
  // Leaving the field can raise a second change, for the time that the page itself has put there.
  byId("goto").addEventListener("change", () => byId("goto").value !== shown.moment.t.toFixed(3) && goToTyped());
  byId("search").addEventListener("input", () => search());
  byId("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && shown.matches.length) goTo(shown.matches[(matchIndex() + 1) % shown.matches.length]);
  });
  const clicks = {
    "earlier": () => drawMessages(shown.first - PAGE_ROWS), "later": () => drawMessages(shown.first + PAGE_ROWS),
    "previous-row": () => stepRows(-1), "next-row": () => stepRows(1),
    "previous-overtaking": () => goTo(overtaking(-1)), "next-overtaking": () => goTo(overtaking(1)),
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
  byId("result").textContent = report.verdict;
  report.logs.forEach(prepare);
  listFindings();
  if (report.logs.length) wireControls();
  history.scrollRestoration = "manual";
  window.addEventListener("hashchange", showAddress);
  showAddress();
}

/** Shows what the address says. If it says nothing, the page opens at its worst finding. */
function showAddress() {
  const [worst] = allFindings;
  if (readAddress()) return;
  if (worst && !worst.log) openFinding(worst, 0);
  else if (report.logs.length) openLog(worst?.log ?? report.logs[0]);
  else drawOpenFinding();
  history.replaceState(null, "", addressOfPage());
}
