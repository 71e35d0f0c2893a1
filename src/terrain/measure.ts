// Turns a file's grid into measured ground, guessing whatever scale the file and the flags leave out.
import { InputError } from "../core/errors.ts";
import type { HeightGrid } from "../core/grid.ts";
import { sharedFloats } from "../core/memory.ts";
import { clamp } from "../math/scalar.ts";
import type { SceneOptions } from "../options/world.ts";
import { findPools } from "./pools.ts";
import type { WorldSource } from "./source.ts";
import type { Terrain } from "./terrain.ts";
import { fillSmallVoids } from "./voids.ts";

/** Hills look natural at about this mean slope, with a relief between these shares of their width. */
const NATURAL_SLOPE = 0.42, LEAST_RELIEF = 0.05, MOST_RELIEF = 0.2;
/** A map whose relief is a smaller share of its width than this would look flat. */
const FLAT_RELIEF = 0.035;

/** A number as short as a flag would give it. */
export function roughly(value: number, digits: number = 3): number {
  return Number(value.toPrecision(digits));
}

function rangeOf(values: Float32Array): [number, number] {
  let min = Infinity, max = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

/** `values × scale + offset`, with a single row or column doubled so that there are cells. */
function converted(
  grid: HeightGrid,
  values: Float32Array,
  scale: number,
  offset: number,
): Float32Array {
  const width = Math.max(2, grid.width), height = Math.max(2, grid.height);
  if (scale === 1 && offset === 0 && width * height === values.length) return values;
  const result = sharedFloats(width * height);
  for (let j = 0; j < height; j++) {
    const row = Math.min(j, grid.height - 1) * grid.width, last = grid.width - 1;
    for (let i = 0; i < width; i++) {
      result[j * width + i] = values[row + Math.min(i, last)] * scale + offset;
    }
  }
  return result;
}

/** The scale and offset that `--heights` gives a file's values. */
function heightMapping(grid: HeightGrid, options: SceneOptions): [number, number] {
  if (!options.heights) return [1, 0];
  const [low, high] = grid.fullScale === null ? rangeOf(grid.values) : [0, grid.fullScale];
  const scale = high > low ? (options.heights[1] - options.heights[0]) / (high - low) : 0;
  return [scale, options.heights[0] - low * scale];
}

/** The sample spacings that one height unit must span for the ground to look natural. */
function naturalScale(heights: Float32Array, width: number, height: number, range: number): number {
  if (range === 0) return 1;
  const side = Math.max(width, height) - 1;
  const gap = clamp(Math.floor(side / 200), 1, Math.min(width, height) - 1);
  let rise = 0, count = 0;
  for (let j = 0; j + gap < height; j += gap) {
    for (let i = 0; i + gap < width; i += gap) {
      const at = j * width + i;
      const east = heights[at + gap] - heights[at], south = heights[at + gap * width] - heights[at];
      if (!(east * east + south * south > 0)) continue;
      rise += Math.sqrt(east * east + south * south) / gap;
      count++;
    }
  }
  const bySlope = count > 0 ? NATURAL_SLOPE * count / rise : Infinity;
  return clamp(bySlope, LEAST_RELIEF * side / range, MOST_RELIEF * side / range);
}

/** Measures a map. What it has to guess is added to `notes`. */
export function measureTerrain(source: WorldSource, notes: string[]): Terrain {
  const { grid, options } = source;
  const width = Math.max(2, grid.width), height = Math.max(2, grid.height);
  const [scale, offset] = heightMapping(grid, options);
  const convert = (values: Float32Array): Float32Array => converted(grid, values, scale, offset);
  const heights = fillSmallVoids(convert(grid.values), width, height);
  const [min, max] = rangeOf(heights);
  if (!(min <= max)) {
    throw new InputError("The map has no heights here: every cell is no-data. Check --nodata.");
  }
  if (!(max - min < 1e30)) {
    throw new InputError(`Heights from ${min} to ${max} are too far apart to draw. Try --nodata.`);
  }

  const cave = source.cave && {
    ceiling: convert(source.cave.ceiling),
    pools: findPools(width, height, heights, convert(source.cave.water)),
  };
  const top = cave ? Math.max(max, rangeOf(cave.ceiling)[1]) : max;
  const natural = (): number => naturalScale(heights, width, height, top - min) * grid.stride;
  let cell = options.cellSize ?? grid.cellSize;
  let unit = options.heights ? 1 : grid.metresPerValue;
  const measured = cell !== null && unit !== null;
  if (unit === null) {
    cell ??= [1, 1];
    const full = grid.fullScale ?? 1;
    unit = roughly(natural() * Math.sqrt(cell[0] * cell[1]) * full, 2) / full;
    if (max > min) {
      const span = grid.fullScale === null ? [min * unit, max * unit] : [0, full * unit];
      const flag = span.map((value) => roughly(value)).join(",");
      notes.push(`Heights have no unit: drawn as with --heights ${flag}.`);
    }
  } else if (cell === null) {
    const guess = options.heights ? 1 : roughly(unit / natural(), 2);
    cell = [guess, guess];
    if (!options.heights || max - min > Math.max(width, height) * grid.stride) {
      notes.push(`The cell size is unknown: drawn as with --cell-size ${guess}.`);
    }
  }

  let exaggeration = options.exaggerate ?? 1;
  const side = Math.max((width - 1) * cell[0], (height - 1) * cell[1]) * grid.stride;
  const relief = (max - min) * unit / side;
  const untouched = options.exaggerate === undefined && !options.heights && !options.cellSize;
  if (measured && untouched && relief > 0 && relief < FLAT_RELIEF) {
    exaggeration = roughly(LEAST_RELIEF / relief, relief > LEAST_RELIEF / 3 ? 2 : 1);
    notes.push(`Relief is low: drawn as with --exaggerate ${exaggeration}; 1 is true scale.`);
  }

  return {
    width,
    height,
    heights,
    min,
    max,
    col0: grid.col0,
    row0: grid.row0,
    stride: grid.stride,
    cellX: cell[0],
    cellY: cell[1],
    zScale: unit * exaggeration,
    exaggeration,
    metric: grid.cellSize !== null || (measured && options.cellSize !== undefined),
    step: options.step ?? 1,
    cave: cave ?? null,
  };
}
