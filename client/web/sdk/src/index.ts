// The Throng client SDK. Start with `Portal` and `Client`.

export { Client, type ClientOptions } from "./client.js";
export { Button, IDLE, type Input, walking } from "./codec/inputs.js";
export { type Pose, UNITS_PER_METRE } from "./codec/snapshot.js";
export { type Body, DecodeError, keyOf } from "./codec/wire.js";
export * as wire from "./codec/wire.js";
export { type Belongings, type OwnCharacter, Refused, Unanswered } from "./dealings.js";
export type { Events } from "./events.js";
export type { Hero, Timer } from "./hero.js";
export type { Stats } from "./inbox.js";
export type { Account, CharacterSummary, NewCharacter, Profile } from "./login/account.js";
export { LoginError } from "./login/http.js";
export { type Choice, type Creation, Portal, type Realm } from "./login/portal.js";
export type { Card } from "./lookups.js";
export * from "./messages.js";
export { Gait, Mode, step } from "./movement/step.js";
export { BLOCKED, CHUNK_CELLS, Terrain } from "./movement/terrain.js";
export { Channel } from "./net/reliable.js";
export { type Options, Session } from "./session.js";
export type { Entity } from "./world/entity.js";
export type { GameMap } from "./world/map.js";
