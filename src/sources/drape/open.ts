// Opens whatever is named as a drape.
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { printable } from "../../core/text.ts";
import type { Block, Raster } from "../../formats/bytes/raster.ts";
import { scan } from "../../formats/bytes/scan.ts";
import { baseName } from "../../formats/bytes/source.ts";
import { withRaster } from "../../formats/open.ts";
import type { MapOptions } from "../../options/reading.ts";
import { overlap, squaresIn } from "../../terrain/pyramid/regions.ts";
import type { MapFile } from "../mosaic/files.ts";
import { isOneFile, isVrt } from "../names.ts";
import { naming } from "../naming.ts";
import { type DrapedMap, drapeOfRaster, type OpenedDrape } from "./picture.ts";

export type DrapeOptions = Pick<MapOptions, "cache" | "offline">;

/** A file on a server is fetched in squares of this many pixels. */
const FETCHED_SIDE = 1024;

/** A raster whose blocks wait for their bytes. */
function fetched(raster: Raster, file: MapFile): Raster {
  const { bands, overviews } = raster;
  async function read(part: Region): Promise<Block> {
    const samples = new Float32Array(part.width * part.height * bands);
    await scan(raster, part, (from, start, count, col, row): void => {
      const to = ((row - part.top) * part.width + col - part.left) * bands;
      samples.set(from.subarray(start, start + count * bands), to);
    });
    return { ...part, samples };
  }
  async function* blocks(area: Region): AsyncGenerator<Block> {
    for (const square of squaresIn(area, FETCHED_SIDE)) {
      yield await file.fetching!(() => read(overlap(square, area)!));
    }
  }
  const reduced = async (): Promise<Raster[]> =>
    (await file.fetching!(overviews!)).map((level: Raster): Raster => fetched(level, file));
  return raster.tiled ? { ...raster, blocks, overviews: overviews && reduced } : raster;
}

/** Rejects with an `InputError` that names the drape. */
export async function openDrape(
  name: string,
  map: DrapedMap,
  options: DrapeOptions,
): Promise<OpenedDrape> {
  const use = (raster: Raster): Promise<OpenedDrape> =>
    drapeOfRaster(raster, printable(baseName(name)), map);
  if (isVrt(name)) {
    throw new InputError(
      `${
        printable(name)
      }: a drape is one file or a tile set. gdal_translate makes a GeoTIFF of this list.`,
    );
  }
  if (isOneFile(name)) return await withRaster(name, "picture", use);

  const { networkOf, openName, shownName } = await import("../open.ts");
  const opened = await openName(name, networkOf(options), "picture");
  return await naming(shownName(name), async (): Promise<OpenedDrape> => {
    if (typeof opened === "string") {
      throw new InputError(
        "this folder holds no Z/X/Y tiles. A drape is one file or a tile set; gdal_merge.py joins files.",
      );
    }
    if (!("open" in opened)) {
      return await (await import("./tile_set.ts")).drapeOfTileSet(opened, map);
    }
    return await opened.fetching!(() => opened.open((raster) => use(fetched(raster, opened))));
  });
}
