// What an eye sees along one line.

import { cosDeg, sinDeg } from "../math/portable.ts";
import { length } from "../math/scalar.ts";
import type { Camera } from "../options/start.ts";
import type { Spot, TerrainQuery } from "./query.ts";

/** A point on the ground or the water. */
export interface Hit extends Spot {
  readonly alt: number;
  /** From the eye, in ground units. */
  readonly distance: number;
}

const HALVINGS = 30;

/** The first ground or water along a camera's axis. Null if there is none, or the block's side. */
export function castRay(land: TerrainQuery, eye: Camera, water: number | null): Hit | null {
  const { zScale, stride, min, max } = land.terrain;
  const unit = land.ahead(eye, eye.heading, cosDeg(eye.pitch));
  const perCol = unit.col - eye.col, perRow = unit.row - eye.row;
  const perAlt = sinDeg(eye.pitch) / zScale;
  const pointAt = (distance: number): Hit => ({
    col: eye.col + perCol * distance,
    row: eye.row + perRow * distance,
    alt: eye.alt + perAlt * distance,
    distance,
  });
  const isUnder = (distance: number): boolean => {
    const point = pointAt(distance);
    return point.alt <= land.ground(point) || point.alt <= (water ?? -Infinity);
  };

  // Only the part of the ray within the map's box is searched.
  const margin = land.side / zScale / 1000;
  let near = 0, far = Infinity;
  for (
    const [start, step, low, high] of [
      [eye.col, perCol, land.west, land.east],
      [eye.row, perRow, land.north, land.south],
      [eye.alt, perAlt, min - margin, Math.max(max, water ?? max) + margin],
    ]
  ) {
    if (step === 0 && (start < low || start > high)) return null;
    if (step === 0) continue;
    const a = (low - start) / step, b = (high - start) / step;
    near = Math.max(near, Math.min(a, b));
    far = Math.min(far, Math.max(a, b));
  }
  if (!(near < far) || isUnder(near)) return null;

  const step = stride / 2 / length(perCol, perRow);
  let above = near, below = Math.min(near + step, far);
  while (!isUnder(below)) {
    if (below === far) return null;
    above = below;
    below = Math.min(below + step, far);
  }
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (above + below) / 2;
    if (isUnder(middle)) below = middle;
    else above = middle;
  }
  return pointAt(below);
}
