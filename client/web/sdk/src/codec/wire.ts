// How each type of field is written. Generated messages are made of these.

import { DecodeError, Reader, Writer, utf8 } from "./bytes.js";

export interface Codec<T> {
  read(reader: Reader): T;
  /** Throws a `RangeError` for a value that the field cannot hold. */
  write(writer: Writer, value: T): void;
}

/** A kind of message, which travels under its tag. */
export interface Message<T> extends Codec<T> {
  readonly kind: "message";
  readonly tag: number;
}

/** A kind of request to the realm. Requests have tags of their own. */
export interface Request<T> extends Codec<T> {
  readonly kind: "request";
  readonly tag: number;
}

type Fields<T> = { [Name in keyof T]-?: Codec<T[Name]> };

function integer<T extends number | bigint>(
  min: T,
  max: T,
  read: Codec<T>["read"],
  write: Codec<T>["write"],
): Codec<T> {
  const isWhole = (value: T) => typeof value === typeof min && (typeof value === "bigint" || Number.isInteger(value));
  return {
    read,
    write(writer, value) {
      if (!isWhole(value) || value < min || value > max) {
        throw new RangeError(`${value} is no whole ${typeof min} from ${min} to ${max}`);
      }
      write(writer, value);
    },
  };
}

const [U32, U64] = [2 ** 32 - 1, 2n ** 64n - 1n];

export const u8 = integer<number>(
  0,
  255,
  (it) => it.u8(),
  (to, it) => to.u8(it),
);
export const i8 = integer<number>(
  -128,
  127,
  (it) => it.i8(),
  (to, it) => to.u8(it),
);
export const u16 = integer<number>(
  0,
  65535,
  (it) => it.u16(),
  (to, it) => to.u16(it),
);
export const i16 = integer<number>(
  -32768,
  32767,
  (it) => (it.u16() << 16) >> 16,
  (to, it) => to.u16(it),
);
export const u32 = integer<number>(
  0,
  U32,
  (it) => it.varint(U32),
  (to, it) => to.varint(it),
);
export const i32 = integer<number>(
  -(2 ** 31),
  2 ** 31 - 1,
  (it) => it.zigzag(),
  (to, it) => to.zigzag(it),
);
export const u64 = integer<bigint>(
  0n,
  U64,
  (it) => it.bigVarint(),
  (to, it) => to.bigVarint(it),
);
export const i64 = integer<bigint>(
  -(2n ** 63n),
  2n ** 63n - 1n,
  (reader) => {
    const folded = reader.bigVarint();
    return (folded >> 1n) ^ -(folded & 1n);
  },
  (to, it) => to.bigVarint((it << 1n) ^ (it >> 63n)),
);
export const fixed32 = integer<number>(
  0,
  U32,
  (it) => it.u32(),
  (to, it) => to.u32(it),
);
export const fixed64 = integer<bigint>(
  0n,
  U64,
  (it) => it.u64(),
  (to, it) => to.u64(it),
);
export const key = fixed32;
export const entityId = u64;

export const bool: Codec<boolean> = { read: (it) => it.varint(1) === 1, write: (to, it) => to.u8(it ? 1 : 0) };
export const bytes: Codec<Uint8Array> = { read: (it) => it.prefixed().slice(), write: (to, it) => to.prefixed(it) };
export const text: Codec<string> = {
  read: (it) => it.text(),
  write(writer, value) {
    if (typeof value !== "string") throw new RangeError(`${value} is no string`);
    writer.prefixed(utf8(value));
  },
};

/** It reads as unset at the end of a message, so older senders may leave it out. */
export function option<T>(inner: Codec<T>): Codec<T | undefined> {
  return {
    read: (reader) => (!reader.isEmpty && bool.read(reader) ? inner.read(reader) : undefined),
    write(writer, value) {
      bool.write(writer, value !== undefined);
      if (value !== undefined) inner.write(writer, value);
    },
  };
}

export function array<T>(inner: Codec<T>, length: number): Codec<T[]> {
  return {
    read: (reader) => Array.from({ length }, () => inner.read(reader)),
    write(writer, values) {
      if (values.length !== length) throw new RangeError(`it takes ${length} values, and not ${values.length}`);
      for (const value of values) inner.write(writer, value);
    },
  };
}

/** Values after their count, which is one byte. */
export function counted<T>(inner: Codec<T>): Codec<T[]> {
  return {
    read: (reader) => array(inner, reader.u8()).read(reader),
    write(writer, values) {
      u8.write(writer, values.length);
      array(inner, values.length).write(writer, values);
    },
  };
}

