// Finds where a map is lowest and highest, and its largest void, from runs of cells in any order.

export interface Extreme {
  readonly col: number;
  readonly row: number;
  readonly value: number;
}

/** Cells without data that touch along their sides. */
export interface Void {
  /** The one of them that is nearest to their middle. */
  readonly col: number;
  readonly row: number;
  readonly cells: number;
  /** The rectangle around them, as `--crop` takes it. */
  readonly box: readonly [number, number, number, number];
}

/** Each is null if there is none. Of equals, the first in reading order counts. */
export interface Landmarks {
  readonly lowest: Extreme | null;
  readonly highest: Extreme | null;
  /** Null too if the voids are in more runs than can be held. */
  readonly largestVoid: Void | null;
}

/** A row, its first void column, and the column after its last. */
type Run = readonly [number, number, number];

const MOST_RUNS = 2_000_000;

function isBefore(col: number, row: number, other: Extreme): boolean {
  return row < other.row || row === other.row && col < other.col;
}

/** The runs of the largest patch. They must be in reading order. */
function largestPatch(runs: readonly Run[]): Run[] {
  const parents = Int32Array.from(runs.keys()), sizes = new Float64Array(runs.length);
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  const join = (a: number, b: number): void => {
    const [first, second] = [rootOf(a), rootOf(b)];
    parents[Math.max(first, second)] = Math.min(first, second);
  };
  let above = 0;
  runs.forEach(([row, from, to]: Run, at: number): void => {
    if (at > 0 && runs[at - 1][0] === row && runs[at - 1][2] === from) join(at - 1, at);
    while (runs[above][0] < row - 1 || runs[above][0] < row && runs[above][2] <= from) above++;
    for (let other = above; runs[other][0] < row && runs[other][1] < to; other++) join(other, at);
  });
  runs.forEach(([, from, to]: Run, at: number): number => sizes[rootOf(at)] += to - from);
  const largest = sizes.indexOf(sizes.reduce((a: number, b: number): number => Math.max(a, b)));
  return runs.filter((_: Run, at: number): boolean => rootOf(at) === largest);
}

function voidOf(runs: readonly Run[]): Void {
  let cells = 0, cols = 0, rows = 0, left = Infinity, right = 0;
  for (const [row, from, to] of runs) {
    cells += to - from;
    cols += (to - from) * (from + to - 1) / 2;
    rows += (to - from) * row;
    [left, right] = [Math.min(left, from), Math.max(right, to)];
  }
  let nearest = { col: 0, row: 0 }, least = Infinity;
  for (const [row, from, to] of runs) {
    const col = Math.min(Math.max(Math.round(cols / cells), from), to - 1);
    const away = Math.hypot(col - cols / cells, row - rows / cells);
    if (away < least) [nearest, least] = [{ col, row }, away];
  }
  const [top] = runs[0];
  return { ...nearest, cells, box: [left, top, right - left, runs.at(-1)![0] + 1 - top] };
}

export class LandmarkFinder {
  #lowest: Extreme = { col: 0, row: 0, value: Infinity };
  #highest: Extreme = { col: 0, row: 0, value: -Infinity };
  readonly #runs: Run[] = [];

  /** Takes `values` from index `from` up to `to`, where index 0 stands at column `col`. */
  add(values: Float64Array, from: number, to: number, col: number, row: number): void {
    let low = Infinity, high = -Infinity, lowAt = 0, highAt = 0;
    for (let i = from; i < to; i++) {
      const value = values[i];
      if (value < low) low = values[lowAt = i];
      if (value > high) high = values[highAt = i];
      if (value === value) continue;
      const first = i;
      while (i + 1 < to && Number.isNaN(values[i + 1])) i++;
      if (this.#runs.length <= MOST_RUNS) this.#runs.push([row, col + first, col + i + 1]);
    }
    const lowest = this.#lowest, highest = this.#highest;
    if (low < lowest.value || low === lowest.value && isBefore(col + lowAt, row, lowest)) {
      this.#lowest = { col: col + lowAt, row, value: low };
    }
    if (high > highest.value || high === highest.value && isBefore(col + highAt, row, highest)) {
      this.#highest = { col: col + highAt, row, value: high };
    }
  }

  finish(): Landmarks {
    const runs = this.#runs.sort((a: Run, b: Run): number => a[0] - b[0] || a[1] - b[1]);
    const found = Number.isFinite(this.#lowest.value);
    return {
      lowest: found ? this.#lowest : null,
      highest: found ? this.#highest : null,
      largestVoid: runs.length > 0 && runs.length <= MOST_RUNS ? voidOf(largestPatch(runs)) : null,
    };
  }
}
