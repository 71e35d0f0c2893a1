// Which pixels a triangle covers. Snapped coordinates count 256ths of a pixel, shifted so that
// pixel centres are the multiples of 256. A centre on a top or left edge is inside; one on a bottom
// or right edge is outside. So two triangles never both own the edge they share.

/** Up to this many pixels from the origin, the arithmetic below is exact in doubles. */
export const GUARD_BAND = 131072;

/** A screen coordinate within the guard band, snapped. */
export function snap(pixels: number): number {
  return Math.floor(pixels * 256 - 127.5) | 0;
}

/** The first row or column whose centres lie at or after a snapped coordinate. */
export function firstCentre(snapped: number): number {
  return snapped + 255 >> 8;
}

/**
 * The first column of `row` whose centre is on or right of the edge from (x, y) by (dx, dy), where
 * dy > 0. A span runs from this column of its left edge up to, not including, that of its right.
 */
export function edgeColumn(x: number, y: number, dx: number, dy: number, row: number): number {
  return Math.ceil((x * dy + (row * 256 - y) * dx) / (dy * 256)) | 0;
}

/** Twice the area of a snapped triangle: positive if it runs clockwise with y pointing down. */
export function doubleArea(
  x0: number,
  y0: number,
  x1: number,
  y1: number,
  x2: number,
  y2: number,
): number {
  return (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
}
