// Reads and writes the protocol's integers and strings.

/** Bytes from the peer are cut short, or hold what they must not. */
export class DecodeError extends Error {
  override name = "DecodeError";
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const utf8 = (text: string): Uint8Array => encoder.encode(text);

export class Reader {
  private at = 0;

  constructor(private readonly source: Uint8Array) {}

  get isEmpty(): boolean {
    return this.at === this.source.length;
  }

  u8(): number {
    if (this.isEmpty) throw new DecodeError("the bytes end too soon");
    return this.source[this.at++];
  }

  i8(): number {
    return (this.u8() << 24) >> 24;
  }

  u16(): number {
    return this.u8() | (this.u8() << 8);
  }

  u32(): number {
    return this.u16() + this.u16() * 0x10000;
  }

  u64(): bigint {
    return BigInt(this.u32()) | (BigInt(this.u32()) << 32n);
  }

  /** One that a number holds exactly. */
  varint(max = Number.MAX_SAFE_INTEGER): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 63; scale *= 128) {
      const byte = this.u8();
      value += (byte & 0x7f) * scale;
      if (value > max) break;
      if (byte < 0x80) return value;
    }
    throw new DecodeError("a number is out of range");
  }

  bigVarint(): bigint {
    let value = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80 && value >> 64n === 0n) return value;
    }
    throw new DecodeError("a number is out of range");
  }

  zigzag(): number {
    const folded = this.varint(0xffffffff);
    return (folded >>> 1) ^ -(folded & 1);
  }

  /** A view, and no copy. */
  take(length: number): Uint8Array {
    if (length > this.source.length - this.at) throw new DecodeError("the bytes end too soon");
    return this.source.subarray(this.at, (this.at += length));
  }

  prefixed(): Uint8Array {
    return this.take(this.varint());
  }

  rest(): Uint8Array {
    return this.take(this.source.length - this.at);
  }

  text(): string {
    const bytes = this.prefixed();
    try {
      return decoder.decode(bytes);
    } catch {
      throw new DecodeError("a text is not UTF-8");
    }
  }
}

export class Writer {
  length = 0;
  private buffer = new Uint8Array(64);

  u8(value: number): this {
    this.reserve(1)[this.length++] = value;
    return this;
  }

  u16(value: number): this {
    return this.u8(value).u8(value >> 8);
  }

  u32(value: number): this {
    return this.u16(value).u16(value >>> 16);
  }

  u64(value: bigint): this {
    return this.u32(Number(value & 0xffffffffn)).u32(Number(value >> 32n));
  }

  varint(value: number): this {
    for (; value >= 0x80; value = Math.floor(value / 0x80)) this.u8((value % 0x80) | 0x80);
    return this.u8(value);
  }

  bigVarint(value: bigint): this {
    for (; value >= 0x80n; value >>= 7n) this.u8(Number(value & 0x7fn) | 0x80);
    return this.u8(Number(value));
  }

  zigzag(value: number): this {
    return this.varint(((value << 1) ^ (value >> 31)) >>> 0);
  }

  bytes(bytes: Uint8Array): this {
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  prefixed(bytes: Uint8Array): this {
    return this.varint(bytes.length).bytes(bytes);
  }

  finish(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(more: number): Uint8Array {
    if (this.length + more > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.length + more));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    return this.buffer;
  }
}
