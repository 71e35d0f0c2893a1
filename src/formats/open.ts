import { InputError } from "../math/errors.ts";
import { tame } from "./advice.ts";
import type { MapOptions } from "./options.ts";
import type { Raster } from "./raster.ts";
import { head, latin, type Source, withFile } from "./source.ts";

async function openRaster(source: Source, _options: MapOptions): Promise<Raster> {
  if (source.size === 0) throw new InputError("the file is empty. Copy or export it again.");
  const start = latin(head(source, 16));
  if (start.startsWith("\x89PNG")) return (await import("./png.ts")).openPng(source);
  if (start.startsWith("BM")) return (await import("./bmp.ts")).openBmp(source);
  throw new InputError("this is not a PNG or BMP picture.");
}

/** Keeps the file at `path` open as a raster while `use` runs, and names it in any complaint. */
export async function withRaster<T>(
  path: string,
  options: MapOptions,
  use: (raster: Raster) => Promise<T>,
): Promise<T> {
  try {
    return await withFile(path, async (file: Source) => use(await openRaster(file, options)));
  } catch (error) {
    if (error instanceof InputError) error.message = `${tame(path)}: ${error.message}`;
    throw error;
  }
}
