// The running timers of the player's character, which no single message holds.

import { type Message, decode, keyOf } from "./codec/wire.js";
import {
  CancelCast,
  Cast,
  CastBegun,
  CastDone,
  Conditions,
  Denial,
  Denied,
  Died,
  Respawned,
  UseObject,
} from "./messages.js";

/** These refuse a second try of the spell that is being cast, and the first goes on. */
const NOT_YET = [Denial.CASTING, Denial.GLOBAL_COOLDOWN, Denial.COOLING_DOWN, Denial.TOO_SOON, Denial.BUSY];

/** A stretch of time, and what is left of it as of the last update. */
export interface Timer {
  durationMs: number;
  remainingMs: number;
}

type Span = [startMs: number, durationMs: number];

export class Hero {
  /** @internal */
  nowMs = 0;
  private readonly cooldowns = new Map<number, Span>();
  private global: Span = [0, 0];
  private cast?: { subject: number; span: Span };
  private death?: Span;
  private afflictions = { sinceMs: 0, all: [] as Conditions["conditions"] };

  /** What it is casting or using. */
  get casting(): (Timer & { subject: number }) | undefined {
    return this.cast && { subject: this.cast.subject, ...this.timer(this.cast.span) };
  }

  get globalCooldown(): Timer {
    return this.timer(this.global);
  }

  /** While it is dead, the wait until it can respawn. */
  get respawn(): Timer | undefined {
    return this.death && this.timer(this.death);
  }

  /** Its conditions, oldest first, with the time that each has left. */
  get conditions(): Conditions["conditions"] {
    const { sinceMs, all } = this.afflictions;
    return all.map((it) => ({
      ...it,
      remainingMs: it.remainingMs && this.timer([sinceMs, it.remainingMs]).remainingMs,
    }));
  }

  /** A spell's own, apart from the global one. */
  cooldown(spell: string | number): Timer {
    return this.timer(this.cooldowns.get(keyOf(spell)) ?? [0, 0]);
  }

  /** @internal */
  take(nowMs: number, tag: number, body: Uint8Array): void {
    const when = <T>(type: Message<T>, note: (news: T) => void) => tag === type.tag && note(decode(type, body));
    const endCast = (subject: number) => this.cast?.subject === subject && (this.cast = undefined);
    this.nowMs = nowMs;
    when(CastBegun, ({ subject, castMs, globalCooldownMs }) => {
      this.cast = { subject, span: [nowMs, castMs] };
      if (globalCooldownMs > this.globalCooldown.remainingMs) this.global = [nowMs, globalCooldownMs];
    });
    when(CastDone, ({ subject, cooldownMs }) => {
      endCast(subject);
      this.cooldowns.set(subject, [nowMs, cooldownMs]);
    });
    when(Denied, ({ command, subject, reason }) => {
      if ([Cast.tag, UseObject.tag, CancelCast.tag].includes(command) && !NOT_YET.includes(reason)) endCast(subject);
    });
    when(Died, ({ respawnMs }) => ([this.cast, this.death] = [undefined, [nowMs, respawnMs]]));
    when(Respawned, () => (this.death = undefined));
    when(Conditions, ({ conditions }) => (this.afflictions = { sinceMs: nowMs, all: conditions }));
  }

  private timer([startMs, durationMs]: Span): Timer {
    return { durationMs, remainingMs: Math.max(startMs + durationMs - this.nowMs, 0) };
  }
}
