// Conversations, the quest log, and the goals beside the minimap.

import { useState } from "preact/hooks";
import * as throng from "throng-client";
import { type Entity, GoalKind, type Quest, QuestState, Shelf, keyOf } from "throng-client";

import type { Counter, Game } from "../../game";
import { Cell, type Good } from "../goods";
import { Act, Empty, Gold, Prose, useGame } from "../parts";
import { carried } from "./crafting";

const MAX_TRACKED = 5;

/** By `GoalKind`. */
const SUBJECTS = [0, Shelf.CREATURES, Shelf.ITEMS, Shelf.ITEMS, Shelf.ITEMS, Shelf.ZONES, Shelf.TEXTS];
const VERBS = ["", "Defeat", "Bring", "Deliver", "Craft", "Visit", ""];

const cardOf = ({ client }: Game, { quest, isGenerated }: Quest) =>
  client.template(isGenerated ? Shelf.QUEST_TEMPLATES : Shelf.QUESTS, quest);
const logOf = ({ client }: Game) => client.latest(throng.QuestLog)?.quests ?? [];

function Goals({ quest }: { quest: Quest }) {
  const game = useGame();
  return quest.goals.map(({ kind, subject, needed, done }) => {
    const count = Math.min(
      kind === GoalKind.COLLECT || kind === GoalKind.DELIVER ? carried(game, subject) : done,
      needed,
    );
    const card = game.client.template(SUBJECTS[kind] ?? Shelf.TEXTS, subject);
    return (
      <p
        class={count === needed ? "goal met" : "goal"}
      >{`${VERBS[kind] ?? ""} ${(kind === GoalKind.TASK ? card?.description : card?.name) ?? "…"} ${count}/${needed}`}</p>
    );
  });
}

export function Tracker() {
  const game = useGame();
  return logOf(game)
    .slice(0, MAX_TRACKED)
    .map((quest) => (
      <div class="tracked">
        <h3>{cardOf(game, quest)?.name}</h3>
        <Goals quest={quest} />
      </div>
    ));
}

/** With a `host` it can be accepted or handed in. */
function Story({ quest, host }: { quest: Quest; host?: Entity }) {
  const game = useGame();
  const [wish, choose] = useState(0);
  const card = cardOf(game, quest);
  const { items = [], choices = [] } = (card?.details.reward ?? {}) as Record<
    string,
    { item: string; count: number }[]
  >;
  const good = ({ item, count }: { item: string; count: number }): Good => ({ template: item, count });
  const again = () => game.askQuietly(throng.Talk, {}, host);
  const [id, taker] = [
    { quest: quest.quest },
    game.client.template(Shelf.CREATURES, quest.taker) ?? game.client.template(Shelf.OBJECTS, quest.taker),
  ];
  const hasParcel = quest.goals.some(({ kind, subject }) => kind === GoalKind.DELIVER && carried(game, subject) === 0);
  return (
    <article class="stack">
      <h3>{card?.name ?? "A forgotten quest"}</h3>
      <Prose id={quest.text} />
      <div>
        <Goals quest={quest} />
        {taker && <p class="goal">Then see {taker.name}</p>}
      </div>
      <div class="row">
        {items.map((it) => (
          <Cell good={good(it)} />
        ))}
        {choices.map((it, place) => (
          <Cell good={good(it)} isChosen={place === wish} on={() => choose(place)} />
        ))}
        <small class="grow">{quest.experience} experience</small>
        <Gold amount={quest.gold} />
      </div>
      {host && quest.state === QuestState.OFFERED && (
        <Act main on={() => game.ask(throng.AcceptQuest, id, host).then(again)}>
          Accept
        </Act>
      )}
      {host && quest.state === QuestState.READY && (
        <Act
          main
          on={() =>
            game
              .ask(throng.CompleteQuest, { ...id, choice: choices[wish] && keyOf(choices[wish].item) }, host)
              .then(again)
          }
        >
          Complete
        </Act>
      )}
      {host && quest.state === QuestState.UNDER_WAY && hasParcel && (
        <Act on={() => game.ask(throng.ReplaceParcel, id, host)}>I have lost the parcel</Act>
      )}
      {!host && (
        <Act on={() => game.confirm("Abandon this quest?", () => game.ask(throng.AbandonQuest, id))}>Abandon</Act>
      )}
    </article>
  );
}

export function Quests() {
  const log = logOf(useGame());
  return (
    <>
      <Empty when={log.length === 0}>You are on no quest. Look for a golden ! over somebody's head.</Empty>
      {log.map((quest) => (
        <Story key={quest.quest} quest={quest} />
      ))}
    </>
  );
}

export function Talking({ host }: { host: Entity }) {
  const game = useGame();
  const { client } = game;
  const talk = [client.latest(throng.Conversation)].find((it) => it?.speaker === host.id);
  const card = game.cardOf(host);
  const {
    vendor,
    teaches = [],
    services = [],
  } = (card?.details ?? {}) as { vendor?: string; teaches?: string[]; services?: string[] };
  const counters: [unknown, Counter, string][] = [
    [vendor, "vendor", "Show me your wares"],
    [teaches.length, "trainer", "Teach me"],
    [services.includes("bank"), "bank", "Open my vault"],
    [services.includes("mail"), "mail", "Is there mail for me?"],
    [services.includes("auctions"), "auctions", "Show me the auctions"],
    [client.latest(throng.ForHire)?.broker === host.id, "hire", "Who is for hire?"],
  ];
  return (
    <>
      {talk?.line ? (
        <Prose shelf={Shelf.LINES} id={talk.line} />
      ) : (
        <p class="prose">{card?.description || (host.status.level ? "Well met." : "")}</p>
      )}
      <div class="choices realms">
        {talk?.choices.map((line) => (
          <Act on={() => game.ask(throng.Talk, { line }, host)}>{game.title(Shelf.LINES, line)}</Act>
        ))}
        {counters.map(
          ([has, counter, words]) => Boolean(has) && <Act on={() => (game.visit = { counter, host })}>{words}</Act>,
        )}
        {services.includes("repair") && <Act on={() => game.ask(throng.Repair, {}, host)}>Repair what I wear</Act>}
      </div>
      {talk?.quests.map((quest) => (
        <Story key={quest.quest} quest={quest} host={host} />
      ))}
    </>
  );
}
