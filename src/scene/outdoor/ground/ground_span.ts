// The loops over the pixels of a span of ground.
import { mix } from "../../../raster/sampling/colour.ts";
import type { ColourMap } from "../../../raster/sampling/colour_map.ts";
import { HEADROOM as ROOM } from "./snow_edge.ts";

// The engine folds a constant into code only if it is neither imported nor exported.
const RB = 0x00ff00ff, HALVES = 0x7f7f7f7f, OPAQUE = 0xff000000 | 0, HEADROOM = ROOM;
/** The span in hand. Doubles that cross a call would be boxed; here they aren't. */
const SPAN = new Float64Array(7);
/** The surface's coordinates at the eye, and along the first pixel's ray and its step. */
const EYE_U = 0, EYE_V = 1, RAY_U = 2, RAY_V = 3, STEP_U = 4, STEP_V = 5;
/** The least depth at which the surface's finest level may be read. */
const FINE_DEPTH = 6;
/** The span's looked-up surface colours, and its detail at each pixel. */
const SAMPLES = new Int32Array(64), DETAIL = new Int32Array(64);
/** For each look-up: where its four texels start, and its place among them. */
const PLACES = new Int32Array(64), SHARES = new Int32Array(64);

export const SPAN_PLACE: Float64Array = SPAN;
export const SPAN_FIELDS = { EYE_U, EYE_V, RAY_U, RAY_V, STEP_U, STEP_V, FINE_DEPTH } as const;
export const SPAN_SAMPLES: Int32Array = SAMPLES, SPAN_DETAIL: Int32Array = DETAIL;

/** Reads a few of `samples` look-ups at once, so that their waits for memory overlap. */
function prefetch(texels: Int32Array, samples: number): void {
  const a = PLACES[samples >> 2 & 63], b = PLACES[samples >> 1 & 63];
  const c = PLACES[samples * 3 >> 2 & 63], d = PLACES[samples - 1 & 63];
  // The result is kept, or the compiler would drop the reads.
  SHARES[63] = texels[PLACES[0]] | texels[a] | texels[a + 10 | 0] | texels[b] | texels[b + 10 | 0] |
    texels[c] | texels[c + 10 | 0] | texels[d] | texels[d + 10 | 0];
}

/**
 * Looks up the surface at every `gap`th of `count` pixels and at the last, under `fog` 256ths of
 * `haze`. Alpha fades with the fog, and is then or-ed with `alpha`.
 */
export function fetchSurface(
  surface: ColourMap,
  level: number,
  depth: Float32Array,
  first: number,
  count: number,
  gap: number,
  haze: number,
  fog: number,
  alpha: number,
  into: Int32Array,
  start: number,
): void {
  const { texels } = surface, strip = ((surface.height >> level) + 2) * 9 | 0;
  const origin = surface.offsets[level] | 0, shrink = 1 / (1 << level);
  const lastU = (surface.width >> level << 8) + 255 | 0;
  const lastV = (surface.height >> level << 8) + 255 | 0;
  const eyeU = SPAN[EYE_U] * shrink + 128, eyeV = SPAN[EYE_V] * shrink + 128;
  const rayU = SPAN[RAY_U] * shrink, rayV = SPAN[RAY_V] * shrink;
  const stepU = SPAN[STEP_U] * shrink, stepV = SPAN[STEP_V] * shrink;
  const clear = 256 - fog | 0, last = count - 1 | 0;
  const hazeRb = Math.imul(haze & RB, fog) + 0x00800080 | 0;
  const hazeGreen = Math.imul(haze >> 8 & 255, fog) + 0x80 | 0;
  let samples = 0, far = false;
  for (let k = 0;; k = Math.min(k + gap | 0, last)) {
    const z = depth[first + k | 0], w = 1 / z;
    let u = eyeU + (rayU + stepU * k) * w | 0, v = eyeV + (rayV + stepV * k) * w | 0;
    if ((u | v | lastU - u | lastV - v) < 0) {
      u = Math.max(0, Math.min(u, lastU));
      v = Math.max(0, Math.min(v, lastV));
    }
    if (z < SPAN[FINE_DEPTH]) far = true;
    PLACES[samples & 63] = origin + Math.imul(u >> 11, strip) + Math.imul(v >> 8, 9) + (u >> 8 & 7);
    SHARES[samples & 63] = u & 255 | v << 8;
    samples = samples + 1 | 0;
    if (k === last) break;
  }
  // Between near ends, a span may cross a gap and meet ground whose finest level isn't baked.
  if (level === 0 && far) {
    return fetchSurface(surface, 1, depth, first, count, gap, haze, fog, alpha, into, start);
  }
  if (samples > 4) prefetch(texels, samples);
  for (let k = 0, out = start | 0; k < samples; k = k + 1 | 0) {
    // The fog is in the filter's weights.
    const at = PLACES[k & 63], u = SHARES[k & 63], v = u >> 8;
    const right = Math.imul(u & 255, clear) >> 8, down = Math.imul(v & 255, clear) >> 8;
    const both = Math.imul(right, v & 255) >> 8;
    let texel = texels[at], weight = clear - right - down + both | 0;
    let rb = hazeRb + Math.imul(texel & RB, weight) | 0;
    let ga = hazeGreen + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 1 | 0];
    weight = right - both | 0;
    rb = rb + Math.imul(texel & RB, weight) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 9 | 0];
    weight = down - both | 0;
    rb = rb + Math.imul(texel & RB, weight) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, weight) | 0;
    texel = texels[at + 10 | 0];
    rb = rb + Math.imul(texel & RB, both) | 0;
    ga = ga + Math.imul(texel >> 8 & RB, both) | 0;
    into[out + k | 0] = rb >> 8 & RB | ga & ~RB | alpha;
  }
}

