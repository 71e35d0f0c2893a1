// A cave's rock, by the light of the walker's lamp and of the pools. Light is worked out at the ends
// of short spans and blended between them; the rock's grain is looked up at every pixel.
import { length } from "../math/scalar.ts";
import type { Cave } from "./cave.ts";
import { multiply, OPAQUE } from "./colour.ts";
import { levelFor, sampleColour } from "./colour_map.ts";
import { filterGrey, sampleGrey } from "./grey_tile.ts";
import type { Shot } from "./shot.ts";
import { ROOF, SIDE_EW, SIDE_NS } from "./tags.ts";

/** No span crosses a multiple of this, so where a column starts makes no difference. */
export const SPAN = 16;
/** A span is at most this many of the bake's texels long. */
const SPAN_TEXELS = 1.1;
/** The width of the rock's grain, in ground textures. */
const GRAIN_TILE = 3.4;

/** Linear light: the lamp at its brightest, the pools' glow, and what reaches everywhere. */
const LAMP_RED = 2.3, LAMP_GREEN = 1.6, LAMP_BLUE = 1.0;
const GLOW_RED = 0, GLOW_GREEN = 0.62, GLOW_BLUE = 1.5;
const DIM_RED = 0.01, DIM_GREEN = 0.022, DIM_BLUE = 0.07;
/** What everything fades to with distance, as bytes. */
const GLOOM_RED = 7, GLOOM_GREEN = 14, GLOOM_BLUE = 24;
export const GLOOM: number = GLOOM_RED | GLOOM_GREEN << 8 | GLOOM_BLUE << 16 | OPAQUE;

/** A lit point: its colour in bytes, its place, and the square of its normal along each axis. */
class Point {
  red: number = 0.5;
  green: number = 0.5;
  blue: number = 0.5;
  x: number = 0.5;
  y: number = 0.5;
  z: number = 0.5;
  alongX: number = 0.5;
  alongY: number = 0.5;
  alongZ: number = 0.5;
  /** The ground that one pixel covers. */
  footprint: number = 0.5;
  /** How strongly the grain shows, in 256ths. */
  rough: number = 0;
}

/** The span's grain: 0 leaves a colour alone, and ±32768 doubles or blackens it. */
const GRAIN = new Int32Array(SPAN);
/** Where a projection of the grain starts and how it steps, in 65536ths of a finest texel. */
const PROJECTION = new Int32Array(4);

export class RockShader {
  readonly #cave: Cave;
  #start: Point = new Point();
  #end: Point = new Point();
  #lampX: number = 0.5;
  #lampY: number = 0.5;
  #lampZ: number = 0.5;
  /** One over the square of the lamp's reach. */
  #falloff: number = 0.5;
  /** One over the distance at which fog hides everything. */
  density: number = 0.5;

  constructor(cave: Cave) {
    this.#cave = cave;
  }

  /** Puts the lamp beside the main shot's eye. From outside the cave it reaches farther. */
  prepare({ world, lens }: Shot): void {
    const { terrain, extent, tree, options: { fog } } = world, root = tree.levels.at(-1)!;
    const beyond = (value: number, low: number, high: number): number =>
      Math.max(0, low - value, value - high);
    const outside = length(
      beyond(lens.eyeX, 0, extent.sizeX),
      beyond(lens.eyeY, 0, extent.sizeY),
      beyond(lens.eyeZ, root.low[0] * terrain.zScale, root.high[0] * terrain.zScale),
    );
    const reach = this.#cave.lampReach + 2.5 * outside;
    // Held to one side, it shows shapes that a light at the eye would flatten.
    const arm = 0.35 * world.defaults.eyeHeight * terrain.zScale;
    this.#lampX = lens.eyeX + lens.rightX * arm;
    this.#lampY = lens.eyeY + lens.rightY * arm;
    this.#lampZ = lens.eyeZ;
    this.#falloff = 1 / (reach * reach);
    this.density = fog === "off" ? 0 : 1 / (fog ?? 14 * reach);
  }

