// Splits lines at their farthest points, as in Douglas–Peucker, so that they can be followed to any
// tolerance.

export interface Lines {
  /**
   * Four numbers for each point: its column and row, and then a stretch's split and how many cells
   * it strays from straight. A line's stretches start at its first point, each before its two parts.
   */
  readonly table: Float64Array;
  /** The first point of each line, and the one after the last. */
  readonly starts: Int32Array;
}

export const ROW = 1, SPLIT = 2, STRAY = 3;

/** Each of `parts` lists a line's columns and rows. */
export function linesOf(parts: readonly (readonly number[])[]): Lines {
  const starts = new Int32Array(parts.length + 1);
  parts.forEach((part, line) => starts[line + 1] = starts[line] + part.length / 2);
  const table = new Float64Array(4 * starts[parts.length]);
  function measure(node: number, first: number, last: number): void {
    if (last - first < 2) return;
    const x = table[4 * first], y = table[4 * first + ROW];
    const alongX = table[4 * last] - x, alongY = table[4 * last + ROW] - y;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-12);
    let most = 0, split = first + last >> 1;
    for (let at = first + 1; at < last; at++) {
      const dx = table[4 * at] - x, dy = table[4 * at + ROW] - y;
      const t = Math.min(Math.max((dx * alongX + dy * alongY) * perLength, 0), 1);
      const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
      if (square <= most) continue;
      most = square;
      split = at;
    }
    // A split near an end would let the tree grow as deep as the line is long.
    const margin = last - first >> 4;
    split = table[4 * node + SPLIT] = Math.min(Math.max(split, first + margin), last - margin);
    table[4 * node + STRAY] = Math.sqrt(most) * 1.0001;
    measure(node + 1, first, split);
    measure(node + split - first, split, last);
  }
  parts.forEach((part, line) => {
    const first = starts[line];
    part.forEach((value, at) => table[4 * (first + (at >> 1)) + (at & 1)] = value);
    measure(first, first, starts[line + 1] - 1);
  });
  return { table, starts };
}
