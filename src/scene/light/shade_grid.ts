import { sharedFloats } from "../../core/memory.ts";
import type { Terrain } from "../../terrain/terrain.ts";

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

/** Reads the terrain's heights under one row of a shade grid with this gap, or under one column. */
export function heightsUnder(
  { width, height, heights }: Terrain,
  gap: number,
  line: number,
  isColumn: boolean,
  into: Float32Array,
  from: number = 0,
  to: number = into.length,
): void {
  const start = isColumn
    ? Math.min(line * gap, width - 1)
    : Math.min(line * gap, height - 1) * width;
  const last = (isColumn ? height : width) - 1, pitch = isColumn ? width : 1;
  for (let at = from; at < to; at++) into[at] = heights[start + Math.min(at * gap, last) * pitch];
}
