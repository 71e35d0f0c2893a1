import type { Region } from "../../core/grid.ts";
import { cellsAround, type Neighbourhood } from "../../formats/values/survey.ts";
import { copyOverlap, overlap, regionAt, squaresIn, voids } from "../../terrain/pyramid/regions.ts";
import { SharedLoads } from "../../terrain/pyramid/shared_loads.ts";
import {
  type Patch,
  regionOf,
  TILE_SIDE,
  type TileKey,
  tileName,
} from "../../terrain/pyramid/tiles.ts";
import { childrenOf, parentOf } from "../derive.ts";
import { doubled, regionAround } from "../resample.ts";
import type { TileKind } from "./probe.ts";
import type { TileStore } from "./store.ts";

const DECODED_BYTES = 24 << 20, MADE_BYTES = 16 << 20;

/** The place of one of the set's own tiles, and its heights if it is there. */
interface WebTile {
  readonly square: Region;
  readonly own: Float32Array | null;
}

/**
 * A tile set's zooms as the levels of a pyramid. Where a zoom has no tile, the next coarser one is
 * enlarged. Levels above the coarsest zoom are reduced from it.
 */
export class Zooms {
  /** Cells across the world at level 0. */
  readonly side: number;
  readonly #store: TileStore;
  readonly #kind: TileKind;
  readonly #maxZoom: number;
  /** The cells from which levels are reduced. */
  readonly #reach: Region;
  readonly #decoded = new SharedLoads<Float32Array | null>(
    DECODED_BYTES,
    (values): number => values?.byteLength ?? 0,
  );
  readonly #made = new SharedLoads<Patch | null>(
    MADE_BYTES,
    (tile): number => tile?.values.byteLength ?? 0,
  );

  constructor(store: TileStore, kind: TileKind, maxZoom: number, reach: Region) {
    this.side = kind.side * 2 ** maxZoom;
    this.#store = store;
    this.#kind = kind;
    this.#maxZoom = maxZoom;
    this.#reach = reach;
  }

  tile(key: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    return this.#made.get(tileName(key), (stop) => this.#make(key, stop), signal);
  }

  /** Whether the set has no web tile within a tile. Levels above its coarsest zoom are its own. */
  async lacks(key: TileKey, signal?: AbortSignal): Promise<boolean> {
    if (this.#maxZoom - key.level < this.#kind.minZoom) return false;
    const found = await this.#webTilesIn(key, signal);
    return found.every(({ own }): boolean => own === null);
  }

  /** A region of one level. Columns wrap round the world, and beyond the poles is no data. */
  async read(level: number, region: Region, signal?: AbortSignal): Promise<Patch> {
    const values = voids(region), across = Math.ceil(this.side / 2 ** level / TILE_SIDE);
    let dataLevel = Infinity;
    await Promise.all([...squaresIn(region, TILE_SIDE)].map(async (square): Promise<void> => {
      const x = (square.left / TILE_SIDE + across) % across, y = square.top / TILE_SIDE;
      const tile = y >= 0 && y < across && await this.tile({ level, x, y }, signal);
      if (!tile) return;
      copyOverlap(tile.values, square, values, region);
      dataLevel = Math.min(dataLevel, tile.dataLevel);
    }));
    return { values, dataLevel };
  }

  /** The pixel over a cell in the finest tile that there is, and those around it. */
  async around(col: number, row: number): Promise<Neighbourhood> {
    const { side, minZoom } = this.#kind;
    for (let level = 0; this.#maxZoom - level >= minZoom; level++) {
      const stride = 2 ** level, [i, j] = [col, row].map((cell) => Math.floor(cell / stride));
      const pixelAt = async ([x, y]: readonly number[]): Promise<number | undefined> => {
        if (Math.min(x, y) < 0 || Math.max(x, y) >= this.side / stride) return undefined;
        const tile = await this.#webTile(level, Math.floor(x / side), Math.floor(y / side));
        return tile?.[y % side * side + x % side];
      };
      if (await pixelAt([i, j]) === undefined) continue;
      const pixels = await Promise.all(cellsAround([i, j]).map(pixelAt));
      return { col, row, values: pixels.map((value): number => value ?? NaN), stride };
    }
    return { col, row, values: voids({ width: 3, height: 3 }), stride: 1 };
  }

  #webTile(
    level: number,
    x: number,
    y: number,
    signal?: AbortSignal,
  ): Promise<Float32Array | null> {
    const zxy = [this.#maxZoom - level, x, y] as const;
    const load = (stop: AbortSignal) => this.#store.read(zxy, this.#kind.decode, stop);
    return this.#decoded.get(zxy.join("/"), load, signal);
  }

  #webTilesIn(key: TileKey, signal?: AbortSignal): Promise<WebTile[]> {
    const { level } = key, { side } = this.#kind, end = side * 2 ** (this.#maxZoom - level);
    const squares = [...squaresIn(regionOf(key), side)]
      .filter(({ left, top }): boolean => Math.max(left, top) < end);
    return Promise.all(squares.map(async (square: Region): Promise<WebTile> => {
      const own = await this.#webTile(level, square.left / side, square.top / side, signal);
      return { square, own };
    }));
  }

  async #make(key: TileKey, signal: AbortSignal): Promise<Patch | null> {
    const { level } = key, region = regionOf(key), { minZoom } = this.#kind;
    const zoom = this.#maxZoom - level;
    if (zoom < minZoom) {
      if (!overlap(region, regionAt(level, this.#reach))) return null;
      return parentOf(key, await Promise.all(childrenOf(key).map((sub) => this.tile(sub, signal))));
    }
    const found = await this.#webTilesIn(key, signal);
    const absent = found.filter(({ own }): boolean => own === null).length;
    const coarse = absent > 0 && zoom > minZoom ? await this.#enlarge(key, signal) : null;
    if (absent === found.length) return coarse;
    const values = coarse?.values ?? voids(region);
    for (const { own, square } of found) if (own) copyOverlap(own, square, values, region);
    return { values, dataLevel: level };
  }

  async #enlarge(key: TileKey, signal: AbortSignal): Promise<Patch | null> {
    const { level, x, y } = key, { left, top } = regionOf(key);
    const parent = await this.tile({ level: level + 1, x: x >> 1, y: y >> 1 }, signal);
    if (!parent) return null;
    // Its neighbours' edges are read too, so that enlarged tiles meet without a step.
    const [west, north] = [left / 2 - 0.25, top / 2 - 0.25], span = (TILE_SIDE - 1) / 2;
    const around = regionAround(west, north, west + span, north + span);
    const coarse = (await this.read(level + 1, around, signal)).values;
    return { values: doubled(coarse, around), dataLevel: parent.dataLevel };
  }
}
