// Where cells of the map appear in one strip of a frame, on the ground as that frame draws it.
import type { CellArea } from "../../core/grid.ts";
import { type ChunkScene, holds, type Piece } from "../chunks/pieces.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import type { PassContext } from "../pass/pass_context.ts";

/** Cells grow towards the equator, by less than this within the range of sight. */
const CELL_GROWTH = 1.4;

// The strip in hand. As private module constants, these compile to bare addresses.
const POINT = new Float64Array(3), STATE = new Float64Array(16);
const EYE_COL = 0, EYE_ROW = 1, EYE_Z = 2, Z_SCALE = 3, CURVATURE = 4;
/** All ground and water lie between these, from the eye's z. `NEAR` is the least w that is drawn. */
const BOTTOM = 5, TOP = 6, ABOVE_SQUARED = 7, NEAR = 8, PER_FOCAL = 9;
const WEST = 10, EAST = 11, NORTH = 12, SOUTH = 13;
/** The radius beyond which cells can't be turned into ground units, and a cell's greatest size. */
const WIDEST = 14, CELL = 15;
/** Rows x, y and w of the map from ground space to finished pixels. */
const TO_PIXELS = new Float64Array(12);
/**
 * For each of the strip's sides, how far inside a disc reaches: for each unit east and south, for
 * each of its radius, for the ground's height, and for each unit that the ground falls away.
 */
const SIDE_SIZE = 5, SIDES = new Float64Array(4 * SIDE_SIZE);

/** Finds the piece of a frame that a cell lies on. Pieces are sorted into bands from west to east. */
class PieceIndex {
  readonly #wests: number[];
  readonly #bands: Piece[][];
  #last: Piece | undefined;

