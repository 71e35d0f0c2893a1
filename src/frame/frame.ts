import type { Image } from "../core/grid.ts";
import { GUARD_BAND } from "../raster/coverage.ts";
import type { Sighting } from "../scene/overlays/label_layout.ts";

/** The size of a frame to draw. */
export interface FrameSize {
  readonly width: number;
  readonly height: number;
  /** Each pixel is the mean of `samples × samples`. Default 1. */
  readonly samples?: number;
  /** A pixel's width over its height, as it will be seen. Default 1. */
  readonly pixelAspect?: number;
}

/** With more `samples` than this, a frame would reach beyond what the rasteriser draws. */
export function mostSamples(width: number, height: number): number {
  return Math.floor(GUARD_BAND / Math.max(width, height));
}

/** A drawn frame, top row first. */
export interface Frame extends Image {
  /** If asked for: distance along the view axis in ground units; Infinity for sky. */
  readonly depth: Float32Array | null;
  /** If asked for: 0 sky, 1 terrain, 2 water. */
  readonly stencil: Uint8Array | null;
  /** If asked for: the named points that it shows, the most prominent first. */
  readonly sightings?: readonly Sighting[];
}
