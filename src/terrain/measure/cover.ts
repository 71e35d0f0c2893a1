// What a map's colours and light go by. It is decided once, from the whole map, so that any number
// of grids that show parts of it agree.
import { clamp, lerp, smoothstep } from "../../math/scalar.ts";
import { realUnit } from "./defaults.ts";
import { heightMapping } from "./measure.ts";
import type { WorldSource } from "../source.ts";
import { meanRise, quantile, roughly } from "../statistics.ts";
import { extentOf, type Terrain, usualRange } from "../terrain.ts";

/** Plain data. Heights are in the map's height units, and places in the file's cells. */
export interface Cover {
  /** Only the Earth has plants, water and clouds. Any other body is "airless" but Mars. */
  readonly body: "earth" | "mars" | "airless";
  /** The heights that a palette and the ground's tone run between. */
  readonly low: number;
  readonly high: number;
  /** The height at which the land begins, and how far it rises from there. */
  readonly foot: number;
  readonly rise: number;
  /** The lowest snow line that leaves most of the map bare, as a plateau should be. */
  readonly scarceSnow: number;
  /** Metres in a height unit, where heights are real ones, from sea level. */
  readonly unit: number | null;
  /** The latitude of row 0 and its change with each row, in degrees, where they are known. */
  readonly latitude: { readonly first: number; readonly perRow: number } | null;
  /** The height below which the ground is sea floor; null if none is. */
  readonly seaFloor: number | null;
  /** How high a beach reaches above the water. */
  readonly beach: number;
  /** The columns and rows over which the patchiness of the cover is laid out. */
  readonly patchCols: number;
  readonly patchRows: number;
  /** How much gentle slopes are strengthened in the shading, unless an exaggeration is given. */
  readonly shading: number;
}

/** Where the belts of cover lie along one parallel: from lush at `foot` up to snow. */
export interface Belts {
  readonly foot: number;
  readonly snowLine: number;
  /** Whether there is nothing but ice and rock. */
  readonly polar: boolean;
}

/** The snow line of early summer in the north: latitudes, and metres above the sea. */
const SNOW_LINES = [
  [0, 4700],
  [25, 4900],
  [35, 3700],
  [40, 2800],
  [43, 2250],
  [47, 2100],
  [60, 1400],
  [70, 700],
  [78, 0],
  [90, -1000],
] as const;
/** The far south is as cold as the north is this many degrees nearer its pole. */
const SOUTHERN_CHILL = 16;
/** In metres: the snow line where the latitude isn't known, and the least from lush up to snow. */
const USUAL_SNOW_LINE = 2100, LEAST_BELTS = 1500;
/** In metres: a high region keeps its snow line at least this far over its mean height. */
const SNOW_OVER_REGION = 650;
/** Scarce snow lies this many times as high as this share of the ground. */
const SNOW_CLEARANCE = 1.12, SNOWLESS_SHARE = 0.8;
/** The limits of a snow line that the latitude doesn't set, as shares of the land's rise. */
const LEAST_SNOW_LINE = 0.54, MOST_SNOW_LINE = 1.5;
/** A beach is no higher than this share of the land's rise, or of a cell's width, or this many metres. */
const BEACH_OF_RISE = 0.012, BEACH_OF_CELL = 0.16, HIGHEST_BEACH = 6;
/** In metres: no polder lies deeper, so a map that does has a sea floor or a desert below 0. */
const LOWEST_FIELDS = -10;
/** On a map of fewer cells than this, patches of cover stay a few cells wide. */
const PATCH_CELLS = 640;
/** Ground that is much gentler than this on the whole is shaded as if it were this steep. */
const LEGIBLE_SLOPE = 0.24, LEAST_SHADING = 1.5, MOST_SHADING = 100;
const METRES_PER_DEGREE = 111_195, MARS_RADIUS = 3_390_000;

/** In metres above the sea; 0 or less where the ground is polar. */
function snowLineAt(latitude: number): number {
  const chill = SOUTHERN_CHILL * smoothstep(-35, -60, latitude);
  const polewards = Math.min(Math.abs(latitude) + chill, 90);
  const next = Math.max(1, SNOW_LINES.findIndex(([degrees]): boolean => degrees >= polewards));
  const [from, fromLine] = SNOW_LINES[next - 1], [to, toLine] = SNOW_LINES[next];
  return lerp(fromLine, toLine, (polewards - from) / (to - from));
}

/** About the latitude of one of the file's rows, or null. A map may reach across a pole. */
export function latitudeOf({ latitude }: Cover, row: number): number | null {
  if (latitude === null) return null;
  const degrees = latitude.first + latitude.perRow * row;
  return Math.abs(degrees) > 90 ? Math.sign(degrees) * 180 - degrees : degrees;
}

