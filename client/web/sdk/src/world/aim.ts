// Whom a cast at a point is meant for. Each entity is drawn with a delay of its own.

import type { Pose } from "../codec/snapshot.js";
import type { View } from "./view.js";

/** Above the feet. */
const [EYES_M, CHEST_M] = [1.6, 0.9];
/** Of those that are as near to the line of aim, the one nearest to the point is meant. */
const POINT_WEIGHT = 0.1;

const moves = (pose?: Pose) => Boolean(pose && (pose.vx || pose.vy || pose.vz));
const less = (one: number[], other: number[]) => one.map((it, axis) => it - other[axis]);
const dot = (one: number[], other: number[]) => one.reduce((sum, it, axis) => sum + it * other[axis], 0);
const distance = (one: number[], other: number[]) => Math.hypot(...less(one, other));

/** What stands still is in the same place at any tick. */
export function nearestMover(view: View, me: Pose, point: number[]): bigint | undefined {
  const eyes = [me.x, me.y, me.z + EYES_M];
  const line = less(point, eyes);
  let nearest: { id?: bigint; missM: number } = { missM: Infinity };
  for (const { id, pose } of view.entities.values()) {
    if (!moves(pose) && !moves(view.track(id)?.latest)) continue;
    const offset = less([pose.x, pose.y, pose.z + CHEST_M], eyes);
    const along = Math.max(dot(offset, line) / dot(line, line), 0);
    const passed = line.map((it) => it * along);
    const missM = distance(offset, passed) + distance(offset, line) * POINT_WEIGHT;
    if (missM < nearest.missM) nearest = { id, missM };
  }
  return nearest.id;
}
