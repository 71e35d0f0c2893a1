// The usual case, one file that fits in memory, for which no other part of this folder is loaded.
import { withFile } from "../formats/bytes/disk.ts";
import type { Raster } from "../formats/bytes/raster.ts";
import { chooseArea, type LoadedMap, mapOf } from "../formats/load.ts";
import { withRaster } from "../formats/open.ts";
import { mapsAmong } from "../formats/sidecars/names.ts";
import { DEFAULT_MAX_SIZE, type MapOptions } from "../options/reading.ts";
import { isReadableFile } from "../platform/files.ts";
import { oneFileOf } from "./names.ts";

async function holdsSeveralMaps(zip: string): Promise<boolean> {
  const { listZip } = await import("../formats/archive/zip.ts");
  // Whatever is wrong with it is said when it is read as one map.
  const members = await withFile(zip, listZip).catch(() => []);
  return mapsAmong(members.map(({ path }): string => path)).length > 1;
}

/** The path of the one raster file that `maps` names; null if they name anything else. */
export async function plainFileOf(
  maps: readonly string[],
  options: MapOptions,
): Promise<string | null> {
  const name = oneFileOf(maps, options.earth);
  return name && /\.zip$/i.test(name) && await holdsSeveralMaps(name) ? null : name;
}

/** The map, if it is one file that is to be held whole or thinned; null if it needs more. */
export async function openPlainFile(
  maps: readonly string[],
  options: MapOptions,
): Promise<LoadedMap | null> {
  const path = await plainFileOf(maps, options);
  if (path === null) return null;
  const tooLarge = new RangeError("It is too large to hold.");
  const onSize = (size: Pick<Raster, "width" | "height">): void => {
    const { width, height } = chooseArea(size, options);
    // A pipe can't be read again, and a cave's three surfaces have no tiles.
    const held = Math.max(width, height) <= DEFAULT_MAX_SIZE || options.maxSize !== undefined ||
      options.cave || !isReadableFile(path);
    if (!held) throw tooLarge;
  };
  try {
    return await withRaster(path, { ...options, onSize }, (raster: Raster): Promise<LoadedMap> => {
      onSize(raster);
      return mapOf(raster, options);
    });
  } catch (error) {
    if (error === tooLarge) return null;
    throw error;
  }
}
