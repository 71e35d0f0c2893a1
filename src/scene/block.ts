// The walls that make a map a solid block: under its border, and around its voids.
import type { DepthPass } from "../raster/depth_pass.ts";
import { MESH_HEIGHT, MESH_I, MESH_J, type MeshWalker, type Visitor } from "./mesh.ts";
import { SIDE_EW, SIDE_NS, WATER_SIDE } from "./tags.ts";
import type { Terrain } from "./terrain.ts";

/** Returns a visitor that draws walls down to `base`, and up to `water` where that is higher. */
export function blockSides(
  { width, height }: Terrain,
  walker: MeshWalker,
  pass: DepthPass,
  base: number,
  water: number,
): Visitor {
  const I = MESH_I, J = MESH_J, H = MESH_HEIGHT;

  /** Between the top edge in slots 0 and 1 and the bottom edge in slots 2 and 3. */
  const quad = (tag: number): void => {
    pass.tag = tag;
    pass.triangle(1, 0, 2);
    pass.triangle(1, 2, 3);
  };

  /** It faces left of the way from a to b. */
  const wall = (a: number, b: number, tag: number): void => {
    walker.place(0, I[a], J[a], H[a]);
    walker.place(1, I[b], J[b], H[b]);
    walker.place(2, I[a], J[a], base);
    walker.place(3, I[b], J[b], base);
    quad(tag);
  };

  /** The water's face ends where the ground rises through it. */
  const waterFace = (a: number, b: number): void => {
    const crossing = (water - H[a]) / (H[b] - H[a]);
    for (let end = 0; end < 2; end++) {
      const ground = H[end === 0 ? a : b], share = ground > water ? crossing : end;
      const i = I[a] + (I[b] - I[a]) * share, j = J[a] + (J[b] - J[a]) * share;
      walker.place(end, i, j, water);
      walker.place(2 + end, i, j, Math.min(water, ground));
    }
    quad(WATER_SIDE);
  };

  /** The edge from a to b of the triangle whose third vertex is c. */
  const edge = (a: number, b: number, c: number): void => {
    if (Number.isNaN(H[a] + H[b])) return;
    const eastOrWest = I[a] === I[b] && (I[a] === 0 || I[a] === width - 1);
    const border = eastOrWest || (J[a] === J[b] && (J[a] === 0 || J[a] === height - 1));
    if (Number.isNaN(H[c])) {
      if (!border) wall(b, a, SIDE_NS);
    } else if (border) {
      wall(a, b, eastOrWest ? SIDE_EW : SIDE_NS);
      if (H[a] < water || H[b] < water) waterFace(a, b);
    }
  };

  return (a: number, b: number, c: number): void => {
    edge(a, b, c);
    edge(b, c, a);
    edge(c, a, b);
  };
}
