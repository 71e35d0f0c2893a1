// Short strokes of constant width on the screen, tested against the ground's depth. They are gathered
// as cover and only then blended, so that a line is no darker where its strokes meet. Their edges are
// smooth already, so they go on finished pixels, however many samples those are made of.
import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass/pass_context.ts";

/** The dark edge that sets a line off from ground of any colour. */
const CASING = 0x181008;
/** In 256ths. */
const CASING_OPACITY = 141;
/** Ground that is less than this many times as near as a line may be the line's own, simplified. */
const OWN_GROUND = 1.15;
/** In pixels: how far a stroke may pass from the points that it stands for, across and in depth. */
const ASIDE = 0.2, DEEPER = 1.5;
/** A stroke that stands for several is at most this long, and its box has at most this area. */
const LONGEST = 16, LARGEST = 24;

const POINTS = new Float64Array(3 * 256);
/** The points to draw, each as x and y in samples, and 1/w; that is 0 for a gap. */
export const RUN_POINTS: Float64Array = POINTS;

/** A colour laid `share` 256ths over a pixel, which may itself be translucent. */
function over(pixel: number, colour: number, share: number): number {
  const under = pixel >>> 24;
  if (under === 255) return mix(pixel, colour, share) | OPAQUE;
  const alpha = under + ((255 - under) * share + 128 >> 8);
  if (alpha === 0) return pixel;
  return mix(pixel, colour, Math.min(255 * share / alpha | 0, 256)) & ~OPAQUE | alpha << 24;
}

/** Clamps to between 0 and 1, without a branch. */
function withinOne(value: number): number {
  return (Math.abs(value) - Math.abs(value - 1) + 1) * 0.5;
}

/** The lesser of two integers, without a branch. */
function lesser(a: number, b: number): number {
  const over = a - b | 0;
  return b + (over & over >> 31) | 0;
}

function ceilWithin(value: number, low: number, high: number): number {
  return value > low ? value < high ? Math.ceil(value) | 0 : high : low;
}

