import type { View } from "../../scene/view.ts";
import { type Site, TerrainQuery } from "../../terrain/query/query.ts";
import { orbitOf } from "../camera/orbit.ts";
import { longLens } from "../camera/ortho.ts";
import { geometryOf, siteAsDrawn, trueScaleFor } from "../camera/scale.ts";
import { startView } from "../camera/start.ts";
import type { ExploreOptions } from "../options.ts";
import { type CameraPath, Playback } from "./path.ts";
import { makeTour } from "./tour.ts";

/** The views of a run of frames. Each depends on its number alone. */
export interface Film {
  /** The length of the path or tour, or null if the camera stands still. */
  readonly frames: number | null;
  /** `frame` counts thirtieths of a second, and may be fractional. */
  view(frame: number): View;
}

/** The path that the options ask to be played, if any. */
export function pathToPlay(site: Site, options: ExploreOptions): CameraPath | undefined {
  return options.path ?? (options.tour ? makeTour(site, options) : undefined);
}

/** `aspect` is the picture's width over its height, as it will be seen. */
export function openFilm(site: Site, options: ExploreOptions, aspect: number): Film {
  const path = pathToPlay(site, options);
  const playback = path && new Playback(path);
  const first = startView(site, { ...options, path }, aspect);
  return {
    frames: playback?.frames ?? null,
    view(frame: number): View {
      const view = { ...first, frame: options.still ? 0 : frame };
      if (!playback) return view;
      const played = playback.viewAt(view, frame);
      const { trueScale = trueScaleFor(options, played.block) } = playback.settingsAt(frame);
      const drawn = { ...played, ...geometryOf(site.defaults, trueScale) };
      if (!options.ortho || !drawn.block) return drawn;
      const land = new TerrainQuery(siteAsDrawn(site, drawn));
      return { ...drawn, ...longLens(land, orbitOf(land, drawn.camera, drawn.water), drawn) };
    },
  };
}
