// What is worked out once about a cave: the look of its rock, and the light that its pools give off.
import { noise } from "../math/noise.ts";
import { clamp, length, smoothstep } from "../math/scalar.ts";
import { listPools } from "../terrain/pools.ts";
import { mix, OPAQUE, pack } from "../raster/sampling/colour.ts";
import {
  type ColourMap,
  createColourMap,
  powerOfTwoAtLeast,
  storeRows,
} from "../raster/sampling/colour_map.ts";
import type { WorldSource } from "../terrain/source.ts";
import { bilinear, extentOf, type Terrain } from "../terrain/terrain.ts";

/** The floor or the roof, from edge to edge. */
export interface RockFace {
  /** The unit normal as three bytes, 128 for zero; alpha is the light from pools. */
  readonly shape: ColourMap;
  /** The rock's colour, darker in its hollows; alpha is how strongly its grain shows. */
  readonly colour: ColourMap;
}

export interface Cave {
  readonly floor: RockFace;
  readonly roof: RockFace;
  /** In ground units, the least and greatest height of floor and roof. */
  readonly low: number;
  readonly high: number;
  /** See `listPools`. */
  readonly pools: Float32Array;
  /** The distance, in ground units, at which the lamp is a third as bright. */
  readonly lampReach: number;
}

const LARGEST_BAKE = 1024;
const OCHRE = pack(198, 154, 120) | 120 << 24, SLATE = pack(156, 148, 152) | 180 << 24;
const CALCITE = pack(240, 222, 200) | 56 << 24, SILT = pack(170, 144, 120) | 130 << 24;

/** Values at the texels of a bake, which is `size` across and down. */
interface Sheet {
  readonly size: number;
  readonly values: Float32Array;
}

function resampled(terrain: Terrain, size: number, values: Float32Array, scale: number): Sheet {
  const { width, height } = terrain, sheet = new Float32Array(size * size);
  const perX = (width - 1) / size, perY = (height - 1) / size;
  for (let y = 0, at = 0; y < size; y++) {
    for (let x = 0; x < size; x++, at++) {
      sheet[at] = bilinear(values, width, height, (x + 0.5) * perX, (y + 0.5) * perY) * scale || 0;
    }
  }
  return { size, values: sheet };
}

/** Spreads values by about `radius` texels, with a decay run both ways along rows and columns. */
function spread({ size, values }: Sheet, radius: number): Float32Array {
  const result = values.slice(), share = 1 / (1 + radius);
  for (let row = 0; row < result.length; row += size) {
    const last = row + size - 1;
    for (let at = row + 1; at <= last; at++) {
      result[at] += (result[at - 1] - result[at]) * (1 - share);
    }
    for (let at = last - 1; at >= row; at--) {
      result[at] += (result[at + 1] - result[at]) * (1 - share);
    }
  }
  for (let at = size; at < result.length; at++) {
    result[at] += (result[at - size] - result[at]) * (1 - share);
  }
  for (let at = result.length - size - 1; at >= 0; at--) {
    result[at] += (result[at + size] - result[at]) * (1 - share);
  }
  return result;
}

/** The mean height of the open part of the cave, in ground units; 0 if it is all rock. */
function meanHeadroom(floor: Sheet, roof: Sheet): number {
  let sum = 0, count = 0;
  for (let at = 0; at < floor.values.length; at++) {
    if (roof.values[at] <= floor.values[at]) continue;
    sum += roof.values[at] - floor.values[at];
    count++;
  }
  return sum / Math.max(count, 1);
}

/** What both faces are baked from. Lengths are in ground units. */
interface Setting {
  readonly floor: Sheet;
  readonly roof: Sheet;
  /** The share of the ground nearby that is pool. */
  readonly wetness: Float32Array;
  readonly texelX: number;
  readonly texelY: number;
  /** The width of a cell, and the scale of the cave's chambers. */
  readonly cell: number;
  readonly room: number;
}

