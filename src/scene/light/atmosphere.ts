import type { Rgb } from "../../core/grid.ts";
import { clamp, length, smoothstep } from "../../math/scalar.ts";
import { mix, mixRgb, pack } from "../../raster/sampling/colour.ts";
import type { Daylight } from "./daylight.ts";
import type { Projection } from "../projection.ts";
import type { View } from "../view.ts";
import type { World } from "../world.ts";

/** The gradient has this many steps from level to straight up, and as many down. */
const STEPS = 1024;
/** Where ground is drawn only so far, it fades away from this share of the distance. */
const FADE_FROM = 0.8;
/** Haze there is whole at this many times the distance, and near by is this much thicker again. */
const PAST_END = 1.4, NEAR_HAZE = 3;
/** On a map that is seen whole, it is at least this much thicker near by. */
const USUAL_NEAR_HAZE = 0.25;
/** In metres: haze near by grows as if it were whole at no more than this distance. */
const CLEAR_AIR = 70_000;
/** Distance counts for this much over the lowest ground, and for this much far above the highest. */
const LOW_HAZE = 1.5, HIGH_HAZE = 0.2;
/** It has thinned by half at this share of the way up. */
const HALF_HAZE = 0.2;

/** For each step: red, green, blue, and how far the sun's glow spreads there. */
function gradientOf(light: Daylight, block: boolean): Float32Array {
  const gradient = new Float32Array((2 * STEPS + 1) * 4);
  // A block stands against a backdrop that deepens downward; on foot, the haze just goes on.
  const backdrop = mixRgb([0, 0, 0], mixRgb(light.cloudShade, light.zenith, 0.18), 0.36);
  for (let step = 0; step <= 2 * STEPS; step++) {
    const sine = step / STEPS - 1, rise = Math.abs(sine);
    let colour: Rgb;
    if (sine >= 0) {
      const low = mixRgb(light.horizon, light.middle, sine * 1.25 / (sine + 0.25));
      colour = mixRgb(low, light.zenith, smoothstep(0.02, 0.85, sine));
    } else if (block) {
      colour = mixRgb(light.horizon, backdrop, smoothstep(0, 1, rise * 1.4 / (rise + 0.4)));
    } else colour = mixRgb(light.horizon, light.middle, smoothstep(0, 0.6, rise) * 0.6);
    gradient.set(colour, step * 4);
    gradient[step * 4 + 3] = 0.3 + 0.7 / (1 + rise * rise * 30);
  }
  return gradient;
}

/** A wide glow that hugs the horizon, and a tight one around the sun, whose angle has this cosine. */
function shineAt(toward: number, spread: number): number {
  const wide = 1 / (1 + (1 - toward) * 3.2);
  return 0.62 * wide * wide * spread + 0.38 / (1 + (1 - toward) * 70);
}

/**
 * The clear sky's colour in any direction, and how much of it distance lays over things. It is
 * traced at knots along a row. The pixels from one knot to the next are a span: no shader carries
 * anything from one span into another, so a frame can be cut into columns at any knot.
 */
export class Atmosphere {
  /** A span is 2^bits pixels. */
  bits: number = 0;
  /** The sky at each knot in 256ths of a step: red with blue in the high half, and green. */
  skyRb: Int32Array = new Int32Array(0);
  skyGreen: Int32Array = new Int32Array(0);
  /** The same, packed. */
  haze: Int32Array = new Int32Array(0);
  /** The length of the knot's ray: ground distance for each unit of w. */
  rayLength: Float32Array = new Float32Array(0);
  /** The cosine of its angle from the sun. */
  sunward: Float32Array = new Float32Array(0);
  /** One over the distance at which fog hides everything; 0 without fog. */
  density: number = 0.5;
  /** The distance at which the ground ends, and so must have faded away. */
  #lastSeen: number = 0.5;
  #nearHaze: number = 0.5;
  /** The z of the lowest ground, and how fast haze thins above it; 0 where fog is even. */
  #floor: number = 0.5;
  #thinning: number = 0.5;
  /** The colour of thin haze, and how many 256ths of it show at the most. */
  #blue: number = 0;
  #blueness: number = 0;
  #light: Daylight | null = null;
  #block: boolean = false;
  #gradient: Float32Array = new Float32Array(0);
  /** The row that the knots are for; a mirror's are counted down from −1. */
  #traced: number | null = null;

