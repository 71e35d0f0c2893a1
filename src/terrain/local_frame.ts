// Cells of longitude and latitude, or of Web Mercator, narrow towards the poles. Around one place,
// a cubic turns them into true distances and directions: the azimuthal equidistant projection, to
// within 10 m at 300 km in the Alps, and 500 m at 80° of latitude.
import { groundCellSize, latitudeOfRow } from "../geo/cell_size.ts";
import type { Georeference } from "../geo/georeference.ts";
import { clamp } from "../math/scalar.ts";

/** How large a map's cells are on the ground. Plain data. */
export interface CellScale {
  /** Ground units across and down a cell, at the map's middle. */
  readonly cellX: number;
  readonly cellY: number;
  /** Set where the size of a cell changes with its row. */
  readonly varying?: { readonly geo: Georeference; readonly radius: number };
}

/** Ground units across and down the cells of a row. */
export function cellSizeAt({ cellX, cellY, varying }: CellScale, row: number): [number, number] {
  return varying ? groundCellSize(varying.geo, row + 0.5) : [cellX, cellY];
}

/** The latitude of a row, where cells vary with it; else null. */
export function latitudeAt({ varying }: CellScale, row: number): number | null {
  return varying ? latitudeOfRow(varying.geo, row + 0.5) : null;
}

/** How sharply parallels are taken to bend at most, in radii: that of 85° of latitude. */
const MOST_BEND = 11.5;
/** The cubic holds while a parallel turns by less than this many radians. */
const MOST_TURN = 0.55;
/** Cell sizes are compared this share of the body's radius to the north and south. */
const PROBE = 1e-3;
/** Multiplying is several times as fast as dividing. */
const SIXTH = 1 / 6;

/**
 * Turns columns and rows from a centre into ground units east and south of it, and back. Points
 * are changed in place, as the first two numbers of an array, since this runs for every vertex.
 */
export class LocalFrame {
  /** The size of a cell at the centre. */
  cellX: number = 0.5;
  cellY: number = 0.5;
  /** How fast cells widen to the south, for each ground unit. It is also a parallel's curvature. */
  widening: number = 0.5;
  /** Rows that would span y ground units at the centre's size span y + stretch·y² + cubic·y³. */
  stretch: number = 0.5;
  #cubic: number = 0.5;
  /** The cells in a ground unit at the centre. */
  #perX: number = 0.5;
  #perY: number = 0.5;
  /** One over the square of the body's radius. */
  #sphere: number = 0.5;

  centre(scale: CellScale, row: number): this {
    [this.cellX, this.cellY] = cellSizeAt(scale, row);
    this.#perX = 1 / this.cellX;
    this.#perY = 1 / this.cellY;
    this.widening =
      this.stretch =
      this.#cubic =
      this.#sphere =
        0;
    if (!scale.varying) return this;
    const { radius } = scale.varying, y = radius * PROBE, most = MOST_BEND / radius;
    const [northX, northY] = cellSizeAt(scale, row - y / this.cellY);
    const [southX, southY] = cellSizeAt(scale, row + y / this.cellY);
    this.widening = clamp((southX - northX) / (2 * y * this.cellX), -most, most);
    this.stretch = (southY - northY) / (4 * y * this.cellY);
    this.#cubic = (southY + northY - 2 * this.cellY) / (6 * y * y * this.cellY);
    this.#sphere = 1 / (radius * radius);
    return this;
  }

  /** The distance to which the frame can be trusted. */
  get reach(): number {
    return MOST_TURN / Math.max(Math.abs(this.widening), 2 * Math.sqrt(this.#sphere));
  }

  toGround(point: Float64Array): void {
    const x = point[0] * this.cellX, y = point[1] * this.cellY;
    const t = this.widening, q = this.#sphere, s = y * (1 + y * (this.stretch + y * this.#cubic));
    point[0] = x * (1 + t * s - (2 * q * s * s + t * t * x * x) * SIXTH);
    point[1] = s + x * x * (q * s * SIXTH - t / 2 * (1 + t * s));
  }

  toCells(point: Float64Array): void {
    const east = point[0], south = point[1], t = this.widening;
    let x = east * (1 - t * south), y = south + t / 2 * east * east - this.stretch * south * south;
    // That is right to the second order. Each round of Newton's method gains two more.
    const turn = (Math.abs(east) + Math.abs(south)) * Math.abs(t);
    for (let rounds = turn > 0.1 ? 2 : turn > 0.01 ? 1 : 0; rounds > 0; rounds--) {
      point[0] = x * this.#perX;
      point[1] = y * this.#perY;
      this.toGround(point);
      const missX = east - point[0], missY = south - point[1];
      x += missX * (1 - t * south) - missY * t * east;
      y += missX * t * east + missY * (1 - 2 * this.stretch * south);
    }
    point[0] = x * this.#perX;
    point[1] = y * this.#perY;
  }
}
