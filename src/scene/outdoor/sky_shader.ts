// The sky: the atmosphere's gradient, the sun, and a plane of drifting cloud. Colours are worked out at
// cells a few pixels apart and run straight between, with a fixed dither against banding.
import { BAYER } from "../../math/dither.ts";
import { clamp, smoothstep } from "../../math/scalar.ts";
import { mixRgb, pack } from "../../raster/sampling/colour.ts";
import { type ColourMap, levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import { sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import type { Daylight } from "../light/daylight.ts";
import type { PassContext } from "../pass/pass_context.ts";

const RB = 0x00ff00ff, OPAQUE = 0xff000000 | 0;
/** The cloud texture repeats after this many times the clouds' height over the lowest ground. */
const CLOUD_SIZE = 5;
/** How far the clouds drift in a frame, in widths of their texture. */
const DRIFT = 0.00006;
/** Where cloud gathers follows the same texture, this many times larger. */
const BROAD = 0.23;
/** One minus the cosine of the angle from the sun's centre, at its edge and at its halo's. */
const SUN_EDGE = 0.00016, HALO_EDGE = 0.012;

/** A 4 × 4 ordered dither, in 256ths of a colour step, in both halves. */
const DITHER = Int32Array.from(BAYER, (rank) => (rank * 16 + 8) * 0x00010001);

/** A run is shaded in pieces of this many pixels. */
const PIECE = 256;
/** The piece's cells, in 256ths of a colour step. */
const CELL_RB = new Int32Array(512), CELL_GREEN = new Int32Array(512);
/** The cloud texture at each cell, a little toward the sun from it, and broadly at each knot. */
const HERE = new Int32Array(512), SUNWARD = new Int32Array(512), WEATHER = new Int32Array(64);

/** Lays `cover` 256ths of a packed colour over a cell. */
function overlay(cell: number, colour: number, cover: number): void {
  const clear = 256 - cover | 0;
  // The low bits are dropped so that the steps between cells stay whole.
  CELL_RB[cell] = Math.imul(CELL_RB[cell] >> 8 & RB, clear) + Math.imul(colour & RB, cover) &
    0xfffcfffc;
  CELL_GREEN[cell] = Math.imul(CELL_GREEN[cell] >> 8, clear) + Math.imul(colour >> 8 & 255, cover) &
    0xfffc;
}

/** Writes pixels `from ≤ x < to` from cells 4 apart, the first of them at `first`. */
function writeCells(
  pixels: Int32Array,
  out: number,
  y: number,
  first: number,
  from: number,
  to: number,
): void {
  const dither = (y & 3) << 2, base = out | 0, start = from | 0, end = to | 0;
  const d0 = DITHER[dither],
    d1 = DITHER[dither + 1],
    d2 = DITHER[dither + 2],
    d3 = DITHER[dither + 3];
  for (let x = first | 0, cell = 0; x < end; x = x + 4 | 0, cell = cell + 1 | 0) {
    let rb = CELL_RB[cell & 511], green = CELL_GREEN[cell & 511];
    const stepRb = (CELL_RB[cell + 1 & 511] >>> 2) - (rb >>> 2) | 0;
    const stepGreen = CELL_GREEN[cell + 1 & 511] - green >> 2, at = base + x | 0;
    if (x < start || x + 4 > end) {
      for (let k = 0; k < 4; k++, rb = rb + stepRb | 0, green = green + stepGreen | 0) {
        const d = DITHER[dither + k];
        if (x + k >= start && x + k < end) {
          pixels[at + k] = rb + d >> 8 & RB | green + d & 0xff00 | OPAQUE;
        }
      }
      continue;
    }
    pixels[at] = rb + d0 >> 8 & RB | green + d0 & 0xff00 | OPAQUE;
    rb = rb + stepRb | 0;
    green = green + stepGreen | 0;
    pixels[at + 1 | 0] = rb + d1 >> 8 & RB | green + d1 & 0xff00 | OPAQUE;
    rb = rb + stepRb | 0;
    green = green + stepGreen | 0;
    pixels[at + 2 | 0] = rb + d2 >> 8 & RB | green + d2 & 0xff00 | OPAQUE;
    pixels[at + 3 | 0] = rb + stepRb + d3 >> 8 & RB | green + stepGreen + d3 & 0xff00 | OPAQUE;
  }
}

const TINTS = new WeakMap<Daylight, Int32Array>();

function tintsOf(light: Daylight): Int32Array {
  const tintAt = (_: unknown, at: number): number =>
    pack(...mixRgb(light.cloudShade, light.cloudLit, at / 63));
  if (!TINTS.has(light)) TINTS.set(light, Int32Array.from({ length: 64 }, tintAt));
  return TINTS.get(light)!;
}

/** Shades runs of sky for one frame's picture, or for its mirror image. */
export class SkyShader {
  readonly #context: PassContext;
  readonly #rich: boolean;
  /** A mirror with reflection switched off holds only the gradient. */
  readonly #bare: boolean;
  /** How far the clouds are above the eye, and the width of their texture, in ground units. */
  readonly #above: number;
  readonly #cloudSize: number;
  /** Cloud's colour from full shade to full light. */
  readonly #tints: Int32Array;
  /** Cells are 2^cellBits pixels apart. */
  readonly #cellBits: number;

  constructor(context: PassContext) {
    const { world: { terrain, span, options }, projection } = context,
      light = context.lighting.daylight;
    const usual = terrain.max * terrain.zScale + span * 0.2;
    const height = options.skyHeight === undefined ? usual : options.skyHeight * terrain.zScale;
    this.#context = context;
    this.#rich = options.quality !== "plain";
    this.#bare = projection.mirrored && !context.view.reflection;
    // Unless their height was asked for, the clouds keep above a climbing eye.
    this.#above = Math.max(
      height - projection.eyeZ,
      options.skyHeight === undefined ? span * 0.15 : 0,
    );
    this.#cloudSize = CLOUD_SIZE *
      Math.max(height - terrain.min * terrain.zScale, span / 100);
    this.#tints = tintsOf(light);
    this.#cellBits = projection.focalY > 120 ? 2 : 0;
  }

  shade(y: number, from: number, to: number): void {
    const context = this.#context,
      { projection, atmosphere, pixels } = context,
      out = y * context.pitch + context.origin;
    // Seen from orbit, clouds in the water would pass for shoals.
    const clear = this.#bare ||
      (context.lighting.daylight.cover === 0 && !context.world.skyTexture) ||
      (projection.mirrored && context.view.block);
    const cloudy = !clear && projection.rayZ > 0.004 && this.#above > 0;
    for (let start = from, end = 0; start < to; start = end) {
      const knot = start >> atmosphere.bits, first = knot << atmosphere.bits;
      end = Math.min(first + PIECE, to);
      const spans = (end - 1 >> atmosphere.bits) + 1 - knot;
      const cells = (end - 1 - first >> this.#cellBits) + 2;
      const nearSun = this.#spreadGradient(knot, spans);
      if (nearSun && this.#rich && !this.#bare && projection.rayZ > 0) this.#addSun(first, cells);
      if (cloudy && context.world.skyTexture) {
        this.#addTexture(context.world.skyTexture, first, cells);
      } else if (cloudy) this.#addClouds(knot, spans, cells);
      if (this.#cellBits === 2) writeCells(pixels, out, y, first, start, end);
      else {
        for (let x = start; x < end; x++) {
          pixels[out + x] = CELL_RB[x - first] + 0x00800080 >> 8 & RB |
            CELL_GREEN[x - first] + 0x80 & 0xff00 | OPAQUE;
        }
      }
    }
  }

  /** Sets the cells of some spans to the clear sky, and says whether the sun may be among them. */
  #spreadGradient(first: number, spans: number): boolean {
    const { skyRb, skyGreen, sunward, bits } = this.#context.atmosphere,
      shift = bits - this.#cellBits;
    let cell = 0, nearest = sunward[first];
    for (let knot = first; knot < first + spans; knot++) {
      let rb = skyRb[knot], green = skyGreen[knot];
      const stepRb = (skyRb[knot + 1] >>> shift) - (rb >>> shift) | 0;
      const stepGreen = skyGreen[knot + 1] - green >> shift;
      for (const end = cell + (1 << shift); cell < end; cell++) {
        CELL_RB[cell & 511] = rb;
        CELL_GREEN[cell & 511] = green;
        rb = rb + stepRb | 0;
        green = green + stepGreen | 0;
      }
      if (sunward[knot + 1] > nearest) nearest = sunward[knot + 1];
    }
    CELL_RB[cell] = skyRb[first + spans];
    CELL_GREEN[cell] = skyGreen[first + spans];
    // The halo, and the angle that a span can hide, with room to spare.
    const reach = 0.17 + (1 << bits) / this.#context.projection.focalX;
    return nearest > 1 - reach * reach / 2;
  }

  #addSun(first: number, cells: number): void {
    const { projection, lighting: { daylight: { sunX, sunY, sunZ } } } = this.#context,
      z = projection.rayZ;
    for (let cell = 0; cell < cells; cell++) {
      const at = first + (cell << this.#cellBits);
      const x = projection.rayXAt(at),
        y = projection.rayYAt(at);
      const off = 1 - (x * sunX + y * sunY + z * sunZ) / Math.sqrt(x * x + y * y + z * z);
      if (off >= HALO_EDGE) continue;
      const halo = SUN_EDGE * 1.6 / (off + SUN_EDGE * 0.6) * smoothstep(HALO_EDGE, 0, off);
      const cover = Math.min(halo, projection.mirrored ? 0.7 : 1) * 256 | 0;
      if (cover > 0) overlay(cell, 0xf0fdff, cover);
    }
  }

  /** How much of the cloud plane shows along the row, in 256ths: it meets the haze at the horizon. */
  #visibility(): number {
    const { projection: { rayZ }, atmosphere, view } = this.#context;
    const fog = typeof view.fog === "number"
      ? atmosphere.fogAt(this.#above * Math.max(0, 1 / rayZ - 1) / 4)
      : 0;
    return smoothstep(0.004, 0.16, rayZ) * (1 - fog) * 256 | 0;
  }

  #addTexture(texture: ColourMap, first: number, cells: number): void {
    const { projection, view } = this.#context,
      w = this.#above / projection.rayZ,
      cover = this.#visibility();
    const footprint = w / this.#cloudSize * texture.width / projection.focalY *
      Math.sqrt(1 + 1 / projection.rayZ);
    const level = levelFor(texture, footprint);
    for (let cell = 0; cell < cells; cell++) {
      const at = first + (cell << this.#cellBits);
      const u = (projection.pointX(at, w) + projection.skyShift) / this.#cloudSize +
        view.frame * DRIFT;
      const v = projection.pointY(at, w) / this.#cloudSize;
      const colour = sampleColour(
        texture,
        level,
        u * texture.width * 256 | 0,
        v * texture.height * 256 | 0,
      );
      overlay(cell, colour, cover);
    }
  }

  #addClouds(knot: number, spans: number, cells: number): void {
    const { projection, atmosphere, view, world: { clouds }, lighting: { daylight } } =
      this.#context;
    // Every ray of a row meets the cloud plane at the same w.
    const w = this.#above / projection.rayZ, perUnit = (65536 << clouds.bits) / this.#cloudSize;
    const drift = view.frame * DRIFT * this.#cloudSize;
    const u = (projection.pointX(0, w) + projection.skyShift + drift) * perUnit,
      perU = projection.stepX * w * perUnit;
    const v = (projection.pointY(0, w) + drift * 0.3) * perUnit,
      perV = projection.stepY * w * perUnit;
    const footprint = w * perUnit / 65536 / projection.focalY * Math.sqrt(1 + 1 / projection.rayZ);
    const cellBits = this.#cellBits,
      shift = atmosphere.bits - cellBits,
      level = levelFor(clouds, footprint);

    // Steps are whole at the level sampled, so a cell's place doesn't depend on where a run starts.
    const stepS = perU * (1 << cellBits) & -1 << level,
      stepT = perV * (1 << cellBits) & -1 << level;
    const s = (u | 0) + Math.imul(knot << shift, stepS) | 0;
    const t = (v | 0) + Math.imul(knot << shift, stepT) | 0;
    sampleGreyRun(clouds, level, s, t, stepS, stepT, HERE, cells);
    const broadLevel = levelFor(clouds, footprint * BROAD * 4);
    const broadS = perV * BROAD * (1 << atmosphere.bits) & -1 << broadLevel;
    const broadT = perU * BROAD * (1 << atmosphere.bits) & -1 << broadLevel;
    const weatherS = (v * BROAD | 0) + Math.imul(knot, broadS) | 0;
    const weatherT = (u * BROAD | 0) + Math.imul(knot, broadT) | 0;
    sampleGreyRun(clouds, broadLevel, weatherS, weatherT, broadS, broadT, WEATHER, spans + 1);
    WEATHER[spans + 1] = 0;

    const threshold = (255 * (1 - daylight.cover) * 0.62 + 52) * 256 | 0;
    const visible = this.#visibility() * 0.96 | 0, tints = this.#tints, rich = this.#rich;
    const toSunS = daylight.sunX * 230000 | 0, toSunT = daylight.sunY * 230000 | 0;
    let shaded = false;
    for (let cell = 0; cell < cells; cell++) {
      const span = cell >> shift & 63, here = HERE[cell & 511];
      const weather = (WEATHER[span] << shift) +
          Math.imul(WEATHER[span + 1 & 63] - WEATHER[span], cell & (1 << shift) - 1) | 0;
      const thickness = Math.imul(here, 154) + (Math.imul(weather, 102) >> shift) - threshold >> 8;
      if (thickness <= 0) continue;
      if (rich && !shaded) {
        sampleGreyRun(clouds, level, s + toSunS | 0, t + toSunT | 0, stepS, stepT, SUNWARD, cells);
        shaded = true;
      }
      const lit = 58 + (rich ? here - SUNWARD[cell & 511] >> 1 : 0) - (thickness * 7 >> 4);
      const dense = Math.min(thickness * 5, 256);
      overlay(cell, tints[clamp(lit, 0, 63)], dense * (512 - dense) * visible >> 16);
    }
  }
}
