import type { KeyScheme } from "../options/session.ts";
import type { Action, Command, EditKey, Focus, Move, ScreenPoint } from "./events.ts";
import { InferredHolds } from "./inferred_holds.ts";
import { type Binding, bindingOf, REPEATING } from "./keymap.ts";
import { type Keystroke, keystrokeOf } from "./keystrokes.ts";
import { type Token, Tokenizer } from "./tokens.ts";

export interface InputListener {
  action(action: Action): void;
  /** Ctrl-Z was pressed. */
  suspend(): void;
  /** Ctrl-L was pressed. */
  redraw(): void;
  /** The terminal sent something that is no input: the answer to a query, most likely. */
  reply(token: Token): void;
  /** The share of the picture's height that one column and one row make. */
  cellShare(): readonly [across: number, down: number];
  /** The middle of a cell of the picture, counted from 1; null for one outside it. */
  pointOf(column: number, row: number): ScreenPoint | null;
  focus(): Focus;
}

/** The kitty keyboard flag that makes a terminal report releases. */
const REPORTS_RELEASES = 2;
const LEFT_BUTTON = 0, NO_BUTTON = 3, MODIFIERS = 4 | 8 | 16, MOTION = 32, WHEEL = 64;
const DOUBLE_CLICK_MS = 400;
const EDIT_KEYS: readonly EditKey[] = ["up", "down", "left", "right", "enter", "backspace"];
/** A line feed is Enter only in a dialog: elsewhere it was typed ahead, while the map loaded. */
const CONTROL_EDITS: ReadonlyMap<string, EditKey> = new Map([["u", "clear"], ["j", "enter"]]);

/** Turns a terminal's bytes into actions. It has no clock: times are milliseconds, passed in. */
export class TerminalInput {
  readonly #scheme: KeyScheme;
  readonly #listener: InputListener;
  readonly #tokenizer: Tokenizer = new Tokenizer((token) => this.#take(token));
  readonly #inferred: InferredHolds = new InferredHolds((move, down) => this.#hold(move, down));
  /** The keys that are down, where the terminal reports releases. */
  readonly #down: Map<string, Move> = new Map();
  #releases: boolean = false;
  #pasting: boolean = false;
  #drag: { column: number; row: number } | null = null;
  /** The cell of the last press, if the pointer hasn't left it, and when that was. */
  #click: { cell: string; at: number } | null = null;
  #now: number = 0;

  constructor(scheme: KeyScheme, listener: InputListener) {
    this.#scheme = scheme;
    this.#listener = listener;
  }

  /** When `expire` must be called if no more bytes come; Infinity if never. */
  get deadline(): number {
    return Math.min(this.#tokenizer.deadline, this.#inferred.deadline);
  }

  feed(bytes: Uint8Array, now: number): void {
    this.#now = now;
    this.#tokenizer.feed(bytes, now);
  }

  expire(now: number): void {
    this.#now = now;
    this.#tokenizer.expire(now);
    this.#inferred.expire(now);
  }

  /** Lets go of everything, as when focus is lost. */
  blur(): void {
    this.#inferred.releaseAll();
    this.#down.clear();
    this.#drag = null;
    this.#pasting = false;
    this.#listener.action({ kind: "blur" });
  }

  #take(token: Token): void {
    const key = keystrokeOf(token);
    if (key) return this.#press(key);
    if (token.kind !== "csi") return this.#listener.reply(token);
    const sequence = token.body + token.final;
    if (sequence === "O") this.blur();
    else if (sequence === "200~" || sequence === "201~") this.#pasting = sequence === "200~";
    else if (/^<\d+(;-?\d+){2}[Mm]$/.test(sequence)) {
      const [buttons, column, row] = token.body.slice(1).split(";").map(Number);
      this.#point(buttons, column, row, token.final === "m");
    } else {
      if (/^\?\d+u$/.test(sequence)) {
        this.#releases = (Number(token.body.slice(1)) & REPORTS_RELEASES) !== 0;
      }
      this.#listener.reply(token);
    }
  }

