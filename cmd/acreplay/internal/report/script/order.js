// The order of sending against that of arrival.

const ORDER_ROWS = 22, ROW_HEIGHT = 18;

/** Returns the index, among the inbound messages, of the one that the diagram centres on. */
const orderCentre = () => lastAt(shown.log.inbound, shown.moment);

/** Returns the next overtaken message in a direction, or nothing. */
function overtaking(direction) {
  const { inbound } = shown.log, centre = orderCentre();
  const from = direction < 0 && inbound[centre] !== shown.row ? centre : centre + direction;
  for (let at = from; at >= 0 && at < inbound.length; at += direction) {
    if (inbound[at].v) return inbound[at];
  }
}

/** Draws the same messages twice, as sent and as they arrived. Lines that cross are overtakings. */
function drawOrder() {
  const { inbound } = shown.log, figure = byId("order"), width = figure.clientWidth || 600, column = Math.min(290, width * 0.43);
  const first = Math.max(0, Math.min(orderCentre() - ORDER_ROWS / 2, inbound.length - ORDER_ROWS));
  const arrived = inbound.slice(first, first + ORDER_ROWS), sent = arrived.toSorted((a, b) => a.e - b.e);
  const y = (line) => (line + 2) * ROW_HEIGHT, most = Math.floor(column / 6.4);
  const label = (text) => text.length > most ? text.slice(0, most - 1) + "…" : text;
  figure.setAttribute("height", y(arrived.length));
  redraw(figure, [
    svg("text", { x: column - 6, y: 14, "text-anchor": "end", class: "faint" }, "sent"),
    svg("text", { x: width - column + 6, y: 14, class: "faint" }, "arrived"),
    ...arrived.map((row, line) => {
      const guid = /0x[0-9A-F]{8}/.exec(row.x)?.[0], text = `${row.x.split(" ")[0]} ${shown.log.labels.get(guid) ?? ""}`, from = y(sent.indexOf(row));
      return svg("g", { class: `${row.v ? "overtaken" : ""} ${row === shown.row ? "selected" : ""}`, ...pressable(() => goTo(row)) },
        svg("title", {}, `#${row.i} ${text} ${row.v ?? ""}`),
        svg("text", { x: column - 6, y: from, "text-anchor": "end" }, label(text)),
        svg("line", { x1: column, y1: from - 4, x2: width - column, y2: y(line) - 4 }),
        svg("text", { x: width - column + 6, y: y(line) }, label(width < 500 ? text : `${row.t.toFixed(2)} ${text}`)));
    })]);
  byId("order-count").textContent = `${inbound.filter((row) => row.v).length} of ${inbound.length} overtaken`;
  byId("previous-overtaking").disabled = !overtaking(-1);
  byId("next-overtaking").disabled = !overtaking(1);
}
