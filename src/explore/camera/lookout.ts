// Finds a good place to start a walk, by looking around from many.

import { atan2Deg } from "../../math/portable.ts";
import { clamp, smoothstep } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";
import type { Collider } from "./collider.ts";
import type { Facing } from "./orbit.ts";

const PLACES_ACROSS = 18;
const RAYS = 16;
const SAMPLES_PER_RAY = 28;

interface Outlook {
  readonly heading: number;
  readonly score: number;
}

interface Sight {
  readonly score: number;
  /** The tangent of the angle at which the land ends; −Infinity if there is none that way. */
  readonly skyline: number;
}

/** A walker tilts their head to keep the skyline between these angles above the picture's middle. */
const LOWEST_SKYLINE = -1, HIGHEST_SKYLINE = 20;
/** From a summit, the skyline is put this many degrees above the middle. */
const SUMMIT_SKYLINE = 10;

/** Rates a line of sight outdoors: depth, water and a skyline are good; a wall or bare sky isn't. */
function rateOutdoors(
  collider: Collider,
  from: Spot,
  eye: number,
  heading: number,
  water: number | null,
): Sight {
  const { land } = collider;
  const { zScale } = land.terrain;
  const unit = land.ahead(from, heading, land.span);
  let skyline = -Infinity, seen = 0, wet = 0, blocked = 0;
  for (let sample = 1; sample <= SAMPLES_PER_RAY; sample++) {
    const far = sample / SAMPLES_PER_RAY, share = 0.6 * far * far;
    const col = from.col + (unit.col - from.col) * share;
    const row = from.row + (unit.row - from.row) * share;
    if (!land.holds({ col, row })) break;
    // Ground that is still loading may be so coarse that its nearest sample would seem a wall.
    const ground = land.loaded ? land.ground({ col, row }) : land.nearestHeight({ col, row });
    const rise = (Math.max(ground, water ?? -Infinity) - eye) * zScale / (share * land.span);
    if (!(rise >= skyline)) continue;
    skyline = rise;
    seen += far;
    if (water !== null && ground <= water || land.isLake({ col, row })) wet++;
    if (share < 0.06) blocked = Math.max(blocked, rise);
  }
  const score = seen / 8 + Math.min(wet, 8) / 12 + smoothstep(-0.02, 0.15, skyline) -
    2 * smoothstep(0.3, 0.7, skyline) - 2 * smoothstep(0.02, 0.35, blocked) -
    3 * smoothstep(-0.1, -1, Math.max(skyline, -1));
  return { score, skyline };
}

/** Rates a line of sight under a roof by how far it goes. */
function rateEnclosed(collider: Collider, from: Spot, eye: number, heading: number): number {
  const { land } = collider;
  const unit = land.ahead(from, heading, land.span);
  let sample = 1;
  for (; sample <= SAMPLES_PER_RAY; sample++) {
    const far = sample / SAMPLES_PER_RAY, share = 0.4 * far * far;
    const col = from.col + (unit.col - from.col) * share;
    const row = from.row + (unit.row - from.row) * share;
    const at = land.sampleAt({ col, row });
    const open = land.terrain.heights[at] < eye && collider.roofOverSample(at) > eye;
    if (!open || !land.holds({ col, row })) break;
  }
  return 3 * sample / SAMPLES_PER_RAY;
}

function bestOutlook(collider: Collider, spot: Spot, water: number | null): Outlook {
  const eye = collider.eye(spot, water);
  const rays = Array.from(
    { length: RAYS },
    (_: unknown, ray: number): number =>
      collider.enclosed
        ? rateEnclosed(collider, spot, eye, ray * 360 / RAYS)
        : rateOutdoors(collider, spot, eye, ray * 360 / RAYS, water).score,
  );
  let best: Outlook = { heading: 0, score: -Infinity };
  for (let ray = 0; ray < RAYS; ray++) {
    const beside = (gap: number): number =>
      rays[(ray + RAYS - gap) % RAYS] + rays[(ray + gap) % RAYS];
    // Outdoors, a wall at the picture's edge spoils it too.
    const edges = collider.enclosed ? 0 : 0.7;
    const score = (1.5 * rays[ray] + beside(1) + edges * beside(2)) / (3.5 + 2 * edges);
    if (score > best.score) best = { heading: ray * 360 / RAYS, score };
  }
  return best;
}

