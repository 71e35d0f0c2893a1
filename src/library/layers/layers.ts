// Places a drape, the real sun and a viewshed on a map. What each needs is loaded only if it is asked for.

import type { Georeference } from "../../geo/georeference.ts";
import { cellOfPlace } from "../../geo/place.ts";
import { type LayerOptions, LAYERS } from "../../options/layers.ts";
import { parsePlace } from "../../options/places.ts";
import { describeClasses } from "../../scene/bake/tints.ts";
import { type Cell, readSurroundings } from "../../terrain/sight/surroundings.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { DrapedImage, Layered, withDrape } from "./drape.ts";

export interface LayerRequest extends Omit<LayerOptions, "drape"> {
  readonly drape?: string | DrapedImage;
  readonly reading?: Parameters<typeof withDrape>[3];
  /** Where the camera starts. A map that goes round the world has the sun of that place. */
  readonly start?: Cell;
}

export interface WithLayers extends Layered {
  /** The options that give the same layers wherever the camera starts. */
  readonly pinned?: Pick<LayerOptions, "sunAt">;
}

/** A viewshed in tiles is exact this many samples out, and half as fine at each doubling. */
const REACH_IN_FILES = 1024, REACH_IN_TILE_SETS = 384;

function middleOf({ grid, tiles }: Pick<WorldSource, "grid" | "tiles">): Cell {
  const { col0, row0, width, height, stride } = grid, focus = tiles?.facts.focus;
  return focus
    ? [focus.left + (focus.width - 1) / 2, focus.top + (focus.height - 1) / 2]
    : [col0 + (width - 1) / 2 * stride, row0 + (height - 1) / 2 * stride];
}

/** The source with the viewer that a world's viewshed is to be taken from. */
export async function withViewer(
  source: WorldSource,
  geo: Georeference | null,
  options: Pick<LayerOptions, "viewshed" | "viewshedHeight">,
): Promise<WorldSource> {
  const cell = await cellOfPlace(parsePlace(options.viewshed, "geo")!, geo), { tiles } = source;
  const reach = tiles?.facts.wraps ? REACH_IN_TILE_SETS : REACH_IN_FILES;
  const surroundings = tiles && await readSurroundings(source, cell, reach);
  const height = options.viewshedHeight ?? LAYERS.viewshedHeight.default;
  return { ...source, viewer: { cell, height, surroundings } };
}

/** Rejects with an `InputError` for whatever can't be placed. */
export async function withLayers(
  map: WorldSource,
  geo: Georeference | null,
  request: LayerRequest,
): Promise<WithLayers> {
  const { date, viewshed, drape, reading, start } = request, notes: string[] = [];
  let source = viewshed === undefined ? map : await withViewer(map, geo, request);
  let pinned: WithLayers["pinned"];
  if (date !== undefined) {
    const { findSun } = await import("./sun.ts"), { sunThrough } = await import("../../geo/sun.ts");
    const endless = map.tiles?.facts.wraps;
    const { place, day, north, note } = await findSun(
      request,
      geo,
      endless && start || middleOf(map),
    );
    source = { ...source, sun: { positions: sunThrough(day, place), north } };
    notes.push(
      map.options.time === undefined ? `${note} It is noon; --time HH:MM sets the hour.` : note,
    );
    if (endless) pinned = { sunAt: `geo:${place}` };
  }
  const draped = drape === undefined
    ? { source, notes: [] }
    : await (await import("./drape.ts")).withDrape(source, geo, drape, reading);
  const slopeClasses = source.cave ? undefined : source.options.slopeClasses;
  if (slopeClasses) notes.push(describeClasses(slopeClasses));
  if (slopeClasses && (draped.source.tiles || source.grid.stride > 1)) {
    const which = draped.source.tiles ? "Far slopes" : "Slopes";
    notes.push(`${which} are taken from thinned heights, and look gentler than they are.`);
  }
  return { ...draped, notes: [...draped.notes, ...notes], pinned };
}
