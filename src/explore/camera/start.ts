// Where an exploration or a film opens.

import { InputError } from "../../core/errors.ts";
import { atan2Deg, sinDeg } from "../../math/portable.ts";
import { clamp, length, wrap } from "../../math/scalar.ts";
import { LOOK, lookOf } from "../../options/look.ts";
import { cameraOf, type ViewMode } from "../../options/start.ts";
import type { Camera, View } from "../../scene/view.ts";
import type { Site, Spot, TerrainQuery } from "../../terrain/query/query.ts";
import type { ExploreOptions } from "../options.ts";
import type { Collider } from "./collider.ts";
import { colliderFor } from "./colliders.ts";
import { findLookout, standAt } from "./lookout.ts";
import { frameMap } from "./framing.ts";
import { type Orbit, orbitAbout, orbitCamera, orbitOf } from "./orbit.ts";
import { longLens } from "./ortho.ts";
import { exaggerationNotice, geometryOf, siteAsDrawn, trueScaleFor } from "./scale.ts";

/** In spans of the map: how far from a place a camera starts, and how high. */
export const ORBIT_DISTANCE = 0.4;
const FLYING_DISTANCE = 0.15, FLYING_HEIGHT = 0.06;

export interface Pose {
  readonly mode: ViewMode;
  readonly camera: Camera;
  /** In orbit, what the camera circles. */
  readonly orbit?: Orbit;
  /** Whether it frames the whole map, and so depends on the picture's shape. */
  readonly framed?: boolean;
}

/** A camera in few digits, with an error far below what an eye at its height could see. */
export function tidy({ land, eyeHeight }: Collider, camera: Camera): Camera {
  const { cellX, cellY, zScale } = land.terrain;
  const grain = Math.min(eyeHeight * zScale, cellX, cellY) / 1000;
  // A latitude and longitude name thousandths of a cell. On a globe, they can then name any camera.
  const least = land.loaded?.layout.endless && cellX < 50 ? 0.001 : 0;
  const round = (value: number, error: number): number => {
    let scale = 1;
    while (scale * error < 1 && scale < 1e15) scale *= 10;
    return Math.round(value * scale) / scale + 0;
  };
  return {
    col: round(camera.col, Math.max(grain / cellX, least)),
    row: round(camera.row, Math.max(grain / cellY, least)),
    alt: round(camera.alt, grain / zScale),
    heading: round(wrap(camera.heading, 360), 0.001) % 360,
    pitch: round(camera.pitch, 0.001),
  };
}

/** The camera put on its feet, as near as a walker can stand. */
export function landed(collider: Collider, camera: Camera, water: number | null): Camera {
  const spot = collider.nearestStand(camera);
  const eye = collider.eye(spot, water);
  return { ...camera, ...spot, alt: Number.isNaN(eye) ? camera.alt : eye };
}

/** The pose that has exactly this camera: flying, unless it is no higher than a walker's eye. */
export function poseAt(
  collider: Collider,
  camera: Camera,
  water: number | null,
  mode?: ViewMode,
): Pose {
  if (mode === "orbit") {
    return { mode, camera, orbit: orbitOf(collider.land, camera, water) };
  }
  const onFoot = collider.holds(camera) &&
    camera.alt <= collider.eye(camera, water) + collider.eyeHeight / 100;
  return { mode: onFoot && mode !== "fly" ? "walk" : "fly", camera };
}

export function framedPose(
  collider: Collider,
  options: ExploreOptions,
  aspect: number,
  water: number | null,
): Pose {
  const { fov = LOOK.fov.default, ortho, margins, look } = options;
  const orbit = frameMap(collider.land, water, { fov, aspect, ortho, margins, ...look });
  return { ...orbitPose(collider, orbit, water), framed: true };
}

export function orbitPose(collider: Collider, orbit: Orbit, water: number | null): Pose {
  return { mode: "orbit", camera: tidy(collider, orbitCamera(collider, orbit, water)), orbit };
}

/** The camera turned to face the ground or water at a place. */
function aimedAt(land: TerrainQuery, camera: Camera, target: Spot, water: number | null): Camera {
  const distance = land.distance(camera, target);
  const rise = land.surface(target, water) - land.drop(distance) - camera.alt;
  const pitch = atan2Deg(rise * land.terrain.zScale, distance);
  return { ...camera, heading: land.bearing(camera, target), pitch };
}

/** How it opens, unless it is given a camera. */
function openingMode(options: ExploreOptions, enclosed: boolean): ViewMode {
  const looksFrom = options.goto && (options.look ?? options.lookAt);
  return options.view ?? (options.home || enclosed || looksFrom ? "walk" : "orbit");
}

