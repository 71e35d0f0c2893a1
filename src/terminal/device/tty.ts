import { setTimeout as sleep } from "node:timers/promises";
import {
  consoleSize,
  type Keyboard,
  openKeyboard,
  writeNow,
} from "../../platform/process/console.ts";
import { leaveLastWords } from "../../platform/process/last_words.ts";
import { MOST_COLUMNS, MOST_ROWS } from "../encode/encoder.ts";
import { CANCEL, WriteQueue } from "./write_queue.ts";
import { Pacer } from "./pacer.ts";

/**
 * The alternate screen; no cursor and no wrapping; reports of the mouse, focus and pastes; and the
 * kitty keyboard protocol, which is pushed last because each screen has its own stack.
 */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l" +
  "\x1b[?1002h\x1b[?1003h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[>15u\x1b[?u";
const NO_MOUSE = "\x1b[?1003l\x1b[?1002l";
/** The cursor goes home, for GNU screen and mosh, which have no other screen to go back to. */
const LEAVE = "\x1b[m\x1b[2J\x1b[H\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?1006l" + NO_MOUSE +
  "\x1b[?7h\x1b[?25h\x1b[?1049l";
const KILLED = "ridgewalk: killed, perhaps for lack of memory\r\n";
/** Answered with `CSI 0n` once everything before it has been taken. */
const ASK_STATUS = "\x1b[5n";
/** Answered with `CSI ? … c` by nearly every terminal. */
const ASK_ATTRIBUTES = "\x1b[c";

/** How long leaving waits for a terminal that makes no progress, and for one that does. */
const SILENCE_MS = 1500, MOST_LEAVING_MS = 8000;
const POLL_MS = 4;

/** The terminal device: its modes, the bytes both ways, and how far behind it is. */
export class Tty {
  readonly pacer: Pacer;
  /** Whether the terminal had stopped reading when it was left, so that a write would block. */
  stalled: boolean = false;
  /** What to send before leaving, beyond restoring the modes. */
  farewell: string = "";
  /** Whether another process should stand by to restore the screen if this one is killed. */
  guarded: boolean = false;
  readonly #writes: WriteQueue;
  readonly #keyboard: Keyboard = openKeyboard();
  readonly #onBytes: (bytes: Uint8Array) => void;
  readonly #onHangUp: () => void;
  #state: "left" | "entered" | "leaving" = "left";
  #modes: string = ENTER;
  #endGuard: (() => void) | undefined;
  #reading: boolean = false;
  #hungUp: boolean = false;
  #answeredAt: number = 0;

  constructor(
    tolerance: number | undefined,
    onBytes: (bytes: Uint8Array) => void,
    onHangUp: () => void,
  ) {
    this.pacer = new Pacer(tolerance);
    this.#onBytes = onBytes;
    this.#onHangUp = onHangUp;
    this.#writes = new WriteQueue(() => this.#hangUp());
  }

  get entered(): boolean {
    return this.#state === "entered";
  }

  size(): { columns: number; rows: number } {
    const { columns, rows } = this.#attempt(consoleSize) ?? { columns: 80, rows: 24 };
    return { columns: Math.min(columns, MOST_COLUMNS), rows: Math.min(rows, MOST_ROWS) };
  }

  /** Takes the terminal over, and sends `queries`. */
  enter(queries: string): void {
    this.#state = "entered";
    if (this.guarded) this.#endGuard = leaveLastWords(CANCEL + LEAVE + KILLED);
    this.#attempt(() => this.#keyboard.setRaw(true));
    this.ask(this.#modes + queries + ASK_ATTRIBUTES);
    if (!this.#reading) this.#read();
  }

  doWithoutMouse(): void {
    this.#modes = ENTER + NO_MOUSE;
    if (this.entered) this.#writes.control(NO_MOUSE);
  }

  /** Sends queries, whose answers come among the input. */
  ask(queries: string): void {
    if (!this.entered) return;
    this.#writes.control(queries);
    this.#askStatus(0);
  }

  /** Whether to draw a frame now. Frames that would only queue are never drawn. */
  hasRoom(): boolean {
    const now = performance.now();
    if (!this.entered || !this.#writes.idle) return false;
    if (this.pacer.givesUp(now)) this.#writes.control(ASK_ATTRIBUTES);
    return this.pacer.hasRoom(now);
  }

  send(frame: Uint8Array): void {
    this.#writes.frame(frame);
    this.#askStatus(frame.length);
  }

  /** The terminal has answered a status query. */
  acknowledge(): void {
    this.#answeredAt = performance.now();
    this.pacer.answered(this.#answeredAt);
  }

  /** Gives the terminal back as it was, and takes its last answers so that the shell doesn't. */
  async leave(): Promise<void> {
    if (!this.entered) return;
    const writes = this.#writes, pacer = this.pacer;
    this.#state = "leaving";
    this.#endGuard?.();
    writes.cutFrames();
    writes.control(this.farewell + LEAVE);
    this.#askStatus(0);
    const begun = performance.now();
    while (!this.#hungUp && (!writes.idle || (pacer.answering && pacer.owed > 0))) {
      const now = performance.now();
      const quietFor = now - Math.max(begun, writes.progressAt, this.#answeredAt);
      if (quietFor > SILENCE_MS || now - begun > MOST_LEAVING_MS) break;
      await sleep(POLL_MS);
    }
    this.#state = "left";
    this.stalled = !writes.idle && !this.#hungUp;
    // Changing the mode waits for a blocked write. Deno restores it on exit without waiting.
    if (!this.stalled) this.#attempt(() => this.#keyboard.setRaw(false));
  }

  /** Restores the modes at once, for a process that exits without having left. */
  abandon(): void {
    if (!this.entered) return;
    this.#state = "left";
    this.#endGuard?.();
    this.#attempt(() => writeNow("stdout", CANCEL + this.farewell + LEAVE));
  }

  /** Ends a read that is still waiting, which would keep the process alive. */
  release(): void {
    if (this.#reading && !this.stalled) this.#attempt(() => this.#keyboard.close());
  }

  #askStatus(bytes: number): void {
    if (this.pacer.sent(bytes, performance.now())) this.#writes.control(ASK_STATUS);
  }

  /** Reads until the last answer after leaving: what is typed from then on is the shell's. */
  async #read(): Promise<void> {
    this.#reading = true;
    while (this.entered || (this.#state === "leaving" && this.pacer.owed > 0)) {
      const bytes = await this.#keyboard.read();
      if (bytes === null) {
        this.#hangUp();
        break;
      }
      this.#onBytes(bytes);
    }
    this.#reading = false;
  }

  /** After a hang-up, every call on the terminal throws. */
  #attempt<T>(call: () => T): T | undefined {
    try {
      return call();
    } catch {
      this.#hangUp();
    }
  }

  #hangUp(): void {
    if (this.#hungUp || this.#state === "left") return;
    this.#hungUp = true;
    this.#onHangUp();
  }
}
