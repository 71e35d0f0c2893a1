// The walls that make a map a solid block: one under each edge of the mesh that has no neighbour.
import type { DepthPass } from "../raster/depth_pass.ts";
import { PATCH } from "./detail_tree.ts";
import {
  PATCH_HEIGHT,
  PATCH_I,
  PATCH_J,
  PATCH_VERTICES,
  type PatchWalker,
  ROW,
} from "./patches.ts";
import { SIDE_EW, SIDE_NS, WATER_SIDE } from "./tags.ts";
import type { Terrain } from "./terrain.ts";

/** Returns a visitor that draws a patch's walls down to `base`, and up to `water` if that's higher. */
export function blockSides(
  terrain: Terrain,
  walker: PatchWalker,
  base: number,
  water: number,
): (pass: DepthPass) => void {
  const { width, height, heights } = terrain;
  const I = PATCH_I, J = PATCH_J, H = PATCH_HEIGHT;
  const first = PATCH_VERTICES;

  const quad = (pass: DepthPass, tag: number): void => {
    pass.tag = tag;
    pass.triangle(first + 1, first, first + 2);
    pass.triangle(first + 1, first + 2, first + 3);
  };

  /** The edge from a to b of the triangle whose third vertex is c. */
  const edge = (pass: DepthPass, a: number, b: number, c: number): void => {
    const eastOrWest = I[a] === I[b] && (I[a] === 0 || I[a] === width - 1);
    const border = eastOrWest || (J[a] === J[b] && (J[a] === 0 || J[a] === height - 1));
    if (!border) {
      const i = Math.round(Math.max(0, Math.min(width - 1, I[a] + I[b] - I[c])));
      const j = Math.round(Math.max(0, Math.min(height - 1, J[a] + J[b] - J[c])));
      if (!Number.isNaN(heights[j * width + i])) return;
    }
    walker.place(first, I[a], J[a], H[a]);
    walker.place(first + 1, I[b], J[b], H[b]);
    walker.place(first + 2, I[a], J[a], base);
    walker.place(first + 3, I[b], J[b], base);
    quad(pass, eastOrWest ? SIDE_EW : SIDE_NS);

    if (!border || !(H[a] < water || H[b] < water)) return;
    // The water's face ends where the ground rises through it.
    const crossing = (water - H[a]) / (H[b] - H[a]);
    for (let end = 0; end < 2; end++) {
      const share = H[end === 0 ? a : b] > water ? crossing : end;
      const i = I[a] + (I[b] - I[a]) * share, j = J[a] + (J[b] - J[a]) * share;
      walker.place(first + end, i, j, water);
      walker.place(first + 2 + end, i, j, Math.min(water, H[end === 0 ? a : b]));
    }
    quad(pass, WATER_SIDE);
  };

  const triangle = (pass: DepthPass, a: number, b: number, c: number): void => {
    const area = (I[b] - I[a]) * (J[c] - J[a]) - (I[c] - I[a]) * (J[b] - J[a]);
    if (area === 0 || Number.isNaN(H[a] + H[b] + H[c])) return;
    edge(pass, a, b, c);
    edge(pass, b, c, a);
    edge(pass, c, a, b);
  };

  return (pass: DepthPass): void => {
    for (let row = 0; row < PATCH * ROW; row += ROW) {
      for (let at = row; at < row + PATCH; at++) {
        triangle(pass, at, at + 1, at + ROW);
        triangle(pass, at + 1, at + ROW + 1, at + ROW);
      }
    }
  };
}
