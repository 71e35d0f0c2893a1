import { hash } from "./random.ts";
import { lerp } from "./scalar.ts";

/** A period so long that the noise never repeats in practice. */
const ENDLESS = 1 << 24;

/** The height at offset (x, y) of the random slope through one lattice point. */
function slopeAt(i: number, j: number, seed: number, x: number, y: number): number {
  const bits = hash(i, j, seed);
  return ((bits >> 16) * x + (bits << 16 >> 16) * y) / 0x8000;
}

function ease(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

/** Smooth gradient noise within ±1, with features one unit wide. It repeats after `period` units. */
export function noise(x: number, y: number, seed: number, period: number = ENDLESS): number {
  const left = Math.floor(x), top = Math.floor(y);
  const u = x - left, v = y - top;
  const i0 = (left % period + period) % period, j0 = (top % period + period) % period;
  const i1 = (i0 + 1) % period, j1 = (j0 + 1) % period;
  const across = ease(u);
  return lerp(
    lerp(slopeAt(i0, j0, seed, u, v), slopeAt(i1, j0, seed, u - 1, v), across),
    lerp(slopeAt(i0, j1, seed, u, v - 1), slopeAt(i1, j1, seed, u - 1, v - 1), across),
    ease(v),
  );
}

/** Layers of `noise`, each half as wide and half as high as the last. Within ±2, mostly ±0.6. */
export function fractalNoise(
  x: number,
  y: number,
  seed: number,
  octaves: number,
  period: number = ENDLESS,
): number {
  let sum = 0;
  for (let octave = 0, scale = 1; octave < octaves; octave++, scale *= 2) {
    // The shift keeps the layers' lattice points, where each is zero, apart.
    const shift = octave * 0.37;
    sum += noise(x * scale + shift, y * scale - shift, seed + octave * 101, period * scale) / scale;
  }
  return sum;
}
