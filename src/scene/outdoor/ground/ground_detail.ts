// The repeating grey texture that multiplies the ground close up.
import { sampleGreyRun } from "../../../raster/sampling/detail_texture.ts";
import type { ChunkLookup } from "../../chunks/lookup.ts";
import type { PassContext } from "../../pass/pass_context.ts";
import { CLIFF_SPAN, sideWeights } from "./cliffs.ts";
import { SPAN_DETAIL } from "./ground_span.ts";

const OCTAVE_BITS = 23, OCTAVE = 1 << OCTAVE_BITS;
/**
 * The detail comes in layers, each 2^LAYER_BITS times coarser than the last, and a pixel shows the one
 * whose texels are about its own size. Layer 0 has the world's texture size.
 */
const LAYER_BITS = 3, FINEST_LAYER = -1, COARSEST_LAYER = 1;
/** The mipmap levels of layer 0 that the finest layer and the coarsest stand for. */
export const FINEST_GRAIN: number = FINEST_LAYER * LAYER_BITS;
export const COARSEST_GRAIN: number = COARSEST_LAYER * LAYER_BITS;
/** Rock has one layer more, and its layers overlap for two octaves, so that no tile shows twice. */
const COARSEST_ROCK = 2, ROCK_OVERLAP_BITS = 1;
/** It is also bent by this many tiles, in waves of a length that no number of tiles fits. */
const BEND = 0.22, BEND_LENGTH = 2.71;
/** A layer's texels for each of layer 0's, from the finest. */
const DENSITY = Float64Array.of(8, 1, 1 / 8, 1 / 64);

const DETAIL = SPAN_DETAIL, COARSER = new Int32Array(64), KEPT = new Int32Array(64);
/** Where the span's first pixel and its last lie on the texture, in ground units. */
const ENDS = new Float64Array(4), S = 0, T = 1, LAST_S = 2, LAST_T = 3;
const RECIPROCAL = Float64Array.from({ length: 64 }, (_, steps) => 1 / Math.max(steps, 1));

/** A smooth wave between ±1, of length 1. */
function wave(place: number): number {
  const phase = place - Math.floor(place) - 0.5;
  return 16 * phase * (0.5 - Math.abs(phase));
}

/** Mixes `share` 256ths of `others`, which has a value for every 2^thin, into `DETAIL`. */
function mixIn(others: Int32Array, count: number, share: number, thin: number): void {
  // The weights add up to more than one, or a blend of two would look washed out.
  const extra = share * (256 - share) >> 9, own = 256 - share + extra, other = share + extra;
  const offset = 65536 - (own + other << 8) | 0;
  for (let k = 0; k < count; k = k + 1 | 0) {
    const pair = others[k >> thin & 63] + others[k + thin >> thin & 63] | 0;
    const sum = Math.imul(DETAIL[k & 63] << 1, own) + Math.imul(pair, other) + offset >> 9;
    DETAIL[k & 63] = Math.max(0, Math.min(sum, 255));
  }
}

/** Looks up the detail along spans, for one frame's picture or for its mirror image. */
export class GroundDetail {
  readonly #context: PassContext;
  readonly #lookup: ChunkLookup | null;
  readonly #layered: boolean;
  /** In a ground unit: 65536ths of a texel of layer 0, and samples of a single grid. */
  readonly #perUnit: number = 0.5;
  readonly #perI: number = 0.5;
  readonly #perJ: number = 0.5;
  /** The width of a span, and of a wave that bends the rock, for each unit of w and of texture. */
  readonly #spanWidth: number = 0.5;
  readonly #perWave: number = 0.5;

  constructor(context: PassContext, lookup: ChunkLookup | null) {
    const { world, projection } = context;
    this.#context = context;
    this.#lookup = lookup;
    this.#layered = world.options.quality !== "plain";
    this.#perUnit = (65536 << world.ground.bits) / world.textureSize;
    this.#perI = 1 / world.extent.dx;
    this.#perJ = 1 / world.extent.dy;
    this.#spanWidth = 32 / projection.focalY;
    this.#perWave = 1 / (BEND_LENGTH * (65536 << world.rock.bits));
  }

