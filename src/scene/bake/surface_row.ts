import type { ShadeGrid } from "../shade_grid.ts";
import type { World } from "../world.ts";

/** One row of the surface while it is baked: each stage reads some of these and fills others. */
export class SurfaceRow {
  readonly length: number;
  /** Where the row lies, and how far apart its texels are, in samples. The first is half a gap in. */
  j: number = 0.5;
  readonly gap: number;
  /** In height units. */
  readonly height: Float32Array;
  /** The slope as drawn, rising to the east and to the south. */
  readonly east: Float32Array;
  readonly south: Float32Array;
  /** How much steeper the ground gets from sample to sample: above 0 in gullies, below on ridges. */
  readonly hollow: Float32Array;
  /** How much of the sun and of the sky it sees. */
  readonly sunlit: Float32Array;
  readonly open: Float32Array;
  /** The ground's own colour in linear light, and how strongly close-up detail shows, to 255. */
  readonly red: Float32Array;
  readonly green: Float32Array;
  readonly blue: Float32Array;
  readonly grain: Float32Array;
  readonly #world: World;
  /** Four values for each sample of the row, before they are stretched to texels. */
  readonly #coarse: Float32Array[];

  constructor(world: World, length: number) {
    const { width } = world.terrain;
    this.#world = world;
    this.#coarse = [0, 1, 2, 3].map(() => new Float32Array(width));
    this.length = length;
    this.gap = (width - 1) / length;
    this.height = new Float32Array(length);
    this.east = new Float32Array(length);
    this.south = new Float32Array(length);
    this.hollow = new Float32Array(length);
    this.sunlit = new Float32Array(length);
    this.open = new Float32Array(length);
    this.red = new Float32Array(length);
    this.green = new Float32Array(length);
    this.blue = new Float32Array(length);
    this.grain = new Float32Array(length);
  }

  /** Moves to sample row `j` and measures the ground's shape along it. */
  measure(j: number): void {
    const { terrain, relief, extent } = this.#world;
    const { width, height } = terrain;
    const [heights, east, south, hollow] = this.#coarse;
    const j0 = Math.min(j | 0, height - 2), t = j - j0;
    const perX = terrain.zScale / extent.dx, perY = terrain.zScale / extent.dy;
    const upper = j0 * width, lower = upper + width;
    const before = j0 > 0 ? upper - width : upper, after = j0 + 2 < height ? lower + width : lower;
    for (let i = 0; i < width; i++) {
      let a = relief[upper + i], b = relief[lower + i];
      if (a !== a) a = b;
      if (b !== b) b = a;
      // Beyond an edge or a void, the ground is taken to go on as it was going.
      const rise = b - a;
      let riseBefore = a - relief[before + i], riseAfter = relief[after + i] - b;
      if (riseBefore !== riseBefore || before === upper) riseBefore = rise;
      if (riseAfter !== riseAfter || after === lower) riseAfter = rise;
      heights[i] = a + rise * t;
      south[i] = (rise + riseBefore + (riseAfter - riseBefore) * t) / 2 * perY;
      hollow[i] = ((rise - riseBefore) * (1 - t) + (riseAfter - rise) * t) * perY;
    }
    for (let i = 0; i < width; i++) {
      let left = i > 0 ? heights[i] - heights[i - 1] : NaN;
      let right = i + 1 < width ? heights[i + 1] - heights[i] : NaN;
      if (left !== left) left = right === right ? right : 0;
      if (right !== right) right = left;
      east[i] = (left + right) / 2 * perX;
      hollow[i] += (right - left) * perX;
    }
    for (let i = 0, known = terrain.min; i < width; i++) {
      if (heights[i] === heights[i]) known = heights[i];
      else {
        heights[i] = i + 1 < width && heights[i + 1] === heights[i + 1] ? heights[i + 1] : known;
        south[i] = hollow[i] = 0;
      }
    }
    this.j = j;
    stretch(heights, width, this.gap, this.height);
    stretch(east, width, this.gap, this.east);
    stretch(south, width, this.gap, this.south);
    stretch(hollow, width, this.gap, this.hollow);
  }

  /** Reads a shade grid along the row. */
  shade(grid: ShadeGrid, into: Float32Array): void {
    const { width, height, gap, values } = grid, line = this.#coarse[0];
    const y = Math.min(this.j / gap | 0, height - 2), t = this.j / gap - y;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      line[x] = values[at] + (values[at + width] - values[at]) * t;
    }
    stretch(line, width, this.gap / gap, into);
  }
}

function stretch(from: Float32Array, count: number, gap: number, to: Float32Array): void {
  for (let x = 0; x < to.length; x++) {
    const i = (x + 0.5) * gap, i0 = Math.min(i | 0, count - 2);
    to[x] = from[i0] + (from[i0 + 1] - from[i0]) * (i - i0);
  }
}
