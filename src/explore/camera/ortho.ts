// A view without perspective is an orbit seen from very far away, through a very long lens.

import { cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { ORTHO_FOV, type View } from "../../scene/view.ts";
import type { TerrainQuery } from "../../terrain/query/query.ts";
import type { Orbit } from "./orbit.ts";

/** What a view takes in place of its own to lose its perspective. */
export type LongLens =
  & Pick<View, "camera" | "fov" | "snow">
  & Partial<Pick<View, "fog" | "curvature">>;

/** How many times further off the long lens stands, to show a pivot as large as this one does. */
export function setBack(fov: number): number {
  return tanDeg(fov / 2) / tanDeg(ORTHO_FOV / 2);
}

/**
 * The lens that shows an orbit's pivot as large as `view` does. An endless map is laid out around
 * the eye, so it has one only from straight above.
 */
export function longLens(
  land: TerrainQuery,
  { pivot, distance, heading, pitch }: Orbit,
  view: Pick<View, "fov" | "fog" | "curvature">,
): LongLens | null {
  const endless = land.loaded?.layout.endless;
  if (view.fov <= ORTHO_FOV || endless && pitch > -90) return null;
  const { cellX, cellY, zScale } = land.terrain;
  const away = distance * setBack(view.fov), level = away * cosDeg(pitch);
  const camera = {
    col: pivot.col - level * sinDeg(heading) / cellX,
    row: pivot.row + level * cosDeg(heading) / cellY,
    alt: pivot.alt - away * sinDeg(pitch) / zScale,
    heading,
    pitch,
  };
  // Curvature, fog and falling snow go by the distance from the eye, which now means nothing.
  return {
    camera,
    fov: ORTHO_FOV,
    snow: false,
    ...(endless || view.fog !== null) && { fog: "off" },
    ...(endless || view.curvature === "on") && { curvature: "off" },
  };
}
