// Tiles on a server, named by a template.
import { DEFAULT_EARTH } from "../names.ts";
import { DAY_MS, type Decode, download, type Network } from "../net/network.ts";
import type { TileMetadata } from "./metadata.ts";
import { fillTemplate, type TileStore, type Zxy } from "./store.ts";

const LARGEST_TILE_BYTES = 32e6;
const FRESH_FOR = 30 * DAY_MS;

/** What Mapterhorn's documents say of it. */
const MAPTERHORN: TileMetadata = {
  minZoom: 0,
  maxZoom: 17,
  encoding: "terrarium",
  credit: "© Mapterhorn, mapterhorn.com/attribution",
};

export function openTileServer(template: string, network: Network, told?: TileMetadata): TileStore {
  return {
    ...told ?? (template === DEFAULT_EARTH ? MAPTERHORN : {}),
    format: "tiles",
    read<T>(zxy: Zxy, decode: Decode<T>, signal?: AbortSignal): Promise<T | null> {
      const url = fillTemplate(template, zxy);
      const limits = { mostBytes: LARGEST_TILE_BYTES, freshFor: FRESH_FOR };
      return download(network, { url, ...limits, decode, signal });
    },
  };
}
