import type { Region } from "../../core/grid.ts";
import type { Affine, Crs, Georeference } from "../../geo/georeference.ts";

export type Samples =
  | Uint8Array
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

/** Rows, a tile or a column. It may overhang the file's edge, and lasts until the next block. */
export interface Block extends Region {
  /** `width × height` cells, row by row, each with the raster's `bands` side by side. */
  readonly samples: Samples;
}

/** An open map or picture: the facts of its header and sidecars, and a way to stream the cells. */
export interface Raster {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  /** 1 grey, 2 grey and alpha, 3 red, green and blue, 4 those and alpha. */
  readonly bands: number;
  /** The value of white in a picture; null in an elevation file. */
  readonly white: number | null;
  /** The value of white in a picture that counts as an elevation file because it has a place. */
  readonly fullScale?: number;
  /** Whether compression has changed the colours, so that they can't be encoded heights. */
  readonly lossy?: boolean;
  /** The stored value that the file declares to be no data. */
  readonly nodata?: number;
  /** A value is what is stored × `scale` + `offset`. */
  readonly scaling?: { readonly scale: number; readonly offset: number };
  /** Metres in one unit of the values, where the file says or implies it. */
  readonly metresPerValue?: number;
  /** Whether the file declares its values to count downwards. */
  readonly depths?: boolean;
  /** Whether row 0 of the blocks is the southernmost. */
  readonly southUp?: boolean;
  readonly geo?: Georeference;
  /** The file's own cells and their size in metres, if these are resampled to put north up. */
  readonly unturned?: { readonly raster: Raster; readonly cellSize: readonly [number, number] };
  /** What was guessed, each with the way to override it. Reading the cells may add to them. */
  readonly notes?: readonly string[];
  /** Whether the cells are stored in tiles, so that a small area costs little to read. */
  readonly tiled?: boolean;
  /** The reduced copies that the file holds, finest first. They may have blurred its voids. */
  readonly overviews?: () => Promise<Raster[]>;
  /** Blocks, in any order, that cover `area` once; they may cover more. Can be called again. */
  blocks(area: Region): AsyncIterable<Block> | Iterable<Block>;
}

/** What a header or a sidecar states about a raster's place and values. */
export interface Metadata extends Pick<Raster, "nodata" | "scaling" | "metresPerValue" | "depths"> {
  readonly affine?: Affine;
  readonly crs?: Crs;
}

/** What each format's reader gives: a raster as its own file describes it, with nothing guessed. */
export interface StoredRaster extends Omit<Raster, "geo" | "southUp" | "unturned">, Metadata {
  readonly notes?: string[];
}

export function wholeArea(raster: Raster): Region {
  return { left: 0, top: 0, width: raster.width, height: raster.height };
}

/** How many rows of this many bytes make a block that stays in the processor's cache. */
export function rowsPerBlock(rowBytes: number): number {
  return Math.max(1, Math.floor((1 << 18) / rowBytes));
}

/** How many bands there are once the last is alpha. */
export function withAlpha(bands: number): number {
  return bands + bands % 2;
}

/** A scale and an offset, unless they change nothing. */
export function scalingOf(scale: number, offset: number = 0): Raster["scaling"] {
  return scale === 1 && offset === 0 ? undefined : { scale, offset };
}

/** The note for a file of which only the first band is read. */
export function bandsNote(count: number): string {
  return `It has ${count} bands; gdal_translate -b N picks another than the first.`;
}

/** A part of a raster, whose rows count from the north, as a raster of its own. */
export function cropped(raster: Raster, { left, top, width, height }: Region): Raster {
  const first = raster.southUp ? raster.height - top - height : top;
  async function* blocks(area: Region): AsyncGenerator<Block> {
    for await (
      const block of raster.blocks({ ...area, left: area.left + left, top: area.top + first })
    ) {
      yield { ...block, left: block.left - left, top: block.top - first };
    }
  }
  return { ...raster, width, height, blocks };
}
