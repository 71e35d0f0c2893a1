import { sharedFloats } from "../core/memory.ts";
import type { Terrain } from "../terrain/terrain.ts";

/** Light, from 0 to 1, at every `gap`th sample of a terrain. */
export interface ShadeGrid {
  readonly width: number;
  readonly height: number;
  readonly gap: number;
  readonly values: Float32Array;
}

/** A grid of at most about `most` points a side, all lit. */
export function createShadeGrid(terrain: Terrain, most: number): ShadeGrid {
  const gap = Math.max(1, Math.round((Math.max(terrain.width, terrain.height) - 1) / most));
  const width = Math.ceil((terrain.width - 1) / gap) + 1;
  const height = Math.ceil((terrain.height - 1) / gap) + 1;
  return { width, height, gap, values: sharedFloats(width * height).fill(1) };
}

/** The terrain's height under point (x, y) of a shade grid with this gap. */
export function heightUnder(terrain: Terrain, gap: number, x: number, y: number): number {
  const { width, height, heights } = terrain;
  return heights[Math.min(y * gap, height - 1) * width + Math.min(x * gap, width - 1)];
}