/** High plateaus are dry and bare in the middle latitudes, at 1, and ice sheets beyond them, at 0. */
function drynessAt(latitude: number): number {
  return smoothstep(58, 45, Math.abs(latitude));
}

/** How many metres higher the belts lie in a region whose mean height is so many metres. */
export function liftAt(latitude: number, meanHeight: number): number {
  return drynessAt(latitude) * Math.max(meanHeight + SNOW_OVER_REGION - snowLineAt(latitude), 0);
}

export function beltsAt(cover: Cover, latitude: number | null): Belts {
  const { foot, rise, scarceSnow, unit } = cover, highest = foot + rise * MOST_SNOW_LINE;
  if (unit === null || latitude === null) {
    const line = Math.max(scarceSnow, unit === null ? foot : USUAL_SNOW_LINE / unit);
    return { foot, snowLine: clamp(line, foot + rise * LEAST_SNOW_LINE, highest), polar: false };
  }
  const real = snowLineAt(latitude) / unit, dryness = drynessAt(latitude);
  const snowLine = lerp(real, Math.max(real, scarceSnow), dryness);
  const lush = real - LEAST_BELTS / unit;
  // Lowlands stay under the snow either way. Drawing the belts closer lets colour show their relief.
  return lush >= foot
    ? { foot, snowLine: Math.min(snowLine, highest), polar: false }
    : { foot: lush, snowLine, polar: real <= 0 };
}

function bodyOf({ grid: { body, radius = 0 } }: WorldSource): Cover["body"] {
  if (body !== "other") return "earth";
  return Math.abs(radius / MARS_RADIUS - 1) < 0.01 ? "mars" : "airless";
}

function latitudesOf({ grid }: WorldSource): Cover["latitude"] {
  if (grid.latitude === undefined) return null;
  const perRow = -(grid.cellSize?.[1] ?? 0) / METRES_PER_DEGREE;
  const middle = grid.row0 + (grid.height - 1) * grid.stride / 2;
  return { first: grid.latitude - perRow * middle, perRow };
}

function shadingOf(source: WorldSource, terrain: Terrain): number {
  if (realUnit(source) === null || !terrain.metric) return 1;
  const { dx, dy } = extentOf(terrain);
  const perCell = source.tiles?.facts.rise, [scale] = heightMapping(source.grid, source.options);
  const rise = perCell === undefined
    ? meanRise(terrain.heights, terrain.width, usualRange(terrain))
    : perCell * terrain.stride * Math.abs(scale);
  const gain = LEGIBLE_SLOPE * Math.sqrt(dx * dy) / (rise * terrain.zScale);
  return rise > 0 && gain > LEAST_SHADING ? roughly(Math.min(gain, MOST_SHADING), 1) : 1;
}

/** What it has to guess is added to `notes`. */
export function chooseCover(source: WorldSource, terrain: Terrain, notes: string[]): Cover {
  const { options, grid } = source, { dx, side } = extentOf(terrain);
  const [low, high] = usualRange(terrain), body = bodyOf(source), unit = realUnit(source);
  const foot = low < 0 && high > 0 && body === "earth" ? 0 : low;
  const rise = Math.max(high - foot, side / terrain.zScale / 1000);
  const sunken = unit !== null && body === "earth" && (grid.depths || low * unit < LOWEST_FIELDS);
  const patches = side * Math.max(1, PATCH_CELLS / Math.max(terrain.width, terrain.height));
  const shading = options.quality === "plain" || source.cave ? 1 : shadingOf(source, terrain);
  if (shading > 1 && options.exaggerate === undefined) {
    notes.push(
      `Slopes are gentle: their shading is strengthened ${shading} times; --exaggerate 1 is true.`,
    );
  }
  const isRamp = options.palette === "elevation" || options.palette === "gray";
  if (isRamp && source.range) {
    notes.push(
      `The colours run from ${roughly(low, 3)} to ${
        roughly(high, 3)
      }, as a sample of the heights ` +
        "does; --palette FILE sets a range.",
    );
  }
  return {
    body,
    low,
    high,
    foot,
    rise,
    scarceSnow: foot + (quantile(terrain.heights, SNOWLESS_SHARE) - foot) * SNOW_CLEARANCE,
    unit,
    latitude: latitudesOf(source),
    seaFloor: sunken ? 0 : null,
    beach: Math.min(
      rise * BEACH_OF_RISE,
      BEACH_OF_CELL * dx / terrain.zScale,
      HIGHEST_BEACH / (unit ?? 0),
    ),
    patchCols: patches / terrain.cellX,
    patchRows: patches / terrain.cellY,
    shading,
  };
}
