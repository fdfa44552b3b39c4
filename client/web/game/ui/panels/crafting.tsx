// The recipes, those that can be made here and now first.

import { Area, Craft, ListRecipes, Recipes, Shelf, keyOf } from "throng-client";

import type { Game } from "../../game";
import { GoodRow } from "../goods";
import { Act, Empty, useGame, useOpening } from "../parts";
import { itemsIn } from "./bags";

interface Recipe {
  item: string;
  count: number;
  materials: { item: string; count: number }[];
  station?: string;
}

export const carried = (game: Game, template: string | number): number =>
  itemsIn(game, Area.BAGS).reduce((sum, item) => sum + (keyOf(item.template) === keyOf(template) ? item.count : 0), 0);

export function Crafting() {
  const game = useGame();
  const { client } = game;
  useOpening(() => game.ask(ListRecipes, {}));
  const recipes = (client.latest(Recipes)?.recipes ?? []).flatMap((key) => {
    const recipe = client.template(Shelf.RECIPES, key)?.details as Recipe | undefined;
    if (!recipe) return [];
    const isReady = recipe.materials.every(({ item, count }) => carried(game, item) >= count);
    return {
      key,
      isReady,
      rank: 2 * Number(isReady) + Number(keyOf(recipe.station ?? 0) === game.target?.kind),
      ...recipe,
    };
  });
  const craft = (recipe: number, station?: string) => {
    const [goal, deed] = [
      [...client.entities.values()].find(({ kind }) => station && kind === keyOf(station)),
      () => game.ask(Craft, { recipe, times: 1 }, goal),
    ];
    if (goal) game.errand = { goal, withinM: 2.2, deed };
    else void deed();
  };
  return (
    <ul>
      <Empty when={recipes.length === 0}>Nothing can be made in this world.</Empty>
      {recipes
        .sort((one, other) => other.rank - one.rank)
        .map(({ key, item, count, materials, station, isReady }) => {
          const needs = materials
            .map((it) => `${game.title(Shelf.ITEMS, it.item)} ${carried(game, it.item)}/${it.count}`)
            .join(", ");
          return (
            <GoodRow
              key={key}
              good={{ template: item, count }}
              note={station ? `${needs} · ${game.title(Shelf.OBJECTS, station)}` : needs}
            >
              <Act off={!isReady} on={() => craft(key, station)}>
                Make
              </Act>
            </GoodRow>
          );
        })}
    </ul>
  );
}
