// How a page gets the tiles of a large map: from the program, and never from another host.

import {
  type Patch,
  type PyramidFacts,
  samplesAt,
  TILE_SIDE,
  TileError,
  type TileKey,
  type TileSource,
} from "../terrain/pyramid/tiles.ts";

/** A reply to a page's request for a tile. */
export interface TileReply {
  readonly status: number;
  /** The patch's level and then its values, all as floats; or why it can't be had. */
  readonly body: Uint8Array<ArrayBuffer> | string | null;
}

const TILE_PATH = /^tile\/(\d{1,2})\/(\d{1,9})\/(\d{1,9})$/;
const NO_DATA = 204, NOT_HAD = 502;

/** The tile that a path asks for, if the map has one there. */
export function tileKeyOf(path: string, { levels, width, height }: PyramidFacts): TileKey | null {
  const [level, x, y] = TILE_PATH.exec(path)?.slice(1).map(Number) ?? [NaN, 0, 0];
  const inside = level < levels && x * TILE_SIDE < samplesAt(level, width) &&
    y * TILE_SIDE < samplesAt(level, height);
  return inside ? { level, x, y } : null;
}

export async function tileReply(
  source: TileSource,
  key: TileKey,
  signal: AbortSignal,
): Promise<TileReply> {
  try {
    const tile = await source.tile(key, signal);
    if (!tile) return { status: NO_DATA, body: null };
    const floats = new Float32Array(1 + tile.values.length);
    floats[0] = tile.dataLevel;
    floats.set(tile.values, 1);
    return { status: 200, body: new Uint8Array(floats.buffer) };
  } catch (error) {
    return { status: NOT_HAD, body: (error as Error).message };
  }
}

/** The program's tiles. `base` is the page's address. */
export function tilesOfProgram(facts: PyramidFacts, base: string): TileSource {
  async function tile({ level, x, y }: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    try {
      const response = await fetch(new URL(`tile/${level}/${x}/${y}`, base), { signal });
      if (!response.ok) throw new TileError(await response.text());
      if (response.status === NO_DATA) return null;
      const floats = new Float32Array(await response.arrayBuffer());
      return { dataLevel: floats[0], values: floats.subarray(1) };
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof TileError ? error : new TileError("The program doesn't answer.");
    }
  }
  return { facts, tile };
}
