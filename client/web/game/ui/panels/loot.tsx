// What lies on a corpse or in a chest.

import { type Entity, LeaveLoot, Skin, TakeLoot } from "throng-client";

import { GoodRow } from "../goods";
import { Act, Gold, useGame } from "../parts";

export function Spoils({ host }: { host: Entity }) {
  const game = useGame();
  const { gold = 0n, finds = [], hasHide } = game.tidings.loot.get(host.id) ?? {};
  return (
    <>
      {gold > 0n && <Gold amount={gold} />}
      <ul>
        {finds.map((find) => (
          <GoodRow key={find.number} good={find} on={() => game.ask(TakeLoot, { find: find.number }, host)} />
        ))}
      </ul>
      <div class="row">
        <Act main off={gold === 0n && finds.length === 0} on={() => game.ask(TakeLoot, {}, host)}>
          Take all
        </Act>
        {hasHide && <Act on={() => game.ask(Skin, {}, host)}>Skin</Act>}
        {game.client.me?.badge.party ? <Act on={() => game.ask(LeaveLoot, {}, host)}>Leave to the party</Act> : null}
      </div>
    </>
  );
}
