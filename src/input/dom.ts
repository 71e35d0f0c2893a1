// A browser's key and wheel events, as actions.

import type { KeyScheme } from "../options/session.ts";
import type { Action, Move, ScreenPoint } from "./events.ts";
import { type Binding, bindingOf, REPEATING } from "./keymap.ts";

/** As much of a KeyboardEvent as is read. */
export interface KeyEvent {
  readonly key: string;
  readonly code: string;
  readonly repeat: boolean;
  readonly ctrlKey: boolean;
  readonly altKey: boolean;
  readonly metaKey: boolean;
  readonly shiftKey?: boolean;
}

const NAMES: ReadonlyMap<string, string> = new Map([
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  [" ", "space"],
  ["Escape", "escape"],
]);

/** The pixels of scrolling that make a notch on a touchpad. A wheel's click is at least this. */
const NOTCH_PIXELS = 50;

export class DomInput {
  readonly #scheme: KeyScheme;
  readonly #act: (action: Action) => void;
  /** By physical key, since Shift may change what a key types before it comes up. */
  readonly #held: Map<string, Move> = new Map();
  #scrolled: number = 0;

  constructor(scheme: KeyScheme, act: (action: Action) => void) {
    this.#scheme = scheme;
    this.#act = act;
  }

  #bindingOf({ key, code, ctrlKey, altKey, metaKey }: KeyEvent): Binding | null {
    // In a script that the key map doesn't know, a letter stands for its place on the keyboard.
    const place = /^\P{ASCII}$/u.test(key) ? /^Key([A-Z])$/.exec(code)?.[1] : undefined;
    if (ctrlKey && !altKey && (place ?? key).toLowerCase() === "c") return { command: "quit" };
    // AltGr and Option type brackets on many layouts; other chords are the browser's.
    const typing = altKey && /^[^a-z\d]$/i.test(key);
    if (metaKey || (ctrlKey || altKey) && !typing) return null;
    return bindingOf(this.#scheme, NAMES.get(key) ?? key) ??
      (place ? bindingOf(this.#scheme, place) : null);
  }

  /** Returns whether the key is ours, so that the browser should leave it alone. */
  keyDown(event: KeyEvent): boolean {
    // macOS sends no releases while Command is down.
    if (event.metaKey) this.blur();
    const binding = this.#bindingOf(event);
    // Shift-Tab stays the browser's, as the keyboard's way out of the picture.
    if (binding === null || event.shiftKey && event.key === "Tab") return false;
    if ("command" in binding) {
      const { command } = binding;
      if (!event.repeat || REPEATING.has(command)) this.#act({ kind: "command", command });
    } else if (!this.#held.has(event.code)) {
      this.#held.set(event.code, binding.move);
      this.#act({ kind: "hold", move: binding.move, down: true });
    }
    return true;
  }

  keyUp({ code }: KeyEvent): void {
    const move = this.#held.get(code);
    this.#held.delete(code);
    if (move === undefined || [...this.#held.values()].includes(move)) return;
    this.#act({ kind: "hold", move, down: false });
  }

  blur(): void {
    this.#held.clear();
    this.#act({ kind: "blur" });
  }

  /** `deltaMode` 0 counts pixels; the others count lines or pages. `at` is where the pointer is. */
  wheel(deltaY: number, deltaMode: number, at?: ScreenPoint): void {
    this.#scrolled += deltaMode === 0 ? deltaY : deltaY * NOTCH_PIXELS;
    if (Math.abs(this.#scrolled) < NOTCH_PIXELS) return;
    this.#act({ kind: "command", command: this.#scrolled < 0 ? "faster" : "slower", at });
    this.#scrolled = 0;
  }
}
