import { setTimeout as sleep } from "node:timers/promises";
import { MOST_COLUMNS, MOST_ROWS } from "../encode/encoder.ts";
import { CANCEL, Output } from "./output.ts";
import { Pacer } from "./pacer.ts";

/**
 * The alternate screen; no cursor and no wrapping; reports of drags, focus and pastes; and the
 * kitty keyboard protocol, which is pushed last because each screen has its own stack.
 */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l" +
  "\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[>15u\x1b[?u";
const LEAVE = "\x1b[m\x1b[2J\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?1006l\x1b[?1002l" +
  "\x1b[?7h\x1b[?25h\x1b[?1049l";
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
  readonly #output: Output;
  readonly #onBytes: (bytes: Uint8Array) => void;
  readonly #onHangUp: () => void;
  #state: "left" | "entered" | "leaving" = "left";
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
    this.#output = new Output(() => this.#hangUp());
  }

  get entered(): boolean {
    return this.#state === "entered";
  }

  /** The size in cells; 80 × 24 where nobody has set one. */
  size(): { columns: number; rows: number } {
    const { columns, rows } = this.#attempt(Deno.consoleSize) ?? { columns: 0, rows: 0 };
    return {
      columns: Math.min(columns || 80, MOST_COLUMNS),
      rows: Math.min(rows || 24, MOST_ROWS),
    };
  }

  /** Takes the terminal over, and sends `queries`. */
  enter(queries: string): void {
    this.#state = "entered";
    this.#attempt(() => Deno.stdin.setRaw(true));
    this.ask(ENTER + queries + ASK_ATTRIBUTES);
    if (!this.#reading) this.#read();
  }

  /** Sends queries, whose answers come among the input. */
  ask(queries: string): void {
    if (!this.entered) return;
    this.#output.control(queries);
    this.#askStatus(0);
  }

  /** Whether to draw a frame now. Frames that would only queue are never drawn. */
  hasRoom(): boolean {
    const now = performance.now();
    if (!this.entered || !this.#output.idle) return false;
    if (this.pacer.givesUp(now)) this.#output.control(ASK_ATTRIBUTES);
    return this.pacer.hasRoom(now);
  }

  send(frame: Uint8Array): void {
    this.#output.frame(frame);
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
    const output = this.#output, pacer = this.pacer;
    this.#state = "leaving";
    output.cutFrames();
    output.control(this.farewell + LEAVE);
    this.#askStatus(0);
    const begun = performance.now();
    while (!this.#hungUp && (!output.idle || (pacer.answering && pacer.owed > 0))) {
      const now = performance.now();
      const quietFor = now - Math.max(begun, output.progressAt, this.#answeredAt);
      if (quietFor > SILENCE_MS || now - begun > MOST_LEAVING_MS) break;
      await sleep(POLL_MS);
    }
    this.#state = "left";
    this.stalled = !output.idle && !this.#hungUp;
    // Changing the mode waits for a blocked write. Deno restores it on exit without waiting.
    if (!this.stalled) this.#attempt(() => Deno.stdin.setRaw(false));
  }

  /** Restores the modes at once, for a process that exits without having left. */
  abandon(): void {
    if (!this.entered) return;
    this.#state = "left";
    const bytes = new TextEncoder().encode(CANCEL + this.farewell + LEAVE);
    this.#attempt(() => Deno.stdout.writeSync(bytes));
  }

  /** Ends a read that is still waiting, which would keep the process alive. */
  release(): void {
    if (this.#reading && !this.stalled) this.#attempt(() => Deno.stdin.close());
  }

  #askStatus(bytes: number): void {
    if (this.pacer.sent(bytes, performance.now())) this.#output.control(ASK_STATUS);
  }

  /** Reads until the last answer after leaving: what is typed from then on is the shell's. */
  async #read(): Promise<void> {
    const buffer = new Uint8Array(4096);
    this.#reading = true;
    while (this.entered || (this.#state === "leaving" && this.pacer.owed > 0)) {
      const count = await Deno.stdin.read(buffer).catch(() => null);
      if (count === null) {
        this.#hangUp();
        break;
      }
      this.#onBytes(buffer.subarray(0, count));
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
