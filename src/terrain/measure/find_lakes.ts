// Elevation models store a lake as a patch of exactly level ground. Rounding makes such patches
// too, out of any gentle slope, so a patch is judged by the ground around it.
import { clamp } from "../../math/scalar.ts";
import { addSquares, isLevel, lakesOfSquares, type Runs } from "../lakes.ts";
import type { WorldSource } from "../source.ts";
import { roughly } from "../statistics.ts";
import type { Lake, Terrain } from "../terrain.ts";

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
/** Banks are measured three samples out. Of all their rise and fall, this much may be fall. */
const MOST_FALL = 0.25;
/** In finer ground, a lake may reach beyond what an overview shows by this share of its size. */
const OVERRUN = 0.25;

/** The least difference between neighbours in a row. */
function stepAlong({ heights, width, filled }: Terrain, j: number): number {
  let least = Infinity;
  for (let at = j * width, end = at + width - 1; at < end; at++) {
    const rise = Math.abs(heights[at + 1] - heights[at]);
    if (rise < least && rise > 0 && !(filled && filled[at] + filled[at + 1] > 0)) least = rise;
  }
  return least;
}

/** The least in some of the rows: what the heights were rounded to. */
function stepOf(terrain: Terrain): number {
  let least = Infinity;
  for (let j = 0; j < terrain.height - 1; j += Math.ceil(terrain.height / 256)) {
    least = Math.min(least, stepAlong(terrain, j));
  }
  return least;
}

class PatchFinder {
  readonly #terrain: Terrain;
  /** 1 for each sample of the patches found so far. */
  readonly #found: Uint8Array;
  /** For each sample, the number of the last patch that it was found to be near. */
  readonly #near: Int32Array;
  #number: number = 0;
  #step: number | undefined;

  constructor(terrain: Terrain) {
    this.#terrain = terrain;
    this.#found = new Uint8Array(terrain.heights.length);
    this.#near = new Int32Array(terrain.heights.length);
  }

  /** Visits the stretches of rows that touch some runs or hold them, even as the runs grow. */
  #around(runs: Runs, visit: (from: number, to: number) => void): void {
    const { width, heights: { length } } = this.#terrain;
    for (let n = 0; n < runs.length; n += 2) {
      const from = runs[n] - (runs[n] % width > 0 ? 1 : 0);
      const to = runs[n + 1] + (runs[n + 1] % width > 0 ? 1 : 0);
      for (let shift = -width; shift <= width; shift += width) {
        if (from + shift >= 0 && to + shift <= length) visit(from + shift, to + shift);
      }
    }
  }

  /** The first sample from `at` on where a new patch is two squares wide; −1 if there is none. */
  nextStart(at: number): number {
    const terrain = this.#terrain, { heights, width } = terrain, found = this.#found;
    for (const end = heights.length - 2 * width; at < end; at++) {
      // Ground at 0 is the sea's.
      const level = heights[at];
      if (level !== heights[at + 1] || level === 0 || found[at] === 1) continue;
      if (isLevel(terrain, at) && isLevel(terrain, at + 1) && isLevel(terrain, at + width)) {
        return at;
      }
    }
    return -1;
  }

  /** The samples at one height that this one is joined to. */
  patchAt(start: number): Runs {
    const found = this.#found, { heights, width } = this.#terrain, level = heights[start];
    const patch: Runs = [];
    const take = (from: number, to: number): void => {
      for (let at = from; at < to; at++) {
        if (found[at] === 1 || heights[at] !== level) continue;
        const row = at - at % width;
        let first = at;
        while (first > row && heights[first - 1] === level) first--;
        for (at = first; at < row + width && heights[at] === level; at++) found[at] = 1;
        patch.push(first, at);
      }
    };
    take(start, start + 1);
    this.#around(patch, take);
    return patch;
  }

  /** The samples next to some runs that have other heights, of their own, and are in no ring yet. */
  #ringAround(runs: Runs, level: number): number[] {
    const { heights, filled } = this.#terrain, near = this.#near, ring: number[] = [];
    this.#around(runs, (from: number, to: number): void => {
      for (let at = from; at < to; at++) {
        if (!(heights[at] < level || heights[at] > level) || near[at] === this.#number) continue;
        near[at] = this.#number;
        if (!filled?.[at]) ring.push(at);
      }
    });
    return ring;
  }

  #stepAt(level: number): number {
    // Reducing a map of whole metres makes fractions, but not where it is level.
    const whole = this.#terrain.stride > 1 && Number.isInteger(level);
    return Math.max(this.#step ??= stepOf(this.#terrain), whole ? 1 : 0);
  }

  /** Whether nearly all its runs end one step off. That rules out most of a plain, cheaply. */
  isPlainlyTerrace(patch: Runs): boolean {
    const { heights } = this.#terrain, level = heights[patch[0]], near = 1.5 * this.#stepAt(level);
    let gentle = 0;
    for (let n = 0; n < patch.length; n++) {
      if (Math.abs(heights[n & 1 ? patch[n] : patch[n] - 1] - level) < near) gentle++;
    }
    return gentle > 0.9 * patch.length;
  }

  /** Whether a patch lies among banks that rounding can't account for. */
  hasBanks(patch: Runs, limits: typeof SMALL): boolean {
    const terrain = this.#terrain, { heights, width } = terrain, level = heights[patch[0]];
    const share = (ring: number[], test: (at: number) => boolean): number =>
      ring.reduce((count, at) => test(at) ? count + 1 : count, 0) / ring.length;
    const riseOf = (at: number): number => Math.abs(heights[at] - level);
    const beyond = (ring: number[]): number[] =>
      this.#ringAround(ring.flatMap((at) => [at, at + 1]), level);
    const step = this.#stepAt(level);
    this.#number++;
    const shore = this.#ringAround(patch, level);
    if (!(share(shore, (at) => riseOf(at) < 1.5 * step) <= limits.gentle)) return false;

    const behind = beyond(shore), banks = beyond(behind);
    const rises = Float32Array.from(banks, riseOf).sort();
    const total = rises.reduce((sum, rise) => sum + rise, 0);
    const fall = banks.reduce((sum, at) => sum + Math.max(level - heights[at], 0), 0);
    // Steps may be larger here than the least, as where a map of whole metres has been resampled.
    const isTerrace = (at: number): boolean =>
      riseOf(at) < 1.5 * Math.max(step, rises[rises.length >> 3]) &&
      [at, at - 1, at - width, at - width - 1].some((corner) => isLevel(terrain, corner));
    return rises[rises.length >> 1] >= limits.bank * step && fall <= MOST_FALL * total &&
      share(behind, isTerrace) <= limits.terraced;
  }
}

