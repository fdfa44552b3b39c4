// Draws all that have the same model in one call. Each frame lists them anew.

import { DynamicDrawUsage, Euler, Group, InstancedBufferAttribute, InstancedMesh, Matrix4, Vector3 } from "three";

import { beasts } from "../models/beasts";
import type { Guise } from "../models/guises";
import { person } from "../models/person";
import { props } from "../models/props";
import { Shapes } from "../models/shapes";
import { crowdMaterial, crowdShadowMaterial } from "./materials";

const MODELS: Record<string, (shapes: Shapes) => void> = { person, ...beasts, ...props };

/** A full view, and the player. */
const CAPACITY = 513;

/** How a model stands in one frame. */
export class Posture {
  readonly at = new Vector3();
  /** Its lean, its heading and its roll. */
  readonly turn = new Euler(0, 0, 0, "YXZ");
  readonly stretch = new Vector3(1, 1, 1);
  /** In radians backwards, in the order of `Limb`. */
  readonly limbs = [0, 0, 0, 0];
  hurt = 0;
}

const [matrix, size] = [new Matrix4(), new Vector3()];

export class Crowd {
  readonly root = new Group();
  private readonly troops = new Map<string, InstancedMesh>();

  clear(): void {
    for (const troop of this.troops.values()) [troop.count, troop.visible] = [0, false];
  }

  add({ model, tints, options, scale }: Guise, { at, turn, stretch, limbs, hurt }: Posture): void {
    const troop = this.troops.get(model) ?? this.raise(model);
    if (troop.count === CAPACITY) return;
    const [index, { attributes }] = [troop.count++, troop.geometry];
    troop.setMatrixAt(
      index,
      matrix
        .makeRotationFromEuler(turn)
        .scale(size.set(scale[0], scale[1], scale[0]).multiply(stretch))
        .setPosition(at),
    );
    attributes.limbs.setXYZW(index, limbs[0], limbs[1], limbs[2], limbs[3]).needsUpdate = true;
    attributes.dress.setXYZW(index, tints[0], tints[1], tints[2], options).needsUpdate = true;
    attributes.hurt.setX(index, hurt).needsUpdate = true;
    troop.visible = troop.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    for (const troop of this.troops.values()) troop.geometry.dispose();
  }

  private raise(model: string): InstancedMesh {
    const shapes = new Shapes();
    MODELS[model](shapes);
    const troop = new InstancedMesh(shapes.build(), crowdMaterial, CAPACITY);
    for (const [name, width] of Object.entries({ limbs: 4, dress: 4, hurt: 1 })) {
      troop.geometry.setAttribute(
        name,
        new InstancedBufferAttribute(new Float32Array(width * CAPACITY), width).setUsage(DynamicDrawUsage),
      );
    }
    Object.assign(troop, {
      count: 0,
      frustumCulled: false,
      castShadow: true,
      receiveShadow: true,
      customDepthMaterial: crowdShadowMaterial,
    });
    this.troops.set(model, troop);
    this.root.add(troop);
    return troop;
  }
}
