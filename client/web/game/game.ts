// The player's stay in the world: its session, its target, and what it has open.

import {
  type Card,
  Client,
  type Creation,
  type Entity,
  Leads,
  type Portal,
  QuestLog,
  Shelf,
  StatusBits,
  type wire,
} from "throng-client";

import { Journal } from "./journal";
import { type Standing, standingOf } from "./standing";
import { Tidings } from "./tidings";

/** Those of the first kind stay open when the player walks away. */
export type OwnPanel = "character" | "bags" | "quests" | "social" | "guild" | "crafting" | "help";
export type Counter = "talk" | "loot" | "vendor" | "trainer" | "bank" | "mail" | "auctions" | "hire";

/** It counts the time that datagrams take, which the overlay shows. */
export class TimedClient extends Client {
  busyMs = 0;

  override receive(nowMs: number, datagram: Uint8Array): void {
    super.receive(nowMs, datagram);
    this.busyMs += performance.now() - nowMs;
  }
}

export class Game {
  readonly journal = new Journal();
  readonly tidings: Tidings;
  readonly panels = new Set<OwnPanel>();
  target?: Entity;
  /** Whom the player deals with, and how. */
  visit?: { counter: Counter; host: Entity };
  /** Where the player walks by itself, and what it does there. One that `follows` goes on after that. */
  errand?: { goal: Entity; withinM: number; deed?: () => void; follows?: boolean };
  /** What clicking an item in the bags does, while a panel wants items. */
  offer?: (item: bigint) => void;
  /** What the chat line is to start with, once it has the focus. */
  draft?: string;
  /** What cannot be undone waits here for a second look. The browser's own dialog would stop the connection. */
  doubt?: { question: string; deed: () => unknown };
  /** The kinds of consumable on the action bar. They keep their keys when they run out. */
  readonly consumables = new Set<string>();
  isConsoleOpen = false;

  constructor(
    readonly portal: Portal,
    readonly creation: Creation,
    readonly client: TimedClient,
  ) {
    this.tidings = new Tidings(this);
    const forget = (entity?: Entity) => {
      if (this.target === entity) this.target = undefined;
      if (this.visit?.host === entity) this.visit = undefined;
      if (this.errand?.goal === entity) this.errand = undefined;
    };
    client.on("leave", forget);
    client.on("interrupted", () => forget(this.target));
  }

  toggle(panel: OwnPanel): void {
    if (!this.panels.delete(panel)) this.panels.add(panel);
  }

  confirm(question: string, deed: () => unknown): void {
    this.doubt = { question, deed };
  }

  /** Makes a request, and shows why if it is refused. Says whether it took place. */
  async ask<T>(type: wire.Request<T>, fields: NoInfer<T>, partner?: Entity): Promise<boolean> {
    try {
      await this.client.request(type, fields, partner?.id);
      return true;
    } catch (error) {
      this.journal.warn((error as Error).message);
      return false;
    }
  }

  /** The same for a request that the player has not made, and whose refusal is no news. */
  askQuietly<T>(type: wire.Request<T>, fields: NoInfer<T>, partner?: Entity): Promise<boolean> {
    return this.client.request(type, fields, partner?.id).then(
      () => true,
      () => false,
    );
  }

  standing(entity: Entity): Standing {
    return standingOf(this.client, entity);
  }

  cardOf({ kind, status }: Entity): Card | null | undefined {
    return this.client.template(status.flags & StatusBits.OBJECT ? Shelf.OBJECTS : Shelf.CREATURES, kind);
  }

  nameOf(entity: Entity): string {
    const card = entity.status.flags & StatusBits.EXTRA ? null : this.cardOf(entity);
    return (card === null ? this.client.nameOf(entity.id) : card?.name) ?? "";
  }

  /** What something on a shelf is called. */
  title(shelf: number, id: string | number): string {
    const card = this.client.template(shelf, id);
    return card?.name ?? (card === null && typeof id === "string" ? id : "…");
  }

  /** A character's entity, if it is in view. */
  playerOf(character: bigint): Entity | undefined {
    return [this.client.me, ...this.client.entities.values()].find((entity) => entity?.badge.character === character);
  }

  /** What floats over one that has loot, takes a quest or gives one. */
  markOf({ id, kind }: Entity): string | undefined {
    if (this.tidings.loot.has(id)) return "✦";
    if (kind === 0) return undefined;
    if (this.client.latest(QuestLog)?.quests.some(({ taker }) => taker === kind)) return "?";
    return this.client.latest(Leads)?.leads.some(({ giver }) => giver === kind) ? "!" : undefined;
  }
}
