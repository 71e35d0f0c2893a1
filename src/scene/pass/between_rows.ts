// In a large picture, what changes slowly down the screen is shaded only in the even rows.
import type { PassContext } from "./pass_context.ts";

/** The rows of samples from which a picture is worth sparing, is tall, and is very tall. */
const SPARED = 480, TALL = 700, VERY_TALL = 1000;
/** Columns start at multiples of this many samples. */
const SPAN = 32;
export const CALM_SPAN: number = SPAN;
/** A bit for each pixel of a span. */
const ALL = -1;
export const WHOLE_SPAN: number = ALL;
/** An edge is followed where it moves up to this many pixels sideways from row to row. */
const MOST_LEAN = 2;
/** A span with more pixels than this that aren't calm is too busy to be worth searching. */
const MOST_MISSES = 3;

export function isTall({ target }: PassContext): boolean {
  return target.bottom >= TALL;
}

export function isSpared({ target }: PassContext): boolean {
  return target.bottom >= SPARED;
}

/** Whether the ground shows a picture or a result, in which a line may be a single pixel thin. */
export function isMarked({ world, lighting: { look } }: PassContext): boolean {
  return world.drape !== null || world.texture !== null || world.viewshed !== null ||
    look.slopeClasses !== null;
}

/** Whether no channel of two halved colours differs by more than `most`, which is a power of two. */
function isCalm(halfAbove: number, halfBelow: number, most: number): boolean {
  // With this added, such a difference leaves only its top bit under the mask.
  const biased = halfAbove - halfBelow + Math.imul(128 + most, 0x010101) | 0;
  return (biased & Math.imul(256 - 2 * most, 0x010101)) === 0x808080;
}

/** Makes pixels the mean of those above and below, and returns the first where the two are unlike. */
function fillWhileCalm(
  pixels: Int32Array,
  from: number,
  end: number,
  pitch: number,
  most: number,
): number {
  for (let at = from; at < end; at = at + 1 | 0) {
    const above = pixels[at - pitch | 0], below = pixels[at + pitch | 0];
    const halfAbove = above >> 1 & 0x7f7f7f, halfBelow = below >> 1 & 0x7f7f7f;
    pixels[at] = halfAbove + halfBelow + (above & 0xff010101) | 0;
    if (!isCalm(halfAbove, halfBelow, most)) return at;
  }
  return end;
}

/** Makes a pixel the mean of two that are alike on a slanted line through it, if there are any. */
function fillAlongEdge(
  pixels: Int32Array,
  at: number,
  pitch: number,
  reach: number,
  most: number,
): boolean {
  for (let lean = 1; lean <= reach; lean = lean > 0 ? -lean : 1 - lean) {
    const above = pixels[at - pitch + lean | 0], below = pixels[at + pitch - lean | 0];
    const halfAbove = above >> 1 & 0x7f7f7f, halfBelow = below >> 1 & 0x7f7f7f;
    // What isn't opaque is a backdrop, or a lake that has yet to be shaded.
    if (!isCalm(halfAbove, halfBelow, most) || (above & below) >> 24 !== -1) continue;
    pixels[at] = halfAbove + halfBelow + (above & 0xff010101) | 0;
    return true;
  }
  return false;
}

/**
 * Makes those of the `SPAN` pixels from x that are calm the mean of those above and below, and
 * returns a bit for each of the rest. A pixel is calm if the three rows have the same tags there
 * and no channel differs by more than 8 between above and below: 16 in a tall picture, and 32 in a
 * very tall one, where they may also lie on a slant. Pixels with a bit in `veiled` may differ more.
 */
export function fillCalm(context: PassContext, y: number, x: number, veiled: number = 0): number {
  const { pixels, target } = context, pitch = context.pitch | 0;
  const start = y * pitch + context.origin + x | 0, end = start + SPAN | 0;
  const most = target.bottom >= VERY_TALL ? 16 : target.bottom >= TALL ? 8 : 4;
  // What is veiled may not have been shaded.
  const singly = target.bottom >= VERY_TALL && veiled === 0;
  let rest = 0, misses = 0;
  for (let at = start; (at = fillWhileCalm(pixels, at, end, pitch, most)) < end; at = at + 1 | 0) {
    if ((veiled >> at - start & 1) !== 0) continue;
    if (!singly) return ALL;
    // Pixels beyond the span may be another thread's.
    const reach = Math.min(MOST_LEAN, at - start, end - 1 - at);
    if (fillAlongEdge(pixels, at, pitch, reach, most)) continue;
    if (++misses > MOST_MISSES) return ALL;
    rest |= 1 << at - start;
  }
  const words = target.stencilWords, gap = target.pitch >> 2;
  const first = y * target.pitch + x - target.left >> 2;
  for (let word = 0, at = first; word < SPAN / 4; word++, at++) {
    if (words[at - gap] !== words[at] || words[at + gap] !== words[at]) rest |= 15 << 4 * word;
  }
  return singly || rest === 0 ? rest : ALL;
}
