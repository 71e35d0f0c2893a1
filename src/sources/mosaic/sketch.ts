// A quick stand-in for the overview of a mosaic that would take long to read: a few patches of it,
// with smooth ground between. It is the same every time, whatever the cache holds.
import { overlap, type Region, TILE_SIDE, voids } from "../../terrain/pyramid/tiles.ts";
import { meanRise, rangeOf } from "../../terrain/statistics.ts";
import { regionAt, squaresIn } from "../resample.ts";
import { levelFitting, type Overview } from "../tiled_map.ts";
import { type Mosaic, remembered } from "./assemble.ts";
import { passCells } from "./cells.ts";
import { compose, layersIn } from "./layers.ts";

/** A cell's column, row and height. */
type Spot = readonly [number, number, number];

interface Probed {
  readonly spots: readonly Spot[];
  readonly range: readonly [number, number];
  readonly rise: number;
  readonly notes: readonly string[];
}

/** About how many cells are decoded for it. */
const BUDGET = 6e6;
const FEWEST_PATCHES = 4, MOST_PATCHES = 256;
const SKETCH_SIDE = 128;
/** A patch is this many cells across, which seldom reaches into a second file. */
const PATCH_SIDE = 64;
/** Slopes are measured as on a map of at most this side, so that a patch holds several. */
const LONGEST_SIDE = 4096;

/** Patches in the middle of the files, and across those that are large, evenly picked. */
function choosePatches({ layers }: Mosaic, focus: Region): Region[] {
  const costs = layers.flatMap(({ sheets }) => sheets.map(({ piece }): number => passCells(piece)));
  const cost = costs.reduce((sum, one): number => sum + one) / costs.length;
  const count = Math.min(Math.max(Math.floor(BUDGET / cost), FEWEST_PATCHES), MOST_PATCHES);
  const spacing = Math.max(TILE_SIDE, Math.ceil(Math.max(focus.width, focus.height) / 16));
  const parts = layers.flatMap(({ reaches }) => reaches).flatMap((reach: Region): Region[] => {
    const seen = overlap(reach, focus);
    if (!seen || Math.max(seen.width, seen.height) < 2 * spacing) return seen ? [seen] : [];
    return [...squaresIn(seen, spacing)].map((square: Region): Region => overlap(square, seen)!);
  });
  const snap = (middle: number): number => Math.floor(middle / PATCH_SIDE) * PATCH_SIDE;
  // Steps of the golden ratio don't fall into the rhythm of rows and columns.
  const picks = parts.length <= count
    ? parts
    : Array.from({ length: count }, (_, n) =>
      parts[Math.floor(n * 0.6180339887 % 1 * parts.length)]);
  return picks.map(({ left, top, width, height }: Region): Region => (
    {
      left: snap(left + width / 2),
      top: snap(top + height / 2),
      width: PATCH_SIDE,
      height: PATCH_SIDE,
    }
  ));
}

async function probe(mosaic: Mosaic, focus: Region): Promise<Probed> {
  const { cells, layers } = mosaic, spots: Spot[] = [], ends: number[] = [];
  const side = Math.min(Math.max(focus.width, focus.height), LONGEST_SIDE);
  let rises = 0;
  for (const patch of choosePatches(mosaic, focus)) {
    const values = await compose(cells, layers, 0, patch);
    const known = values.filter((value) => !Number.isNaN(value));
    if (known.length === 0) continue;
    rises += meanRise(values, PATCH_SIDE, [-Infinity, Infinity], side);
    spots.push([
      patch.left + PATCH_SIDE / 2,
      patch.top + PATCH_SIDE / 2,
      known.sort()[known.length >> 1],
    ]);
    ends.push(known[0], known.at(-1)!);
  }
  const range = rangeOf(Float32Array.from(ends));
  return { spots, range, rise: rises / spots.length, notes: [...cells.notes] };
}

/** Null if the patches hold no data. */
export async function sketchOf(mosaic: Mosaic, focus: Region): Promise<Overview | null> {
  const key = `${mosaic.identity} probe ${Object.values(focus)}`;
  const { spots, range, rise, notes } = await remembered(
    mosaic.cache,
    key,
    () => probe(mosaic, focus),
  );
  if (spots.length === 0) return null;
  for (const note of notes) mosaic.cells.notes.add(note);
  const level = levelFitting(focus, SKETCH_SIDE),
    size = 2 ** level,
    region = regionAt(level, focus);
  const values = voids(region), softness = focus.width * focus.height / spots.length / 4;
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
