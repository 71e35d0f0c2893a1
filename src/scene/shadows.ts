// Cast shadows in one sweep. Parallel lines run away from the sun, one grid point apart. Each
// carries the height of the shadow it is under, which falls at the sun's angle and is lifted by any
// ground that rises through it. Two such heights, for the sun's upper and lower limb, give soft edges.
import { tanDeg } from "../math/portable.ts";
import { clamp, length } from "../math/scalar.ts";
import type { Daylight } from "./daylight.ts";
import { heightUnder, type ShadeGrid } from "./shade_grid.ts";
import { extentOf, type Terrain } from "./terrain.ts";

/** The sun's apparent radius in degrees: larger than life, since haze widens it. */
const SUN_RADIUS = 1;

/** How many lines cross a grid, whichever way they run. */
export function shadowLines(grid: ShadeGrid): number {
  return grid.width + grid.height;
}

/** Sets the sunlight at the points of `grid` that lie between lines `from` and `to`. */
export function castShadows(
  terrain: Terrain,
  light: Daylight,
  grid: ShadeGrid,
  from: number,
  to: number,
): void {
  const { gap, values } = grid;
  const { dx, dy } = extentOf(terrain);
  const overhead = light.elevation >= 90 - SUN_RADIUS;
  const awayI = overhead ? 1 : -light.sunX / dx, awayJ = overhead ? 0 : -light.sunY / dy;
  const alongX = Math.abs(awayI) > Math.abs(awayJ);
  const steps = alongX ? grid.width : grid.height, breadth = alongX ? grid.height : grid.width;
  const forward = (alongX ? awayI : awayJ) > 0;
  const drift = alongX ? awayJ / Math.abs(awayI) : awayI / Math.abs(awayJ);
  const stride = gap * (alongX ? length(dx, dy * drift) : length(dx * drift, dy)) / terrain.zScale;
  const fall = (limb: number): number =>
    stride * tanDeg(clamp(light.elevation + limb * SUN_RADIUS, -89, 89.99));
  const upperFall = fall(1), lowerFall = fall(-1);
  // Even a sharp edge is spread over part of a cell, or it would be a staircase.
  const blur = Math.max(0.35 * Math.min(upperFall, stride), stride * 0.004);

  const count = to - from + 1;
  const upper = new Float64Array(count).fill(-1e30), lower = upper.slice();
  const lit = new Float64Array(count);
  for (let step = 0; step < steps; step++) {
    const along = forward ? step : steps - 1 - step;
    const shift = drift * step - (drift > 0 ? steps : 1);
    const first = from + Math.floor(shift), share = shift - Math.floor(shift);
    if (first + count < 0 || first >= breadth) continue;
    for (let line = 0; line < count; line++) {
      const near = first + line;
      if (near < -1 || near >= breadth) continue;
      const a = Math.max(near, 0), b = Math.min(near + 1, breadth - 1);
      const left = heightUnder(terrain, gap, alongX ? along : a, alongX ? a : along);
      const right = heightUnder(terrain, gap, alongX ? along : b, alongX ? b : along);
      const ground = left + (right - left) * share;
      const umbra = upper[line] - upperFall, penumbra = lower[line] - lowerFall;
      const sun = (ground - umbra + blur) / (penumbra - umbra + 2 * blur);
      lit[line] = sun < 0 ? 0 : sun < 1 ? sun : 1;
      upper[line] = ground > umbra ? ground : umbra;
      lower[line] = ground > penumbra ? ground : penumbra;
    }
    for (let line = 1; line < count; line++) {
      const across = first + line;
      if (across < 0 || across >= breadth) continue;
      const at = alongX ? across * grid.width + along : along * grid.width + across;
      values[at] = lit[line] + (lit[line - 1] - lit[line]) * share;
    }
  }
}
