// A set of web tiles as a map. Its cells are the pixels of the whole world at its finest zoom.
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { cellsAt, chooseArea, mapOf, type Surveyed } from "../../formats/load.ts";
import { type Georeference, WGS84_RADII } from "../../geo/georeference.ts";
import { clamp } from "../../math/scalar.ts";
import { DEFAULT_MAX_SIZE } from "../../options/reading.ts";
import { regionAt } from "../../terrain/pyramid/regions.ts";
import { levelCount } from "../../terrain/pyramid/tiles.ts";
import { rangeOf } from "../../terrain/statistics.ts";
import { naming } from "../naming.ts";
import {
  levelFitting,
  type MapFrame,
  type OpenedMap,
  type Overview,
  rasterOf,
  type SourceOptions,
  tiledMap,
  unscannedInfo,
} from "../tiled_map.ts";
import { findLand } from "./land.ts";
import { probe } from "./probe.ts";
import { cellsOf, sharesOf, type Span, type TileStore } from "./store.ts";
import { Zooms } from "./zooms.ts";

interface TileSet {
  readonly frame: MapFrame;
  readonly zooms: Zooms;
  readonly focus: Region;
  /** Whether the focus is only a window on a set that goes on all round. */
  readonly wide: boolean;
}

/** The Bernese Alps, where a set of the whole world is shown if no place is named. */
const HOME = [46.56, 7.96] as const;
/** The cells across the world for a template, which doesn't tell its finest zoom: 0.6 m each. */
const USUAL_SIDE = 2 ** 26;
/** Columns are numbered in 32-bit integers. */
const LARGEST_SIDE = 2 ** 30;
/** The focus on a wide set, as a share of the world: 78 km at the equator. */
const WINDOW = 1 / 512;
/** A set whose finest tiles span more of the world than this is wide. */
const WIDEST_FOCUS = 1 / 16;
/** Coarser levels than a set has are reduced from at most this many of its tiles across. */
const MOST_REDUCED = 16;
/** Samples across an overview, and across one that nothing will be taken from. */
const OVERVIEW_SIDE = 512, UNUSED_SIDE = 16;
/** A wide set is coloured for these heights, so that where it is opened doesn't change its look. */
const LAND_RANGE = [0, 4000] as const;
/** A region whose lowest ground is above this many metres has no coast. */
const INLAND = 30;
/** A hurried overview waits this long, and then tries one this many levels coarser. */
const HURRY_MS = 2000, HURRY_LEVELS = 4;

export function worldGeo(side: number): Georeference {
  const half = Math.PI * WGS84_RADII[0], cell = 2 * half / side;
  const name = "WGS 84 / Pseudo-Mercator (EPSG:3857)";
  return {
    crs: { name, kind: "web-mercator", unit: 1, definition: null, epsg: 3857 },
    west: -half,
    north: half,
    cellWidth: cell,
    cellHeight: cell,
    columns: side,
    rows: side,
  };
}

function widthOf([west, north, east, south]: Span): number {
  return Math.max(east - west, south - north);
}

/** A square of the world about a place. Its corner is snapped, so nearby places share one. */
function windowAt(anchor: readonly number[], width: number): Span {
  const step = width / 8;
  const [west, north] = anchor.map((share: number): number =>
    clamp(Math.round(share / step) * step - width / 2, 0, 1 - width)
  );
  return [west, north, west + width, north + width];
}

/** The cells of the tiles that a span touches. */
function wholeTiles(span: Span, zoom: number, side: number): Region {
  const { left, top, width, height } = cellsOf(span, 2 ** zoom);
  return { left: left * side, top: top * side, width: width * side, height: height * side };
}

async function openSet(name: string, store: TileStore, options: SourceOptions): Promise<TileSet> {
  const { span, finest = span } = store, wide = !finest || widthOf(finest) > WIDEST_FOCUS;
  const centre = span && widthOf(span) < 1 && finest
    ? [(finest[0] + finest[2]) / 2, (finest[1] + finest[3]) / 2]
    : sharesOf(...HOME);
  const anchor = options.near && wide ? sharesOf(...options.near) : centre;
  const kind = await naming(name, () => probe(store, anchor, options));
  if (!kind) {
    throw new InputError(
      `${name}: there is no tile at any zoom where it was looked for. Check the template, or ` +
        "name a place that it covers with --goto LAT,LON.",
    );
  }
  const deepest = Math.log2((store.maxZoom === undefined ? USUAL_SIDE : LARGEST_SIDE) / kind.side);
  const maxZoom = Math.max(kind.minZoom, Math.min(store.maxZoom ?? deepest, deepest));
  const side = kind.side * 2 ** maxZoom, notes = [...kind.notes];
  const reachable = Math.min(1, MOST_REDUCED / 2 ** kind.minZoom), whole = span ?? [0, 0, 1, 1];
  const limited = widthOf(whole) > reachable && !(store.sample && !wide);
  if (limited) {
    notes.push(
      `It has no zoom below ${kind.minZoom}, so only ground near the start is seen from afar.`,
    );
  }
  const zooms = new Zooms(
    store,
    kind,
    maxZoom,
    cellsOf(limited ? windowAt(anchor, reachable) : whole, side),
  );
  const { format } = store, { meaning } = kind;
  const frame = { format, width: side, height: side, geo: worldGeo(side), meaning, notes };
  const unplaced = wide && !limited && !options.near && !options.crop;
  const home = unplaced ? await findLand(zooms, anchor) : anchor;
  // A window is at least a few dozen cells wide, however coarse the set.
  const window = windowAt(home, Math.min(1, Math.max(WINDOW, 64 / side)));
  const focus = options.crop
    ? chooseArea(frame, options)
    : wide
    ? cellsOf(window, side)
    : wholeTiles(finest, maxZoom, kind.side);
  return { frame, zooms, focus, wide };
}

