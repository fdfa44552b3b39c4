// An entity: where to draw it, and its replicated fields.

import { type FieldValue, type Pose, newPose } from "../codec/snapshot.js";
import { type Codec, array, decode, fixed64, key } from "../codec/wire.js";
import { Badge, Barrier, Cue, Look, Status, Vitals } from "../messages.js";

/** Longer than any of the game's fields. */
const ZEROS = new Uint8Array(256);
const [FOUR_KEYS, SIX_KEYS] = [array(key, 4), array(key, 6)];

/** The player, another player, a creature or an object. A field that has not been sent is zero. */
export class Entity {
  /** Where to draw it, as of the last update. The object is reused. */
  readonly pose: Pose = newPose();
  /** Grows whenever a field may have changed. */
  revision = 0;
  private readonly raw = new Map<number, Uint8Array>();
  private readonly decoded = new Map<string, { codec: unknown; value: unknown }>();

  /** @internal */
  constructor(
    readonly id: bigint,
    private readonly numbers: ReadonlyMap<string, number>,
  ) {}

  /** The key of the creature or the object, or zero for a player. */
  get kind(): number {
    return this.field("kind", key);
  }

  get status(): Status {
    return this.field("status", Status);
  }

  get look(): Look {
    return this.field("look", Look);
  }

  /** The entity that it attacks or casts at. */
  get target(): bigint {
    return this.field("target", fixed64);
  }

  /** A pet's master, or a player's rival in a duel. */
  get bond(): bigint {
    return this.field("bond", fixed64);
  }

  get badge(): Badge {
    return this.field("badge", Badge);
  }

  /** The templates of a player's items, each at the `shown` of its slot. */
  get gear(): number[] {
    return this.field("gear", SIX_KEYS);
  }

  /** The spell that it casts, or the object that it uses. */
  get casting(): number {
    return this.field("casting", key);
  }

  /** Its newest conditions, a mount first. */
  get conditions(): number[] {
    return this.field("conditions", FOUR_KEYS);
  }

  get cue(): Cue {
    return this.field("cue", Cue);
  }

  get barrier(): Barrier {
    return this.field("barrier", Barrier);
  }

  /** Only the player has its own. */
  get vitals(): Vitals {
    return this.field("vitals", Vitals);
  }

  /** Any field, by the name that the game registered. Fields have fixed widths: use `fixed32` and `fixed64`. */
  field<T>(name: string, codec: Codec<T>): T {
    const known = this.decoded.get(name);
    if (known?.codec === codec) return known.value as T;
    const value = decode(codec, this.raw.get(this.numbers.get(name) ?? -1) ?? ZEROS);
    this.decoded.set(name, { codec, value });
    return value;
  }

  /** Takes new values, or all of them. Returns its cue if that has changed. @internal */
  apply(fields: FieldValue[], isWhole: boolean): Cue | undefined {
    if (fields.length === 0 && !isWhole) return undefined;
    const { serial } = this.cue;
    if (isWhole) this.raw.clear();
    for (const [field, value] of fields) this.raw.set(field, value.slice());
    this.decoded.clear();
    this.revision++;
    return this.cue.serial !== serial && this.cue.kind !== 0 ? this.cue : undefined;
  }
}