export function list<T>(inner: Codec<T>): Codec<T[]> {
  return {
    read(reader) {
      const values: T[] = [];
      for (const all = new Reader(reader.prefixed()); !all.isEmpty;) values.push(decode(inner, all.prefixed()));
      return values;
    },
    write(writer, values) {
      writer.prefixed(values.reduce((all, value) => all.prefixed(encode(inner, value)), new Writer()).finish());
    },
  };
}

export function struct<T>(fields: Fields<T>): Codec<T> {
  const names = Object.keys(fields) as (keyof T & string)[];
  return {
    read(reader) {
      const value = {} as T;
      for (const name of names) value[name] = fields[name].read(reader);
      return value;
    },
    write(writer, value) {
      for (const name of names) {
        try {
          fields[name].write(writer, value[name]);
        } catch (cause) {
          throw new RangeError(`${name}: ${(cause as Error).message}`, { cause });
        }
      }
    },
  };
}

export const message = <T>(tag: number, fields: Fields<T>): Message<T> => ({ kind: "message", tag, ...struct(fields) });
export const request = <T>(tag: number, fields: Fields<T>): Request<T> => ({ kind: "request", tag, ...struct(fields) });

/** One-byte codes by their constants. A later server may send codes that are not among them. */
export type Codes<Name extends string> = Readonly<Record<Name, number>> & {
  readonly all: readonly number[];
  /** What a code is called in JSON, such as `out_of_range`. */
  name(code: number): string;
  /** What a code means, such as "that is too far away". */
  text(code: number): string;
};

export function codes<Name extends string>(rows: Record<Name, [number, string, string]>): Codes<Name> {
  const entries = Object.entries<[number, string, string]>(rows);
  const byCode = new Map(entries.map(([, row]) => [row[0], row]));
  return {
    ...(Object.fromEntries(entries.map(([constant, [code]]) => [constant, code])) as Record<Name, number>),
    all: [...byCode.keys()],
    name: (code) => byCode.get(code)?.[1] ?? "unknown",
    text: (code) => byCode.get(code)?.[2] ?? `code ${code}`,
  };
}

/** What the movement step reads and writes, in units of 1/4,096 m and in ticks. X is east, y south and z up. */
export interface Body {
  position: number[];
  velocity: number[];
  mode: number;
  speed: number;
  gait: number;
  push: number[];
  pushTicks: number;
}

const [vector, push] = [array(i32, 3), array(i32, 2)];
const motion = struct<Omit<Body, "gait" | "push" | "pushTicks">>({
  position: vector,
  velocity: vector,
  mode: u8,
  speed: i32,
});

export const body: Codec<Body> = {
  read(reader) {
    const [moving, flags] = [motion.read(reader), reader.varint(511)];
    const pushed = flags & 1 ? { push: push.read(reader), pushTicks: reader.u16() } : { push: [0, 0], pushTicks: 0 };
    return { ...moving, gait: flags >> 1, ...pushed };
  },
  write(writer, value) {
    const isPushed = value.pushTicks > 0 || value.push.some(Boolean);
    motion.write(writer, value);
    writer.varint(2 * value.gait + Number(isPushed));
    if (isPushed) writer.zigzag(value.push[0]).zigzag(value.push[1]).u16(value.pushTicks);
  },
};

/** A text, a number that stands for an earlier one, or both when it is to be remembered. */
export interface SymbolCode {
  number?: number;
  text?: string;
}

export const symbol: Codec<SymbolCode> = {
  read(reader) {
    const code = reader.varint(2048);
    return { number: code ? (code - 1) >> 1 : undefined, text: code && code % 2 === 0 ? undefined : reader.text() };
  },
  write(writer, value) {
    writer.varint(value.number === undefined ? 0 : 2 * value.number + (value.text === undefined ? 2 : 1));
    if (value.text !== undefined) text.write(writer, value.text);
  },
};

export function encode<T>(codec: Codec<T>, value: T): Uint8Array {
  const writer = new Writer();
  codec.write(writer, value);
  return writer.finish();
}

/** It ignores bytes after the fields that it knows, and throws a `DecodeError` for bad ones. */
export function decode<T>(codec: Codec<T>, source: Uint8Array): T {
  return codec.read(new Reader(source));
}

/** A message's fields after its tag and their length. */
export function envelop(tag: number, fields: Uint8Array): Uint8Array {
  return new Writer().varint(tag).prefixed(fields).finish();
}

/** The tag and the fields of each message in a run of bytes. A zero tag ends the run. */
export function* envelopes(source: Uint8Array): Generator<[number, Uint8Array]> {
  const reader = new Reader(source);
  for (let tag; !reader.isEmpty && (tag = reader.varint(U32));) yield [tag, reader.prefixed()];
}

/** The key that stands for a content id on the wire: its FNV-1a hash. A key stands for itself. */
export function keyOf(id: string | number): number {
  return typeof id === "number"
    ? id
    : utf8(id).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
}

export { DecodeError };
