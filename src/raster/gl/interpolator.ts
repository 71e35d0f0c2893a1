import { indexIn, NO_NAMES, type VertexLayout } from "./attributes.ts";
import type { Run } from "./run.ts";
import type { PolygonOffset } from "./state.ts";

// A vertex on screen is x and y in pixels, then what varies linearly there: depth, 1/w, and each
// attribute over w.
export const SCREEN_X = 0, SCREEN_Y = 1, FIRST_VARYING = 2;
export const DEPTH = 0, INVERSE_W = 1, FIRST_ATTRIBUTE = 2;

/** A unit of polygon offset: enough to change any 32-bit float up to 1, and what llvmpipe takes. */
const DEPTH_STEP = 1 / 0x800000;

/** The names of a run's attributes. */
export function layoutOf(run: Run): VertexLayout {
  return run instanceof Interpolator ? run.layout : NO_NAMES;
}

/**
 * The planes of one triangle or line, and the run that a shader sees of them. A value is worked
 * out from its pixel's place, never stepped, so it is the same wherever a run starts.
 */
export class Interpolator implements Run {
  x: number = 0;
  y: number = 0;
  length: number = 0;
  primitive: number = 0;
  front: boolean = true;
  readonly colors: Uint8ClampedArray;
  readonly discarded: Uint8Array;
  readonly layout: VertexLayout;
  /** Whether `set` has been called without a whole colour. */
  misused: boolean = false;

  readonly #words: Int32Array;
  readonly #atOrigin: Float64Array;
  readonly #perX: Float64Array;
  readonly #perY: Float64Array;
  readonly #atRow: Float64Array;
  readonly #distances: Float64Array;
  /** The first vertex, less half a pixel, so that whole numbers stand for pixel centres. */
  #originX: number = 0;
  #originY: number = 0;
  /** Whether depth may have been offset out of its range, 0 to 1. */
  #clampsDepth: boolean = false;

