// A map of any size, as square tiles of heights at levels of detail. Level 0 is the map's own cells.
// Sample (i, j) of level L covers 2^L × 2^L of them, so it stands at column (i + ½)·2^L − ½.
//
//   level 1   │   0   │   1   │
//   level 0   │ 0 │ 1 │ 2 │ 3 │

import { InputError } from "../../core/errors.ts";
import type { HeightGrid, Region } from "../../core/grid.ts";
import type { PlacedPicture } from "../../core/layers.ts";
import type { Georeference } from "../../geo/georeference.ts";

/** Samples along a tile's side. Tiles share no edges. */
export const TILE_SIDE = 256;

/** What is decided once for a whole source, so that its tiles agree. Plain data. */
export interface PyramidFacts
  extends Pick<HeightGrid, "fullScale" | "cellSize" | "metresPerValue"> {
  /** Cells across at level 0. A tile set spans the whole world at its finest zoom. */
  readonly width: number;
  /** Cells down at level 0. */
  readonly height: number;
  /** How many levels there are. The last one fits in a single tile. */
  readonly levels: number;
  /** Whether the last column borders the first, at the antimeridian. */
  readonly wraps: boolean;
  /** The cells worth showing: a crop, or where a tile set is finest. `cellSize` is its centre's. */
  readonly focus: Region;
  /** Where the cells lie on the body, if the source says. */
  readonly geo: Georeference | null;
  /** About the lowest and highest value. Some cells may lie beyond either. */
  readonly range: readonly [number, number];
  /** The mean change of value from cell to cell, where the overview is too smooth to tell it. */
  readonly rise?: number;
  /** What a cell without data is: a hole, or sea at height 0. */
  readonly absent: "hole" | "sea";
  /** Set for a set of one region that has no coast. What lies at 0 beyond it is then no sea. */
  readonly inland?: boolean;
  /** Whom to credit, on screen and beside a render. */
  readonly credit: string | null;
  /** What was guessed, each with the way to override it. */
  readonly notes: readonly string[];
}

/** The tile whose first sample is (x, y) × `TILE_SIDE` of its level. */
export interface TileKey {
  readonly level: number;
  readonly x: number;
  readonly y: number;
}

/** A tile's heights, or those of any region. */
export interface Patch {
  /** The source's own values, row by row from the north-west. NaN is no data. */
  readonly values: Float32Array;
  /**
   * The finest level that real data came from. It is above the level asked for where all of it was
   * enlarged from coarser tiles, and Infinity where there is no data at all.
   */
  readonly dataLevel: number;
}

/** A chunk of ground, and how many times it is enlarged from real data, which shifts its samples. */
export interface ImageryKey extends TileKey {
  readonly enlarged: number;
}

/** The part of a draped tile set that lies on one chunk of ground. Rejects as `tile` does. */
export type ReadImagery = (
  chunk: ImageryKey,
  signal?: AbortSignal,
) => Promise<PlacedPicture | null>;

/** Where tiles come from: files, a server, another thread, or the program behind a page. */
export interface TileSource {
  readonly facts: PyramidFacts;
  /**
   * The same key always gives the same heights, or null where there is no data. Rejects with a
   * `TileError` if there is data that can't be had now, and with the signal's reason on abort.
   */
  tile(key: TileKey, signal?: AbortSignal): Promise<Patch | null>;
  /**
   * Set where missing tiles are enlarged from coarser ones. Tells whether a tile has no data of its
   * own, without making it. Rejects as `tile` does.
   */
  readonly lacks?: (key: TileKey, signal?: AbortSignal) => Promise<boolean>;
  /** Set where a tile set is draped over the map. */
  readonly imagery?: ReadImagery;
  /** Set where a thread decodes the tiles. From then on, it gets only the time that frames leave. */
  readonly giveWay?: () => void;
}

/** Data exists but could not be had. The message says why; asking again later may succeed. */
export class TileError extends InputError {
  override name: string = "TileError";
}

/** How many cells of level 0 lie along one sample of `level`. */
export function cellsPerSample(level: number): number {
  return 1 << level;
}

/** How many samples of `level` cover a run of cells from 0. */
export function samplesAt(level: number, cells: number): number {
  return Math.ceil(cells / cellsPerSample(level));
}

/** How many levels a map of this size has. */
export function levelCount(width: number, height: number): number {
  let top = 0;
  while (samplesAt(top, Math.max(width, height)) > TILE_SIDE) top++;
  return top + 1;
}

/** What caches call a tile. */
export function tileName({ level, x, y }: TileKey): string {
  return `${level}/${x}/${y}`;
}

export function regionOf({ x, y }: TileKey): Region {
  return { left: x * TILE_SIDE, top: y * TILE_SIDE, width: TILE_SIDE, height: TILE_SIDE };
}
