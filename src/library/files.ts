import type { HeightGrid } from "../core/grid.ts";
import * as formats from "../formats/load.ts";
import type { Georeference } from "../geo/georeference.ts";
import { type MapOptions, READING } from "../options/reading.ts";
import { checkOptions, type Checks, checksOf } from "./checks.ts";
import { pathOf } from "./images.ts";

/** A heightmap or an elevation model, read from a file. */
export interface HeightMap {
  /** The ground, or a cave's floor. */
  readonly grid: HeightGrid;
  /** A cave's other two surfaces, sample for sample with `grid`. */
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  /** What the file holds, and what was guessed. */
  readonly info: formats.MapInfo;
}

const CHECKS: Checks = { ...checksOf(READING), onProgress: null };

/** Where the maps that were read lie. It is no part of a map's promised shape. */
const georeferences = new WeakMap<HeightGrid, Georeference | null>();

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
export async function loadMap(file: string | URL, options: MapOptions = {}): Promise<HeightMap> {
  checkOptions(options, CHECKS);
  const { grid, cave, info, geo } = await formats.loadMap(pathOf(file), options);
  georeferences.set(grid, geo);
  return cave ? { grid, cave, info } : { grid, info };
}
