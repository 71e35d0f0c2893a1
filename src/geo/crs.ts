import { printable } from "../core/text.ts";
import { type Crs, LOCAL_METRES, RADIANS_PER_DEGREE, WGS84_RADII } from "./georeference.ts";
import { listedDefinition } from "./transform.ts";

/** What proj4 makes of a text, as far as it matters here. */
interface Parsed {
  readonly names: readonly string[];
  readonly a: number;
  readonly b: number;
  readonly to_meter?: number;
}

const WEB_MERCATOR =
  /(Pseudo|Web|Visualisation)[ _-]Mercator|Mercator_Auxiliary_Sphere|=merc .*@null/i;

/** Whether a system's name or WKT is one of the many for Web Mercator. */
export function namesWebMercator(text: string): boolean {
  return WEB_MERCATOR.test(text);
}

/** An ellipsoid's radii, if they belong to another body than the Earth. */
export function foreignRadii(equator: number, pole: number): Crs["radii"] {
  const foreign = Math.abs(equator / WGS84_RADII[0] - 1) > 0.01 && equator > 0 && pole > 0;
  return foreign ? [equator, pole] : undefined;
}

/** The system that proj4 finds in a WKT text or a PROJ string; null if it finds none. */
async function parse(definition: string): Promise<Parsed | null> {
  const { default: proj4 } = await import("npm:proj4@2.23.0");
  try {
    return proj4(definition).oProj as unknown as Parsed;
  } catch {
    return null;
  }
}

function heightUnitOf(wkt: string): number | undefined {
  const vertical = /VERT_?(?:CS|CRS)\[(.*)/s.exec(wkt)?.[1] ?? "";
  const metres = Number(/UNIT\["[^"]*",\s*([\d.]+)/.exec(vertical)?.[1]);
  return (/,\s*down\b|"Direction",\s*-1/i.test(vertical) ? -metres : metres) || undefined;
}

/** The system that a WKT text, a PROJ string or "EPSG:N" names; null if proj4 doesn't know it. */
export async function crsOfText(text: string): Promise<Crs | null> {
  const code = /^\s*EPSG:(\d+)\s*$/i.exec(text)?.[1];
  if (code) {
    const listed = await listedDefinition(Number(code)), crs = listed && await crsOfText(listed);
    return crs ? { ...crs, name: `EPSG:${code}`, epsg: Number(code) } : null;
  }
  const name = printable(/"([^"]*)"/.exec(text)?.[1] ?? "").slice(0, 100) || null;
  if (/^\s*LOCAL_CS\[/.test(text)) {
    return {
      ...LOCAL_METRES,
      name,
      unit: Number(/UNIT\["[^"]*",\s*([\d.]+)/.exec(text)?.[1]) || 1,
    };
  }
  // The vertical system follows the horizontal one, and ESRI writes nothing around the two.
  const definition = text.replace(/^\s*COMPD_CS\["[^"]*",/, "")
    .replace(/,\s*VERT_?CS\[.*$/s, "").trim()
    // proj4 mistakes the northern name, and under the southern goes by the parallel's sign.
    .replace('PROJECTION["Stereographic_North_Pole"', 'PROJECTION["Stereographic_South_Pole"');
  const parsed = await parse(definition);
  if (!parsed) return null;
  const geographic = parsed.names.includes("longlat");
  const metres = parsed.to_meter ?? (geographic ? parsed.a * RADIANS_PER_DEGREE : 1);
  // For an angle, proj4 gives the metres that it spans on the equator.
  const unit = geographic
    ? Number((metres / parsed.a / RADIANS_PER_DEGREE).toPrecision(12))
    : metres;
  if (!(unit > 0 && unit < Infinity)) return null;
  return {
    name,
    kind: geographic ? "geographic" : namesWebMercator(text) ? "web-mercator" : "plane",
    unit,
    definition,
    epsg: Number(/AUTHORITY\["EPSG",\s*"?(\d+)"?\]\s*\]$/.exec(definition)?.[1]) || undefined,
    radii: foreignRadii(parsed.a, parsed.b),
    heightUnit: heightUnitOf(text),
  };
}
