import type { Image } from "../../core/grid.ts";
import { sharedInts } from "../../core/memory.ts";

const RB = 0x00ff00ff;

/**
 * Packed colours with their mipmaps. Sides are powers of two. Each level has a border one texel
 * wide, so filtering needs no test at the edges. It is stored in upright strips of 8 columns and a
 * copy of the ninth, so the texels that a part of the screen needs are close together in memory.
 */
export interface ColourMap {
  readonly width: number;
  readonly height: number;
  /** Whether the borders continue from the opposite side, or repeat the edge. */
  readonly repeats: boolean;
  readonly texels: Int32Array;
  /** Where each level starts. */
  readonly offsets: Int32Array;
}

export function powerOfTwoAtLeast(least: number, most: number): number {
  let size = 1;
  while (size < least && size < most) size *= 2;
  return size;
}

/** The texels from one strip of a level to the next. */
function stripLength(map: Pick<ColourMap, "height">, level: number): number {
  return ((map.height >> level) + 2) * 9;
}

export function createColourMap(width: number, height: number, repeats: boolean): ColourMap {
  const offsets: number[] = [];
  let length = 0;
  for (let level = 0; width >> level > 0 && height >> level > 0; level++) {
    offsets.push(length);
    length += ((width >> level + 3) + 1) * stripLength({ height }, level);
  }
  return { width, height, repeats, texels: sharedInts(length), offsets: Int32Array.from(offsets) };
}

/** Stores the row that starts at `start` in `rows` as row y of a level; −1 is the top border. */
function storeRow(map: ColourMap, level: number, y: number, rows: Int32Array, start: number): void {
  const { texels, repeats } = map, width = map.width >> level, strip = stripLength(map, level);
  let at = map.offsets[level] + (y + 1) * 9;
  texels[at++] = rows[repeats ? start + width - 1 : start];
  for (let x = 0; x < width; x++) {
    texels[at++] = rows[start + x];
    if ((x & 7) !== 7) continue;
    at += strip - 9;
    texels[at++] = rows[start + x];
  }
  texels[at] = rows[repeats ? start : start + width - 1];
}

/** Shrinks rows y and y + 1, of `width` texels, into row y / 2 of half their width, in place. */
function halveRows(rows: Int32Array, width: number, y: number): void {
  for (let at = y * width, end = at + width, to = at >> 2; at < end; at += 2) {
    const a = rows[at], b = rows[at + 1], c = rows[at + width], d = rows[at + width + 1];
    const rb = (a & RB) + (b & RB) + (c & RB) + (d & RB) + 0x00020002 | 0;
    const ga = (a >> 8 & RB) + (b >> 8 & RB) + (c >> 8 & RB) + (d >> 8 & RB) + 0x00020002 | 0;
    rows[to++] = rb >> 2 & RB | ga << 6 & ~RB;
  }
}

/**
 * Stores `rows` from row `top` of a level, and as much of each smaller level as they decide, down
 * to level `last`. They must be a power of two in number, and are overwritten.
 */
export function storeRows(
  map: ColourMap,
  level: number,
  top: number,
  rows: Int32Array,
  last: number = map.offsets.length - 1,
): void {
  let count = rows.length / (map.width >> level);
  for (; count > 0 && level <= last; level++, top >>= 1, count >>= 1) {
    const width = map.width >> level, height = map.height >> level;
    for (let y = top, start = 0; y < top + count; y++, start += width) {
      storeRow(map, level, y, rows, start);
      if (y === 0) storeRow(map, level, map.repeats ? height : -1, rows, start);
      if (y === height - 1) storeRow(map, level, map.repeats ? -1 : height, rows, start);
    }
    for (let y = 0; level < last && y + 1 < count; y += 2) halveRows(rows, width, y);
  }
}

/** Stores a whole map from rows that have a texel more on every side, for its finest level's border. */
export function storeFramed(map: ColourMap, framed: Int32Array): void {
  const { width, height, texels } = map, pitch = width + 2, strip = stripLength(map, 0);
  const rows = new Int32Array(width * height);
  for (let y = 0, at = pitch + 1; y < height; y++, at += pitch) {
    rows.set(framed.subarray(at, at + width), y * width);
  }
  storeRows(map, 0, 0, rows);
  for (let y = 0; y < height + 2; y++) {
    if (y === 0 || y > height) storeRow(map, 0, y - 1, framed, y * pitch + 1);
    texels[y * 9] = framed[y * pitch];
    texels[(width >> 3) * strip + y * 9 + 1] = framed[y * pitch + width + 1];
  }
}

/** A level's texels, row by row. */
export function readLevel(map: ColourMap, level: number): Int32Array {
  const width = map.width >> level, strip = stripLength(map, level);
  return new Int32Array(width * (map.height >> level)).map((_, at) => {
    const x = at % width + 1, y = Math.floor(at / width) + 1;
    return map.texels[map.offsets[level] + (x >> 3) * strip + y * 9 + (x & 7)];
  });
}

/** The bilinear colour at (u, v), in 256ths of a finest texel; wrapped if it repeats, else clamped. */
export function sampleColour(map: ColourMap, level: number, u: number, v: number): number {
  const { texels } = map, lastU = (map.width << 8) - 1, lastV = (map.height << 8) - 1;
  const x = ((map.repeats ? u & lastU : Math.max(0, Math.min(u, lastU))) >> level) + 128;
  const y = ((map.repeats ? v & lastV : Math.max(0, Math.min(v, lastV))) >> level) + 128;
  const at = map.offsets[level] + Math.imul(x >> 11, stripLength(map, level)) +
      Math.imul(y >> 8, 9) + (x >> 8 & 7) | 0;
  const a = texels[at], b = texels[at + 1 | 0], c = texels[at + 9 | 0], d = texels[at + 10 | 0];
  const s = x & 255, t = y & 255;
  const wd = Math.imul(s, t) >> 8, wb = s - wd | 0, wc = t - wd | 0, wa = 256 - s - wc | 0;
  const rb = Math.imul(a & RB, wa) + Math.imul(b & RB, wb) + Math.imul(c & RB, wc) +
      Math.imul(d & RB, wd) + 0x00800080 | 0;
  const ga = Math.imul(a >>> 8 & RB, wa) + Math.imul(b >>> 8 & RB, wb) +
      Math.imul(c >>> 8 & RB, wc) + Math.imul(d >>> 8 & RB, wd) + 0x00800080 | 0;
  return rb >>> 8 & RB | ga & ~RB;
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
export function colourMapOf(image: Image, repeats: boolean, most: number): ColourMap {
  const width = powerOfTwoAtLeast(image.width, most);
  const height = powerOfTwoAtLeast(image.height, most);
  const map = createColourMap(width, height, repeats);
  const bytes = new Uint8Array(width * height * 4), { data } = image;
  const across = taps(image.width, width);
  const line = new Float32Array(image.width * 4);
  taps(image.height, height).forEach((down, y) => {
    line.fill(0);
    down.weights.forEach((weight, k) => {
      const start = (down.first + k) * line.length;
      for (let at = 0; at < line.length; at++) line[at] += data[start + at] * weight;
    });
    for (let at = 0, start = y * width * 4; at < width * 4; at++) {
      const { first, weights } = across[at >> 2];
      let sum = 0.5;
      for (let k = 0; k < weights.length; k++) sum += line[(first + k) * 4 + (at & 3)] * weights[k];
      bytes[start + at] = sum;
    }
  });
  storeRows(map, 0, 0, new Int32Array(bytes.buffer));
  return map;
}
