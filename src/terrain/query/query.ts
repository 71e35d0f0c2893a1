import type { CellArea } from "../../core/grid.ts";
import { atan2Deg, cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length } from "../../math/scalar.ts";
import type { GroundMethod } from "../../options/start.ts";
import { measureBounds } from "../bounds.ts";
import type { LoadedGround } from "../chunks/loaded_ground.ts";
import { spanOf } from "../chunks/plan.ts";
import { groundHeight } from "../ground.ts";
import { isLake } from "../lakes.ts";
import { type CellScale, LocalFrame } from "../local_frame.ts";
import { type Defaults, edgesOf, sampleAt, type Terrain } from "../terrain.ts";

/** As much of a world as moving about in it needs. */
export interface Site {
  readonly terrain: Terrain;
  readonly defaults: Defaults;
  /** The finer ground of a map in chunks. */
  readonly loaded?: LoadedGround | null;
  /** As `curvatureOf` gives it, for the view in which the site is drawn. Default 0. */
  readonly curvature?: number;
}

/** A place, in the file's cells. */
export interface Spot {
  readonly col: number;
  readonly row: number;
}

/** A rectangle of the map with the height of its highest sample. */
export interface GroundPatch extends CellArea {
  readonly top: number;
}

const PATCHES_ACROSS = 64;

const POINT = new Float64Array(2);

/** A map seen in the file's cells and in ground units, whether it is one grid or in chunks. */
export class TerrainQuery implements CellArea {
  /** The map; its overview; or, if it is endless, the landscape around the start. */
  readonly terrain: Terrain;
  /** The map's edges, in the file's cells. An endless map has none to the west or the east. */
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
  /** The cells that `terrain` stands for, and their longer side in ground units. */
  readonly landscape: CellArea;
  readonly side: number;
  /** What a camera's distances and speeds go by: `side`, or less on a map in chunks. */
  readonly span: number;
  readonly loaded: LoadedGround | null;
  readonly curvature: number;
  /** Set where cells are drawn as they truly lie from the eye, rather than all of one size. */
  readonly #scale: CellScale | null;
  readonly #frame: LocalFrame = new LocalFrame();
  #frameRow: number = NaN;
  #patches: GroundPatch[] | undefined;

  constructor({ terrain, loaded = null, curvature = 0 }: Omit<Site, "defaults">) {
    const { zScale, exaggeration } = terrain, layout = loaded?.layout;
    this.terrain = loaded?.landscape ? { ...loaded.landscape, zScale, exaggeration } : terrain;
    this.loaded = loaded;
    this.curvature = curvature;
    const edges = layout?.edges ?? edgesOf(terrain);
    [this.west, this.east, this.north, this.south] = [
      edges.west,
      edges.east,
      edges.north,
      edges.south,
    ];
    const { west, east, north, south } = this.landscape = layout?.endless
      ? edgesOf(this.terrain)
      : edges;
    this.side = Math.max((east - west) * this.terrain.cellX, (south - north) * this.terrain.cellY);
    this.span = layout ? spanOf(terrain) : this.side;
    this.#scale = layout?.scale.varying && (layout.endless || curvature > 0) ? layout.scale : null;
  }

  /** The place at these shares of the way east and south across the landscape. */
  at(eastwards: number, southwards: number): Spot {
    const { west, east, north, south } = this.landscape;
    return { col: west + (east - west) * eastwards, row: north + (south - north) * southwards };
  }

  /** The finest grid that is at hand for a place, but none finer than `stride`. It must not be kept. */
  terrainAt({ col, row }: Spot, stride: number = 0): Terrain {
    const finer = this.loaded?.terrainAt(col, row, stride);
    if (!finer) return this.terrain;
    return this.loaded!.layout.endless || finer.stride <= this.terrain.stride
      ? finer
      : this.terrain;
  }

  holds({ col, row }: Spot): boolean {
    return col >= this.west && col <= this.east && row >= this.north && row <= this.south;
  }

  nearestInside({ col, row }: Spot): Spot {
    return { col: clamp(col, this.west, this.east), row: clamp(row, this.north, this.south) };
  }

  #frameAt({ row }: Spot): LocalFrame {
    if (row !== this.#frameRow) this.#frame.centre(this.#scale!, this.#frameRow = row);
    return this.#frame;
  }

  /** The place some ground units ahead and to the right, for one who faces `heading`. */
  ahead(from: Spot, heading: number, forward: number, right: number = 0): Spot {
    const sin = sinDeg(heading), cos = cosDeg(heading), { cellX, cellY } = this.terrain;
    const east = forward * sin + right * cos, south = right * sin - forward * cos;
    if (this.#scale === null) {
      return { col: from.col + east / cellX, row: from.row + south / cellY };
    }
    POINT.set([east, south]);
    this.#frameAt(from).toCells(POINT);
    return { col: from.col + POINT[0], row: from.row + POINT[1] };
  }

