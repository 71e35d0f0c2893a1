// What an exported page holds besides its code.

import type { Image } from "../core/grid.ts";
import type { ExploreOptions } from "../explore/options.ts";
import type { Georeference } from "../geo/georeference.ts";
import type { WorldSource } from "../terrain/source.ts";

export interface PageContents {
  /** Its heights and pictures are compacted. */
  readonly source: WorldSource;
  readonly explore: ExploreOptions;
  /** Shown over the picture. */
  readonly title?: string;
  /** Its system is spelt out, so that the page needs no table of codes. */
  readonly geo: Georeference | null;
}

/** A source with each grid of heights and each picture replaced. */
export function converted(
  source: WorldSource,
  heights: (values: never) => unknown,
  image: (image: Image) => Image,
): WorldSource {
  const { grid, cave, images, drape } = source, picture = drape?.picture;
  const each = <Value>(values: Value): Value => heights(values as never) as Value;
  return {
    ...source,
    grid: { ...grid, values: each(grid.values) },
    cave: cave && { ceiling: each(cave.ceiling), water: each(cave.water) },
    images: Object.entries(images)
      .reduce((all, [name, one]) => ({ ...all, [name]: image(one) }), images),
    drape: picture
      ? { ...drape, picture: { ...picture, levels: picture.levels.map(image) } }
      : drape,
  };
}
