// Reads every file that a command line names.

import type { ExploreOptions } from "../explore/options.ts";
import { loadSceneImages } from "../library/assets.ts";
import { type LayerRequest, type WithLayers, withLayers } from "../library/layers/layers.ts";
import { exploreOptionsOf } from "../library/opening.ts";
import { placeOverlays } from "../library/layers/overlays.ts";
import { LOOK } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { PICTURES, WORLD } from "../options/world.ts";
import type { ThreadedMap } from "../sources/thread/client.ts";
import type { OpenedMap } from "../sources/tiled_map.ts";
import type { WorldSource } from "../terrain/source.ts";
import type { Invocation } from "./arguments.ts";
import { builtInScene } from "./built_in.ts";
import { openShowingProgress, sourceOptionsOf, titleOf } from "./maps.ts";

export interface Scene {
  readonly source: WorldSource;
  readonly explore: ExploreOptions;
  /** What to call the map. */
  readonly title: string;
  readonly geo: OpenedMap["geo"];
  /** What was guessed while reading the map. */
  readonly notes: readonly string[];
  /** Options that were settled by where it starts, which a command must state to draw it again. */
  readonly pinned?: WithLayers["pinned"] & Pick<OpenedMap, "crop">;
  /** Ends the threads that read its tiles, if it has any. */
  readonly close?: ThreadedMap["close"];
}

/** The part of a world's source that comes from the map's file. */
export function mapPartOf(
  { grid, cave, tiles, info }: OpenedMap,
): Pick<WorldSource, "grid" | "cave" | "tiles" | "fileSize"> {
  return { grid, cave, tiles, fileSize: [info.width, info.height] };
}

/** The source of a map, with the layers that a command line asks for. `close` ends both their threads. */
export async function layered(
  invocation: Invocation,
  map: ThreadedMap,
  rest: Pick<WorldSource, "images" | "overlays" | "options">,
  start?: LayerRequest["start"],
): Promise<WithLayers> {
  const request = { ...invocation.options, reading: sourceOptionsOf(invocation), start };
  const { close: closeMap, geo } = map;
  const { close, ...result } = await withLayers({ ...mapPartOf(map), ...rest }, geo, request);
  return { ...result, close: () => [close, closeMap].forEach((end) => end?.()) };
}

/** Says what keeps away the trees that were asked for. A cave has a note of its own. */
function treeNotes({ options, images, drape, viewer, cave }: WorldSource): string[] {
  const { palette = "natural" } = options;
  const causes = Object.entries({
    "--palette": palette !== "natural",
    "--slope-classes": options.slopeClasses,
    "--viewshed": viewer,
    "--drape": drape && options.opacity !== 0,
    "--texture": images.texture,
    "--quality plain": options.quality === "plain",
  }).filter(([, holds]) => holds).map(([flag]) => flag).join(" or ");
  return causes && !cave
    ? [`Trees stand only on the natural cover, and are not drawn with ${causes}.`]
    : [];
}

interface MapLoading {
  /** The map, if that is on its way already. */
  readonly opening?: Promise<ThreadedMap>;
  /** May put a part of the map in its place, before anything is laid on it. */
  readonly narrow?: (map: ThreadedMap) => Promise<ThreadedMap>;
}

export async function loadScene(
  invocation: Invocation,
  { opening, narrow }: MapLoading = {},
): Promise<Scene> {
  const { options, given } = invocation;
  const typed = Object.fromEntries(Object.entries(options).filter(([key]) => given.has(key)));
  const builtIn = invocation.maps.length === 0
    ? builtInScene(options.cave ? "cave" : "valley", typed)
    : null;
  const maps = builtIn ? [builtIn.file] : invocation.maps;
  const settled = { ...options, ...builtIn?.options };
  const [map, images] = await Promise.all([
    (opening ?? openShowingProgress(maps, sourceOptionsOf(invocation))).then(narrow),
    loadSceneImages(valuesOf(PICTURES, options), Boolean(options.cave)),
  ]);
  const placed = await placeOverlays(invocation.overlays, {
    ...map,
    slopeClasses: options.slopeClasses,
  });
  const { overlays } = placed, route = invocation.overlays?.route;
  // On a map in tiles, the picture would have to wait for all the finest ones along the route.
  const totals = route && !map.tiles
    ? await (await import("./route.ts")).routeNotes(route, map, settled)
    : [];
  const explore = await exploreOptionsOf(settled, map.geo, placed, invocation.framesOverlays);
  const [col, row] = explore.path?.keys[0].camera ?? explore.camera ?? explore.goto ?? [];
  const sceneOptions = valuesOf({ ...WORLD, ...LOOK }, settled);
  const { source, notes, close, pinned } = await layered(
    invocation,
    map,
    { images, overlays, options: sceneOptions },
    col === undefined ? undefined : [col, row!],
  );
  return {
    source,
    explore: { ...explore, home: builtIn?.camera, record: options.record !== undefined },
    title: titleOf(maps),
    close,
    pinned: map.crop ? { ...pinned, crop: map.crop } : pinned,
    geo: map.geo,
    notes: [
      ...map.info.notes,
      ...placed.notes,
      ...totals,
      ...notes,
      ...typed.trees ? treeNotes(source) : [],
    ],
  };
}
