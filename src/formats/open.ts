// deno-lint-ignore-file no-control-regex -- signatures are made of control characters
import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { withFile } from "./bytes/disk.ts";
import { unsupported } from "./bytes/errors.ts";
import { CHANNELS, type MapOptions } from "../options/reading.ts";
import { describe } from "./describe.ts";
import { readSidecars, type Sidecars } from "./sidecars/sidecars.ts";
import type { Raster, StoredRaster } from "./bytes/raster.ts";
import { head, latin, type Source } from "./bytes/source.ts";

/** A map's options, or "picture" where the file is wanted for its colours. */
export type Purpose = MapOptions | "picture";

const RAW_NAME = /\.(raw|r8|r16|r32|f32|bin|bytes|data?)$/i;
/** A zip that holds a gzip file is as deep as people nest them. */
const MOST_WRAPPINGS = 2;

/** Formats that GDAL converts, by how they start or are named. */
const CONVERTIBLE: readonly [string, RegExp][] = [
  ["OpenEXR (.exr)", /^v\/1\x01|\.exr$/i],
  ["NetCDF or HDF", /^(CDF[\x01\x02\x05]|\x89HDF|\x0e\x03\x13\x01)/],
  ["ERDAS Imagine", /^EHFA_HEADER_TAG/],
  ["JPEG 2000", /^\0\0\0\x0cjP/],
  ["GIF", /^GIF8[79]a/],
  ["DTED", /^UHL1/],
  ["a GeoPackage or MBTiles database", /^SQLite format 3/],
  ["a Surfer grid", /^DS(AA|BB|RB)/],
  ["a Terragen terrain", /^TERRAGEN/],
  ["a GRASS ASCII grid", /^north:/i],
  ["a GDAL virtual raster", /^<VRTDataset/],
  ["a list of XYZ points", /\.xyz$/i],
  ["an ESRI binary grid", /\.(adf|bil|flt)$/i],
];

/** Other things that are handed over as maps, and what to do instead. */
const MISTAKEN: readonly [RegExp, string][] = [
  [
    /^(7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|.{257}ustar)/s,
    "only .gz and .zip archives are read. Unpack this one first.",
  ],
  [/^(\xff\xfe(.\0){4}|\xfe\xff(\0.){4})/s, "this is UTF-16 text. Save it as UTF-8 or ASCII."],
  [/^version https:\/\/git-lfs/, "this is a Git LFS pointer, not the map. Run: git lfs pull"],
  [/^\s*<(!doctype html|html)/i, "this is a web page, not a map. Download the file again."],
  [/^LASF/, "this is a point cloud. Make a GeoTIFF of it first, as PDAL's writers.gdal does."],
];

async function unwrap(file: Source): Promise<Source> {
  let source = file;
  for (let depth = 0; depth < MOST_WRAPPINGS; depth++) {
    const start = latin(head(source, 4));
    const gzip = start.startsWith("\x1f\x8b\x08");
    if (!gzip && start !== "PK\x03\x04" && start !== "PK\x05\x06") break;
    source = gzip
      ? await (await import("./archive/gzip.ts")).gunzip(source)
      : await (await import("./archive/zip.ts")).unzip(source);
  }
  return source;
}

/** Opens the formats that have a signature. Each reader is loaded only when it is needed. */
async function openByContent(
  source: Source,
  start: string,
  purpose: Purpose,
  sidecars: Sidecars,
): Promise<StoredRaster | null> {
  if (start.startsWith("\x89PNG")) return (await import("./image/png.ts")).openPng(source);
  if (/^BM.{12}[\x0c-\x7c]\0\0\0/s.test(start)) {
    return (await import("./image/bmp.ts")).openBmp(source);
  }
  if (/^(II[*+]\0|MM\0[*+])/.test(start)) {
    const asPicture = purpose === "picture";
    return (await import("./tiff/tiff.ts")).openTiff(
      source,
      asPicture ? {} : purpose,
      asPicture,
      sidecars,
    );
  }
  if (/^(\xff\xd8\xff[\xc0-\xfe]|RIFF.{4}WEBP)/s.test(start)) {
    const { openWithSkia, inspectJpeg, inspectWebp } = await import("./image/skia.ts");
    return openWithSkia(source, start.startsWith("RIFF") ? inspectWebp : inspectJpeg);
  }
  if (/^(\xef\xbb\xbf)?\s*P[2356](\s+[\d#]|#)/i.test(start)) {
    return (await import("./image/pgm.ts")).openPgm(source);
  }
  if (/\bn(cols|rows)\b/i.test(start)) {
    return (await import("./dem/ascii_grid.ts")).openAsciiGrid(source);
  }
  // No signature, but its pattern and reference system are numbers at fixed places.
  if (/^.{150} {5}[14] {4}[ \d-]\d/s.test(start)) {
    return (await import("./dem/usgs_dem.ts")).openUsgsDem(source);
  }
  return null;
}

async function openStored(
  source: Source,
  purpose: Purpose,
  sidecars: Sidecars,
): Promise<StoredRaster> {
  if (source.size === 0) throw new InputError("the file is empty. Copy or export it again.");
  const options = purpose === "picture" ? {} : purpose, start = latin(head(source, 1024));
  const raster = options.raw ? null : await openByContent(source, start, purpose, sidecars);
  if (raster) return raster;
  if (options.raw || options.rawType) {
    return (await import("./dem/raw.ts")).openRaw(source, options);
  }
  for (const [pattern, advice] of MISTAKEN) if (pattern.test(start)) throw new InputError(advice);
  for (const [format, pattern] of CONVERTIBLE) {
    if (pattern.test(`${start}/${source.name}`)) throw unsupported(source, format);
  }
  if (/\.hgt$/i.test(source.name)) return (await import("./dem/hgt.ts")).openHgt(source);
  if (RAW_NAME.test(source.name)) return (await import("./dem/raw.ts")).openRaw(source, options);
  throw new InputError(
    "this is not a PNG, BMP, JPEG, WebP, PGM, GeoTIFF, HGT, ASCII grid or USGS DEM, or its " +
      "header is damaged." +
      (purpose === "picture" ? "" : "\nIf it has no header, give --raw WxH and --raw-type."),
  );
}

/** Opens `file`, or the map packed in it, as a raster that lasts while `use` runs. */
export async function withRasterIn<T>(
  file: Source,
  purpose: Purpose,
  use: (raster: Raster) => Promise<T>,
): Promise<T> {
  const source = await unwrap(file), asPicture = purpose === "picture", found: string[] = [];
  const { channel = "r", nodata } = asPicture ? {} : purpose;
  const sidecars = await readSidecars(source, CHANNELS.indexOf(channel), found);
  const stored = await openStored(source, purpose, sidecars), notes = stored.notes ?? [];
  notes.push(...found);
  return await use(await describe(source, stored, sidecars, { asPicture, nodata }, notes));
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
    if (error instanceof InputError) error.message = `${printable(path)}: ${error.message}`;
    throw error;
  }
}
