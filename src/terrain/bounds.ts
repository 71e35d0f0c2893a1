import { sharedBytes, sharedFloats } from "../core/memory.ts";
import type { Terrain } from "./terrain.ts";

/** The smallest squares are 2^BOUNDS_BITS cells a side. */
export const BOUNDS_BITS = 3;

/** The heights that the ground lies between, in squares of one size; `low > high` if all void. */
export interface Bounds {
  readonly across: number;
  readonly low: Float32Array;
  readonly high: Float32Array;
  /** 1 where a square is at the map's edge or has a void. */
  readonly rim: Uint8Array;
}

/** The bounds of all of `surfaces` together, in squares of `size` cells a side. */
export function measureBounds(
  { width, height }: Terrain,
  surfaces: readonly Float32Array[],
  size: number,
): Bounds {
  const across = Math.ceil((width - 1) / size), down = Math.ceil((height - 1) / size);
  const bounds = emptyBounds(across, down);
  for (const heights of surfaces) {
    for (let y = 0, square = 0; y < down; y++) {
      for (let x = 0; x < across; x++, square++) {
        const edge = x === 0 || y === 0 || x === across - 1 || y === down - 1;
        const columns = Math.min(size + 1, width - x * size);
        const rows = Math.min(size + 1, height - y * size);
        widen(bounds, square, heights, (y * width + x) * size, columns, rows, width);
        if (edge) bounds.rim[square] = 1;
      }
    }
  }
  return bounds;
}

function widen(
  bounds: Bounds,
  square: number,
  heights: Float32Array,
  start: number,
  columns: number,
  rows: number,
  width: number,
): void {
  let low = bounds.low[square], high = bounds.high[square];
  for (; rows > 0; rows--, start += width) {
    for (let at = start | 0, end = start + columns | 0; at < end; at++) {
      const value = heights[at];
      if (value >= low && value <= high) continue;
      if (value < low) low = value;
      if (value > high) high = value;
      if (value !== value) bounds.rim[square] = 1;
    }
  }
  bounds.low[square] = low;
  bounds.high[square] = high;
}

function emptyBounds(across: number, down: number): Bounds {
  const count = across * down;
  const low = sharedFloats(count).fill(Infinity), high = sharedFloats(count).fill(-Infinity);
  return { across, low, high, rim: sharedBytes(count) };
}

function coarserBounds(finer: Bounds): Bounds {
  const down = finer.low.length / finer.across;
  const bounds = emptyBounds(finer.across + 1 >> 1, down + 1 >> 1), { across, low, high } = bounds;
  for (let y = 0, child = 0; y < down; y++) {
    for (let x = 0; x < finer.across; x++, child++) {
      const square = (y >> 1) * across + (x >> 1);
      low[square] = Math.min(low[square], finer.low[child]);
      high[square] = Math.max(high[square], finer.high[child]);
      bounds.rim[square] |= finer.rim[child];
    }
  }
  return bounds;
}

/** Bounds for the smallest squares, then for squares twice as wide, up to the whole map. */
export function buildBounds(terrain: Terrain, surfaces: readonly Float32Array[]): Bounds[] {
  const bounds = [measureBounds(terrain, surfaces, 1 << BOUNDS_BITS)];
  while (bounds.at(-1)!.low.length > 1) bounds.push(coarserBounds(bounds.at(-1)!));
  return bounds;
}
