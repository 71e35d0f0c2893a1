// On low ground, a slight error in height moves a shoreline a long way. So where a water level
// crosses a block, the error of each vertex is at least how far the shore would move without it.
import { BOUNDS_BITS } from "../bounds.ts";
import { extentOf, type Terrain } from "../terrain.ts";
import { codeOf, type DetailTree } from "./detail_tree.ts";

/**
 * How many times more exactly a shoreline is kept than an outline. The share of a flood that is
 * misplaced grows with its shore, so a lacework of ditches gets the most and open sea the least.
 */
const LEAST_EXACTNESS = 1, MOST_EXACTNESS = 32;
/** A block's vertices as places in its 3 × 3 grid: the centre, north, west, south and east. */
const VERTICES = [4, 1, 3, 7, 5];
/** Without each, the mesh runs straight between these places. The centre's diagonal alternates. */
const FROM = [0, 0, 0, 6, 2], TO = [8, 2, 6, 8, 8];
const GRID = new Float64Array(9);

/** Goes by the share of the water's smallest squares, or of the land's, that the shore runs through. */
function exactnessFor({ bounds: [{ low, high }] }: DetailTree, water: number): number {
  let wet = 0, dry = 0, shore = 0;
  for (let square = 0; square < low.length; square++) {
    if (low[square] <= water) wet++;
    if (high[square] > water) dry++;
    if (low[square] <= water && high[square] > water) shore++;
  }
  const share = shore / Math.max(Math.min(wet, dry), 1);
  return Math.max(LEAST_EXACTNESS, MOST_EXACTNESS * share * share * share);
}

/** Raises a copy of a tree's codes along one shoreline. */
class ShoreTracer {
  readonly codes: Uint8Array;
  readonly #terrain: Terrain;
  readonly #tree: DetailTree;
  readonly #water: number;
  readonly #exactness: number;
  /** In ground units. */
  readonly #cell: number;

  constructor(terrain: Terrain, tree: DetailTree, water: number) {
    const { dx, dy } = extentOf(terrain);
    this.codes = new Uint8Array(tree.codes);
    this.#terrain = terrain;
    this.#tree = tree;
    this.#water = water;
    this.#exactness = exactnessFor(tree, water);
    this.#cell = Math.max(dx, dy);
  }

  /** Visits the blocks within this one that the shore may cross, the smallest first. */
  trace(level: number, x: number, y: number): void {
    const { levels, bounds } = this.#tree;
    if (!this.#exists(level, x, y)) return;
    const size = 2 * levels[level].half, bits = Math.max(BOUNDS_BITS, 31 - Math.clz32(size));
    const { across, low, high } = bounds[Math.min(bits - BOUNDS_BITS, bounds.length - 1)];
    const square = (y * size >> bits) * across + (x * size >> bits);
    if (!(low[square] <= this.#water && high[square] > this.#water)) return;
    for (let quarter = 0; quarter < 4; quarter++) {
      this.trace(level - 1, 2 * x + (quarter & 1), 2 * y + (quarter >> 1));
    }
    this.#measure(level, x, y);
  }

  /** Blocks within a cell share one record, and so count as none. */
  #exists(level: number, x: number, y: number): boolean {
    const { levels } = this.#tree, { width, height } = this.#terrain;
    if (level < 0 || level >= levels.length || x < 0 || y < 0) return false;
    const size = 2 * levels[level].half;
    return size >= 2 && x * size < width - 1 && y * size < height - 1;
  }

  #measure(level: number, x: number, y: number): void {
    const { width, height, heights } = this.#terrain, { half } = this.#tree.levels[level];
    let low = Infinity, high = -Infinity;
    for (let down = 0, at = 0; down < 3; down++) {
      const row = Math.min((2 * y + down) * half, height - 1) * width;
      for (let across = 0; across < 3; across++, at++) {
        const value = GRID[at] = heights[row + Math.min((2 * x + across) * half, width - 1)];
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    if (!(low <= this.#water && high > this.#water)) return;
    const water = this.#water, odd = (x + y & 1) === 1;
    for (let vertex = 0; vertex < 5; vertex++) {
      const turn = vertex === 0 && odd ? 2 : 0, here = GRID[VERTICES[vertex]];
      const from = GRID[FROM[vertex] + turn], to = GRID[TO[vertex] - turn], dry = here > water;
      // A side's vertex shapes only the triangles between its ends and the centre.
      const away = dry === from > water && dry === to > water && dry === GRID[4] > water;
      if (vertex > 0 && away) continue;
      // The finest cells are all split one way, which takes the side vertices of a twisted block.
      const twist = level === 0 ? Math.abs(GRID[0] + GRID[8] - GRID[2] - GRID[6]) / 8 : 0;
      const stray = Math.max(Math.abs(here - (from + to) / 2), twist);
      const share = Math.min(stray / (high - low), 0.5) * this.#exactness;
      // However exact the shore must be, no block that is finer than the mesh's error would show it.
      const shift = Math.min(share, 1) * half * this.#cell;
      if (!(shift > 0)) continue;
      const code = codeOf(shift, this.#tree.zero);
      if (vertex === 0) this.#raiseCentre(level, x, y, code);
      else if (vertex & 1) this.#raiseSide(level, x, y + (vertex >> 1), 1, code);
      else this.#raiseSide(level, x + (vertex >> 2), y, 2, code);
    }
  }

  /** Raises one code of a record, and says whether it was lower. */
  #raise(level: number, x: number, y: number, field: number, code: number): boolean {
    const { start, perRow, perBlock } = this.#tree.levels[level];
    const at = start + y * perRow + x * perBlock + field;
    if (this.codes[at] >= code) return false;
    this.codes[at] = code;
    return true;
  }

  /** The north side (`field` 1) or the west side (2) needs the centres on both sides of it. */
  #raiseSide(level: number, x: number, y: number, field: number, code: number): void {
    if (!this.#raise(level, x, y, field, code)) return;
    this.#raiseCentre(level, x, y, code);
    this.#raiseCentre(level, field === 2 ? x - 1 : x, field === 1 ? y - 1 : y, code);
  }

  /** A centre needs the two nearest sides of its parent. */
  #raiseCentre(level: number, x: number, y: number, code: number): void {
    if (!this.#exists(level, x, y) || !this.#raise(level, x, y, 0, code)) return;
    if (level + 1 === this.#tree.levels.length) return;
    this.#raiseSide(level + 1, x >> 1, y + 1 >> 1, 1, code);
    this.#raiseSide(level + 1, x + 1 >> 1, y >> 1, 2, code);
  }
}

/** For each tree's codes, their copy for the water level that this thread drew last. */
const TRACED = new WeakMap<Uint8Array, { water: number; codes: Uint8Array }>();

/**
 * A tree that keeps the shoreline at this level too. Tracing takes time in proportion to the
 * shore's length, and is done again only when the level changes.
 */
export function withShoreline(terrain: Terrain, tree: DetailTree, water: number): DetailTree {
  const { low, high } = tree.bounds[tree.bounds.length - 1];
  if (!(low[0] <= water && high[0] > water)) return tree;
  let traced = TRACED.get(tree.codes);
  if (traced?.water !== water) {
    const tracer = new ShoreTracer(terrain, tree, water);
    tracer.trace(tree.levels.length - 1, 0, 0);
    TRACED.set(tree.codes, traced = { water, codes: tracer.codes });
  }
  return { ...tree, codes: traced.codes };
}
