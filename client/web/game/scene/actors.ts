// Keeps a figure on the stage for each entity in view.

import { Vector3 } from "three";
import { type Client, type Creation, type Entity, type Portal, Shelf, StatusBits } from "throng-client";

import { type Guise, SADDLE_M, guiseOf, templateGuise } from "../models/guises";
import { Animator } from "./animator";
import { Crowd, Posture } from "./crowd";
import { Puppet } from "./puppet";

export class Actor {
  /** Where its feet are on the stage. */
  readonly at = new Vector3();
  readonly animator = new Animator(10 * Math.random());
  readonly steedAnimator = new Animator(0);
  guise?: Guise;
  steed?: Guise;
  puppet?: Puppet;
  heightM = 2;
  hurt = 0;
  /** Of the fields and the templates that the guise was made from. */
  revision = -1;

  constructor(readonly entity: Entity) {}

  /** Takes a template's `animation`, whose clip follows a `#`. */
  perform(animation: string): void {
    (this.puppet ?? this.animator).play(animation.split("#")[1] ?? "swing");
  }
}

/** A new template can change every guise, so only this many are made again in a frame. */
const GUISES_PER_FRAME = 24;
const ON_FOOT = { isDead: false, isCasting: false, isRiding: false };
const posture = new Posture();

export class Actors {
  readonly all = new Map<bigint, Actor>();
  readonly crowd = new Crowd();
  private next = 0;

  constructor(
    private readonly client: Client,
    private readonly portal: Portal,
    private readonly creation: Creation,
  ) {
    for (const event of ["joined", "enter"] as const)
      client.on(event, (entity) => this.all.set(entity.id, new Actor(entity)));
    client.on("leave", ({ id }) => this.remove(id));
    client.on("interrupted", () => this.all.forEach((_, id) => this.remove(id)));
  }

  update(elapsedS: number): void {
    this.crowd.clear();
    // The turn passes on, so that a few who change all the time cannot keep the others waiting.
    let [index, budget] = [0, GUISES_PER_FRAME];
    const first = this.next;
    this.next = 0;
    for (const actor of this.all.values()) {
      const revision = actor.entity.revision + this.client.templateRevision;
      if (index++ >= first && budget > 0 && actor.revision !== revision) {
        this.dress(actor, revision);
        if (--budget === 0) this.next = index;
      }
      if (actor.guise) this.show(actor, actor.guise, elapsedS);
    }
  }

  private dress(actor: Actor, revision: number): void {
    const [guise, mount] = [
      guiseOf(this.client, this.creation, actor.entity),
      this.client.template(Shelf.CONDITIONS, actor.entity.conditions[0]),
    ];
    if (guise && guise.asset !== actor.guise?.asset) this.release(actor);
    [actor.guise, actor.revision] = [guise ?? actor.guise, revision];
    actor.steed =
      mount?.details.group === "mount"
        ? templateGuise({ ...mount, id: mount.details.flies ? "griffin" : "horse" }, false)
        : undefined;
  }

  private show(actor: Actor, guise: Guise, elapsedS: number): void {
    const { entity, animator, steed } = actor;
    const { pose, status, casting } = entity;
    if (guise.asset && !actor.puppet && (actor.puppet = Puppet.of(this.portal.assetUrl(guise.asset))))
      this.crowd.root.add(actor.puppet.root);
    actor.heightM = (actor.puppet ?? guise).heightM + (steed ? SADDLE_M : 0);
    posture.hurt = actor.hurt = Math.max(actor.hurt - 5 * elapsedS, 0);
    if (steed) {
      actor.steedAnimator.place(posture, pose, elapsedS);
      actor.steedAnimator.animate(posture, steed, pose, ON_FOOT, elapsedS);
      this.crowd.add(steed, posture);
    }
    animator.place(posture, pose, elapsedS);
    actor.at.copy(posture.at);
    if (status.flags & StatusBits.OBJECT) {
      this.arrange(entity, guise);
    } else {
      const bearing = {
        isDead: Boolean(status.flags & StatusBits.DEAD),
        isCasting: casting !== 0,
        isRiding: Boolean(steed),
      };
      animator.animate(posture, guise, pose, bearing, elapsedS);
      if (bearing.isDead) actor.heightM = 0.6;
    }
    if (actor.puppet) actor.puppet.update(posture, pose.vx !== 0 || pose.vy !== 0, elapsedS);
    else this.crowd.add(guise, posture);
  }

  /** Objects face south. An open chest lifts its lid, an open door is gone, and a spent node shrinks. */
  private arrange({ status, barrier }: Entity, { model }: Guise): void {
    const [isUsed, [across, down]] = [status.flags & StatusBits.USED, barrier.size];
    posture.turn.y += down > across ? 0 : -Math.PI / 2;
    if (model === "door")
      posture.stretch.set(Math.max(across, down) * (this.client.map?.terrain.cellM ?? 1), isUsed ? 0 : 1, 1);
    else if (model === "chest") posture.limbs[2] = isUsed ? -1.2 : 0;
    else if (isUsed && model !== "notice_board") posture.stretch.y = 0.3;
  }

  private remove(id: bigint): void {
    const actor = this.all.get(id);
    if (actor) this.release(actor);
    this.all.delete(id);
  }

  private release(actor: Actor): void {
    actor.puppet?.root.removeFromParent();
    actor.puppet = undefined;
  }
}
