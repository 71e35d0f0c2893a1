/** Red, green and blue: sRGB bytes, unless they are said to be linear light. */
export type Rgb = readonly [number, number, number];

/** A picture: four bytes a pixel (red, green, blue, unpremultiplied alpha), top row first. */
export interface Image<Memory extends ArrayBufferLike = ArrayBufferLike> {
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
  /** `width × height × 4` bytes. */
  readonly data: Uint8Array<Memory>;
}

/** A picture with one byte a pixel, top row first. */
export interface GreyImage {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** A rectangle of cells, samples or pixels, in whole numbers. */
export interface Region {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** A rectangle of the map. Whole columns and rows are the centres of cells. */
export interface CellArea {
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
}

/** Heights as a file gave them, perhaps cropped or reduced. Row 0 is north, column 0 west. */
export interface HeightGrid {
  /** Samples held across. */
  readonly width: number;
  /** Samples held down. */
  readonly height: number;
  /** The file's own values, in shared memory where there is any. NaN is no data. */
  readonly values: Float32Array;
  /** Sample (i, j) stands at the file's cell (col0 + i·stride, row0 + j·stride). */
  readonly col0: number;
  /** See `col0`. */
  readonly row0: number;
  /** File cells from one sample to the next: 1 unless the map was reduced. */
  readonly stride: number;
  /** The value of white (255, 65535, a PGM's maximum…) in a picture; null in an elevation file. */
  readonly fullScale: number | null;
  /** Ground metres across and down one of the file's cells, where known. */
  readonly cellSize: readonly [number, number] | null;
  /** Metres in one unit of `values` (1 where metres are assumed); null where there is no unit. */
  readonly metresPerValue: number | null;
  /** Degrees north at the centre of the grid, to a thousandth, where the file tells. */
  readonly latitude?: number;
  /** What the map's reference system lies on, where it names one. */
  readonly body?: "earth" | "other";
  /** That body's mean radius in metres. */
  readonly radius?: number;
  /** Whether the file declares its values to be depths: metres or the like below the surface. */
  readonly depths?: boolean;
}

export function isOpaque({ data }: Image): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}
