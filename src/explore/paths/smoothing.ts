// Filters for a run of values, one for each frame. A closed run wraps round; an open one repeats
// its ends.

import { clamp, wrap } from "../../math/scalar.ts";

function windowAt(run: readonly number[], at: number, reach: number, closed: boolean): number[] {
  const window: number[] = [];
  for (let index = at - reach; index <= at + reach; index++) {
    window.push(run[closed ? wrap(index, run.length) : clamp(index, 0, run.length - 1)]);
  }
  return window;
}

/** A weighted mean of the values within `reach`, which is even, of each. */
export function smoothed(run: readonly number[], reach: number, closed: boolean): number[] {
  const box = (values: readonly number[]): number[] =>
    values.map((_, at) =>
      windowAt(values, at, reach / 2, closed).reduce((sum, value) => sum + value) / (reach + 1)
    );
  return box(box(run));
}

/** A smooth run that is nowhere below the run given. */
export function smoothedAbove(
  run: readonly number[],
  reach: number,
  closed: boolean = true,
): number[] {
  return smoothed(run.map((_, at) => Math.max(...windowAt(run, at, reach, closed))), reach, closed);
}
