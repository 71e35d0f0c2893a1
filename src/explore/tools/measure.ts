// The line from one place to another: its length, bearing, rise and profile, and whether its ends
// see each other. Nothing here depends on the exaggeration.

import { atan2Deg } from "../../math/portable.ts";
import { clamp, length, lerp, wrap } from "../../math/scalar.ts";
import { type CellScale, cellSizeAt } from "../../terrain/local_frame.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";

/** What measuring needs besides the ground. */
export interface MeasureContext {
  readonly land: TerrainQuery;
  readonly scale: CellScale;
  readonly water: number | null;
  /** As `curvatureOf` gives it. */
  readonly curvature: number;
  /** How far above the surface both ends of the line of sight are, in height units. */
  readonly eyeHeight: number;
}

export interface Course {
  /** Level, in ground units. */
  readonly length: number;
  /** From the grid's north. */
  readonly bearing: number;
}

export interface Measurement extends Course {
  /** In height units, and as an angle. */
  readonly rise: number;
  readonly angle: number;
  /** The surface at even steps from end to end; NaN in a void. */
  readonly profile: readonly number[];
  /** The share of the way at which ground or a roof first cuts the line of sight; null if none does. */
  readonly blockedAt: number | null;
}

/** A profile has two points a sample, within these limits. */
const FEWEST_STEPS = 256, MOST_STEPS = 4096;
/** A line is cut into this many pieces, each with the size of its own cells. */
const PIECES = 16;

/** `to`, or its twin on an endless map that is the short way round from `from`. */
export function nearestTwin({ loaded }: TerrainQuery, from: Spot, to: Spot): Spot {
  const width = loaded?.layout.endless ? loaded.layout.width : 0;
  const turns = width && Math.round((to.col - from.col) / width);
  return { col: to.col - turns * width, row: to.row };
}

/** Along the line that is straight on the map. */
export function courseOf({ land, scale }: MeasureContext, from: Spot, wanted: Spot): Course {
  const to = nearestTwin(land, from, wanted);
  let east = 0, north = 0, total = 0;
  for (let piece = 0.5; piece < PIECES; piece++) {
    const [cellX, cellY] = cellSizeAt(scale, lerp(from.row, to.row, piece / PIECES));
    const x = (to.col - from.col) * cellX / PIECES, y = (from.row - to.row) * cellY / PIECES;
    [east, north, total] = [east + x, north + y, total + length(x, y)];
  }
  return { length: total, bearing: wrap(atan2Deg(east, north), 360) };
}

export function measure(survey: MeasureContext, from: Spot, to: Spot): Measurement {
  const { land, water, curvature, eyeHeight } = survey;
  const course = courseOf(survey, from, to), unit = land.terrain.zScale / land.terrain.exaggeration;
  const stride = Math.min(land.terrainAt(from).stride, land.terrainAt(to).stride);
  const samples = length(to.col - from.col, to.row - from.row) / stride;
  const steps = clamp(Math.ceil(2 * samples), FEWEST_STEPS, MOST_STEPS);
  const spotAt = (share: number): Spot => (
    { col: lerp(from.col, to.col, share), row: lerp(from.row, to.row, share) }
  );
  const profile = Array.from(
    { length: steps + 1 },
    (_, step: number): number => Math.max(land.ground(spotAt(step / steps)), water ?? -Infinity),
  );
  const first = profile[0], last = profile[steps], rise = last - first;
  // Curved ground bulges above the chord between the ends.
  const bulge = curvature * course.length * course.length / unit;
  const blocked = profile.findIndex((height: number, step: number): boolean => {
    const share = step / steps;
    const sight = lerp(first, last, share) + eyeHeight - bulge * share * (1 - share);
    return height > sight ||
      sight > (land.terrain.cave?.ceiling[land.sampleAt(spotAt(share))] ?? Infinity);
  });
  const angle = atan2Deg(rise * unit, course.length);
  return { ...course, rise, angle, profile, blockedAt: blocked < 0 ? null : blocked / steps };
}
