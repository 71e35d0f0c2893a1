// How large a map is: what the file and the flags say, where that can be true, and else a guess.
import type { HeightGrid } from "../../core/grid.ts";
import { clamp } from "../../math/scalar.ts";
import type { SceneOptions } from "../../options/world.ts";
import { meanRise, roughly } from "../statistics.ts";
import type { Range } from "../terrain.ts";

/** Hills look natural at about this mean slope, with a relief between these shares of their width. */
const NATURAL_SLOPE = 0.42, LEAST_RELIEF = 0.05, MOST_RELIEF = 0.2;
/** Relief of this many times the map's width is suspect, and this many is impossible. */
const SUSPECT_RELIEF = 2, IMPOSSIBLE_RELIEF = 20;
/** So little relief is suspect too, on a map wider than this many metres. */
const SUSPECT_FLATNESS = 2e-5, SUSPECT_WIDTH = 300_000;
/** A map this many times longer than wide looks like a blade. */
const BLADE = 40;

export interface Scale {
  /** Ground units across and down one of the file's cells, and in one height unit. */
  readonly cell: readonly [number, number];
  readonly unit: number;
  /** Whether ground units are known to be metres. */
  readonly metric: boolean;
}

/** A map's heights, `width` to a row, and the range that they usually keep to. */
export interface MeasuredHeights {
  readonly heights: Float32Array;
  readonly width: number;
  readonly usual: Range;
  /** The highest thing on the map: a cave's roof, or else the top of that range. */
  readonly top: number;
}

/** The sample spacings that one height unit must span for the ground to look natural. */
function naturalScale({ heights, width, usual, top }: MeasuredHeights): number {
  const range = top - usual[0], side = Math.max(width, heights.length / width) - 1;
  if (range === 0) return 1;
  const bySlope = NATURAL_SLOPE / meanRise(heights, width, usual);
  return clamp(bySlope, LEAST_RELIEF * side / range, MOST_RELIEF * side / range);
}

/** The file's own cell size, unless it can't be true of these heights. Doubts go in `notes`. */
function credibleCell(grid: HeightGrid, rise: number, notes: string[]): Scale["cell"] | null {
  if (grid.cellSize === null) return null;
  const [cellX, cellY] = grid.cellSize;
  const sizeX = grid.width * grid.stride * cellX, sizeY = grid.height * grid.stride * cellY;
  const side = Math.max(sizeX, sizeY);
  const found = `The file's cells of ${roughly(cellX)} × ${roughly(cellY)} m make the map ` +
    `${roughly(sizeX)} × ${roughly(sizeY)} m, with ${roughly(rise)} m of relief`;
  if (rise > IMPOSSIBLE_RELIEF * side && grid.values.length > 4) {
    notes.push(`${found}, which can't be right.`);
    return null;
  }
  const flat = rise > 0 && rise < SUSPECT_FLATNESS * side && side > SUSPECT_WIDTH;
  if (rise > SUSPECT_RELIEF * side || flat || side > BLADE * Math.min(sizeX, sizeY)) {
    notes.push(`${found}. If that is wrong, give --cell-size.`);
  }
  return grid.cellSize;
}

/** What it has to guess, or doubts, is added to `notes`. */
export function chooseScale(
  grid: HeightGrid,
  options: SceneOptions,
  relief: MeasuredHeights,
  notes: string[],
): Scale {
  const [low, high] = relief.usual, natural = (): number => naturalScale(relief) * grid.stride;
  const unit = options.heights ? 1 : grid.metresPerValue;
  if (unit === null) {
    const cell = options.cellSize ?? grid.cellSize ?? [1, 1], full = grid.fullScale ?? 1;
    const guess = roughly(natural() * Math.sqrt(cell[0] * cell[1]) * full, 2) / full;
    if (high > low) {
      const span = grid.fullScale === null ? [low * guess, high * guess] : [0, full * guess];
      const flag = span.map((value: number): number => roughly(value)).join(",");
      notes.push(`Heights have no unit: drawn as with --heights ${flag}.`);
    }
    return { cell, unit: guess, metric: grid.cellSize !== null };
  }

  const cell = options.cellSize ?? credibleCell(grid, (high - low) * unit, notes);
  if (cell !== null) return { cell, unit, metric: true };
  const unmeasured = options.heights !== undefined && grid.cellSize === null;
  const guess = unmeasured ? 1 : roughly(unit / natural(), 2);
  if (!unmeasured || high - low > Math.max(grid.width, grid.height) * grid.stride) {
    notes.push(`The cell size is unknown: drawn as with --cell-size ${guess}.`);
  }
  return { cell: [guess, guess], unit, metric: false };
}
