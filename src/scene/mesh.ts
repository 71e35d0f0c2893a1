import type { DepthPass } from "../raster/visibility/depth_pass.ts";
import { BOUNDS_BITS } from "../terrain/bounds.ts";
import type { DetailTree } from "../terrain/lod/detail_tree.ts";
import type { Projection } from "./projection.ts";
import { bilinear, extentOf, type Terrain } from "../terrain/terrain.ts";

/** One surface to walk, and how. */
export interface Walk {
  readonly tree: DetailTree;
  readonly heights: Float32Array;
  /** The distance from which one ground unit of error is just allowed; Infinity draws every cell. */
  readonly reach: number;
  /** With `side` 1, only ground above this height is drawn; with −1, only below; with 0, all. */
  readonly level: number;
  readonly side: number;
  /** Triangles that cross the level go on past it by this many height units for each unit of w. */
  readonly overlap: number;
  /** If not null, only blocks on a rim are visited, and are taken to reach down to this height. */
  readonly skirt: number | null;
  /** A second surface, whose vertex over slot n is set in slot n + `MESH_SLOTS`. */
  readonly roof: Float32Array | null;
}

/** Takes a triangle by its slots in the depth pass. Seen from above, it runs clockwise. */
export type Visitor = (a: number, b: number, c: number) => void;

/** A visitor may use this many of the pass's first slots; the mesh's vertices come after. */
const FREE_SLOTS = 8, MOST_LEVELS = 21;
/** The slots that a walk uses for one surface. */
export const MESH_SLOTS = FREE_SLOTS + 4 + 5 * MOST_LEVELS;
const SLOTS = 2 * MESH_SLOTS;
/** Blocks that look smaller than this many pixels are cheaper to draw than to test. */
const TESTED_PIXELS = 28;

// The walk in hand. As private module constants, these compile to bare addresses.
const I = new Float64Array(SLOTS), J = new Float64Array(SLOTS), HEIGHT = new Float64Array(SLOTS);
/** For each level, the slots of its block's 3 × 3 vertices. */
const GRID = new Int32Array(9 * (MOST_LEVELS + 1));
/** Rows x, y and w of the map from (i, j, height, 1) to clip space. */
const TO_CLIP = new Float64Array(12);
/** For each error code, the distance within which its vertex is needed. */
const REACH = new Float64Array(256);
const HALF = new Float64Array(MOST_LEVELS), START = new Int32Array(MOST_LEVELS);
const PER_ROW = new Int32Array(MOST_LEVELS), PER_BLOCK = new Int32Array(MOST_LEVELS);
const STATE = new Float64Array(12);
const EYE_I = 0, EYE_J = 1, DX = 2, DY = 3, CELL = 4, ABOVE_SQUARED = 5, TESTED = 6;
const LAST_I = 7, LAST_J = 8, LEVEL = 9, SIDE = 10, OVERLAP = 11;

/** The sample coordinates and the height of the vertex in each slot. */
export const MESH_I: Float64Array = I, MESH_J: Float64Array = J, MESH_HEIGHT: Float64Array = HEIGHT;

/**
 * Added to a vertex's reach, in half blocks, so that its circle holds those of the vertices that
 * need it: 1 + √2 for a side's middle and 2 + √2 for a centre, and a little for rounding.
 */
const SIDE_MARGIN = 2.44, CENTRE_MARGIN = 3.45;

/**
 * Walks a detail tree from front to back, skipping what is off screen or hidden. Which triangles
 * make up the mesh depends only on the eye's position, so every column of the screen agrees.
 */
export class MeshWalker {
  readonly #terrain: Terrain;
  readonly #pass: DepthPass;
  #walk!: Walk;
  #visit: Visitor | null = null;

  constructor(terrain: Terrain, pass: DepthPass) {
    this.#terrain = terrain;
    this.#pass = pass;
  }

