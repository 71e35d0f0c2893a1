// A route's length and climb, to say beside its picture or its film.

import { InputError } from "../core/errors.ts";
import { type OverlayFile, segmentsOf } from "../library/layers/overlay_files.ts";
import type { MapGround } from "../library/layers/overlays.ts";
import { measureProfile } from "../library/profile.ts";
import type { Place } from "../options/places.ts";
import type { SceneOptions } from "../options/world.ts";
import { summaryOf } from "./totals.ts";

export function placesOf(route: OverlayFile): Place[][] {
  const { system } = route;
  return segmentsOf(route).map((run) =>
    Array.from({ length: run.length / 2 }, (_, point): Place => {
      const x = run[2 * point], y = run[2 * point + 1];
      return { system, at: system === "geo" ? [y, x] : [x, y] };
    })
  );
}

/** None where the route can be drawn but not measured; `profile` says why. */
export async function routeNotes(
  route: OverlayFile,
  map: MapGround,
  options: SceneOptions,
): Promise<string[]> {
  try {
    return [`${route.name}: ${summaryOf(await measureProfile(map, placesOf(route), options))}`];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
