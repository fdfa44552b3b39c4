// Builds one geometry out of many coloured solids. A model stands on the origin, with y up, and faces +z.

import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Euler,
  IcosahedronGeometry,
  Matrix4,
  Vector3,
} from "three";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

export type Triple = [number, number, number];

/** In place of a colour: one that each instance has of its own. */
export const [CLOTH, SKIN, HAIR] = [-1, -2, -3];

export const Finish = { PLAIN: 0, METAL: 1, GLOW: 2, MASONRY: 3, TILES: 4 } as const;

/** A part that turns about its pivot, by the angle that its instance gives it. */
export const Limb = { LEFT_LEG: 1, RIGHT_LEG: 2, LEFT_ARM: 3, RIGHT_ARM: 4 } as const;

export interface Manner {
  /** Euler angles, applied in the order z, x, y. */
  turn?: Triple;
  finish?: number;
  /** Multiplies the colour. */
  shade?: number;
  limb?: [limb: number, pivot: Triple];
  /** It shows only on instances that have this bit. */
  option?: number;
}

function bare(geometry: BufferGeometry): BufferGeometry {
  return mergeVertices(geometry.deleteAttribute("normal").deleteAttribute("uv"));
}

const BOX = bare(new BoxGeometry());
const BALLS = [0, 1].map((detail) => bare(new IcosahedronGeometry(1, detail)));
const rods = new Map<string, BufferGeometry>();

export class Shapes {
  private readonly columns = {
    position: [] as number[],
    color: [] as number[],
    trait: [] as number[],
    rig: [] as number[],
  };
  private readonly indices: number[] = [];
  private frame = new Matrix4();
  private manner: Manner = {};

  box(size: Triple, at: Triple, colour: number, manner?: Manner): this {
    return this.solid(BOX, size, at, colour, manner);
  }

  ball(radii: Triple, at: Triple, colour: number, manner?: Manner): this {
    return this.solid(BALLS[1], radii, at, colour, manner);
  }

  /** A ball of twenty faces. */
  lump(radii: Triple, at: Triple, colour: number, manner?: Manner): this {
    return this.solid(BALLS[0], radii, at, colour, manner);
  }

  /** Upright around `at`, from the radius `foot` to the radius `head`. `depth` squeezes it along z. */
  rod([foot, head, height, sides = 7, depth = 1]: number[], at: Triple, colour: number, manner?: Manner): this {
    const name = `${(head / foot).toFixed(2)} ${sides}`;
    if (!rods.has(name))
      rods.set(name, bare(new CylinderGeometry(head / foot, 1, 1, sides, 1, false, Math.PI / sides)));
    return this.solid(rods.get(name)!, [foot, height, foot * depth], at, colour, manner);
  }

  /** A flat face, whose corners run anticlockwise as seen from its front. */
  face(corners: Triple[], colour: number, manner?: Manner): this {
    const fan = corners.slice(2).flatMap((_, index) => [0, index + 1, index + 2]);
    return this.add(corners.flat(), fan, this.frame, colour, manner);
  }

  /** What `draw` adds has that manner, and is turned by it, scaled and moved to `at`. */
  within(at: Triple, { scale = 1, ...manner }: Manner & { scale?: number }, draw: () => void): this {
    const outer = [this.frame, this.manner] as const;
    this.frame = this.placed([scale, scale, scale], at, manner.turn);
    this.manner = { ...this.manner, ...manner };
    draw();
    [this.frame, this.manner] = outer;
    return this;
  }

  /** Calls `draw` for the left side with 1, and for the right with −1. */
  pair(draw: (side: number) => void): this {
    draw(1);
    draw(-1);
    return this;
  }

  build(): BufferGeometry {
    const geometry = new BufferGeometry().setIndex(this.indices);
    for (const [name, values] of Object.entries(this.columns)) {
      geometry.setAttribute(name, new BufferAttribute(new Float32Array(values), name === "rig" ? 4 : 3));
    }
    return geometry;
  }

  private placed(size: Triple, at: Triple, turn: Triple = [0, 0, 0]): Matrix4 {
    const own = new Matrix4().makeRotationFromEuler(new Euler(...turn, "YXZ"));
    return own
      .scale(new Vector3(...size))
      .setPosition(...at)
      .premultiply(this.frame);
  }

  private solid(unit: BufferGeometry, size: Triple, at: Triple, colour: number, manner?: Manner): this {
    return this.add(
      unit.attributes.position.array,
      unit.index!.array,
      this.placed(size, at, manner?.turn),
      colour,
      manner,
    );
  }

  private add(
    points: ArrayLike<number>,
    indices: Iterable<number>,
    frame: Matrix4,
    colour: number,
    own?: Manner,
  ): this {
    const { finish = 0, shade = 1, option = 0, limb: [limb, pivot] = [0, [0, 0, 0]] } = { ...this.manner, ...own };
    const { position, color, trait, rig } = this.columns;
    const { r, g, b } = new Color(colour < 0 ? 0xffffff : colour).multiplyScalar(shade);
    for (const index of indices) this.indices.push(position.length / 3 + index);
    for (let at = 0, point = new Vector3(); at < points.length; at += 3) {
      point.fromArray(points, at).applyMatrix4(frame);
      position.push(point.x, point.y, point.z);
      color.push(r, g, b);
      trait.push(Math.max(-colour, 0), option, finish);
      rig.push(...pivot, limb);
    }
    return this;
  }
}

/** Numbers from 0 to 1 that depend only on the seeds, so that a place looks the same to everybody. */
export function dice(...seeds: number[]): () => number {
  let state = seeds.reduce((sum, seed) => Math.imul(sum ^ seed, 0x9e3779b1) + 0x7f4a7c15, 1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    return ((Math.imul(mixed ^ (mixed >>> 13), 0x85ebca6b) >>> 8) & 0xffff) / 0x10000;
  };
}

export const [WOOD, DARK_WOOD, LEATHER, STEEL, GOLD, STONE, BONE, COAL] = [
  0x9a6b3f, 0x54371f, 0x4f3524, 0xc3ccd6, 0xe8b94a, 0x9a978f, 0xe6dfc8, 0x1d1b20,
];
