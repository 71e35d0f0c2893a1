// Figures that sum up a grid of heights. All of them pass over NaN.
import { clamp } from "../math/scalar.ts";
import type { Range } from "./terrain.ts";

/** A number as short as a flag would give it. */
export function roughly(value: number, digits: number = 3): number {
  return Number(value.toPrecision(digits));
}

export function rangeOf(values: Float32Array): Range {
  let min = Infinity, max = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

/** Some tens of thousands of the values, taken evenly, in rising order. */
export function sortedSample(values: Float32Array): Float32Array {
  // An odd gap doesn't keep landing in the same columns of a map whose width is a power of two.
  const gap = Math.floor(values.length / 20000) | 1;
  const some: number[] = [];
  for (let at = 0; at < values.length; at += gap) {
    if (!Number.isNaN(values[at])) some.push(values[at]);
  }
  return Float32Array.from(some).sort();
}

/** The value that about this share of the values lie at or below. */
export function quantile(values: Float32Array, share: number): number {
  const sorted = sortedSample(values);
  return sorted[Math.floor(sorted.length * share)];
}

/**
 * The mean rise from one sample to the next, over ground that isn't level; 0 if all of it is.
 * Steps greater than the whole `usual` range of the heights are left out.
 */
export function meanRise(
  heights: Float32Array,
  width: number,
  usual: Range,
  side: number = Math.max(width, heights.length / width) - 1,
): number {
  const height = heights.length / width;
  const gap = clamp(Math.floor(side / 200), 1, Math.min(width, height) - 1);
  let rise = 0, count = 0;
  for (let j = 0; j + gap < height; j += gap) {
    for (let i = 0; i + gap < width; i += gap) {
      const at = j * width + i;
      const east = heights[at + gap] - heights[at], south = heights[at + gap * width] - heights[at];
      const credible = Math.max(Math.abs(east), Math.abs(south)) <= usual[1] - usual[0];
      if (!(credible && east * east + south * south > 0)) continue;
      rise += Math.sqrt(east * east + south * south) / gap;
      count++;
    }
  }
  return count > 0 ? rise / count : 0;
}

/** A count of cells, as a note gives it. */
export function cellCount(count: number): string {
  return count === 1 ? "1 cell" : `${count} cells`;
}
