import { length } from "../../math/scalar.ts";
import { heightsUnder, type ShadeGrid } from "../light/shade_grid.ts";
import { extentOf, type Terrain } from "../../terrain/terrain.ts";

const DIRECTIONS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/** In grid points. */
const DISTANCES = [1, 3, 8, 20, 48];

/** Sets how much of the sky the rows `from ≤ y < to` of `grid` see, from eight horizons. */
export function measureOpenness(
  terrain: Terrain,
  grid: ShadeGrid,
  from: number,
  to: number,
  distances: readonly number[] = DISTANCES,
): void {
  const { width, height, gap, values } = grid;
  const { dx, dy } = extentOf(terrain);
  const horizon = new Float64Array(width), rows = new Map<number, Float32Array>();
  const heightsOf = (y: number): Float32Array => {
    let row = rows.get(y);
    if (row) return row;
    rows.set(y, row = new Float32Array(width));
    heightsUnder(terrain, gap, y, false, row);
    return row;
  };
  for (let y = from; y < to; y++) {
    const own = heightsOf(y);
    values.fill(1, y * width, (y + 1) * width);
    for (const [east, south] of DIRECTIONS) {
      horizon.fill(0);
      for (const distance of distances) {
        const row = y + south * distance, shift = east * distance;
        if (row < 0 || row >= height) break;
        const perHeight = terrain.zScale / (length(east * dx, south * dy) * gap * distance);
        raiseHorizon(horizon, own, heightsOf(row), shift, perHeight);
      }
      hideSky(values.subarray(y * width), horizon);
    }
  }
}

/** Raises each slope in `horizon` to that from a row's ground to another's, `shift` points along. */
function raiseHorizon(
  horizon: Float64Array,
  own: Float32Array,
  other: Float32Array,
  shift: number,
  perHeight: number,
): void {
  for (let x = Math.max(0, 0 - shift), end = own.length - Math.max(0, shift); x < end; x++) {
    const slope = (other[x + shift] - own[x]) * perHeight;
    if (slope > horizon[x]) horizon[x] = slope;
  }
}

function hideSky(open: Float32Array, horizon: Float64Array): void {
  for (let x = 0; x < horizon.length; x++) {
    open[x] -= horizon[x] / Math.sqrt(1 + horizon[x] * horizon[x]) / DIRECTIONS.length;
  }
}
