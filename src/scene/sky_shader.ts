// The sky: the air's gradient, the sun, and a plane of drifting cloud. Colours are worked out every
// few pixels and run straight between, with a fixed dither against banding.
import { clamp, smoothstep } from "../math/scalar.ts";
import { KNOT, KNOT_BITS } from "./air.ts";
import { LANES, OPAQUE } from "./colour.ts";
import { levelFor, sampleColour } from "./colour_map.ts";
import { sampleGrey } from "./grey_tile.ts";
import type { Shot } from "./shot.ts";

/** The cloud texture repeats after this many times the clouds' height. */
const CLOUD_TILE = 5;
/** Tiles a frame. */
const DRIFT = 0.00006;
/** One minus the cosine of the angle from the sun's centre, at its edge and at its halo's. */
const SUN_EDGE = 0.00016, HALO_EDGE = 0.012;

/** A 4 × 4 ordered dither, in 256ths of a colour step, in both lanes. */
const DITHER = Int32Array.from({ length: 16 }, (_, at) => {
  const x = at & 3, y = at >> 2, mixed = x ^ y;
  const rank = (mixed & 1) << 3 | (y & 1) << 2 | mixed & 2 | y >> 1;
  return (rank * 16 + 8) * 0x00010001;
});

/** How far above the eye, or its mirror image, the clouds are, in ground units. */
function cloudsAbove({ world, lens }: Shot): number {
  const { terrain, extent, options } = world;
  const usual = terrain.max * terrain.zScale + extent.side * 0.2;
  if (options.skyHeight === undefined) return Math.max(usual - lens.eyeZ, extent.side * 0.15);
  return options.skyHeight * terrain.zScale - lens.eyeZ;
}

