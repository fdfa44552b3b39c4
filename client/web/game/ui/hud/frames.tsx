// The player, its target, its party and those who serve it.

import * as throng from "throng-client";
import { type Entity, Shelf, StatusBits } from "throng-client";

import { interact } from "../../deeds";
import { COLOURS, distanceM } from "../../standing";
import { Act, Bar, Icon, duration, useGame } from "../parts";
import { SpellTip, tipped } from "../tips";

export function Frames({ me }: { me: Entity }) {
  const game = useGame();
  const { client, target } = game;
  const most = client.latest(throng.Sheet)?.stats.map((it) => Number(it / 1_000_000n)) ?? [];
  const mates =
    client.latest(throng.PartyRoster)?.members.filter(({ character }) => character !== client.character?.id) ?? [];
  const pet = client.entities.get(client.latest(throng.Pet)?.pet ?? 0n);
  const order = (order: number) => () => client.send(throng.CommandPet, { order, target: target?.id });
  return (
    <div class="frames">
      <div class="stack">
        <Unit entity={me} label="You">
          {(["health", "mana", "stamina"] as const).map((pool, index) => (
            <Bar kind={pool} part={me.vitals[pool] / most[index]}>
              {me.vitals[pool]} / {most[index]}
            </Bar>
          ))}
        </Unit>
        <div class="auras">
          {client.hero.conditions.map((it) => (
            <Aura {...it} isOwn />
          ))}
        </div>
        {mates.map(({ character, name, isOnline }) => (
          <Follower name={name} entity={game.playerOf(character)} absence={isOnline ? "far away" : "offline"} />
        ))}
        {pet && (
          <Follower name={game.nameOf(pet)} entity={pet}>
            {throng.PetOrder.all.map((it) => (
              <Act on={order(it)}>{throng.PetOrder.name(it)}</Act>
            ))}
          </Follower>
        )}
        {client.latest(throng.Retinue)?.mercenaries.map((it) => (
          <Hireling {...it} />
        ))}
      </div>
      {target && <Target me={me} target={target} />}
    </div>
  );
}

function Unit({ entity, label, children }: { entity: Entity; label: string; children: preact.ComponentChildren }) {
  const game = useGame();
  const card = entity.kind ? game.cardOf(entity) : game.client.template(Shelf.CLASSES, entity.look.class);
  return (
    <section class="unit frame" aria-label={label}>
      <div class="portrait">
        <Icon card={card} />
        {entity.status.level > 0 && <b>{entity.status.level}</b>}
      </div>
      <div class="grow">
        <h2 style={{ color: entity === game.client.me ? "" : COLOURS[game.standing(entity)] }}>
          {game.nameOf(entity)}
        </h2>
        {children}
      </div>
    </section>
  );
}

function Target({ me, target }: { me: Entity; target: Entity }) {
  const game = useGame();
  const [{ health, flags }, name, rank] = [target.status, game.nameOf(target), game.cardOf(target)?.details.rank];
  const casts = target.casting !== 0 && game.client.template(Shelf.SPELLS, target.casting)?.name;
  return (
    <div class="stack">
      <Unit entity={target} label="Target">
        {!(flags & StatusBits.OBJECT) && (
          <Bar kind="health" part={health / 255}>
            {flags & StatusBits.DEAD ? "Dead" : `${Math.round(health / 2.55)}%`}
          </Bar>
        )}
        <small>
          {[`${distanceM(me, target).toFixed(0)} m`, rank !== "normal" && rank, casts].filter(Boolean).join(" · ")}
        </small>
      </Unit>
      {target.badge.character !== 0n && (
        <div class="row small">
          <Act
            on={() =>
              (game.errand = { goal: target, withinM: 2.5, deed: () => game.ask(throng.ProposeTrade, {}, target) })
            }
          >
            Trade
          </Act>
          <Act on={() => game.ask(throng.InviteToParty, { name })}>Invite</Act>
          <Act on={() => (game.draft = `/w "${name}" `)}>Whisper</Act>
          <Act on={() => game.client.send(throng.Duel, { rival: target.id })}>Duel</Act>
          <Act on={() => interact(game)}>Follow</Act>
        </div>
      )}
      <div class="auras">
        {target.conditions.filter(Boolean).map((condition) => (
          <Aura condition={condition} />
        ))}
      </div>
    </div>
  );
}

function Aura({
  condition,
  stacks = 1,
  remainingMs,
  isOwn,
}: Partial<throng.Affliction> & { condition: number; isOwn?: boolean }) {
  const { client } = useGame();
  const card = client.template(Shelf.CONDITIONS, condition);
  const cancel = () => isOwn && client.send(throng.CancelCondition, { condition });
  return (
    <button
      class={card?.details.harmful ? "cell broken" : "cell"}
      aria-label={card?.name}
      onClick={cancel}
      {...tipped(() => card && <SpellTip card={card} />)}
    >
      <Icon card={card} />
      <b>
        {stacks > 1 && `${stacks}× `}
        {remainingMs !== undefined && duration(remainingMs / 1000)}
      </b>
    </button>
  );
}

function Follower({
  name,
  entity,
  absence,
  children,
}: {
  name: string;
  entity?: Entity;
  absence?: string;
  children?: preact.ComponentChildren;
}) {
  const game = useGame();
  return (
    <div class="follower frame">
      <div onClick={() => (game.target = entity ?? game.target)}>
        <Bar kind="health" part={(entity?.status.health ?? 0) / 255}>
          {entity ? name : `${name}, ${absence}`}
        </Bar>
      </div>
      {children && <div class="row small">{children}</div>}
    </div>
  );
}

function Hireling({ contract, terms, entity, duty, order, stance }: throng.Mercenary) {
  const game = useGame();
  const { client } = game;
  const { ATTACK, FOLLOW, STAY } = throng.MercenaryOrder;
  const tell = (order: number) => () =>
    client.send(throng.OrderMercenary, { contract, order, target: game.target?.id });
  const name = game.title(Shelf.CREATURES, terms.creature);
  return (
    <Follower name={name} entity={client.entities.get(entity ?? 0n)} absence={throng.Duty.name(duty)}>
      <Act on={tell(ATTACK)}>attack</Act>
      <Act on={tell(order === STAY ? FOLLOW : STAY)}>{order === STAY ? "follow" : "stay"}</Act>
      <Act on={() => client.send(throng.SetStance, { contract, stance: (stance + 1) % throng.Stance.all.length })}>
        {throng.Stance.name(stance)}
      </Act>
      <Act
        on={() =>
          game.confirm(`Dismiss ${name}? Nothing is paid back.`, () => game.ask(throng.DismissMercenary, { contract }))
        }
      >
        dismiss
      </Act>
    </Follower>
  );
}
