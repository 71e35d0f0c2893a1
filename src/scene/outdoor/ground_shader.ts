// Ground is its baked surface under fog, times a repeating detail texture. A run is cut into spans
// of like depth. What changes slowly is worked out once a span, and the surface is looked up only
// about once a texel, so that a near pixel costs little more than its detail.
import { smoothstep } from "../../math/scalar.ts";
import { mix, multiply } from "../../raster/sampling/colour.ts";
import { type ColourMap, sampleColour } from "../../raster/sampling/colour_map.ts";
import { sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { BARE_ALPHA, isNatural, ROCK_ALPHA, showsCover } from "../lighting.ts";
import type { Chunk } from "../chunks/chunk.ts";
import type { ChunkLookup } from "../chunks/lookup.ts";
import type { PassContext } from "../pass_context.ts";
import { crossesSnowEdge, HEADROOM as ROOM, writeSnowEdge } from "./snow_edge.ts";

const RB = 0x00ff00ff, OPAQUE = 0xff000000 | 0;
/** A span ends where depth has changed by this share. */
const DEPTH_BREAK = 0.06;
/** A change of cover leaves it at least this many pixels. */
const LEAST_SPAN = 4;
/**
 * The detail comes in layers, each 2^LAYER_BITS times coarser than the last, and a pixel shows the one
 * whose texels are about its own size. Layer 0 has the world's texture size.
 */
const LAYER_BITS = 3, FINEST_LAYER = -1, COARSEST_LAYER = 1;
/** Rock that is steeper than this is textured from the side. */
const CLIFF_SLOPE = 0.9;
/** Beyond this mipmap level, the coarsest layer adds nothing to the surface. */
const LAST_DETAIL_LEVEL = 3;
/** Rock has one layer more, and its layers overlap for two octaves, so that no tile shows twice. */
const COARSEST_ROCK = 2, ROCK_OVERLAP_BITS = 1;
/** It is also bent by this many tiles, in waves of a length that no number of tiles fits. */
const BEND = 0.22, BEND_LENGTH = 2.71;
/** On data colours and drapes, detail fades out between these distances, in eye heights. */
const FEET = 2, BEYOND_FEET = 5;

/** The span in hand. Doubles that cross a call would be boxed; here they aren't. */
const SPAN = new Float64Array(6);
/** The surface's coordinates at the eye, and along the first pixel's ray and its step. */
const EYE_U = 0, EYE_V = 1, RAY_U = 2, RAY_V = 3, STEP_U = 4, STEP_V = 5;
/** The span's looked-up surface colours, and its detail at each pixel. */
const SAMPLES = new Int32Array(64), DETAIL = new Int32Array(64), COARSER = new Int32Array(64);
/** Its colours in the chunk that is taking over. */
const BLENDED = new Int32Array(64);

// A float's bits are nearly its logarithm, in units of 2^23 to the octave.
const FLOAT = new Float32Array(1), FLOAT_BITS = new Int32Array(FLOAT.buffer);
const OCTAVE_BITS = 23, OCTAVE = 1 << OCTAVE_BITS;

function octaves(value: number): number {
  FLOAT[0] = value;
  return FLOAT_BITS[0] - 127 * OCTAVE | 0;
}

/** Scattering each span's mipmap level hides the step between levels without a second look-up. */
const LEVEL_DITHER = Int32Array.of(-3, 1, -1, 3).map((eighths) => eighths * OCTAVE / 8);

/**
 * Looks up the surface at every `gap`th of `count` pixels and at the last, under `fog` 256ths of
 * `haze`. Alpha fades with the fog, and is then or-ed with `alpha`.
 */
function fetchSurface(
  surface: ColourMap,
  level: number,
  depth: Float32Array,
  first: number,
  count: number,
  gap: number,
  haze: number,
  fog: number,
  alpha: number,
  into: Int32Array,
  start: number,
): void {
  const { texels } = surface, strip = ((surface.height >> level) + 2) * 9 | 0;
  const origin = surface.offsets[level] | 0, shrink = 1 / (1 << level);
  const lastU = (surface.width >> level << 8) + 255 | 0;
  const lastV = (surface.height >> level << 8) + 255 | 0;
  const eyeU = SPAN[EYE_U] * shrink + 128, eyeV = SPAN[EYE_V] * shrink + 128;
  const rayU = SPAN[RAY_U] * shrink, rayV = SPAN[RAY_V] * shrink;
  const stepU = SPAN[STEP_U] * shrink, stepV = SPAN[STEP_V] * shrink;
  const clear = 256 - fog | 0, last = count - 1 | 0;
  const hazeRb = Math.imul(haze & RB, fog) + 0x00800080 | 0;
  const hazeGreen = Math.imul(haze >> 8 & 255, fog) + 0x80 | 0;
  for (let k = 0, out = start | 0;; k = Math.min(k + gap | 0, last), out = out + 1 | 0) {
    const w = 1 / depth[first + k | 0];
    let u = eyeU + (rayU + stepU * k) * w | 0, v = eyeV + (rayV + stepV * k) * w | 0;
    if ((u | v | lastU - u | lastV - v) < 0) {
      u = Math.max(0, Math.min(u, lastU));
      v = Math.max(0, Math.min(v, lastV));
    }
    // The fog is in the filter's weights.
    const at = origin + Math.imul(u >> 11, strip) + Math.imul(v >> 8, 9) + (u >> 8 & 7) | 0;
    const right = Math.imul(u & 255, clear) >> 8, down = Math.imul(v & 255, clear) >> 8;
    const both = Math.imul(right, v & 255) >> 8;
    let texel = texels[at], weight = clear - right - down + both | 0;
    let rb = hazeRb + Math.imul(texel & RB, weight) | 0;
    let ga = hazeGreen + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 1 | 0];
    weight = right - both | 0;
    rb = rb + Math.imul(texel & RB, weight) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 9 | 0];
    weight = down - both | 0;
    rb = rb + Math.imul(texel & RB, weight) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 10 | 0];
    rb = rb + Math.imul(texel & RB, both) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, both) | 0;
    into[out] = rb >> 8 & RB | ga & ~RB | alpha;
    if (k === last) return;
  }
}

