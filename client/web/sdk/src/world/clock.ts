// The server's clock in ticks, as estimated from those of arriving snapshots.

/** An estimate changes the clock's pace by at most this share, so motion stays smooth. */
const MAX_SLEW = 0.05;
/** An estimate that is further off than this is adopted at once. */
const SNAP_S = 0.5;

export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export class Clock {
  private local: number;
  /** From local time to the tick of a snapshot that would arrive now. */
  private readonly offset: { value: number; target: number };
  /** The least round trip so far. To follow the current one would make inputs faster than the server takes them. */
  private readonly lead: { value: number; target: number };

  constructor(
    private readonly tickHz: number,
    nowMs: number,
    tick: number,
    rttMs: number,
  ) {
    this.local = this.ticks(nowMs);
    [this.offset, this.lead] = [tick - this.local, this.ticks(rttMs)].map((value) => ({ value, target: value }));
  }

  /** The tick of a snapshot that would arrive now. */
  get arriving(): number {
    return this.local + this.offset.value;
  }

  /** An input is made whenever this passes a whole number. It then reaches the server between two ticks. */
  get input(): number {
    return this.arriving + this.lead.value + 0.5;
  }

  observe(nowMs: number, tick: number): void {
    // A snapshot can be late but never early, so early ones count for more.
    const error = tick - this.ticks(nowMs) - this.offset.target;
    this.offset.target += error * (error > 0 ? 0.25 : 0.02);
  }

  advance(nowMs: number, rttMs: number): void {
    const most = Math.max(this.ticks(nowMs) - this.local, 0) * MAX_SLEW;
    this.local = this.ticks(nowMs);
    this.lead.target = Math.min(this.lead.target, this.ticks(rttMs));
    for (const estimate of [this.offset, this.lead]) {
      const error = estimate.target - estimate.value;
      estimate.value += Math.abs(error) > SNAP_S * this.tickHz ? error : clamp(error, -most, most);
    }
  }

  private ticks(ms: number): number {
    return (ms * this.tickHz) / 1000;
  }
}
