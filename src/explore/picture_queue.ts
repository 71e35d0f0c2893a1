// The pictures that P has asked for and that are not saved yet.

import type { View } from "../scene/view.ts";

/** Resolves to the new file's name and folder. Once `signal` is aborted it must write nothing. */
export type SavePicture = (view: View, signal: AbortSignal) => Promise<string>;

/** How long quitting waits for pictures before it abandons them. */
const GRACE_MS = 700;
const MOST_WAITING = 3;

export class PictureQueue {
  readonly #save: SavePicture;
  readonly #report: (text: string) => void;
  readonly #abandon: AbortController = new AbortController();
  #saved: Promise<void> = Promise.resolve();
  #waiting: number = 0;

  /** `report` is told what became of each picture. */
  constructor(save: SavePicture, report: (text: string) => void) {
    this.#save = save;
    this.#report = report;
  }

  get busy(): boolean {
    return this.#waiting > 0;
  }

  /** Saves a view after those before it, unless too many are waiting. */
  add(view: View): void {
    if (this.#waiting >= MOST_WAITING) return this.#report("No picture saved: others are waiting");
    const { signal } = this.#abandon;
    this.#waiting++;
    this.#saved = this.#saved.then(async () => {
      if (signal.aborted) return;
      const outcome = await this.#save(view, signal).then(
        (where: string): string => `Saved ${where}`,
        (error: Error): string => `No picture saved: ${error.message}`,
      );
      this.#waiting--;
      if (!signal.aborted) this.#report(outcome);
    });
  }

  /** Resolves soon, whether or not the pictures are done. */
  async close(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await Promise.race([this.#saved, new Promise((wake) => timer = setTimeout(wake, GRACE_MS))]);
    clearTimeout(timer);
    this.#abandon.abort();
    if (this.busy) this.#report("No picture saved: it was still being drawn when you quit");
  }
}