  /** The place from which `to` is so far ahead. On a round map, that isn't quite straight back. */
  behind(to: Spot, heading: number, distance: number): Spot {
    let from = this.ahead(to, heading, -distance);
    for (let round = 0; this.#scale && round < 4; round++) {
      const reached = this.ahead(from, heading, distance);
      from = { col: from.col + to.col - reached.col, row: from.row + to.row - reached.row };
    }
    return from;
  }

  /** Ground units east and south from one place to another, the short way round. */
  #offset(from: Spot, to: Spot): [number, number] {
    const { cellX, cellY } = this.terrain, layout = this.loaded?.layout;
    let cols = to.col - from.col;
    if (layout?.endless) cols -= Math.round(cols / layout.width) * layout.width;
    if (this.#scale === null) return [cols * cellX, (to.row - from.row) * cellY];
    POINT.set([cols, to.row - from.row]);
    this.#frameAt(from).toGround(POINT);
    return [POINT[0], POINT[1]];
  }

  /** In ground units. */
  distance(from: Spot, to: Spot): number {
    return length(...this.#offset(from, to));
  }

  /** From −180 to 180. */
  bearing(from: Spot, to: Spot): number {
    const [east, south] = this.#offset(from, to);
    return atan2Deg(east, 0 - south);
  }

  /** How far the ground is drawn to fall away at a level distance, in height units. */
  drop(distance: number): number {
    return this.curvature * distance * distance / this.terrain.zScale;
  }

  /** The index of the nearest sample of `terrain`. */
  sampleAt({ col, row }: Spot): number {
    return sampleAt(this.terrain, col, row);
  }

  /** The height of the nearest sample, in the finest grid that is no finer than `stride`. */
  nearestHeight(spot: Spot, stride?: number): number {
    const terrain = this.terrainAt(spot, stride);
    return terrain.heights[sampleAt(terrain, spot.col, spot.row)];
  }

  /** The height of the ground, by default as it is drawn; NaN in a void. */
  ground(spot: Spot, method: GroundMethod = "mesh"): number {
    return groundHeight(this.terrainAt(spot), method, spot.col, spot.row);
  }

  /** Whether the height here rests on a sample that was made up to fill a void. */
  isFilled(spot: Spot): boolean {
    // At a sample itself, only that one counts.
    const terrain = this.terrainAt(spot), { filled, stride } = terrain, half = stride * 0.4999;
    for (let corner = 0; filled && corner < 4; corner++) {
      const col = spot.col + (corner & 1 ? half : -half),
        row = spot.row + (corner & 2 ? half : -half);
      if (filled[sampleAt(terrain, col, row)] === 1) return true;
    }
    return false;
  }

  /** A lake's surface is the ground there. */
  isLake(spot: Spot, stride?: number): boolean {
    return isLake(this.terrainAt(spot, stride), spot.col, spot.row);
  }

  /** The ground or the water, whichever is higher. A void counts as the lowest ground. */
  surface(spot: Spot, water: number | null): number {
    const ground = this.ground(spot);
    return Math.max(Number.isNaN(ground) ? this.terrain.min : ground, water ?? -Infinity);
  }

  /** The true slope in degrees, without exaggeration; NaN in a void. */
  slope(spot: Spot): number {
    const { stride, cellX, cellY } = this.terrainAt(spot), { zScale, exaggeration } = this.terrain;
    const rise = (cols: number, rows: number, cell: number): number => {
      const from = this.nearestInside({ col: spot.col - cols, row: spot.row - rows });
      const to = this.nearestInside({ col: spot.col + cols, row: spot.row + rows });
      const run = (to.col - from.col + to.row - from.row) * cell;
      return (this.ground(to) - this.ground(from)) * zScale / exaggeration / run;
    };
    return atan2Deg(length(rise(stride / 64, 0, cellX), rise(0, stride / 64, cellY)), 1);
  }

  /** A coarse cover of all the valid ground: nothing in a patch rises above its top. */
  get patches(): readonly GroundPatch[] {
    return this.#patches ??= this.#measurePatches();
  }

  #measurePatches(): GroundPatch[] {
    const { width, height, heights, stride } = this.terrain;
    const size = Math.ceil((Math.max(width, height) - 1) / PATCHES_ACROSS);
    const { across, high } = measureBounds(this.terrain, [heights], size);
    const span = size * stride, edges = edgesOf(this.terrain);
    return Array.from(high, (top: number, square: number): GroundPatch => {
      const west = edges.west + square % across * span;
      const north = edges.north + Math.floor(square / across) * span;
      const east = Math.min(west + span, edges.east), south = Math.min(north + span, edges.south);
      return { west, east, north, south, top };
    }).filter((patch: GroundPatch): boolean => patch.top > -Infinity);
  }
}
