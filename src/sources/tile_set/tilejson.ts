import { dirname, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import { isTemplate, isUrl } from "../names.ts";
import { shownUrl } from "../net/http.ts";
import { download, type Network } from "../net/network.ts";
import { openTileFolder } from "./folder.ts";
import { metadataOf, parseJsonObject, type TileMetadata } from "./metadata.ts";
import { openTileServer } from "./server.ts";
import type { TileStore } from "./store.ts";

interface TileJson {
  readonly templates: readonly string[];
  readonly metadata: TileMetadata;
}

const LARGEST_BYTES = 4e6;

function parse(bytes: Uint8Array): TileJson {
  const fields = parseJsonObject(bytes);
  const templates = [fields.tiles].flat().map(String).filter(isTemplate)
    .map((tiles: string): string => fields.scheme === "tms" ? tiles.replace("{y}", "{-y}") : tiles);
  if (templates.length > 0) return { templates, metadata: metadataOf(fields) };
  throw new InputError('this JSON is no TileJSON: it has no "tiles" with {z}, {x} and {y}.');
}

function notFollowed(template: string): string {
  return "its tiles are on a host that you did not name, and are not followed.\n" +
    `To use them, give their template as the map: ${printable(template)}`;
}

/** A TileJSON on a server leads only to tiles on the same host. */
export async function openRemoteTileJson(url: string, network: Network): Promise<TileStore> {
  const request = { url, mostBytes: LARGEST_BYTES, freshFor: 0, decode: parse };
  const found = await download(network, request);
  if (!found) throw new InputError(`${shownUrl(url)}: the server has no such file (404).`);
  const template = found.templates.map((tiles: string): URL | null => URL.parse(tiles, url))
    .find((tiles): boolean => tiles?.host === new URL(url).host && isUrl(tiles.href));
  if (!template) throw new InputError(`${shownUrl(url)}: ${notFollowed(found.templates[0])}`);
  const braced = template.href.replace(/%7B(z|x|-?y)%7D/g, "{$1}");
  return openTileServer(braced, network, found.metadata);
}

/** A TileJSON on disk leads only to tiles on disk. */
export function localTemplateOf(bytes: Uint8Array, path: string): string {
  const { templates } = parse(bytes);
  const template = templates.find((tiles: string): boolean => !/^(\w\w+:)?\/\//.test(tiles));
  if (!template) throw new InputError(notFollowed(templates[0]));
  return resolve(dirname(path), template);
}

export async function openLocalTileJson(path: string): Promise<TileStore> {
  return await withFile(path, (file): Promise<TileStore> => {
    if (file.size > LARGEST_BYTES) throw new InputError("this is too large for a TileJSON.");
    const bytes = file.read(0, file.size);
    return Promise.resolve(openTileFolder(localTemplateOf(bytes, path), parse(bytes).metadata));
  }).catch((error: Error): never => {
    throw new InputError(`${printable(path)}: ${error.message}`);
  });
}
