import { sharedFloats } from "../core/memory.ts";

/** A void is filled if it holds at most this share of the map, or less where it meets the edge. */
const INNER_SHARE = 0.01, EDGE_SHARE = 0.0005;

/** Heights with their small voids filled smoothly. Returns `values` itself if there are none. */
export function fillSmallVoids(values: Float32Array, width: number, height: number): Float32Array {
  let result = values;
  let seen: Uint8Array | undefined;
  for (let at = 0; at < values.length; at++) {
    if (!Number.isNaN(values[at]) || seen?.[at]) continue;
    seen ??= new Uint8Array(values.length);
    const cells = smallVoidAt(at, values, seen, width, height);
    if (cells === null) continue;
    if (result === values) (result = sharedFloats(values.length)).set(values);
    fill(cells, result, width);
  }
  return result;
}

/** Marks the void that holds `start` as seen, and returns its cells if it is small. */
function smallVoidAt(
  start: number,
  values: Float32Array,
  seen: Uint8Array,
  width: number,
  height: number,
): number[] | null {
  const most = Math.max(4, values.length * INNER_SHARE);
  const cells: number[] = [];
  let atEdge = false;
  let front = [start], next: number[] = [];
  const visit = (at: number): void => {
    if (seen[at] || !Number.isNaN(values[at])) return;
    seen[at] = 1;
    next.push(at);
  };
  seen[start] = 1;
  for (; front.length > 0; front = next, next = []) {
    for (const at of front) {
      if (cells.length <= most) cells.push(at);
      const i = at % width, j = (at - i) / width;
      atEdge ||= i === 0 || j === 0 || i === width - 1 || j === height - 1;
      if (i > 0) visit(at - 1);
      if (i < width - 1) visit(at + 1);
      if (j > 0) visit(at - width);
      if (j < height - 1) visit(at + width);
    }
  }
  const limit = atEdge ? Math.max(1, values.length * EDGE_SHARE) : most;
  return cells.length <= limit && cells.length < values.length ? cells : null;
}

/** The mean of a cell's known neighbours, or NaN. */
function neighbourMean(heights: Float32Array, width: number, at: number): number {
  const i = at % width;
  let sum = 0, count = 0;
  for (let side = 0; side < 4; side++) {
    if ((side === 0 && i === 0) || (side === 1 && i === width - 1)) continue;
    const other = at + (side & 1 ? 1 : -1) * (side < 2 ? 1 : width);
    if (other < 0 || other >= heights.length || Number.isNaN(heights[other])) continue;
    sum += heights[other];
    count++;
  }
  return sum / count;
}

/** Grows the rim inwards ring by ring, then relaxes the patch like a soap film. */
function fill(cells: number[], heights: Float32Array, width: number): void {
  let rings = 0;
  for (let open = cells; open.length > 0; rings++) {
    const means = open.map((at) => neighbourMean(heights, width, at));
    open.forEach((at, k) => heights[at] = means[k]);
    open = open.filter((at) => Number.isNaN(heights[at]));
  }
  for (let round = Math.min(40, rings * 4); round > 0; round--) {
    for (const at of cells) heights[at] = neighbourMean(heights, width, at);
  }
}
