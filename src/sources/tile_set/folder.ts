// Tiles on disk, named by a template.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { isReadableFile } from "../../platform/files.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import { namesIn } from "../listing.ts";
import { splitTemplate } from "../names.ts";
import type { Decode } from "../net/network.ts";
import { metadataOf, parseJsonObject, type TileMetadata } from "./metadata.ts";
import { fillTemplate, type Span, type TileStore, type Zxy } from "./store.ts";

const TILE_NAME = /^\d+(\.(png|webp|jpe?g|tiff?))$/i;
const METADATA_NAMES = ["tiles.json", "tilejson.json", "metadata.json"];

/** The template of a folder that is laid out as Z/X/Y.png, or null for any other folder. */
export function templateOfFolder(folder: string): string | null {
  const numbered = (path: string): string[] => namesIn(path).filter((name) => /^\d+$/.test(name));
  for (const z of numbered(folder).filter((name: string): boolean => Number(name) <= 30)) {
    for (const x of numbered(join(folder, z))) {
      const tile = namesIn(join(folder, z, x)).find((name) => TILE_NAME.test(name));
      if (!tile) continue;
      // gdal2tiles leaves this file beside tiles whose rows count from the south.
      const y = isReadableFile(join(folder, "tilemapresource.xml")) ? "{-y}" : "{y}";
      return join(folder, "{z}", "{x}", y + TILE_NAME.exec(tile)![1]);
    }
  }
  return null;
}

/** Every tile that a template matches. */
function* tilesOnDisk(template: string): Generator<Zxy> {
  const [root, rest] = splitTemplate(template);
  const patterns = rest.split(/[\\/]/).map((part: string): RegExp =>
    new RegExp(
      `^${
        part.replace(
          /\{(z|x|-?y)\}|\W/g,
          (match: string, name?: string): string =>
            name ? `(?<${name.at(-1)}>0|[1-9]\\d*)` : `\\${match}`,
        )
      }$`,
    )
  );
  function* walk(folder: string, depth: number, found: Record<string, string>): Generator<Zxy> {
    if (depth === patterns.length) {
      const [z, x, y] = [found.z, found.x, found.y].map(Number), side = 2 ** z;
      if (z <= 30 && x < side && y < side) yield [z, x, rest.includes("{-y}") ? side - 1 - y : y];
      return;
    }
    for (const name of namesIn(folder)) {
      const match = patterns[depth].exec(name);
      if (match) yield* walk(join(folder, name), depth + 1, { ...found, ...match.groups });
    }
  }
  yield* walk(root, 0, {});
}

function metadataBeside(template: string): TileMetadata {
  const [root] = splitTemplate(template);
  const path = METADATA_NAMES.map((name: string): string => root + name).find(isReadableFile);
  try {
    return path ? metadataOf(parseJsonObject(readFileSync(path))) : {};
  } catch (error) {
    throw new InputError(`${printable(path!)}: ${(error as Error).message}`);
  }
}

/** The zooms and extent are those of the files, whatever the metadata says. */
export function openTileFolder(template: string, told?: TileMetadata): TileStore {
  const spans: Span[] = [];
  let sample: Zxy | undefined;
  for (const [z, x, y] of tilesOnDisk(template)) {
    const side = 2 ** z, [west, north, east, south] = spans[z] ?? [1, 1, 0, 0];
    spans[z] = [
      Math.min(west, x / side),
      Math.min(north, y / side),
      Math.max(east, (x + 1) / side),
      Math.max(south, (y + 1) / side),
    ];
    if (!sample || z < sample[0]) sample = [z, x, y];
  }
  if (!sample) throw new InputError(`${printable(template)}: no file matches this template.`);

  async function read<T>(zxy: Zxy, decode: Decode<T>): Promise<T | null> {
    const path = fillTemplate(template, zxy);
    try {
      return await decode(readFileSync(path));
    } catch (error) {
      if ((error as { code?: string }).code === "ENOENT") return null;
      throw new TileError(`${printable(path)}: ${(error as Error).message}`);
    }
  }

  const [minZoom] = sample, maxZoom = spans.length - 1;
  const extent = { minZoom, maxZoom, span: spans[minZoom], finest: spans[maxZoom], sample };
  return { ...told ?? metadataBeside(template), ...extent, format: "tiles", read };
}
