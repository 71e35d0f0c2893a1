// The repeating grey texture that multiplies the ground close up.
import { sampleGreyRun } from "../../../raster/sampling/detail_texture.ts";
import type { Terrain } from "../../../terrain/terrain.ts";
import type { ChunkLookup } from "../../chunks/lookup.ts";
import type { PassContext } from "../../pass/pass_context.ts";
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
/** Rock that is steeper than this is textured from the side. */
const CLIFF_SLOPE = 0.9;
/** Rock has one layer more, and its layers overlap for two octaves, so that no tile shows twice. */
const COARSEST_ROCK = 2, ROCK_OVERLAP_BITS = 1;
/** It is also bent by this many tiles, in waves of a length that no number of tiles fits. */
const BEND = 0.22, BEND_LENGTH = 2.71;
/** A layer's texels for each of layer 0's, from the finest. */
const DENSITY = Float64Array.of(8, 1, 1 / 8, 1 / 64);

const DETAIL = SPAN_DETAIL, COARSER = new Int32Array(64);
const RECIPROCAL = Float64Array.from({ length: 64 }, (_, steps) => 1 / Math.max(steps, 1));

/** A smooth wave between ±1, of length 1. */
function wave(place: number): number {
  const phase = place - Math.floor(place) - 0.5;
  return 16 * phase * (0.5 - Math.abs(phase));
}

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
  const east = Math.abs(falling + rising) * cellY, south = Math.abs(falling - rising) * cellX;
  const cliff = 2 * CLIFF_SLOPE * side * stride * cellX * cellY;
  return (east > south ? east : south) * zScale < cliff ? 0 : east > south ? 1 : 2;
}

/** Mixes `share` 256ths of `COARSER`, which has a value for every 2^thin, into `DETAIL`. */
function mixLayers(count: number, share: number, thin: number): void {
  // The weights add up to more than one, or a blend of two would look washed out.
  const extra = share * (256 - share) >> 9, own = 256 - share + extra, other = share + extra;
  const offset = 65536 - (own + other << 8) | 0;
  for (let k = 0; k < count; k = k + 1 | 0) {
    const coarser = COARSER[k >> thin & 63] + COARSER[k + thin >> thin & 63] | 0;
    const sum = Math.imul(DETAIL[k & 63] << 1, own) + Math.imul(coarser, other) + offset >> 9;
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
   * `smooth` is much the same, but steadier from span to span. Steep rock is textured from the
   * side, so it can't smear.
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
    const count = (pixels >> thin) + thin;
    let s0 = projection.pointX(x, w), t0 = projection.pointY(x, w);
    let s1 = projection.pointX(lastX, lastW), t1 = projection.pointY(lastX, lastW);
    let axis = 0;
    if (rocky) {
      const terrain = lookup ? lookup.mesh.terrain : world.terrain;
      const i = (lookup ? lookup.sampleI(lookup.mesh) : s0 * this.#perI) | 0;
      const j = (lookup ? lookup.sampleJ(lookup.mesh) : t0 * this.#perJ) | 0;
      const relief = lookup ? terrain.heights : world.relief;
      axis = cliffAxis(terrain, relief, i, j, w * this.#spanWidth | 0);
    }
    if (axis !== 0) {
      if (axis === 1) {
        s0 = t0;
        s1 = t1;
      }
      t0 = -projection.pointZ(w);
      t1 = -projection.pointZ(lastW);
    }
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
      let s = s0 * perUnit, t = t0 * perUnit, lastS = s1 * perUnit, lastT = t1 * perUnit;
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
      if (into === COARSER) return mixLayers(count, share, sparse);
    }
  }
}
