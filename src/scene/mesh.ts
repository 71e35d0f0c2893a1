import type { CellArea } from "../core/grid.ts";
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

/** A part's sides, as bits. */
export const WEST = 1, EAST = 2, NORTH = 4, SOUTH = 8;

/** One of the tree's blocks, to be walked by itself. Places are in the terrain's samples. */
export interface Part {
  readonly i: number;
  readonly j: number;
  readonly size: number;
  /** The samples to draw, and where the outermost of them stand. */
  readonly samples: CellArea;
  readonly places: CellArea;
  /** The column of the map at which sample 0 is seen. */
  readonly col0: number;
  /** `edge` is given each triangle's edge that lies on any of these `sides`, clockwise. */
  readonly sides: number;
  edge(a: number, b: number, sides: number): void;
  /**
   * What it draws stays within half a sample to the west and north, where it may `rise` above the
   * ground, and may `sink` below the ground anywhere. Both are in height units.
   */
  readonly rise: number;
  readonly sink: number;
}

/** Takes a triangle by its slots in the depth pass. Seen from above, it runs clockwise. */
export type Visitor = (a: number, b: number, c: number) => void;

/** A visitor may use this many of the pass's first slots; the mesh's vertices come after. */
const FREE_SLOTS = 8, MOST_LEVELS = 21;
/** The slots that a walk uses for one surface. */
export const MESH_SLOTS = FREE_SLOTS + 4 + 5 * MOST_LEVELS;
/** Room for two surfaces. Masking an index to this size spares the check of its bounds. */
const SLOTS = 256;
/** Blocks that look smaller than this many pixels are cheaper to draw than to test. */
const TESTED_PIXELS = 28;

// The walk in hand. As private module constants, these compile to bare addresses.
const I = new Float64Array(SLOTS), J = new Float64Array(SLOTS), HEIGHT = new Float64Array(SLOTS);
/** For each level, the slots of its block's 3 × 3 vertices. */
const GRID = new Int32Array(256);
/** Rows x, y and w of the map from (i, j, height, 1) to clip space. */
const TO_CLIP = new Float64Array(12);
/** For each error code, the distance within which its vertex is needed. */
const REACH = new Float64Array(256);
const HALF = new Float64Array(MOST_LEVELS), START = new Int32Array(MOST_LEVELS);
const PER_ROW = new Int32Array(MOST_LEVELS), PER_BLOCK = new Int32Array(MOST_LEVELS);
/** The sides of the part that the vertex in each slot lies on. */
const SIDES = new Int32Array(SLOTS);
const STATE = new Float64Array(25), POINT = new Float64Array(3), BOX = new Float64Array(6);
const EYE_I = 0, EYE_J = 1, DX = 2, DY = 3, CELL = 4, ABOVE_SQUARED = 5, TESTED = 6;
const LAST_I = 7, LAST_J = 8, LEVEL = 9, SIDE = 10, OVERLAP = 11;
/** For bent ground: sample 0 in cells from the eye, and the cells from one sample to the next. */
const COL = 12, ROW = 13, STRIDE = 14, Z_SCALE = 15, SAG = 16;
const FIRST_I = 17, FIRST_J = 18, AT_WEST = 19, AT_EAST = 20, AT_NORTH = 21, AT_SOUTH = 22;
const RISE = 23, SINK = 24;

/** The sample coordinates and the height of the vertex in each slot. */
export const MESH_I: Float64Array = I, MESH_J: Float64Array = J, MESH_HEIGHT: Float64Array = HEIGHT;

/**
 * Added to a vertex's reach, in half blocks, so that its circle holds those of the vertices that
 * need it: 1 + √2 for a side's middle and 2 + √2 for a centre, and a little for rounding.
 */
const SIDE_MARGIN = 2.44, CENTRE_MARGIN = 3.45;
/** A straight edge cuts under curved ground. That error counts this many times, since it shows. */
const SAG_WEIGHT = 3;

/**
 * Walks a detail tree from front to back, skipping what is off screen or hidden. Which triangles
 * make up the mesh depends only on the eye's position, so every column of the screen agrees.
 */
export class MeshWalker {
  readonly #terrain: Terrain;
  readonly #pass: DepthPass;
  #walk!: Walk;
  #part: Part | undefined;
  #visit: Visitor | null = null;
  /** Set where the ground isn't a flat grid, so that each vertex has to be bent into place. */
  #bender: Projection | null = null;
  #sides: number = 0;
  /** Copied from the walk, whose shape varies too much for the engine to read it quickly. */
  #codes: Uint8Array = new Uint8Array(0);
  #heights: Float32Array = new Float32Array(0);
  #roof: Float32Array | null = null;
  readonly #width: number;

  constructor(terrain: Terrain, pass: DepthPass) {
    this.#terrain = terrain;
    this.#pass = pass;
    this.#width = terrain.width | 0;
  }

