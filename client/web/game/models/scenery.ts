// What stands on blocked cells, and what grows between them. Each is drawn around the origin.

import { DARK_WOOD, Finish, STONE, type Shapes, type Triple, WOOD } from "./shapes";

type Dice = () => number;

const MASONRY = { finish: Finish.MASONRY };
const pick = <T>(roll: Dice, choices: T[]): T => choices[Math.floor(roll() * choices.length)];

/** The height to which houses and walls keep the camera out. */
export const [HOUSE_M, WALL_M] = [5.5, 3];

export function tree(it: Shapes, roll: Dice, scale: number): void {
  it.within([0, -0.1, 0], { scale: scale * (0.85 + 0.35 * roll()), turn: [0, 6 * roll(), 0] }, () => {
    it.rod([0.36, 0.17, 3.2, 6], [0, 1.6, 0], 0x5d4129);
    if (roll() < 0.45) {
      const needles = pick(roll, [0x2b6240, 0x33704a, 0x28593f]);
      for (const tier of [0, 1, 2, 3])
        it.rod([1.9 - 0.4 * tier, 0, 2.1], [0, 3.1 + 1.05 * tier, 0], needles, {
          shade: 0.8 + 0.13 * tier,
          turn: [0, tier, 0],
        });
      return;
    }
    const leaves = pick(roll, [0x559136, 0x679e38, 0x478433, 0x559136, 0x93a838, 0xc98f2e]);
    it.ball([1.7, 1.45, 1.7], [0, 4.4, 0], leaves);
    for (let turn = 0; turn < 6; turn += 1.3) {
      const size = 0.9 + 0.45 * roll();
      it.lump([size, 0.85 * size, size], [1.3 * Math.sin(turn), 3.2 + roll(), 1.3 * Math.cos(turn)], leaves, {
        shade: 0.7 + 0.3 * roll(),
        turn: [roll(), turn, 0],
      });
    }
  });
}

export function boulder(it: Shapes, roll: Dice, scale: number): void {
  const radii: Triple = [0.85 * scale, (0.9 + 1.1 * roll()) * scale, 0.85 * scale];
  it.lump(radii, [0, 0.35 * scale, 0], 0x948b80, { shade: 0.65 + 0.4 * roll(), turn: [0.3 * roll(), 6 * roll(), 0] });
}

export function wall(it: Shapes, sideM: number, hasMerlon: boolean): void {
  it.box([sideM, WALL_M + 2, sideM], [0, WALL_M / 2 - 1, 0], 0xa8a196, MASONRY);
  if (hasMerlon) it.box([sideM, 0.55, sideM], [0, WALL_M + 0.275, 0], 0xb5aea2, MASONRY);
}

export function torch(it: Shapes): void {
  it.rod([0.03, 0.07, 0.5, 5], [0, 1.9, 0], DARK_WOOD).lump([0.1, 0.2, 0.1], [0, 2.3, 0], 0xffa53c, {
    finish: Finish.GLOW,
  });
}

