// Reads every file that a command line names.

import { basename } from "node:path";
import type { ExploreOptions } from "../explore/options.ts";
import type { CameraPath } from "../explore/paths/path.ts";
import { type LoadedMap, loadMap } from "../formats/load.ts";
import type { Places } from "../geo/place.ts";
import { InputError } from "../core/errors.ts";
import type { WorldSource } from "../terrain/source.ts";
import { printable } from "../core/text.ts";
import type { Invocation } from "./arguments.ts";
import { loadSceneImages } from "../library/assets.ts";
import { builtInScene } from "./built_in.ts";
import { reasonOf } from "./messages.ts";
import type { Options } from "../options/table.ts";
import { Progress } from "./progress.ts";
import { exploreOptionsOf, mapOptionsOf, sceneOptionsOf } from "./settings.ts";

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
  const progress = new Progress();
  const onProgress = (share: number): void => {
    if (!Deno.stderr.isTerminal()) return;
    progress.show(`Reading ${basename(file)}: ${Math.floor(share * 100)}% (Ctrl-C stops)`);
  };
  try {
    return await loadMap(file, { ...mapOptionsOf(options), onProgress });
  } finally {
    progress.clear();
  }
}

async function loadPath(file: string): Promise<CameraPath> {
  const { parsePath } = await import("../explore/paths/path_file.ts");
  try {
    return parsePath(await Deno.readFile(file));
  } catch (error) {
    const cause = error instanceof InputError
      ? error.message
      : `${reasonOf(error)}; --path takes a file such as --record writes`;
    throw new InputError(`${printable(file)}: ${cause}`);
  }
}

export async function placesOf(geo: NonNullable<Scene["geo"]>): Promise<Places> {
  return await (await import("../geo/place.ts")).openPlaces(geo);
}

async function cellToGoTo(options: Options, geo: Scene["geo"]): Promise<ExploreOptions["goto"]> {
  const place = options.goto ?? options.gotoXy;
  if (!place) return undefined;
  if (!geo) {
    throw new InputError(
      "this map doesn't say where on Earth it lies, so there is no place to go to; " +
        "use --camera COL,ROW,ALT,HEADING,PITCH",
    );
  }
  const places = await placesOf(geo);
  return options.goto ? places.cellOfLatLon(...place) : places.cellOfXy(...place);
}

export async function loadScene({ map: named, options }: Invocation): Promise<Scene> {
  const user = sceneOptionsOf(options);
  const builtIn = named === null ? builtInScene(options.cave ? "cave" : "valley", user) : null;
  const file = named ?? builtIn!.file;
  const { texture, waterTexture, skyTexture, drape, snowTexture: flake } = options;
  const [map, images, path] = await Promise.all([
    loadShowingProgress(file, options),
    loadSceneImages({ texture, waterTexture, skyTexture, drape, flake }),
    options.path === undefined ? undefined : loadPath(options.path),
  ]);
  const goto = await cellToGoTo(options, map.geo);
  return {
    source: { ...mapPartOf(map), images, options: builtIn?.options ?? user },
    explore: { ...exploreOptionsOf(options), home: builtIn?.camera, goto, path },
    file,
    geo: map.geo,
    notes: map.info.notes,
  };
}
