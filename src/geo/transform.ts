import {
  boundsOf,
  type Crs,
  type Georeference,
  RADIANS_PER_DEGREE,
  WGS84_RADII,
} from "./georeference.ts";

export type Pair = [number, number];

/**
 * Between longitude and latitude, in degrees, and a system's own x and y. Each way gives null for a
 * point outside the projection's domain. Engines differ in the last bits of the results, so
 * whatever decides a pixel is rounded first.
 */
export interface Transform {
  forward(lonLat: Pair): Pair | null;
  inverse(xy: Pair): Pair | null;
}

/** The PROJ string of an EPSG code. */
export async function listedDefinition(epsg: number): Promise<string | undefined> {
  const { default: table } = await import("npm:proj4js-definitions@0.1.0");
  const wanted = `EPSG:${epsg}`;
  return table.find(([code]: string[]): boolean => code === wanted)?.[1];
}

/** The table is the older source, but it alone has the shifts between datums. */
export async function definitionOf({ kind, epsg, definition, unit }: Crs): Promise<string | null> {
  if (kind === "web-mercator" || !epsg || epsg === 4326) return definition;
  const listed = await listedDefinition(epsg);
  return listed ? `${listed.replace(/\+(units|to_meter)=\S+/, "")} +to_meter=${unit}` : definition;
}

/** One of proj4's functions, with its failures as null. */
function guarded(convert: (pair: Pair) => Pair): (pair: Pair) => Pair | null {
  return (pair: Pair): Pair | null => {
    try {
      const result = convert(pair);
      return Number.isFinite(result[0]) && Number.isFinite(result[1]) ? result : null;
    } catch {
      return null;
    }
  };
}

/** Within ±180°, where both ends are kept. */
function usualLongitude(degrees: number): number {
  return Math.abs(degrees) <= 180.000001 ? degrees : degrees - 360 * Math.round(degrees / 360);
}

/** Every tile set has it, and loading proj4 would hold up the first frames. */
const WEB_MERCATOR: Transform = {
  forward: guarded(([longitude, latitude]: Pair): Pair => [
    WGS84_RADII[0] * usualLongitude(longitude) * RADIANS_PER_DEGREE,
    Math.abs(latitude) < 90
      ? WGS84_RADII[0] * Math.asinh(Math.tan(latitude * RADIANS_PER_DEGREE))
      : NaN,
  ]),
  inverse: guarded(([x, y]: Pair): Pair => [
    usualLongitude(x / WGS84_RADII[0] / RADIANS_PER_DEGREE),
    Math.atan(Math.sinh(y / WGS84_RADII[0])) / RADIANS_PER_DEGREE,
  ]),
};

/** The transform of a system; null where the system is unknown or proj4 lacks its projection. */
export async function openTransform(crs: Crs): Promise<Transform | null> {
  if (crs.kind === "web-mercator") return WEB_MERCATOR;
  const definition = await definitionOf(crs), geographic = crs.kind === "geographic";
  if (!geographic && (!definition || /\+axis=[ws]/.test(definition))) return null;
  let converter = { forward: (pair: Pair): Pair => pair, inverse: (pair: Pair): Pair => pair };
  if (definition) {
    const { default: proj4 } = await import("npm:proj4@2.23.0");
    try {
      // A file's x is east and its y north, whichever way round its system lists them.
      converter = proj4(definition.replace(/\+axis=(en|ne)u?\b/, ""));
    } catch {
      return null;
    }
  }
  // proj4 knows the unit of a plane, but takes every angle for degrees.
  const unit = geographic ? crs.unit : 1;
  return {
    forward: guarded((lonLat: Pair): Pair => {
      const [x, y] = converter.forward(lonLat);
      return [x / unit, y / unit];
    }),
    inverse: guarded(([x, y]: Pair): Pair => converter.inverse([x * unit, y * unit])),
  };
}

/** The transform of a map's system, if it takes the map's centre to the globe and back. */
export async function openMapTransform(geo: Georeference): Promise<Transform | null> {
  const transform = await openTransform(geo.crs);
  if (!transform || geo.crs.kind === "geographic") return transform;
  const [west, south, east, north] = boundsOf(geo);
  const x = (west + east) / 2, y = (south + north) / 2;
  const lonLat = transform.inverse([x, y]), back = lonLat && transform.forward(lonLat);
  const returned = back && Math.abs(back[0] - x) + Math.abs(back[1] - y) < 1 / geo.crs.unit;
  return returned ? transform : null;
}