/** Writes `count` pixels that run from sample to sample, 2^gapBits apart, times their detail. */
function writeDetailed(pixels: Int32Array, start: number, count: number, gapBits: number): void {
  const end = count | 0, out = start | 0, gap = 1 << gapBits, shift = 8 - gapBits | 0;
  SAMPLES[(end + gap - 2 >> gapBits) + 1 & 63] = SAMPLES[end + gap - 2 >> gapBits & 63];
  for (let k = 0, sample = 0; k < end; sample = sample + 1 | 0) {
    const from = SAMPLES[sample & 63], to = SAMPLES[sample + 1 & 63];
    // Detail must not carry a channel past 255. No channel between the two is above this.
    const peak = from | to,
      bright = Math.max(peak & 0xff, peak >> 8 & 0xff, peak >> 16 & 0xff) < 128 ? 127 : Math.max(
        from & 255,
        from >> 8 & 255,
        from >> 16 & 255,
        to & 255,
        to >> 8 & 255,
        to >> 16 & 255,
      );
    const strength = Math.min(from >>> 24, HEADROOM[bright & 255]);
    const neutral = 32768 - (strength << 7) | 0;
    const stepRb = (to & RB) - (from & RB) << shift;
    const stepGreen = (to >> 8 & 255) - (from >> 8 & 255) << shift;
    let rb = (from & RB) << 8 | 0x00800080, green = from & 0xff00 | 0x80;
    for (const stop = Math.min(k + gap | 0, end); k < stop; k = k + 1 | 0) {
      const gain = neutral + Math.imul(DETAIL[k & 63], strength) >> 7;
      pixels[out + k | 0] = Math.imul(rb >> 8 & RB, gain) >> 8 & RB |
        Math.imul(green >> 8, gain) & 0xff00 | OPAQUE;
      rb = rb + stepRb | 0;
      green = green + stepGreen | 0;
    }
  }
}

/** Whether a sample gets rock's detail. Drifts have the same shapes, and so has grey ground between them. */
function isRocky(colour: number, clear: number, covered: boolean): boolean {
  const alpha = colour >>> 24 << 8;
  return alpha > ROCK_ALPHA * clear ||
    covered && (alpha < BARE_ALPHA * clear || (colour >> 16 & 255) * 16 > (colour >> 8 & 255) * 15);
}

