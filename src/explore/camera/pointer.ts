// What a point of the picture shows, and how a pointer there moves an orbit.

import type { ScreenPoint } from "../../input/events.ts";
import { atan2Deg, cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { length, lerp } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";
import { castRay } from "../../terrain/query/ray_cast.ts";
import type { Collider } from "./collider.ts";
import { noFartherOff, type Orbit, orbitCamera, orbitOnSurface, zoomedDistance } from "./orbit.ts";

type Point = Orbit["pivot"];

/** A drag near the horizon counts as one at this pitch, or it would fling the map away. */
const FLATTEST = -4;
/** A ray in a cave is tested against the roof at this many places. */
const ROOF_TESTS = 256;
const HIGHEST_METRES = 9000;

/** The camera, turned to face a point of its picture. `aspect` is the width over the height. */
export function rayThrough(
  camera: Camera,
  fov: number,
  aspect: number,
  [x, y]: ScreenPoint,
): Camera {
  const half = tanDeg(fov / 2), right = (2 * x - 1) * half * aspect, up = (1 - 2 * y) * half;
  const sin = sinDeg(camera.pitch), cos = cosDeg(camera.pitch), ahead = cos - up * sin;
  return {
    ...camera,
    heading: camera.heading + atan2Deg(right, ahead),
    pitch: atan2Deg(sin + up * cos, length(ahead, right)),
  };
}

/** A map in chunks is searched step by step, so a straight ray from far above starts lower down. */
function nearer(land: TerrainQuery, ray: Camera): Camera {
  const { min, max, zScale, metresPerHeight } = land.terrain;
  const top = Math.max(2 * max - min, HIGHEST_METRES / (metresPerHeight ?? Infinity));
  const straight = land.curvature === 0 ? ray.pitch < 0 : ray.pitch < -89.9;
  if (!land.loaded || !straight || ray.alt <= top) return ray;
  const level = (ray.alt - top) * zScale * tanDeg(90 + ray.pitch);
  return { ...ray, ...land.ahead(ray, ray.heading, level), alt: top };
}

/** The ground or water that a ray meets, unless a cave's roof comes first. */
export function pick(collider: Collider, ray: Camera, water: number | null): Point | null {
  const hit = castRay(collider.land, nearer(collider.land, ray), water);
  if (hit === null || !collider.enclosed || !collider.holds(ray)) return hit;
  for (let test = 1; test < ROOF_TESTS; test++) {
    const [col, row, alt] = (["col", "row", "alt"] as const)
      .map((axis) => lerp(ray[axis], hit[axis], test / ROOF_TESTS));
    if (alt > collider.roof({ col, row })) return null;
  }
  return hit;
}

/** The orbit with its pivot moved, but no farther off the map, and then slid onto the surface. */
function withPivot(
  collider: Collider,
  orbit: Orbit,
  to: Point,
  water: number | null,
): Orbit {
  const { land } = collider;
  const moved = { ...orbit, pivot: { ...noFartherOff(land, orbit.pivot, to), alt: to.alt } };
  return orbitOnSurface(land, orbitCamera(collider, moved, water), water) ?? moved;
}

/** Moves an orbit level, so that the ray `to` shows what the ray `from` showed. */
export function dragOrbit(
  collider: Collider,
  orbit: Orbit,
  from: Camera,
  to: Camera,
  water: number | null,
): Orbit {
  const { land } = collider, held = pick(collider, from, water) ?? orbit.pivot;
  const depth = (from.alt - held.alt + land.drop(land.distance(from, held))) * land.terrain.zScale;
  if (!(depth > 0)) return orbit;
  const reach = ({ pitch }: Camera): number => depth / tanDeg(-Math.min(pitch, FLATTEST));
  const out = land.ahead(orbit.pivot, from.heading, reach(from));
  const spot: Spot = land.ahead(out, to.heading, -reach(to));
  return withPivot(collider, orbit, { ...spot, alt: orbit.pivot.alt }, water);
}

/** Multiplies an orbit's distance from `anchor`, which so stays where it is in the picture. */
export function zoomAbout(
  collider: Collider,
  orbit: Orbit,
  zoom: number,
  anchor: Point,
  water: number | null,
): Orbit {
  const distance = zoomedDistance(collider, orbit.distance, zoom);
  const [col, row, alt] = (["col", "row", "alt"] as const)
    .map((axis) => lerp(anchor[axis], orbit.pivot[axis], distance / orbit.distance));
  return withPivot(collider, { ...orbit, distance }, { col, row, alt }, water);
}
