// The world as one client has it, from the server's welcome on.

import { Button, type Input, SnapshotAck, exact } from "../codec/inputs.js";
import { type Snapshot, UNITS_PER_METRE } from "../codec/snapshot.js";
import { DecodeError } from "../codec/wire.js";
import type { Emit } from "../events.js";
import type { Welcome } from "../messages.js";
import { Clock, clamp } from "./clock.js";
import { Entity } from "./entity.js";
import { GameMap } from "./map.js";
import { Prediction } from "./prediction.js";
import type { Timing } from "./track.js";
import { View } from "./view.js";

/** The player stands still, here and on the server, until the terrain this near is there. */
const NEEDED_TERRAIN = 2 * UNITS_PER_METRE;

export class Play {
  readonly me: Entity;
  readonly view: View;
  readonly timing: Timing;
  readonly ack = new SnapshotAck();
  map: GameMap;
  /** From the first snapshot on. `inputTick` is the tick that the newest input was made for. */
  live?: { clock: Clock; prediction: Prediction; inputTick: number };
  /** A button that is down for less than a tick must still reach the server. */
  private pressed = 0;

  constructor(
    private welcome: Welcome,
    numbers: ReadonlyMap<string, number>,
    private readonly emit: Emit,
  ) {
    if (welcome.tickHz < 1 || welcome.tickHz > 1000) throw new DecodeError("the tick rate is out of range");
    [this.me, this.view, this.map] = [
      new Entity(welcome.entity, numbers),
      new View(numbers, emit),
      new GameMap(welcome),
    ];
    this.timing = { tickHz: welcome.tickHz, intervalTicks: Math.max(welcome.snapshotIntervalTicks, 1), arriving: 0 };
  }

  /** Starts another visit. The clock and the numbering of inputs and snapshots go on. */
  arrive(welcome: Welcome): void {
    if (welcome.mapNumber !== this.map.number) this.map = new GameMap(welcome);
    [this.welcome, this.map.copy, this.map.terrain.barriers] = [welcome, welcome.copy, []];
    this.view.clear();
    this.live?.prediction.putAt(welcome.position);
    if (this.live) this.emit("arrived");
  }

  /** Says whether it has corrected the prediction, unless it is ignored: overtaken, or of another visit. */
  takeSnapshot(nowMs: number, rttMs: number, snapshot: Snapshot): boolean | undefined {
    const { visit, number, tick, body, appliedInput } = snapshot.own;
    if (visit !== this.welcome.visit || !this.ack.advance(number)) return undefined;
    const cue = this.me.apply(snapshot.ownFields, false);
    if (!this.live) {
      const clock = new Clock(this.timing.tickHz, nowMs, Number(tick), rttMs);
      this.live = { clock, prediction: new Prediction(body), inputTick: Math.floor(clock.input) };
      [this.me.pose.x, this.me.pose.y, this.me.pose.z] = this.live.prediction.position(1);
      this.emit("joined", this.me);
    } else if (cue) {
      this.emit("cue", this.me, cue);
    }
    this.live.clock.observe(nowMs, Number(tick));
    this.timing.arriving = this.live.clock.arriving;
    this.view.apply(snapshot, this.timing);
    // The pending inputs are repeated with the doors as this snapshot has them.
    this.map.terrain.barriers = this.view.barriers;
    return this.live.prediction.reconcile(body, appliedInput, this.map.terrain, this.welcome.physics);
  }

  /** Makes an input for each tick since the last call, and moves everything to this moment. */
  advance(nowMs: number, rttMs: number, wanted: Input): void {
    const { live, timing, map } = this;
    if (!live) return;
    const [{ clock, prediction }, input] = [live, exact(wanted)];
    this.pressed |= input.buttons;
    clock.advance(nowMs, rttMs);
    timing.arriving = clock.arriving;
    // The server catches up on half a second at most, so a longer frame loses the rest.
    const due = clamp(Math.floor(clock.input) - live.inputTick, 0, timing.tickHz >> 1);
    live.inputTick = Math.floor(clock.input);
    for (let made = 0; made < due; made++, this.pressed = 0) {
      const buttons = input.buttons | this.pressed;
      const hasFooting = [...map.terrain.chunksNear(prediction.body.position, NEEDED_TERRAIN)].every((it) =>
        map.terrain.has(it),
      );
      const held = hasFooting ? { buttons } : { east: 0, south: 0, buttons: buttons & ~Button.JUMP };
      prediction.advance({ ...input, ...held }, map.terrain, this.welcome.physics);
    }
    const { pose } = this.me;
    [pose.x, pose.y, pose.z] = prediction.position(clock.input - live.inputTick);
    [pose.vx, pose.vy, pose.vz] = prediction.body.velocity.map((part) => (part * timing.tickHz) / UNITS_PER_METRE);
    [pose.yaw, pose.pitch] = [input.yaw, input.pitch].map((angle) => (((angle << 16) >> 16) * Math.PI) / 32768);
    pose.mode = prediction.body.mode;
    this.view.interpolate(timing);
  }
}
