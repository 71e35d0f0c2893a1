// Files as one map: an ordinary grid if it fits, else a pyramid.
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { STREAMED_SIDE } from "../../formats/bytes/limits.ts";
import type { Raster } from "../../formats/bytes/raster.ts";
import { BEYOND_GROUND } from "../../formats/values/doubts.ts";
import {
  cellsAt,
  chooseArea,
  infoOf,
  type MapInfo,
  mapOf,
  NO_GROUND,
  type Surveyed,
} from "../../formats/load.ts";
import type { Neighbourhood } from "../../formats/values/survey.ts";
import { DEFAULT_MAX_SIZE, type MapOptions } from "../../options/reading.ts";
import { copyOverlap, regionAt, squaresIn, voids } from "../../terrain/pyramid/regions.ts";
import { TILE_SIDE } from "../../terrain/pyramid/tiles.ts";
import { rangeOf } from "../../terrain/statistics.ts";
import {
  levelFitting,
  type OpenedMap,
  type Overview,
  rasterOf,
  tiledMap,
  unscannedInfo,
} from "../tiled_map.ts";
import type { Mosaic } from "./assemble.ts";
import { isReadWhole } from "./cells.ts";
import { compose } from "./layers.ts";
import { Levels } from "./levels.ts";
import { sketchOf } from "./sketch.ts";

const OVERVIEW_SIDE = 512;
/** Up to this many cells are all read for the overview; more get a sketch. */
const QUICK_CELLS = 20e6;

/** The options that are left to apply once the files' own cells have been read. */
function laterOptions({ crop, maxSize, at, onProgress, nodata }: MapOptions): MapOptions {
  // A value that the user names stops the guessing of others.
  return { crop, maxSize, at, onProgress, nodata: nodata === undefined ? undefined : NaN };
}

function asRaster({ frame, cells, layers }: Mosaic): Raster {
  return rasterOf(frame, (region: Region) => compose(cells, layers, 0, region));
}

function withCellNotes(info: MapInfo, { cells }: Mosaic): MapInfo {
  return { ...info, notes: [...new Set([...info.notes, ...cells.notes])] };
}

async function readOverview(levels: Levels, focus: Region, options: MapOptions): Promise<Overview> {
  const level = levelFitting(focus, OVERVIEW_SIDE), region = regionAt(level, focus);
  const values = voids(region), squares = [...squaresIn(region, TILE_SIDE)];
  for (const [n, square] of squares.entries()) {
    const tile = await levels.tile({
      level,
      x: square.left / TILE_SIDE,
      y: square.top / TILE_SIDE,
    });
    if (tile) copyOverlap(tile.values, square, values, region);
    options.onProgress?.((n + 1) / squares.length);
  }
  return { level, values, range: rangeOf(values) };
}

export async function openMosaic(mosaic: Mosaic, options: MapOptions): Promise<OpenedMap> {
  if (options.cave) {
    throw new InputError("--cave needs one picture, not a mosaic. Join the tiles first.");
  }
  const { frame, layers, cells, cache } = mosaic, focus = chooseArea(frame, options);
  if (options.maxSize !== undefined || Math.max(focus.width, focus.height) <= DEFAULT_MAX_SIZE) {
    const map = await mapOf(asRaster(mosaic), laterOptions(options));
    return { ...map, info: withCellNotes(map.info, mosaic) };
  }
  const levels = new Levels(mosaic),
    pieces = layers.flatMap(({ sheets }) => sheets.map(({ piece }) => piece));
  const all = pieces.reduce((sum, { width, height }): number => sum + width * height, 0);
  const quick = Math.min(all, focus.width * focus.height) <= QUICK_CELLS ||
    (pieces.length === 1 && (pieces[0].overviews.length > 0 || isReadWhole(pieces[0])));
  const overview = (quick ? null : await sketchOf(mosaic, focus)) ??
    await readOverview(levels, focus, options);
  const [min, max] = overview.range;
  if (!(min <= max)) throw new InputError(NO_GROUND);
  frame.notes.push(...cells.notes);
  const wild = [min, max].find((value) =>
    Math.abs(value) * (frame.meaning.metresPerValue ?? 0) > BEYOND_GROUND
  );
  if (wild) frame.notes.push(`${wild} is no height; if it marks no data, add --nodata ${wild}.`);
  if (cache.failure) {
    frame.notes.push(`Nothing can be cached (${cache.failure}); --cache DIR names another folder.`);
  }
  const facts = { focus, wraps: false, absent: "hole", credit: null } as const;
  return await tiledMap(frame, facts, overview, (key, signal) => levels.tile(key, signal));
}

/** Scans every cell, unless they are on a server or too many. */
export async function mosaicInfo(
  mosaic: Mosaic,
  options: MapOptions,
  remote: boolean,
): Promise<Surveyed> {
  const { frame, cells, layers } = mosaic,
    area = chooseArea(frame, options),
    at = await cellsAt(frame, options);
  const cellCount = area.width * area.height;
  const scannable = cellCount <= (remote ? DEFAULT_MAX_SIZE : STREAMED_SIDE) ** 2 &&
    (!remote || options.crop);
  const scanned = scannable
    ? await infoOf(asRaster(mosaic), laterOptions({ ...options, at: [] }))
    : null;
  const info = scanned ??
    await unscannedInfo(frame, { left: 0, top: 0, width: frame.width, height: frame.height });
  const places: Neighbourhood[] = [];
  for (const [col, row] of at) {
    const around = { left: col - 1, top: row - 1, width: 3, height: 3 }, values = voids(around);
    for (const square of squaresIn(around, 16)) {
      copyOverlap(await compose(cells, layers, 0, square), square, values, around);
    }
    places.push({ col, row, values, stride: 1 });
  }
  const samples = places.map(({ values }) => Number.isNaN(values[4]) ? null : values[4]);
  const { fullScale = frame.meaning.white, landmarks = null } = scanned?.survey ?? {};
  const survey = { geo: frame.geo, fullScale, places, landmarks };
  return { ...withCellNotes({ ...info, samples }, mosaic), survey };
}