/** How far the land around shuts out the sky and the sun, from 0 to 1. */
function gloomAt(collider: Collider, spot: Spot, water: number | null): number {
  const eye = collider.eye(spot, water);
  let gloom = 0;
  for (let heading = 0; heading < 360 && !collider.enclosed; heading += 45) {
    gloom += smoothstep(0.3, 0.9, rateOutdoors(collider, spot, eye, heading, water).skyline) / 8;
  }
  return gloom;
}

/** The pitch that shows both land and sky. */
function pitchFor(
  collider: Collider,
  spot: Spot,
  eye: number,
  heading: number,
  water: number | null,
): number {
  if (collider.enclosed) return 0;
  const rises = [-20, 0, 20].map((turn) =>
    rateOutdoors(collider, spot, eye, heading + turn, water).skyline
  );
  const skyline = atan2Deg(Math.max(...rises, -1), 1);
  return Math.round(
    skyline < LOWEST_SKYLINE ? skyline - SUMMIT_SKYLINE : Math.max(skyline - HIGHEST_SKYLINE, 0),
  );
}

/** Stands as near to a place as a walker can, facing the best view from there unless told a way. */
export function standAt(
  collider: Collider,
  wanted: Spot,
  water: number | null,
  facing: Facing = {},
): Camera {
  const spot = collider.nearestStand(wanted, true);
  const eye = collider.eye(spot, water);
  const alt = Number.isNaN(eye) ? collider.land.surface(spot, water) + collider.eyeHeight : eye;
  const heading = facing.heading ?? bestOutlook(collider, spot, water).heading;
  // One who gives a heading alone expects to look level.
  const pitch = facing.heading === undefined
    ? pitchFor(collider, spot, alt, heading, water)
    : facing.pitch ?? 0;
  return { ...spot, alt, heading, pitch };
}

/** The highest ground. */
export function summit(land: TerrainQuery): Spot {
  const { heights, stride } = land.terrain;
  const patch = land.patches.reduce((best, next) => next.top > best.top ? next : best);
  for (let row = patch.north; row <= patch.south; row += stride) {
    for (let col = patch.west; col <= patch.east; col += stride) {
      if (heights[land.sampleAt({ col, row })] === patch.top) {
        return { col, row };
      }
    }
  }
  return land.at(0.5, 0.5);
}

/** The best start: on valid ground, dry if any is, not too steep or shut in, and facing a view. */
export function findLookout(collider: Collider, water: number | null): Camera {
  const { land } = collider;
  // The summit is where to look for land when little is dry.
  const places = collider.enclosed ? [] : [summit(land)];
  for (let j = 1; j <= PLACES_ACROSS; j++) {
    for (let i = 1; i <= PLACES_ACROSS; i++) {
      places.push(land.at(i / (PLACES_ACROSS + 1), j / (PLACES_ACROSS + 1)));
    }
  }
  let best = land.at(0.5, 0.5), bestScore = -Infinity;
  for (const spot of places) {
    if (!(collider.room(spot) >= 0) || land.isFilled(spot)) continue;
    const wet = collider.isWet(spot, water);
    const steepness = clamp(land.slope(spot) * land.terrain.exaggeration / 45, 0, 2) || 0;
    const offCentre = land.distance(spot, land.at(0.5, 0.5)) / land.side;
    const score = bestOutlook(collider, spot, water).score - (wet ? 100 : 0) -
      steepness / 2 - 3 * gloomAt(collider, spot, water) -
      offCentre;
    if (score > bestScore) [best, bestScore] = [spot, score];
  }
  return standAt(collider, best, water);
}
