// Traces light over a relief. Every ray is the same for the same point, so there is no noise: the sun
// is one march that finds the horizon under it, and the sky is a fan of such horizons. What the fan
// meets on its way up is the ground that throws light back.
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { length } from "../../math/scalar.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { Daylight } from "../light/daylight.ts";
import { BLOCK_BITS, type Relief, type ReliefLevel } from "./relief.ts";

/** The sun's apparent radius in degrees: larger than life, as through a thin haze. */
export const SOFT_SUN: number = 1.8;
/** The shortest step towards the sun, in samples, and as a share of the way so far. */
const LEAST_STEP = 0.6, LEAST_STEP_SHARE = 0.008;
/** After this many samples of a level, a ray towards the sun goes on in the next. */
const SUN_SAMPLES = 128;
/** Shadows blur over this share of a cell, or the corners of cells would show in their edges. */
const CELL_BLUR = 0.06;

const AZIMUTHS = 16;
const EAST = Float64Array.from({ length: AZIMUTHS }, (_, at) => sinDeg(360 * at / AZIMUTHS));
const SOUTH = Float64Array.from({ length: AZIMUTHS }, (_, at) => cosDeg(360 * at / AZIMUTHS));
/** A horizon is sought at distances that grow by this much, and at most this many samples a level. */
const GROWTH = 1.36, SKY_SAMPLES = 12;

/** The two shares of a sample's diffuse light each take this many bits, under one that says it is known. */
const BITS = 14, FULL = (1 << BITS) - 1, KNOWN = 1 << 2 * BITS;

/** The size of cells and heights in ground units, and the sun. */
export interface TracerSetting extends Pick<Daylight, "sunX" | "sunY" | "sunZ"> {
  readonly cellX: number;
  readonly cellY: number;
  readonly zScale: number;
}

/**
 * The light that a surface gets from above a horizon along one azimuth, where an even sky gives level
 * ground 1. `rise` is the horizon's tangent, and `tilt` the surface's; divide by its normal's length.
 */
function skyAbove(rise: number, tilt: number): number {
  const steep = Math.abs(rise), cosSquared = 1 / (1 + rise * rise);
  // A rational arctangent, within 0.003 radians.
  const angle = Math.PI / 2 * rise * (0.596227 + steep) / (1 + steep * (1.192454 + steep));
  return cosSquared - tilt * (Math.PI / 2 - angle - rise * cosSquared);
}

/** `bilinear` for a point that is known to be inside. This one is small enough to be inlined. */
function heightWithin(heights: Float32Array, width: number, i: number, j: number): number {
  const at = (j | 0) * width + (i | 0), s = i - (i | 0), t = j - (j | 0);
  const north = heights[at] + (heights[at + 1] - heights[at]) * s;
  return north +
    (heights[at + width] + (heights[at + width + 1] - heights[at + width]) * s - north) * t;
}

/** Answers for one point at a time. A point is in the map's cells, and a level is the finest to use. */
export class LightTracer {
  /** Set by `measure`: the ground's slope, rising to the east and to the south. */
  east: number = 0.5;
  south: number = 0.5;
  /** Set by `gather`: the share of its sky that the ground sees, and the sunlight thrown back at it. */
  sky: number = 0.5;
  bounce: number = 0.5;
  readonly #levels: readonly ReliefLevel[];
  readonly #top: number;
  readonly #setting: TracerSetting;
  /** For each ground unit towards the sun: columns, rows, and the rise of its centre and of its radius. */
  readonly #perCol: number;
  readonly #perRow: number;
  readonly #rise: number;
  readonly #spread: number;
  readonly #cell: number;

  constructor({ levels, top }: Relief, setting: TracerSetting) {
    const { sunX, sunY, sunZ, cellX, cellY } = setting, level = Math.max(length(sunX, sunY), 1e-3);
    this.#levels = levels;
    this.#top = top;
    this.#setting = setting;
    this.#perCol = sunX / level / cellX;
    this.#perRow = sunY / level / cellY;
    this.#rise = sunZ / level;
    this.#spread = Math.min(sinDeg(SOFT_SUN) / level, 0.5) / level;
    this.#cell = Math.min(cellX, cellY);
  }

  /** The first level from `finest` up that holds a point. */
  levelAt(finest: number, col: number, row: number): number {
    const levels = this.#levels, last = levels.length - 1;
    for (let at = finest; at < last; at++) {
      const level = levels[at], i = (col - level.col0) / level.stride;
      const j = (row - level.row0) / level.stride;
      if (i > -1 && j > -1 && i < level.width && j < level.height) return at;
    }
    return last;
  }

  heightAt(at: number, col: number, row: number): number {
    const { heights, width, height, col0, row0, stride } = this.#levels[at];
    return bilinear(heights, width, height, (col - col0) / stride, (row - row0) / stride);
  }

