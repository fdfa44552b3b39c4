// The pieces that every panel is made of. Text only ever becomes text nodes.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { type Card, Shelf } from "throng-client";

import type { Game } from "../game";

export const GameContext = createContext<Game>(undefined as never);

export const useGame = (): Game => useContext(GameContext);

export interface Nested {
  children?: ComponentChildren;
}

/** Does something when a panel opens, and again when one of `causes` changes. */
export function useOpening(act: () => unknown, ...causes: unknown[]): void {
  useEffect(() => void act(), causes);
}

/** While this is on the screen, clicking an item in the bags gives it to `take`. */
export function useOffers(take: (item: bigint) => unknown): void {
  const game = useGame();
  game.offer = take;
  useEffect(() => {
    game.panels.add("bags");
    return () => void (game.offer = undefined);
  }, []);
}

export function Panel({ title, close, wide, children }: Nested & { title: string; close(): unknown; wide?: boolean }) {
  return (
    <section class={wide ? "panel frame wide" : "panel frame"} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <button class="close" aria-label="Close" onClick={close}>
          ×
        </button>
      </header>
      <div class="body">{children}</div>
    </section>
  );
}

/** Runs one deed at a time. While a request has no outcome, another click would make it twice. */
function useOneAtATime(): [isBusy: boolean, run: (deed: () => unknown) => Promise<void>] {
  const [isBusy, setBusy] = useState(false);
  const run = async (deed: () => unknown) => {
    if (isBusy) return;
    setBusy(true);
    await Promise.resolve(deed()).finally(() => setBusy(false));
  };
  return [isBusy, run];
}

/** The second click of a double click does nothing: by then another button may be in its place. */
export function Act({ on, off, main, children }: Nested & { on(): unknown; off?: boolean; main?: boolean }) {
  const [isBusy, run] = useOneAtATime();
  return (
    <button
      type="button"
      class={main ? "main" : undefined}
      disabled={off || isBusy}
      onClick={({ detail }) => detail !== 2 && run(on)}
    >
      {children}
    </button>
  );
}

/** `submit` gets the fields by name. The form is emptied if it gives true. */
export function Form({
  submit,
  children,
  row,
}: Nested & { submit(field: (name: string) => string): unknown; row?: boolean }) {
  const [, run] = useOneAtATime();
  const send = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const data = new FormData(form, event.submitter);
    void run(async () => (await submit((name) => String(data.get(name) ?? ""))) === true && form.reset());
  };
  return (
    <form class={row ? "row" : "stack"} onSubmit={send}>
      {children}
    </form>
  );
}

/** A field for a whole number, whose text `BigInt` takes. */
export function Amount({ name, label, required }: { name: string; label: string; required?: boolean }) {
  return (
    <input
      name={name}
      placeholder={label}
      aria-label={label}
      inputMode="numeric"
      pattern="[0-9]{1,18}"
      title="A whole number"
      required={required}
      size={6}
    />
  );
}

export function Bar({ kind, part, children }: Nested & { kind: string; part: number }) {
  return (
    <div class={`bar ${kind}`}>
      <i style={{ width: `${100 * Math.min(part || 0, 1)}%` }} />
      <span>{children}</span>
    </div>
  );
}

export function Icon({ card }: { card?: Card | null }) {
  const { portal } = useGame();
  return card?.icon ? (
    <img class="icon" src={portal.assetUrl(card.icon)} alt="" draggable={false} />
  ) : (
    <span class="icon">{[...(card?.name ?? "")][0]}</span>
  );
}

export function Gold({ amount }: { amount?: bigint | number }) {
  return <span class="gold">{(amount ?? 0).toLocaleString("en")}</span>;
}

export function Empty({ when, children }: Nested & { when: unknown }) {
  return when ? <p class="dim">{children}</p> : null;
}

/** A text of the world's. */
export function Prose({ shelf = Shelf.TEXTS, id }: { shelf?: number; id: number }) {
  const text = useGame().client.template(shelf, id)?.description;
  return text ? <p class="prose">{text}</p> : null;
}

export function duration(seconds: number | bigint): string {
  const [size, unit] = (
    [
      [86_400, "d"],
      [3600, "h"],
      [60, "m"],
    ] as const
  ).find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.ceil(Number(seconds) / size)}${unit}`;
}
