// Command-line options → the settings that each part of the program takes.

import type { ExploreOptions } from "../explore/options.ts";
import type { MapOptions } from "../formats/load.ts";
import type { SceneOptions } from "../terrain/source.ts";
import type { Options } from "../options/table.ts";

/** Those of `keys` that were given, so that the rest leave a default beneath them alone. */
function given<const K extends keyof Options>(
  options: Options,
  keys: readonly K[],
): Partial<Pick<Options, K>> {
  const entries = Object.entries(options);
  return Object.fromEntries(
    entries.filter(([key]: [string, unknown]): boolean => keys.includes(key as K)),
  ) as Partial<Pick<Options, K>>;
}

export function mapOptionsOf(options: Options): MapOptions {
  return given(options, [
    "channel",
    "encoding",
    "raw",
    "rawType",
    "nodata",
    "flipY",
    "maxSize",
    "crop",
    "cave",
    "at",
  ]);
}

export function sceneOptionsOf(options: Options): SceneOptions {
  return given(options, [
    "heights",
    "cellSize",
    "exaggerate",
    "step",
    "detail",
    "quality",
    "sun",
    "water",
    "fog",
    "skyHeight",
    "palette",
    "maxSlope",
    "contours",
    "winter",
    "snowCount",
    "snowSpeed",
    "snowSize",
    "snowRange",
    "seed",
  ]);
}

export function exploreOptionsOf(options: Options): ExploreOptions {
  return {
    ...given(options, [
      "camera",
      "view",
      "fov",
      "speed",
      "eyeHeight",
      "mouseSensitivity",
      "ground",
      "keys",
      "wireframe",
      "minimap",
      "time",
      "still",
      "tour",
    ]),
    reflection: !options.noReflection,
    snowTexture: !options.noSnowTexture,
    snow: !options.noSnow && (options.snow ?? options.winter ?? false),
    music: !options.noMusic && (options.music ?? options.winter ?? false),
    record: options.record !== undefined,
  };
}
