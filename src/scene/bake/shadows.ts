// Cast shadows in one sweep. Parallel lines run away from the sun, one grid point apart. Each
// carries the height of the shadow it is under, which falls at the sun's angle and is lifted by any
// ground that rises through it. Two such heights, for the sun's upper and lower limb, give soft edges.
import { tanDeg } from "../../math/portable.ts";
import { clamp, length } from "../../math/scalar.ts";
import type { Daylight } from "../light/daylight.ts";
import { heightsUnder, type ShadeGrid } from "../light/shade_grid.ts";
import { extentOf, type Terrain } from "../../terrain/terrain.ts";

/** The sun's apparent radius in degrees: larger than life, since haze widens it. */
const SUN_RADIUS = 0.6;
/** The height of the shadow on a line that has met no ground yet. */
const OPEN = -1e30;

/** The height of the shadow over each point of a grid, from the sun's upper and its lower limb. */
export interface ShadowHeights {
  readonly umbra: Float32Array;
  readonly penumbra: Float32Array;
}

/** Each line's shadow from all but the last row. That one matters most, so a point finds its own. */
interface Lines {
  readonly upper: Float64Array;
  readonly lower: Float64Array;
  readonly last: Float64Array;
  /** How far each falls from row to row, and the least width of a shadow's edge. */
  readonly upperFall: number;
  readonly lowerFall: number;
  readonly blur: number;
}

/** A row of points across the sweep. Lines `start ≤ n < end` cross it, at `first + n + share`. */
interface Row {
  readonly here: Float32Array;
  readonly behind: Float32Array;
  readonly isFirst: boolean;
  readonly first: number;
  readonly share: number;
  readonly drift: number;
  readonly start: number;
  readonly end: number;
  /** Point n is at `origin + n·pitch` in the grid. */
  readonly origin: number;
  readonly pitch: number;
}

/** The ground between the points of a row. */
function between(row: Float32Array, across: number): number {
  const near = Math.floor(across) | 0, last = row.length - 1;
  const left = row[Math.max(0, Math.min(near, last))];
  return left + (row[Math.max(0, Math.min(near + 1, last))] - left) * (across - near);
}

/** How many lines cross a grid, whichever way they run. */
export function shadowLines(grid: ShadeGrid): number {
  return grid.width + grid.height;
}

/**
 * Sets the sunlight at the points of `grid` that lie between lines `from` and `to`. If `shadows` are
 * given, lines start from those on the grid's border, where they aren't NaN, and all are set.
 */
export function castShadows(
  terrain: Terrain,
  light: Daylight,
  grid: ShadeGrid,
  from: number,
  to: number,
  shadows?: ShadowHeights,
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

  const count = to - from + 1, upper = new Float64Array(count).fill(OPEN);
  const lines = { upper, lower: upper.slice(), last: upper.slice(), upperFall, lowerFall, blur };
  let here = new Float32Array(breadth), behind = new Float32Array(breadth);
  for (let step = 0; step < steps; step++) {
    const along = forward ? step : steps - 1 - step;
    const shift = drift * step - (drift > 0 ? steps : 1);
    const first = from + Math.floor(shift) | 0, share = shift - Math.floor(shift);
    const start = Math.max(0, -1 - first), end = Math.min(count, breadth - first);
    // Only the ground that these lines cross is read, with a point to spare on each side.
    const least = Math.max(first + start - 2, 0), most = Math.min(first + end + 3, breadth);
    heightsUnder(terrain, gap, along, alongX, here, least, most);
    const origin = alongX ? along : along * grid.width, pitch = alongX ? grid.width : 1;
    const row = {
      here,
      behind,
      first,
      share,
      drift,
      start,
      end,
      origin,
      pitch,
      isFirst: step === 0,
    };
    lightRow(lines, row, values, shadows);
    carryOver(lines, row);
    [here, behind] = [behind, here];
  }
}

function lightRow(lines: Lines, row: Row, values: Float32Array, shadows?: ShadowHeights): void {
  const { upper, lower, upperFall, lowerFall, blur } = lines;
  const { here, behind, first, share, drift, end, origin, pitch, isFirst } = row;
  for (let line = row.start + 1; line < end; line++) {
    const across = first + line, before = isFirst ? OPEN : between(behind, across - drift);
    const at = origin + across * pitch;
    if (shadows && (isFirst || across === 0 || across === here.length - 1)) {
      for (let near = line - 1; near <= line && shadows.umbra[at] > OPEN; near++) {
        if (upper[near] > OPEN) continue;
        upper[near] = shadows.umbra[at] + upperFall;
        lower[near] = shadows.penumbra[at] + lowerFall;
      }
    }
    const far = upper[line] + (upper[line - 1] - upper[line]) * share;
    const farLower = lower[line] + (lower[line - 1] - lower[line]) * share;
    const umbra = (before > far ? before : far) - upperFall;
    const penumbra = (before > farLower ? before : farLower) - lowerFall;
    if (shadows) {
      shadows.umbra[at] = umbra;
      shadows.penumbra[at] = penumbra;
    }
    const sun = (here[across] - umbra + blur) / (penumbra - umbra + 2 * blur);
    values[at] = sun < 0 ? 0 : sun < 1 ? sun : 1;
  }
}

function carryOver(lines: Lines, { here, first, share, start, end }: Row): void {
  const { upper, lower, last, upperFall, lowerFall } = lines;
  for (let line = start; line < end; line++) {
    const drop = last[line];
    upper[line] = (drop > upper[line] ? drop : upper[line]) - upperFall;
    lower[line] = (drop > lower[line] ? drop : lower[line]) - lowerFall;
    last[line] = between(here, first + line + share);
  }
}
