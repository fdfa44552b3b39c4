// Turns the server's news into lines, banners and prompts.

import * as throng from "throng-client";
import { Shelf } from "throng-client";

import type { Game } from "./game";

/** A line waits this long for the names in it. */
const NAME_PATIENCE_MS = 2000;

/** The server keeps a proposal to trade for so long. */
const PROPOSAL_MS = 60_000;

export class Tidings {
  /** What the player may take, by corpse or chest. */
  readonly loot = new Map<bigint, throng.Loot>();
  readonly rolls = new Map<bigint, throng.RollBegun>();
  proposal?: throng.TradeProposal;
  challenger?: throng.Entity;
  private waiting: { shelf: number; id: string | number; tell: (card: throng.Card) => void; sinceMs: number }[] = [];
  /** What the character had before the newest change. */
  private counts = new Map<string, bigint>();

  constructor(private readonly game: Game) {
    this.followWorld();
    this.followPeople();
    this.followGoods();
  }

  /** Tells what has been waiting for a template. */
  update(): void {
    this.waiting = this.waiting.filter(({ shelf, id, tell, sinceMs }) => {
      const card = this.game.client.template(shelf, id);
      if (card) tell(card);
      return card === undefined && performance.now() < sinceMs + NAME_PATIENCE_MS;
    });
  }

  private once(shelf: number, id: string | number, tell: (card: throng.Card) => void): void {
    this.waiting.push({ shelf, id, tell, sinceMs: performance.now() });
  }

  private followWorld(): void {
    const { client, journal } = this.game;
    const seek = () => void this.game.askQuietly(throng.SeekQuests, {});
    for (const event of ["joined", "arrived"] as const) client.on(event, seek);
    client.on(throng.QuestLog, seek);
    client.on(
      throng.Denied,
      ({ reason }) => reason !== throng.Denial.CANCELLED && journal.warn(throng.Denial.text(reason)),
    );
    client.on(throng.EnteredZone, ({ zone }) => this.once(Shelf.ZONES, zone, ({ name }) => journal.proclaim(name)));
    client.on(throng.ShowText, ({ text }) =>
      this.once(Shelf.TEXTS, text, ({ description }) => journal.add("notice", description)),
    );
    client.on(throng.Speech, ({ name, text }) => journal.add(name ? "speech" : "notice", text, name || undefined));
    client.on(throng.Announcement, ({ text }) => journal.add("announcement", text));
    client.on(throng.Rewarded, ({ levels }) => {
      if (levels === 0) return;
      journal.proclaim("You have gained a level");
      seek();
    });
    client.on(throng.Hit, ({ source, target }) => {
      if (target === client.me?.id && source !== target) this.game.target ??= client.entities.get(source);
    });
    client.on(throng.MatchNews, ({ phase, ending, scores }) => {
      const state =
        ending === undefined ? throng.MatchPhase.text(phase) : `done: the match is ${throng.Ending.text(ending)}`;
      journal.add("notice", `You are ${state}${phase === throng.MatchPhase.QUEUED ? "" : `, ${scores.join(" to ")}`}.`);
    });
  }

  private followPeople(): void {
    const { client, journal } = this.game;
    const notice = (text: string) => journal.add("notice", text);
    client.on(throng.Said, ({ room, to, speaker, name, text }) => {
      const isOwnWhisper = room === throng.Room.WHISPER && speaker === client.character?.id;
      const label = isOwnWhisper
        ? `to ${to}`
        : room === throng.Room.CHANNEL
          ? to
          : room === throng.Room.NEARBY
            ? undefined
            : throng.Room.name(room);
      journal.add(throng.Room.name(room), text, name, label);
    });
    client.on(throng.Muted, ({ untilS, reason }) =>
      notice(untilS ? `You have been muted: ${reason}` : "You may speak again."),
    );
    client.on(throng.FriendSeen, ({ friend }) => notice(`${friend.name} has ${friend.isOnline ? "come" : "gone"}.`));
    client.on(throng.InvitationFailed, ({ name, isDeclined }) =>
      notice(`${name} has ${isDeclined ? "declined" : "not answered"}.`),
    );
    client.on(throng.GuildNews, ({ name, change }) => {
      notice(`${name} ${throng.GuildChange.text(change)}.`);
      if (this.game.panels.has("guild")) void this.game.askQuietly(throng.ListGuild, {});
    });
    client.on(throng.Challenged, ({ by }) => (this.challenger = client.entities.get(by)));
    client.on(throng.DuelNews, ({ ending }) =>
      journal.proclaim(ending === undefined ? "The duel begins" : `The duel is ${throng.Ending.text(ending)}`),
    );
    client.on(throng.ContractEnded, ({ creature }) =>
      this.once(Shelf.CREATURES, creature, ({ name }) => notice(`${name} has left you, unpaid.`)),
    );
  }

  private followGoods(): void {
    const { game } = this;
    const { client, journal } = game;
    client.on(throng.Loot, (loot) => {
      const host = client.entities.get(loot.source);
      if (loot.gold === 0n && loot.finds.length === 0 && !loot.hasHide) {
        this.loot.delete(loot.source);
        if (game.visit?.host === host) game.visit = undefined;
      } else if (host) {
        this.loot.set(loot.source, loot);
        if (host.status.flags & throng.StatusBits.OBJECT) game.visit = { counter: "loot", host };
      }
    });
    client.on("leave", ({ id }) => this.loot.delete(id));
    client.on(throng.RollBegun, (roll) => this.rolls.set(roll.roll, roll));
    client.on(throng.RollEnded, ({ roll, find }) => {
      this.rolls.delete(roll);
      const winner =
        client.latest(throng.PartyRoster)?.members.find(({ character }) => character === find.owner)?.name ?? "Nobody";
      this.once(Shelf.ITEMS, find.template, ({ name }) => journal.add("gain", `${winner} wins ${name}.`));
    });
    client.on(throng.TradeProposal, (proposal) => {
      this.proposal = proposal;
      setTimeout(() => this.proposal === proposal && (this.proposal = undefined), PROPOSAL_MS);
    });
    client.on("interrupted", () => {
      this.proposal = this.challenger = undefined;
      this.rolls.clear();
    });
    client.on(throng.Trade, ({ phase }) => {
      this.proposal = undefined;
      if (phase === throng.TradePhase.OPEN) game.visit = undefined;
      else
        journal.add(
          "notice",
          ["You have proposed a trade.", "", "The trade is done.", "The trade is off."][phase] ?? "",
        );
    });
    client.on(throng.Broken, () => journal.warn("Something that you wear has broken"));
    client.on(throng.Holdings, ({ reason }) => this.tellGains(reason !== ""));
  }

  private tellGains(isNews: boolean): void {
    const { client, journal } = this.game;
    const [before, { items, balances }] = [this.counts, client.character!];
    this.counts = new Map([...balances].map(([currency, amount]) => [`$${currency}`, amount]));
    for (const { template, count } of items.values())
      this.counts.set(template, (this.counts.get(template) ?? 0n) + BigInt(count));
    for (const [id, count] of isNews ? this.counts : []) {
      const gain = count - (before.get(id) ?? 0n);
      if (gain <= 0n) continue;
      if (id.startsWith("$")) journal.add("gain", `You receive ${gain} ${id.slice(1)}.`);
      else
        this.once(Shelf.ITEMS, id, ({ name }) =>
          journal.add("gain", `You receive ${name}${gain > 1n ? ` × ${gain}` : ""}.`),
        );
    }
  }
}
