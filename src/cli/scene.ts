// Reads every file that a command line names.

import { basename } from "node:path";
import type { ExploreOptions } from "../explore/options.ts";
import { type LoadedMap, loadMap } from "../formats/load.ts";
import { loadSceneImages } from "../library/assets.ts";
import { exploreOptionsOf } from "../library/opening.ts";
import { LOOK } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { READING } from "../options/reading.ts";
import type { Options } from "../options/table.ts";
import { PICTURES, WORLD } from "../options/world.ts";
import type { WorldSource } from "../terrain/source.ts";
import type { Invocation } from "./arguments.ts";
import { builtInScene } from "./built_in.ts";
import { ProgressLine } from "./progress.ts";

export interface Scene {
  readonly source: WorldSource;
  readonly explore: ExploreOptions;
  /** The map's file, built in or not. */
  readonly file: string;
  readonly geo: LoadedMap["geo"];
  /** What was guessed while reading the map. */
  readonly notes: readonly string[];
}

/** The part of a world's source that comes from the map's file. */
export function mapPartOf(map: LoadedMap): Pick<WorldSource, "grid" | "cave" | "fileSize"> {
  return { grid: map.grid, cave: map.cave, fileSize: [map.info.width, map.info.height] };
}

/** No signal is caught yet, so Ctrl-C ends the process even in the middle of decoding. */
async function loadShowingProgress(file: string, options: Options): Promise<LoadedMap> {
  const progress = new ProgressLine();
  const onProgress = (share: number): void => {
    if (!Deno.stderr.isTerminal()) return;
    progress.show(`Reading ${basename(file)}: ${Math.floor(share * 100)}% (Ctrl-C stops)`);
  };
  try {
    return await loadMap(file, { ...valuesOf(READING, options), onProgress });
  } finally {
    progress.clear();
  }
}

export async function loadScene({ map: named, options, given }: Invocation): Promise<Scene> {
  const typed = Object.fromEntries(Object.entries(options).filter(([key]) => given.has(key)));
  const builtIn = named === null
    ? builtInScene(
      options.cave ? "cave" : "valley",
      typed,
    )
    : null;
  const file = named ?? builtIn!.file, settled = { ...options, ...builtIn?.options };
  const [map, images] = await Promise.all([
    loadShowingProgress(file, options),
    loadSceneImages(valuesOf(PICTURES, options)),
  ]);
  const explore = await exploreOptionsOf(settled, map.geo);
  return {
    source: { ...mapPartOf(map), images, options: valuesOf({ ...WORLD, ...LOOK }, settled) },
    explore: { ...explore, home: builtIn?.camera, record: options.record !== undefined },
    file,
    geo: map.geo,
    notes: map.info.notes,
  };
}
