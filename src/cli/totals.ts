// A profile's figures in words.

import type { Profile } from "../library/profile.ts";

export function distance(metres: number): string {
  return metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(2)} km`;
}

/** The lowest and highest height, and how to write any height in such a range. */
export function heightsOf({ points }: Profile): [number, number, (metres: number) => string] {
  let low = Infinity, high = -Infinity;
  for (const { heightM } of points) {
    if (heightM !== null) [low, high] = [Math.min(low, heightM), Math.max(high, heightM)];
  }
  return [low, high, (metres: number): string => `${metres.toFixed(high - low < 30 ? 1 : 0)} m`];
}

export function totalsOf(profile: Profile): string {
  const [low, high, height] = heightsOf(profile), { lengthM, ascentM, descentM } = profile;
  const range = low <= high ? `   Lowest ${height(low)}   Highest ${height(high)}` : "";
  return `Length ${distance(lengthM)}   Ascent ${height(ascentM)}   Descent ${
    height(descentM)
  }${range}`;
}

export function summaryOf(profile: Profile): string {
  const [, , height] = heightsOf(profile), { lengthM, ascentM, descentM, points } = profile;
  const where = points.some(({ heightM }) => heightM === null) ? " where the map has heights" : "";
  return `${distance(lengthM)} long, ${height(ascentM)} up and ${height(descentM)} down${where}.`;
}
