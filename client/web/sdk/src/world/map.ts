// The map that the player is on. It fetches the terrain nearby, and forgets what is left far behind.

import { UNITS_PER_METRE } from "../codec/snapshot.js";
import type { TerrainChunk, TerrainRequest, Welcome } from "../messages.js";
import { Terrain } from "../movement/terrain.js";

const CHECK_MS = 250;
/** The server ignores requests beyond its rate, so one without an answer is repeated. */
const REPEAT_MS = 4000;
const REQUESTS_PER_CHECK = 32;

export class GameMap {
  /** Its id on the shelf of maps. */
  readonly name: string;
  readonly terrain: Terrain;
  /** The height of its water in metres, if it has any. */
  readonly waterM?: number;
  /** Which instance of it. Zero is the one that everybody shares. */
  copy: bigint;
  /** @internal */
  readonly number: number;
  private checkedMs = -Infinity;
  private readonly requestedMs = new Map<string, number>();

  /** @internal */
  constructor({ map, mapCells, cellShift, mapNumber, copy, physics }: Welcome) {
    [this.name, this.terrain, this.number, this.copy] = [map, new Terrain(mapCells, cellShift), mapNumber, copy];
    this.waterM = physics.water === -(2 ** 31) ? undefined : physics.water / UNITS_PER_METRE;
  }

  /** @internal */
  take({ mapNumber, chunk, floors }: TerrainChunk): void {
    if (mapNumber !== this.number) return;
    // If the server is still loading the chunk, the next check asks again.
    this.requestedMs.delete(`${chunk}`);
    if (floors.length > 0) this.terrain.insert(chunk, floors);
  }

  /** The nearest come first, because the player cannot walk without them. @internal */
  requests(nowMs: number, position: number[], reach: number): TerrainRequest[] {
    const requests: TerrainRequest[] = [];
    if (nowMs < this.checkedMs + CHECK_MS) return requests;
    this.checkedMs = nowMs;
    for (const [chunk, sinceMs] of this.requestedMs) if (nowMs > sinceMs + REPEAT_MS) this.requestedMs.delete(chunk);
    this.terrain.keepNear(position, 2 * reach);
    for (const chunk of [0, reach >> 2, reach].flatMap((it) => [...this.terrain.chunksNear(position, it)])) {
      if (this.terrain.has(chunk) || this.requestedMs.has(`${chunk}`)) continue;
      this.requestedMs.set(`${chunk}`, nowMs);
      if (requests.push({ mapNumber: this.number, chunk }) === REQUESTS_PER_CHECK) break;
    }
    return requests;
  }
}
