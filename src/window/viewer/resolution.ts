// Chooses how much of a window's resolution can be drawn within a time budget.

/** Shares of the window's width and height. Few, because each change reallocates the frames. */
const SCALES = [1, 0.9, 0.8, 0.72, 0.64, 0.56, 0.5, 0.44, 0.38, 0.32, 0.26, 0.2];
/** Milliseconds of drawing that are weighed before going down, and before going up. */
const DOWN_AFTER_MS = 200;
const UP_AFTER_MS = 500;
/** A new scale aims at this share of the budget, so that it isn't left again at once. */
const AIM = 0.92;

export class Resolution {
  readonly #budgetMs: number;
  readonly #scales: readonly number[];
  #level: number = 0;
  #costs: number[] = [];

  constructor(budgetMs: number, leastScale: number = 0) {
    this.#budgetMs = budgetMs;
    this.#scales = SCALES.filter((scale) => scale >= leastScale);
  }

  get scale(): number {
    return this.#scales[this.#level];
  }

  /** Takes the cost of a frame at the present scale. The median decides, so one hitch doesn't. */
  observe(ms: number): void {
    this.#costs.push(ms);
    const count = this.#costs.length;
    const median = this.#costs.toSorted((a, b) => a - b)[count >> 1];
    const over = median > this.#budgetMs;
    const weighed = count * Math.max(median, this.#budgetMs);
    if (count < 3 || weighed < (over ? DOWN_AFTER_MS : UP_AFTER_MS)) return;
    this.#costs = [];
    // The cost goes roughly with the number of pixels.
    const affordable = this.scale * Math.sqrt(AIM * this.#budgetMs / median);
    const fitting = this.#scales.findIndex((scale) => scale <= affordable);
    const level = fitting < 0 ? this.#scales.length - 1 : fitting;
    if (over || level < this.#level) this.#level = level;
    // At small sizes most of the cost is fixed, so a step up is cheaper than that says.
    else if (median < 0.7 * this.#budgetMs) {
      this.#level = Math.max(this.#level - 1, 0);
    }
  }
}
