// From how much light a texel of a tree gets, to its colour: from the blue of the sky to the sun's gold.
import type { Rgb } from "../../core/grid.ts";
import { clamp, smoothstep } from "../../math/scalar.ts";
import { encode, linear, mixRgb } from "../../raster/sampling/colour.ts";
import type { Daylight } from "../light/daylight.ts";
import { OPEN_SKY, OPEN_SNOW, WINTER_NEEDLES } from "./model.ts";
import { SHADES, SPECIES } from "./species.ts";

/** Each species has this many tables of 256 colours: its leaves' shades, then its bark. */
export const TABLES = SHADES + 1;

/** What frost does to the colour of needles. */
const FROST: Rgb = [0.7, 0.75, 1.15];
const SNOW = linear([236, 240, 248]);
/** What even the deepest shade gets of the sky, and the share of it that a leaf's sheen returns. */
const DEEPEST = 0.2, SHEEN: Rgb = [0.008, 0.011, 0.015];
/** The sun shows from this tone up. */
const SUNNY = 0.55 * OPEN_SKY;

function lit({ sun, ambient, sunZ }: Daylight, albedo: Rgb, tone: number, channel: number): number {
  const sky = DEEPEST + 0.85 * Math.min(tone / OPEN_SKY, 1);
  const direct = (0.95 + 0.7 * Math.max(sunZ, 0)) * Math.max(tone - SUNNY, 0) / (255 - SUNNY);
  return (albedo[channel] + SHEEN[channel]) * ambient[channel] * sky +
    albedo[channel] * sun[channel] * direct;
}

/** Needles have the low tones, and snow the high ones. */
function snowy(light: Daylight, albedo: Rgb, tone: number, channel: number): number {
  const needles = lit(light, albedo, Math.min(tone / WINTER_NEEDLES, 130), channel) *
    FROST[channel];
  const direct = clamp((tone - 0.9 * OPEN_SNOW) / 190, 0, 1) * light.sun[channel];
  const snow = SNOW[channel] *
    (light.ambient[channel] * Math.min(tone / OPEN_SNOW, 1) + direct * 0.6);
  return needles + (snow - needles) * smoothstep(0.25 * OPEN_SNOW, 0.9 * OPEN_SNOW, tone);
}

export function tonesOf(light: Daylight, winter: boolean): Int32Array {
  const tones = new Int32Array(SPECIES.length * TABLES * 256), paint = winter ? snowy : lit;
  for (let table = 0; table < SPECIES.length * TABLES; table++) {
    const { leaves, bark } = SPECIES[table / TABLES | 0], shade = table % TABLES;
    const albedo = linear(shade < SHADES ? mixRgb(...leaves, shade / (SHADES - 1)) : bark);
    for (let tone = 0; tone < 256; tone++) {
      for (let channel = 0; channel < 3; channel++) {
        tones[table << 8 | tone] |= encode(paint(light, albedo, tone, channel)) << 8 * channel;
      }
    }
  }
  return tones;
}
