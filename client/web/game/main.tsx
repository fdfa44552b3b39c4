// The page: the lobby until a character is chosen, and then the world until it is left.

import { render } from "preact";
import { type Account, type Creation, Portal } from "throng-client";

import { Controls } from "./controls";
import { Game, TimedClient } from "./game";
import { hasWebGl } from "./graphics";
import { Meter } from "./meter";
import { Showcase } from "./scene/showcase";
import { Stage } from "./scene/stage";
import { World } from "./scene/world";
import { Hud } from "./ui/hud";
import { Lobby } from "./ui/lobby";
import { variables } from "./variables";

/** The interface is compared with the game this often. */
const INTERFACE_MS = 66;
/** A chunk is drawn once its neighbours are there, so this is beyond the longest view. */
const TERRAIN_REACH_M = 200;

type Frame = (nowMs: number, elapsedS: number, isDrawn: boolean) => void;

const [canvas, plates] = ["world", "plates"].map((id) => document.getElementById(id) as HTMLCanvasElement);
const ui = document.getElementById("ui")!;
const portal = new Portal(new URL(".", location.href).href);
let frame: Frame = () => {};

function showLobby(stage: Stage, showcase: Showcase): void {
  showcase.root.visible = true;
  frame = (nowMs, elapsedS) => showcase.update(nowMs, elapsedS);
  const enter = async (account: Account, character: bigint, creation: Creation) => {
    const options = { language: variables.language, terrainReachM: TERRAIN_REACH_M, resumeMs: Infinity };
    const client = await TimedClient.play(account, character, options);
    showcase.root.visible = false;
    showWorld(stage, new Game(portal, creation, client), () => showLobby(stage, showcase));
  };
  render(<Lobby portal={portal} showcase={showcase} enter={enter} />, ui);
}

function showWorld(stage: Stage, game: Game, back: () => void): void {
  const [world, meter, stay] = [new World(stage, plates, game), new Meter(game.client), new AbortController()];
  const controls = new Controls(game, world, canvas, stay.signal);
  const leave = () => {
    stay.abort();
    game.client.close();
    world.dispose();
    back();
  };
  let shownMs = -Infinity;
  const show = () => {
    shownMs = performance.now();
    game.tidings.update();
    if (!stay.signal.aborted) render(<Hud game={game} world={world} meter={meter} leave={leave} />, ui);
  };
  // A key may open a line to type in, which must be there for the next key.
  for (const event of ["keydown", "click", "submit"]) addEventListener(event, show, { signal: stay.signal });
  frame = (nowMs, elapsedS, isDrawn) => {
    const startMs = performance.now();
    game.client.update(controls.input(elapsedS));
    world.update(elapsedS);
    if (startMs > shownMs + INTERFACE_MS) show();
    meter.count(performance.now() - startMs, isDrawn);
    if (isDrawn) world.drawPlates(nowMs);
  };
}

function run(stage: Stage): void {
  let [lastMs, drawnMs] = [0, -Infinity];
  const tick = (nowMs: number) => {
    requestAnimationFrame(tick);
    const isDrawn = nowMs >= drawnMs + 1000 / variables.fps - 2 && stage.isReady;
    frame(nowMs, Math.min((nowMs - lastMs) / 1000, 0.25), isDrawn);
    lastMs = nowMs;
    if (isDrawn) stage.draw((drawnMs = nowMs));
  };
  showLobby(stage, new Showcase(stage));
  requestAnimationFrame(tick);
}

if (hasWebGl) run(new Stage(canvas));
else
  render(
    <p class="dialog frame">The game needs WebGL 2. Switch on graphics acceleration in the browser, or use another.</p>,
    ui,
  );
