import { mix, OPAQUE, pack } from "../../raster/sampling/colour.ts";
import { bilinear, extentOf } from "../../terrain/terrain.ts";
import type { ChunkLookup } from "../chunks/lookup.ts";
import type { PassContext } from "./pass_context.ts";

const INK = pack(44, 28, 16);
/** Every fifth line is bolder. */
const INDEX = 5;

/** Draws smooth-edged contour lines, of one width at any distance, over a run of shaded ground. */
export function drawContours(
  context: PassContext,
  y: number,
  from: number,
  to: number,
  interval: number,
  lookup: ChunkLookup | null = null,
): void {
  const { world, projection, atmosphere, target, pixels } = context;
  const terrain = lookup?.mesh.terrain ?? world.terrain, { zScale } = projection;
  const { heights, width, height } = terrain,
    { dx, dy } = lookup ? extentOf(terrain) : world.extent;
  const halfWidth = Math.max(0.5, projection.usualFocal / 1100);
  for (let x = from; x < to; x++) {
    const w = 1 / target.depth[y * target.pitch + x - target.left];
    const rayX = projection.rayXAt(x),
      rayY = projection.rayYAt(x);
    lookup?.locate(x, w);
    const i = lookup ? lookup.sampleI(lookup.mesh) : projection.pointX(x, w) / dx;
    const j = lookup ? lookup.sampleJ(lookup.mesh) : projection.pointY(x, w) / dy;
    const here = bilinear(heights, width, height, i, j);
    const east = (bilinear(heights, width, height, i + 0.25, j) - here) * 4 / dx;
    const south = (bilinear(heights, width, height, i, j + 0.25) - here) * 4 / dy;

    // How much height one pixel spans, across and down, on the plane that touches the ground here.
    const along = east * rayX + south * rayY, slant = along - projection.rayZ / zScale;
    const perRight = east * projection.stepX + south * projection.stepY;
    const perUp = (east * projection.upX + south * projection.upY) / projection.focalY;
    const across = w * (perRight - along * perRight / slant);
    const down = w *
      (perUp - along * (perUp - projection.upZ / zScale / projection.focalY) / slant);
    const perPixel = Math.sqrt(across * across + down * down) / interval;

    const nearest = Math.round(here / interval), bold = nearest % INDEX === 0;
    const cover = halfWidth * (bold ? 1.6 : 1) + 0.5 -
      Math.abs(here / interval - nearest) / perPixel;
    if (!(cover > 0)) continue;
    // Lines fade out before they crowd into a blot.
    const room = Math.min(1, 0.25 * (bold ? 2 : 1) / (perPixel * halfWidth * 2));
    const clear = 1 - atmosphere.fogAt(w * atmosphere.rayLength[x >> atmosphere.bits]);
    const at = y * context.pitch + x + context.origin;
    pixels[at] = mix(pixels[at], INK, Math.min(cover, 1) * room * room * clear * 190 | 0) | OPAQUE;
  }
}
