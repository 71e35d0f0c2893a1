import type { Region } from "../../core/grid.ts";
import type { Raster, Samples } from "./raster.ts";

export type OnProgress = (share: number) => void;

/** Part of one row: `count` cells from (`col`, `row`), which start at `samples[start]`. */
export type OnRun = (
  samples: Samples,
  start: number,
  count: number,
  col: number,
  row: number,
) => boolean | void;

const TURN_MS = 50;

/** Returns a function for long loops to await: it lets signals and timers in, now and then. */
export function pacer(onProgress?: OnProgress): (share: number) => Promise<void> {
  let due = performance.now() + TURN_MS;
  return async (share: number): Promise<void> => {
    if (performance.now() < due) return;
    onProgress?.(share);
    await new Promise((resolve): unknown => setTimeout(resolve, 0));
    due = performance.now() + TURN_MS;
  };
}

/** Hands every cell of `area` to `onRun`, until that returns false. */
export async function scan(
  raster: Raster,
  area: Region,
  onRun: OnRun,
  onProgress?: OnProgress,
): Promise<void> {
  const pace = pacer(onProgress);
  let done = 0;
  for await (const block of raster.blocks(area)) {
    const left = Math.max(block.left, area.left);
    const count = Math.min(block.left + block.width, area.left + area.width) - left;
    const bottom = Math.min(block.top + block.height, area.top + area.height);
    for (let row = Math.max(block.top, area.top); row < bottom && count > 0; row++) {
      const start = ((row - block.top) * block.width + left - block.left) * raster.bands;
      if (onRun(block.samples, start, count, left, row) === false) return;
      done += count;
      if (row % 1024 === 1023) await pace(done / (area.width * area.height));
    }
    await pace(done / (area.width * area.height));
  }
}
