// What on disk a map is read from: to watch it, and to keep outputs from replacing it.
import { readFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { filesUnder, stampOf, withSidecars } from "./listing.ts";
import {
  isTemplate,
  isTileJson,
  isUrl,
  isVrt,
  kindAt,
  resolveEarth,
  splitTemplate,
} from "./names.ts";

async function pathsBehind(name: string): Promise<string[]> {
  if (isUrl(name)) return [];
  if (!kindAt(name)) return [isTemplate(name) ? splitTemplate(name)[0] || "." : name];
  if (isVrt(name)) {
    const { sources } = await (await import("./mosaic/members.ts")).readVrt(name, []);
    return [name, ...sources.flatMap(({ path }) => path ?? [])];
  }
  if (!isTileJson(name)) return [name];
  const { localTemplateOf } = await import("./tile_set/tilejson.ts");
  return [name, splitTemplate(localTemplateOf(readFileSync(name), name))[0]];
}

/** The files and folders that these maps are read from. */
export async function pathsRead(
  maps: readonly string[],
  earth: string | undefined,
): Promise<string[]> {
  const names = maps.map((map: string): string => resolveEarth(map, earth));
  // What is wrong with a file that lists others is said when it is opened.
  return (await Promise.all(names.map((name) => pathsBehind(name).catch(() => [name])))).flat();
}

/** Changes when any file of these maps does, comes or goes. Null while one that is named is missing. */
export async function stampOfMaps(
  maps: readonly string[],
  earth: string | undefined,
): Promise<string | null> {
  const paths = await pathsRead(maps, earth);
  if (paths.some((path: string): boolean => maps.includes(path) && !kindAt(path))) return null;
  const { folder = [], file = [] } = Object.groupBy(paths, (path) => kindAt(path) ?? "file");
  try {
    const files = [...withSidecars(file), ...folder.flatMap(filesUnder)];
    return createHash("sha256").update(files.map((path) => path + stampOf(path)).join()).digest(
      "hex",
    );
  } catch {
    // A folder went while it was being listed.
    return null;
  }
}
