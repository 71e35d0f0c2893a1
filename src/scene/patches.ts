import type { DepthPass } from "../raster/depth_pass.ts";
import { type DetailTree, PATCH } from "./detail_tree.ts";
import type { Lens } from "./lens.ts";
import { bilinear, extentOf, type Terrain } from "./terrain.ts";

/** Vertices along a patch's side, and in a patch. They take a depth pass's first slots, by rows. */
export const ROW = PATCH + 1, PATCH_VERTICES = ROW * ROW;

/** The patch being visited: its vertices' sample coordinates and heights. */
export const PATCH_I: Float64Array = new Float64Array(PATCH_VERTICES);
export const PATCH_J: Float64Array = new Float64Array(PATCH_VERTICES);
export const PATCH_HEIGHT: Float64Array = new Float64Array(PATCH_VERTICES);

const WEST = 1, EAST = 2, NORTH = 4, SOUTH = 8;
/** Rows x, y and w of the map from (i, j, height, 1) to clip space. */
const TO_CLIP = new Float64Array(12);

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
  /** If not null, only patches on a rim are visited, and are taken to reach down to this height. */
  readonly skirt: number | null;
  /** Visits a patch even if it is hidden, since the roof over it may not be. */
  readonly roofed?: boolean;
}

/** Draws the patch whose vertices are set. Seen from above, its triangles run clockwise. */
export function fillPatch(pass: DepthPass): void {
  for (let row = 0; row < PATCH * ROW; row += ROW) {
    for (let at = row; at < row + PATCH; at++) {
      pass.triangle(at, at + 1, at + ROW);
      pass.triangle(at + 1, at + ROW + 1, at + ROW);
    }
  }
}

export function outlinePatch(pass: DepthPass, width: number): void {
  for (let row = 0; row < PATCH * ROW; row += ROW) {
    for (let at = row; at < row + PATCH; at++) {
      pass.outline(at, at + 1, at + ROW, width);
      pass.outline(at + 1, at + ROW + 1, at + ROW, width);
    }
  }
}

/**
 * Walks a detail tree from front to back, skipping what is off screen or hidden. Which patches make
 * up the mesh depends only on the eye's position, so every column of the screen agrees.
 */
export class PatchWalker {
  readonly #terrain: Terrain;
  readonly #pass: DepthPass;
  readonly #dx: number;
  readonly #dy: number;
  #walk!: Walk;
  #visit!: (pass: DepthPass) => void;
  #eyeI: number = 0.5;
  #eyeJ: number = 0.5;
  /** The square of the eye's distance above or below all the ground. */
  #above: number = 0.5;

