// What `info` says of single places: where they are, their slope, and what sees and lights them.

import { InputError } from "../../core/errors.ts";
import type { Extreme } from "../../formats/values/landmarks.ts";
import { chooseArea, type Surveyed } from "../../formats/load.ts";
import { type Neighbourhood, slopeOf } from "../../formats/values/survey.ts";
import { groundAt } from "../../geo/ground_size.ts";
import { openPlaces, type Places } from "../../geo/place.ts";
import type { SunPlace } from "../../library/layers/sun.ts";
import type { Options } from "../../options/table.ts";
import type { Invocation } from "../arguments.ts";

/** The centre of a cell. Whatever the map doesn't tell is null. */
export interface Position {
  readonly col: number;
  readonly row: number;
  readonly lat: number | null;
  readonly lon: number | null;
  readonly x: number | null;
  readonly y: number | null;
}

export interface SpotHeight extends Position {
  readonly height: number | null;
}

export interface PlaceAnswer extends SpotHeight {
  readonly slope: number | null;
  readonly visible: boolean | null;
  readonly sunlit: boolean | null;
}

/** The members that `info --json` has beyond the library's `MapInfo`. */
export interface Answers {
  readonly points: readonly PlaceAnswer[];
  readonly sun: readonly [number, number] | null;
  readonly lowest: SpotHeight | null;
  readonly highest: SpotHeight | null;
  readonly largestVoid:
    | Position & { readonly cells: number; readonly box: readonly number[] }
    | null;
}

function known(value: number | undefined, digits: number): number | null {
  return Number.isFinite(value) ? Number(value!.toFixed(digits)) : null;
}

function positionOf(places: Places | null, { col, row }: Pick<Position, "col" | "row">): Position {
  const [lat, lon] = places?.latLonOf(col, row) ?? [], [x, y] = places?.xyOf(col, row) ?? [];
  return { col, row, lat: known(lat, 8), lon: known(lon, 8), x: known(x, 8), y: known(y, 8) };
}

async function slopeAt(
  info: Surveyed,
  place: Neighbourhood,
  options: Options,
): Promise<number | null> {
  const { geo, fullScale } = info.survey, { heights } = options;
  const unit = heights
    ? (heights[1] - heights[0]) / (fullScale ?? info.max! - info.min!)
    : info.metresPerValue;
  const cell = options.cellSize ??
    (geo && (await groundAt(geo, place.col + 0.5, place.row + 0.5)).cellSize);
  return unit && cell ? known(slopeOf(place, cell.map((side: number) => side / unit)), 3) : null;
}

/** Null where it can't be known; `notes` then say why. */
async function sunFor(info: Surveyed, options: Options, notes: string[]): Promise<SunPlace | null> {
  if (options.date === undefined) return null;
  if (options.time === undefined) {
    notes.push("The sun needs --time as well as --date.");
    return null;
  }
  const { survey } = info,
    { left, top, width, height } = chooseArea(info, options),
    [first] = survey.places;
  // A tile set's cells span the world, whose middle is of no interest.
  const near = survey.focus && (first ? [first.col, first.row] as const : survey.focus);
  const { findSun } = await import("../../library/layers/sun.ts");
  try {
    const sun = await findSun(
      options,
      survey.geo,
      near ?? [left + (width - 1) / 2, top + (height - 1) / 2],
    );
    notes.push(sun.note);
    return sun;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notes.push(error.message);
    return null;
  }
}

export async function answersFor(
  invocation: Invocation,
  info: Surveyed,
  notes: string[],
): Promise<Answers> {
  const { options } = invocation, { geo, landmarks, places: asked } = info.survey;
  const places = geo && await openPlaces(geo), sun = await sunFor(info, options, notes);
  const sight = asked.length > 0 && (sun || options.viewshed !== undefined)
    ? await (await import("./sight.ts")).openSight(invocation, notes)
    : null;
  const points: PlaceAnswer[] = [];
  for (const [index, place] of asked.entries()) {
    const position = positionOf(places, place), { col, row, lat, lon } = position;
    const height = info.samples[index], here = height === null ? null : sight;
    // Across a wide map the sun stands differently, so each place has its own.
    const angles = sun?.anglesAt(
      options.time!,
      options.sunAt || lat === null ? undefined : [lat, lon!],
    );
    const north = places?.describe(col, row).north ?? 0;
    points.push({
      ...position,
      height,
      slope: await slopeAt(info, place, options),
      visible: here?.isVisible([col, row]) ?? null,
      sunlit: (angles && await here?.isSunlit([col, row], [angles[0] + north, angles[1]])) ?? null,
    });
  }
  const spot = (extreme?: Extreme | null): SpotHeight | null =>
    extreme ? { ...positionOf(places, extreme), height: extreme.value } : null;
  const hole = landmarks?.largestVoid;
  return {
    points,
    sun: sun?.anglesAt(options.time!) ?? null,
    lowest: spot(landmarks?.lowest),
    highest: spot(landmarks?.highest),
    largestVoid: hole ? { ...positionOf(places, hole), cells: hole.cells, box: hole.box } : null,
  };
}
