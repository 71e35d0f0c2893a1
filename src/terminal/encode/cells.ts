import type { Image } from "../../core/grid.ts";
import { pack } from "./lanes.ts";

/** A way to split a cell. Bit i of a mask is its i-th pixel, in reading order. */
export interface CellShape {
  readonly across: number;
  readonly down: number;
  /** For each mask, the code point that inks those pixels. */
  readonly glyphs: readonly number[];
}

function codePoints(text: string): number[] {
  return Array.from(text, (character) => character.codePointAt(0)!);
}

/** Unicode lists the sextants in mask order, leaving out the four that it already had. */
function sextants(): number[] {
  const glyphs = Array.from({ length: 60 }, (_, i) => 0x1fb00 + i);
  codePoints(" ▌▐█").forEach((older, i) => glyphs.splice(21 * i, 0, older));
  return glyphs;
}

export const SHAPES: Readonly<Record<"ascii" | "half" | "quadrant" | "sextant", CellShape>> = {
  // Every mask is 0, so a cell is a space on its background.
  ascii: { across: 1, down: 1, glyphs: codePoints(" #") },
  half: { across: 1, down: 2, glyphs: codePoints(" ▀▄█") },
  quadrant: { across: 2, down: 2, glyphs: codePoints(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█") },
  sextant: { across: 2, down: 3, glyphs: sextants() },
};

/** A screen of two-coloured cells: the pixels in a cell's mask are `first`, the rest `second`. */
export class CellGrid {
  readonly masks: Uint8Array;
  readonly first: Int32Array;
  readonly second: Int32Array;

  constructor(count: number) {
    this.masks = new Uint8Array(count);
    this.first = new Int32Array(count);
    this.second = new Int32Array(count);
  }
}

/** Gives each cell the mask and two colours nearest to its pixels, by least squares. */
export function fitCells(image: Image, shape: CellShape, cells: CellGrid): void {
  if (shape === SHAPES.half) copyHalves(image, cells);
  else if (shape === SHAPES.ascii) copyPixels(image, cells);
  else splitCells(image, shape, cells);
}

function copyRow({ width, data }: Image, y: number, colours: Int32Array, start: number): void {
  for (let x = 0, at = y * width * 4; x < width; x++, at += 4) {
    colours[start + x] = pack(data[at], data[at + 1], data[at + 2]);
  }
}

function copyPixels(image: Image, { first, second }: CellGrid): void {
  for (let y = 0; y < image.height; y++) copyRow(image, y, first, y * image.width);
  second.set(first);
}

function copyHalves(image: Image, { masks, first, second }: CellGrid): void {
  masks.fill(1);
  for (let y = 0; y < image.height; y++) {
    copyRow(image, y, y & 1 ? second : first, (y >> 1) * image.width);
  }
}

// For each mask of up to six pixels: how many it holds, and the sums of their channels.
const COUNTS = Uint8Array.from(
  { length: 64 },
  (_, mask) => mask.toString(2).replaceAll("0", "").length,
);
const reds = new Int32Array(64);
const greens = new Int32Array(64);
const blues = new Int32Array(64);

function splitCells(
  { width, height, data }: Image,
  { across, down }: CellShape,
  cells: CellGrid,
): void {
  const pixels = across * down;
  const half = 1 << pixels - 1;
  const weights = Float64Array.from(COUNTS, (count) => 1 / (count * (pixels - count)));
  const offsets = Int32Array.from(
    { length: pixels },
    (_, i) => (Math.floor(i / across) * width + i % across) * 4,
  );
  for (let y = 0, cell = 0; y < height; y += down) {
    for (let x = 0; x < width; x += across, cell++) {
      const corner = (y * width + x) * 4;
      let red = 0, green = 0, blue = 0;
      for (let i = 0; i < pixels; i++) {
        const at = corner + offsets[i];
        red += data[at];
        green += data[at + 1];
        blue += data[at + 2];
      }

      // The best split is the one whose two means lie farthest apart, weighted by their sizes.
      // A mask and its inverse split alike, so the last pixel stays out.
      let best = 1, bestScore = 0;
      for (let i = 0, bit = 1; bit < half; i++, bit <<= 1) {
        const at = corner + offsets[i];
        const r = data[at] * pixels - red;
        const g = data[at + 1] * pixels - green;
        const b = data[at + 2] * pixels - blue;
        for (let rest = 0; rest < bit; rest++) {
          const mask = bit | rest;
          const sumR = reds[mask] = reds[rest] + r;
          const sumG = greens[mask] = greens[rest] + g;
          const sumB = blues[mask] = blues[rest] + b;
          const score = (sumR * sumR + sumG * sumG + sumB * sumB) * weights[mask];
          if (score > bestScore) {
            bestScore = score;
            best = mask;
          }
        }
      }
      cells.masks[cell] = best;
      cells.first[cell] = meanOf(red, green, blue, best, 1 / COUNTS[best], pixels);
      cells.second[cell] = meanOf(red, green, blue, best, 1 / (COUNTS[best] - pixels), pixels);
    }
  }
}

/** The cell's mean colour, moved by `share` of what the pixels in `mask` differ from it. */
function meanOf(
  red: number,
  green: number,
  blue: number,
  mask: number,
  share: number,
  pixels: number,
): number {
  return pack(
    (red + reds[mask] * share) / pixels + 0.5 | 0,
    (green + greens[mask] * share) / pixels + 0.5 | 0,
    (blue + blues[mask] * share) / pixels + 0.5 | 0,
  );
}
