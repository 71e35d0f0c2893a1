// The stretches of lines that frames have come to, with the steps in which each was last drawn. A
// frame needs little of each line, and nearly what the frame before it needed. So that is kept in
// one array, in the order in which it is read. Nothing kept depends on what was asked before.
import type { DrawnGround } from "./drawn_ground.ts";
import { type Lines, ROW, SPLIT, STRAY } from "./lines.ts";

/** What is read of a stretch only to halve it or to step along it. */
interface Course {
  /** Its place in the table of `Lines`, and the points that it lies between. */
  readonly node: number;
  readonly first: number;
  readonly last: number;
  /** The column and row of each end. Between neighbouring points, these may lie part of the way. */
  readonly ends: readonly number[];
}

/** A stretch starts with the column, row and radius of a disc that holds it. Then come these. */
const HALVES = 3, PIXEL = 4, STEPS = 5, COURSE = 6;
export const STRETCH_SIZE = 7;

/** In finished pixels: how far a line may be from its place, and how long a step may be. */
const TOLERANCE = 0.6, LONGEST_STEP = 5;
/** In cells. */
export const SHORTEST_STEP = 1 / 128;
/** All is forgotten once this many numbers are kept, beyond twice those of the lines themselves. */
const SPARE = 1 << 16;

/** Rounds to three binary digits, by Veltkamp's splitting. */
function rounded(value: number): number {
  const large = value * 0x4000000000001;
  return large - (large - value);
}

export class Stretches {
  /** The whole lines come first. */
  numbers: number[] = [];
  #courses: Course[] = [];
  #wholeEnd: number = 0;
  readonly #lines: Lines;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  /** Makes ready for a walk, and returns where the whole lines end. */
  begin(): number {
    const { table, starts } = this.#lines, kept = this.numbers.length;
    if (kept > 0 && kept < SPARE + 2 * table.length) return this.#wholeEnd;
    this.numbers = [];
    this.#courses = [];
    for (let line = 1; line < starts.length; line++) {
      const first = starts[line - 1], last = starts[line] - 1;
      if (last >= first) this.#add(first, first, last);
    }
    return this.#wholeEnd = this.numbers.length;
  }

  /** Where the first half of a stretch is. The second follows it. */
  halvesOf(stretch: number): number {
    return this.numbers[stretch + HALVES] | 0 || this.#halve(stretch);
  }

  /**
   * Where the steps of a stretch are, for pixels of about this many cells: their count, and then a
   * column, a row and a height for each point.
   */
  stepsOf(stretch: number, pixel: number, ground: DrawnGround): number {
    const { numbers } = this, size = rounded(pixel);
    if (numbers[stretch + PIXEL] !== size) this.#step(stretch, size, ground);
    return numbers[stretch + STEPS] | 0;
  }

  #add(node: number, first: number, last: number, part?: readonly number[]): void {
    const { table } = this.#lines;
    const ends = part ??
      [table[4 * first], table[4 * first + ROW], table[4 * last], table[4 * last + ROW]];
    const dx = ends[2] - ends[0], dy = ends[3] - ends[1];
    // The chords of a part lie within its hull, and so within this disc too.
    const radius = Math.sqrt(dx * dx + dy * dy) / 2 +
      (last - first < 2 ? 0 : table[4 * node + STRAY]);
    this.numbers.push(ends[0] + dx / 2, ends[1] + dy / 2, radius, 0, NaN, 0, this.#courses.length);
    this.#courses.push({ node, first, last, ends });
  }

  #halve(stretch: number): number {
    const { numbers } = this, halves = numbers.length;
    const { node, first, last, ends } = this.#courses[numbers[stretch + COURSE]];
    if (last - first < 2) {
      const col = numbers[stretch], row = numbers[stretch + 1];
      this.#add(node, first, last, [ends[0], ends[1], col, row]);
      this.#add(node, first, last, [col, row, ends[2], ends[3]]);
    } else {
      const split = this.#lines.table[4 * node + SPLIT] | 0;
      this.#add(node + 1, first, split);
      this.#add(node + split - first, split, last);
    }
    return numbers[stretch + HALVES] = halves;
  }

  #step(stretch: number, pixel: number, ground: DrawnGround): void {
    const { numbers } = this, start = numbers.length;
    const { node, first, last, ends } = this.#courses[numbers[stretch + COURSE]];
    numbers.push(0, ends[0], ends[1], 0);
    if (last - first < 2) this.#stepTo(ends[2], ends[3], pixel);
    else this.#follow(node, first, last, pixel);
    for (let at = start + 1; ground.isSteady && at < numbers.length; at += 3) {
      numbers[at + 2] = ground.heightAt(numbers[at], numbers[at + 1]);
    }
    numbers[start] = (numbers.length - start - 1) / 3;
    numbers[stretch + PIXEL] = pixel;
    numbers[stretch + STEPS] = start;
  }

  #follow(node: number, first: number, last: number, pixel: number): void {
    const { table } = this.#lines;
    while (last - first > 1 && table[4 * node + STRAY] > TOLERANCE * pixel) {
      const split = table[4 * node + SPLIT] | 0;
      this.#follow(node + 1, first, split, pixel);
      node += split - first;
      first = split;
    }
    this.#stepTo(table[4 * last], table[4 * last + ROW], pixel);
  }

  #stepTo(col: number, row: number, pixel: number): void {
    const { numbers } = this, longest = LONGEST_STEP * pixel + SHORTEST_STEP;
    const dx = col - numbers[numbers.length - 3], dy = row - numbers[numbers.length - 2];
    // Halving keeps a step's ends in their places as the eye moves.
    let steps = 1;
    while (dx * dx + dy * dy > longest * longest * steps * steps) steps *= 2;
    for (let left = steps - 1; left >= 0; left--) {
      numbers.push(col - dx * left / steps, row - dy * left / steps, 0);
    }
  }
}
