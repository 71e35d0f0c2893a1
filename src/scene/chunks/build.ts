// Makes one chunk, from its own values and its parent alone, so it is the same in any frame.
import type { PlacedPicture } from "../../core/layers.ts";
import { carveFrom, sharedFloats } from "../../core/memory.ts";
import type { BakedLook } from "../../options/look.ts";
import { enlarge, standInFor, terrainOfRegion } from "../../terrain/chunks/heights.ts";
import {
  APRON,
  CHUNK,
  CHUNK_ORIGIN,
  CHUNK_SIDE,
  type ChunkKey,
  type ChunkTerrain,
  regionOfChunk,
} from "../../terrain/chunks/layout.ts";
import { buildDetailTree } from "../../terrain/lod/detail_tree.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import { exaggeratedWorld, type World } from "../world.ts";
import { bakeChunk } from "./bake.ts";
import type { Chunk, ChunkMesh } from "./chunk.ts";

/** Enough for all of a chunk's arrays. */
export const CHUNK_BYTES = 560 << 10;

export interface ChunkOrder {
  readonly id: number;
  readonly key: ChunkKey;
  readonly parent: Chunk | null;
  /** The pyramid's values for its region; or there are none; or they have not come yet. */
  readonly values: Float32Array | "enlarge" | "stand in";
  /** Its part of a draped tile set. */
  readonly imagery?: PlacedPicture | null;
  readonly look: BakedLook;
  /** `CHUNK_BYTES` that no thread is using, for the chunk to be built in. */
  readonly memory: ArrayBufferLike;
}

function rangeOfQuarter(heights: Float32Array, quarter: number): [number, number] {
  const half = CHUNK / 2,
    first = CHUNK_ORIGIN + half * ((quarter & 1) + (quarter >> 1) * CHUNK_SIDE);
  let low = Infinity, high = -Infinity;
  for (let row = first; row <= first + half * CHUNK_SIDE; row += CHUNK_SIDE) {
    for (let at = row; at <= row + half; at++) {
      if (heights[at] < low) low = heights[at];
      if (heights[at] > high) high = heights[at];
    }
  }
  return [low, high];
}

function strayFrom(parent: Terrain, { heights, col0, row0, stride }: Terrain): number {
  let most = 0;
  for (let along = APRON; along <= APRON + CHUNK; along++) {
    for (let side = 0; side < 4; side++) {
      const edge = APRON + (side & 1) * CHUNK,
        i = side < 2 ? edge : along,
        j = side < 2 ? along : edge;
      const parentI = (col0 + i * stride - parent.col0) / parent.stride;
      const parentJ = (row0 + j * stride - parent.row0) / parent.stride;
      const coarser = bilinear(parent.heights, CHUNK_SIDE, CHUNK_SIDE, parentI, parentJ);
      const stray = Math.abs(heights[j * CHUNK_SIDE + i] - coarser);
      if (stray > most) most = stray;
    }
  }
  return most;
}

function meshOf(chunk: ChunkTerrain): ChunkMesh {
  const side = CHUNK + 1, heights = sharedFloats(side * side), all = chunk.heights;
  let step = 0, sum = 0;
  for (let j = 0, to = 0; j < side; j++) {
    for (let at = CHUNK_ORIGIN + j * CHUNK_SIDE, end = at + side; at < end; at++) {
      const height = heights[to++] = all[at];
      const change = Math.abs(height - all[at - 1]) + Math.abs(height - all[at - CHUNK_SIDE]);
      if (change > step) step = change;
      sum += height;
    }
  }
  const col0 = chunk.col0 + APRON * chunk.stride, row0 = chunk.row0 + APRON * chunk.stride;
  const terrain = { ...chunk, width: side, height: side, heights, col0, row0, lakes: undefined };
  const tree = buildDetailTree(terrain, [heights]);
  return { terrain, tree, hasVoids: Number.isNaN(sum), steepest: step };
}

function heightsFor({ terrain, chunks }: World, { key, parent, values }: ChunkOrder): Terrain {
  const layout = chunks!, region = regionOfChunk(key);
  if (values === "enlarge") return enlarge(layout, parent!.terrain, (key.x & 1) + 2 * (key.y & 1));
  if (values !== "stand in") return terrainOfRegion(layout, terrain, key.level, region, values);
  const overview = layout.endless ? null : terrain;
  // The overview may be finer than the parent, if that is a stand-in too.
  const finer = parent && (!overview || parent.terrain.stride <= overview.stride);
  return standInFor(layout, terrain, key.level, region, finer ? parent.terrain : overview);
}

export function buildChunk(whole: World, order: ChunkOrder): Chunk {
  const { id, key, parent, values, look } = order;
  const world = exaggeratedWorld(whole, look.exaggerate), real = values !== "enlarge";
  const made = heightsFor(world, order);
  return carveFrom(order.memory, (): Chunk => {
    const heights = sharedFloats(made.heights.length);
    heights.set(made.heights);
    const terrain = { ...made, heights, key, enlarged: real ? 0 : parent!.terrain.enlarged + 1 };
    return {
      id,
      parent: parent?.id ?? null,
      terrain,
      mesh: real ? meshOf(terrain) : null,
      ranges: [0, 1, 2, 3].map((quarter: number) => rangeOfQuarter(heights, quarter)),
      stray: parent && real ? strayFrom(parent.terrain, terrain) : 0,
      ...bakeChunk(world, order, terrain, parent),
    };
  });
}