  /** Shades pixels `from ≤ x < to` of the lens's chosen row y as the surface that `tag` names. */
  shade(shot: Shot, y: number, from: number, to: number, tag: number): void {
    const { target, lens, world } = shot, { depth, stencil } = target;
    const row = y * target.pitch - target.left, out = y * shot.pitch + shot.origin;
    const longest = SPAN_TEXELS * world.extent.side / this.#cave.floor.shape.width;
    let lit = -1;
    for (let x = from, count = 0; x < to; x += count) {
      // A span's far end is the next pixel if that goes on with the surface, so two spans share it.
      const at = row + x, w = 1 / depth[at], widest = Math.max(longest * lens.focalX / w, 4);
      const deepest = Math.max(longest, w * 0.02);
      count = Math.min((x | SPAN - 1) + 1, to) - x;
      let steps = stencil[at + count] === stencil[at] ? count : count - 1;
      while (steps > 0 && (steps > widest || Math.abs(1 / depth[at + steps] - w) > deepest)) {
        steps >>= 1;
        count = Math.max(steps, 1);
      }
      const start = this.#end, end = this.#start;
      if (lit !== x) this.#light(shot, at, x, tag, start);
      if (steps > 0) {
        this.#light(shot, at + steps, lit = x + steps, tag, end);
        this.#start = start;
        this.#end = end;
      }
      paintSpan(shot, start, steps > 0 ? end : start, Math.max(steps, 1), count, out + x);
    }
  }

  #light(shot: Shot, at: number, column: number, tag: number, point: Point): void {
    const { world, lens } = shot, { extent } = world;
    const w = 1 / shot.target.depth[at];
    const x = lens.eyeX + (lens.rayX + lens.stepX * column) * w;
    const y = lens.eyeY + (lens.rayY + lens.stepY * column) * w, z = lens.eyeZ + lens.rayZ * w;
    const face = tag === ROOF ? this.#cave.roof : this.#cave.floor, size = face.shape.width;
    const u = x / extent.sizeX * size * 256 | 0, v = y / extent.sizeY * size * 256 | 0;
    const level = levelFor(face.shape, w / lens.focalY * size / extent.side);
    const shape = sampleColour(face.shape, level, u, v);
    const colour = sampleColour(face.colour, level, u, v);
    let normalX = (shape & 255) - 128, normalY = (shape >> 8 & 255) - 128;
    let normalZ = (shape >> 16 & 255) - 128;
    if (tag === SIDE_EW || tag === SIDE_NS) {
      normalX = tag === SIDE_NS ? 0 : x * 2 < extent.sizeX ? 127 : -127;
      normalY = tag === SIDE_EW ? 0 : y * 2 < extent.sizeY ? 127 : -127;
      normalZ = 0;
    }
    const squared = normalX * normalX + normalY * normalY + normalZ * normalZ + 1;

    const toX = this.#lampX - x, toY = this.#lampY - y, toZ = this.#lampZ - z;
    const range = toX * toX + toY * toY + toZ * toZ + 1e-30, distance = Math.sqrt(range);
    const facing = Math.abs(toX * normalX + toY * normalY + toZ * normalZ) /
      (distance * Math.sqrt(squared));
    const dimming = 1 + range * this.#falloff;
    const lamp = (0.12 + 0.88 * facing) / (dimming * Math.sqrt(dimming));
    let glow = (shape >>> 24) / 255;
    glow *= glow;

    // Beds of paler and darker rock lie nearly level.
    const perBed = 6000 / world.tileSize;
    const bed = sampleGrey(world.clouds, 0, (x + y) * perBed * 0.5 | 0, (z * 6 + x) * perBed | 0);
    const clear = Math.max(0, 1 - distance * this.density), seen = clear * clear;
    const tone = (0.72 + bed * 0.0016) * seen;
    // The square root turns linear light into bytes, nearly as sRGB does.
    point.red = GLOOM_RED * (1 - seen) +
      (colour & 255) * tone * Math.sqrt(LAMP_RED * lamp + GLOW_RED * glow + DIM_RED);
    point.green = GLOOM_GREEN * (1 - seen) +
      (colour >> 8 & 255) * tone * Math.sqrt(LAMP_GREEN * lamp + GLOW_GREEN * glow + DIM_GREEN);
    point.blue = GLOOM_BLUE * (1 - seen) +
      (colour >> 16 & 255) * tone * Math.sqrt(LAMP_BLUE * lamp + GLOW_BLUE * glow + DIM_BLUE);
    point.x = x;
    point.y = y;
    point.z = z;
    point.alongX = normalX * normalX / squared;
    point.alongY = normalY * normalY / squared;
    point.alongZ = normalZ * normalZ / squared;
    // A slanted surface gives a pixel a long footprint; this is the mean of its length and width.
    point.footprint = w / (lens.focalY * Math.sqrt(facing + 0.04));
    point.rough = colour >>> 24;
  }
}

