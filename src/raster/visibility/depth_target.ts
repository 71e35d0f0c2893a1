/** Occlusion is tested in squares of this many pixels a side. */
const SQUARE_BITS = 3;
const SQUARE = 1 << SQUARE_BITS;

const WORD = new Float64Array(1), FOUR_TAGS = new Int32Array(WORD.buffer);

/**
 * Depth and stencil for a column of a frame: pixels `left ≤ x < right`, rows `0 ≤ y < height`.
 * Depth is 1/w, so greater is nearer and 0 is empty. Pixel (x, y) is at `y·pitch + x − left`.
 */
export class DepthTarget {
  depth: Float32Array = new Float32Array(0);
  stencil: Uint16Array = new Uint16Array(0);
  /** The stencil, four pixels at a time. No tag is so high as to make one of these NaN. */
  stencilWords: Float64Array = new Float64Array(0);
  left: number = 0;
  right: number = 0;
  /** Only rows `top ≤ y < bottom` are cleared and drawn. */
  top: number = 0;
  bottom: number = 0;
  /** A multiple of 8. */
  pitch: number = 0;
  /** For each square, a depth that none of its pixels is farther than; 0 until it is found full. */
  #farthest: Float32Array = new Float32Array(0);

  /** Takes a new window and empties it. */
  reset(left: number, right: number, top: number, bottom: number): void {
    const pitch = right - left + SQUARE - 1 & -SQUARE;
    const length = pitch * (bottom + SQUARE);
    if (this.depth.length < length) {
      // With room to spare, since a thread's column changes width from frame to frame.
      const room = length + (length >> 2) & -4;
      this.depth = new Float32Array(room);
      this.stencil = new Uint16Array(room);
      this.stencilWords = new Float64Array(this.stencil.buffer);
      this.#farthest = new Float32Array(room >> 2 * SQUARE_BITS);
    }
    this.left = left;
    this.right = right;
    this.top = top;
    this.bottom = bottom;
    this.pitch = pitch;
    this.depth.fill(0, top * pitch, bottom * pitch);
    this.stencil.fill(0, top * pitch, bottom * pitch);
    this.#farthest.fill(0);
  }

  /**
   * Brings rows `from ≤ y < to` into the cache. A shader would wait for each of their cache lines in
   * turn, and in this short loop the waits overlap.
   */
  prefetch(from: number, to: number): void {
    const { depth, stencil, pitch } = this, end = Math.min(to, this.bottom) * pitch | 0;
    let sum = 0, tags = 0;
    for (let at = from * pitch | 0; at < end; at = at + 32 | 0) {
      sum += depth[at] + depth[at + 16 | 0];
      tags |= stencil[at];
    }
    // Or the compiler would drop the loop.
    WORD[0] = sum + tags;
  }

  /** The index just past the run of equal stencil values that starts at `from`, up to `end`. */
  runEnd(from: number, end: number): number {
    const { stencil, stencilWords } = this;
    const tag = stencil[from];
    let at = from + 1;
    while (at < end && (at & 3) !== 0 && stencil[at] === tag) at++;
    if ((at & 3) === 0) {
      FOUR_TAGS[0] = FOUR_TAGS[1] = Math.imul(tag, 0x00010001);
      const word = WORD[0];
      while (at + 4 <= end && stencilWords[at >> 2] === word) at += 4;
    }
    while (at < end && stencil[at] === tag) at++;
    return at;
  }

  /** Whether nothing of depth `nearest` or less could be drawn in x0 ≤ x < x1, y0 ≤ y < y1. */
  hides(x0: number, y0: number, x1: number, y1: number, nearest: number): boolean {
    const { depth, pitch, left } = this;
    const farthest = this.#farthest;
    x0 = Math.max(x0, left) - left;
    x1 = Math.min(x1, this.right) - left;
    y0 = Math.max(y0, this.top);
    y1 = Math.min(y1, this.bottom);
    if (x0 >= x1 || y0 >= y1) return true;
    if (depth[y0 * pitch + x0] <= nearest || depth[y0 * pitch + x1 - 1] <= nearest) return false;
    for (let squareY = y0 & -SQUARE; squareY < y1; squareY += SQUARE) {
      let square = (squareY >> SQUARE_BITS) * (pitch >> SQUARE_BITS) + (x0 >> SQUARE_BITS);
      for (let squareX = x0 & -SQUARE; squareX < x1; squareX += SQUARE, square++) {
        if (farthest[square] === 0) this.#measure(square, squareX, squareY);
        if (farthest[square] > nearest) continue;
        const from = Math.max(x0, squareX), to = Math.min(x1, squareX + SQUARE);
        for (let y = Math.max(y0, squareY), end = Math.min(y1, squareY + SQUARE); y < end; y++) {
          for (let x = from; x < to; x++) if (depth[y * pitch + x] <= nearest) return false;
        }
      }
    }
    return true;
  }

  #measure(square: number, squareX: number, squareY: number): void {
    const { depth, pitch } = this;
    const across = Math.min(SQUARE, this.right - this.left - squareX);
    let least = Infinity;
    for (
      let y = Math.max(squareY, this.top), end = Math.min(squareY + SQUARE, this.bottom);
      y < end;
      y++
    ) {
      for (let at = y * pitch + squareX, stop = at + across; at < stop; at++) {
        if (depth[at] < least) least = depth[at];
      }
      if (least === 0) return;
    }
    this.#farthest[square] = least;
  }
}
