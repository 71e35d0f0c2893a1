// The files of a mosaic: on disk, in a zip, or on a server.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import { shellFile } from "../../core/shell.ts";
import { printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import type { Raster } from "../../formats/bytes/raster.ts";
import {
  baseName,
  checkRange,
  cutShort,
  head,
  latin,
  type Source,
} from "../../formats/bytes/source.ts";
import { withRasterIn } from "../../formats/open.ts";
import { mapsAmong } from "../../formats/sidecars/names.ts";
import type { MapOptions } from "../../options/reading.ts";
import { isReadableFile } from "../../platform/files.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";

export interface MapFile {
  /** Its path or URL, fit for a message. */
  readonly name: string;
  /** What on disk it is read from; null if it is on a server. */
  readonly path: string | null;
  /** Tells one version of it from another, where there is no path to look at. */
  readonly version?: string;
  /** Opens it as a raster. */
  open<T>(use: (raster: Raster) => Promise<T>): Promise<T>;
  /** For a file on a server: runs `work` again each time that it lacks bytes, once they are here. */
  fetching?<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
}

export const TIFF = /^(II[*+]\0|MM\0[*+])/;

/** Runs `work`, which reads `file`, and puts the file's name before any complaint. */
export async function naming<T>(file: Pick<MapFile, "name">, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof TileError) throw error;
    error.message = `${file.name}: ${error.message}`;
    throw error;
  }
}

function readAt(path: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    for (let filled = 0; filled < length;) {
      const count = readSync(fd, bytes, filled, length - filled, offset + filled);
      if (count === 0) throw cutShort("it shrank while it was being read");
      filled += count;
    }
    return bytes;
  } catch (error) {
    throw error instanceof InputError ? error : new InputError((error as Error).message);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** A plain file that is opened for each read. It needs no closing, so it can be kept for good. */
export function lastingSource(path: string): Source {
  const { size } = statSync(path), name = baseName(path), folder = path.slice(0, -name.length);
  return {
    name,
    gdalPath: shellFile(path),
    size,
    read(offset: number, length: number): Uint8Array {
      checkRange(size, offset, length);
      return readAt(path, offset, length);
    },
    sibling(wanted: string): Promise<Source | null> {
      const shouted = wanted.replace(/(\.aux)?\.\w+$/, (end: string): string => end.toUpperCase());
      const found = [folder + wanted, folder + shouted].find(isReadableFile);
      return Promise.resolve(found ? lastingSource(found) : null);
    },
  };
}

/** The first bytes of a plain file; empty for anything else, which is left to its reader. */
export function signatureOf(path: string): string {
  try {
    return isReadableFile(path) ? latin(head(lastingSource(path), 64)) : "";
  } catch {
    return "";
  }
}

export function fileOnDisk(path: string, options: MapOptions): MapFile {
  let kept: Raster | undefined;
  async function open<T>(use: (raster: Raster) => Promise<T>): Promise<T> {
    if (kept) return await use(kept);
    if (!TIFF.test(signatureOf(path))) {
      return await withFile(path, (source: Source) => withRasterIn(source, options, use));
    }
    return await withRasterIn(lastingSource(path), options, (raster: Raster): Promise<T> => {
      // A large TIFF is read a block at a time, and its list of blocks is long.
      if (raster.format === "geotiff" && raster.width * raster.height > 4096 ** 2) kept = raster;
      return use(raster);
    });
  }
  return { name: printable(path), path, open };
}

/** The maps in a zip, by their paths within it. */
export async function filesInZip(path: string, options: MapOptions): Promise<Map<string, MapFile>> {
  const { listZip } = await import("../../formats/archive/zip.ts");
  const members = await naming({ name: printable(path) }, () => listZip(lastingSource(path)));
  const byPath = new Map(members.map((member) => [member.path, member]));
  return new Map(
    mapsAmong([...byPath.keys()].sort()).map((inner: string): [string, MapFile] => [inner, {
      name: printable(`${path}/${inner}`),
      path,
      open: async (use) => await withRasterIn(await byPath.get(inner)!.open(), options, use),
    }]),
  );
}
