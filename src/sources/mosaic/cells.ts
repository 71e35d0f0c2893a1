// Reads any region of a mosaic's files. Whatever a reader decodes is cut into square chunks and
// kept, since a PNG or a strip yields far more than was asked for.
import { LRUCache } from "npm:lru-cache@11.6.6";
import PQueue from "npm:p-queue@10.0.0";
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { WHOLE_SIDE } from "../../formats/bytes/limits.ts";
import { type Raster, wholeArea } from "../../formats/bytes/raster.ts";
import { pacer } from "../../formats/bytes/scan.ts";
import { describeReading } from "../../formats/values/doubts.ts";
import type { ColourCode } from "../../formats/values/encoding.ts";
import type { MapOptions } from "../../options/reading.ts";
import type { DiskCache } from "../../platform/cache.ts";
import { copyOverlap, overlap, squaresIn, voids } from "../../terrain/pyramid/regions.ts";
import { TILE_SIDE } from "../../terrain/pyramid/tiles.ts";
import { readHeights, writeHeights } from "../derive.ts";
import { readerOf } from "../heights.ts";
import { naming } from "../naming.ts";
import type { MapFile } from "./files.ts";
import type { MosaicPiece } from "./pieces.ts";

/** A piece's own cells, or one of its overviews. */
export interface Sheet {
  readonly piece: MosaicPiece;
  /** Its place among the piece's overviews. */
  readonly overview?: number;
}

/** Where chunks that are costly to decode again are kept. */
export interface Spill {
  readonly cache: DiskCache;
  /** Changes with the files, and with how they are read. */
  readonly prefix: string;
}

const MEMORY_BYTES = 128 << 20;
/** What may be held instead where the disk cache can't be written. */
const UNSPILLED_BYTES = 1100e6;
/** The chunks of one pass over more cells than this go to the disk cache. */
const SPILL_CELLS = 2048 ** 2;

function memoryOf(maxSize: number): LRUCache<string, Float32Array> {
  return new LRUCache({ maxSize, sizeCalculation: (values): number => values.byteLength });
}

function sizeOf({ piece, overview }: Sheet): Region {
  const [width, height] = overview === undefined
    ? [piece.width, piece.height]
    : piece.overviews[overview];
  return { left: 0, top: 0, width, height };
}

function keyOf({ piece, overview }: Sheet, { left, top }: Region): string {
  return `${piece.file}/${overview ?? ""}/${left},${top}`;
}

/** Whether a file is read whole for any of its cells: opening it may mean unpacking it. */
export function isReadWhole({ format, width, height }: MosaicPiece): boolean {
  return format !== "geotiff" && width * height <= WHOLE_SIDE ** 2;
}

/** About how many cells are decoded to get one chunk. */
export function passCells(piece: MosaicPiece): number {
  const { width, height, tiled } = piece;
  if (isReadWhole(piece)) return width * height;
  return tiled ? Math.min(width, 512) * Math.min(height, 512) : width * Math.min(height, TILE_SIDE);
}

export class Cells {
  /** What was guessed about the cells read so far. */
  readonly notes: Set<string> = new Set();
  readonly #files: readonly MapFile[];
  readonly #code: ColourCode | null;
  readonly #options: MapOptions;
  readonly #spill: Spill;
  readonly #chunks = memoryOf(MEMORY_BYTES);
  readonly #unspilled = memoryOf(UNSPILLED_BYTES);
  readonly #overviews: WeakMap<Raster, Raster[]> = new WeakMap();
  /** One pass at a time, so that each finds what the last one left. */
  readonly #passes: PQueue = new PQueue({ concurrency: 1 });
  readonly #pace = pacer();

  constructor(
    files: readonly MapFile[],
    code: ColourCode | null,
    options: MapOptions,
    spill: Spill,
  ) {
    this.#files = files;
    this.#code = code;
    this.#options = options;
    this.#spill = spill;
  }

