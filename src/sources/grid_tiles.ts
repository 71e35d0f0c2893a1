// A map that is held whole, served as tiles, so that it can be drawn in chunks.
import type { HeightGrid } from "../core/grid.ts";
import type { Georeference } from "../geo/georeference.ts";
import { copyOverlap, overlap, regionAt, voids } from "../terrain/pyramid/regions.ts";
import { SharedLoads } from "../terrain/pyramid/shared_loads.ts";
import {
  levelCount,
  type Patch,
  regionOf,
  type TileKey,
  tileName,
  type TileSource,
} from "../terrain/pyramid/tiles.ts";
import { rangeOf } from "../terrain/statistics.ts";
import { childrenOf, parentOf } from "./derive.ts";

/** The grid must not be thinned. */
export function tilesOfGrid(
  grid: HeightGrid,
  [width, height]: readonly [number, number],
  geo: Georeference | null,
): TileSource {
  const focus = { left: grid.col0, top: grid.row0, width: grid.width, height: grid.height };
  const reduced = new SharedLoads<Patch | null>(Infinity, (): number => 0);

  function tile(key: TileKey): Promise<Patch | null> {
    const { level } = key, region = regionOf(key);
    if (!overlap(region, regionAt(level, focus))) return Promise.resolve(null);
    if (level > 0) {
      return reduced.get(
        tileName(key),
        async () => parentOf(key, await Promise.all(childrenOf(key).map(tile))),
      );
    }
    const values = voids(region);
    copyOverlap(grid.values, focus, values, region);
    return Promise.resolve({ values, dataLevel: 0 });
  }

  const { fullScale, cellSize, metresPerValue } = grid, levels = levelCount(width, height);
  const units = { fullScale, cellSize, metresPerValue, range: rangeOf(grid.values) };
  const rest = { wraps: false, absent: "hole", credit: null, notes: [] } as const;
  return { facts: { width, height, levels, focus, geo, ...units, ...rest }, tile };
}
