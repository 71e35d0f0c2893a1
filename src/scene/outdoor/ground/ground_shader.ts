// Ground is its baked surface under fog, times a repeating detail texture. A run is cut into spans
// of like depth. What changes slowly is worked out once a span, and the surface is looked up only
// about once a texel, so that a near pixel costs little more than its detail.
import { smoothstep } from "../../../math/scalar.ts";
import { mix, multiply } from "../../../raster/sampling/colour.ts";
import { type ColourMap, sampleColour } from "../../../raster/sampling/colour_map.ts";
import { fineReach, isNatural, showsCover } from "../../light/lighting.ts";
import type { ChunkLookup } from "../../chunks/lookup.ts";
import type { Foreground, GroundShadows, PassContext } from "../../pass/pass_context.ts";
import { isMarked, isTall } from "../../pass/between_rows.ts";
import { COARSEST_GRAIN, FINEST_GRAIN, GroundDetail } from "./ground_detail.ts";
import {
  doubleDetail,
  fadeDetail,
  fetchDistant,
  fetchSurface,
  mixSamples,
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
/** The w of the span's first pixel, and the span's distance. */
const REACH = new Float64Array(2), W = 0, DISTANCE = 1;
/** The span's colours in the chunk that is taking over, and its even pixels. */
const BLENDED = new Int32Array(64), HALVED = new Int32Array(64);

// A float's bits are nearly its logarithm, in units of 2^23 to the octave.
const FLOAT = new Float32Array(3), FLOAT_BITS = new Int32Array(FLOAT.buffer);
const OCTAVE_BITS = 23, OCTAVE = 1 << OCTAVE_BITS, UNITY = 127 << OCTAVE_BITS;

function octaves(value: number): number {
  FLOAT[0] = value;
  return FLOAT_BITS[0] - UNITY | 0;
}

/** Whether the 32 pixels around one lie behind leaves, with no 6 in a row that show through. */
function isGlimpsed(foreground: Foreground | undefined, x: number, y: number): boolean {
  if (foreground?.touchedAt(x, y) !== -1) return false;
  const hidden = foreground.filledAt(x, y), three = hidden | hidden >> 1 | hidden >> 2 | 3 << 30;
  return (three | three >> 3) === -1;
}

/** Scattering each span's mipmap level hides the step between levels without a second look-up. */
const LEVEL_DITHER = Int32Array.of(-3, 1, -1, 3).map((eighths) => eighths * OCTAVE / 8);

/** The span in hand: its first pixel and that pixel's index, its length, mipmap level and haze. */
interface Span {
  x: number;
  y: number;
  at: number;
  count: number;
  level: number;
  /** In 256ths. */
  fog: number;
  haze: number;
  /** Whether its texels are so small that half a texel is exact enough. */
  distant: boolean;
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
  readonly #layerOctaves: number;
  readonly #fineDepth: number;
  readonly #tall: boolean;
  readonly #detail: GroundDetail;
  readonly #span: Span = { x: 0, y: 0, at: 0, count: 0, level: 0, fog: 0, haze: 0, distant: false };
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
    const context = this.#context, { world, projection, atmosphere, target, foreground } = context;
    const { depth, pitch } = target, { bits } = atmosphere, lookup = this.#lookup;
    const perU = this.#perU, perV = this.#perV, span = this.#span;
    const row = y * pitch - target.left;
    // A mirror's neighbouring rows may not have been drawn.
    const alone = projection.mirrored || target.bottom === 1;
    const above = alone ? 0 : y > 0 ? pitch : -pitch;
    const below = alone ? 0 : y + 1 < target.bottom ? pitch : -pitch;
    SPAN[FINE_DEPTH] = this.#fineDepth;
    SPAN[EYE_U] = projection.eyeX * perU;
    SPAN[EYE_V] = projection.eyeY * perV;
    SPAN[STEP_U] = projection.stepX * perU;
    SPAN[STEP_V] = projection.stepY * perV;
    span.y = y;

    for (let x = from, count = 0; x < to; x += count) {
      const at = row + x, z = depth[at], slack = z * DEPTH_BREAK, knot = x >> bits;
      count = Math.min(knot + 1 << bits, to) - x;
      if (Math.abs(depth[at + count - 1] - z) > slack) {
        for (count = 1; Math.abs(depth[at + count] - z) <= slack;) count++;
      }
      const w = 1 / z, lastW = 1 / depth[at + count - 1];
      const distance = (w + lastW) / 2 * atmosphere.rayLength[knot];
      let { surface } = context.lighting, surfaceOctaves = this.#surfaceOctaves;
      if (lookup === null) {
        SPAN[RAY_U] = projection.rayXAt(x) * perU;
        SPAN[RAY_V] = projection.rayYAt(x) * perV;
      } else {
        REACH[W] = w;
        REACH[DISTANCE] = distance;
        this.#aimAtChunk(lookup, x);
        surface = lookup.chunk.surface;
        surfaceOctaves -= lookup.level * OCTAVE;
      }

      // Slanted ground gives a pixel a long footprint; filter by the mean of its length and width.
      const up = Math.abs(depth[at - above] - z), down = Math.abs(depth[at + below] - z);
      const acrossU = (SPAN[RAY_U] + SPAN[STEP_U] * count) * lastW - SPAN[RAY_U] * w;
      const acrossV = (SPAN[RAY_V] + SPAN[STEP_V] * count) * lastW - SPAN[RAY_V] * w;
      FLOAT[0] = w;
      FLOAT[1] = (up < down ? up : down) * w * projection.focalY;
      FLOAT[2] = Math.sqrt(acrossU * acrossU + acrossV * acrossV) / (count << 8);
      const away = FLOAT_BITS[0] - UNITY | 0;
      const slant = Math.max(Math.min(FLOAT_BITS[1] - UNITY | 0, 5 * OCTAVE), 0);
      // In octaves, how many of the finest texels lie between a pixel and the next.
      const pace = FLOAT_BITS[2] - UNITY | 0;
      const dither = LEVEL_DITHER[y * 2 + (y >> 1) + knot & 3], size = away + (slant >> 1) + dither;
      const level = Math.max(
        z < SPAN[FINE_DEPTH] ? 1 : 0,
        Math.min(size + surfaceOctaves >> OCTAVE_BITS, surface.offsets.length - 1),
      );
      const detailSize = size + this.#detailOctaves + OCTAVE / 2 | 0;

      const rise = projection.rayZ * w + projection.curvature * distance * distance;
      let thickness = atmosphere.fogOver(distance, projection.eyeZ + rise);
      if (lookup !== null) thickness += (1 - thickness) * atmosphere.endFade(distance);
      const fog = thickness * 256 + 0.5 | 0;
      span.x = x;
      span.at = at;
      span.count = count;
      span.level = level;
      span.fog = fog;
      span.haze = atmosphere.hazeOf(knot, fog);

      // A chunk that is enlarged from its data is smooth from texel to texel.
      const spare = lookup !== null && this.#covered && lookup.enlarged > 0 ? 1 : 0;
      const gapBits = Math.max(0, Math.min((SPARSE - pace >> OCTAVE_BITS) + level + spare, 5));
      span.distant = gapBits === 0 && this.#tall;
      if (world.texture !== null) this.#shadeTextured(surface, world.texture, detailSize);
      else if (
        detailSize >> OCTAVE_BITS > this.#lastDetailLevel || w >= this.#detailReach ||
        isGlimpsed(foreground, x, y)
      ) {
        this.#shadeBare(surface, gapBits);
      } else {
        const smooth = away + (slant >> 2) + this.#layerOctaves | 0;
        const detailPace = pace - surfaceOctaves + this.#detailOctaves | 0;
        this.#shadeDetailed(surface, gapBits, detailSize, smooth, detailPace, dither);
      }
    }
  }

  /** Looks up the span's surface at every 2^gapBits pixels. Alpha is or-ed with `alpha`. */
  #fetch(
    surface: ColourMap,
    gapBits: number,
    alpha: number,
    into: Int32Array,
    start: number,
  ): void {
    const { at, count, level, haze, fog, distant } = this.#span, { depth } = this.#context.target;
    const own = 1 << gapBits;
    if (distant) fetchDistant(surface, level, depth, at, count, haze, fog, alpha, into, start);
    else fetchSurface(surface, level, depth, at, count, own, haze, fog, alpha, into, start);
    const lookup = this.#lookup;
    if (lookup === null || lookup.blend === 0) return;

    // The parent's texels are twice as wide, so half as many look-ups tell all of its finest.
    const { chunk } = lookup, parent = lookup.parentOf(chunk), coarser = Math.max(level - 1, 0);
    for (let field = EYE_U; field <= STEP_V; field++) SPAN[field] /= 2;
    SPAN[EYE_U] += lookup.surfaceU(parent) - lookup.surfaceU(chunk) / 2;
    SPAN[EYE_V] += lookup.surfaceV(parent) - lookup.surfaceV(chunk) / 2;
    const halved = level === 0 && this.#tall ? 1 : 0, gap = own << halved;
    fetchSurface(parent.surface, coarser, depth, at, count, gap, haze, fog, alpha, BLENDED, 0);
    const samples = (count + own - 2 >> gapBits) + 1;
    mixSamples(into, start, samples, BLENDED, halved, lookup.blend);
  }

  /** Shades a span that is too far, or too hidden, for any detail. */
  #shadeBare(surface: ColourMap, usualBits: number): void {
    const { pixels, pitch, origin, shadows } = this.#context, { x, y, count, fog } = this.#span;
    const out = y * pitch + origin + x | 0;
    // Data and pictures have sharp edges, so they are looked up twice as often, as is all
    // ground where pixels are large.
    const gapBits = this.#tall && this.#covered ? usualBits : Math.max(usualBits - 1, 0);
    this.#fetch(surface, gapBits, OPAQUE, gapBits > 0 ? SAMPLES : pixels, gapBits > 0 ? 0 : out);
    if (gapBits > 0) writeSmooth(pixels, out, count, gapBits);
    if (shadows?.sample(x, y, count, fog, 0) === 0) shadows.darken(pixels, out, count);
  }

  /**
   * Shades a span with its detail. In octaves of that detail's texels, a pixel covers `size`, which
   * holds the `dither`, or more steadily `smooth`, and lies `pace` from the next.
   */
  #shadeDetailed(
    surface: ColourMap,
    gapBits: number,
    size: number,
    smooth: number,
    pace: number,
    dither: number,
  ): void {
    const { pixels, pitch, origin, shadows, target } = this.#context;
    const { x, y, at, count, fog } = this.#span, out = y * pitch + origin + x | 0;
    this.#fetch(surface, gapBits, 0, SAMPLES, 0);
    repeatLastSample(count, gapBits);
    const beyond = (this.#lastDetailLevel * 8 + 5 << OCTAVE_BITS - 3) - size + dither >>
      OCTAVE_BITS - 8;
    const grain = Math.max(size >> OCTAVE_BITS, FINEST_GRAIN) * OCTAVE;
    const samples = (count + (1 << gapBits) - 2 >> gapBits) + 1;
    const kind = kindOfSpan(samples, 256 - fog, this.#covered);
    const most = kind === ALL_GRASS ? HALVED_PACE : HALVED_ROCK_PACE;
    const thin = this.#tall && pace - grain < most ? 1 : 0, points = (count >> thin) + thin;
    if (kind !== ALL_ROCK) this.#detail.sample(x, at, count, thin, size, smooth, false);
    if (kind === MIXED) keepGrass(points);
    if (kind !== ALL_GRASS) {
      if (beyond > 0) this.#detail.sample(x, at, count, thin, size, smooth, true);
      if (beyond < 256) fadeDetail(points, Math.max(beyond, 0));
    }
    if (kind === MIXED) mixInGrass(points, thin, gapBits);
    if (this.#detailReach < Infinity) {
      const share = 1 / target.depth[at] / this.#detailReach;
      fadeDetail(points, smoothstep(1, FEET / BEYOND_FEET, share) * 256 | 0);
    }
    const writtenBits = shadows ? this.#addShadows(shadows, x, y, count, fog, gapBits) : gapBits;
    if (thin > 0 && writtenBits > 0) {
      this.#write(HALVED, 0, points, writtenBits - 1, fog);
      writeDoubled(HALVED, pixels, out, count);
    } else {
      if (thin > 0) doubleDetail(count);
      this.#write(pixels, out, count, writtenBits, fog);
    }
  }

  /** Shades a span with the user's texture, of which a pixel covers `size` octaves of texels. */
  #shadeTextured(surface: ColourMap, texture: ColourMap, size: number): void {
    const { pixels, pitch, origin, projection, target: { depth } } = this.#context;
    const span = this.#span, { x, y, at, count, fog, haze } = span, out = y * pitch + origin + x;
    span.fog = 0;
    this.#fetch(surface, 0, 0, SAMPLES, 0);
    const level = Math.max(0, Math.min(size >> OCTAVE_BITS, texture.offsets.length - 1));
    const perS = this.#perDetail / 256, perT = perS * texture.height / texture.width;
    for (let k = 0; k < count; k++) {
      const w = 1 / depth[at + k];
      const s = projection.pointX(x + k, w) * perS | 0;
      const t = projection.pointY(x + k, w) * perT | 0;
      const colour = multiply(SAMPLES[k], sampleColour(texture, level, s, t));
      pixels[out + k] = mix(colour, haze, fog) | OPAQUE;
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
    // Where every other pixel is shaded, the last lies on the last sample, and looks to the next.
    SAMPLES[samples] = SAMPLES[samples - 1];
    return bits;
  }

  /** Writes `SAMPLES` times `DETAIL`. */
  #write(into: Int32Array, start: number, count: number, gapBits: number, fog: number): void {
    const samples = (count + (1 << gapBits) - 2 >> gapBits) + 1, clear = 256 - fog;
    if (this.#covered && gapBits > 0 && crossesSnowEdge(SAMPLES, samples, clear)) {
      writeSnowEdge(into, start, count, SAMPLES, gapBits, DETAIL, clear);
    } else writeDetailed(into, start, count, gapBits);
  }

  /**
   * Finds the chunk that colours the span at `REACH`, and sets `SPAN` for its surface. Within a
   * span, the bend of its cells is taken as straight.
   */
  #aimAtChunk(lookup: ChunkLookup, x: number): void {
    const { projection } = this.#context, { widening, stretch } = projection.frame;
    const w = REACH[W], rayX = projection.rayXAt(x), rayY = projection.rayYAt(x);
    lookup.locate(x, w);
    lookup.settle(REACH[DISTANCE]);
    const { perCell } = lookup, perStride = perCell / 256, turn = widening * rayX * w;
    const perU = this.#perU * perStride, perV = this.#perV * perStride;
    const wide = 1 - widening * rayY * w, tall = 1 - 2 * stretch * rayY * w;
    SPAN[RAY_U] = (rayX * wide - rayY * turn) * perU;
    SPAN[RAY_V] = (rayX * turn + rayY * tall) * perV;
    SPAN[STEP_U] = (projection.stepX * wide - projection.stepY * turn) * perU;
    SPAN[STEP_V] = (projection.stepX * turn + projection.stepY * tall) * perV;
    SPAN[EYE_U] = (lookup.col - lookup.west) * perCell - SPAN[RAY_U] * w;
    SPAN[EYE_V] = (lookup.row - lookup.north) * perCell - SPAN[RAY_V] * w;
  }
}
