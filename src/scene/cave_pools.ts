import { sharedFloats } from "../math/memory.ts";

/**
 * Each sample's pool level, or NaN where it is dry. A pool is a region where `water` exceeds
 * `floor`, joined along the edges of the mesh, and it lies flat at the median of its `water`.
 */
export function findPools(
  width: number,
  height: number,
  floor: Float32Array,
  water: Float32Array,
): Float32Array {
  const pools = sharedFloats(width * height).fill(NaN);
  const members = new Int32Array(width * height);
  let count = 0;
  const join = (i: number, j: number): void => {
    const at = j * width + i;
    if (i < 0 || j < 0 || i >= width || j >= height) return;
    if (!(water[at] > floor[at]) || !Number.isNaN(pools[at])) return;
    pools[at] = water[at];
    members[count++] = at;
  };
  for (let first = 0; first < pools.length; first++) {
    count = 0;
    join(first % width, Math.floor(first / width));
    if (count === 0) continue;
    for (let next = 0; next < count; next++) {
      const i = members[next] % width, j = Math.floor(members[next] / width);
      join(i - 1, j);
      join(i + 1, j);
      join(i, j - 1);
      join(i, j + 1);
      join(i + 1, j - 1);
      join(i - 1, j + 1);
    }
    const pool = members.subarray(0, count);
    const levels = new Float32Array(count).map((_, n) => water[pool[n]]).sort();
    const median = (levels[count - 1 >> 1] + levels[count >> 1]) / 2;
    for (const at of pool) pools[at] = median;
  }
  return pools;
}
