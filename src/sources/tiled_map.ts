// What every source of tiles comes to, and how it is presented as a map.
import type { Region } from "../core/grid.ts";
import { sharedFloats } from "../core/memory.ts";
import type { Block, Raster } from "../formats/bytes/raster.ts";
import { chooseUnits, type LoadedMap, type MapInfo } from "../formats/load.ts";
import { boundsOf, type Georeference } from "../geo/georeference.ts";
import { groundAt, type GroundFacts } from "../geo/ground_size.ts";
import type { MapOptions } from "../options/reading.ts";
import { regionAt, squaresIn } from "../terrain/pyramid/regions.ts";
import {
  levelCount,
  type Patch,
  type PyramidFacts,
  TILE_SIDE,
  type TileKey,
  type TileSource,
} from "../terrain/pyramid/tiles.ts";
import type { Meaning } from "./heights.ts";

/** How to open maps. */
export interface SourceOptions extends MapOptions {
  /** The latitude and longitude where a tile set of the whole world is first looked at. */
  readonly near?: readonly [number, number];
  /** Whether a coarser overview will do when a server is slow or failing, as in exploring. */
  readonly hurried?: boolean;
}

/** A map. If it is too large to hold, it has `tiles`, and `grid` is an overview of their focus. */
export interface OpenedMap extends LoadedMap {
  readonly tiles?: TileSource;
  /** The part of a tile set that a thinned map was taken from. It depends on the option `near`. */
  readonly crop?: MapOptions["crop"];
}

/** The cells of a source, before any is read. */
export interface MapFrame {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly geo: Georeference | null;
  readonly meaning: Meaning;
  /** Reading may add to them. */
  readonly notes: readonly string[];
}

/** Heights of one level of a pyramid, over the focus. */
export interface Overview {
  readonly level: number;
  readonly values: Float32Array;
  readonly range: readonly [number, number];
  readonly rise?: PyramidFacts["rise"];
}

export type ReadTile = (key: TileKey, signal?: AbortSignal) => Promise<Patch | null>;

/** The finest level at which a region fits in `side` samples each way. */
export function levelFitting(region: Region, side: number): number {
  for (let level = 0;; level++) {
    const { width, height } = regionAt(level, region);
    if (Math.max(width, height) <= side) return level;
  }
}

/** A source's finest cells as a raster, so that they can be measured and held like a file's. */
export function rasterOf(frame: MapFrame, read: (region: Region) => Promise<Float32Array>): Raster {
  async function* blocks(area: Region): AsyncGenerator<Block> {
    for (const square of squaresIn(area, TILE_SIDE)) {
      yield { ...square, samples: await read(square) };
    }
  }
  const { format, width, height, geo, meaning, notes } = frame;
  return { format, width, height, geo: geo ?? undefined, ...meaning, notes, bands: 1, blocks };
}

async function groundOf(
  { geo }: MapFrame,
  { left, top, width, height }: Region,
): Promise<Omit<GroundFacts, "skew"> | { cellSize: null }> {
  if (!geo) return { cellSize: null };
  const { skew: _, ...ground } = await groundAt(geo, left + width / 2, top + height / 2);
  return ground;
}

/** What `info` tells without a scan: the range is null, and the count of voids NaN. */
export async function unscannedInfo(frame: MapFrame, focus: Region): Promise<MapInfo> {
  const { format, width, height, geo, meaning, notes } = frame;
  return {
    format,
    width,
    height,
    min: null,
    max: null,
    nodataCount: NaN,
    cellSizeM: (await groundOf(frame, focus)).cellSize,
    metresPerValue: meaning.white === null ? meaning.metresPerValue ?? 1 : null,
    crs: geo?.crs.name ?? null,
    bounds: geo && boundsOf(geo),
    notes: [...notes],
    samples: [],
  };
}

/** The map whose `grid` is this overview of the focus. */
export async function tiledMap(
  frame: MapFrame,
  own: Pick<PyramidFacts, "focus" | "wraps" | "absent" | "inland" | "credit">,
  { level, values, range, rise }: Overview,
  tile: ReadTile,
): Promise<OpenedMap> {
  const { width, height, geo, meaning } = frame, notes = [...frame.notes];
  const [min, max] = range, stride = 2 ** level, region = regionAt(level, own.focus);
  const units = chooseUnits({ ...meaning, geo: geo ?? undefined }, null, { min, max }, notes);
  const ground = await groundOf(frame, own.focus);
  const grid = {
    width: region.width,
    height: region.height,
    values: sharedFloats(values.length),
    col0: (region.left + 0.5) * stride - 0.5,
    row0: (region.top + 0.5) * stride - 0.5,
    stride,
    ...units,
    ...ground,
    ...meaning.depths && { depths: true },
  };
  grid.values.set(values);
  const levels = levelCount(width, height), { cellSize } = ground;
  const facts = { width, height, levels, geo, range, rise, notes, cellSize, ...units, ...own };
  const { metresPerValue } = units;
  const info = { ...await unscannedInfo(frame, own.focus), metresPerValue, notes };
  return { grid, info, geo, tiles: { facts, tile } };
}
