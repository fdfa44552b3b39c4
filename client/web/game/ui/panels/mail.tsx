// The mailbox.

import { useState } from "preact/hooks";
import * as throng from "throng-client";
import { type Entity, type MailHeading, Shelf } from "throng-client";

import type { Game } from "../../game";
import { Cell, GoodRow } from "../goods";
import { Act, Amount, Empty, Form, Gold, duration, useGame, useOffers, useOpening } from "../parts";
import { statName } from "../tips";

export const FIRST_PAGE: Uint8Array = new Uint8Array();

const subjectOf = (game: Game, { subject, reason, about }: MailHeading) =>
  subject || (reason ? `${statName(reason)}${about ? `: ${game.title(Shelf.ITEMS, about)}` : ""}` : "No subject");

export function Mail({ host }: { host: Entity }) {
  const game = useGame();
  const [view, setView] = useState<"list" | "write" | bigint>("list");
  const [after, setAfter] = useState(FIRST_PAGE);
  const [page, opened] = [game.client.latest(throng.MailPage), game.client.latest(throng.OpenedMail)];
  const back = () => setView("list");
  useOpening(
    () => view === "list" && game.ask(throng.ListMail, { after }),
    view,
    after,
    game.client.latest(throng.Mailbox),
  );
  if (view === "write") return <Writing host={host} back={back} />;
  if (view === opened?.heading.id) return <Reading host={host} mail={opened} back={back} />;
  return (
    <>
      <div class="choices realms">
        {page?.mails.map((mail) => (
          <button
            aria-pressed={!mail.isRead}
            onClick={async () => (await game.ask(throng.OpenMail, { mail: mail.id })) && setView(mail.id)}
          >
            <span class="grow">{subjectOf(game, mail)}</span>
            <small>
              {mail.from}
              {mail.leftS !== undefined && ` · ${duration(mail.leftS)}`}
            </small>
          </button>
        ))}
      </div>
      <Empty when={page?.mails.length === 0}>You have no mail.</Empty>
      <div class="row">
        <Act main on={() => setView("write")}>
          Write
        </Act>
        {after.length > 0 && <Act on={() => setAfter(FIRST_PAGE)}>Newest</Act>}
        {page?.next.length ? <Act on={() => setAfter(page.next)}>Older</Act> : null}
      </div>
    </>
  );
}

function Reading({
  host,
  mail: { heading, text, items },
  back,
}: {
  host: Entity;
  mail: throng.OpenedMail;
  back(): void;
}) {
  const game = useGame();
  const [{ id: mail, gold, charge, from }, isFull] = [heading, heading.gold > 0n || items.length > 0];
  const then = async (done: Promise<boolean>) => (await done) && back();
  return (
    <>
      <h3>{subjectOf(game, heading)}</h3>
      {from && <small>From {from}</small>}
      <p class="prose">{text}</p>
      <ul>
        {items.map((item) => (
          <GoodRow good={item} />
        ))}
      </ul>
      {gold > 0n && <Gold amount={gold} />}
      <div class="row">
        {isFull && (
          <Act main on={() => then(game.ask(throng.TakeMail, { mail, gold: true }, host))}>
            {charge > 0n ? `Pay ${charge} and take` : "Take all"}
          </Act>
        )}
        {isFull && from && <Act on={() => then(game.ask(throng.ReturnMail, { mail }))}>Return</Act>}
        {!isFull && <Act on={() => then(game.ask(throng.DiscardMail, { mail }))}>Discard</Act>}
        <Act on={back}>Back</Act>
      </div>
    </>
  );
}

function Writing({ host, back }: { host: Entity; back(): void }) {
  const game = useGame();
  const [ids, setIds] = useState<bigint[]>([]);
  const toggle = (item: bigint) => setIds(ids.includes(item) ? ids.filter((id) => id !== item) : [...ids, item]);
  const items = ids.flatMap((id) => game.client.character?.items.get(id) ?? []);
  const { postage = 0, item_postage = 0 } = (game.client.template(Shelf.SETTINGS, "economy")?.details ?? {}) as Record<
    string,
    number
  >;
  const send = async (field: (name: string) => string) => {
    const [words, lots] = [
      { to: field("to"), subject: field("subject"), text: field("text").replaceAll("\r", "") },
      items.map(({ id }) => ({ item: id, count: 0 })),
    ];
    if (
      await game.ask(
        throng.SendMail,
        { ...words, gold: BigInt(field("gold")), charge: BigInt(field("charge")), lots },
        host,
      )
    ) {
      game.journal.add("notice", "The letter is on its way.");
      back();
    }
  };
  useOffers(toggle);
  return (
    <Form submit={send}>
      <input name="to" placeholder="To" aria-label="To" required />
      <input name="subject" placeholder="Subject" aria-label="Subject" />
      <textarea name="text" rows={5} aria-label="Text" />
      <div class="cells">
        {items.map((item) => (
          <Cell good={item} on={() => toggle(item.id)} />
        ))}
      </div>
      <div class="row">
        <Amount name="gold" label="Gold" />
        <Amount name="charge" label="Cash on delivery" />
      </div>
      <div class="row">
        <button class="main">Send</button>
        <Act on={back}>Back</Act>
        <small>Postage up to {postage + item_postage * items.length}</small>
      </div>
    </Form>
  );
}
