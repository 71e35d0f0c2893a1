// deno-lint-ignore-file no-control-regex -- signatures are made of control characters
// Tells a file's format and hands it to that format's reader, which is loaded only then.
import { InputError } from "../core/errors.ts";
import type { MapOptions } from "../options/reading.ts";
import { Unsupported } from "./bytes/errors.ts";
import type { StoredRaster } from "./bytes/raster.ts";
import { head, latin, type Source } from "./bytes/source.ts";
import type { Sidecars } from "./sidecars/sidecars.ts";

/** A map's options, or "picture" where the file is wanted for its colours. */
export type Purpose =
  | "picture"
  | MapOptions & {
    /** Told a size before the costly conversion of a file, which it may forestall by throwing. */
    readonly onSize?: (size: { width: number; height: number }) => void;
  };

export const TIFF_SIGNATURE = /^(II[*+]\0|MM\0[*+])/;
const RAW_NAME = /\.(raw|r8|r16|r32|f32|bin|bytes|data?)$/i;
const TABLE_NAME = /\.(xyz|csv|tsv|txt|asc|dat|pts)$|^[^.]*$/i;
const SIGNATURE_BYTES = 1024;
const TABLE_BYTES = 4096;

/** Formats that GDAL reads, by how they start or are named. It is asked about unknown ones too. */
const LONG_TAIL: readonly [string, RegExp][] = [
  ["NetCDF or HDF", /^(CDF[\x01\x02\x05]|\x89HDF|\x0e\x03\x13\x01)/],
  ["ERDAS Imagine", /^EHFA_HEADER_TAG/],
  ["JPEG 2000", /^\0\0\0\x0cjP/],
  ["GIF", /^GIF8[79]a/],
  ["a GeoPackage", /^SQLite format 3/],
  ["a Surfer grid", /^DS(AA|BB|RB)/],
  ["a Terragen terrain", /^TERRAGEN/],
  ["a planetary image", /^(PDS_VERSION_ID|Object = IsisCube|LBLSIZE=)/],
  ["a ZMap grid", /^(?:!.*[\r\n]+)*@.*,\s*GRID\s*,/],
  ["an ArcInfo binary grid", /\.adf$/i],
];

/** Other things that are handed over as maps, and what to do instead. */
const MISTAKEN: readonly [RegExp, string][] = [
  [
    /^(7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|.{257}ustar)/s,
    "only .gz and .zip archives are read. Unpack this one first.",
  ],
  [/^version https:\/\/git-lfs/, "this is a Git LFS pointer, not the map. Run: git lfs pull"],
  [/^\s*<(!doctype html|html)/i, "this is a web page, not a map. Download the file again."],
  [/^LASF/, "this is a point cloud. Make a GeoTIFF of it first, as PDAL's writers.gdal does."],
  [/^\s*<VRTDataset/, "this is a list of other files, and can't be read here. Name one of them."],
];

/** Opens the formats that have a signature. */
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
  if (TIFF_SIGNATURE.test(start)) {
    const asPicture = purpose === "picture", { openTiff } = await import("./tiff/tiff.ts");
    return openTiff(source, asPicture ? {} : purpose, asPicture, sidecars);
  }
  if (/^(\xff\xd8\xff[\xc0-\xfe]|RIFF.{4}WEBP)/s.test(start)) {
    const { openWithSkia, inspectJpeg, inspectWebp } = await import("./image/skia.ts");
    return openWithSkia(source, start.startsWith("RIFF") ? inspectWebp : inspectJpeg);
  }
  if (start.startsWith("v/1\x01")) return (await import("./image/exr.ts")).openExr(source);
  if (/^((VOL|HDR)1.{76}){0,2}UHL1/s.test(start)) {
    return (await import("./dem/dted.ts")).openDted(source);
  }
  if (/^(\xef\xbb\xbf)?\s*P[2356](\s+[\d#]|#)/i.test(start)) {
    return (await import("./image/pgm.ts")).openPgm(source);
  }
  // The headers of R's rasters and of geoid models have these words too.
  if (/\bn(cols|rows)\b/i.test(start) && !/\[georeference\]|begin_of_head/.test(start)) {
    return (await import("./dem/ascii_grid.ts")).openEsriGrid(source);
  }
  if (/\bnorth\s*:.*\brows\s*:|\brows\s*:.*\bnorth\s*:/is.test(start)) {
    return (await import("./dem/ascii_grid.ts")).openGrassGrid(source);
  }
  // No signature, but its pattern and reference system are numbers at fixed places.
  if (/^.{150} {5}[14] {4}[ \d-]\d/s.test(start) && !/\.xyz$/i.test(source.name)) {
    return (await import("./dem/usgs_dem.ts")).openUsgsDem(source);
  }
  return null;
}

/** Opens the formats that have none. */
async function openByName(source: Source, options: MapOptions): Promise<StoredRaster | null> {
  const { name } = source,
    labelled = await (await import("./dem/labelled.ts")).openLabelled(source);
  if (labelled) return labelled;
  if (/\.(bil|bip|bsq|flt)$/i.test(name)) {
    throw new InputError(
      "the .hdr file that describes it is missing. Put it beside it, or give --raw WxH and --raw-type.",
    );
  }
  if (/\.hgt$/i.test(name)) return (await import("./dem/hgt.ts")).openHgt(source);
  const table = TABLE_NAME.test(name) &&
    (await import("./dem/points.ts")).startsWithPoints(latin(head(source, TABLE_BYTES)));
  if (table || /\.(xyz|[ct]sv)$/i.test(name)) return (await import("./dem/xyz.ts")).openXyz(source);
  return RAW_NAME.test(name) ? (await import("./dem/raw.ts")).openRaw(source, options) : null;
}

/** The file as its own format describes it; null if it is of no format that is known here. */
export async function openStored(
  source: Source,
  purpose: Purpose,
  sidecars: Sidecars,
): Promise<StoredRaster | null> {
  if (source.size === 0) throw new InputError("the file is empty. Copy or export it again.");
  if (/\.(hdr|prj|aux\.xml|wld|(tf|pg|jg|bl)w)$/i.test(source.name)) {
    throw new InputError(
      "this file only describes a map. Name the one beside it that holds the cells.",
    );
  }
  const options = purpose === "picture" ? {} : purpose,
    start = latin(head(source, SIGNATURE_BYTES));
  const raster = options.raw ? null : await openByContent(source, start, purpose, sidecars);
  if (raster) return raster;
  if (options.raw || options.rawType) {
    return (await import("./dem/raw.ts")).openRaw(source, options);
  }
  for (const [pattern, advice] of MISTAKEN) if (pattern.test(start)) throw new InputError(advice);
  for (const [format, pattern] of LONG_TAIL) {
    if (pattern.test(`${start}/${source.name}`)) throw new Unsupported(source, format);
  }
  return await openByName(source, options);
}
