// What an entity looks like: the glTF file that its template names, or else a model made in code.

import { type Card, type Creation, type Entity, type Session, Shelf, StatusBits } from "throng-client";

import { beasts } from "./beasts";
import { optionsOf } from "./person";
import { props } from "./props";
import { dice } from "./shapes";

export interface Guise {
  /** One that is made in code. It also stands in while `asset` loads. */
  model: string;
  asset?: string;
  /** Cloth, skin and hair. */
  tints: number[];
  options: number;
  /** Factors for its width and its height. */
  scale: number[];
  heightM: number;
}

type Outfit = [options: string, cloth: number, skin?: number, hair?: number, scale?: number[]];
type Coat = [model: string, skin: number, hair: number, heightM: number];

const SKINS: Record<string, number> = {
  tan: 0xe0ac80,
  pale: 0xf6d7bf,
  olive: 0xc79c68,
  brown: 0x9a6642,
  dark: 0x65412b,
};
const HAIRS: Record<string, number> = {
  brown: 0x5a3720,
  black: 0x1f1b1d,
  fair: 0xe0bd68,
  red: 0xb04a22,
  grey: 0xbdbdbd,
};
const BUILDS: Record<string, number> = { slight: 0.9, broad: 1.14 };
const DYES = [0xa83a34, 0x3b62a8, 0x3f7d48, 0x7a4a9c, 0xc28a2c, 0x2f8486];

const CLASSES: Record<string, Outfit> = {
  warrior: ["plates cape sword", 0xb03630],
  mage: ["robe hat staff", 0x4a55c4],
  ranger: ["cape bow", 0x4a8a45],
  priest: ["robe staff", 0xefe8d6],
};
const RACES: Record<string, [options: string, scale: number[]]> = {
  elf: ["ears", [0.94, 1.06]],
  dwarf: ["beard", [1.18, 0.78]],
};

const PEOPLE: Record<string, Outfit> = {
  guard: ["helm plates sword shield", 0x2f5ba8],
  arms_trainer: ["short beard plates sword cape", 0x2f5ba8],
  magic_trainer: ["long robe hat staff", 0x7a3f9c, undefined, 0xcfcfcf],
  stable_master: ["short apron", 0x7d8a3c],
  banker: ["beard robe", 0x1f6b52, undefined, 0xcfcfcf, [1.2, 0.95]],
  smith: ["braided apron maul", 0x8a4526, undefined, 0xb04a22, [1.12, 1]],
  grocer: ["short apron", 0xc9902e],
  auctioneer: ["long robe", 0xa8305e],
  warden: ["braided plates cape sword", 0x1f7a8a, undefined, 0xe0bd68],
  fisher: ["beard hood", 0x5d7f96, undefined, 0xcfcfcf],
  broker: ["beard cape plates maul", 0x3a3a44],
  shieldbearer: ["helm plates sword shield", 0x8a6a2c],
  field_medic: ["hood robe staff", 0xdfe8e0],
  bandit: ["hood sword", 0x6a2a2a],
  goblin: ["ears tusks sword", 0x6b4a2c, 0x79a844, 0, [0.85, 0.68]],
  goblin_shaman: ["ears tusks robe staff", 0x8a3a6a, 0x79a844, 0, [0.85, 0.7]],
  ogre: ["tusks maul", 0x6b4a2c, 0x9aa06a, 0, [2.2, 1.75]],
  imp: ["ears tusks", 0x3a1c1c, 0xd9482e, 0, [0.55, 0.5]],
  skeleton: ["bones sword", 0, 0, 0xff5a3a],
  crypt_lord: ["bones crown cape sword", 0x4a2470, 0, 0x6fffc8, [1.45, 1.4]],
};

const BEASTS: Record<string, Coat> = {
  wolf: ["wolf", 0x7b7f88, 0xc9c9c9, 1.05],
  hound: ["wolf", 0x9a6236, 0xe0c9a0, 1.05],
  rabbit: ["rabbit", 0xc9b08e, 0xffffff, 0.65],
  deer: ["deer", 0xb57a42, 0xf0e2c8, 1.8],
  boar: ["boar", 0x5a4032, 0xb08878, 0.95],
  spider: ["spider", 0x3a2f45, 0xe03a3a, 1.05],
  horse: ["horse", 0x8a5530, 0x2f221b, 1.9],
  griffin: ["griffin", 0xc99a4e, 0xf5efe0, 1.9],
};

