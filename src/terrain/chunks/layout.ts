// A map that is too large for one grid is drawn as a quadtree of chunks. A chunk is a square of
// samples from one level of the map's pyramid, and each of its quarters may have a chunk of the next
// finer level. Below the finest data, up to two more levels are enlarged from it: they add light and
// colour for a walker, but no shape. A fine drape gets more of them.
//
//   ┌───────────┐
//   │  ┌─────┐  │   A chunk's samples run from 0 to CHUNK, so neighbours share a row or a column.
//   │  │     │  │   The apron around them lets slopes and shade agree across that edge.
//   │  └─────┘  │
//   └───────────┘
import type { CellArea, Region } from "../../core/grid.ts";
import type { CellScale } from "../local_frame.ts";
import type { Terrain } from "../terrain.ts";

/** Cells along a chunk's side, and samples beyond each of its edges. */
export const CHUNK = 128, APRON = 16;
/** Samples along a side, with the apron. */
export const CHUNK_SIDE = CHUNK + 1 + 2 * APRON;
/** The index of a chunk's own sample (0, 0) among them. */
export const CHUNK_ORIGIN = APRON * CHUNK_SIDE + APRON;

/** Chunk (x, y) of a level starts at sample (x, y) × `CHUNK`. Enlarged levels may be below 0. */
export interface ChunkKey {
  readonly level: number;
  readonly x: number;
  readonly y: number;
}

/** How a map is cut into chunks. Plain data. */
export interface ChunkLayout {
  /** Cells across the whole source, after which an endless map repeats. */
  readonly width: number;
  readonly scale: CellScale;
  /** The outermost cells. An endless map goes round the world, and has no edge to east or west. */
  readonly edges: CellArea;
  readonly endless: boolean;
  /** The column and row to start at where none is given. */
  readonly home: readonly [number, number];
  /** The level of the quadtree's roots, and the finest that is read. */
  readonly top: number;
  readonly finest: number;
  /** A height is a source's value times the first of these, plus the second. */
  readonly toHeight: readonly [number, number];
  /** The value of a cell that has no data: NaN, or 0 where that means sea. */
  readonly absent: number;
  readonly fillsVoids: boolean;
  /** Where a drape lies, and how many of its pixels there are along a cell. */
  readonly draped?: { readonly area: CellArea; readonly density: number };
}

/** A chunk's heights, apron and all, as a terrain of its own. `min` and `max` are the map's. */
export interface ChunkTerrain extends Terrain {
  readonly key: ChunkKey;
  /** How many times it has been enlarged from real data. */
  readonly enlarged: number;
}

/** Cells from one of a level's samples to the next. */
export function strideOf(level: number): number {
  return level < 0 ? 1 / (1 << -level) : 1 << level;
}

/** Quarters are numbered north-west, north-east, south-west, south-east. */
export function childKey({ level, x, y }: ChunkKey, quarter: number): ChunkKey {
  return { level: level - 1, x: 2 * x + (quarter & 1), y: 2 * y + (quarter >> 1) };
}

/** The cells that a chunk stands for. Its samples lie up to half a stride further south-east. */
export function areaOf({ level, x, y }: ChunkKey): CellArea {
  const size = CHUNK * strideOf(level);
  return { west: x * size, east: (x + 1) * size, north: y * size, south: (y + 1) * size };
}

export function overlaps(a: CellArea, b: CellArea): boolean {
  return a.west < b.east && b.west < a.east && a.north < b.south && b.north < a.south;
}

/** The chunk of a level whose samples surround a cell. */
export function keyAt(level: number, col: number, row: number): ChunkKey {
  const stride = strideOf(level),
    place = (cell: number): number => Math.floor(((cell + 0.5) / stride - 0.5) / CHUNK);
  return { level, x: place(col), y: place(row) };
}

/** The samples of its level that a chunk holds, apron and all. */
export function regionOfChunk({ x, y }: ChunkKey): Region {
  return { left: x * CHUNK - APRON, top: y * CHUNK - APRON, width: CHUNK_SIDE, height: CHUNK_SIDE };
}
