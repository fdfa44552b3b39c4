// The panels that are open: the counter or the trade first, and then the player's own.

import type { ComponentType } from "preact";
import { type Entity, Trade, TradePhase } from "throng-client";

import type { Counter, OwnPanel } from "../../game";
import { sentence } from "../../journal";
import { Panel, useGame } from "../parts";
import { Auctions } from "./auctions";
import { Bags, Bank } from "./bags";
import { Character } from "./character";
import { Crafting } from "./crafting";
import { Guild } from "./guild";
import { Help } from "./help";
import { Spoils } from "./loot";
import { Mail } from "./mail";
import { Quests, Talking } from "./quests";
import { Broker, Trainer, Vendor } from "./shops";
import { Social } from "./social";
import { Trading } from "./trade";

const OWN: Record<OwnPanel, ComponentType> = {
  character: Character,
  quests: Quests,
  crafting: Crafting,
  social: Social,
  guild: Guild,
  help: Help,
  bags: Bags,
};

const COUNTERS: Record<Counter, ComponentType<{ host: Entity }>> = {
  talk: Talking,
  loot: Spoils,
  vendor: Vendor,
  trainer: Trainer,
  bank: Bank,
  mail: Mail,
  auctions: Auctions,
  hire: Broker,
};

export function Panels() {
  const game = useGame();
  const [{ visit }, trade] = [game, game.client.latest(Trade)];
  const Inside = visit && COUNTERS[visit.counter];
  return (
    <div class="panels">
      {trade?.phase === TradePhase.OPEN ? (
        <Trading key="trade" trade={trade} />
      ) : (
        visit &&
        Inside && (
          <Panel
            key={`${visit.host.id} ${visit.counter}`}
            title={game.nameOf(visit.host)}
            wide={visit.counter === "auctions"}
            close={() => (game.visit = undefined)}
          >
            <Inside host={visit.host} />
          </Panel>
        )
      )}
      {(Object.entries(OWN) as [OwnPanel, ComponentType][]).map(
        ([name, Own]) =>
          game.panels.has(name) && (
            <Panel key={name} title={sentence(name)} close={() => game.toggle(name)}>
              <Own />
            </Panel>
          ),
      )}
    </div>
  );
}
