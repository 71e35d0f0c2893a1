// A pool is its bed, seen through glowing water, under a mirror image. Like the mirror it is worked
// out at every other pixel. Ripples move the mirror up and down only, so columns stay independent.
import { clamp, length } from "../math/scalar.ts";
import { GLOOM, type RockShader, SPAN } from "./cave_rock_shader.ts";
import { mean, mix, OPAQUE, pack } from "./colour.ts";
import { levelFor, sampleColour } from "./colour_map.ts";
import { sampleGrey } from "./grey_tile.ts";
import type { Shot } from "./shot.ts";
import { GROUND, WATER } from "./tags.ts";
import { bilinear } from "./terrain.ts";

const SHALLOW = pack(24, 150, 160), DEEP = pack(4, 76, 116);
/** What a pool without a mirror image shows in its place. */
const SHEEN = pack(30, 74, 88);
/** The depth at which the bed is lost, and the width of the wave texture, in ground textures. */
const CLEAR_DEPTH = 0.12, WAVE_TILE = 2.5;
/** The most that a ripple moves the mirror, as an angle in radians. */
const RIPPLE = 0.008;

/** How deep the water is at pixel x of the lens's row, in depths at which the bed is lost. */
function depthAt({ world, lens }: Shot, x: number, w: number): number {
  const { terrain: { heights, width, height, zScale }, extent } = world;
  const i = (lens.eyeX + (lens.rayX + lens.stepX * x) * w) / extent.dx;
  const j = (lens.eyeY + (lens.rayY + lens.stepY * x) * w) / extent.dy;
  const under = lens.eyeZ + lens.rayZ * w - bilinear(heights, width, height, i, j) * zScale;
  return under > 0 ? under / (world.tileSize * CLEAR_DEPTH) : 0;
}

/**
 * Shades pixels `from ≤ x < to` of the lens's chosen row y, which are all at one depth. `mirror` has
 * the image behind each pixel tagged `WATER`, or is null for a pool that mirrors nothing.
 */
export function shadePool(
  shot: Shot,
  rock: RockShader,
  mirror: Shot | null,
  y: number,
  from: number,
  to: number,
): void {
  const { world, lens, target, pixels } = shot, { waves, waterTexture, tileSize } = world;
  const { stencil } = target;
  const row = y * target.pitch - target.left, out = y * shot.pitch + shot.origin;
  const w = 1 / target.depth[row + from], rise = Math.abs(lens.rayZ);
  const x0 = lens.eyeX + lens.rayX * w, y0 = lens.eyeY + lens.rayY * w;
  const perX = lens.stepX * w, perY = lens.stepY * w;
  const footprint = w / lens.focalY * Math.sqrt(1 + 1 / rise);
  const perWave = (256 << waves.bits) / (tileSize * WAVE_TILE);
  const waveLevel = levelFor(waves, footprint * perWave / 256 * 1.4),
    flow = shot.view.frame * 22 | 0;
  const sway = Math.min(RIPPLE, rise * 0.1) * lens.focalY * 2 | 0;
  const mostUp = target.top - y, mostDown = target.bottom - 2 - y;

  for (let span = from & -SPAN; span < to; span += SPAN) {
    const first = Math.max(span, from), end = Math.min(span + SPAN, to), middle = span + SPAN / 2;
    const size = length(lens.rayX + lens.stepX * middle, lens.rayY + lens.stepY * middle, rise);
    const clear = Math.max(0, 1 - w * size * rock.density), grazing = 1 - rise / size;
    const reflect = (0.24 + 0.64 * grazing * grazing) * 256 | 0;
    const left = depthAt(shot, span, w), right = depthAt(shot, span + SPAN, w);
    let body = mix(SHALLOW, DEEP, clamp((left + right) * 0.25 - 0.15, 0, 1) * 256 | 0);
    if (waterTexture !== null) {
      const perTexel = 256 / tileSize, u = (x0 + perX * middle) * perTexel * waterTexture.width;
      const v = (y0 + perY * middle) * perTexel * waterTexture.height;
      const level = levelFor(waterTexture, footprint * SPAN * waterTexture.width / tileSize);
      body = sampleColour(waterTexture, level, u + flow | 0, v | 0);
    }
    body = mix(GLOOM, body, clear * clear * 256 | 0);
    const shoal = left < 1 || right < 1;
    if (shoal) rock.shade(shot, y, first, end, GROUND);

    let before = 0;
    for (let x = first & -2; x <= end; x += 2) {
      let image = SHEEN;
      if (mirror !== null) {
        const u = (x0 + perX * x) * perWave + (flow >> 1) | 0,
          v = (y0 + perY * x) * perWave + flow | 0;
        const shift = Math.imul(sampleGrey(waves, waveLevel, u, v) - 128, sway), rows = shift >> 8;
        const seen = row + Math.imul(rows, target.pitch) + x | 0;
        const at = Math.imul(y, mirror.pitch) + mirror.origin + (x >> 1) | 0;
        if (
          rows >= mostUp && rows <= mostDown && stencil[seen] === WATER &&
          stencil[seen + target.pitch] === WATER
        ) {
          const moved = at + Math.imul(rows, mirror.pitch) | 0;
          image = mix(mirror.pixels[moved], mirror.pixels[moved + mirror.pitch], shift & 255);
        } else image = mirror.pixels[at];
      }
      const colour = mix(body, image, reflect) | OPAQUE;
      if (shoal) {
        const under = Math.min(left + (right - left) * (x - span) / SPAN, 1);
        const cover = 70 + under * (2 - under) * 186 | 0;
        if (x > first) pixels[out + x - 1] = mix(pixels[out + x - 1], mean(before, colour), cover);
        if (x >= first && x < end) pixels[out + x] = mix(pixels[out + x], colour, cover);
      } else {
        if (x > first) pixels[out + x - 1] = mean(before, colour);
        if (x >= first && x < end) pixels[out + x] = colour;
      }
      before = colour;
    }
  }
}