function isLand({ wide, frame }: TileSet): boolean {
  return wide && frame.meaning.white === null;
}

async function overviewOf(set: TileSet, level: number, hurried: boolean): Promise<Overview> {
  const { zooms, focus, frame } = set, region = regionAt(level, focus);
  const coarser = Math.min(level + HURRY_LEVELS, levelCount(frame.width, frame.height) - 1);
  const mayHurry = hurried && coarser > level, stop = new AbortController();
  const timer = mayHurry ? setTimeout(() => stop.abort(), HURRY_MS) : undefined;
  try {
    const { values } = await zooms.read(level, region, stop.signal);
    const withSea = values.map((value: number): number => Number.isNaN(value) ? 0 : value);
    return { level, values: withSea, range: isLand(set) ? LAND_RANGE : rangeOf(withSea) };
  } catch (error) {
    if (!mayHurry) throw error;
    return await overviewOf(set, coarser, hurried);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** `name` is the set's, fit for a message. */
export async function openTileSet(
  name: string,
  store: TileStore,
  options: SourceOptions,
): Promise<OpenedMap> {
  const set = await openSet(name, store, options), { frame, zooms, focus } = set;
  const { crop, maxSize, hurried = false } = options, credit = store.credit ?? null;
  if (options.cave || options.flipY) {
    throw new InputError(
      `${name}: --cave and --flip-y are not for tile sets. Rows that count from the south are {-y}.`,
    );
  }
  const part = [focus.left, focus.top, focus.width, focus.height] as const;
  const credited = ({ info, ...map }: OpenedMap): OpenedMap => {
    const notes = credit ? [...info.notes, `Heights: ${credit}`] : info.notes;
    return { ...map, info: { ...info, notes }, tiles: undefined, crop: part };
  };
  if ((crop || maxSize) && Math.max(focus.width, focus.height) <= (maxSize ?? DEFAULT_MAX_SIZE)) {
    const raster = rasterOf(frame, async (region) => (await zooms.read(0, region)).values);
    return credited(await mapOf(raster, { crop: part, maxSize, onProgress: options.onProgress }));
  }
  const unused = hurried && isLand(set) && !crop && focus.width < frame.width;
  const level = levelFitting(focus, maxSize ?? (unused ? UNUSED_SIDE : OVERVIEW_SIDE));
  const overview = await overviewOf(set, level, hurried && !maxSize);
  const inland = !set.wide && overview.range[0] > INLAND;
  const map = await tiledMap(
    frame,
    { focus, wraps: !crop && frame.width >= 256, absent: "sea", inland, credit },
    overview,
    (key, signal) => zooms.tile(key, signal),
  );
  if (maxSize) return credited(map);
  return { ...map, tiles: { ...map.tiles!, lacks: (key, signal) => zooms.lacks(key, signal) } };
}

export async function tileSetInfo(
  name: string,
  store: TileStore,
  options: SourceOptions,
): Promise<Surveyed> {
  const { frame, zooms, focus } = await openSet(name, store, options);
  const cells = await cellsAt(frame, options);
  const info = await unscannedInfo(frame, focus);
  const places = await Promise.all(cells.map((cell) => zooms.around(...cell)));
  const { left, top, width, height } = focus,
    middle = [left + width / 2, top + height / 2] as const;
  return {
    ...info,
    survey: {
      geo: frame.geo,
      fullScale: frame.meaning.white,
      places,
      focus: middle,
      landmarks: null,
    },
    notes: [
      ...info.notes,
      `Its cells span the world; it opens on --crop ${[left, top, width, height].join(",")}.`,
      ...store.credit ? [`Heights: ${store.credit}`] : [],
    ],
    samples: places.map(({ values }): number | null => Number.isNaN(values[4]) ? null : values[4]),
  };
}
