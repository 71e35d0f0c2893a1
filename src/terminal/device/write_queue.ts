import { writeStdout } from "../../platform/process/console.ts";
import { FRAME_END } from "../encode/encoder.ts";

/** A frame can be cut short between two writes of this size. */
const CHUNK = 16_384;
/** Ends whatever sequence a cut frame was in the middle of. */
export const CANCEL = "\x18\x1b\\" + FRAME_END;

const UTF8 = new TextEncoder();

interface Piece {
  readonly bytes: Uint8Array;
  readonly isFrame: boolean;
  written: number;
}

/**
 * Writes to the terminal, in order and one write at a time. The writes are asynchronous, so a
 * terminal that stops reading freezes neither timers, nor input, nor signals.
 */
export class WriteQueue {
  /** When a write last finished. */
  progressAt: number = 0;
  readonly #onBroken: () => void;
  #queue: Piece[] = [];
  #writing: boolean = false;

  /** `onBroken` is called when a write fails, as it does after a hang-up. */
  constructor(onBroken: () => void) {
    this.#onBroken = onBroken;
  }

  get idle(): boolean {
    return !this.#writing;
  }

  /** Sends sequences that must arrive whole. */
  control(text: string): void {
    this.#add(UTF8.encode(text), false);
  }

  frame(bytes: Uint8Array): void {
    this.#add(bytes, true);
  }

  /** Drops what is left of any frame. */
  cutFrames(): void {
    const cut = this.#queue[0]?.isFrame;
    this.#queue = this.#queue.filter((piece) => !piece.isFrame);
    if (cut) this.#queue.unshift({ bytes: UTF8.encode(CANCEL), isFrame: false, written: 0 });
  }

  #add(bytes: Uint8Array, isFrame: boolean): void {
    this.#queue.push({ bytes, isFrame, written: 0 });
    if (!this.#writing) this.#drain();
  }

  async #drain(): Promise<void> {
    this.#writing = true;
    try {
      for (let piece = this.#queue[0]; piece; piece = this.#queue[0]) {
        const { bytes, written } = piece;
        piece.written += await writeStdout(bytes.subarray(written, written + CHUNK));
        if (piece.written === bytes.length && this.#queue[0] === piece) this.#queue.shift();
        this.progressAt = performance.now();
      }
    } catch {
      this.#queue = [];
      this.#onBroken();
    }
    this.#writing = false;
  }
}
