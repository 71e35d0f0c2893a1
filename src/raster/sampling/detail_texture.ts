import type { Image } from "../../core/grid.ts";
import { sharedInts } from "../../core/memory.ts";

/**
 * A square, repeating, grey texture with its mipmaps. Each texel also holds its neighbours below, to
 * the right and diagonally, a byte each, so one load is enough to filter it. Texels are stored in
 * upright strips 8 wide, so that a run of pixels stays in the cache whichever way it crosses.
 */
export interface DetailTexture {
  /** The side is 2^bits. */
  readonly bits: number;
  readonly texels: Int32Array;
  /** Where each level starts. */
  readonly offsets: Int32Array;
}

/** From one strip to the next: a cache line more than it holds, or all would share cache sets. */
function stripLength(size: number): number {
  return size * 8 + 16;
}

/** Takes the red of the largest square at the picture's top left whose side is a power of two. */
export function detailTextureOf(image: Image): DetailTexture {
  const bits = 31 - Math.clz32(Math.min(image.width, image.height));
  const offsets = new Int32Array(bits + 1);
  let length = 0;
  for (let level = 0, size = 1 << bits; size > 0; level++, size >>= 1) {
    offsets[level] = length;
    length += (size + 7 >> 3) * stripLength(size);
  }
  const texels = sharedInts(length);
  let grey = image.data, gap = 4, pitch = image.width * 4;
  for (let level = 0, size = 1 << bits; size > 0; level++, size >>= 1) {
    const halved = new Uint8Array(size * size >> 2);
    for (let y = 0; y < size; y++) {
      const row = y * pitch, below = (y + 1 & size - 1) * pitch;
      packRow(grey, row, below, gap, size, texels, offsets[level] + y * 8);
      if ((y & 1) === 1) halveRow(texels, offsets[level] + y * 8 - 8, size, halved, y >> 1);
    }
    grey = halved;
    gap = 1;
    pitch = size >> 1;
  }
  return { bits, texels, offsets };
}

function packRow(
  grey: Uint8Array,
  row: number,
  below: number,
  gap: number,
  size: number,
  texels: Int32Array,
  start: number,
): void {
  const strip = stripLength(size), last = size - 1;
  let left = grey[row] | grey[below] << 8;
  for (let x = 0; x < size; x = x + 1 | 0) {
    const next = Math.imul(x + 1 & last, gap);
    const right = grey[row + next | 0] | grey[below + next | 0] << 8;
    texels[start + Math.imul(x >> 3, strip) + (x & 7) | 0] = left | right << 16;
    left = right;
  }
}

function halveRow(
  texels: Int32Array,
  start: number,
  size: number,
  to: Uint8Array,
  y: number,
): void {
  const strip = stripLength(size);
  for (let x = 0, at = y * size >> 1; x < size; x += 2) {
    const four = texels[start + (x >> 3) * strip + (x & 7)];
    const sum = (four & 255) + (four >> 8 & 255) + (four >> 16 & 255) + (four >>> 24);
    to[at++] = sum + 1 + (x >> 1 & 1) >> 2;
  }
}

/**
 * Fills `into[0…count)` with bilinear values, from 0 to 255, along a line. It starts at (s, t) and
 * moves by (stepS, stepT), all in 65536ths of a finest texel. Integers wrap as the texture does.
 */
export function sampleGreyRun(
  texture: DetailTexture,
  level: number,
  s: number,
  t: number,
  stepS: number,
  stepT: number,
  into: Int32Array,
  count: number,
): void {
  const { texels } = texture, start = texture.offsets[level] | 0, size = 1 << texture.bits - level;
  const lastX = size - 1 | 0, lastY = size - 1 << 3, strip = size * 8 + 16 | 0;
  const perX = stepS >> level, perY = stepT >> level, end = count | 0;
  let x = (s >> level) - 0x8000 | 0, y = (t >> level) - 0x8000 | 0;
  for (let k = 0; k < end; k = k + 1 | 0, x = x + perX | 0, y = y + perY | 0) {
    const column = x >> 16 & lastX;
    const four =
      texels[start + Math.imul(column >> 3, strip) + (column & 7) + (y >> 13 & lastY) | 0];
    const upper = four & 0x00ff00ff, lower = four >>> 8 & 0x00ff00ff;
    const pair = upper + (Math.imul(lower - upper | 0, y >> 8 & 255) >> 8) & 0x00ff00ff;
    into[k] = Math.imul(pair, 0x01000000 - Math.imul(x >> 8 & 255, 0xffff) | 0) >>> 24;
  }
}

const ONE = new Int32Array(1);

/** The bilinear value, from 0 to 255, at (u, v) in 256ths of a finest texel. */
export function sampleGrey(texture: DetailTexture, level: number, u: number, v: number): number {
  sampleGreyRun(texture, level, u << 8, v << 8, 0, 0, ONE, 1);
  return ONE[0];
}
