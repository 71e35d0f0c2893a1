// What a map's coordinates must be, where its file doesn't say or says what can't be so.
import { boundsOf, type Crs, FOOT, type Georeference, LOCAL_METRES } from "./georeference.ts";

/** Where a map lies, in a system yet to be named. */
export type MapExtent = Omit<Georeference, "crs">;

const DEGREES: Crs = { name: null, kind: "geographic", unit: 1, definition: null };
/** No map in a real projection has cells this small, within a few steps of the origin. */
const FINEST_METRES = 0.05;
/** Grids in degrees with finer cells than this are common, and local ones in metres are not. */
const FINEST_LOCAL = 0.01;
/** The most relief, over its width, that ground has. */
const STEEPEST = 2;

/** Whether the coordinates, at `unit` degrees each, fit on a globe. */
function fitsGlobe(extent: MapExtent, unit: number): boolean {
  const [west, south, east, north] = boundsOf({ ...extent, crs: DEGREES });
  return (Math.max(-west, east) - extent.cellWidth) * unit <= 360 &&
    (Math.max(-south, north) - extent.cellHeight) * unit <= 90;
}

/** Whether the coordinates could be degrees, and don't start from a corner at 0,0. */
function looksLikeDegrees(extent: MapExtent): boolean {
  const { west, north, cellWidth, cellHeight } = extent, south = north - extent.rows * cellHeight;
  // Grids with no place on Earth have a corner, or that cell's centre, at 0,0.
  const nearZero = (edge: number, cell: number): boolean => Math.abs(edge) < 0.51 * cell;
  const local = nearZero(west, cellWidth) && [south, north].some((y) => nearZero(y, cellHeight));
  return !local && west >= -180 - cellWidth && fitsGlobe(extent, 1);
}

/**
 * Guesses degrees or metres for coordinates without a system. Where either could be, `relief` is
 * asked for the span of the heights, or null: 4 m of it fits 30 metres, and not 30 degrees.
 */
export async function unstatedCrs(
  extent: MapExtent,
  relief: () => Promise<number | null>,
  notes: string[],
): Promise<Crs> {
  const { cellWidth, cellHeight, columns, rows } = extent;
  let degrees = looksLikeDegrees(extent);
  const global = columns * cellWidth > 359;
  if (degrees && !global && cellWidth >= FINEST_LOCAL) {
    const span = await relief();
    if (span) degrees = span > STEEPEST * Math.max(columns * cellWidth, rows * cellHeight);
  }
  notes.push(`Cell size taken as ${degrees ? "degrees" : "metres"}; --cell-size X,Y overrides.`);
  return degrees ? DEGREES : LOCAL_METRES;
}

/** The stated system, unless the coordinates can't be in it. */
export function checkedCrs(extent: MapExtent, crs: Crs, notes: string[]): Crs {
  const { heightUnit, radii } = crs;
  if (crs.kind === "geographic") {
    // Global grids often overhang a pole by a little.
    if (fitsGlobe(extent, crs.unit / 2)) return crs;
    notes.push(
      "Its coordinates cannot be degrees, as its system says: they are taken as metres, with no " +
        "place on the globe; --cell-size X,Y overrides.",
    );
    return { ...LOCAL_METRES, heightUnit, radii };
  }
  const projected = crs.kind === "web-mercator" || crs.definition !== null || crs.epsg;
  if (!projected || extent.cellWidth >= FINEST_METRES || !looksLikeDegrees(extent)) return crs;
  notes.push(
    "Its coordinates are too small for its projection, and are taken as degrees; " +
      "--cell-size X,Y overrides.",
  );
  return { ...DEGREES, heightUnit, radii };
}

/** Metres in a unit of height that the file leaves unsaid: a map in feet has its heights so too. */
export function assumedHeightUnit(crs: Crs, notes: string[]): number {
  if (crs.kind !== "plane" || Math.abs(crs.unit - FOOT) > 1e-5) return 1;
  notes.push("Heights taken as feet, like the cells; if they are metres, add --exaggerate 3.2808.");
  return crs.unit;
}
