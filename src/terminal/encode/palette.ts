import { length, lerp, smoothstep } from "../../math/scalar.ts";
import { CellGrid } from "./cells.ts";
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

/** What colourfulness counts for beside brightness. */
const CHROMA_WEIGHT = 0.8;
/** The palette's dark end is nearly all greys, so dark colours are made up to this much richer. */
const DARK_SATURATION = 1.9;
/** How much worse another hue is than more or less of the right one. */
const HUE_WEIGHT = 2;
/** How much each colour of a pair must be right by itself; the rest is up to their mean. */
const ALONE_WEIGHT = 0.33;
const CANDIDATES = 12;

type Point = readonly [luma: number, blueness: number, redness: number];

function pointOf(red: number, green: number, blue: number, chroma: number): Point {
  const luma = 0.299 * red + 0.587 * green + 0.114 * blue;
  return [luma, (blue - luma) * 0.564 * chroma, (red - luma) * 0.713 * chroma];
}

const POINTS = Array.from(PALETTE, (c) => pointOf(redOf(c), greenOf(c), blueOf(c), CHROMA_WEIGHT));

/** The two palette colours that best pass for `goal` in a chequer: a byte each, greys last. */
function bestPair([luma, blueness, redness]: Point): number {
  const perChroma = 1 / (length(blueness, redness) + 10);
  const miss = (a: number, b: number): number => {
    const x = (POINTS[a][0] + POINTS[b][0]) / 2 - luma;
    const y = (POINTS[a][1] + POINTS[b][1]) / 2 - blueness;
    const z = (POINTS[a][2] + POINTS[b][2]) / 2 - redness;
    const hue = (y * redness - z * blueness) * perChroma;
    return x * x + y * y + z * z + hue * hue * HUE_WEIGHT;
  };
  const ranked = PALETTE.map((_, i) => miss(i, i) << 8 | i).sort().subarray(0, CANDIDATES);
  let best = 0, leastCost = Infinity;
  for (let i = 0; i < CANDIDATES; i++) {
    for (let j = 0; j <= i; j++) {
      const a = ranked[i] & 255, b = ranked[j] & 255;
      const alone = ((ranked[i] >> 8) + (ranked[j] >> 8)) / 2;
      const cost = lerp(miss(a, b), alone, ALONE_WEIGHT);
      if (cost >= leastCost) continue;
      leastCost = cost;
      best = Math.min(a, b) << 8 | Math.max(a, b);
    }
  }
  return best;
}

/** The pair for each colour of five bits a channel, found when first needed. */
const pairs = new Int32Array(1 << 15).fill(-1);

/** `square` is 0 or 1, as on a chessboard. */
function dithered(colour: number, square: number): number {
  const red = redOf(colour) >> 3, green = greenOf(colour) >> 3, blue = blueOf(colour) >> 3;
  const bin = red << 10 | green << 5 | blue, scale = 255 / 31;
  if (pairs[bin] < 0) {
    const darkness = smoothstep(150, 20, Math.max(red, green, blue) * scale);
    const chroma = CHROMA_WEIGHT * lerp(1.05, DARK_SATURATION, darkness);
    pairs[bin] = bestPair(pointOf(red * scale, green * scale, blue * scale, chroma));
  }
  return PALETTE[pairs[bin] >> square * 8 & 255];
}

/**
 * Brings cells into the 256-colour palette. The pattern is fixed to the screen, and a cell keeps
 * its colours until they are off by more than its allowed error, so nothing crawls or flickers.
 */
export class Dither {
  readonly cells: CellGrid;
  /** Whether every cell shows the colours that it would get afresh. */
  settled: boolean = false;
  readonly #columns: number;
  /** The true colours from which each cell was last chosen. */
  readonly #anchors: CellGrid;
  readonly #solid: boolean;

  /** `solid` cells have one colour, so the pattern is made of whole cells. */
  constructor(columns: number, rows: number, solid: boolean) {
    this.#solid = solid;
    this.#columns = columns;
    this.cells = new CellGrid(columns * rows);
    this.#anchors = new CellGrid(columns * rows);
  }

  update(wanted: CellGrid, maxErrors: Uint8Array): void {
    const anchors = this.#anchors, cells = this.cells;
    this.settled = true;
    for (let cell = 0; cell < maxErrors.length; cell++) {
      const first = wanted.first[cell], second = wanted.second[cell], mask = wanted.masks[cell];
      const maxError = maxErrors[cell] * ONES;
      const sameShape = mask === anchors.masks[cell] ||
        (anchors.masks[cell] !== 0 && maxError !== 0 && near(first, second, maxError));
      const keepFirst = sameShape && near(first, anchors.first[cell], maxError);
      const keepSecond = sameShape && near(second, anchors.second[cell], maxError);
      const row = this.#solid ? cell / this.#columns | 0 : 0;
      const odd = cell % this.#columns + row & 1, other = this.#solid ? odd : 1 - odd;
      if (!sameShape) cells.masks[cell] = anchors.masks[cell] = mask;
      if (!keepFirst) cells.first[cell] = dithered(anchors.first[cell] = first, odd);
      if (!keepSecond) cells.second[cell] = dithered(anchors.second[cell] = second, other);
      this.settled &&= mask === anchors.masks[cell] && first === anchors.first[cell] &&
        second === anchors.second[cell];
    }
  }
}
