// A scenic flight round any map, which ends where it began.

import { atan2Deg, cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length, wrap } from "../../math/scalar.ts";
import { tupleOf } from "../../options/start.ts";
import type { Camera } from "../../scene/view.ts";
import type { GroundPatch, Site, Spot, TerrainQuery } from "../../terrain/query/query.ts";
import type { Collider } from "../camera/collider.ts";
import { colliderFor } from "../camera/colliders.ts";
import { startView, tidy } from "../camera/start.ts";
import type { ExploreOptions } from "../options.ts";
import { caveTour } from "./cave_tour.ts";
import type { CameraPath, PathKey } from "./path.ts";
import { smoothed, smoothedAbove } from "./smoothing.ts";

const FRAMES = 900;
/** The least height over the ground, as a share of the size of what is toured. */
const CLEARANCE = 0.03;
/** Even a speck of land is circled at a distance. */
const LEAST_CELLS = 16;
/** How far the camera looks in from its course, in degrees. */
const LOOK_IN = 55;

/** A closed curve: the place at each angle, clockwise from north. */
type Loop = (angle: number) => Spot;

/** What is worth touring: a rectangle about as large as the dry land, and on it. */
interface Subject extends Spot {
  /** In the file's cells. */
  readonly across: number;
  readonly down: number;
  /** The longer side, in ground units. */
  readonly size: number;
}

function middleOf(patch: GroundPatch): Spot {
  return { col: (patch.west + patch.east) / 2, row: (patch.north + patch.south) / 2 };
}

/** The middle and length of an even stretch that has the same mean and spread as `values`. */
function stretchOf(values: number[], whole: number): [number, number] {
  const mean = (of: number[]): number => of.reduce((sum, value) => sum + value) / of.length;
  const middle = mean(values);
  const spread = Math.sqrt(12 * mean(values.map((value) => (value - middle) * (value - middle))));
  return [middle, Math.min(Math.max(spread, whole / 8, LEAST_CELLS), whole)];
}

function subjectOf(land: TerrainQuery, water: number | null): Subject {
  const dry = land.patches.filter((patch) => patch.top > (water ?? -Infinity));
  const { west, east, north, south } = land.landscape;
  const middles = (dry.length > 0 ? dry : land.patches).map(middleOf);
  const [col, across] = stretchOf(middles.map((spot) => spot.col), east - west);
  const [row, down] = stretchOf(middles.map((spot) => spot.row), south - north);
  const size = Math.max(across * land.terrain.cellX, down * land.terrain.cellY);
  return { col, row, across, down, size };
}

/** Loops of several sizes and shapes. */
function candidateLoops({ col, row, across, down }: Subject): Loop[] {
  const loops: Loop[] = [];
  for (const size of [0.24, 0.3]) {
    for (const lobes of [1, 2, 3]) {
      for (let phase = 0; phase < 360; phase += 60) {
        loops.push((angle: number): Spot => {
          const radius = size * (1 + 0.4 / (lobes + 0.5) * sinDeg(lobes * angle + phase));
          return {
            col: col + across * radius * sinDeg(angle),
            row: row - down * radius * cosDeg(angle),
          };
        });
      }
    }
  }
  return loops;
}

/** The height of the ground or water; in a void, that of the nearest ground. */
function levelAt(land: TerrainQuery, spot: Spot, water: number | null): number {
  if (!Number.isNaN(land.ground(spot))) return land.surface(spot, water);
  let top = land.terrain.min, least = Infinity;
  for (const patch of land.patches) {
    const away = length(
      patch.west + patch.east - 2 * spot.col,
      patch.north + patch.south - 2 * spot.row,
    );
    if (away < least) [top, least] = [patch.top, away];
  }
  return Math.max(top, water ?? -Infinity);
}

/** The loop over the lowest ground, from which the rest rises highest. Voids are shunned. */
function lowestLoop(land: TerrainQuery, subject: Subject, water: number | null): Loop {
  const rated = candidateLoops(subject).map((loop) => {
    let sum = 0;
    for (let angle = 0; angle < 360; angle += 5) {
      const spot = loop(angle);
      sum += Number.isNaN(land.ground(spot)) ? land.terrain.max : land.surface(spot, water);
    }
    return { loop, sum };
  });
  return rated.reduce((best, next) => next.sum < best.sum ? next : best).loop;
}

/** The highest ground or water within some ground units of a place. */
function highestNear(land: TerrainQuery, spot: Spot, reach: number, water: number | null): number {
  const cols = reach / land.terrain.cellX, rows = reach / land.terrain.cellY;
  let top = levelAt(land, spot, water);
  for (const patch of land.patches) {
    const near = spot.col > patch.west - cols && spot.col < patch.east + cols &&
      spot.row > patch.north - rows && spot.row < patch.south + rows;
    if (near && patch.top > top) top = patch.top;
  }
  return top;
}

function flight({ land, eyeHeight }: Collider, water: number | null): Camera[] {
  const { zScale } = land.terrain;
  const subject = subjectOf(land, water);
  const loop = lowestLoop(land, subject, water);
  const angles = Array.from({ length: FRAMES }, (_, frame) => frame * 360 / FRAMES);
  const spots = angles.map(loop);
  const headings = angles.map((angle) => wrap(angle + 90 + LOOK_IN, 360));
  const clearance = Math.max(CLEARANCE * subject.size / zScale, 2 * eyeHeight);
  const tops = spots.map((spot) => highestNear(land, spot, subject.size / 80, water));
  const alts = smoothedAbove(tops.map((top) => top + clearance), 70);

  // Aim a little below the ground that lies a third of the way across.
  const reach = subject.size / 3;
  const rises = spots.map((spot, frame) => {
    const target = land.surface(land.ahead(spot, headings[frame], reach), water);
    return atan2Deg((target - alts[frame]) * zScale, reach);
  });
  const pitches = smoothed(rises.map((rise) => clamp(rise - 7, -50, 0)), 90, true);
  const cameras = spots.map((spot, frame): Camera => (
    {
      ...spot,
      alt: alts[frame],
      heading: headings[frame],
      pitch: pitches[frame],
    }
  ));
  // Open where the land ahead stands tallest.
  const first = pitches.indexOf(Math.max(...pitches));
  return [...cameras.slice(first), ...cameras.slice(0, first)];
}

/** A smooth path for any map, which never enters the ground or a cave's roof. */
export function makeTour(site: Site, options: ExploreOptions): CameraPath {
  const collider = colliderFor(site, options);
  const cameras = collider.enclosed
    ? caveTour(collider, startView(site, { ...options, view: "walk" }).camera, FRAMES)
    : flight(collider, site.defaults.water);
  return {
    keys: cameras.map((camera, frame): PathKey => ({
      frame,
      camera: tupleOf(tidy(collider, camera)),
    })),
  };
}
