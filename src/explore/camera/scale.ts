// Which geometry a view has where no option says: true scale and curvature on foot and in the
// air, and a guessed exaggeration in orbit, where low relief would not show.

import { lerp, smoothstep } from "../../math/scalar.ts";
import type { View } from "../../scene/view.ts";
import { curvatureOf, type Curving } from "../../terrain/curvature.ts";
import { exaggeratedSite } from "../../terrain/query/exaggerate.ts";
import type { Site } from "../../terrain/query/query.ts";
import type { Defaults } from "../../terrain/terrain.ts";
import type { ExploreOptions } from "../options.ts";

/**
 * 1 is true scale, 0 is orbit's guess, and V passes through the values between. Null is the flat,
 * guessed geometry that bare cameras and version 1 paths were stored with.
 */
export type TrueScale = number | null;

export type Geometry = Pick<View, "guessedExaggeration" | "guessedCurvature">;

export function trueScaleFor(options: ExploreOptions, orbiting: boolean): TrueScale {
  return (options.path ?? options).keepsGuess ? null : orbiting ? 0 : 1;
}

export function geometryOf(defaults: Defaults, scale: TrueScale): Geometry {
  const { curved } = defaults;
  const guessedCurvature = curved === "always" || curved === "at true scale" && scale === 1;
  if (scale === null) {
    return { guessedExaggeration: defaults.releasedExaggeration, guessedCurvature };
  }
  return {
    guessedExaggeration: scale < 1 ? lerp(defaults.exaggeration, 1, smoothstep(0, 1, scale)) : 1,
    guessedCurvature,
  };
}

/** The site as a view of this look and geometry draws it. */
export function siteAsDrawn(site: Site, look: Pick<View, "exaggerate"> & Curving & Geometry): Site {
  const curvature = curvatureOf(site, look);
  return { ...exaggeratedSite(site, look.exaggerate ?? look.guessedExaggeration), curvature };
}

/** Null wherever that stands for the same geometry, so that what is stored stays in the old forms. */
export function simplest(defaults: Defaults, scale: TrueScale): TrueScale {
  const [given, flat] = [scale, null].map((one) => JSON.stringify(geometryOf(defaults, one)));
  return given === flat ? null : scale;
}

/** What to say of an exaggeration that nobody asked for, if the first view has one. */
export function exaggerationNotice(
  defaults: Defaults,
  options: ExploreOptions,
  orbiting: boolean,
): string[] {
  const scale = trueScaleFor(options, orbiting),
    guess = geometryOf(defaults, scale).guessedExaggeration;
  if (guess === 1 || options.exaggerate !== undefined) return [];
  return [
    scale === null
      ? `Relief is low: drawn as with --exaggerate ${guess}; 1 is true scale.`
      : `Relief is low: orbit shows it ${guess} times as high; --exaggerate 1 is true scale.`,
  ];
}
