// Lays a drape on a map.

import type { CellArea, Image, Region } from "../../core/grid.ts";
import type { Drape } from "../../core/layers.ts";
import { sharedFloats } from "../../core/memory.ts";
import type { Georeference } from "../../geo/georeference.ts";
import { LARGEST_SURFACE } from "../../scene/light/lighting.ts";
import { type DrapeOptions, openDrape } from "../../sources/drape/open.ts";
import { type DrapedMap, drapeOfRaster, rasterOfImage } from "../../sources/drape/picture.ts";
import { tilesOfGrid } from "../../sources/grid_tiles.ts";
import { openDrapeInThread, type ThreadedDrape } from "../../sources/thread/client.ts";
import { heightMapping, measureTerrain } from "../../terrain/measure/measure.ts";
import type { WorldSource } from "../../terrain/source.ts";

/** An image in memory, and where its file said that it lies. */
export interface DrapedImage {
  readonly image: Image;
  readonly geo?: Georeference;
}

export interface Layered {
  readonly source: WorldSource;
  /** What was guessed. */
  readonly notes: readonly string[];
  /** Ends the thread that reads a drape's tiles, if there is one. */
  readonly close?: () => void;
}

/** One surface may lose this much of a drape's sharpness before chunks take over. */
const SLACK = 1.25;

function edgesOf({ left, top, width, height }: Region): CellArea {
  return {
    west: left - 0.5,
    east: left + width - 0.5,
    north: top - 0.5,
    south: top + height - 0.5,
  };
}

/** A tile set goes round the world, so a picture without coordinates covers the part in focus. */
function groundOf({ grid, tiles, fileSize }: WorldSource, geo: Georeference | null): DrapedMap {
  const file = edgesOf({ left: 0, top: 0, width: fileSize[0], height: fileSize[1] });
  if (tiles) {
    const focus = edgesOf(tiles.facts.focus);
    return tiles.facts.wraps
      ? { geo, area: file, whole: focus }
      : { geo, area: focus, whole: file };
  }
  const [width, height] = [grid.width, grid.height].map((side) => (side - 1) * grid.stride + 1);
  return { geo, area: edgesOf({ left: grid.col0, top: grid.row0, width, height }), whole: file };
}

function isTooFine({ grid }: WorldSource, { density: [across, down] }: Drape): boolean {
  return Math.max(grid.width * across, grid.height * down) * grid.stride > LARGEST_SURFACE * SLACK;
}

/** The same map in tiles. Chunks don't look for outliers, so those are taken out here. */
function inTiles(source: WorldSource, geo: Georeference | null, notes: string[]): WorldSource {
  const { voids, ...options } = source.options,
    [scale, offset] = heightMapping(source.grid, options);
  const unscaled = { ...source, options: { ...options, voids: voids ?? "open" } };
  const { heights, width } = measureTerrain(unscaled, notes), values = sharedFloats(heights.length);
  for (let at = 0; at < values.length; at++) values[at] = (heights[at] - offset) / (scale || 1);
  const grid = { ...source.grid, values, width, height: values.length / width };
  return {
    ...source,
    grid,
    // A viewshed keeps the whole grid, with its voids filled as they would have been.
    viewer: source.viewer && { ...source.viewer, surroundings: [measureTerrain(source, [])] },
    tiles: tilesOfGrid(grid, source.fileSize, geo),
    options: voids === "open" ? source.options : options,
  };
}

/**
 * The source with a drape in place of any that it had: a file, a tile set or an image. With
 * `hurried` it is read in another thread, so that keys never wait. Rejects with an `InputError`.
 */
export async function withDrape(
  source: WorldSource,
  geo: Georeference | null,
  given: string | DrapedImage,
  { hurried, cache, offline }: DrapeOptions & { readonly hurried?: boolean } = {},
): Promise<Layered> {
  const ground = groundOf(source, geo);
  const { drape, imagery, close, ...opened }: ThreadedDrape = typeof given === "string"
    ? await (hurried ? openDrapeInThread : openDrape)(given, ground, { cache, offline })
    : await drapeOfRaster(rasterOfImage(given.image, given.geo), "Drape", ground);
  const notes = [...opened.notes];
  const wantsChunks = !source.tiles && !source.cave && (imagery || isTooFine(source, drape));
  if (wantsChunks && source.grid.stride > 1) {
    notes.push(`--max-size ${imagery ? "hides a draped tile set" : "thins the drape too"}.`);
  }
  const map = wantsChunks && source.grid.stride === 1 ? inTiles(source, geo, notes) : source;
  return { source: { ...map, drape, tiles: map.tiles && { ...map.tiles, imagery } }, notes, close };
}
