// Arithmetic on rectangles of samples.
import type { Region } from "../../core/grid.ts";
import { cellsPerSample } from "./tiles.ts";

/** The part that two regions share, if any. */
export function overlap(a: Region, b: Region): Region | null {
  const left = Math.max(a.left, b.left), top = Math.max(a.top, b.top);
  const width = Math.min(a.left + a.width, b.left + b.width) - left;
  const height = Math.min(a.top + a.height, b.top + b.height) - top;
  return width > 0 && height > 0 ? { left, top, width, height } : null;
}

/** A region's worth of no data. */
export function voids({ width, height }: Pick<Region, "width" | "height">): Float32Array {
  return new Float32Array(width * height).fill(NaN);
}

/** Copies what two regions share, from the samples of one into those of the other. */
export function copyOverlap(
  source: Float32Array,
  from: Region,
  target: Float32Array,
  to: Region,
): void {
  const shared = overlap(from, to);
  if (!shared) return;
  for (let row = shared.top; row < shared.top + shared.height; row++) {
    const start = (row - from.top) * from.width + shared.left - from.left;
    const run = source.subarray(start, start + shared.width);
    target.set(run, (row - to.top) * to.width + shared.left - to.left);
  }
}

/** The samples of a coarser level that cover a region of cells. */
export function regionAt(level: number, { left, top, width, height }: Region): Region {
  const size = cellsPerSample(level), [x, y] = [Math.floor(left / size), Math.floor(top / size)];
  const [right, bottom] = [Math.ceil((left + width) / size), Math.ceil((top + height) / size)];
  return { left: x, top: y, width: right - x, height: bottom - y };
}

/** The smallest region that holds all of these. */
export function unionOf(regions: Iterable<Region>): Region {
  let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
  for (const region of regions) {
    left = Math.min(left, region.left);
    top = Math.min(top, region.top);
    right = Math.max(right, region.left + region.width);
    bottom = Math.max(bottom, region.top + region.height);
  }
  return { left, top, width: right - left, height: bottom - top };
}

/** The squares of a lattice from (0, 0) that touch a region, row by row. */
export function* squaresIn(region: Region, side: number): Generator<Region> {
  const { left, top, width, height } = region;
  for (let y = Math.floor(top / side) * side; y < top + height; y += side) {
    for (let x = Math.floor(left / side) * side; x < left + width; x += side) {
      yield { left: x, top: y, width: side, height: side };
    }
  }
}