  /** Starts on a strip of a frame that is `width` samples wide. */
  prepare(world: World, light: Daylight, view: View, projection: Projection, width: number): void {
    if (light !== this.#light || view.block !== this.#block) {
      this.#gradient = gradientOf(light, view.block);
      this.#light = light;
      this.#block = view.block;
    }
    const count = (width >> 4) + 6;
    if (this.haze.length < count) {
      this.skyRb = new Int32Array(count);
      this.skyGreen = new Int32Array(count);
      this.haze = new Int32Array(count);
      this.rayLength = new Float32Array(count);
      this.sunward = new Float32Array(count);
    }
    this.#traced = null;
    this.#lastSeen = view.fog === "off" ? Infinity : length(projection.range, projection.eyeZ);
    const { fog } = view, { winter } = world.options, { sizeX, sizeY, side } = world.extent;
    const above = projection.eyeZ - world.terrain.max * world.terrain.zScale;
    const away = length(
      projection.eyeX - sizeX / 2,
      projection.eyeY - sizeY / 2,
      Math.max(0, above),
    );
    // A fog that was asked for is even. The default is a haze that lies low, so peaks stand clear.
    const layered = fog === null && world.options.quality !== "plain";
    const { min, max, zScale } = world.terrain;
    this.#floor = Math.max(min, view.water ?? min) * zScale;
    this.#thinning = layered
      ? 1 / (HALF_HAZE * Math.max((max - min) * zScale, world.span / 50))
      : 0;
    this.#blue = pack(...mixRgb(light.middle, light.horizon, 0.2));
    this.#blueness = layered ? 256 : 0;
    this.#nearHaze = 0;
    if (typeof fog === "number") this.density = 1 / fog;
    else if (fog === "off" || view.block) this.density = 0;
    else {
      const usual = world.chunks?.endless ? Infinity : Math.max(side * 3.2, away * 6);
      // However wide the map, real air turns the land blue within some tens of kilometres.
      const nearHaze = clamp(
        world.terrain.metric ? usual / CLEAR_AIR - 1 : 0,
        USUAL_NEAR_HAZE,
        NEAR_HAZE,
      );
      this.density = (winter ? 1.5 : 1) / Math.min(usual, this.#lastSeen * PAST_END);
      this.#nearHaze = usual > this.#lastSeen * PAST_END ? NEAR_HAZE : layered ? nearHaze : 0;
    }
  }

  /** How much of a colour at this distance is haze, from 0 to 1. */
  fogAt(distance: number): number {
    const share = distance * this.density;
    const clear = 1 - share * (1 + this.#nearHaze) / (1 + share * this.#nearHaze);
    return clear > 0 ? 1 - clear * clear : 1;
  }

  /** The same for ground whose height is z. Haze gathers in valleys, so each ridge stands out from the next. */
  fogOver(distance: number, z: number): number {
    if (this.#thinning === 0) return this.fogAt(distance);
    const up = Math.max(z - this.#floor, 0) * this.#thinning;
    return this.fogAt(distance * (HIGH_HAZE + (LOW_HAZE - HIGH_HAZE) / (1 + up)));
  }

  /** The colour of `fog` 256ths of haze at a knot. Thin haze is blue, and pales to the sky's colour. */
  hazeOf(knot: number, fog: number): number {
    return mix(this.haze[knot], this.#blue, Math.imul(256 - fog, this.#blueness) >> 8);
  }

  /** The same in any direction, given as a vector of length 1. */
  hazeToward(x: number, y: number, z: number, fog: number): number {
    const gradient = this.#gradient, { sunX, sunY, sunZ, glow } = this.#light!;
    const at = ((z + 1) * STEPS + 0.5 | 0) << 2;
    const shine = shineAt(x * sunX + y * sunY + z * sunZ, gradient[at + 3]), rest = 1 - shine;
    const sky = gradient[at] * rest + glow[0] * shine |
      gradient[at + 1] * rest + glow[1] * shine << 8 |
      gradient[at + 2] * rest + glow[2] * shine << 16;
    return mix(sky, this.#blue, Math.imul(256 - fog, this.#blueness) >> 8);
  }

  /** How much of a colour at this distance is hidden, so that the ground's end doesn't show. */
  endFade(distance: number): number {
    return distance < this.#lastSeen * FADE_FROM
      ? 0
      : smoothstep(FADE_FROM, 1, distance / this.#lastSeen);
  }

  /** Fills the knots around pixels `left ≤ x < right` of row y, and chooses that row. */
  traceRow(projection: Projection, y: number, left: number, right: number): void {
    // In a large picture, spans are longer and two rows share their knots.
    const row = projection.large ? y & -2 : y, key = projection.mirrored ? -1 - row : row;
    if (key !== this.#traced) {
      this.#traced = key;
      this.bits = (projection.large ? 5 : 4) - (projection.mirrored ? 1 : 0);
      projection.chooseRow(row);
      this.#trace(projection, left >> this.bits, (right - 1 >> this.bits) + 1);
    }
    projection.chooseRow(y);
  }

  #trace(projection: Projection, first: number, last: number): void {
    const { skyRb, skyGreen, haze, rayLength, sunward, bits } = this, gradient = this.#gradient;
    const { sunX, sunY, sunZ, glow } = this.#light!;
    const glowRed = glow[0], glowGreen = glow[1], glowBlue = glow[2];
    const z = projection.rayZ;
    for (let knot = first; knot <= last; knot++) {
      const x = projection.rayXAt(knot << bits), y = projection.rayYAt(knot << bits);
      const size = Math.sqrt(x * x + y * y + z * z), inverse = 1 / size;
      const at = ((z * inverse + 1) * STEPS + 0.5 | 0) << 2;
      const toward = (x * sunX + y * sunY + z * sunZ) * inverse;
      const shine = shineAt(toward, gradient[at + 3]);
      // In eighths of a step, so that a span's steps are whole.
      const red = (gradient[at] + (glowRed - gradient[at]) * shine) * 8 | 0;
      const green = (gradient[at + 1] + (glowGreen - gradient[at + 1]) * shine) * 8 | 0;
      const blue = (gradient[at + 2] + (glowBlue - gradient[at + 2]) * shine) * 8 | 0;
      skyRb[knot] = red << 5 | blue << 21;
      skyGreen[knot] = green << 5;
      haze[knot] = red + 4 >> 3 | green + 4 >> 3 << 8 | blue + 4 >> 3 << 16;
      rayLength[knot] = size;
      sunward[knot] = toward;
    }
  }
}
