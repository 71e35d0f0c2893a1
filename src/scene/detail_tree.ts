import { sharedBytes, sharedFloats } from "../math/memory.ts";
import { extentOf, type Terrain } from "./terrain.ts";

/** Cells along a patch's side. A node of level L is a patch whose cells are 2^L samples wide. */
export const PATCH = 8;

/** The nodes of one level, row by row. */
export interface TreeLevel {
  readonly across: number;
  readonly down: number;
  /** The heights that a node's ground lies between; `low > high` if it is all void. */
  readonly low: Float32Array;
  readonly high: Float32Array;
  /**
   * How far a node's patch strays from the ground, in ground units. It is never less than that of a
   * finer node that it holds or touches, which keeps drawn neighbours within one level.
   */
  readonly error: Float32Array;
  /** 1 where a node is at the map's edge or near a void. */
  readonly rim: Uint8Array;
}

/** A quadtree of patches: levels from the finest to a single root. */
export interface DetailTree {
  readonly levels: readonly TreeLevel[];
  /** The most that a cell's two triangles stray from its bilinear surface, if cells are divided. */
  readonly twist: number;
}

function emptyLevel(across: number, down: number): TreeLevel {
  const count = across * down;
  const low = sharedFloats(count).fill(Infinity), high = sharedFloats(count).fill(-Infinity);
  return { across, down, low, high, error: sharedFloats(count), rim: sharedBytes(count) };
}

function finestLevel({ width, height }: Terrain, surfaces: readonly Float32Array[]): TreeLevel {
  const level = emptyLevel(Math.ceil((width - 1) / PATCH), Math.ceil((height - 1) / PATCH));
  const { across, down, rim } = level;
  for (const heights of surfaces) {
    for (let y = 0, node = 0; y < down; y++) {
      for (let x = 0; x < across; x++, node++) {
        let low = level.low[node], high = level.high[node], sum = 0;
        const count = Math.min(PATCH + 1, width - x * PATCH);
        for (let j = y * PATCH, last = Math.min(j + PATCH, height - 1); j <= last; j++) {
          for (let at = j * width + x * PATCH, end = at + count; at < end; at++) {
            const value = heights[at];
            if (value < low) low = value;
            if (value > high) high = value;
            sum += value;
          }
        }
        level.low[node] = low;
        level.high[node] = high;
        if (x === 0 || y === 0 || x === across - 1 || y === down - 1) rim[node] = 1;
        if (!Number.isNaN(sum)) continue;
        for (let j = Math.max(0, y - 1); j <= Math.min(down - 1, y + 1); j++) {
          rim.fill(1, j * across + Math.max(0, x - 1), j * across + Math.min(across, x + 2));
        }
      }
    }
  }
  return level;
}

/** How far a cell's triangles stray from the heights under them; NaN if it meets a void. */
function cellError(
  heights: Float32Array,
  width: number,
  i0: number,
  j0: number,
  across: number,
  down: number,
): number {
  const corner = j0 * width + i0;
  const nw = heights[corner], ne = heights[corner + across];
  const sw = heights[corner + down * width], se = heights[corner + down * width + across];
  // Four samples a side: anything narrower is already in the errors of finer levels.
  const gap = Math.max(across, down) + 3 >> 2;
  const perI = 1 / across, perJ = 1 / down;
  let worst = 0, sum = 0;
  for (let j = 0; j <= down; j += gap) {
    const t = j * perJ, row = corner + j * width;
    const west = nw + (sw - nw) * t, east = ne + (se - ne) * t;
    for (let i = 0; i <= across; i += gap) {
      const s = i * perI;
      const drawn = s + t <= 1 ? west + (ne - nw) * s : east + (sw - se) * (1 - s);
      const error = Math.abs(drawn - heights[row + i]);
      if (error > worst) worst = error;
      sum += error;
    }
  }
  return Number.isNaN(sum) ? NaN : worst;
}

function coarserLevel(
  finer: TreeLevel,
  spacing: number,
  terrain: Terrain,
  surfaces: readonly Float32Array[],
): TreeLevel {
  const level = emptyLevel(finer.across + 1 >> 1, finer.down + 1 >> 1);
  const { across, down, low, high, error, rim } = level;
  const raise = (x: number, y: number, least: number): void => {
    const inside = x >= 0 && y >= 0 && x < across && y < down;
    if (inside && error[y * across + x] < least) error[y * across + x] = least;
  };
  for (let y = 0, child = 0; y < finer.down; y++) {
    for (let x = 0; x < finer.across; x++, child++) {
      const node = (y >> 1) * across + (x >> 1);
      low[node] = Math.min(low[node], finer.low[child]);
      high[node] = Math.max(high[node], finer.high[child]);
      rim[node] |= finer.rim[child];
      raise(x - 1 >> 1, y >> 1, finer.error[child]);
      raise(x + 1 >> 1, y >> 1, finer.error[child]);
      raise(x >> 1, y - 1 >> 1, finer.error[child]);
      raise(x >> 1, y + 1 >> 1, finer.error[child]);
    }
  }
  const { width, height, zScale } = terrain;
  const { dx, dy } = extentOf(terrain);
  // Beside a void it is the outline that strays, by about a cell.
  const outline = spacing * Math.max(dx, dy) / 2;
  for (const heights of surfaces) {
    for (let j = 0, y = 0; j < height - 1; j += spacing, y++) {
      const rows = Math.min(spacing, height - 1 - j), first = Math.floor(y / PATCH) * across;
      for (let i = 0, x = 0; i < width - 1; i += spacing, x++) {
        const node = first + Math.floor(x / PATCH);
        if (low[node] > high[node]) continue;
        const own = cellError(heights, width, i, j, Math.min(spacing, width - 1 - i), rows);
        const stray = Number.isNaN(own) ? outline : own * zScale;
        if (stray > error[node]) error[node] = stray;
      }
    }
  }
  return level;
}

function greatestTwist({ width, zScale }: Terrain, surfaces: readonly Float32Array[]): number {
  let worst = 0;
  for (const h of surfaces) {
    for (let at = 0; at + width + 1 < h.length; at++) {
      const twist = Math.abs(h[at] - h[at + 1] - h[at + width] + h[at + width + 1]);
      if (twist > worst && at % width !== width - 1) worst = twist;
    }
  }
  return worst * zScale / 4;
}

/** One tree for all of `surfaces`, so that they share a triangulation. */
export function buildDetailTree(terrain: Terrain, surfaces: readonly Float32Array[]): DetailTree {
  const levels = [finestLevel(terrain, surfaces)];
  for (let last = levels[0]; last.across * last.down > 1; levels.push(last)) {
    last = coarserLevel(last, 1 << levels.length, terrain, surfaces);
  }
  return { levels, twist: terrain.step < 1 ? greatestTwist(terrain, surfaces) : 0 };
}
