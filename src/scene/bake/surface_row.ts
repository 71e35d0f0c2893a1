import type { Extent, Terrain } from "../../terrain/terrain.ts";
import type { ShadeGrid } from "../light/shade_grid.ts";

/** A grid to bake: a whole map, or a part of one. */
export interface BakedGrid {
  readonly terrain: Terrain;
  readonly extent: Extent;
  /** The heights that slopes are lit by. */
  readonly relief: Float32Array;
}

/** One row of the surface while it is baked: each stage reads some of these and fills others. */
export class SurfaceRow {
  readonly length: number;
  /** In samples: where the row lies, where its first texel is, and how far apart they are. */
  j: number = 0.5;
  readonly first: number;
  readonly gap: number;
  /** The same in the file's cells, which is all that a layer may place its colours by. */
  row: number = 0.5;
  readonly col: number;
  readonly colGap: number;
  /** In degrees, where it is known. The row's owner sets it. */
  latitude: number | null = null;
  readonly grid: BakedGrid;
  /** In height units. */
  readonly height: Float32Array;
  /** The slope, rising to the east and to the south. */
  readonly east: Float32Array;
  readonly south: Float32Array;
  /** How much steeper the ground gets from sample to sample: above 0 in gullies, below on ridges. */
  readonly hollow: Float32Array;
  /** How much of the sun and of the sky it sees. */
  readonly sunlit: Float32Array;
  readonly open: Float32Array;
  /** How much higher than usual the belts of cover lie, in height units. The row's owner sets it. */
  readonly lift: Float32Array;
  /** The ground's own colour in linear light, and how strongly close-up detail shows, to 255. */
  readonly red: Float32Array;
  readonly green: Float32Array;
  readonly blue: Float32Array;
  readonly grain: Float32Array;
  /** How much of each colour is data laid over the ground, which is lit so as to stay true. */
  readonly given: Float32Array;
  /** Whether any is. */
  tinted: boolean = false;
  /** Four values for each sample of the row, before they are stretched to texels. */
  readonly #coarse: Float32Array[];

  /** By default, the texels fill the grid from edge to edge. */
  constructor(
    grid: BakedGrid,
    length: number,
    gap: number = (grid.terrain.width - 1) / length,
    first: number = gap / 2,
  ) {
    const { width, col0, stride } = grid.terrain;
    this.grid = grid;
    this.#coarse = [0, 1, 2, 3].map(() => new Float32Array(width));
    this.length = length;
    this.first = first;
    this.gap = gap;
    this.col = col0 + first * stride;
    this.colGap = gap * stride;
    this.height = new Float32Array(length);
    this.east = new Float32Array(length);
    this.south = new Float32Array(length);
    this.hollow = new Float32Array(length);
    this.sunlit = new Float32Array(length);
    this.open = new Float32Array(length);
    this.lift = new Float32Array(length);
    this.red = new Float32Array(length);
    this.green = new Float32Array(length);
    this.blue = new Float32Array(length);
    this.grain = new Float32Array(length);
    this.given = new Float32Array(length);
  }

  clearTint(): void {
    if (this.tinted) this.given.fill(0);
    this.tinted = false;
  }

  /** Lays a colour in linear light over a texel. Roots are blended, as paint programs blend bytes. */
  tint(x: number, red: number, green: number, blue: number, share: number): void {
    this.red[x] = blend(this.red[x], red, share);
    this.green[x] = blend(this.green[x], green, share);
    this.blue[x] = blend(this.blue[x], blue, share);
    this.given[x] += (1 - this.given[x]) * share;
    this.tinted = true;
  }

  /** Moves to sample row `j` and measures the ground's shape along it. */
  measure(j: number): void {
    const { terrain, relief, extent } = this.grid;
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
    this.row = terrain.row0 + j * terrain.stride;
    stretch(heights, width, this.first, this.gap, this.height);
    stretch(east, width, this.first, this.gap, this.east);
    stretch(south, width, this.first, this.gap, this.south);
    stretch(hollow, width, this.first, this.gap, this.hollow);
  }

  /** Reads a shade grid along the row. */
  shade(grid: ShadeGrid, into: Float32Array): void {
    const { width, height, gap, values } = grid, line = this.#coarse[0];
    const y = Math.min(this.j / gap | 0, height - 2), t = this.j / gap - y;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      line[x] = values[at] + (values[at + width] - values[at]) * t;
    }
    stretch(line, width, this.first / gap, this.gap / gap, into);
  }
}

function blend(under: number, over: number, share: number): number {
  if (share >= 1) return over;
  const root = Math.sqrt(under) * (1 - share) + Math.sqrt(over) * share;
  return root * root;
}

function stretch(
  from: Float32Array,
  count: number,
  first: number,
  gap: number,
  to: Float32Array,
): void {
  if (gap === 1 && Number.isInteger(first)) {
    for (let x = 0; x < to.length; x++) to[x] = from[first + x | 0];
    return;
  }
  for (let x = 0; x < to.length; x++) {
    const i = first + x * gap, i0 = Math.min(i | 0, count - 2);
    to[x] = from[i0] + (from[i0 + 1] - from[i0]) * (i - i0);
  }
}
