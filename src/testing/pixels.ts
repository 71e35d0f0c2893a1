import { AssertionError } from "node:assert/strict";
import type { Image } from "../core/grid.ts";
import { checkImage, type Color } from "../raster/gl/framebuffer.ts";
import { findMistakes, report, type Shape } from "../raster/gl/mistakes.ts";

/** How closely values must agree. */
export interface CompareOptions {
  /** The greatest difference allowed: in each channel, from 0 to 255, or in depth. Default 0. */
  readonly tolerance?: number;
}

/** Anything with a depth buffer: a `Framebuffer`, or a picture of a landscape. */
export interface WithDepth extends Image {
  /** A depth for each pixel, top row first. */
  readonly depth: Float32Array;
}

/** Anything with a stencil buffer: a `Framebuffer`, or a picture of a landscape. */
export interface WithStencil extends Image {
  /** A stencil value for each pixel, top row first. */
  readonly stencil: Uint8Array;
}

/**
 * Fails unless the pixel at column `x` and row `y` has this colour. Alpha is compared only if given.
 *
 * ```ts
 * import { Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(2, 2);
 * target.clear({ color: [10, 20, 30] });
 * assertPixel(target, 1, 0, [10, 20, 30]);
 * assertPixel(target, 1, 0, [11, 19, 30, 255], { tolerance: 1 });
 * ```
 */
export function assertPixel(
  image: Image,
  x: number,
  y: number,
  expected: Color,
  options: CompareOptions = {},
): void {
  const tolerance = toleranceOf(options), at = indexOf(image, x, y) * 4;
  const channels = expected[3] === undefined ? 3 : 4;
  const actual = [...image.data.subarray(at, at + channels)];
  const agrees = (value: number, c: number): boolean => Math.abs(value - expected[c]!) <= tolerance;
  if (!actual.every(agrees)) {
    fail(`Pixel (${x}, ${y}) is ${show(actual)}, not ${show(expected)}${within(tolerance)}.`);
  }
}

/**
 * Fails unless a pixel has this depth, as a 32-bit float holds it.
 *
 * ```ts
 * import { drawTriangles, Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertDepth } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(4, 4);
 * drawTriangles(target, { positions: [-1, -1, 0.2, 3, -1, 0.2, -1, 3, 0.2] }, { depth: {} });
 * assertDepth(target, 2, 2, 0.6);
 * ```
 */
export function assertDepth(
  target: WithDepth,
  x: number,
  y: number,
  expected: number,
  options: CompareOptions = {},
): void {
  const tolerance = toleranceOf(options), actual = target.depth[indexOf(target, x, y)];
  if (actual !== Math.fround(expected) && !(Math.abs(actual - expected) <= tolerance)) {
    fail(`The depth at (${x}, ${y}) is ${actual}, not ${expected}${within(tolerance)}.`);
  }
}

/**
 * Fails unless a pixel has this stencil value.
 *
 * ```ts
 * import { drawTriangles, Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertStencil } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(4, 4);
 * const lowerLeft = { positions: [-1, -1, 0, 1, -1, 0, -1, 1, 0] };
 * drawTriangles(target, lowerLeft, { stencil: { pass: "replace", reference: 5 } });
 * assertStencil(target, 0, 3, 5);
 * assertStencil(target, 3, 0, 0);
 * ```
 */
export function assertStencil(target: WithStencil, x: number, y: number, expected: number): void {
  const actual = target.stencil[indexOf(target, x, y)];
  if (actual !== expected) fail(`The stencil at (${x}, ${y}) is ${actual}, not ${expected}.`);
}

function indexOf(image: Image, x: number, y: number): number {
  checkImage(image);
  const { width, height } = image;
  if (x === x >>> 0 && y === y >>> 0 && x < width && y < height) return y * width + x;
  throw new RangeError(`(${x}, ${y}) is not a pixel of this ${width} × ${height} image.`);
}

export const COMPARE: Shape = {
  example: "{ tolerance: 1 }",
  members: { tolerance: null },
  aliases: { tolerance: "threshold epsilon delta" },
};

export function toleranceOf(options: CompareOptions, shape: Shape = COMPARE): number {
  report(findMistakes("options", options, shape), false);
  const { tolerance = 0 } = options;
  if (tolerance >= 0) return tolerance;
  throw new RangeError(`A tolerance is 0 or more, not ${tolerance}.`);
}

export function within(tolerance: number): string {
  return tolerance > 0 ? ` (tolerance ${tolerance})` : "";
}

export function show(color: Iterable<number | undefined>): string {
  return `[${[...color].join(", ")}]`;
}

export function fail(message: string): never {
  throw new AssertionError({ message });
}
