// Rearranges a map's heights and pictures so that deflate packs them tightly, and puts them back.

import type { Image } from "../core/grid.ts";
import { sharedBytes, sharedFloats } from "../core/memory.ts";

/** Heights without loss: the values that occur, and the rank of each sample among them. */
export interface CompactHeights {
  readonly width: number;
  readonly values: Uint8Array;
  readonly ranks: Uint8Array;
}

/** Heights are rounded where they take more values than this, as those of a float model do. */
const MOST_VALUES = 1 << 17;

/** Each number less what its neighbours predict, with all the lowest bytes first. */
function residualsOf(numbers: Int32Array, width: number): Uint8Array {
  const count = numbers.length, bytes = new Uint8Array(4 * count);
  for (let at = 0; at < count; at++) {
    const miss = numbers[at] - predicted(numbers, at, width) | 0, folded = miss << 1 ^ miss >> 31;
    for (let byte = 0; byte < 4; byte++) bytes[byte * count + at] = folded >>> 8 * byte;
  }
  return bytes;
}

function numbersOf(bytes: Uint8Array, width: number): Int32Array {
  const count = bytes.length / 4, numbers = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    let folded = 0;
    for (let byte = 0; byte < 4; byte++) folded |= bytes[byte * count + at] << 8 * byte;
    numbers[at] = (folded >>> 1 ^ -(folded & 1)) + predicted(numbers, at, width);
  }
  return numbers;
}

/** On the plane through the three numbers to the left and above. */
function predicted(numbers: Int32Array, at: number, width: number): number {
  if (at <= width) return at > 0 ? numbers[at - 1] : 0;
  return numbers[at - 1] + numbers[at - width] - numbers[at - width - 1];
}

/** The bits of each value that occurs, in rising order of value, with NaN last. */
function distinct(heights: Float32Array): Int32Array {
  const sorted = new Float32Array(heights).sort();
  const values = sorted.filter((value, at) => at === 0 || !Object.is(value, sorted[at - 1]));
  return new Int32Array(values.buffer);
}

/** A power of two to round heights to, or 0 if they are few enough to keep. Outliers don't count. */
export function roundingOf(heights: Float32Array): number {
  const values = new Float32Array(distinct(heights).buffer), skip = values.length >> 10;
  if (values.length <= MOST_VALUES) return 0;
  return 2 ** Math.ceil(Math.log2((values.at(-1 - skip)! - values[skip]) / MOST_VALUES));
}

export function compactHeights(given: Float32Array, width: number, step: number): CompactHeights {
  const heights = Float32Array.from(given, (one) => step ? Math.round(one / step) * step + 0 : one);
  const bits = distinct(heights), rankOf = new Map(Array.from(bits, (one, rank) => [one, rank]));
  const ranks = new Int32Array(heights.buffer).map((one) => rankOf.get(one) ?? bits.length - 1);
  return { width, values: residualsOf(bits, bits.length), ranks: residualsOf(ranks, width) };
}

export function expandHeights({ width, values, ranks }: CompactHeights): Float32Array {
  const floats = new Float32Array(numbersOf(values, Infinity).buffer);
  const order = numbersOf(ranks, width), heights = sharedFloats(order.length);
  for (let at = 0; at < order.length; at++) heights[at] = floats[order[at]];
  return heights;
}

/** A plane of grey, or planes of red, green less red, blue less green and alpha, each less the pixel before. */
export function compactImage({ width, height, data }: Image): Image {
  const count = width * height, channels = data.length / count;
  const planes = new Uint8Array(data.length);
  for (let channel = 0; channel < channels; channel++) {
    for (let n = 0, last = 0, at = channel; n < count; n++, at += channels) {
      const value = data[at] - (channel % 3 ? data[at - 1] : 0);
      planes[channel * count + n] = value - last;
      last = value;
    }
  }
  return { width, height, data: planes };
}

export function expandImage({ width, height, data: planes }: Image): Image {
  const count = width * height, channels = planes.length / count;
  const data = sharedBytes(planes.length);
  for (let channel = 0; channel < channels; channel++) {
    for (let n = 0, value = 0, at = channel; n < count; n++, at += channels) {
      value = value + planes[channel * count + n] & 255;
      data[at] = value + (channel % 3 ? data[at - 1] : 0);
    }
  }
  return { width, height, data };
}
