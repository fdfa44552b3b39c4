// Everybody who walks on two legs: one model, whose options are switched on for each instance.

import {
  BONE,
  CLOTH,
  COAL,
  DARK_WOOD,
  Finish,
  GOLD,
  HAIR,
  LEATHER,
  Limb,
  type Manner,
  SKIN,
  STEEL,
  type Shapes,
  WOOD,
} from "./shapes";

const OPTIONS = [
  ...["flesh", "bones", "short", "long", "braided", "beard", "ears", "tusks"],
  ...["helm", "hood", "hat", "crown", "robe", "plates", "cape", "apron"],
  ...["sword", "bow", "staff", "maul", "shield"],
];

/** The bits of the options in a list of words. */
export function optionsOf(words: string): number {
  return OPTIONS.reduce((bits, name, place) => (words.split(" ").includes(name) ? bits | (1 << place) : bits), 0);
}

const METAL = { finish: Finish.METAL };

export function person(shapes: Shapes): void {
  const option = (name: string, draw: () => void, manner: Manner = {}) =>
    shapes.within([0, 0, 0], { option: optionsOf(name), ...manner }, draw);
  const arm = (side: number): Manner => ({ limb: [side > 0 ? Limb.LEFT_ARM : Limb.RIGHT_ARM, [0, 1.3, 0]] });
  const leg = (side: number): Manner => ({ limb: [side > 0 ? Limb.LEFT_LEG : Limb.RIGHT_LEG, [0, 0.78, 0]] });

  option("flesh", () => {
    shapes.rod([0.21, 0.28, 0.46, 8, 0.66], [0, 1.13, 0], CLOTH).rod([0.28, 0.1, 0.08, 8, 0.66], [0, 1.4, 0], CLOTH);
    shapes.rod([0.27, 0.21, 0.24, 8, 0.72], [0, 0.76, 0], CLOTH, { shade: 0.75 });
    shapes
      .rod([0.225, 0.225, 0.08, 8, 0.72], [0, 0.9, 0], LEATHER)
      .box([0.08, 0.08, 0.03], [0, 0.9, 0.155], GOLD, METAL);
    shapes
      .ball([0.19, 0.205, 0.19], [0, 1.61, 0.01], SKIN)
      .lump([0.03, 0.04, 0.04], [0, 1.58, 0.2], SKIN, { shade: 0.85 });
    shapes.pair((side) => shapes.box([0.035, 0.055, 0.03], [0.075 * side, 1.63, 0.18], COAL));
  });
  option("bones", () => {
    shapes.ball([0.16, 0.17, 0.17], [0, 1.63, 0], BONE).box([0.15, 0.08, 0.13], [0, 1.47, 0.06], BONE);
    shapes.rod([0.03, 0.03, 0.75, 4], [0, 1.15, -0.04], BONE).rod([0.1, 0.19, 0.14, 6, 0.6], [0, 0.8, 0], BONE);
    for (const [radius, y] of [
      [0.25, 1.35],
      [0.21, 1.25],
      [0.18, 1.16],
      [0.14, 1.07],
    ])
      shapes.rod([radius, radius, 0.04, 6, 0.6], [0, y, 0], BONE);
    shapes.pair((side) => shapes.lump([0.04, 0.04, 0.03], [0.065 * side, 1.63, 0.15], HAIR, { finish: Finish.GLOW }));
  });
  shapes.pair((side) => {
    const [hip, hand] = [0.115 * side, 0.34 * side];
    option(
      "flesh",
      () => {
        shapes
          .rod([0.075, 0.105, 0.48, 6], [hip, 0.54, 0], 0x4a4238)
          .rod([0.075, 0.095, 0.3, 6], [hip, 0.2, 0], LEATHER);
        shapes.box([0.14, 0.1, 0.26], [hip, 0.05, 0.045], LEATHER, { shade: 0.8 });
      },
      leg(side),
    );
    option(
      "flesh",
      () => {
        shapes.rod([0.065, 0.09, 0.36, 6], [0.315 * side, 1.19, 0], CLOTH, { turn: [0, 0, 0.14 * side], shade: 0.85 });
        shapes.rod([0.055, 0.07, 0.2, 6], [hand, 0.94, 0], LEATHER).lump([0.07, 0.08, 0.07], [hand, 0.8, 0.01], SKIN);
      },
      arm(side),
    );
    option(
      "bones",
      () => shapes.rod([0.03, 0.04, 0.76, 4], [hip, 0.4, 0], BONE).box([0.08, 0.04, 0.2], [hip, 0.02, 0.05], BONE),
      leg(side),
    );
    option(
      "bones",
      () => shapes.rod([0.025, 0.035, 0.58, 4], [0.3 * side, 1.07, 0], BONE, { turn: [0, 0, 0.16 * side] }),
      arm(side),
    );
    option("plates", () => shapes.lump([0.15, 0.11, 0.15], [0.3 * side, 1.37, 0], STEEL, METAL), arm(side));
    option("ears", () =>
      shapes.rod([0.05, 0, 0.22, 4], [0.25 * side, 1.66, -0.02], SKIN, { turn: [-0.3, 0, -1.15 * side] }),
    );
    option("tusks", () => shapes.rod([0.022, 0, 0.11, 4], [0.08 * side, 1.54, 0.18], BONE));
  });

  const crop = () => shapes.ball([0.205, 0.17, 0.205], [0, 1.69, -0.025], HAIR);
  option("short", crop);
  option("long", () => crop().rod([0.2, 0.17, 0.38, 6, 0.6], [0, 1.49, -0.11], HAIR));
  option("braided", () => crop().rod([0.03, 0.075, 0.55, 5], [0, 1.38, -0.23], HAIR, { turn: [0.12, 0, 0] }));
  option("beard", () => shapes.rod([0.04, 0.16, 0.32, 6, 0.6], [0, 1.39, 0.15], HAIR));
  option("helm", () =>
    shapes.ball([0.215, 0.17, 0.22], [0, 1.71, -0.01], STEEL, METAL).box([0.04, 0.13, 0.32], [0, 1.9, -0.03], CLOTH),
  );
  option(
    "hood",
    () =>
      shapes.ball([0.235, 0.25, 0.22], [0, 1.64, -0.06], CLOTH).rod([0.32, 0.14, 0.16, 8, 0.75], [0, 1.4, 0], CLOTH),
    { shade: 0.6 },
  );
  option(
    "hat",
    () => {
      shapes
        .rod([0.36, 0.2, 0.05, 10], [0, 1.75, 0], CLOTH)
        .rod([0.19, 0, 0.48, 7], [0, 1.99, -0.04], CLOTH, { turn: [-0.18, 0, 0] });
      shapes.rod([0.2, 0.18, 0.05, 7], [0, 1.8, -0.005], GOLD, METAL);
    },
    { shade: 0.7 },
  );
  option("crown", () => {
    for (let turn = 0; turn < 6.2; turn += Math.PI / 3)
      shapes.rod([0.07, 0, 0.22, 4], [0.13 * Math.sin(turn), 1.85, 0.13 * Math.cos(turn)], GOLD, METAL);
  });
  option("robe", () =>
    shapes.rod([0.36, 0.22, 0.72, 8, 0.88], [0, 0.5, 0], CLOTH).rod([0.375, 0.36, 0.06, 8, 0.88], [0, 0.16, 0], GOLD),
  );
  option("plates", () => shapes.rod([0.23, 0.29, 0.36, 8, 0.72], [0, 1.17, 0.005], STEEL, METAL));
  option("cape", () =>
    shapes.rod([0.4, 0.27, 0.95, 4, 0.08], [0, 0.92, -0.26], CLOTH, { turn: [0.17, 0, 0], shade: 0.5 }),
  );
  option("apron", () => shapes.box([0.3, 0.72, 0.03], [0, 0.9, 0.185], 0xd9cbaa));

  const held = (name: string, side: number, tilt: number, draw: () => void) =>
    shapes.within([0.35 * side, 0.8, 0.02], { option: optionsOf(name), turn: [tilt, 0, 0], ...arm(side) }, draw);
  held("sword", -1, 1.25, () => {
    shapes
      .rod([0.06, 0.05, 0.62, 4, 1], [0, 0.42, 0], STEEL, METAL)
      .rod([0.05, 0, 0.12, 4], [0, 0.79, 0], STEEL, METAL);
    shapes.box([0.04, 0.04, 0.26], [0, 0.1, 0], GOLD, METAL).rod([0.025, 0.025, 0.24, 4], [0, 0, 0], LEATHER);
  });
  held("maul", -1, 1.2, () =>
    shapes.rod([0.025, 0.025, 0.85, 5], [0, 0.28, 0], WOOD).box([0.15, 0.17, 0.3], [0, 0.66, 0], 0x7d848c, METAL),
  );
  held("staff", -1, 0.25, () => {
    shapes
      .rod([0.02, 0.03, 1.6, 5], [0, 0.15, 0.04], DARK_WOOD)
      .rod([0.03, 0.07, 0.1, 5], [0, 0.96, 0.04], GOLD, METAL);
    shapes.lump([0.07, 0.11, 0.07], [0, 1.09, 0.04], 0x6fd8ff, { finish: Finish.GLOW });
  });
  held("bow", 1, 1.3, () => {
    for (const part of [-2, -1, 0, 1, 2])
      shapes.box([0.035, 0.26, 0.04], [0, 0.23 * part, -0.045 * part * part], WOOD, { turn: [-0.36 * part, 0, 0] });
    shapes.box([0.008, 1.1, 0.008], [0, 0, -0.25], BONE);
  });
  held("shield", 1, 0, () =>
    shapes.within([0.09, 0.14, 0.04], { turn: [0, -0.35, -Math.PI / 2] }, () => {
      shapes.rod([0.31, 0.31, 0.04, 10], [0, 0, 0], STEEL, METAL).rod([0.27, 0.24, 0.05, 10], [0, 0.02, 0], CLOTH);
      shapes.lump([0.08, 0.06, 0.08], [0, 0.05, 0], GOLD, METAL);
    }),
  );
}
