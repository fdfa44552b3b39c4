// What floats over the world: name plates, marks, speech and combat text. It is drawn as text on a canvas.

import { type Camera, Vector3 } from "three";
import { Shelf, StatusBits } from "throng-client";

import type { Game } from "../game";
import { COLOURS } from "../standing";
import { variables } from "../variables";
import type { Actor } from "./actors";
import type { Land } from "./land";

/** The nearest have plates, up to this far away. Objects have them only from close by. */
const [MAX_PLATES, REACH_M, OBJECT_REACH_M] = [28, 38, 6];
const [FLOAT_MS, SPEECH_MS, MAX_FLOATERS] = [1300, 6000, 64];
const FONT = '"Trebuchet MS", "Segoe UI", "DejaVu Sans", sans-serif';

interface Floater {
  at: Vector3;
  text: string;
  colour: string;
  size: number;
  sinceMs: number;
  drift: number;
}

const point = new Vector3();

export class Plates {
  private readonly pen: CanvasRenderingContext2D;
  private floaters: Floater[] = [];
  private readonly speech = new WeakMap<Actor, { text: string; sinceMs: number }>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly game: Game,
  ) {
    this.pen = canvas.getContext("2d")!;
  }

  float({ at, heightM }: Actor, text: string, colour: string, size = 20): void {
    const floater = {
      at: at.clone().setY(at.y + 0.8 * heightM),
      text,
      colour,
      size,
      sinceMs: performance.now(),
      drift: 90 * Math.random() - 45,
    };
    if (this.floaters.length < MAX_FLOATERS) this.floaters.push(floater);
  }

  say(actor: Actor, text: string): void {
    const letters = [...text];
    this.speech.set(actor, {
      text: letters.length > 60 ? `${letters.slice(0, 59).join("")}…` : text,
      sinceMs: performance.now(),
    });
  }

  /** Where a height above a place is on the screen, unless it is behind the camera. */
  project(at: Vector3, upM: number): number[] | undefined {
    const { x, y, z } = point
      .copy(at)
      .setY(at.y + upM)
      .project(this.camera);
    return z < 1 ? [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2] : undefined;
  }

  clear(): void {
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.clearRect(0, 0, innerWidth, innerHeight);
    Object.assign(this.pen, { textAlign: "center", lineJoin: "round", strokeStyle: "#000c", lineWidth: 3 });
  }

  draw(nowMs: number, actors: Iterable<Actor>, focus: Vector3, land?: Land): void {
    this.clear();
    const near: { actor: Actor; distanceM: number; spot: number[] }[] = [];
    for (const actor of variables.plates ? actors : []) {
      const distanceM = actor.entity === this.game.target ? 0 : actor.at.distanceTo(focus);
      const spot = actor.guise && distanceM < REACH_M && this.project(actor.at, actor.heightM + 0.1);
      if (spot && spot[0] > 0 && spot[0] < innerWidth) near.push({ actor, distanceM, spot });
    }
    const taken: number[][] = [];
    for (const { actor, distanceM, spot } of near
      .sort((one, other) => one.distanceM - other.distanceM)
      .slice(0, MAX_PLATES)) {
      const isCovered = taken.some(([x, y]) => Math.abs(x - spot[0]) < 60 && Math.abs(y - spot[1]) < 12);
      if (isCovered || land?.hides(this.camera.position, actor.at.clone().setY(actor.at.y + actor.heightM))) continue;
      if (actor.entity !== this.game.client.me) taken.push(spot);
      this.pen.globalAlpha = Math.min((REACH_M - distanceM) / 12, 1);
      this.plate(actor, distanceM, spot, nowMs);
    }
    this.floaters = this.floaters.filter(({ sinceMs }) => nowMs < sinceMs + FLOAT_MS);
    for (const { at, text, colour, size, sinceMs, drift } of this.floaters) {
      const [part, spot] = [Math.max(nowMs - sinceMs, 0) / FLOAT_MS, this.project(at, 0)];
      this.pen.globalAlpha = Math.min(3 * (1 - part), 1);
      if (spot)
        this.write(
          text,
          spot[0] + drift * part,
          spot[1] - 70 * Math.sqrt(part),
          colour,
          size * Math.max(1.5 - 4 * part, 1),
        );
    }
  }

  /** From the head upwards. */
  private plate(actor: Actor, distanceM: number, [x, y]: number[], nowMs: number): void {
    const [{ pen, game }, { entity }] = [this, actor];
    const { flags, health } = entity.status;
    const [colour, mark, said] = [COLOURS[game.standing(entity)], game.markOf(entity), this.speech.get(actor)];
    if (
      entity !== game.client.me &&
      !(flags & StatusBits.DEAD) &&
      (!(flags & StatusBits.OBJECT) || distanceM < OBJECT_REACH_M)
    ) {
      if (!(flags & StatusBits.OBJECT) && (health < 255 || entity === game.target)) {
        pen.fillStyle = "#000b";
        pen.fillRect(x - 32, y - 7, 64, 7);
        pen.fillStyle = colour;
        pen.fillRect(x - 31, y - 6, (62 * health) / 255, 5);
        y -= 8;
      }
      this.write(game.nameOf(entity), x, y - 4, colour, distanceM < 14 ? 13 : 11);
      y -= 18;
    }
    const spell = entity.casting && entity !== game.client.me && game.client.template(Shelf.SPELLS, entity.casting);
    if (spell) this.write(spell.name, x, (y -= 14) + 12, "#ffd98a", 11);
    if (mark) this.write(mark, x, (y -= 26) + 20 + 2 * Math.sin(nowMs / 250), "#ffd23c", 28);
    if (said && nowMs < said.sinceMs + SPEECH_MS) {
      pen.font = `13px ${FONT}`;
      const width = pen.measureText(said.text).width + 18;
      pen.fillStyle = "#fdf6e3f0";
      pen.beginPath();
      pen.roundRect(x - width / 2, y - 31, width, 24, 9);
      pen.moveTo(x - 5, y - 8);
      pen.lineTo(x + 5, y - 8);
      pen.lineTo(x, y - 1);
      pen.fill();
      pen.fillStyle = "#2a2014";
      pen.fillText(said.text, x, y - 14);
    }
  }

  private write(text: string, x: number, y: number, colour: string, size: number): void {
    Object.assign(this.pen, { font: `bold ${Math.round(size)}px ${FONT}`, fillStyle: colour });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}
