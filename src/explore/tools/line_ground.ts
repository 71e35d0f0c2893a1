// The ground along a measured line, on a map in chunks. What is drawn gets coarser with distance
// from the eye, and a measurement must not.

import { length, lerp } from "../../math/scalar.ts";
import type { World } from "../../scene/world.ts";
import { terrainOfRegion } from "../../terrain/chunks/heights.ts";
import { strideOf } from "../../terrain/chunks/layout.ts";
import { LoadedGround } from "../../terrain/chunks/loaded_ground.ts";
import type { Spot } from "../../terrain/query/query.ts";
import type { Terrain } from "../../terrain/terrain.ts";

/** A line is read at the finest level where it spans no more samples than this. */
const MOST_SAMPLES = 1024;
/** It is read as overlapping squares, each this many samples from its middle to its edge. */
const REACH = 34, GAP = 64;
/** Nothing is read for a line whose end is still moving. */
const REST_MS = 250;

/** The finest ground at both ends, and squares along the way. */
export async function readLine(world: World, from: Spot, to: Spot): Promise<LoadedGround> {
  const { pyramid, layout, landscape } = world.loaded!;
  const read = async (level: number, share: number): Promise<Terrain> => {
    const first = (a: number, b: number): number =>
      Math.floor(lerp(a, b, share) / strideOf(level)) - REACH;
    const [left, top, side] = [first(from.col, to.col), first(from.row, to.row), 2 * REACH + 1];
    const region = { left, top, width: side, height: side };
    const { values } = await pyramid.read(level, region);
    return terrainOfRegion(layout, world.terrain, level, region, values);
  };
  const cells = length(to.col - from.col, to.row - from.row);
  let level = layout.finest;
  while (level < layout.top && cells / strideOf(level) > MOST_SAMPLES) level++;
  const gaps = Math.ceil(cells / strideOf(level) / GAP) || 1;
  const along = Array.from({ length: gaps + 1 }, (_, at: number) => read(level, at / gaps));
  const squares = await Promise.all([read(layout.finest, 0), read(layout.finest, 1), ...along]);
  return new LoadedGround(pyramid, layout, squares, landscape);
}

export class LineGround {
  /** Goes up whenever ground has come. */
  revision: number = 0;
  #line: string = "";
  #ground: LoadedGround | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Null until it has been read, and if it can't be. */
  along(world: World, from: Spot, to: Spot): LoadedGround | null {
    const line = String([from.col, from.row, to.col, to.row].map(Math.round));
    if (line === this.#line && (this.#ground ?? world.loaded)!.pyramid === world.loaded!.pyramid) {
      return this.#ground;
    }
    [this.#line, this.#ground] = [line, null];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async (): Promise<void> => {
      // Drawing reports tiles that fail, and the card goes on saying that its figures are rough.
      const ground = await readLine(world, from, to).catch(() => null);
      if (line !== this.#line) return;
      this.#ground = ground;
      this.revision++;
    }, REST_MS);
    return null;
  }
}
