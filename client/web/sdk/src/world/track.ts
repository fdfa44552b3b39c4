// What the server has lately said of one entity's motion, and the interpolation between that.

import type { Pose } from "../codec/snapshot.js";
import { clamp } from "./clock.js";

const SAMPLES = 8;
/** A distant entity is updated in every fourth snapshot, and less often by an overloaded server. */
const [MAX_GAP_SNAPSHOTS, MAX_SHED_GAP_SNAPSHOTS] = [4, 32];
/** An entity's delay changes by at most this share of the time that passes. */
const DELAY_SLEW = 0.15;

/** The pace of the server's updates, and the tick of a snapshot that would arrive now. */
export interface Timing {
  tickHz: number;
  intervalTicks: number;
  arriving: number;
}

export class Track {
  /** Oldest first, and never empty. */
  private readonly samples: { tick: number; pose: Pose }[];
  /** How many ticks in the past it is drawn. That glides from `start` to `target`. */
  private delay: { target: number; start: number; since: number };

  constructor(tick: number, pose: Pose, { intervalTicks, arriving }: Timing) {
    // Most entities enter at the edge of the view.
    const target = (MAX_GAP_SNAPSHOTS + 1) * intervalTicks;
    [this.samples, this.delay] = [[{ tick, pose }], { target, start: target, since: arriving }];
  }

  get latest(): Pose {
    return this.samples[this.samples.length - 1].pose;
  }

  drawnTick(arriving: number): number {
    const { target, start, since } = this.delay;
    const most = Math.max(arriving - since, 0) * DELAY_SLEW;
    return arriving - start - clamp(target - start, -most, most);
  }

  push(tick: number, pose: Pose, { intervalTicks, arriving }: Timing): void {
    const { samples, latest } = this;
    const gap = Math.max(tick - samples[samples.length - 1].tick, 0);
    const wasStill = latest.vx === 0 && latest.vy === 0 && latest.vz === 0;
    if (gap <= (wasStill ? MAX_GAP_SNAPSHOTS : MAX_SHED_GAP_SNAPSHOTS) * intervalTicks) {
      // One more snapshot's time covers jitter.
      const target = Math.max(gap, intervalTicks) + intervalTicks;
      this.delay = { target, start: arriving - this.drawnTick(arriving), since: arriving };
    } else if (wasStill) {
      // What stands still is not sent. It set off just now, not when it was last heard of.
      samples.push({ tick: tick - Math.min(this.delay.target - intervalTicks, gap - 1), pose: latest });
    }
    // After a hand-off, the new shard may know an older state than the old one did.
    while (samples.length > 0 && samples[samples.length - 1].tick >= tick) samples.pop();
    while (samples.length >= SAMPLES) samples.shift();
    samples.push({ tick, pose });
  }

  /** Writes where to draw it now. */
  interpolate({ tickHz, intervalTicks, arriving }: Timing, out: Pose): void {
    const { samples } = this;
    const time = this.drawnTick(arriving);
    let index = samples.length - 1;
    while (index > 0 && samples[index].tick > time) index--;
    const { tick, pose: from } = samples[index];
    const next = samples.at(index + 1);
    const since = Math.max(time - tick, 0);
    const to = next?.pose ?? from;
    const part = next ? since / (next.tick - tick) : 0;
    // If an update is late, it carries on for a moment and then waits.
    const lateS = next ? 0 : Math.min(since, intervalTicks) / tickHz;
    out.x = from.x + (to.x - from.x) * part + from.vx * lateS;
    out.y = from.y + (to.y - from.y) * part + from.vy * lateS;
    out.z = from.z + (to.z - from.z) * part;
    out.vx = from.vx + (to.vx - from.vx) * part;
    out.vy = from.vy + (to.vy - from.vy) * part;
    out.vz = from.vz + (to.vz - from.vz) * part;
    out.yaw = from.yaw + shortWay(to.yaw - from.yaw) * part;
    out.pitch = from.pitch + shortWay(to.pitch - from.pitch) * part;
    out.mode = part < 0.5 ? from.mode : to.mode;
  }
}

const shortWay = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
