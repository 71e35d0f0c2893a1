// What an eye sees of the ground, in one sweep outwards. Each sample keeps the height that hides
// what is behind it: its own, or that of the line of sight passing over it. The next sample's line
// of sight crosses between two such neighbours (Wang, Robinson and White's reference planes).
//
//          ┌───┬───┐
//   eye    │ a │ ● │   The line to ● passes between a and b, one step nearer to the eye.
//    ◦ ╌╌╌ ├───┼───┤
//          │ b │   │
//          └───┴───┘
import { InputError } from "../../core/errors.ts";
import { sharedBytes } from "../../core/memory.ts";
import type { LookOptions } from "../../options/look.ts";
import { curvatureOf } from "../curvature.ts";
import type { Viewer, WorldSource } from "../source.ts";
import { roughly } from "../statistics.ts";
import { bilinear, extentOf, type Terrain } from "../terrain.ts";
import { type Cell, nearestSample, type Surroundings } from "./surroundings.ts";

type Sited = Parameters<typeof curvatureOf>[0];

/** One of the surroundings, with 1 for each sample that is seen. */
export interface SeenGrid extends Pick<Terrain, "col0" | "row0" | "stride" | "width" | "height"> {
  readonly seen: Uint8Array;
}

export interface Viewshed extends Viewer {
  /** From the finest. */
  readonly grids: readonly SeenGrid[];
}

/** A finished sweep. `hiding` is in ground units above the eye. */
interface Sweep extends SeenGrid {
  readonly hiding: Float32Array;
}

/** Stands for the height of a void beside the eye, which hides nothing. */
const ABYSS = -1e9;

function sweep(
  terrain: Terrain,
  cell: Cell,
  eyeZ: number,
  curvature: number,
  finer: Sweep | undefined,
): Sweep {
  const { width, height, heights, col0, row0, stride } = terrain, { dx, dy } = extentOf(terrain);
  const unit = terrain.zScale / terrain.exaggeration, [eyeI, eyeJ] = nearestSample(terrain, cell)!;
  const hiding = new Float32Array(width * height), seen = sharedBytes(width * height);

  /** Takes a sample over from the finer sweep, if that holds it. */
  function inherit(from: Sweep, i: number, j: number): boolean {
    const x = (col0 + i * stride - from.col0) / from.stride;
    const y = (row0 + j * stride - from.row0) / from.stride;
    if (x < 0 || y < 0 || x > from.width - 1 || y > from.height - 1) return false;
    hiding[j * width + i] = bilinear(from.hiding, from.width, from.height, x, y);
    seen[j * width + i] = from.seen[Math.round(y) * from.width + Math.round(x)];
    return true;
  }

  function sweepRow(j: number, wayI: number, wayJ: number): void {
    const down = Math.abs(j - eyeJ), back = wayJ * width, south = down * dy;
    for (let i = eyeI, across = 0; i >= 0 && i < width; i += wayI, across++) {
      if (finer && inherit(finer, i, j)) continue;
      const at = j * width + i, east = across * dx, steps = across > down ? across : down;
      const z = heights[at] * unit - eyeZ - curvature * (east * east + south * south);
      let sight = ABYSS;
      if (steps > 1) {
        const straight = hiding[across > down ? at - wayI : at - back];
        const aside = across > down ? down : across;
        const diagonal = aside > 0 ? hiding[at - wayI - back] : straight;
        sight = (straight + (diagonal - straight) * aside / steps) * steps / (steps - 1);
      }
      seen[at] = z >= sight ? 1 : 0;
      hiding[at] = z >= sight ? z : sight;
    }
  }

  for (const wayJ of [1, -1]) {
    for (let j = eyeJ; j >= 0 && j < height; j += wayJ) {
      sweepRow(j, 1, wayJ);
      sweepRow(j, -1, wayJ);
    }
  }
  return { col0, row0, stride, width, height, seen, hiding };
}

/** The ground's height at a cell, in ground units at true scale; NaN in a void or off the map. */
export function groundUnder([finest]: Surroundings, cell: Cell): number {
  const sample = finest && nearestSample(finest, cell);
  if (!sample) return NaN;
  return finest.heights[sample[1] * finest.width + sample[0]] * finest.zScale / finest.exaggeration;
}

/** The ground falls away by `curvature` × distance². The viewer must stand on some. */
export function viewshedOf(ground: Surroundings, viewer: Viewer, curvature: number): Viewshed {
  const eyeZ = groundUnder(ground, viewer.cell) + viewer.height;
  let last: Sweep | undefined;
  const grids = ground.map((terrain: Terrain): SeenGrid => {
    const { hiding: _, ...grid } = last = sweep(terrain, viewer.cell, eyeZ, curvature, last);
    return grid;
  });
  return { cell: viewer.cell, height: viewer.height, grids };
}

/** Whether a cell is seen; null beyond the ground that was looked at. */
export function isSeen({ grids }: Viewshed, cell: Cell): boolean | null {
  for (const grid of grids) {
    const sample = nearestSample(grid, cell);
    if (sample) return grid.seen[sample[1] * grid.width + sample[0]] === 1;
  }
  return null;
}

/** A viewshed is curved unless that is turned off, or the map's size is only a guess. */
export function sightCurvature(site: Sited, { curvature, refraction }: LookOptions): number {
  const guessedCurvature = site.terrain.metric;
  return curvatureOf(site, {
    curvature: curvature ?? null,
    refraction: refraction ?? null,
    guessedCurvature,
  });
}

/** The viewshed that a source asks for, if any. `site` is its measured grid. It is said in `notes`. */
export function viewshedFor(source: WorldSource, site: Sited, notes: string[]): Viewshed | null {
  if (!source.viewer) return null;
  const { surroundings: ground = [site.terrain], ...viewer } = source.viewer;
  if (Number.isNaN(groundUnder(ground, viewer.cell))) {
    const [col, row] = viewer.cell.map(Math.round);
    throw new InputError(`--viewshed: the map has no ground at column ${col}, row ${row}.`);
  }
  const curvature = sightCurvature(site, source.options), [finest] = ground, { metric } = finest;
  const exact = roughly(
    Math.max(finest.width, finest.height) / 2 * extentOf(finest).dx / (metric ? 1000 : 1),
    2,
  );
  notes.push(
    `The viewshed is for an eye ${viewer.height}${metric ? " m" : ""} above the ground, ` +
      `${curvature > 0 ? "with" : "without"} curvature.` +
      (ground.length > 1
        ? ` Beyond about ${exact}${metric ? " km" : ""} it uses coarser heights.`
        : ""),
  );
  return viewshedOf(ground, viewer, curvature);
}
