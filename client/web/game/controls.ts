// The keyboard and the mouse.

import { Attack, Button, CancelCast, type Input, StatusBits, walking } from "throng-client";

import { ACTION_KEYS, actionsOf, interact, targetNextEnemy } from "./deeds";
import type { Game, OwnPanel } from "./game";
import type { World } from "./scene/world";
import { distanceM } from "./standing";
import { setVariable, variables } from "./variables";

export const PANEL_KEYS: Record<string, OwnPanel> = {
  KeyC: "character",
  KeyB: "bags",
  KeyL: "quests",
  KeyK: "crafting",
  KeyP: "social",
  KeyG: "guild",
  KeyH: "help",
};

const ACTION_CODES = ACTION_KEYS.map((key) => ({ "-": "Minus", "=": "Equal" })[key] ?? `Digit${key}`);
/** A press that moves further is a drag, and no click. */
const CLICK_PIXELS = 6;
/** A counter closes when its host is further away. */
const VISIT_M = 8;

export class Controls {
  private readonly down = new Set<string>();
  private heading = Math.PI / 2;
  private draggedPixels?: number;

  /** It listens until `signal` ends that. */
  constructor(
    private readonly game: Game,
    private readonly world: World,
    canvas: HTMLCanvasElement,
    signal: AbortSignal,
  ) {
    addEventListener("keydown", (event) => this.press(event), { signal });
    addEventListener("keyup", ({ code }) => this.down.delete(code), { signal });
    // Enter opens the chat, and must not press the button that was clicked last again.
    const drop = (it: Element | null) => it instanceof HTMLButtonElement && it.blur();
    addEventListener("click", ({ detail }) => detail > 0 && drop(document.activeElement), { signal });
    // No key is let go of in a window without the focus, and a hidden one has no frames.
    addEventListener("blur", () => this.release(), { signal });
    addEventListener("contextmenu", (event) => event.target instanceof HTMLInputElement || event.preventDefault(), {
      signal,
    });
    canvas.addEventListener("wheel", ({ deltaY }) => world.orbit.zoom(1.15 ** Math.sign(deltaY)), {
      signal,
      passive: true,
    });
    canvas.addEventListener(
      "pointerdown",
      ({ pointerId }) => (canvas.setPointerCapture(pointerId), (this.draggedPixels = 0)),
      { signal },
    );
    canvas.addEventListener("pointermove", (event) => this.point(event, canvas), { signal });
    canvas.addEventListener("pointerup", (event) => this.click(event), { signal });
  }

  /** What the player does in this frame. */
  input(elapsedS: number): Input {
    const { game, world, down } = this;
    const axis = (more: string[], less: string[]) =>
      Number(more.some((it) => down.has(it))) - Number(less.some((it) => down.has(it)));
    const [ahead, right] = [axis(["KeyW", "ArrowUp"], ["KeyS", "ArrowDown"]), axis(["KeyD"], ["KeyA"])];
    world.orbit.turn(2.4 * elapsedS * axis(["KeyE", "ArrowRight"], ["KeyQ", "ArrowLeft"]), 0);
    const { me } = game.client;
    if (me && game.visit && distanceM(me, game.visit.host) > VISIT_M) game.visit = undefined;
    if (ahead || right) [this.heading, game.errand] = [world.orbit.heading + Math.atan2(right, ahead), undefined];
    const buttons = (down.has("Space") ? Button.JUMP : 0) | (down.has("KeyX") ? Button.DIVE : 0);
    const pace = ahead || right ? 1 : this.runErrand();
    return { ...walking(this.heading, pace), buttons };
  }

  /** Faces the goal or the target of a fight, and says how fast to walk. */
  private runErrand(): number {
    const { game } = this;
    const [{ me, hero }, { errand }] = [game.client, game];
    const faced = errand?.goal ?? (me?.target ? game.client.entities.get(me.target) : undefined);
    if (!me || !faced || hero.respawn) return 0;
    this.heading = Math.atan2(faced.pose.y - me.pose.y, faced.pose.x - me.pose.x);
    if (!errand || hero.casting) return 0;
    if (Math.hypot(faced.pose.y - me.pose.y, faced.pose.x - me.pose.x) > errand.withinM) return 1;
    // The server is a moment behind, and takes a step as the end of a cast.
    if (errand.deed) setTimeout(errand.deed, 150);
    errand.deed = undefined;
    if (!errand.follows || faced.status.flags & StatusBits.DEAD) game.errand = undefined;
    return 0;
  }

  private release(): void {
    this.down.clear();
    this.game.errand = undefined;
    this.game.client.update(walking(this.heading, 0));
  }

  private press(event: KeyboardEvent): void {
    const [{ game }, { code, key, target, repeat }] = [this, event];
    const isTyping = target instanceof HTMLElement && target.matches("input, textarea, select");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (code === "Backquote" && (!isTyping || game.isConsoleOpen)) game.isConsoleOpen = !game.isConsoleOpen;
    else if (code === "Escape" && isTyping) [game.isConsoleOpen] = [false, target.blur()];
    else if (isTyping || (target instanceof HTMLButtonElement && key === "Enter" && target.matches(":focus-visible")))
      return;
    else if (key === "Enter" || key === "/") game.draft = key === "/" ? key : "";
    else if (code === "Escape") this.escape();
    else if (code === "Tab") targetNextEnemy(game);
    else if (code === "F3") setVariable("overlay", String(!variables.overlay));
    else if (code === "KeyF") interact(game);
    else if (PANEL_KEYS[code]) void (repeat || game.toggle(PANEL_KEYS[code]));
    else if (ACTION_CODES.includes(code)) void (repeat || actionsOf(game)[ACTION_CODES.indexOf(code)]?.act());
    else if (/^(Key[WASDQEX]|Arrow.*|Space)$/.test(code)) this.down.add(code);
    else return;
    event.preventDefault();
  }

  /** Undoes one thing: a cast, what is open, or the target. */
  private escape(): void {
    const { game } = this;
    if (game.client.hero.casting) {
      game.client.send(CancelCast, {});
    } else if (game.visit || game.panels.size > 0) {
      game.visit = undefined;
      game.panels.clear();
    } else {
      game.target = game.errand = undefined;
      game.client.send(Attack, {});
    }
  }

  private point({ movementX, movementY, clientX, clientY }: PointerEvent, canvas: HTMLCanvasElement): void {
    if (this.draggedPixels === undefined)
      return void canvas.classList.toggle("pointing", Boolean(this.world.pick(clientX, clientY)));
    this.draggedPixels += Math.hypot(movementX, movementY);
    this.world.orbit.turn(0.005 * variables.sensitivity * movementX, 0.005 * variables.sensitivity * movementY);
  }

  /** The right button interacts, and so does a click on the target. */
  private click({ clientX, clientY, button }: PointerEvent): void {
    const picked = (this.draggedPixels ?? Infinity) < CLICK_PIXELS && this.world.pick(clientX, clientY);
    this.draggedPixels = undefined;
    if (picked && (button === 2 || picked === this.game.target)) interact(this.game, picked);
    else if (picked) this.game.target = picked;
  }
}
