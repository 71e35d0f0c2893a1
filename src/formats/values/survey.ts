// What `info` learns of a map beyond the summary that the library gives.
import type { Georeference } from "../../geo/georeference.ts";
import type { Landmarks } from "./landmarks.ts";

/** A cell that was asked about. */
export interface Neighbourhood {
  readonly col: number;
  readonly row: number;
  /** 3 × 3 values around it, row by row, NaN where there are none; and the cells between them. */
  readonly values: ArrayLike<number>;
  readonly stride: number;
}

export interface Survey {
  readonly geo: Georeference | null;
  /** The value of white, in a picture. */
  readonly fullScale: number | null;
  /** One for each of the option `at`. */
  readonly places: readonly Neighbourhood[];
  /** The cell that a tile set opens on. */
  readonly focus?: readonly [number, number];
  /** Null where the cells weren't scanned. */
  readonly landmarks: Landmarks | null;
}

/** The cells of a neighbourhood. */
export function cellsAround([col, row]: readonly [number, number]): [number, number][] {
  return Array.from({ length: 9 }, (_, at) => [col + at % 3 - 1, row + Math.floor(at / 3) - 1]);
}

/** Horn's weighted differences along one axis. Beside an edge or a void, one side does. */
function gradient(values: ArrayLike<number>, along: number, aside: number): number {
  let sum = 0, weights = 0;
  for (const line of [-1, 0, 1]) {
    const at = 4 + line * aside, before = values[at - along], after = values[at + along];
    const rise = [(after - before) / 2, after - values[at], values[at] - before]
      .find((change: number): boolean => !Number.isNaN(change));
    if (rise === undefined) continue;
    sum += rise * (2 - Math.abs(line));
    weights += 2 - Math.abs(line);
  }
  return sum / weights;
}

/** In degrees, as `gdaldem slope` finds it, for a cell's size in the values' unit; NaN if unknown. */
export function slopeOf(
  { values, stride }: Neighbourhood,
  [across, down]: readonly number[],
): number {
  if (Number.isNaN(values[4])) return NaN;
  const rise = Math.hypot(gradient(values, 1, 3) / across, gradient(values, 3, 1) / down) / stride;
  return Math.atan(rise) * 180 / Math.PI;
}
