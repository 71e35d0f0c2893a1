/** How much of a measured imbalance is corrected in one frame. The rest may be noise. */
const EAGERNESS = 0.5;

/** Columns start at multiples of this many pixels, where every shader starts afresh anyway. */
export function columnUnit(samples: number): number {
  return samples % 2 === 0 ? 16 : 32;
}

/** Splits frames into a column for each thread, and moves the cuts until all take equally long. */
export class Columns {
  /** Where each column starts, as a share of the width, then 1. */
  #cuts: number[];

  constructor(count: number) {
    this.#cuts = Array.from({ length: count + 1 }, (_, at) => at / count);
  }

  get count(): number {
    return this.#cuts.length - 1;
  }

  /** The cuts in pixels, at multiples of `unit`. A column may be empty. */
  edges(width: number, unit: number): number[] {
    return this.#cuts.map((cut) =>
      cut === 1 ? width : Math.min(width, Math.round(cut * width / unit) * unit)
    );
  }

  /** Learns from how long the columns between `edges` took. */
  learn(edges: readonly number[], times: readonly number[]): void {
    const count = times.length, total = times.reduce((a, b) => a + b);
    if (!(total > 0)) return;
    let column = 0, spent = 0;
    for (let cut = 1; cut < count; cut++) {
      const due = total * cut / count;
      while (spent + times[column] < due) spent += times[column++];
      const even = edges[column] +
        (edges[column + 1] - edges[column]) * (due - spent) / times[column];
      this.#cuts[cut] += (even / edges[count] - this.#cuts[cut]) * EAGERNESS;
    }
  }
}
