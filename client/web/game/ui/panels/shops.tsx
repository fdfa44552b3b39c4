// Vendors, trainers and brokers.

import * as throng from "throng-client";
import { type Entity, Shelf, keyOf } from "throng-client";

import { GoodRow } from "../goods";
import { Act, Gold, Icon, duration, useGame, useOffers, useOpening } from "../parts";
import { SpellTip, tipped } from "../tips";

export function Vendor({ host }: { host: Entity }) {
  const game = useGame();
  const sold = game.client.latest(throng.BuyBacks)?.sold ?? [];
  const stock = game.client.latest(throng.Wares);
  const wares = stock?.vendor === keyOf(String(game.cardOf(host)?.details.vendor)) ? stock.wares : [];
  useOpening(() => game.ask(throng.Browse, {}, host));
  useOffers((item) => game.ask(throng.Sell, { lot: { item, count: 0 } }, host));
  return (
    <ul>
      {sold.length > 0 && <h3>Sold</h3>}
      {sold.toReversed().map(({ item, price }) => (
        <GoodRow good={item}>
          <Gold amount={price} />
          <Act on={() => game.ask(throng.BuyBack, { item: item.id }, host)}>Buy back</Act>
        </GoodRow>
      ))}
      <h3>For sale</h3>
      {wares.map(({ template, price }) => (
        <GoodRow good={{ template }}>
          <Gold amount={price} />
          <Act on={() => game.ask(throng.Buy, { template, count: 1 }, host)}>Buy</Act>
        </GoodRow>
      ))}
    </ul>
  );
}

export function Trainer({ host }: { host: Entity }) {
  const game = useGame();
  const { client } = game;
  const learnable = client.template(Shelf.CLASSES, client.me?.look.class ?? 0)?.details.trained_spells as
    string[] | undefined;
  const taught = ((game.cardOf(host)?.details.teaches ?? []) as string[]).filter(
    (id) => learnable?.includes(id) ?? true,
  );
  return (
    <ul>
      {taught.length === 0 && <p class="prose">I have nothing to teach one of your calling.</p>}
      {taught.map((id) => {
        const [card, spell] = [client.template(Shelf.SPELLS, id), keyOf(id)];
        const [price, isKnown] = [
          Number(card?.details.price ?? 0),
          client.latest(throng.Spellbook)?.spells.includes(spell),
        ];
        const learn = () =>
          price ? game.ask(throng.Train, { spell }, host) : client.send(throng.Learn, { trainer: host.id, spell });
        return (
          <li>
            <span class="cell" {...tipped(() => card && <SpellTip card={card} />)}>
              <Icon card={card} />
            </span>
            <span class="grow">
              {card?.name}
              <small>Level {String(card?.details.level ?? 1)}</small>
            </span>
            <Gold amount={price} />
            <Act off={isKnown} on={learn}>
              {isKnown ? "Known" : "Learn"}
            </Act>
          </li>
        );
      })}
    </ul>
  );
}

export function Broker({ host }: { host: Entity }) {
  const game = useGame();
  return (
    <ul>
      {game.client.latest(throng.ForHire)?.offers.map(({ mercenary, creature, role, fee, upkeep, periodS }) => (
        <li>
          <span class="cell">
            <Icon card={game.client.template(Shelf.CREATURES, creature)} />
          </span>
          <span class="grow">
            {game.title(Shelf.CREATURES, creature)}
            <small>{`${throng.MercenaryRole.name(role)}, then ${upkeep} every ${duration(periodS)}`}</small>
          </span>
          <Gold amount={fee} />
          <Act on={() => game.ask(throng.Hire, { mercenary }, host)}>Hire</Act>
        </li>
      ))}
    </ul>
  );
}
