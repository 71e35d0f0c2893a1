/** A triangle gains at most one vertex from each plane that cuts it. */
const MOST_VERTICES = 16;

/**
 * Cuts a convex polygon by planes, before the perspective divide. A vertex is `stride` numbers:
 * four that planes test (such as x, y, z, w), then attributes. Fill `vertices`, set `count`, `cut`.
 */
export class Clipper {
  readonly stride: number;
  vertices: Float64Array;
  count: number = 0;
  #spare: Float64Array;
  readonly #distances: Float64Array = new Float64Array(MOST_VERTICES);

  constructor(stride: number) {
    this.stride = stride;
    this.vertices = new Float64Array(MOST_VERTICES * stride);
    this.#spare = new Float64Array(MOST_VERTICES * stride);
  }

  /** Keeps the part where a·v[0] + b·v[1] + c·v[2] + d·v[3] + e ≥ 0. NaN keeps nothing. */
  cut(a: number, b: number, c: number, d: number, e: number): void {
    const { stride, count, vertices: from } = this;
    const distances = this.#distances;
    let inside = 0;
    for (let i = 0, at = 0; i < count; i++, at += stride) {
      const distance = a * from[at] + b * from[at + 1] + c * from[at + 2] + d * from[at + 3] + e;
      if (distance - distance !== 0) {
        this.count = 0;
        return;
      }
      distances[i] = distance;
      if (distance >= 0) inside++;
    }
    if (inside === count) return;

    const to = this.#spare;
    let kept = 0;
    for (let i = 0; i < count && kept < MOST_VERTICES - 1; i++) {
      const next = i + 1 === count ? 0 : i + 1;
      const here = distances[i] >= 0;
      if (here) {
        for (let k = 0; k < stride; k++) to[kept * stride + k] = from[i * stride + k];
        kept++;
      }
      if (here === distances[next] >= 0) continue;
      // Always from the inside out, so that both owners of an edge get the same point.
      const inner = here ? i : next;
      const outer = here ? next : i;
      const share = distances[inner] / (distances[inner] - distances[outer]);
      for (let k = 0; k < stride; k++) {
        const start = from[inner * stride + k];
        to[kept * stride + k] = start + (from[outer * stride + k] - start) * share;
      }
      kept++;
    }
    this.#spare = from;
    this.vertices = to;
    this.count = kept;
  }
}
