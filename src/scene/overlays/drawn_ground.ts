// Where cells of the map appear in one strip of a frame, on the ground as that frame draws it.
import type { CellArea } from "../../core/grid.ts";
import { type ChunkScene, holds, type Piece } from "../chunks/pieces.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import type { PassContext } from "../pass/pass_context.ts";

/** Cells grow towards the equator, by less than this within the range of sight. */
const CELL_GROWTH = 1.4;

const POINT = new Float64Array(3);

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
  /** The heights that all the ground and water lie between. */
  #low: number = 0.5;
  #high: number = 0.5;
  /** The strip's four sides, each as an inward normal and the length of its level part. */
  readonly #sides: Float64Array = new Float64Array(16);
  #perSample: number = 0.5;

  /** What is within `margin` samples of the strip counts as in it. A pixel is `samples` high. */
  constructor(context: PassContext, margin: number, samples: number) {
    this.#perSample = 1 / samples;
    const { world, projection, target, chunks, view } = this.#context = context;
    const edges = world.chunks?.endless
      ? { ...world.edges, west: -Infinity, east: Infinity }
      : world.edges;
    this.#area = projection.cellsInRange(edges);
    this.#index = chunks && new PieceIndex(chunks.pieces);
    this.cell = Math.max(projection.frame.cellX, projection.frame.cellY);
    [this.#low, this.#high] = chunks ? rangeOf(chunks) : [world.terrain.min, world.terrain.max];
    this.#low = Math.max(this.#low, view.water ?? -Infinity);
    this.#high = Math.max(this.#high, this.#low);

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
      this.#sides.set([x, y, z, Math.sqrt(x * x + y * y)], side * 4);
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
    const { west, east, north, south } = this.#area, { projection } = this.#context;
    if (col + radius < west || col - radius > east) return false;
    if (row + radius < north || row - radius > south) return false;
    this.footprint = 0;
    const round = projection.range < Infinity;
    // Beyond the range of sight, cells can't be turned into ground units.
    if (round && radius * this.cell > projection.range / 8) return true;
    POINT[0] = col - projection.eyeCol;
    POINT[1] = row - projection.eyeRow;
    projection.frame.toGround(POINT);
    const x = POINT[0], y = POINT[1], level = Math.sqrt(x * x + y * y), sides = this.#sides;
    const reach = radius * this.cell * (round ? CELL_GROWTH : 1), farthest = level + reach;
    const top = this.#high * projection.zScale - projection.eyeZ;
    const bottom = this.#low * projection.zScale - projection.eyeZ -
      projection.curvature * farthest * farthest;
    // Which side a disc is beyond can't be foreseen, so all are tested without a branch.
    let beyond = 0;
    for (let at = 0; at < 16; at += 4) {
      const rise = sides[at + 2] * (sides[at + 2] > 0 ? top : bottom);
      beyond |= +(sides[at] * x + sides[at + 1] * y + sides[at + 3] * reach + rise < 0);
    }
    if (beyond !== 0) return false;
    const under = Math.min(top, 0);
    this.footprint = Math.sqrt(level * level + under * under) / projection.focalY;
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
    const { projection } = this.#context, low = this.#low, high = this.#high, end = 3 * count;
    const scale = this.#perSample;
    for (let at = 0; at < end; at += 3) {
      const height = points[at + 2];
      POINT[0] = points[at] - projection.eyeCol;
      POINT[1] = points[at + 1] - projection.eyeRow;
      projection.frame.toGround(POINT);
      const east = POINT[0], south = POINT[1];
      const rise = (height < low ? low : height > high ? high : height) * projection.zScale -
        projection.curvature * (east * east + south * south) - projection.eyeZ;
      const w = east * projection.forwardX + south * projection.forwardY +
        rise * projection.forwardZ;
      const right = east * projection.rightX + south * projection.rightY;
      const up = east * projection.upX + south * projection.upY + rise * projection.upZ;
      const nearness = w * 10000 > this.cell ? 1 / w : 0;
      points[at] = (projection.centreX + right * projection.focalX * nearness) * scale;
      points[at + 1] = (projection.centreY - up * projection.focalY * nearness) * scale;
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
