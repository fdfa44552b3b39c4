// What the server has said on one connection.

import { SNAPSHOT_TAG, readSnapshot } from "./codec/snapshot.js";
import { type Message, decode } from "./codec/wire.js";
import type { Dealings } from "./dealings.js";
import type { Emit } from "./events.js";
import { Hero } from "./hero.js";
import { Names, type Templates } from "./lookups.js";
import {
  Character,
  ContentVersion,
  FieldName,
  FriendSeen,
  Friends,
  Holdings,
  Name,
  Outcome,
  Template,
  TerrainChunk,
  Welcome,
} from "./messages.js";
import { Play } from "./world/play.js";

export interface Stats {
  /** The smoothed round trip. */
  rttMs: number;
  /** The shard that has the player. */
  shard: number;
  bytesIn: number;
  bytesOut: number;
  snapshots: number;
  /** Snapshots that moved the player from where it was predicted to be. */
  corrections: number;
  /** Messages that could not be read. */
  badMessages: number;
}

/** The kinds of message whose newest is kept. Further ones only reach listeners. */
const MAX_KINDS = 1024;

export class Inbox {
  play?: Play;
  readonly hero = new Hero();
  readonly names = new Names();
  private readonly fieldNumbers = new Map<string, number>();
  private readonly newest = new Map<number, { body: Uint8Array; value?: unknown }>();

  constructor(
    private readonly dealings: Dealings,
    private readonly templates: Templates,
    private readonly stats: Stats,
    private readonly emit: Emit,
  ) {}

  latest<T>(type: Message<T>): T | undefined {
    const entry = this.newest.get(type.tag);
    return entry && ((entry.value ??= decode(type, entry.body)) as T);
  }

  take(nowMs: number, tag: number, body: Uint8Array): void {
    const { play, dealings, templates, stats } = this;
    if (tag === SNAPSHOT_TAG) {
      const isCorrected = play?.takeSnapshot(nowMs, stats.rttMs, readSnapshot(body));
      stats.snapshots += Number(isCorrected !== undefined);
      stats.corrections += Number(isCorrected === true);
      return;
    }
    const when = <T>(type: Message<T>, act: (message: T) => void) => tag === type.tag && act(decode(type, body));
    when(Welcome, (it) => (play ? play.arrive(it) : (this.play = new Play(it, this.fieldNumbers, this.emit))));
    when(FieldName, ({ name, field }) => this.fieldNumbers.set(name, field));
    when(TerrainChunk, (it) => play?.map.take(it));
    when(Name, (it) => this.names.take(it));
    when(ContentVersion, (it) => templates.setVersion(it.version));
    when(Template, (it) => templates.take(it));
    when(Character, (it) => dealings.begin(it));
    when(Holdings, (it) => dealings.hold(it));
    when(Outcome, (it) => dealings.settle(nowMs, it));
    // The list is not sent again.
    when(FriendSeen, ({ friend }) =>
      Object.assign(this.latest(Friends)?.friends.find((it) => it.character === friend.character) ?? {}, friend),
    );
    this.hero.take(nowMs, tag, body);
    if (this.newest.size < MAX_KINDS || this.newest.has(tag)) this.newest.set(tag, { body });
  }
}
