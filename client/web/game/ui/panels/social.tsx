// The party, friends, and those who are ignored.

import * as throng from "throng-client";

import { Act, Empty, Form, type Nested, useGame } from "../parts";

/** A form that makes a request of a character's name. */
export function ByName({ type, children }: Nested & { type: throng.wire.Request<{ name: string }> }) {
  const game = useGame();
  return (
    <Form row submit={(field) => game.ask(type, { name: field("name") })}>
      <input name="name" placeholder="Name" aria-label="Name" autocomplete="off" required />
      <button>{children}</button>
    </Form>
  );
}

export function Person({
  name,
  isOnline,
  note,
  children,
}: Nested & { name: string; isOnline?: boolean; note?: string | false }) {
  return (
    <li class="small">
      <span class={isOnline ? "grow online" : "grow dim"}>
        {name}
        {note && <small>{note}</small>}
      </span>
      {children}
    </li>
  );
}

export function Social() {
  const game = useGame();
  const { client } = game;
  const [party, friends, ignored] = [
    client.latest(throng.PartyRoster),
    client.latest(throng.Friends)?.friends ?? [],
    client.latest(throng.Ignored)?.outcasts ?? [],
  ];
  const leads = party?.leader === client.character?.id;
  return (
    <ul class="stack">
      <h3>{party?.isRaid ? "Raid" : "Party"}</h3>
      {party?.members.map(({ character, ...member }) => (
        <Person {...member} note={character === party.leader && "leader"}>
          {leads && character !== party.leader && (
            <Act on={() => game.ask(throng.PassLead, { character })}>Make leader</Act>
          )}
          {leads && character !== party.leader && (
            <Act on={() => game.ask(throng.KickFromParty, { character })}>Remove</Act>
          )}
        </Person>
      ))}
      <ByName type={throng.InviteToParty}>Invite</ByName>
      {party?.party ? (
        <div class="row small">
          <Act
            off={!leads}
            on={() => game.ask(throng.SetLootMode, { mode: (party.lootMode + 1) % throng.LootMode.all.length })}
          >
            Loot: {throng.LootMode.text(party.lootMode)}
          </Act>
          <Act off={!leads} on={() => game.ask(throng.ConvertParty, { isRaid: !party.isRaid })}>
            {party.isRaid ? "Make a party" : "Make a raid"}
          </Act>
          <Act on={() => game.ask(throng.LeaveParty, {})}>Leave</Act>
        </div>
      ) : null}
      <h3>Friends</h3>
      <Empty when={friends.length === 0}>None yet.</Empty>
      {friends.map(({ character, tie, name, isOnline }) => (
        <Person name={name} isOnline={isOnline} note={tie !== throng.Tie.FRIEND && throng.Tie.text(tie)}>
          {tie === throng.Tie.ASKING && <Act on={() => game.ask(throng.Befriend, { name })}>Accept</Act>}
          <Act on={() => game.ask(throng.Unfriend, { character })}>Remove</Act>
        </Person>
      ))}
      <ByName type={throng.Befriend}>Befriend</ByName>
      <h3>Ignored</h3>
      {ignored.map(({ character, name }) => (
        <Person name={name}>
          <Act on={() => game.ask(throng.Unignore, { character })}>Forgive</Act>
        </Person>
      ))}
      <ByName type={throng.Ignore}>Ignore</ByName>
    </ul>
  );
}
