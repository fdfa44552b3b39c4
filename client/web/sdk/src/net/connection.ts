// An open connection, without I/O: the time and datagrams go in, and messages and datagrams come out.

import { DecodeError, Reader, Writer } from "../codec/bytes.js";
import { Close, CloseReason } from "../messages.js";
import type { Agreement } from "./dialer.js";
import { Flag, HEADER_BYTES, Opener, nextKey, seal } from "./keys.js";
import {
  COMPRESSED,
  Channel,
  FRAGMENT,
  Receiver,
  SEGMENT_BYTES,
  Sender,
  bundle,
  readSegment,
  unbundle,
} from "./reliable.js";

const MAX_PAYLOAD_BYTES = 1200 - HEADER_BYTES - 16;
const KEEP_ALIVE_MS = 1000;
const KEY_LIFETIME_MS = 600_000;
/** TCP does the congestion control. This keeps a burst within what the gateway's socket holds. */
const MAX_IN_FLIGHT = 32;
const MAX_UNRELIABLE_FRAMES = 64;
const REPLAY_WINDOW = 128;
const [TAIL, CLOSE, CHALLENGE, RESPONSE] = [0x80, 0x81, 0x82, 0x83];

export class Connection {
  /** Why it has ended, once it has. */
  closed?: Close;
  /** The shard that has the player. */
  route: number;
  rttMs: number;
  heardMs: number;

  private readonly id: number;
  private readonly opener: Opener;
  private key: { bytes: Uint8Array; phase: number; sinceMs: number; firstSequence: number };
  private readonly senders = [new Sender(Channel.ORDERED), new Sender(Channel.UNORDERED)];
  private readonly receivers = [new Receiver(true), new Receiver(false)];
  /** Frames that are sent once. */
  private readonly passing: Uint8Array[] = [];
  private sequence = 1;
  private sentMs: number;
  private acknowledged = 0;
  /** When the recent datagrams were sent, by the low bits of their sequences. */
  private readonly departures = new Float64Array(256);
  /** The highest sequence received, when it came, and a bit for each before it that is missing. */
  private newest = { sequence: 0, atMs: 0, missing: 0n };
  private owes: "nothing" | "ack" | "prompt ack" = "nothing";

  constructor(nowMs: number, { id, route, keys, rttMs }: Agreement) {
    [this.id, this.route, this.rttMs, this.heardMs, this.sentMs] = [id, route, rttMs, nowMs, nowMs];
    this.opener = new Opener(keys.server);
    this.key = { bytes: keys.client, phase: 0, sinceMs: nowMs, firstSequence: 1 };
  }

  get hasUnacknowledged(): boolean {
    return this.senders.some((sender) => !sender.isEmpty);
  }

  /** Queues a message, and says whether there was room. */
  send(channel: number, message: Uint8Array): boolean {
    if (channel !== Channel.UNRELIABLE) return this.senders[channel - 1].push(message);
    const fits = message.length <= SEGMENT_BYTES - 2 && this.passing.length < MAX_UNRELIABLE_FRAMES;
    if (fits) this.passing.push(new Writer().u8(channel).prefixed(bundle(message)).finish());
    return fits;
  }

  /** The datagram that tells the server. */
  leave(nowMs: number): Uint8Array {
    this.closed = { reason: CloseReason.LEFT, retryAfterS: 0 };
    return this.emit(nowMs, 0, new Writer().u8(CLOSE).u8(CloseReason.LEFT).u16(0));
  }

  /** The messages that a datagram brings. One that is forged or repeated brings none. */
  receive(nowMs: number, datagram: Uint8Array): Uint8Array[] {
    if (this.closed || datagram.length < HEADER_BYTES) return [];
    const header = new Reader(datagram);
    const [id, flags, sequence] = [header.u32(), header.u16() >> 8, Number(header.u64())];
    const isOurs = (id & 0xffffff) === this.id && (flags & (Flag.SEALED | Flag.HANDSHAKE)) === Flag.SEALED;
    const payload = isOurs && this.isFresh(sequence) && this.opener.open(datagram, sequence);
    if (!payload) return [];
    if (sequence > this.newest.sequence) this.route = id >>> 24;
    this.note(nowMs, sequence);
    const [frames, messages]: [Reader, Uint8Array[]] = [new Reader(payload), []];
    try {
      if (flags & Flag.ACKS) this.takeAck(nowMs, frames);
      while (!frames.isEmpty && !this.closed) messages.push(...this.takeFrame(frames));
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      this.closed = { reason: CloseReason.PROTOCOL_VIOLATION, retryAfterS: 0 };
    }
    return messages;
  }

