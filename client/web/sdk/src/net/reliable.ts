// One reliable channel in each direction: numbered segments, repeated until they are acknowledged.

import { concatBytes } from "@noble/hashes/utils.js";

import { DecodeError, Reader, Writer } from "../codec/bytes.js";
import { MAX_MESSAGE_BYTES, decompress } from "../codec/lz4.js";

export const Channel = { UNRELIABLE: 0, ORDERED: 1, UNORDERED: 2 } as const;
export const SEGMENT_BYTES = 1120;
export const [FRAGMENT, COMPRESSED] = [0x08, 0x10];

/** The segments that may be sent beyond the oldest that has not arrived. */
const WINDOW = 64;
const MAX_QUEUED_SEGMENTS = 2048;

/** A bundle of whole messages, or a part of one that has `totalBytes`. */
export interface Segment {
  id: number;
  bytes: Uint8Array;
  fragment?: { index: number; totalBytes: number; isCompressed: boolean };
}

export const bundle = (message: Uint8Array): Uint8Array =>
  new Writer()
    .varint(2 * message.length)
    .bytes(message)
    .finish();

export function* unbundle(bytes: Uint8Array): Generator<Uint8Array> {
  for (const reader = new Reader(bytes); !reader.isEmpty;) {
    const prefix = reader.varint(0xffff);
    const message = reader.take(prefix >> 1);
    yield prefix & 1 ? decompress(message) : message;
  }
}

/** `kind` is the frame's first byte. */
export function readSegment(kind: number, reader: Reader): Segment {
  const id = reader.varint();
  if (!(kind & FRAGMENT)) return { id, bytes: reader.prefixed() };
  const [index, totalBytes, bytes] = [reader.varint(), reader.varint(MAX_MESSAGE_BYTES), reader.prefixed()];
  if (bytes.length === 0 || bytes.length !== Math.min(totalBytes - index * SEGMENT_BYTES, SEGMENT_BYTES)) {
    throw new DecodeError("a fragment does not fit its message");
  }
  return { id, bytes, fragment: { index, totalBytes, isCompressed: Boolean(kind & COMPRESSED) } };
}

export class Receiver {
  private next = 0;
  /** Those beyond `next`. One that has been delivered early is null. */
  private readonly early = new Map<number, Segment | null>();
  private parts: Uint8Array[] = [];

  constructor(private readonly isOrdered: boolean) {}

  /** The messages that a segment completes. */
  *accept(segment: Segment): Generator<Uint8Array> {
    if (segment.id >= this.next + WINDOW) throw new DecodeError("a segment is beyond the window");
    if (segment.id < this.next || this.early.has(segment.id)) return;
    const mayOvertake = !this.isOrdered && !segment.fragment;
    this.early.set(segment.id, mayOvertake ? null : segment);
    if (mayOvertake) yield* unbundle(segment.bytes);
    for (let due; (due = this.early.get(this.next)) !== undefined;) {
      this.early.delete(this.next++);
      if (due) yield* this.assemble(due);
    }
  }

  private *assemble({ bytes, fragment }: Segment): Generator<Uint8Array> {
    if ((fragment?.index ?? 0) !== this.parts.length) throw new DecodeError("a fragment does not continue its message");
    if (!fragment) return yield* unbundle(bytes);
    if (this.parts.push(bytes) * SEGMENT_BYTES < fragment.totalBytes) return;
    const whole = concatBytes(...this.parts.splice(0));
    yield fragment.isCompressed ? decompress(whole) : whole;
  }
}

interface Queued extends Segment {
  isSealed: boolean;
  /** The datagram that last had it, unless that is lost. */
  flight?: { sequence: number; sentMs: number };
}

export class Sender {
  private next = 0;
  private queue: Queued[] = [];

  constructor(readonly channel: number) {}

  get isEmpty(): boolean {
    return this.queue.length === 0;
  }

  get inFlight(): number {
    return this.queue.reduce((count, { flight }) => count + (flight ? 1 : 0), 0);
  }

  /** Says whether there was room for all of it. */
  push(message: Uint8Array): boolean {
    const count = Math.ceil(message.length / SEGMENT_BYTES);
    if (message.length > MAX_MESSAGE_BYTES || this.queue.length + count > MAX_QUEUED_SEGMENTS) return false;
    const [entry, last] = [bundle(message), this.queue.at(-1)];
    if (last && !last.isSealed && last.bytes.length + entry.length <= SEGMENT_BYTES) {
      last.bytes = concatBytes(last.bytes, entry);
    } else if (entry.length <= SEGMENT_BYTES) {
      this.queue.push({ id: this.next++, bytes: entry, isSealed: false });
    } else {
      for (let index = 0; index < count; index++) {
        const bytes = message.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES);
        const fragment = { index, totalBytes: message.length, isCompressed: false };
        this.queue.push({ id: this.next++, bytes, fragment, isSealed: true });
      }
    }
    return true;
  }

  /** The frame of the oldest segment that waits and that `room` holds. It then counts as in flight. */
  take(room: number, sequence: number, sentMs: number): Uint8Array | undefined {
    const segment = this.queue.find(({ flight }) => !flight);
    if (!segment || segment.id >= this.queue[0].id + WINDOW) return undefined;
    const { id, bytes, fragment } = segment;
    const writer = new Writer().u8(this.channel | (fragment ? FRAGMENT : 0)).varint(id);
    if (fragment) writer.varint(fragment.index).varint(fragment.totalBytes);
    if (writer.prefixed(bytes).length > room) return undefined;
    [segment.isSealed, segment.flight] = [true, { sequence, sentMs }];
    return writer.finish();
  }

  /** `judge` says of a segment in flight that it has arrived or is lost, if it knows. */
  settle(judge: (sequence: number, sentMs: number) => "arrived" | "lost" | undefined): void {
    this.queue = this.queue.filter((segment) => {
      const verdict = segment.flight && judge(segment.flight.sequence, segment.flight.sentMs);
      if (verdict === "lost") segment.flight = undefined;
      return verdict !== "arrived";
    });
  }
}
