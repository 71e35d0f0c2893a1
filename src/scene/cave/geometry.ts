// The passes that decide what each pixel of a cave shows. They write depth and stencil, and no colour.
import { length } from "../../math/scalar.ts";
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { EAST, LEVEL, NORTH, POOL_FIELDS, SOUTH, WEST } from "../../terrain/pools.ts";
import { MESH_HEIGHT, MESH_SLOTS, MeshWalker } from "../mesh.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { DULL_POOL, GROUND, ROOF, SIDE_EW, SIDE_NS, SKY, WATER } from "../tags.ts";
import { nearPlane, terrainWalk } from "../outdoor/geometry.ts";

/** The rows `top ≤ y < bottom` that a pool may cover, and whether it is within the view's sides. */
const POOL_ON_SCREEN = { top: 0, bottom: 0, inView: false };

/**
 * Draws floor and roof together, so that they hide the passages behind them. A mirror image
 * gets only what is above `level`.
 */
export function drawRock(
  context: PassContext,
  pass: DepthPass,
  samples: number,
  level: number,
): void {
  const { world: { terrain }, projection, view } = context, roof = MESH_SLOTS, H = MESH_HEIGHT;
  const drawFace = (tag: number, a: number, b: number, c: number): void => {
    pass.tag = tag;
    if (view.wireframe) pass.outline(a, b, c, samples);
    else pass.triangle(a, b, c);
  };
  pass.near = nearPlane(context);
  pass.facing = projection.mirrored ? -1 : 1;
  // Most of a mirrored cave is far from the water that shows it, and dim.
  const coarseness = projection.mirrored && projection.large ? 2 * samples : samples;
  const walk = { ...terrainWalk(context, coarseness), level, side: projection.mirrored ? 1 : 0 };
  new MeshWalker(terrain, pass).walk(projection, walk, (a, b, c) => {
    // Solid rock can't be seen into.
    if (H[a] >= H[roof + a] && H[b] >= H[roof + b] && H[c] >= H[roof + c]) return;
    drawFace(GROUND, a, b, c);
    drawFace(ROOF, roof + a, roof + c, roof + b);
  });
}

/** A ray that meets neither floor nor roof ends on the wall where it leaves the map. */
export function drawWalls(context: PassContext): void {
  const { world, projection, target } = context;
  const { depth, stencil } = target, { sizeX, sizeY } = world.extent;
  const { eyeX, eyeY, eyeZ } = projection, { low, high } = world.cave!;
  const inside = eyeX >= 0 && eyeY >= 0 && eyeX <= sizeX && eyeY <= sizeY && eyeZ >= low &&
    eyeZ <= high;
  // From outside, the cave is a cutaway with no walls. A mirror's eye is outside only in height.
  if (!inside && !projection.mirrored) return;
  const nearest = nearPlane(context);
  for (let y = target.top; y < target.bottom; y++) {
    projection.chooseRow(y);
    const row = y * target.pitch - target.left, end = row + target.right;
    for (let at = row + target.left, next = 0; at < end; at = next) {
      next = target.runEnd(at, end);
      if (stencil[at] !== SKY) continue;
      for (; at < next; at++) {
        const rayX = projection.rayXAt(at - row),
          rayY = projection.rayYAt(at - row);
        const alongX = rayX === 0 ? Infinity : ((rayX > 0 ? sizeX : 0) - eyeX) / rayX;
        const alongY = rayY === 0 ? Infinity : ((rayY > 0 ? sizeY : 0) - eyeY) / rayY;
        const w = Math.min(alongX, alongY);
        if (w === Infinity) continue;
        depth[at] = 1 / Math.max(w, nearest);
        stencil[at] = alongX < alongY ? SIDE_EW : SIDE_NS;
      }
    }
  }
}