/**
 * The same for every pixel, where texels are about as small as pixels. Places are rounded to half a
 * texel, and filtering is then three means of whole colours.
 */
export function fetchDistant(
  surface: ColourMap,
  level: number,
  depth: Float32Array,
  first: number,
  count: number,
  haze: number,
  fog: number,
  alpha: number,
  into: Int32Array,
  start: number,
): void {
  const { texels } = surface, strip = ((surface.height >> level) + 2) * 9 | 0;
  const origin = surface.offsets[level] | 0, shrink = 1 / (128 << level);
  const lastU = (surface.width >> level << 1) + 1 | 0,
    lastV = (surface.height >> level << 1) + 1 | 0;
  const eyeU = SPAN[EYE_U] * shrink + 1.5, eyeV = SPAN[EYE_V] * shrink + 1.5;
  const stepU = SPAN[STEP_U] * shrink, stepV = SPAN[STEP_V] * shrink;
  const least = level === 0 ? SPAN[FINE_DEPTH] : 0;
  let rayU = SPAN[RAY_U] * shrink, rayV = SPAN[RAY_V] * shrink;
  for (let k = 0; k < count; k = k + 1 | 0, rayU += stepU, rayV += stepV) {
    const z = depth[first + k | 0], w = 1 / z;
    if (z < least) {
      return fetchDistant(surface, 1, depth, first, count, haze, fog, alpha, into, start);
    }
    let u = eyeU + rayU * w | 0, v = eyeV + rayV * w | 0;
    if ((u | v | lastU - u | lastV - v) < 0) {
      u = Math.max(0, Math.min(u, lastU));
      v = Math.max(0, Math.min(v, lastV));
    }
    const at = origin + Math.imul(u >> 4, strip) + Math.imul(v >> 1, 9) + (u >> 1 & 7) | 0;
    const under = at + Math.imul(v & 1, 9) | 0;
    const a = texels[at], b = texels[at + (u & 1) | 0];
    const c = texels[under], d = texels[under + (u & 1) | 0];
    // The first two means round up and the last down.
    const upper = (a | b) - ((a ^ b) >> 1 & HALVES) | 0,
      lower = (c | d) - ((c ^ d) >> 1 & HALVES) | 0;
    into[start + k | 0] = (upper & lower) + ((upper ^ lower) >> 1 & HALVES) | alpha;
  }
  if (fog === 0) return;
  const clear = 256 - fog | 0, hazeRb = Math.imul(haze & RB, fog) + 0x00800080 | 0;
  const hazeGreen = Math.imul(haze >> 8 & 255, fog) + 0x80 | 0;
  for (let at = start | 0, end = start + count | 0; at < end; at = at + 1 | 0) {
    const colour = into[at];
    into[at] = hazeRb + Math.imul(colour & RB, clear) >> 8 & RB |
      hazeGreen + Math.imul(colour >> 8 & RB, clear) & ~RB | alpha;
  }
}

/** Writes `count` samples times their detail, which must not carry a channel past 255. */
function writeUnblended(pixels: Int32Array, start: number, count: number): void {
  for (let k = 0; k < count; k = k + 1 | 0) {
    const colour = SAMPLES[k & 63], green = colour >> 8 & 255;
    const bright = Math.max(colour & 255, green, colour >> 16 & 255);
    const strength = Math.min(colour >>> 24, HEADROOM[bright & 255]);
    const gain = 256 + (Math.imul(DETAIL[k & 63] - 128 | 0, strength) >> 7) | 0;
    pixels[start + k | 0] = Math.imul(colour & RB, gain) >> 8 & RB |
      Math.imul(green, gain) & 0xff00 | OPAQUE;
  }
}

