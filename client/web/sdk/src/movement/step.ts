// One tick of one body's movement, bit for bit as on the server. `| 0` wraps and truncates as its integers do.

import { Button, IDLE, type Input } from "../codec/inputs.js";
import type { Body } from "../codec/wire.js";
import type { Physics } from "../messages.js";
import { type Gap, type Terrain, WALL } from "./terrain.js";

export const Mode = { GROUNDED: 0, AIRBORNE: 1, SWIMMING: 2, FLYING: 3 } as const;
export const Gait = { ROOTED: 1, FLIES: 2 } as const;

const [MAX_SPEED, SWIM_DEPTH, MAX_ALTITUDE] = [2048, 4915, 1 << 23];
const { fround, max, min } = Math;

type Outcome = [z: number, rise: number, mode: number];

/** Moves `body` by one tick of `wanted`, which must hold whole numbers within their ranges. */
export function step(body: Body, wanted: Input, terrain: Terrain, physics: Physics): void {
  const input = body.gait & Gait.ROOTED ? IDLE : wanted;
  const jumps = (input.buttons & Button.JUMP) !== 0;
  const climb = jumps ? 1 : input.buttons & Button.DIVE ? -1 : 0;
  const [z, line] = [body.position[2], min(max(physics.water - SWIM_DEPTH, -(2 ** 31)), MAX_ALTITUDE)];
  const swims = z < line || (z === line && body.mode === Mode.SWIMMING);
  let pace = min(max(body.speed, 0), MAX_SPEED);
  if (swims) pace = min(((pace * physics.swimPercent) / 100) | 0, MAX_SPEED);

  const wish = takePush(body) ?? wishOf(input, pace);
  const looksAround = body.mode !== Mode.GROUNDED || jumps || swims;
  const { at, moved, gap } = walk(body.position, wish, looksAround, terrain, physics);

  const landed: Outcome = [gap.ground, 0, Mode.GROUNDED];
  const clearOfGround = (rise: number, limit: number, mode: number): Outcome | undefined => {
    const [height, top] = [(z + rise) | 0, min(gap.top, limit)];
    return min(height, top) > gap.ground ? [min(height, top), height > top ? 0 : rise, mode] : undefined;
  };
  const fall = (rise: number): Outcome => {
    const clear = clearOfGround(rise, WALL, Mode.AIRBORNE);
    return clear ? [clear[0], max((clear[1] - physics.gravity) | 0, -physics.fallSpeed | 0), clear[2]] : landed;
  };
  const flies = (body.gait & Gait.FLIES) !== 0 && (jumps || body.mode === Mode.FLYING);
  const leavesWater = jumps && z === line && (flies || moved[0] !== wish[0] || moved[1] !== wish[1]);
  let outcome: Outcome;
  if (swims && !leavesWater) {
    const rise = climb < 0 ? -pace | 0 : max(physics.jumpSpeed >> 3, climb * pace);
    outcome = clearOfGround(rise, line, Mode.SWIMMING) ?? (gap.ground > line ? landed : [gap.ground, 0, Mode.SWIMMING]);
  } else if (flies) {
    outcome = clearOfGround((climb * pace) | 0, max(MAX_ALTITUDE, z), Mode.FLYING) ?? landed;
  } else if (body.mode !== Mode.GROUNDED && !swims) {
    outcome = fall(body.velocity[2]);
  } else if (jumps) {
    outcome = fall(physics.jumpSpeed);
  } else {
    outcome = ((z - gap.ground) | 0) > physics.stepHeight ? fall(0) : landed;
  }
  const [height, rise, mode] = outcome;
  const sinks = height < line && mode !== Mode.SWIMMING;
  body.position = [at[0], at[1], height];
  body.velocity = [moved[0], moved[1], sinks ? 0 : rise];
  body.mode = sinks ? Mode.SWIMMING : mode;
}

/** East or west and then north or south, each by all of the wish or not at all. */
function walk([x, y, z]: number[], wish: number[], looksAround: boolean, terrain: Terrain, physics: Physics) {
  const highest = (z + physics.stepHeight) | 0;
  const openGap = ([x, y]: number[]): Gap | undefined => {
    const gap = terrain.gap(x, y, highest);
    return gap.ground <= highest && max(z, gap.ground) <= gap.top ? gap : undefined;
  };
  let at = [x, y];
  let gap = (looksAround && openGap(at)) || { ground: z, top: WALL };
  const moved = wish.map((distance, axis) => {
    const to = at.with(axis, (at[axis] + distance) | 0);
    const [before, after] = [terrain.span(at[axis]), terrain.span(to[axis])];
    if (before[0] !== after[0] || before[1] !== after[1]) {
      const there = openGap(to);
      if (!there || terrain.isBarred(at, to, z)) return 0;
      gap = there;
    }
    at = to;
    return distance;
  });
  return { at, moved, gap };
}

/** The only part in floating point. Rounding each result of a double gives that of the `f32` operation. */
function wishOf({ east, south }: Input, pace: number): number[] {
  const scale = fround(pace / max(fround(Math.sqrt(east * east + south * south)), 127));
  return [fround(east * scale) | 0, fround(south * scale) | 0];
}

function takePush(body: Body): number[] | undefined {
  if (body.pushTicks === 0) return undefined;
  const { push } = body;
  if (--body.pushTicks === 0) body.push = [0, 0];
  const longest = max(Math.abs(push[0]), Math.abs(push[1]), MAX_SPEED);
  return push.map((part) => ((part * MAX_SPEED) / longest) | 0);
}
