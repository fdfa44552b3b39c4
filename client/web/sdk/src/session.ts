// A client without I/O: the time and datagrams go in, and datagrams and events come out.

import { randomBytes } from "@noble/hashes/utils.js";

import type { Input } from "./codec/inputs.js";
import { UNITS_PER_METRE } from "./codec/snapshot.js";
import {
  type Body,
  DecodeError,
  type Message,
  type Request,
  decode,
  encode,
  envelop,
  envelopes,
  keyOf,
} from "./codec/wire.js";
import { Dealings, type OwnCharacter, Unanswered } from "./dealings.js";
import type { Emit, Events } from "./events.js";
import type { Hero } from "./hero.js";
import { Inbox, type Stats } from "./inbox.js";
import { type Card, Templates } from "./lookups.js";
import { Cast, type Close, CloseReason, NameRequest, TemplateRequest, TerrainRequest, Transfer } from "./messages.js";
import { Connection } from "./net/connection.js";
import { Dialer } from "./net/dialer.js";
import { Channel } from "./net/reliable.js";
import { readToken } from "./net/token.js";
import { nearestMover } from "./world/aim.js";
import { clamp } from "./world/clock.js";
import type { Entity } from "./world/entity.js";
import type { GameMap } from "./world/map.js";

export interface Options {
  /** The game's build. A server can refuse older ones. 0 by default. */
  build?: number;
  /** That of templates, such as `de` or `pt-BR`. By default the world's own. */
  language?: string;
  /** Terrain is fetched this far around the player, up to a kilometre. 64 by default. */
  terrainReachM?: number;
  /** A connection ends after hearing nothing for this long. 10,000 by default. */
  timeoutMs?: number;
  /** How long an interrupted session waits to be resumed before it closes. 0 by default. */
  resumeMs?: number;
}

/** The ends that a new connection can make good. */
const PASSING = (
  [
    "TIMED_OUT",
    "SHUTTING_DOWN",
    "INVALID_TOKEN",
    "EXPIRED_TOKEN",
    "SPENT_TOKEN",
    "EXHAUSTED",
    "BACKLOG",
    "TRANSFERRED",
    "CUT_OFF",
  ] as const
).map((name) => CloseReason[name]);
const NOBODY: ReadonlyMap<bigint, Entity> = new Map();

/** Messages and requests share tags, so one of the wrong kind would be taken for something else. */
function tagOf(type: Message<unknown> | Request<unknown>, kind: "message" | "request"): number {
  if (type.kind === kind) return type.tag;
  throw new TypeError(`this is no ${kind}; \`request\` takes requests, and \`send\` and \`on\` take messages`);
}

/** One player's stay on a server. Times are milliseconds on any clock that does not run backwards. */
export class Session {
  readonly stats: Stats = { rttMs: 0, shard: 0, bytesIn: 0, bytesOut: 0, snapshots: 0, corrections: 0, badMessages: 0 };
  /** Why it is over, once it is. */
  closed?: Close;
  /** Why it was last interrupted. */
  interruption?: Close;
  /** While it is interrupted for a transfer to another node, the token to `resume` with. A `Client` follows it by itself. */
  transfer?: Uint8Array;
  /** There is none while it is interrupted. */
  #link?: Dialer | Connection;
  #dialledMs?: number;
  #giveUpMs?: number;
  readonly #options: Options;
  #inbox: Inbox;
  readonly #dealings = new Dealings();
  readonly #templates: Templates;
  readonly #listeners = new Map<string | number, Set<(...details: never[]) => void>>();
  /** Listeners are called once a message has been taken whole, so that they never see half of it. */
  readonly #untold: (() => void)[] = [];

  constructor(token: Uint8Array, options: Options = {}) {
    this.#options = options;
    this.#templates = new Templates(options.language ?? "");
    this.#inbox = new Inbox(this.#dealings, this.#templates, this.stats, this.#emit);
    this.#dial(token);
  }

  /** The player, once it has joined. Its pose is predicted. */
  get me(): Entity | undefined {
    return this.#inbox.play?.live && this.#inbox.play.me;
  }

  /** The player's exact predicted state. */
  get body(): Readonly<Body> | undefined {
    return this.#inbox.play?.live?.prediction.body;
  }

  /** The others in view. Their poses are interpolated. */
  get entities(): ReadonlyMap<bigint, Entity> {
    return this.#inbox.play?.view.entities ?? NOBODY;
  }

  get map(): GameMap | undefined {
    return this.#inbox.play?.map;
  }

  get hero(): Hero {
    return this.#inbox.hero;
  }

  /** The character and what it owns. A visitor has none. */
  get character(): OwnCharacter | undefined {
    return this.#dealings.character;
  }

