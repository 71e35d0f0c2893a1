// The height of the ground between samples.
//
//   y1 ──── y4      x runs along the columns and z along the rows, from the cell's centre.
//   │     ╱ │       The drawn triangles meet on the diagonal from y4 to y2.
//   │   ╱   │
//   y2 ──── y3

import { clamp, length, lerp } from "../math/scalar.ts";
import type { GroundMethod } from "../options/start.ts";
import type { Terrain } from "./terrain.ts";

/** y1 (−,−), y2 (−x,+z), y3 (+,+) and y4 (+x,−z). */
export type Corners = readonly [number, number, number, number];

/** The height at offset (x, z) from the centre of a cell of half-width `s`. */
export function cellHeight(
  method: GroundMethod,
  [y1, y2, y3, y4]: Corners,
  s: number,
  x: number,
  z: number,
): number {
  const east = (x + s) / (2 * s);
  const south = (z + s) / (2 * s);
  switch (method) {
    case "bilinear":
      return lerp(lerp(y1, y2, south), lerp(y4, y3, south), east);
    case "mesh":
      return east + south <= 1
        ? y1 + (y4 - y1) * east + (y2 - y1) * south
        : y3 + (y2 - y3) * (1 - east) + (y4 - y3) * (1 - south);
    case "distance": {
      const r = s * Math.SQRT2;
      const weight = (dx: number, dz: number): number => (2 * r - length(dx, dz)) / (4 * r);
      return y1 * weight(x + s, z + s) + y2 * weight(x + s, z - s) +
        y3 * weight(x - s, z - s) + y4 * weight(x - s, z + s);
    }
    case "average":
      return (y1 + y2 + y3 + y4) / 4;
  }
}

/** A corner of the mesh, which lies between samples where the step is below 1. */
function vertexHeight(terrain: Terrain, surface: Float32Array, i: number, j: number): number {
  const i0 = Math.floor(i), j0 = Math.floor(j);
  const north = j0 * terrain.width, south = Math.ceil(j) * terrain.width;
  const i1 = Math.ceil(i);
  return lerp(
    lerp(surface[north + i0], surface[south + i0], j - j0),
    lerp(surface[north + i1], surface[south + i1], j - j0),
    i - i0,
  );
}

/** The first and last coordinate of the drawn cell that holds `at`. The last cell may be narrow. */
function cellSpan(at: number, step: number, samples: number): [number, number] {
  const first = Math.min(Math.floor(at / step), Math.ceil((samples - 1) / step) - 1) * step;
  return [first, Math.min(first + step, samples - 1)];
}

/**
 * The height of the ground, or of another `surface` of the terrain, at one of the file's cells,
 * within the cell that the terrain's step draws. Beyond the map it is that of the nearest edge;
 * in a cell that touches an open void, NaN. `distance` weighs heights above the lowest corner.
 */
export function groundHeight(
  terrain: Terrain,
  method: GroundMethod,
  col: number,
  row: number,
  surface: Float32Array = terrain.heights,
): number {
  const i = clamp((col - terrain.col0) / terrain.stride, 0, terrain.width - 1);
  const j = clamp((row - terrain.row0) / terrain.stride, 0, terrain.height - 1);
  const [west, east] = cellSpan(i, terrain.step, terrain.width);
  const [north, south] = cellSpan(j, terrain.step, terrain.height);
  const y1 = vertexHeight(terrain, surface, west, north);
  const y2 = vertexHeight(terrain, surface, west, south);
  const y3 = vertexHeight(terrain, surface, east, south);
  const y4 = vertexHeight(terrain, surface, east, north);
  const low = Math.min(y1, y2, y3, y4);
  const x = 2 * (i - west) / (east - west) - 1;
  const z = 2 * (j - north) / (south - north) - 1;
  return low + cellHeight(method, [y1 - low, y2 - low, y3 - low, y4 - low], 1, x, z);
}
