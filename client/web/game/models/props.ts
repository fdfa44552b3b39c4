// Objects, by the ids of their templates and then by their types.

import { BONE, COAL, DARK_WOOD, Finish, GOLD, Limb, STEEL, STONE, type Shapes, type Triple, WOOD } from "./shapes";

const [METAL, GLOW, MASONRY] = [Finish.METAL, Finish.GLOW, Finish.MASONRY].map((finish) => ({ finish }));
const LYING = { turn: [0, 0, Math.PI / 2] as Triple };
const [IRON, COPPER] = [0x4b5058, 0xd9803f];

function table(it: Shapes): Shapes {
  it.pair((side) => it.box([0.1, 0.75, 0.6], [0.55 * side, 0.375, 0], DARK_WOOD));
  return it.box([1.4, 0.09, 0.75], [0, 0.8, 0], WOOD);
}

function vein(it: Shapes, ore: number): void {
  it.lump([0.75, 0.6, 0.65], [0, 0.25, 0], STONE, { shade: 0.6 }).lump([0.4, 0.35, 0.4], [0.55, 0.1, 0.3], STONE, {
    shade: 0.5,
  });
  for (let turn = 0; turn < 6; turn += 0.9)
    it.lump([0.13, 0.25, 0.13], [0.42 * Math.sin(turn), 0.55, 0.38 * Math.cos(turn)], ore, {
      ...METAL,
      turn: [0.7, turn, 0],
    });
}

function fire(it: Shapes): Shapes {
  for (let turn = 0; turn < 6.2; turn += 0.8)
    it.lump([0.13, 0.1, 0.13], [0.42 * Math.sin(turn), 0.05, 0.42 * Math.cos(turn)], STONE);
  return it.rod([0.25, 0, 0.45, 5], [0, 0.2, 0], 0xff8a2a, GLOW);
}

