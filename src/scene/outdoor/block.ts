// The walls that make a map a solid block: under its border, and around its voids.
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { MESH_HEIGHT, MESH_I, MESH_J, type MeshWalker, type Visitor } from "../mesh.ts";
import { SIDE_EW, SIDE_NS, WATER_SIDE } from "../tags.ts";
import type { Terrain } from "../../terrain/terrain.ts";

/** Between the top edge in slots 0 and 1 and the bottom edge in slots 2 and 3. */
function quad(pass: DepthPass, tag: number): void {
  pass.tag = tag;
  pass.triangle(1, 0, 2);
  pass.triangle(1, 2, 3);
}

/** Draws the water's four faces, a hair inside the walls of earth, which hide the rest of them. */
export function drawWaterSides(
  { width, height }: Terrain,
  walker: MeshWalker,
  pass: DepthPass,
  base: number,
  water: number,
): void {
  const inset = Math.min(Math.max(width, height) / 10000, 0.25);
  const is = [inset, width - 1 - inset], js = [inset, height - 1 - inset];
  for (let side = 0; side < 4; side++) {
    for (let end = 0; end < 2; end++) {
      const corner = side + end & 3, i = is[corner + 1 >> 1 & 1], j = js[corner >> 1];
      walker.place(end, i, j, water);
      walker.place(2 + end, i, j, base);
    }
    quad(pass, WATER_SIDE);
  }
}

/** Returns a visitor that draws walls of earth down to `base`, or around a void to the `water`. */
export function blockSides(
  { width, height }: Terrain,
  walker: MeshWalker,
  pass: DepthPass,
  base: number,
  water: number,
): Visitor {
  const I = MESH_I, J = MESH_J, H = MESH_HEIGHT, voidFloor = water > base ? water : base;

  /** It faces left of the way from a to b. */
  const wall = (a: number, b: number, floor: number, tag: number): void => {
    walker.place(0, I[a], J[a], Math.max(H[a], floor));
    walker.place(1, I[b], J[b], Math.max(H[b], floor));
    walker.place(2, I[a], J[a], floor);
    walker.place(3, I[b], J[b], floor);
    quad(pass, tag);
  };

  /** The edge from a to b of the triangle whose third vertex is c. */
  const edge = (a: number, b: number, c: number): void => {
    if (Number.isNaN(H[a] + H[b])) return;
    const eastOrWest = I[a] === I[b] && (I[a] === 0 || I[a] === width - 1);
    const border = eastOrWest || (J[a] === J[b] && (J[a] === 0 || J[a] === height - 1));
    if (Number.isNaN(H[c])) {
      if (!border) wall(b, a, voidFloor, SIDE_NS);
    } else if (border) wall(a, b, base, eastOrWest ? SIDE_EW : SIDE_NS);
  };

  return (a: number, b: number, c: number): void => {
    edge(a, b, c);
    edge(b, c, a);
    edge(c, a, b);
  };
}