  /** Grows whenever `template` may give something new. */
  get templateRevision(): number {
    return this.#templates.revision;
  }

  /** Whether it waits for `resume`. It does again if that fails. */
  get isInterrupted(): boolean {
    return !this.#link && !this.closed;
  }

  /** Whether reliable messages are still on their way. Closing drops them. */
  get hasUnacknowledged(): boolean {
    return this.#link instanceof Connection && this.#link.hasUnacknowledged;
  }

  /** The newest message of a kind on this connection, such as `Sheet`, `Trade` or `QuestLog`. */
  latest<T>(type: Message<T>): T | undefined {
    return this.#inbox.latest(type);
  }

  /** What a key or an id on a `Shelf` means, or null if the world has none. Until the server has been asked it is undefined. */
  template(shelf: number, id: string | number): Card | null | undefined {
    return this.#templates.get(shelf, keyOf(id));
  }

  /** What an entity in view is called. Until the server has been asked it is undefined. */
  nameOf(entity: bigint): string | undefined {
    if (entity === this.me?.id) return this.character?.name;
    return this.entities.has(entity) ? this.#inbox.names.get(entity) : undefined;
  }

  /** Listens to an event, or to a kind of message. Call the result to stop. */
  on<Name extends keyof Events>(name: Name, listener: (...details: Events[Name]) => void): () => void;
  on<T>(type: Message<T>, listener: (message: T) => void): () => void;
  on(subject: string | Message<unknown>, listener: (...details: never[]) => void): () => void {
    const id = typeof subject === "string" ? subject : tagOf(subject, "message");
    const entry =
      typeof subject === "string" ? listener : (body: Uint8Array) => listener(decode(subject, body) as never);
    const all = this.#listeners.get(id) ?? new Set();
    this.#listeners.set(id, all.add(entry));
    return () => all.delete(entry);
  }

  /** Queues a command or another message, and says whether it could: not before the player has joined. It is not repeated after a resume. */
  send<T>(type: Message<T>, message: NoInfer<T>, channel: number = Channel.ORDERED): boolean {
    const bytes = envelop(tagOf(type, "message"), encode(type, message));
    return this.#link instanceof Connection && Boolean(this.#inbox.play) && this.#link.send(channel, bytes);
  }

  /** Casts at an entity or a point in metres, as this moment draws it. */
  cast(spell: string | number, aim?: Entity | number[]): boolean {
    const { timing, view } = this.#inbox.play ?? {};
    if (!timing) return false;
    const [target, point] = Array.isArray(aim)
      ? [undefined, aim.map((it) => Math.round(it * UNITS_PER_METRE))]
      : [aim?.id];
    const aimedAt = Array.isArray(aim) ? view && this.me && nearestMover(view, this.me.pose, aim) : target;
    const seen = view?.track(aimedAt ?? 0n)?.drawnTick(timing.arriving) ?? timing.arriving - 2 * timing.intervalTicks;
    return this.send(Cast, { spell: keyOf(spell), target, point, seenTick: BigInt(Math.max(Math.round(seen), 0)) });
  }

  /**
   * Asks the realm, `partner` being the vendor, corpse or player that it is made with. It takes place at most once, also
   * across a resume. It gives the transaction, or rejects with `Refused` or `Unanswered`. Its letters come before that.
   */
  async request<T>(type: Request<T>, fields: NoInfer<T>, partner?: bigint): Promise<bigint> {
    if (this.closed) throw new Unanswered("the session has ended");
    return this.#dealings.ask(tagOf(type, "request"), encode(type, fields), partner);
  }

  /** Goes on with a new token for the same character, if it is interrupted. */
  resume(token: Uint8Array): void {
    if (this.isInterrupted) this.#dial(token);
  }

