// A cave's rock, by the light of the walker's lamp and of the pools. Light is worked out at the ends
// of short spans and blended between them; the rock's grain is looked up at every pixel.
import { length } from "../../math/scalar.ts";
import { multiply } from "../../raster/sampling/colour.ts";
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import {
  type DetailTexture,
  sampleGrey,
  sampleGreyRun,
} from "../../raster/sampling/detail_texture.ts";
import type { Cave } from "../cave_maps.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { ROOF, SIDE_EW, SIDE_NS } from "../tags.ts";

/** No span crosses a multiple of this, so where a column starts makes no difference. */
const SPAN = 16;
export const ROCK_SPAN: number = SPAN;
/** The red and blue bytes, and the alpha. Constants are folded into code only if they are local. */
const RB = 0x00ff00ff, SOLID = 0xff000000 | 0;
/** A span is at most this many of the bake's texels long, or this many radians if that is more. */
const SPAN_TEXELS = 2, SPAN_ANGLE = 0.03;
/** It also ends at an outline: where depth jumps by this share from one pixel to the next. */
const DEPTH_BREAK = 0.025;
/** The width of the rock's grain, in ground textures. */
const GRAIN_SIZE = 3.4;

/** Linear light: the lamp at its brightest, the pools' glow, and what reaches everywhere. */
const LAMP_RED = 2.3, LAMP_GREEN = 1.7, LAMP_BLUE = 1.1;
const GLOW_GREEN = 0.62, GLOW_BLUE = 1.5;
const DIM_RED = 0.01, DIM_GREEN = 0.022, DIM_BLUE = 0.07;
/** What everything fades to with distance, as bytes. */
const GLOOM_RED = 7, GLOOM_GREEN = 14, GLOOM_BLUE = 24;
export const GLOOM: number = GLOOM_RED | GLOOM_GREEN << 8 | GLOOM_BLUE << 16 | SOLID;

/** A point of the rock, lit. */
class Point {
  colour: number = 0;
  x: number = 0.5;
  y: number = 0.5;
  z: number = 0.5;
  /** The ground that one pixel covers. */
  footprint: number = 0.5;
  /** The axis that it faces most (0 is x, 1 y, 2 z), the next, and how much that counts, to 170. */
  axis: number = 0;
  otherAxis: number = 0;
  other: number = 0;
  /** How strongly the grain shows, in 256ths. */
  rough: number = 0;

  /** Chooses the axes from the squares of the normal's components, which add up to about 2^14. */
  face(x: number, y: number, z: number): void {
    const most = Math.max(x, y, z), least = Math.min(x, y, z);
    this.axis = z === most ? 2 : x === most ? 0 : 1;
    this.otherAxis = this.axis === 2 ? (x > y ? 0 : 1) : z === least ? 1 - this.axis : 2;
    this.other = Math.max(0, 170 - (most - (x + y + z - most - least) >> 4));
  }
}

/** A pixel's share of a span of so many steps, in 256ths. */
const SHARES = Int32Array.from({ length: SPAN + 1 }, (_, steps) => 256 / Math.max(steps, 1));
/** The span's grain: 128 leaves a colour alone. */
const GRAIN = new Int32Array(SPAN), OTHER_GRAIN = new Int32Array(SPAN);
/** Where a span starts in the grain and how it steps, in 65536ths of a finest texel. */
const MAPPING = new Int32Array(4);

export class RockShader {
  readonly #cave: Cave;
  readonly #points: readonly Point[] = [new Point(), new Point()];
  #lampX: number = 0.5;
  #lampY: number = 0.5;
  #lampZ: number = 0.5;
  /** In a ground unit: lamp reaches, and 256ths of a texel of the bake and of the beds. */
  #perReach: number = 0.5;
  #perU: number = 0.5;
  #perV: number = 0.5;
  #perBed: number = 0.5;
  #perFocal: number = 0.5;
  /** One over the distance at which fog hides everything. */
  density: number = 0.5;

  constructor(cave: Cave) {
    this.#cave = cave;
  }

