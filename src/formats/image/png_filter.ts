/** Of the bytes to the left, above and above left, the nearest to left + up − corner. */
export function paeth(left: number, up: number, corner: number): number {
  const offLeft = Math.abs(up - corner);
  const offUp = Math.abs(left - corner);
  const offCorner = Math.abs(left + up - 2 * corner);
  // Masks in place of branches, which noisy heights would mispredict half the time.
  const other = up ^ (up ^ corner) & (offCorner - offUp) >> 31;
  return left ^ (left ^ other) & ((offUp - offLeft) | (offCorner - offLeft)) >> 31;
}

/** Undoes Paeth's filter in one byte of every pixel, whose neighbours so stay in registers. */
function undoPaeth(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let i = first, left = 0, corner = 0; i < row.length; i += step) {
    const up = above[i];
    row[i] = left = row[i] + paeth(left, up, corner) & 255;
    corner = up;
  }
}

/** Undoes a row's filter in place; false if there is no such filter. `step` is a pixel's bytes. */
export function unfilter(
  filter: number,
  row: Uint8Array,
  above: Uint8Array,
  step: number,
): boolean {
  const length = row.length;
  if (filter === 1) {
    for (let i = step; i < length; i++) row[i] += row[i - step];
  } else if (filter === 2) {
    for (let i = 0; i < length; i++) row[i] += above[i];
  } else if (filter === 3) {
    for (let i = 0; i < step; i++) row[i] += above[i] >> 1;
    for (let i = step; i < length; i++) row[i] += row[i - step] + above[i] >> 1;
  } else if (filter === 4) {
    for (let first = 0; first < step; first++) undoPaeth(row, above, first, step);
  }
  return filter <= 4;
}
