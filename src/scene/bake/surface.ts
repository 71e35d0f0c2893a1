// Bakes the ground's colour times its light into a map, a band of rows at a time.
import type { Rgb } from "../../core/grid.ts";
import type { PlacedPicture } from "../../core/layers.ts";
import { clamp, lerp } from "../../math/scalar.ts";
import { encode, mix } from "../../raster/sampling/colour.ts";
import { readLevel, storeRows } from "../../raster/sampling/colour_map.ts";
import { latitudeOf } from "../../terrain/measure/cover.ts";
import type { Daylight } from "../light/daylight.ts";
import type { World } from "../world.ts";
import { tintAreas } from "./areas.ts";
import { paintLandCover, roughen } from "./land_cover.ts";
import { isNatural, LARGEST_SURFACE, type Lighting } from "../light/lighting.ts";
import { paintLayers } from "./layers.ts";
import { paintEvenly } from "./palettes.ts";
import { SurfaceRow } from "./surface_row.ts";

/** A band is 2^BAND_BITS rows, so it can make that many mipmap levels by itself. */
export const BAND_BITS = 4;

const WHITE: Rgb = [255, 255, 255];
const PLAIN_GRASS: Rgb = [168, 196, 120], PLAIN_SNOW: Rgb = [240, 244, 250];
const PLAIN_DUST: Rgb = [176, 172, 166];
const PLAIN_AMBIENT = 0.35;
/** Above this much light, colours roll off toward white instead of clipping. */
const SHOULDER = 0.72;

/** An eye sees into shade, so the sky counts for less where the sun shines. */
const SHADE_LIFT = 1.2;
/** Even the darkest cover has a sheen, which mirrors this much of the sky and turns shade blue. */
const SHEEN = 0.022;

/** No slope is made steeper than this for the sake of its shading. */
const MOST_ADDED_SLOPE = 0.6;

/** From a half at the lowest ground to one at the highest. */
function tone({ cover: { low, high } }: World, height: number): number {
  return high > low ? 0.5 + 0.5 * clamp((height - low) / (high - low), 0, 1) : 1;
}

/** What to multiply a slope by so that light shows low relief: `gain` if it is gentle, else less. */
export function slopeGain(slope: number, gain: number): number {
  return 1 + (gain - 1) / (1 + slope * ((gain - 1) / MOST_ADDED_SLOPE));
}

function strengthenSlopes({ east, south, length }: SurfaceRow, gain: number): void {
  for (let x = 0; x < length; x++) {
    const factor = slopeGain(Math.sqrt(east[x] * east[x] + south[x] * south[x]), gain);
    east[x] *= factor;
    south[x] *= factor;
  }
}

/** Texture × tone × light, on the bytes themselves, as fixed-function OpenGL would. */
function lightPlainly(
  world: World,
  { sunX, sunY, sunZ, risen }: Daylight,
  row: SurfaceRow,
  toned: boolean,
  texels: Int32Array,
): void {
  for (let x = 0; x < row.length; x++) {
    const east = row.east[x], south = row.south[x];
    const facing = (sunZ - east * sunX - south * sunY) / Math.sqrt(1 + east * east + south * south);
    const light = (PLAIN_AMBIENT + (1 - PLAIN_AMBIENT) * (facing > 0 ? facing * risen : 0)) *
      (toned ? tone(world, row.height[x]) : 1);
    texels[x] = encode(row.red[x]) * light + 0.5 | encode(row.green[x]) * light + 0.5 << 8 |
      encode(row.blue[x]) * light + 0.5 << 16 | row.grain[x] << 24;
  }
}

export function rollOff(light: number): number {
  if (light <= SHOULDER) return light;
  const over = light - SHOULDER;
  return SHOULDER + over * (1 - SHOULDER) / (over + 1 - SHOULDER);
}

/** Sunlight and skylight, added in linear light. Without `natural`, level ground keeps its colour. */
function lightRichly(
  world: World,
  light: Daylight,
  row: SurfaceRow,
  natural: boolean,
  texels: Int32Array,
): void {
  const { sunX, sunY, sunZ } = light;
  const direct = 0.62 * light.risen / Math.max(sunZ, 0.35);
  const [sunRed, sunGreen, sunBlue] = natural ? light.sun : [direct, direct, direct];
  const [skyRed, skyGreen, skyBlue] = natural ? light.ambient : [0.38, 0.38, 0.38];
  const bounce = 0.14 * Math.max(sunZ, 0);
  for (let x = 0; x < row.length; x++) {
    const east = row.east[x], south = row.south[x];
    const upright = 1 / Math.sqrt(1 + east * east + south * south);
    const facing = (sunZ - east * sunX - south * sunY) * upright;
    const open = row.open[x], toned = natural ? tone(world, row.height[x]) : 1;
    // Ground that hides the sky throws back a little of the sun.
    const sun = ((facing + Math.abs(facing)) / 2 * row.sunlit[x] + bounce * (1 - open)) * toned;
    const sky = natural
      ? (0.3 + 0.8 * open) * (0.72 + 0.28 * upright) / (1 + SHADE_LIFT * sun)
      : open * (0.5 + 0.5 * open) * (0.6 + 0.4 * upright);
    let red = row.red[x] * (sunRed * sun + skyRed * sky);
    let green = row.green[x] * (sunGreen * sun + skyGreen * sky);
    let blue = row.blue[x] * (sunBlue * sun + skyBlue * sky);
    if (natural) {
      const sheen = SHEEN * sky / (1 + 6 * sun);
      red = rollOff(red + skyRed * sheen * 0.5);
      green = rollOff(green + skyGreen * sheen * 0.8);
      blue = rollOff(blue + skyBlue * sheen * 1.2);
    } else {
      // Clipping each channel alone would turn orange to yellow on a slope that faces a low sun.
      const dimming = 1 / Math.max(red, green, blue, 1);
      red *= dimming;
      green *= dimming;
      blue *= dimming;
    }
    texels[x] = encode(red) | encode(green) << 8 | encode(blue) << 16 | row.grain[x] << 24;
  }
}

