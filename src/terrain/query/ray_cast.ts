// What an eye sees along one line.

import { cosDeg, sinDeg } from "../../math/portable.ts";
import { length } from "../../math/scalar.ts";
import type { Camera } from "../../options/start.ts";
import type { Spot, TerrainQuery } from "./query.ts";

/** A point on the ground or the water. */
export interface Hit extends Spot {
  readonly alt: number;
  /** From the eye, in ground units. */
  readonly distance: number;
}

const HALVINGS = 30;
/** In ground units: how far a ray is followed where the map sets it no end. */
const FARTHEST = 600_000;
/** On a map in chunks, steps are at least this share of the distance, as its samples are. */
const LEAST_STEP = 1 / 400;

/** The first ground or water along a camera's axis. Null if there is none, or the block's side. */
export function castRay(land: TerrainQuery, eye: Camera, water: number | null): Hit | null {
  const { zScale, stride, min, max } = land.terrain;
  const unit = land.ahead(eye, eye.heading, cosDeg(eye.pitch));
  const perCol = unit.col - eye.col, perRow = unit.row - eye.row;
  const perAlt = sinDeg(eye.pitch) / zScale;
  // Over curved ground, a straight ray climbs, and turns against the cells.
  const straight = land.curvature === 0 && land.loaded === null;
  const pointAt = (distance: number): Hit => {
    const alt = eye.alt + perAlt * distance, level = distance * cosDeg(eye.pitch);
    return straight
      ? { col: eye.col + perCol * distance, row: eye.row + perRow * distance, alt, distance }
      : { ...land.ahead(eye, eye.heading, level), alt: alt + land.drop(level), distance };
  };
  const isUnder = (distance: number): boolean => {
    const point = pointAt(distance);
    return point.alt <= land.ground(point) || point.alt <= (water ?? -Infinity);
  };

  // Only the part of the ray within the map's box is searched.
  const margin = land.side / zScale / 1000;
  // An overview's range may miss a summit, and a climbing ray may leave the box late.
  const [lowest, highest] = straight
    ? [min - margin, Math.max(max, water ?? max) + margin]
    : [-Infinity, Infinity];
  let near = 0, far = straight ? Infinity : FARTHEST;
  for (
    const [start, step, low, high] of [
      [eye.col, perCol, land.west, land.east],
      [eye.row, perRow, land.north, land.south],
      [eye.alt, perAlt, lowest, highest],
    ]
  ) {
    if (step === 0 && (start < low || start > high)) return null;
    if (step === 0) continue;
    const a = (low - start) / step, b = (high - start) / step;
    near = Math.max(near, Math.min(a, b));
    far = Math.min(far, Math.max(a, b));
  }
  if (!(near < far) || isUnder(near)) return null;

  const perStride = 0.5 / length(perCol, perRow);
  const next = (distance: number): number => {
    if (straight) return Math.min(distance + stride * perStride, far);
    const cell = land.terrainAt(pointAt(distance)).stride *
      Math.min(perStride, land.terrain.cellX * 4);
    return Math.min(distance + Math.max(cell, land.loaded ? distance * LEAST_STEP : 0), far);
  };
  let above = near, below = next(near);
  while (!isUnder(below)) {
    if (below === far) return null;
    above = below;
    below = next(below);
  }
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (above + below) / 2;
    if (isUnder(middle)) below = middle;
    else above = middle;
  }
  return pointAt(below);
}
