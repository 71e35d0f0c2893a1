import type { HeightGrid } from "../core/grid.ts";
import { loadMap as loadFile, type MapInfo } from "../formats/load.ts";
import type { Georeference } from "../geo/georeference.ts";
import { type MapOptions, READING } from "../options/reading.ts";
import { isReadableFile } from "../platform/files.ts";
import { isUrl } from "../sources/names.ts";
import { plainFileOf } from "../sources/plain_file.ts";
import type { OpenedMap } from "../sources/tiled_map.ts";
import { checkOptions, type Checks, checksOf } from "./checks.ts";
import { pathOf } from "./images.ts";

/** A heightmap or an elevation model, read from a file. */
export interface HeightMap {
  /** The ground, or a cave's floor. Of a map too large to hold, a coarse copy. */
  readonly grid: HeightGrid;
  /** A cave's other two surfaces, sample for sample with `grid`. */
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  /** What the file holds, and what was guessed. */
  readonly info: MapInfo;
}

const CHECKS: Checks = { ...checksOf(READING), onProgress: null };

/** Where the maps that were read lie. It is no part of a map's promised shape. */
const georeferences = new WeakMap<HeightGrid, Georeference | null>();

/** How to get every cell of those that were too large to hold. */
const inFull = new WeakMap<HeightGrid, () => Promise<OpenedMap>>();

/** The overview and tiles to draw in place of a grid, if it is a large map's coarse copy. */
export async function tilesBehind(grid: HeightGrid): Promise<Pick<OpenedMap, "grid" | "tiles">> {
  const map = await inFull.get(grid)?.();
  if (!map) return { grid };
  georeferences.set(map.grid, map.geo);
  return { grid: map.grid, tiles: map.tiles };
}

/** A remote file's URL as text, or else a local one's path. */
export function pathOrUrlOf(file: string | URL): string {
  return isUrl(String(file)) ? String(file) : pathOf(file);
}

export function georeferenceOf(grid: HeightGrid): Georeference | null {
  return georeferences.get(grid) ?? null;
}

/**
 * Reads a map in any format that the `ridgewalk` command reads. Rejects with an `InputError` that
 * names the cause if the file is missing, damaged or unsupported.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadMap } from "@ridgewalk/ridgewalk";
 *
 * const path = await Deno.makeTempFile({ suffix: ".asc" });
 * const header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n";
 * await Deno.writeTextFile(path, header + "410 420 415\n400 440 405\n");
 * const map = await loadMap(path);
 * assert.equal(map.info.max, 440);
 * assert.equal(map.grid.values[1 * map.grid.width + 2], 405);
 * await Deno.remove(path);
 * ```
 */
export async function loadMap(
  file: string | URL | readonly (string | URL)[],
  options: MapOptions = {},
): Promise<HeightMap> {
  checkOptions(options, CHECKS);
  const names = [file].flat().map(pathOrUrlOf);
  if (names.length === 0) throw new RangeError("loadMap() needs at least one file.");
  const openOther = async (): Promise<OpenedMap> =>
    await (await import("../sources/open.ts")).openOtherMap(names, options);
  const path = await plainFileOf(names, options);
  const map: OpenedMap = path === null ? await openOther() : await loadFile(path, options);
  const { grid, cave, info, geo, tiles } = map;
  georeferences.set(grid, geo);
  // One large file is measured and thinned for the caller, and opened in full only to be drawn.
  const thinned = grid.stride > 1 && !cave && options.maxSize === undefined;
  if (tiles) inFull.set(grid, () => Promise.resolve(map));
  else if (thinned && path !== null && isReadableFile(path)) inFull.set(grid, openOther);
  return cave ? { grid, cave, info } : { grid, info };
}
