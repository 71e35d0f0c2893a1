// Elevation models store a lake as a patch of exactly level ground. Rounding makes such patches
// too, out of any gentle slope, so a patch is judged by the ground around it.
import { clamp } from "../math/scalar.ts";
import { isLevel, lakesOfSquares } from "./lakes.ts";
import type { WorldSource } from "./source.ts";
import { roughly } from "./statistics.ts";
import type { Lake, Terrain } from "./terrain.ts";

/** A lake has at least this many level squares, and this many square metres. */
const LEAST_SQUARES = 16, LEAST_AREA = 5000;
/** One with this many squares is large, and so is one with fewer that has this many square metres. */
const LARGE_SQUARES = 400, FEWER_SQUARES = 50, LARGE_AREA = 3e6;
/**
 * The least height of its banks, in steps of the heights, and the most of its shore that may be
 * just one step off, or on the next terrace. Chance makes small patches far more often than large.
 */
const SMALL = { bank: 10, gentle: 0.35, terraced: 0.1 };
const LARGE = { bank: 4, gentle: 0.75, terraced: 0.08 };
/** Banks are measured this many samples out. Of all their rise and fall, this much may be fall. */
const BANK_REACH = 3, MOST_FALL = 0.25;
/** In finer ground, a lake may reach beyond what an overview shows by this share of its size. */
const OVERRUN = 0.25;

/** The least difference between neighbours, in some of the rows: what the heights were rounded to. */
function stepOf({ heights, width, height, filled }: Terrain): number {
  let least = Infinity;
  for (let j = 0; j < height - 1; j += Math.ceil(height / 256)) {
    for (let at = j * width; at < (j + 1) * width - 1; at++) {
      const rise = Math.abs(heights[at + 1] - heights[at]);
      if (rise > 0 && rise < least && !(filled && filled[at] + filled[at + 1] > 0)) least = rise;
    }
  }
  return least;
}

class PatchFinder {
  readonly #terrain: Terrain;
  /** For each sample, the number of the patch that it is in, or minus that of one that it is near. */
  readonly #marks: Int32Array;
  #number: number = 0;
  #step: number | undefined;

  constructor(terrain: Terrain) {
    this.#terrain = terrain;
    this.#marks = new Int32Array(terrain.heights.length);
  }

  /** Adds to `found` those neighbours of some samples that `take` accepts, even as `found` grows. */
  #spread(from: number[], found: number[], take: (at: number) => boolean): number[] {
    const { width, heights: { length } } = this.#terrain;
    for (const at of from) {
      const i = at % width, left = i > 0 ? -1 : 0, right = i < width - 1 ? 1 : 0;
      for (
        let row = at < width ? at : at - width;
        row <= at + width && row < length;
        row += width
      ) {
        for (let other = row + left; other <= row + right; other++) {
          if (take(other)) found.push(other);
        }
      }
    }
    return found;
  }

  /** The samples at one height that touch this one; none if they have been found before. */
  patchAt(start: number): number[] {
    const marks = this.#marks, { heights } = this.#terrain;
    if (marks[start] > 0) return [];
    const number = marks[start] = ++this.#number, patch = [start];
    return this.#spread(patch, patch, (at: number): boolean => {
      if (marks[at] > 0 || heights[at] !== heights[start]) return false;
      marks[at] = number;
      return true;
    });
  }

  /** The samples with heights of their own at each distance from a patch, from 1 up. */
  #ringsAround(patch: number[]): number[][] {
    const { heights, filled } = this.#terrain, marks = this.#marks, seen = new Set<number>();
    const rings = [patch];
    const take = (at: number): boolean =>
      marks[at] !== this.#number && !Number.isNaN(heights[at]) && !filled?.[at] &&
      seen.size < seen.add(at).size;
    while (rings.length <= BANK_REACH) rings.push(this.#spread(rings.at(-1)!, [], take));
    return rings.slice(1);
  }

  /** Whether the patch that was found last lies among banks that rounding can't account for. */
  hasBanks(patch: number[], limits: typeof SMALL): boolean {
    const terrain = this.#terrain, { heights, width } = terrain, level = heights[patch[0]];
    const rings = this.#ringsAround(patch), [shore] = rings, banks = rings.at(-1)!;
    const share = (ring: number[], test: (at: number) => boolean): number =>
      ring.filter(test).length / ring.length;
    // Reducing a map of whole metres makes fractions, but not where it is level.
    const whole = terrain.stride > 1 && Number.isInteger(level);
    const step = Math.max(this.#step ??= stepOf(terrain), whole ? 1 : 0);
    const rises = Float32Array.from(banks, (at) => Math.abs(heights[at] - level)).sort();
    const total = rises.reduce((sum, rise) => sum + rise, 0);
    const fall = banks.reduce((sum, at) => sum + Math.max(level - heights[at], 0), 0);
    // Steps may be larger here than the least, as where a map of whole metres has been resampled.
    const isTerrace = (at: number): boolean =>
      [at, at - 1, at - width, at - width - 1].some((corner) => isLevel(terrain, corner)) &&
      Math.abs(heights[at] - level) < 1.5 * Math.max(step, rises[rises.length >> 3]);
    return rises[rises.length >> 1] >= limits.bank * step && fall <= MOST_FALL * total &&
      share(shore, (at) => Math.abs(heights[at] - level) < 1.5 * step) <= limits.gentle &&
      share(rings[1], (at) => heights[at] !== level && isTerrace(at)) <= limits.terraced;
  }
}

