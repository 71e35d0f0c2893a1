import type { CellArea } from "../core/grid.ts";
import { clamp } from "../math/scalar.ts";

/** The least and the greatest of some values. */
export type Range = readonly [number, number];

/**
 * The ground, measured. Sample (i, j) stands at the file's cell (col0 + i·stride, row0 + j·stride).
 * It is at least 2 × 2. Each cell is split from (i + 1, j) to (i, j + 1).
 */
export interface Terrain {
  readonly width: number;
  readonly height: number;
  /** In the map's height units, which cameras and water levels share. NaN is an open void. */
  readonly heights: Float32Array;
  readonly min: number;
  readonly max: number;
  /** The range of the heights without a few outliers, where there are any. See `usualRange`. */
  readonly usual?: Range;
  /** 1 for each sample that had no data and was given a height, where there are any. */
  readonly filled?: Uint8Array;
  /** Set where it has any. */
  readonly lakes?: Lakes;
  readonly col0: number;
  readonly row0: number;
  readonly stride: number;
  /** Ground units across and down one of the file's cells. */
  readonly cellX: number;
  readonly cellY: number;
  /** Ground units in one height unit, exaggeration included. */
  readonly zScale: number;
  /** The exaggeration within `zScale`; divide by it for true slopes. */
  readonly exaggeration: number;
  /** True metres in one height unit; null where heights have no unit. */
  readonly metresPerHeight: number | null;
  /** Whether ground units are known to be metres. */
  readonly metric: boolean;
  /** The finest spacing of the mesh, in samples: a power of two. */
  readonly step: number;
  readonly cave: CaveSurfaces | null;
}

/** A rectangle that holds a lake or a part of one, and the height of its water. */
export interface Lake extends CellArea {
  readonly level: number;
}

export interface Lakes {
  readonly all: readonly Lake[];
  /** The same water in smaller rectangles, which fit it more closely. */
  readonly parts: readonly Lake[];
  /** For each sample, from 0 on dry land to 16 in open water. */
  readonly wetness: Uint8Array;
}

/** What a cave has besides its floor, sample for sample. */
export interface CaveSurfaces {
  readonly ceiling: Float32Array;
  /** Each sample's pool level, or NaN where it is dry. */
  readonly pools: Float32Array;
}

/** What follows from the map where no flag says otherwise. */
export interface Defaults {
  /** In height units, with the `water` option applied. */
  readonly water: number | null;
  /** In height units. */
  readonly eyeHeight: number;
  /** Whether the walker is a person, and so is exaggerated along with the ground. */
  readonly lifeSize: boolean;
  /** Top walking speed, in ground units a second. */
  readonly speed: number;
  /** Whether ground below a sea at 0 may yet be dry land: the sea is guessed, from real heights. */
  readonly mayBeDry: boolean;
  /** When the ground is curved. Only a map whose own file gives its size is, unless asked. */
  readonly curved: "never" | "at true scale" | "always";
  /** The mean radius of the map's body in metres, and the share of its curve that the air hides. */
  readonly radius: number;
  readonly refraction: number;
  /** A modest exaggeration that lets a map of low relief read from orbit; otherwise 1. */
  readonly exaggeration: number;
  /** What version 1.0 guessed instead, which cameras and paths stored with it were framed for. */
  readonly releasedExaggeration: number;
}

/**
 * A terrain's size in ground units. In ground space x runs east and y south from sample (0, 0),
 * and z is height × `zScale`.
 */
export interface Extent {
  /** From one sample to the next. */
  readonly dx: number;
  readonly dy: number;
  /** From the first sample to the last. */
  readonly sizeX: number;
  readonly sizeY: number;
  /** The longer of the two. */
  readonly side: number;
  /** The height, in height units, of the underside of the block that orbit shows. */
  readonly base: number;
}

/** The heights that framing and colours go by. */
export function usualRange({ usual, min, max }: Terrain): Range {
  return usual ?? [min, max];
}

/** Where a terrain's outermost samples stand. */
export function edgesOf(
  { col0, row0, width, height, stride }: Pick<
    Terrain,
    "col0" | "row0" | "width" | "height" | "stride"
  >,
): CellArea {
  const east = col0 + (width - 1) * stride, south = row0 + (height - 1) * stride;
  return { west: col0, east, north: row0, south };
}

/** The index of the sample nearest to one of the file's cells. */
export function sampleAt(terrain: Terrain, col: number, row: number): number {
  const { width, height, stride, col0, row0 } = terrain;
  return clamp(Math.round((row - row0) / stride), 0, height - 1) * width +
    clamp(Math.round((col - col0) / stride), 0, width - 1);
}

export function extentOf(terrain: Terrain): Extent {
  const dx = terrain.cellX * terrain.stride, dy = terrain.cellY * terrain.stride;
  const sizeX = (terrain.width - 1) * dx, sizeY = (terrain.height - 1) * dy;
  const side = Math.max(sizeX, sizeY);
  const base = usualRange(terrain)[0] - 0.03 * side / terrain.zScale;
  return { dx, dy, sizeX, sizeY, side, base };
}

/** A grid's value between its samples, at (i, j) brought within its edges. */
export function bilinear(
  values: Float32Array,
  width: number,
  height: number,
  i: number,
  j: number,
): number {
  const i0 = Math.min(Math.max(i | 0, 0), width - 2), j0 = Math.min(Math.max(j | 0, 0), height - 2);
  const s = i < 0 ? 0 : i > i0 + 1 ? 1 : i - i0, t = j < 0 ? 0 : j > j0 + 1 ? 1 : j - j0;
  const at = j0 * width + i0;
  const north = values[at] + (values[at + 1] - values[at]) * s;
  const south = values[at + width] + (values[at + width + 1] - values[at + width]) * s;
  return north + (south - north) * t;
}
