import { cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { length } from "../../math/scalar.ts";
import { bilinear } from "../terrain.ts";
import { type Cell, nearestSample, type Surroundings } from "./surroundings.ts";
import { groundUnder } from "./viewshed.ts";

/**
 * Whether the sun's centre stands above the horizon and above all of the map's ground, seen from a
 * cell; null where that has no ground. The azimuth is from the grid's north.
 */
export function isSunlit(
  ground: Surroundings,
  cell: Cell,
  [azimuth, elevation]: readonly [number, number],
  curvature: number,
): boolean | null {
  const start = groundUnder(ground, cell);
  if (Number.isNaN(start)) return null;
  if (elevation <= 0) return false;
  const [finest] = ground, [fromI, fromJ] = nearestSample(finest, cell)!, rise = tanDeg(elevation);
  const fromCol = finest.col0 + fromI * finest.stride,
    fromRow = finest.row0 + fromJ * finest.stride;
  const perCol = sinDeg(azimuth) / finest.cellX, perRow = -cosDeg(azimuth) / finest.cellY;
  let distance = 0;
  for (const { heights, width, height, col0, row0, stride, zScale, exaggeration } of ground) {
    for (const step = stride / 2 / length(perCol, perRow);; distance += step) {
      const away = distance + step;
      const i = (fromCol + away * perCol - col0) / stride;
      const j = (fromRow + away * perRow - row0) / stride;
      if (i < 0 || j < 0 || i > width - 1 || j > height - 1) break;
      const z = bilinear(heights, width, height, i, j) * zScale / exaggeration;
      if (z - curvature * away * away > start + away * rise) return false;
    }
  }
  return true;
}
