// What an eye needs on a map that goes on past the horizon.
import { RADIANS_PER_DEGREE } from "../geo/georeference.ts";
import { type CellScale, latitudeAt, type LocalFrame } from "../terrain/local_frame.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { View } from "./view.ts";
import type { World } from "./world.ts";

/** In metres: ground is drawn at least this far, and at most this far from high up. */
const LEAST_RANGE = 300_000, MOST_RANGE = 1_200_000;
/** The range as a share of the distance to the horizon, and of what a local frame reaches. */
const PAST_HORIZON = 1.3, WITHIN_FRAME = 0.72;
/** Textures are anchored to meridians this many degrees apart. No round longitude lies between two. */
const ANCHOR_DEGREES = 1.4142;
/** Clouds are anchored as if all cells were as wide as at this cosine of the latitude. */
const CLOUD_WIDTH = 0.7;

/** An endless map can't be shown as a block. */
export function viewAsDrawn({ chunks }: World, view: View): View {
  return chunks?.endless ? { ...view, block: false } : view;
}

/** The level distance to which ground is drawn. */
export function rangeOfSight(radius: number, frame: LocalFrame, eyeZ: number): number {
  const horizon = Math.sqrt(2 * radius * Math.max(eyeZ, 0));
  const wanted = Math.min(Math.max(LEAST_RANGE, PAST_HORIZON * horizon), MOST_RANGE);
  return Math.min(wanted, WITHIN_FRAME * frame.reach);
}

/**
 * The eye's x and y in ground space, which repeating textures are laid out in, and what to add to x
 * for clouds. Where cells vary, x counts from a nearby meridian: counted from a far one, it would
 * change with the width of the cells, and the ground's grain would slide as the eye went north.
 */
export function anchorOf(
  scale: CellScale,
  terrain: Terrain,
  frame: LocalFrame,
  col: number,
  row: number,
): [number, number, number] {
  if (!scale.varying) {
    return [(col - terrain.col0) * frame.cellX, (row - terrain.row0) * frame.cellY, 0];
  }
  const { geo: { crs, cellWidth }, radius } = scale.varying, degree = radius * RADIANS_PER_DEGREE;
  const degrees = cellWidth * crs.unit / (crs.kind === "geographic" ? 1 : degree);
  const gap = ANCHOR_DEGREES / degrees, x = (col - Math.round(col / gap) * gap) * frame.cellX;
  return [x, -latitudeAt(scale, row)! * degree, col * degrees * degree * CLOUD_WIDTH - x];
}
