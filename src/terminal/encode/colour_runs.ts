import { atLeast, blueOf, greater, greenOf, lesser, ONES, pack, redOf } from "./lanes.ts";

/** Keeps a colour minus its slack above zero. */
const BIAS = 128 * ONES;

/** The stroke that a pen holds before it is first set. It accepts no colour. */
export const NO_STROKE = 0;

/**
 * The colours of one frame. A stroke is all that is painted between one setting of the foreground
 * or background and the next. Its colour is left open while pixels join it, each narrowing the
 * box of colours that suit them all, so one escape sequence serves as many cells as it can.
 */
export class ColourRuns {
  count: number = 1;
  readonly #lows: Int32Array;
  readonly #highs: Int32Array;
  /** Red, green, blue and pixels, for each stroke. */
  readonly #sums: Int32Array;

  constructor(capacity: number) {
    this.#lows = new Int32Array(capacity + 1);
    this.#highs = new Int32Array(capacity + 1);
    this.#sums = new Int32Array((capacity + 1) * 4);
  }

  clear(): void {
    this.#sums.fill(0, 0, this.count * 4);
    this.count = 1;
  }

  /** Starts a stroke that accepts any colour. */
  open(): number {
    this.#lows[this.count] = BIAS;
    this.#highs[this.count] = BIAS + 255 * ONES;
    return this.count++;
  }

  /** Whether the stroke can still take a colour from `low` to `high`, as `lowOf` and `highOf` give. */
  accepts(stroke: number, low: number, high: number): boolean {
    return atLeast(this.#highs[stroke], low) && atLeast(high, this.#lows[stroke]);
  }

  add(stroke: number, colour: number, slack: number): void {
    const sums = this.#sums, at = stroke * 4;
    this.#lows[stroke] = greater(this.#lows[stroke], lowOf(colour, slack));
    this.#highs[stroke] = lesser(this.#highs[stroke], highOf(colour, slack));
    sums[at] += redOf(colour);
    sums[at + 1] += greenOf(colour);
    sums[at + 2] += blueOf(colour);
    sums[at + 3]++;
  }

  /** The mean of the stroke's pixels, brought within every one's slack. */
  colourOf(stroke: number): number {
    const sums = this.#sums, at = stroke * 4;
    const share = 1 / sums[at + 3];
    const mean = pack(
      sums[at] * share + 0.5 | 0,
      sums[at + 1] * share + 0.5 | 0,
      sums[at + 2] * share + 0.5 | 0,
    );
    return lesser(greater(mean + BIAS, this.#lows[stroke]), this.#highs[stroke]) - BIAS;
  }
}

export function lowOf(colour: number, slack: number): number {
  return colour + BIAS - slack;
}

export function highOf(colour: number, slack: number): number {
  return colour + BIAS + slack;
}
