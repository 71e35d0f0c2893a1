// The status line: where the user is, and whatever there is to say.

import { oneLine, widthOf, wrapText } from "../../core/text.ts";
import { GAP } from "./readings.ts";

interface Message {
  readonly text: string;
  /** How long each of its pages stays, in milliseconds. */
  readonly stay: number;
}

const NOTICE_MS = 4000;
const FLASH_MS = 1500;
/** In columns: what a message needs to be readable. */
const LEAST_ROOM = 48;

/** Chooses what the line says. Times are in milliseconds from the first frame. */
export class StatusLine {
  /** Work that is under way, shown beside the readings or a message. */
  activity: string | null = null;
  /** While the user points, the opening notices show only where they fit beside the readings. */
  pointing: boolean = false;
  #hint: string | null;
  /** The hint and the notices from the start, which give way to the readings at the first key. */
  #opening: readonly Message[];
  #messages: Message[];
  /** When the first message came to the front. */
  #since: number = 0;
  #page: number = 0;
  /** The width last asked for, which decides how many pages a message has. */
  #columns: number = 80;
  readonly #credit: string | undefined;

  /** The `credit` ends the line whenever there is room for it beside useful readings. */
  constructor(hint: string, notices: readonly string[], credit?: string) {
    this.#credit = credit && oneLine(credit);
    this.#hint = hint;
    const texts = notices.length > 0 ? [hint, ...notices] : [];
    this.#opening = texts.map((text: string): Message => ({ text, stay: NOTICE_MS }));
    this.#messages = [...this.#opening];
  }

  /** Changes whenever the line would, the readings apart. */
  get state(): string {
    return `${this.#hint} ${this.#wholeOpening() ?? [this.#page, this.#message]} ${this.activity}`;
  }

  get #message(): string | undefined {
    return this.#messages[0]?.text ?? this.activity ?? undefined;
  }

  /** The hint and the opening notices on one line, if it is their turn and they fit. */
  #wholeOpening(): string | null {
    const line = this.#opening.map(({ text }) => oneLine(text)).join(GAP);
    const theirTurn = this.#messages.length === 0 || this.#opening.includes(this.#messages[0]);
    const fits = line !== "" && widthOf(line) <= this.#columns;
    return this.#hint !== null && theirTurn && fits ? line : null;
  }

  /** The user has pressed a key or, if `idly`, only moved the mouse, which leaves notices their turn. */
  dropHint(now: number, idly: boolean = false): void {
    if (this.#hint === null && (idly || this.#opening.length === 0)) return;
    const dropped = this.#opening.filter(({ text }) => !idly || text === this.#hint);
    this.#hint = null;
    this.#opening = this.#opening.filter((message) => !dropped.includes(message));
    const kept = this.#messages.filter((message) => !dropped.includes(message));
    if (kept[0] === this.#messages[0]) this.#messages = kept;
    else this.#restart(kept, now);
  }

  /** Shows a notice at once. Any that it interrupts comes back afterwards. */
  notice(text: string, now: number): void {
    this.#say({ text, stay: NOTICE_MS }, now);
  }

  /** Stops showing a notice that is no longer true. */
  withdraw(text: string, now: number): void {
    const others = (message: Message): boolean => message.text !== text;
    this.#opening = this.#opening.filter(others);
    if (this.#messages[0]?.text === text) this.#restart(this.#messages.slice(1), now);
    this.#messages = this.#messages.filter(others);
  }

  /** Briefly shows what a key did. */
  flash(text: string, now: number): void {
    this.#say({ text, stay: FLASH_MS }, now);
  }

  #say(message: Message, now: number): void {
    const waiting = this.#messages.filter((other, index) =>
      other.stay === NOTICE_MS && other.text !== message.text &&
      (index > 0 || now - this.#since < FLASH_MS)
    );
    this.#restart([message, ...waiting], now);
  }

  #restart(messages: Message[], now: number): void {
    this.#messages = messages;
    this.#since = now;
    this.#page = 0;
  }

  /** Turns to the next page or message when its time has come. */
  advance(now: number): void {
    const message = this.#messages[0];
    if (message === undefined) return;
    this.#page = Math.floor((now - this.#since) / message.stay);
    if (this.#page >= wrapText(message.text, this.#columns).length) {
      this.#restart(this.#messages.slice(1), now);
    }
  }

  /** At most `columns` characters. A message shares the line where there is room. */
  text(readings: readonly string[], columns: number): string {
    // Work under way keeps its place beside a message, unless the line is short.
    const talking = this.#messages.length > 0 || this.#wholeOpening() !== null;
    const repeated = this.#messages[0]?.text === this.activity;
    const tail = this.activity && talking && !repeated ? GAP + this.activity : "";
    const room = columns - widthOf(tail);
    return room >= LEAST_ROOM ? this.#line(readings, room) + tail : this.#line(readings, columns);
  }

  #line(readings: readonly string[], columns: number): string {
    this.#columns = columns;
    const opening = this.#wholeOpening();
    if (opening !== null) return opening;
    const fits = (line: string): boolean => widthOf(line) <= columns;
    const plain = this.#hint === null
      ? readings
      : [this.#hint, this.#hint.replace(/^.*(\? help( · Esc quit)?).*$/, "$1")];
    const credited = this.#credit
      ? plain.slice(0, -2).map((form) => form + GAP + this.#credit)
      : [];
    const usual = [...credited, ...plain];
    const message = this.#message;
    if (message === undefined || message === this.#hint || columns < 1) {
      return usual.find(fits) ?? "? help".slice(0, columns);
    }
    if (this.pointing && this.#opening.includes(this.#messages[0])) {
      const whole = usual.find(fits) ?? "", both = whole + GAP + oneLine(message);
      return fits(both) ? both : whole;
    }
    const shared = usual.slice(0, -1)
      .map((form) => form + GAP + oneLine(message));
    const pages = wrapText(message, columns);
    return shared.find(fits) ?? pages[Math.min(this.#page, pages.length - 1)];
  }
}
