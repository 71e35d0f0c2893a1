// Where a walker may be, and how high the eye is there.

import { clamp, lerp } from "../../math/scalar.ts";
import { type GroundMethod, START } from "../../options/start.ts";
import type { Camera } from "../../scene/view.ts";
import { type Site, type Spot, TerrainQuery } from "../../terrain/query/query.ts";
import { sampleAt, type Terrain } from "../../terrain/terrain.ts";
import type { ExploreOptions } from "../options.ts";

/** In eye heights: the lowest roof that a walker passes under. */
export const HEADROOM = 1.25;

/** What every kind of scene tells a walker. `colliderFor` makes the right one for a map. */
export abstract class Collider {
  readonly land: TerrainQuery;
  /** In height units. */
  readonly eyeHeight: number;
  /** Whether the scene has a roof and walls, and so can't be flown over or orbited. */
  abstract readonly enclosed: boolean;
  readonly #method: GroundMethod;

  constructor(site: Site, options: ExploreOptions) {
    this.land = new TerrainQuery(site);
    this.eyeHeight = options.eyeHeight ?? site.defaults.eyeHeight;
    this.#method = options.ground ?? START.ground.default;
  }

  /** The level of the water at a place, given the view's `water`; −Infinity where there is none. */
  abstract waterAt(spot: Spot, water: number | null): number;

  /** The height of whatever is overhead; Infinity under the sky. */
  abstract roof(spot: Spot): number;

  /** The same, at the sample with this index. */
  abstract roofOverSample(at: number): number;

  /** The height to spare: negative where a walker doesn't fit, −Infinity in a void. */
  abstract room(spot: Spot): number;

  /** The nearest place that the map's edge lets a walker reach. */
  abstract inside(spot: Spot): Spot;

  /** The altitude nearest to `alt` at which an eye over this place is clear of ground and roof. */
  abstract clear(spot: Spot, alt: number, water: number | null): number;

  /** Whether a camera is where a walker could have brought it. */
  abstract holds(camera: Camera): boolean;

  /** Whether a walker here would stand on water. */
  abstract isWet(spot: Spot, water: number | null): boolean;

  /** What the walker stands on: the ground or the water. NaN in a void. */
  floor(spot: Spot, water: number | null): number {
    return Math.max(
      this.land.ground(spot, this.#method),
      this.land.ground(spot),
      this.waterAt(spot, water),
    );
  }

  /** The eye's altitude. It ducks under a roof that is too low to have walked under. */
  eye(spot: Spot, water: number | null): number {
    const floor = this.floor(spot, water);
    return floor + clamp((this.roof(spot) - floor) / HEADROOM, 0, this.eyeHeight);
  }

  /**
   * Whether no wall or void, however thin, lies between two places. Floor and roof are flat within
   * a triangle, so the gap is narrowest where the line crosses one of the mesh's edges.
   */
  connects(from: Spot, to: Spot): boolean {
    const { stride, step, col0, row0 } = this.land.terrainAt(from);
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

  /** The nearest place where a walker fits, on `measured` ground if asked, or else the roomiest. */
  nearestStand(wanted: Spot, measured: boolean = false): Spot {
    const fits = (spot: Spot): boolean =>
      this.room(spot) >= 0 && !(measured && this.land.isFilled(spot));
    const start = this.inside(wanted);
    if (fits(start)) return start;
    const near = this.land.terrainAt(start), found = this.#search(near, start, fits);
    return fits(found) || near === this.land.terrain
      ? found
      : this.#search(this.land.terrain, start, fits);
  }

  /** The nearest of a grid's samples that `fits`, or else the roomiest. */
  #search(terrain: Terrain, start: Spot, fits: (spot: Spot) => boolean): Spot {
    const { width, height, heights, col0, row0, stride } = terrain;
    const centre = sampleAt(terrain, start.col, start.row);
    const i0 = centre % width, j0 = Math.floor(centre / width);
    let roomiest = start, widest = -Infinity;
    for (let ring = 0; ring < Math.max(width, height); ring++) {
      let nearest: Spot | null = null;
      for (let j = Math.max(j0 - ring, 0); j <= Math.min(j0 + ring, height - 1); j++) {
        const hop = Math.abs(j - j0) === ring ? 1 : 2 * ring;
        for (let i = i0 - ring; i <= i0 + ring; i += hop) {
          if (i < 0 || i >= width) continue;
          const gap = this.roofOverSample(j * width + i) - heights[j * width + i];
          if (!(gap > widest || gap >= HEADROOM * this.eyeHeight)) continue;
          const spot = this.inside({ col: col0 + i * stride, row: row0 + j * stride });
          if (gap > widest) [roomiest, widest] = [spot, gap];
          const nearer: boolean = nearest === null ||
            this.land.distance(start, spot) < this.land.distance(start, nearest);
          if (nearer && fits(spot)) nearest = spot;
        }
      }
      if (nearest) return nearest;
    }
    return roomiest;
  }
}
