// The bags and the bank.

import { useState } from "preact/hooks";
import * as throng from "throng-client";
import { Area, type Entity, type Item, Shelf } from "throng-client";

import type { Game } from "../../game";
import { Cell } from "../goods";
import { Act, Amount, Form, Gold, useGame, useOffers, useOpening } from "../parts";
import { GuildVault } from "./guild";

export const itemsIn = ({ client }: Game, area: number): Item[] =>
  [...(client.character?.items.values() ?? [])].filter(({ place }) => place.area === area);

const setting = ({ client }: Game, name: string) =>
  Number(client.template(Shelf.SETTINGS, "belongings")?.details[name] ?? 0);

/** Each item in its cell. One whose cell is taken or does not exist gets a free one. */
function arrange(items: Item[], count: number): (Item | undefined)[] {
  const cells = new Array<Item | undefined>(Math.max(count, items.length)).fill(undefined);
  const homeless = items.filter(
    (item) => item.place.slot >= cells.length || (cells[item.place.slot] ??= item) !== item,
  );
  return cells.map((item) => item ?? homeless.shift());
}

export function Bags() {
  const game = useGame();
  const { client } = game;
  const [chosenId, choose] = useState<bigint>();
  const items = itemsIn(game, Area.BAGS);
  const detailsOf = ({ template }: Item) => client.template(Shelf.ITEMS, template)?.details ?? {};
  const count = itemsIn(game, Area.WORN).reduce(
    (sum, item) => sum + Number(detailsOf(item).cells ?? 0),
    setting(game, "bag_cells"),
  );
  const chosen = items.find(({ id }) => id === chosenId);
  const verbOf = (item: Item) =>
    (detailsOf(item).slots as string[] | undefined)?.length ? "Equip" : detailsOf(item).spell ? "Use" : undefined;
  const use = (item: Item) =>
    verbOf(item) && game.ask(verbOf(item) === "Use" ? throng.Consume : throng.Equip, { item: item.id });
  const click = (item: Item, { type }: MouseEvent) =>
    game.offer ? game.offer(item.id) : type === "click" ? choose(item === chosen ? undefined : item.id) : use(item);
  const shift = (count: number, slot: number) =>
    chosen && game.ask(throng.Shift, { lot: { item: chosen.id, count }, area: Area.BAGS, slot });
  const cells = arrange(items, count);
  const name = chosen && game.title(Shelf.ITEMS, chosen.template);
  return (
    <>
      <div class="cells">
        {cells.map((item, slot) =>
          item ? (
            <Cell key={`${item.id}`} good={item} isChosen={item === chosen} on={(event) => click(item, event)} />
          ) : (
            <span class="cell" onClick={() => shift(0, slot)} />
          ),
        )}
      </div>
      {chosen && (
        <>
          <div class="row">
            <span class="grow">{name}</span>
            {verbOf(chosen) && (
              <Act main on={() => use(chosen)}>
                {verbOf(chosen)}
              </Act>
            )}
            <Act
              on={() =>
                game.confirm(`Destroy ${name} for good?`, () =>
                  game.ask(throng.Destroy, { lot: { item: chosen.id, count: 0 } }),
                )
              }
            >
              Destroy
            </Act>
          </div>
          {chosen.count > 1 && (
            <Form row submit={(field) => shift(Number(field("count")), cells.indexOf(undefined))}>
              <Amount name="count" label="How many" required />
              <button disabled={!cells.includes(undefined)}>Split off</button>
            </Form>
          )}
        </>
      )}
      <footer class="row">
        <small class="grow">{game.offer ? "Click an item to hand it over" : "Right-click to equip or use"}</small>
        {[...(client.character?.balances ?? [])].map(
          ([currency, amount]) => currency !== "gold" && <span>{`${amount} ${currency}`}</span>,
        )}
        <Gold amount={client.character?.balances.get("gold")} />
      </footer>
    </>
  );
}

export function Bank({ host }: { host: Entity }) {
  const game = useGame();
  const [isGuilds, setGuilds] = useState(false);
  const shift = (item: bigint, area: number) => game.ask(throng.Shift, { lot: { item, count: 0 }, area }, host);
  useOffers((item) =>
    isGuilds ? game.ask(throng.DepositInGuild, { gold: 0n, lot: { item, count: 0 } }, host) : shift(item, Area.BANK),
  );
  useOpening(() => isGuilds && game.ask(throng.OpenGuildBank, {}, host), isGuilds);
  return (
    <>
      {game.client.me?.badge.guild ? (
        <div class="choices">
          {["Yours", "The guild's"].map((name, place) => (
            <button aria-pressed={isGuilds === Boolean(place)} onClick={() => setGuilds(Boolean(place))}>
              {name}
            </button>
          ))}
        </div>
      ) : null}
      {isGuilds ? (
        <GuildVault host={host} />
      ) : (
        <div class="cells">
          {arrange(itemsIn(game, Area.BANK), setting(game, "bank_cells")).map((item) =>
            item ? <Cell good={item} on={() => shift(item.id, Area.BAGS)} /> : <span class="cell" />,
          )}
        </div>
      )}
    </>
  );
}
