// From a pyramid's values to ground that can be drawn and walked on.
import type { Region } from "../../core/grid.ts";
import { clamp } from "../../math/scalar.ts";
import { lakesWithin } from "../lakes.ts";
import { cellSizeAt } from "../local_frame.ts";
import { voids } from "../pyramid/regions.ts";
import { bilinear, type Terrain } from "../terrain.ts";
import { fillVoids } from "../measure/voids.ts";
import { APRON, CHUNK, CHUNK_SIDE, type ChunkLayout, strideOf } from "./layout.ts";

/** Heights for a region's values. Beyond the map's edges, the outermost ones are repeated. */
function heightsOf(
  { absent, edges, toHeight: [scale, offset] }: ChunkLayout,
  stride: number,
  { left, top, width, height }: Region,
  values: Float32Array,
): Float32Array {
  const index = (cell: number, first: number, count: number): number =>
    clamp(Math.floor(cell / stride) - first, 0, count - 1);
  const west = index(edges.west, left, width), east = index(edges.east, left, width);
  const north = index(edges.north, top, height), south = index(edges.south, top, height);
  const heights = new Float32Array(values.length);
  for (let j = 0, to = 0; j < height; j++) {
    const row = clamp(j, north, south) * width;
    for (let i = 0; i < width; i++, to++) {
      const value = values[row + (i < west ? west : i > east ? east : i)];
      heights[to] = (value === value ? value : absent) * scale + offset;
    }
  }
  return heights;
}

/** A region of one level as a terrain, with the units and the range of the `whole` map. */
export function terrainOfRegion(
  layout: ChunkLayout,
  whole: Terrain,
  level: number,
  region: Region,
  values: Float32Array,
): Terrain {
  const { width, height } = region, stride = strideOf(level);
  const col0 = (region.left + 0.5) * stride - 0.5, row0 = (region.top + 0.5) * stride - 0.5;
  const [cellX, cellY] = cellSizeAt(layout.scale, row0 + (height - 1) / 2 * stride);
  const raw = heightsOf(layout, stride, region, values);
  const { heights, filled } = fillVoids(raw, width, layout.fillsVoids ? undefined : "open", []);
  const grid = { width, height, heights, filled, col0, row0, stride, cellX, cellY, step: 1 };
  return { ...whole, ...grid, lakes: lakesWithin({ ...whole, ...grid }, whole.lakes?.all) };
}

/** Stands in for a region whose values have not come: the heights of `coarser` ground, or none. */
export function standInFor(
  layout: ChunkLayout,
  whole: Terrain,
  level: number,
  region: Region,
  coarser: Terrain | null,
): Terrain {
  const terrain = terrainOfRegion(layout, whole, level, region, voids(region));
  const { width, col0, row0, stride } = terrain;
  const heights = terrain.heights.map((_: number, at: number): number => {
    if (coarser === null) return NaN;
    const i = (col0 + at % width * stride - coarser.col0) / coarser.stride;
    const j = (row0 + Math.floor(at / width) * stride - coarser.row0) / coarser.stride;
    return bilinear(coarser.heights, coarser.width, coarser.height, i, j);
  });
  return { ...terrain, heights };
}

/** The cubic midway between the sample at an index and the next, or their mean beside a void. */
function midway(values: Float32Array, at: number, gap: number): number {
  const inner = values[at] + values[at + gap], outer = values[at - gap] + values[at + 2 * gap];
  // Level ground, such as the sea, stays level up to its shore.
  return outer === outer && values[at] !== values[at + gap] ? (9 * inner - outer) / 16 : inner / 2;
}

/** A quarter of a chunk with twice as many samples each way, on a smooth curve through its own. */
export function enlarge(layout: ChunkLayout, parent: Terrain, quarter: number): Terrain {
  const left = APRON / 2 + (quarter & 1) * CHUNK / 2, top = APRON / 2 + (quarter >> 1) * CHUNK / 2;
  // The rows are widened first, with one more above and two below for the curve down the columns.
  const rows = (CHUNK_SIDE >> 1) + 4, wide = new Float32Array(rows * CHUNK_SIDE);
  for (let j = 0, to = 0; j < rows; j++) {
    for (let i = 0; i < CHUNK_SIDE; i++, to++) {
      const at = (top + j - 1) * CHUNK_SIDE + left + (i >> 1);
      wide[to] = i & 1 ? midway(parent.heights, at, 1) : parent.heights[at];
    }
  }
  const heights = new Float32Array(CHUNK_SIDE * CHUNK_SIDE);
  for (let j = 0, to = 0; j < CHUNK_SIDE; j++) {
    for (let i = 0; i < CHUNK_SIDE; i++, to++) {
      const at = ((j >> 1) + 1) * CHUNK_SIDE + i;
      heights[to] = j & 1 ? midway(wide, at, CHUNK_SIDE) : wide[at];
    }
  }
  const col0 = parent.col0 + left * parent.stride, row0 = parent.row0 + top * parent.stride;
  const stride = parent.stride / 2;
  const [cellX, cellY] = cellSizeAt(layout.scale, row0 + (CHUNK_SIDE - 1) / 2 * stride);
  const filled = parent.filled?.map((_: number, at: number, all: Uint8Array): number =>
    all[(top + (at / CHUNK_SIDE >> 1)) * CHUNK_SIDE + left + (at % CHUNK_SIDE >> 1)]
  );
  const finer = { ...parent, heights, filled, col0, row0, stride, cellX, cellY };
  return { ...finer, lakes: lakesWithin(finer, parent.lakes?.all) };
}
