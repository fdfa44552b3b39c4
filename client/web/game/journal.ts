// The lines of the chat window, and the words that appear in the middle of the screen.

/** Older lines are forgotten. */
const MAX_LINES = 200;

export interface Line {
  number: number;
  /** A room's name, `notice`, `gain` or `warning`. */
  kind: string;
  text: string;
  speaker?: string;
  /** Such as a channel's name. */
  label?: string;
}

export interface Flash {
  text: string;
  sinceMs: number;
}

export class Journal {
  readonly lines: Line[] = [];
  warning?: Flash;
  banner?: Flash;
  private count = 0;

  add(kind: string, text: string, speaker?: string, label?: string): void {
    if (this.lines.push({ number: this.count++, kind, text, speaker, label }) > MAX_LINES) this.lines.shift();
  }

  warn(text: string): void {
    this.warning = { text: sentence(text), sinceMs: performance.now() };
  }

  proclaim(text: string): void {
    this.banner = { text, sinceMs: performance.now() };
  }
}

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
