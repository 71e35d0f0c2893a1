// The collider for each kind of scene.

import { clamp } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import { groundHeight } from "../../terrain/ground.ts";
import type { Site, Spot } from "../../terrain/query/query.ts";
import type { CaveSurfaces } from "../../terrain/terrain.ts";
import type { ExploreOptions } from "../options.ts";
import { Collider, HEADROOM } from "./collider.ts";

/** In eye heights: how far the eye keeps from a cave's walls. */
const GIRTH = 0.4;
const AROUND = [[1, 0], [-1, 0], [0, 1], [0, -1]] as const;

export function colliderFor(site: Site, options: ExploreOptions): Collider {
  const { cave } = site.terrain;
  return cave ? new CaveCollider(site, cave, options) : new OutdoorCollider(site, options);
}

/** Under the sky, only voids and the map's edge stop a walker. */
class OutdoorCollider extends Collider {
  readonly enclosed: boolean = false;

  waterAt(_: Spot, water: number | null): number {
    return water ?? -Infinity;
  }

  roof(): number {
    return Infinity;
  }

  roofOverSample(): number {
    return Infinity;
  }

  room(spot: Spot): number {
    return Number.isNaN(this.land.ground(spot)) ? -Infinity : Infinity;
  }

  inside(spot: Spot): Spot {
    return this.land.nearestInside(spot);
  }

  clear(spot: Spot, alt: number, water: number | null): number {
    const lowest = this.land.holds(spot) ? this.eye(spot, water) : NaN;
    return lowest > alt ? lowest : alt;
  }

  holds(camera: Camera): boolean {
    return this.land.holds(camera) && !Number.isNaN(this.land.ground(camera));
  }

  isWet(spot: Spot, water: number | null): boolean {
    return water !== null && this.land.ground(spot) <= water || this.land.isLake(spot);
  }
}

/** In a cave, a walker needs headroom, keeps off the walls, and stands on the cave's own pools. */
class CaveCollider extends Collider {
  readonly enclosed: boolean = true;
  readonly #cave: CaveSurfaces;

  constructor(site: Site, cave: CaveSurfaces, options: ExploreOptions) {
    super(site, options);
    this.#cave = cave;
  }

  /** A pool reaches into every cell that has a corner in it. */
  waterAt({ col, row }: Spot): number {
    const half = this.land.terrain.stride / 2;
    let level = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const spot = {
        col: corner & 1 ? col + half : col - half,
        row: corner & 2 ? row + half : row - half,
      };
      const here = this.#cave.pools[this.land.sampleAt(spot)];
      if (here > level) level = here;
    }
    return level;
  }

  roof({ col, row }: Spot): number {
    return groundHeight(this.land.terrain, "mesh", col, row, this.#cave.ceiling);
  }

  roofOverSample(at: number): number {
    return this.#cave.ceiling[at];
  }

  room(spot: Spot): number {
    const floor = this.floor(spot, null);
    if (Number.isNaN(floor)) return -Infinity;
    const eye = floor + this.eyeHeight;
    const [low, high] = this.#span(spot);
    return Math.min(this.roof(spot) - floor - HEADROOM * this.eyeHeight, eye - low, high - eye);
  }

  inside(spot: Spot): Spot {
    const { west, east, north, south, terrain: { cellX, cellY, zScale } } = this.land;
    const girth = GIRTH * this.eyeHeight * zScale;
    const cols = Math.min(girth / cellX, (east - west) / 2);
    const rows = Math.min(girth / cellY, (south - north) / 2);
    return {
      col: clamp(spot.col, west + cols, east - cols),
      row: clamp(spot.row, north + rows, south - rows),
    };
  }

  clear(spot: Spot, alt: number): number {
    const [low, high] = this.#span(spot);
    return low <= high ? clamp(alt, low, high) : this.eye(spot, null);
  }

  holds(camera: Camera): boolean {
    const { land } = this;
    return land.holds(camera) && camera.alt >= land.ground(camera) &&
      camera.alt <= this.roof(camera);
  }

  isWet(spot: Spot): boolean {
    return this.floor(spot, null) > this.land.ground(spot) + this.eyeHeight / 10;
  }

  /** The altitudes between which an eye is clear of the rock all around it. */
  #span(spot: Spot): [number, number] {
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
}
