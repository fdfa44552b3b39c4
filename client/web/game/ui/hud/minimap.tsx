// The surroundings from above, with north at the top.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Borders, CHUNK_CELLS, EnteredZone, type Entity, Shelf, StatusBits, UNITS_PER_METRE } from "throng-client";

import type { Game } from "../../game";
import type { Land, Patch } from "../../scene/land";
import type { World } from "../../scene/world";
import { COLOURS } from "../../standing";
import { variables } from "../../variables";
import { useGame } from "../parts";

const [SIDE, PIXELS_PER_M] = [352, 3.6];
/** By `Obstacle`. */
const OBSTACLES = ["", "#1f4a2a", "#6b6258", "#4a4640", "#9c4630"];

const tiles = new WeakMap<Patch, HTMLCanvasElement>();

function tileOf({ map, picture, isIndoors }: Land, patch: Patch): HTMLCanvasElement {
  const tile = Object.assign(document.createElement("canvas"), { width: CHUNK_CELLS, height: CHUNK_CELLS });
  const [pen, [west, north], [width, depth]] = [
    tile.getContext("2d")!,
    patch.chunk.map((it) => it * CHUNK_CELLS),
    map.terrain.cells,
  ];
  pen.fillStyle = isIndoors ? "#8a8580" : "#6a9a45";
  pen.fillRect(0, 0, width - west, depth - north);
  pen.drawImage(picture.canvas, -west, -north, width, depth);
  patch.obstacles.forEach((obstacle, cell) => {
    const isWet = map.terrain.height(west + (cell & 31), north + (cell >> 5)) / 32 < (map.waterM ?? -Infinity);
    pen.fillStyle = OBSTACLES[obstacle] || "#3f8ab8";
    if (obstacle || isWet) pen.fillRect(cell & 31, cell >> 5, 1, 1);
  });
  tiles.set(patch, tile);
  return tile;
}

function draw(pen: CanvasRenderingContext2D, game: Game, { land, orbit }: World, { pose }: Entity): void {
  const reachM = SIDE / PIXELS_PER_M / 2;
  pen.reset();
  pen.setTransform(
    PIXELS_PER_M,
    0,
    0,
    PIXELS_PER_M,
    SIDE / 2 - pose.x * PIXELS_PER_M,
    SIDE / 2 - pose.y * PIXELS_PER_M,
  );
  pen.imageSmoothingEnabled = false;
  for (const patch of land?.patches.values() ?? []) {
    const sideM = CHUNK_CELLS * land!.map.terrain.cellM;
    const [x, y] = patch.chunk.map((it) => it * sideM);
    const isNear = Math.max(Math.abs(x + sideM / 2 - pose.x), Math.abs(y + sideM / 2 - pose.y)) < reachM + sideM / 2;
    if (isNear) pen.drawImage(tiles.get(patch) ?? tileOf(land!, patch), x, y, sideM + 0.2, sideM + 0.2);
  }
  Object.assign(pen, { strokeStyle: "#35d6ff", lineWidth: 0.8, textAlign: "center", font: "bold 8px sans-serif" });
  for (const { min, max } of (variables.overlay && game.client.latest(Borders)?.regions) || []) {
    const [west, north, east, south] = [...min, ...max].map((units) => units / UNITS_PER_METRE);
    pen.strokeRect(west, north, east - west, south - north);
  }
  for (const entity of game.client.entities.values()) {
    const { x, y } = entity.pose;
    if (Math.hypot(x - pose.x, y - pose.y) > reachM) continue;
    const mark = game.markOf(entity);
    pen.fillStyle = mark ? "#ffd23c" : COLOURS[game.standing(entity)];
    if (mark) pen.fillText(mark, x, y + 3);
    else if (!(entity.status.flags & (StatusBits.DEAD | StatusBits.OBJECT))) pen.fillRect(x - 0.9, y - 0.9, 1.8, 1.8);
  }
  pen.translate(pose.x, pose.y);
  pen.rotate(orbit.heading);
  pen.fillStyle = "#ffffff30";
  pen.fill(new Path2D("M0 0L18 -12A22 22 0 0 1 18 12z"));
  pen.rotate(pose.yaw - orbit.heading);
  pen.fillStyle = "#fff";
  pen.fill(new Path2D("M3.400 0L-2.400 2.400L-1 0L-2.400 -2.400z"));
}

export function Minimap({ world, me }: { world: World; me: Entity }) {
  const game = useGame();
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => draw(canvas.current!.getContext("2d")!, game, world, me));
  const zone = game.client.latest(EnteredZone)?.zone;
  return (
    <figure class="minimap">
      <canvas ref={canvas} width={SIDE} height={SIDE} aria-label="Minimap" />
      <figcaption>
        {zone ? game.title(Shelf.ZONES, zone) : game.title(Shelf.MAPS, game.client.map?.name ?? "")}
      </figcaption>
    </figure>
  );
}
