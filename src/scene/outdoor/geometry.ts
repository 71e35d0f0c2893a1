// The passes that decide what each pixel shows. They write depth and stencil, and no colour.
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { withShoreline } from "../../terrain/lod/shoreline.ts";
import { bilinear } from "../../terrain/terrain.ts";
import { MeshWalker, type Walk } from "../mesh.ts";
import type { PassContext } from "../pass_context.ts";
import { GROUND, SKY, WATER } from "../tags.ts";
import { blockSides, drawWaterSides } from "./block.ts";

/** A mirror image may be this many times coarser. */
const MIRROR_COARSENESS = 2;

/** The water level as heights are stored, so that ground exactly at it compares equal; or NaN. */
export function waterLevel({ view }: PassContext): number {
  return Math.fround(view.water ?? NaN);
}

/** The least w that is drawn. */
export function nearPlane({ world }: PassContext): number {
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

/** How to walk the terrain for a picture whose finished pixels are each `samples` across. */
export function terrainWalk(context: PassContext, samples: number): Walk {
  const { world, projection, view } = context;
  const level = waterLevel(context);
  const error = world.options.detail * samples *
    (projection.mirrored ? MIRROR_COARSENESS : 1);
  // The water hides whatever is beyond it, so that isn't drawn; a block's is seen from outside too.
  let side = projection.mirrored || projection.eyeZ >= level * world.terrain.zScale ? 1 : -1;
  if (view.water === null || (view.block && side < 0)) side = 0;
  return {
    tree: withShoreline(world.terrain, world.tree, level),
    heights: world.terrain.heights,
    reach: projection.focalY / error,
    level,
    side,
    // Or sky would leak between the shore and its coarser mirror image.
    overlap: projection.mirrored ? (error + 1) / projection.focalY / world.terrain.zScale : 0,
    skirt: null,
    roof: world.terrain.cave?.ceiling ?? null,
  };
}

export function drawTerrain(context: PassContext, pass: DepthPass, samples: number): void {
  const { world, projection, view } = context;
  const walker = new MeshWalker(world.terrain, pass), walk = terrainWalk(context, samples);
  pass.near = nearPlane(context);
  pass.facing = projection.mirrored ? -1 : view.block || overGround(context) ? 1 : 0;
  if (view.block && !view.wireframe && !projection.mirrored) {
    const { base } = world.extent;
    const sides = blockSides(world.terrain, walker, pass, base, walk.level);
    walker.walk(projection, { ...walk, side: 0, skirt: base }, sides);
    if (walk.level > base) drawWaterSides(world.terrain, walker, pass, base, walk.level);
  }
  pass.tag = GROUND;
  walker.walk(
    projection,
    walk,
    view.wireframe ? (a, b, c) => pass.outline(a, b, c, samples) : null,
  );
}

/**
 * Tags as water each empty pixel left of column `right` whose ray meets the plane. Returns the runs
 * of them from the top down: a row, a first column and the one after the last.
 */
export function drawWater(context: PassContext, right: number): number[] {
  const { world, projection, view, target } = context, { stencil } = target;
  const drop = waterLevel(context) * world.terrain.zScale - projection.eyeZ;
  const runs: number[] = [];
  for (let y = target.top; y < target.bottom; y++) {
    projection.chooseRow(y);
    if (drop > 0 ? view.block || projection.rayZ <= 0 : !(projection.rayZ < 0)) continue;
    const w = drop / projection.rayZ;
    let from = target.left, to = right;
    if (view.block) {
      // A hair over the edge, to meet the sides.
      const margin = 0.02 * w / projection.focalY;
      for (let axis = 0; axis < 2; axis++) {
        const start = axis ? projection.pointY(0, w) : projection.pointX(0, w);
        const step = (axis ? projection.stepY : projection.stepX) * w;
        const size = axis ? world.extent.sizeY : world.extent.sizeX;
        const a = (-margin - start) / step, b = (size + margin - start) / step;
        from = Math.max(from, Math.ceil(Math.min(a, b)));
        to = Math.min(to, Math.ceil(Math.max(a, b)));
      }
      if (!(from < to)) continue;
    }
    const row = y * target.pitch - target.left, end = row + (to | 0);
    for (let at = row + (from | 0), next = 0; at < end; at = next) {
      next = target.runEnd(at, end);
      if (stencil[at] !== SKY) continue;
      stencil.fill(WATER, at, next);
      runs.push(y, at - row, next - row);
    }
  }
  return runs;
}

/** Writes the plane's depth under runs of water. Shading doesn't need it, so most frames go without. */
export function fillWaterDepth(context: PassContext, runs: readonly number[]): void {
  const { projection, target } = context,
    drop = waterLevel(context) * context.world.terrain.zScale - projection.eyeZ;
  for (let at = 0; at < runs.length; at += 3) {
    const row = runs[at] * target.pitch - target.left;
    projection.chooseRow(runs[at]);
    target.depth.fill(projection.rayZ / drop, row + runs[at + 1], row + runs[at + 2]);
  }
}
