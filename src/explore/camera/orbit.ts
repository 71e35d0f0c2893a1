// The camera that circles a point.

import { cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length, lerp, wrap } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";
import { castRay } from "../../terrain/query/ray_cast.ts";
import type { Collider } from "./collider.ts";
import { type Push, STEPS_PER_SECOND } from "./motion.ts";

const PITCHES = [-35, -45, -55, -70, -90];
/** In degrees: a pivot is seen at least this clear of the slope before it, and so never grazed. */
const CLEARANCE = 2;

export interface Orbit {
  /** Where the camera looks, in the file's cells and height units. */
  readonly pivot: Spot & { readonly alt: number };
  /** From the pivot to the camera, in ground units. */
  readonly distance: number;
  readonly heading: number;
  readonly pitch: number;
}

/** The camera of an orbit, lifted clear of any ground that it would be in. */
export function orbitCamera(collider: Collider, orbit: Orbit, water: number | null): Camera {
  const { land } = collider;
  const { pivot, distance, heading, pitch } = orbit;
  const level = distance * cosDeg(pitch), spot = land.behind(pivot, heading, level);
  const alt = pivot.alt - land.drop(level) - distance * sinDeg(pitch) / land.terrain.zScale;
  const lowest = land.holds(spot) ? collider.eye(spot, water) : NaN;
  return { ...spot, alt: lowest > alt ? lowest : alt, heading, pitch };
}

/** The orbit that has this camera, about the point so far along its axis. */
export function orbitAhead(land: TerrainQuery, camera: Camera, distance: number): Orbit {
  const { heading, pitch } = camera;
  const level = distance * cosDeg(pitch), spot = land.ahead(camera, heading, level);
  const alt = camera.alt + land.drop(level) + distance * sinDeg(pitch) / land.terrain.zScale;
  return { pivot: { ...spot, alt }, distance, heading, pitch };
}

/** The orbit that has this camera and circles the ground or water that it looks at, if it does. */
export function orbitOnSurface(
  land: TerrainQuery,
  camera: Camera,
  water: number | null,
): Orbit | null {
  const hit = castRay(land, camera, water);
  return hit && orbitAhead(land, camera, hit.distance);
}

/** The orbit that has this camera: about what it looks at, or else as far off as the map's middle. */
export function orbitOf(land: TerrainQuery, camera: Camera, water: number | null): Orbit {
  const middle = land.at(0.5, 0.5);
  const above = (camera.alt - land.surface(middle, water)) * land.terrain.zScale;
  const toMiddle = Math.max(length(land.distance(camera, middle), above), land.side / 20);
  return orbitOnSurface(land, camera, water) ?? orbitAhead(land, camera, toMiddle);
}

/** Which way a camera faces. What is left out is chosen to suit. */
export interface Facing {
  readonly heading?: number;
  readonly pitch?: number;
}

/** An orbit about a place. Unless it is given, the pitch is steep enough to see it over any ridge. */
export function orbitAbout(
  collider: Collider,
  spot: Spot,
  distance: number,
  { heading = 0, pitch }: Facing,
  water: number | null,
): Orbit {
  const { land } = collider;
  const pivot = { col: spot.col, row: spot.row, alt: land.surface(spot, water) };
  const orbits = (pitch === undefined ? PITCHES : [pitch]).map((pitch) => ({
    pivot,
    distance,
    heading,
    pitch,
  }));
  return orbits.find((orbit: Orbit): boolean => {
    const hit = castRay(
      land,
      orbitCamera(collider, { ...orbit, pitch: orbit.pitch + CLEARANCE }, water),
      water,
    );
    return hit === null || hit.distance > distance * 0.9999;
  }) ?? orbits.at(-1)!;
}

/** An orbit's distance times `zoom`, as far as its limits allow. */
export function zoomedDistance(
  { land, eyeHeight }: Collider,
  distance: number,
  zoom: number,
): number {
  const nearest = Math.min(distance, 4 * eyeHeight * land.terrain.zScale);
  return clamp(distance * zoom, nearest, Math.max(distance, 8 * land.side));
}

/** Where a pivot gets on its way to a place: it stays on the map, or else no farther off it. */
export function noFartherOff(land: TerrainQuery, from: Spot, to: Spot): Spot {
  return {
    col: clamp(to.col, Math.min(land.west, from.col), Math.max(land.east, from.col)),
    row: clamp(to.row, Math.min(land.north, from.row), Math.max(land.south, from.row)),
  };
}

/**
 * One step: moves pan the pivot, turns circle it, and `zoom` multiplies the distance. A pan keeps
 * the camera level, and the pivot slides over the ground in the middle of the picture.
 */
export function moveOrbit(
  collider: Collider,
  before: Orbit,
  push: Push,
  zoom: number,
  water: number | null,
): Orbit {
  const { land } = collider, panning = push.forward !== 0 || push.right !== 0;
  const anchored = (orbit: Orbit): Orbit | null =>
    orbitOnSurface(land, orbitCamera(collider, orbit, water), water);
  // Circling may have put a ridge in front of the pivot, and a zoom closes in on what is seen.
  const orbit = zoom !== 1 && anchored(before) || before;
  const heading = wrap(orbit.heading + push.turn, 360);
  const pitch = clamp(orbit.pitch + push.tilt, -90, Math.max(orbit.pitch, -2));
  const distance = zoomedDistance(collider, orbit.distance, zoom);
  const from = orbit.pivot;
  if (!panning) return { pivot: from, distance, heading, pitch };
  const stride = 0.5 * distance / STEPS_PER_SECOND;
  const wanted = land.ahead(from, heading, push.forward * stride, push.right * stride);
  const { col, row } = noFartherOff(land, from, wanted);
  const moved = { pivot: { col, row, alt: from.alt }, distance, heading, pitch };
  // Where the ray meets no surface, as at the map's edge, the pivot settles towards the ground.
  const alt = lerp(from.alt, land.surface({ col, row }, water), 0.1);
  return anchored(moved) ?? { ...moved, pivot: { col, row, alt } };
}
