// One step on foot or in the air.

import { cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";
import type { Collider } from "./collider.ts";
import { type Push, STEPS_PER_SECOND, turned } from "./motion.ts";

/** A step is taken in at most this many parts, each of which may slide. */
const MAX_PARTS = 16;
/** How far beyond the map and above it a flight may go, in lengths of its longer side. */
const FLYING_RANGE = 1;

/** Ways to go on from `from`, best first, when going straight to `to` is barred. */
function slides(collider: Collider, from: Spot, to: Spot): Spot[] {
  const { cellX, cellY } = collider.land.terrain;
  const alongAxes = [{ col: to.col, row: from.row }, { col: from.col, row: to.row }];
  const east = (to.col - from.col) * cellX, south = (to.row - from.row) * cellY;
  const shifted = (x: number, z: number): Spot => ({
    col: from.col + x / cellX,
    row: from.row + z / cellY,
  });
  // Room grows away from a wall, so its gradient is the wall's normal.
  const reach = length(east, south);
  const outX = collider.room(shifted(reach, 0)) - collider.room(shifted(-reach, 0));
  const outZ = collider.room(shifted(0, reach)) - collider.room(shifted(0, -reach));
  const size = length(outX, outZ);
  if (!(size > 0 && size < Infinity)) return alongAxes;
  const normalX = outX / size, normalZ = outZ / size;
  const along = south * normalX - east * normalZ;
  // A wall that curves inwards is followed by leaning away from it.
  const alongWall = [0.001, 0.15, 0.5].map((lean: number): Spot => {
    const out = lean * Math.abs(along);
    return shifted(out * normalX - along * normalZ, out * normalZ + along * normalX);
  });
  return [...alongWall, ...alongAxes];
}

/** Goes from one place towards another, sliding along edges, voids and walls. */
function travel(collider: Collider, from: Spot, to: Spot): Spot {
  const samples = length(to.col - from.col, to.row - from.row) /
    collider.land.terrainAt(from).stride;
  const parts = Math.min(Math.ceil(samples * 2), MAX_PARTS);
  const cols = (to.col - from.col) / parts, rows = (to.row - from.row) / parts;
  let at: Spot = { col: from.col, row: from.row };
  for (let part = 0; part < parts; part++) {
    // One who stands where there is too little room may go wherever there is no less.
    const least = Math.min(0, collider.room(at));
    const open = (spot: Spot): boolean =>
      collider.room(spot) >= least && collider.connects(at, spot);
    const straight = collider.inside({ col: at.col + cols, row: at.row + rows });
    const next = open(straight)
      ? straight
      : slides(collider, at, straight).map((spot: Spot): Spot => collider.inside(spot)).find(open);
    if (next === undefined) break;
    at = next;
  }
  return at;
}

/** `speed` is the top speed, in ground units a second. */
export function walk(
  collider: Collider,
  from: Camera,
  push: Push,
  speed: number,
  water: number | null,
): Camera {
  const camera = turned(from, push);
  const stride = speed / STEPS_PER_SECOND;
  const wanted = collider.land.ahead(
    camera,
    camera.heading,
    push.forward * stride,
    push.right * stride,
  );
  const spot = travel(collider, camera, wanted);
  const eye = collider.eye(spot, water);
  return { ...camera, ...spot, alt: Number.isNaN(eye) ? camera.alt : eye };
}

type Position = Pick<Camera, "col" | "row" | "alt">;

/** Keeps a flight within sight of the map. One that starts farther out gets no farther. */
function withinRange(land: TerrainQuery, from: Position, to: Position): Position {
  const { cellX, cellY, zScale, min, max } = land.terrain, range = FLYING_RANGE * land.side;
  const keep = (axis: keyof Position, low: number, high: number, scale: number): number =>
    clamp(
      to[axis],
      Math.min(low - range / scale, from[axis]),
      Math.max(high + range / scale, from[axis]),
    );
  return {
    col: keep("col", land.west, land.east, cellX),
    row: keep("row", land.north, land.south, cellY),
    alt: Math.max(keep("alt", min, max, zScale), Math.min(min, from.alt)),
  };
}

/** Flies where the camera looks: the higher, the faster. The ground, a roof and walls stop it. */
export function fly(
  collider: Collider,
  from: Camera,
  push: Push,
  speed: number,
  water: number | null,
): Camera {
  const { land, enclosed } = collider;
  const { zScale } = land.terrain;
  const camera = turned(from, push);
  const height = clamp((camera.alt - land.surface(camera, water)) * zScale, 0, land.side);
  const haste = enclosed
    ? 1
    : 2 + height / Math.max(6 * collider.eyeHeight * zScale, land.span / 200);
  const stride = speed * haste / STEPS_PER_SECOND;
  const level = push.forward * stride * cosDeg(camera.pitch);
  const wanted = land.ahead(camera, camera.heading, level, push.right * stride);
  const alt = camera.alt + push.forward * stride * sinDeg(camera.pitch) / zScale;
  // A camera that was put outside an enclosed scene flies freely.
  if (enclosed && !collider.holds(camera)) return { ...camera, ...wanted, alt };
  const to = enclosed
    ? { ...travel(collider, camera, wanted), alt }
    : withinRange(land, camera, { ...wanted, alt });
  return { ...camera, ...to, alt: collider.clear(to, to.alt, water) };
}
