// EXR's PIZ compression. The 16-bit words that occur are numbered in order, each channel's plane of
// those numbers goes through a Haar wavelet, and the result is Huffman-coded.
import type { Region } from "../../core/grid.ts";
import { damaged, viewOf } from "../bytes/source.ts";

const WORDS = 1 << 16;
const LONGEST_CODE = 58;
/** In the table of code lengths, these start a short and a long run of unused symbols. */
const [SHORT_RUN, LONG_RUN] = [59, 63];
const SHORTEST_LONG_RUN = 6;
const HUFFMAN_HEADER = 20;

function badData(): Error {
  return damaged("its PIZ data can't be decoded");
}

/** Reads bits from the highest of each byte. */
class Bits {
  readonly #bytes: Uint8Array;
  #at: number = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  next(): number {
    const at = this.#at++;
    if (at >>> 3 >= this.#bytes.length) throw badData();
    return this.#bytes[at >>> 3] >> (~at & 7) & 1;
  }

  take(count: number): number {
    let value = 0;
    for (let n = 0; n < count; n++) value = value << 1 | this.next();
    return value;
  }

  skipToByte(): void {
    this.#at += -this.#at & 7;
  }
}

/** For each length, the symbols whose codes have it, in order. */
function readCodeTable(bits: Bits, first: number, last: number): number[][] {
  const byLength = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = first; symbol <= last;) {
    const length = bits.take(6);
    if (length === LONG_RUN) symbol += bits.take(8) + SHORTEST_LONG_RUN;
    else if (length >= SHORT_RUN) symbol += length - SHORT_RUN + 2;
    else byLength[length].push(symbol++);
  }
  bits.skipToByte();
  return byLength;
}

function decodeHuffman(packed: Uint8Array, count: number): Uint16Array {
  if (packed.length < HUFFMAN_HEADER) throw badData();
  // The last symbol means that the word before it repeats.
  const first = viewOf(packed).getUint32(0, true), repeat = viewOf(packed).getUint32(4, true);
  if (repeat > WORDS) throw badData();
  const bits = new Bits(packed.subarray(HUFFMAN_HEADER));
  const byLength = readCodeTable(bits, first, repeat), lowest = new Float64Array(LONGEST_CODE + 1);
  // The longest codes are the lowest numbers.
  for (let length = LONGEST_CODE; length > 1; length--) {
    lowest[length - 1] = Math.floor((lowest[length] + byLength[length].length) / 2);
  }
  const out = new Uint16Array(count);
  for (let to = 0; to < count;) {
    let code = bits.next(), length = 1;
    for (; code < lowest[length]; length++) code = 2 * code + bits.next();
    const symbol = byLength[length][code - lowest[length]];
    if (symbol === undefined) throw badData();
    if (symbol === repeat) out.fill(out[to - 1], to, to += bits.take(8));
    else out[to++] = symbol;
  }
  return out;
}

/** Turns a mean and a difference back into two words. Small words needed no wrapping round. */
function restorePair(words: Uint16Array, a: number, b: number, small: boolean): void {
  if (small) {
    const difference = words[b] << 16 >> 16;
    words[a] += (difference & 1) + (difference >> 1);
    words[b] = words[a] - difference;
  } else {
    const difference = words[b];
    words[b] = words[a] - (difference >> 1);
    words[a] = words[b] + difference - 0x8000;
  }
}

/** Undoes the wavelet of a plane whose words are `step` apart, from the coarsest level. */
function undoWavelet(
  words: Uint16Array,
  { width, height }: Region,
  step: number,
  small: boolean,
): void {
  for (let half = 1 << 31 - Math.clz32(Math.min(width, height)) >> 1; half >= 1; half >>= 1) {
    const right = half * step, below = right * width;
    // At the right and bottom edges, a square may have only one column or row.
    for (let y = 0; y + half <= height; y += 2 * half) {
      for (let x = 0; x + half <= width; x += 2 * half) {
        const at = (y * width + x) * step,
          wide = x + 2 * half <= width,
          tall = y + 2 * half <= height;
        if (tall) restorePair(words, at, at + below, small);
        if (tall && wide) restorePair(words, at + right, at + right + below, small);
        if (wide) restorePair(words, at, at + right, small);
        if (tall && wide) restorePair(words, at + below, at + right + below, small);
      }
    }
  }
}

/** The words that occur, in order. Zero always does. */
function wordsInUse(bitmap: Uint8Array, firstByte: number): number[] {
  const used = [0];
  bitmap.forEach((byte: number, n: number): void => {
    for (let word = (firstByte + n) * 8; byte > 0; byte >>= 1, word++) {
      if (byte & 1 && word > 0) used.push(word);
    }
  });
  return used;
}

/** `sizes` has the 16-bit words in a sample of each channel. */
export function unpackPiz(packed: Uint8Array, area: Region, sizes: number[]): Uint8Array {
  if (packed.length < 4) throw badData();
  const first = viewOf(packed).getUint16(0, true), last = viewOf(packed).getUint16(2, true);
  const end = 4 + Math.max(0, last - first + 1), { width, height } = area;
  const used = wordsInUse(packed.subarray(4, end), first);
  const rowWords = width * sizes.reduce((sum: number, size: number): number => sum + size);
  const planes = decodeHuffman(packed.subarray(end + 4), rowWords * height);
  const out = new Uint16Array(planes.length);
  let before = 0;
  for (const size of sizes) {
    const length = width * size,
      plane = planes.subarray(before * height, (before + length) * height);
    for (let n = 0; n < size; n++) {
      undoWavelet(plane.subarray(n), area, size, used.length <= 1 << 14);
    }
    for (let row = 0; row < height; row++) {
      for (let i = 0; i < length; i++) {
        out[row * rowWords + before + i] = used[plane[row * length + i]];
      }
    }
    before += length;
  }
  return new Uint8Array(out.buffer);
}
