// The keys, and the way out.

import { Act, useGame } from "../parts";

const KEYS = {
  "W A S D": "Walk",
  "Drag, Q, E": "Look around",
  "Space, X": "Jump or rise, and dive",
  "Click, Tab": "Choose a target",
  "Right-click, F": "Attack, talk, loot or use",
  "1 to =": "Spells and potions",
  Escape: "Cancel, close, or let go",
  Enter: "Chat; /help lists the commands",
  "`": "Console",
  F3: "Ping, bandwidth and shard borders",
};

export function Help() {
  const { client } = useGame();
  return (
    <>
      {Object.entries(KEYS).map(([keys, meaning]) => (
        <div class="row">
          <span class="grow">{meaning}</span>
          <kbd>{keys}</kbd>
        </div>
      ))}
      <Act on={() => client.close()}>Leave the world</Act>
    </>
  );
}
