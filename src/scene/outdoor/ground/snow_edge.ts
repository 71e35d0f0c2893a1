// Close up, one texel of the surface is many pixels, and the edge of a snowfield would be a blur.
// There the detail decides instead: snow lies on its bright ledges, and its dark parts show through.
import { smoothstep } from "../../../math/scalar.ts";
import { BARE_ALPHA, SNOW_ALPHA } from "../../light/lighting.ts";

const RB = 0x00ff00ff;
/** Ground at `BARE_ALPHA` is about this bright beside snow. */
const BARE = 0.7;
/** How far the detail moves the edge, and half the edge's width, as shares of the way across. */
const RAGGEDNESS = 0.85, EDGE = 0.07;

/** Snow is brightened no further than this. */
const WHITEST = 240;

/** The most detail, in 256ths, that leaves a channel of each brightness within its byte. */
export const HEADROOM: Int32Array = Int32Array.from(
  { length: 256 },
  (_, bright) => 256 * 255 / Math.max(bright, 1) - 256,
);

/** What the edge adds to a colour, in 256ths, for each alpha and each fourth value of the detail. */
const GAINS = Int16Array.from({ length: 256 * 64 }, (_: unknown, at: number): number => {
  const alpha = at >> 6, detail = (at & 63) / 32 - 1;
  const across = (alpha - SNOW_ALPHA) / (BARE_ALPHA - SNOW_ALPHA);
  if (across <= 0 || across >= 1) return 0;
  const stray = RAGGEDNESS * detail * 4 * across * (1 - across);
  const bare = smoothstep(0.5 - EDGE, 0.5 + EDGE, across - stray);
  return 256 * (1 - (1 - BARE) * bare) / (1 - (1 - BARE) * across) - 256;
});

/** Whether any of `count` samples, whose alpha is `clear` 256ths of its own, lies on an edge of snow. */
export function crossesSnowEdge(samples: Int32Array, count: number, clear: number): boolean {
  let least = 255, most = 0;
  for (let k = 0; k < count; k++) {
    least = Math.min(least, samples[k] >>> 24);
    most = Math.max(most, samples[k] >>> 24);
  }
  return least << 8 < BARE_ALPHA * clear && most << 8 > SNOW_ALPHA * clear;
}

/** Writes `count` pixels that run from sample to sample, 2^gapBits apart, with a ragged edge of snow. */
export function writeSnowEdge(
  pixels: Int32Array,
  start: number,
  count: number,
  samples: Int32Array,
  gapBits: number,
  detail: Int32Array,
  clear: number,
): void {
  const perAlpha = 65536 / clear | 0, shift = 8 - gapBits | 0, headroom = HEADROOM;
  for (let k = 0, sample = 0; k < count; sample = sample + 1 | 0) {
    const from = samples[sample], to = samples[sample + 1 | 0];
    const bright = Math.max(brightest(from), brightest(to)), room = headroom[bright];
    const edgeRoom = headroom[Math.min(bright + 255 - WHITEST, 255)];
    const stepRb = (to & RB) - (from & RB) << shift;
    const stepGa = (to >> 8 & RB) - (from >> 8 & RB) << shift;
    let rb = (from & RB) << 8, ga = from & ~RB;
    for (const stop = Math.min(k + (1 << gapBits) | 0, count); k < stop; k = k + 1 | 0) {
      const alpha = Math.min(Math.imul(ga >>> 16, perAlpha) >> 16, 255), grey = detail[k];
      const edge = Math.min(Math.imul(GAINS[alpha << 6 | grey >> 2], clear) >> 8, edgeRoom);
      const added = edge + (Math.imul(grey - 128 | 0, Math.min(ga >>> 24, room)) >> 7) | 0;
      const gain = 256 + Math.min(added, room) | 0;
      pixels[start + k | 0] = Math.imul(rb >> 8 & RB, gain) >> 8 & RB |
        Math.imul(ga >> 8 & 255, gain) & 0xff00 | 0xff000000;
      rb = rb + stepRb | 0;
      ga = ga + stepGa | 0;
    }
  }
}

function brightest(colour: number): number {
  return Math.max(colour & 255, colour >> 8 & 255, colour >> 16 & 255);
}
