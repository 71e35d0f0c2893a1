// The files of a mosaic: on disk, in a zip, or on a server.
import { printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import type { Raster } from "../../formats/bytes/raster.ts";
import { head, latin, type Source } from "../../formats/bytes/source.ts";
import { TIFF_SIGNATURE } from "../../formats/identify.ts";
import { withRasterIn } from "../../formats/open.ts";
import { mapsAmong } from "../../formats/sidecars/names.ts";
import type { MapOptions } from "../../options/reading.ts";
import { isReadableFile } from "../../platform/files.ts";
import { naming } from "../naming.ts";
import type { Disk } from "./disk.ts";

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

export function fileOnDisk(path: string, disk: Disk, options: MapOptions): MapFile {
  let kept: Raster | undefined;
  async function open<T>(use: (raster: Raster) => Promise<T>): Promise<T> {
    if (kept) return await use(kept);
    const source = isReadableFile(path) ? disk.source(path) : null;
    if (!source || !TIFF_SIGNATURE.test(latin(head(source, 4)))) {
      return await withFile(path, (source: Source) => withRasterIn(source, options, use));
    }
    return await withRasterIn(source, options, (raster: Raster): Promise<T> => {
      // A TIFF is read a few blocks at a time, and holds nothing but its tags in between.
      if (raster.format === "geotiff" && !raster.unturned) kept = raster;
      return use(raster);
    });
  }
  return { name: printable(path), path, open };
}

/** The same file, opened only once until `release`, since opening may mean unpacking or converting. */
export function heldOpen(file: MapFile): MapFile & { release(): Promise<void> } {
  const released = Promise.withResolvers<void>(), opened = Promise.withResolvers<Raster>();
  let holding = true, closed: Promise<void> | undefined;
  return {
    ...file,
    async open<T>(use: (raster: Raster) => Promise<T>): Promise<T> {
      if (!holding) return await file.open(use);
      closed ??= file.open((raster) => (opened.resolve(raster), released.promise)).catch(
        opened.reject,
      );
      return await use(await opened.promise);
    },
    async release(): Promise<void> {
      holding = false;
      released.resolve();
      await closed;
    },
  };
}

/** The maps in a zip, by their paths within it. */
export async function filesInZip(
  path: string,
  disk: Disk,
  options: MapOptions,
): Promise<Map<string, MapFile>> {
  const { listZip } = await import("../../formats/archive/zip.ts");
  const members = await naming(printable(path), () => listZip(disk.source(path)));
  const byPath = new Map(members.map((member) => [member.path, member]));
  return new Map(
    mapsAmong([...byPath.keys()].sort()).map((inner: string): [string, MapFile] => [inner, {
      name: printable(`${path}/${inner}`),
      path,
      open: async (use) => await withRasterIn(await byPath.get(inner)!.open(), options, use),
    }]),
  );
}
