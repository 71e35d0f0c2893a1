// Colours packed as a pixel's four bytes, red lowest, and blended two channels to a multiply.
import type { Rgb } from "../../core/grid.ts";
import { pow } from "../../math/portable.ts";

export const OPAQUE = 0xff000000 | 0;
/** The red and blue bytes. */
export const LANES = 0x00ff00ff;
/** The engine folds a constant into code only if it is neither exported nor imported. */
const RB = LANES;

/** Channels of 0 or more; they stop at 255. */
export function pack(red: number, green: number, blue: number): number {
  return Math.min(red | 0, 255) | Math.min(green | 0, 255) << 8 | Math.min(blue | 0, 255) << 16;
}

/** From `a` at 0 to `b` at 256, in all four channels. */
export function mix(a: number, b: number, share: number): number {
  const rest = 256 - share;
  const rb = Math.imul(a & RB, rest) + Math.imul(b & RB, share) + 0x00800080 | 0;
  const ga = Math.imul(a >>> 8 & RB, rest) + Math.imul(b >>> 8 & RB, share) + 0x00800080 | 0;
  return rb >>> 8 & RB | ga & ~RB;
}

/** The mean of two colours. */
export function mean(a: number, b: number): number {
  return (a | b) - ((a ^ b) >>> 1 & 0x7f7f7f7f) | 0;
}

/** The product of two colours, without alpha. */
export function multiply(a: number, b: number): number {
  return (a & 255) * ((b & 255) + 1) >> 8 | (a >> 8 & 255) * ((b >> 8 & 255) + 1) & 0xff00 |
    ((a >> 16 & 255) * ((b >> 16 & 255) + 1) & 0xff00) << 8;
}

export function mixRgb(a: Rgb, b: Rgb, share: number): Rgb {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

/** Linear light, from 0 to 1, for each sRGB byte. */
export const TO_LINEAR: Float64Array = Float64Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
});

export function linear(colour: Rgb): Rgb {
  return [TO_LINEAR[colour[0] | 0], TO_LINEAR[colour[1] | 0], TO_LINEAR[colour[2] | 0]];
}

const STEPS = 4096;
const TO_BYTE = new Uint8Array(STEPS + 1);
for (let step = 0, byte = 0; step <= STEPS; step++) {
  while (byte < 255 && (TO_LINEAR[byte] + TO_LINEAR[byte + 1]) * STEPS < 2 * step) byte++;
  TO_BYTE[step] = byte;
}

/** The sRGB byte for an amount of linear light, 0 or more. */
export function encode(light: number): number {
  return TO_BYTE[Math.min(light * STEPS + 0.5 | 0, STEPS)];
}

/** Lays 256ths of two colours, side by side, over a pixel that may itself be translucent. */
export function layOver(pixel: number, a: number, ofA: number, b: number, ofB: number): number {
  if (pixel >> 24 !== -1) return overTranslucent(pixel, a, ofA, b, ofB);
  const rest = 256 - ofA - ofB | 0;
  const rb = Math.imul(pixel & RB, rest) + Math.imul(a & RB, ofA) +
      Math.imul(b & RB, ofB) + 0x800080 | 0;
  const green = Math.imul(pixel & 0xff00, rest) + Math.imul(a & 0xff00, ofA) +
      Math.imul(b & 0xff00, ofB) + 0x8000 | 0;
  return rb >> 8 & RB | green >> 8 & 0xff00 | 0xff000000;
}

function overTranslucent(pixel: number, a: number, ofA: number, b: number, ofB: number): number {
  const share = ofA + ofB, under = pixel >>> 24, alpha = under + ((255 - under) * share + 128 >> 8);
  if (share === 0 || alpha === 0) return pixel;
  const colour = mix(b, a, 256 * ofA / share | 0);
  return mix(pixel, colour, Math.min(255 * share / alpha | 0, 256)) & 0xffffff | alpha << 24;
}
