// An entity whose model is a glTF file among the world's assets.

import { type AnimationAction, AnimationClip, AnimationMixer, Box3, LoopOnce, type Object3D } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import type { Posture } from "./crowd";

/** By URL. One that is loading or has failed is undefined. */
const files = new Map<string, GLTF | undefined>();

/** It loops the clips `idle` and `walk`, if the file has them. */
export class Puppet {
  readonly root: Object3D;
  readonly heightM: number;
  private readonly mixer: AnimationMixer;
  private loop?: AnimationAction;

  private constructor(private readonly file: GLTF) {
    this.root = clone(file.scene);
    this.root.traverse((part) => (part.castShadow = part.receiveShadow = true));
    this.heightM = new Box3().setFromObject(this.root).max.y + 0.1;
    this.mixer = new AnimationMixer(this.root);
  }

  /** There is none until the file has been loaded, which the first call begins. */
  static of(url: string): Puppet | undefined {
    if (!files.has(url)) {
      files.set(url, undefined);
      new GLTFLoader().loadAsync(url).then(
        (file) => files.set(url, file),
        (error) => console.warn(`the model ${url} cannot be shown: ${error}`),
      );
    }
    const file = files.get(url);
    return file && new Puppet(file);
  }

  play(clip: string): void {
    this.action(clip)?.reset().setLoop(LoopOnce, 1).play();
  }

  update({ at, turn }: Posture, isMoving: boolean, elapsedS: number): void {
    const loop = this.action(isMoving ? "walk" : "idle");
    if (loop !== this.loop) {
      this.loop?.fadeOut(0.2);
      this.loop = loop?.reset().fadeIn(0.2).play();
    }
    this.root.position.copy(at);
    this.root.rotation.copy(turn);
    this.mixer.update(elapsedS);
  }

  private action(name: string): AnimationAction | undefined {
    const clip = AnimationClip.findByName(this.file.animations, name);
    return clip ? this.mixer.clipAction(clip) : undefined;
  }
}
