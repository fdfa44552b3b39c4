// What waits for the player's answer, and what flashes up.

import * as throng from "throng-client";

import type { Flash } from "../../journal";
import { GoodRow } from "../goods";
import { Act, type Nested, duration, useGame } from "../parts";

const FLASH_MS = 3500;

export function Flashes() {
  const { warning, banner } = useGame().journal;
  const show = (kind: string, flash?: Flash) =>
    flash &&
    performance.now() < flash.sinceMs + FLASH_MS && (
      <p key={flash.sinceMs} class={`flash ${kind}`} role="status">
        {flash.text}
      </p>
    );
  return (
    <>
      {show("warning", warning)}
      {show("banner", banner)}
    </>
  );
}

function Question({ answer, children }: Nested & { answer(accepts: boolean): unknown }) {
  return (
    <div class="frame row">
      <p class="grow">{children}</p>
      <Act main on={() => answer(true)}>
        Accept
      </Act>
      <Act on={() => answer(false)}>Decline</Act>
    </div>
  );
}

export function Prompts() {
  const game = useGame();
  const { client, tidings } = game;
  const [{ proposal, challenger }, { respawn }] = [tidings, client.hero];
  const { doubt } = game;
  const settle = (accepts: boolean) => {
    game.doubt = undefined;
    if (accepts) doubt?.deed();
  };
  const trade = (accepts: boolean) => {
    tidings.proposal = undefined;
    if (accepts) void game.ask(throng.ProposeTrade, {}, game.playerOf(proposal!.character));
  };
  const duel = (accepts: boolean) => {
    tidings.challenger = undefined;
    if (accepts) client.send(throng.Duel, { rival: challenger!.id });
  };
  const answer = (roll: bigint, interest: number) =>
    tidings.rolls.delete(roll) && game.ask(throng.AnswerRoll, { roll, interest });
  return (
    <div class="prompts stack">
      {respawn && (
        <div class="frame row">
          <p class="grow">You have died.</p>
          <Act main off={respawn.remainingMs > 0} on={() => client.send(throng.Respawn, {})}>
            {respawn.remainingMs > 0 ? duration(respawn.remainingMs / 1000) : "Return to life"}
          </Act>
        </div>
      )}
      {doubt && <Question answer={settle}>{doubt.question}</Question>}
      {proposal && <Question answer={trade}>{proposal.name} would like to trade.</Question>}
      {challenger && <Question answer={duel}>{game.nameOf(challenger)} challenges you to a duel.</Question>}
      {client.latest(throng.Invitations)?.open.map(({ id, from, guild }) => (
        <Question answer={(accepts) => game.ask(throng.AnswerInvitation, { invitation: id, accepts })}>
          {from} invites you to {guild ?? "a party"}.
        </Question>
      ))}
      {[...tidings.rolls.values()].map(({ roll, find }) => (
        <ul class="frame">
          <GoodRow good={find}>
            {[throng.Interest.NEED, throng.Interest.GREED, throng.Interest.PASS].map((it) => (
              <Act on={() => answer(roll, it)}>{throng.Interest.name(it)}</Act>
            ))}
          </GoodRow>
        </ul>
      ))}
    </div>
  );
}
