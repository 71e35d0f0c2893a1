// Walks along lines, as finely as their distance from the eye calls for. A line is split at its
// farthest point, as in Douglas–Peucker, into runs that look small, which are culled and drawn whole.
// A run is split further until it is straight to within a fraction of a pixel, and then into steps
// that are short enough to follow the ground. None of it depends on the strip, which only culls.
import type { DrawnGround } from "./drawn_ground.ts";
import { RUN_POINTS, type Strokes } from "./strokes.ts";

/** Lines made ready for that. They share one array, since a frame reads only a little of each. */
export interface Lines {
  /**
   * Four numbers for each point: its column and row, and then a stretch's split and how many cells
   * it strays from straight. A line's stretches start at its first point, each before its two parts.
   */
  readonly table: Float64Array;
  /** The first point of each line, and the one after the last. */
  readonly starts: Int32Array;
}

const ROW = 1, SPLIT = 2, STRAY = 3;

/** In finished pixels: how far a line may be from its place, and how long a step may be. */
const TOLERANCE = 0.6, LONGEST_STEP = 5;
/** A run's greatest radius: in finished pixels, and as a share of its distance. */
const RUN_PIXELS = 32, RUN_SHARE = 1 / 8;
/** In cells. */
const SHORTEST_STEP = 1 / 128;

const POINTS = RUN_POINTS;

/** Each of `parts` lists a line's columns and rows. */
export function linesOf(parts: readonly (readonly number[])[]): Lines {
  const starts = new Int32Array(parts.length + 1);
  parts.forEach((part, line) => starts[line + 1] = starts[line] + part.length / 2);
  const table = new Float64Array(4 * starts[parts.length]);
  function measure(node: number, first: number, last: number): void {
    if (last - first < 2) return;
    const x = table[4 * first], y = table[4 * first + ROW];
    const alongX = table[4 * last] - x, alongY = table[4 * last + ROW] - y;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-12);
    let most = 0, split = first + last >> 1;
    for (let at = first + 1; at < last; at++) {
      const dx = table[4 * at] - x, dy = table[4 * at + ROW] - y;
      const t = Math.min(Math.max((dx * alongX + dy * alongY) * perLength, 0), 1);
      const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
      if (square <= most) continue;
      most = square;
      split = at;
    }
    // A split near an end would let the tree grow as deep as the line is long.
    const margin = last - first >> 4;
    split = table[4 * node + SPLIT] = Math.min(Math.max(split, first + margin), last - margin);
    table[4 * node + STRAY] = Math.sqrt(most) * 1.0001;
    measure(node + 1, first, split);
    measure(node + split - first, split, last);
  }
  parts.forEach((part, line) => {
    const first = starts[line];
    part.forEach((value, at) => table[4 * (first + (at >> 1)) + (at & 1)] = value);
    measure(first, first, starts[line + 1] - 1);
  });
  return { table, starts };
}

export class LineWalker {
  readonly #ground: DrawnGround;
  readonly #strokes: Strokes;
  /** The cells in a finished pixel, for each ground unit that a sample spans. */
  readonly #cellsPerPixel: number;
  readonly #runPixels: number;
  #shift: number = 0.5;
  /** The run in hand: the cells in a finished pixel there, and its points so far. */
  #pixel: number = 0.5;
  #count: number = 0;

  /** `focal` is the focal length in samples. */
  constructor(ground: DrawnGround, strokes: Strokes, samples: number, focal: number) {
    this.#ground = ground;
    this.#strokes = strokes;
    this.#cellsPerPixel = samples / ground.cell;
    this.#runPixels = Math.min(RUN_PIXELS, RUN_SHARE * focal / samples);
  }

  walk({ table, starts }: Lines): void {
    for (let line = 1; line < starts.length; line++) {
      const first = starts[line - 1], last = starts[line] - 1;
      if (last < first) continue;
      this.#shift = this.#ground.shiftOf(table[4 * first]);
      this.#visit(table, first, first, last);
    }
  }

  #visit(table: Float64Array, node: number, first: number, last: number): void {
    const split = table[4 * node + SPLIT] | 0;
    const col0 = table[4 * first] + this.#shift, row0 = table[4 * first + ROW];
    const col1 = table[4 * last] + this.#shift, row1 = table[4 * last + ROW];
    if (last - first < 2) return this.#straight(col0, row0, col1, row1);
    const dx = col1 - col0, dy = row1 - row0;
    const radius = Math.sqrt(dx * dx + dy * dy) / 2 + table[4 * node + STRAY];
    // The chords of a part lie within its hull, and so within this disc too.
    if (!this.#ground.mayShow(col0 + dx / 2, row0 + dy / 2, radius)) return;
    if (this.#startsRun(col0, row0, radius)) {
      this.#gather(table, node, first, last);
      return this.#draw();
    }
    this.#visit(table, node + 1, first, split);
    this.#visit(table, node + split - first, split, last);
  }

  #straight(col0: number, row0: number, col1: number, row1: number): void {
    const dx = col1 - col0, dy = row1 - row0, radius = Math.sqrt(dx * dx + dy * dy) / 2;
    const col = col0 + dx / 2, row = row0 + dy / 2;
    if (!this.#ground.mayShow(col, row, radius)) return;
    if (this.#startsRun(col0, row0, radius)) {
      this.#stepTo(col1, row1);
      return this.#draw();
    }
    this.#straight(col0, row0, col, row);
    this.#straight(col, row, col1, row1);
  }

  /** Starts a run at a cell, if the disc that was last tested is small enough. */
  #startsRun(col: number, row: number, radius: number): boolean {
    const pixel = this.#ground.footprint * this.#cellsPerPixel;
    if (radius > this.#runPixels * pixel && radius > SHORTEST_STEP) return false;
    this.#pixel = pixel;
    this.#count = 1;
    POINTS[0] = col;
    POINTS[1] = row;
    return true;
  }

  #gather(table: Float64Array, node: number, first: number, last: number): void {
    while (last - first > 1 && table[4 * node + STRAY] > TOLERANCE * this.#pixel) {
      const split = table[4 * node + SPLIT] | 0;
      this.#gather(table, node + 1, first, split);
      node += split - first;
      first = split;
    }
    this.#stepTo(table[4 * last] + this.#shift, table[4 * last + ROW]);
  }

  #stepTo(col: number, row: number): void {
    let at = 3 * this.#count;
    const dx = col - POINTS[at - 3], dy = row - POINTS[at - 2];
    const longest = LONGEST_STEP * this.#pixel + SHORTEST_STEP;
    // Halving keeps a step's ends in their places as the eye moves.
    let steps = 1;
    while (dx * dx + dy * dy > longest * longest * steps * steps) steps *= 2;
    if (at + 3 * steps > POINTS.length) at = this.#startAgain();
    for (let left = steps - 1; left >= 0; left--, at += 3) {
      POINTS[at] = col - dx * left / steps;
      POINTS[at + 1] = row - dy * left / steps;
    }
    this.#count += steps;
  }

  /** Draws a run that is full, and starts another at its end. Returns where the next point goes. */
  #startAgain(): number {
    const col = POINTS[3 * this.#count - 3], row = POINTS[3 * this.#count - 2];
    this.#draw();
    this.#startsRun(col, row, 0);
    return 3;
  }

  #draw(): void {
    this.#ground.locate(POINTS, this.#count);
    this.#strokes.addRun(this.#count);
  }
}
