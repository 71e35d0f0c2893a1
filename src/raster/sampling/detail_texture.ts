import type { GreyImage } from "../../core/grid.ts";
import { sharedBytes } from "../../core/memory.ts";

/**
 * A square, repeating, grey texture with its mipmaps. Texels are bytes, in upright strips of 8 columns
 * and a copy of the ninth, with a copy of the first row below. Look-ups mostly wait for memory, and
 * so a cache line holds a square of them, whichever way a run of pixels crosses it.
 */
export interface DetailTexture {
  /** The side is 2^bits. */
  readonly bits: number;
  readonly texels: DataView;
  /** Where each level starts. */
  readonly offsets: Int32Array;
}

function stripLength(size: number): number {
  return (size + 1) * 9;
}

/** The picture must be square, with a side that is a power of two. */
export function detailTextureOf(image: GreyImage): DetailTexture {
  const bits = 31 - Math.clz32(image.width);
  const offsets = new Int32Array(bits + 1);
  let length = 0;
  for (let level = 0, size = 1 << bits; size > 0; level++, size >>= 1) {
    offsets[level] = length;
    length += (size + 7 >> 3) * stripLength(size);
  }
  const bytes = sharedBytes(length), texels = new DataView(bytes.buffer, bytes.byteOffset, length);
  let grey = image.data;
  for (let level = 0, size = 1 << bits; size > 0; level++, size >>= 1) {
    const halved = new Uint8Array(size * size >> 2);
    const rows = new DataView(grey.buffer, grey.byteOffset, grey.length);
    for (let y = 0; y <= size; y++) {
      storeRow(rows, (y & size - 1) * size, size, texels, offsets[level] + y * 9);
    }
    for (let y = 0; y < size >> 1; y++) halveRow(grey, size, halved, y);
    grey = halved;
  }
  return { bits, texels, offsets };
}

function storeRow(grey: DataView, row: number, size: number, to: DataView, at: number): void {
  for (let x = 0; size < 8 && x < 9; x++) to.setUint8(at + x, grey.getUint8(row + x % size));
  for (let left = 0; left + 8 <= size; left += 8, at += stripLength(size)) {
    to.setInt32(at, grey.getInt32(row + left, true), true);
    to.setInt32(at + 4, grey.getInt32(row + left + 4, true), true);
    to.setUint8(at + 8, grey.getUint8(row + (left + 8 & size - 1)));
  }
}

function halveRow(grey: Uint8Array, size: number, to: Uint8Array, y: number): void {
  for (let x = 0, half = size >> 1, at = 2 * y * size; x < half; x++, at += 2) {
    const sum = grey[at] + grey[at + 1] + grey[at + size] + grey[at + size + 1];
    to[y * half + x] = sum + 1 + (x & 1) >> 2;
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
  const last = size - 1 | 0, strip = stripLength(size) | 0;
  const perX = stepS >> level, perY = stepT >> level, end = count | 0;
  let x = (s >> level) - 0x8000 | 0, y = (t >> level) - 0x8000 | 0;
  for (let k = 0; k < end; k = k + 1 | 0, x = x + perX | 0, y = y + perY | 0) {
    const column = x >> 16 & last;
    const at = start + Math.imul(column >> 3, strip) + (column & 7) + Math.imul(y >> 16 & last, 9) |
      0;
    const four = texels.getUint16(at, true) | texels.getUint16(at + 9 | 0, true) << 16;
    const left = four & 0x00ff00ff, right = four >>> 8 & 0x00ff00ff;
    const pair = left + (Math.imul(right - left | 0, x >> 8 & 255) >> 8) & 0x00ff00ff;
    into[k] = Math.imul(pair, 0x01000000 - Math.imul(y >> 8 & 255, 0xffff) | 0) >>> 24;
  }
}

const ONE = new Int32Array(1);

/** The bilinear value, from 0 to 255, at (u, v) in 256ths of a finest texel. */
export function sampleGrey(texture: DetailTexture, level: number, u: number, v: number): number {
  sampleGreyRun(texture, level, u << 8, v << 8, 0, 0, ONE, 1);
  return ONE[0];
}