  /** Fills the triangles that may show, or hands them to `visit`. */
  walk(projection: Projection, walk: Walk, visit: Visitor | null = null): void {
    this.#walk = walk;
    this.#visit = visit;
    const { zScale, width, height } = this.#terrain, { dx, dy } = extentOf(this.#terrain);
    const { levels, errors, bounds } = walk.tree, { low, high } = bounds[bounds.length - 1];
    const above = Math.max(
      0,
      projection.eyeZ - high[0] * zScale,
      low[0] * zScale - projection.eyeZ,
    );
    const cell = Math.max(dx, dy), tested = 2 * cell * projection.focalX / TESTED_PIXELS;
    STATE.set([projection.eyeX / dx, projection.eyeY / dy, dx, dy, cell, above * above, tested]);
    STATE.set([width - 1, height - 1, walk.level, walk.side, walk.overlap], LAST_I);
    projection.toClip(TO_CLIP, dx, dy, zScale);
    for (let code = 0; code < 256; code++) REACH[code] = errors[code] * walk.reach;
    REACH[0] = walk.reach === Infinity ? Infinity : NaN;
    levels.forEach(({ half, start, perRow, perBlock }, level) => {
      HALF[level] = half;
      START[level] = start;
      PER_ROW[level] = perRow;
      PER_BLOCK[level] = perBlock;
    });

    const root = levels.length - 1, corners = 9 * (root + 1);
    for (let corner = 0; corner < 4; corner++) {
      const slot = GRID[corners + (corner & 1) + (corner >> 1) * 3] = FREE_SLOTS + corner;
      I[slot] = (corner & 1) * (width - 1);
      J[slot] = (corner >> 1) * (height - 1);
      this.#raise(slot);
    }
    if (!this.#hidden(root, 0, 0)) this.#block(root, 0, 0, corners);
  }

  /** Sets one of the pass's free slots to the point at sample coordinates (i, j) and a height. */
  place(slot: number, i: number, j: number, height: number): void {
    I[slot] = i;
    J[slot] = j;
    HEIGHT[slot] = height;
    this.#project(slot);
  }

  /** Puts the vertex in a slot on the ground, within the map. */
  #raise(slot: number): void {
    const { width, height } = this.#terrain, { heights, roof } = this.#walk;
    const i = I[slot] = I[slot] < STATE[LAST_I] ? I[slot] : STATE[LAST_I];
    const j = J[slot] = J[slot] < STATE[LAST_J] ? J[slot] : STATE[LAST_J];
    HEIGHT[slot] = (i | 0) === i && (j | 0) === j
      ? heights[Math.imul(j, width) + (i | 0)]
      : bilinear(heights, width, height, i, j);
    this.#project(slot);
    if (roof !== null) this.place(slot + MESH_SLOTS, i, j, bilinear(roof, width, height, i, j));
  }

