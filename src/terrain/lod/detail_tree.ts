// The mesh is a quadtree of square blocks. A block has a vertex at its centre and may have one in
// the middle of each side; a quarter with both its side vertices may be a block in turn.
//
//   o---N---o     Each such vertex has an error: how far the mesh strays without it. No error is
//   | \ | / |     less than that of a vertex which needs it, so whichever vertices a view
//   W---C---o     chooses by error and distance, neighbours agree and there is no crack.
//   | / | \ |
//   o---o---o     A block's record holds C, N and W; the other two sides are its neighbours'.
import { sharedBytes } from "../../core/memory.ts";
import { type Bounds, buildBounds } from "../bounds.ts";
import { extentOf, type Terrain } from "../terrain.ts";

/** The blocks of one size. */
export interface TreeLevel {
  /** Half a block's side, in samples. */
  readonly half: number;
  /** Block (x, y) has its record at `start + y·perRow + x·perBlock` in the tree's codes. */
  readonly start: number;
  readonly perRow: number;
  readonly perBlock: number;
}

export interface DetailTree {
  /** From the finest to the root. */
  readonly levels: readonly TreeLevel[];
  /** Errors, a byte each: for every block its centre's, its north side's and its west side's. */
  readonly codes: Uint8Array;
  /** The error, in ground units, that each code stands for. */
  readonly errors: Float32Array;
  /** What `codeOf` counts from. */
  readonly zero: number;
  readonly bounds: readonly Bounds[];
}

// A code is the top of a float: eight to each doubling, counted from one too small to matter.
const FLOAT = new Float32Array(1), FLOAT_BITS = new Int32Array(FLOAT.buffer);

function topOf(error: number): number {
  FLOAT[0] = error;
  return FLOAT_BITS[0] >> 20;
}

/** The code for an error in ground units; 0 or less if it is too small to matter. */
export function codeOf(error: number, zero: number): number {
  return Math.min(topOf(error) - zero, 255);
}

/** The most that any cell's two triangles stray from its bilinear surface, in ground units. */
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

/** A block's centre, then north, west, south and east: their heights, and the mesh's without them. */
const TRUE = new Float64Array(5), DRAWN = new Float64Array(5);

/** Raises the codes of one row of blocks to their own errors on a surface. */
function measureRow(
  terrain: Terrain,
  h: Float32Array,
  { half, start, perRow }: TreeLevel,
  y: number,
  codes: Uint8Array,
  zero: number,
): void {
  const { width, height, zScale } = terrain, { dx, dy } = extentOf(terrain);
  // Blocks that overhang the map are squashed onto its edge, which moves their middles.
  const j0 = y * 2 * half, j1 = Math.min(j0 + half, height - 1);
  const j2 = Math.min(j1 + half, height - 1), t = (j1 - j0) / (j2 - j0);
  const top = j0 * width, middle = j1 * width, bottom = j2 * width;
  const perEast = zScale / (4 * half * dx), perSouth = zScale / (4 * half * dy);
  const outline = half * Math.max(dx, dy) / 2, finest = half === terrain.step;
  for (let x = 0, i0 = 0, at = start + y * perRow; i0 < width - 1; x++, i0 += 2 * half, at += 3) {
    const i1 = Math.min(i0 + half, width - 1), i2 = Math.min(i1 + half, width - 1);
    const s = i2 - i0 === 2 * half ? 0.5 : (i1 - i0) / (i2 - i0);
    const nw = h[top + i0], n = h[top + i1], ne = h[top + i2];
    const w = h[middle + i0], c = h[middle + i1], e = h[middle + i2];
    const sw = h[bottom + i0], so = h[bottom + i1], se = h[bottom + i2];
    // A quarter's diagonal runs to its parent's centre.
    let drawn = s > t ? nw + (ne - nw) * s + (se - ne) * t : nw + (sw - nw) * t + (se - sw) * s;
    if ((x + y & 1) === 1) {
      drawn = s + t <= 1 ? nw + (ne - nw) * s + (sw - nw) * t : se + (sw - se) * (1 - s) +
        (ne - se) * (1 - t);
    }
    TRUE[0] = c;
    TRUE[1] = n;
    TRUE[2] = w;
    TRUE[3] = so;
    TRUE[4] = e;
    DRAWN[0] = drawn;
    DRAWN[1] = nw + (ne - nw) * s;
    DRAWN[2] = nw + (sw - nw) * t;
    DRAWN[3] = sw + (se - sw) * s;
    DRAWN[4] = ne + (se - ne) * t;
    // The finest cells are all split one way, which takes both side vertices in two quarters.
    const flipNw = finest ? Math.abs(nw + c - n - w) / 2 : 0;
    const flipSe = finest ? Math.abs(se + c - so - e) / 2 : 0;
    // What the eye can see is the error at right angles to the ground.
    const east = (ne + se - nw - sw) * perEast, south = (sw + se - nw - ne) * perSouth;
    const scale = zScale / Math.sqrt(1 + east * east + south * south);
    const allVoid = scale !== scale && nw !== nw && n !== n && ne !== ne && w !== w && c !== c &&
      e !== e && sw !== sw && so !== so && se !== se;
    if (allVoid) continue;
    for (let vertex = 0; vertex < 5; vertex++) {
      const flip = vertex === 0 ? 0 : vertex < 3 ? flipNw : flipSe;
      const stray = Math.abs(TRUE[vertex] - DRAWN[vertex]);
      const error = (stray < flip ? flip : stray) * scale;
      // Beside a void it is the outline that strays.
      const code = codeOf(error === error ? error : outline, zero);
      const slot = vertex < 3 ? at + vertex : vertex === 3 ? at + perRow + 1 : at + 5;
      codes[slot] = Math.max(codes[slot], code);
    }
  }
}