  /** Takes the slope of a cubic B-spline through the heights, which has no creases to show. */
  measure(at: number, col: number, row: number): void {
    const { heights, width, height, col0, row0, stride } = this.#levels[at];
    const x = Math.min(Math.max((col - col0) / stride, 0), width - 1);
    const y = Math.min(Math.max((row - row0) / stride, 0), height - 1);
    const i = Math.min(x | 0, width - 2), j = Math.min(y | 0, height - 2), s = x - i, t = y - j;
    const s0 = (1 - s) * (1 - s) / 2, s2 = s * s / 2, t0 = (1 - t) * (1 - t) / 2, t2 = t * t / 2;
    const weightA = s0 * (1 - s) / 3, weightD = s2 * s / 3;
    const weightB = 2 / 3 - s * s * (1 - s / 2), weightC = 1 - weightA - weightB - weightD;
    const weight0 = t0 * (1 - t) / 3, weight3 = t2 * t / 3;
    const weight1 = 2 / 3 - t * t * (1 - t / 2), weight2 = 1 - weight0 - weight1 - weight3;
    for (let k = 0; k < 4; k++) {
      const y = j + k - 1, start = y * width + i, inside = y >= 0 && y < height;
      let b = inside ? heights[start] : NaN, c = inside ? heights[start + 1] : NaN;
      if (b !== b) b = c;
      if (c !== c) c = b;
      // Beyond an edge or a void, the ground is taken to go on as it was going.
      let a = inside && i > 0 ? heights[start - 1] : NaN;
      let d = inside && i + 2 < width ? heights[start + 2] : NaN;
      if (a !== a) a = 2 * b - c;
      if (d !== d) d = 2 * c - b;
      ALONG[k] = a * weightA + b * weightB + c * weightC + d * weightD;
      ACROSS[k] = (b - a) * s0 + (c - b) * (1 - s0 - s2) + (d - c) * s2;
    }
    if (Number.isNaN(ALONG[0] + ALONG[1] + ALONG[2] + ALONG[3])) {
      extend(ALONG);
      extend(ACROSS);
    }
    const { cellX, cellY, zScale } = this.#setting, scale = zScale / stride;
    this.east = scale / cellX *
      (ACROSS[0] * weight0 + ACROSS[1] * weight1 + ACROSS[2] * weight2 + ACROSS[3] * weight3);
    this.south = scale / cellY * ((ALONG[1] - ALONG[0]) * t0 +
      (ALONG[2] - ALONG[1]) * (1 - t0 - t2) + (ALONG[3] - ALONG[2]) * t2);
  }

  /** The share of the sun's disc that is seen from a height over a point. */
  sunAt(at: number, col: number, row: number, from: number): number {
    const levels = this.#levels, { zScale } = this.#setting, ceiling = (this.#top - from) * zScale;
    const rise = this.#rise, spread = this.#spread;
    let distance = this.#cell * levels[at].stride * LEAST_STEP;
    const blur = distance * (CELL_BLUR / LEAST_STEP);
    // Where the horizon crosses the disc, from its top at −1 to its bottom at 1.
    let clear = 1;
    for (; at < levels.length; at++) {
      const level = levels[at], { heights, width, height, stride, steepest } = level;
      const cell = this.#cell * stride,
        end = at + 1 < levels.length ? SUN_SAMPLES * cell : Infinity;
      const i0 = (col - level.col0) / stride, j0 = (row - level.row0) / stride;
      const perI = this.#perCol / stride, perJ = this.#perRow / stride;
      const blocks = (width >> BLOCK_BITS) + 1, longest = cell * (1 << BLOCK_BITS);
      const alongI = Math.abs(perI) * zScale + 1e-30, alongJ = Math.abs(perJ) * zScale + 1e-30;
      while (distance < end) {
        const i = i0 + perI * distance, j = j0 + perJ * distance;
        if (!(i >= 0 && j >= 0 && i < width - 1 && j < height - 1)) break;
        const radius = distance * spread + blur, ray = distance * rise;
        if (ray - radius > ceiling) return shareOfDisc(clear);
        const gap = ray - (heightWithin(heights, width, i, j) - from) * zScale;
        if (gap < clear * radius) {
          if (gap <= -radius) return 0;
          clear = gap / radius;
        }
        const least = Math.max(cell * LEAST_STEP, distance * LEAST_STEP_SHARE);
        // The ray can go on for as long as the steepest ground around would need to catch it up.
        const block = 2 * ((j >> BLOCK_BITS) * blocks + (i >> BLOCK_BITS));
        const gain = steepest[block] * alongI + steepest[block + 1] * alongJ - rise + spread;
        const room = gap - clear * radius, safe = room > gain * longest ? longest : room / gain;
        distance += safe > least ? safe : least;
      }
    }
    return shareOfDisc(clear);
  }

