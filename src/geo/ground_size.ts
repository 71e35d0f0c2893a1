import { atan2Deg, cosDeg, exp, sinDeg } from "../math/portable.ts";
import { clamp } from "../math/scalar.ts";
import { type Georeference, RADIANS_PER_DEGREE, WGS84_RADII } from "./georeference.ts";

/**
 * Ground metres across and down a cell that lies `rowsDown` from the north edge. Cell sizes decide
 * pixels, so this uses the portable functions.
 */
export function groundCellSize(geo: Georeference, rowsDown: number): [number, number] {
  const { kind, unit, radii } = geo.crs;
  const across = geo.cellWidth * unit, down = geo.cellHeight * unit;
  if (kind === "plane") return [across, down];
  const y = (geo.north - rowsDown * geo.cellHeight) * unit;
  const [equator, pole] = radii ?? WGS84_RADII;
  const geographic = kind === "geographic";
  const latitude = geographic ? clamp(y, -89.99, 89.99) : 2 * atan2Deg(exp(y / equator), 1) - 90;
  const sine = sinDeg(latitude), cosine = cosDeg(latitude);
  // The ellipsoid's radii of curvature, along the prime vertical and along the meridian.
  const squash = pole * pole / (equator * equator);
  const weight = cosine * cosine + squash * sine * sine;
  const vertical = equator / Math.sqrt(weight), meridian = vertical * squash / weight;
  return geographic
    ? [across * RADIANS_PER_DEGREE * vertical * cosine, down * RADIANS_PER_DEGREE * meridian]
    : [across / equator * vertical * cosine, down / equator * meridian * cosine];
}
