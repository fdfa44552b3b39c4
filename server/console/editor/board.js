// The map from above: what is on it, and the view that the pointer moves.

import { byId, colour, prepare } from "../dom.js";
import { draft, keyOf, pathsIn, valueOf } from "./draft.js";
import { chosen, input } from "./entries.js";
import { SIDE, pictureOf } from "./terrain.js";

/** @typedef {{path: string[], at: number[], size: number[], tone: string}} Marker */

/** In pixels a cell. The least keeps the sectors in view few. */
const ZOOM = [0.75, 48];

export const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));

/** `centre` is in cells. `outline` is what a tool would act on. */
export const view = { map: "", cells: [0, 0], centre: [0, 0], zoom: 1, outline: /** @type {number[] | undefined} */ (undefined) };

/** @param {MouseEvent} event @returns {number[]} In cells, with fractions. */
export function pointOf({ clientX, clientY }) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return [clientX - x - width / 2, clientY - y - height / 2].map((it, axis) => view.centre[axis] + it / view.zoom);
}

/** Keeps the point under the pointer where it is. @param {WheelEvent} event */
export function zoom(event) {
  const [point, before] = [pointOf(event), view.zoom];
  view.zoom = Math.min(Math.max(before * 0.998 ** event.deltaY, ZOOM[0]), ZOOM[1]);
  view.centre = point.map((it, axis) => it + ((view.centre[axis] - it) * before) / view.zoom);
}

/** @returns {Marker[]} The largest first. */
export function markers() {
  const all = ["zones", "spawns", "places"].flatMap(pathsIn).flatMap((path) => {
    const { map, at, size = [1, 1], creature, object } = valueOf(path);
    const isWarp = path[0] === "places" || valueOf(["objects", object])?.type === "portal";
    const tone = path[0] === "zones" ? "faint" : isWarp ? "c3" : creature ? "c2" : "c0";
    return map === view.map && Array.isArray(at) && Array.isArray(size) ? [{ path, at, size, tone }] : [];
  });
  return all.sort((one, other) => other.size[0] * other.size[1] - one.size[0] * one.size[1]);
}

export function drawBoard() {
  const [name, ...cells] = draft.world.maps.find((it) => it[0] === input("board-map").value) ?? ["", 1, 1];
  const [pen, width, height] = prepare(canvas);
  if (name !== view.map) Object.assign(view, { map: name, centre: cells.map((it) => it / 2), zoom: Math.max(Math.min(width / cells[0], height / cells[1]), ZOOM[0]) });
  view.cells = cells;
  const corner = [width, height].map((it, axis) => view.centre[axis] - it / 2 / view.zoom);
  /** @param {number[]} area @returns {[number, number, number, number]} */
  const onScreen = ([x, y, across, down]) => [(x - corner[0]) * view.zoom, (y - corner[1]) * view.zoom, across * view.zoom, down * view.zoom];

  pen.imageSmoothingEnabled = false;
  const [west, north] = corner.map((it) => Math.max(0, Math.floor(it / SIDE) * SIDE));
  for (let y = north; y < Math.min(cells[1], corner[1] + height / view.zoom); y += SIDE) {
    for (let x = west; x < Math.min(cells[0], corner[0] + width / view.zoom); x += SIDE) {
      const picture = pictureOf(name, x, y, drawBoard);
      if (picture) pen.drawImage(picture, ...onScreen([x, y, SIDE, SIDE]));
    }
  }
  const faulty = new Set(draft.problems.map((it) => keyOf(it.path)));
  /** @type {Map<string, number>} How many begin in each cell, so that their names do not cover each other. */
  const labels = new Map();
  for (const { path, at, size, tone } of markers()) {
    const [area, isChosen] = [onScreen([...at, ...size]), keyOf(path) === keyOf(chosen.path)];
    pen.strokeStyle = pen.fillStyle = colour(faulty.has(keyOf(path)) ? "bad" : isChosen ? "text" : tone);
    pen.lineWidth = isChosen ? 2.5 : 1.25;
    pen.setLineDash(path[0] === "zones" ? [5, 4] : []);
    pen.strokeRect(...area);
    const label = `${at}`;
    labels.set(label, 1 + (labels.get(label) ?? 0));
    const down = path[0] === "zones" ? area[3] - 5 : 12 * (labels.get(label) ?? 1) - (area[3] > 14 ? 0 : 16);
    if (isChosen || area[2] > 50 || view.zoom > 9) pen.fillText(path[1], area[0] + 3, area[1] + down);
  }
  [pen.strokeStyle, pen.lineWidth] = [colour("text"), 1];
  pen.setLineDash([]);
  if (view.outline) pen.strokeRect(...onScreen(view.outline));
}
