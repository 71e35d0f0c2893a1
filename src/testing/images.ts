import type { Image } from "../core/grid.ts";
import { checkImage } from "../raster/gl/framebuffer.ts";
import { type CompareOptions, fail, show, toleranceOf, within } from "./pixels.ts";

const PIXELS_LISTED = 5;

/**
 * Fails unless two images have the same size and colours, alpha included. The message names the
 * first pixels that differ.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertImage } from "@ridgewalk/ridgewalk/testing";
 *
 * const actual = new Framebuffer(3, 2), expected = new Framebuffer(3, 2);
 * assertImage(actual, expected);
 * actual.data[4] = 9;
 * assert.throws(() => assertImage(actual, expected), /\(1, 0\) is \[9, 0, 0, 255\]/);
 * ```
 */
export function assertImage(actual: Image, expected: Image, options: CompareOptions = {}): void {
  const difference = describeDifference(actual, expected, toleranceOf(options));
  if (difference !== null) fail(difference);
}

/** What is wrong with `actual`, in a few lines, or null. */
export function describeDifference(
  actual: Image,
  expected: Image,
  tolerance: number,
): string | null {
  checkImage(actual);
  checkImage(expected);
  const { width, height } = actual;
  if (width !== expected.width || height !== expected.height) {
    return `The image is ${width} × ${height}, not ${expected.width} × ${expected.height}.`;
  }
  const lines: string[] = [];
  let count = 0, greatest = 0;
  for (let pixel = 0, at = 0; pixel < width * height; pixel++, at += 4) {
    const gap = gapAt(actual, at, expected, at);
    if (gap <= tolerance) continue;
    greatest = Math.max(greatest, gap);
    if (++count > PIXELS_LISTED) continue;
    lines.push(
      `  (${pixel % width}, ${Math.floor(pixel / width)}) is ` +
        `${show(actual.data.subarray(at, at + 4))}, not ${
          show(expected.data.subarray(at, at + 4))
        }`,
    );
  }
  if (count === 0) return null;
  if (count > PIXELS_LISTED) lines.push(`  and ${count - PIXELS_LISTED} more`);
  const summary = `${count} of ${width * height} pixels ${count === 1 ? "differs" : "differ"}`;
  return [`${summary}, by up to ${greatest}${within(tolerance)}:`, ...lines].join("\n");
}

/** Red where pixels differ or only one image has them, over a pale copy of `expected`. */
export function differenceImage(actual: Image, expected: Image, tolerance: number): Image {
  const width = Math.max(actual.width, expected.width);
  const height = Math.max(actual.height, expected.height);
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      const inBoth = x < actual.width && x < expected.width &&
        y < actual.height && y < expected.height;
      const at = (y * expected.width + x) * 4;
      if (inBoth && gapAt(actual, (y * actual.width + x) * 4, expected, at) <= tolerance) {
        const sum = expected.data[at] + expected.data[at + 1] + expected.data[at + 2];
        data.fill(170 + sum / 9, to, to + 3);
      } else data.fill(0, to + 1, to + 3);
    }
  }
  return { width, height, data };
}

function gapAt(a: Image, atA: number, b: Image, atB: number): number {
  let gap = 0;
  for (let c = 0; c < 4; c++) gap = Math.max(gap, Math.abs(a.data[atA + c] - b.data[atB + c]));
  return gap;
}
