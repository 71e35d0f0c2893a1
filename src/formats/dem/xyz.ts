// A grid as a list of points, one a line, in any order.
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { northUp } from "../../geo/georeference.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import type { Source } from "../bytes/source.ts";
import { type Points, readPoints } from "./points.ts";

/** Evenly spaced lines through the points' xs, or their ys. */
interface Axis {
  readonly first: number;
  /** Undefined where there is only one line. */
  readonly step: number | undefined;
  readonly count: number;
}

/** The share of a step by which rounding in the text may move a point. */
const SLACK = 0.2;
/** Points that fill less of their grid than this only happen to lie on it. */
const LEAST_FILLED = 0.02;

function scattered(detail: string): InputError {
  return new InputError(
    `its points are not on a grid (${detail}).\n` +
      "Interpolate them into a GeoTIFF first, as gdal_grid or PDAL's writers.gdal does, or show them with --overlay.",
  );
}

function axisOf(coordinates: Float64Array, name: string): Axis {
  const distinct = new Set<number>();
  for (const coordinate of coordinates) {
    if (distinct.add(coordinate).size > 4 * STREAMED_SIDE) {
      throw scattered(`too many ${name}s differ`);
    }
  }
  const sorted = Float64Array.from(distinct).sort(), first = sorted[0];
  const span = sorted.at(-1)! - first;
  // Gaps too small for any grid are rounding, between spellings of one line.
  const gaps = sorted.subarray(1).map((next: number, n: number): number => next - sorted[n])
    .filter((gap: number): boolean => gap > span / (16 * STREAMED_SIDE)).sort();
  if (gaps.length === 0) return { first, step: undefined, count: 1 };
  const single = gaps.filter((gap: number): boolean => gap < 1.5 * gaps[0]);
  const rough = single.reduce((sum: number, gap: number): number => sum + gap) / single.length;
  const steps = gaps.reduce((sum: number, gap: number): number => sum + Math.round(gap / rough), 0);
  const step = Number((span / steps).toPrecision(12));
  for (const coordinate of sorted) {
    const line = (coordinate - first) / step;
    if (Math.abs(line - Math.round(line)) <= SLACK) continue;
    throw scattered(`${name} ${coordinate} falls between steps of ${Number(step.toPrecision(4))}`);
  }
  return { first, step, count: steps + 1 };
}

/** The heights by cell, from the north-west, with NaN where there is no point. */
function placePoints({ xs, ys, zs }: Points, across: Axis, up: Axis): Float32Array {
  const cells = new Float32Array(across.count * up.count).fill(NaN);
  const lineOf = ({ first, step = 1 }: Axis, at: number): number => Math.round((at - first) / step);
  for (let n = 0; n < zs.length; n++) {
    const cell = (up.count - 1 - lineOf(up, ys[n])) * across.count + lineOf(across, xs[n]);
    const height = Math.fround(zs[n]);
    if (Number.isNaN(cells[cell])) cells[cell] = height;
    else if (cells[cell] !== height && !Number.isNaN(height)) {
      throw new InputError(
        `the point ${excerpt(`${xs[n]} ${ys[n]}`)} is listed with two heights. Keep one of them.`,
      );
    }
  }
  return cells;
}

/** Opens an XYZ grid, which is held whole. Heights are kept in single precision, as in GDAL. */
export async function openXyz(source: Source): Promise<StoredRaster> {
  const notes: string[] = [], points = await readPoints(source, notes), listed = points.zs.length;
  const across = axisOf(points.xs, "x"), up = axisOf(points.ys, "y");
  const width = across.count, height = up.count;
  if (listed < width * height * LEAST_FILLED) {
    throw scattered(`${listed} points would lie among ${width} × ${height} cells`);
  }
  checkSize(width, height, STREAMED_SIDE);
  const cellWidth = across.step ?? up.step ?? 1, cellHeight = up.step ?? cellWidth;
  const samples = placePoints(points, across, up);
  if (listed < samples.length) {
    notes.push(`It lists ${listed} points for ${samples.length} cells; the others have no data.`);
  }
  const north = up.first + (height - 0.5) * cellHeight;
  return {
    format: "xyz",
    width,
    height,
    bands: 1,
    white: null,
    affine: northUp(across.first - cellWidth / 2, north, cellWidth, cellHeight),
    notes,
    blocks: (): Block[] => [{ left: 0, top: 0, width, height, samples }],
  };
}
