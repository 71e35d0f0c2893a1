import type { Image } from "../math/grid.ts";
import { sharedInts } from "../math/memory.ts";
import { LANES } from "./colour.ts";

/**
 * A square, tiled, grey texture with its mipmaps. Each texel also holds its neighbours to the
 * right, below and diagonally, a byte each, so one load is enough to filter it.
 */
export interface GreyTile {
  /** The side is 2^bits. */
  readonly bits: number;
  readonly texels: Int32Array;
  /** Where each level starts. */
  readonly offsets: Int32Array;
}

/** Takes the red of the largest square at the picture's top left whose side is a power of two. */
export function greyTileOf(image: Image): GreyTile {
  const bits = 31 - Math.clz32(Math.min(image.width, image.height));
  const texels = sharedInts(((4 << 2 * bits) - 1) / 3), offsets = new Int32Array(bits + 1);
  const grey = new Uint8Array(1 << 2 * bits), { data, width } = image;
  for (let at = 0; at < grey.length; at++) {
    grey[at] = data[((at >> bits) * width + (at & (1 << bits) - 1)) * 4];
  }
  for (let level = 0, start = 0; level <= bits; level++) {
    offsets[level] = start;
    packLevel(grey, 1 << bits - level, texels, start);
    start += 1 << 2 * (bits - level);
  }
  return { bits, texels, offsets };
}

/** Packs one level from `start`, and leaves the next level's values in `grey`. */
function packLevel(grey: Uint8Array, size: number, texels: Int32Array, start: number): void {
  const last = size - 1;
  for (let y = 0; y < size; y++) {
    const row = y * size, below = (y + 1 & last) * size;
    let left = grey[row] | grey[below] << 8;
    for (let x = 0; x < size; x++) {
      const right = grey[row + (x + 1 & last)] | grey[below + (x + 1 & last)] << 8;
      texels[start + row + x] = left | right << 16;
      left = right;
    }
  }
  for (let y = 0, at = 0; y < last; y += 2) {
    for (let x = 0; x < last; x += 2) {
      const four = texels[start + y * size + x];
      const sum = (four & 255) + (four >> 8 & 255) + (four >> 16 & 255) + (four >>> 24);
      grey[at++] = sum + 1 + (x >> 1 & 1) >> 2;
    }
  }
}

/** Filters one packed texel at `s` across and `t` down, each from 0 to 255. */
export function filterGrey(four: number, s: number, t: number): number {
  const pair = Math.imul(four & LANES, 256 - t) + Math.imul(four >>> 8 & LANES, t) >>> 8 & LANES;
  return Math.imul(pair, 256 - s << 16 | s) >>> 24;
}

/** The bilinear value, from 0 to 255, at (u, v) in 256ths of a finest texel. */
export function sampleGrey(tile: GreyTile, level: number, u: number, v: number): number {
  const bits = tile.bits - level, last = (1 << bits) - 1;
  const x = (u >> level) - 128 | 0, y = (v >> level) - 128 | 0;
  const four = tile.texels[tile.offsets[level] + ((y >> 8 & last) << bits | x >> 8 & last) | 0];
  return filterGrey(four, x & 255, y & 255);
}
