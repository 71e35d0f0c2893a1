/** Bayer's 4 × 4 ordered dither: the rank, 0 to 15, of pixel (x, y) is at `(y & 3) << 2 | x & 3`. */
export const BAYER: readonly number[] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
