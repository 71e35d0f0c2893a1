// Heights between the samples of a region.
import type { Region } from "../core/grid.ts";

/**
 * The height between the samples of a region, at a position in the same numbering. It is no data
 * where the nearest sample is, so holes keep their size; other missing corners are left out.
 */
export function interpolate(values: Float32Array, region: Region, x: number, y: number): number {
  const { width, height } = region;
  const i = Math.floor(x) - region.left, j = Math.floor(y) - region.top;
  if (!(i >= 0 && j >= 0 && i + 1 < width && j + 1 < height)) return NaN;
  const east = x - Math.floor(x), south = y - Math.floor(y), at = j * width + i;
  const upper = values[at] + (values[at + 1] - values[at]) * east;
  const lower = values[at + width] + (values[at + width + 1] - values[at + width]) * east;
  const blend = upper + (lower - upper) * south;
  if (!Number.isNaN(blend)) return blend;

  if (Number.isNaN(values[at + (east < 0.5 ? 0 : 1) + (south < 0.5 ? 0 : width)])) return NaN;
  let sum = 0, weights = 0;
  for (let corner = 0; corner < 4; corner++) {
    const value = values[at + (corner & 1) + (corner >> 1) * width];
    if (Number.isNaN(value)) continue;
    const weight = (corner & 1 ? east : 1 - east) * (corner >> 1 ? south : 1 - south);
    sum += value * weight;
    weights += weight;
  }
  return sum / weights;
}

/** The next finer level of all but a region's outermost samples, as `interpolate` would give it. */
export function doubled(values: Float32Array, region: Region): Float32Array {
  const { left, top, width, height } = region, across = 2 * width - 4, down = 2 * height - 4;
  const result = new Float32Array(across * down);
  for (let j = 0, to = 0; j < down; j++) {
    const south = j & 1 ? 0.25 : 0.75, row = (j + 1 >> 1) * width;
    for (let i = 0; i < across; i++, to++) {
      const east = i & 1 ? 0.25 : 0.75, at = row + (i + 1 >> 1);
      const upper = values[at] + (values[at + 1] - values[at]) * east;
      const lower = values[at + width] + (values[at + width + 1] - values[at + width]) * east;
      const blend = result[to] = upper + (lower - upper) * south;
      if (blend === blend) continue;
      result[to] = interpolate(values, region, left + 0.75 + i / 2, top + 0.75 + j / 2);
    }
  }
  return result;
}

/** The region that `interpolate` needs for positions from (left, top) to (right, bottom). */
export function regionAround(left: number, top: number, right: number, bottom: number): Region {
  const [x, y] = [Math.floor(left), Math.floor(top)];
  return { left: x, top: y, width: Math.floor(right) + 2 - x, height: Math.floor(bottom) + 2 - y };
}
