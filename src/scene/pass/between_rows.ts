// In a large picture, what changes slowly down the screen is shaded only in the even rows.
import type { PassContext } from "./pass_context.ts";

/** The rows of samples from which a picture is worth sparing, is tall, and is very tall. */
const SPARED = 480, TALL = 700, VERY_TALL = 1000;
/** Columns start at multiples of this many samples. */
const SPAN = 32;
export const CALM_SPAN: number = SPAN;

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

/** Makes pixels `from ≤ x < to` of a row the mean of those above and below. */
export function fillBetween(context: PassContext, y: number, from: number, to: number): void {
  const { pixels } = context, pitch = context.pitch | 0, row = y * pitch + context.origin;
  for (let at = row + from | 0, end = row + to | 0; at < end; at = at + 1 | 0) {
    const above = pixels[at - pitch | 0], below = pixels[at + pitch | 0];
    pixels[at] = (above | below) - ((above ^ below) >> 1 & 0x7f7f7f7f) | 0;
  }
}

/**
 * Does the same for the `SPAN` pixels from x, if the three rows have the same tags there and no
 * channel differs by more than 8 between above and below: 16 in a tall picture, and 32 in a very
 * tall one. If not, they must still be shaded. Pixels that have a bit in `veiled` may differ more.
 */
export function fillIfCalm(
  context: PassContext,
  y: number,
  x: number,
  veiled: number = 0,
): boolean {
  const { pixels, target } = context, pitch = context.pitch | 0;
  const start = y * pitch + context.origin + x | 0, end = start + SPAN | 0;
  // Halved, with these added, a calm channel's difference leaves only its top bit under the mask.
  const most = target.bottom >= VERY_TALL ? 16 : target.bottom >= TALL ? 8 : 4;
  const bias = Math.imul(128 + most, 0x010101), mask = Math.imul(256 - 2 * most, 0x010101);
  for (let at = start; at < end; at = at + 1 | 0) {
    const above = pixels[at - pitch | 0], below = pixels[at + pitch | 0];
    const halfAbove = above >> 1 & 0x7f7f7f, halfBelow = below >> 1 & 0x7f7f7f;
    const calm = ((halfAbove - halfBelow + bias | 0) & mask) === 0x808080;
    if (!calm && (veiled >> at - start & 1) === 0) return false;
    pixels[at] = halfAbove + halfBelow + (above & 0xff010101) | 0;
  }
  const words = target.stencilWords, gap = target.pitch >> 2;
  const first = y * target.pitch + x - target.left >> 2;
  for (let at = first; at < first + SPAN / 4; at++) {
    if (words[at - gap] !== words[at] || words[at + gap] !== words[at]) return false;
  }
  return true;
}
