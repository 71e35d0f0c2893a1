// The natural palette: sand, grass, forest, rock and snow by height, slope and shelter.
import { clamp } from "../../math/scalar.ts";
import { linear } from "../../raster/sampling/colour.ts";
import { levelFor } from "../../raster/sampling/colour_map.ts";
import { type DetailTexture, sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import type { SurfaceRow } from "./surface_row.ts";
import { extentOf, heightQuantile, type Terrain } from "../../terrain/terrain.ts";
import type { World } from "../world.ts";

const SAND = 0, LUSH = 4, DRY = 8, FOREST = 12, HEATH = 16, ROCK = 20, STONE = 24, SNOW = 28;

/** Each cover's colour in linear light and the strength of its close-up detail. */
function covers(list: readonly (readonly [number, number, number, number])[]): Float64Array {
  return Float64Array.from(list.flatMap(([r, g, b, grain]) => [...linear([r, g, b]), grain]));
}

const SUMMER = covers([
  [192, 186, 160, 64],
  [98, 130, 64, 130],
  [134, 142, 86, 140],
  [52, 82, 54, 165],
  [108, 108, 78, 150],
  [88, 90, 96, 245],
  [146, 142, 134, 220],
  [248, 250, 254, 22],
]);

const WINTER = covers([
  [214, 220, 228, 36],
  [240, 243, 248, 28],
  [234, 238, 244, 34],
  [44, 66, 66, 165],
  [236, 240, 246, 28],
  [78, 80, 90, 245],
  [118, 118, 124, 220],
  [242, 244, 248, 22],
]);

/** In metres above the sea, the lowest that snow lies in summer. */
const LOWEST_SNOW = 2100;

const COVERS = new Float64Array(32);
/** The row's noise at three scales, from 0 to 255. */
const BROAD = new Int32Array(4096), MID = new Int32Array(4096), FINE = new Int32Array(4096);
/** Where the belts lie. `up` is 0 at the foot of the land and 1 at the snow line. */
const BELTS = new Float64Array(6);
const FOOT = 0, PER_UP = 1, SHORE = 2, PER_BEACH = 3, CLIFF = 4, CANOPY = 5;

/** The height at which the land begins, and how far it rises from there. */
function landOf(terrain: Terrain): { foot: number; range: number } {
  const foot = terrain.min < 0 && terrain.max > 0 ? 0 : terrain.min;
  const least = extentOf(terrain).side / terrain.zScale / 1000;
  return { foot, range: Math.max(terrain.max - foot, least) };
}

/** High enough to leave low hills green, where heights are real, and a plateau mostly bare. */
export function snowLineOf(terrain: Terrain, metresPerUnit: number | null): number {
  const { foot, range } = landOf(terrain);
  const real = metresPerUnit ? LOWEST_SNOW / metresPerUnit - foot : 0;
  const scarce = (heightQuantile(terrain, 0.8) - foot) * 1.12;
  return foot + clamp(Math.max(real, scarce), range * 0.54, range * 1.5);
}

/** Fills a row with a texture that is `tiles` times smaller than the map, turned a little. */
function layNoise(
  world: World,
  row: SurfaceRow,
  tile: DetailTexture,
  tiles: number,
  into: Int32Array,
): void {
  const { terrain, extent } = world;
  // On a small map, patches stay a few cells wide.
  const reach = Math.min(1, Math.max(terrain.width, terrain.height) / 640);
  const scale = (65536 << tile.bits) * tiles * reach / extent.side;
  const step = row.gap * extent.dx * scale, y = row.j * extent.dy * scale;
  const s = step * 0.46 + y * 0.39 | 0, t = y * 0.92 - step * 0.195 | 0;
  const level = levelFor(tile, step / 65536);
  sampleGreyRun(tile, level, s, t, step * 0.92 | 0, step * -0.39 | 0, into, row.length);
}

/** Colours a measured row, and roughens its slopes where the cover is rough. */
export function paintLandCover(world: World, water: number | null, row: SurfaceRow): void {
  const { terrain, extent, options: { winter } } = world;
  const { foot, range } = landOf(terrain), snowLine = world.snowLine - foot;
  const beach = Math.min(range * 0.012, 0.16 * extent.dx / terrain.zScale);
  BELTS.set([foot, 1 / snowLine, water ?? -1e30, 1 / beach, winter ? 1.45 : 1.08, winter ? 1 : 9]);
  COVERS.set(winter ? WINTER : SUMMER);
  layNoise(world, row, world.clouds, 2.6, BROAD);
  layNoise(world, row, world.clouds, 13.7, MID);
  layNoise(world, row, world.ground, 11.3, FINE);
  paint(row);
}

// Each share below is a ramp from 0 to 1, written (|v| − |v − 1| + 1) / 2: it has no branch for
// noise to make unpredictable, and no call to box its argument.
function paint(row: SurfaceRow): void {
  const { height, east, south, hollow, open, red, green, blue, grain, length } = row;
  const { abs } = Math, C = COVERS;
  for (let x = 0, before = 0; x < length; x++) {
    const broad = BROAD[x & 4095] * (1 / 128) - 1, mid = MID[x & 4095] * (1 / 128) - 1;
    const fine = (FINE[x & 4095] - 128) * (1 / 40);
    const slope = Math.sqrt(east[x] * east[x] + south[x] * south[x]);
    const up = (height[x] - BELTS[FOOT]) * BELTS[PER_UP];
    let v = hollow[x] * 1.6 + 0.5;
    const gully = abs(v) - abs(v - 1);

    // Each cover hides its share of those below it in this list.
    const cold = up + gully * 0.2 + broad * 0.06 + mid * 0.04 + south[x] * 0.08 - 1;
    v = cold * 14;
    let snow = abs(v) - abs(v - 1) + 1;
    if (cold > 0) {
      v = (1.26 + cold * 1.5 + gully * 0.5 + mid * 0.12 + fine * 0.14 - slope) * 5;
      snow *= (abs(v) - abs(v - 1) + 1) * 0.25;
    } else snow = 0;
    v = (slope + up * up * 0.6 - gully * 0.22 + mid * 0.1 + fine * 0.1 - BELTS[CLIFF]) * 6;
    const crag = (abs(v) - abs(v - 1) + 1) * 0.5 * (1 - snow);
    let rest = 1 - snow - crag;
    let r = C[SNOW] * snow, g = C[SNOW + 1] * snow, b = C[SNOW + 2] * snow, a = C[SNOW + 3] * snow;

    if (crag > 0.002) {
      v = 0.5 + broad * 0.22 + mid * 0.2 + fine * 0.22 - gully * 0.3;
      const stone = (abs(v) - abs(v - 1) + 1) * 0.5 * crag, rock = crag - stone;
      r += C[ROCK] * rock + C[STONE] * stone;
      g += C[ROCK + 1] * rock + C[STONE + 1] * stone;
      b += C[ROCK + 2] * rock + C[STONE + 2] * stone;
      a += C[ROCK + 3] * rock + C[STONE + 3] * stone;
    }
    let forest = 0;
    if (rest > 0.002) {
      v = 2 - (height[x] - BELTS[SHORE]) * BELTS[PER_BEACH] * 1.6 + mid * 0.5 + broad * 0.6;
      const sand = v > 0 ? (v < 1 ? v : 1) * rest : 0;
      rest -= sand;
      const wooded = (slope < 0.4 ? slope : 0.4) * 2.6 + gully * 0.3 + broad * 0.4 + mid * 0.2 -
        0.62;
      const belowTreeLine = (0.52 - up) * 5 + mid * 0.4 + gully * 0.5;
      v = (wooded + belowTreeLine - abs(wooded - belowTreeLine)) * 1.5 + fine * 0.9;
      // In winter, snow shows between the crowns, and the lowest ground is open.
      const crowns = BELTS[CANOPY] - fine * 0.3 - (up < 0.22 ? (0.22 - up) * 9 : 0);
      forest = (abs(v) - abs(v - 1) + 1) * (abs(crowns) - abs(crowns - 1) + 1) * 0.25 * rest;
      rest -= forest;
      v = (up + broad * 0.08 + mid * 0.05 - 0.4) * 4;
      const heath = (abs(v) - abs(v - 1) + 1) * 0.5 * rest;
      rest -= heath;
      v = 0.36 + broad * 0.26 + mid * 0.2 + fine * 0.08 - gully * 0.5 + up * 0.5 +
        (open[x] - 1) * 0.6;
      const dry = (abs(v) - abs(v - 1) + 1) * 0.5 * rest, lush = rest - dry;
      const trees = forest * (1 + fine * 0.3);
      r += C[SAND] * sand + C[FOREST] * trees + C[HEATH] * heath + C[DRY] * dry + C[LUSH] * lush;
      g += C[SAND + 1] * sand + C[FOREST + 1] * trees + C[HEATH + 1] * heath + C[DRY + 1] * dry +
        C[LUSH + 1] * lush;
      b += C[SAND + 2] * sand + C[FOREST + 2] * trees + C[HEATH + 2] * heath + C[DRY + 2] * dry +
        C[LUSH + 2] * lush;
      a += C[SAND + 3] * sand + C[FOREST + 3] * forest + C[HEATH + 3] * heath + C[DRY + 3] * dry +
        C[LUSH + 3] * lush;
    }
    red[x] = r;
    green[x] = g;
    blue[x] = b;
    grain[x] = a;
    const rough = crag * 0.3 + forest * 0.4 + snow * 0.04;
    east[x] += (fine - before) * rough;
    south[x] += (fine + mid) * rough * 0.4;
    before = fine;
  }
}
