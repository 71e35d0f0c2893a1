// From the names of a mosaic to its files.
import { InputError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import { decodeText } from "../../formats/bytes/text.ts";
import { isOverlay, isSidecar, mapsAmong } from "../../formats/sidecars/names.ts";
import type { MapOptions } from "../../options/reading.ts";
import { filesUnder } from "../listing.ts";
import { isVrt, kindAt } from "../names.ts";
import { naming } from "../naming.ts";
import { Disk } from "./disk.ts";
import { fileOnDisk, filesInZip, type MapFile } from "./files.ts";
import type { Vrt, VrtSource } from "./vrt.ts";

/** The files of a mosaic, in the order in which they lie on each other. */
export interface Members {
  readonly files: readonly MapFile[];
  /** Whether they were found in a folder or a zip, where other pictures may lie among them. */
  readonly found?: boolean;
  /** The VRT that lists them, with one source for each. */
  readonly vrt?: Vrt & { readonly path: string };
  readonly notes: readonly string[];
}

const LARGEST_VRT_BYTES = 64e6;

/** "a.tif", or "a.tif and 2 more". */
export function firstOf(names: readonly string[]): string {
  return names[0] + (names.length > 1 ? ` and ${names.length - 1} more` : "");
}

/** A zip that is named for its one map, as N42E001.hgt.zip is, needn't be listed. */
async function unzipped(path: string, disk: Disk, options: MapOptions): Promise<MapFile[]> {
  const many = /(?<!\.hgt)\.zip$/i.test(path) && kindAt(path) === "file";
  return many
    ? [...(await filesInZip(path, disk, options)).values()]
    : [fileOnDisk(path, disk, options)];
}

async function filesInFolder(folder: string, disk: Disk, options: MapOptions): Promise<MapFile[]> {
  const all: MapFile[] = [];
  for (const path of filesUnder(folder)) all.push(...await unzipped(path, disk, options));
  // An ArcInfo grid is a folder of files, for which its header stands.
  const grids = all.filter(({ name }: MapFile): boolean => /\bhdr\.adf$/i.test(name));
  const maps = new Set(mapsAmong(all.map(({ name }: MapFile): string => name)));
  if (maps.size > 0) return grids.length > 0 ? grids : all.filter(({ name }) => maps.has(name));
  const advice = all.some(({ name }: MapFile): boolean => isOverlay(name))
    ? "To show its overlays, name a map and then their files."
    : "Check the name.";
  throw new InputError(`${printable(folder)}: this folder holds no map. ${advice}`);
}

export async function readVrt(path: string, notes: string[]): Promise<Vrt> {
  const { parseVrt } = await import("./vrt.ts");
  return await naming(printable(path), () =>
    withFile(path, (file): Promise<Vrt> => {
      if (file.size > LARGEST_VRT_BYTES) throw new InputError("this is too large for a VRT.");
      return parseVrt(decodeText(file.read(0, file.size)), path, notes);
    }));
}

async function membersOfVrt(path: string, options: MapOptions): Promise<Members> {
  const notes: string[] = [], vrt = await readVrt(path, notes);
  const files: MapFile[] = [], sources: VrtSource[] = [], missing: string[] = [];
  const zips = new Map<string, Map<string, MapFile>>(), disk = new Disk();
  async function fileOf({ path, member }: VrtSource): Promise<MapFile | undefined> {
    if (kindAt(path!) !== "file") return undefined;
    if (member === undefined) return fileOnDisk(path!, disk, options);
    if (!zips.has(path!)) zips.set(path!, await filesInZip(path!, disk, options));
    return zips.get(path!)!.get(member);
  }
  for (const source of vrt.sources.filter(({ path }): boolean => path !== null)) {
    const file = await fileOf(source);
    if (!file) missing.push(source.written);
    else if (isVrt(file.name)) {
      throw new InputError(`${printable(path)}: it lists another VRT. Name that one: ${file.name}`);
    } else {
      files.push(file);
      sources.push(source);
    }
  }
  const remote = vrt.sources.filter(({ path }) => path === null).map(({ written }) => written);
  const lacks = [
    ...remote.length > 0 ? [`Not on this disk, and not followed: ${firstOf(remote)}`] : [],
    ...missing.length > 0 ? [`Missing: ${firstOf(missing)}`] : [],
  ];
  if (files.length === 0) {
    throw new InputError(
      [`${printable(path)}: it lists no file that can be read.`, ...lacks].join("\n"),
    );
  }
  notes.push(...lacks.map((lack: string): string => `${lack}, left as a hole.`));
  return { files, vrt: { ...vrt, sources, path }, notes };
}

/** `names` holds paths, and files on servers that are already open. */
export async function membersOf(
  names: readonly (string | MapFile)[],
  options: MapOptions,
): Promise<Members> {
  const [first] = names;
  if (names.length === 1 && typeof first === "string" && isVrt(first)) {
    return await membersOfVrt(first, options);
  }
  const files: MapFile[] = [], disk = new Disk();
  let found = false;
  // A shell's `tiles/*` names the sidecars too.
  const maps = names.filter((name) =>
    typeof name !== "string" || !isSidecar(name) || kindAt(name) !== "file"
  );
  for (const name of maps.length > 0 ? maps : names) {
    if (typeof name !== "string") files.push(name);
    else if (isVrt(name)) {
      throw new InputError(`${printable(name)} is a mosaic already. Name it alone, or its tiles.`);
    } else {
      const list = await (kindAt(name) === "folder" ? filesInFolder : unzipped)(
        name,
        disk,
        options,
      );
      if (list.length === 0) throw new InputError(`${printable(name)}: the zip holds no map.`);
      found ||= list.length > 1;
      files.push(...list);
    }
  }
  return { files, found, notes: [] };
}
