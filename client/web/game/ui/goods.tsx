// Items, as cells and as rows.

import { type Quality, Rarity, Shelf } from "throng-client";

import { Icon, type Nested, useGame } from "./parts";
import { ItemTip, tipped } from "./tips";

export interface Good {
  template: string | number;
  count?: number;
  quality?: Quality;
}

export function Cell({
  good: { template, count = 1, quality },
  on,
  isChosen,
}: {
  good: Good;
  on?(event: MouseEvent): unknown;
  isChosen?: boolean;
}) {
  const game = useGame();
  const card = game.client.template(Shelf.ITEMS, template);
  const isBroken = quality?.maxDurability && !quality.durability;
  return (
    <button
      type="button"
      class={`cell ${Rarity.name(quality?.rarity ?? 0)} ${isBroken ? "broken" : ""}`}
      aria-label={game.title(Shelf.ITEMS, template)}
      aria-pressed={isChosen}
      onClick={(event) => event.detail !== 2 && on?.(event)}
      onContextMenu={on}
      {...tipped(() => card && <ItemTip card={card} quality={quality} />)}
    >
      <Icon card={card} />
      {count > 1 && <b>{count}</b>}
    </button>
  );
}

export function GoodRow({
  good,
  note,
  on,
  children,
}: Nested & { good: Good; note?: Nested["children"]; on?(): unknown }) {
  return (
    <li>
      <Cell good={good} on={on} />
      <span class="grow">
        <span class={Rarity.name(good.quality?.rarity ?? 0)}>{useGame().title(Shelf.ITEMS, good.template)}</span>
        {note && <small>{note}</small>}
      </span>
      {children}
    </li>
  );
}
