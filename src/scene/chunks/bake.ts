// A chunk's light and colour. Shade from ground beyond its apron is handed down by its parent, whose
// apron is twice as wide, so a far mountain's shadow reaches the finest chunk.
import { sharedFloats } from "../../core/memory.ts";
import { type ColourMap, createColourMap, storeFramed } from "../../raster/sampling/colour_map.ts";
import { APRON, CHUNK, CHUNK_SIDE, type ChunkTerrain } from "../../terrain/chunks/layout.ts";
import { latitudeOf, liftAt } from "../../terrain/measure/cover.ts";
import { latitudeAt } from "../../terrain/local_frame.ts";
import { bilinear, extentOf, type Terrain } from "../../terrain/terrain.ts";
import { measureOpenness } from "../bake/occlusion.ts";
import { createShadeGrid, type ShadeGrid } from "../light/shade_grid.ts";
import { castShadows, type ShadowHeights, shadowLines } from "../bake/shadows.ts";
import { bakeRow, type Baking } from "../bake/surface.ts";
import { SurfaceRow } from "../bake/surface_row.ts";
import { daylightAt } from "../light/daylight.ts";
import type { World } from "../world.ts";
import type { Chunk } from "./chunk.ts";

/** Horizons are sought from every other sample, this many of those away: within the apron. */
const OPEN_GAP = 2, HORIZON_DISTANCES = [1, 3, 7];
/** How much of the parent's valley shade is kept where it is darker than the chunk's own. */
const INHERITED_SHADE = 0.75;
/** A region reaches this many of a root's samples each way, and is measured at every so many. */
const REGION = 3, LIFT_GAP = 4;

/** Where a chunk's first sample lies among its parent's, which are twice as far apart. */
function originIn(parent: Terrain, { col0, row0 }: Terrain): [number, number] {
  return [(col0 - parent.col0) / parent.stride, (row0 - parent.row0) / parent.stride];
}

/** The shadows that fall on a chunk's outermost samples. A root has none. */
function shadowsOnto(terrain: Terrain, parent: Chunk | null): ShadowHeights {
  const onto = (from: Float32Array | undefined): Float32Array => {
    const heights = sharedFloats(CHUNK_SIDE * CHUNK_SIDE).fill(NaN), last = CHUNK_SIDE - 1;
    if (!from) return heights;
    const [left, top] = originIn(parent!.terrain, terrain);
    for (let j = 0; j <= last; j++) {
      for (let i = 0; i <= last; i += j === 0 || j === last ? 1 : last) {
        heights[j * CHUNK_SIDE + i] = bilinear(
          from,
          CHUNK_SIDE,
          CHUNK_SIDE,
          left + i / 2,
          top + j / 2,
        );
      }
    }
    return heights;
  };
  return { umbra: onto(parent?.shadows.umbra), penumbra: onto(parent?.shadows.penumbra) };
}

/** Sets each point of a chunk's grid to a `blend` of its own value and its parent's there. */
function inherit(
  { width, gap, values }: ShadeGrid,
  coarser: ShadeGrid,
  [left, top]: [number, number],
  blend: (own: number, parents: number) => number,
): void {
  for (let y = 0, at = 0; y < width; y++) {
    for (let x = 0; x < width; x++, at++) {
      values[at] = blend(
        values[at],
        bilinear(coarser.values, width, width, left / gap + x / 2, top / gap + y / 2),
      );
    }
  }
}

function opennessOf(terrain: ChunkTerrain, parent: Chunk | null): ShadeGrid {
  const open = createShadeGrid(terrain, (CHUNK_SIDE - 1) / OPEN_GAP), from = APRON / OPEN_GAP - 1;
  // Enlarged ground has no valleys of its own.
  const kept = terrain.enlarged > 0 ? 1 : INHERITED_SHADE;
  if (kept < 1) measureOpenness(terrain, open, from, open.height - from, HORIZON_DISTANCES);
  if (!parent) return open;
  const darken = (own: number, wider: number): number =>
    wider < own ? own + (wider - own) * kept : own;
  inherit(open, parent.open, originIn(parent.terrain, terrain), darken);
  return open;
}

