import { InputError, located } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { CHANNELS } from "../options/reading.ts";
import { withFile } from "./bytes/disk.ts";
import { Unsupported } from "./bytes/errors.ts";
import type { Raster } from "./bytes/raster.ts";
import { head, latin, type Source } from "./bytes/source.ts";
import { describe } from "./describe.ts";
import type { Converted } from "./gdal.ts";
import { openStored, type Purpose } from "./identify.ts";
import { readSidecars } from "./sidecars/sidecars.ts";

/** A zip that holds a gzip file is as deep as people nest them. */
const MOST_WRAPPINGS = 2;
const UTF16_TEXT = /^(\xff\xfe(.\0){4}|\xfe\xff(\0.){4})/s;
/** A file of such a name that isn't recognised is damaged, and GDAL would make no more of it. */
const OWN_NAME = /\.(png|bmp|jpe?g|webp|p[gp]m|tiff?|exr|dt[012]|asc|gz|zip)$/i;

/** What is inside a gzip file or a zip, and as UTF-8 if it is text. */
async function unwrap(file: Source, purpose: Purpose): Promise<Source> {
  let source = file;
  for (let depth = 0; depth < MOST_WRAPPINGS; depth++) {
    const start = latin(head(source, 4));
    const gzip = start.startsWith("\x1f\x8b\x08");
    if (!gzip && start !== "PK\x03\x04" && start !== "PK\x05\x06") break;
    source = gzip
      ? await (await import("./archive/gzip.ts")).gunzip(source)
      : await (await import("./archive/zip.ts")).unzip(source);
  }
  const raw = purpose !== "picture" && (purpose.raw || purpose.rawType);
  if (raw || !UTF16_TEXT.test(latin(head(source, 10)))) return source;
  return (await import("./bytes/text.ts")).asUtf8(source);
}

/** The raster in a file that is not packed; null if its format isn't known here. */
async function openRaster(source: Source, purpose: Purpose): Promise<Raster | null> {
  const asPicture = purpose === "picture", { channel = "r", nodata } = asPicture ? {} : purpose;
  const found: string[] = [],
    sidecars = await readSidecars(source, CHANNELS.indexOf(channel), found);
  const stored = await openStored(source, purpose, sidecars), notes = stored?.notes ?? [];
  notes.push(...found);
  return stored && await describe(source, stored, sidecars, { asPicture, nodata }, notes);
}

function unknownFormat(purpose: Purpose, more: string = ""): InputError {
  return new InputError(
    `this is not a PNG, BMP, JPEG, WebP, PGM, EXR, GeoTIFF or elevation grid, or its header is damaged.${more}` +
      (purpose === "picture" ? "" : "\nIf it has no header, give --raw WxH and --raw-type."),
  );
}

/** Hands a file that can't be read here to GDAL. `lack` says what is missing, if that is known. */
async function withGdalRaster<T>(
  source: Source,
  purpose: Purpose,
  lack: Unsupported | null,
  use: (raster: Raster) => Promise<T>,
): Promise<T> {
  const { gdalObstacle, withConverted } = await import("./gdal.ts");
  function refuse(reason: InputError | null): InputError {
    if (!lack) {
      return unknownFormat(
        purpose,
        reason ? "" : ` Other formats need GDAL, which ${gdalObstacle()}.`,
      );
    }
    if (reason) return new InputError(`${lack.feature} is left to GDAL, and ${reason.message}`);
    return new InputError(
      `${lack.feature} needs GDAL, which ${gdalObstacle()}. Or convert the file where it is:\n${lack.command}`,
    );
  }
  async function useCopy({ source: copy, format, notes }: Converted): Promise<T> {
    const raster = await openRaster(copy, purpose).catch((error: unknown): never => {
      throw error instanceof Unsupported ? lack ?? new Unsupported(source, error.feature) : error;
    });
    // The copy is made anew at each opening, so no part of it is cheap to come back for.
    return await use({
      ...raster!,
      format,
      tiled: false,
      notes: [...notes, ...raster!.notes ?? []],
    });
  }
  const onSize = purpose === "picture" ? undefined : purpose.onSize;
  return await withConverted(source, useCopy, refuse, onSize);
}

/** Opens `file`, or the map packed in it, as a raster that lasts while `use` runs. */
export async function withRasterIn<T>(
  file: Source,
  purpose: Purpose,
  use: (raster: Raster) => Promise<T>,
): Promise<T> {
  const source = await unwrap(file, purpose);
  const opened = await openRaster(source, purpose).catch((error: unknown): Unsupported => {
    if (error instanceof Unsupported) return error;
    throw error;
  });
  if (opened && !(opened instanceof Unsupported)) return await use(opened);
  if (!opened && OWN_NAME.test(source.name)) throw unknownFormat(purpose);
  return await withGdalRaster(source, purpose, opened, use);
}

/** Keeps the file at `path` open as a raster while `use` runs, and names it in any complaint. */
export async function withRaster<T>(
  path: string,
  purpose: Purpose,
  use: (raster: Raster) => Promise<T>,
): Promise<T> {
  try {
    return await withFile(path, (file: Source): Promise<T> => withRasterIn(file, purpose, use));
  } catch (error) {
    throw located(error, printable(path));
  }
}
