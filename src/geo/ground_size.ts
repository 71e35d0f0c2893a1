import type { HeightGrid } from "../core/grid.ts";
import { atan2Deg, cosDeg, sinDeg } from "../math/portable.ts";
import { curvatureRadii, groundCellSize, latitudeOfRow } from "./cell_size.ts";
import { type Crs, type Georeference, WGS84_RADII } from "./georeference.ts";
import { openMapTransform, type Pair } from "./transform.ts";

/** What is known of the ground at one place on a map. */
export interface GroundFacts extends Pick<HeightGrid, "latitude" | "body" | "radius"> {
  /** Ground metres across and down a cell. */
  readonly cellSize: Pair;
  /** Degrees by which the map's rows and columns miss a right angle on the ground. */
  readonly skew: number;
}

/** A projection whose scale is within this of true is taken as true, as surveyors take it. */
const SCALE_TOLERANCE = 0.01;
/** The map metres over which a projection's scale is measured. */
const STEP = 100;

/** A place on the ellipsoid, in metres from its centre. Unlike angles, these hold at the poles. */
function inSpace(crs: Crs, [longitude, latitude]: Pair): number[] {
  const [equator, pole] = crs.radii ?? WGS84_RADII, [vertical] = curvatureRadii(crs, latitude);
  const out = vertical * cosDeg(latitude), up = vertical * pole * pole / (equator * equator);
  return [out * cosDeg(longitude), out * sinDeg(longitude), up * sinDeg(latitude)];
}

/** Engines differ in the last bits of a projection, so what comes of one is rounded. */
function rounded(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}

/** A plane's latitude, scales and skew at a point, if the plane is a known projection. */
async function measurePlane(
  geo: Georeference,
  x: number,
  y: number,
): Promise<{ latitude: number; scales: number[]; skew: number } | null> {
  const transform = await openMapTransform(geo), half = STEP / 2 / geo.crs.unit;
  const places = [[0, 0], [-half, 0], [half, 0], [0, -half], [0, half]]
    .map(([dx, dy]: number[]) => transform?.inverse([x + dx, y + dy]));
  if (!places.every((place): place is Pair => Boolean(place))) return null;
  const [, west, east, south, north] = places.map((place: Pair) => inSpace(geo.crs, place));
  const across = east.map((at, n) => at - west[n]), up = north.map((at, n) => at - south[n]);
  const dot = (a: number[], b: number[]): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const lengths = [Math.sqrt(dot(across, across)), Math.sqrt(dot(up, up))];
  const scales = lengths.map((length: number): number => rounded(length / STEP, 5));
  if (!scales.every((scale: number): boolean => scale > 0)) return null;
  const sine = Math.abs(dot(across, up)) / (lengths[0] * lengths[1]);
  return { latitude: places[0][1], scales, skew: atan2Deg(sine, Math.sqrt(1 - sine * sine)) };
}

/** The ground at a point so many cells from the map's north-west corner, in any projection. */
export async function groundAt(
  geo: Georeference,
  across: number,
  down: number,
): Promise<GroundFacts> {
  const { kind, radii } = geo.crs, [equator, pole] = radii ?? WGS84_RADII;
  const cellSize = groundCellSize(geo, down);
  const body = { body: radii ? "other" : "earth", radius: (2 * equator + pole) / 3 } as const;
  if (kind !== "plane") {
    return { cellSize, skew: 0, latitude: rounded(latitudeOfRow(geo, down), 3), ...body };
  }
  const x = geo.west + across * geo.cellWidth, y = geo.north - down * geo.cellHeight;
  const plane = await measurePlane(geo, x, y);
  if (!plane) return { cellSize, skew: 0, ...radii && body };
  const { latitude, scales, skew } = plane;
  const off = scales.some((scale: number): boolean => Math.abs(scale - 1) > SCALE_TOLERANCE);
  return {
    cellSize: off ? [cellSize[0] * scales[0], cellSize[1] * scales[1]] : cellSize,
    skew: rounded(skew, 0),
    latitude: rounded(latitude, 3),
    ...body,
  };
}