/** A smooth wave between ±1, of length 1. */
function wave(place: number): number {
  const phase = place - Math.floor(place) - 0.5;
  return 16 * phase * (0.5 - Math.abs(phase));
}

/** Leaves `share` 256ths of the span's detail. */
function fadeDetail(count: number, share: number): void {
  for (let k = 0; k < count; k++) DETAIL[k & 63] = 128 + ((DETAIL[k & 63] - 128) * share >> 8);
}

/** The engine folds a constant into code only if it isn't imported. */
const HEADROOM = ROOM;

/**
 * Which way the rock at a sample is textured: 0 from above, 1 along y, 2 along x. The slope is taken
 * over about the `width` of a span in ground units, or neighbouring spans would disagree in streaks.
 */
function cliffAxis(
  terrain: Terrain,
  relief: Float32Array,
  i: number,
  j: number,
  width: number,
): number {
  const { width: pitch, height, zScale, cellX, cellY, stride } = terrain;
  const side = Math.min(1 + (width / (cellX * stride) << 1), 25, pitch - 1, height - 1);
  const left = Math.max(0, Math.min(i - (side >> 1), pitch - 1 - side));
  const at = Math.max(0, Math.min(j - (side >> 1), height - 1 - side)) * pitch + left;
  const falling = relief[at + side * pitch + side] - relief[at];
  const rising = relief[at + side] - relief[at + side * pitch];
  const east = Math.abs(falling + rising) / cellX, south = Math.abs(falling - rising) / cellY;
  const slope = (east > south ? east : south) * zScale / (2 * side * stride);
  return slope < CLIFF_SLOPE ? 0 : east > south ? 1 : 2;
}

/** Shades runs of ground for one frame's picture, or for its mirror image. */
export class GroundShader {
  readonly #context: PassContext;
  /** Set for a map in chunks, with the piece that is being shaded chosen. */
  readonly #lookup: ChunkLookup | null;
  /** Surface and detail coordinates in a ground unit. For chunks, the surface is level 0's. */
  readonly #perU: number;
  readonly #perV: number;
  readonly #perDetail: number;
  /** Added to the octaves of w, they give those of a pixel's width in texels. */
  readonly #surfaceOctaves: number;
  readonly #detailOctaves: number;
  readonly #layered: boolean;
  /** Whether a low alpha means snow. */
  readonly #covered: boolean;
  readonly #lastDetailLevel: number;
  /** The distance at which detail ends, in ground units; Infinity for natural colours. */
  readonly #detailReach: number;

  constructor(context: PassContext, lookup: ChunkLookup | null) {
    const { world, projection, view } = context,
      { surface } = context.lighting,
      { texture, options } = world;
    this.#context = context;
    this.#lookup = lookup;
    this.#perU = lookup ? 256 / projection.frame.cellX : surface.width * 256 / world.extent.sizeX;
    this.#perV = lookup ? 256 / projection.frame.cellY : surface.height * 256 / world.extent.sizeY;
    const detailTexels = (texture ? texture.width : 1 << world.ground.bits) / world.textureSize;
    this.#perDetail = detailTexels * 65536;
    this.#surfaceOctaves = octaves((this.#perU + this.#perV) / 512 / projection.focalX);
    this.#detailOctaves = octaves(detailTexels / projection.focalX);
    this.#layered = options.quality !== "plain";
    this.#covered = showsCover(world, context.lighting.look);
    this.#lastDetailLevel = LAST_DETAIL_LEVEL + (this.#layered ? COARSEST_LAYER * LAYER_BITS : 1);
    // On a map in chunks, the walker's height depends on where the walk began. A frame must not.
    const eye = lookup
      ? world.textureSize / BEYOND_FEET
      : world.defaults.eyeHeight * world.terrain.zScale;
    const feet = view.block ? 0 : BEYOND_FEET * eye;
    this.#detailReach = isNatural(world, context.lighting.look) ? Infinity : feet;
  }

