import { sharedFloats } from "../core/memory.ts";
import type { WorldSource } from "../terrain/source.ts";

/** Heights of your own, taken as metres. Give the option `cellSize` to set their spacing. */
export interface Heights {
  /** Samples from west to east. */
  readonly width: number;
  /** Samples from north to south. */
  readonly height: number;
  /** Row after row, from the north-west corner. NaN is no data. */
  readonly values: ArrayLike<number>;
}

/** A copy of the heights as a grid. Throws a `RangeError` if they can't be one. */
export function groundOfHeights(map: Heights): Pick<WorldSource, "grid" | "fileSize"> {
  const { width, height, values: given } = map;
  if (!(Number.isInteger(width) && width > 0 && Number.isInteger(height) && height > 0)) {
    throw new RangeError(`A map's sides are whole numbers above 0, not ${width} × ${height}.`);
  }
  if (given.length !== width * height) {
    throw new RangeError(`${width} × ${height} is ${width * height} heights, not ${given.length}.`);
  }
  const values = sharedFloats(given.length);
  values.set(given);
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) values[i] = NaN;
  if (values.every(Number.isNaN)) throw new RangeError("None of the heights is a finite number.");
  const placing = { col0: 0, row0: 0, stride: 1, cellSize: null };
  return {
    grid: { width, height, values, ...placing, fullScale: null, metresPerValue: 1 },
    fileSize: [width, height],
  };
}