export function shadeSky(shot: Shot, y: number, from: number, to: number): void {
  const { world, lens, air, pixels, view } = shot, light = shot.lighting.daylight;
  const { knots } = air, { clouds, skyTexture } = world;
  const { rayX, rayY, rayZ, stepX, stepY } = lens;
  const rich = world.options.quality !== "plain";
  const bare = lens.mirrored && !view.reflection;

  // Every ray of a row meets the cloud plane at the same w.
  const above = cloudsAbove(shot), w = above / rayZ;
  const cloudy = !bare && rayZ > 0.004 && above > 0;
  const tile = CLOUD_TILE *
    Math.max(above + lens.eyeZ - world.terrain.min * world.terrain.zScale, 1e-9);
  const anchor = world.options.skyHeight === undefined
    ? world.extent.side * 0.3 * CLOUD_TILE
    : tile;
  const perUnit = (skyTexture ? skyTexture.width : 1 << clouds.bits) * 256 / anchor;
  const drift = view.frame * DRIFT * anchor;
  const u0 = (lens.eyeX + rayX * w + drift) * perUnit, uStep = stepX * w * perUnit;
  const v0 = (lens.eyeY + rayY * w + drift * 0.3) * perUnit, vStep = stepY * w * perUnit;
  const gapBits = lens.focalX > 400 ? 2 : 1, gap = 1 << gapBits;
  const footprint = cloudy ? w * perUnit / 256 / lens.focalY * Math.sqrt(1 + 1 / rayZ) : 0;
  const level = levelFor(skyTexture ?? clouds, footprint);
  const broadLevel = levelFor(clouds, footprint * 0.23);
  const fade = cloudy ? smoothstep(0.004, 0.16, rayZ) : 0;
  const fogged = typeof world.options.fog === "number";
  const toSunU = light.sunX * 900 | 0, toSunV = light.sunY * 900 | 0;
  const threshold = 255 * (1 - light.cover) * 0.62 + 52;
  const { cloudLit, cloudShade } = light;
  const shadeRed = cloudShade[0], shadeGreen = cloudShade[1], shadeBlue = cloudShade[2];
  const litRed = cloudLit[0] - shadeRed, litGreen = cloudLit[1] - shadeGreen;
  const litBlue = cloudLit[2] - shadeBlue;

  const out = y * shot.pitch + shot.origin, ditherRow = (y & 3) << 2;
  let rbBefore = 0, greenBefore = 0;
  const first = from & -gap;
  for (let x = first; x < to + gap; x += gap) {
    const knot = x === first ? x >> KNOT_BITS : x - 1 >> KNOT_BITS;
    const k = knot * 4, t = (x - (knot << KNOT_BITS)) / KNOT;
    let red = knots[k] + (knots[k + 4] - knots[k]) * t;
    let green = knots[k + 1] + (knots[k + 5] - knots[k + 1]) * t;
    let blue = knots[k + 2] + (knots[k + 6] - knots[k + 2]) * t;
    const toward = knots[k + 3] + (knots[k + 7] - knots[k + 3]) * t;

    if (toward > 1 - HALO_EDGE * 4 && rich && !bare && rayZ > 0) {
      const rx = rayX + stepX * x, ry = rayY + stepY * x;
      const off = 1 - (rx * light.sunX + ry * light.sunY + rayZ * light.sunZ) /
          Math.sqrt(rx * rx + ry * ry + rayZ * rayZ);
      const halo = Math.min(1, SUN_EDGE * 1.6 / (off + SUN_EDGE * 0.6));
      const shine = halo * smoothstep(HALO_EDGE, 0, off) * (lens.mirrored ? 0.7 : 1);
      red += (255 - red) * shine;
      green += (253 - green) * shine;
      blue += (240 - blue) * shine;
    }

    if (cloudy) {
      const u = u0 + uStep * x, v = v0 + vStep * x;
      let cover = fade;
      if (fogged) {
        const rx = rayX + stepX * x, ry = rayY + stepY * x;
        cover *= 1 - air.fogAt((Math.sqrt(rx * rx + ry * ry + rayZ * rayZ) * w - above) * 0.25);
      }
      if (skyTexture !== null) {
        const colour = sampleColour(
          skyTexture,
          level,
          u | 0,
          v * skyTexture.height / skyTexture.width | 0,
        );
        red += ((colour & 255) - red) * cover;
        green += ((colour >> 8 & 255) - green) * cover;
        blue += ((colour >> 16 & 255) - blue) * cover;
      } else {
        const here = sampleGrey(clouds, level, u | 0, v | 0);
        const broad = rich ? sampleGrey(clouds, broadLevel, v * 0.23 | 0, u * 0.23 | 0) : 128;
        const thickness = here * 0.6 + broad * 0.4 - threshold;
        if (thickness > 0) {
          const sunward = rich
            ? sampleGrey(clouds, level, (u | 0) + toSunU | 0, (v | 0) + toSunV | 0)
            : here;
          const lit = clamp(
            0.92 + (here - sunward) * 0.008 - thickness * 0.007 + toward * 0.1,
            0,
            1,
          );
          const dense = thickness < 48 ? thickness / 48 : 1;
          cover *= dense * (2 - dense) * 0.96;
          red += (shadeRed + litRed * lit - red) * cover;
          green += (shadeGreen + litGreen * lit - green) * cover;
          blue += (shadeBlue + litBlue * lit - blue) * cover;
        }
      }
    }

    // Sixteenths of a step, so that a difference shifts exactly; the dither rounds them away.
    const rb = (red * 16 | 0) << 4 | (blue * 16 | 0) << 20, greenNow = (green * 16 | 0) << 4;
    if (x > first) {
      const stepRb = (rb >>> gapBits) - (rbBefore >>> gapBits) | 0;
      const stepGreen = greenNow - greenBefore >> gapBits;
      for (let p = x - gap, end = Math.min(x, to); p < end; p++) {
        const dither = DITHER[ditherRow | p & 3];
        if (p >= from) {
          pixels[out + p | 0] = rbBefore + dither >>> 8 & LANES | greenBefore + dither & 0xff00 |
            OPAQUE;
        }
        rbBefore = rbBefore + stepRb | 0;
        greenBefore = greenBefore + stepGreen | 0;
      }
    }
    rbBefore = rb;
    greenBefore = greenNow;
  }
}
