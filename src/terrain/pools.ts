import { sharedFloats } from "../core/memory.ts";
import { extentOf, type Terrain } from "./terrain.ts";

/** Numbers for each pool in a list: its height, then its bounds in ground units. */
export const POOL_FIELDS = 5;
export const LEVEL = 0, WEST = 1, NORTH = 2, EAST = 3, SOUTH = 4;

/** Visits each region of wet samples, joined along the edges of the mesh. */
function eachRegion(
  width: number,
  height: number,
  isWet: (at: number) => boolean,
  visit: (members: Int32Array) => void,
): void {
  const members = new Int32Array(width * height), seen = new Uint8Array(width * height);
  let count = 0;
  const join = (i: number, j: number): void => {
    const at = j * width + i;
    if (i < 0 || j < 0 || i >= width || j >= height || seen[at] === 1) return;
    seen[at] = 1;
    if (isWet(at)) members[count++] = at;
  };
  for (let first = 0; first < seen.length; first++, count = 0) {
    join(first % width, Math.floor(first / width));
    for (let next = 0; next < count; next++) {
      const i = members[next] % width, j = Math.floor(members[next] / width);
      join(i - 1, j);
      join(i + 1, j);
      join(i, j - 1);
      join(i, j + 1);
      join(i + 1, j - 1);
      join(i - 1, j + 1);
    }
    if (count > 0) visit(members.subarray(0, count));
  }
}

/**
 * Each sample's pool level, or NaN where it is dry. A pool is a connected region where `water`
 * exceeds `floor`, and it lies flat at the median of its `water`.
 */
export function findPools(
  width: number,
  height: number,
  floor: Float32Array,
  water: Float32Array,
): Float32Array {
  const pools = sharedFloats(width * height).fill(NaN);
  eachRegion(width, height, (at) => water[at] > floor[at], (members) => {
    const count = members.length;
    const levels = new Float32Array(count).map((_, n) => water[members[n]]).sort();
    const median = (levels[count - 1 >> 1] + levels[count >> 1]) / 2;
    for (const at of members) pools[at] = median;
  });
  return pools;
}

/** `POOL_FIELDS` numbers for each pool. Its bounds hold every cell that has a corner in it. */
export function listPools(terrain: Terrain, pools: Float32Array): Float32Array {
  const { width, height } = terrain, { dx, dy, sizeX, sizeY } = extentOf(terrain);
  const fields: number[] = [];
  eachRegion(width, height, (at) => !Number.isNaN(pools[at]), (members) => {
    let west = width, north = height, east = 0, south = 0;
    for (const at of members) {
      const i = at % width, j = (at - i) / width;
      west = Math.min(west, i);
      east = Math.max(east, i);
      north = Math.min(north, j);
      south = Math.max(south, j);
    }
    fields.push(pools[members[0]], Math.max(west - 1, 0) * dx, Math.max(north - 1, 0) * dy);
    fields.push(Math.min((east + 1) * dx, sizeX), Math.min((south + 1) * dy, sizeY));
  });
  const list = sharedFloats(fields.length);
  list.set(fields);
  return list;
}
