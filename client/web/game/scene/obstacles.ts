// A map says only which cells are blocked. What stands on them follows from the shape that they make together.

import { BLOCKED, type Terrain } from "throng-client";

import { HOUSE_M, WALL_M, boulder, house, torch, tree, wall } from "../models/scenery";
import { type Shapes, type Triple, dice } from "../models/shapes";
import { groundAt } from "./floors";

/** A longer run of cells is a wall. It must be less than a chunk, so that a chunk's neighbours settle it. */
const LONGEST_CELLS = 14;

export const Obstacle = { NONE: 0, TREE: 1, ROCK: 2, WALL: 3, HOUSE: 4 } as const;

/** For each of those, the height to which it keeps the camera out. */
export const SOLID_M = [0, 0, 0, WALL_M, HOUSE_M];

const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

interface Patch {
  west: number;
  north: number;
  width: number;
  depth: number;
  isRectangle: boolean;
}

const isRim = ({ cells }: Terrain, column: number, row: number) =>
  column <= 0 || row <= 0 || column >= cells[0] - 1 || row >= cells[1] - 1;

/** The blocked cells that hang together with this one, unless they reach too far. */
function patchAt(terrain: Terrain, column: number, row: number): Patch | undefined {
  const cells = new Map([[(row << 16) | column, [column, row]]]);
  let [west, east, north, south] = [column, column, row, row];
  for (const [x, y] of cells.values()) {
    [west, east, north, south] = [Math.min(west, x), Math.max(east, x), Math.min(north, y), Math.max(south, y)];
    if (Math.max(east - west, south - north) >= LONGEST_CELLS) return undefined;
    for (const [across, down] of SIDES) {
      const [nextX, nextY] = [x + across, y + down];
      if (!isRim(terrain, nextX, nextY) && terrain.height(nextX, nextY) === BLOCKED)
        cells.set((nextY << 16) | nextX, [nextX, nextY]);
    }
  }
  const [width, depth] = [east - west + 1, south - north + 1];
  return { west, north, width, depth, isRectangle: cells.size === width * depth };
}

/** Draws a blocked cell's share, and says what it is part of. `isStony` ground bears no trees. */
export function raiseObstacle(
  terrain: Terrain,
  column: number,
  row: number,
  isIndoors: boolean,
  isStony: boolean,
  shapes: Shapes,
): number {
  const [{ cellM }, roll] = [terrain, dice(column, row)];
  const stand = (draw: () => void, width = 1, depth = 1, turn = 0) => {
    const at: Triple = [(column + width / 2) * cellM, groundAt(terrain, column, row) / 32, (row + depth / 2) * cellM];
    shapes.within(at, { turn: [0, turn, 0] }, draw);
  };
  if (!isIndoors && isRim(terrain, column, row)) {
    stand(() => ((column + row) % 3 ? boulder(shapes, roll, cellM) : tree(shapes, roll, 1.3)));
    return Obstacle.TREE;
  }
  const patch = isIndoors ? undefined : patchAt(terrain, column, row);
  if (!patch || (!patch.isRectangle && Math.max(patch.width, patch.depth) > 8)) {
    const open = SIDES.find(([east, south]) => terrain.height(column + east, row + south) !== BLOCKED);
    stand(() => wall(shapes, cellM, !isIndoors && Boolean(open) && (column + row) % 2 === 0));
    if (isIndoors && open && (column + row) % 6 === 0)
      stand(() => torch(shapes), 1 + 1.15 * open[0], 1 + 1.15 * open[1]);
    return Obstacle.WALL;
  }
  const { west, north, width, depth, isRectangle } = patch;
  const [short, long, isFirst] = [Math.min(width, depth), Math.max(width, depth), column === west && row === north];
  if (isRectangle && short * cellM >= 3 && long * cellM >= 4 && !isStony) {
    if (isFirst)
      stand(() => house(shapes, roll, long * cellM, short * cellM), width, depth, depth > width ? Math.PI / 2 : 0);
    return Obstacle.HOUSE;
  }
  if (isStony) {
    stand(() => boulder(shapes, roll, cellM));
    return Obstacle.ROCK;
  }
  if (isRectangle && long === 2 && short === 2) {
    if (isFirst) stand(() => tree(shapes, roll, 1.5), 2, 2);
    stand(() => boulder(shapes, roll, 0.45 * cellM));
  } else {
    stand(() => (isFirst || roll() < 0.5 ? tree(shapes, roll, 1) : boulder(shapes, roll, 0.7 * cellM)));
  }
  return Obstacle.TREE;
}