/** Sets `PROJECTION` to a span seen along an axis: 0 is x, 1 is y and 2 is z. */
function project(start: Point, end: Point, axis: number, steps: number, scale: number): void {
  const s0 = axis === 0 ? start.y : start.x, t0 = axis === 2 ? start.y : -start.z;
  const s1 = axis === 0 ? end.y : end.x, t1 = axis === 2 ? end.y : -end.z;
  PROJECTION[0] = s0 * scale | 0;
  PROJECTION[1] = t0 * scale | 0;
  PROJECTION[2] = (s1 - s0) * scale / steps | 0;
  PROJECTION[3] = (t1 - t0) * scale / steps | 0;
}

/** Adds `weight` 256ths of the projected rock to `GRAIN`. */
function addGrain({ world: { rock } }: Shot, level: number, weight: number, count: number): void {
  const { texels } = rock, first = rock.offsets[level];
  const bits = rock.bits - level, last = (1 << bits) - 1, shift = level + 8;
  const stepS = PROJECTION[2], stepT = PROJECTION[3];
  let s = PROJECTION[0] - (128 << shift) | 0, t = PROJECTION[1] - (128 << shift) | 0;
  for (let k = 0; k < count; k++, s = s + stepS | 0, t = t + stepT | 0) {
    const x = s >> shift, y = t >> shift;
    const four = texels[first + ((y >> 8 & last) << bits | x >> 8 & last) | 0];
    GRAIN[k & SPAN - 1] += Math.imul(filterGrey(four, x & 255, y & 255) - 128, weight);
  }
}

/** Paints `count` pixels from `out`, on the way from `start` to `end`, which is `steps` pixels on. */
function paintSpan(
  shot: Shot,
  start: Point,
  end: Point,
  steps: number,
  count: number,
  out: number,
): void {
  const { pixels, world } = shot, { rock, texture } = world;
  // The rock is projected along each axis that the surface faces, so it is nowhere smeared.
  const weightX = Math.max(0, start.alongX + end.alongX - 0.5);
  const weightY = Math.max(0, start.alongY + end.alongY - 0.5);
  const weightZ = Math.max(0, start.alongZ + end.alongZ - 0.5);
  if (texture === null) {
    const perUnit = (1 << rock.bits) / (world.tileSize * GRAIN_TILE);
    const level = levelFor(rock, start.footprint * perUnit);
    const strength = start.rough / (length(weightX, weightY, weightZ) + 1e-9);
    for (let axis = 0; axis < 3; axis++) {
      const weight = (axis === 0 ? weightX : axis === 1 ? weightY : weightZ) * strength | 0;
      if (weight === 0) continue;
      project(start, end, axis, steps, perUnit * 65536);
      addGrain(shot, level, weight, count);
    }
  }

  const perStep = 256 / steps;
  const stepRed = (end.red - start.red) * perStep | 0;
  const stepGreen = (end.green - start.green) * perStep | 0;
  const stepBlue = (end.blue - start.blue) * perStep | 0;
  let red = start.red * 256 | 0, green = start.green * 256 | 0, blue = start.blue * 256 | 0;
  for (let k = 0; k < count; k++) {
    const gain = Math.max(256 + (GRAIN[k & SPAN - 1] >> 7), 0);
    GRAIN[k & SPAN - 1] = 0;
    pixels[out + k | 0] = Math.min(Math.imul(red, gain) >> 16, 255) |
      Math.min(Math.imul(green, gain) >> 16, 255) << 8 |
      Math.min(Math.imul(blue, gain) >> 16, 255) << 16 | OPAQUE;
    red = red + stepRed | 0;
    green = green + stepGreen | 0;
    blue = blue + stepBlue | 0;
  }
  if (texture === null) return;

  const perUnit = texture.width / world.tileSize, aspect = texture.height / texture.width;
  const level = levelFor(texture, start.footprint * perUnit);
  const axis = weightZ >= Math.max(weightX, weightY) ? 2 : weightX > weightY ? 0 : 1;
  project(start, end, axis, steps, perUnit * 65536);
  for (let k = 0; k < count; k++) {
    const s = PROJECTION[0] + PROJECTION[2] * k, t = (PROJECTION[1] + PROJECTION[3] * k) * aspect;
    const texel = sampleColour(texture, level, s >> 8, t >> 8);
    pixels[out + k] = multiply(pixels[out + k], texel) | OPAQUE;
  }
}
