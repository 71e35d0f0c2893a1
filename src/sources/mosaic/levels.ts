import { SharedLoads } from "../../terrain/pyramid/shared_loads.ts";
import { type Patch, regionOf, type TileKey, tileName } from "../../terrain/pyramid/tiles.ts";
import { childrenOf, parentOf, readHeights, writeHeights } from "../derive.ts";
import type { Mosaic } from "./assemble.ts";
import { compose, type Layer, layersIn } from "./layers.ts";

const MEMORY_BYTES = 64 << 20;
/** Finer levels are made again when they are wanted. From this one up is a twelfth of the cells. */
const FIRST_KEPT = 2;

/** How many levels coarser than the mosaic's cells a layer's are, to the nearest. */
function levelOf({ coarseness }: Layer): number {
  let level = 0;
  while (coarseness > 2 ** level * Math.SQRT2) level++;
  return level;
}

/** The coarsest overview of a lone file that is fine enough for a level, as a layer. */
function overviewLayer({ layers, frame }: Mosaic, level: number): Layer | undefined {
  const [{ sheets: [{ piece }], reaches }] = layers;
  return piece.overviews.map(([width, height], overview: number): Layer => ({
    sheets: [{ piece, overview, origin: [0, 0], covers: { left: 0, top: 0, width, height } }],
    reaches,
    coarseness: frame.width / width,
    locate: (col: number, row: number) => [col * width / frame.width, row * height / frame.height],
  })).findLast((layer: Layer): boolean => levelOf(layer) <= level);
}

/**
 * A mosaic as a pyramid. A tile is read straight from files or overviews that are no finer than it.
 * Any other is reduced from the level below, and kept on disk.
 */
export class Levels {
  readonly #mosaic: Mosaic;
  readonly #kept = new SharedLoads<Patch | null>(
    MEMORY_BYTES,
    (tile): number => tile?.values.byteLength ?? 0,
  );

  constructor(mosaic: Mosaic) {
    this.#mosaic = mosaic;
  }

  tile(key: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    if (key.level < FIRST_KEPT) return this.#make(key, signal);
    return this.#kept.get(tileName(key), (stop) => this.#make(key, stop), signal);
  }

  async #make(key: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    const { cells, cache, identity } = this.#mosaic, { level } = key, region = regionOf(key);
    const overview = level > 0 ? overviewLayer(this.#mosaic, level) : undefined;
    const layers = layersIn(overview ? [overview] : this.#mosaic.layers, level, region);
    if (layers.length === 0) return null;
    const dataLevel = Math.min(...layers.map(levelOf));
    if (dataLevel >= level) {
      return { values: await compose(cells, layers, level, region, signal), dataLevel };
    }

    const name = level >= FIRST_KEPT ? `${identity} ${tileName(key)}` : null;
    const values = name && readHeights(cache, name);
    if (values) return { values, dataLevel: level };
    // One child at a time keeps to one part of the map, whose files are then still in memory.
    const children: (Patch | null)[] = [];
    for (const child of childrenOf(key)) children.push(await this.tile(child, signal));
    const parent = parentOf(key, children);
    if (parent && name) writeHeights(cache, name, parent.values);
    return parent && { ...parent, dataLevel: level };
  }
}
