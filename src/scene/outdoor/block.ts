// The walls that make a map a solid block: under its border, and around its voids.
import type { CellArea } from "../../core/grid.ts";
import { lerp } from "../../math/scalar.ts";
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { MESH_HEIGHT, MESH_I, MESH_J, type MeshWalker, type Visitor } from "../mesh.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { SIDE_EW, SIDE_NS, WATER_SIDE } from "../tags.ts";

/** Between the top edge in slots 0 and 1 and the bottom edge in slots 2 and 3. */
export function quad(pass: DepthPass, tag: number): void {
  pass.tag = tag;
  pass.triangle(1, 0, 2);
  pass.triangle(1, 2, 3);
}

/** On curved water, a face is drawn in this many parts. */
const CURVED_PARTS = 32;

/** Draws the water's four faces, a hair inside the walls of earth, which hide the rest of them. */
export function drawWaterSides(
  { world: { terrain, extent, edges }, projection }: PassContext,
  pass: DepthPass,
  water: number,
): void {
  const cells = Math.max(edges.east - edges.west, edges.south - edges.north);
  const inset = Math.min(cells / 10000, 0.25 * terrain.stride);
  const cols = [edges.west + inset, edges.east - inset],
    rows = [edges.north + inset, edges.south - inset];
  const parts = projection.curvature > 0 ? CURVED_PARTS : 1;
  const place = (slot: number, col: number, row: number, height: number): void => {
    const { x, y, w } = projection.project(col, row, height);
    pass.vertex(slot, x * w, y * w, w, 1);
  };
  for (let side = 0; side < 4; side++) {
    const next = side + 1 & 3;
    for (let part = 0; part < parts; part++) {
      for (let end = 0; end < 2; end++) {
        const col = lerp(cols[side + 1 >> 1 & 1], cols[next + 1 >> 1 & 1], (part + end) / parts);
        const row = lerp(rows[side >> 1], rows[next >> 1], (part + end) / parts);
        place(end, col, row, water);
        place(2 + end, col, row, extent.base);
      }
      quad(pass, WATER_SIDE);
    }
  }
}

/** Returns a visitor that draws walls of earth down to `base`, or around a void to the `water`. Without a `border`, in samples, only voids get them. */
export function blockSides(
  border: CellArea | null,
  walker: MeshWalker,
  pass: DepthPass,
  base: number,
  water: number,
): Visitor {
  const I = MESH_I, J = MESH_J, H = MESH_HEIGHT, voidFloor = water > base ? water : base;
  const { west = NaN, east = NaN, north = NaN, south = NaN } = border ?? {};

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
    const eastOrWest = I[a] === I[b] && (I[a] === west || I[a] === east);
    const outer = eastOrWest || (J[a] === J[b] && (J[a] === north || J[a] === south));
    if (Number.isNaN(H[c])) {
      if (!outer) wall(b, a, voidFloor, SIDE_NS);
    } else if (outer) wall(a, b, base, eastOrWest ? SIDE_EW : SIDE_NS);
  };

  return (a: number, b: number, c: number): void => {
    edge(a, b, c);
    edge(b, c, a);
    edge(c, a, b);
  };
}
