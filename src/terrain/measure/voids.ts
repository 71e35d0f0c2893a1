import { sharedBytes, sharedFloats } from "../../core/memory.ts";
import { cellCount, tallyOf } from "../statistics.ts";

/** A void is small if it holds at most this share of the map, or less where it meets the edge. */
const INNER_SHARE = 0.01, EDGE_SHARE = 0.0005;
/** A filled void is smoothed this many times, or as often as this many updates of a cell allow. */
const MOST_ROUNDS = 40, MOST_UPDATES = 2e7;

/** Heights, and a 1 for each of them that was filled in. */
export interface Filled {
  readonly heights: Float32Array;
  readonly filled?: Uint8Array;
}

/**
 * Fills all voids, none, or by default the small ones, and says so in `notes`. `values` must have
 * some height, and is left as it is.
 */
export function fillVoids(
  values: Float32Array,
  width: number,
  choice: "fill" | "open" | undefined,
  notes: string[],
): Filled {
  if (choice === "open") return { heights: values };
  const { voids } = tallyOf(values);
  if (voids === 0) return { heights: values };

  const seen = new Uint8Array(values.length), queue = new Int32Array(voids);
  let heights = values, filled: Uint8Array | undefined, count = 0;
  for (let at = 0, left = voids; left > 0;) {
    at = nextVoid(values, seen, at);
    const cells = voidAt(at, values, width, seen, queue);
    left -= cells.length;
    if (choice !== "fill" && !isSmall(cells, width, values.length)) continue;
    if (filled === undefined) {
      (heights = sharedFloats(values.length)).set(values);
      filled = sharedBytes(values.length);
    }
    fill(cells, heights, width, filled);
    count += cells.length;
  }
  if (count > 0) {
    const rest = count < voids ? `, and --voids fill closes the other ${voids - count}` : "";
    notes.push(
      `Heights are made up for ${cellCount(count)} with no data; --voids open leaves holes${rest}.`,
    );
  }
  return { heights, filled };
}

/** The first void from `at` on that hasn't been seen. There must be one. */
function nextVoid(values: Float32Array, seen: Uint8Array, at: number): number {
  while (values[at] === values[at] || seen[at] === 1) at++;
  return at;
}

/** The index of a cell's neighbour on one of its four sides; −1 beyond the map's edge. */
function neighbour(at: number, side: number, width: number, length: number): number {
  if (side === 0) return at % width === 0 ? -1 : at - 1;
  if (side === 1) return at % width === width - 1 ? -1 : at + 1;
  const other = side === 2 ? at - width : at + width;
  return other >= 0 && other < length ? other : -1;
}

/** Marks the void that holds `start` as seen, and returns its cells as a part of `queue`. */
function voidAt(
  start: number,
  values: Float32Array,
  width: number,
  seen: Uint8Array,
  queue: Int32Array,
): Int32Array {
  let count = 0;
  seen[queue[count++] = start] = 1;
  for (let next = 0; next < count; next++) {
    for (let side = 0; side < 4; side++) {
      const other = neighbour(queue[next], side, width, values.length);
      if (other < 0 || seen[other] === 1 || values[other] === values[other]) continue;
      seen[queue[count++] = other] = 1;
    }
  }
  return queue.subarray(0, count);
}

function isSmall(cells: Int32Array, width: number, length: number): boolean {
  if (cells.length > Math.max(4, length * INNER_SHARE)) return false;
  const atEdge = (at: number): boolean =>
    at < width || at >= length - width || at % width === 0 || at % width === width - 1;
  return cells.length <= Math.max(1, length * EDGE_SHARE) || !cells.some(atEdge);
}

/** The mean of a cell's known neighbours, or NaN. */
function neighbourMean(heights: Float32Array, width: number, at: number): number {
  let sum = 0, count = 0;
  for (let side = 0; side < 4; side++) {
    const other = neighbour(at, side, width, heights.length);
    if (other < 0 || Number.isNaN(heights[other])) continue;
    sum += heights[other];
    count++;
  }
  return sum / count;
}

/** Grows the rim inwards ring by ring, then relaxes the patch like a soap film. */
function fill(cells: Int32Array, heights: Float32Array, width: number, filled: Uint8Array): void {
  const meanAt = (at: number): number => neighbourMean(heights, width, at);
  let ring: number[] = [], rings = 0;
  for (const at of cells) {
    if (Number.isNaN(meanAt(at))) continue;
    filled[at] = 1;
    ring.push(at);
  }
  for (; ring.length > 0; rings++) {
    const means = ring.map(meanAt), inner: number[] = [];
    ring.forEach((at: number, k: number): void => {
      heights[at] = means[k];
      for (let side = 0; side < 4; side++) {
        const other = neighbour(at, side, width, heights.length);
        if (other < 0 || filled[other] === 1 || !Number.isNaN(heights[other])) continue;
        filled[other] = 1;
        inner.push(other);
      }
    });
    ring = inner;
  }
  const rounds = Math.min(MOST_ROUNDS, rings * 4, Math.ceil(MOST_UPDATES / cells.length));
  for (let round = 0; round < rounds; round++) {
    for (const at of cells) heights[at] = meanAt(at);
  }
}
