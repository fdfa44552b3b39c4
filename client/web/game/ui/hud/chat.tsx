// The chat window, and the console.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { enterChat, runCommand } from "../../commands";
import { Form, useGame } from "../parts";

const MAX_CONSOLE_LINES = 200;

export function Chat() {
  const game = useGame();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (game.draft === undefined || !input.current) return;
    [input.current.value, game.draft] = [game.draft, undefined];
    input.current.focus();
  });
  const submit = (field: (name: string) => string) => {
    if (field("line").trim()) enterChat(game, field("line").trim());
    input.current?.blur();
    return true;
  };
  return (
    <section class="chat" aria-label="Chat">
      <div class="lines">
        <div role="log">
          {game.journal.lines.map(({ number, kind, label, speaker, text }) => (
            <p key={number} class={kind}>
              {label && `[${label}] `}
              {speaker && (
                <b>
                  <bdi>{speaker}</bdi>:{" "}
                </b>
              )}
              <bdi>{text}</bdi>
            </p>
          ))}
        </div>
      </div>
      <Form submit={submit}>
        <input
          ref={input}
          name="line"
          aria-label="Say"
          placeholder="Press Enter to chat, or H for help"
          autocomplete="off"
        />
      </Form>
    </section>
  );
}

export function Console() {
  const game = useGame();
  const [lines, setLines] = useState(['"set" lists the variables, and "help" the commands.']);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const print = (text: string) => setLines((lines) => [...lines, text].slice(-MAX_CONSOLE_LINES));
  const submit = (field: (name: string) => string) => {
    print(`> ${field("line")}`);
    if (!runCommand(game, field("line").replace(/^\//, ""), print))
      print('There is no such command. "help" lists them.');
    return true;
  };
  return (
    <section class="console" aria-label="Console">
      <div class="lines">
        <div role="log">
          {lines.map((line) => (
            <p>{line}</p>
          ))}
        </div>
      </div>
      <Form submit={submit}>
        <input ref={input} name="line" aria-label="Command" autocomplete="off" spellcheck={false} />
      </Form>
    </section>
  );
}
