// A mesh of few triangles that is within a height error of every sample, by greedy insertion: each
// triangle that strays too far gets its worst sample as a vertex, and edges are flipped to keep the
// mesh a Delaunay one. Sweeps with a falling tolerance take the place of a priority queue.
import { InputError } from "../../core/errors.ts";
import { rangeOf } from "../statistics.ts";

export interface Triangulation {
  /** The index of each vertex's sample, in the samples' order. */
  readonly samples: Int32Array;
  /** Three vertices to a triangle, anticlockwise from above. */
  readonly indices: Uint32Array;
}

const MOST_TRIANGLES = 20_000_000;
/** Voids lie so far down that no triangle can span their rims. Those that reach them are dropped. */
const ABYSS = Math.fround(-1e36);
/** A point is its row and column in one number. */
const ROW = 16, COLUMN = 0xffff;
const UNMEASURED = -1, NO_EDGE = -1;

/** Twice a triangle's area; above 0 if it is anticlockwise from above, where rows run south. */
function area(a: number, b: number, c: number): number {
  const x = a & COLUMN, y = a >> ROW;
  return ((b >> ROW) - y) * ((c & COLUMN) - x) - ((b & COLUMN) - x) * ((c >> ROW) - y);
}

function isInCircle(a: number, b: number, c: number, point: number): boolean {
  const x = point & COLUMN, y = point >> ROW;
  const ax = (a & COLUMN) - x, bx = (b & COLUMN) - x, cx = (c & COLUMN) - x;
  const ay = (a >> ROW) - y, by = (b >> ROW) - y, cy = (c >> ROW) - y;
  return (ax * ax + ay * ay) * (by * cx - bx * cy) + (bx * bx + by * by) * (cy * ax - cx * ay) +
      (cx * cx + cy * cy) * (ay * bx - ax * by) > 0;
}

/** Triangle t has the edges 3t to 3t + 2, and each runs from its own corner to the next. */
const next = (edge: number): number => edge % 3 === 2 ? edge - 2 : edge + 1;

class Refinement {
  readonly #heights: Float32Array;
  readonly #width: number;
  readonly corners: Int32Array;
  /** The same edge in the neighbouring triangle. */
  readonly #twins: Int32Array;
  /** Each triangle's greatest error, and the point where it is. */
  readonly #errors: Float32Array;
  readonly #worst: Int32Array;
  count: number = 2;

  constructor(heights: Float32Array, width: number) {
    const most = Math.min(2 * heights.length, MOST_TRIANGLES) + 2;
    this.#heights = heights;
    this.#width = width;
    this.corners = new Int32Array(3 * most);
    this.#twins = new Int32Array(3 * most).fill(NO_EDGE, 0, 6);
    this.#errors = new Float32Array(most);
    this.#worst = new Int32Array(most);
    const east = width - 1, south = heights.length / width - 1 << ROW;
    this.#set(0, east, south, south | east, NO_EDGE);
    this.#set(1, south, east, 0, 0);
  }