/** Writes `count` pixels that run from sample to sample, 2^gapBits apart, times their detail. */
export function writeDetailed(
  pixels: Int32Array,
  start: number,
  count: number,
  gapBits: number,
): void {
  const end = count | 0, out = start | 0, gap = 1 << gapBits, shift = 8 - gapBits | 0;
  if (gapBits === 0) return writeUnblended(pixels, out, end);
  for (let k = 0, sample = 0; k < end; sample = sample + 1 | 0) {
    const from = SAMPLES[sample & 63], to = SAMPLES[sample + 1 & 63];
    // Detail must not carry a channel past 255. No channel between the two is above this.
    const peak = from | to,
      bright = Math.max(peak & 0xff, peak >> 8 & 0xff, peak >> 16 & 0xff) < 128 ? 127 : Math.max(
        from & 255,
        from >> 8 & 255,
        from >> 16 & 255,
        to & 255,
        to >> 8 & 255,
        to >> 16 & 255,
      );
    const strength = Math.min(from >>> 24, HEADROOM[bright & 255]);
    const neutral = 32768 - (strength << 7) | 0;
    const stepRb = (to & RB) - (from & RB) << shift;
    const stepGreen = (to >> 8 & 255) - (from >> 8 & 255) << shift;
    let rb = (from & RB) << 8 | 0x00800080, green = from & 0xff00 | 0x80;
    for (const stop = Math.min(k + gap | 0, end); k < stop; k = k + 1 | 0) {
      const gain = neutral + Math.imul(DETAIL[k & 63], strength) >> 7;
      pixels[out + k | 0] = Math.imul(rb >> 8 & RB, gain) >> 8 & RB |
        Math.imul(green >> 8, gain) & 0xff00 | OPAQUE;
      rb = rb + stepRb | 0;
      green = green + stepGreen | 0;
    }
  }
}

/** Mixes `share` 256ths of `others`, which has a colour for every 2^halved, into `count` colours. */
export function mixSamples(
  colours: Int32Array,
  start: number,
  count: number,
  others: Int32Array,
  halved: number,
  share: number,
): void {
  const rest = 256 - share | 0;
  for (let k = 0; k < count; k = k + 1 | 0) {
    const own = colours[start + k | 0], a = others[k >> halved], b = others[k + halved >> halved];
    const other = (a | b) - ((a ^ b) >> 1 & HALVES) | 0;
    const rb = Math.imul(own & RB, rest) + Math.imul(other & RB, share) + 0x00800080 | 0;
    const ga = Math.imul(own >> 8 & RB, rest) + Math.imul(other >> 8 & RB, share) + 0x00800080 | 0;
    colours[start + k | 0] = rb >> 8 & RB | ga & ~RB;
  }
}

/** Leaves `share` 256ths of the span's detail. */
export function fadeDetail(count: number, share: number): void {
  for (let k = 0; k < count; k++) DETAIL[k & 63] = 128 + ((DETAIL[k & 63] - 128) * share >> 8);
}

/** Spreads the detail of the even ones among `count` pixels over all of them. */
export function doubleDetail(count: number): void {
  for (let k = count - 1 | 0; k > 0; k = k - 1 | 0) {
    DETAIL[k & 63] = DETAIL[k >> 1 & 63] + DETAIL[k + 1 >> 1 & 63] >> 1;
  }
}

/** Gives the last of `count` pixels a sample to run towards. */
export function repeatLastSample(count: number, gapBits: number): void {
  const last = count + (1 << gapBits) - 2 >> gapBits;
  SAMPLES[last + 1 & 63] = SAMPLES[last & 63];
}

/** Puts samples between those that are 2^finer times too far apart, until there are `count`. */
export function refineSamples(count: number, finer: number): void {
  for (let k = count - 1 | 0; k > 0; k = k - 1 | 0) {
    const from = SAMPLES[k >> finer & 63], to = SAMPLES[(k >> finer) + 1 & 63];
    SAMPLES[k & 63] = mix(from, to, k << 8 - finer & 255);
  }
}

/** Writes `count` pixels that run from sample to sample, 2^gapBits apart. */
export function writeSmooth(
  pixels: Int32Array,
  start: number,
  count: number,
  gapBits: number,
): void {
  repeatLastSample(count, gapBits);
  if (gapBits === 1) return writeDoubled(SAMPLES, pixels, start, count);
  for (let k = 0; k < count; k = k + 1 | 0) {
    const from = SAMPLES[k >> gapBits & 63], to = SAMPLES[(k >> gapBits) + 1 & 63];
    const share = k << 8 - gapBits & 255, rest = 256 - share | 0;
    const rb = Math.imul(from & RB, rest) + Math.imul(to & RB, share) + 0x00800080 | 0;
    const green = Math.imul(from & 0xff00, rest) + Math.imul(to & 0xff00, share) + 0x8000 | 0;
    pixels[start + k | 0] = rb >> 8 & RB | green >> 8 & 0xff00 | OPAQUE;
  }
}

/** Writes `count` pixels from the even ones among them, which are `even`. */
export function writeDoubled(
  even: Int32Array,
  pixels: Int32Array,
  start: number,
  count: number,
): void {
  let at = start | 0, here = even[0];
  for (let k = 1, pairs = count >> 1; k <= pairs; k = k + 1 | 0, at = at + 2 | 0) {
    const next = even[k];
    pixels[at] = here;
    pixels[at + 1 | 0] = (here | next) - ((here ^ next) >> 1 & 0x7f7f7f) | 0;
    here = next;
  }
  if ((count & 1) === 1) pixels[at] = here;
}
