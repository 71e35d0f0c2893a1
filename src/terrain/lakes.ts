// Where a terrain's lakes are. A lake is part of the ground, so its level is the ground's height.
import { sharedBytes } from "../core/memory.ts";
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

/** Samples in rows: the index of the first of each run, and of the one after its last. */
export type Runs = number[];

/** Adds to `squares` the samples of a run that have a square at this level to their south-east. */
export function addSquares(
  terrain: Terrain,
  level: number,
  from: number,
  to: number,
  squares: Runs,
): void {
  for (let at = from; at < to; at++) {
    const first = at;
    while (at < to && terrain.heights[at] === level && isLevel(terrain, at)) at++;
    if (at > first) squares.push(first, at);
  }
}

/** The squares' corners, blurred so that a shore is a curve and not a staircase. */
function wetnessOf({ width, height }: Terrain, squares: Runs): Uint8Array {
  const wetness = sharedBytes(width * height), isWet = new Uint8Array(width * height);
  for (let n = 0; n < squares.length; n += 2) {
    isWet.fill(1, squares[n], squares[n + 1] + 1);
    isWet.fill(1, squares[n] + width, squares[n + 1] + width + 1);
  }
  const columnAt = (at: number): number =>
    (isWet[at - width] ?? isWet[at]) + 2 * isWet[at] + (isWet[at + width] ?? isWet[at]);
  for (let n = 0; n < squares.length; n += 2) {
    const j = Math.floor(squares[n] / width), left = Math.max(squares[n] % width - 1, 0);
    const right = Math.min(squares[n + 1] - j * width + 1, width - 1);
    for (let y = Math.max(j - 1, 0); y <= Math.min(j + 2, height - 1); y++) {
      for (let x = left, at = y * width + left; x <= right; x++, at++) {
        if (wetness[at] > 0) continue;
        const sum = columnAt(x > 0 ? at - 1 : at) + 2 * columnAt(at) +
          columnAt(x < width - 1 ? at + 1 : at);
        wetness[at] = isWet[at] ? sum : Math.min(sum, WETTEST_LAND);
      }
    }
  }
  return wetness;
}

/** Lakes made of these level squares. */
export function lakesOfSquares(terrain: Terrain, all: readonly Lake[], squares: Runs): Lakes {
  const { width, height, heights, col0, row0, stride } = terrain;
  const size = Math.max(LEAST_PART, Math.ceil(Math.max(width, height) / MOST_PARTS_ACROSS));
  const byLevel = new Map<number, Map<number, number[]>>();
  for (let n = 0; n < squares.length; n += 2) {
    const level = heights[squares[n]],
      j = Math.floor(squares[n] / width),
      end = squares[n + 1] - j * width;
    const boxes = byLevel.get(level) ?? new Map<number, number[]>();
    byLevel.set(level, boxes);
    for (let i = squares[n] % width, next = 0; i < end; i = next) {
      next = Math.min(end, i - i % size + size);
      const key = (j / size | 0) * width + (i / size | 0);
      const [west, east, north, south] = boxes.get(key) ?? [i, i, j, j];
      boxes.set(key, [
        Math.min(west, i),
        Math.max(east, next - 1),
        Math.min(north, j),
        Math.max(south, j),
      ]);
    }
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
  const { width, height, col0, row0, stride } = chunk, squares: Runs = [];
  const all = known.filter(({ level, west, east, north, south }: Lake): boolean => {
    const left = Math.max(Math.ceil((west - col0) / stride), 0);
    const right = Math.min((east - col0) / stride, width - 2);
    const bottom = Math.min((south - row0) / stride, height - 2), before = squares.length;
    for (let j = Math.max(Math.ceil((north - row0) / stride), 0); j <= bottom; j++) {
      addSquares(chunk, level, j * width + left, j * width + Math.floor(right) + 1, squares);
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
