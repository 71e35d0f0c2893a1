/** Halving this often finds where a ray is mirrored to a 4000th of the way. */
const HALVINGS = 12;
const NEARLY_FLAT = 4;

/**
 * How far a point's mirror image is displaced by curved water, in shares of the point's drop: from
 * −1, as though mirrored in the water at its foot, to 1, as though in the water under the eye.
 * `eye` and `height` are over the water, in units of that drop.
 *
 *    eye ●╲               ╱● point
 *          ╲   share     ╱      The ray leaves the water at the angle at which it came in, and
 *       ____╲___·___.___╱____   the water at a share of the way tilts in proportion to it.
 */
export function mirrorShift(eye: number, height: number): number {
  // Where the water is nearly flat, a flat mirror's answer needs only two of Newton's steps.
  const flat = eye + height > NEARLY_FLAT;
  let share = flat ? eye / (eye + height) : 0.5;
  for (let step = 0.25, round = flat ? 2 : HALVINGS; round > 0; round--, step /= 2) {
    const rest = 1 - share, miss = eye * rest - height * share + share * rest * (rest - share);
    share += flat ? miss / (eye + height - 1 + 6 * share * rest) : miss > 0 ? step : -step;
  }
  const rest = 1 - share, horizon = Math.sqrt(eye);
  // What could only be mirrored beyond the horizon is put above it, where there is no water.
  return 1 - 2 * rest * rest - (share > horizon ? 2 * (share - horizon) : 0);
}
