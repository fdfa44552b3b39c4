// Asks the server what keys mean and what entities are called, within its rate, and keeps the answers.

import { DecodeError } from "./codec/wire.js";
import type { Name, Template, TemplateRequest } from "./messages.js";

/** Of each kind, well within the server's rate. */
const [ASKS_PER_S, MAX_UNANSWERED, MAX_WAITING] = [120, 64, 4096];
const REPEAT_MS = 2000;

/** Questions that are repeated until they are answered. */
class Questions<Id, Question> {
  private readonly waiting = new Map<Id, { question: Question; askedMs: number }>();
  private spentUntilMs = -Infinity;

  add(id: Id, question: Question): void {
    if (!this.waiting.has(id) && this.waiting.size < MAX_WAITING)
      this.waiting.set(id, { question, askedMs: -Infinity });
  }

  /** Says whether it was waiting. */
  settle(id: Id): boolean {
    return this.waiting.delete(id);
  }

  *due(nowMs: number): Generator<Question> {
    let count = 0;
    for (const entry of this.waiting.values()) {
      if (count++ === MAX_UNANSWERED || this.spentUntilMs > nowMs) return;
      if (nowMs < entry.askedMs + REPEAT_MS) continue;
      [entry.askedMs, this.spentUntilMs] = [nowMs, Math.max(this.spentUntilMs, nowMs - 500) + 1000 / ASKS_PER_S];
      yield entry.question;
    }
  }
}

/** A template, whose `details` have the keys of the content reference that players may know. */
export type Card = Omit<Template, "details"> & { details: Record<string, unknown> };

export class Templates {
  /** Grows with each answer, and when the content changes. */
  revision = 0;
  readonly questions = new Questions<number, TemplateRequest>();
  private version?: bigint;
  private readonly cards = new Map<number, Card | null>();

  constructor(private readonly language: string) {}

  get(shelf: number, key: number): Card | null | undefined {
    const card = key === 0 ? null : this.cards.get(shelf * 2 ** 32 + key);
    if (card === undefined) this.questions.add(shelf * 2 ** 32 + key, { shelf, key, language: this.language });
    return card;
  }

  setVersion(version: bigint): void {
    if (version === this.version) return;
    this.cards.clear();
    [this.version, this.revision] = [version, this.revision + 1];
  }

  take(template: Template): void {
    const id = template.shelf * 2 ** 32 + template.key;
    this.setVersion(template.version);
    if (!this.questions.settle(id)) return;
    this.cards.set(id, template.id ? { ...template, details: parse(template.details) } : null);
    this.revision++;
  }
}

function parse(details: string): Record<string, unknown> {
  try {
    return JSON.parse(details);
  } catch {
    throw new DecodeError("a template's details are not JSON");
  }
}

export class Names {
  readonly questions = new Questions<bigint, bigint>();
  private readonly names = new Map<bigint, string>();
  private readonly symbols = new Map<number, string>();

  get(entity: bigint): string | undefined {
    const name = this.names.get(entity);
    if (name === undefined) this.questions.add(entity, entity);
    return name;
  }

  take({ entity, name: { number, text } }: Name): void {
    if (number !== undefined && text !== undefined) this.symbols.set(number, text);
    const name = text ?? this.symbols.get(number ?? -1);
    if (name === undefined) throw new DecodeError("a symbol has not been defined");
    if (this.questions.settle(entity)) this.names.set(entity, name);
  }

  forget(entity: bigint): void {
    this.questions.settle(entity);
    this.names.delete(entity);
  }
}
