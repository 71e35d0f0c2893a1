// From a strip's samples to the frame's pixels.
import type { Rgb } from "../core/grid.ts";
import type { DepthTarget } from "../raster/visibility/depth_target.ts";
import { encode, LANES, OPAQUE, TO_LINEAR } from "../raster/sampling/colour.ts";
import type { PassContext } from "../scene/pass/pass_context.ts";
import { floorShade } from "../scene/still/backdrop.ts";
import { publicTag } from "../scene/tags.ts";
import type { Finish } from "./finish.ts";
import type { FrameSize } from "./frame.ts";

/** Where threads write a frame. */
export interface FrameBuffers {
  readonly pixels: Int32Array;
  readonly depth: Float32Array | null;
  readonly stencil: Uint8Array | null;
  /** Where the overlays' named points are seen. */
  readonly anchors: Float32Array;
}

const RB = LANES;

/** The usual case: `count` pixels from 2 × 2 samples each. */
function halveRow(
  samples: Int32Array,
  first: number,
  pitch: number,
  pixels: Int32Array,
  start: number,
  count: number,
): void {
  for (let k = 0, at = first | 0; k < count; k = k + 1 | 0, at = at + 2 | 0) {
    const a = samples[at], b = samples[at + 1 | 0];
    const c = samples[at + pitch | 0], d = samples[at + pitch + 1 | 0];
    const rb = (a & RB) + (b & RB) + (c & RB) + (d & RB) + 0x00020002 | 0;
    const green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00) + 0x200 | 0;
    pixels[start + k | 0] = rb >> 2 & RB | green >> 2 & 0xff00 | 0xff000000;
  }
}

/** Each pixel of columns `from ≤ x < to` becomes the rounded mean of its samples (16 × 16 at most). */
export function resolveColour(
  { pixels, pitch, origin }: PassContext,
  { width, height, samples }: Required<FrameSize>,
  output: FrameBuffers,
  from: number,
  to: number,
): void {
  if (samples === 2) {
    for (let y = 0; y < height; y++) {
      const row = 2 * (y * pitch + from) + origin;
      halveRow(pixels, row, pitch, output.pixels, y * width + from, to - from);
    }
    return;
  }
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

/**
 * Each pixel of columns `from ≤ x < to` becomes the mean of its samples. Where there is a backdrop,
 * those of the sky have no colour and only thin the pixel's alpha, so no edge gets a fringe.
 */
export function resolveFinely(
  { pixels, pitch, origin, projection }: PassContext,
  { backdrop, floor }: Finish,
  { width, height, samples }: Required<FrameSize>,
  output: FrameBuffers,
  from: number,
  to: number,
): void {
  const under: Rgb = backdrop?.colour ?? [0, 0, 0], opaque = backdrop?.colour ? 1 : 0;
  for (let y = 0; y < height; y++) {
    const top = y * samples, middle = (samples - 1) / 2;
    projection.chooseRow(top + middle);
    for (let x = from; x < to; x++) {
      let red = 0, green = 0, blue = 0, count = 0;
      for (let j = top; j < top + samples; j++) {
        for (let i = x * samples; i < (x + 1) * samples; i++) {
          const colour = pixels[j * pitch + i + origin], cover = (colour >>> 24) / 255;
          if (cover === 0) continue;
          red += cover * TO_LINEAR[Math.min((colour & 255) / cover | 0, 255)];
          green += cover * TO_LINEAR[Math.min((colour >> 8 & 255) / cover | 0, 255)];
          blue += cover * TO_LINEAR[Math.min((colour >> 16 & 255) / cover | 0, 255)];
          count += cover;
        }
      }
      // From the front: the land, the floor's black shadow, and the backdrop's colour.
      const land = count / (samples * samples), each = 1 / (count || 1);
      const shade = floor && land < 1
        ? floorShade(floor, projection, x * samples + middle, top + middle)
        : 0;
      const rest = (1 - land) * (1 - shade) * opaque, alpha = land + (1 - land) * shade + rest;
      const own = alpha > 0 ? land / alpha : 0;
      output.pixels[y * width + x] = encode(red * each) * own + under[0] * rest + 0.5 |
        encode(green * each) * own + under[1] * rest + 0.5 << 8 |
        encode(blue * each) * own + under[2] * rest + 0.5 << 16 | alpha * 255 + 0.5 << 24;
    }
  }
}
