// A trade that is open.

import { useRef } from "preact/hooks";
import { CancelTrade, ConfirmTrade, OfferTrade, type Trade, type TradeSide } from "throng-client";

import { GoodRow } from "../goods";
import { Act, Amount, Empty, Form, Gold, Panel, useGame, useOffers } from "../parts";

/** The button waits this long after the partner's offer has changed, so that no swap slips under a click. */
const SECOND_LOOK_MS = 1500;

function Side({ name, side, takeBack }: { name: string; side: TradeSide; takeBack?(item: bigint): unknown }) {
  return (
    <div class={side.hasConfirmed ? "side confirmed" : "side"} aria-label={name}>
      <h3 class="row">
        <span class="grow">
          {name}
          {side.hasConfirmed && " ✓"}
        </span>
        <Gold amount={side.gold} />
      </h3>
      <ul>
        {side.items.map((item) => (
          <GoodRow good={item} on={() => takeBack?.(item.id)} />
        ))}
      </ul>
      <Empty when={side.items.length === 0}>No items</Empty>
    </div>
  );
}

export function Trading({ trade: { own, other, partner, revision } }: { trade: Trade }) {
  const game = useGame();
  const [host, ids, theirs] = [
    game.playerOf(partner),
    own.items.map(({ id }) => id),
    `${other.gold} ${other.items.map(({ id, count }) => [id, count])}`,
  ];
  const seen = useRef({ theirs, sinceMs: -Infinity });
  if (seen.current.theirs !== theirs) seen.current = { theirs, sinceMs: performance.now() };
  const offer = (gold: bigint, items: bigint[]) => game.ask(OfferTrade, { gold, items });
  const cancel = () => game.ask(CancelTrade, {});
  useOffers((item) => offer(own.gold, [...ids, item]));
  return (
    <Panel title="Trade" close={cancel}>
      <Side name={host ? game.nameOf(host) : "Your partner"} side={other} />
      <Side
        name="Your offer"
        side={own}
        takeBack={(item) =>
          offer(
            own.gold,
            ids.filter((id) => id !== item),
          )
        }
      />
      <Form row submit={(field) => offer(BigInt(field("gold")), ids)}>
        <Amount name="gold" label="Gold" />
        <button>Offer gold</button>
      </Form>
      <div class="row">
        <Act
          main
          off={own.hasConfirmed || performance.now() < seen.current.sinceMs + SECOND_LOOK_MS}
          on={() => game.ask(ConfirmTrade, { revision }, host)}
        >
          Confirm
        </Act>
        <Act on={cancel}>Cancel</Act>
      </div>
    </Panel>
  );
}
