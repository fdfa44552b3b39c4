// What the pointer does on the map. Each press is one step to undo.

import { byId } from "../dom.js";
import { canvas, drawBoard, markers, pointOf, view, zoom } from "./board.js";
import { BLOCKED, MAX_SIDE, commit, fileOf, pathsIn, set, setFloor, valueOf } from "./draft.js";
import { choose, input } from "./entries.js";
import { floorAt, repaint, savedFloor } from "./terrain.js";

/** @typedef {{move: (cell: number[], event: PointerEvent) => void, end?: () => void}} Gesture */

/** @type {Gesture | undefined} */
let gesture;

/** @type {{map: string, at: number[], size: number[]} | undefined} A warp that waits for its destination. */
let entrance;

/** @returns {string} */
const tool = () => /** @type {HTMLInputElement} */ (document.querySelector("[name=tool]:checked")).value;

/** @param {MouseEvent} event @returns {number[]} */
const cellOf = (event) => pointOf(event).map((it, axis) => Math.min(Math.max(Math.floor(it), 0), view.cells[axis] - 1));

/** @param {number[]} cell @returns {number[]} */
function brushAt(cell) {
  const side = Math.min(Math.max(Math.round(input("brush").valueAsNumber) || 1, 1), 64);
  return [...cell.map((it) => it - (side >> 1)), side, side];
}

/** @param {(floor: number) => number} change It is applied once to each cell. @returns {(from: number[]) => Gesture} */
const painting = (change) => (from) => {
  const [{ map, cells }, done] = [view, new Set()];
  /** @param {number} x @param {number} y */
  const dab = (x, y) => {
    const [cell, floor] = [y * MAX_SIDE + x, floorAt(map, x, y)];
    if (x < 0 || y < 0 || x >= cells[0] || y >= cells[1] || floor === undefined || done.has(cell)) return;
    done.add(cell);
    setFloor(map, cell, change(floor), () => savedFloor(map, x, y) ?? floor);
    repaint([map, x, y]);
  };
  return {
    move(to) {
      const steps = Math.max(1, ...to.map((it, axis) => Math.abs(it - from[axis])));
      for (let step = 1; step <= steps; step++) {
        const [west, north, side] = brushAt(from.map((it, axis) => Math.round(it + ((to[axis] - it) * step) / steps)));
        for (let at = 0; at < side * side; at++) dab(west + (at % side), north + Math.floor(at / side));
      }
      [from, view.outline] = [to, brushAt(to)];
    },
  };
};

/** @param {(area: {map: string, at: number[], size: number[]}) => void} make @returns {(from: number[]) => Gesture} */
const framing = (make) => (from) => {
  let [at, size] = [from, [1, 1]];
  return {
    move(to) {
      [at, size] = [to.map((it, axis) => Math.min(it, from[axis])), to.map((it, axis) => Math.abs(it - from[axis]) + 1)];
      view.outline = [...at, ...size];
    },
    end: () => make({ map: view.map, at, size }),
  };
};

/** @param {string} stem @param {string[]} tables @returns {string} An id that none of them has. */
function freeId(stem, ...tables) {
  for (let count = 1; ; count++) {
    const id = count === 1 ? stem : `${stem}_${count}`;
    if (tables.every((table) => valueOf([table, id]) === null)) return id;
  }
}

/** @param {string} table @param {string} id @param {object} value */
function add(table, id, value, map = view.map) {
  set([table, id], value, fileOf([table, id], map));
  return [table, id];
}

/** @param {string} kind */
const spawning = (kind) => framing((area) => choose(add("spawns", freeId(input("subject").value, "spawns"), { ...area, [kind]: input("subject").value })));

/** @returns {Gesture} */
const panning = () => ({ move: (_, event) => (view.centre = [event.movementX, event.movementY].map((it, axis) => view.centre[axis] - it / view.zoom)) });

/** @returns {number} In 1/32 m. */
const height = () => Math.round(32 * input("height").valueAsNumber) || 0;

/** @type {Record<string, (from: number[]) => Gesture>} */
const TOOLS = {
  select(from) {
    const holds = (/** @type {{at: number[], size: number[]}} */ { at, size }) => from.every((it, axis) => it >= at[axis] && it < at[axis] + size[axis]);
    const marker = markers().filter((it) => it.path[0] !== "zones").reverse().find(holds);
    if (!marker) return panning();
    const before = valueOf(marker.path);
    const shift = (/** @type {number[]} */ cell, /** @type {number[]} */ to) => cell.map((it, axis) => Math.max(0, it + to[axis] - from[axis]));
    const move = (/** @type {number[]} */ to) => set(marker.path, { ...before, at: shift(marker.at, to), ...(before.patrol && { patrol: before.patrol.map((/** @type {number[]} */ it) => shift(it, to)) }) });
    return { move, end: () => choose(marker.path) };
  },
  block: painting(() => BLOCKED),
  floor: painting(height),
  raise: painting((floor) => (floor === BLOCKED ? floor : floor + height())),
  creatures: spawning("creature"),
  objects: spawning("object"),
  warp: framing((area) => {
    if (!entrance) return void (entrance = area);
    const [from, id] = [entrance, freeId("warp", "places", "objects", "spawns")];
    entrance = undefined;
    add("places", id, { map: area.map, at: area.at }, from.map);
    add("objects", id, { type: "portal", to: id }, from.map);
    choose(add("spawns", id, { ...from, object: id }, from.map));
  }),
  zone: framing((area) => choose(add("zones", freeId("zone", "zones"), area))),
};

const isBrush = () => ["block", "floor", "raise"].includes(tool());

/** Shows the settings that the tool has. */
export function drawTools() {
  const [subject, kinds] = [input("subject"), pathsIn(tool()).map((it) => it[1])];
  subject.replaceChildren(...kinds.sort().map((it) => new Option(it, it, false, it === subject.value)));
  [subject.hidden, byId("brush-label").hidden, byId("height-label").hidden] = [kinds.length === 0, !isBrush(), !isBrush() || tool() === "block"];
}

/** @param {PointerEvent} event */
function follow(event) {
  const [x, y] = cellOf(event);
  view.outline = isBrush() ? brushAt([x, y]) : entrance && entrance.map === view.map ? [...entrance.at, ...entrance.size] : undefined;
  gesture?.move([x, y], event);
  const floor = floorAt(view.map, x, y) ?? 0;
  byId("under").textContent = `${x}, ${y}: ${floor === BLOCKED ? "blocked" : `${floor / 32} m`}${entrance ? ". Click where the warp leads, on any map." : ""}`;
  drawBoard();
}

export function listen() {
  canvas.addEventListener("pointerdown", (event) => {
    gesture = event.button === 0 ? TOOLS[tool()](cellOf(event)) : panning();
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  });
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("lostpointercapture", (event) => {
    gesture?.end?.();
    gesture = undefined;
    commit();
    follow(event);
  });
  canvas.addEventListener("wheel", (event) => (event.preventDefault(), zoom(event), drawBoard()), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("keydown", (event) => event.key === "Escape" && (([entrance, view.outline] = [undefined, undefined]), drawBoard()));
  byId("tools").addEventListener("change", (event) => {
    if (event.target !== byId("board-map")) entrance = undefined;
    drawTools();
    drawBoard();
  });
}
