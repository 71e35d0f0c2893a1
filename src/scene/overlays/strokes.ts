// Short strokes of constant width on the screen, tested against the ground's depth. Their edges are
// smooth already, so they go on finished pixels, however many samples those are made of.
import type { PassContext } from "../pass/pass_context.ts";
import { MARK_SHIFT as SHIFT, StrokeCover } from "./cover.ts";

/** Ground that is less than this many times as near as a line may be the line's own, simplified. */
const OWN_GROUND = 1.15;
/** In pixels: how far a stroke may pass from the points that it stands for, across and in depth. */
const ASIDE = 0.4, DEEPER = 2.5;
/** A stroke that stands for several is at most this long, since it has one fog. */
const LONGEST = 24;
/** In pixels: a stroke that passes the picture farther off than this would overflow 32 bits. */
const FARTHEST = 1e5;

/** Distances from a stroke are in units of which the pen's reach has this many. */
const REACH = 1 << 13;
const LEVEL_SHIFT = SHIFT;

const POINTS = new Float64Array(3 * 256);
/** The points to draw, each as x and y in pixels, and 1/w; that is 0 for a gap. */
export const RUN_POINTS: Float64Array = POINTS;

/** The points of a run that strokes join. */
const KEPT = new Int32Array(POINTS.length / 3);
/** A run of fewer points is as quickly drawn as found to be hidden. */
const FEWEST_TO_CULL = 16;

/** Clamps to between 0 and 1, without a branch. */
function withinOne(value: number): number {
  return (Math.abs(value) - Math.abs(value - 1) + 1) * 0.5;
}

