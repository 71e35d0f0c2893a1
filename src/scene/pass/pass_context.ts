import type { DepthTarget } from "../../raster/visibility/depth_target.ts";
import type { Atmosphere } from "../light/atmosphere.ts";
import type { ChunkLookup } from "../chunks/lookup.ts";
import type { ChunkScene } from "../chunks/pieces.ts";
import type { Projection } from "../projection.ts";
import type { Lighting } from "../light/lighting.ts";
import type { View } from "../view.ts";
import type { World } from "../world.ts";

/** What a shader works from, and the pixels it writes: for the picture, or for its mirror image. */
export interface PassContext {
  world: World;
  lighting: Lighting;
  view: View;
  /** The pieces to draw, where the map is in chunks. `world.terrain` is then only its overview. */
  chunks: ChunkScene | null;
  readonly projection: Projection;
  readonly atmosphere: Atmosphere;
  readonly target: DepthTarget;
  /** Packed colours. Pixel (x, y) is at `y·pitch + x + origin`. */
  pixels: Int32Array;
  pitch: number;
  origin: number;
  /** Leaves the sky transparent. What is laid over it then holds its colour times its alpha. */
  skyless?: boolean;
  /** Both are set while trees stand on the ground that is being shaded. */
  foreground?: Foreground;
  shadows?: GroundShadows;
  /** Makes a shader for the ground, in place of the usual one. */
  groundShader?(context: PassContext, lookup: ChunkLookup | null): RunShader;
  /** Works over the shaded water, up to column `right`, before trees and snow are laid on it. */
  finishWater?(right: number): void;
}

/** What will be laid over the picture. A bit stands for each of the 32 pixels from the multiple of 32 at or before x. */
export interface Foreground {
  /** False for a row that it leaves alone. */
  crosses(y: number): boolean;
  /** The pixels that it will replace. */
  filledAt(x: number, y: number): number;
  /** Those that it may cover at all. */
  touchedAt(x: number, y: number): number;
}

/** Shadows that are finer than the baked surface. */
export interface GroundShadows {
  /**
   * Looks them up along `count` pixels of like depth in the chosen row, under `fog` 256ths. Returns n
   * for a look-up every 2^n pixels, which is at most `mostBits`, or −1 if none falls there.
   */
  sample(x: number, y: number, count: number, fog: number, mostBits: number): number;
  /** Darkens a colour for each of the first `count` of those look-ups, and keeps its alpha. */
  darken(colours: Int32Array, start: number, count: number): void;
}

export interface RunShader {
  /** Shades pixels `from ≤ x < to` of row y, which the projection has chosen. */
  shade(y: number, from: number, to: number): void;
}

/** How one kind of scene draws a strip of a frame, into the contexts that it was made with. */
export interface Passes {
  /**
   * Fills the picture's depth and stencil, which are empty, and shades it up to column `right`. A
   * finished pixel is `samples` across. Without `wantsDepth`, water's depth may be left unwritten.
   */
  draw(right: number, samples: number, wantsDepth: boolean): void;
}

/** Empties the mirror image's buffers for these pixels, and makes room for their colours. */
export function resetMirror(
  mirror: PassContext,
  left: number,
  right: number,
  top: number,
  bottom: number,
): void {
  const { target } = mirror;
  target.reset(left, right, top, bottom);
  mirror.pitch = target.pitch;
  mirror.origin = -left | 0;
  if (mirror.pixels.length < target.depth.length) {
    mirror.pixels = new Int32Array(target.depth.length);
  }
}
