// Where a map's belts of cover lie.
import { clamp } from "../math/scalar.ts";
import { extentOf, heightQuantile, type Terrain } from "./terrain.ts";

/** In metres above the sea, the lowest that snow lies in summer. */
const LOWEST_SNOW = 2100;
/** The snow line is this many times as high as this share of the ground. */
const SNOW_CLEARANCE = 1.12, SNOWLESS_SHARE = 0.8;
/** Its limits, as shares of the land's rise. */
const LEAST_SNOW_LINE = 0.54, MOST_SNOW_LINE = 1.5;

/** The height at which the land begins, and how far it rises from there. */
export function landOf(terrain: Terrain): { foot: number; range: number } {
  const foot = terrain.min < 0 && terrain.max > 0 ? 0 : terrain.min;
  const least = extentOf(terrain).side / terrain.zScale / 1000;
  return { foot, range: Math.max(terrain.max - foot, least) };
}

/** High enough to leave low hills green, where heights are real, and a plateau mostly bare. */
export function snowLineOf(terrain: Terrain, metresPerUnit: number | null): number {
  const { foot, range } = landOf(terrain);
  const real = metresPerUnit ? LOWEST_SNOW / metresPerUnit - foot : 0;
  const scarce = (heightQuantile(terrain, SNOWLESS_SHARE) - foot) * SNOW_CLEARANCE;
  return foot + clamp(Math.max(real, scarce), range * LEAST_SNOW_LINE, range * MOST_SNOW_LINE);
}
