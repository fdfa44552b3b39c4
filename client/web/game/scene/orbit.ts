// The camera, which circles the player.

import { type Camera, MathUtils, Vector3 } from "three";

import type { Land } from "./land";

const EYES_M = 1.7;

export class Orbit {
  /** The way that it looks, from east towards south. */
  heading = Math.PI / 2;
  private tilt = 0.3;
  private wantedM = 9;
  private distanceM = 9;
  private readonly eyes = new Vector3();

  turn(right: number, down: number): void {
    this.heading += right;
    this.tilt = MathUtils.clamp(this.tilt + down, -0.4, 1.45);
  }

  zoom(factor: number): void {
    this.wantedM = MathUtils.clamp(this.wantedM * factor, 2.5, 32);
  }

  follow(camera: Camera, feet: Vector3, land: Land | undefined, elapsedS: number): void {
    const { eyes, heading, tilt } = this;
    // Steps and jumps are followed softly, and a teleport at once.
    const drop = feet.y + EYES_M - eyes.y;
    eyes.set(feet.x, eyes.y + drop * (Math.abs(drop) > 4 ? 1 : Math.min(10 * elapsedS, 1)), feet.z);
    const back = new Vector3(-Math.cos(heading) * Math.cos(tilt), Math.sin(tilt), -Math.sin(heading) * Math.cos(tilt));
    let freeM = 0.6;
    while (freeM < this.wantedM && !land?.isSolid(camera.position.copy(eyes).addScaledVector(back, freeM + 0.4)))
      freeM += 0.2;
    this.distanceM = Math.min(freeM, MathUtils.damp(this.distanceM, freeM, 6, elapsedS));
    camera.position.copy(eyes).addScaledVector(back, this.distanceM);
    camera.lookAt(eyes);
    camera.updateMatrixWorld();
  }
}
