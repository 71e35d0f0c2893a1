/** The most pixels to draw for a terminal, however large its window. */
const MOST_PIXELS = 2_100_000;
const MOST_SHRINK = 8;
/** What a frame may take to make, and to send, while the camera moves and while it rests. */
const MOVING_MS = 45, RESTING_MS = 300;

/** Chooses by how much the pixel modes shrink their picture to keep up with processor and link. */
export class Resolution {
  #msPerPixel: number = 0;
  #bytesPerPixel: number = 1.5;
  #shrink: number = 1;

  /** Notes what a frame cost. */
  measure(pixels: number, ms: number, bytes: number): void {
    const weight = this.#msPerPixel === 0 ? 1 : 0.25;
    this.#msPerPixel += (ms / pixels - this.#msPerPixel) * weight;
    this.#bytesPerPixel += (bytes / pixels - this.#bytesPerPixel) * weight;
  }

  /** What to divide the sides of `pixels` by, on a link of `speed` bytes a millisecond. */
  shrink(pixels: number, moving: boolean, speed: number): number {
    const cost = Math.max(this.#msPerPixel, this.#bytesPerPixel / speed);
    const affordable = Math.min(MOST_PIXELS, (moving ? MOVING_MS : RESTING_MS) / cost);
    const needed = Math.min(MOST_SHRINK, Math.sqrt(pixels / affordable));
    // Sharpening takes a clear margin, or the picture would flip between two sizes.
    if (needed > this.#shrink || needed < (this.#shrink - 1) * 0.9) {
      this.#shrink = Math.max(1, Math.ceil(needed));
    }
    return this.#shrink;
  }
}
