// Levels that a source lacks are made from the level below, and may be kept on disk.
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import type { DiskCache } from "../platform/cache.ts";
import { reduce } from "../terrain/pyramid/reduce.ts";
import { copyOverlap, voids } from "../terrain/pyramid/regions.ts";
import { type Patch, regionOf, TILE_SIDE, type TileKey } from "../terrain/pyramid/tiles.ts";

/** The four tiles of the next finer level that lie under a tile. */
export function childrenOf({ level, x, y }: TileKey): TileKey[] {
  const child = (n: number): TileKey => ({
    level: level - 1,
    x: 2 * x + n % 2,
    y: 2 * y + (n >> 1),
  });
  return [0, 1, 2, 3].map(child);
}

/** A tile made of its children, given in the order of `childrenOf`. */
export function parentOf(key: TileKey, children: readonly (Patch | null)[]): Patch | null {
  if (children.every((child): boolean => child === null)) return null;
  const keys = childrenOf(key), side = 2 * TILE_SIDE;
  const whole = { ...regionOf(keys[0]), width: side, height: side }, values = voids(whole);
  children.forEach((child: Patch | null, n: number): void => {
    if (child) copyOverlap(child.values, regionOf(keys[n]), values, whole);
  });
  const finest = Math.min(...children.map((child): number => child?.dataLevel ?? Infinity));
  return { values: reduce(values, side), dataLevel: Math.max(key.level, finest) };
}

export function writeHeights(cache: DiskCache, key: string, values: Float32Array): void {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  cache.write(key, zstdCompressSync(bytes, { params: { [constants.ZSTD_c_compressionLevel]: 1 } }));
}

export function readHeights(cache: DiskCache, key: string): Float32Array | null {
  const entry = cache.read(key);
  return entry && new Float32Array(new Uint8Array(zstdDecompressSync(entry.bytes)).buffer);
}