  #press(key: Keystroke): void {
    if (key.phase !== "press") this.#releases = true;
    if (key.phase === "release") return this.#release(key);
    if (key.control && key.names.includes("c")) return this.#command("quit");
    if (key.foreign || this.#edit(key) || this.#pasting) return;
    if (key.control) {
      if (key.names.includes("z")) this.#listener.suspend();
      else if (key.names.includes("l")) this.#listener.redraw();
      return;
    }
    const binding = this.#bindingOf(key);
    if (!this.#releases) this.#infer(binding);
    else if (binding && "move" in binding && !this.#down.has(key.id)) {
      this.#down.set(key.id, binding.move);
      this.#hold(binding.move, true);
    }
    if (binding && "command" in binding) {
      if (key.phase === "press" || REPEATING.has(binding.command)) this.#command(binding.command);
    }
  }

  /** Gives a key to the open list or line of text, if that takes it. */
  #edit({ names, text, control, phase }: Keystroke): boolean {
    const focus = this.#listener.focus();
    const key = !this.#pasting &&
      (control ? CONTROL_EDITS.get(names[0]) : EDIT_KEYS.find((key) => key === names[0]));
    if (focus === "picture") return false;
    if (key) {
      if (key !== "enter" || phase === "press") this.#listener.action({ kind: "edit", key });
    } else if (focus === "text" && (this.#pasting || !control && text)) {
      this.#listener.action({ kind: "type", text: text || " " });
    } else return false;
    return true;
  }

  #release(key: Keystroke): void {
    this.#inferred.releaseAll();
    const move = this.#down.get(key.id);
    this.#down.delete(key.id);
    if (move && ![...this.#down.values()].includes(move)) this.#hold(move, false);
  }

  #infer(binding: Binding | null): void {
    if (binding && "command" in binding && binding.command === "autoWalk") {
      // Space takes over the walk, and the next arrow must count as a new press to end it.
      this.#inferred.release("forward");
      this.#inferred.release("back");
    }
    this.#inferred.typed(binding && "move" in binding ? binding.move : null, this.#now);
  }

  #bindingOf(key: Keystroke): Binding | null {
    return key.names.map((name) => bindingOf(this.#scheme, name)).find(Boolean) ?? null;
  }

  #point(buttons: number, column: number, row: number, released: boolean): void {
    const listener = this.#listener, button = buttons & 3, at = listener.pointOf(column, row);
    if (buttons & WHEEL) {
      if (!released && button < 2) this.#command(button === 0 ? "faster" : "slower", at);
      return;
    }
    const from = this.#drag, cell = `${column},${row}`;
    this.#drag = released || button === NO_BUTTON ? null : { column, row };
    if (this.#click?.cell !== cell) this.#click = null;
    if (!this.#drag) {
      // A terminal that reports no hovering still points with a click.
      if (buttons & MOTION || this.#click) listener.action({ kind: "point", at });
    } else if (!(buttons & MOTION)) {
      const double = this.#click && this.#now - this.#click.at < DOUBLE_CLICK_MS;
      this.#click = double || button !== LEFT_BUTTON ? null : { cell, at: this.#now };
      if (double && at && button === LEFT_BUTTON) this.#command("go", at);
    } else if (from && button === LEFT_BUTTON && !(buttons & MODIFIERS)) {
      const [across, down] = listener.cellShare();
      const dx = (column - from.column) * across, dy = (row - from.row) * down;
      listener.action({ kind: "look", dx, dy });
    } else if (from && at) {
      listener.action({ kind: "pan", from: listener.pointOf(from.column, from.row) ?? at, to: at });
    }
  }

  #hold(move: Move, down: boolean): void {
    this.#listener.action({ kind: "hold", move, down });
  }

  #command(command: Command, at?: ScreenPoint | null): void {
    this.#listener.action({ kind: "command", command, ...at && { at } });
  }
}