export const SADDLE_M = 0.62;

function dressed([words, cloth, skin, hair, scale = [1, 1]]: Outfit, roll: () => number): Guise {
  const any = (table: Record<string, number>) => Object.values(table)[Math.floor(roll() * 5)];
  const options = optionsOf(words.includes("bones") ? words : `flesh ${words}`);
  const heightM = (words.includes("hat") ? 2.2 : 1.9) * scale[1];
  return { model: "person", tints: [cloth, skin ?? any(SKINS), hair ?? any(HAIRS)], options, scale, heightM };
}

/** `gear` is what a character holds and wears, as options. Without it, it has what is usual for its class. */
export function characterGuise(race: string, calling: string, features: Record<string, string>, gear?: string): Guise {
  const [[usual, cloth], [traits, [wide, tall]]] = [
    own(CLASSES, calling) ?? ["", DYES[1]],
    own(RACES, race) ?? ["", [1, 1]],
  ];
  const worn = gear === undefined ? usual : `${usual.replace(/sword|bow|staff/, "")} ${gear}`;
  const scale = [wide * (BUILDS[features.build] ?? 1), tall];
  const words = `${worn.includes("hat") ? worn.replace("helm", "") : worn} ${traits} ${features.hair ?? "short"}`;
  return dressed([words, cloth, SKINS[features.skin], HAIRS[features.hair_colour], scale], dice(0));
}

/** A creature's, an object's or a mount's. */
export function templateGuise({ id, key, model, details }: Card, isObject: boolean, seed = 0): Guise {
  const [roll, coat, asset] = [dice(key, seed), own(BEASTS, id), model || undefined];
  if (isObject) {
    const made = [id, String(details.type)].find((name) => own(props, name)) ?? "crate";
    return {
      model: made,
      asset,
      tints: [0, 0, 0],
      options: 0,
      scale: [1, 1],
      heightM: made === "notice_board" ? 2.3 : 1.4,
    };
  }
  if (coat && beasts[coat[0]])
    return { model: coat[0], asset, tints: [0, coat[1], coat[2]], options: 0, scale: [1, 1], heightM: coat[3] };
  const stranger = (): Outfit => [
    `short ${Object.values(CLASSES)[Math.floor(roll() * 4)][0]}`,
    DYES[Math.floor(roll() * DYES.length)],
  ];
  return { ...dressed(own(PEOPLE, id) ?? stranger(), roll), asset };
}

/** There is none while a template is on its way, and for what cannot be seen. */
export function guiseOf(session: Session, creation: Creation, entity: Entity): Guise | undefined {
  if (entity.kind !== 0) {
    const isObject = Boolean(entity.status.flags & StatusBits.OBJECT);
    const card = session.template(isObject ? Shelf.OBJECTS : Shelf.CREATURES, entity.kind);
    if (card === null) return dressed(["short", DYES[entity.kind % DYES.length]], dice(entity.kind));
    return card && card.details.type !== "trigger"
      ? templateGuise(card, isObject, Number(entity.id & 0xffffffn))
      : undefined;
  }
  const { look, gear, badge } = entity;
  const [race, calling] = [session.template(Shelf.RACES, look.race), session.template(Shelf.CLASSES, look.class)];
  const features = Object.fromEntries(
    creation.features.map(({ id, slot, options }) => [id, options[look.appearance[slot]]]),
  );
  const [weapon, offHand, head] = gear.map((key) => session.template(Shelf.ITEMS, key)?.id ?? "");
  const held = /bow/.test(weapon)
    ? "bow"
    : /wand|staff/.test(weapon)
      ? "staff"
      : /maul|hammer/.test(weapon)
        ? "maul"
        : weapon && "sword";
  const worn = `${held} ${offHand && "shield"} ${/crown/.test(head) ? "crown" : head && "helm"}`;
  const guise = characterGuise(race?.id ?? "", calling?.id ?? "", features, badge.character ? worn : undefined);
  // Visitors are all alike, so their clothes are not.
  if (!badge.character) guise.tints[0] = DYES[Math.floor(dice(Number(entity.id & 0xffffffn))() * DYES.length)];
  return { ...guise, asset: race?.model || undefined };
}

/** Ids come from the world, and may be `constructor`. */
function own<T>(table: Record<string, T>, id: string): T | undefined {
  return Object.hasOwn(table, id) ? table[id] : undefined;
}