  /**
   * Fills `SPAN_DETAIL` for every 2^thin of a span's pixels, which cover `size` octaves of texels;
   * `smooth` is much the same, but steadier from span to span.
   */
  sample(
    x: number,
    at: number,
    pixels: number,
    thin: number,
    size: number,
    smooth: number,
    rocky: boolean,
  ): void {
    const { world, projection, target: { depth } } = this.#context, lookup = this.#lookup;
    const w = 1 / depth[at], lastW = 1 / depth[at + pixels - 1], lastX = x + pixels - 1;
    ENDS[S] = projection.pointX(x, w);
    ENDS[T] = projection.pointY(x, w);
    ENDS[LAST_S] = projection.pointX(lastX, lastW);
    ENDS[LAST_T] = projection.pointY(lastX, lastW);
    let sides = 0;
    if (rocky) {
      const terrain = lookup ? lookup.mesh.terrain : world.terrain;
      CLIFF_SPAN[0] = lookup ? lookup.sampleI(lookup.mesh) : ENDS[S] * this.#perI;
      CLIFF_SPAN[1] = lookup ? lookup.sampleJ(lookup.mesh) : ENDS[T] * this.#perJ;
      CLIFF_SPAN[2] = w * this.#spanWidth / (terrain.cellX * terrain.stride);
      sides = sideWeights(terrain, lookup ? terrain.heights : world.relief);
    }
    let weight = 256 - (sides & 0xffff) - (sides >> 16);
    if (weight > 0) this.#sampleLayers(pixels, thin, size, smooth, rocky);
    for (let side = 0; sides > 0; side++, sides >>= 16) {
      const own = sides & 0xffff;
      if (own === 0) continue;
      ENDS[S] = side === 0 ? projection.pointY(x, w) : projection.pointX(x, w);
      ENDS[T] = -projection.pointZ(w);
      ENDS[LAST_S] = side === 0 ? projection.pointY(lastX, lastW) : projection.pointX(lastX, lastW);
      ENDS[LAST_T] = -projection.pointZ(lastW);
      if (weight > 0) KEPT.set(DETAIL);
      this.#sampleLayers(pixels, thin, size, smooth, true);
      if (weight > 0) mixIn(KEPT, (pixels >> thin) + thin, 256 * weight / (weight + own) | 0, 0);
      weight += own;
    }
  }

  /** Does that for the line between `ENDS`. */
  #sampleLayers(pixels: number, thin: number, size: number, smooth: number, rocky: boolean): void {
    const { world } = this.#context, count = (pixels >> thin) + thin;
    const texture = rocky ? world.rock : world.ground;
    // In the last octave of its range, a layer gives way to the next.
    const place = this.#layered ? smooth + OCTAVE / 4 >> OCTAVE_BITS - 8 : 0;
    let layer = (Math.max(place + 512 * LAYER_BITS, 0) / (256 * LAYER_BITS) | 0) - 2;
    const coarsest = rocky ? COARSEST_ROCK : COARSEST_LAYER;
    let share = 256 + (place - 256 * LAYER_BITS * (layer + 1) >> (rocky ? ROCK_OVERLAP_BITS : 0));
    if (layer < FINEST_LAYER || layer >= coarsest) share = 0;
    layer = Math.max(FINEST_LAYER, Math.min(layer, coarsest));
    for (let into = DETAIL, sparse = 0;; into = COARSER, layer++) {
      const perUnit = this.#perUnit * DENSITY[layer - FINEST_LAYER & 3];
      const level = Math.min((size >> OCTAVE_BITS) - layer * LAYER_BITS, texture.bits);
      let s = ENDS[S] * perUnit, t = ENDS[T] * perUnit;
      let lastS = ENDS[LAST_S] * perUnit, lastT = ENDS[LAST_T] * perUnit;
      if (rocky) {
        const perWave = this.#perWave, bend = BEND * (65536 << texture.bits);
        t += wave(s * perWave) * bend;
        s += wave(t * perWave) * bend;
        lastT += wave(lastS * perWave) * bend;
        lastS += wave(lastT * perWave) * bend;
      }
      // Where the coarser layer is enlarged, half as many look-ups tell all of it.
      if (into === COARSER && thin === 0 && level <= 0) sparse = 1;
      const perStep = RECIPROCAL[pixels - 1 & 63] * (1 << thin + sparse);
      const stepS = (lastS - s) * perStep | 0, stepT = (lastT - t) * perStep | 0;
      const steps = (count >> sparse) + sparse;
      sampleGreyRun(texture, Math.max(level, 0), s | 0, t | 0, stepS, stepT, into, steps);
      if (share <= 0) return;
      if (into === COARSER) return mixIn(COARSER, count, share, sparse);
    }
  }
}