/** Sets `POOL_ON_SCREEN` from the corners of a pool's bounds. It doesn't depend on the column. */
function locatePool({ world, projection }: PassContext, list: Float32Array, pool: number): void {
  const dz = list[pool + LEVEL] * world.terrain.zScale - projection.eyeZ;
  let top = Infinity, bottom = -Infinity, sides = 7;
  for (let corner = 0; corner < 4; corner++) {
    const dx = list[pool + (corner & 1 ? EAST : WEST)] - projection.eyeX;
    const dy = list[pool + (corner & 2 ? SOUTH : NORTH)] - projection.eyeY;
    const w = dx * projection.forwardX + dy * projection.forwardY + dz * projection.forwardZ;
    const x = (dx * projection.rightX + dy * projection.rightY) * projection.focalX,
      edge = projection.centreX * w;
    const y = projection.centreY -
      (dx * projection.upX + dy * projection.upY + dz * projection.upZ) * projection.focalY / w;
    sides &= (w > 0 ? 0 : 1) | (x < edge ? 0 : 2) | (x > -edge ? 0 : 4);
    top = w > 0 ? Math.min(top, y - 1) : -Infinity;
    bottom = w > 0 ? Math.max(bottom, y + 1) : Infinity;
  }
  POOL_ON_SCREEN.top = Math.max(0, Math.min(Math.floor(top), 2 * projection.centreY)) | 0;
  POOL_ON_SCREEN.bottom = Math.max(0, Math.min(Math.ceil(bottom), 2 * projection.centreY)) | 0;
  POOL_ON_SCREEN.inView = sides === 0 && POOL_ON_SCREEN.top < POOL_ON_SCREEN.bottom;
}

/** The level of the nearest pool below the eye and in the field of view, or NaN. */
export function nearestPoolLevel(context: PassContext): number {
  const { projection, world } = context, list = world.cave!.pools;
  let level = NaN, least = Infinity;
  for (let pool = 0; pool < list.length; pool += POOL_FIELDS) {
    const drop = projection.eyeZ - list[pool + LEVEL] * world.terrain.zScale;
    const dx = Math.max(
      0,
      list[pool + WEST] - projection.eyeX,
      projection.eyeX - list[pool + EAST],
    );
    const dy = Math.max(
      0,
      list[pool + NORTH] - projection.eyeY,
      projection.eyeY - list[pool + SOUTH],
    );
    const distance = length(dx, dy, drop);
    if (drop <= 0 || distance >= least) continue;
    locatePool(context, list, pool);
    if (!POOL_ON_SCREEN.inView) continue;
    level = list[pool + LEVEL];
    least = distance;
  }
  return level;
}

/** Draws a pool's plane in the chosen row y, in each cell that has a corner in the pool. */
function drawPoolRow(context: PassContext, pool: number, y: number, tag: number): void {
  const { world: { terrain, extent, cave }, projection, target } = context,
    { depth, stencil } = target;
  const { width, height } = terrain, levels = terrain.cave!.pools, list = cave!.pools;
  const level = list[pool + LEVEL],
    w = (level * terrain.zScale - projection.eyeZ) / projection.rayZ;
  if (!(w > 0 && w < Infinity)) return;
  const x0 = projection.pointX(0, w), perX = projection.stepX * w;
  const y0 = projection.pointY(0, w), perY = projection.stepY * w;
  let from = target.left, to = target.right;
  for (let axis = 0; axis < 2; axis++) {
    const start = axis ? y0 : x0, step = axis ? perY : perX;
    const a = (list[pool + WEST + axis] - start) / step,
      b = (list[pool + EAST + axis] - start) / step;
    from = Math.max(from, Math.ceil(Math.min(a, b)));
    to = Math.min(to, Math.ceil(Math.max(a, b)));
  }
  if (!(from < to)) return;
  const nearness = Math.fround(1 / w), row = y * target.pitch - target.left;
  const perI = 1 / extent.dx, perJ = 1 / extent.dy;
  for (let x = from | 0, end = to | 0; x < end; x++) {
    if (depth[row + x] >= nearness) continue;
    const i = Math.min((x0 + perX * x) * perI | 0, width - 2);
    const at = Math.min((y0 + perY * x) * perJ | 0, height - 2) * width + i;
    if (
      levels[at] === level || levels[at + 1] === level || levels[at + width] === level ||
      levels[at + width + 1] === level
    ) {
      depth[row + x] = nearness;
      stencil[row + x] = tag;
    }
  }
}

/** Pools at `mirrorLevel` are tagged `WATER`, and the rest `DULL_POOL`. */
export function drawPools(context: PassContext, mirrorLevel: number): void {
  const list = context.world.cave!.pools;
  for (let pool = 0; pool < list.length; pool += POOL_FIELDS) {
    locatePool(context, list, pool);
    if (!POOL_ON_SCREEN.inView) continue;
    for (let y = POOL_ON_SCREEN.top; y < POOL_ON_SCREEN.bottom; y++) {
      context.projection.chooseRow(y);
      drawPoolRow(context, pool, y, list[pool + LEVEL] === mirrorLevel ? WATER : DULL_POOL);
    }
  }
}
