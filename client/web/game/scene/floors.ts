// The surfaces of one chunk: its ground, and the bridges and roofs above that.

import { BLOCKED, type Terrain } from "throng-client";

import { Finish, STONE, type Shapes, type Triple } from "../models/shapes";

/** Cells that differ by no more than a step are joined by a slope, and others by a cliff. In 1/32 m. */
const STEP = 20;
const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 1],
  [1, 0],
];

/** The lowest floor of a cell in 1/32 m. Under an obstacle it is that of the nearest open cell to a side. */
export function groundAt(terrain: Terrain, column: number, row: number): number {
  for (let reach = 0; reach < 8; reach++) {
    for (let side = 0; side < 4; side++) {
      const along = side & 1 ? reach : -reach;
      const height = terrain.height(column + (side & 2 ? along : 0), row + (side & 2 ? 0 : along));
      if (height !== BLOCKED) return height;
    }
  }
  return 0;
}

export function layCell(terrain: Terrain, column: number, row: number, ground: Shapes, stonework: Shapes): void {
  const { cellM } = terrain;
  const own = groundAt(terrain, column, row);
  const corners = CORNERS.map(([east, south]): Triple => {
    let [sum, count] = [0, 0];
    for (const [west, north] of CORNERS) {
      const height = groundAt(terrain, column + east - west, row + south - north);
      if (Math.abs(height - own) <= STEP) [sum, count] = [sum + height, count + 1];
    }
    return [(column + east) * cellM, sum / count / 32, (row + south) * cellM];
  });
  ground.face(corners, 0xffffff);
  [
    [-1, 0],
    [0, 1],
    [1, 0],
    [0, -1],
  ].forEach(([east, south], side) => {
    const foot = groundAt(terrain, column + east, row + south);
    if (foot >= own - STEP) return;
    const [from, to, low] = [corners[side], corners[(side + 1) % 4], (foot - STEP) / 32];
    stonework.face([from, [from[0], low, from[2]], [to[0], low, to[2]], to], STONE, { finish: Finish.MASONRY });
  });
  for (let plane = 1, ceiling; (ceiling = terrain.height(column, row, plane)) !== BLOCKED; plane += 2) {
    const floor = terrain.height(column, row, plane + 1);
    const top = floor === BLOCKED ? ceiling + 32 : floor;
    const middle: Triple = [(column + 0.5) * cellM, (ceiling + top) / 64, (row + 0.5) * cellM];
    stonework.box([cellM, Math.max(top - ceiling, 2) / 32, cellM], middle, STONE, { finish: Finish.MASONRY });
  }
}
