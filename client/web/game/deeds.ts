// What the player's keys and clicks mean in the world.

import {
  Area,
  AskForHire,
  Attack,
  Consume,
  type Entity,
  OpenLoot,
  Shelf,
  Spellbook,
  StatusBits,
  Talk,
  UseObject,
  keyOf,
} from "throng-client";

import type { Game } from "./game";
import { distanceM } from "./standing";

/** Nearer than any world's talking range is likely to be. */
const TALK_M = 2.2;
const [TARGET_REACH_M, INTERACT_REACH_M] = [40, 5];

export const ACTION_KEYS = [..."1234567890-="];

/** A place on the action bar. */
export interface Action {
  shelf: number;
  key: number;
  count?: number;
  act(): void;
}

const isDead = ({ status }: Entity) => Boolean(status.flags & StatusBits.DEAD);

function byDistance({ client }: Game, reachM: number): Entity[] {
  const { me, entities } = client;
  if (!me) return [];
  return [...entities.values()]
    .filter((it) => distanceM(me, it) < reachM)
    .sort((one, other) => distanceM(me, one) - distanceM(me, other));
}

export function targetNextEnemy(game: Game): void {
  const enemies = byDistance(game, TARGET_REACH_M).filter(
    (it) => !isDead(it) && ["hostile", "neutral"].includes(game.standing(it)),
  );
  game.target = enemies[(enemies.indexOf(game.target!) + 1) % enemies.length] ?? game.target;
}

/** The nearest whose name starts so, the living first. */
export function findByName(game: Game, name: string): Entity | undefined {
  const found = byDistance(game, Infinity).filter((it) => game.nameOf(it).toLowerCase().startsWith(name.toLowerCase()));
  return found.find((it) => !isDead(it)) ?? found[0];
}

/** Walks up to an entity, and does what is natural: loots, uses, attacks, talks or follows. */
export function interact(
  game: Game,
  goal = game.target ?? byDistance(game, INTERACT_REACH_M).find((it) => it.kind !== 0),
): void {
  if (!goal) return game.journal.warn("choose a target first");
  const [{ client }, standing] = [game, game.standing(goal)];
  const go = (withinM: number, deed?: () => void, follows = !deed) => (game.errand = { goal, withinM, deed, follows });
  game.target = goal;
  if (isDead(goal)) {
    go(
      TALK_M,
      async () =>
        (await game.ask(OpenLoot, {}, goal)) &&
        game.tidings.loot.has(goal.id) &&
        (game.visit = { counter: "loot", host: goal }),
    );
  } else if (standing === "object") {
    go(Number(game.cardOf(goal)?.details.range_m ?? 3) - 0.8, () => use(game, goal));
  } else if (standing === "hostile" || standing === "neutral") {
    const attack = client.template(Shelf.SPELLS, client.latest(Spellbook)?.attack ?? 0);
    go(Number(attack?.details.range_m ?? 3) - 0.8, () => client.send(Attack, { target: goal.id }), true);
  } else {
    go(TALK_M, goal.kind === 0 ? undefined : () => talk(game, goal));
  }
}

function talk(game: Game, host: Entity): void {
  game.visit = { counter: "talk", host };
  void game.askQuietly(Talk, {}, host);
  void game.askQuietly(AskForHire, {}, host);
}

function use(game: Game, host: Entity): void {
  const { type, services = [] } = (game.cardOf(host)?.details ?? {}) as { type?: string; services?: string[] };
  if (type !== "fixture") game.client.send(UseObject, { object: host.id });
  if (services.length === 1 && services[0] === "mail") game.visit = { counter: "mail", host };
  else if (services.length > 0 || ["!", "?"].includes(game.markOf(host) ?? "")) talk(game, host);
  else if (type === "fixture") game.panels.add("crafting");
}

function cast(game: Game, spell: number): void {
  const { client } = game;
  const { aim, affects, range_m: rangeM } = client.template(Shelf.SPELLS, spell)?.details ?? {};
  const isFriend = (entity: Entity) => ["friendly", "player", "party"].includes(game.standing(entity));
  if (affects === "enemies" && aim !== "caster" && (!game.target || isDead(game.target))) targetNextEnemy(game);
  const { target } = game;
  if (aim === "ground" || aim === "direction") {
    const { x, y, z, yaw } = (target ?? client.me!).pose;
    const aheadM = target ? 0 : 0.6 * Number(rangeM);
    client.cast(spell, [x + aheadM * Math.cos(yaw), y + aheadM * Math.sin(yaw), z + (aim === "ground" ? 0 : 1)]);
  } else {
    client.cast(spell, affects === "friends" && target && !isFriend(target) ? undefined : target);
  }
  if (affects === "enemies" && target && !isFriend(target)) client.send(Attack, { target: target.id });
}

/** The auto-attack, the spells in the order of their learning, and a stack of each kind of consumable. */
export function actionsOf(game: Game): Action[] {
  const [{ client }, book] = [game, game.client.latest(Spellbook)];
  // Without it, as during a resume, the consumables would take the spells' keys.
  if (!book) return [];
  const attack = () => {
    if (!game.target || isDead(game.target)) targetNextEnemy(game);
    interact(game, game.target);
  };
  const actions: Action[] = book.attack ? [{ shelf: Shelf.SPELLS, key: book.attack, act: attack }] : [];
  for (const key of book.spells) actions.push({ shelf: Shelf.SPELLS, key, act: () => cast(game, key) });
  const carried = [...(client.character?.items.values() ?? [])].filter(({ place }) => place.area === Area.BAGS);
  for (const { template } of carried)
    if (client.template(Shelf.ITEMS, template)?.details.spell) game.consumables.add(template);
  for (const template of game.consumables) {
    const stacks = carried.filter((item) => item.template === template);
    const act = () => (stacks[0] ? game.ask(Consume, { item: stacks[0].id }) : game.journal.warn("you have none left"));
    actions.push({
      shelf: Shelf.ITEMS,
      key: keyOf(template),
      count: stacks.reduce((sum, { count }) => sum + count, 0),
      act,
    });
  }
  return actions;
}