  /** Interpolates the diffuse light between the four samples around a point. */
  gather(at: number, col: number, row: number): void {
    const { diffuse, width, height, col0, row0, stride } = this.#levels[at];
    const x = Math.min(Math.max((col - col0) / stride, 0), width - 1);
    const y = Math.min(Math.max((row - row0) / stride, 0), height - 1);
    const i = Math.min(x | 0, width - 2), j = Math.min(y | 0, height - 2), s = x - i, t = y - j;
    let sky = 0, bounce = 0;
    for (let corner = 0; corner < 4; corner++) {
      const right = corner & 1, down = corner >> 1, index = (j + down) * width + i + right;
      const light = diffuse[index] || (diffuse[index] = this.#diffuseAt(at, i + right, j + down));
      const weight = (right ? s : 1 - s) * (down ? t : 1 - t);
      sky += (light & FULL) * weight;
      bounce += (light >> BITS & FULL) * weight;
    }
    this.sky = sky / FULL;
    this.bounce = bounce / FULL;
  }

  /** How squarely the sun falls on a sample, shadows and all. */
  #directAt(at: number, i: number, j: number): number {
    const { direct, heights, width, col0, row0, stride } = this.#levels[at], index = j * width + i;
    if (direct[index] === 0) {
      const col = col0 + i * stride, row = row0 + j * stride, { sunX, sunY, sunZ } = this.#setting;
      this.measure(at, col, row);
      const facing = (sunZ - this.east * sunX - this.south * sunY) /
        length(this.east, this.south, 1);
      const lit = facing > 0 ? facing * this.sunAt(at, col, row, heights[index]) : 0;
      direct[index] = 1.5 + 254 * lit;
    }
    return (direct[index] - 1) / 254;
  }

  #diffuseAt(first: number, i: number, j: number): number {
    const levels = this.#levels, own = levels[first], { cellX, cellY, zScale } = this.#setting;
    const col = own.col0 + i * own.stride, row = own.row0 + j * own.stride;
    const from = own.heights[j * own.width + i], ceiling = (this.#top - from) * zScale;
    if (from !== from) return KNOWN | FULL;
    this.measure(first, col, row);
    const { east, south } = this;
    let seen = 0, whole = 0, bounce = 0;
    for (let azimuth = 0; azimuth < AZIMUTHS; azimuth++) {
      const perCol = EAST[azimuth] / cellX, perRow = SOUTH[azimuth] / cellY;
      const tilt = east * EAST[azimuth] + south * SOUTH[azimuth];
      let horizon = tilt, above = skyAbove(tilt, tilt), distance = this.#cell * own.stride;
      for (let at = first; at < levels.length && horizon * distance < ceiling; at++) {
        const level = levels[at], { heights, width, height, stride } = level;
        const i0 = (col - level.col0) / stride, j0 = (row - level.row0) / stride;
        const perI = perCol / stride, perJ = perRow / stride;
        for (const end = SKY_SAMPLES * this.#cell * stride; distance < end; distance *= GROWTH) {
          const x = i0 + perI * distance, y = j0 + perJ * distance;
          if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) break;
          const rise = (heightWithin(heights, width, x, y) - from) * zScale;
          if (!(rise > horizon * distance)) continue;
          horizon = rise / distance;
          const left = skyAbove(horizon, tilt);
          bounce += (above - left) * this.#directAt(at, x + 0.5 | 0, y + 0.5 | 0);
          above = left;
        }
      }
      seen += horizon > 0 ? above : skyAbove(0, tilt);
      whole += skyAbove(Math.max(tilt, 0), tilt);
    }
    const thrown = Math.min(Math.max(bounce, 0) / AZIMUTHS / length(east, south, 1), 1);
    return KNOWN | Math.min(seen / whole, 1) * FULL + 0.5 | thrown * FULL + 0.5 << BITS;
  }
}

/** The four rows around a point: the height along each, and the slope across it. */
const ALONG = new Float64Array(4), ACROSS = new Float64Array(4);

/** Replaces the values of rows that are void or off the map. */
function extend(rows: Float64Array): void {
  if (Number.isNaN(rows[1])) rows[1] = rows[2] || 0;
  if (Number.isNaN(rows[2])) rows[2] = rows[1];
  if (Number.isNaN(rows[0])) rows[0] = 2 * rows[1] - rows[2];
  if (Number.isNaN(rows[3])) rows[3] = 2 * rows[2] - rows[1];
}

/** The share of a disc above a chord, to within 0.04. */
function shareOfDisc(clear: number): number {
  return 0.5 + clear * (0.68 - 0.18 * clear * clear);
}
