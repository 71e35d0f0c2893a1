// The P key. A picture is held back for a frame, so that the screen says so while it is kept waiting.

import type { View } from "../scene/view.ts";
import type { PictureQueue } from "./picture_queue.ts";

/** Presses closer together than this come from a key that is held, or from a script. */
const REPEAT_MS = 150;
/** How long a picture waits for a display that is taking no frames. */
const ANNOUNCE_MS = 1000;

export class Shutter {
  readonly #queue: PictureQueue;
  readonly #held: View[] = [];
  #due: number = 0;
  #pressedAt: number = -Infinity;
  #repeats: number = 0;

  constructor(queue: PictureQueue) {
    this.#queue = queue;
  }

  /** Returns whether the press counts. */
  press(view: View): boolean {
    const now = performance.now();
    this.#repeats = now - this.#pressedAt < REPEAT_MS ? this.#repeats + 1 : 0;
    this.#pressedAt = now;
    if (this.#repeats > 1) return false;
    this.#held.push(view);
    this.#due = now + ANNOUNCE_MS;
    return true;
  }

  /** A frame has been shown since the last press. */
  announced(): void {
    this.#due = 0;
  }

  releaseIfDue(): void {
    if (performance.now() >= this.#due) this.release();
  }

  /** Starts saving all that is held back. */
  release(): void {
    for (const view of this.#held.splice(0)) this.#queue.add(view);
  }
}
