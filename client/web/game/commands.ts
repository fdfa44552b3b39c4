// What a line that starts with a slash does in the chat, and any line in the console.

import * as throng from "throng-client";

import { findByName, interact } from "./deeds";
import type { Game } from "./game";
import { distanceM } from "./standing";
import { SPECS, isVariable, setVariable, variables } from "./variables";

type Print = (text: string) => void;
type Command = [usage: string, run: (game: Game, rest: string, print: Print) => unknown];

/** The first word, or what is in quotes, and the rest. */
function split(text: string): [string, string] {
  const [, quoted, word, rest] = /^\s*(?:"([^"]*)"|(\S*))\s*(.*)$/s.exec(text)!;
  return [quoted ?? word, rest.trim()];
}

const speak = (room: number): Command => ["TEXT", (game, text) => game.ask(throng.Say, { room, to: "", text })];
const address = (room: number): Command => [
  "NAME TEXT",
  (game, rest) => game.ask(throng.Say, { room, to: split(rest)[0], text: split(rest)[1] }),
];
const naming = (type: throng.wire.Request<{ name: string }>): Command => [
  "NAME",
  (game, name) => game.ask(type, { name: name || (game.target ? game.nameOf(game.target) : "") }),
];

function set(_: Game, rest: string, print: Print): void {
  const [name, value] = split(rest);
  const problem = name && (value || !isVariable(name)) && setVariable(name, value);
  if (problem) return print(problem);
  for (const each of Object.keys(SPECS).filter(isVariable))
    if (!name || each === name) print(`${each} = ${JSON.stringify(variables[each])}: ${SPECS[each][1]}`);
}

function who(game: Game, _: string, print: Print): void {
  const { me, entities } = game.client;
  const players = me
    ? [me, ...entities.values()]
        .filter(({ kind }) => kind === 0)
        .sort((one, other) => distanceM(me, one) - distanceM(me, other))
    : [];
  for (const it of players.slice(0, 20))
    print(`${game.nameOf(it) || "…"}, level ${it.status.level}, at ${it.pose.x.toFixed(1)} ${it.pose.y.toFixed(1)}`);
}

const COMMANDS: Record<string, Command> = {
  say: speak(throng.Room.NEARBY),
  zone: speak(throng.Room.ZONE),
  party: speak(throng.Room.PARTY),
  guild: speak(throng.Room.GUILD),
  whisper: address(throng.Room.WHISPER),
  channel: address(throng.Room.CHANNEL),
  join: naming(throng.JoinChannel),
  leave: naming(throng.LeaveChannel),
  invite: naming(throng.InviteToParty),
  friend: naming(throng.Befriend),
  ignore: naming(throng.Ignore),
  target: [
    "NAME",
    (game, name, print) => (game.target = findByName(game, name) ?? (print(`You see no "${name}".`), game.target)),
  ],
  interact: ["", (game) => interact(game)],
  emote: ["ID", (game, id) => game.client.send(throng.Emote, { emote: throng.keyOf(id) })],
  yield: ["", (game) => game.client.send(throng.Duel, {})],
  enlist: [
    "[BATTLEGROUND]",
    (game, id) => game.client.send(throng.Enlist, { battleground: id ? throng.keyOf(id) : undefined }),
  ],
  reset: ["DUNGEON", (game, id) => game.client.send(throng.ResetDungeon, { map: throng.keyOf(id) })],
  who: ["", who],
  set: ["[NAME [VALUE]]", set],
  unset: [
    "NAME",
    (game, name, print) => [setVariable(name)].map((problem) => (problem ? print(problem) : set(game, name, print))),
  ],
  logout: ["", (game) => game.client.close()],
  help: ["", (_, __, print) => Object.entries(COMMANDS).forEach(([name, [usage]]) => print(`${name} ${usage}`))],
};

const SHORT = new Map(Object.entries({ s: "say", z: "zone", p: "party", g: "guild", w: "whisper", c: "channel" }));
const EMOTES = ["wave", "bow", "cheer", "dance"];

/** Says whether there is such a command. */
export function runCommand(game: Game, line: string, print: Print): boolean {
  const [word, rest] = split(line);
  const name = SHORT.get(word.toLowerCase()) ?? word.toLowerCase();
  if (EMOTES.includes(name)) return runCommand(game, `emote ${name}`, print);
  if (Object.hasOwn(COMMANDS, name)) COMMANDS[name][1](game, rest, print);
  return Object.hasOwn(COMMANDS, name);
}

/** Any other command goes to the server, whose scripts and game masters have their own. */
export function enterChat(game: Game, text: string): void {
  if (text.startsWith("/") && runCommand(game, text.slice(1), (line) => game.journal.add("notice", line))) return;
  void game.ask(throng.Say, { room: throng.Room.NEARBY, to: "", text });
}