  #join(edge: number, twin: number): void {
    this.#twins[edge] = twin;
    if (twin !== NO_EDGE) this.#twins[twin] = edge;
  }

  /** Makes t the triangle (a, b, c), with `twin` across its first edge. */
  #set(t: number, a: number, b: number, c: number, twin: number): void {
    this.corners[3 * t] = a;
    this.corners[3 * t + 1] = b;
    this.corners[3 * t + 2] = c;
    this.#errors[t] = UNMEASURED;
    this.#join(3 * t, twin);
  }

  #measure(t: number): void {
    const heights = this.#heights, width = this.#width;
    const a = this.corners[3 * t], b = this.corners[3 * t + 1], c = this.corners[3 * t + 2];
    const whole = area(a, b, c);
    this.#errors[t] = 0;
    // The smallest triangles hold no sample but their corners.
    if (whole === 1) return;
    const ax = a & COLUMN, bx = b & COLUMN, cx = c & COLUMN;
    const ay = a >> ROW, by = b >> ROW, cy = c >> ROW, base = heights[ay * width + ax];
    const atB = heights[by * width + bx], atC = heights[cy * width + cx];
    const toB = (atB - base) / whole, toC = (atC - base) / whole;
    const dropped = Math.min(base, atB, atC) === ABYSS;
    const left = Math.min(ax, bx, cx), right = Math.max(ax, bx, cx);
    const stepB = ay - cy, stepC = by - ay;
    let greatest = 0, worst = 0;
    for (let y = Math.min(ay, by, cy), last = Math.max(ay, by, cy); y <= last; y++) {
      // The weights of b and c, out of `whole`.
      let ofB = area(c, a, y << ROW | left), ofC = area(a, b, y << ROW | left), inside = false;
      for (let x = left; x <= right; x++, ofB += stepB, ofC += stepC) {
        if ((ofB | ofC | whole - ofB - ofC) < 0) {
          if (inside) break;
          continue;
        }
        inside = true;
        const here = heights[y * width + x];
        let error = Math.abs(base + toB * ofB + toC * ofC - here);
        // Even along its edges, a triangle that will be dropped must hold no ground.
        if (dropped && here !== ABYSS) error -= ABYSS;
        if (error <= greatest || ofB === whole || ofC === whole || ofB + ofC === 0) continue;
        greatest = error;
        worst = y << ROW | x;
      }
    }
    this.#errors[t] = greatest;
    this.#worst[t] = worst;
  }

  /** Flips the first edge of t, whose last corner is new, and so on outwards, where that is due. */
  #legalise(t: number): void {
    const { corners } = this, twins = this.#twins, twin = twins[3 * t];
    if (twin === NO_EDGE) return;
    const a = corners[3 * t], b = corners[3 * t + 1], point = corners[3 * t + 2];
    const toFar = next(twin), fromFar = next(toFar), far = corners[fromFar];
    if (!isInCircle(a, b, point, far)) return;
    const other = twin / 3 | 0, beyond = twins[fromFar], besideB = twins[3 * t + 1];
    this.#set(t, a, far, point, twins[toFar]);
    this.#set(other, far, b, point, beyond);
    this.#join(3 * other + 1, besideB);
    this.#join(3 * other + 2, 3 * t + 1);
    this.#legalise(t);
    this.#legalise(other);
  }

  /** The corners, outer twins and triangles of the fan around a new point. */
  readonly #fan: Int32Array = new Int32Array(15);

  /** Replaces t, and its neighbour if the point is on their edge, by a fan around the point. */
  #insert(t: number, point: number): void {
    const { corners } = this, twins = this.#twins, fan = this.#fan;
    let edge = 3 * t;
    while (edge < 3 * t + 3 && area(corners[edge], corners[next(edge)], point) !== 0) edge++;
    const onEdge = edge < 3 * t + 3, twin = onEdge ? twins[edge] : NO_EDGE;
    const size = !onEdge ? 3 : twin === NO_EDGE ? 2 : 4;
    if (!onEdge) edge--;
    for (let n = 0; n < size; n++) {
      edge = next(onEdge && n === 2 ? twin : edge);
      fan[n] = corners[edge];
      fan[5 + n] = twins[edge];
      fan[10 + n] = n === 0 ? t : onEdge && n === 2 ? twin / 3 | 0 : this.count++;
    }
    fan[size] = corners[next(edge)];
    for (let n = 0; n < size; n++) this.#set(fan[10 + n], fan[n], fan[n + 1], point, fan[5 + n]);
    for (let n = 1; n < size; n++) this.#join(3 * fan[9 + n] + 1, 3 * fan[10 + n] + 2);
    const last = 3 * fan[9 + size] + 1;
    if (size === 2) twins[last] = twins[3 * t + 2] = NO_EDGE;
    else this.#join(last, 3 * t + 2);
    for (let n = 0; n < size; n++) this.#legalise(fan[10 + n]);
  }

  /** Returns whether any triangle strayed by more than `tolerance`. */
  sweep(tolerance: number): boolean {
    const before = this.count;
    for (let t = 0; t < before; t++) {
      if (this.#errors[t] === UNMEASURED) this.#measure(t);
      if (this.#errors[t] > tolerance) this.#insert(t, this.#worst[t]);
      if (this.count <= MOST_TRIANGLES) continue;
      throw new InputError(
        `the mesh needs more than the limit of ${MOST_TRIANGLES / 1e6} million triangles. ` +
          "Raise --max-error, or export a smaller part.",
      );
    }
    return this.count > before;
  }
}

/** Numbers the points that are used, without the triangles that reach a void. */
function collect(corners: Int32Array, heights: Float32Array, width: number): Triangulation {
  const indices = new Uint32Array(corners.buffer), numbers = new Int32Array(heights.length);
  let length = 0, count = 0;
  for (let at = 0; at < corners.length; at++) {
    const sample = (corners[at] >> ROW) * width + (corners[at] & COLUMN);
    indices[length++] = sample;
    if (!Number.isNaN(heights[sample])) continue;
    length -= at % 3 + 1;
    at += 2 - at % 3;
  }
  for (let at = 0; at < length; at++) numbers[indices[at]] = 1;
  const samples = new Int32Array(numbers.reduce((sum, used) => sum + used));
  for (let at = 0; at < numbers.length; at++) {
    if (numbers[at] === 1) samples[numbers[at] = count++] = at;
  }
  for (let at = 0; at < length; at++) indices[at] = numbers[indices[at]];
  return { samples, indices: indices.subarray(0, length) };
}

/** `heights` are at least 2 × 2, `width` to a row. Voids are left as holes. */
export function triangulate(heights: Float32Array, width: number, maxError: number): Triangulation {
  const [low, high] = rangeOf(heights);
  const mesh = new Refinement(heights.map((h) => h === h ? h : ABYSS), width);
  // Less than this is the rounding of the arithmetic.
  const least = Math.max(maxError, Math.max(high, -low) * 1e-12);
  for (let tolerance = high - low; tolerance > Math.max(least, (high - low) / 1e5);) {
    mesh.sweep(tolerance);
    tolerance *= 0.85;
  }
  while (mesh.sweep(least));
  return collect(mesh.corners.subarray(0, 3 * mesh.count), heights, width);
}
