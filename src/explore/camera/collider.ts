// Where a walker may be, and how high the eye is there.

import { clamp, lerp } from "../../math/scalar.ts";
import { groundHeight, type GroundMethod } from "../../terrain/ground.ts";
import { type Site, type Spot, TerrainQuery } from "../../terrain/query.ts";
import type { ExploreOptions } from "../options.ts";

/** In eye heights: the lowest roof that a walker passes under. */
const HEADROOM = 1.25;
/** In eye heights: how far the eye keeps from a cave's walls. */
const GIRTH = 0.4;
const AROUND = [[1, 0], [-1, 0], [0, 1], [0, -1]] as const;

export class Collider {
  readonly land: TerrainQuery;
  /** In height units. */
  readonly eyeHeight: number;
  readonly #method: GroundMethod;

  constructor({ terrain, defaults }: Site, options: ExploreOptions) {
    this.land = new TerrainQuery(terrain);
    this.eyeHeight = options.eyeHeight ?? defaults.eyeHeight;
    this.#method = options.ground ?? "bilinear";
  }

  /** What the walker stands on: the ground, a cave's pool, or the water. NaN in a void. */
  floor({ col, row }: Spot, water: number | null): number {
    const { terrain } = this.land;
    return Math.max(
      groundHeight(terrain, this.#method, col, row),
      groundHeight(terrain, "mesh", col, row),
      terrain.cave ? this.#pool(terrain.cave.pools, col, row) : water ?? -Infinity,
    );
  }

  /** A pool reaches into every cell that has a corner in it. */
  #pool(pools: Float32Array, col: number, row: number): number {
    const half = this.land.terrain.stride / 2;
    let level = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const spot = {
        col: corner & 1 ? col + half : col - half,
        row: corner & 2 ? row + half : row - half,
      };
      const here = pools[this.land.sampleAt(spot)];
      if (here > level) level = here;
    }
    return level;
  }

  roof({ col, row }: Spot): number {
    const { terrain } = this.land;
    return terrain.cave ? groundHeight(terrain, "mesh", col, row, terrain.cave.ceiling) : Infinity;
  }

  /** The eye's altitude. It ducks under a roof that is too low to have walked under. */
  eye(spot: Spot, water: number | null): number {
    const floor = this.floor(spot, water);
    return floor + clamp((this.roof(spot) - floor) / HEADROOM, 0, this.eyeHeight);
  }

  /** The altitudes between which an eye in a cave is clear of the rock all around it. */
  span(spot: Spot): [number, number] {
    const { cellX, cellY, zScale } = this.land.terrain;
    const girth = GIRTH * this.eyeHeight * zScale;
    let low = this.floor(spot, null), high = this.roof(spot);
    for (const [east, south] of AROUND) {
      const near = { col: spot.col + east * girth / cellX, row: spot.row + south * girth / cellY };
      low = Math.max(low, this.land.ground(near));
      high = Math.min(high, this.roof(near));
    }
    return [low + this.eyeHeight / 10, high - this.eyeHeight / 10];
  }

  /** The height to spare: negative where a walker doesn't fit, −Infinity in a void. */
  room(spot: Spot): number {
    const floor = this.floor(spot, null);
    if (Number.isNaN(floor)) return -Infinity;
    if (!this.land.terrain.cave) return Infinity;
    const eye = floor + this.eyeHeight;
    const [low, high] = this.span(spot);
    return Math.min(this.roof(spot) - floor - HEADROOM * this.eyeHeight, eye - low, high - eye);
  }

  /** The nearest place within the map's edge or, in a cave, within reach of its border wall. */
  inside(spot: Spot): Spot {
    const { land } = this;
    const { cave, cellX, cellY, zScale } = land.terrain;
    const girth = cave ? GIRTH * this.eyeHeight * zScale : 0;
    const cols = Math.min(girth / cellX, (land.east - land.west) / 2);
    const rows = Math.min(girth / cellY, (land.south - land.north) / 2);
    return {
      col: clamp(spot.col, land.west + cols, land.east - cols),
      row: clamp(spot.row, land.north + rows, land.south - rows),
    };
  }

  /**
   * Whether no wall or void, however thin, lies between two places. Floor and roof are flat within
   * a triangle, so the gap is narrowest where the line crosses one of the mesh's edges.
   */
  connects(from: Spot, to: Spot): boolean {
    const { stride, step, col0, row0 } = this.land.terrain;
    const gap = (spot: Spot): number => this.roof(spot) - this.land.ground(spot);
    const least = Math.min(this.eyeHeight, gap(from), gap(to));
    const spacing = stride * Math.max(step, 1);
    for (const [cols, rows] of [[1, 0], [0, 1], [1, 1]]) {
      const start = ((from.col - col0) * cols + (from.row - row0) * rows) / spacing;
      const end = ((to.col - col0) * cols + (to.row - row0) * rows) / spacing;
      for (let edge = Math.floor(Math.min(start, end)) + 1; edge < Math.max(start, end); edge++) {
        const share = (edge - start) / (end - start);
        const at = { col: lerp(from.col, to.col, share), row: lerp(from.row, to.row, share) };
        if (!(gap(at) >= least)) return false;
      }
    }
    return true;
  }

  /** The nearest place where a walker fits or, if there is none, the roomiest. */
  nearestStand(wanted: Spot): Spot {
    const start = this.inside(wanted);
    if (this.room(start) >= 0) return start;
    const { width, height, heights, cave, col0, row0, stride } = this.land.terrain;
    const centre = this.land.sampleAt(start);
    const i0 = centre % width, j0 = Math.floor(centre / width);
    let roomiest = start, widest = -Infinity;
    for (let ring = 0; ring < Math.max(width, height); ring++) {
      let nearest: Spot | null = null;
      for (let j = Math.max(j0 - ring, 0); j <= Math.min(j0 + ring, height - 1); j++) {
        const hop = Math.abs(j - j0) === ring ? 1 : 2 * ring;
        for (let i = i0 - ring; i <= i0 + ring; i += hop) {
          if (i < 0 || i >= width) continue;
          const gap = (cave?.ceiling[j * width + i] ?? Infinity) - heights[j * width + i];
          if (!(gap > widest || gap >= HEADROOM * this.eyeHeight)) continue;
          const spot = this.inside({ col: col0 + i * stride, row: row0 + j * stride });
          if (gap > widest) [roomiest, widest] = [spot, gap];
          if (
            nearest &&
            this.land.distance(start, spot) >=
              this.land.distance(start, nearest)
          ) {
            continue;
          }
          if (this.room(spot) >= 0) nearest = spot;
        }
      }
      if (nearest) return nearest;
    }
    return roomiest;
  }
}