/** Raises the codes of one row of blocks to those of the vertices that need them. */
function raiseSides(level: TreeLevel, finer: TreeLevel, y: number, codes: Uint8Array): void {
  // Row y of the finer blocks: each centre needs the two nearest sides of its parent.
  const parents = level.start + (y >> 1) * level.perRow;
  for (let x = 0, at = finer.start + y * finer.perRow; x < finer.perRow / 3 - 1; x++, at += 3) {
    const parent = parents + (x >> 1) * 3;
    const across = parent + 1 + (y & 1) * level.perRow, down = parent + 2 + (x & 1) * 3;
    codes[across] = Math.max(codes[across], codes[at]);
    codes[down] = Math.max(codes[down], codes[at]);
  }
}

function raiseCentres({ start, perRow }: TreeLevel, y: number, codes: Uint8Array): void {
  for (let at = start + y * perRow, end = at + perRow - 3; at < end; at += 3) {
    const sides = Math.max(codes[at + 1], codes[at + 2], codes[at + perRow + 1], codes[at + 5]);
    codes[at] = Math.max(codes[at], sides);
  }
}

/** One tree for all of `surfaces`, so that they share a triangulation. */
export function buildDetailTree(terrain: Terrain, surfaces: readonly Float32Array[]): DetailTree {
  const { width, height, step } = terrain;
  const blocks = (cells: number, half: number): number => Math.ceil(cells / (2 * half));
  const levels: TreeLevel[] = [];
  let length = 0;
  for (let half = step; levels.length === 0 || half < Math.max(width, height, 3) - 1; half *= 2) {
    // Blocks within a cell all share one record.
    const perRow = half < 1 ? 0 : (blocks(width - 1, half) + 1) * 3;
    levels.push({ half, start: length, perRow, perBlock: half < 1 ? 0 : 3 });
    length += half < 1 ? 3 : perRow * (blocks(height - 1, half) + 1);
  }

  const zero = topOf(extentOf(terrain).side * 4) - 255;
  const errors = Float32Array.from({ length: 256 }, (_, code) => {
    FLOAT_BITS[0] = (zero + code << 20) + (1 << 19);
    return code === 0 ? 0 : FLOAT[0];
  });
  const codes = sharedBytes(length);
  const twist = step < 1 ? greatestTwist(terrain, surfaces) : 0;
  levels.forEach((level, index) => {
    const { half, start } = level, finer = levels[index - 1];
    const least = codeOf(twist * Math.min(1, 4 * half * half), zero);
    if (least > 0) codes.fill(least, start);
    if (half < 1) return;
    const rows = blocks(height - 1, half);
    for (const heights of surfaces) {
      for (let y = 0; y < rows; y++) measureRow(terrain, heights, level, y, codes, zero);
    }
    if (finer?.half >= 1) {
      for (let y = 0; y < blocks(height - 1, finer.half); y++) raiseSides(level, finer, y, codes);
    }
    for (let y = 0; y < rows; y++) raiseCentres(level, y, codes);
  });

  return { levels, codes, errors, zero, bounds: buildBounds(terrain, surfaces) };
}
