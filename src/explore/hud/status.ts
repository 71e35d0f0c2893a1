// The status line: where the user is, and whatever there is to say.

import { oneLine, widthOf, wrapText } from "../../core/text.ts";
import type { Camera } from "../../scene/view.ts";

/** What the status line reports. */
export interface Readings {
  /** "walk", "fly", "orbit" or "play". */
  readonly mode: string;
  readonly camera: Camera;
  /** How many decimals an altitude deserves on this map. */
  readonly decimals: number;
  /** In degrees; NaN off the map. */
  readonly slope: number;
  /** Real coordinates, or "". */
  readonly place: string;
  readonly fps: number;
}

interface Message {
  readonly text: string;
  /** How long each of its pages stays, in milliseconds. */
  readonly stay: number;
}

const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const GAP = " · ";
const NOTICE_MS = 4000;
const FLASH_MS = 1500;

/** The readings, from the fullest form to the shortest. */
function forms({ mode, camera, decimals, slope, place, fps }: Readings): string[] {
  const degrees = (Math.round(camera.heading) % 360 + 360) % 360;
  const heading = `${degrees}°`;
  const compass = `heading ${heading} ${COMPASS[Math.round(degrees / 45) % 8]}`;
  const at = `${camera.col.toFixed(1)},${camera.row.toFixed(1)}`;
  const near = `${Math.round(camera.col)},${Math.round(camera.row)}`;
  const alt = `alt ${camera.alt.toFixed(decimals)}`;
  const steep = Number.isNaN(slope) ? "" : `slope ${Math.round(slope)}°`;
  const real = oneLine(place), rate = `${Math.round(fps)} fps`, help = "? help";
  const join = (gap: string, ...parts: string[]): string => parts.filter(Boolean).join(gap);
  return [
    join(GAP, mode, at, alt, compass, steep, real, rate, help),
    join(GAP, mode, at, alt, heading, steep, real, rate, help),
    join(" ", mode, at, alt, heading, steep, real, rate, help),
    join(" ", near, alt, heading, steep, real, rate, help),
    join(" ", at, alt, heading, steep, rate, help),
    join(" ", at, alt, heading, rate, help),
    join(" ", at, heading, help),
    help,
  ];
}

/** How many of the forms still hold position, height, heading, frame rate and the help key. */
const USEFUL_FORMS = 6;

/** Chooses what the line says. Times are in milliseconds from the first frame. */
export class StatusLine {
  /** Work that is under way, shown whenever there is no message. */
  activity: string | null = null;
  #hint: string | null;
  /** The hint and the notices from the start, which give way to the readings at the first key. */
  #opening: readonly Message[];
  #messages: Message[];
  /** When the first message came to the front. */
  #since: number = 0;
  #page: number = 0;
  /** The width last asked for, which decides how many pages a message has. */
  #columns: number = 80;

  constructor(hint: string, notices: readonly string[]) {
    this.#hint = hint;
    const texts = notices.length > 0 ? [hint, ...notices] : [];
    this.#opening = texts.map((text: string): Message => ({ text, stay: NOTICE_MS }));
    this.#messages = [...this.#opening];
  }

  /** Changes whenever the line would, the readings apart. */
  get state(): string {
    return `${this.#hint} ${this.#wholeOpening() ?? [this.#page, this.#message]}`;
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

  /** The user has pressed a key. */
  dropHint(now: number): void {
    if (this.#hint === null) return;
    this.#hint = null;
    this.#restart(this.#messages.filter((message) => !this.#opening.includes(message)), now);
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
  text(readings: Readings, columns: number): string {
    this.#columns = columns;
    const opening = this.#wholeOpening();
    if (opening !== null) return opening;
    const fits = (line: string): boolean => widthOf(line) <= columns;
    const usual = this.#hint === null ? forms(readings) : [this.#hint, "? help · Esc quit"];
    const message = this.#message;
    if (message === undefined || message === this.#hint || columns < 1) {
      return usual.find(fits) ?? "? help".slice(0, columns);
    }
    const shared = usual.slice(0, this.#hint === null ? USEFUL_FORMS : 1)
      .map((form) => form + GAP + oneLine(message));
    const pages = wrapText(message, columns);
    return shared.find(fits) ?? pages[Math.min(this.#page, pages.length - 1)];
  }
}