  /** Takes a datagram from the server. */
  receive(nowMs: number, datagram: Uint8Array): void {
    const [link, stats] = [this.#link, this.stats];
    stats.bytesIn += datagram.length;
    if (link instanceof Connection) {
      const messages = link.receive(nowMs, datagram);
      [stats.rttMs, stats.shard] = [link.rttMs, link.route];
      for (const bytes of messages) this.#tolerate(() => this.#take(nowMs, bytes));
      if (link.closed) this.end(nowMs, link.closed);
    } else {
      const agreement = this.#tolerate(() => link?.receive(nowMs, datagram));
      if (agreement) [this.#link, this.#giveUpMs] = [new Connection(nowMs, agreement), undefined];
    }
    this.#tell();
  }

  /** Applies `input` to each tick since the last call, and moves every pose on. Returns the datagrams to send. */
  advance(nowMs: number, input: Input): Uint8Array[] {
    const [link, options] = [this.#link, this.#options];
    const heardMs = link instanceof Connection ? link.heardMs : (this.#dialledMs ??= nowMs);
    let datagrams: Uint8Array[] = [];
    this.hero.nowMs = nowMs;
    if (!link || nowMs > heardMs + (options.timeoutMs ?? 10_000)) {
      if (link || nowMs > (this.#giveUpMs ?? Infinity))
        this.end(nowMs, { reason: CloseReason.TIMED_OUT, retryAfterS: 0 });
    } else if (this.transfer) {
      datagrams = this.end(nowMs, { reason: CloseReason.TRANSFERRED, retryAfterS: 0 });
    } else if (link instanceof Connection) {
      datagrams = this.#flush(nowMs, link, input);
    } else if (link.refusal) {
      this.end(nowMs, link.refusal);
    } else {
      datagrams = [link.poll(nowMs) ?? []].flat();
    }
    this.stats.bytesOut += datagrams.reduce((sum, { length }) => sum + length, 0);
    this.#tell();
    return datagrams;
  }

  /** Ends the connection for that reason, which may only interrupt the session. Returns what tells the server. */
  end(nowMs: number, close: Close): Uint8Array[] {
    if (this.closed) return [];
    const isOwn = close.reason === CloseReason.LEFT || this.transfer;
    const farewell = this.#link instanceof Connection && isOwn ? [this.#link.leave(nowMs)] : [];
    const isNews = this.#giveUpMs === undefined;
    this.#link = undefined;
    this.#inbox.play?.view.clear();
    this.#inbox = new Inbox(this.#dealings, this.#templates, this.stats, this.#emit);
    this.#dealings.interrupt();
    this.#giveUpMs ??=
      nowMs + Math.max(this.#options.resumeMs ?? 0, this.transfer ? (this.#options.timeoutMs ?? 10_000) : 0);
    // All who were dropped may come back at once.
    const mayPass = PASSING.includes(close.reason) || (!isNews && close.reason === CloseReason.SERVER_FULL);
    if (!mayPass || nowMs >= this.#giveUpMs) {
      this.closed = close;
      this.#dealings.abandon();
      this.#emit("closed", close);
    } else if (isNews) {
      this.interruption = close;
      this.#emit("interrupted", close);
    }
    this.#tell();
    return farewell;
  }

  #dial(token: Uint8Array): void {
    this.transfer = undefined;
    [this.#link, this.#dialledMs] = [new Dialer(readToken(token), randomBytes(8), this.#options.build ?? 0), undefined];
  }

  #flush(nowMs: number, connection: Connection, input: Input): Uint8Array[] {
    const { play, names } = this.#inbox;
    const datagrams: Uint8Array[] = [];
    play?.advance(nowMs, connection.rttMs, input);
    if (play?.live) {
      const { prediction } = play.live;
      const reach = clamp(this.#options.terrainReachM ?? 64, 8, 1000) * UNITS_PER_METRE;
      for (const question of this.#templates.questions.due(nowMs)) this.send(TemplateRequest, question);
      this.#dealings.flush(nowMs, (message) => connection.send(Channel.ORDERED, message));
      for (const entity of names.questions.due(nowMs)) this.send(NameRequest, { entity }, Channel.UNORDERED);
      for (const it of play.map.requests(nowMs, prediction.body.position, reach))
        this.send(TerrainRequest, it, Channel.UNORDERED);
      for (let inputs; (inputs = prediction.takeUnsent(play.ack));) datagrams.push(...connection.flush(nowMs, inputs));
    }
    return [...datagrams, ...connection.flush(nowMs)];
  }

  #take(nowMs: number, bytes: Uint8Array): void {
    for (const [tag, body] of envelopes(bytes)) {
      if (this.closed) return;
      this.#tolerate(() => {
        if (tag === Transfer.tag) {
          const { token } = decode(Transfer, body);
          readToken(token);
          this.transfer = token;
          return;
        }
        this.#inbox.take(nowMs, tag, body);
        this.#announce(tag, body);
      });
      this.#tell();
    }
  }

  readonly #emit: Emit = (name, ...details) => {
    if (name === "leave") this.#inbox.names.forget((details[0] as Entity).id);
    this.#announce(name, ...details);
  };

  #announce(id: string | number, ...details: unknown[]): void {
    for (const listener of this.#listeners.get(id) ?? []) this.#untold.push(() => listener(...(details as never[])));
  }

  /** A listener that throws must not cost the messages after its own, which would never come again. */
  #tell(): void {
    for (let call; (call = this.#untold.shift());) {
      try {
        this.#tolerate(call);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  #tolerate<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      this.stats.badMessages++;
      return undefined;
    }
  }
}