  shade(y: number, from: number, to: number): void {
    const context = this.#context,
      { world, projection, atmosphere, target, pixels } = context;
    const { depth, pitch } = target, { bits } = atmosphere, lookup = this.#lookup;
    const perU = this.#perU, perV = this.#perV;
    const row = y * pitch - target.left, out = y * context.pitch + context.origin;
    // A mirror's neighbouring rows may not have been drawn.
    const alone = projection.mirrored || target.bottom === 1;
    const above = alone ? 0 : y > 0 ? pitch : -pitch;
    const below = alone ? 0 : y + 1 < target.bottom ? pitch : -pitch;
    SPAN[EYE_U] = projection.eyeX * perU;
    SPAN[EYE_V] = projection.eyeY * perV;
    SPAN[STEP_U] = projection.stepX * perU;
    SPAN[STEP_V] = projection.stepY * perV;

    for (let x = from, count = 0; x < to; x += count) {
      const at = row + x, z = depth[at], slack = z * DEPTH_BREAK, knot = x >> bits;
      count = Math.min(knot + 1 << bits, to) - x;
      while (Math.abs(depth[at + count - 1] - z) > slack) count = count + 1 >> 1;
      const w = 1 / z, lastW = 1 / depth[at + count - 1];
      const distance = (w + lastW) / 2 * atmosphere.rayLength[knot];
      let { surface } = context.lighting, surfaceOctaves = this.#surfaceOctaves;
      if (lookup === null) {
        SPAN[RAY_U] = projection.rayXAt(x) * perU;
        SPAN[RAY_V] = projection.rayYAt(x) * perV;
      } else {
        lookup.locate(x, w);
        lookup.settle(distance);
        this.#aimAt(lookup.chunk, x, at);
        surface = lookup.chunk.surface;
        surfaceOctaves -= lookup.chunk.terrain.key.level * OCTAVE;
      }

      // Slanted ground gives a pixel a long footprint; filter by the mean of its length and width.
      const up = Math.abs(depth[at - above] - z), down = Math.abs(depth[at + below] - z);
      const slant = Math.min(octaves((up < down ? up : down) * w * projection.focalY), 5 * OCTAVE);
      const size = octaves(w) + (Math.max(slant, 0) >> 1) +
        LEVEL_DITHER[y * 2 + (y >> 1) + knot & 3];
      const level = Math.max(
        0,
        Math.min(size + surfaceOctaves >> OCTAVE_BITS, surface.offsets.length - 1),
      );
      const detailSize = size + this.#detailOctaves + OCTAVE / 2;

      const rise = projection.rayZ * w + projection.curvature * distance * distance;
      let thickness = atmosphere.fogOver(distance, projection.eyeZ + rise);
      if (lookup !== null) thickness += (1 - thickness) * atmosphere.endFade(distance);
      const fog = thickness * 256 + 0.5 | 0, haze = atmosphere.hazeOf(knot, fog);
      const blends = lookup !== null && lookup.blend > 0;

      if (world.texture !== null) {
        fetchSurface(surface, level, depth, at, count, 1, 0, 0, 0, SAMPLES, 0);
        if (blends) this.#blend(level, x, at, count, 0, 0, 0, 0, SAMPLES, 0);
        this.#texture(world.texture, x, at, count, detailSize);
        for (let k = 0; k < count; k++) pixels[out + x + k] = mix(SAMPLES[k], haze, fog) | OPAQUE;
      } else if (detailSize >> OCTAVE_BITS > this.#lastDetailLevel || w >= this.#detailReach) {
        fetchSurface(surface, level, depth, at, count, 1, haze, fog, OPAQUE, pixels, out + x);
        if (blends) this.#blend(level, x, at, count, 0, haze, fog, OPAQUE, pixels, out + x);
      } else {
        const acrossU = (SPAN[RAY_U] + SPAN[STEP_U] * count) * lastW - SPAN[RAY_U] * w;
        const acrossV = (SPAN[RAY_V] + SPAN[STEP_V] * count) * lastW - SPAN[RAY_V] * w;
        const texelPixels = count * (256 << level) / (Math.abs(acrossU) + Math.abs(acrossV));
        const gapBits = Math.max(0, Math.min(octaves(texelPixels * 1.3) >> OCTAVE_BITS, 5));
        fetchSurface(surface, level, depth, at, count, 1 << gapBits, haze, fog, 0, SAMPLES, 0);
        if (blends) this.#blend(level, x, at, count, gapBits, haze, fog, 0, SAMPLES, 0);
        const clear = 256 - fog, rocky = isRocky(SAMPLES[0], clear, this.#covered);
        // The span ends where its cover does, or rock would show on the grass beside it in blocks.
        for (let k = Math.max(LEAST_SPAN >> gapBits, 1); k << gapBits < count - LEAST_SPAN; k++) {
          if (isRocky(SAMPLES[k], clear, this.#covered) !== rocky) count = k << gapBits;
        }
        const smooth = octaves(w) + (Math.max(slant, 0) >> 2) + this.#detailOctaves;
        this.#detail(x, at, count, detailSize, smooth, rocky);
        const beyond = (this.#lastDetailLevel + 1) * OCTAVE - detailSize >> OCTAVE_BITS - 8;
        if (rocky && beyond < 256) fadeDetail(count, beyond);
        if (this.#detailReach < Infinity) {
          fadeDetail(count, smoothstep(1, FEET / BEYOND_FEET, w / this.#detailReach) * 256 | 0);
        }
        const samples = (count + (1 << gapBits) - 2 >> gapBits) + 1;
        if (this.#covered && gapBits > 0 && crossesSnowEdge(SAMPLES, samples, clear)) {
          writeSnowEdge(pixels, out + x, count, SAMPLES, gapBits, DETAIL, clear);
        } else writeDetailed(pixels, out + x, count, gapBits);
      }
    }
  }

  /** Sets `SPAN` for a chunk's surface. Within a span, the bend of its cells is taken as straight. */
  #aimAt(chunk: Chunk, x: number, at: number): void {
    const { projection, target } = this.#context, { widening, stretch } = projection.frame;
    const w = 1 / target.depth[at], rayX = projection.rayXAt(x), rayY = projection.rayYAt(x);
    const perU = this.#perU / chunk.terrain.stride, perV = this.#perV / chunk.terrain.stride;
    const turn = widening * rayX * w,
      wide = 1 - widening * rayY * w,
      tall = 1 - 2 * stretch * rayY * w;
    SPAN[RAY_U] = (rayX * wide - rayY * turn) * perU;
    SPAN[RAY_V] = (rayX * turn + rayY * tall) * perV;
    SPAN[STEP_U] = (projection.stepX * wide - projection.stepY * turn) * perU;
    SPAN[STEP_V] = (projection.stepX * turn + projection.stepY * tall) * perV;
    SPAN[EYE_U] = this.#lookup!.surfaceU(chunk) - SPAN[RAY_U] * w;
    SPAN[EYE_V] = this.#lookup!.surfaceV(chunk) - SPAN[RAY_V] * w;
  }

  /** Mixes the parent chunk's colours into those that `fetchSurface` has just written. */
  #blend(
    level: number,
    x: number,
    at: number,
    count: number,
    gapBits: number,
    haze: number,
    fog: number,
    alpha: number,
    into: Int32Array,
    start: number,
  ): void {
    const lookup = this.#lookup!, parent = lookup.parentOf(lookup.chunk), share = lookup.blend;
    const { depth } = this.#context.target, gap = 1 << gapBits, coarser = Math.max(level - 1, 0);
    this.#aimAt(parent, x, at);
    fetchSurface(parent.surface, coarser, depth, at, count, gap, haze, fog, alpha, BLENDED, 0);
    for (let k = count + gap - 2 >> gapBits; k >= 0; k--) {
      into[start + k] = mix(into[start + k], BLENDED[k & 63], share);
    }
  }

  /**
   * Fills `DETAIL` for a span whose pixels cover `size` octaves of texels; `smooth` is much the
   * same, but steadier from span to span. Steep rock is textured from the side, so it can't smear.
   */
  #detail(
    x: number,
    at: number,
    count: number,
    size: number,
    smooth: number,
    rocky: boolean,
  ): void {
    const context = this.#context,
      { world, projection, target: { depth } } = context,
      scale = this.#perDetail;
    const w = 1 / depth[at], lastW = 1 / depth[at + count - 1], lastX = x + count - 1;
    let s0 = projection.pointX(x, w);
    let t0 = projection.pointY(x, w);
    let s1 = projection.pointX(lastX, lastW);
    let t1 = projection.pointY(lastX, lastW);
    const lookup = this.#lookup;
    const width = (w * 32 / projection.focalY) | 0;
    let axis = 0;
    if (rocky && lookup) {
      const { mesh } = lookup, { terrain } = mesh;
      axis = cliffAxis(
        terrain,
        terrain.heights,
        lookup.sampleI(mesh) | 0,
        lookup.sampleJ(mesh) | 0,
        width,
      );
    } else if (rocky) {
      axis = cliffAxis(
        world.terrain,
        world.relief,
        s0 / world.extent.dx | 0,
        t0 / world.extent.dy | 0,
        width,
      );
    }
    if (axis !== 0) {
      if (axis === 1) {
        s0 = t0;
        s1 = t1;
      }
      t0 = -projection.pointZ(w);
      t1 = -projection.pointZ(lastW);
    }
    const texture = rocky ? world.rock : world.ground, perStep = 1 / Math.max(count - 1, 1);
    // In the last octave of its range, a layer gives way to the next.
    const place = this.#layered ? smooth + OCTAVE / 4 >> OCTAVE_BITS - 8 : 0;
    let layer = Math.floor(place / (256 * LAYER_BITS)) | 0;
    const coarsest = rocky ? COARSEST_ROCK : COARSEST_LAYER;
    let share = 256 + (place - 256 * LAYER_BITS * (layer + 1) >> (rocky ? ROCK_OVERLAP_BITS : 0));
    if (layer < FINEST_LAYER || layer >= coarsest) share = 0;
    layer = Math.max(FINEST_LAYER, Math.min(layer, coarsest));
    for (let into = DETAIL;; into = COARSER, layer++) {
      const perUnit = scale * (1 << LAYER_BITS) / (1 << LAYER_BITS * (layer - FINEST_LAYER));
      const level = Math.max(0, Math.min((size >> OCTAVE_BITS) - layer * LAYER_BITS, texture.bits));
      let s = s0 * perUnit, t = t0 * perUnit, lastS = s1 * perUnit, lastT = t1 * perUnit;
      if (rocky) {
        const tile = 65536 << texture.bits, perWave = 1 / (BEND_LENGTH * tile), bend = BEND * tile;
        t += wave(s * perWave) * bend;
        s += wave(t * perWave) * bend;
        lastT += wave(lastS * perWave) * bend;
        lastS += wave(lastT * perWave) * bend;
      }
      const stepS = (lastS - s) * perStep | 0, stepT = (lastT - t) * perStep | 0;
      sampleGreyRun(texture, level, s | 0, t | 0, stepS, stepT, into, count);
      if (share <= 0) return;
      if (into === COARSER) break;
    }
    // The weights add up to more than one, or a blend of two would look washed out.
    const extra = share * (256 - share) >> 9, own = 256 - share + extra, other = share + extra;
    for (let k = 0; k < count; k++) {
      const sum = Math.imul(DETAIL[k & 63] - 128, own) + Math.imul(COARSER[k & 63] - 128, other);
      DETAIL[k & 63] = Math.max(0, Math.min((sum >> 8) + 128, 255));
    }
  }

  /** Multiplies `SAMPLES` by the user's texture. */
  #texture(texture: ColourMap, x: number, at: number, count: number, size: number): void {
    const { projection, target: { depth } } = this.#context;
    const level = Math.max(0, Math.min(size >> OCTAVE_BITS, texture.offsets.length - 1));
    const perS = this.#perDetail / 256, perT = perS * texture.height / texture.width;
    for (let k = 0; k < count; k++) {
      const w = 1 / depth[at + k];
      const s = projection.pointX(x + k, w) * perS | 0;
      const t = projection.pointY(x + k, w) * perT | 0;
      SAMPLES[k] = multiply(SAMPLES[k], sampleColour(texture, level, s, t));
    }
  }
}
