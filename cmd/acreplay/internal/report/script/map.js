// The player's paths from above. North is up.

const BLOCK = 192, MAP_WIDTH = 520, MAP_HEIGHT = 400, FIRST_INDOORS = 0x100;
/** Points farther apart than this are joined by a dotted line that gives the distance. */
const LEAP = 60;
const PATH_NAMES = { recorded: "recorded client sent", predicted: "this client's player", sent: "this client sent" };

function pointOf([p, t, cell, x, y, isLifted]) {
  const block = cell >>> 16;
  return { p, t, cell, block, isLifted, isOutdoors: (cell & 0xFFFF) < FIRST_INDOORS, east: BLOCK * (block >> 8) + x, north: BLOCK * (block & 0xFF) + y };
}

const apart = (a, b) => Math.hypot(a.east - b.east, a.north - b.north);
const inHex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");

/** A landblock in which the player is never outdoors is taken for a dungeon, which is a space of its own. Outdoors is 0. */
function spaceOf(point) {
  const log = shown.log;
  log.openBlocks ??= new Set(Object.values(log.paths).flat().filter((point) => point.isOutdoors).map((point) => point.block));
  return log.openBlocks.has(point.block) ? 0 : point.block;
}

/** Returns the map's centre and its width in metres: all of the paths near the player, or zoomed in on the player. */
function mapFrame(player) {
  const space = spaceOf(player), box = { west: player.east, east: player.east, south: player.north, north: player.north };
  const include = (east, north) => Object.assign(box, {
    west: Math.min(box.west, east), east: Math.max(box.east, east), south: Math.min(box.south, north), north: Math.max(box.north, north),
  });
  for (const point of Object.values(shown.log.paths).flat()) {
    if (spaceOf(point) === space && (space || apart(point, player) < 2 * BLOCK)) include(point.east, point.north);
  }
  if (!space && box.east - box.west + box.north - box.south < 2) { // who stands still is shown within the landblock
    for (const corner of [0, 1]) include(BLOCK * (Math.floor(player.east / BLOCK) + corner), BLOCK * (Math.floor(player.north / BLOCK) + corner));
  }
  const across = Math.ceil(shown.mapZoom * 1.25 * Math.max(16, box.east - box.west, (box.north - box.south) * MAP_WIDTH / MAP_HEIGHT));
  const centre = shown.mapZoom < 1 ? player : { east: (box.west + box.east) / 2, north: (box.south + box.north) / 2 };
  return {
    centre, across, space,
    x: (east) => (MAP_WIDTH / 2 + (east - centre.east) * MAP_WIDTH / across).toFixed(1),
    y: (north) => (MAP_HEIGHT / 2 - (north - centre.north) * MAP_WIDTH / across).toFixed(1),
  };
}

/** Returns a path's line and its leaps. A line starts with a dot, so that a lone position shows too. */
function pathShapes(which, { centre, across, space, x, y }) {
  const points = shown.log.paths[which], isNear = (point) => point && spaceOf(point) === space && apart(point, centre) < 2 * across + BLOCK;
  const place = (point) => `${x(point.east)} ${y(point.north)}`, leaps = new Map();
  const line = points.map((point, i) => {
    const last = points[i - 1];
    if (!isNear(point)) return "";
    if (isNear(last) && apart(last, point) > LEAP) leaps.set(`M${place(last)}L${place(point)}`, [last, point]);
    else if (isNear(last) && !point.isLifted) return "L" + place(point);
    return `M${place(point)}h0`;
  }).join("");
  // A teleport shows in every path, and needs its label once.
  const isLabelled = which === "sent" || which === "predicted" && !shown.log.paths.sent.length;
  const labels = [...leaps.values()].slice(0, isLabelled ? 5 : 0).map(([a, b]) => svg("text",
    { class: which, x: x((a.east + b.east) / 2), y: y((a.north + b.north) / 2), dx: 8, dy: -6 }, `${Math.round(apart(a, b))} m`));
  return [svg("path", { class: which, d: line }), svg("path", { class: which + " leap", d: [...leaps.keys()].join("") }), ...labels];
}

function landblockEdges({ centre, across, x, y }) {
  let edges = "";
  for (let offset = -Math.ceil(across / BLOCK); offset <= Math.ceil(across / BLOCK); offset++) {
    edges += `M${x(BLOCK * (Math.floor(centre.east / BLOCK) + offset))} 0V${MAP_HEIGHT}M0 ${y(BLOCK * (Math.floor(centre.north / BLOCK) + offset))}H${MAP_WIDTH}`;
  }
  return svg("path", { class: "edge", d: edges });
}

function drawMap() {
  const { paths } = shown.log, drawn = Object.keys(PATH_NAMES).filter((which) => paths[which].length);
  const path = paths.predicted.length ? paths.predicted : paths[drawn[0]];
  byId("map").style.display = path ? "" : "none";
  if (!path) {
    byId("map-legend").replaceChildren();
    byId("map-caption").textContent = "The log has no position of the player.";
    return;
  }
  const player = path[Math.max(0, lastAt(path, shown.moment))], frame = mapFrame(player), sent = paths.sent[lastAt(paths.sent, shown.moment)];
  // A client that follows a recorded one seldom reports for itself, so an old report says nothing.
  const isSentHere = sent && spaceOf(sent) === frame.space && (!paths.recorded.length || shown.moment.t - sent.t < 1);
  const dot = (point, attributes) => svg("circle", { cx: frame.x(point.east), cy: frame.y(point.north), ...attributes });
  byId("map").replaceChildren(...[
    !frame.space && landblockEdges(frame), ...drawn.flatMap((which) => pathShapes(which, frame)), dot(player, { r: 4 }), isSentHere && dot(sent, { r: 7, class: "sent" }),
  ].filter(Boolean));
  const keys = [...drawn.map((which) => [which, PATH_NAMES[which]]), ...frame.space ? [] : [["edge", "landblock edge"]]];
  byId("map-legend").replaceChildren(...keys.flatMap(([which, text]) => [html("span", {}, html("i", { class: which }), text), " "]));
  byId("map-caption").textContent = `The player (dot) is ${frame.space ? "in the dungeon of" : "over"} landblock ${inHex(player.block, 4)}, in cell 0x${inHex(player.cell, 8)}.`
    + (isSentHere ? ` The client last sent a position (ring) ${Math.round(apart(sent, player))} m from there.` : "") + ` ${frame.across} m across, north up.`;
}

const limitedMapZoom = (zoom) => Math.max(1 / 32, Math.min(zoom, 16));

function zoomMap(factor) {
  shown.mapZoom = limitedMapZoom(shown.mapZoom * factor);
  drawMap();
  writeAddress("map");
}
