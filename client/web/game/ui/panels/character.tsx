// The character sheet, with the equipment.

import { Area, Sheet, Shelf, Shift, Skills, SpendPoints } from "throng-client";

import { GoodRow } from "../goods";
import { Act, Empty, type Nested, useGame } from "../parts";
import { statName } from "../tips";
import { itemsIn } from "./bags";

/** The stats that are shown as percentages, by their places in a sheet. */
const SHARES = {
  speed: 6,
  evasion: 7,
  block: 8,
  armour: 9,
  magic_resistance: 10,
  critical_chance: 11,
  damage: 12,
  healing: 13,
};

const Fact = ({ name, children }: Nested & { name: string }) => (
  <div class="row">
    <span class="grow dim">{name}</span>
    {children}
  </div>
);

const percent = (millionths: number | bigint) => `${Math.round(Number(millionths) / 1e4)}%`;

export function Character() {
  const game = useGame();
  const { client } = game;
  const [sheet, worn, look] = [client.latest(Sheet), itemsIn(game, Area.WORN), client.me?.look];
  if (!sheet || !look) return null;
  return (
    <>
      <p class="prose">{`${client.character?.name}, level ${sheet.level} ${game.title(Shelf.RACES, look.race)} ${game.title(Shelf.CLASSES, look.class)}`}</p>
      <h3>Equipment</h3>
      <ul>
        {worn.map((item) => (
          <GoodRow good={item} note={game.title(Shelf.SLOTS, item.place.slot)}>
            <Act on={() => game.ask(Shift, { lot: { item: item.id, count: 0 }, area: Area.BAGS })}>Take off</Act>
          </GoodRow>
        ))}
      </ul>
      <Empty when={worn.length === 0}>You wear nothing.</Empty>
      <h3>Attributes{sheet.points > 0 && `: ${sheet.points} points to spend`}</h3>
      <div class="facts small">
        {sheet.attributes.map(({ key, value }) => (
          <Fact name={game.title(Shelf.ATTRIBUTES, key)}>
            {value}
            {sheet.points > 0 && <Act on={() => client.send(SpendPoints, { attribute: key, points: 1 })}>+</Act>}
          </Fact>
        ))}
      </div>
      <h3>Combat</h3>
      <div class="facts">
        {Object.entries(SHARES).map(([name, place]) => (
          <Fact name={statName(name)}>{percent(sheet.stats[place])}</Fact>
        ))}
        {sheet.resistances.map(
          ({ key, value }) =>
            value !== 0 && <Fact name={`Resist ${game.title(Shelf.DAMAGE_KINDS, key)}`}>{percent(value)}</Fact>,
        )}
      </div>
      {client.latest(Skills)?.skills.length ? <h3>Skills</h3> : null}
      <div class="facts">
        {client.latest(Skills)?.skills.map(({ key, value }) => (
          <Fact name={game.title(Shelf.SKILLS, key)}>{value}</Fact>
        ))}
      </div>
    </>
  );
}
