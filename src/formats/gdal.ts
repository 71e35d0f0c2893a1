// Has the user's own GDAL turn a file of a rarer format into a GeoTIFF.
import { join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { excerpt, oneLine } from "../core/text.ts";
import { isReadableFile } from "../platform/files.ts";
import { mayRun, type ProgramName, runProgram } from "../platform/programs/programs.ts";
import { withScratchFolder } from "../platform/scratch.ts";
import { commandLine } from "../platform/system.ts";
import { withFile } from "./bytes/disk.ts";
import { WHOLE_SIDE } from "./bytes/limits.ts";
import { bandsNote } from "./bytes/raster.ts";
import type { Source } from "./bytes/source.ts";

/** A GeoTIFF that GDAL made, and what to tell of it. */
export interface Converted {
  readonly source: Source;
  /** The name of the driver that read the original, in lower case. */
  readonly format: string;
  readonly notes: string[];
}

/** What `gdalinfo -json` says, as far as it matters here. */
interface Report {
  readonly driverShortName: string;
  readonly driverLongName: string;
  readonly size: readonly [number, number];
  readonly bands: readonly { readonly type: string }[];
  readonly metadata?: { readonly SUBDATASETS?: Readonly<Record<string, string>> };
}

/** The drivers that may open a file. None is for a service, or for a list of other sources. */
const DRIVERS = `netCDF HDF4 HDF4Image HDF5 HDF5Image BAG GRIB GMT HFA GSAG GSBG GS7BG GPKG PDS PDS4
  ISIS2 ISIS3 VICAR FITS JP2OpenJPEG JPEGXL GIF BMP JPEG GTiff EHdr ENVI AIG SAGA RST ERS PCIDSK
  PCRaster Terragen Leveller BT HF2 SDTS USGSDEM JDEM NITF RRASTER SIGDEM ZMap GXF NWT_GRD BLX ILWIS
  ISG GTX BYN ACE2 RMF KEA TGA SGI`.split(/\s+/).flatMap((name: string): string[] => ["-if", name]);

/** A label or a sidecar may still name another source, which these keep GDAL from fetching. */
export const OFFLINE = {
  GDAL_SKIP:
    "VRT DERIVED HTTP WMS WMTS WCS OGCAPI STACTA STACIT EEDAI DAAS PLMOSAIC PLSCENES NGW " +
    "KMLSUPEROVERLAY PostGISRaster",
  CPL_VSIL_CURL_ALLOWED_FILENAME: "none",
  CPL_VSIL_CURL_ALLOWED_EXTENSIONS: ".none",
  PROJ_NETWORK: "OFF",
};

const HEIGHT_NAMES = /[:/](z|elev\w*|height\w*|topo\w*|dem|dtm|alt\w*|orog|bed\w*|surface|band1)$/i;
const ARCHIVES = /^(\/vsig?zip\/)*/;

/** The source's name for GDAL, such that no driver takes it for an address; null if not on disk. */
export function localPath({ gdalPath }: Source): string | null {
  const prefix = ARCHIVES.exec(gdalPath)![0], path = resolve(gdalPath.slice(prefix.length));
  // The path of a zip's member goes on past the zip.
  const starts = [...path.matchAll(/[\\/]|$/g)].map(({ index }): string => path.slice(0, index));
  const onDisk = prefix ? starts.some(isReadableFile) : isReadableFile(path);
  return onDisk && !path.startsWith("/vsi") ? prefix + path : null;
}

/** The program's output, or the first reason that it gives for failing. Null if it can't run. */
async function run(program: ProgramName, args: string[]): Promise<string | InputError | null> {
  const result = await runProgram(program, { args: [...DRIVERS, ...args], env: OFFLINE });
  if (!result || result.success) return result && result.stdout;
  const reason = /^ERROR \d+: (.*)/m.exec(result.stderr)?.[1] ?? "it gives no reason";
  return new InputError(`GDAL can't read this file: ${oneLine(reason).slice(0, 300)}`);
}

async function inspect(dataset: string): Promise<Report | InputError | null> {
  const output = await run("gdalinfo", ["-json", "-norat", "-noct", "-nofl", "-nogcp", dataset]);
  if (typeof output !== "string") return output;
  // Some versions spell numbers that JSON lacks, and some drivers print before the report.
  const json = output.slice(output.indexOf("{")).replace(/(?<=":|\n) *-?(NaN|Infinity)\b/g, "null");
  try {
    return JSON.parse(json);
  } catch {
    return new InputError("GDAL's report on it can't be read.");
  }
}

/** Of the grids in a file that holds several, the one that is named most like heights. */
function chooseGrid({ metadata }: Report, notes: string[]): string {
  const names = Object.entries(metadata?.SUBDATASETS ?? {})
    .filter(([key]): boolean => key.endsWith("_NAME")).map(([, name]): string => name);
  if (names.length === 0) throw new InputError("GDAL finds no grid in it.");
  const chosen = names.find((name: string): boolean => HEIGHT_NAMES.test(name)) ?? names[0];
  const other = names.find((name: string): boolean => name !== chosen);
  if (other) {
    notes.push(
      `It holds ${names.length} grids, and ${excerpt(chosen.replace(/^.*:/s, ""))} is read. ` +
        `For another: ${commandLine(["gdal_translate", other, "converted.tif"])}`,
    );
  }
  return chosen;
}

/** What keeps GDAL from running, and the way out, as the end of a sentence about it. */
export function gdalObstacle(): string {
  return mayRun("gdalinfo") && mayRun("gdal_translate")
    ? "isn't on the PATH: install it (apt install gdal-bin, brew install gdal or conda install gdal)"
    : "may not be run: add --allow-env --allow-write --allow-run=gdalinfo,gdal_translate";
}

/**
 * Runs `use` on a GeoTIFF of the source. Where there is none, `refuse` is given GDAL's reason, or
 * null if GDAL can't be run.
 */
export async function withConverted<T>(
  source: Source,
  use: (converted: Converted) => Promise<T>,
  refuse: (reason: InputError | null) => InputError,
  onSize?: (size: { width: number; height: number }) => void,
): Promise<T> {
  let dataset = localPath(source);
  if (dataset === null) {
    throw refuse(new InputError("GDAL reads only files on disk. Save it first."));
  }
  const notes: string[] = [];
  let report = await inspect(dataset);
  if (report && !(report instanceof InputError) && report.bands.length === 0) {
    report = await inspect(dataset = chooseGrid(report, notes));
  }
  if (!report || report instanceof InputError) throw refuse(report);
  const { driverShortName, driverLongName, size: [width, height], bands } = report;
  if (width * height > WHOLE_SIDE * WHOLE_SIDE) {
    throw new InputError(
      `${width} × ${height} cells are too many to convert each time. Do it once, with:\n` +
        commandLine(["gdal_translate", "-of", "COG", dataset, "converted.tif"]),
    );
  }
  onSize?.({ width, height });
  notes.unshift(`Read through GDAL, as ${oneLine(driverLongName)}.`);
  const args = ["-q", "-of", "GTiff", "-co", "TILED=YES", "-co", "BIGTIFF=IF_SAFER"];
  // More bands than a colour picture has are times or levels.
  if (bands.length > 4 || (bands.length > 1 && bands[0].type !== "Byte")) {
    args.push("-b", "1");
    notes.push(bandsNote(bands.length));
  }
  return await withScratchFolder(async (folder: string): Promise<T> => {
    const path = join(folder, "converted.tif");
    const output = await run("gdal_translate", [...args, dataset, path]);
    if (typeof output !== "string") throw refuse(output);
    const format = driverShortName.toLowerCase();
    return await withFile(path, (file: Source): Promise<T> => use({ source: file, format, notes }));
  });
}
