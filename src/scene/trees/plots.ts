// The ground that trees are planted on: the whole of a map that is one grid, or the chunks of one
// level. A tree so depends on one set of heights, however finely the ground around it is drawn.
import type { CellArea } from "../../core/grid.ts";
import { clamp } from "../../math/scalar.ts";
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import { APRON, CHUNK, CHUNK_SIDE, strideOf } from "../../terrain/chunks/layout.ts";
import { exaggerated } from "../../terrain/query/exaggerate.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import type { Chunk } from "../chunks/chunk.ts";
import type { Lighting } from "../light/lighting.ts";
import type { PassContext } from "../pass/pass_context.ts";
import type { ShadeGrid } from "../light/shade_grid.ts";
import type { World } from "../world.ts";

/** The usual tree is this many metres high or, on a map with no units, this share of its texture. */
const METRES = 24, OF_TEXTURE = 3 / 7;
/** Places for trees lie this many of those heights apart, and a stand has so many along its side. */
const SPACING = 0.46;
export const STAND = 16;
/** A plot's samples lie at least this many heights apart, so that its chunks reach as far as trees. */
const LEAST_SAMPLE = 1 / 6;

/** In ground units. */
export function treeHeight({ terrain, textureSize }: World): number {
  return terrain.metric ? METRES : textureSize * OF_TEXTURE;
}

/** Its functions take a place in samples. */
export interface Plot {
  /** At the exaggeration that its cover is baked for. */
  readonly terrain: Terrain;
  readonly relief: Float32Array;
  /** Stand (0, 0) lies in its north-west corner. */
  readonly area: CellArea;
  readonly standCols: number;
  readonly standRows: number;
  readonly seed: number;
  lift(i: number, j: number): number;
  sunlight(i: number, j: number, height: number): number;
  colour(i: number, j: number): number;
}

/** A plot, and the columns to add to its own where it is seen across the antimeridian. */
export interface SeenPlot {
  readonly plot: Plot;
  readonly shift: number;
}

function read({ values, width, height, gap }: ShadeGrid, i: number, j: number): number {
  return bilinear(values, width, height, i / gap, j / gap);
}

function standSize(world: World, { cellX, cellY }: Terrain): Pick<Plot, "standCols" | "standRows"> {
  const side = STAND * SPACING * treeHeight(world);
  return { standCols: side / cellX, standRows: side / cellY };
}

function plotOfGrid(world: World, { look, sunlit, surface }: Lighting): Plot {
  const { width, height } = world.terrain;
  const perI = surface.width * 256 / (width - 1), perJ = surface.height * 256 / (height - 1);
  const level = Math.max(
    levelFor(surface, SPACING * treeHeight(world) * surface.width / world.extent.sizeX),
    1,
  );
  return {
    terrain: exaggerated(world.terrain, look.exaggerate ?? 1),
    relief: world.relief,
    area: world.edges,
    ...standSize(world, world.terrain),
    seed: 0,
    lift: (): number => 0,
    sunlight: (i: number, j: number): number => read(sunlit, i, j),
    colour: (i: number, j: number): number =>
      sampleColour(surface, level, i * perI | 0, j * perJ | 0),
  };
}

function plotOfChunk(world: World, { terrain, shadows, lift, surface }: Chunk): Plot {
  const { stride, key } = terrain, { edges } = world, size = CHUNK * stride;
  const west = terrain.col0 + APRON * stride, north = terrain.row0 + APRON * stride;
  const soft = 0.2 * treeHeight(world) / terrain.zScale;
  return {
    terrain,
    relief: terrain.heights,
    area: {
      west: Math.max(west, edges.west),
      east: Math.min(west + size, edges.east),
      north: Math.max(north, edges.north),
      south: Math.min(north + size, edges.south),
    },
    ...standSize(world, terrain),
    seed: key.x + (key.y << 16),
    lift: (i: number, j: number): number => read(lift, i, j),
    sunlight: (i: number, j: number, height: number): number =>
      clamp(1 + (height - bilinear(shadows.umbra, CHUNK_SIDE, CHUNK_SIDE, i, j)) / soft, 0, 1),
    colour: (i: number, j: number): number =>
      sampleColour(surface, 0, (i - APRON + 0.5) * 256 | 0, (j - APRON + 0.5) * 256 | 0),
  };
}

const PLOTS = new WeakMap<Lighting, WeakMap<Chunk | Lighting, Plot>>();

/** The plots of a frame, and the distance to which they cover the ground. */
export function plotsOf({ world, lighting, chunks: scene }: PassContext): [SeenPlot[], number] {
  if (!PLOTS.has(lighting)) PLOTS.set(lighting, new WeakMap());
  const made = PLOTS.get(lighting)!;
  if (scene === null) {
    if (!made.has(lighting)) made.set(lighting, plotOfGrid(world, lighting));
    return [[{ plot: made.get(lighting)!, shift: 0 }], Infinity];
  }
  const { finest, top, scale } = world.chunks!, seen = new Map<number, SeenPlot>();
  let level = finest;
  while (level < top && strideOf(level) * scale.cellX < LEAST_SAMPLE * treeHeight(world)) level++;
  for (const { mesh, shift } of scene.pieces) {
    let chunk = scene.chunks.get(mesh)!;
    while (chunk.terrain.key.level < level) chunk = scene.chunks.get(chunk.parent!)!;
    if (chunk.terrain.key.level > level || seen.has(chunk.id)) continue;
    if (!made.has(chunk)) made.set(chunk, plotOfChunk(world, chunk));
    seen.set(chunk.id, { plot: made.get(chunk)!, shift });
  }
  return [[...seen.values()], scene.reach * strideOf(level)];
}
