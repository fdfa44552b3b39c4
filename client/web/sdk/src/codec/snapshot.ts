// A snapshot: the player's own state, and what has changed about the entities in view.

import { Own } from "../messages.js";
import { Reader } from "./bytes.js";
import { decode } from "./wire.js";

export const SNAPSHOT_TAG = 2;
export const VIEW_SLOTS = 512;
export const UNITS_PER_METRE = 4096;

/** In metres, seconds and radians. X is east, y is south and z is up, and yaw runs from east towards south. */
export interface Pose {
  x: number;
  y: number;
  z: number;
  vx: number;
  vy: number;
  vz: number;
  yaw: number;
  pitch: number;
  /** A `Mode`. */
  mode: number;
}

export const newPose = (): Pose => ({ x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, yaw: 0, pitch: 0, mode: 0 });

export type FieldValue = [field: number, value: Uint8Array];

export interface Update {
  slot: number;
  isLeave: boolean;
  ageTicks: number;
  changed: Partial<Pose>;
  /** The slot's occupant. It is repeated until the server knows that the client has it. */
  enter?: bigint;
  fields: FieldValue[];
}

export interface Snapshot {
  own: Own;
  ownFields: FieldValue[];
  updates: Update[];
}

const [PLACE, HEIGHT, VELOCITY, FACING, ENTER, FIELDS, AGE] = [1, 2, 4, 8, 16, 32, 64];

/** It reads all of it first, so that a bad one changes nothing. */
export function readSnapshot(source: Uint8Array): Snapshot {
  const reader = new Reader(source);
  const own = decode(Own, reader.prefixed());
  const [x, y] = own.body.position.map((units) => (units + 32) >> 6);
  const updates: Update[] = [];
  while (!reader.isEmpty) updates.push(readUpdate(reader, x, y));
  return { own, ownFields: readFields(own.fields), updates };
}

/** The anchor is the player's own position in 1/64 m, of which others' have only the low bits. */
function readUpdate(reader: Reader, anchorX: number, anchorY: number): Update {
  const word = reader.u16();
  const [parts, changed]: [number, Partial<Pose>] = [word >> 9, {}];
  const ageTicks = parts & AGE ? reader.u8() : 0;
  if (parts & PLACE) {
    changed.x = (anchorX + (((reader.u16() - anchorX) << 16) >> 16)) / 64;
    changed.y = (anchorY + (((reader.u16() - anchorY) << 16) >> 16)) / 64;
  }
  if (parts & HEIGHT) changed.z = (reader.u16() | (reader.i8() << 16)) / 64;
  if (parts & VELOCITY) {
    changed.vx = reader.i8() / 4;
    changed.vy = reader.i8() / 4;
    changed.vz = reader.i8() / 4;
  }
  if (parts & FACING) {
    changed.yaw = (reader.i8() * Math.PI) / 128;
    changed.pitch = (reader.i8() * Math.PI) / 128;
    changed.mode = reader.u8();
  }
  const enter = parts & ENTER ? reader.bigVarint() : undefined;
  const fields = parts & FIELDS ? readFields(reader.prefixed()) : [];
  return { slot: word % VIEW_SLOTS, isLeave: parts === 0, ageTicks, changed, enter, fields };
}

function readFields(source: Uint8Array): FieldValue[] {
  const fields: FieldValue[] = [];
  for (const reader = new Reader(source); !reader.isEmpty;) fields.push([reader.u8(), reader.prefixed()]);
  return fields;
}
