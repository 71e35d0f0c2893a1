// The mirror image has every other column of the picture, and in a tall one every other row too.
import { isTall } from "../pass/between_rows.ts";
import { type PassContext, resetMirror } from "../pass/pass_context.ts";
import { MASKED, SKY } from "../tags.ts";

/** Nothing is nearer, so the depth test and the test for hidden blocks also do a stencil test's job. */
const NEAREST = 1e30;

/** Row y of the picture shows the mean of rows `y >> bits` and `y + bits >> bits` of the mirror. */
export function mirrorRowBits(main: PassContext): number {
  return isTall(main) ? 1 : 0;
}

/**
 * Aims the mirror image at water whose z is `level`, and empties it behind runs of water given as
 * row, start and end, from the top down. Its other pixels are `MASKED`.
 */
export function openMirror(
  main: PassContext,
  mirror: PassContext,
  level: number,
  runs: readonly number[],
): void {
  const { projection, target } = mirror, bits = mirrorRowBits(main);
  projection.reflect(main.projection, level, bits);
  let left = main.target.right, right = 0;
  for (let at = 0; at < runs.length; at += 3) {
    left = Math.min(left, runs[at + 1] >> 1);
    right = Math.max(right, runs[at + 2] + 1 >> 1);
  }
  const top = runs[0] >> bits, bottom = (runs[runs.length - 3] + bits >> bits) + 1;
  resetMirror(mirror, left, right, top, bottom);
  const { depth, stencil, pitch } = target;
  depth.fill(NEAREST, top * pitch, bottom * pitch);
  stencil.fill(MASKED, top * pitch, bottom * pitch);
  for (let at = 0; at < runs.length; at += 3) {
    for (let y = runs[at] >> bits; y <= runs[at] + bits >> bits; y++) {
      const row = y * pitch - left;
      const from = row + (runs[at + 1] >> 1), to = row + (runs[at + 2] + 1 >> 1);
      depth.fill(0, from, to);
      stencil.fill(SKY, from, to);
    }
  }
}
