// Turns a file's grid into measured ground, guessing whatever scale the file and the flags leave out.
import { InputError } from "../../core/errors.ts";
import type { HeightGrid } from "../../core/grid.ts";
import { sharedFloats } from "../../core/memory.ts";
import type { SceneOptions } from "../../options/world.ts";
import { realUnit } from "./defaults.ts";
import { checkOutliers, checkZeros, type RealScale } from "./outliers.ts";
import { findPools } from "../pools.ts";
import { chooseScale } from "./scale.ts";
import type { WorldSource } from "../source.ts";
import { rangeOf } from "../statistics.ts";
import type { Range, Terrain } from "../terrain.ts";
import { fillVoids } from "./voids.ts";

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

/** The scale and offset from a file's values to heights. Depths lie below 0. */
export function heightMapping(grid: HeightGrid, options: SceneOptions): [number, number] {
  if (!options.heights) return [grid.depths ? -1 : 1, 0];
  const [low, high] = grid.fullScale === null ? rangeOf(grid.values) : [0, grid.fullScale];
  const scale = high > low ? (options.heights[1] - options.heights[0]) / (high - low) : 0;
  return [scale, options.heights[0] - low * scale];
}

/** The heights without what is surely not ground, and their usual range if doubts remain. */
function screened(
  values: Float32Array,
  source: WorldSource,
  notes: string[],
): { heights: Float32Array; usual?: Range } {
  const { grid, options, cave } = source;
  if (options.outliers === "keep" || cave) return { heights: values };
  const unit = realUnit(source);
  const real: RealScale | null = unit !== null && grid.cellSize !== null
    ? { unit, spacing: Math.max(...grid.cellSize) * grid.stride }
    : null;
  return checkOutliers(options.heights ? values : checkZeros(values, real, notes), real, notes);
}

/** Measures a map, at true scale. What it has to guess is added to `notes`. */
export function measureTerrain(source: WorldSource, notes: string[]): Terrain {
  const { grid, options } = source;
  const width = Math.max(2, grid.width), height = Math.max(2, grid.height);
  const [scale, offset] = heightMapping(grid, options);
  const convert = (values: Float32Array): Float32Array => converted(grid, values, scale, offset);
  if (grid.depths && !options.heights) {
    notes.push("Depths are drawn, and read out, as heights below 0.");
  }
  const { heights: known, usual } = screened(convert(grid.values), source, notes);
  const ends = source.range?.map((end: number): number => end * scale + offset);
  const [min, max] = rangeOf(ends ? Float32Array.from(ends) : known);
  if (!(min <= max)) {
    throw new InputError("The map has no heights here: every cell is no-data. Check --nodata.");
  }
  if (!(max - min < 1e30)) {
    throw new InputError(`Heights from ${min} to ${max} are too far apart to draw. Try --nodata.`);
  }
  const { heights, filled } = fillVoids(known, width, options.voids, notes);

  const cave = source.cave && {
    ceiling: convert(source.cave.ceiling),
    pools: findPools(width, height, heights, convert(source.cave.water)),
  };
  const range = usual ?? [min, max];
  const top = cave ? Math.max(max, rangeOf(cave.ceiling)[1]) : range[1];
  const relief = { heights, width, usual: range, top };
  const { cell, unit, metric } = chooseScale(grid, options, relief, notes);
  // A cave's shape is baked into its rock, so it can't be exaggerated later.
  const exaggeration = cave ? options.exaggerate ?? 1 : 1;
  return {
    width,
    height,
    heights,
    min,
    max,
    usual,
    filled,
    col0: grid.col0,
    row0: grid.row0,
    stride: grid.stride,
    cellX: cell[0],
    cellY: cell[1],
    zScale: unit * exaggeration,
    exaggeration,
    metresPerHeight: options.heights ? metric ? 1 : null : grid.metresPerValue,
    metric,
    step: options.step ?? 1,
    cave: cave ?? null,
  };
}