/** The mean height of the land around a sample. */
function regionalHeight({ heights }: Terrain, i: number, j: number): number {
  let sum = 0, count = 0;
  for (let y = Math.max(j - REGION, 0); y <= Math.min(j + REGION, CHUNK_SIDE - 1); y++) {
    for (let x = Math.max(i - REGION, 0); x <= Math.min(i + REGION, CHUNK_SIDE - 1); x++) {
      if (!(heights[y * CHUNK_SIDE + x] > 0)) continue;
      sum += heights[y * CHUNK_SIDE + x];
      count++;
    }
  }
  return sum / Math.max(count, 1);
}

/** How much higher the belts of cover lie. The roots of an endless map decide it for all levels. */
function liftOf({ chunks, cover }: World, terrain: Terrain, parent: Chunk | null): ShadeGrid {
  const lift = createShadeGrid(terrain, (CHUNK_SIDE - 1) / LIFT_GAP), { width, values } = lift;
  const { endless, scale } = chunks!, { unit } = cover;
  if (parent) {
    inherit(lift, parent.lift, originIn(parent.terrain, terrain), (_, parents) => parents);
  } else if (!endless || !scale.varying || unit === null) values.fill(0);
  else {
    values.forEach((_: number, at: number): void => {
      const i = at % width * LIFT_GAP, j = Math.floor(at / width) * LIFT_GAP;
      const latitude = latitudeAt(scale, terrain.row0 + j * terrain.stride)!;
      values[at] = liftAt(latitude, regionalHeight(terrain, i, j) * unit) / unit;
    });
  }
  return lift;
}

/** Sunlight at each sample. Only this thread reads it, and one chunk at a time. */
const SUNLIT: ShadeGrid = {
  width: CHUNK_SIDE,
  height: CHUNK_SIDE,
  gap: 1,
  values: new Float32Array(CHUNK_SIDE * CHUNK_SIDE),
};
/** The texels and their border. */
const FRAMED = CHUNK + 2, TEXELS = new Int32Array(FRAMED * FRAMED);
/** A row starts a texel before the border, since a texel's bumps depend on the one before it. */
const ROW = new Int32Array(FRAMED + 1);

function surfaceOf(
  world: World,
  light: Baking,
  terrain: Terrain,
  open: ShadeGrid,
  lift: ShadeGrid,
): ColourMap {
  const grid = { terrain, extent: extentOf(terrain), relief: terrain.heights };
  const row = new SurfaceRow(grid, ROW.length, 1, APRON - 2);
  for (let y = 0; y < FRAMED; y++) {
    row.measure(APRON - 1 + y);
    row.latitude = latitudeAt(world.chunks!.scale, row.row) ?? latitudeOf(world.cover, row.row);
    row.shade(SUNLIT, row.sunlit);
    row.shade(open, row.open);
    row.shade(lift, row.lift);
    bakeRow(world, light, row, ROW);
    TEXELS.set(ROW.subarray(1), y * FRAMED);
  }
  const surface = createColourMap(CHUNK, CHUNK, false);
  storeFramed(surface, TEXELS);
  return surface;
}

export function bakeChunk(
  world: World,
  { look, imagery }: Pick<Baking, "look" | "imagery">,
  terrain: ChunkTerrain,
  parent: Chunk | null,
): Pick<Chunk, "surface" | "shadows" | "open" | "lift"> {
  const daylight = daylightAt(world.options, look.time, world.cover.body, world.sun);
  const shadows = shadowsOnto(terrain, parent), open = opennessOf(terrain, parent);
  castShadows(terrain, daylight, SUNLIT, 0, shadowLines(SUNLIT), shadows);
  const lift = liftOf(world, terrain, parent);
  return {
    surface: surfaceOf(world, { daylight, look, imagery }, terrain, open, lift),
    shadows,
    open,
    lift,
  };
}
