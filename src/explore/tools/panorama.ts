// Which way to face on a place, so as to read the most names.

import type { Spot } from "../../terrain/query/query.ts";
import { turnBetween } from "../paths/path.ts";
import { courseOf, measure, type MeasureContext, nearestTwin } from "./measure.ts";

/** Only the first so many points are tested, since each takes a profile. */
const MOST_POINTS = 200;
/** In degrees: the headings that are tried, and how far to each side of one a point counts. */
const STEP = 15, HALF_VIEW = 40;

/** The heading with the most of these points in sight; undefined if none is. */
export function headingOfMost(
  survey: MeasureContext,
  from: Spot,
  points: readonly Spot[],
): number | undefined {
  const bearings = points.filter((point) => survey.land.holds(point)).slice(0, MOST_POINTS)
    .map((point) => ({ point, ...courseOf(survey, from, point) }))
    .filter(({ length }) => length > 0)
    .filter(({ point }) =>
      measure(survey, from, nearestTwin(survey.land, from, point)).blockedAt === null
    )
    .map(({ bearing }) => bearing);
  const counts = Array.from(
    { length: 360 / STEP },
    (_: unknown, at: number): number =>
      bearings.reduce((count, bearing) => {
        // One in the middle counts for more than one at the edge.
        const off = Math.abs(turnBetween(at * STEP, bearing));
        return count + (off < HALF_VIEW ? 2 - off / HALF_VIEW : 0);
      }, 0),
  );
  return bearings.length > 0 ? counts.indexOf(Math.max(...counts)) * STEP : undefined;
}
