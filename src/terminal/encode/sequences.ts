// The escape sequences that a frame has thousands of. Their lengths can't be foreseen, so they are
// written four bytes at a time, without branches. Each function writes at `at`, returns where it
// ends, and may write three bytes more.
import { type ByteWriter, putNumber } from "./bytes.ts";

const UTF8 = new TextEncoder();

/** Text of up to four bytes as a word, first byte lowest. */
export function wordOf(text: string): number {
  return UTF8.encode(text).reduceRight((word, byte) => word << 8 | byte, 0);
}

const START = wordOf("\x1b[");
/** For each byte, a semicolon and its digits. */
const PARAMETERS = Int32Array.from({ length: 256 }, (_, byte) => wordOf(`;${byte}`));

/** Writes a word's bytes, up to the last that isn't 0. */
export function putWord({ words }: ByteWriter, at: number, word: number): number {
  words.setInt32(at, word, true);
  return at + (39 - Math.clz32(word) >> 3) | 0;
}

/** Writes a semicolon, and a number from 0 to 255. */
export function putParameter(out: ByteWriter, at: number, value: number): number {
  return putWord(out, at, PARAMETERS[value & 255]);
}

export function putStart(out: ByteWriter, at: number): number {
  return putWord(out, at, START);
}

/** Moves the cursor to a cell, counted from 0. */
export function putPlace(out: ByteWriter, at: number, row: number, column: number): number {
  const { bytes } = out;
  at = putNumber(bytes, putStart(out, at), row + 1);
  if (column > 0) {
    bytes[at] = 59; // ;
    at = putNumber(bytes, at + 1, column + 1);
  }
  bytes[at] = 72; // H
  return at + 1;
}

/** For each skip of fewer than 100 cells, what follows the start. */
const SKIPS = Int32Array.from({ length: 100 }, (_, cells) => wordOf(cells > 1 ? `${cells}C` : "C"));

/** Moves the cursor to the right. */
export function putSkip(out: ByteWriter, at: number, cells: number): number {
  at = putStart(out, at);
  return cells < 100
    ? putWord(out, at, SKIPS[cells])
    : putWord(out, putNumber(out.bytes, at, cells), SKIPS[1]);
}
