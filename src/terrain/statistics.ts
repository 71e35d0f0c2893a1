// Figures that sum up a grid of heights. All of them pass over NaN.
import { clamp } from "../math/scalar.ts";
import type { Range } from "./terrain.ts";

/** A number as short as a flag would give it. */
export function roughly(value: number, digits: number = 3): number {
  return Number(value.toPrecision(digits));
}

/** How many values are 0 and how many NaN, and the range of the others. */
export interface Tally {
  readonly zeros: number;
  readonly voids: number;
  readonly low: number;
  readonly high: number;
}

/** Given a slice at a time, the engine compiles a loop once, and not again whenever it is entered. */
const SLICE = 1024;

/** `sums` has the figures of a `Tally`, in their order. */
function addToTally(sums: Float64Array, values: Float32Array, from: number, to: number): void {
  let zeros = 0, voids = 0, low = sums[2], high = sums[3];
  for (let at = from; at < to; at++) {
    const value = values[at], counts = value !== 0;
    if (value >= low && value <= high && counts) continue;
    zeros += counts ? 0 : 1;
    voids += value === value ? 0 : 1;
    if (value < low && counts) low = value;
    if (value > high && counts) high = value;
  }
  sums[0] += zeros;
  sums[1] += voids;
  sums[2] = low;
  sums[3] = high;
}

export function tallyOf(values: Float32Array): Tally {
  const sums = Float64Array.of(0, 0, Infinity, -Infinity);
  for (let at = 0; at < values.length; at += SLICE) {
    addToTally(sums, values, at, Math.min(at + SLICE, values.length));
  }
  const [zeros, voids, low, high] = sums;
  return { zeros, voids, low, high };
}

export function rangeOf(values: Float32Array): Range {
  const { zeros, low, high } = tallyOf(values);
  return zeros > 0 ? [Math.min(low, 0), Math.max(high, 0)] : [low, high];
}

/** Some tens of thousands of the values, taken evenly, in rising order. */
export function sortedSample(values: Float32Array): Float32Array {
  // An odd gap doesn't keep landing in the same columns of a map whose width is a power of two.
  const gap = Math.floor(values.length / 20000) | 1;
  const some = new Float32Array(Math.ceil(values.length / gap));
  for (let n = 0; n < some.length; n++) some[n] = values[n * gap];
  // NaN is sorted last.
  return some.sort().subarray(0, some.length - tallyOf(some).voids);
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
