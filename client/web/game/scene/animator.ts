// Moves the limbs of a model that is made in code.

import { Mode, type Pose } from "throng-client";

import { type Guise, SADDLE_M } from "../models/guises";
import type { Posture } from "./crowd";

const [LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM] = [0, 1, 2, 3];
const { abs, min, PI, sin } = Math;

/** By the names of the clips that templates give. `part` runs from 0 to 1 in that many seconds, and `arc` up and down again. */
const GESTURES: Record<string, [seconds: number, (posture: Posture, part: number, arc: number) => void]> = {
  swing: [
    0.5,
    ({ limbs, turn }, part, arc) => {
      limbs[RIGHT_ARM] = part < 0.35 ? -7.5 * part : -2.6 * ((1 - part) / 0.65) ** 3;
      turn.y += 0.4 * sin(2 * PI * part) * -1;
      turn.x += 0.15 * arc;
    },
  ],
  cast: [0.55, ({ limbs }, _, arc) => limbs.fill(-1.6 * arc, LEFT_ARM)],
  wave: [1.6, ({ limbs }, part, arc) => (limbs[RIGHT_ARM] = arc * (0.3 * sin(28 * part) - 2.7))],
  bow: [1.4, ({ limbs, turn }, _, arc) => limbs.fill(-(turn.x += 0.6 * arc), LEFT_LEG, LEFT_ARM)],
  cheer: [
    1.2,
    ({ limbs, at }, part, arc) => {
      limbs.fill(-2.9 * arc, LEFT_ARM);
      at.y += 0.22 * abs(sin(2 * PI * part));
    },
  ],
  dance: [
    4,
    ({ limbs, turn, at }, part, arc) => {
      const beat = arc * sin(40 * part);
      limbs.splice(0, 4, 0.5 * beat, -0.5 * beat, -1.6 * arc - beat, -1.6 * arc + beat);
      turn.y += 4 * PI * part;
      at.y += 0.12 * abs(beat);
    },
  ],
};

export interface Bearing {
  isDead: boolean;
  isCasting: boolean;
  isRiding: boolean;
}

export class Animator {
  private stride = 0;
  private vigour = 0;
  private heading?: number;
  private fallen?: number;
  private gesture?: { name: string; ageS: number };

  constructor(private ageS: number) {}

  play(name: string): void {
    this.gesture = { name: Object.hasOwn(GESTURES, name) ? name : "cast", ageS: 0 };
  }

  /** Puts the model where the pose says, and turns it there smoothly. */
  place(posture: Posture, { x, y, z, yaw }: Pose, elapsedS: number): void {
    const turn = yaw - (this.heading ??= yaw);
    this.heading += (turn - 2 * PI * Math.round(turn / (2 * PI))) * min(14 * elapsedS, 1);
    posture.at.set(x, z, y);
    posture.turn.set(0, PI / 2 - this.heading, 0);
    posture.stretch.setScalar(1);
    posture.limbs.fill(0);
  }

  animate(posture: Posture, guise: Guise, { vx, vy, mode }: Pose, bearing: Bearing, elapsedS: number): void {
    const { limbs, turn, at, stretch } = posture;
    const [speed, isPerson] = [Math.sqrt(vx * vx + vy * vy), guise.model === "person"];
    this.ageS += elapsedS;
    this.stride += (min(speed, 7) * elapsedS * 3.1) / Math.sqrt(guise.heightM);
    this.vigour += (min(speed / 3.5, 1) - this.vigour) * min(10 * elapsedS, 1);
    this.fallen = bearing.isDead ? min((this.fallen ?? 1) + 3 * elapsedS, 1) : 0;
    if (bearing.isDead) {
      turn[isPerson ? "x" : "z"] = (-PI / 2) * this.fallen ** 2;
      at.y += 0.18 * this.fallen;
      return;
    }
    const [swing, breath] = [0.8 * this.vigour * sin(this.stride), sin(2 * this.ageS)];
    stretch.y += 0.01 * breath;
    if (bearing.isRiding) {
      at.y += SADDLE_M + 0.8 * (1 - guise.scale[1]) + 0.04 * abs(swing);
      limbs.fill(-0.7);
    } else if (mode === Mode.AIRBORNE) {
      limbs.splice(0, 4, -0.7, 0.5, isPerson ? 0.7 : 0, isPerson ? -0.9 : 0);
    } else {
      [limbs[LEFT_LEG], limbs[RIGHT_LEG]] = [swing, -swing];
      [limbs[LEFT_ARM], limbs[RIGHT_ARM]] = isPerson ? [0.04 * breath - swing, 0.6 * swing - 0.15] : [0, 0.06 * breath];
      at.y += 0.07 * abs(swing);
      if (isPerson) turn.x = (mode === Mode.SWIMMING ? 0.5 : 0.1) * this.vigour;
    }
    if (bearing.isCasting && isPerson) limbs.fill(0.12 * sin(9 * this.ageS) - 1.1, LEFT_ARM);
    if (this.gesture) this.gesticulate(posture, isPerson, this.gesture, elapsedS);
  }

  private gesticulate(
    posture: Posture,
    isPerson: boolean,
    gesture: { name: string; ageS: number },
    elapsedS: number,
  ): void {
    const [seconds, move] = GESTURES[gesture.name];
    const part = (gesture.ageS += elapsedS) / seconds;
    if (part >= 1) this.gesture = undefined;
    else if (isPerson) move(posture, part, min(2.5 * sin(PI * part), 1));
    else [posture.limbs[RIGHT_ARM], posture.turn.x] = [0.7 * sin(PI * part), 0.2 * sin(2 * PI * part)];
  }
}
