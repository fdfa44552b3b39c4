// Puts a session on the stage, and shows what happens in it.

import { Group, Vector3 } from "three";
import {
  Borders,
  type Card,
  CueKind,
  type Entity,
  type GameMap,
  Hit,
  HitKind,
  Rewarded,
  Room,
  Said,
  Shelf,
  Speech,
} from "throng-client";

import type { Game } from "../game";
import { COLOURS } from "../standing";
import { variables } from "../variables";
import { type Actor, Actors } from "./actors";
import { Effects } from "./effects";
import { Land } from "./land";
import { Orbit } from "./orbit";
import { Picture } from "./picture";
import { Plates } from "./plates";
import type { Stage } from "./stage";

const ELEMENTS: Record<string, number> = {
  physical: 0xfff0c8,
  fire: 0xff7a24,
  cold: 0x8fdcff,
  poison: 0x86e03c,
  light: 0xffef8a,
  dark: 0x9a4fe0,
};
const MAGIC = 0x8fb4ff;

const chestOf = ({ at, heightM }: Actor) => at.clone().setY(at.y + 0.6 * heightM);

export class World {
  readonly orbit = new Orbit();
  readonly focus = new Vector3();
  land?: Land;
  private readonly root = new Group();
  private readonly actors: Actors;
  private readonly effects = new Effects();
  private readonly plates: Plates;
  private shown?: GameMap;

  constructor(
    private readonly stage: Stage,
    canvas: HTMLCanvasElement,
    private readonly game: Game,
  ) {
    const { client } = game;
    this.actors = new Actors(client, game.portal, game.creation);
    this.plates = new Plates(canvas, stage.camera, game);
    stage.scene.add(this.root.add(this.actors.crowd.root, this.effects.root));
    const at = (entity: bigint | undefined, show: (actor: Actor) => void) =>
      [this.actors.all.get(entity ?? 0n)].forEach((it) => it && show(it));
    client.on("cue", ({ id }, { kind, subject }) => at(id, (actor) => this.showCue(actor, kind, subject)));
    client.on(Hit, (hit) => at(hit.target, (actor) => this.showHit(actor, hit)));
    client.on(Rewarded, ({ experience }) =>
      at(client.me?.id, (me) => this.plates.float(me, `+${experience} XP`, "#d3a6ff", 16)),
    );
    client.on(Speech, ({ speaker, text }) => at(speaker, (actor) => this.plates.say(actor, text)));
    client.on(
      Said,
      ({ room, speaker, text }) =>
        room === Room.NEARBY && at(game.playerOf(speaker)?.id, (actor) => this.plates.say(actor, text)),
    );
  }

  update(elapsedS: number): void {
    const { client, target } = this.game;
    if (client.me) this.focus.set(client.me.pose.x, client.me.pose.z, client.me.pose.y);
    if (client.map && client.map !== this.shown) this.enter(client.map);
    this.land?.update(this.focus, elapsedS);
    this.actors.update(elapsedS);
    const chosen = target && this.actors.all.get(target.id);
    this.effects.mark(
      chosen?.at,
      COLOURS[target ? this.game.standing(target) : "neutral"],
      chosen?.guise?.scale[0] ?? 1,
    );
    this.effects.fenceIn(variables.overlay ? client.latest(Borders) : undefined);
    this.effects.update(elapsedS);
    this.orbit.follow(this.stage.camera, this.focus, this.land, elapsedS);
    this.stage.light(this.focus, this.land?.isIndoors ?? false);
  }

  drawPlates(nowMs: number): void {
    this.plates.draw(nowMs, this.actors.all.values(), this.focus, this.land);
  }

  /** The entity at a point of the screen. */
  pick(x: number, y: number): Entity | undefined {
    let [best, least]: [Entity | undefined, number] = [undefined, 1];
    for (const { at, heightM, entity, guise } of this.actors.all.values()) {
      const [feet, head] = [this.plates.project(at, 0), this.plates.project(at, heightM + 0.3)];
      if (!feet || !head || !guise || entity === this.game.client.me) continue;
      const tall = Math.max(feet[1] - head[1], 28);
      const miss = Math.hypot(
        (x - feet[0]) / Math.max((0.7 * tall) / heightM, 16),
        (y - (feet[1] + head[1]) / 2) / (0.62 * tall),
      );
      if (miss < least) [best, least] = [entity, miss];
    }
    return best;
  }

  dispose(): void {
    this.land?.dispose();
    this.root.removeFromParent();
    this.actors.crowd.dispose();
    this.plates.clear();
    this.shown = undefined;
  }

  private enter(map: GameMap): void {
    const card = this.game.client.template(Shelf.MAPS, map.name);
    if (card === undefined) return;
    this.land?.dispose();
    [this.shown, this.land] = [map, undefined];
    void Picture.load(card?.icon ? this.game.portal.assetUrl(card.icon) : undefined, map.terrain.cells).then(
      (picture) => {
        if (map !== this.shown) return;
        this.land = new Land(map, picture, Boolean(card?.details.dungeon));
        this.root.add(this.land.root);
      },
    );
  }

  private showCue(actor: Actor, kind: number, subject: number): void {
    const { client } = this.game;
    if (kind === CueKind.LEVEL) {
      this.effects.burst(chestOf(actor), 0xffd84a, 70, 4);
      return actor.perform("#cheer");
    }
    const card =
      kind === CueKind.USE ? undefined : client.template(kind === CueKind.EMOTE ? Shelf.EMOTES : Shelf.SPELLS, subject);
    actor.perform(card?.animation ?? "");
    if (!card || kind !== CueKind.SPELL) return;
    const [{ speed_m_per_s: speed, radius_m: radius, aim }, victim] = [
      card.details,
      this.actors.all.get(actor.entity.target),
    ];
    if (speed && victim) this.effects.shoot(chestOf(actor), chestOf(victim), colourOf(card), Number(speed));
    else if (aim === "caster")
      this.effects.burst(chestOf(actor), colourOf(card), radius ? 60 : 16, 2 * Number(radius) || 1.5);
  }

  private showHit(actor: Actor, { kind, amount, absorbed, isCritical, isBlocked, damageKind }: Hit): void {
    const isMine = actor.entity === this.game.client.me;
    if (kind === HitKind.HEALING) {
      this.plates.float(actor, `+${amount}`, "#7dff8f");
      this.effects.burst(chestOf(actor), 0x7dff8f, 10, 1.2);
    } else if (kind === HitKind.DAMAGE) {
      const note =
        amount === 0 && absorbed ? "absorbed" : `${amount}${isCritical ? "!" : ""}${isBlocked ? " blocked" : ""}`;
      this.plates.float(actor, note, isMine ? "#ff6a5a" : isCritical ? "#ffd23c" : "#ffffff", isCritical ? 30 : 21);
      this.effects.burst(
        chestOf(actor),
        ELEMENTS[this.game.client.template(Shelf.DAMAGE_KINDS, damageKind)?.id ?? "physical"] ?? MAGIC,
        10,
      );
      actor.hurt = 1;
    } else {
      this.plates.float(actor, HitKind.text(kind), "#cfd8e3", 16);
    }
  }
}

function colourOf({ details }: Card): number {
  const effects = (details.effects ?? []) as { kind?: string }[];
  return ELEMENTS[effects.find(({ kind }) => kind)?.kind ?? ""] ?? MAGIC;
}
