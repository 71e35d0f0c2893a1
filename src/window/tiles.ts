// How a page gets the tiles of a large map: from the program, and never from another host.

import type { PlacedPicture } from "../core/layers.ts";
import {
  type ImageryKey,
  type Patch,
  type PyramidFacts,
  type ReadImagery,
  samplesAt,
  TILE_SIDE,
  TileError,
  type TileKey,
  type TileSource,
} from "../terrain/pyramid/tiles.ts";

/** A reply to a page's request for a tile. */
export interface TileReply {
  readonly status: number;
  /** What was asked for, or why it can't be had. */
  readonly body: Uint8Array<ArrayBuffer> | string | null;
}

const TILE_PATH = /^tile\/(\d{1,2})\/(\d{1,9})\/(\d{1,9})$/;
const IMAGERY_PATH = /^imagery\/(-?\d|\d\d)\/(-?\d{1,10})\/(-?\d{1,10})\/(\d)$/;
const NO_DATA = 204, NOT_HAD = 502;

/** The tile that a path asks for, if the map has one there. */
export function tileKeyOf(path: string, { levels, width, height }: PyramidFacts): TileKey | null {
  const [level, x, y] = TILE_PATH.exec(path)?.slice(1).map(Number) ?? [NaN, 0, 0];
  const inside = level < levels && x * TILE_SIDE < samplesAt(level, width) &&
    y * TILE_SIDE < samplesAt(level, height);
  return inside ? { level, x, y } : null;
}

/** The chunk whose part of a draped tile set a path asks for. Levels below 0 are enlarged. */
export function chunkKeyOf(path: string, { levels }: PyramidFacts): ImageryKey | null {
  const [level, x, y, enlarged] = IMAGERY_PATH.exec(path)?.slice(1).map(Number) ?? [NaN, 0, 0, 0];
  return level < levels ? { level, x, y, enlarged } : null;
}

async function replyWith(body: Promise<Uint8Array<ArrayBuffer> | null>): Promise<TileReply> {
  try {
    return await body.then((bytes) => ({ status: bytes ? 200 : NO_DATA, body: bytes }));
  } catch (error) {
    return { status: NOT_HAD, body: (error as Error).message };
  }
}

/** The body is the patch's level and then its values, all as floats. */
export function tileReply(
  source: TileSource,
  key: TileKey,
  signal: AbortSignal,
): Promise<TileReply> {
  return replyWith(
    source.tile(key, signal).then((tile: Patch | null) => {
      if (!tile) return null;
      const floats = new Float32Array(1 + tile.values.length);
      floats[0] = tile.dataLevel;
      floats.set(tile.values, 1);
      return new Uint8Array(floats.buffer);
    }),
  );
}

/** The body is seven doubles (the size, and the lattice's edges and steps), its points, and the pixels. */
export function imageryReply(
  read: ReadImagery,
  key: ImageryKey,
  signal: AbortSignal,
): Promise<TileReply> {
  return replyWith(
    read(key, signal).then(async (picture: PlacedPicture | null) => {
      if (!picture) return null;
      const [{ width, height, data }] = picture.levels;
      const { west, east, north, south, steps, points } = picture.lattice;
      const head = Float64Array.of(width, height, west, east, north, south, steps);
      return new Uint8Array(await new Blob([head, points.slice(), data.slice()]).arrayBuffer());
    }),
  );
}

function pictureOf(bytes: ArrayBuffer): PlacedPicture {
  const head = new Float64Array(bytes, 0, 7),
    [width, height, west, east, north, south, steps] = head;
  const points = new Float32Array(bytes, head.byteLength, 2 * (steps + 1) * (steps + 1));
  const data = new Uint8Array(bytes, head.byteLength + points.byteLength);
  return {
    levels: [{ width, height, data }],
    lattice: { west, east, north, south, steps, points },
  };
}

/** The program's tiles. `base` is the page's address, and `draped` whether it has imagery too. */
export function tilesOfProgram(
  facts: PyramidFacts,
  base: string,
  draped: boolean = false,
): TileSource {
  async function ask(
    path: readonly (string | number)[],
    signal?: AbortSignal,
  ): Promise<ArrayBuffer | null> {
    try {
      const response = await fetch(new URL(path.join("/"), base), {
        signal,
      });
      if (!response.ok) throw new TileError(await response.text());
      return response.status === NO_DATA ? null : await response.arrayBuffer();
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof TileError ? error : new TileError("The program doesn't answer.");
    }
  }
  async function tile(key: TileKey, signal?: AbortSignal): Promise<Patch | null> {
    const bytes = await ask(["tile", key.level, key.x, key.y], signal),
      floats = bytes && new Float32Array(bytes);
    return floats && { dataLevel: floats[0], values: floats.subarray(1) };
  }
  const imagery: ReadImagery = (key, signal) =>
    ask(["imagery", key.level, key.x, key.y, key.enlarged], signal).then((bytes) =>
      bytes && pictureOf(bytes)
    );
  return { facts, tile, imagery: draped ? imagery : undefined };
}
