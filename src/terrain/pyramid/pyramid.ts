import type { Region } from "../../core/grid.ts";
import { copyOverlap, voids } from "./regions.ts";
import { SharedLoads } from "./shared_loads.ts";
import {
  type Patch,
  type PyramidFacts,
  type ReadImagery,
  regionOf,
  samplesAt,
  TILE_SIDE,
  type TileKey,
  tileName,
  type TileSource,
} from "./tiles.ts";

const DEFAULT_BUDGET = 48 << 20, ANSWER_BUDGET = 1 << 20;

/** A tile, and where it falls in a region that may run across the antimeridian. */
interface Placed {
  readonly key: TileKey;
  readonly at: Region;
}

/** Reads any region of a source's tiles, through a memory cache of `budget` bytes. */
export class Pyramid implements TileSource {
  readonly facts: PyramidFacts;
  readonly imagery?: ReadImagery;
  readonly giveWay?: () => void;
  readonly #source: TileSource;
  readonly #tiles: SharedLoads<Patch | null>;
  readonly #lacking: SharedLoads<boolean> = new SharedLoads(ANSWER_BUDGET, (): number => 0);

  constructor(source: TileSource, budget: number = DEFAULT_BUDGET) {
    this.facts = source.facts;
    this.imagery = source.imagery;
    this.giveWay = source.giveWay;
    this.#source = source;
    this.#tiles = new SharedLoads(budget, (tile): number => tile?.values.byteLength ?? 0);
  }

  /** One tile, whose values belong to the cache and must not be changed. */
  tile(key: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    return this.#tiles.get(tileName(key), (stop) => this.#source.tile(key, stop), signal);
  }

  /**
   * A region of one level, in a new array. It may overhang the map, where it wraps or has no data.
   * The values never depend on the cache or on timing. Rejects as `TileSource.tile` does.
   */
  async read(level: number, region: Region, signal?: AbortSignal): Promise<Patch> {
    const values = voids(region);
    let dataLevel = Infinity;
    await Promise.all(
      this.#covering(level, region).map(async ({ key, at }: Placed): Promise<void> => {
        const tile = await this.tile(key, signal);
        if (!tile) return;
        copyOverlap(tile.values, at, values, region);
        dataLevel = Math.min(dataLevel, tile.dataLevel);
      }),
    );
    return { values, dataLevel };
  }

  /** The values of a region if any of it has data at this level; null if `read` would enlarge all. */
  async readOwn(level: number, region: Region, signal?: AbortSignal): Promise<Float32Array | null> {
    const { lacks } = this.#source;
    const lacking = lacks && await Promise.all(
      this.#covering(level, region).map(({ key }: Placed): Promise<boolean> =>
        this.#lacking.get(tileName(key), (stop) => lacks(key, stop), signal)
      ),
    );
    if (lacking?.every(Boolean)) return null;
    const { values, dataLevel } = await this.read(level, region, signal);
    return dataLevel > level ? null : values;
  }

  #covering(level: number, { left, top, width, height }: Region): Placed[] {
    const { facts } = this, placed: Placed[] = [];
    if (!(level >= 0 && level < facts.levels)) throw new RangeError(`There is no level ${level}.`);
    const across = Math.ceil(samplesAt(level, facts.width) / TILE_SIDE);
    const bottom = Math.min(top + height, samplesAt(level, facts.height));
    for (let y = Math.max(0, Math.floor(top / TILE_SIDE)); y * TILE_SIDE < bottom; y++) {
      for (let x = Math.floor(left / TILE_SIDE); x * TILE_SIDE < left + width; x++) {
        const inside = (x % across + across) % across;
        if (inside !== x && !facts.wraps) continue;
        placed.push({ key: { level, x: inside, y }, at: regionOf({ level, x, y }) });
      }
    }
    return placed;
  }
}