  constructor(terrain: Terrain, pass: DepthPass) {
    this.#terrain = terrain;
    this.#pass = pass;
    ({ dx: this.#dx, dy: this.#dy } = extentOf(terrain));
  }

  /** Calls `visit` for each patch that may show, with its vertices set in the pass. */
  walk(lens: Lens, walk: Walk, visit: (pass: DepthPass) => void): void {
    this.#walk = walk;
    this.#visit = visit;
    const { focalX, focalY, centreX, centreY, forwardX, forwardY, forwardZ } = lens;
    const { zScale, step } = this.#terrain;
    const setRow = (at: number, x: number, y: number, z: number): void => {
      TO_CLIP[at] = x * this.#dx;
      TO_CLIP[at + 1] = y * this.#dy;
      TO_CLIP[at + 2] = z * zScale;
      TO_CLIP[at + 3] = -(x * lens.eyeX + y * lens.eyeY + z * lens.eyeZ);
    };
    setRow(
      0,
      focalX * lens.rightX + centreX * forwardX,
      focalX * lens.rightY + centreX * forwardY,
      centreX * forwardZ,
    );
    setRow(
      4,
      centreY * forwardX - focalY * lens.upX,
      centreY * forwardY - focalY * lens.upY,
      centreY * forwardZ - focalY * lens.upZ,
    );
    setRow(8, forwardX, forwardY, forwardZ);

    const { levels } = walk.tree;
    const root = levels[levels.length - 1];
    const above = Math.max(0, lens.eyeZ - root.high[0] * zScale, root.low[0] * zScale - lens.eyeZ);
    this.#eyeI = lens.eyeX / this.#dx;
    this.#eyeJ = lens.eyeY / this.#dy;
    this.#above = above * above;
    let level = levels.length - 1;
    while (spacingOf(level) < step) level++;
    this.#node(level, 0, 0);
  }

  /** Sets a slot of the pass to the point at sample coordinates (i, j) and a height. */
  place(slot: number, i: number, j: number, height: number): void {
    const m = TO_CLIP, { level, side, overlap } = this.#walk;
    const w = m[8] * i + m[9] * j + m[10] * height + m[11];
    let keep = side === 0 ? 1 : (height - level) * side;
    if (overlap > 0) {
      const more = keep + overlap * Math.abs(w);
      keep = keep > 0 || more < 0 ? more : 0;
    }
    const x = m[0] * i + m[1] * j + m[2] * height + m[3];
    const y = m[4] * i + m[5] * j + m[6] * height + m[7];
    this.#pass.vertex(slot, x, y, w, keep);
  }

  #node(level: number, x: number, y: number): void {
    const { width, height } = this.#terrain;
    const size = PATCH * spacingOf(level);
    const i0 = x * size, j0 = y * size;
    if (i0 >= width - 1 || j0 >= height - 1) return;

    const { tree, skirt, side, level: water } = this.#walk;
    const nodes = tree.levels[Math.max(0, Math.min(level, tree.levels.length - 1))];
    const node = level < 0 ? (y >> -level) * nodes.across + (x >> -level) : y * nodes.across + x;
    let low = nodes.low[node];
    const high = nodes.high[node];
    if (low > high || (side > 0 && high <= water)) return;
    if (skirt !== null) {
      if (nodes.rim[node] === 0) return;
      low = skirt;
    }
    const top = skirt !== null && water > high ? water : high;
    const i1 = Math.min(i0 + size, width - 1), j1 = Math.min(j0 + size, height - 1);
    for (let corner = 0; corner < 8; corner++) {
      this.place(corner, corner & 1 ? i1 : i0, corner & 2 ? j1 : j0, corner & 4 ? top : low);
    }
    if (this.#pass.hidden(8)) return;

    if (!this.#splits(level, x, y)) return this.#patch(level, x, y);
    const nearest = (this.#eyeI > i0 + size / 2 ? 1 : 0) | (this.#eyeJ > j0 + size / 2 ? 2 : 0);
    for (let order = 0; order < 4; order++) {
      const child = nearest ^ order;
      this.#node(level - 1, x * 2 + (child & 1), y * 2 + (child >> 1));
    }
  }

  /** Whether a node is too coarse for its distance. Nodes off the map count as split. */
  #splits(level: number, x: number, y: number): boolean {
    const { width, height, step } = this.#terrain;
    const spacing = spacingOf(level), size = PATCH * spacing;
    if (spacing <= step) return false;
    if (x < 0 || y < 0 || x * size >= width - 1 || y * size >= height - 1) return true;
    const { tree, reach } = this.#walk;
    if (reach === Infinity) return true;
    let error = tree.twist * spacing * spacing;
    if (level > 0) {
      const nodes = tree.levels[level];
      error = Math.max(tree.twist, nodes.error[y * nodes.across + x]);
    }
    if (error === 0) return false;
    // With its own size added, a node that splits makes its parent's neighbours split too.
    const limit = error * reach + size * Math.max(this.#dx, this.#dy);
    const half = size / 2;
    const acrossX = Math.abs(this.#eyeI - x * size - half) - half;
    const acrossY = Math.abs(this.#eyeJ - y * size - half) - half;
    const gapX = acrossX > 0 ? acrossX * this.#dx : 0, gapY = acrossY > 0 ? acrossY * this.#dy : 0;
    return gapX * gapX + gapY * gapY + this.#above < limit * limit;
  }

  //  o---o---o    Along a side whose neighbour is a level coarser, every other
  //  | \ | / |    vertex moves onto the next, so both patches share each edge
  //  o-------o    and there is no crack.
  #patch(level: number, x: number, y: number): void {
    const { width, height } = this.#terrain;
    const { heights, tree, skirt, roofed } = this.#walk;
    const spacing = spacingOf(level);
    let coarser = 0;
    if (level < tree.levels.length - 1) {
      const eastern = x & 1, southern = y & 1;
      if (!this.#splits(level + 1, (x >> 1) + eastern * 2 - 1, y >> 1)) coarser |= WEST << eastern;
      if (!this.#splits(level + 1, x >> 1, (y >> 1) + southern * 2 - 1)) {
        coarser |= NORTH << southern;
      }
    }
    for (let b = 0, slot = 0; b < ROW; b++) {
      let slide = 0;
      if (b === 0 && (coarser & NORTH) !== 0) slide = -1;
      if (b === PATCH && (coarser & SOUTH) !== 0) slide = 1;
      for (let a = 0; a < ROW; a++, slot++) {
        let row = y * PATCH + b;
        if (a === 0 && (coarser & WEST) !== 0) row -= b & 1;
        if (a === PATCH && (coarser & EAST) !== 0) row += b & 1;
        const column = x * PATCH + a + (slide & -(a & 1));
        let i: number, j: number, h: number;
        if (level >= 0) {
          const sampleI = Math.min(column << level, width - 1);
          const sampleJ = Math.min(row << level, height - 1);
          i = sampleI;
          j = sampleJ;
          h = heights[sampleJ * width + sampleI];
        } else {
          i = Math.min(column * spacing, width - 1);
          j = Math.min(row * spacing, height - 1);
          h = bilinear(heights, width, height, i, j);
        }
        PATCH_I[slot] = i;
        PATCH_J[slot] = j;
        PATCH_HEIGHT[slot] = h;
        this.place(slot, i, j, h);
      }
    }
    if (skirt !== null || roofed || !this.#pass.hidden(PATCH_VERTICES)) this.#visit(this.#pass);
  }
}

function spacingOf(level: number): number {
  return level < 0 ? 1 / (1 << -level) : 1 << level;
}
