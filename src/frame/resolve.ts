// From a strip's samples to the frame's pixels.
import type { DepthTarget } from "../raster/visibility/depth_target.ts";
import { LANES, OPAQUE } from "../raster/sampling/colour.ts";
import type { PassContext } from "../scene/pass_context.ts";
import { publicTag } from "../scene/tags.ts";
import type { FrameSize } from "./frame.ts";

/** Where threads write a frame. */
export interface FrameBuffers {
  readonly pixels: Int32Array;
  readonly depth: Float32Array | null;
  readonly stencil: Uint8Array | null;
  /** Where the overlays' named points are seen. */
  readonly anchors: Float32Array;
}

/** Each pixel of columns `from ≤ x < to` becomes the rounded mean of its samples (16 × 16 at most). */
export function resolveColour(
  { pixels, pitch, origin }: PassContext,
  { width, height, samples }: Required<FrameSize>,
  output: FrameBuffers,
  from: number,
  to: number,
): void {
  const count = samples * samples, half = count >> 1, out = output.pixels;
  // Multiplying by this and dropping the fraction divides exactly, for sums this small.
  const share = 1 / count + 1e-9;
  for (let y = 0; y < height; y++) {
    for (let x = from; x < to; x++) {
      let rb = half << 16 | half, green = half;
      for (let j = 0, row = (y * pitch + x) * samples + origin; j < samples; j++, row += pitch) {
        for (let at = row; at < row + samples; at++) {
          rb = rb + (pixels[at] & LANES) | 0;
          green += pixels[at] >> 8 & 255;
        }
      }
      out[y * width + x] = (rb & 0xffff) * share | green * share << 8 | (rb >>> 16) * share << 16 |
        OPAQUE;
    }
  }
}

/** Depths and tags can't be averaged: a pixel takes those of the sample nearest its centre. */
export function resolveBuffers(
  target: DepthTarget,
  { width, height, samples }: Required<FrameSize>,
  { depth, stencil }: FrameBuffers,
  from: number,
  to: number,
): void {
  if (depth === null || stencil === null) return;
  const centre = samples >> 1;
  for (let y = 0; y < height; y++) {
    const row = (y * samples + centre) * target.pitch + centre - target.left;
    for (let x = from; x < to; x++) {
      depth[y * width + x] = 1 / target.depth[row + x * samples];
      stencil[y * width + x] = publicTag(target.stencil[row + x * samples]);
    }
  }
}
