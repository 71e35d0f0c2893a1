import { atan2Deg, cosDeg, sinDeg } from "../math/portable.ts";
import { clamp, length } from "../math/scalar.ts";
import { measureBounds } from "./bounds.ts";
import { groundHeight } from "./ground.ts";
import type { Defaults, Terrain } from "./terrain.ts";

/** As much of a world as moving about in it needs. */
export interface Site {
  readonly terrain: Terrain;
  readonly defaults: Defaults;
}

/** A place, in the file's cells. */
export interface Spot {
  readonly col: number;
  readonly row: number;
}

/** A rectangle of the map with the height of its highest sample. */
export interface Patch {
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
  readonly top: number;
}

const PATCHES_ACROSS = 64;

/** A terrain seen in the file's cells and in ground units. */
export class TerrainQuery {
  readonly terrain: Terrain;
  /** The map's edges, in the file's cells. */
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
  /** The longer side, in ground units. */
  readonly side: number;
  #patches: Patch[] | undefined;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.west = terrain.col0;
    this.north = terrain.row0;
    this.east = terrain.col0 + (terrain.width - 1) * terrain.stride;
    this.south = terrain.row0 + (terrain.height - 1) * terrain.stride;
    this.side = Math.max(
      (this.east - this.west) * terrain.cellX,
      (this.south - this.north) * terrain.cellY,
    );
  }

  /** The place at these shares of the way east and south. */
  at(east: number, south: number): Spot {
    return {
      col: this.west + (this.east - this.west) * east,
      row: this.north + (this.south - this.north) * south,
    };
  }

  holds({ col, row }: Spot): boolean {
    return col >= this.west && col <= this.east && row >= this.north && row <= this.south;
  }

  nearestInside({ col, row }: Spot): Spot {
    return { col: clamp(col, this.west, this.east), row: clamp(row, this.north, this.south) };
  }

  /** The place some ground units ahead and to the right, for one who faces `heading`. */
  ahead(from: Spot, heading: number, forward: number, right: number = 0): Spot {
    const sin = sinDeg(heading), cos = cosDeg(heading);
    return {
      col: from.col + (forward * sin + right * cos) / this.terrain.cellX,
      row: from.row + (right * sin - forward * cos) / this.terrain.cellY,
    };
  }

  /** In ground units. */
  distance(from: Spot, to: Spot): number {
    const { cellX, cellY } = this.terrain;
    return length((to.col - from.col) * cellX, (to.row - from.row) * cellY);
  }

  /** From −180 to 180. */
  bearing(from: Spot, to: Spot): number {
    const { cellX, cellY } = this.terrain;
    return atan2Deg((to.col - from.col) * cellX, (from.row - to.row) * cellY);
  }

  /** The index of the nearest sample. */
  sampleAt({ col, row }: Spot): number {
    const { width, height, stride } = this.terrain;
    return clamp(Math.round((row - this.north) / stride), 0, height - 1) *
        width +
      clamp(Math.round((col - this.west) / stride), 0, width - 1);
  }

  /** The height of the drawn ground; NaN in a void. */
  ground({ col, row }: Spot): number {
    return groundHeight(this.terrain, "mesh", col, row);
  }

  /** Whether the height here rests on a sample that was made up to fill a void. */
  isFilled({ col, row }: Spot): boolean {
    // At a sample itself, only that one counts.
    const { filled, stride } = this.terrain, half = stride * 0.4999;
    for (let corner = 0; filled && corner < 4; corner++) {
      const near = {
        col: col + (corner & 1 ? half : -half),
        row: row + (corner & 2 ? half : -half),
      };
      if (filled[this.sampleAt(near)] === 1) return true;
    }
    return false;
  }

  /** The ground or the water, whichever is higher. A void counts as the lowest ground. */
  surface(spot: Spot, water: number | null): number {
    const ground = this.ground(spot);
    return Math.max(Number.isNaN(ground) ? this.terrain.min : ground, water ?? -Infinity);
  }

  /** The true slope in degrees, without exaggeration; NaN in a void. */
  slope(spot: Spot): number {
    const { stride, cellX, cellY, zScale, exaggeration } = this.terrain;
    const rise = (cols: number, rows: number, cell: number): number => {
      const from = this.nearestInside({ col: spot.col - cols, row: spot.row - rows });
      const to = this.nearestInside({ col: spot.col + cols, row: spot.row + rows });
      const run = (to.col - from.col + to.row - from.row) * cell;
      return (this.ground(to) - this.ground(from)) * zScale / exaggeration / run;
    };
    return atan2Deg(length(rise(stride / 64, 0, cellX), rise(0, stride / 64, cellY)), 1);
  }

  /** A coarse cover of all the valid ground: nothing in a patch rises above its top. */
  get patches(): readonly Patch[] {
    return this.#patches ??= this.#measurePatches();
  }

  #measurePatches(): Patch[] {
    const { width, height, heights, stride } = this.terrain;
    const size = Math.ceil((Math.max(width, height) - 1) / PATCHES_ACROSS);
    const { across, high } = measureBounds(this.terrain, [heights], size);
    const span = size * stride;
    return Array.from(high, (top: number, square: number): Patch => {
      const west = this.west + square % across * span;
      const north = this.north + Math.floor(square / across) * span;
      const east = Math.min(west + span, this.east), south = Math.min(north + span, this.south);
      return { west, east, north, south, top };
    }).filter((patch: Patch): boolean => patch.top > -Infinity);
  }
}