/** Takes the light back out of all but the ground under water, which no ray is traced to. */
function unlight(
  world: World,
  row: SurfaceRow,
  natural: boolean,
  water: number | null,
  texels: Int32Array,
): void {
  for (let x = 0; x < row.length; x++) {
    if (water !== null && row.height[x] < water) continue;
    const toned = natural ? lerp(tone(world, row.height[x]), 1, row.given[x]) : 1;
    texels[x] = encode(row.red[x] * toned) | encode(row.green[x] * toned) << 8 |
      encode(row.blue[x] * toned) << 16 | texels[x] & 0xff000000;
  }
}

/** What a row of `bakeRow` depends on besides its world. */
export interface Baking extends Pick<Lighting, "daylight" | "look"> {
  /** A chunk's part of a draped tile set. */
  readonly imagery?: PlacedPicture | null;
}

/** A row as data is lit, for where some lies over natural ground. */
const NEUTRAL = new Int32Array(LARGEST_SURFACE);

/** Colours a row that has been measured and shaded, and lights it into `texels`. */
export function bakeRow(
  world: World,
  { daylight, look, imagery = null }: Baking,
  row: SurfaceRow,
  texels: Int32Array,
): void {
  const { options, texture, cover } = world;
  const plain = options.quality === "plain", natural = isNatural(world, look);
  const covered = natural && !plain && texture === null;
  if (covered) paintLandCover(world, look.water, row);
  else if (texture) paintEvenly(row, WHITE, 0);
  else if (options.winter) paintEvenly(row, PLAIN_SNOW, 40);
  else paintEvenly(row, cover.body === "earth" ? PLAIN_GRASS : PLAIN_DUST, 128);
  paintLayers(world, look, imagery, row);
  if (look.overlays) tintAreas(world.overlays, row);

  if (cover.shading > 1 && look.exaggerate === null) strengthenSlopes(row, cover.shading);
  const light = plain ? lightPlainly : lightRichly, mixed = natural && row.tinted;
  if (mixed) light(world, daylight, row, false, NEUTRAL);
  if (covered) roughen(row);
  light(world, daylight, row, natural, texels);
  for (let x = 0; mixed && x < row.length; x++) {
    texels[x] = mix(texels[x], NEUTRAL[x] & 0xffffff, row.given[x] * 256 | 0);
  }
  if (world.traced) unlight(world, row, natural, look.water, texels);
}

/** Bakes the row that lies `down` of the way from the map's north edge to its south. */
function bakeAt(
  world: World,
  lighting: Lighting,
  row: SurfaceRow,
  down: number,
  texels: Int32Array,
): void {
  row.measure(down * (world.terrain.height - 1));
  row.latitude = latitudeOf(world.cover, row.row);
  if (world.options.quality !== "plain") {
    row.shade(lighting.sunlit, row.sunlit);
    row.shade(lighting.open, row.open);
  }
  bakeRow(world, lighting, row, texels);
}

/**
 * Bakes a few texels from all over the map, and keeps none. The engine then knows every kind of
 * ground before it compiles the bake; otherwise it compiles it again for each that it meets.
 */
export function rehearseBake(world: World, lighting: Lighting): void {
  const rows = 12, row = new SurfaceRow(world, 48), texels = new Int32Array(row.length);
  // Between the map's rows, or whole metres would make it expect whole numbers.
  for (let y = 0; y < rows; y++) bakeAt(world, lighting, row, (y + 1) * Math.SQRT2 % 1, texels);
}

/** Bakes a band of a level, and the smaller levels under it unless they are baked apart. */
export function bakeBand(world: World, lighting: Lighting, band: number, level: number = 0): void {
  const { surface } = lighting, width = surface.width >> level, height = surface.height >> level;
  const row = new SurfaceRow(world, width), top = band << BAND_BITS;
  const rows = new Int32Array(width << BAND_BITS);
  for (let y = 0; y < 1 << BAND_BITS; y++) {
    bakeAt(world, lighting, row, (top + y + 0.5) / height, rows.subarray(y * width));
  }
  storeRows(surface, level, top, rows, lighting.fine && level === 0 ? 0 : undefined);
}

/** Makes the smallest mipmaps, once every band is baked. */
export function finishSurface({ surface }: Lighting): void {
  storeRows(surface, BAND_BITS, 0, readLevel(surface, BAND_BITS));
}
