// Rock fills the whole picture, so in a large one the odd rows are made from the even ones beside them.
import { mean } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass/pass_context.ts";

/** Depth that bends by more than this share between three rows is an outline. */
const OUTLINE = 0.02;
/** Outlines are looked for at every so many pixels, as many as a word of the stencil holds. */
const GROUP = 4;

/** Makes pixels `from ≤ x < to` of a row the mean of those above and below. */
function fillBetween(context: PassContext, y: number, from: number, to: number): void {
  const { pixels } = context, pitch = context.pitch | 0, row = y * pitch + context.origin;
  for (let at = row + from | 0, end = row + to | 0; at < end; at = at + 1 | 0) {
    pixels[at] = mean(pixels[at - pitch | 0], pixels[at + pitch | 0]);
  }
}

/** The start of the first group from x on that may hold an outline; `to` or more if none does. */
function nextOutline({ target }: PassContext, y: number, x: number, to: number): number {
  const { depth, stencilWords } = target, pitch = target.pitch | 0, gap = pitch >> 2;
  const row = y * pitch - target.left | 0, end = row + to | 0;
  let at = row + x | 0;
  for (; at < end; at = at + GROUP | 0) {
    const word = at >> 2, tags = stencilWords[word], here = depth[at + 1 | 0];
    if (stencilWords[word - gap | 0] !== tags || stencilWords[word + gap | 0] !== tags) break;
    const bend = depth[at + 1 - pitch | 0] + depth[at + 1 + pitch | 0] - 2 * here;
    if (Math.abs(bend) > OUTLINE * here) break;
  }
  return at - row;
}

/**
 * Gives a pixel on an outline the colour above or below it, whichever lies on its own surface.
 * Returns false if neither does.
 */
function mendOutline(context: PassContext, y: number, x: number): boolean {
  const { pixels, target: { depth, stencil, pitch, left } } = context;
  const at = y * pitch - left + x, here = depth[at], slack = OUTLINE * here;
  const up = depth[at - pitch] - here, down = depth[at + pitch] - here;
  const above = stencil[at - pitch] === stencil[at], below = stencil[at + pitch] === stencil[at];
  if (above && below && Math.abs(up + down) <= slack) return true;
  const side = above && Math.abs(up) <= slack ? -1 : below && Math.abs(down) <= slack ? 1 : 0;
  const out = y * context.pitch + context.origin + x;
  pixels[out] = pixels[out + side * context.pitch];
  return side !== 0;
}

/** Fills row y up to column `right`, and has `shade` shade the pixels that no neighbour explains. */
export function fillOddRow(
  context: PassContext,
  y: number,
  right: number,
  shade: (y: number, from: number, to: number) => void,
): void {
  fillBetween(context, y, context.target.left, right);
  for (let x = context.target.left; (x = nextOutline(context, y, x, right)) < right; x += GROUP) {
    let first = right, last = -1;
    for (let column = x; column < Math.min(x + GROUP, right); column++) {
      if (!mendOutline(context, y, column)) first = Math.min(first, last = column);
    }
    if (first <= last) shade(y, first, last + 1);
  }
}
