// Heights that are probably not ground: zeros that stand for no data, and a few wild values.
import { sharedFloats } from "../../core/memory.ts";
import { cellCount, rangeOf, roughly, sortedSample, tallyOf } from "../statistics.ts";
import type { Range } from "../terrain.ts";

/** Fewer heights than this don't show what is usual. */
const LEAST_HEIGHTS = 100;
/** At either end of the range, this share of the heights may be outliers, or this many. */
const OUTLIER_SHARE = 0.002, OUTLIER_COUNT = 4;
/** An empty stretch this many times the range of the other heights sets them apart. */
const OUTLIER_GAP = 3;
/** In metres: no building is this tall, and no shaft that a survey sees into is this deep. */
const IMPOSSIBLE_GAP = 1000;
/** Zeros are suspect if all else is this share of its own range from them, or this many metres. */
const COLLAR_SHARE = 0.25, SUSPECT_COLLAR = 20;
/** They can't be sea if all else is this many metres away, and more than a cell's width. */
const IMPOSSIBLE_COLLAR = 100;

/** What lets a judgement be certain: the size in metres of a height unit and of a sample. */
export interface RealScale {
  readonly unit: number;
  readonly spacing: number;
}

/** A copy of the heights in which all outside the range are no data. */
function keepOnly(heights: Float32Array, [low, high]: Range): Float32Array {
  const kept = sharedFloats(heights.length);
  for (let at = 0; at < kept.length; at++) {
    kept[at] = heights[at] >= low && heights[at] <= high ? heights[at] : NaN;
  }
  return kept;
}

/**
 * Looks for zeros that lie far from every other height, as they do around a map that was
 * reprojected or clipped without a no-data value. With a `real` scale, it removes certain ones.
 */
export function checkZeros(
  heights: Float32Array,
  real: RealScale | null,
  notes: string[],
): Float32Array {
  const { zeros, voids, low, high } = tallyOf(heights), others = heights.length - zeros - voids;
  const gap = Math.max(low, -high), metres = real ? gap * real.unit : 0;
  if (zeros === 0 || others < LEAST_HEIGHTS || !(high > low)) return heights;
  const found = `0, in ${cellCount(zeros)}, is far from every other height ` +
    `(${roughly(low, 4)} to ${roughly(high, 4)})`;
  if (real && metres >= Math.max(IMPOSSIBLE_COLLAR, real.spacing)) {
    notes.push(`${found}: drawn as with --nodata 0; --outliers keep draws it as ground.`);
    return keepOnly(heights, [low, high]);
  }
  if (gap > COLLAR_SHARE * (high - low) || metres >= SUSPECT_COLLAR) {
    notes.push(`${found}. If it means no data, give --nodata 0.`);
  }
  return heights;
}

/** Follows the heights from `near` outwards, away from `far`, and returns the last before a gap. */
function lastBeforeGap(heights: Float32Array, far: number, near: number, extreme: number): number {
  const sign = Math.sign(near - far);
  if ((extreme - near) * sign <= OUTLIER_GAP * Math.abs(near - far)) return extreme;
  const beyond = heights.filter((value: number): boolean => (value - near) * sign > 0).sort();
  let last = near;
  for (const value of sign > 0 ? beyond : beyond.reverse()) {
    if (Math.abs(value - last) > OUTLIER_GAP * Math.abs(last - far)) break;
    last = value;
  }
  return last;
}

/** The range of the heights without their outliers; null if there are none. */
function rangeWithoutOutliers(heights: Float32Array, [min, max]: Range): Range | null {
  const sorted = sortedSample(heights);
  if (sorted.length < LEAST_HEIGHTS) return null;
  const few = Math.max(Math.ceil(sorted.length * OUTLIER_SHARE), OUTLIER_COUNT);
  const low = sorted[few], high = sorted[sorted.length - 1 - few];
  // Level ground gives no measure of what is far.
  if (low === high) return null;
  const from = lastBeforeGap(heights, high, low, min), to = lastBeforeGap(heights, low, high, max);
  return from > min || to < max ? [from, to] : null;
}

/**
 * Looks for a few heights far from all the others. With a `real` scale, it removes impossible ones.
 * If any are left, `usual` is the range of the others.
 */
export function checkOutliers(
  heights: Float32Array,
  real: RealScale | null,
  notes: string[],
): { heights: Float32Array; usual?: Range } {
  const usual = rangeWithoutOutliers(heights, rangeOf(heights));
  if (usual === null) return { heights };
  const [low, high] = usual;
  const wild = heights.filter((value: number): boolean => value < low || value > high);
  const distance = (value: number): number => Math.max(low - value, value - high);
  const farthest = wild.reduce((a: number, b: number): number => distance(b) > distance(a) ? b : a);
  const found = `Heights are from ${roughly(low, 4)} to ${roughly(high, 4)}, except in ` +
    `${cellCount(wild.length)} (as far as ${roughly(farthest, 7)})`;
  if (
    real && wild.every((value: number): boolean => distance(value) * real.unit > IMPOSSIBLE_GAP)
  ) {
    notes.push(`${found}, taken as no data; --outliers keep draws every height.`);
    return { heights: keepOnly(heights, usual) };
  }
  notes.push(`${found}, which framing and colours ignore. If that means no data, give --nodata.`);
  return { heights, usual };
}
