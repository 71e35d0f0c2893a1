// The natural palette: sand, grass, forest, rock and snow by height, slope and shelter.
import { levelFor } from "../../raster/sampling/colour_map.ts";
import { type DetailTexture, sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import { AIRLESS, MARS, POLAR, SUMMER, WINTER } from "./cover_colours.ts";
import type { SurfaceRow } from "./surface_row.ts";
import { beltsAt } from "../../terrain/measure/cover.ts";
import type { World } from "../world.ts";

/** Where each cover's four numbers start in a table of colours. */
const SAND = 0, LUSH = 4, DRY = 8, FOREST = 12, HEATH = 16, ROCK = 20, STONE = 24, SNOW = 28;
const OOZE = 32;

/** What the rules need of a row, and the colours that they fill. */
type CoverRow = Pick<
  SurfaceRow,
  | "length"
  | "col"
  | "row"
  | "colGap"
  | "latitude"
  | "height"
  | "lift"
  | "east"
  | "south"
  | "hollow"
  | "open"
  | "red"
  | "green"
  | "blue"
  | "grain"
>;

const COVERS = new Float64Array(36);
/** The row's noise at three scales, from 0 to 255. */
const BROAD = new Int32Array(4096), MID = new Int32Array(4096), FINE = new Int32Array(4096);
/** How rough the cover is at each texel. */
const BUMPS = new Float32Array(4096);
/** How likely a tree is at each, from 0 to 1, in the row that was painted last. */
const WOODED = new Float32Array(4096);
export const WOODS: Readonly<Float32Array> = WOODED;
/** Where the belts lie. `up` is 0 at the foot of the land and 1 at the snow line. */
const BELTS = new Float64Array(7);
const FOOT = 0, PER_UP = 1, SHORE = 2, PER_BEACH = 3, CLIFF = 4, CANOPY = 5, RELIEF = 6;

// The rules that place each cover. A rule is a sum of terms: `_BROAD`, `_MID` and `_FINE` weigh the
// noises, which run from about −1 to 1, and `_GULLY` weighs the ground's shape, which is −1 on a
// ridge and 1 in a gully. An `_EDGE` says how sharply the cover sets in as the sum passes zero.

/** How many times each noise repeats across the cover's patches. */
const BROAD_REPEATS = 2.6, MID_REPEATS = 13.7, FINE_REPEATS = 11.3;
/** The noise is turned from the grid by the angle with this cosine and sine. */
const NOISE_COS = 0.92, NOISE_SIN = 0.39;
/** The fine noise's texture strays about this far from mid-grey. */
const FINE_SPREAD = 40;
/** From the change in slope between samples to a gully. */
const GULLY_EDGE = 1.6;
/** Plants follow the folds of gentle ground as if it were this steep; up to so many times more closely. */
const FOLD_SLOPE = 0.45, MOST_FOLD = 7;

/** Snow lies above its line, and lower in gullies and on slopes that face north. */
const SNOW_GULLY = 0.2, SNOW_BROAD = 0.06, SNOW_MID = 0.04, SNOW_NORTH = 0.08, SNOW_EDGE = 14;
/** It slides off ground that is steeper than this, which rises with the cold. */
const SLIDE_SLOPE = 1.26, SLIDE_COLD = 1.5;
const SLIDE_GULLY = 0.5, SLIDE_MID = 0.12, SLIDE_FINE = 0.14, SLIDE_EDGE = 5;

/** Rock shows on ground that is steeper than this, and on gentler ground high up. */
const SUMMER_CLIFF = 1.08, WINTER_CLIFF = 1.45, BARE_CLIFF = 0.62, CRAG_UP = 0.6;
const CRAG_GULLY = 0.22, CRAG_MID = 0.1, CRAG_FINE = 0.1, CRAG_EDGE = 6;
/** About this share of it is pale stone. */
const STONE_SHARE = 0.5, STONE_BROAD = 0.22, STONE_MID = 0.2, STONE_FINE = 0.22, STONE_GULLY = 0.3;

/** Sand covers the beach, and all that is under water. */
const SAND_REACH = 2, SAND_EDGE = 1.6, SAND_MID = 0.5, SAND_BROAD = 0.6;

/** Forest likes a slope, up to this one; level ground is pasture. */
const WOOD_SLOPE = 0.4, WOOD_PER_SLOPE = 2.6, WOOD_THRESHOLD = 0.62;
const WOOD_GULLY = 0.3, WOOD_BROAD = 0.4, WOOD_MID = 0.2, WOOD_FINE = 0.9, WOOD_EDGE = 1.5;
/** It ends at this share of the way up to the snow line. */
const TREE_LINE = 0.52, TREE_LINE_EDGE = 5, TREE_LINE_MID = 0.4, TREE_LINE_GULLY = 0.5;
/** How likely a tree is to stand alone on lush grass. */
const LONE_TREES = 0.025;
/** How much the crowns differ in brightness. */
const CROWN_FINE = 0.3;

/** Heath takes over from grass at this share of the way up. */
const HEATH_LINE = 0.4, HEATH_BROAD = 0.08, HEATH_MID = 0.05, HEATH_EDGE = 4;
/** About this share of the grass is dry, and more of it high up and in the open. */
const DRY_SHARE = 0.34, DRY_UP = 0.5, DRY_OPEN = 0.6;
const DRY_BROAD = 0.42, DRY_MID = 0.3, DRY_FINE = 0.12, DRY_GULLY = 0.5;

/** How much each cover tilts the slopes that light falls on, and the share of that southwards. */
const CRAG_BUMPS = 0.3, FOREST_BUMPS = 0.4, SNOW_BUMPS = 0.04, SOUTH_BUMPS = 0.4;

/** Fills a row with a texture that repeats so many times across the cover's patches. */
function layNoise(
  { cover }: World,
  row: CoverRow,
  texture: DetailTexture,
  repeats: number,
  into: Int32Array,
): void {
  const scale = (65536 << texture.bits) * repeats;
  const x = row.col * scale / cover.patchCols, y = row.row * scale / cover.patchRows;
  const step = row.colGap * scale / cover.patchCols;
  const s = x * NOISE_COS + y * NOISE_SIN | 0, t = y * NOISE_COS - x * NOISE_SIN | 0;
  const level = levelFor(texture, step / 65536);
  sampleGreyRun(
    texture,
    level,
    s,
    t,
    step * NOISE_COS | 0,
    step * -NOISE_SIN | 0,
    into,
    row.length,
  );
}

/** Colours a measured row. */
export function paintLandCover(world: World, water: number | null, row: CoverRow): void {
  const { cover, options: { winter } } = world;
  const { foot, snowLine, polar } = beltsAt(cover, row.latitude);
  // Where nothing grows there are no belts, and only the slope matters.
  const bare = cover.body === "mars" ? MARS : cover.body === "airless" ? AIRLESS : polar && POLAR;
  BELTS[FOOT] = foot;
  BELTS[PER_UP] = bare ? 0 : 1 / (snowLine - foot);
  BELTS[SHORE] = water ?? -1e30;
  BELTS[PER_BEACH] = 1 / cover.beach;
  BELTS[CLIFF] = bare ? BARE_CLIFF : winter ? WINTER_CLIFF : SUMMER_CLIFF;
  BELTS[CANOPY] = bare ? 0 : 1;
  BELTS[RELIEF] = Math.sqrt(cover.shading);
  COVERS.set(bare || (winter ? WINTER : SUMMER));
  layNoise(world, row, world.clouds, BROAD_REPEATS, BROAD);
  layNoise(world, row, world.clouds, MID_REPEATS, MID);
  layNoise(world, row, world.ground, FINE_REPEATS, FINE);
  paint(row);
  if (cover.seaFloor !== null) paintSeaFloor(row, cover.seaFloor, cover.low);
}

/** Below `level`, the ground is sand in the shallows and turns to ooze on the way to `deepest`. */
function paintSeaFloor(row: CoverRow, level: number, deepest: number): void {
  const { height, red, green, blue, grain } = row, C = COVERS, perDepth = 1 / (level - deepest);
  for (let x = 0; x < row.length; x++) {
    if (!(height[x] < level)) continue;
    const ooze = Math.min((level - height[x]) * perDepth, 1), sand = 1 - ooze;
    red[x] = C[SAND] * sand + C[OOZE] * ooze;
    green[x] = C[SAND + 1] * sand + C[OOZE + 1] * ooze;
    blue[x] = C[SAND + 2] * sand + C[OOZE + 2] * ooze;
    grain[x] = C[OOZE + 3];
    BUMPS[x & 4095] = WOODED[x & 4095] = 0;
  }
}

/** Tilts the slopes of the row that was just painted, where its cover is rough. */
export function roughen({ east, south, length }: SurfaceRow): void {
  for (let x = 0, before = 0; x < length; x++) {
    const mid = MID[x & 4095] * (1 / 128) - 1, fine = (FINE[x & 4095] - 128) * (1 / FINE_SPREAD);
    east[x] += (fine - before) * BUMPS[x & 4095];
    south[x] += (fine + mid) * BUMPS[x & 4095] * SOUTH_BUMPS;
    before = fine;
  }
}

// Each share below is a ramp from 0 to 1, written (|v| − |v − 1| + 1) / 2: it has no branch for
// noise to make unpredictable, and no call to box its argument.
function paint(row: CoverRow): void {
  const { height, lift, east, south, hollow, open, red, green, blue, grain, length } = row;
  const { abs } = Math, C = COVERS;
  for (let x = 0; x < length; x++) {
    const broad = BROAD[x & 4095] * (1 / 128) - 1, mid = MID[x & 4095] * (1 / 128) - 1;
    const fine = (FINE[x & 4095] - 128) * (1 / FINE_SPREAD);
    const slope = Math.sqrt(east[x] * east[x] + south[x] * south[x]);
    let v = (height[x] - lift[x] - BELTS[FOOT]) * BELTS[PER_UP];
    const up = (v + abs(v)) * 0.5;
    v = hollow[x] * GULLY_EDGE + 0.5;
    const gully = abs(v) - abs(v - 1);

    // Each cover hides its share of those below it in this list.
    const cold = up + gully * SNOW_GULLY + broad * SNOW_BROAD + mid * SNOW_MID +
      south[x] * SNOW_NORTH - 1;
    v = cold * SNOW_EDGE;
    let snow = abs(v) - abs(v - 1) + 1;
    if (cold > 0) {
      v = (SLIDE_SLOPE + cold * SLIDE_COLD + gully * SLIDE_GULLY + mid * SLIDE_MID +
        fine * SLIDE_FINE - slope) * SLIDE_EDGE;
      snow *= (abs(v) - abs(v - 1) + 1) * 0.25;
    } else snow = 0;
    v = (slope + up * up * CRAG_UP - gully * CRAG_GULLY + mid * CRAG_MID + fine * CRAG_FINE -
      BELTS[CLIFF]) * CRAG_EDGE;
    const crag = (abs(v) - abs(v - 1) + 1) * 0.5 * (1 - snow);
    let rest = 1 - snow - crag;
    let r = C[SNOW] * snow, g = C[SNOW + 1] * snow, b = C[SNOW + 2] * snow, a = C[SNOW + 3] * snow;

    if (crag > 0.002) {
      v = STONE_SHARE + broad * STONE_BROAD + mid * STONE_MID + fine * STONE_FINE -
        gully * STONE_GULLY;
      const stone = (abs(v) - abs(v - 1) + 1) * 0.5 * crag, rock = crag - stone;
      r += C[ROCK] * rock + C[STONE] * stone;
      g += C[ROCK + 1] * rock + C[STONE + 1] * stone;
      b += C[ROCK + 2] * rock + C[STONE + 2] * stone;
      a += C[ROCK + 3] * rock + C[STONE + 3] * stone;
    }
    let forest = 0, lone = 0;
    if (rest > 0.002) {
      v = SAND_REACH - (height[x] - BELTS[SHORE]) * BELTS[PER_BEACH] * SAND_EDGE + mid * SAND_MID +
        broad * SAND_BROAD;
      const sand = v > 0 ? (v < 1 ? v : 1) * rest : 0;
      rest -= sand;
      v = hollow[x] * GULLY_EDGE * (1 + FOLD_SLOPE / (slope + FOLD_SLOPE / MOST_FOLD)) + 0.5;
      const fold = abs(v) - abs(v - 1);
      v = slope * BELTS[RELIEF];
      const wooded = (v < WOOD_SLOPE ? v : WOOD_SLOPE) * WOOD_PER_SLOPE +
        fold * WOOD_GULLY + broad * WOOD_BROAD + mid * WOOD_MID - WOOD_THRESHOLD;
      const belowTreeLine = (TREE_LINE - up) * TREE_LINE_EDGE + mid * TREE_LINE_MID +
        gully * TREE_LINE_GULLY;
      v = (wooded + belowTreeLine - abs(wooded - belowTreeLine)) * WOOD_EDGE + fine * WOOD_FINE;
      forest = (abs(v) - abs(v - 1) + 1) * 0.5 * BELTS[CANOPY] * rest;
      rest -= forest;
      v = (up + broad * HEATH_BROAD + mid * HEATH_MID - HEATH_LINE) * HEATH_EDGE;
      const heath = (abs(v) - abs(v - 1) + 1) * 0.5 * rest;
      rest -= heath;
      v = DRY_SHARE + broad * DRY_BROAD + mid * DRY_MID + fine * DRY_FINE - fold * DRY_GULLY +
        up * DRY_UP +
        (open[x] - 1) * DRY_OPEN;
      const dry = (abs(v) - abs(v - 1) + 1) * 0.5 * rest, lush = rest - dry;
      lone = lush * LONE_TREES * BELTS[CANOPY];
      const trees = forest * (1 + fine * CROWN_FINE);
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
    WOODED[x & 4095] = forest + lone;
    BUMPS[x & 4095] = crag * CRAG_BUMPS + forest * FOREST_BUMPS + snow * SNOW_BUMPS;
  }
}