function lakeOf({ width, heights, col0, row0, stride }: Terrain, patch: number[]): Lake {
  let west = Infinity, east = 0, north = Infinity, south = 0;
  for (const at of patch) {
    west = Math.min(west, at % width);
    east = Math.max(east, at % width);
    north = Math.min(north, at / width | 0);
    south = Math.max(south, at / width | 0);
  }
  const more = 2 + (stride > 1 ? OVERRUN * Math.max(east - west, south - north) : 0);
  return {
    level: heights[patch[0]],
    west: col0 + (west - more) * stride,
    east: col0 + (east + more) * stride,
    north: row0 + (north - more) * stride,
    south: row0 + (south + more) * stride,
  };
}

function describe(lakes: readonly Lake[], unit: number): string {
  const levels = lakes.map(({ level }) => level * unit).sort((a, b) => a - b);
  const [low, high] = [levels[0], levels.at(-1)!].map((level) => roughly(level, 5));
  const where = low === high ? `at ${low} m` : `from ${low} to ${high} m`;
  const what = lakes.length === 1 ? "a lake" : `${lakes.length} lakes`;
  return `Level ground is taken to be ${what}, ${where}; --lakes off shows it as land.`;
}

/** The terrain with its lakes, if it is in real units and has any. They are said in `notes`. */
export function withLakes(source: WorldSource, terrain: Terrain, notes: string[]): Terrain {
  const { grid, options } = source, { heights, width, metresPerHeight: unit, stride } = terrain;
  const real = terrain.metric && unit !== null && !terrain.cave && grid.body !== "other";
  const eightBits = grid.fullScale !== null && grid.fullScale > 1 && grid.fullScale <= 255;
  if (!real || eightBits || grid.depths || options.lakes === "off") return terrain;
  const square = terrain.cellX * terrain.cellY * stride * stride;
  const least = Math.max(LEAST_SQUARES, LEAST_AREA / square);
  const large = clamp(LARGE_AREA / square, FEWER_SQUARES, LARGE_SQUARES);
  const finder = new PatchFinder(terrain), all: Lake[] = [], found: number[][] = [];
  for (let at = 0; at < heights.length - 2 * width; at++) {
    // Ground at 0 is the sea's. A lake is somewhere two squares wide.
    if (heights[at] !== heights[at + 1] || heights[at] === 0 || !isLevel(terrain, at)) continue;
    if (!isLevel(terrain, at + 1) || !isLevel(terrain, at + width)) continue;
    const patch = finder.patchAt(at), squares = patch.filter((corner) => isLevel(terrain, corner));
    const limits = squares.length < large ? SMALL : LARGE;
    if (squares.length < least || !finder.hasBanks(patch, limits)) continue;
    all.push(lakeOf(terrain, patch));
    found.push(squares);
  }
  if (all.length === 0) return terrain;
  notes.push(describe(all, unit));
  return { ...terrain, lakes: lakesOfSquares(terrain, all, found.flat()) };
}