  #project(slot: number): void {
    const m = TO_CLIP, i = I[slot], j = J[slot], height = HEIGHT[slot];
    const w = m[8] * i + m[9] * j + m[10] * height + m[11];
    let keep = STATE[SIDE] === 0 ? 1 : (height - STATE[LEVEL]) * STATE[SIDE];
    const more = keep + STATE[OVERLAP] * Math.abs(w);
    keep = keep > 0 || more < 0 ? more : 0;
    const x = m[0] * i + m[1] * j + m[2] * height + m[3];
    const y = m[4] * i + m[5] * j + m[6] * height + m[7];
    this.#pass.vertex(slot, x, y, w, keep);
  }

  /** Whether a block can be passed over, going by the box around it. */
  #hidden(level: number, x: number, y: number): boolean {
    const { tree: { bounds }, skirt, side, level: water } = this.#walk;
    const size = 2 * HALF[level], i0 = x * size, j0 = y * size;
    const bits = Math.max(BOUNDS_BITS, 31 - Math.clz32(size));
    const squares = bounds[Math.min(bits - BOUNDS_BITS, bounds.length - 1)];
    const square = (j0 >> bits) * squares.across + (i0 >> bits);
    const high = squares.high[square];
    let low = squares.low[square];
    if (low > high || (side > 0 && high <= water)) return true;
    if (skirt !== null) {
      if (squares.rim[square] === 0) return true;
      low = skirt;
    }
    const i1 = Math.min(i0 + size, STATE[LAST_I]), j1 = Math.min(j0 + size, STATE[LAST_J]);
    for (let corner = 0; corner < 8; corner++) {
      I[corner] = corner & 1 ? i1 : i0;
      J[corner] = corner & 2 ? j1 : j0;
      HEIGHT[corner] = corner & 4 ? high : low;
      this.#project(corner);
    }
    return this.#pass.hidden(8);
  }

  /** Draws a block whose corners are the 2 × 2 slots from `corners` in its parent's grid. */
  #block(level: number, x: number, y: number, corners: number): void {
    const { codes } = this.#walk.tree;
    const half = HALF[level], i = (2 * x + 1) * half, j = (2 * y + 1) * half;
    const eyeI = STATE[EYE_I], eyeJ = STATE[EYE_J], dx = STATE[DX], dy = STATE[DY];
    const grid = 9 * level, first = FREE_SLOTS + 4 + 5 * level;
    GRID[grid] = GRID[corners];
    GRID[grid + 2] = GRID[corners + 1];
    GRID[grid + 6] = GRID[corners + 3];
    GRID[grid + 8] = GRID[corners + 4];
    GRID[grid + 4] = first;
    I[first] = i;
    J[first] = j;
    this.#raise(first);

    // The sides in grid order: north, west, east, south. A missing middle is slot 0.
    const record = START[level] + Math.imul(y, PER_ROW[level]) + Math.imul(x, PER_BLOCK[level]);
    const margin = half * STATE[CELL] * SIDE_MARGIN;
    for (let side = 0; side < 4; side++) {
      const upright = side === 1 || side === 2, offset = side < 2 ? -half : half;
      const sideI = upright ? i + offset : i, sideJ = upright ? j : j + offset;
      const next = side < 2 ? 0 : upright ? PER_BLOCK[level] : PER_ROW[level];
      const reach = REACH[codes[record + next + (upright ? 2 : 1)]] + margin;
      const east = (sideI - eyeI) * dx, south = (sideJ - eyeJ) * dy, slot = first + 1 + side;
      const needed = east * east + south * south + STATE[ABOVE_SQUARED] < reach * reach;
      GRID[grid + 1 + 2 * side] = needed ? slot : 0;
      if (!needed) continue;
      I[slot] = sideI;
      J[slot] = sideJ;
      this.#raise(slot);
    }

    const nearest = (eyeI > i ? 1 : 0) | (eyeJ > j ? 2 : 0);
    const overhang = (i < STATE[LAST_I] ? 0 : 1) | (j < STATE[LAST_J] ? 0 : 2);
    for (let order = 0; order < 4; order++) {
      const quarter = nearest ^ order, right = quarter & 1, down = quarter >> 1;
      const at = grid + right + 3 * down, corner = GRID[grid + 2 * right + 6 * down];
      const across = GRID[grid + 1 + 6 * down], upright = GRID[grid + 3 + 2 * right];
      // Going clockwise, one of a quarter's two sides ends at its corner and the other starts there.
      const turned = right !== down;
      const ending = turned ? across : upright, starting = turned ? upright : across;
      if (starting === 0 && (overhang & (turned ? right : 2 * down)) === 0) {
        this.#triangle(corner, GRID[grid + (turned ? 8 * right : 2 + 4 * down)], first);
      }
      if ((quarter & overhang) !== 0) continue;
      if (across !== 0 && upright !== 0) {
        if (level > 0) {
          const childX = 2 * x + right, childY = 2 * y + down, child = level - 1;
          const code = codes[
            START[child] + Math.imul(childY, PER_ROW[child]) + Math.imul(childX, PER_BLOCK[child])
          ];
          const reach = REACH[code] + half * STATE[CELL] * (CENTRE_MARGIN / 2);
          const east = ((childX + 0.5) * half - eyeI) * dx;
          const south = ((childY + 0.5) * half - eyeJ) * dy;
          const squared = east * east + south * south + STATE[ABOVE_SQUARED];
          if (squared < reach * reach) {
            const tested = STATE[TESTED] * half / 2;
            if (squared < tested * tested && this.#hidden(child, childX, childY)) continue;
            this.#block(child, childX, childY, at);
            continue;
          }
        } else {
          // Every finest cell is split from its north-east to its south-west.
          this.#triangle(GRID[at], GRID[at + 1], GRID[at + 3]);
          this.#triangle(GRID[at + 1], GRID[at + 4], GRID[at + 3]);
          continue;
        }
      }
      if (starting !== 0) this.#triangle(corner, starting, first);
      if (ending !== 0) this.#triangle(ending, corner, first);
    }
  }

  #triangle(a: number, b: number, c: number): void {
    if (this.#visit === null) this.#pass.triangle(a, b, c);
    else this.#visit(a, b, c);
  }
}
