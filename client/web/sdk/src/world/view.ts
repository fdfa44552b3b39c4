// The entities in view, kept in step with the server's snapshots.

import { type Snapshot, UNITS_PER_METRE, newPose } from "../codec/snapshot.js";
import type { Emit } from "../events.js";
import type { Blockade } from "../movement/terrain.js";
import { Entity } from "./entity.js";
import { type Timing, Track } from "./track.js";

export class View {
  readonly entities = new Map<bigint, Entity>();
  private readonly slots = new Map<number, { entity: Entity; track: Track }>();
  private readonly slotOf = new Map<bigint, number>();
  private readonly blockades = new Map<number, Blockade>();

  constructor(
    private readonly numbers: ReadonlyMap<string, number>,
    private readonly emit: Emit,
  ) {}

  get barriers(): Blockade[] {
    return [...this.blockades.values()];
  }

  track(id: bigint): Track | undefined {
    return this.slots.get(this.slotOf.get(id) ?? -1)?.track;
  }

  /** Applies a snapshot that is newer than all before it. */
  apply({ own, updates }: Snapshot, timing: Timing): void {
    const now = Number(own.tick);
    for (const { slot, isLeave, ageTicks, changed, enter, fields } of updates) {
      let occupant = this.slots.get(slot);
      const isNew = enter !== undefined && enter !== occupant?.entity.id;
      if (isLeave || isNew) this.vacate(slot);
      if (isNew) {
        this.vacate(this.slotOf.get(enter) ?? -1);
        const track = new Track(now - ageTicks, { ...newPose(), ...changed }, timing);
        occupant = { entity: new Entity(enter, this.numbers), track };
        track.interpolate(timing, occupant.entity.pose);
        this.slots.set(slot, occupant);
        this.slotOf.set(enter, slot);
        this.entities.set(enter, occupant.entity);
      } else if (isLeave || !occupant) {
        continue;
      } else {
        occupant.track.push(now - ageTicks, { ...occupant.track.latest, ...changed }, timing);
      }
      const { entity, track } = occupant;
      // An entry leaves out the fields that are zero, also when it is repeated.
      const cue = entity.apply(fields, enter !== undefined);
      if (entity.barrier.size[0] === 0) this.blockades.delete(slot);
      else this.blockades.set(slot, { ...entity.barrier, floor: track.latest.z * UNITS_PER_METRE });
      if (isNew) this.emit("enter", entity);
      else if (cue) this.emit("cue", entity, cue);
    }
  }

  interpolate(timing: Timing): void {
    for (const { entity, track } of this.slots.values()) track.interpolate(timing, entity.pose);
  }

  clear(): void {
    for (const slot of this.slots.keys()) this.vacate(slot);
  }

  private vacate(slot: number): void {
    const entity = this.slots.get(slot)?.entity;
    if (!entity) return;
    this.slots.delete(slot);
    this.blockades.delete(slot);
    this.slotOf.delete(entity.id);
    this.entities.delete(entity.id);
    this.emit("leave", entity);
  }
}
