import type { Look } from "../options/look.ts";
import type { Defaults, Terrain } from "./terrain.ts";

/** The part of a view that decides how the ground curves. */
export interface Curving extends Pick<Look, "curvature" | "refraction"> {
  /** Used where `curvature` is null. */
  readonly guessedCurvature: boolean;
}

/** Ground and water fall away by this times the square of their distance: (1 − k) / 2R, or 0. */
export function curvatureOf(
  { terrain, defaults }: { readonly terrain: Terrain; readonly defaults: Defaults },
  view: Curving,
): number {
  const { curvature, refraction, guessedCurvature } = view;
  if (terrain.cave || !(curvature === null ? guessedCurvature : curvature === "on")) return 0;
  return (1 - (refraction ?? defaults.refraction)) / (2 * defaults.radius);
}
