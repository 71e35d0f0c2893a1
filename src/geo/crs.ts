import { printable } from "../core/text.ts";
import {
  type Crs,
  FOOT,
  type Georeference,
  RADIANS_PER_DEGREE,
  WGS84_RADII,
} from "./georeference.ts";

/** Where a map lies, in a system yet to be named. */
export type Extent = Omit<Georeference, "crs">;

/** What proj4 makes of a WKT text, as far as it matters here. */
interface Parsed {
  readonly names: readonly string[];
  readonly a: number;
  readonly b: number;
  readonly to_meter?: number;
}

const WEB_MERCATOR = /(Pseudo|Web|Visualisation)[ _-]Mercator|Mercator_Auxiliary_Sphere/i;

/** Whether a system's name or WKT is one of the many for Web Mercator. */
export function namesWebMercator(text: string): boolean {
  return WEB_MERCATOR.test(text);
}

/** An ellipsoid's radii, if they belong to another body than the Earth. */
export function foreignRadii(equator: number, pole: number): Crs["radii"] {
  const foreign = Math.abs(equator / WGS84_RADII[0] - 1) > 0.01 && equator > 0 && pole > 0;
  return foreign ? [equator, pole] : undefined;
}

/** Guesses degrees or metres for a file that gives coordinates without a system. */
export function unstatedCrs(extent: Extent, notes: string[]): Crs {
  const { west, north, cellWidth, cellHeight } = extent;
  const east = west + extent.columns * cellWidth, south = north - extent.rows * cellHeight;
  const fits = west >= -180 - cellWidth && east <= 360 + cellWidth &&
    south >= -90 - cellHeight && north <= 90 + cellHeight;
  // Grids with no place on Earth have a corner, or that cell's centre, at 0,0.
  const nearZero = (edge: number, cell: number): boolean => Math.abs(edge) < 0.51 * cell;
  const local = nearZero(west, cellWidth) && [south, north].some((y) => nearZero(y, cellHeight));
  const degrees = fits && !local;
  notes.push(`Cell size taken as ${degrees ? "degrees" : "metres"}; --cell-size X,Y overrides.`);
  return { name: null, kind: degrees ? "geographic" : "plane", unit: 1, definition: null };
}

/** Metres in a unit of height that the file leaves unsaid: a map in feet has its heights so too. */
export function assumedHeightUnit(crs: Crs, notes: string[]): number {
  if (crs.kind !== "plane" || Math.abs(crs.unit - FOOT) > 1e-5) return 1;
  notes.push("Heights taken as feet, like the cells; if they are metres, add --exaggerate 3.2808.");
  return crs.unit;
}

/** The system in a WKT text; null if proj4 doesn't know it. */
export async function crsOfWkt(wkt: string): Promise<Crs | null> {
  const { default: proj4 } = await import("npm:proj4@2.23.0");
  // ESRI writes a vertical system after the horizontal one, with nothing around the two.
  const definition = wkt.replace(/,\s*VERTCS\[.*$/s, "").trim()
    // proj4 mistakes the northern name, and under the southern goes by the parallel's sign.
    .replace('PROJECTION["Stereographic_North_Pole"', 'PROJECTION["Stereographic_South_Pole"');
  let parsed: Parsed;
  try {
    parsed = proj4(definition).oProj as unknown as Parsed;
  } catch {
    return null;
  }
  const geographic = parsed.names.includes("longlat");
  const metres = parsed.to_meter ?? (geographic ? parsed.a * RADIANS_PER_DEGREE : 1);
  // For an angle, proj4 gives the metres that it spans on the equator.
  const unit = geographic
    ? Number((metres / parsed.a / RADIANS_PER_DEGREE).toPrecision(12))
    : metres;
  if (!(unit > 0)) return null;
  const height = /VERT_?CS\[.*?UNIT\["[^"]*",\s*([\d.]+)/s.exec(wkt);
  return {
    name: printable(/"([^"]*)"/.exec(wkt)?.[1] ?? "") || null,
    kind: geographic ? "geographic" : namesWebMercator(wkt) ? "web-mercator" : "plane",
    unit,
    definition,
    radii: foreignRadii(parsed.a, parsed.b),
    heightUnit: Number(height?.[1]) || undefined,
  };
}