  /**
   * Fills the triangles that may show, or hands them to `visit`. With `part`, only that is walked,
   * as a piece of a larger map.
   */
  walk(projection: Projection, walk: Walk, visit: Visitor | null = null, part?: Part): void {
    this.#part = part;
    this.#walk = walk;
    this.#visit = visit;
    this.#codes = walk.tree.codes;
    this.#heights = walk.heights;
    this.#roof = walk.roof;
    const { width, height } = this.#terrain, { levels } = walk.tree;
    const whole = { west: 0, east: width - 1, north: 0, south: height - 1 };
    this.#aim(projection, part?.samples ?? whole, part?.places ?? whole);
    levels.forEach(({ half, start, perRow, perBlock }, level) => {
      HALF[level] = half;
      START[level] = start;
      PER_ROW[level] = perRow;
      PER_BLOCK[level] = perBlock;
    });
    const root = part ? levels.findIndex(({ half }) => 2 * half === part.size) : levels.length - 1;
    const size = 2 * HALF[root];
    const x = part ? part.i / size : 0, y = part ? part.j / size : 0;
    if (this.#hidden(root, x, y)) return;

    const { errors } = walk.tree, corners = 9 * (root + 1);
    for (let code = 0; code < 256; code++) REACH[code] = errors[code] * walk.reach;
    REACH[0] = walk.reach === Infinity ? Infinity : STATE[SAG] > 0 ? 0 : NaN;
    for (let corner = 0; corner < 4; corner++) {
      const slot = GRID[corners + (corner & 1) + (corner >> 1) * 3] = FREE_SLOTS + corner;
      I[slot] = (x + (corner & 1)) * size;
      J[slot] = (y + (corner >> 1)) * size;
      this.#raise(slot);
    }
    this.#block(root, x, y, corners);
  }

  #aim(projection: Projection, samples: CellArea, places: CellArea): void {
    const walk = this.#walk,
      part = this.#part,
      { bounds } = walk.tree,
      { zScale, curvature } = projection;
    const { col0, row0, stride } = this.#terrain, { dx, dy } = extentOf(this.#terrain);
    const { low, high } = bounds[bounds.length - 1], { eyeZ } = projection;
    const above = Math.max(0, eyeZ - high[0] * zScale, low[0] * zScale - eyeZ);
    const cell = Math.max(dx, dy), tested = 2 * cell * projection.focalX / TESTED_PIXELS;
    const col = (part?.col0 ?? col0) - projection.eyeCol, row = row0 - projection.eyeRow;
    const eyeI = part ? -col / stride : projection.eyeX / dx;
    const eyeJ = part ? -row / stride : projection.eyeY / dy;
    const sag = curvature > 0 ? SAG_WEIGHT * curvature * cell * cell * walk.reach : 0;
    STATE.set([eyeI, eyeJ, dx, dy, cell, above * above, tested]);
    STATE.set([samples.east, samples.south, walk.level, walk.side, walk.overlap], LAST_I);
    STATE.set([col, row, stride, zScale, sag, samples.west, samples.north], COL);
    STATE.set([places.west, places.east, places.north, places.south], AT_WEST);
    STATE.set([part?.rise ?? 0, part?.sink ?? 0], RISE);
    this.#sides = part?.sides ?? 0;
    this.#bender = part || curvature > 0 ? projection : null;
    if (this.#bender) projection.toClip(TO_CLIP, 1, 1, 1);
    else projection.toClip(TO_CLIP, dx, dy, zScale);
  }

  /** Sets one of the pass's free slots to the point at sample coordinates (i, j) and a height. */
  place(slot: number, i: number, j: number, height: number): void {
    I[slot] = i;
    J[slot] = j;
    HEIGHT[slot] = height;
    this.#project(slot);
  }

  /** Puts the vertex in a slot on the ground, within the map. */
  #raise(number: number): void {
    const slot = number & 255, width = this.#width, heights = this.#heights, roof = this.#roof;
    if (this.#bender !== null) {
      if (I[slot] < STATE[FIRST_I]) I[slot] = STATE[FIRST_I];
      if (J[slot] < STATE[FIRST_J]) J[slot] = STATE[FIRST_J];
      SIDES[slot] = this.#sides &
        ((I[slot] === STATE[FIRST_I] ? WEST : I[slot] >= STATE[LAST_I] ? EAST : 0) |
          (J[slot] === STATE[FIRST_J] ? NORTH : J[slot] >= STATE[LAST_J] ? SOUTH : 0));
    }
    const i = I[slot] = I[slot] < STATE[LAST_I] ? I[slot] : STATE[LAST_I];
    const j = J[slot] = J[slot] < STATE[LAST_J] ? J[slot] : STATE[LAST_J];
    const at = (i | 0) === i && (j | 0) === j ? Math.imul(j, width) + (i | 0) | 0 : -1;
    if (at >= 0) HEIGHT[slot] = heights[at];
    else this.#interpolate(slot, heights);
    this.#project(slot);
    if (roof === null) return;
    const above = slot + MESH_SLOTS & 255;
    I[above] = i;
    J[above] = j;
    if (at >= 0) HEIGHT[above] = roof[at];
    else this.#interpolate(above, roof);
    this.#project(above);
  }

