// A client's side of the ledger. It numbers each request, and repeats it until it has an outcome.

import { encode, envelop } from "./codec/wire.js";
import { type Character, type Holdings, type Item, type Outcome, Refusal, Request, Say } from "./messages.js";

const MAX_OPEN_REQUESTS = 64;
const MAX_REQUEST_BYTES = 4096;
/** The pause before a repeat that the server was too busy for goes again. */
const RETRY_MS = 1000;

/** What a character or an account owns. All of it has been committed. */
export interface Belongings {
  /** Those that are not zero, by currency. */
  readonly balances: Map<string, bigint>;
  readonly items: Map<bigint, Item>;
}

export interface OwnCharacter extends Belongings {
  readonly id: bigint;
  readonly name: string;
  readonly account: Belongings;
}

/** A request has changed nothing. */
export class Refused extends Error {
  override name = "Refused";

  /** `refusal` is one of `Refusal`. */
  constructor(readonly refusal: number) {
    super(Refusal.text(refusal));
  }
}

/** The session has ended before a request's outcome came. The next session's holdings show whether it took place. */
export class Unanswered extends Error {
  override name = "Unanswered";
}

interface Open {
  message: Uint8Array;
  /** When to send it, unless this connection has it already. */
  dueMs?: number;
  /** An earlier connection may have delivered it. */
  isRepeat: boolean;
  /** The server keeps no record of a line of chat, and would say a repeat again. */
  isLine: boolean;
  resolve(transaction: bigint): void;
  reject(error: Error): void;
}

export class Dealings {
  character?: OwnCharacter;
  private readonly open = new Map<bigint, Open>();
  private next = 0n;
  /** The server has named the character on this connection. */
  private isConnected = false;

  ask(tag: number, body: Uint8Array, partner?: bigint): Promise<bigint> {
    if (!this.character) throw new Refused(Refusal.NO_SUCH_CHARACTER);
    if (this.open.size === MAX_OPEN_REQUESTS) throw new Refused(Refusal.BUSY);
    if (body.length > MAX_REQUEST_BYTES)
      throw new RangeError(`a request has ${MAX_REQUEST_BYTES} bytes at most; send less at once`);
    const message = envelop(Request.tag, encode(Request, { number: this.next, with: partner, tag, body }));
    return new Promise((resolve, reject) => {
      this.open.set(this.next++, {
        message,
        dueMs: -Infinity,
        isRepeat: false,
        isLine: tag === Say.tag,
        resolve,
        reject,
      });
    });
  }

  /** Passes on the requests that are due, in order, for as long as `send` takes them. */
  flush(nowMs: number, send: (message: Uint8Array) => boolean): void {
    for (const open of this.isConnected ? this.open.values() : []) {
      if (open.dueMs === undefined || open.dueMs > nowMs) continue;
      if (!send(open.message)) break;
      open.dueMs = undefined;
    }
  }

  begin({ id, name, firstRequest }: Character): void {
    // Another character must not pay for them.
    if (this.character && this.character.id !== id) this.abandon();
    for (const open of this.open.values())
      [open.isRepeat, open.dueMs] = [open.isRepeat || open.dueMs === undefined, -Infinity];
    const nothing = (): Belongings => ({ balances: new Map(), items: new Map() });
    this.character = { id, name, ...nothing(), account: nothing() };
    [this.next, this.isConnected] = [firstRequest > this.next ? firstRequest : this.next, true];
  }

  hold({ ofAccount, balances, items, gone }: Holdings): void {
    const held = ofAccount ? this.character?.account : this.character;
    for (const { currency, amount } of balances) {
      if (amount === 0n) held?.balances.delete(currency);
      else held?.balances.set(currency, amount);
    }
    for (const id of gone) held?.items.delete(id);
    for (const item of items) held?.items.set(item.id, item);
  }

  settle(nowMs: number, { request, transaction, refusal }: Outcome): void {
    const open = this.open.get(request);
    // The connection is about to end, and the next one will ask again.
    if (!open || (refusal === Refusal.REPLACED && !open.isLine)) return;
    if (refusal === Refusal.BUSY && open.isRepeat) {
      // The realm has not looked, so an earlier try may have been committed.
      open.dueMs = nowMs + RETRY_MS;
      return;
    }
    this.open.delete(request);
    if (refusal === undefined) open.resolve(transaction);
    else open.reject(new Refused(refusal));
  }

  /** The connection has ended. What is open waits for the next, apart from the lines that it was given. */
  interrupt(): void {
    this.isConnected = false;
    for (const [request, { isLine, dueMs }] of this.open) {
      if (isLine && dueMs === undefined) this.settle(0, { request, transaction: 0n, refusal: Refusal.UNCONFIRMED });
    }
  }

  abandon(): void {
    for (const { reject } of this.open.values())
      reject(new Unanswered("the session has ended before the server answered"));
    this.open.clear();
    this.next = 0n;
  }
}
