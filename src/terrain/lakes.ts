// Where a terrain's lakes are. A lake is part of the ground, so its level is the ground's height.
import { sharedBytes } from "../core/memory.ts";
import { clamp } from "../math/scalar.ts";
import type { Lake, Lakes, Terrain } from "./terrain.ts";

/** The shore runs where wetness is this, out of 16. A sample that isn't level is always drier. */
const SHORE = 9.2, WETTEST_LAND = 8;
/** A part has at least this many samples along a side, and a terrain at most so many parts. */
const LEAST_PART = 16, MOST_PARTS_ACROSS = 64;

/** Whether the square to the south-east of a sample is exactly level, by the file's own heights. */
export function isLevel({ heights, width, filled }: Terrain, at: number): boolean {
  const height = heights[at], below = at + width;
  return heights[at + 1] === height && heights[below] === height && heights[below + 1] === height &&
    at % width !== width - 1 &&
    !(filled && filled[at] + filled[at + 1] + filled[below] + filled[below + 1] > 0);
}

/** The squares' corners, blurred so that a shore is a curve and not a staircase. */
function wetnessOf({ width, height }: Terrain, squares: number[]): Uint8Array {
  const wetness = sharedBytes(width * height), isWet = new Uint8Array(width * height);
  for (const at of squares) {
    isWet[at] =
      isWet[at + 1] =
      isWet[at + width] =
      isWet[at + width + 1] =
        1;
  }
  for (let at = isWet.indexOf(1); at >= 0; at = isWet.indexOf(1, at + 1)) {
    const i = at % width, j = (at - i) / width;
    for (let down = -1; down <= 1; down++) {
      const row = clamp(j + down, 0, height - 1) * width;
      for (let across = -1; across <= 1; across++) {
        const to = row + clamp(i + across, 0, width - 1);
        const more = (2 - Math.abs(down)) * (2 - Math.abs(across));
        wetness[to] = Math.min(wetness[to] + more, isWet[to] ? 16 : WETTEST_LAND);
      }
    }
  }
  return wetness;
}

/** Lakes made of the level squares that these samples are the north-west corners of. */
export function lakesOfSquares(terrain: Terrain, all: readonly Lake[], squares: number[]): Lakes {
  const { width, height, heights, col0, row0, stride } = terrain;
  const size = Math.max(LEAST_PART, Math.max(width, height) / MOST_PARTS_ACROSS);
  const byLevel = new Map<number, Map<number, number[]>>();
  for (const at of squares) {
    const i = at % width, j = (at - i) / width, key = (j / size | 0) * width + (i / size | 0);
    const boxes = byLevel.get(heights[at]) ?? new Map<number, number[]>();
    const box = boxes.get(key) ?? [i, i, j, j];
    byLevel.set(heights[at], boxes.set(key, box));
    box[0] = Math.min(box[0], i);
    box[1] = Math.max(box[1], i);
    box[2] = Math.min(box[2], j);
    box[3] = Math.max(box[3], j);
  }
  const parts = [...byLevel].flatMap(([level, boxes]) =>
    Array.from(boxes.values(), ([west, east, north, south]): Lake => ({
      level,
      west: col0 + (west - 0.5) * stride,
      east: col0 + (east + 1.5) * stride,
      north: row0 + (north - 0.5) * stride,
      south: row0 + (south + 1.5) * stride,
    }))
  );
  return { all, parts, wetness: wetnessOf(terrain, squares) };
}

/**
 * The lakes of a map within one chunk of it: every level square at the height of a lake and within
 * its bounds. That goes by no wider ground, so all chunks and levels agree.
 */
export function lakesWithin(chunk: Terrain, known: readonly Lake[] = []): Lakes | undefined {
  const { width, height, heights, col0, row0, stride } = chunk, squares: number[] = [];
  const all = known.filter(({ level, west, east, north, south }: Lake): boolean => {
    const left = Math.max(Math.ceil((west - col0) / stride), 0);
    const right = Math.min((east - col0) / stride, width - 2);
    const bottom = Math.min((south - row0) / stride, height - 2), before = squares.length;
    for (let j = Math.max(Math.ceil((north - row0) / stride), 0); j <= bottom; j++) {
      for (let i = left, at = j * width + left; i <= right; i++, at++) {
        if (heights[at] === level && isLevel(chunk, at)) squares.push(at);
      }
    }
    return squares.length > before;
  });
  return all.length > 0 ? lakesOfSquares(chunk, all, squares) : undefined;
}

/** The level of the lake at a place among a terrain's samples; NaN where there is none. */
export function lakeLevel(terrain: Terrain, i: number, j: number): number {
  const { width, height, heights, lakes } = terrain;
  if (!lakes || !(i > -1 && j > -1 && i < width && j < height)) return NaN;
  const left = Math.min(i | 0, width - 2), top = Math.min(j | 0, height - 2), { wetness } = lakes;
  const at = top * width + left, below = at + width, s = i - left, t = j - top;
  const a = wetness[at], b = wetness[at + 1], c = wetness[below], d = wetness[below + 1];
  if ((a + (b - a) * s) * (1 - t) + (c + (d - c) * s) * t < SHORE) return NaN;
  const most = Math.max(a, b, c, d);
  return most < SHORE
    ? NaN
    : heights[a === most ? at : b === most ? at + 1 : c === most ? below : below + 1];
}

/** Whether one of the file's cells lies in a lake. */
export function isLake(terrain: Terrain, col: number, row: number): boolean {
  const { col0, row0, stride } = terrain;
  return !Number.isNaN(lakeLevel(terrain, (col - col0) / stride, (row - row0) / stride));
}
