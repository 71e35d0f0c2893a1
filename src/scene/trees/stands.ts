// Where trees stand. A plot is cut into square stands, and each is planted when it is first seen, by
// the rules that colour the ground and from nothing else, so every thread plants the same trees.
import type { CellArea } from "../../core/grid.ts";
import { noise } from "../../math/noise.ts";
import { tanDeg } from "../../math/portable.ts";
import { hash } from "../../math/random.ts";
import { clamp, length, lerp } from "../../math/scalar.ts";
import { beltsAt, latitudeOf } from "../../terrain/measure/cover.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { isLake } from "../../terrain/lakes.ts";
import { latitudeAt } from "../../terrain/local_frame.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import { paintLandCover, WOODS } from "../bake/land_cover.ts";
import type { Lighting } from "../light/lighting.ts";
import type { World } from "../world.ts";
import { type Plot, STAND, treeHeight } from "./plots.ts";
import { EVERGREENS, SHADES, SPECIES } from "./species.ts";

/** A tree's numbers: how far east and south it is in its stand, from 0 to 1, and the ground's height. */
export const EAST = 0, SOUTH = 1, GROUND = 2;
/** Its height in ground units, and its width beside its species', negative if it is seen from behind. */
export const HEIGHT = 3, WIDTH = 4, KIND = 5, SHADE = 6;
/** How much sun it gets, its shadow's length and strength, and the ground's packed colour. */
export const SUN = 7, SHADOW = 8, DARKNESS = 9, COLOUR = 10;
/** The share of the range of sight at which it has faded away. */
export const RANGE = 11, TREE_SIZE = 12;

/** No tree is higher than this many usual ones, and no shadow longer than this many of its tree. */
export const TALLEST = 1.45;
const LONGEST_SHADOW = 4;
/** Trees stand on no slope steeper than this, and take this share of the places in a forest. */
const STEEPEST = 1, CLOSED = 0.78;
/** Broad leaves give way to needles at this share of the way up to the snow line. */
const BROADLEAF_LINE = 0.17;
/** Groves of one kind are about this many places wide. */
const GROVE = 13;
/** A thread forgets a plot's stands once it has this many. */
const MOST_STANDS = 6000;

export interface Stand extends CellArea {
  readonly plot: Plot;
  readonly x: number;
  readonly y: number;
  /** The range of its ground. */
  readonly low: number;
  readonly high: number;
  /** `TREE_SIZE` numbers for each; null until it is planted. */
  trees: Float32Array | null;
}

const STANDS = new WeakMap<Plot, Map<number, Stand>>();

export function standOf(plot: Plot, x: number, y: number): Stand {
  let stands = STANDS.get(plot);
  if (!stands || stands.size > MOST_STANDS) STANDS.set(plot, stands = new Map());
  const key = y * Math.ceil((plot.area.east - plot.area.west) / plot.standCols) + x;
  let stand = stands.get(key);
  if (!stand) stands.set(key, stand = survey(plot, x, y));
  return stand;
}

function survey(plot: Plot, x: number, y: number): Stand {
  const { area, standCols, standRows, terrain: { col0, row0, stride, width, height, heights } } =
    plot;
  const west = area.west + x * standCols, north = area.north + y * standRows;
  const east = west + standCols, south = north + standRows;
  const left = (west - col0) / stride | 0,
    right = Math.min(Math.ceil((east - col0) / stride), width - 1);
  const bottom = Math.min(Math.ceil((south - row0) / stride), height - 1);
  let low = Infinity, high = -Infinity;
  for (let j = (north - row0) / stride | 0; j <= bottom; j++) {
    for (let at = j * width + left; at <= j * width + right; at++) {
      if (heights[at] < low) low = heights[at];
      if (heights[at] > high) high = heights[at];
    }
  }
  return { plot, x, y, west, east, north, south, low, high, trees: null };
}

/** The true slope of the cell around a place. It is 0 where a model stores water, and NaN by a void. */
function cellSlope(terrain: Terrain, i: number, j: number): number {
  const { heights, width, height, cellX, cellY, stride, zScale } = terrain;
  const at = Math.min(j | 0, height - 2) * width + Math.min(i | 0, width - 2);
  const a = heights[at], b = heights[at + 1], c = heights[at + width], d = heights[at + width + 1];
  const east = Math.max(Math.abs(b - a), Math.abs(d - c)),
    south = Math.max(Math.abs(c - a), Math.abs(d - b));
  return length(east / cellX, south / cellY) * zScale / stride;
}

const floats = (): Float32Array => new Float32Array(STAND);
/** A row of places, as the rules of cover take it, and where each lies in samples. */
const ROW = {
  length: STAND,
  col: 0.5,
  row: 0.5,
  colGap: 0.5,
  latitude: null as number | null,
  height: floats(),
  lift: floats(),
  east: floats(),
  south: floats(),
  hollow: floats(),
  open: floats(),
  red: floats(),
  green: floats(),
  blue: floats(),
  grain: floats(),
};
const PLACES = new Float64Array(2 * STAND), PLANTED = new Float32Array(STAND * STAND * TREE_SIZE);

/** One of four numbers from 0 to 1 in a hash. */
function part(bits: number, which: number): number {
  return ((bits >> 8 * which & 255) + 0.5) / 256;
}