  constructor(pieces: readonly Piece[]) {
    this.#wests = [...new Set(pieces.map(({ west }) => west))].sort((a, b) => a - b);
    this.#bands = this.#wests.map((col) =>
      pieces.filter((one) => one.west <= col && one.east > col)
    );
  }

  find(col: number, row: number): Piece | undefined {
    if (this.#last && holds(this.#last, col, row)) return this.#last;
    let low = 0, high = this.#wests.length - 1;
    while (low < high) {
      const middle = low + high + 1 >> 1;
      if (this.#wests[middle] <= col) low = middle;
      else high = middle - 1;
    }
    return this.#last = this.#bands[low]?.find((piece) => holds(piece, col, row));
  }
}

/** The height of a terrain's triangles. */
function meshHeight(terrain: Terrain, col: number, row: number): number {
  const { heights, width, height, stride, step } = terrain;
  if (step > 1) return groundHeight(terrain, "mesh", col, row);
  const i = (col - terrain.col0) / stride, j = (row - terrain.row0) / stride;
  const i0 = i | 0, j0 = j | 0, east = i - i0, south = j - j0, at = j0 * width + i0;
  if (step < 1 || i < 0 || j < 0 || i0 >= width - 1 || j0 >= height - 1) {
    return bilinear(heights, width, height, i, j);
  }
  const northEast = heights[at + 1], southWest = heights[at + width];
  if (east + south <= 1) {
    return heights[at] * (1 - east - south) + northEast * east + southWest * south;
  }
  return heights[at + width + 1] * (east + south - 1) + northEast * (1 - south) +
    southWest * (1 - east);
}

export class DrawnGround {
  /** Set by `mayShow`: the ground units that a sample spans at the disc's centre, or fewer. */
  footprint: number = 0.5;
  /** Set by `shiftFor`: the columns that bring a cell of an endless map to the eye's side of it. */
  shift: number = 0.5;
  /** The ground units across a cell's longer side. */
  readonly cell: number;
  readonly #context: PassContext;
  /** The cells that may have ground in this frame. */
  readonly #area: CellArea;
  readonly #index: PieceIndex | null;

  /** What is within `margin` samples of the strip counts as in it. A pixel is `samples` high. */
  constructor(context: PassContext, margin: number, samples: number) {
    const { world, projection, target, chunks, view } = this.#context = context;
    const edges = world.chunks?.endless
      ? { ...world.edges, west: -Infinity, east: Infinity }
      : world.edges;
    this.#area = projection.cellsInRange(edges);
    this.#index = chunks && new PieceIndex(chunks.pieces);
    this.cell = Math.max(projection.frame.cellX, projection.frame.cellY);
    const [lowest, highest] = chunks ? rangeOf(chunks) : [world.terrain.min, world.terrain.max];
    const low = Math.max(lowest, view.water ?? -Infinity), { zScale, eyeZ, range } = projection;
    const bottom = low * zScale - eyeZ, top = Math.max(highest, low) * zScale - eyeZ;
    const { west, east, north, south } = this.#area, above = Math.min(top, 0);
    STATE.set([projection.eyeCol, projection.eyeRow, eyeZ, zScale, projection.curvature]);
    STATE.set([bottom, top, above * above, this.cell / 10000, 1 / projection.focalY], BOTTOM);
    STATE.set([west, east, north, south, range / 8 / this.cell], WEST);
    STATE[CELL] = this.cell * (range < Infinity ? CELL_GROWTH : 1);
    projection.toClip(TO_PIXELS, 1, 1, 1);
    for (let at = 0; at < 8; at++) TO_PIXELS[at] /= samples;

    const { focalX, focalY, centreX, centreY } = projection, across = margin * focalX / focalY;
    [
      [focalX, 0, centreX - target.left + across],
      [-focalX, 0, target.right + across - centreX],
      [0, -focalY, centreY + margin],
      [0, focalY, centreY + margin],
    ].forEach(([right, up, forward], side) => {
      const x = right * projection.rightX + up * projection.upX + forward * projection.forwardX;
      const y = right * projection.rightY + up * projection.upY + forward * projection.forwardY;
      const z = up * projection.upZ + forward * projection.forwardZ;
      const level = Math.sqrt(x * x + y * y);
      SIDES.set([x, y, level, z * (z > 0 ? top : bottom), Math.max(-z, 0)], side * SIDE_SIZE);
    });
  }

  shiftFor(col: number): void {
    const { period, eyeCol } = this.#context.projection;
    this.shift = period && Math.round((eyeCol - col) / period) * period;
  }

  /**
   * False only if no ground within a disc can be in the strip. Its column, row and radius in cells
   * start at `disc`. They come in an array because the engine would box each as an argument.
   */
  mayShow(numbers: readonly number[], disc: number): boolean {
    const col = numbers[disc] + this.shift, row = numbers[disc + 1], radius = numbers[disc + 2];
    if (col + radius < STATE[WEST] || col - radius > STATE[EAST]) return false;
    if (row + radius < STATE[NORTH] || row - radius > STATE[SOUTH]) return false;
    this.footprint = 0;
    if (radius > STATE[WIDEST]) return true;
    POINT[0] = col - STATE[EYE_COL];
    POINT[1] = row - STATE[EYE_ROW];
    this.#context.projection.frame.toGround(POINT);
    const x = POINT[0], y = POINT[1], square = x * x + y * y, reach = radius * STATE[CELL];
    // No part of the disc has fallen farther than this under the curve.
    const drop = 2 * STATE[CURVATURE] * (square + reach * reach);
    // Which side a disc is beyond can't be foreseen, so all are tested without a branch.
    let beyond = 0;
    for (let at = 0; at < SIDES.length; at += SIDE_SIZE) {
      const inside = SIDES[at] * x + SIDES[at + 1] * y + SIDES[at + 2] * reach + SIDES[at + 3];
      beyond |= +(inside + SIDES[at + 4] * drop < 0);
    }
    if (beyond !== 0) return false;
    this.footprint = Math.sqrt(square + STATE[ABOVE_SQUARED]) * STATE[PER_FOCAL];
    return true;
  }

  /** Whether `heightAt` gives the same in every frame. */
  get isSteady(): boolean {
    return this.#index === null;
  }

  /**
   * Finds the ground or water at `count` points of three numbers each. A column, a row and the
   * ground's height become x and y in pixels, and 1/w, which is 0 if there is no ground or it is
   * behind the eye.
   */
  locate(points: Float64Array, count: number): void {
    const { frame } = this.#context.projection, m = TO_PIXELS, end = 3 * count;
    for (let at = 0; at < end; at += 3) {
      POINT[0] = points[at] - STATE[EYE_COL];
      POINT[1] = points[at + 1] - STATE[EYE_ROW];
      frame.toGround(POINT);
      const east = POINT[0], south = POINT[1], z = points[at + 2] * STATE[Z_SCALE] - STATE[EYE_Z];
      const rise = (z < STATE[BOTTOM] ? STATE[BOTTOM] : z > STATE[TOP] ? STATE[TOP] : z) -
        STATE[CURVATURE] * (east * east + south * south);
      const w = m[8] * east + m[9] * south + m[10] * rise, nearness = w > STATE[NEAR] ? 1 / w : 0;
      points[at] = (m[0] * east + m[1] * south + m[2] * rise) * nearness;
      points[at + 1] = (m[4] * east + m[5] * south + m[6] * rise) * nearness;
      points[at + 2] = nearness;
    }
  }

  /** NaN where nothing is drawn. */
  heightAt(col: number, row: number): number {
    const { world, chunks } = this.#context, { west, east, north, south } = this.#area;
    if (col < west || col > east || row < north || row > south) return NaN;
    if (chunks === null) return meshHeight(world.terrain, col, row);
    const piece = this.#index!.find(col, row);
    return piece ? meshHeight(chunks.chunks.get(piece.mesh)!.terrain, col - piece.shift, row) : NaN;
  }
}

function rangeOf({ pieces, chunks }: ChunkScene): [number, number] {
  let lowest = Infinity, highest = -Infinity;
  for (const piece of pieces) {
    for (const [low, high] of chunks.get(piece.mesh)!.ranges) {
      lowest = Math.min(lowest, low);
      highest = Math.max(highest, high);
    }
  }
  return [lowest, highest];
}
