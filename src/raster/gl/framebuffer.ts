import type { Image } from "../../core/grid.ts";
import { clamp } from "../../math/scalar.ts";
import { findMistakes, report } from "./mistakes.ts";
import { CLEAR, FRAMEBUFFER } from "./shapes.ts";

/** Red, green, blue and alpha, each from 0 to 255. Alpha is 255 if left out. */
export type Color = readonly [red: number, green: number, blue: number, alpha?: number];

/** What {@linkcode Framebuffer.clear} fills with. A buffer that is left out is left alone. */
export interface ClearValues {
  /** The colour. */
  readonly color?: Color;
  /** The depth: 1 is farthest under z/w, and 0 under 1/w. */
  readonly depth?: number;
  /** The stencil value, from 0 to 255. */
  readonly stencil?: number;
  /** Throws for a misspelt key or a value of the wrong shape. Default: the target's setting. */
  readonly strict?: boolean;
}

/** Anything with a depth for each pixel: a `Framebuffer`, or a picture of a landscape. */
export interface DepthBuffer {
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
  /** Top row first. */
  readonly depth: Float32Array;
}

export const MAX_SIDE = 16384;

const STRICT_TARGETS = new WeakSet<Framebuffer>();

/** Whether a mistake in a call throws. The call's own setting comes before its target's. */
export function isStrict(target: Framebuffer, call: { readonly strict?: boolean }): boolean {
  return call?.strict ?? STRICT_TARGETS.has(target);
}

/**
 * Colour, depth and stencil to draw into. Pixel (x, y) has index `y * width + x`; row 0 is the top.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Framebuffer } from "@ridgewalk/ridgewalk";
 *
 * const target = new Framebuffer(4, 2);
 * target.clear({ color: [10, 20, 30], stencil: 7 });
 * assert.deepEqual([...target.data.subarray(0, 4)], [10, 20, 30, 255]);
 * assert.equal(target.depth[0], 1);
 * ```
 */
export class Framebuffer implements Image {
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
  /** Red, green, blue and alpha of each pixel. */
  readonly data: Uint8Array<ArrayBuffer>;
  /** The depth of each pixel. */
  readonly depth: Float32Array;
  /** The stencil value of each pixel. */
  readonly stencil: Uint8Array;

  /**
   * Starts opaque black, at depth 1 and stencil 0. Each side is from 1 to 16384 pixels. With
   * `strict`, a misspelt key or a value of the wrong shape in any draw or clear throws, where it
   * would otherwise print a warning.
   */
  constructor(width: number, height: number, options: { readonly strict?: boolean } = {}) {
    checkSize(width, height);
    report(findMistakes("Framebuffer's options", options, FRAMEBUFFER), options?.strict);
    if (options?.strict) STRICT_TARGETS.add(this);
    this.width = width;
    this.height = height;
    this.data = new Uint8Array(width * height * 4);
    this.depth = new Float32Array(width * height);
    this.stencil = new Uint8Array(width * height);
    this.clear({ color: [0, 0, 0], depth: 1 });
  }

  /** Fills the buffers named; with no argument, all three, as they were at the start. */
  clear(values: ClearValues = { color: [0, 0, 0], depth: 1, stencil: 0 }): void {
    report(findMistakes("clear's argument", values, CLEAR), isStrict(this, values));
    if (values.color) new Int32Array(this.data.buffer).fill(packColor(values.color));
    if (values.depth !== undefined) this.depth.fill(values.depth);
    if (values.stencil !== undefined) this.stencil.fill(values.stencil);
  }
}

/** The depth of a pixel, or of the nearest one if it lies outside. */
export function depthAt({ width, height, depth }: DepthBuffer, x: number, y: number): number {
  return depth[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

/**
 * The depth of the pixel that holds (u, v), where (0, 0) is the top left corner and (1, 1) the
 * bottom right. Outside, it is that of the nearest pixel.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Framebuffer, sampleDepth } from "@ridgewalk/ridgewalk/raster";
 *
 * const target = new Framebuffer(2, 1);
 * target.depth.set([0.25, 0.5]);
 * assert.equal(sampleDepth(target, 0.75, 0.5), 0.5);
 * ```
 */
export function sampleDepth(buffer: DepthBuffer, u: number, v: number): number {
  return depthAt(buffer, Math.floor(u * buffer.width), Math.floor(v * buffer.height)) ?? NaN;
}

export function colorBytes(color: Color): Uint8ClampedArray {
  return Uint8ClampedArray.of(color[0], color[1], color[2], color[3] ?? 255);
}

/** A colour's four bytes as one word, in the order that they have in memory. */
function packColor(color: Color): number {
  return new Int32Array(colorBytes(color).buffer)[0];
}

export function checkSize(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE;
  if (!fits(width) || !fits(height)) {
    throw new RangeError(
      `Each side must be a whole number from 1 to ${MAX_SIDE}, not ${width} × ${height}.`,
    );
  }
}

export function checkImage({ width, height, data }: Image): void {
  checkSize(width, height);
  if (data.length !== width * height * 4) {
    throw new RangeError(
      `A ${width} × ${height} image has ${width * height * 4} bytes of RGBA, not ${data.length}.`,
    );
  }
}
