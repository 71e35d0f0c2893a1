// Ground is its baked surface under fog, times a repeating detail texture. A run is cut into spans
// of like depth. What changes slowly is worked out once a span, and the surface is looked up only
// about once a texel, so that a near pixel costs little more than its detail.
import { smoothstep } from "../../../math/scalar.ts";
import { mix, multiply } from "../../../raster/sampling/colour.ts";
import { type ColourMap, sampleColour } from "../../../raster/sampling/colour_map.ts";
import { fineReach, isNatural, showsCover } from "../../light/lighting.ts";
import type { Chunk } from "../../chunks/chunk.ts";
import type { ChunkLookup } from "../../chunks/lookup.ts";
import type { GroundShadows, PassContext } from "../../pass/pass_context.ts";
import { isMarked, isTall } from "../../pass/between_rows.ts";
import { COARSEST_GRAIN, FINEST_GRAIN, GroundDetail } from "./ground_detail.ts";
import {
  doubleDetail,
  fadeDetail,
  fetchDistant,
  fetchSurface,
  refineSamples,
  repeatLastSample,
  SPAN_DETAIL,
  SPAN_FIELDS,
  SPAN_PLACE,
  SPAN_SAMPLES,
  writeDetailed,
  writeDoubled,
  writeSmooth,
} from "./ground_span.ts";
import { ALL_GRASS, ALL_ROCK, keepGrass, kindOfSpan, MIXED, mixInGrass } from "./rock_share.ts";
import { crossesSnowEdge, writeSnowEdge } from "./snow_edge.ts";

const OPAQUE = 0xff000000 | 0;
/** A span ends where depth has changed by this share. */
const DEPTH_BREAK = 0.06;
/** Beyond this mipmap level, the coarsest layer adds nothing to the surface. */
const LAST_DETAIL_LEVEL = 3;
/** On data colours and drapes, detail fades out between these distances, in eye heights. */
const FEET = 2, BEYOND_FEET = 5;

/** The surface is looked up about once a texel: this many octaves less often. */
const SPARSE = 0.3 * (1 << 23) | 0;
/** In a tall picture, every other pixel is enough where it crosses fewer octaves of detail than this. */
const HALVED_PACE = 0;
/** Rock has little that is as fine as a texel. */
const HALVED_ROCK_PACE = 1 << 23;

// The engine folds a constant into code only if it isn't imported.
const SPAN = SPAN_PLACE, SAMPLES = SPAN_SAMPLES, DETAIL = SPAN_DETAIL;
const { EYE_U, EYE_V, RAY_U, RAY_V, STEP_U, STEP_V, FINE_DEPTH } = SPAN_FIELDS;
/** The span's colours in the chunk that is taking over, and its even pixels. */
const BLENDED = new Int32Array(64), HALVED = new Int32Array(64);

// A float's bits are nearly its logarithm, in units of 2^23 to the octave.
const FLOAT = new Float32Array(1), FLOAT_BITS = new Int32Array(FLOAT.buffer);
const OCTAVE_BITS = 23, OCTAVE = 1 << OCTAVE_BITS;

function octaves(value: number): number {
  FLOAT[0] = value;
  return FLOAT_BITS[0] - 127 * OCTAVE | 0;
}

