// A pool is its bed, seen through glowing water, under a mirror image. Like the mirror it is worked
// out at every other pixel. Ripples move the mirror up and down only, so columns stay independent.
import { clamp, length } from "../../math/scalar.ts";
import { GLOOM, ROCK_SPAN, type RockShader } from "./rock_shader.ts";
import { mean, mix, pack } from "../../raster/sampling/colour.ts";
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import { sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { GROUND, WATER } from "../tags.ts";
import { bilinear } from "../../terrain/terrain.ts";

const SPAN = ROCK_SPAN, IS_WATER = WATER, OPAQUE = 0xff000000 | 0;
const SHALLOW = pack(24, 150, 160), DEEP = pack(4, 76, 116);
/** What a pool without a mirror image shows in its place. */
const SHEEN = pack(30, 74, 96);
/** The depth at which the bed is lost, and the width of the wave texture, in ground textures. */
const CLEAR_DEPTH = 0.1, WAVE_SIZE = 2.5;
/** The most that a ripple moves the mirror, as an angle in radians. */
const RIPPLE = 0.008;

/** At every other pixel of a span, and the one after it: the wave, and the surface's colour. */
const WAVES = new Int32Array(SPAN), SURFACE = new Int32Array(SPAN);

/** Sets `SURFACE` to the water's own colour, from its depth at the span's ends, `seen` 256ths lit. */
function tint(left: number, right: number, seen: number): void {
  const first = mix(GLOOM, mix(SHALLOW, DEEP, clamp((left >> 1) - 40, 0, 256)), seen);
  const last = mix(GLOOM, mix(SHALLOW, DEEP, clamp((right >> 1) - 40, 0, 256)), seen);
  if (first === last) SURFACE.fill(first);
  else {
    for (let k = 0; k <= SPAN; k += 2) {
      SURFACE[k >> 1] = mix(first, last, k * 256 / SPAN | 0);
    }
  }
}

/** Row y of the picture shows the mean of rows `y >> bits` and `y + bits >> bits` of the mirror. */
export function mirrorRowBits({ projection }: PassContext): number {
  return projection.large ? 1 : 0;
}

/** Lays `share` 256ths of the mirror image over `SURFACE`, for pixels `from ≤ x ≤ to`. */
function reflect(
  context: PassContext,
  mirror: PassContext,
  y: number,
  from: number,
  to: number,
  sway: number,
  share: number,
): void {
  const { stencil, pitch, left } = context.target, bits = mirrorRowBits(context);
  const images = mirror.pixels, mirrorPitch = mirror.pitch, span = from & -SPAN;
  for (let x = from & -2; x <= to; x = x + 2 | 0) {
    const slot = x - span >> 1 & SPAN - 1, column = mirror.origin + (x >> 1) | 0;
    let row = y + (Math.imul(WAVES[slot] - 128, sway) + 2048 >> 12) | 0;
    if (stencil[Math.imul(row, pitch) + x - left | 0] !== IS_WATER) row = y;
    const image = mean(
      images[Math.imul(row >> bits, mirrorPitch) + column | 0],
      images[Math.imul(row + bits >> bits, mirrorPitch) + column | 0],
    );
    SURFACE[slot] = mix(SURFACE[slot], image, share) | OPAQUE;
  }
}

/** Writes `SURFACE` to pixels `from ≤ x < to`. An odd pixel is the mean of its neighbours. */
function cover(pixels: Int32Array, out: number, from: number, to: number): void {
  for (let x = from; x < to; x++) {
    const k = x & SPAN - 1;
    pixels[out + x | 0] = mean(SURFACE[k >> 1], SURFACE[k + 1 >> 1]);
  }
}

/** As `cover`, but over a bed that shows through. `left` and `right` are depths at the span's ends. */
function veil(
  pixels: Int32Array,
  out: number,
  from: number,
  to: number,
  left: number,
  right: number,
): void {
  for (let x = from; x < to; x++) {
    const k = x & SPAN - 1, under = Math.min(left + Math.imul(right - left, k) / SPAN | 0, 256);
    const share = 70 + (Math.imul(under, 512 - under) * 186 >> 16);
    pixels[out + x | 0] = mix(pixels[out + x | 0], SURFACE[k >> 1], share);
  }
}

/** How deep the water is at pixel x of the chosen row, in 256ths of the depth that hides the bed. */
function depthAt({ world, projection }: PassContext, x: number, w: number): number {
  const { terrain: { heights, width, height, zScale }, extent } = world;
  const i = projection.pointX(x, w) / extent.dx;
  const j = projection.pointY(x, w) / extent.dy;
  const under = projection.pointZ(w) -
    bilinear(heights, width, height, i, j) * zScale;
  return Math.min(Math.max(under, 0) * 256 / (world.textureSize * CLEAR_DEPTH), 2048) | 0;
}

/**
 * Shades pixels `from ≤ x < to` of the chosen row y, which are all at one depth. `mirror` has
 * the image behind each pixel tagged `WATER`, or is null for a pool that mirrors nothing.
 */
export function shadePool(
  context: PassContext,
  rock: RockShader,
  mirror: PassContext | null,
  y: number,
  from: number,
  to: number,
): void {
  const { world, projection, target, pixels } = context,
    { waves, waterTexture, textureSize } = world;
  const out = y * context.pitch + context.origin, flow = context.view.frame * 5600;
  const w = 1 / target.depth[y * target.pitch - target.left + from],
    rise = Math.abs(projection.rayZ);
  // In ground textures.
  const x0 = projection.pointX(0, w) / textureSize,
    perX = projection.stepX * w / textureSize;
  const y0 = projection.pointY(0, w) / textureSize,
    perY = projection.stepY * w / textureSize;
  const footprint = w / projection.focalY * Math.sqrt(1 + 1 / rise) / textureSize;
  const perWave = (65536 << waves.bits) / WAVE_SIZE;
  const waveLevel = levelFor(waves, footprint * perWave / 65536 * 1.4);
  const stepS = perX * perWave * 2 | 0, stepT = perY * perWave * 2 | 0;
  const room = Math.min(y, target.bottom - 1 - y);
  const sway = Math.min(Math.min(RIPPLE, rise * 0.1) * projection.focalY, room) * 32 | 0;

  let right = depthAt(context, from & -SPAN, w);
  for (let span = from & -SPAN; span < to; span += SPAN) {
    const first = Math.max(span, from), end = Math.min(span + SPAN, to), middle = span + SPAN / 2;
    const size = length(
      projection.rayXAt(middle),
      projection.rayYAt(middle),
      rise,
    );
    const clear = Math.max(0, 1 - w * size * rock.density), grazing = 1 - rise / size;
    const share = (0.24 + 0.64 * grazing * grazing) * 256 | 0, left = right;
    right = depthAt(context, span + SPAN, w);
    tint(left, right, clear * clear * 256 | 0);
    if (waterTexture !== null) {
      const { width, height } = waterTexture, level = levelFor(waterTexture, footprint * 2 * width);
      for (let slot = 0, x = span; slot <= SPAN / 2; slot++, x += 2) {
        const u = (x0 + perX * x) * width * 256 | 0, v = (y0 + perY * x) * height * 256 | 0;
        SURFACE[slot] = mix(
          GLOOM,
          sampleColour(waterTexture, level, u, v),
          clear * clear * 256 | 0,
        );
      }
    }

    if (mirror === null) {
      for (let slot = 0; slot <= SPAN / 2; slot++) {
        SURFACE[slot] = mix(SURFACE[slot], SHEEN, share) | OPAQUE;
      }
    } else {
      const s = (x0 + perX * span) * perWave + flow / 2 | 0,
        t = (y0 + perY * span) * perWave + flow | 0;
      sampleGreyRun(waves, waveLevel, s, t, stepS, stepT, WAVES, SPAN / 2 + 1);
      reflect(context, mirror, y, first, end, sway, share);
    }
    if (left >= 256 && right >= 256) cover(pixels, out, first, end);
    else {
      rock.shade(context, y, first, end, GROUND);
      veil(pixels, out, first, end, left, right);
    }
  }
}