/** `up` is 1 for the floor, which faces up, and −1 for the roof. */
function bakeFace(setting: Setting, up: number): RockFace {
  const { floor, roof, wetness, texelX, texelY, cell, room } = setting;
  const sheet = up > 0 ? floor : roof, { size } = sheet, texel = Math.sqrt(texelX * texelY);
  const shapes = new Int32Array(size * size), colours = new Int32Array(size * size);
  // Smoothing hides the steps of eight-bit heights.
  const heights = spread(sheet, 0.35 * cell / texel), around = spread(sheet, 0.15 * room / texel);
  for (let y = 0, at = 0; y < size; y++) {
    const north = y > 0 ? size : 0, south = y < size - 1 ? size : 0;
    for (let x = 0, stain = 0; x < size; x++, at++) {
      const west = x > 0 ? 1 : 0, east = x < size - 1 ? 1 : 0;
      const slopeX = (heights[at + east] - heights[at - west]) / (2 * texelX);
      const slopeY = (heights[at + south] - heights[at - north]) / (2 * texelY);
      const normalZ = up / length(slopeX, slopeY, 1);
      const normalX = -slopeX * normalZ, normalY = -slopeY * normalZ;

      // Light comes up from the water, and from the side on which there is more of it.
      const wet = wetness[at], gap = roof.values[at] - floor.values[at];
      const towardX = (wetness[at + east] - wetness[at - west]) / texelX * room;
      const towardY = (wetness[at + south] - wetness[at - north]) / texelY * room;
      const facing = normalX * towardX + normalY * towardY - normalZ * wet * 0.25;
      const glow = Math.sqrt(clamp(0.2 * wet + 1.3 * Math.max(0, facing), 0, 1)) *
        smoothstep(-0.4 * room, 0.3 * room, gap);
      shapes[at] = glow * 255 << 24 |
        pack(128.5 + 127 * normalX, 128.5 + 127 * normalY, 128.5 + 127 * normalZ);

      const proud = (heights[at] - around[at]) * up / (0.15 * room);
      if ((x & 1) === 0) stain = noise(x * texelX / room, y * texelY / room, 1);
      let rock = mix(OCHRE, SLATE, clamp(0.4 + 1.6 * stain, 0, 1) * 256 | 0);
      if (up > 0) rock = mix(rock, SILT, smoothstep(0.85, 1, normalZ) * 200 | 0);
      rock = mix(rock, CALCITE, smoothstep(0.05, 0.7, proud) * 230 | 0);
      const dark = 0.45 * smoothstep(0.05, -0.6, proud) + 0.5 * smoothstep(0, -0.2 * room, gap);
      colours[at] = mix(rock, rock & OPAQUE, dark * 256 | 0);
    }
  }
  const shape = createColourMap(size, size, false), colour = createColourMap(size, size, false);
  storeRows(shape, 0, 0, shapes);
  storeRows(colour, 0, 0, colours);
  return { shape, colour };
}

/** Bakes a terrain's cave, if it has one. `eyeHeight` is in ground units. */
export function buildCave(
  { options, drape }: WorldSource,
  terrain: Terrain,
  eyeHeight: number,
  notes: string[],
): Cave | null {
  if (terrain.cave === null) return null;
  const { winter, trees, slopeClasses, palette = "natural" } = options;
  if (winter || trees || drape || slopeClasses || palette !== "natural") {
    notes.push("A cave keeps its own colours, and has no snow or trees.");
  }
  const { ceiling, pools } = terrain.cave, { dx, dy, sizeX, sizeY } = extentOf(terrain);
  const size = powerOfTwoAtLeast(
    Math.max(terrain.width - 1, terrain.height - 1, 128),
    LARGEST_BAKE,
  );
  const floor = resampled(terrain, size, terrain.heights, terrain.zScale);
  const roof = resampled(terrain, size, ceiling, terrain.zScale);
  const headroom = meanHeadroom(floor, roof), room = Math.max(headroom, 3 * eyeHeight);
  if (headroom === 0) {
    notes.push("The cave is solid rock: its ceiling (green) is nowhere above its floor (red).");
  }
  const texelX = sizeX / size, texelY = sizeY / size;
  const wet = resampled(terrain, size, pools.map((level) => Number.isNaN(level) ? 0 : 1), 1);
  const radius = 0.6 * room / Math.sqrt(texelX * texelY);
  const wetness = spread({ size, values: spread(wet, radius) }, radius);
  const setting = { floor, roof, wetness, texelX, texelY, cell: Math.sqrt(dx * dy), room };
  let low = terrain.min, high = terrain.max;
  for (let at = 0; at < ceiling.length; at++) {
    if (ceiling[at] < low) low = ceiling[at];
    if (ceiling[at] > high) high = ceiling[at];
  }
  return {
    low: low * terrain.zScale,
    high: high * terrain.zScale,
    floor: bakeFace(setting, 1),
    roof: bakeFace(setting, -1),
    pools: listPools(terrain, pools),
    lampReach: 2.6 * room,
  };
}
