// The natural palette: sand, grass, forest, rock and snow by height, slope and shelter.
import { linear } from "./colour.ts";
import { levelFor } from "./colour_map.ts";
import { sampleGrey } from "./grey_tile.ts";
import type { SurfaceRow } from "./surface_row.ts";
import type { World } from "./world.ts";

const SAND = 0, LUSH = 4, DRY = 8, FOREST = 12, HEATH = 16, ROCK = 20, STONE = 24, SNOW = 28;

/** Each cover's colour in linear light and the strength of its close-up detail. */
function covers(list: readonly (readonly [number, number, number, number])[]): Float64Array {
  return Float64Array.from(list.flatMap(([r, g, b, grain]) => [...linear([r, g, b]), grain]));
}

const SUMMER = covers([
  [206, 190, 152, 70],
  [104, 140, 58, 120],
  [156, 158, 84, 125],
  [46, 80, 46, 150],
  [132, 128, 84, 135],
  [112, 104, 100, 235],
  [160, 146, 128, 215],
  [226, 230, 236, 24],
]);

const WINTER = covers([
  [206, 212, 220, 44],
  [232, 236, 242, 34],
  [226, 230, 236, 42],
  [66, 88, 84, 165],
  [228, 232, 238, 34],
  [88, 88, 96, 235],
  [124, 122, 124, 215],
  [236, 239, 244, 24],
]);

/** In metres above the sea, the lowest that snow lies in summer. */
const LOWEST_SNOW = 2000;

/** 0 below 0, 1 above 1. Exact, and free of the branches that noise would make unpredictable. */
function ramp(value: number): number {
  return (Math.abs(value) - Math.abs(value - 1) + 1) / 2;
}

/** Colours a measured row, and roughens its slopes where the cover is rough. */
export function paintLandCover(world: World, water: number | null, row: SurfaceRow): void {
  const { terrain, extent, clouds, ground, rock, metresPerUnit } = world;
  const { height, east, south, hollow, open, red, green, blue, grain } = row;
  const winter = world.options.winter === true;
  const C = winter ? WINTER : SUMMER;

  // Belts are placed by `up`: 0 at the lowest ground or the first water level, 1 at the snow line.
  const foot = Math.min(Math.max(terrain.min, world.defaults.water ?? -Infinity), terrain.max);
  const range = Math.max(terrain.max - foot, extent.side / terrain.zScale / 1000);
  const snowLine = Math.max(range * 0.62, metresPerUnit ? LOWEST_SNOW / metresPerUnit - foot : 0);
  const perUp = 1 / snowLine;
  const shore = water ?? -1e30;
  const perBeach = 1 / Math.min(range * 0.012, 0.25 * extent.dx / terrain.zScale);

  // Noise is laid out by the map, in 256ths of its texels, so every size of bake looks alike.
  const unit = 256 * 2048 / extent.side *
    Math.min(1, Math.max(terrain.width, terrain.height) / 512);
  const perTexel = row.gap * extent.dx * unit, v = row.j * extent.dy * unit;
  const fineLevel = levelFor(ground, perTexel / 256 * 3), midLevel = levelFor(rock, perTexel / 256);

  for (let x = 0; x < row.length; x++) {
    const u = (x + 0.5) * perTexel;
    const broad = sampleGrey(clouds, 0, u * 0.47 + v * 0.21 | 0, v * 0.47 - u * 0.21 | 0) / 128 - 1;
    const mid = sampleGrey(ground, midLevel, u * 0.6 | 0, v * 0.6 | 0) / 128 - 1;
    const fine = sampleGrey(ground, fineLevel, v * 3 | 0, u * 3 | 0) / 128 - 1;
    const slope = Math.sqrt(east[x] * east[x] + south[x] * south[x]);
    const up = (height[x] - foot) * perUp;
    const gully = ramp(hollow[x] * 1.6 + 0.5) * 2 - 1;
    const shelter = 1 - open[x];

    const dry = ramp(0.32 + broad * 0.3 + mid * 0.45 - gully * 0.5 + up * 0.5 - shelter * 0.6);
    const heath = ramp((up + broad * 0.08 + mid * 0.1 - 0.42) * 4);
    const wooded = Math.min(slope * 2.2, 0.8) + gully * 0.3 + broad * 0.55 + mid * 0.5 - 0.5;
    const forest = ramp(Math.min(wooded, (0.5 - up) * 5 + mid + gully * 0.5) * 3.5 + fine * 1.6);
    const sand = ramp(2.2 - (height[x] - shore) * perBeach * 1.6 + mid * 1.2 + broad * 0.5);
    const bare = slope + up * up * 0.36 - gully * 0.2 + mid * 0.22 + fine * 0.1 + broad * 0.06;
    const crag = ramp((bare - (winter ? 1.12 : 0.9)) * 6);
    const pale = ramp(0.5 + broad * 0.3 + mid * 0.7 - gully * 0.3);
    const cold = up + gully * 0.16 + broad * 0.07 + mid * 0.12 - south[x] * -0.06 - 1;
    const snow = ramp(cold * 14) * ramp((1.05 + cold * 0.75 + gully * 0.4 + mid * 0.4 - slope) * 5);

    // Each cover hides its share of those before it.
    const wSnow = snow, wCrag = crag * (1 - snow), soil = 1 - wSnow - wCrag;
    const wSand = soil * sand, wForest = (soil - wSand) * forest * (winter ? ramp(0.8 + fine) : 1);
    const wHeath = (soil - wSand - wForest) * heath, grass = soil - wSand - wForest - wHeath;
    const wDry = grass * dry, wLush = grass - wDry, wStone = wCrag * pale, wRock = wCrag - wStone;
    const mottle = 1 + fine * (wForest * 0.9 + wCrag * 0.3 + 0.12 * soil);
    for (let channel = 0; channel < 4; channel++) {
      const value = C[SAND + channel] * wSand + C[LUSH + channel] * wLush +
        C[DRY + channel] * wDry +
        C[FOREST + channel] * wForest + C[HEATH + channel] * wHeath + C[ROCK + channel] * wRock +
        C[STONE + channel] * wStone + C[SNOW + channel] * wSnow;
      if (channel === 0) red[x] = value * mottle;
      else if (channel === 1) green[x] = value * mottle;
      else if (channel === 2) blue[x] = value * mottle;
      else grain[x] = value;
    }
    const rough = wCrag * 0.5 + wForest * 0.3 + wSnow * 0.1;
    east[x] += fine * rough;
    south[x] += mid * rough;
  }
}
