// The list of messages, and the search.

const PAGE_ROWS = 40;
/** How much of the list shows above the row that it is scrolled to. */
const LEAD_PIXELS = 40;

const searchWords = () => byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);

/** Returns a line that the page holds as the numbers of its words. */
const unpack = (log, packed) => packed?.split(" ").map((number) => log.words[parseInt(number, 36)]).join(" ");

const fullLine = (row) => unpack(shown.log, row.f);

/** Returns all that a search can find a row by. */
function searchText(row) {
  const findings = (row.findings ?? []).map(({ finding, name }) => `${finding.level} ${name} ${finding.rule}`);
  const parts = [row.k, row.x, fullLine(row), ...row.m ?? [], shown.log.outcomes[row.o], row.v, row.n, ...row.c ?? [], ...findings];
  return row.searchText ??= withNames(parts.join(" ")).toLowerCase();
}

/** A word such as #12 finds that record and no other. A bare number finds it too. */
function findMatches() {
  const words = searchWords();
  const fits = (row, word) => /^#\d+$/.test(word) ? word === "#" + row.i : word === String(row.i) || searchText(row).includes(word);
  shown.matches = words.length ? shown.log.rows.filter((row) => words.every((word) => fits(row, word))) : shown.log.rows;
}

function search(text = byId("search").value) {
  byId("search").value = text;
  findMatches();
  drawMessagesAround();
  drawLanes();
  writeAddress("search");
  revealMessages();
}

function clearSearch() {
  byId("search").value = "";
  findMatches();
}

/** A row that the reader has asked for is shown, even if that ends the search. */
function showSelectedAmongMatches() {
  if (!shown.row || shown.matches.includes(shown.row)) return;
  clearSearch();
  drawAll();
}

/** Scrolls the page as little as it takes to have some height of an element in sight, below the controls. */
function reveal(element, height) {
  const { top } = element.getBoundingClientRect(), hiddenAbove = byId("controls").getBoundingClientRect().bottom + LEAD_PIXELS - top;
  scrollBy(0, hiddenAbove > 0 ? -hiddenAbove : Math.max(top + height - innerHeight, 0));
}

const revealMessages = () => reveal(byId("messages"), byId("messages").clientHeight / 2);

/** Brings the selected row into sight, or else the list. It returns the row's element. */
function revealSelected() {
  const element = byId("messages").querySelector(".selected");
  if (element) reveal(element, LEAD_PIXELS);
  else revealMessages();
  return element;
}

/** Returns the index among the matches of the selected row, or else of the last before the moment. */
function matchIndex() {
  return shown.row ? lastWhere(shown.matches, (row) => row.index <= shown.row.index) : lastAt(shown.matches, shown.moment);
}

/** Selects the next match, or the one before. */
function stepRows(direction) {
  const at = matchIndex(), isOnIt = shown.matches[at] === shown.row;
  const row = shown.matches[direction < 0 && !isOnIt ? at : at + direction];
  if (!row) return;
  select(row);
  writeAddress("step");
}

/** A page that has the selected row stays as it is, so that a click moves nothing under the pointer. */
function drawMessagesAround() {
  const at = matchIndex(), isOnPage = shown.pageOf === shown.matches && at >= shown.first && at < shown.first + PAGE_ROWS;
  const list = byId("messages"), scrolled = list.scrollTop;
  drawMessages(isOnPage ? shown.first : at - PAGE_ROWS / 4);
  const line = list.children[Math.max(at - shown.first, 0)];
  const isInSight = isOnPage && line.offsetTop >= scrolled && line.offsetTop + line.offsetHeight <= scrolled + list.clientHeight;
  list.scrollTop = isInSight ? scrolled : line.offsetTop - LEAD_PIXELS;
}

function drawMessages(first) {
  const { matches, log } = shown;
  Object.assign(shown, { pageOf: matches, first: Math.max(0, Math.min(first, matches.length - PAGE_ROWS)) });
  const rows = matches.slice(shown.first, shown.first + PAGE_ROWS).map(messageRow);
  redraw(byId("messages"), rows, "No message matches.");
  byId("messages").scrollTop = 0;
  const page = rows.length ? `${shown.first + 1} to ${shown.first + rows.length} of ${matches.length}` : "0";
  byId("count").textContent = matches === log.rows ? page : `${page} that match, of ${log.rows.length}`;
  byId("earlier").disabled = shown.first === 0;
  byId("later").disabled = shown.first + PAGE_ROWS >= matches.length;
}

function messageRow(row) {
  const { outcomes, byRecord } = shown.log, overtaker = byRecord.get(row.b);
  const goToOvertaker = (event) => {
    event.stopPropagation();
    goTo(overtaker);
  };
  const attributes = { class: `message ${row.k === "sent" ? "sent" : ""} ${row === shown.row ? "selected" : ""}`, "data-id": row.i ?? "", ...pressable(() => goTo(row)) };
  return html("div", attributes,
    html("span", {}, row.i ? "#" + row.i : ""), html("span", {}, row.t.toFixed(3)), html("span", {}, row.k),
    html("span", {}, withNames(row.x), ...(row.m ?? []).map((mark) => html("span", { class: "mark" }, mark)),
      row.o && html("span", { class: "outcome" }, " => " + outcomes[row.o]),
      row.v && html("em", {}, overtaker ? html("button", { tabindex: row === shown.row ? 0 : -1, click: goToOvertaker }, row.v) : row.v),
      row.f && row === shown.row && html("em", { class: "full" }, "all fields: " + withNames(fullLine(row))),
      row.n && html("em", {}, withNames(row.n)),
      row.c && html("em", {}, "also changes " + withNames(row.c.join(", "))),
      ...(row.findings ?? []).map(({ finding, name }) => html("strong", { class: finding.level }, `${finding.level} ${name}`))));
}
