// Which close-up detail a span has: grass, rock, or a blend where one gives way to the other.
import { smoothstep } from "../../../math/scalar.ts";
import { BARE_ALPHA, ROCK_ALPHA } from "../../light/lighting.ts";
import { SPAN_DETAIL, SPAN_SAMPLES } from "./ground_span.ts";

/** Rock's detail takes over within this much alpha to each side of `ROCK_ALPHA`. */
const RAMP = 16;
/** On the way from rock to snow, alpha passes that of grass. Such ground has more blue than this. */
const PALE = 140;

const SAMPLES = SPAN_SAMPLES, DETAIL = SPAN_DETAIL;
const SHARES = new Int32Array(64), GRASS = new Int32Array(64);

/** Rock's share in 256ths for each alpha, and then the same where snow counts too: drifts have its shapes. */
const BY_ALPHA = Int32Array.from({ length: 512 }, (_: unknown, at: number): number => {
  const alpha = at & 255, snow = at > 255 ? smoothstep(BARE_ALPHA, BARE_ALPHA - RAMP, alpha) : 0;
  return Math.round(256 * (smoothstep(ROCK_ALPHA - RAMP, ROCK_ALPHA + RAMP, alpha) + snow));
});

export const ALL_GRASS = 0, MIXED = 1, ALL_ROCK = 2;

/** Sorts the first `count` of a span's samples, whose alpha is `clear` 256ths of its own. */
export function kindOfSpan(count: number, clear: number, snowy: boolean): number {
  const perAlpha = 65536 / clear | 0,
    table = snowy ? 256 : 0,
    pale = snowy ? PALE + (256 - clear >> 1) : 256;
  let any = 0, all = 256;
  for (let k = 0; k < count; k = k + 1 | 0) {
    const sample = SAMPLES[k & 63], alpha = Math.min(Math.imul(sample >>> 24, perAlpha) >> 8, 255);
    const share = Math.max(
      BY_ALPHA[table | alpha],
      Math.min((sample >> 16 & 255) - pale << 4, 256),
    );
    SHARES[k & 63] = share;
    any |= share;
    all &= share;
  }
  SHARES[count & 63] = SHARES[count - 1 & 63];
  return any === 0 ? ALL_GRASS : all === 0 ? MIXED : ALL_ROCK;
}

/** Sets the span's detail aside as its grass. */
export function keepGrass(count: number): void {
  for (let k = 0; k < count; k = k + 1 | 0) GRASS[k & 63] = DETAIL[k & 63];
}

/** Mixes that into the rock that has taken its place, at every 2^thin of the pixels. */
export function mixInGrass(count: number, thin: number, gapBits: number): void {
  for (let k = 0; k < count; k = k + 1 | 0) {
    const pixel = k << thin,
      from = SHARES[pixel >> gapBits & 63],
      to = SHARES[(pixel >> gapBits) + 1 & 63];
    const share = from + (Math.imul(to - from, pixel << 8 - gapBits & 255) >> 8) | 0;
    DETAIL[k & 63] = GRASS[k & 63] + (Math.imul(DETAIL[k & 63] - GRASS[k & 63], share) >> 8) | 0;
  }
}
