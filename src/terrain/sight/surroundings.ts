// The ground around one place, out to the horizon, for questions about what can be seen from there.
import type { Region } from "../../core/grid.ts";
import { terrainOfRegion } from "../chunks/heights.ts";
import { strideOf } from "../chunks/layout.ts";
import { layoutOf, overviewOf } from "../chunks/plan.ts";
import { measureTerrain } from "../measure/measure.ts";
import { Pyramid } from "../pyramid/pyramid.ts";
import { overlap, regionAt } from "../pyramid/regions.ts";
import type { WorldSource } from "../source.ts";
import type { Terrain } from "../terrain.ts";

/** A column and a row. */
export type Cell = readonly [number, number];

/** From the finest. Each is twice as coarse as the one before it, and holds it. */
export type Surroundings = readonly Terrain[];

/** In metres: no ground is sought beyond this. */
const HORIZON = 300_000;

/** The sample of a terrain that is nearest to a cell, or null if the cell is off it. */
export function nearestSample(
  { col0, row0, stride, width, height }: Pick<
    Terrain,
    "col0" | "row0" | "stride" | "width" | "height"
  >,
  [col, row]: Cell,
): Cell | null {
  const i = Math.round((col - col0) / stride), j = Math.round((row - row0) / stride);
  return i >= 0 && i < width && j >= 0 && j < height ? [i, j] : null;
}

/** Squares of a map in tiles that reach `reach` samples to each side of a cell, or to its edges. */
export async function readSurroundings(
  source: WorldSource,
  [col, row]: Cell,
  reach: number,
): Promise<Surroundings> {
  const whole = measureTerrain(overviewOf(source), []), layout = layoutOf(source, whole, [])!;
  const pyramid = new Pyramid(source.tiles!), { focus } = pyramid.facts;
  const around = (level: number, samples: number): Region => {
    const first = (cell: number): number => Math.floor((cell + 0.5) / strideOf(level)) - samples;
    return { left: first(col), top: first(row), width: 2 * samples + 1, height: 2 * samples + 1 };
  };
  const squares: Terrain[] = [], { dataLevel } = await pyramid.read(0, around(0, 0));
  // Over the open sea there is no data at any level, and nothing fine is needed.
  for (let level = Math.min(dataLevel, Math.max(0, layout.top - 3));; level++) {
    const stride = strideOf(level), square = around(level, reach);
    const map = regionAt(level, focus), region = layout.endless ? square : overlap(square, map);
    if (region === null) return squares;
    const { values } = await pyramid.read(level, region);
    const terrain = terrainOfRegion(layout, whole, level, region, values);
    squares.push(terrain);
    const all = !layout.endless && region.width === map.width && region.height === map.height;
    const far = terrain.metric && reach * stride * terrain.cellX >= HORIZON;
    if (all || far || level >= layout.top) return squares;
  }
}
