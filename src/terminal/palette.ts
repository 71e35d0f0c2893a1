import { Cells } from "./cells.ts";
import { blueOf, greenOf, near, ONES, pack, redOf } from "./lanes.ts";

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Colours 16 to 255 of the terminal's palette. Themes change the first sixteen. */
const PALETTE = Int32Array.from(
  { length: 240 },
  (_, i) =>
    i < 216
      ? pack(CUBE_LEVELS[i / 36 | 0], CUBE_LEVELS[(i / 6 | 0) % 6], CUBE_LEVELS[i % 6])
      : (8 + 10 * (i - 216)) * ONES,
);
const NUMBERS = new Map(Array.from(PALETTE, (colour, i) => [colour, 16 + i]));

/** The terminal's number for a colour that `Dither` gave. */
export function paletteNumber(colour: number): number {
  return NUMBERS.get(colour)!;
}

/** How much more a wrong hue counts than it would in video. Without it, grass turns grey. */
const CHROMA_WEIGHT = 1.3;
/** What the grain of a mix costs, beside the error of its mean. */
const GRAIN_WEIGHT = 0.12;
const CANDIDATES = 20;

type Point = readonly [luma: number, blueness: number, redness: number];

function pointOf(red: number, green: number, blue: number): Point {
  const luma = 0.299 * red + 0.587 * green + 0.114 * blue;
  return [luma, (blue - luma) * 0.564 * CHROMA_WEIGHT, (red - luma) * 0.713 * CHROMA_WEIGHT];
}

const POINTS = Array.from(PALETTE, (c) => pointOf(redOf(c), greenOf(c), blueOf(c)));

/** The squared distance from `goal` to the point `share` of the way from `a` to `b`. */
function miss(goal: Point, a: Point, b: Point, share: number): number {
  const x = a[0] + (b[0] - a[0]) * share - goal[0];
  const y = a[1] + (b[1] - a[1]) * share - goal[1];
  const z = a[2] + (b[2] - a[2]) * share - goal[2];
  return x * x + y * y + z * z;
}

/** The palette colours nearest to `goal`, nearest first. */
function candidatesFor(goal: Point): Int32Array {
  const ranked = new Int32Array(POINTS.length);
  for (let i = 0; i < ranked.length; i++) ranked[i] = miss(goal, POINTS[i], goal, 0) << 8 | i;
  return ranked.sort().subarray(0, CANDIDATES).map((entry) => entry & 255);
}

/** Two palette colours, darker first, and how many quarters are the lighter: a byte each. */
function bestMix(goal: Point): number {
  const candidates = candidatesFor(goal);
  let best = 0, leastCost = Infinity;
  for (const dark of candidates) {
    for (const light of candidates) {
      const a = POINTS[dark], b = POINTS[light];
      if (a[0] > b[0]) continue;
      const grain = miss(a, b, b, 0) * GRAIN_WEIGHT;
      for (let quarters = 1; quarters < 4; quarters++) {
        const share = quarters / 4;
        const cost = miss(goal, a, b, share) + grain * share * (1 - share);
        if (cost >= leastCost) continue;
        leastCost = cost;
        best = dark << 16 | light << 8 | quarters;
      }
    }
  }
  return best;
}

/** The mix for each colour of five bits a channel, found when first needed. */
const mixes = new Int32Array(1 << 15);

/** `rank`, from 0 to 3, is the pixel's place in the pattern. */
function dithered(colour: number, rank: number): number {
  const red = redOf(colour) >> 3, green = greenOf(colour) >> 3, blue = blueOf(colour) >> 3;
  const mix = mixes[red << 10 | green << 5 | blue] ||= bestMix(
    pointOf(red * 255 / 31, green * 255 / 31, blue * 255 / 31),
  );
  return PALETTE[rank < (mix & 255) ? mix >> 8 & 255 : mix >> 16];
}

/**
 * Brings cells into the 256-colour palette. The pattern is fixed to the screen, and a cell keeps
 * its colours until the picture has moved by more than its slack, so nothing crawls or flickers.
 */
export class Dither {
  readonly cells: Cells;
  /** Whether every cell shows the colours that it would get afresh. */
  settled: boolean = false;
  readonly #columns: number;
  /** The true colours from which each cell was last chosen. */
  readonly #anchors: Cells;

  constructor(columns: number, rows: number) {
    this.#columns = columns;
    this.cells = new Cells(columns * rows);
    this.#anchors = new Cells(columns * rows);
  }

  update(wanted: Cells, slacks: Uint8Array): void {
    const anchors = this.#anchors, cells = this.cells;
    this.settled = true;
    for (let cell = 0; cell < slacks.length; cell++) {
      const first = wanted.first[cell], second = wanted.second[cell], mask = wanted.masks[cell];
      const slack = slacks[cell] * ONES;
      const sameShape = mask === anchors.masks[cell] ||
        (anchors.masks[cell] !== 0 && slack !== 0 && near(first, second, slack));
      const keepFirst = sameShape && near(first, anchors.first[cell], slack);
      const keepSecond = sameShape && near(second, anchors.second[cell], slack);
      const odd = cell % this.#columns & 1;
      if (!sameShape) cells.masks[cell] = anchors.masks[cell] = mask;
      if (!keepFirst) cells.first[cell] = dithered(anchors.first[cell] = first, odd ? 2 : 0);
      if (!keepSecond) cells.second[cell] = dithered(anchors.second[cell] = second, odd ? 1 : 3);
      this.settled &&= mask === anchors.masks[cell] && first === anchors.first[cell] &&
        second === anchors.second[cell];
    }
  }
}
