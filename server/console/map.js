// The live map: terrain, zones, the shards' regions, and a dot for each entity.

import { call } from "./api.js";
import { byId, colour, element, prepare } from "./dom.js";

/** @typedef {{name: string, size_m: number[], zones: {name: string, bounds_m: number[]}[]}} Outline */
/** @typedef {{map: string, copy: string, shard: number, region_m: number[] | null}} Part */
/** @typedef {{at: number[], sort: string, fighting: boolean, character?: number}} Dot */

/** @type {Record<string, [string, number]>} Each sort's colour and radius, from the bottom layer up. */
const SORTS = { object: ["dull", 1.5], corpse: ["dull", 1.5], creature: ["c2", 1.8], extra: ["c3", 2], player: ["c0", 2.6] };
const REGION_TONES = ["c1", "c3", "c0", "c2"];

/** @type {Map<string, HTMLCanvasElement>} */
const terrains = new Map();
/** @type {{x: number, y: number, character: number}[]} Where each character was drawn. */
let characters = [];

/** @param {string} map @returns {Promise<HTMLCanvasElement>} */
async function terrainOf(map) {
  const known = terrains.get(map);
  if (known) return known;
  const { rows } = /** @type {{rows: string[]}} */ (await call(`maps/${encodeURIComponent(map)}/terrain`));
  const [canvas, image] = [element("canvas", ""), new ImageData(rows[0].length, rows.length)];
  [...rows.join("")].forEach((digit, index) => image.data.set([28, 38, 56, (255 * Number(digit)) / 9], 4 * index));
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  terrains.set(map, canvas);
  return canvas;
}

/** Keeps the list of instances up to date. @param {Part[]} parts @returns {string} The chosen one. */
function choose(parts) {
  const list = /** @type {HTMLSelectElement} */ (byId("instance"));
  const [chosen, names] = [list.value, [...new Set(parts.map((it) => `${it.map}:${it.copy}`))]];
  if (names.join() !== [...list.options].map((it) => it.value).join()) {
    list.replaceChildren(...names.map((it) => new Option(it.replace(/:0$/, ""), it, false, it === chosen)));
  }
  return list.value;
}

/** @returns {Promise<void>} */
export async function drawMap() {
  const [{ maps }, { instances }] = /** @type {[{maps: Outline[]}, {instances: Part[]}]} */ (await Promise.all([call("maps"), call("instances")]));
  const chosen = choose(instances);
  const parts = instances.filter((it) => `${it.map}:${it.copy}` === chosen);
  const outline = maps.find((it) => it.name === parts[0]?.map);
  if (!outline) return;
  const route = `maps/${encodeURIComponent(outline.name)}/entities?copy=${parts[0].copy}`;
  const [terrain, { entities }] = /** @type {[HTMLCanvasElement, {entities: Dot[]}]} */ (await Promise.all([terrainOf(outline.name), call(route)]));

  const [pen, width, height] = prepare(/** @type {HTMLCanvasElement} */ (byId("map")));
  const [across, down] = outline.size_m;
  const scale = Math.min(width / across, height / down);
  const place = (/** @type {number[]} */ [x, y]) => [width / 2 + (x - across / 2) * scale, height / 2 + (y - down / 2) * scale];
  /** @param {number[]} bounds @returns {[number, number, number, number]} */
  const box = ([west, north, east, south]) => {
    const [x, y] = place([west, north]);
    return [x, y, (east - west) * scale, (south - north) * scale];
  };

  pen.drawImage(terrain, ...box([0, 0, across, down]));
  for (const { shard, region_m: region } of parts) {
    const [[x, y, wide, high], tone] = [box(region ?? [0, 0, across, down]), colour(REGION_TONES[shard % REGION_TONES.length])];
    [pen.fillStyle, pen.strokeStyle] = [`${tone}12`, tone];
    pen.fillRect(x, y, wide, high);
    pen.strokeRect(x + 1, y + 1, wide - 2, high - 2);
    pen.fillStyle = tone;
    pen.fillText(`shard ${shard}`, x + 7, y + high - 8);
  }
  pen.setLineDash([3, 3]);
  [pen.fillStyle, pen.strokeStyle] = [colour("faint"), colour("dull")];
  for (const { name, bounds_m: bounds } of outline.zones) {
    const [x, y, wide, high] = box(bounds);
    pen.strokeRect(x, y, wide, high);
    pen.fillText(name, x + 4, y + 13);
  }
  const fighting = colour("bad");
  for (const [sort, [tone, radius]] of Object.entries(SORTS)) {
    const calm = colour(tone);
    for (const dot of entities.filter((it) => it.sort === sort)) {
      const [x, y] = place(dot.at);
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fillStyle = dot.fighting ? fighting : calm;
      pen.fill();
    }
  }
  characters = entities.flatMap(({ at, character }) => (character ? [{ x: place(at)[0], y: place(at)[1], character }] : []));
  byId("map").title = `${entities.length} entities, ${characters.length} characters, ${parts.length} shards`;
}

/** @param {MouseEvent} click @returns {number | undefined} */
export function characterAt({ offsetX, offsetY }) {
  const gap = (/** @type {{x: number, y: number}} */ it) => Math.hypot(it.x - offsetX, it.y - offsetY);
  return characters.filter((it) => gap(it) < 10).sort((one, other) => gap(one) - gap(other))[0]?.character;
}
