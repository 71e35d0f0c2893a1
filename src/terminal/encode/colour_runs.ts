import { atLeast, blueOf, greater, greenOf, lesser, ONES, pack, redOf } from "./lanes.ts";

/** Keeps a colour minus its allowed error above zero. */
const BIAS = 128 * ONES;

/** The run that a pen holds before it is first set. It accepts no colour. */
export const NO_RUN = 0;

/**
 * The colours of one frame. A run is all that is painted between one setting of the foreground
 * or background and the next. Its colour is left open while pixels join it, each narrowing the
 * box of colours that suit them all, so one escape sequence serves as many cells as it can.
 */
export class ColourRuns {
  count: number = 1;
  readonly #lows: Int32Array;
  readonly #highs: Int32Array;
  /** Red, green, blue and pixels, for each run. */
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

  /** Starts a run that accepts any colour. */
  open(): number {
    this.#lows[this.count] = BIAS;
    this.#highs[this.count] = BIAS + 255 * ONES;
    return this.count++;
  }

  /** Whether the run can still take a colour from `low` to `high`, as `lowOf` and `highOf` give. */
  accepts(run: number, low: number, high: number): boolean {
    return atLeast(this.#highs[run], low) && atLeast(high, this.#lows[run]);
  }

  add(run: number, colour: number, maxError: number): void {
    const sums = this.#sums, at = run * 4;
    this.#lows[run] = greater(this.#lows[run], lowOf(colour, maxError));
    this.#highs[run] = lesser(this.#highs[run], highOf(colour, maxError));
    sums[at] += redOf(colour);
    sums[at + 1] += greenOf(colour);
    sums[at + 2] += blueOf(colour);
    sums[at + 3]++;
  }

  /** The mean of the run's pixels, brought within every one's allowed error. */
  colourOf(run: number): number {
    const sums = this.#sums, at = run * 4;
    const share = 1 / sums[at + 3];
    const mean = pack(
      sums[at] * share + 0.5 | 0,
      sums[at + 1] * share + 0.5 | 0,
      sums[at + 2] * share + 0.5 | 0,
    );
    return lesser(greater(mean + BIAS, this.#lows[run]), this.#highs[run]) - BIAS;
  }
}

export function lowOf(colour: number, maxError: number): number {
  return colour + BIAS - maxError;
}

export function highOf(colour: number, maxError: number): number {
  return colour + BIAS + maxError;
}