/** Half-timbered, with its ridge along x. */
export function house(it: Shapes, roll: Dice, width: number, depth: number): void {
  const [eaves, rise, plaster] = [
    3.3 + 1.4 * Math.round(roll()),
    0.48 * depth,
    pick(roll, [0xeadfc4, 0xe3d0a8, 0xe8e2d2]),
  ];
  const [tiles, shutters] = [
    pick(roll, [0xa8482f, 0x96402e, 0x4c6280, 0xb06a34]),
    pick(roll, [0x3d6b5a, 0x39597f, 0x8a3a30]),
  ];
  it.box([width, 2, depth], [0, 0, 0], STONE, MASONRY).box(
    [width - 0.12, eaves, depth - 0.12],
    [0, eaves / 2, 0],
    plaster,
  );
  it.box([0.7, rise + 1, 0.7], [0.28 * width, eaves + rise / 2 + 0.4, -0.15 * depth], STONE, MASONRY);
  it.box([width + 1, 0.2, 0.26], [0, eaves + rise + 0.1, 0], DARK_WOOD);
  for (const quarter of [0, 1, 2, 3]) {
    const [span, out] = quarter % 2 ? [depth, width / 2] : [width, depth / 2];
    it.within([0, 0, 0], { turn: [0, (quarter * Math.PI) / 2, 0] }, () => {
      const bays = 2 * Math.floor(span / 4) + 1;
      for (const y of [1.05, 2.9, eaves - 0.08]) it.box([span, 0.16, 0.12], [0, y, out - 0.04], DARK_WOOD);
      for (let post = 0; post <= bays; post++)
        it.box([0.18, eaves - 1, 0.14], [(post / bays - 0.5) * (span - 0.16), (eaves + 1) / 2, out - 0.04], DARK_WOOD);
      for (let bay = 0; bay < bays; bay++) {
        const x = ((bay + 0.5) / bays - 0.5) * span;
        if (eaves > 4)
          it.box([0.12, 2.1, 0.1], [x, 3.8, out - 0.04], DARK_WOOD, { turn: [0, 0, bay % 2 ? 0.65 : -0.65] });
        if (quarter % 2 === 0 && 2 * bay + 1 === bays) {
          it.box([1.3, 2.3, 0.14], [x, 1.15, out], DARK_WOOD).box([1, 2.1, 0.2], [x, 1.05, out], WOOD);
          it.box([1.9, 0.08, 0.8], [x, 2.6, out + 0.3], tiles, { turn: [0.45, 0, 0] });
        } else {
          it.box([0.6, 0.8, 0.1], [x, 2, out - 0.04], 0xffcf7a, { finish: Finish.GLOW, shade: 0.45 }).box(
            [0.06, 0.8, 0.14],
            [x, 2, out - 0.04],
            DARK_WOOD,
          );
          it.pair((side) => it.box([0.26, 0.9, 0.14], [x + 0.43 * side, 2, out - 0.02], shutters));
        }
      }
      if (quarter % 2) {
        it.face(
          [
            [-span / 2, eaves, out - 0.06],
            [span / 2, eaves, out - 0.06],
            [0, eaves + rise, out - 0.06],
          ],
          plaster,
        );
        it.box([0.16, rise, 0.12], [0, eaves + rise / 2, out - 0.04], DARK_WOOD);
      } else {
        const slope = Math.atan2(rise, out);
        const middle: Triple = [0, eaves + rise / 2 - 0.3 * Math.sin(slope) + 0.08, out / 2 + 0.3 * Math.cos(slope)];
        it.box([span + 0.9, 0.16, Math.hypot(rise, out) + 0.6], middle, tiles, {
          turn: [slope, 0, 0],
          finish: Finish.TILES,
        });
      }
    });
  }
}

/** Blades of grass, and now and then a flower. */
export function tuft(it: Shapes, roll: Dice, [x, y, z]: Triple): void {
  const [colour, shade] = [pick(roll, [0x6fa63e, 0x7fb246, 0x62993a]), 0.9 + 0.4 * roll()];
  for (let blade = 0; blade < 5; blade++) {
    const [turn, tall] = [6.3 * roll(), 0.2 + 0.25 * roll()];
    const [east, south] = [0.045 * Math.cos(turn), 0.045 * Math.sin(turn)];
    const [footX, footZ] = [x + 2 * south, z - 2 * east];
    const corners: Triple[] = [
      [footX - east, y, footZ - south],
      [footX + east, y, footZ + south],
      [x + 5 * south, y + tall, z - 5 * east],
    ];
    it.face(corners, colour, { shade });
  }
  if (roll() < 0.13)
    it.lump([0.055, 0.035, 0.055], [x, y + 0.2, z], pick(roll, [0xffffff, 0xffd84a, 0xf08ab8, 0x9fb4ff]));
}
