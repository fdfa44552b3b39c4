// What the player does in one tick, and the message that carries several.

import { Writer } from "./bytes.js";
import { envelop } from "./wire.js";

export const MAX_INPUTS_PER_MESSAGE = 16;

/** The number before the first input, and before the first snapshot. */
export const NUMBERS_START = 65_400;

export const Button = { JUMP: 1, DIVE: 2 } as const;

export interface Input {
  /** From −127 to 127. A direction of that length or more is full speed. */
  readonly east: number;
  readonly south: number;
  /** In 65,536ths of a turn, from east towards south. */
  readonly yaw: number;
  readonly pitch: number;
  /** Sixteen bits, of which the first are `Button`'s. */
  readonly buttons: number;
  /** Thirty-two bits for the game. */
  readonly game: number;
}

export const IDLE: Input = { east: 0, south: 0, yaw: 0, pitch: 0, buttons: 0, game: 0 };

/** Faces a heading, in radians from east towards south, and walks there at a share of full speed. */
export function walking(heading: number, pace = 1): Input {
  const [east, south] = [Math.cos(heading), Math.sin(heading)].map((part) => Math.round(127 * pace * part));
  return { ...IDLE, east, south, yaw: Math.round((heading / Math.PI) * 32768) & 0xffff };
}

/** What the wire can hold of an input. The prediction must take just what the server gets. */
export function exact({ east, south, yaw, pitch, buttons, game }: Input): Input {
  const part = (value: number) => Math.max(-127, Math.min(127, value)) | 0;
  return {
    east: part(east),
    south: part(south),
    yaw: yaw & 0xffff,
    pitch: pitch & 0xffff,
    buttons: buttons & 0xffff,
    game: game >>> 0,
  };
}

/** The newest snapshot that has been applied, and a bit for each of the eight before it. */
export class SnapshotAck {
  newest = NUMBERS_START;
  earlier = 0;

  /** Says whether `number` is newer than all before it, and notes it if so. */
  advance(number: number): boolean {
    const gap = ((number - this.newest) << 16) >> 16;
    if (gap <= 0) return false;
    this.earlier = gap > 8 ? 0 : (((this.earlier << 1) | 1) << (gap - 1)) & 0xff;
    this.newest = number;
    return true;
  }
}

export function encodeInputs(ack: Pick<SnapshotAck, "newest" | "earlier">, first: number, inputs: Input[]): Uint8Array {
  const writer = new Writer().u16(ack.newest).u8(ack.earlier).u16(first).u8(inputs.length);
  let last = IDLE;
  for (const input of inputs) {
    const turns = input.east !== last.east || input.south !== last.south;
    const changes = [
      turns,
      input.yaw !== last.yaw,
      input.pitch !== last.pitch,
      input.buttons !== last.buttons,
      input.game !== last.game,
    ];
    writer.u8(changes.reduce((mask, isChanged, bit) => mask | (Number(isChanged) << bit), 0));
    if (changes[0]) writer.u8(input.east).u8(input.south);
    if (changes[1]) writer.u16(input.yaw);
    if (changes[2]) writer.u16(input.pitch);
    if (changes[3]) writer.u16(input.buttons);
    if (changes[4]) writer.u32(input.game);
    last = input;
  }
  return envelop(1, writer.finish());
}
