// The bottom of the screen: the cast bar, the action bar, experience and the menu.

import { Mailbox, Sheet, Shelf } from "throng-client";

import { PANEL_KEYS } from "../../controls";
import { ACTION_KEYS, type Action, actionsOf } from "../../deeds";
import { sentence } from "../../journal";
import { Bar, Icon, duration, useGame } from "../parts";
import { ItemTip, SpellTip, tipped } from "../tips";

export function ActionBar() {
  const game = useGame();
  const [{ casting }, sheet, actions] = [game.client.hero, game.client.latest(Sheet), actionsOf(game)];
  const subject =
    casting &&
    (game.client.template(Shelf.SPELLS, casting.subject) ?? game.client.template(Shelf.OBJECTS, casting.subject));
  return (
    <div class="actions">
      {casting && casting.durationMs > 0 && (
        <Bar kind="cast" part={1 - casting.remainingMs / casting.durationMs}>
          {subject?.name}
        </Bar>
      )}
      <div class="frame" role="toolbar" aria-label="Actions">
        <div class="cells">
          {Array.from({ length: Math.max(actions.length, ACTION_KEYS.length) }, (_, place) =>
            actions[place] ? <Slot action={actions[place]} hint={ACTION_KEYS[place]} /> : <span class="cell" />,
          )}
        </div>
        {sheet && (
          <Bar
            kind="experience"
            part={Number(sheet.experience) / Number(sheet.nextLevel)}
          >{`${sheet.experience} / ${sheet.nextLevel}`}</Bar>
        )}
      </div>
    </div>
  );
}

function Slot({ action: { shelf, key, count, act }, hint }: { action: Action; hint?: string }) {
  const { client } = useGame();
  const [card, own, shared] = [client.template(shelf, key), client.hero.cooldown(key), client.hero.globalCooldown];
  const wait = card?.details.global_cooldown && shared.remainingMs > own.remainingMs ? shared : own;
  const isTooHigh = Number(card?.details.level ?? 0) > (client.me?.status.level ?? 0);
  return (
    <button
      class={isTooHigh || count === 0 ? "cell locked" : "cell"}
      aria-label={card?.name}
      onClick={act}
      {...tipped(() => card && (shelf === Shelf.ITEMS ? <ItemTip card={card} /> : <SpellTip card={card} />))}
    >
      <Icon card={card} />
      {wait.remainingMs > 0 && (
        <span class="sweep" style={{ "--left": wait.remainingMs / wait.durationMs }}>
          {wait.durationMs > 2500 && duration(wait.remainingMs / 1000)}
        </span>
      )}
      <kbd>{hint}</kbd>
      <b>{count}</b>
    </button>
  );
}

export function Menu() {
  const game = useGame();
  const unread = game.client.latest(Mailbox)?.unread;
  return (
    <nav class="menu">
      {unread ? <span class="letter">{unread} unread at the mailbox</span> : null}
      {Object.entries(PANEL_KEYS).map(([code, panel]) => (
        <button aria-pressed={game.panels.has(panel)} onClick={() => game.toggle(panel)}>
          {sentence(panel)} <kbd>{code.at(-1)}</kbd>
        </button>
      ))}
    </nav>
  );
}
