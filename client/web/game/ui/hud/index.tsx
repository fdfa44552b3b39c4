// All that lies over the world. It is drawn anew from the game's state, several times a second.

import type { Game } from "../../game";
import type { Meter } from "../../meter";
import type { World } from "../../scene/world";
import { variables } from "../../variables";
import { Panels } from "../panels";
import { GameContext } from "../parts";
import { Tip } from "../tips";
import { ActionBar, Menu } from "./actions";
import { Chat, Console } from "./chat";
import { Connection, Overlay } from "./connection";
import { Frames } from "./frames";
import { Minimap } from "./minimap";
import { Flashes, Prompts } from "./prompts";
import { Tracker } from "../panels/quests";

export function Hud({ game, world, meter, leave }: { game: Game; world: World; meter: Meter; leave(): void }) {
  return (
    <GameContext.Provider value={game}>
      {game.client.me && (
        <>
          <Frames me={game.client.me} />
          <aside class="corner">
            <Minimap world={world} me={game.client.me} />
            <Tracker />
          </aside>
          <ActionBar />
          <Menu />
          <Panels />
          <Prompts />
        </>
      )}
      <Chat />
      <Flashes />
      {variables.overlay && <Overlay meter={meter} />}
      {game.isConsoleOpen && <Console />}
      <Connection leave={leave} />
      <Tip />
    </GameContext.Provider>
  );
}