/** Scattering each span's mipmap level hides the step between levels without a second look-up. */
const LEVEL_DITHER = Int32Array.of(-3, 1, -1, 3).map((eighths) => eighths * OCTAVE / 8);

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
  readonly #layerOctaves: number;
  readonly #fineDepth: number;
  readonly #tall: boolean;
  readonly #detail: GroundDetail;
  /** Whether a low alpha means snow. */
  readonly #covered: boolean;
  readonly #lastDetailLevel: number;
  /** The distance at which detail ends, in ground units; Infinity for natural colours. */
  readonly #detailReach: number;

  /** The detail is as coarse as suits a pixel that is `samples` across, or their mean would lose it. */
  constructor(context: PassContext, lookup: ChunkLookup | null, samples: number = 1) {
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
    this.#layerOctaves = this.#detailOctaves + octaves(samples);
    this.#fineDepth = 1 / fineReach(world, context.lighting, projection);
    this.#tall = isTall(context) && !isMarked(context);
    this.#detail = new GroundDetail(context, lookup);
    this.#covered = showsCover(world, context.lighting.look);
    this.#lastDetailLevel = LAST_DETAIL_LEVEL + (options.quality === "plain" ? 1 : COARSEST_GRAIN);
    // On a map in chunks, the walker's height depends on where the walk began. A frame must not.
    const eye = lookup
      ? world.textureSize / BEYOND_FEET
      : world.defaults.eyeHeight * world.terrain.zScale;
    const feet = view.block ? 0 : BEYOND_FEET * eye;
    this.#detailReach = isNatural(world, context.lighting.look) ? Infinity : feet;
  }

  shade(y: number, from: number, to: number): void {
    const context = this.#context,
      { world, projection, atmosphere, target, pixels, shadows } = context;
    const { depth, pitch } = target, { bits } = atmosphere, lookup = this.#lookup;
    const perU = this.#perU, perV = this.#perV;
    const row = y * pitch - target.left, out = y * context.pitch + context.origin;
    // A mirror's neighbouring rows may not have been drawn.
    const alone = projection.mirrored || target.bottom === 1;
    const above = alone ? 0 : y > 0 ? pitch : -pitch;
    const below = alone ? 0 : y + 1 < target.bottom ? pitch : -pitch;
    SPAN[FINE_DEPTH] = this.#fineDepth;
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
      const dither = LEVEL_DITHER[y * 2 + (y >> 1) + knot & 3];
      const size = octaves(w) + (Math.max(slant, 0) >> 1) + dither;
      const level = Math.max(
        z < SPAN[FINE_DEPTH] ? 1 : 0,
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
        continue;
      }
      const acrossU = (SPAN[RAY_U] + SPAN[STEP_U] * count) * lastW - SPAN[RAY_U] * w;
      const acrossV = (SPAN[RAY_V] + SPAN[STEP_V] * count) * lastW - SPAN[RAY_V] * w;
      // In octaves, how many of the finest texels lie between a pixel and the next.
      const pace = octaves(Math.sqrt(acrossU * acrossU + acrossV * acrossV) / (count << 8));
      // A chunk that is enlarged from its data is smooth from texel to texel.
      const spare = lookup !== null && this.#covered && lookup.chunk.terrain.enlarged > 0 ? 1 : 0;
      const gapBits = Math.max(0, Math.min((SPARSE - pace >> OCTAVE_BITS) + level + spare, 5));
      const distant = gapBits === 0 && this.#tall;
      if (detailSize >> OCTAVE_BITS > this.#lastDetailLevel || w >= this.#detailReach) {
        // Data and pictures have sharp edges, so they are looked up twice as often.
        const sparse = Math.max(gapBits - 1, 0), into = sparse > 0 ? SAMPLES : pixels;
        const start = sparse > 0 ? 0 : out + x;
        if (distant) fetchDistant(surface, level, depth, at, count, haze, fog, OPAQUE, into, start);
        else {fetchSurface(
            surface,
            level,
            depth,
            at,
            count,
            1 << sparse,
            haze,
            fog,
            OPAQUE,
            into,
            start,
          );}
        if (blends) this.#blend(level, x, at, count, sparse, haze, fog, OPAQUE, into, start);
        if (sparse > 0) writeSmooth(pixels, out + x, count, sparse);
        if (shadows?.sample(x, y, count, fog, 0) === 0) shadows.darken(pixels, out + x, count);
        continue;
      }
      if (distant) fetchDistant(surface, level, depth, at, count, haze, fog, 0, SAMPLES, 0);
      else fetchSurface(surface, level, depth, at, count, 1 << gapBits, haze, fog, 0, SAMPLES, 0);
      if (blends) this.#blend(level, x, at, count, gapBits, haze, fog, 0, SAMPLES, 0);
      repeatLastSample(count, gapBits);
      const smooth = octaves(w) + (Math.max(slant, 0) >> 2) + this.#layerOctaves;
      const beyond = (this.#lastDetailLevel * 8 + 5 << OCTAVE_BITS - 3) - detailSize + dither >>
        OCTAVE_BITS - 8;
      const grain = Math.max(detailSize >> OCTAVE_BITS, FINEST_GRAIN) * OCTAVE;
      const samples = (count + (1 << gapBits) - 2 >> gapBits) + 1;
      const kind = kindOfSpan(samples, 256 - fog, this.#covered);
      const most = kind === ALL_GRASS ? HALVED_PACE : HALVED_ROCK_PACE;
      const thin = this.#tall && pace - surfaceOctaves + this.#detailOctaves - grain < most ? 1 : 0;
      const points = (count >> thin) + thin;
      if (kind !== ALL_ROCK) this.#detail.sample(x, at, count, thin, detailSize, smooth, false);
      if (kind === MIXED) keepGrass(points);
      if (kind !== ALL_GRASS) {
        if (beyond > 0) this.#detail.sample(x, at, count, thin, detailSize, smooth, true);
        if (beyond < 256) fadeDetail(points, Math.max(beyond, 0));
      }
      if (kind === MIXED) mixInGrass(points, thin, gapBits);
      if (this.#detailReach < Infinity) {
        fadeDetail(points, smoothstep(1, FEET / BEYOND_FEET, w / this.#detailReach) * 256 | 0);
      }
      const writtenBits = shadows ? this.#addShadows(shadows, x, y, count, fog, gapBits) : gapBits;
      if (thin > 0 && writtenBits > 0) {
        this.#write(HALVED, 0, points, writtenBits - 1, fog);
        writeDoubled(HALVED, pixels, out + x, count);
      } else {
        if (thin > 0) doubleDetail(count);
        this.#write(pixels, out + x, count, writtenBits, fog);
      }
    }
  }

  /** Darkens `SAMPLES`, and returns their gap, which is now as narrow as the shadows call for. */
  #addShadows(
    shadows: GroundShadows,
    x: number,
    y: number,
    count: number,
    fog: number,
    gapBits: number,
  ): number {
    const bits = shadows.sample(x, y, count, fog, gapBits), samples = (count - 1 >> bits) + 2;
    if (bits < 0) return gapBits;
    if (bits < gapBits) refineSamples(samples, gapBits - bits);
    shadows.darken(SAMPLES, 0, samples);
    return bits;
  }

  /** Writes `SAMPLES` times `DETAIL`. */
  #write(into: Int32Array, start: number, count: number, gapBits: number, fog: number): void {
    const samples = (count + (1 << gapBits) - 2 >> gapBits) + 1, clear = 256 - fog;
    if (this.#covered && gapBits > 0 && crossesSnowEdge(SAMPLES, samples, clear)) {
      writeSnowEdge(into, start, count, SAMPLES, gapBits, DETAIL, clear);
    } else writeDetailed(into, start, count, gapBits);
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
