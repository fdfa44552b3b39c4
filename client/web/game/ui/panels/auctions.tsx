// The auction house.

import { useState } from "preact/hooks";
import * as throng from "throng-client";
import type { Entity, Listing } from "throng-client";

import { variables } from "../../variables";
import { GoodRow } from "../goods";
import { Act, Amount, Empty, Form, Gold, type Nested, duration, useGame, useOffers, useOpening } from "../parts";
import { FIRST_PAGE } from "./mail";

export function Auctions({ host }: { host: Entity }) {
  const [isSelling, setSelling] = useState(false);
  return (
    <>
      <div class="choices">
        {["Browse", "Sell"].map((name, place) => (
          <button aria-pressed={isSelling === Boolean(place)} onClick={() => setSelling(Boolean(place))}>
            {name}
          </button>
        ))}
      </div>
      {isSelling ? <Selling host={host} /> : <Browsing host={host} />}
    </>
  );
}

function Offer({ listing, children }: Nested & { listing: Listing }) {
  const { seller, leftS, bid, isLeading } = listing;
  return (
    <GoodRow
      good={listing}
      note={`${seller} · ${duration(leftS)} · ${isLeading ? `you lead with ${bid}` : bid ? `bid ${bid}` : "no bid"}`}
    >
      {children}
    </GoodRow>
  );
}

function Browsing({ host }: { host: Entity }) {
  const game = useGame();
  const [search, setSearch] = useState({ text: "", after: FIRST_PAGE });
  const page = game.client.latest(throng.AuctionPage);
  const refresh = () =>
    game.ask(throng.SearchAuctions, { ...search, language: variables.language, category: "" }, host);
  useOpening(refresh, search);
  return (
    <>
      <Form row submit={(field) => setSearch({ text: field("text"), after: FIRST_PAGE })}>
        <input name="text" placeholder="Name" aria-label="Name" />
        <button>Search</button>
      </Form>
      <ul>
        {page?.listings.map((it) => (
          <Offer key={`${it.id}`} listing={it}>
            <Act on={() => game.ask(throng.PlaceBid, { auction: it.id, amount: it.leastBid }, host).then(refresh)}>
              Bid <Gold amount={it.leastBid} />
            </Act>
            {it.buyout !== undefined && (
              <Act on={() => game.ask(throng.BuyOut, { auction: it.id }, host).then(refresh)}>
                Buy <Gold amount={it.buyout} />
              </Act>
            )}
          </Offer>
        ))}
      </ul>
      <Empty when={page?.listings.length === 0}>Nothing is on offer here.</Empty>
      {page?.next.length ? <Act on={() => setSearch({ ...search, after: page.next })}>More</Act> : null}
      <small>What you win comes by mail.</small>
    </>
  );
}

function Selling({ host }: { host: Entity }) {
  const game = useGame();
  const [id, choose] = useState(0n);
  const [own, item] = [game.client.latest(throng.OwnAuctions), game.client.character?.items.get(id)];
  const refresh = () => game.ask(throng.ReviewAuctions, {}, host);
  const list = (field: (name: string) => string) => {
    const terms = {
      opening: BigInt(field("opening")),
      buyout: BigInt(field("buyout")) || undefined,
      hours: Number(field("hours")),
    };
    return game.ask(throng.ListAuction, { lot: { item: id, count: 0 }, ...terms }, host).then(refresh);
  };
  useOpening(refresh);
  useOffers(choose);
  return (
    <ul class="stack">
      <Empty when={!item}>Click an item in your bags.</Empty>
      {item && (
        <>
          <GoodRow good={item} />
          <Form row submit={list}>
            <Amount name="opening" label="Opening bid" required />
            <Amount name="buyout" label="Buyout" />
            <select name="hours" aria-label="Duration">
              {own?.hours.map((hours) => (
                <option value={hours}>{duration(3600 * hours)}</option>
              ))}
            </select>
            <button class="main">List</button>
          </Form>
        </>
      )}
      {own?.listed.length ? <h3>Your auctions</h3> : null}
      {own?.listed.map((it) => (
        <Offer key={`${it.id}`} listing={it}>
          <Act on={() => game.ask(throng.CancelAuction, { auction: it.id }, host).then(refresh)}>Cancel</Act>
        </Offer>
      ))}
      {own?.leading.length ? <h3>Your bids</h3> : null}
      {own?.leading.map((it) => (
        <Offer listing={it} />
      ))}
    </ul>
  );
}
