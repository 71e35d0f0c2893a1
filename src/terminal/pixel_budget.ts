/** The most pixels to draw for a terminal, however large its window. */
const MOST_PIXELS = 2_100_000;
/** Smaller pictures cost the processor little less, and on any link look no better than blocks. */
const FEWEST_TO_DRAW = 120_000, FEWEST_TO_SEND = 30_000;

/** What changes from frame to frame: the camera, only water and clouds, or nothing. */
export type Pace = "moving" | "resting" | "still";

/**
 * The milliseconds that a frame may take to make, and to send. A still one is made only once, so it
 * is always worth making, and no later frame would put right a cost that was judged too high.
 */
const BUDGETS: Readonly<Record<Pace, number>> = { moving: 45, resting: 300, still: 3000 };

/** Chooses by how much the pixel modes shrink their picture to keep up with processor and link. */
export class PixelBudget {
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
  shrink(pixels: number, pace: Pace, speed: number): number {
    const ms = BUDGETS[pace];
    const affordable = Math.min(
      MOST_PIXELS,
      pace === "still" ? Infinity : Math.max(FEWEST_TO_DRAW, ms / this.#msPerPixel),
      Math.max(FEWEST_TO_SEND, ms * speed / this.#bytesPerPixel),
    );
    const needed = Math.sqrt(pixels / affordable);
    // Sharpening takes a clear margin, or the picture would flip between two sizes.
    if (pace === "still" || needed > this.#shrink || needed < (this.#shrink - 1) * 0.95) {
      this.#shrink = Math.max(1, Math.ceil(needed));
    }
    return this.#shrink;
  }
}