/** Scatters a stand's row of places, and sets `WOODS` to how likely each is to have a tree. */
function surveyRow(world: World, water: number | null, stand: Stand, y: number): void {
  const { plot } = stand,
    { relief, terrain: { width, height, col0, row0, stride, ...terrain } } = plot;
  const perX = terrain.zScale / (terrain.cellX * stride),
    perY = terrain.zScale / (terrain.cellY * stride);
  const rowGap = plot.standRows / STAND, colGap = ROW.colGap = plot.standCols / STAND;
  ROW.col = stand.west + colGap / 2;
  ROW.row = stand.north + (y + 0.5) * rowGap;
  ROW.latitude = (world.chunks && latitudeAt(world.chunks.scale, ROW.row)) ??
    latitudeOf(world.cover, ROW.row);
  for (let x = 0; x < STAND; x++) {
    const bits = hash(stand.x * STAND + x, stand.y * STAND + y, plot.seed);
    const i = PLACES[2 * x] = (ROW.col + (x + 0.8 * part(bits, 0) - 0.4) * colGap - col0) / stride;
    const j = PLACES[2 * x + 1] = (ROW.row + (0.8 * part(bits, 1) - 0.4) * rowGap - row0) / stride;
    const here = ROW.height[x] = bilinear(relief, width, height, i, j);
    const west = bilinear(relief, width, height, i - 1, j),
      east = bilinear(relief, width, height, i + 1, j);
    const north = bilinear(relief, width, height, i, j - 1),
      south = bilinear(relief, width, height, i, j + 1);
    ROW.east[x] = (east - west) / 2 * perX;
    ROW.south[x] = (south - north) / 2 * perY;
    ROW.hollow[x] = (east + west - 2 * here) * perX + (north + south - 2 * here) * perY;
    ROW.lift[x] = plot.lift(i, j);
  }
  paintLandCover(world, water, ROW);
}

/** `up` runs from the foot of the land to the snow line, and `grove` changes slowly, within ±1. */
function speciesAt(up: number, grove: number, chance: number, winter: boolean): number {
  const leafy = !winter && up + grove * 0.45 + (chance - 0.5) * 0.25 < BROADLEAF_LINE - 0.08;
  const other = chance * 16 % 1;
  return leafy ? EVERGREENS + (other < 0.3 ? 1 : 0) : other < 0.1 ? 2 : other < 0.45 ? 1 : 0;
}

export function treesOf(world: World, { look, daylight }: Lighting, stand: Stand): Float32Array {
  if (stand.trees) return stand.trees;
  const { plot } = stand, { terrain, area } = plot, water = look.water ?? -Infinity;
  const usual = treeHeight(world), level = length(daylight.sunX, daylight.sunY) + 1e-9;
  const fall = tanDeg(clamp(daylight.elevation, 0, 89));
  let to = 0;
  for (let y = 0; y < STAND && stand.high > water; y++) {
    surveyRow(world, look.water, stand, y);
    const { foot, snowLine } = beltsAt(world.cover, ROW.latitude);
    for (let x = 0; x < STAND; x++) {
      const across = stand.x * STAND + x, down = stand.y * STAND + y, woods = WOODS[x];
      const first = hash(across, down, plot.seed), second = hash(across, down, ~plot.seed);
      if (!((first >>> 16) / 65536 < woods * CLOSED)) continue;
      const i = PLACES[2 * x], j = PLACES[2 * x + 1], slope = cellSlope(terrain, i, j);
      const col = terrain.col0 + i * terrain.stride, row = terrain.row0 + j * terrain.stride;
      if (!(slope > 0 && slope < STEEPEST) || col >= area.east || row >= area.south) continue;
      const ground = groundHeight(terrain, "mesh", col, row);
      if (!(ground > water) || isLake(terrain, col, row)) continue;
      const up = (ground - ROW.lift[x] - foot) / (snowLine - foot);
      const grove = noise(across / GROVE, down / GROVE, plot.seed), age = part(second, 1);
      const species = speciesAt(up, grove, part(second, 0), world.options.winter === true);
      const height = usual * SPECIES[species].height * lerp(1.2, 0.45, age * age) *
        lerp(0.8, 1.04, woods) * clamp(1.15 - up, 0.6, 1);
      const rise = -(ROW.east[x] * daylight.sunX + ROW.south[x] * daylight.sunY) / level;
      const sun = plot.sunlight(i, j, ground);
      PLANTED[to + EAST] = (col - stand.west) / plot.standCols;
      PLANTED[to + SOUTH] = (row - stand.north) / plot.standRows;
      PLANTED[to + GROUND] = ground;
      PLANTED[to + HEIGHT] = height;
      PLANTED[to + WIDTH] = lerp(0.88, 1.18, part(second, 2)) * (second & 1 << 16 ? -1 : 1);
      PLANTED[to + KIND] = species;
      PLANTED[to + SHADE] = part(first, 0) * 32 % 1 * SHADES | 0;
      PLANTED[to + SUN] = sun;
      PLANTED[to + SHADOW] = height / Math.max(fall + rise, 1 / LONGEST_SHADOW);
      // A forest's own colour already holds some of its shade.
      PLANTED[to + DARKNESS] = sun * clamp((fall + rise) * 5, 0, 1) * (1 - 0.35 * woods);
      PLANTED[to + COLOUR] = plot.colour(i, j) & 0xffffff;
      PLANTED[to + RANGE] = lerp(0.55, 1, part(second, 3));
      to += TREE_SIZE;
    }
  }
  return stand.trees = PLANTED.slice(0, to);
}
