// The passes that decide what each pixel shows. They write depth and stencil, and no colour.
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { withShoreline } from "../../terrain/lod/shoreline.ts";
import { bilinear } from "../../terrain/terrain.ts";
import { MeshWalker, type Walk } from "../mesh.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { GROUND } from "../tags.ts";
import { blockSides, drawWaterSides } from "./block.ts";
import { drawChunks, overChunks, type UsualWalk } from "./chunk_geometry.ts";
import { waterLevel } from "./water_surface.ts";

/** A mirror image may be this many times coarser, and more from orbit, where it is faint. */
const MIRROR_COARSENESS = 2, FAINT_COARSENESS = 4;

/** The least w that is drawn. */
export function nearPlane({ world }: PassContext): number {
  if (world.chunks) return Math.min(world.terrain.cellX, world.terrain.cellY) / 10000;
  return Math.min(world.extent.dx, world.extent.dy) / 10000;
}

/** Whether the eye is over the map and above its ground, where no underside can be seen. */
function overGround({ world, projection }: PassContext): boolean {
  const { heights, width, height, zScale } = world.terrain, { dx, dy } = world.extent;
  const i = projection.eyeX / dx, j = projection.eyeY / dy;
  if (projection.eyeZ > world.terrain.max * zScale) {
    return i >= 0 && j >= 0 && i < width && j < height;
  }
  if (!(i >= 0 && j >= 0 && i <= width - 1 && j <= height - 1)) return false;
  return projection.eyeZ > bilinear(heights, width, height, i, j) * zScale;
}

/** How to walk any ground for a picture whose finished pixels are each `samples` high. */
function usualWalk(context: PassContext, samples: number): UsualWalk {
  const { world, projection, view } = context;
  const level = waterLevel(context);
  const error = world.options.detail * samples *
    (!projection.mirrored ? 1 : view.block ? FAINT_COARSENESS : MIRROR_COARSENESS);
  // The water hides whatever is beyond it, so that isn't drawn; a block's is seen from outside too.
  let side = projection.mirrored || projection.eyeZ >= level * world.terrain.zScale ? 1 : -1;
  if (view.water === null || (view.block && side < 0)) side = 0;
  return {
    reach: projection.focalY / error,
    level,
    side,
    // Or sky would leak between the shore and its coarser mirror image.
    overlap: projection.mirrored ? (error + 1) / projection.focalY / world.terrain.zScale : 0,
    skirt: null,
    roof: world.terrain.cave?.ceiling ?? null,
  };
}

/** How to walk a map that is one grid. */
export function terrainWalk(context: PassContext, samples: number): Walk {
  const { terrain, tree } = context.world, usual = usualWalk(context, samples);
  // The picture decides where the shore is. In the mirror it is only the foot of a bank.
  const exact = context.projection.mirrored ? tree : withShoreline(terrain, tree, usual.level);
  return { ...usual, tree: exact, heights: terrain.heights };
}

function drawGrid(context: PassContext, pass: DepthPass, samples: number, walled: boolean): void {
  const { world: { terrain, extent: { base } }, projection, view } = context;
  const walker = new MeshWalker(terrain, pass), walk = terrainWalk(context, samples);
  if (walled) {
    const border = { west: 0, east: terrain.width - 1, north: 0, south: terrain.height - 1 };
    const sides = blockSides(border, walker, pass, base, walk.level);
    walker.walk(projection, { ...walk, side: 0, skirt: base }, sides);
  }
  pass.tag = GROUND;
  walker.walk(
    projection,
    walk,
    view.wireframe ? (a, b, c) => pass.outline(a, b, c, Math.ceil(samples)) : null,
  );
}

export function drawTerrain(context: PassContext, pass: DepthPass, samples: number): void {
  const { world, projection, view, chunks } = context, level = waterLevel(context);
  const walled = view.block && !view.wireframe && !projection.mirrored;
  const above = view.block || (chunks ? overChunks(context, chunks) : overGround(context));
  pass.near = nearPlane(context);
  pass.facing = projection.mirrored ? -1 : above ? 1 : 0;
  if (chunks) {
    drawChunks(context, chunks, pass, usualWalk(context, samples), Math.ceil(samples), walled);
  } else drawGrid(context, pass, samples, walled);
  if (walled && level > world.extent.base) {
    drawWaterSides(context, pass, level);
  }
}
