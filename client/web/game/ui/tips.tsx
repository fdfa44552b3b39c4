// The card that follows the pointer over an item, a spell or a condition.

import type { ComponentChildren } from "preact";
import { type Card, type Quality, Rarity, Shelf } from "throng-client";

import type { Game } from "../game";
import { sentence } from "../journal";
import { duration, useGame } from "./parts";

interface Modifier {
  stat?: string;
  attribute?: string;
  resistance?: string;
  add: number;
  multiply: number;
}

let tip: { over: Element; draw(): ComponentChildren } | undefined;

/** The properties that give an element a tip. */
export const tipped = (draw: () => ComponentChildren) => ({
  onPointerEnter: ({ currentTarget }: Event) => (tip = { over: currentTarget as Element, draw }),
  onPointerLeave: () => (tip = undefined),
});

export function Tip() {
  if (!tip?.over.isConnected) return null;
  const { left, right, top, bottom } = tip.over.getBoundingClientRect();
  const across = left > innerWidth / 2 ? { right: `${innerWidth - right}px` } : { left: `${left}px` };
  const down = top > innerHeight / 2 ? { bottom: `${innerHeight - top + 6}px` } : { top: `${bottom + 6}px` };
  return (
    <div class="tip frame" style={{ ...across, ...down }}>
      {tip.draw()}
    </div>
  );
}

export const statName = (id: string): string => sentence(id.replaceAll("_", " "));

function modifiers(game: Game, card: Card | null | undefined, times = 1) {
  return ((card?.details.modifiers ?? []) as Modifier[]).map(({ stat, attribute, resistance, add, multiply }) => {
    const name = stat
      ? statName(stat)
      : attribute
        ? game.title(Shelf.ATTRIBUTES, attribute)
        : `${game.title(Shelf.DAMAGE_KINDS, resistance!)} resistance`;
    const [amount, unit] =
      add && (attribute || ["health", "mana", "stamina"].includes(stat!))
        ? [add * times, ""]
        : [100 * times * (add || multiply - 1), "%"];
    return <p class="bonus">{`${amount > 0 ? "+" : ""}${Number(amount.toFixed(1))}${unit} ${name}`}</p>;
  });
}

export function ItemTip({ card, quality }: { card: Card; quality?: Quality }) {
  const game = useGame();
  const { category, level, value, cells, slots, spell, classes } = card.details as Record<string, string> & {
    slots?: string[];
    classes?: string[];
  };
  return (
    <>
      <h3 class={Rarity.name(quality?.rarity ?? 0)}>{card.name}</h3>
      <p class="dim">
        {[slots?.length ? game.title(Shelf.SLOTS, slots[0]) : sentence(category ?? ""), quality?.isBound && "bound"]
          .filter(Boolean)
          .join(", ")}
      </p>
      {modifiers(game, card)}
      {quality?.affixes.map(({ affix, value }) => modifiers(game, game.client.template(Shelf.AFFIXES, affix), value))}
      {spell && <p class="bonus">Use: {game.title(Shelf.SPELLS, spell)}</p>}
      {cells ? <p>{cells} more cells</p> : null}
      {quality?.maxDurability ? (
        <p>
          Durability {quality.durability} / {quality.maxDurability}
        </p>
      ) : null}
      {level && <p>Needs level {level}</p>}
      {classes?.length ? <p>For {classes.map((id) => game.title(Shelf.CLASSES, id)).join(", ")}</p> : null}
      {card.description && <p class="prose">{card.description}</p>}
      {value ? <p class="dim">Worth {value} gold</p> : null}
    </>
  );
}

/** For conditions too. */
export function SpellTip({ card }: { card: Card }) {
  const {
    cast_s,
    cooldown_s,
    range_m,
    level,
    aim,
    cost = {},
  } = card.details as Record<string, number> & { aim?: string; cost?: Record<string, number> };
  const costs = Object.entries(cost)
    .filter(([, amount]) => amount)
    .map(([pool, amount]) => `${amount} ${pool}`);
  const facts = [
    ...costs,
    aim && aim !== "caster" && `${range_m} m`,
    cast_s && `${cast_s}s to cast`,
    cooldown_s && `every ${duration(cooldown_s)}`,
  ];
  return (
    <>
      <h3>{card.name}</h3>
      <p class="dim">{facts.filter(Boolean).join(" · ")}</p>
      {modifiers(useGame(), card)}
      {level > 1 && <p>Needs level {level}</p>}
      {card.description && <p class="prose">{card.description}</p>}
    </>
  );
}
