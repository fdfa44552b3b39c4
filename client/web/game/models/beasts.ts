// Those that walk on four legs or more. The right arm is the head, the left the tail or wings, and skin the coat.

import { BONE, COAL, Finish, HAIR, Limb, SKIN, type Shapes, type Triple } from "./shapes";

interface Build {
  /** The radii of the trunk. */
  trunk: Triple;
  legM: number;
  legRadius: number;
  /** Where the head is, and its radius. */
  head: [y: number, z: number, radius: number];
  /** Lengths. */
  snout: number;
  ears: number;
  tail: number;
}

/** `crown` adds to the head, around its middle. */
function quadruped(
  shapes: Shapes,
  { trunk, legM, legRadius, head, snout, ears, tail }: Build,
  crown?: () => void,
): void {
  const [[wide, high, long], [y, z, radius]] = [trunk, head];
  const back = legM + 0.55 * high;
  shapes
    .ball(trunk, [0, back, 0], SKIN)
    .ball([1.1 * wide, 1.15 * high, 0.5 * long], [0, back + 0.03, 0.5 * long], SKIN, { shade: 0.85 });
  for (const end of [1, -1]) {
    shapes.pair((side) => {
      const [x, along] = [0.6 * wide * side, 0.62 * long * end];
      shapes.within([x, 0, along], { limb: [side === end ? Limb.LEFT_LEG : Limb.RIGHT_LEG, [x, back, along]] }, () => {
        shapes.rod([0.6 * legRadius, 1.5 * legRadius, back, 5], [0, back / 2, 0], SKIN, { shade: 0.8 });
        shapes.box([1.5 * legRadius, 0.06, 2 * legRadius], [0, 0.03, 0.01], SKIN, { shade: 0.3 });
      });
    });
  }
  const [rise, reach] = [y - back, z - 0.7 * long];
  shapes.within([0, y, z], { limb: [Limb.RIGHT_ARM, [0, back, 0.7 * long]] }, () => {
    shapes.rod([1.15 * radius, 0.7 * radius, Math.hypot(rise, reach), 6], [0, -rise / 2, -reach / 2], SKIN, {
      turn: [Math.atan2(reach, rise), 0, 0],
    });
    shapes.ball([radius, radius, 1.1 * radius], [0, 0, 0], SKIN);
    shapes.rod([0.68 * radius, 0.42 * radius, snout, 5], [0, -0.25 * radius, 0.6 * radius + snout / 2], HAIR, {
      turn: [1.7, 0, 0],
    });
    shapes.lump([0.25 * radius, 0.2 * radius, 0.2 * radius], [0, -0.2 * radius, 0.6 * radius + snout], COAL);
    shapes.pair((side) => {
      shapes.rod(
        [0.36 * radius, 0.1 * radius, ears, 4, 0.5],
        [0.55 * radius * side, 0.7 * radius + ears / 2, -0.3 * radius],
        SKIN,
        { turn: [-0.2, 0, -0.2 * side], shade: 0.75 },
      );
      shapes.lump(
        [0.13 * radius, 0.15 * radius, 0.13 * radius],
        [0.6 * radius * side, 0.28 * radius, 0.78 * radius],
        COAL,
      );
    });
    crown?.();
  });
  shapes.lump([0.075, 0.075, tail / 2], [0, back + 0.3 * high - 0.25 * tail, -0.95 * long - 0.35 * tail], HAIR, {
    turn: [-0.6, 0, 0],
  });
}

const HORSE: Build = {
  trunk: [0.32, 0.36, 0.8],
  legM: 0.78,
  legRadius: 0.085,
  head: [1.7, 1, 0.17],
  snout: 0.32,
  ears: 0.13,
  tail: 0.8,
};

export const beasts: Record<string, (shapes: Shapes) => void> = {
  wolf: (it) =>
    quadruped(it, {
      trunk: [0.2, 0.22, 0.52],
      legM: 0.46,
      legRadius: 0.06,
      head: [0.82, 0.68, 0.16],
      snout: 0.22,
      ears: 0.15,
      tail: 0.55,
    }),
  rabbit: (it) =>
    quadruped(it, {
      trunk: [0.14, 0.15, 0.2],
      legM: 0.09,
      legRadius: 0.04,
      head: [0.33, 0.22, 0.1],
      snout: 0.06,
      ears: 0.24,
      tail: 0.14,
    }),
  horse: (it) => quadruped(it, HORSE, () => it.box([0.06, 0.8, 0.16], [0, -0.2, -0.33], HAIR, { turn: [0.55, 0, 0] })),
  boar: (it) =>
    quadruped(
      it,
      {
        trunk: [0.32, 0.34, 0.55],
        legM: 0.27,
        legRadius: 0.075,
        head: [0.5, 0.66, 0.24],
        snout: 0.22,
        ears: 0.12,
        tail: 0.2,
      },
      () => it.pair((side) => it.rod([0.03, 0, 0.22, 4], [0.14 * side, 0, 0.3], BONE, { turn: [0.3, 0, -0.4 * side] })),
    ),
  deer: (it) =>
    quadruped(
      it,
      {
        trunk: [0.2, 0.24, 0.52],
        legM: 0.7,
        legRadius: 0.05,
        head: [1.36, 0.66, 0.12],
        snout: 0.17,
        ears: 0.15,
        tail: 0.18,
      },
      () =>
        it.pair((side) => {
          it.rod([0.02, 0.008, 0.55, 4], [0.16 * side, 0.34, -0.06], BONE, { turn: [-0.2, 0, -0.45 * side] });
          for (const y of [0.3, 0.46])
            it.rod([0.014, 0, 0.22, 4], [0.45 * y * side, y + 0.04, 0.02], BONE, { turn: [0.8, 0, 0] });
        }),
    ),
  griffin(it) {
    quadruped(it, { ...HORSE, head: [1.5, 0.95, 0.22], snout: 0.2 });
    it.pair((side) => {
      for (const feather of [0, 1, 2])
        it.lump([0.85 - 0.15 * feather, 0.04, 0.24], [0.9 * side, 1.4, 0.35 - 0.28 * feather], HAIR, {
          turn: [0, 0.3 * feather * side, 0.35 * side],
        });
    });
  },
  spider(it) {
    it.ball([0.38, 0.34, 0.48], [0, 0.6, -0.45], SKIN)
      .ball([0.25, 0.2, 0.3], [0, 0.45, 0.15], SKIN)
      .lump([0.14, 0.06, 0.26], [0, 0.9, -0.45], HAIR);
    it.pair((side) => {
      it.lump([0.045, 0.045, 0.045], [0.08 * side, 0.53, 0.42], HAIR, { finish: Finish.GLOW });
      it.rod([0.001, 0.035, 0.2, 4], [0.07 * side, 0.32, 0.44], BONE, { limb: [Limb.RIGHT_ARM, [0, 0.45, 0.3]] });
      for (const leg of [0, 1, 2, 3]) {
        const limb = leg % 2 === (side + 1) / 2 ? Limb.LEFT_LEG : Limb.RIGHT_LEG;
        it.within(
          [0, 0, 0.15],
          { turn: [0, (leg - 1.5) * 0.55 * side, 0], limb: [limb, [0, 0.5, 0.15]], shade: 0.7 },
          () => {
            it.rod([0.045, 0.04, 0.6, 4], [0.42 * side, 0.63, 0], SKIN, { turn: [0, 0, -0.95 * side] });
            it.rod([0.012, 0.04, 0.88, 4], [0.83 * side, 0.4, 0], SKIN, { turn: [0, 0, 0.4 * side] });
          },
        );
      }
    });
  },
};