export function opensInOrbit({ terrain }: Site, options: ExploreOptions): boolean {
  const first = options.path?.keys[0];
  if (options.tour) return options.view === "orbit";
  if (first ?? options.camera) return (first?.view ?? options.view) === "orbit";
  return openingMode(options, terrain.cave !== null) === "orbit";
}

function placeOnMap(land: TerrainQuery, [col, row]: readonly [number, number]): Spot {
  const inside = land.nearestInside({ col, row });
  const slack = land.terrain.stride;
  if (
    Math.abs(inside.col - col) <= slack && Math.abs(inside.row - row) <= slack
  ) return inside;
  throw new InputError(
    `The place to go to is off the map, at column ${Math.round(col)}, row ${Math.round(row)}; ` +
      `the map has columns ${land.west} to ${land.east} and rows ${land.north} to ${land.south}.`,
  );
}

/** How far from their centre all the cells `around` it are in view, if there are any. */
function distanceToShow(
  land: TerrainQuery,
  centre: Spot,
  options: ExploreOptions,
): number | undefined {
  const { around, fov = LOOK.fov.default } = options;
  if (!around) return undefined;
  const { cellX, cellY } = land.terrainAt(centre);
  const radius = length((around[2] - centre.col) * cellX, (around[3] - centre.row) * cellY);
  return clamp(radius / sinDeg(fov / 2), land.span / 50, land.span * 8);
}

export function startPose(
  collider: Collider,
  options: ExploreOptions,
  aspect: number,
  water: number | null,
): Pose {
  const { land } = collider;
  const given = options.path?.keys[0].camera ?? options.camera;
  if (given) {
    const camera = cameraOf(given);
    return options.view === "walk" && !options.path
      ? { mode: "walk", camera: landed(collider, camera, water) }
      : poseAt(collider, camera, water, options.view);
  }

  const { enclosed } = collider, { zScale } = land.terrain;
  const mode = openingMode(options, enclosed), airborne = mode === "fly" && !enclosed;
  const place = options.goto && placeOnMap(land, options.goto);
  const target = options.lookAt && placeOnMap(land, options.lookAt);
  const centre = place ?? target;
  if (centre && (mode === "orbit" || airborne && !target)) {
    const facing = place && target ? { heading: land.bearing(place, target) } : options.look ?? {};
    const distance = distanceToShow(land, centre, options) ??
      land.span * (mode === "orbit" ? ORBIT_DISTANCE : FLYING_DISTANCE);
    return {
      ...orbitPose(collider, orbitAbout(collider, centre, distance, facing, water), water),
      mode,
    };
  }
  if (mode === "orbit") return framedPose(collider, options, aspect, water);

  let camera = place
    ? standAt(collider, place, water, options.look)
    : options.home
    ? landed(collider, cameraOf(options.home), water)
    : findLookout(collider, water);
  if (airborne) {
    camera = { ...camera, alt: camera.alt + FLYING_HEIGHT * land.span / zScale, pitch: -12 };
  }
  if (target) camera = aimedAt(land, camera, target, water);
  const { heading = camera.heading, pitch = camera.pitch } = options.look ?? {};
  return { mode, camera: tidy(collider, { ...camera, heading, pitch }) };
}

/** What was guessed for the first view, beyond the world's own notes. */
export function openingNotes(site: Site, options: ExploreOptions): string[] {
  const orbiting = opensInOrbit(site, options), { ortho, look, camera } = options;
  const overhead = (look?.pitch ?? camera?.[4]) === -90;
  if (ortho && orbiting && overhead) return [];
  const keepsPerspective = ortho && (!orbiting || site.loaded?.layout.endless);
  const where = orbiting ? "--view top on a map without edges" : "--view orbit or top";
  return [
    ...exaggerationNotice(site.defaults, options, orbiting),
    ...keepsPerspective ? [`This view keeps its perspective: --ortho needs ${where}.`] : [],
  ];
}

/** The first frame's view. `aspect` is the picture's width over its height, as it will be seen. */
export function startView(site: Site, options: ExploreOptions, aspect: number = 16 / 9): View {
  const scale = trueScaleFor(options, opensInOrbit(site, options));
  const look = { ...lookOf(options, site.defaults.water), ...geometryOf(site.defaults, scale) };
  const collider = colliderFor(siteAsDrawn(site, look), options);
  const { camera, mode, orbit } = startPose(collider, options, aspect, look.water);
  const block = mode === "orbit", ortho = options.ortho && block && !options.path;
  return { ...look, camera, frame: 0, block, ...ortho && longLens(collider.land, orbit!, look) };
}