function within(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

function ceilWithin(value: number, low: number, high: number): number {
  return value > low ? value < high ? Math.ceil(value) | 0 : high : low;
}

/** `upwards` is the way to where the line's own ground can't reach. */
function isHidden(depth: Float32Array, at: number, upwards: number, nearness: number): boolean {
  return depth[at] > nearness &&
    (depth[at] > nearness * OWN_GROUND || depth[at - upwards] > nearness);
}

export class Strokes {
  /** The pen's packed colour, and its opacity. */
  colour: number = 0;
  opacity: number = 0.5;
  readonly #context: PassContext;
  readonly #cover: StrokeCover = new StrokeCover();
  #samples: number = 1;
  /** The picture's width, and the strip's columns and rows, in pixels. */
  #width: number = 0;
  #left: number = 0;
  #right: number = 0;
  #height: number = 0;
  /** A pixel's width in heights, and its size in ground units for each unit of w. */
  #aspect: number = 0.5;
  #pixel: number = 0.5;
  /** The rows by which the mesh may stand above the heights. */
  #meshError: number = 0;
  /** How far the pen reaches, in pixels. */
  #reach: number = 0.5;
  /** The pen's level at each 1024th of the reach's square, and then that of all beyond. */
  #levels: Int16Array = new Int16Array(0);
  /** A pixel's height, where the pen's reach is `REACH`. */
  #unit: number = 0.5;
  /** The ground under one side of a line is this many times as near as its middle. */
  #slack: number = 0.5;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on the strip, up to pixel `right`, of a picture `width` wide. `meshError` is in samples. */
  begin(width: number, right: number, samples: number, casing: number, meshError: number): void {
    const { target: { left, bottom }, projection } = this.#context;
    this.#aspect = projection.focalY / projection.focalX;
    this.#pixel = samples / projection.focalY;
    this.#samples = samples;
    this.#left = left / samples | 0;
    this.#width = width;
    this.#right = right;
    this.#height = bottom / samples | 0;
    this.#meshError = Math.ceil(meshError);
    this.#cover.begin(right - this.#left, this.#height, casing);
  }

  /** In pixels. */
  setWidth(width: number): void {
    const reach = this.#reach = width / 2 + this.#cover.margin;
    this.#levels = this.#cover.levelsWithin(reach);
    this.#unit = REACH / reach;
    this.#slack = 1 + 2 * (reach + 1 / this.#samples) * this.#pixel;
  }

  /** Draws a dot at the first of `RUN_POINTS`. */
  addDot(): void {
    this.#stroke(0, 0, false, false);
  }

  /** Draws a line through the first `count` of `RUN_POINTS`. */
  addRun(count: number): void {
    const end = 3 * count;
    // Most lines that are far off are one stroke.
    if (count === 2 && POINTS[2] * POINTS[5] > 0) return this.#stroke(0, 3, false, false);
    for (let first = 0, next = 0; first < end; first = next + 3) {
      for (next = first; next < end && POINTS[next + 2] > 0;) next += 3;
      if (next - first >= 3 * FEWEST_TO_CULL && !this.#mayShow(first, next - 3)) continue;
      KEPT[0] = first;
      const last = next - first > 3 ? this.#simplify(first, next - 3, 0) : 0;
      let way = this.#wayOf(first, KEPT[Math.min(last, 1)]);
      for (let at = 0; at < last; at++) {
        const then = at + 1 < last ? this.#wayOf(KEPT[at + 1], KEPT[at + 2]) : -1;
        this.#stroke(KEPT[at], KEPT[at + 1], at > 0, then === way);
        way = then;
      }
    }
  }

  /** Which of four ways a stroke mostly runs. */
  #wayOf(start: number, end: number): number {
    const dx = (POINTS[end] - POINTS[start]) * this.#aspect,
      dy = POINTS[end + 1] - POINTS[start + 1];
    return +(dx > dy) + 2 * +(dx > -dy);
  }

  /**
   * Foreshortened steps are far shorter than the pen is wide, so they are drawn several at once.
   * Lists the ends of the strokes in `KEPT`, after the first `count`, and returns the new count.
   */
  #simplify(first: number, last: number, count: number): number {
    const split = last === first + 3 ? -1 : this.#splitOf(first, last);
    if (split >= 0) return this.#simplify(split, last, this.#simplify(first, split, count));
    KEPT[count + 1] = last;
    return count + 1;
  }

  /** Where to split a stroke; -1 if it may stand for all the points between its ends. */
  #splitOf(first: number, last: number): number {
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
    return split < 0 && length > LONGEST * LONGEST ? first + 3 * ((last - first) / 6 | 0) : split;
  }

  /** False if no stroke between the points from `first` to `last` can be seen. */
  #mayShow(first: number, last: number): boolean {
    const { target } = this.#context, samples = this.#samples, lastRow = target.bottom - 1;
    const error = this.#meshError;
    let left = POINTS[first], right = left, high = POINTS[first + 1], low = high;
    let nearest = POINTS[first + 2];
    for (let at = first + 3; at <= last; at += 3) {
      const x = POINTS[at], y = POINTS[at + 1];
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < high) high = y;
      if (y > low) low = y;
      if (POINTS[at + 2] > nearest) nearest = POINTS[at + 2];
    }
    const across = this.#reach / this.#aspect;
    const from = ceilWithin(left - across - 1, this.#left, this.#right);
    const to = ceilWithin(right + across, this.#left, this.#right);
    const highest = Math.max(ceilWithin((high - 1) * samples - 0.501, 0, lastRow) - error, 0);
    const lowest = ceilWithin(low * samples - 1.499, 0, lastRow);
    const nearness = nearest * this.#slack * (1 + 1e-12);
    return !target.hides(from * samples, highest, to * samples, lowest + 1, nearness);
  }

  /**
   * Marks a stroke's pixels in slices across it: rows if it is steep, and columns if not. u counts
   * the slices, and v runs along one. It needs no round start if it is `joined` to a stroke before
   * it, and no round end if the next `goesOn` the same way.
   */
  #stroke(start: number, end: number, joined: boolean, goesOn: boolean): void {
    const { target, atmosphere } = this.#context, { depth, pitch } = target, cover = this.#cover;
    const samples = this.#samples, error = this.#meshError, lastY = this.#height - 1;
    const fog = atmosphere.fogAt(2 / (POINTS[start + 2] + POINTS[end + 2]));
    const strength = 255.5 * this.opacity * (1 - fog) | 0;
    if (strength === 0) return;
    const stroke = cover.add(strength << 24 | this.colour & 0xffffff) | 0;

    const dx = POINTS[end] - POINTS[start], dy = POINTS[end + 1] - POINTS[start + 1];
    const steep = Math.abs(dy) > Math.abs(dx) * this.#aspect, axis = steep ? 1 : 0;
    const u0 = POINTS[start + axis] - 0.5, v0 = POINTS[start + 1 - axis] - 0.5;
    const du = (steep ? dy : dx) || 1e-9, perU = 1 / du, slope = (steep ? dx : dy) * perU;
    const { pitch: markPitch, marks, touched } = cover, unit = this.#unit;
    const unitU = steep ? unit : unit * this.#aspect, unitV = steep ? unit * this.#aspect : unit;
    const tangent = slope * unitV / unitU, secant = Math.sqrt(1 + tangent * tangent);
    const acrossV = unitV / secant | 0, alongV = acrossV * tangent | 0, wide = REACH / acrossV;
    const alongU = unitU * secant, half = Math.abs(du) * alongU / 2 | 0, middle = u0 + du / 2;

    const left = this.#left, least = steep ? 0 : left, most = steep ? this.#height : this.#right;
    const leastV = steep ? left : 0, endV = steep ? this.#right : this.#height;
    const cap = REACH / unitU, corner = REACH * Math.abs(tangent) / alongU;
    const heel = joined ? corner : cap, toe = goesOn ? corner : cap;
    const firstU = ceilWithin(du > 0 ? u0 - heel : u0 + du - toe, least, most);
    const endU = ceilWithin(du > 0 ? u0 + du + toe : u0 + heel, least, most);
    // v goes on in 8192ths, from a slice that is the same wherever the strip starts.
    const origin = ceilWithin(middle, 0, steep ? this.#height : this.#width);
    const originV = v0 + (origin - u0) * slope;
    if (firstU >= endU || !(Math.abs(originV) < FARTHEST)) return;
    const fixedV = originV * 8192 | 0, perSlice = slope * 8192 | 0, fixedWide = wide * 8192 | 0;
    const fixedAlong = (origin - middle) * alongU | 0, alongSlice = alongU | 0;
    const near0 = POINTS[start + 2] * this.#slack, nearing = POINTS[end + 2] * this.#slack - near0;
    const firstY = POINTS[start + 1] - 0.5 / samples, levels = this.#levels;
    const centre = (samples >> 1) - target.left | 0, markStep = steep ? 1 : markPitch;
    let count = cover.count | 0;
    for (let u = firstU; u < endU; u = u + 1 | 0) {
      const t = withinOne((u - u0) * perU), slice = u - origin | 0;
      const v = fixedV + Math.imul(slice, perSlice) | 0;
      const firstV = within((v - fixedWide >> 13) + 1 | 0, leastV, endV);
      const lastV = within((v + fixedWide >> 13) + 1 | 0, leastV, endV);
      if (firstV === lastV) continue;
      const x = steep ? firstV : u, y = steep ? u : firstV;
      // Reading depth is mostly waiting for memory, so a pixel's first row stands for all of them.
      const row = Math.imul(within(firstY + dy * t | 0, 0, lastY), samples);
      // Just above a line that is in sight, the ground is farther than the line.
      const upwards = Math.imul(Math.min(row, error), pitch), nearness = near0 + nearing * t;
      let under = Math.imul(row, pitch) + Math.imul(x, samples) + centre | 0;
      if (!steep && isHidden(depth, under, upwards, nearness)) continue;
      const whole = firstV - (v >> 13) | 0, part = v & 8191;
      let across = Math.imul(whole, acrossV) - (Math.imul(part, acrossV) >> 13) | 0;
      let along = Math.imul(whole, alongV) - (Math.imul(part, alongV) >> 13) + fixedAlong +
          Math.imul(slice, alongSlice) | 0;
      let at = Math.imul(y, markPitch) + x - left | 0;
      for (let more = lastV - firstV | 0; more > 0; more = more - 1 | 0) {
        const beyond = Math.max((along ^ along >> 31) - half | 0, 0);
        const square = Math.imul(across, across) + Math.imul(beyond, beyond) >>> 16;
        const hidden = steep && isHidden(depth, under, upwards, nearness);
        const mark = hidden ? -1 : levels[Math.min(square, 1024)] << LEVEL_SHIFT | stroke;
        const before = marks[at];
        touched[count] = at;
        count = count + ((before - 1 & ~mark) >>> 31) | 0;
        marks[at] = Math.max(before, mark);
        at = at + markStep | 0;
        under = under + samples | 0;
        across = across + acrossV | 0;
        along = along + alongV | 0;
      }
    }
    cover.count = count;
  }

  /** Lays the strokes so far over the picture. */
  blend(pixels: Int32Array): void {
    this.#cover.blend(pixels, this.#width, this.#left);
  }
}
