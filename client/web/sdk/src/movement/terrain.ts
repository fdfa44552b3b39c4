// The collision grid, as far as it has been fetched. The rest, like all outside the map, is blocked.

import { DecodeError } from "../codec/bytes.js";

/** The cells along one side of a chunk. */
export const CHUNK_CELLS = 32;
/** The height of a floor or a ceiling that is not there. */
export const BLOCKED = 32767;
/** The ground where a body touches a blocked cell, and the top under the sky. */
export const WALL = 1 << 30;
export const RADIUS = 1024;

const PLANE = CHUNK_CELLS * CHUNK_CELLS;
const [BODY_HEIGHT, BARRIER_HEIGHT, UNITS_PER_STEP] = [7168, 12288, 128];

/** Cells that are blocked from a height in units up, as by a shut door. */
export interface Blockade {
  at: number[];
  size: number[];
  floor: number;
}

/** The heights in units at which a body's feet can be in one place. */
export interface Gap {
  ground: number;
  top: number;
}

export class Terrain {
  barriers: Blockade[] = [];
  private readonly chunks = new Map<number, Int16Array>();

  /** A cell is `1 << cellShift` units wide. */
  constructor(
    readonly cells: number[],
    readonly cellShift: number,
  ) {
    if (cellShift < 11 || cellShift > 14 || cells.some((side) => side < 1 || side > 16384)) {
      throw new DecodeError("the map is beyond the limits");
    }
  }

  get cellM(): number {
    return 2 ** (this.cellShift - 12);
  }

  /** One of a cell's heights in 1/32 m: from plane 0 the lowest floor, its ceiling, the next floor and so on. */
  height(column: number, row: number, plane = 0): number {
    if (column < 0 || row < 0) return BLOCKED;
    const planes = this.chunks.get(((row >> 5) << 16) | (column >> 5));
    return planes?.[plane * PLANE + (row & 31) * CHUNK_CELLS + (column & 31)] ?? BLOCKED;
  }

  has([column, row]: number[]): boolean {
    return this.chunks.has((row << 16) | column);
  }

  /** Takes a chunk as it comes from the server. */
  insert([column, row]: number[], bytes: Uint8Array): void {
    const isOnMap = column * CHUNK_CELLS < this.cells[0] && row * CHUNK_CELLS < this.cells[1];
    if (!isOnMap || ![1, 3, 5, 7].includes(bytes.length / (2 * PLANE)))
      throw new DecodeError("that is no chunk of the map");
    const heights = Int16Array.from({ length: bytes.length / 2 }, (_, at) => bytes[2 * at] | (bytes[2 * at + 1] << 8));
    this.chunks.set((row << 16) | column, heights);
  }

  /** The columns and rows of the map's chunks within `reach` units of a position along both axes. */
  *chunksNear(position: number[], reach: number): Generator<number[]> {
    const [[west, east], [north, south]] = this.cells.map((side, axis) => [
      Math.max((position[axis] - reach) >> (this.cellShift + 5), 0),
      Math.min((position[axis] + reach) >> (this.cellShift + 5), (side - 1) >> 5),
    ]);
    for (let row = north; row <= south; row++) for (let column = west; column <= east; column++) yield [column, row];
  }

  /** Forgets the other chunks. */
  keepNear(position: number[], reach: number): void {
    const near = new Set(Array.from(this.chunksNear(position, reach), ([column, row]) => (row << 16) | column));
    for (const index of this.chunks.keys()) if (!near.has(index)) this.chunks.delete(index);
  }

  /** The room for a body. In each cell under it, the floor that counts is the highest up to `highest`, or else the lowest. */
  gap(x: number, y: number, highest: number): Gap {
    let [floor, ceiling] = [-32768, BLOCKED];
    for (const row of this.span(y)) {
      for (const column of this.span(x)) {
        let plane = 0;
        for (let next; (next = this.height(column, row, plane + 2)) !== BLOCKED && next * UNITS_PER_STEP <= highest;)
          plane += 2;
        floor = Math.max(floor, this.height(column, row, plane));
        ceiling = Math.min(ceiling, this.height(column, row, plane + 1));
      }
    }
    return {
      ground: floor === BLOCKED ? WALL : floor * UNITS_PER_STEP,
      top: ceiling === BLOCKED ? WALL : ceiling * UNITS_PER_STEP - BODY_HEIGHT,
    };
  }

  /** Whether a move enters a barrier. One that the body touches already does not trap it. */
  isBarred(from: number[], to: number[], z: number): boolean {
    const touches = ({ at, size, floor }: Blockade, place: number[]) =>
      floor - BODY_HEIGHT < z &&
      z < floor + BARRIER_HEIGHT &&
      at.every((first, axis) => this.span(place[axis]).some((cell) => first <= cell && cell < first + size[axis]));
    return this.barriers.some((barrier) => touches(barrier, to) && !touches(barrier, from));
  }

  /** The first and the last cell that a body covers along one axis. */
  span(at: number): number[] {
    return [(at - RADIUS) >> this.cellShift, (at + RADIUS - 1) >> this.cellShift];
  }
}
