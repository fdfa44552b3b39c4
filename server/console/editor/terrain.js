// A map's floors, fetched by the sector, and their pictures.

import { call } from "../api.js";
import { element } from "../dom.js";
import { BLOCKED, MAX_SIDE, paintOf, valueOf } from "./draft.js";

/** @typedef {{floors: Int16Array[], picture?: HTMLCanvasElement}} Sector Its lowest floors and its highest, once they have come. */

export const SIDE = 256;

/** @type {Map<string, Sector>} */
const sectors = new Map();

/** @param {string} map @param {number} x @param {number} y A cell. @returns {string} */
const routeOf = (map, x, y) => `editor/maps/${encodeURIComponent(map)}/sectors/${Math.floor(x / SIDE)}/${Math.floor(y / SIDE)}`;

/** @param {string} route @returns {Promise<void>} */
async function fetchSector(route) {
  /** @type {{floors: number[][][]}} */
  const { floors } = await call(route);
  sectors.set(route, { floors: floors.map((runs) => Int16Array.from(runs.flatMap(([length, floor]) => Array(length).fill(floor)))) });
}

/** After the files have changed. @returns {Promise<unknown>} */
export const refetch = () => Promise.all([...sectors.keys()].map((route) => fetchSector(route).catch(() => sectors.delete(route))));

/** After cells have been painted: all, or those of one cell's sector. @param {[string, number, number]} [cell] */
export function repaint(cell) {
  for (const sector of cell ? [sectors.get(routeOf(...cell))] : sectors.values()) delete sector?.picture;
}

/** @param {string} map @param {number} x @param {number} y @returns {number | undefined} In 1/32 m, as the files have it. */
export const savedFloor = (map, x, y) => sectors.get(routeOf(map, x, y))?.floors[0]?.[(y % SIDE) * SIDE + (x % SIDE)];

/** @param {string} map @param {number} x @param {number} y @returns {number | undefined} */
export const floorAt = (map, x, y) => paintOf(map).get(y * MAX_SIDE + x) ?? savedFloor(map, x, y);

/** @param {number} floor @param {number} top @param {number} rise @param {number} water @returns {number[]} */
function shade(floor, top, rise, water) {
  if (floor === BLOCKED) return [16, 20, 30];
  const [height, light] = [Math.tanh(floor / 400), 1 + Math.tanh(rise / 24) / 2.5];
  const base = top > floor && top !== BLOCKED ? [214, 140, 60] : floor < water ? [52, 96, 160] : [48 + 150 * height, 80 + 110 * height, 62 + 110 * height];
  return base.map((it) => it * light);
}

/**
 * @param {string} map @param {number} x @param {number} y The sector's first cell.
 * @param {() => void} onArrival @returns {HTMLCanvasElement | undefined}
 */
export function pictureOf(map, x, y, onArrival) {
  const [route, sector] = [routeOf(map, x, y), sectors.get(routeOf(map, x, y))];
  if (!sector) {
    sectors.set(route, { floors: [] });
    fetchSector(route).then(onArrival, () => sectors.delete(route));
  }
  if (!sector?.floors.length || sector.picture) return sector?.picture;
  const [painted, water, image] = [paintOf(map), 32 * (valueOf(["maps", map])?.water_m ?? -Infinity), new ImageData(SIDE, SIDE)];
  const floors = sector.floors[0].map((it, at) => painted.get((y + Math.floor(at / SIDE)) * MAX_SIDE + x + (at % SIDE)) ?? it);
  floors.forEach((floor, at) => {
    const before = at > SIDE && at % SIDE > 0 ? floors[at - SIDE - 1] : floor;
    const top = sector.floors[1][at] === sector.floors[0][at] ? floor : sector.floors[1][at];
    image.data.set([...shade(floor, top, before === BLOCKED ? 0 : floor - before, water), 255], 4 * at);
  });
  sector.picture = Object.assign(element("canvas", ""), { width: SIDE, height: SIDE });
  sector.picture.getContext("2d")?.putImageData(image, 0, 0);
  return sector.picture;
}
