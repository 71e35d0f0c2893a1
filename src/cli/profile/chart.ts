// A profile as text.

import { BARS } from "../../core/text.ts";
import type { Profile } from "../../library/profile.ts";
import { clamp, lerp } from "../../math/scalar.ts";
import { distance, heightsOf } from "../totals.ts";

const ROWS = 12, WIDEST = 160;

/** The height in each of `count` columns: the highest of its points, or else between two. */
function columnsOf({ points, lengthM }: Profile, count: number): (number | null)[] {
  let next = 0;
  return Array.from({ length: count }, (_, column): number | null => {
    const end = column === count - 1 ? Infinity : lengthM * (column + 1) / count;
    let top: number | null = null;
    const first = next;
    for (; next < points.length && points[next].distanceM <= end; next++) {
      const { heightM } = points[next];
      if (heightM !== null) top = Math.max(top ?? heightM, heightM);
    }
    if (next > first || next === points.length) return top;
    const from = points[next - 1], to = points[next];
    if (from.heightM === null || to.heightM === null) return null;
    const share = (end - lengthM / count / 2 - from.distanceM) / (to.distanceM - from.distanceM);
    return lerp(from.heightM, to.heightM, share);
  });
}

/** A chart that fits `columns` cells across. Where there is no height, it has a gap. */
export function chartOf(profile: Profile, columns: number): string {
  const [low, high, height] = heightsOf(profile);
  const margin = Math.max(height(low).length, height(high).length);
  const width = Math.max(Math.min(columns, WIDEST) - margin - 3, 24);
  // The lowest ground fills half of the bottom row, and the highest half of the top one.
  const bars = columnsOf(profile, width).map((metres) =>
    metres === null ? 0 : Math.round(4 + 8 * (ROWS - 1) * ((metres - low) / (high - low) || 0))
  );
  const lines: string[] = [];
  for (let row = high > low ? ROWS - 1 : 0; row >= 0; row--) {
    const marked = row === ROWS - 1 || row % 4 === 0;
    const label = marked ? height(low + (high - low) * row / (ROWS - 1)) : "";
    const cells = bars.map((bar) => BARS[clamp(bar - 8 * row, 0, 8)]).join("");
    lines.push(`${label.padStart(margin)} ${marked ? "┤" : "│"}${cells}`.trimEnd());
  }
  const indent = " ".repeat(margin + 1), half = distance(profile.lengthM / 2);
  const scale = `0${half.padStart(width + half.length >> 1)}`;
  return [
    ...lines,
    `${indent}└${"─".repeat(width)}`,
    indent + scale + distance(profile.lengthM).padStart(width + 1 - scale.length),
  ].join("\n");
}
