/** A binary heap of samples, lowest first. */
export class HeightQueue {
  readonly #samples: Int32Array;
  readonly #heights: Float32Array;
  length: number = 0;

  constructor(capacity: number) {
    this.#samples = new Int32Array(capacity);
    this.#heights = new Float32Array(capacity);
  }

  push(sample: number, height: number): void {
    let at = this.length++;
    for (; at > 0 && this.#heights[at - 1 >> 1] > height; at = at - 1 >> 1) {
      this.#move(at - 1 >> 1, at);
    }
    this.#samples[at] = sample;
    this.#heights[at] = height;
  }

  pop(): number {
    const lowest = this.#samples[0], last = --this.length, heights = this.#heights;
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && heights[child + 1] < heights[child]) child++;
      if (heights[child] >= heights[last]) break;
      this.#move(child, at);
      at = child;
    }
    this.#move(last, at);
    return lowest;
  }

  #move(from: number, to: number): void {
    this.#samples[to] = this.#samples[from];
    this.#heights[to] = this.#heights[from];
  }
}