  #interpolate(slot: number, heights: Float32Array): void {
    HEIGHT[slot] = bilinear(heights, this.#width, this.#terrain.height, I[slot], J[slot]);
  }

  #project(number: number): void {
    const slot = number & 255, m = TO_CLIP;
    let i = I[slot], j = J[slot], height = HEIGHT[slot];
    if (this.#bender !== null) {
      i = i === STATE[FIRST_I] ? STATE[AT_WEST] : i === STATE[LAST_I] ? STATE[AT_EAST] : i;
      j = j === STATE[FIRST_J] ? STATE[AT_NORTH] : j === STATE[LAST_J] ? STATE[AT_SOUTH] : j;
      POINT[0] = STATE[COL] + i * STATE[STRIDE];
      POINT[1] = STATE[ROW] + j * STATE[STRIDE];
      POINT[2] = height * STATE[Z_SCALE];
      this.#bender.bend(POINT);
      i = POINT[0];
      j = POINT[1];
      height = POINT[2];
    }
    const w = m[8] * i + m[9] * j + m[10] * height + m[11];
    let keep = STATE[SIDE] === 0 ? 1 : (HEIGHT[slot] - STATE[LEVEL]) * STATE[SIDE];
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
    const i1 = Math.min(i0 + size, STATE[LAST_I]), j1 = Math.min(j0 + size, STATE[LAST_J]);
    if (skirt !== null) {
      const inner = i0 > STATE[FIRST_I] && j0 > STATE[FIRST_J] && i1 < STATE[LAST_I] &&
        j1 < STATE[LAST_J];
      if (inner && squares.rim[square] === 0) return true;
      low = skirt;
    }
    if (this.#bender !== null) {
      BOX[0] = i0;
      BOX[1] = j0;
      BOX[2] = low;
      BOX[3] = i1;
      BOX[4] = j1;
      BOX[5] = high;
      return this.#bentBoxHidden(this.#bender);
    }
    for (let corner = 0; corner < 8; corner++) {
      I[corner] = corner & 1 ? i1 : i0;
      J[corner] = corner & 2 ? j1 : j0;
      HEIGHT[corner] = corner & 4 ? high : low;
      this.#project(corner);
    }
    return this.#pass.hidden(8);
  }

  /** The same for `BOX`, in samples and height units, where the ground is bent. */
  #bentBoxHidden(projection: Projection): boolean {
    if (BOX[3] <= STATE[FIRST_I] || BOX[4] <= STATE[FIRST_J]) return true;
    const west = BOX[0] <= STATE[FIRST_I], north = BOX[1] <= STATE[FIRST_J];
    const east = BOX[3] === STATE[LAST_I], south = BOX[4] === STATE[LAST_J];
    BOX[0] = STATE[COL] +
      (west ? Math.min(STATE[AT_WEST], STATE[FIRST_I]) - 0.5 : BOX[0]) * STATE[STRIDE];
    BOX[1] = STATE[ROW] +
      (north ? Math.min(STATE[AT_NORTH], STATE[FIRST_J]) - 0.5 : BOX[1]) * STATE[STRIDE];
    BOX[2] = (BOX[2] - STATE[SINK]) * STATE[Z_SCALE];
    BOX[3] = STATE[COL] + (east ? Math.max(STATE[AT_EAST], BOX[3]) : BOX[3]) * STATE[STRIDE];
    BOX[4] = STATE[ROW] + (south ? Math.max(STATE[AT_SOUTH], BOX[4]) : BOX[4]) * STATE[STRIDE];
    BOX[5] = (BOX[5] + (west || north ? STATE[RISE] : 0)) * STATE[Z_SCALE];
    return !projection.bendBox(BOX) || this.#pass.hidesBox(BOX, TO_CLIP);
  }

  /** Draws a block whose corners are the 2 × 2 slots from `corners` in its parent's grid. */
  #block(number: number, x: number, y: number, from: number): void {
    const codes = this.#codes, level = Math.min(number & 31, MOST_LEVELS - 1), corners = from & 255;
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
    const sag = half * half * STATE[SAG], margin = half * STATE[CELL] * SIDE_MARGIN + sag;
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
          const reach = REACH[code] + half * STATE[CELL] * (CENTRE_MARGIN / 2) + sag / 2;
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
    if (this.#sides === 0 || (SIDES[a] | SIDES[b] | SIDES[c]) === 0) return;
    const part = this.#part!;
    if (SIDES[a] & SIDES[b]) part.edge(a, b, SIDES[a] & SIDES[b]);
    if (SIDES[b] & SIDES[c]) part.edge(b, c, SIDES[b] & SIDES[c]);
    if (SIDES[c] & SIDES[a]) part.edge(c, a, SIDES[c] & SIDES[a]);
  }
}
