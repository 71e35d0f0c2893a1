// The size of a map's cells by arithmetic alone, which the drawing threads and the page use too.
import { atan2Deg, cosDeg, exp, sinDeg } from "../math/portable.ts";
import { clamp } from "../math/scalar.ts";
import { type Crs, type Georeference, RADIANS_PER_DEGREE, WGS84_RADII } from "./georeference.ts";

/** The ellipsoid's radii of curvature, along the prime vertical and along the meridian. */
export function curvatureRadii({ radii }: Crs, latitude: number): [number, number] {
  const [equator, pole] = radii ?? WGS84_RADII;
  const sine = sinDeg(latitude), cosine = cosDeg(latitude);
  const squash = pole * pole / (equator * equator);
  const weight = cosine * cosine + squash * sine * sine;
  const vertical = equator / Math.sqrt(weight);
  return [vertical, vertical * squash / weight];
}

/** The latitude of a row of a map in degrees or Web Mercator. */
export function latitudeOfRow({ crs, north, cellHeight }: Georeference, rowsDown: number): number {
  const y = (north - rowsDown * cellHeight) * crs.unit;
  if (crs.kind === "geographic") return clamp(y, -89.99, 89.99);
  return 2 * atan2Deg(exp(y / (crs.radii ?? WGS84_RADII)[0]), 1) - 90;
}

/**
 * Ground metres across and down a cell that lies `rowsDown` from the north edge. It takes a plane's
 * scale as true; `groundAt` doesn't. Cell sizes decide pixels, so this uses the portable functions.
 */
export function groundCellSize(geo: Georeference, rowsDown: number): [number, number] {
  const { kind, unit, radii } = geo.crs;
  const across = geo.cellWidth * unit, down = geo.cellHeight * unit;
  if (kind === "plane") return [across, down];
  const latitude = latitudeOfRow(geo, rowsDown), cosine = cosDeg(latitude);
  const [vertical, meridian] = curvatureRadii(geo.crs, latitude), [equator] = radii ?? WGS84_RADII;
  return kind === "geographic"
    ? [across * RADIANS_PER_DEGREE * vertical * cosine, down * RADIANS_PER_DEGREE * meridian]
    : [across / equator * vertical * cosine, down / equator * meridian * cosine];
}
