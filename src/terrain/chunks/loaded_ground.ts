import type { Region } from "../../core/grid.ts";
import { clamp } from "../../math/scalar.ts";
import { cellSizeAt } from "../local_frame.ts";
import type { Pyramid } from "../pyramid/pyramid.ts";
import type { Patch } from "../pyramid/tiles.ts";
import { edgesOf, type Terrain } from "../terrain.ts";
import { standInFor, terrainOfRegion } from "./heights.ts";
import { type ChunkLayout, strideOf } from "./layout.ts";

/** A survey reads this many samples to each side of a place, at every level. */
const SURVEY_REACH = 72;

/** What a survey has of one level. It is `real` unless it is missing, or enlarged from another. */
interface Square {
  readonly level: number;
  readonly region: Region;
  readonly terrain: Terrain;
  readonly came: boolean;
  readonly real: boolean;
}

/** Finds the finest ground at a cell, or null. */
type Finder = (col: number, row: number, stride: number) => Terrain | null;

/**
 * The heights of a map in chunks that the calling thread has at hand: a survey around one place,
 * which is the same every time, and while exploring, whatever has come to be drawn.
 */
export class LoadedGround {
  readonly pyramid: Pyramid;
  readonly layout: ChunkLayout;
  /** Squares around the surveyed place, from the finest. */
  readonly surveyed: readonly Terrain[];
  /** On an endless map, the one of them that stands for the map in tours and framing. */
  readonly landscape: Terrain | null;
  #drawn: Finder | null = null;

  constructor(
    pyramid: Pyramid,
    layout: ChunkLayout,
    surveyed: readonly Terrain[] = [],
    landscape: Terrain | null = null,
  ) {
    this.pyramid = pyramid;
    this.layout = layout;
    this.surveyed = surveyed;
    this.landscape = landscape;
  }

  /** The same map, with another survey's squares too. */
  with({ surveyed }: LoadedGround): LoadedGround {
    const all = [...this.surveyed, ...surveyed].sort((a, b) => a.stride - b.stride);
    return new LoadedGround(this.pyramid, this.layout, all, this.landscape);
  }

  /** From now on, ground that is being drawn counts too. */
  follow(drawn: Finder): void {
    this.#drawn = drawn;
  }

  /** The finest ground at a cell that is no finer than `stride`, or null. It must not be kept. */
  terrainAt(col: number, row: number, stride: number = 0): Terrain | null {
    const drawn = this.#drawn?.(col, row, stride) ?? null, { endless, width } = this.layout;
    for (const terrain of this.surveyed) {
      if (drawn && drawn.stride <= terrain.stride) break;
      if (terrain.stride < stride) continue;
      const { west, east, north, south } = edgesOf(terrain);
      const shift = endless ? Math.floor((col - west) / width) * width : 0;
      if (col - shift < west || col - shift > east || row < north || row > south) continue;
      return shift === 0 ? terrain : { ...terrain, col0: west + shift };
    }
    return drawn;
  }

  /**
   * The same map, surveyed around a place. `whole` is its overview, and `span` the width of one
   * landscape. With `patience`, levels that fail or take more milliseconds than that are left out.
   */
  async survey(
    whole: Terrain,
    span: number,
    [wantedCol, wantedRow]: readonly [number, number],
    patience?: number,
  ): Promise<LoadedGround> {
    const { pyramid, layout } = this, { west, east, north, south } = layout.edges;
    const col = clamp(wantedCol, west, east), row = clamp(wantedRow, north, south);
    const side = 2 * SURVEY_REACH + 1, { top, finest } = layout;
    const missing = { values: new Float32Array(side * side).fill(NaN), dataLevel: NaN };
    // A mosaic's coarse levels may take minutes, and it has an overview to stand in for them.
    const wait = layout.endless ? patience : patience && patience / 4;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = wait === undefined ? null : new Promise<Patch>((resolve): void => {
      timer = setTimeout(() => resolve(missing), wait);
    });
    // The coarsest are asked for first, since each stands in for those after it.
    const levels = Array.from({ length: top - finest + 1 }, (_, at) => top - at);
    const samples = span / (2 * SURVEY_REACH) / cellSizeAt(layout.scale, row)[0];
    const wideLevel = levels.findLast((level) => strideOf(level) * Math.SQRT2 >= samples) ?? top;
    const read = async (level: number): Promise<Square> => {
      const first = (cell: number): number => Math.floor(cell / strideOf(level)) - SURVEY_REACH;
      const region = { left: first(col), top: first(row), width: side, height: side };
      // Only these two are of use if they are enlarged.
      const reading = level === top || level === wideLevel
        ? pyramid.read(level, region, stop.signal)
        : pyramid.readOwn(level, region, stop.signal).then((values): Patch =>
          values ? { values, dataLevel: level } : missing
        );
      const { values, dataLevel } =
        await (late ? Promise.race([reading.catch(() => missing), late]) : reading);
      const real = dataLevel <= level || level === top && values !== missing.values;
      const terrain = terrainOfRegion(layout, whole, level, region, values);
      return { level, region, terrain, real, came: values !== missing.values };
    };
    try {
      const squares = (await Promise.all(levels.map(read))).reverse();
      const wide = squares[wideLevel - finest];
      const surveyed = squares.filter(({ real }) => real).map(({ terrain }) => terrain);
      const coarser = surveyed.find(({ stride }) => stride > wide.terrain.stride);
      const landscape = wide.came || !coarser
        ? wide.terrain
        : standInFor(layout, whole, wide.level, wide.region, coarser);
      return new LoadedGround(pyramid, layout, surveyed, layout.endless ? landscape : null);
    } finally {
      clearTimeout(timer);
      // Fine tiles that are late must not keep the first coarse ground waiting behind them.
      stop.abort();
    }
  }
}