  /** Puts the lamp beside the real eye. From outside the cave it reaches farther. */
  prepare({ world, projection, view: { fog } }: PassContext): void {
    const { terrain, extent } = world;
    const beyond = (value: number, low: number, high: number): number =>
      Math.max(0, low - value, value - high);
    const outside = length(
      beyond(projection.eyeX, 0, extent.sizeX),
      beyond(projection.eyeY, 0, extent.sizeY),
      beyond(projection.eyeZ, this.#cave.low, this.#cave.high),
    );
    const reach = this.#cave.lampReach + 2.5 * outside;
    // Held to one side, it shows shapes that a light at the eye would flatten.
    const arm = 0.35 * world.defaults.eyeHeight * terrain.zScale;
    this.#lampX = projection.eyeX + projection.rightX * arm;
    this.#lampY = projection.eyeY + projection.rightY * arm;
    this.#lampZ = projection.eyeZ;
    this.#perReach = 1 / reach;
    this.#perU = this.#cave.floor.shape.width * 256 / extent.sizeX;
    this.#perV = this.#cave.floor.shape.width * 256 / extent.sizeY;
    this.#perBed = 6000 / world.textureSize;
    this.#perFocal = 1 / projection.focalY;
    this.density = fog === "off" ? 0 : 1 / (fog ?? 14 * reach);
  }

  /** Shades pixels `from ≤ x < to` of the chosen row y as the surface that `tag` names. */
  shade(context: PassContext, y: number, from: number, to: number, tag: number): void {
    const { target, projection, world } = context, { depth, stencil } = target;
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    const longest = SPAN_TEXELS * world.extent.side / this.#cave.floor.shape.width;
    const perNearness = longest * projection.focalX,
      shortest = Math.max(2, SPAN_ANGLE / this.#perFocal);
    const grained = !projection.mirrored && world.texture === null;
    let start = this.#points[0], end = this.#points[1], lit = -1;
    for (let x = from, count = 0; x < to; x += count) {
      const at = row + x, nearness = depth[at];
      const widest = Math.min(Math.max(perNearness * nearness, shortest), SPAN) | 0;
      const piece = 1 << 31 - Math.clz32(widest), most = Math.min((x | piece - 1) + 1, to) - x;
      // A span's far end is the next pixel if that goes on with the surface, so two spans share it.
      const steps = evenSteps(depth, at, stencil[at + most] === stencil[at] ? most : most - 1);
      count = Math.min(steps + 1, most);
      if (lit !== x) this.#light(context, at, x, tag, start);
      if (steps > 0) this.#light(context, at + steps, lit = x + steps, tag, end);
      const last = steps > 0 ? end : start;
      if (grained) findGrain(context, start, last, steps, count);
      const rough = grained ? start.rough : 0;
      blendSpan(context.pixels, out + x, count, start.colour, last.colour, steps, rough);
      if (world.texture !== null) addTexture(context, start, last, steps, count, out + x);
      end = steps > 0 ? start : end;
      start = last;
    }
  }

  #light(context: PassContext, at: number, column: number, tag: number, point: Point): void {
    const { world, projection } = context, { extent } = world;
    const w = 1 / context.target.depth[at], pixel = w * this.#perFocal;
    const x = projection.pointX(column, w);
    const y = projection.pointY(column, w),
      z = projection.pointZ(w);
    const face = tag === ROOF ? this.#cave.roof : this.#cave.floor;
    const level = levelFor(face.shape, pixel * this.#perU / 256);
    const u = x * this.#perU | 0, v = y * this.#perV | 0;
    const shape = sampleColour(face.shape, level, u, v);
    const colour = sampleColour(face.colour, level, u, v);
    let normalX = (shape & 255) - 128, normalY = (shape >> 8 & 255) - 128;
    let normalZ = (shape >> 16 & 255) - 128;
    if (tag === SIDE_EW || tag === SIDE_NS) {
      normalX = tag === SIDE_NS ? 0 : x * 2 < extent.sizeX ? 127 : -127;
      normalY = tag === SIDE_EW ? 0 : y * 2 < extent.sizeY ? 127 : -127;
      normalZ = 0;
    }

    const toX = this.#lampX - x, toY = this.#lampY - y, toZ = this.#lampZ - z;
    const distance = Math.sqrt(toX * toX + toY * toY + toZ * toZ) + 1e-30;
    const facing = Math.abs(toX * normalX + toY * normalY + toZ * normalZ) / (distance * 127);
    const away = distance * this.#perReach;
    const lamp = (0.12 + 0.88 * facing) / (1.9 + away * away * (0.5 + 0.85 * away));
    const glow = Math.imul(shape >>> 24, shape >>> 24) * (1 / 65025);

    // Beds of paler and darker rock lie nearly level.
    const perBed = this.#perBed;
    const bed = sampleGrey(world.clouds, 2, (x + y) * perBed * 0.5 | 0, (z * 6 + x) * perBed | 0);
    const clear = Math.max(0, 1 - distance * this.density), seen = clear * clear;
    const tone = (0.72 + bed * 0.0016) * seen, unseen = 1 - seen;
    // The square root turns linear light into bytes, nearly as sRGB does.
    const red = (colour & 255) * Math.sqrt(LAMP_RED * lamp + DIM_RED);
    const green = (colour >> 8 & 255) *
      Math.sqrt(LAMP_GREEN * lamp + GLOW_GREEN * glow + DIM_GREEN);
    const blue = (colour >> 16 & 255) * Math.sqrt(LAMP_BLUE * lamp + GLOW_BLUE * glow + DIM_BLUE);
    point.colour = Math.min(red * tone + GLOOM_RED * unseen | 0, 255) |
      Math.min(green * tone + GLOOM_GREEN * unseen | 0, 255) << 8 |
      Math.min(blue * tone + GLOOM_BLUE * unseen | 0, 255) << 16;
    point.x = x;
    point.y = y;
    point.z = z;
    // A slanted surface gives a pixel a longer footprint.
    point.footprint = pixel * (facing < 0.5 ? 2.6 - 2.6 * facing : 1.3);
    point.rough = colour >>> 24;
    point.face(
      Math.imul(normalX, normalX),
      Math.imul(normalY, normalY),
      Math.imul(normalZ, normalZ),
    );
  }
}

/** How many of the `most` pixels after `at` are reached without crossing an outline. */
function evenSteps(depth: Float32Array, at: number, most: number): number {
  const jump = depth[at] * DEPTH_BREAK;
  let steps = 0;
  for (let before = depth[at]; steps < most; steps = steps + 1 | 0) {
    const next = depth[at + steps + 1 | 0];
    if (Math.abs(next - before) > jump) break;
    before = next;
  }
  return steps;
}

/** Sets `MAPPING` to a span seen along an axis. */
function project(start: Point, end: Point, axis: number, scale: number, steps: number): void {
  const s0 = axis === 0 ? start.y : start.x, t0 = axis === 2 ? start.y : -start.z;
  const s1 = axis === 0 ? end.y : end.x, t1 = axis === 2 ? end.y : -end.z;
  const perStep = scale / Math.max(steps, 1);
  MAPPING[0] = s0 * scale | 0;
  MAPPING[1] = t0 * scale | 0;
  MAPPING[2] = (s1 - s0) * perStep | 0;
  MAPPING[3] = (t1 - t0) * perStep | 0;
}

function sampleMapping(
  rock: DetailTexture,
  level: number,
  into: Int32Array,
  count: number,
): void {
  const p = MAPPING;
  sampleGreyRun(rock, level, p[0], p[1], p[2], p[3], into, count);
}

/** Sets `GRAIN` to the rock, projected along the axes that a span most faces so as not to smear. */
function findGrain(
  { world }: PassContext,
  start: Point,
  end: Point,
  steps: number,
  count: number,
): void {
  const { rock } = world, perUnit = (1 << rock.bits) / (world.textureSize * GRAIN_SIZE);
  const level = levelFor(rock, start.footprint * perUnit), { axis, otherAxis, other } = start;
  project(start, end, axis, perUnit * 65536, steps);
  sampleMapping(rock, level, GRAIN, count);
  if (other === 0) return;
  project(start, end, otherAxis, perUnit * 65536, steps);
  sampleMapping(rock, level, OTHER_GRAIN, count);
  // The weights add up to more than one, or a blend of two would look washed out.
  const own = 256 - (other >> 1);
  for (let k = 0; k < count; k++) {
    const sum = Math.imul(GRAIN[k] - 128, own) + Math.imul(OTHER_GRAIN[k] - 128, other) | 0;
    GRAIN[k] = (sum >> 8) + 128;
  }
}

/** Writes `count` pixels from `out`, on the way from one colour to another `steps` pixels on. */
function blendSpan(
  pixels: Int32Array,
  out: number,
  count: number,
  from: number,
  to: number,
  steps: number,
  rough: number,
): void {
  const share = SHARES[steps];
  const stepRb = Math.imul((to & RB) - (from & RB), share);
  const stepGreen = Math.imul((to & 0xff00) - (from & 0xff00), share) >> 8;
  let rb = (from & RB) << 8 | 0x00800080, green = from & 0xff00 | 0x80;
  if (rough === 0) {
    for (let k = 0; k < count; k++, rb = rb + stepRb | 0, green = green + stepGreen | 0) {
      pixels[out + k | 0] = rb >>> 8 & RB | green & 0xff00 | SOLID;
    }
    return;
  }
  for (let k = 0; k < count; k++, rb = rb + stepRb | 0, green = green + stepGreen | 0) {
    const gain = 128 + (Math.imul(GRAIN[k & SPAN - 1] - 128, rough) >> 8) | 0;
    // Each channel gets nine bits, and the ninth saturates the other eight.
    const lit = Math.imul(rb >>> 8 & RB, gain) >>> 7 & 0x01ff01ff, over = lit & 0x01000100;
    pixels[out + k | 0] = (lit | over - (over >> 8)) & RB |
      Math.min(Math.imul(green, gain) >> 7, 0xff00) & 0xff00 | SOLID;
  }
}

/** Multiplies a span's pixels by the user's texture. */
function addTexture(
  { world, pixels }: PassContext,
  start: Point,
  end: Point,
  steps: number,
  count: number,
  out: number,
): void {
  const texture = world.texture!, aspect = texture.height / texture.width;
  const perUnit = texture.width / world.textureSize;
  const level = levelFor(texture, start.footprint * perUnit);
  project(start, end, start.axis, perUnit * 65536, steps);
  for (let k = 0; k < count; k++) {
    const s = MAPPING[0] + MAPPING[2] * k, t = (MAPPING[1] + MAPPING[3] * k) * aspect;
    const texel = sampleColour(texture, level, s >> 8, t >> 8);
    pixels[out + k] = multiply(pixels[out + k], texel) | SOLID;
  }
}
