// Measures frames and traffic for the overlay, a second at a time.

import { BordersRequest } from "throng-client";

import type { TimedClient } from "./game";
import { variables } from "./variables";

export class Meter {
  /** `updateMs` and `worstMs` are the mean and the longest time that a frame takes without its drawing. */
  reading = { fps: 0, updateMs: 0, worstMs: 0, bytesIn: 0, bytesOut: 0 };
  private start = { ms: performance.now(), bytesIn: 0, bytesOut: 0 };
  private costs: number[] = [];
  private drawn = 0;

  constructor(private readonly client: TimedClient) {}

  /** Adds what the datagrams since the last frame have taken. */
  count(updateMs: number, isDrawn: boolean): void {
    const { client, start, costs } = this;
    const [nowMs, { bytesIn, bytesOut }] = [performance.now(), client.stats];
    costs.push(updateMs + client.busyMs);
    [client.busyMs, this.drawn] = [0, this.drawn + Number(isDrawn)];
    if (nowMs < start.ms + 1000) return;
    const perS = (count: number) => (1000 * count) / (nowMs - start.ms);
    this.reading = {
      fps: perS(this.drawn),
      updateMs: costs.reduce((sum, cost) => sum + cost) / costs.length,
      worstMs: Math.max(...costs),
      bytesIn: perS(bytesIn - start.bytesIn),
      bytesOut: perS(bytesOut - start.bytesOut),
    };
    [this.start, this.costs, this.drawn] = [{ ms: nowMs, bytesIn, bytesOut }, [], 0];
    if (variables.overlay) client.send(BordersRequest, {});
  }
}