  constructor(attributes: number, longestRun: number, layout: VertexLayout) {
    this.layout = layout;
    const varyings = FIRST_ATTRIBUTE + attributes;
    this.#atOrigin = new Float64Array(varyings);
    this.#perX = new Float64Array(varyings);
    this.#perY = new Float64Array(varyings);
    this.#atRow = new Float64Array(varyings);
    this.#distances = new Float64Array(longestRun);
    this.#words = new Int32Array(longestRun);
    this.colors = new Uint8ClampedArray(this.#words.buffer);
    this.discarded = new Uint8Array(longestRun);
  }

  /** Fits the planes to the screen vertices at offsets `a`, `b` and `c`, which enclose some area. */
  fitTriangle(screen: Float64Array, a: number, b: number, c: number): void {
    const x = screen[a + SCREEN_X], y = screen[a + SCREEN_Y];
    const abX = screen[b + SCREEN_X] - x, abY = screen[b + SCREEN_Y] - y;
    const acX = screen[c + SCREEN_X] - x, acY = screen[c + SCREEN_Y] - y;
    const scale = 1 / (abX * acY - acX * abY);
    this.#originX = x - 0.5;
    this.#originY = y - 0.5;
    for (let k = 0, at = FIRST_VARYING; k < this.#atOrigin.length; k++, at++) {
      const value = screen[a + at], ab = screen[b + at] - value, ac = screen[c + at] - value;
      this.#atOrigin[k] = value;
      this.#perX[k] = (ab * acY - ac * abY) * scale;
      this.#perY[k] = (ac * abX - ab * acX) * scale;
    }
  }

  /** Moves the fitted triangle's depth away from the eye, as `glPolygonOffset` does. */
  offsetDepth({ factor = 0, units = 0 }: PolygonOffset, reciprocal: boolean): void {
    const slope = factor * Math.max(Math.abs(this.#perX[DEPTH]), Math.abs(this.#perY[DEPTH]));
    if (reciprocal) {
      // 1/w falls with distance, and its steps are in proportion to it.
      const scale = 1 - units * DEPTH_STEP;
      this.#atOrigin[DEPTH] = this.#atOrigin[DEPTH] * scale - slope;
      this.#perX[DEPTH] *= scale;
      this.#perY[DEPTH] *= scale;
    } else this.#atOrigin[DEPTH] += slope + units * DEPTH_STEP;
    this.#clampsDepth = !reciprocal;
  }

  /** Fits the planes to a line, varying along the axis `SCREEN_X` or `SCREEN_Y` only. */
  fitLine(screen: Float64Array, a: number, b: number, axis: number): void {
    const extent = screen[b + axis] - screen[a + axis];
    this.#originX = screen[a + SCREEN_X] - 0.5;
    this.#originY = screen[a + SCREEN_Y] - 0.5;
    for (let k = 0, at = FIRST_VARYING; k < this.#atOrigin.length; k++, at++) {
      const slope = (screen[b + at] - screen[a + at]) / extent;
      this.#atOrigin[k] = screen[a + at];
      this.#perX[k] = axis === SCREEN_X ? slope : 0;
      this.#perY[k] = axis === SCREEN_Y ? slope : 0;
    }
  }

  startRow(y: number): void {
    const down = y - this.#originY;
    this.y = y;
    for (let k = 0; k < this.#atRow.length; k++) {
      this.#atRow[k] = this.#atOrigin[k] + this.#perY[k] * down;
    }
  }

  /** Fills `depths[from]` up to `depths[to]` for those columns of the current row. */
  fillDepths(depths: Float32Array, from: number, to: number): void {
    const atRow = this.#atRow[DEPTH], perX = this.#perX[DEPTH], originX = this.#originX;
    for (let x = from; x < to; x++) depths[x] = atRow + perX * (x - originX);
    if (!this.#clampsDepth) return;
    for (let x = from; x < to; x++) depths[x] = Math.min(Math.max(depths[x], 0), 1);
  }

  /** Makes ready for a shader the pixels of the current row from column `from` up to `to`. */
  startRun(from: number, to: number): void {
    const atRow = this.#atRow[INVERSE_W], perX = this.#perX[INVERSE_W], originX = this.#originX;
    const distances = this.#distances, words = this.#words, discarded = this.discarded;
    this.x = from;
    this.length = to - from;
    for (let x = from, i = 0; x < to; x++, i++) {
      distances[i] = 1 / (atRow + perX * (x - originX));
      words[i] = -1;
      discarded[i] = 0;
    }
  }

  /** A pixel's four colour bytes as one word. */
  packedColor(pixel: number): number {
    return this.#words[pixel];
  }

  set(pixel: number, red: number, green: number, blue: number, alpha: number = 255): void {
    const colors = this.colors, at = pixel * 4;
    if (blue === undefined) this.misused = true;
    colors[at] = red;
    colors[at + 1] = green;
    colors[at + 2] = blue;
    colors[at + 3] = alpha;
  }

  discard(pixel: number): void {
    this.discarded[pixel] = 1;
  }

  attribute(pixel: number, which: number | string, component: number = 0): number {
    return this.#attribute(pixel, this.#indexOf(which, component));
  }

  #attribute(pixel: number, index: number): number {
    const k = FIRST_ATTRIBUTE + index;
    if (!(k < this.#atRow.length && index >= 0)) this.#refuse(index);
    const overW = this.#atRow[k] + this.#perX[k] * (this.x + pixel - this.#originX);
    return overW * this.#distances[pixel];
  }

  slopeX(pixel: number, which: number | string, component: number = 0): number {
    return this.#slope(this.#perX, pixel, this.#indexOf(which, component));
  }

  slopeY(pixel: number, which: number | string, component: number = 0): number {
    return this.#slope(this.#perY, pixel, this.#indexOf(which, component));
  }

  distance(pixel: number): number {
    return this.#distances[pixel];
  }

  #indexOf(which: number | string, component: number): number {
    return typeof which === "string" ? indexIn(this.layout, which, component) : which + component;
  }

  /** The quotient rule, on (attribute/w) ÷ (1/w). */
  #slope(per: Float64Array, pixel: number, index: number): number {
    const change = per[FIRST_ATTRIBUTE + index] - this.#attribute(pixel, index) * per[INVERSE_W];
    return change * this.#distances[pixel];
  }

  #refuse(index: number): never {
    const count = this.#atRow.length - FIRST_ATTRIBUTE;
    throw new RangeError(`The shader reads attribute ${index}, but a vertex has ${count}.`);
  }
}
