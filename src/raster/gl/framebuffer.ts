import type { Image } from "../../core/grid.ts";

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
}

const MAX_SIDE = 16384;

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
  readonly data: Uint8Array;
  /** The depth of each pixel. */
  readonly depth: Float32Array;
  /** The stencil value of each pixel. */
  readonly stencil: Uint8Array;

  /** Starts opaque black, at depth 1 and stencil 0. Each side is from 1 to 16384 pixels. */
  constructor(width: number, height: number) {
    checkSize(width, height);
    this.width = width;
    this.height = height;
    this.data = new Uint8Array(width * height * 4);
    this.depth = new Float32Array(width * height);
    this.stencil = new Uint8Array(width * height);
    this.clear({ color: [0, 0, 0], depth: 1 });
  }

  /** Fills the buffers named; with no argument, all three, as they were at the start. */
  clear(values: ClearValues = { color: [0, 0, 0], depth: 1, stencil: 0 }): void {
    if (values.color) new Int32Array(this.data.buffer).fill(packColor(values.color));
    if (values.depth !== undefined) this.depth.fill(values.depth);
    if (values.stencil !== undefined) this.stencil.fill(values.stencil);
  }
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
