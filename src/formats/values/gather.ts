import type { Region } from "../../core/grid.ts";
import { sharedFloats } from "../../core/memory.ts";
import type { Raster, Samples } from "../bytes/raster.ts";
import { type OnProgress, scan } from "../bytes/scan.ts";
import { LandmarkFinder } from "./landmarks.ts";
import type { ValueReader } from "./values.ts";

/** What to take from a raster. Rows count from the north. */
export interface Plan {
  readonly area: Region;
  /** Every `stride`th cell of every `stride`th row is kept. */
  readonly stride: number;
  /** Whether the raster's row 0 is the southernmost. */
  readonly flip: boolean;
  /** One for each surface; the first is measured and sampled. */
  readonly readers: readonly ValueReader[];
  readonly at: readonly (readonly [number, number])[];
  /** Whether to find the landmarks too. */
  readonly surveys?: boolean;
}

/** The kept samples, and measures of every cell in the area. */
export interface Gathered {
  readonly width: number;
  readonly height: number;
  readonly surfaces: Float32Array[];
  /** Infinity and −Infinity if every cell is void. */
  min: number;
  max: number;
  /** The lowest value above `min` and the highest below `max`; infinite likewise. */
  nextMin: number;
  nextMax: number;
  voids: number;
  /** One for each of `at`; NaN for no data, or off the map. */
  readonly samples: number[];
  readonly finder: LandmarkFinder | null;
}

function measure(values: Float64Array, from: number, to: number, result: Gathered): void {
  let { min, max, nextMin, nextMax, voids } = result;
  for (let i = from; i < to; i++) {
    const value = values[i];
    if (value >= nextMin && value <= nextMax) continue;
    if (value < min) {
      nextMin = min;
      min = value;
    } else if (value > min && value < nextMin) nextMin = value;
    if (value > max) {
      nextMax = max;
      max = value;
    } else if (value < max && value > nextMax) nextMax = value;
    if (Number.isNaN(value)) voids++;
  }
  result.min = min;
  result.max = max;
  result.nextMin = nextMin;
  result.nextMax = nextMax;
  result.voids = voids;
}

function keep(values: Float64Array, stride: number, surface: Float32Array, to: number): void {
  if (stride === 1) return surface.set(values, to);
  for (let from = 0; from < values.length; from += stride) surface[to++] = values[from];
}

/** The stored cells that the plan needs: its area, grown to hold every cell to be sampled. */
function storedArea({ area, at, flip }: Plan, { width: columns, height: rows }: Raster): Region {
  let { left, top } = area;
  let right = left + area.width, bottom = top + area.height;
  for (const [col, row] of at) {
    if (col < 0 || col >= columns || row < 0 || row >= rows) continue;
    [left, right] = [Math.min(left, col), Math.max(right, col + 1)];
    [top, bottom] = [Math.min(top, row), Math.max(bottom, row + 1)];
  }
  return { left, top: flip ? rows - bottom : top, width: right - left, height: bottom - top };
}

/** Reads the raster once. Reducing picks cells and never averages, so no void leaks into a height. */
export async function gather(raster: Raster, plan: Plan, progress?: OnProgress): Promise<Gathered> {
  const { area, stride, flip, readers, at } = plan;
  const width = Math.ceil(area.width / stride), height = Math.ceil(area.height / stride);
  const surfaces = readers.map((): Float32Array => sharedFloats(width * height));
  const samples = at.map((): number => NaN);
  const extremes = { min: Infinity, max: -Infinity, nextMin: Infinity, nextMax: -Infinity };
  const finder = plan.surveys ? new LandmarkFinder() : null;
  const result = { width, height, surfaces, ...extremes, voids: 0, samples, finder };
  const wanted = Map.groupBy(at.keys(), (index: number): number => at[index][1]);

  function onRun(stored: Samples, start: number, count: number, col: number, line: number): void {
    const row = flip ? raster.height - 1 - line : line;
    const values = readers[0].read(stored, start, count);
    for (const index of wanted.get(row) ?? []) {
      const offset = at[index][0] - col;
      if (offset >= 0 && offset < count) samples[index] = values[offset];
    }
    const down = row - area.top;
    const from = Math.max(0, area.left - col), to = Math.min(count, area.left + area.width - col);
    if (down < 0 || down >= area.height || from >= to) return;
    measure(values, from, to, result);
    finder?.add(values, from, to, col, row);
    if (down % stride !== 0) return;
    const first = Math.ceil((col + from - area.left) / stride);
    readers.forEach((reader: ValueReader, n: number): void => {
      const run = n === 0 ? values : reader.read(stored, start, count);
      const kept = run.subarray(area.left + first * stride - col, to);
      keep(kept, stride, surfaces[n], down / stride * width + first);
    });
  }

  await scan(raster, storedArea(plan, raster), onRun, progress);
  return result;
}
