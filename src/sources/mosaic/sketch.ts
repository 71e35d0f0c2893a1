// A quick stand-in for the overview of a mosaic that would take long to read: a few patches of it,
// with smooth ground between. It is the same every time, whatever the cache holds.
import type { Region } from "../../core/grid.ts";
import { overlap, regionAt, squaresIn, voids } from "../../terrain/pyramid/regions.ts";
import { TILE_SIDE } from "../../terrain/pyramid/tiles.ts";
import { meanRise, rangeOf } from "../../terrain/statistics.ts";
import { levelFitting, type Overview } from "../tiled_map.ts";
import { type Mosaic, remembered } from "./assemble.ts";
import { isReadWhole, passCells } from "./cells.ts";
import { compose, layersIn } from "./layers.ts";
import type { MosaicPiece } from "./pieces.ts";

/** A cell's column, row and height. */
type Spot = readonly [number, number, number];

interface Probed {
  readonly spots: readonly Spot[];
  readonly range: readonly [number, number];
  readonly rise: number;
  readonly passes: number;
  readonly notes: readonly string[];
}

/** About how many cells are decoded for it. */
const BUDGET = 6e6;
const FEWEST_PASSES = 4, MOST_PASSES = 256;
/** About how many patches of those cells are looked at, and every how many of a patch's cells. */
const PATCHES = 256, MEDIAN_GAP = 17;
const SKETCH_SIDE = 128;
const PATCH_SIDE = 64;
/** Slopes are measured as on a map of at most this side, so that a patch holds several. */
const LONGEST_SIDE = 4096;

/** So many of some things, in steps of the golden ratio, which don't fall into a grid's rhythm. */
function pick<T>(all: readonly T[], count: number): readonly T[] {
  if (all.length <= count) return all;
  return Array.from(
    { length: count },
    (_, n) => all[Math.floor(n * 0.6180339887 % 1 * all.length)],
  );
}

/** The cells of a file that are decoded for the sake of those in the middle of `part`. */
function passAt(part: Region, reach: Region, piece: MosaicPiece): Region {
  if (isReadWhole(piece)) return reach;
  const snap = (at: number, from: number): number =>
    from + Math.floor((at - from) / TILE_SIDE) * TILE_SIDE;
  const top = snap(part.top + part.height / 2, reach.top), height = TILE_SIDE;
  return piece.tiled
    ? { left: snap(part.left + part.width / 2, reach.left), top, width: TILE_SIDE, height }
    : { ...reach, top, height };
}

/** What will be decoded: in the middle of the files, and across those that are large. */
function choosePasses({ layers }: Mosaic, focus: Region): readonly Region[] {
  const costs = layers.flatMap(({ sheets }) => sheets.map(({ piece }): number => passCells(piece)));
  const cost = costs.reduce((sum, one): number => sum + one) / costs.length;
  const count = Math.min(Math.max(Math.floor(BUDGET / cost), FEWEST_PASSES), MOST_PASSES);
  const spacing = Math.max(TILE_SIDE, Math.ceil(Math.max(focus.width, focus.height) / 16));
  const passes = layers.flatMap(({ reaches, sheets }) =>
    reaches.flatMap((reach: Region, n: number): Region[] => {
      const seen = overlap(reach, focus);
      if (!seen) return [];
      const parts = Math.max(seen.width, seen.height) < 2 * spacing
        ? [seen]
        : [...squaresIn(seen, spacing)].map((square: Region): Region => overlap(square, seen)!);
      return parts.map((part) => overlap(passAt(part, reach, sheets[n].piece), seen)!);
    })
  );
  return pick(passes, count);
}

/** Patches spread over a pass. Those that lie wholly in it need no other. */
function patchesIn(pass: Region, count: number): readonly Region[] {
  const all = [...squaresIn(pass, PATCH_SIDE)].map((square: Region) => overlap(square, pass)!);
  const whole = all.filter(({ width, height }): boolean => width * height === PATCH_SIDE ** 2);
  return pick(whole.length > 0 ? whole : all, count);
}

async function probe(mosaic: Mosaic, focus: Region): Promise<Probed> {
  const { cells, layers } = mosaic, spots: Spot[] = [], ends: number[] = [];
  const side = Math.min(Math.max(focus.width, focus.height), LONGEST_SIDE);
  const passes = choosePasses(mosaic, focus), each = Math.ceil(PATCHES / passes.length);
  let rises = 0;
  for (const patch of passes.flatMap((pass: Region) => patchesIn(pass, each))) {
    const { left, top, width, height } = patch, values = await compose(cells, layers, 0, patch);
    const known = values.filter((value) => !Number.isNaN(value));
    if (known.length === 0) continue;
    if (Math.min(width, height) > 1) rises += meanRise(values, width, [-Infinity, Infinity], side);
    const few = known.filter((_, at): boolean => at % MEDIAN_GAP === 0).sort();
    spots.push([left + width / 2, top + height / 2, few[few.length >> 1]]);
    ends.push(...rangeOf(known));
  }
  const range = rangeOf(Float32Array.from(ends)), rise = rises / spots.length;
  return { spots, range, rise, passes: passes.length, notes: [...cells.notes] };
}

/** Null if the patches hold no data. */
export async function sketchOf(mosaic: Mosaic, focus: Region): Promise<Overview | null> {
  const key = `${mosaic.identity} patches ${Object.values(focus)}`;
  const { spots, range, rise, passes, notes } = await remembered(
    mosaic.cache,
    key,
    () => probe(mosaic, focus),
  );
  if (spots.length === 0) return null;
  for (const note of notes) mosaic.cells.notes.add(note);
  const level = levelFitting(focus, SKETCH_SIDE),
    size = 2 ** level,
    region = regionAt(level, focus);
  const values = voids(region), softness = focus.width * focus.height / passes / 4;
  for (const reach of layersIn(mosaic.layers, level, region).flatMap(({ reaches }) => reaches)) {
    const part = overlap(regionAt(level, reach), region);
    for (const { left, top } of part ? squaresIn(part, 1) : []) {
      let sum = 0, weights = 0;
      for (const [col, row, height] of spots) {
        const across = (left + 0.5) * size - col, down = (top + 0.5) * size - row;
        const near = softness / (across * across + down * down + softness),
          weight = near * near * near;
        sum += height * weight;
        weights += weight;
      }
      values[(top - region.top) * region.width + left - region.left] = sum / weights;
    }
  }
  return { level, values, range, rise };
}