export const props: Record<string, (shapes: Shapes) => void> = {
  anvil(it) {
    it.rod([0.4, 0.34, 0.45, 8], [0, 0.22, 0], DARK_WOOD).rod([0.28, 0.14, 0.22, 4], [0, 0.56, 0], IRON, METAL);
    it.box([0.6, 0.16, 0.26], [0, 0.74, 0], IRON, METAL).rod([0.1, 0, 0.32, 5], [-0.45, 0.75, 0], IRON, {
      ...METAL,
      ...LYING,
    });
  },
  sawhorse(it) {
    it.pair((end) =>
      it.pair((side) => it.box([0.07, 1.1, 0.07], [0.45 * end, 0.48, 0], WOOD, { turn: [0.5 * side, 0, 0] })),
    );
    it.rod([0.15, 0.15, 1.6], [0, 0.82, 0], DARK_WOOD, LYING);
  },
  loom(it) {
    it.pair((side) =>
      it
        .box([0.09, 1.6, 0.3], [0.6 * side, 0.8, 0], WOOD)
        .rod([0.05, 0.05, 1.35], [0, 0.95 + 0.55 * side, 0], DARK_WOOD, LYING),
    );
    it.box([1, 0.6, 0.02], [0, 0.72, 0], 0xb8413a).box([1, 0.48, 0.01], [0, 1.26, 0], BONE);
  },
  still(it) {
    fire(it).ball([0.36, 0.36, 0.36], [0, 0.7, 0], COPPER, METAL).rod([0.16, 0.04, 0.5], [0, 1.2, 0], COPPER, METAL);
    it.rod([0.025, 0.025, 1.25], [0.33, 0.92, 0], COPPER, { ...METAL, turn: [0, 0, 0.58] }).ball(
      [0.16, 0.2, 0.16],
      [0.68, 0.2, 0],
      0x63e08a,
      GLOW,
    );
  },
  gem_wheel: (it) =>
    table(it)
      .rod([0.28, 0.28, 0.1, 12], [-0.25, 1.1, 0], STONE, LYING)
      .lump([0.09, 0.12, 0.09], [0.35, 0.96, 0], 0xff4f7b, GLOW),
  rune_altar: (it) =>
    it
      .rod([0.6, 0.45, 0.7, 6], [0, 0.35, 0], STONE, MASONRY)
      .rod([0.65, 0.65, 0.12, 6], [0, 0.76, 0], STONE)
      .lump([0.16, 0.3, 0.16], [0, 1.25, 0], 0xb07cff, GLOW),
  cooking_pot: (it) =>
    fire(it).ball([0.36, 0.28, 0.36], [0, 0.58, 0], COAL, METAL).rod([0.28, 0.28, 0.05, 9], [0, 0.82, 0], 0xc98a3a),
  workbench: (it) =>
    table(it)
      .box([0.2, 0.18, 0.2], [0.5, 0.93, 0.2], STEEL, METAL)
      .box([0.6, 0.05, 0.2], [-0.2, 0.87, 0], DARK_WOOD, { turn: [0, 0.4, 0] }),
  notice_board(it) {
    it.pair((side) =>
      it
        .box([0.12, 2, 0.12], [0.75 * side, 1, 0], DARK_WOOD)
        .box([1.9, 0.05, 0.42], [0, 2.08, 0.17 * side], 0x8a3f2c, { turn: [0.55 * side, 0, 0] }),
    );
    it.box([1.45, 0.95, 0.06], [0, 1.35, 0], WOOD);
    for (const x of [-0.45, 0, 0.42])
      it.box([0.3, 0.42, 0.08], [x, 1.35 + 0.2 * Math.sin(9 * x), 0], BONE, { turn: [0, 0, 0.3 * x] });
  },
  copper_vein: (it) => vein(it, COPPER),
  silver_vein: (it) => vein(it, 0xe8eef5),
  herb(it) {
    for (let turn = 0; turn < 6; turn += 1.05) {
      it.lump([0.09, 0.34, 0.04], [0.16 * Math.sin(turn), 0.26, 0.16 * Math.cos(turn)], 0x2f8f5a, {
        turn: [0.5, turn, 0],
      });
      it.lump([0.06, 0.06, 0.06], [0.16 * Math.cos(turn), 0.62, 0.16 * Math.sin(turn)], 0xe08cff, GLOW);
    }
  },
  carcass(it) {
    it.ball([0.6, 0.2, 0.35], [0, 0.1, 0], 0x7a4a30).lump([0.2, 0.14, 0.14], [0.72, 0.1, 0.1], BONE);
    for (const x of [-0.2, -0.05, 0.1, 0.25])
      it.rod([0.025, 0.01, 0.4, 4], [x, 0.36, 0.1], BONE, { turn: [-0.4, 0, 0] });
  },
  fishing_spot: (it) =>
    it
      .rod([0.05, 0.05, 3.4], [0, 1.5, 0], DARK_WOOD)
      .rod([0.3, 0, 0.5, 3, 0.1], [0.2, 3, 0], 0xd8483a, { turn: [0, 0, -Math.PI / 2] }),
  fallen_oak: (it) =>
    it
      .rod([0.4, 0.3, 2.8], [0, 0.32, 0], DARK_WOOD, LYING)
      .rod([0.1, 0.04, 0.9, 5], [-0.5, 0.85, 0.1], DARK_WOOD, { turn: [0.3, 0, 0.5] }),
  rune_stone(it) {
    it.rod([0.6, 0.35, 2.1, 5, 0.5], [0, 1, 0], STONE, { shade: 0.6 });
    for (const y of [0.7, 1.1, 1.5])
      it.box([0.28, 0.05, 0.52 - 0.08 * y], [0, y, 0], 0x6fd8ff, { ...GLOW, turn: [0, 0, Math.sin(9 * y)] });
  },
  chest(it) {
    it.box([1, 0.45, 0.62], [0, 0.23, 0], DARK_WOOD).pair((side) =>
      it.box([0.08, 0.46, 0.65], [0.33 * side, 0.23, 0], GOLD, METAL),
    );
    it.within([0, 0.46, 0], { limb: [Limb.LEFT_ARM, [0, 0.46, -0.31]] }, () =>
      it.box([1.04, 0.2, 0.66], [0, 0.1, 0], WOOD).box([0.14, 0.2, 0.04], [0, 0.02, 0.34], GOLD, METAL),
    );
  },
  portal(it) {
    it.pair((side) => it.box([0.5, 3, 0.6], [1.45 * side, 1.5, 0], STONE, MASONRY));
    it.box([3.7, 0.5, 0.75], [0, 3.2, 0], STONE, MASONRY).box([2.4, 3, 0.05], [0, 1.5, 0], 0x6a45d8, GLOW);
  },
  /** A metre wide, to be stretched over its barrier. */
  door(it) {
    for (let x = -0.45; x < 0.5; x += 0.1) it.box([0.025, 3, 0.1], [x, 1.5, 0], IRON, METAL);
    for (const y of [0.5, 1.5, 2.5]) it.box([1, 0.12, 0.14], [0, y, 0], IRON, METAL);
  },
  crate: (it) =>
    it
      .box([0.8, 0.8, 0.8], [0, 0.4, 0], WOOD)
      .pair((end) => it.box([0.86, 0.12, 0.86], [0, 0.4 + 0.35 * end, 0], DARK_WOOD)),
};
