// Where rays meet the water. A ray (x, y, z) from a height H over it is at the surface when
// H + z·w + curvature·(x² + y²)·w² = 0. On a flat world, that is the same w all along a row.
import type { PassContext } from "../pass/pass_context.ts";
import type { Projection } from "../projection.ts";
import { SKY, WATER } from "../tags.ts";

/** A block's water goes this many pixels over the edge, to meet the sides. */
const OVERHANG = 0.02;

/** The water level as heights are stored, so that ground exactly at it compares equal; or NaN. */
export function waterLevel({ view }: PassContext): number {
  return Math.fround(view.water ?? NaN);
}

/** How far the eye is over the water, in ground units. */
function eyeOverWater(context: PassContext): number {
  return context.projection.eyeZ - waterLevel(context) * context.projection.zScale;
}

/** The square of the level part of the ray through pixel x of the chosen row. */
function spread(projection: Projection, x: number): number {
  const east = projection.rayXAt(x), south = projection.rayYAt(x);
  return east * east + south * south;
}

/** The w at which pixel x of the chosen row meets water that is `over` below the eye. */
export function waterDistance(projection: Projection, over: number, x: number): number {
  const { rayZ, curvature } = projection;
  if (curvature === 0) return -over / rayZ;
  const square = rayZ * rayZ - 4 * curvature * spread(projection, x) * over;
  return 2 * over / (Math.sqrt(square > 0 ? square : 0) - rayZ);
}

/** The pixels of the chosen row that look below the water's horizon, which bows down at the sides. */
function belowHorizon(projection: Projection, over: number): [number, number] {
  const { rayZ, curvature, centreX, focalX } = projection, middle = centreX - 0.5;
  const room = rayZ * rayZ / (4 * curvature * over) - spread(projection, middle);
  const half = room > 0 ? Math.sqrt(room) * focalX : 0;
  return [Math.ceil(middle - half), Math.ceil(middle + half)];
}

/** Those of some pixels of the chosen row whose water lies within the block. */
function withinBlock(
  { world: { edges, terrain }, projection }: PassContext,
  over: number,
  from: number,
  to: number,
): [number, number] {
  const { col0, row0, cellX, cellY } = terrain;
  const west = (edges.west - col0) * cellX, east = (edges.east - col0) * cellX;
  const north = (edges.north - row0) * cellY, south = (edges.south - row0) * cellY;
  if (projection.curvature > 0) {
    const within = (x: number): boolean => {
      const w = waterDistance(projection, over, x), margin = OVERHANG * w / projection.focalY;
      const across = projection.pointX(x, w), down = projection.pointY(x, w);
      return Math.min(across - west, east - across, down - north, south - down) > -margin;
    };
    while (from < to && !within(from)) from++;
    while (from < to && !within(to - 1)) to--;
    return [from, to];
  }
  const w = -over / projection.rayZ, margin = OVERHANG * w / projection.focalY;
  for (let axis = 0; axis < 2; axis++) {
    const start = axis ? projection.pointY(0, w) : projection.pointX(0, w);
    const step = (axis ? projection.stepY : projection.stepX) * w;
    const a = ((axis ? north : west) - margin - start) / step;
    const b = ((axis ? south : east) + margin - start) / step;
    from = Math.max(from, Math.ceil(Math.min(a, b)));
    to = Math.min(to, Math.ceil(Math.max(a, b)));
  }
  return [from, to];
}

/**
 * Empties the pixels whose ground lies behind the water's bulge. No ground is drawn between where a
 * ray goes into the water and where it comes out, so the w midway tells near from far beyond doubt.
 */
function hideBehindBulge(context: PassContext, y: number, from: number, to: number): void {
  const { projection, target: { depth, stencil, pitch, left } } = context;
  const perSpread = -2 * projection.curvature / projection.rayZ;
  const widest = Math.max(spread(projection, from), spread(projection, to));
  if (perSpread * widest * projection.farthest < 1) return;
  // With room for rounding, or the result would depend on where the strip ends.
  const near = perSpread * widest * 1.001;
  for (let x = from, at = y * pitch - left + from; x < to; x++, at++) {
    if (depth[at] > near) continue;
    if (stencil[at] === SKY || depth[at] > perSpread * spread(projection, x)) continue;
    stencil[at] = SKY;
    depth[at] = 0;
  }
}

/**
 * Tags as water each empty pixel left of column `right` whose ray meets it. Returns the runs of
 * them from the top down: a row, a first column and the one after the last.
 */
export function drawWater(context: PassContext, right: number): number[] {
  const { projection, view, target } = context, { stencil } = target;
  const over = eyeOverWater(context), runs: number[] = [];
  for (let y = target.top; y < target.bottom; y++) {
    projection.chooseRow(y);
    if (over < 0 ? view.block || projection.rayZ <= 0 : !(projection.rayZ < 0)) continue;
    let from = target.left, to = right;
    if (projection.curvature > 0) {
      const [first, last] = belowHorizon(projection, over);
      [from, to] = [Math.max(from, first), Math.min(to, last)];
    }
    if (view.block) [from, to] = withinBlock(context, over, from, to);
    if (!(from < to)) continue;
    if (projection.curvature > 0) hideBehindBulge(context, y, from | 0, to | 0);
    const row = y * target.pitch - target.left, end = row + (to | 0);
    for (let at = row + (from | 0), next = 0; at < end; at = next) {
      next = target.runEnd(at, end);
      if (stencil[at] !== SKY) continue;
      stencil.fill(WATER, at, next);
      runs.push(y, at - row, next - row);
    }
  }
  return runs;
}

/** Writes the depth under runs of water. Shading doesn't need it, so most frames go without. */
export function fillWaterDepth(context: PassContext, runs: readonly number[]): void {
  const { projection, target } = context, over = eyeOverWater(context);
  for (let at = 0; at < runs.length; at += 3) {
    const row = runs[at] * target.pitch - target.left, from = runs[at + 1], to = runs[at + 2];
    projection.chooseRow(runs[at]);
    if (projection.curvature === 0) {
      target.depth.fill(-projection.rayZ / over, row + from, row + to);
    } else {
      for (let x = from; x < to; x++) {
        target.depth[row + x] = 1 / waterDistance(projection, over, x);
      }
    }
  }
}
