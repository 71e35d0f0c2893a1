// `ridgewalk profile`: the heights along a track, as a chart, a table or JSON.

import { InputError, UsageError } from "../../core/errors.ts";
import { cellOfPlace } from "../../geo/place.ts";
import { type MapGround, placeOverlays } from "../../library/layers/overlays.ts";
import { measureProfile, type Profile } from "../../library/profile.ts";
import { parsePlace, type Place } from "../../options/places.ts";
import { isStdout, openOutput, print } from "../../platform/output.ts";
import { consoleSize, isTerminal } from "../../platform/process/console.ts";
import type { Invocation } from "../arguments.ts";
import { refuseToOverwrite } from "../files/overwrite.ts";
import { openShowingProgress, sourceOptionsOf } from "../maps.ts";
import { say } from "../messages.ts";
import { placesOf } from "../route.ts";
import { totalsOf } from "../totals.ts";
import { chartOf } from "./chart.ts";

function checkUsage({ maps, options: { route, via = [], output, json } }: Invocation): void {
  if (maps.length === 0) {
    throw new UsageError("profile needs a map: ridgewalk profile MAP --route FILE");
  }
  if (route === undefined && via.length < 2) {
    throw new UsageError("profile needs a track: --route FILE, or --via PLACE twice or more");
  }
  if (output !== undefined && !json && /\.(?!csv$|json$)\w+$/i.test(output)) {
    throw new UsageError("profile writes a table: -o NAME.csv, or -o NAME.json");
  }
}

/** The track's segments. What there is to say of its file is added to `notes`. */
async function trackOf(
  { options, overlays }: Invocation,
  map: MapGround,
  notes: string[],
): Promise<Place[][]> {
  const route = overlays?.route;
  if (!route) {
    const places = options.via!.map((given) => parsePlace(given, "geo")!);
    for (const place of places) await cellOfPlace(place, map.geo);
    return [places];
  }
  const lines = { ...route, features: route.features.filter(({ shape }) => shape === "line") };
  notes.push(...(await placeOverlays({ all: [lines], route: lines }, map)).notes);
  return placesOf(route);
}

function csvOf({ points }: Profile): string {
  const rows = points.map(({ distanceM, lat, lon, heightM }) => [distanceM, lat, lon, heightM]);
  return ["distanceM,lat,lon,heightM", ...rows.map((row) => row.join())].join("\n");
}

export async function profile(invocation: Invocation): Promise<void> {
  const { maps, options } = invocation, { output = "-" } = options;
  checkUsage(invocation);
  const json = options.json || /\.json$/i.test(output);
  await refuseToOverwrite(invocation, "-o", [output], "profile");
  const map = await openShowingProgress(maps, sourceOptionsOf(invocation));
  const notes = [...map.info.notes];
  const measured = await measureProfile(map, await trackOf(invocation, map, notes), options);
  const { points } = measured, unknown = points.filter(({ heightM }) => heightM === null).length;
  if (unknown === points.length && options.output === undefined && !json) {
    throw new InputError("the map has no heights anywhere along this track.");
  }
  if (unknown > 0) {
    notes.push(`${unknown} of ${points.length} points have no height: a void, or off the map.`);
  }
  if (json || options.output !== undefined) {
    const file = await openOutput(output);
    await file.write(
      new TextEncoder().encode(`${json ? JSON.stringify(measured) : csvOf(measured)}\n`),
    );
    await file.finish();
    if (!isStdout(output)) await print(totalsOf(measured));
  } else {
    const columns = isTerminal("stdout") ? consoleSize().columns : 80;
    await print(`${chartOf(measured, columns || 80)}\n\n${totalsOf(measured)}`);
  }
  [...notes, ...map.tiles?.facts.credit ? [map.tiles.facts.credit] : []].forEach(say);
}
