// The camera that circles a point, and the framing that shows a whole map.

import { cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { clamp, length, lerp, wrap } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query.ts";
import { castRay } from "../../terrain/ray_cast.ts";
import { extentOf, usualRange } from "../../terrain/terrain.ts";
import type { Collider } from "./collider.ts";
import { type Push, STEPS_PER_SECOND } from "./motion.ts";

/** The share of the picture's width or height that a framed map fills. */
const FILL = 0.92;
/** A little west of north, so that the block reads as a solid. */
const HEADING = 345;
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

function orbitAhead(land: TerrainQuery, camera: Camera, distance: number): Orbit {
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

/** How far along the view axis a camera may be, with points at `offsets` across it all in view. */
function nearestDepth(offsets: number[], depths: number[], tan: number): number {
  // Push two opposite sides of the view's pyramid in until each touches a point.
  let high = -Infinity, low = Infinity;
  offsets.forEach((offset: number, at: number): void => {
    high = Math.max(high, offset - tan * depths[at]);
    low = Math.min(low, offset + tan * depths[at]);
  });
  return (low - high) / (2 * tan);
}

/** The offset at which a camera at `depth` sees the points reach equally far to either side. */
function centring(offsets: number[], depths: number[], depth: number): number {
  let centre = 0;
  for (let round = 0; round < 6; round++) {
    let high = 0, low = 0;
    const seenAt = (at: number): number => (offsets[at] - centre) / (depths[at] - depth);
    for (let at = 1; at < offsets.length; at++) {
      if (seenAt(at) > seenAt(high)) high = at;
      if (seenAt(at) < seenAt(low)) low = at;
    }
    const highDepth = depths[high] - depth, lowDepth = depths[low] - depth;
    const next = (offsets[high] * lowDepth + offsets[low] * highDepth) / (highDepth + lowDepth);
    if (next === centre) break;
    centre = next;
  }
  return centre;
}

/** The nearest orbit from which the whole block is in view. `aspect` is width over height. */
export function frameMap(
  land: TerrainQuery,
  fov: number,
  aspect: number,
  water: number | null,
  facing: Facing = {},
): Orbit {
  const { cellX, cellY, zScale, min } = land.terrain;
  // A tall picture is filled better from higher up.
  const { heading = HEADING, pitch = -Math.round(clamp(70 - 16 * aspect, 34, 58)) } = facing;
  const sinH = sinDeg(heading), cosH = cosDeg(heading), sinP = sinDeg(pitch), cosP = cosDeg(pitch);
  const tanY = tanDeg(fov / 2) * FILL, tanX = tanY * aspect;
  const middle = land.at(0.5, 0.5);

  // The block's outline, from the map's middle: rightwards, upwards and along the view.
  const xs: number[] = [], ys: number[] = [], zs: number[] = [];
  const add = (col: number, row: number, alt: number): void => {
    const east = (col - middle.col) * cellX, north = (middle.row - row) * cellY;
    const level = east * sinH + north * cosH, up = (alt - min) * zScale;
    xs.push(east * cosH - north * sinH);
    ys.push(up * cosP - level * sinP);
    zs.push(level * cosP + up * sinP);
  };
  const { base } = extentOf(land.terrain);
  const { west, east, north, south } = land.landscape;
  // Water fills the map's whole rectangle, voids too.
  const sea = water !== null && water > base ? [{ west, east, north, south, top: water }] : [];
  const highest = usualRange(land.terrain)[1];
  const patches = land.patches.map((patch) => ({ ...patch, top: Math.min(patch.top, highest) }));
  for (const patch of [...patches, ...sea]) {
    for (const alt of [base, patch.top]) {
      add(patch.west, patch.north, alt);
      add(patch.east, patch.north, alt);
      add(patch.west, patch.south, alt);
      add(patch.east, patch.south, alt);
    }
  }

  // The last term keeps a wide lens off the nearest corner.
  const z = Math.min(
    nearestDepth(xs, zs, tanX),
    nearestDepth(ys, zs, tanY),
    zs.reduce((a: number, b: number): number => Math.min(a, b)) - land.side / 100,
  );
  const x = centring(xs, zs, z), y = centring(ys, zs, z);
  const level = z * cosP - y * sinP;
  const alt = min + (y * cosP + z * sinP) / zScale;
  const camera = { ...land.ahead(middle, heading, level, x), alt, heading, pitch };
  return orbitOf(land, camera, water);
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
  const nearest = Math.min(orbit.distance, 4 * collider.eyeHeight * land.terrain.zScale);
  const distance = clamp(orbit.distance * zoom, nearest, Math.max(orbit.distance, 8 * land.side));
  const from = orbit.pivot;
  if (!panning) return { pivot: from, distance, heading, pitch };
  const stride = 0.5 * distance / STEPS_PER_SECOND;
  const wanted = land.ahead(from, heading, push.forward * stride, push.right * stride);
  const col = clamp(wanted.col, Math.min(land.west, from.col), Math.max(land.east, from.col));
  const row = clamp(wanted.row, Math.min(land.north, from.row), Math.max(land.south, from.row));
  const moved = { pivot: { col, row, alt: from.alt }, distance, heading, pitch };
  // Where the ray meets no surface, as at the map's edge, the pivot settles towards the ground.
  const alt = lerp(from.alt, land.surface({ col, row }, water), 0.1);
  return anchored(moved) ?? { ...moved, pivot: { col, row, alt } };
}
