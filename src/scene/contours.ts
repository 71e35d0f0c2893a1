import { mix, OPAQUE, pack } from "./colour.ts";
import type { Shot } from "./shot.ts";
import { bilinear } from "./terrain.ts";

const INK = pack(44, 28, 16);
/** Every fifth line is bolder. */
const INDEX = 5;

/** Draws smooth-edged contour lines, of one width at any distance, over a run of shaded ground. */
export function drawContours(
  shot: Shot,
  y: number,
  from: number,
  to: number,
  interval: number,
): void {
  const { world, lens, air, target, pixels } = shot;
  const { heights, width, height, zScale } = world.terrain, { dx, dy } = world.extent;
  const halfWidth = Math.max(0.5, lens.focalY / 1100);
  for (let x = from; x < to; x++) {
    const w = 1 / target.depth[y * target.pitch + x - target.left];
    const rayX = lens.rayX + lens.stepX * x, rayY = lens.rayY + lens.stepY * x;
    const i = (lens.eyeX + rayX * w) / dx, j = (lens.eyeY + rayY * w) / dy;
    const here = bilinear(heights, width, height, i, j);
    const east = (bilinear(heights, width, height, i + 0.25, j) - here) * 4 / dx;
    const south = (bilinear(heights, width, height, i, j + 0.25) - here) * 4 / dy;

    // How much height one pixel spans, across and down, on the plane that touches the ground here.
    const along = east * rayX + south * rayY, slant = along - lens.rayZ / zScale;
    const perRight = east * lens.stepX + south * lens.stepY;
    const perUp = (east * lens.upX + south * lens.upY) / lens.focalY;
    const across = w * (perRight - along * perRight / slant);
    const down = w * (perUp - along * (perUp - lens.upZ / zScale / lens.focalY) / slant);
    const perPixel = Math.sqrt(across * across + down * down) / interval;

    const nearest = Math.round(here / interval), bold = nearest % INDEX === 0;
    const cover = halfWidth * (bold ? 1.6 : 1) + 0.5 -
      Math.abs(here / interval - nearest) / perPixel;
    if (!(cover > 0)) continue;
    // Lines fade out before they crowd into a blot.
    const room = Math.min(1, 0.25 * (bold ? 2 : 1) / (perPixel * halfWidth * 2));
    const clear = 1 - air.fogAt(w * air.rayLength[x >> air.bits]);
    const at = y * shot.pitch + x + shot.origin;
    pixels[at] = mix(pixels[at], INK, Math.min(cover, 1) * room * room * clear * 190 | 0) | OPAQUE;
  }
}
