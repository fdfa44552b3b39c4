// The guild: its members, its wars and its bank.

import * as throng from "throng-client";
import { type Entity, PermissionsBits } from "throng-client";

import { Cell } from "../goods";
import { Act, Amount, Form, Gold, useGame, useOpening } from "../parts";
import { ByName, Person } from "./social";

export function Guild() {
  const game = useGame();
  const { client } = game;
  const guild = client.latest(throng.GuildMembership);
  useOpening(() => guild?.guild && game.ask(throng.ListGuild, {}), guild);
  if (!guild?.guild) {
    return (
      <>
        <p class="prose">You are in no guild. Be invited to one, or found your own for a fee.</p>
        <ByName type={throng.FoundGuild}>Found</ByName>
      </>
    );
  }
  const may = (permission: number) => guild.rank === 0 || Boolean(guild.ranks[guild.rank].permissions & permission);
  const disband = () => game.confirm(`Disband ${guild.name}?`, () => game.ask(throng.DisbandGuild, {}));
  return (
    <ul class="stack">
      <h3>{guild.name}</h3>
      {guild.notice && <p class="prose">{guild.notice}</p>}
      {client.latest(throng.GuildRoster)?.members.map(({ character, rank, name, isOnline }) => (
        <Person name={name} isOnline={isOnline} note={guild.ranks[rank]?.name}>
          {may(PermissionsBits.PROMOTE) && rank > guild.rank + 1 && (
            <Act on={() => game.ask(throng.AssignRank, { character, rank: rank - 1 })}>Promote</Act>
          )}
          {guild.rank === 0 && rank === 1 && (
            <Act
              on={() => game.confirm(`Hand the guild to ${name}?`, () => game.ask(throng.HandOverGuild, { character }))}
            >
              Hand over
            </Act>
          )}
          {may(PermissionsBits.PROMOTE) && rank > guild.rank && rank + 1 < guild.ranks.length && (
            <Act on={() => game.ask(throng.AssignRank, { character, rank: rank + 1 })}>Demote</Act>
          )}
          {may(PermissionsBits.KICK) && rank > guild.rank && (
            <Act on={() => game.ask(throng.KickFromGuild, { character })}>Remove</Act>
          )}
        </Person>
      ))}
      {may(PermissionsBits.INVITE) && <ByName type={throng.InviteToGuild}>Invite</ByName>}
      {may(PermissionsBits.NOTICE) && (
        <Form row submit={(field) => game.ask(throng.SetNotice, { notice: field("notice") })}>
          <input name="notice" placeholder="Notice" aria-label="Notice" autocomplete="off" />
          <button>Post</button>
        </Form>
      )}
      <h3>Wars</h3>
      {client.latest(throng.Wars)?.wars.map(({ id: war, state, attacker, defender, scores }) => (
        <Person
          isOnline
          name={`${attacker.name} against ${defender.name}`}
          note={`${throng.WarState.text(state)}, ${scores.join(" to ")}`}
        >
          {state === throng.WarState.DECLARED && defender.guild === guild.guild && (
            <Act on={() => game.ask(throng.AcceptWar, { war })}>Accept</Act>
          )}
          <Act on={() => game.ask(throng.EndWar, { war })}>End</Act>
        </Person>
      ))}
      {may(PermissionsBits.WAR) && (
        <Form row submit={(field) => game.ask(throng.DeclareWar, { guild: field("guild") })}>
          <input name="guild" placeholder="Guild" aria-label="Guild" autocomplete="off" required />
          <button>Declare war</button>
        </Form>
      )}
      {guild.rank === 0 ? (
        <Act on={disband}>Disband</Act>
      ) : (
        <Act on={() => game.ask(throng.LeaveGuild, {})}>Leave the guild</Act>
      )}
    </ul>
  );
}

export function GuildVault({ host }: { host: Entity }) {
  const game = useGame();
  const bank = game.client.latest(throng.GuildBank);
  const move = (field: (name: string) => string) =>
    game.ask(field("way") ? throng.WithdrawFromGuild : throng.DepositInGuild, { gold: BigInt(field("gold")) }, host);
  const take = (item: bigint) => game.ask(throng.WithdrawFromGuild, { gold: 0n, lot: { item, count: 0 } }, host);
  return (
    <>
      <div class="cells">
        {bank?.items.map((item) => (
          <Cell good={item} on={() => take(item.id)} />
        ))}
      </div>
      <Gold amount={bank?.gold} />
      <Form row submit={move}>
        <Amount name="gold" label="Gold" required />
        <button>Deposit</button>
        <button name="way" value="out">
          Withdraw
        </button>
      </Form>
    </>
  );
}
