// The corner of a village behind the login screen, where the chosen character stands.

import { Group, Mesh, Vector3 } from "three";
import type { Pose } from "throng-client";

import type { Guise } from "../models/guises";
import { props } from "../models/props";
import { boulder, house, tree, tuft } from "../models/scenery";
import { Shapes, dice } from "../models/shapes";
import { Animator } from "./animator";
import { Crowd, Posture } from "./crowd";
import { NO_PICTURE, grassMaterial, ground, groundMaterial, sceneryMaterial } from "./materials";
import type { Stage } from "./stage";

const POSE: Pose = { x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, yaw: 1.85, pitch: 0, mode: 0 };
const AT_EASE = { isDead: false, isCasting: false, isRiding: false };

export class Showcase {
  readonly root = new Group();
  guise?: Guise;
  private readonly crowd = new Crowd();
  private readonly animator = new Animator(0);
  private readonly posture = new Posture();

  constructor(private readonly stage: Stage) {
    const [earth, scenery, blades, roll] = [new Shapes(), new Shapes(), new Shapes(), dice(7)];
    earth.face(
      [
        [-300, 0, -300],
        [-300, 0, 300],
        [300, 0, 300],
        [300, 0, -300],
      ],
      0xffffff,
    );
    scenery.within([6.5, 0, -14], { turn: [0, -0.55, 0] }, () => house(scenery, roll, 8, 5));
    scenery.within([-5, 0, -27], { turn: [0, 0.5, 0] }, () => house(scenery, roll, 7, 6));
    scenery
      .within([2.2, 0, -2], {}, () => props.cooking_pot(scenery))
      .within([4.2, 0, -4], { turn: [0, -0.6, 0] }, () => props.fallen_oak(scenery));
    for (let count = 0; count < 130; count++) {
      const [turn, distance] = [3 * roll() - 1.5, 24 + 60 * roll()];
      scenery.within([distance * Math.sin(turn), 0, -10 - distance * Math.cos(turn)], {}, () =>
        (count % 9 ? tree : boulder)(scenery, roll, 1.2),
      );
    }
    scenery.within([-9, 0, -9], {}, () => tree(scenery, dice(2), 1.3));
    for (let count = 0; count < 1500; count++) tuft(blades, roll, [36 * roll() - 18, 0, 4 - 26 * roll()]);
    const meshes = [
      new Mesh(earth.build(), groundMaterial),
      new Mesh(scenery.build(), sceneryMaterial),
      new Mesh(blades.build(), grassMaterial),
    ];
    meshes.forEach((mesh, index) => ([mesh.receiveShadow, mesh.castShadow] = [true, index === 1]));
    stage.scene.add(this.root.add(...meshes, this.crowd.root));
  }

  update(nowMs: number, elapsedS: number): void {
    const { stage, animator, posture, guise } = this;
    [ground.picture.value, ground.water.value, ground.paved.value] = [NO_PICTURE, -1e6, 0];
    this.crowd.clear();
    if (guise) {
      animator.place(posture, POSE, elapsedS);
      animator.animate(posture, guise, POSE, AT_EASE, elapsedS);
      this.crowd.add(guise, posture);
    }
    stage.camera.position.set(-0.9 + 0.4 * Math.sin(nowMs / 7000), 1.5, 4.6);
    stage.camera.lookAt(-0.9, 1.35, 0);
    stage.light(new Vector3(0, 0, -20), false);
  }
}
