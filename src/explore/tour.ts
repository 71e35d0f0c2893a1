// A scenic flight round any map, which ends where it began.

import { atan2Deg, cosDeg, sinDeg } from "../math/portable.ts";
import { clamp, wrap } from "../math/scalar.ts";
import type { Camera } from "../scene/view.ts";
import { caveTour } from "./cave_tour.ts";
import { Footing } from "./footing.ts";
import type { Land, Site, Spot } from "./land.ts";
import type { ExploreOptions } from "./options.ts";
import { type CameraPath, type PathKey, tupleOf } from "./path.ts";
import { smoothed, smoothedAbove } from "./smoothing.ts";
import { startView, tidy } from "./start.ts";

const FRAMES = 900;
/** The least height over the ground, as a share of the map's longer side. */
const CLEARANCE = 0.02;
/** How far the camera looks in from its course, in degrees. */
const LOOK_IN = 55;

/** A closed curve: the place at each angle, clockwise from north. */
type Loop = (angle: number) => Spot;

/** Loops of several sizes and shapes, about the middle of the valid ground. */
function candidateLoops(land: Land): Loop[] {
  const { tiles } = land;
  const cols = tiles.map((tile) => (tile.west + tile.east) / 2);
  const rows = tiles.map((tile) => (tile.north + tile.south) / 2);
  const mean = (values: number[]): number =>
    values.reduce((a, b) => a + b) / values.length;
  const col = mean(cols), row = mean(rows);
  const across = Math.max(...tiles.map((t) => t.east)) -
    Math.min(...tiles.map((t) => t.west));
  const down = Math.max(...tiles.map((t) => t.south)) -
    Math.min(...tiles.map((t) => t.north));
  const loops: Loop[] = [];
  for (const size of [0.24, 0.3]) {
    for (const lobes of [1, 2, 3]) {
      for (let phase = 0; phase < 360; phase += 60) {
        loops.push((angle: number): Spot => {
          const radius = size *
            (1 + 0.4 / (lobes + 0.5) * sinDeg(lobes * angle + phase));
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

/** The loop over the lowest ground, from which the rest rises highest. */
function lowestLoop(land: Land, water: number | null): Loop {
  const rated = candidateLoops(land).map((loop) => {
    let sum = 0;
    for (let angle = 0; angle < 360; angle += 5) {
      sum += land.surface(loop(angle), water);
    }
    return { loop, sum };
  });
  return rated.reduce((best, next) => next.sum < best.sum ? next : best).loop;
}

/** The highest ground or water near a place. */
function highestNear(land: Land, spot: Spot, water: number | null): number {
  const { cellX, cellY } = land.terrain;
  const cols = land.side / 80 / cellX, rows = land.side / 80 / cellY;
  let top = land.surface(spot, water);
  for (const tile of land.tiles) {
    const near = spot.col > tile.west - cols && spot.col < tile.east + cols &&
      spot.row > tile.north - rows && spot.row < tile.south + rows;
    if (near && tile.top > top) top = tile.top;
  }
  return top;
}

function flight({ land, eyeHeight }: Footing, water: number | null): Camera[] {
  const { zScale } = land.terrain;
  const loop = lowestLoop(land, water);
  const angles = Array.from(
    { length: FRAMES },
    (_, frame) => frame * 360 / FRAMES,
  );
  const spots = angles.map(loop);
  const headings = angles.map((angle) => wrap(angle + 90 + LOOK_IN, 360));
  const clearance = Math.max(CLEARANCE * land.side / zScale, 2 * eyeHeight);
  const alts = smoothedAbove(
    spots.map((spot) => highestNear(land, spot, water) + clearance),
    70,
  );

  // Aim a little below the ground that lies a third of the map ahead.
  const reach = land.side / 3;
  const rises = spots.map((spot, frame) => {
    const target = land.surface(
      land.ahead(spot, headings[frame], reach),
      water,
    );
    return atan2Deg((target - alts[frame]) * zScale, reach);
  });
  const pitches = smoothed(
    rises.map((rise) => clamp(rise - 7, -50, 0)),
    90,
    true,
  );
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
  const footing = new Footing(site, options);
  const cameras = site.terrain.cave
    ? caveTour(
      footing,
      startView(site, { ...options, view: "walk" }).camera,
      FRAMES,
    )
    : flight(footing, site.defaults.water);
  return {
    keys: cameras.map((camera, frame): PathKey => ({
      frame,
      camera: tupleOf(tidy(footing, camera)),
    })),
  };
}
