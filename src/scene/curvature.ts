// The ground and the water fall away from the eye by curvature × distance².
import type { View } from "./view.ts";
import type { World } from "./world.ts";

const EARTH_REFRACTION = 0.13;
/** Halving this often finds where a ray is mirrored to a 4000th of the way. */
const HALVINGS = 12;

/** (1 − k) / 2R. A cave is flat, and so is the little that can be seen under water. */
export function curvatureOf({ cave, cover, radius }: World, view: View): number {
  const submerged = view.water !== null && view.camera.alt <= Math.fround(view.water);
  if (view.curvature !== "on" || cave || submerged) return 0;
  return (1 - (view.refraction ?? (cover.body === "earth" ? EARTH_REFRACTION : 0))) / (2 * radius);
}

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
  let share = 0.5;
  for (let step = 0.25, round = 0; round < HALVINGS; round++, step /= 2) {
    const rest = 1 - share;
    share += eye * rest - height * share + share * rest * (rest - share) > 0 ? step : -step;
  }
  const rest = 1 - share, horizon = Math.sqrt(eye);
  // What could only be mirrored beyond the horizon is put above it, where there is no water.
  return 1 - 2 * rest * rest - (share > horizon ? 2 * (share - horizon) : 0);
}