export class Strokes {
  /** The pen: a packed colour, its opacity, and half the line's width in pixels. */
  colour: number = 0;
  opacity: number = 0.5;
  radius: number = 0.5;
  readonly #context: PassContext;
  #samples: number = 1;
  /** The strip's columns and rows, in pixels. */
  #left: number = 0;
  #right: number = 0;
  #height: number = 0;
  #casing: number = 0.5;
  /** A pixel's width in heights, and its size in ground units for each unit of w. */
  #aspect: number = 0.5;
  #pixel: number = 0.5;
  /** Set by `#mayShow`: the pixels within the pen's reach, and the factor by which it is nearer. */
  #from: number = 0;
  #to: number = 0;
  #top: number = 0;
  #bottom: number = 0;
  #slack: number = 0.5;
  /** The rows by which the mesh may stand above the heights. */
  #meshError: number = 0;
  /** For each pixel: how much of it is line or casing, to 255; and the line's colour and share. */
  #outer: Uint8Array = new Uint8Array(0);
  #inner: Int32Array = new Int32Array(0);
  /** The pixels that have any cover. */
  #touched: Int32Array = new Int32Array(0);
  #count: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on a strip that is finished up to pixel `right`. `meshError` is in samples. */
  begin(right: number, samples: number, casing: number, meshError: number): void {
    const { target: { left, bottom }, projection } = this.#context;
    this.#aspect = projection.focalY / projection.focalX;
    this.#pixel = samples / projection.focalY;
    this.#samples = samples;
    this.#left = left / samples | 0;
    this.#right = right;
    this.#height = bottom / samples | 0;
    // With room to spare, since a thread's column changes width from frame to frame.
    const needed = (right - this.#left) * this.#height, length = needed + (needed >> 2);
    this.#casing = casing;
    this.#meshError = Math.ceil(meshError);
    if (this.#inner.length >= needed) return;
    this.#inner = new Int32Array(length);
    this.#outer = new Uint8Array(length);
    this.#touched = new Int32Array(length);
  }

  /** Draws a dot at the first of `RUN_POINTS`. */
  addDot(): void {
    this.#toPixels(3);
    this.#stroke(0, 0);
  }

  /** Draws a line through the first `count` of `RUN_POINTS`. */
  addRun(count: number): void {
    const end = 3 * count;
    this.#toPixels(end);
    for (let first = 0, next = 0; first < end; first = next + 3) {
      for (next = first; next < end && POINTS[next + 2] > 0;) next += 3;
      const last = next - 3;
      if (last === first + 3) this.#stroke(first, last);
      else if (last > first && this.#mayShow(first, last, 3)) this.#simplify(first, last);
    }
  }

  #toPixels(end: number): void {
    const scale = 1 / this.#samples;
    for (let at = 0; at < end; at += 3) {
      POINTS[at] *= scale;
      POINTS[at + 1] *= scale;
    }
  }

  /** Foreshortened steps are far shorter than the pen is wide, so they are drawn several at once. */
  #simplify(first: number, last: number): void {
    if (last === first + 3) return this.#stroke(first, last);
    const x = POINTS[first], y = POINTS[first + 1], z = POINTS[first + 2], aspect = this.#aspect;
    const deep = ASIDE / DEEPER / (z * this.#pixel);
    const alongX = (POINTS[last] - x) * aspect, alongY = POINTS[last + 1] - y;
    const alongZ = POINTS[last + 2] - z, length = alongX * alongX + alongY * alongY;
    const perLength = 1 / (length + 1e-9);
    let most = ASIDE * ASIDE, split = -1;
    for (let at = first + 3; at < last; at += 3) {
      const dx = (POINTS[at] - x) * aspect, dy = POINTS[at + 1] - y;
      const along = (dx * alongX + dy * alongY) * perLength, t = withinOne(along);
      const offX = dx - alongX * t, offY = dy - alongY * t;
      const offZ = (POINTS[at + 2] - z - alongZ * t) * deep;
      const square = offX * offX + offY * offY + offZ * offZ;
      if (square <= most) continue;
      most = square;
      split = at;
    }
    if (split < 0) {
      const small = length <= LONGEST * LONGEST && Math.abs(alongX * alongY) <= LARGEST;
      if (small) return this.#stroke(first, last);
      split = first + 3 * ((last - first) / 6 | 0);
    }
    this.#simplify(first, split);
    this.#simplify(split, last);
  }

  /** False if no stroke between the points from `first` to `last`, `step` apart, can be seen. */
  #mayShow(first: number, last: number, step: number): boolean {
    const { target } = this.#context, samples = this.#samples, lastRow = target.bottom - 1;
    let left = POINTS[first], right = left, high = POINTS[first + 1], low = high;
    let nearest = POINTS[first + 2];
    for (let at = first + step; at <= last; at += step) {
      const x = POINTS[at], y = POINTS[at + 1];
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < high) high = y;
      if (y > low) low = y;
      if (POINTS[at + 2] > nearest) nearest = POINTS[at + 2];
    }
    const reach = this.radius + 0.5 + this.#casing, across = reach / this.#aspect;
    const from = this.#from = ceilWithin(left - across - 0.5, this.#left, this.#right);
    const to = this.#to = ceilWithin(right + across - 0.5, this.#left, this.#right);
    this.#top = ceilWithin(high - reach - 0.5, 0, this.#height);
    this.#bottom = ceilWithin(low + reach - 0.5, 0, this.#height);
    if (from >= to || this.#top >= this.#bottom) return false;
    // The ground under one side of a line is a little nearer than its middle.
    this.#slack = 1 + 2 * (reach + 1 / samples) * this.#pixel;
    const highest = Math.max(ceilWithin(high * samples - 1.501, 0, lastRow) - this.#meshError, 0);
    const lowest = ceilWithin(low * samples - 1.499, 0, lastRow);
    const nearness = nearest * this.#slack * (1 + 1e-12);
    return !target.hides(from * samples, highest, to * samples, lowest + 1, nearness);
  }

  #stroke(start: number, end: number): void {
    if (!this.#mayShow(start, end, end - start || 3)) return;
    const { target, atmosphere } = this.#context, { depth, pitch, left } = target;
    const samples = this.#samples, error = this.#meshError, last = target.bottom - 1;
    const from = this.#from, to = this.#to, bottom = this.#bottom, aspect = this.#aspect;
    const x0 = POINTS[start], y0 = POINTS[start + 1], near0 = POINTS[start + 2] * this.#slack;
    const alongX = (POINTS[end] - x0) * aspect, alongY = POINTS[end + 1] - y0;
    const nearing = POINTS[end + 2] * this.#slack - near0;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const edge = this.radius + 0.5, reach = edge + this.#casing, reachSquared = reach * reach;
    const fog = atmosphere.fogAt(2 / (POINTS[start + 2] + POINTS[end + 2]));
    const strength = 255.5 * this.opacity * (1 - fog) | 0, colour = this.colour & 0xffffff;
    const inner = this.#inner, outer = this.#outer, touched = this.#touched;
    const firstRow = y0 * samples - 0.5, rows = alongY * samples, full = strength << 24 | colour;
    const upwards = error * pitch, centre = (samples >> 1) - left;
    let count = this.#count;
    for (let y = this.#top; y < bottom; y++) {
      const dy = y + 0.5 - y0, line = Math.imul(y, this.#right - this.#left) - this.#left | 0;
      for (let x = from; x < to; x++) {
        const dx = (x + 0.5 - x0) * aspect, t = withinOne((dx * alongX + dy * alongY) * perLength);
        const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
        const at = line + x | 0;
        if (square >= reachSquared || inner[at] === full) continue;
        // Just above a line that is in sight, the ground is farther than the line.
        const exact = firstRow + rows * t, row = exact < 0 ? 0 : exact > last ? last : exact | 0;
        const column = Math.imul(x, samples) + centre | 0,
          under = Math.imul(row, pitch) + column | 0;
        const nearness = near0 + nearing * t;
        if (depth[under] > nearness) {
          if (depth[under] > nearness * OWN_GROUND) continue;
          if (depth[row < error ? column : under - upwards] > nearness) continue;
        }
        const distance = Math.sqrt(square), before = outer[at], ink = inner[at];
        const wide = lesser((reach - distance) * strength | 0, strength);
        const narrow = lesser((edge - distance) * strength | 0, strength);
        // Either way is as likely here, so masks choose instead of branches.
        touched[count] = at;
        count = count + ((before - 1 & -wide) >>> 31) | 0;
        outer[at] = before + wide - lesser(before, wide);
        const kept = (narrow - 1 | narrow - (ink >>> 24)) >> 31;
        inner[at] = ink & kept | (narrow << 24 | colour) & ~kept;
      }
    }
    this.#count = count;
  }

  /** Lays the strokes so far over a picture that is `pitch` pixels wide. */
  blend(pixels: Int32Array, pitch: number): void {
    const count = this.#count, inner = this.#inner, outer = this.#outer;
    const touched = this.#touched, start = this.#left, across = this.#right - start;
    for (let index = 0; index < count; index++) {
      const at = touched[index], to = at + start + (at / across | 0) * (pitch - across);
      const cased = over(pixels[to], CASING, outer[at] * CASING_OPACITY >> 8), ink = inner[at];
      pixels[to] = over(cased, ink, (ink >>> 24) + (ink >>> 31));
      inner[at] = outer[at] = 0;
    }
    this.#count = 0;
  }
}
