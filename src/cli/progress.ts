import { fitted, widthOf } from "../core/text.ts";
import { consoleSize } from "../platform/process/console.ts";
import { say, writeStderr } from "./messages.ts";

/** Work that ends sooner than this shows no progress at all. */
const PATIENCE_MS = 500;
const TERMINAL_EVERY_MS = 200;
const LOG_EVERY_MS = 10_000;

export function formatDuration(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

function columns(): number {
  try {
    return consoleSize().columns;
  } catch {
    return 80; // The terminal has hung up.
  }
}

/** Progress on stderr: one line rewritten in a terminal, and a line now and then in a log. */
export class ProgressLine {
  readonly #terminal: boolean = Deno.stderr.isTerminal();
  #dueAt: number = performance.now() + PATIENCE_MS;
  #shown: number = 0;

  show(text: string): void {
    if (performance.now() < this.#dueAt) return;
    this.#dueAt = performance.now() + (this.#terminal ? TERMINAL_EVERY_MS : LOG_EVERY_MS);
    if (!this.#terminal) return say(text);
    this.#shown = Math.min(Math.max(this.#shown, widthOf(text)), columns() - 1);
    writeStderr(`\r${fitted(text, this.#shown)}`);
  }

  /** Leaves the line clean for whatever is said next. */
  clear(): void {
    if (this.#shown > 0) writeStderr("\r\x1b[K");
    this.#shown = 0;
  }
}
