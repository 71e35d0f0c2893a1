// Opens whatever a command line or a program names as its map.
import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import type { Purpose } from "../formats/identify.ts";
import type { Surveyed } from "../formats/load.ts";
import { defaultCacheFolder, DiskCache } from "../platform/cache.ts";
import type { Mosaic } from "./mosaic/assemble.ts";
import type { MapFile } from "./mosaic/files.ts";
import { hostOf, isPmtiles, isTemplate, isTileJson, isUrl, kindAt, resolveEarth } from "./names.ts";
import { Http, shownUrl } from "./net/http.ts";
import type { Network } from "./net/network.ts";
import { RemoteFile } from "./net/remote_file.ts";
import { openPlainFile } from "./plain_file.ts";
import { openTileFolder, templateOfFolder } from "./tile_set/folder.ts";
import { openTileServer } from "./tile_set/server.ts";
import type { TileStore } from "./tile_set/store.ts";
import { openLocalTileJson, openRemoteTileJson } from "./tile_set/tilejson.ts";
import type { OpenedMap, SourceOptions } from "./tiled_map.ts";

/** What to do with a tile set, given its name for messages, and with files. */
interface Uses<T> {
  tileSet(name: string, store: TileStore): Promise<T>;
  mosaic(mosaic: Mosaic, remote: boolean): Promise<T>;
}

async function pmtiles(file: string | RemoteFile): Promise<TileStore> {
  return await (await import("./tile_set/pmtiles.ts")).openPmtiles(file);
}

/** The tile set that a name stands for, or else the file or folder. */
export async function openName(
  name: string,
  network: Network,
  purpose: Purpose,
): Promise<TileStore | MapFile | string> {
  if (!isUrl(name)) {
    const kind = kindAt(name);
    const template = kind === "folder" ? templateOfFolder(name) : !kind && isTemplate(name) && name;
    if (template) return openTileFolder(template);
    if (kind === "folder") return name;
    return isPmtiles(name)
      ? await pmtiles(name)
      : isTileJson(name)
      ? await openLocalTileJson(name)
      : name;
  }
  // A browser's address bar escapes the braces.
  const url = name.replace(/%7B(z|x|-?y)%7D/gi, "{$1}");
  hostOf(url);
  if (isTemplate(url)) return openTileServer(url, network);
  if (isTileJson(new URL(url).pathname)) return await openRemoteTileJson(url, network);
  const remote = await RemoteFile.open(network, url);
  const start = new TextDecoder().decode(remote.head.subarray(0, 64)).trimStart();
  if (start.startsWith("PMTiles")) return await pmtiles(remote);
  if (start.startsWith("{")) return await openRemoteTileJson(url, network);
  return (await import("./mosaic/remote.ts")).fileOnServer(remote, purpose);
}

export function networkOf({ cache, offline = false }: SourceOptions): Network {
  return { http: new Http(offline), cache: new DiskCache(cache ?? defaultCacheFolder()) };
}

export function shownName(name: string): string {
  return isUrl(name) ? shownUrl(name) : printable(name);
}

async function withSource<T>(
  maps: readonly string[],
  options: SourceOptions,
  uses: Uses<T>,
): Promise<T> {
  const network = networkOf(options), { cache } = network;
  const files: (MapFile | string)[] = [];
  for (const map of maps) {
    const name = resolveEarth(map, options.earth), shown = shownName(name);
    // Among several names, a JSON file only describes the others.
    if (maps.length > 1 && isTileJson(name)) continue;
    const opened = await openName(name, network, options);
    if (typeof opened === "string" || "open" in opened) files.push(opened);
    else if (maps.length === 1) return await uses.tileSet(shown, opened);
    else throw new InputError(`${shown} is a tile set, and can't join a mosaic. Name it alone.`);
  }
  if (files.length === 0) throw new InputError("Only one TileJSON can be shown at a time.");
  const [{ membersOf }, { assemble }, { heldOpen }] = await Promise.all([
    import("./mosaic/members.ts"),
    import("./mosaic/assemble.ts"),
    import("./mosaic/files.ts"),
  ]);
  const members = await membersOf(files, options);
  const remote = files.some((file): boolean => typeof file !== "string");
  const lone = members.files.length === 1 && !remote ? heldOpen(members.files[0]) : null;
  try {
    const mosaic = await assemble(lone ? { ...members, files: [lone] } : members, options, cache);
    return await uses.mosaic(mosaic, remote);
  } finally {
    await lone?.release();
  }
}

/** Opens one or more names as one map, in this thread. Rejects with an `InputError`. */
export async function openMap(maps: readonly string[], options: SourceOptions): Promise<OpenedMap> {
  return await openPlainFile(maps, options) ?? await openOtherMap(maps, options);
}

/** The same, once `openPlainFile` has declined. */
export async function openOtherMap(
  maps: readonly string[],
  options: SourceOptions,
): Promise<OpenedMap> {
  return await withSource(maps, options, {
    tileSet: async (name, store) =>
      (await import("./tile_set/tile_set.ts")).openTileSet(name, store, options),
    mosaic: async (mosaic) => (await import("./mosaic/mosaic.ts")).openMosaic(mosaic, options),
  });
}

/** Measures what is not one plain file, without holding its cells. */
export async function otherMapInfo(
  maps: readonly string[],
  options: SourceOptions,
): Promise<Surveyed> {
  return await withSource(maps, options, {
    tileSet: async (name, store) =>
      (await import("./tile_set/tile_set.ts")).tileSetInfo(name, store, options),
    mosaic: async (mosaic, remote) =>
      (await import("./mosaic/mosaic.ts")).mosaicInfo(mosaic, options, remote),
  });
}