  /** The datagrams that are due. `tail` is an unreliable message that ends the last of them. */
  flush(nowMs: number, tail?: Uint8Array): Uint8Array[] {
    const patienceMs = Math.min(3 * this.rttMs + 200, 1000);
    for (const sender of this.senders) sender.settle((_, sentMs) => (nowMs > sentMs + patienceMs ? "lost" : undefined));
    const datagrams: Uint8Array[] = [];
    for (;;) {
      const [payload, hasAck] = [new Writer(), this.owes !== "nothing"];
      const { sequence, atMs, missing } = this.newest;
      if (hasAck)
        payload
          .varint(sequence)
          .varint(Math.floor(Math.max(nowMs - atMs, 0) / 0.128))
          .bigVarint(BigInt.asUintN(64, missing));
      const [start, first] = [payload.length, this.fill(nowMs, payload)];
      if (tail && payload.length + tail.length < MAX_PAYLOAD_BYTES) {
        payload.u8(TAIL).bytes(tail);
        tail = undefined;
      }
      if (payload.length === start && this.owes !== "prompt ack" && nowMs < this.sentMs + KEEP_ALIVE_MS)
        return datagrams;
      this.owes = "nothing";
      datagrams.push(this.emit(nowMs, (first & 3) | (((first & FRAGMENT) | (hasAck ? Flag.ACKS : 0)) << 8), payload));
    }
  }

  /** Adds the frames that fit, and returns the kind of the first if that has data. */
  private fill(nowMs: number, payload: Writer): number {
    const start = payload.length;
    const room = () => MAX_PAYLOAD_BYTES - payload.length;
    while (this.passing.length > 0 && this.passing[0].length <= room()) payload.bytes(this.passing.shift()!);
    for (const sender of this.senders) {
      for (let frame; sender.inFlight < MAX_IN_FLIGHT && (frame = sender.take(room(), this.sequence, nowMs));)
        payload.bytes(frame);
    }
    const first = payload.finish()[start] ?? 0;
    return first < TAIL ? first : 0;
  }

  /** `summary` is the header's channel, with its flags above that. */
  private emit(nowMs: number, summary: number, payload: Writer): Uint8Array {
    if (nowMs >= this.key.sinceMs + KEY_LIFETIME_MS && this.acknowledged >= this.key.firstSequence) {
      this.key = {
        bytes: nextKey(this.key.bytes),
        phase: this.key.phase ^ Flag.PHASE,
        sinceMs: nowMs,
        firstSequence: this.sequence,
      };
    }
    const header = new Writer().u32(this.id | (this.route << 24)).u16(summary | ((Flag.SEALED | this.key.phase) << 8));
    this.departures[this.sequence % this.departures.length] = this.sentMs = nowMs;
    return seal(this.key.bytes, header.u64(BigInt(this.sequence++)).finish(), payload.finish());
  }

  private isFresh(sequence: number): boolean {
    const age = this.newest.sequence - sequence;
    return age < 0 || (age > 0 && age < REPLAY_WINDOW && ((this.newest.missing >> BigInt(age - 1)) & 1n) === 1n);
  }

  private note(nowMs: number, sequence: number): void {
    const gap = BigInt(Math.min(sequence - this.newest.sequence, REPLAY_WINDOW + 1));
    if (gap > 0n) {
      const missing = (this.newest.missing << gap) | ((1n << (gap - 1n)) - 1n);
      this.newest = { sequence, atMs: nowMs, missing: BigInt.asUintN(REPLAY_WINDOW, missing) };
    } else {
      this.newest.missing ^= 1n << (-gap - 1n);
    }
    this.heardMs = nowMs;
    if (this.owes === "nothing") this.owes = "ack";
  }

  private takeAck(nowMs: number, frames: Reader): void {
    const [highest, delayMs, missing] = [frames.varint(this.sequence - 1), frames.varint() * 0.128, frames.bigVarint()];
    if (highest > this.acknowledged && this.sequence - highest <= this.departures.length) {
      const sampleMs = Math.max(nowMs - this.departures[highest % this.departures.length] - delayMs, 0);
      this.rttMs += (sampleMs - this.rttMs) / 8;
    }
    this.acknowledged = Math.max(this.acknowledged, highest);
    for (const sender of this.senders) {
      sender.settle((sequence) => {
        const age = highest - sequence;
        if (age === 0 || (age > 0 && age <= 64 && ((missing >> BigInt(age - 1)) & 1n) === 0n)) return "arrived";
        return age >= 3 ? "lost" : undefined;
      });
    }
  }

  private takeFrame(frames: Reader): Iterable<Uint8Array> {
    const kind = frames.u8();
    if (kind === TAIL) return [frames.rest()];
    if (kind === Channel.UNRELIABLE) return unbundle(frames.prefixed());
    if (kind === CLOSE) this.closed = Close.read(frames);
    else if (kind === CHALLENGE) this.passing.push(new Writer().u8(RESPONSE).u64(frames.u64()).finish());
    else {
      const receiver = this.receivers[(kind & ~(FRAGMENT | COMPRESSED)) - 1];
      if (!receiver) throw new DecodeError(`no frame is of the kind ${kind}`);
      this.owes = "prompt ack";
      return receiver.accept(readSegment(kind, frames));
    }
    return [];
  }
}
