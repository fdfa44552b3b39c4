// A session with a WebSocket and a clock.

import { openSocket } from "#socket";

import { IDLE, type Input } from "./codec/inputs.js";
import type { Account } from "./login/account.js";
import { LoginError } from "./login/http.js";
import type { Portal } from "./login/portal.js";
import { CloseReason } from "./messages.js";
import { readToken } from "./net/token.js";
import { type Options, Session } from "./session.js";

/** Beyond this the network takes nothing, and further datagrams count as lost. */
const MAX_BUFFERED_BYTES = 64 << 10;
/** Without a frame for this long, as in a hidden tab, it updates itself. */
const FRAME_PATIENCE_MS = 100;
/** The pause before an attempt to resume doubles from the first of these up to the second. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [200, 3000];
/** The refusals of a resume that have a reason of their own. */
const VERDICTS = new Map([
  ["banned", CloseReason.BANNED],
  ["replaced", CloseReason.REPLACED],
]);

export interface ClientOptions extends Options {
  /** Gives a token to resume with after an interruption. With it, `resumeMs` is a minute by default. */
  renew?: () => Promise<Uint8Array>;
}

export class Client extends Session {
  /** Why the realm would not let the session resume, if that is what closed it. */
  resumeRefusal?: LoginError;
  /** How many WebSockets in a row have not opened. A browser does not say why. */
  failedSockets = 0;
  #socket?: WebSocket;
  #input = IDLE;
  #updatedMs = performance.now();
  #pauseMs = FIRST_PAUSE_MS;
  #isResuming = false;
  readonly #portal: Portal;
  readonly #renew?: () => Promise<Uint8Array>;

  /** Starts connecting with a token. */
  constructor(portal: Portal, token: Uint8Array, options: ClientOptions = {}) {
    super(token, { ...options, resumeMs: options.resumeMs ?? (options.renew && 60_000) });
    [this.#portal, this.#renew] = [portal, options.renew];
    const timer = setInterval(() => this.#keepUp(), FRAME_PATIENCE_MS / 2);
    this.on("closed", () => clearInterval(timer));
    this.on("joined", () => (this.#pauseMs = FIRST_PAUSE_MS));
    this.#connect(token);
  }

  /** Selects a character and starts connecting. It resumes by itself, for a minute by default. */
  static async play<T extends Client>(
    this: new (portal: Portal, token: Uint8Array, options: ClientOptions) => T,
    account: Account,
    character: bigint,
    options?: Options,
  ): Promise<T> {
    const renew = () => account.select(character);
    return new this(account.portal, await renew(), { ...options, renew });
  }

  /** Call this once a frame with what the player does. Then draw `me` and `entities`. */
  update(input: Input = this.#input): void {
    [this.#input, this.#updatedMs] = [input, performance.now()];
    this.#transmit(this.advance(this.#updatedMs, input));
    if (this.isInterrupted || this.closed) this.#disconnect();
    if (this.isInterrupted && this.transfer) this.resume(this.transfer);
    if (this.isInterrupted && !this.#isResuming) void this.#findWayBack();
  }

  override resume(token: Uint8Array): void {
    if (!this.isInterrupted) return;
    super.resume(token);
    this.#connect(token);
  }

  /** Leaves the world. */
  close(): void {
    this.#transmit(this.end(performance.now(), { reason: CloseReason.LEFT, retryAfterS: 0 }));
    this.#disconnect();
  }

  #keepUp(): void {
    if (performance.now() > this.#updatedMs + FRAME_PATIENCE_MS) this.update();
  }

  #connect(token: Uint8Array): void {
    const url = `${this.#portal.gatewayUrl}?server=${encodeURIComponent(readToken(token).server)}`;
    const socket = (this.#socket = openSocket(url));
    socket.binaryType = "arraybuffer";
    this.failedSockets++;
    // A hidden tab's timers are slowed down, and its sockets are not, so each of their events updates.
    socket.onopen = () => {
      this.failedSockets = 0;
      this.update();
    };
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) this.receive(performance.now(), new Uint8Array(data));
      if (this.me) this.#keepUp();
      else this.update();
    };
    // An error is followed by a close.
    socket.onerror = () => {};
    socket.onclose = () => {
      this.end(performance.now(), { reason: CloseReason.TIMED_OUT, retryAfterS: 0 });
      this.update();
    };
  }

  #disconnect(): void {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #transmit(datagrams: Uint8Array[]): void {
    const socket = this.#socket;
    if (!socket || socket.readyState !== socket.OPEN || socket.bufferedAmount > MAX_BUFFERED_BYTES) return;
    for (const datagram of datagrams) socket.send(datagram as Uint8Array<ArrayBuffer>);
  }

  async #findWayBack(): Promise<void> {
    const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));
    this.#isResuming = true;
    // Those who were dropped together must not come back together.
    await sleep(this.#pauseMs * (0.5 + Math.random() / 2));
    this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_PAUSE_MS);
    try {
      const token = this.isInterrupted && (await this.#renew?.());
      if (token) this.resume(token);
    } catch (error) {
      if (error instanceof LoginError && error.isFinal) {
        this.resumeRefusal = error;
        this.end(performance.now(), { reason: VERDICTS.get(error.code) ?? CloseReason.INVALID_TOKEN, retryAfterS: 0 });
      } else if (error instanceof LoginError) {
        await sleep(1000 * Math.min(error.retryAfterS, 60));
      }
    }
    this.#isResuming = false;
  }
}