function lakeOf({ width, heights, col0, row0, stride }: Terrain, patch: Runs): Lake {
  let west = Infinity, east = 0, north = Infinity, south = 0;
  for (let n = 0; n < patch.length; n += 2) {
    west = Math.min(west, patch[n] % width);
    east = Math.max(east, (patch[n + 1] - 1) % width);
    north = Math.min(north, patch[n] / width | 0);
    south = Math.max(south, patch[n] / width | 0);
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
  const { grid, options } = source, { heights, metresPerHeight: unit, stride } = terrain;
  const real = terrain.metric && unit !== null && !terrain.cave && grid.body !== "other";
  const eightBits = grid.fullScale !== null && grid.fullScale > 1 && grid.fullScale <= 255;
  if (!real || eightBits || grid.depths || options.lakes === "off") return terrain;
  const square = terrain.cellX * terrain.cellY * stride * stride;
  const least = Math.max(LEAST_SQUARES, LEAST_AREA / square);
  const large = clamp(LARGE_AREA / square, FEWER_SQUARES, LARGE_SQUARES);
  const finder = new PatchFinder(terrain), all: Lake[] = [], found: Runs[] = [];
  for (let at = finder.nextStart(0); at >= 0; at = finder.nextStart(at + 1)) {
    const level = heights[at], patch = finder.patchAt(at), squares: Runs = [];
    if (finder.isPlainlyTerrace(patch)) continue;
    for (let n = 0; n < patch.length; n += 2) {
      addSquares(terrain, level, patch[n], patch[n + 1], squares);
    }
    const count = squares.reduce((sum, end, n) => n & 1 ? sum + end : sum - end, 0);
    if (count < least || !finder.hasBanks(patch, count < large ? SMALL : LARGE)) continue;
    all.push(lakeOf(terrain, patch));
    found.push(squares);
  }
  if (all.length === 0) return terrain;
  notes.push(describe(all, unit));
  return { ...terrain, lakes: lakesOfSquares(terrain, all, found.flat()) };
}
