// The player's own body: moved at once by each input, and corrected by each snapshot.

import { type Input, MAX_INPUTS_PER_MESSAGE, NUMBERS_START, type SnapshotAck, encodeInputs } from "../codec/inputs.js";
import { UNITS_PER_METRE } from "../codec/snapshot.js";
import type { Body } from "../codec/wire.js";
import type { Physics } from "../messages.js";
import { Mode, step } from "../movement/step.js";
import type { Terrain } from "../movement/terrain.js";

/** Each input is sent in this many further datagrams. */
const REPEATS = 3;
/** The unconfirmed inputs that are kept. Older ones are forgotten. */
const MAX_PENDING = 1024;
/** A larger correction is shown at once, as a teleport. */
const MAX_SMOOTHED_M = 3;
/** The share of a correction that is still hidden after one tick. */
const SMOOTHING = 0.85;

export class Prediction {
  private previous: number[];
  /** Inputs that no snapshot includes yet, oldest first. */
  private readonly pending: Input[] = [];
  /** The number of the input before those. */
  private confirmed = NUMBERS_START;
  private unsent = 0;
  /** What is left of past corrections, in metres. */
  private error = [0, 0, 0];

  constructor(public body: Body) {
    this.previous = body.position;
  }

  putAt(position: number[]): void {
    this.body = { ...this.body, position, velocity: [0, 0, 0], mode: Mode.GROUNDED, push: [0, 0], pushTicks: 0 };
    [this.previous, this.error] = [position, [0, 0, 0]];
  }

  advance(input: Input, terrain: Terrain, physics: Physics): void {
    if (this.pending.length === MAX_PENDING) this.confirm(this.confirmed + 1);
    this.unsent = Math.min(this.unsent + 1, this.pending.push(input));
    this.previous = this.body.position;
    step(this.body, input, terrain, physics);
    this.error = this.error.map((part) => (Math.abs(part) < 1e-4 ? 0 : part * SMOOTHING));
  }

  /** A message with the oldest inputs that have not been sent, after repeats of those before them. */
  takeUnsent(ack: SnapshotAck): Uint8Array | undefined {
    if (this.unsent === 0) return undefined;
    const start = Math.max(this.pending.length - this.unsent - REPEATS, 0);
    this.unsent = Math.max(this.pending.length - start - MAX_INPUTS_PER_MESSAGE, 0);
    return encodeInputs(ack, this.confirmed + 1 + start, this.pending.slice(start, start + MAX_INPUTS_PER_MESSAGE));
  }

  /** Starts again from the server's body, which has had the inputs up to `applied`. Says whether the prediction was wrong. */
  reconcile(body: Body, applied: number, terrain: Terrain, physics: Physics): boolean {
    this.confirm(applied);
    for (const input of this.pending) step(body, input, terrain, physics);
    const shift = body.position.map((at, axis) => at - this.body.position[axis]);
    this.previous = this.previous.map((at, axis) => at + shift[axis]);
    this.error = this.error.map((part, axis) => part - shift[axis] / UNITS_PER_METRE);
    if (this.error.some((part) => Math.abs(part) > MAX_SMOOTHED_M)) this.error = [0, 0, 0];
    this.body = body;
    return shift.some(Boolean);
  }

  /** Where to draw the player in metres, `part` of the way through the newest tick. */
  position(part: number): number[] {
    const { position } = this.body;
    return this.previous.map(
      (from, axis) => (from + (position[axis] - from) * part) / UNITS_PER_METRE + this.error[axis],
    );
  }

  private confirm(applied: number): void {
    const count = this.pending.splice(0, ((applied - this.confirmed) << 16) >> 16).length;
    this.confirmed = (this.confirmed + count) & 0xffff;
  }
}
