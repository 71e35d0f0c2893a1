import type { Image } from "../math/grid.ts";
import { sharedInts } from "../math/memory.ts";

const RB = 0x00ff00ff;

/**
 * Packed colours with their mipmaps. Each level has a border one texel wide, so filtering needs no
 * test at the edges. Sides are powers of two.
 */
export interface ColourMap {
  readonly width: number;
  readonly height: number;
  /** Whether the borders continue from the opposite side, or repeat the edge. */
  readonly tiled: boolean;
  readonly texels: Int32Array;
  /** Where each level starts. */
  readonly offsets: Int32Array;
}

export function powerOfTwoAtLeast(least: number, most: number): number {
  let size = 1;
  while (size < least && size < most) size *= 2;
  return size;
}

export function createColourMap(width: number, height: number, tiled: boolean): ColourMap {
  const offsets: number[] = [];
  let length = 0;
  for (let w = width, h = height; w > 0 && h > 0; w >>= 1, h >>= 1) {
    offsets.push(length);
    length += (w + 2) * (h + 2);
  }
  return { width, height, tiled, texels: sharedInts(length), offsets: Int32Array.from(offsets) };
}

/** The index of the first texel of a level's row. */
export function rowStart(map: ColourMap, level: number, row: number): number {
  return map.offsets[level] + (row + 1) * ((map.width >> level) + 2) + 1;
}

/** Given rows `from ≤ y < to` of level `first`, makes what they decide of levels up to `last`. */
export function buildLevels(
  map: ColourMap,
  first: number,
  last: number,
  from: number,
  to: number,
): void {
  const { texels, tiled } = map;
  for (let level = first; level <= last; level++, from >>= 1, to >>= 1) {
    const width = map.width >> level, height = map.height >> level;
    for (let y = from; y < to; y++) {
      const start = rowStart(map, level, y);
      if (level > first) {
        const below = width * 2 + 2;
        for (let x = 0, at = rowStart(map, level - 1, y * 2); x < width; x++, at += 2) {
          texels[start + x] = blend(texels, at, below, 128, 128);
        }
      }
      texels[start - 1] = texels[tiled ? start + width - 1 : start];
      texels[start + width] = texels[tiled ? start : start + width - 1];
      const copyTo = (row: number): Int32Array =>
        texels.copyWithin(rowStart(map, level, row) - 1, start - 1, start + width + 1);
      if (y === 0) copyTo(tiled ? height : -1);
      if (y === height - 1) copyTo(tiled ? -1 : height);
    }
  }
}

/** The four texels from `at`, weighted by `s` across and `t` down, each from 0 to 256. */
export function blend(texels: Int32Array, at: number, pitch: number, s: number, t: number): number {
  const a = texels[at], b = texels[at + 1 | 0];
  const c = texels[at + pitch | 0], d = texels[at + pitch + 1 | 0];
  const wd = Math.imul(s, t) >> 8, wb = s - wd | 0, wc = t - wd | 0, wa = 256 - s - wc | 0;
  const rb = Math.imul(a & RB, wa) + Math.imul(b & RB, wb) + Math.imul(c & RB, wc) +
      Math.imul(d & RB, wd) + 0x00800080 | 0;
  const ga = Math.imul(a >>> 8 & RB, wa) + Math.imul(b >>> 8 & RB, wb) +
      Math.imul(c >>> 8 & RB, wc) + Math.imul(d >>> 8 & RB, wd) + 0x00800080 | 0;
  return rb >>> 8 & RB | ga & ~RB;
}

/** The bilinear colour at (u, v), in 256ths of a finest texel; wrapped if tiled, else clamped. */
export function sampleColour(map: ColourMap, level: number, u: number, v: number): number {
  const lastU = (map.width << 8) - 1, lastV = (map.height << 8) - 1;
  const x = ((map.tiled ? u & lastU : Math.max(0, Math.min(u, lastU))) >> level) + 128;
  const y = ((map.tiled ? v & lastV : Math.max(0, Math.min(v, lastV))) >> level) + 128;
  const pitch = (map.width >> level) + 2;
  const at = map.offsets[level] + Math.imul(y >> 8, pitch) + (x >> 8) | 0;
  return blend(map.texels, at, pitch, x & 255, y & 255);
}

/** The level whose texels are about `footprint` finest texels wide. */
export function levelFor(map: { readonly offsets: Int32Array }, footprint: number): number {
  return Math.min(32 - Math.clz32(footprint < 1e6 ? footprint * 0.7 : 1e6), map.offsets.length - 1);
}

/** For each of `to` texels along a side of `from`: the first it draws on, and the weights. */
function taps(from: number, to: number): { first: number; weights: number[] }[] {
  const radius = Math.max(1, from / to);
  return Array.from({ length: to }, (_, at) => {
    const centre = (at + 0.5) * from / to - 0.5;
    const first = Math.max(0, Math.floor(centre - radius) + 1);
    const weights: number[] = [];
    for (let k = first; k < Math.min(from, centre + radius); k++) {
      weights.push(1 - Math.abs(k - centre) / radius);
    }
    const sum = weights.reduce((a, b) => a + b);
    return { first, weights: weights.map((weight) => weight / sum) };
  });
}

/** A picture as a colour map, resampled to sides that are powers of two, at most `most`. */
export function colourMapOf(image: Image, tiled: boolean, most: number): ColourMap {
  const width = powerOfTwoAtLeast(image.width, most);
  const height = powerOfTwoAtLeast(image.height, most);
  const map = createColourMap(width, height, tiled);
  const bytes = new Uint8Array(map.texels.buffer), { data } = image;
  const across = taps(image.width, width);
  const line = new Float32Array(image.width * 4);
  taps(image.height, height).forEach((down, y) => {
    line.fill(0);
    down.weights.forEach((weight, k) => {
      const start = (down.first + k) * line.length;
      for (let at = 0; at < line.length; at++) line[at] += data[start + at] * weight;
    });
    for (let at = 0, start = rowStart(map, 0, y) * 4; at < width * 4; at++) {
      const { first, weights } = across[at >> 2];
      let sum = 0.5;
      for (let k = 0; k < weights.length; k++) sum += line[(first + k) * 4 + (at & 3)] * weights[k];
      bytes[start + at] = sum;
    }
  });
  buildLevels(map, 0, map.offsets.length - 1, 0, height);
  return map;
}