  /** A region of a sheet, north up, in the mosaic's unit. The array is the caller's. */
  async read(sheet: Sheet, region: Region, signal?: AbortSignal): Promise<Float32Array> {
    const values = voids(region), whole = sizeOf(sheet), inside = overlap(region, whole);
    const chunks = inside ? [...squaresIn(inside, TILE_SIDE)] : [];
    await Promise.all(chunks.map(async (square: Region): Promise<void> => {
      const chunk = overlap(square, whole)!;
      copyOverlap(await this.#chunk(sheet, chunk, signal), chunk, values, region);
    }));
    const { nodata = NaN, scaling: [scale, offset] = [1, 0] } = sheet.piece;
    if (Number.isNaN(nodata) && scale === 1 && offset === 0) return values;
    const mark = Math.fround(nodata);
    return values.map((value: number): number => value === mark ? NaN : value * scale + offset);
  }

  #held(key: string): Float32Array | undefined {
    return this.#chunks.get(key) ?? this.#unspilled.get(key);
  }

  async #chunk(sheet: Sheet, chunk: Region, signal?: AbortSignal): Promise<Float32Array> {
    const key = keyOf(sheet, chunk), file = this.#files[sheet.piece.file];
    const spill = passCells(sheet.piece) > SPILL_CELLS ? this.#spill : null;
    const obtain = async (): Promise<Float32Array> => {
      await this.#pace(0);
      signal?.throwIfAborted();
      const kept = this.#held(key) ?? (spill && readHeights(spill.cache, `${spill.prefix} ${key}`));
      const values = kept ?? await file.open((raster) => this.#decode(sheet, raster, chunk, spill));
      this.#chunks.set(key, values);
      return values;
    };
    const queued = (): Promise<Float32Array> => this.#passes.add(obtain);
    return this.#held(key) ??
      await naming(file.name, () => file.fetching?.(queued, signal) ?? queued());
  }

  async #rasterOf({ overview }: Sheet, full: Raster): Promise<Raster> {
    if (overview === undefined) return full;
    if (!this.#overviews.has(full)) this.#overviews.set(full, await full.overviews!());
    return this.#overviews.get(full)![overview];
  }

  /** Reads the blocks that hold `wanted`, and keeps every chunk that they complete. */
  async #decode(
    sheet: Sheet,
    full: Raster,
    wanted: Region,
    spill: Spill | null,
  ): Promise<Float32Array> {
    const raster = await this.#rasterOf(sheet, full), whole = wholeArea(raster);
    const flip = Boolean(raster.southUp) !== Boolean(this.#options.flipY);
    const turned = (area: Region): Region =>
      flip ? { ...area, top: raster.height - area.top - area.height } : area;
    const reader = readerOf(raster, this.#code, this.#options),
      pace = pacer(this.#options.onProgress);
    const partial = new Map<string, { values: Float32Array; lacking: number }>();
    let result: Float32Array | undefined;
    for await (const block of raster.blocks(isReadWhole(sheet.piece) ? whole : turned(wanted))) {
      const stored = overlap(block, whole), inside = stored && turned(stored);
      for (const square of inside ? squaresIn(inside, TILE_SIDE) : []) {
        const chunk = overlap(square, whole)!, part = overlap(chunk, inside!)!;
        const key = keyOf(sheet, chunk), cells = chunk.width * chunk.height;
        const filling = partial.get(key) ?? { values: new Float32Array(cells), lacking: cells };
        for (let row = part.top; row < part.top + part.height; row++) {
          const line = (flip ? raster.height - 1 - row : row) - block.top;
          const start = (line * block.width + part.left - block.left) * raster.bands;
          const run = reader.read(block.samples, start, part.width).subarray(0, part.width);
          filling.values.set(run, (row - chunk.top) * chunk.width + part.left - chunk.left);
        }
        partial.set(key, filling);
        if ((filling.lacking -= part.width * part.height) > 0) continue;
        partial.delete(key);
        this.#keep(key, filling.values, spill);
        if (key === keyOf(sheet, wanted)) result = filling.values;
      }
      await pace((block.top + block.height) / raster.height);
    }
    // A count of pixels would be one file's, and so is left out.
    reader.colourVoids = 0;
    for (const note of describeReading(raster, reader, this.#options)) this.notes.add(note);
    if (!result) throw new InputError("it changed while it was being read. Start again.");
    return result;
  }

  #keep(key: string, values: Float32Array, spill: Spill | null): void {
    this.#chunks.set(key, values);
    if (!spill) return;
    writeHeights(spill.cache, `${spill.prefix} ${key}`, values);
    if (spill.cache.failure) this.#unspilled.set(key, values);
  }
}
