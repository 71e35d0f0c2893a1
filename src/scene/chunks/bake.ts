// A chunk's light and colour. Shade from ground beyond its apron is handed down by its parent, whose
// apron is twice as wide, so a far mountain's shadow reaches the finest chunk.
import { sharedFloats } from "../../core/memory.ts";
import type { BakedLook } from "../../options/look.ts";
import { type ColourMap, createColourMap, storeFramed } from "../../raster/sampling/colour_map.ts";
import { APRON, CHUNK, CHUNK_SIDE, type ChunkTerrain } from "../../terrain/chunks/layout.ts";
import { latitudeOf } from "../../terrain/cover.ts";
import { latitudeAt } from "../../terrain/local_frame.ts";
import { bilinear, extentOf, type Terrain } from "../../terrain/terrain.ts";
import { measureOpenness } from "../bake/occlusion.ts";
import { createShadeGrid, type ShadeGrid } from "../shade_grid.ts";
import { castShadows, type ShadowHeights, shadowLines } from "../bake/shadows.ts";
import { bakeRow } from "../bake/surface.ts";
import { SurfaceRow } from "../bake/surface_row.ts";
import { type Daylight, daylightAt } from "../daylight.ts";
import type { World } from "../world.ts";
import type { Chunk } from "./chunk.ts";

/** Horizons are sought from every other sample, this many of those away: within the apron. */
const OPEN_GAP = 2, HORIZON_DISTANCES = [1, 3, 7];
/** How much of the parent's valley shade is kept where it is darker than the chunk's own. */
const INHERITED_SHADE = 0.75;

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

function opennessOf(terrain: Terrain, parent: Chunk | null): ShadeGrid {
  const open = createShadeGrid(terrain, (CHUNK_SIDE - 1) / OPEN_GAP), { width, values } = open;
  const from = APRON / OPEN_GAP - 1, to = width - from;
  measureOpenness(terrain, open, from, to, HORIZON_DISTANCES);
  if (!parent) return open;
  const [left, top] = originIn(parent.terrain, terrain).map((sample: number) => sample / OPEN_GAP);
  for (let y = from; y < to; y++) {
    for (let x = from, at = y * width + from; x < to; x++, at++) {
      const wider = bilinear(parent.open.values, width, width, left + x / 2, top + y / 2);
      if (wider < values[at]) values[at] += (wider - values[at]) * INHERITED_SHADE;
    }
  }
  return open;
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
  light: { daylight: Daylight; look: BakedLook },
  terrain: Terrain,
  open: ShadeGrid,
): ColourMap {
  const grid = { terrain, extent: extentOf(terrain), relief: terrain.heights };
  const row = new SurfaceRow(grid, ROW.length, 1, APRON - 2);
  for (let y = 0; y < FRAMED; y++) {
    row.measure(APRON - 1 + y);
    row.latitude = latitudeAt(world.chunks!.scale, row.row) ?? latitudeOf(world.cover, row.row);
    row.shade(SUNLIT, row.sunlit);
    row.shade(open, row.open);
    bakeRow(world, light, row, ROW);
    TEXELS.set(ROW.subarray(1), y * FRAMED);
  }
  const surface = createColourMap(CHUNK, CHUNK, false);
  storeFramed(surface, TEXELS);
  return surface;
}

export function bakeChunk(
  world: World,
  look: BakedLook,
  terrain: ChunkTerrain,
  parent: Chunk | null,
): Pick<Chunk, "surface" | "shadows" | "open"> {
  const daylight = daylightAt(world.options, look.time, world.cover.body);
  const shadows = shadowsOnto(terrain, parent), open = opennessOf(terrain, parent);
  castShadows(terrain, daylight, SUNLIT, 0, shadowLines(SUNLIT), shadows);
  return { surface: surfaceOf(world, { daylight, look }, terrain, open), shadows, open };
}
