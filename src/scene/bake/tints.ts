// The layers that answer a question: how steep the ground is, and whether an eye sees it.
import type { Rgb } from "../../core/grid.ts";
import { tanDeg } from "../../math/portable.ts";
import { clamp, length } from "../../math/scalar.ts";
import { linear, mixRgb } from "../../raster/sampling/colour.ts";
import type { SeenGrid, Viewshed } from "../../terrain/sight/viewshed.ts";
import type { SurfaceRow } from "./surface_row.ts";

/** Yellow, orange, red and violet, as on avalanche maps. Each is darker than the last. */
const STEEPER: readonly Rgb[] = [[250, 228, 40], [250, 144, 24], [226, 30, 44], [136, 44, 190]];
const CLASS_OPACITY = 0.92;
/** Invented cover would pass for shade or for a class, so it is made as pale as a paper map. */
const GENTLE = linear([222, 228, 216]), GENTLE_OPACITY = 0.88;

export const SEEN: Rgb = [255, 84, 200];
const SEEN_OPACITY = 0.62;
/** The eye is marked by a ringed dot of this many samples' radius. */
const EYE_RADIUS = 1.6;

/** The colour of the ground from each of `count` rising slopes up to the next. */
export function classColours(count: number): Rgb[] {
  if (count === 1) return [STEEPER[2]];
  if (count === 2) return [STEEPER[0], STEEPER[2]];
  if (count === 3) return STEEPER.slice(0, 3);
  return Array.from({ length: count }, (_: unknown, index: number): Rgb => {
    const place = index * 3 / (count - 1), below = Math.min(place | 0, 2);
    return mixRgb(STEEPER[below], STEEPER[below + 1], place - below).map(Math.round) as never;
  });
}

/** The classes' colours in words, for where there is no legend. */
export function describeClasses(classes: readonly number[]): string {
  const names = [["red"], ["yellow", "red"]][classes.length - 1] ??
    ["yellow", "orange", "red", "violet"];
  if (classes.length > names.length) {
    return `Slopes run from yellow at ${classes[0]}° through red to violet at ${classes.at(-1)}°.`;
  }
  return `Slopes are ${classes.map((degrees, at) => `${names[at]} from ${degrees}°`).join(", ")}.`;
}

/** `classes` are rising slopes in degrees. With `pales`, gentler ground is washed out. */
export function tintSlopes(classes: readonly number[], pales: boolean, row: SurfaceRow): void {
  const { exaggeration } = row.grid.terrain, colours = classColours(classes.length).map(linear);
  const limits = classes.map((degrees: number): number => tanDeg(degrees) * exaggeration);
  for (let x = 0; x < row.length; x++) {
    const slope = length(row.east[x], row.south[x]);
    let index = -1;
    while (index + 1 < limits.length && slope >= limits[index + 1]) index++;
    if (index < 0 && !pales) continue;
    const colour = index < 0 ? GENTLE : colours[index];
    row.tint(x, colour[0], colour[1], colour[2], index < 0 ? GENTLE_OPACITY : CLASS_OPACITY);
  }
}

/** How much of the ground around a point is seen, from 0 to 1; NaN off the grid. */
function shareSeen(
  { seen, width, height, col0, row0, stride }: SeenGrid,
  col: number,
  row: number,
): number {
  const i = (col - col0) / stride, j = (row - row0) / stride;
  if (i < -0.5 || j < -0.5 || i > width - 0.5 || j > height - 0.5) return NaN;
  const left = clamp(i | 0, 0, width - 2),
    top = clamp(j | 0, 0, height - 2),
    at = top * width + left;
  const upper = seen[at] + (seen[at + 1] - seen[at]) * (i - left);
  const lower = seen[at + width] + (seen[at + width + 1] - seen[at + width]) * (i - left);
  return upper + (lower - upper) * (j - top);
}

/** `period` is the columns after which the map goes round the world, or 0. */
export function tintViewshed({ cell, grids }: Viewshed, period: number, row: SurfaceRow): void {
  const [red, green, blue] = linear(SEEN), { colGap } = row;
  const turns = period && Math.round((row.col - cell[0]) / period) * period;
  const fitting = grids.filter((grid, at) => grid.stride * 2 > colGap || at === grids.length - 1);
  const radius = EYE_RADIUS * Math.max(grids[0].stride, colGap);
  // The edge of what is seen is a texel wide, however large the samples are.
  const sharpness = Math.max(1, fitting[0].stride / colGap);
  for (let x = 0; x < row.length; x++) {
    const col = row.col - turns + x * colGap;
    let share = NaN;
    for (let at = 0; at < fitting.length && share !== share; at++) {
      share = shareSeen(fitting[at], col, row.row);
    }
    const cover = Math.min((share - 0.5) * sharpness + 0.5, 1);
    if (cover > 0) row.tint(x, red, green, blue, cover * SEEN_OPACITY);
    const fromEye = length(col - cell[0], row.row - cell[1]) / radius, tone = fromEye < 0.6 ? 1 : 0;
    if (fromEye < 1) row.tint(x, tone, tone, tone, 1);
  }
}
