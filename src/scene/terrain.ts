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
  /** Whether ground units are known to be metres. */
  readonly metric: boolean;
  /** The finest spacing of the mesh, in samples: a power of two. */
  readonly step: number;
  /** In a cave: the roof's heights, and each sample's pool level (NaN where dry). */
  readonly cave: { readonly ceiling: Float32Array; readonly pools: Float32Array } | null;
}

/** What follows from the map where no flag says otherwise. */
export interface Defaults {
  /** In height units, with the `water` option applied. */
  readonly water: number | null;
  /** In height units. */
  readonly eyeHeight: number;
  /** Top walking speed, in ground units a second. */
  readonly speed: number;
}
