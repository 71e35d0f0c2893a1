// A flight that follows a track from behind and above, keeping it in sight over any ridge.

import { atan2Deg, cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { FRAME_RATE } from "../../core/frame_rate.ts";
import { type Box, boxOf } from "../../core/features.ts";
import { clamp, length, lerp, wrap } from "../../math/scalar.ts";
import { LOOK, lookOf } from "../../options/look.ts";
import { START } from "../../options/start.ts";
import type { World } from "../../scene/world.ts";
import { terrainOfRegion } from "../../terrain/chunks/heights.ts";
import { strideOf } from "../../terrain/chunks/layout.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { cellSizeAt } from "../../terrain/local_frame.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { ExploreOptions } from "../options.ts";
import { type CameraPath, turnBetween } from "./path.ts";
import { smoothed, smoothedAbove } from "./smoothing.ts";

/** The flight has this many keys however long it lasts. Reaches of smoothing are counted in them. */
const KEYS = 900;
/** The share of the time spent on getting up to speed, and on stopping. */
const RAMP = 0.08;
/** The camera stays this share of the track's length behind, but no less than so many cells. */
const DISTANCE = 0.2, LEAST_CELLS = 6;
/** In degrees: how steeply it looks down on the track, at least and at most. */
const DOWN = 26, STEEPEST = 72;
/** In those distances: how far it keeps above the ground, and its line of sight does. */
const CLEARANCE = 0.25, SIGHT_CLEARANCE = 0.12;
const SIGHT_STEPS = 24;
/** The ground of a map in chunks is read at about this many samples across. */
const SURVEY_SIDE = 512;

/** The ground in a box of cells. */
async function groundIn(
  { terrain, loaded }: World,
  [west, north, east, south]: Box,
): Promise<Terrain> {
  if (!loaded) return terrain;
  let level = loaded.layout.finest;
  const side = Math.max(east - west, south - north);
  while (level < loaded.layout.top && side / strideOf(level) > SURVEY_SIDE) level++;
  const stride = strideOf(level),
    left = Math.floor(west / stride),
    top = Math.floor(north / stride);
  const width = Math.ceil(east / stride) - left + 2, height = Math.ceil(south / stride) - top + 2;
  const region = { left, top, width, height };
  const { values } = await loaded.pyramid.read(level, region);
  return terrainOfRegion(loaded.layout, terrain, level, region, values);
}

/** The share of the way that is done at a share of the time. */
function progressAt(time: number): number {
  const ramp = (t: number): number => t < RAMP ? t * t / (2 * RAMP) : t - RAMP / 2;
  return time < 0.5 ? ramp(time) / (1 - RAMP) : 1 - ramp(1 - time) / (1 - RAMP);
}

/** The x and the y that each key has reached along a run, and the run's length. */
function stationsOf(run: readonly number[]): { xs: number[]; ys: number[]; total: number } {
  const reached = [0];
  for (let at = 2; at < run.length; at += 2) {
    reached.push(reached.at(-1)! + length(run[at] - run[at - 2], run[at + 1] - run[at - 1]));
  }
  const xs: number[] = [], ys: number[] = [], total = reached.at(-1)!;
  for (let key = 0, leg = 0; key < KEYS; key++) {
    const along = total * progressAt(key / (KEYS - 1));
    while (leg < reached.length - 2 && reached[leg + 1] < along) leg++;
    const share = (along - reached[leg]) / (reached[leg + 1] - reached[leg]) || 0;
    xs.push(lerp(run[2 * leg], run[2 * leg + 2], share));
    ys.push(lerp(run[2 * leg + 1], run[2 * leg + 3], share));
  }
  return { xs, ys, total };
}

/** The way that the track leads in the large, which turns slowly even where it doubles back. */
function headingsOf(xs: readonly number[], ys: readonly number[]): number[] {
  const [wideX, wideY] = [xs, ys].map((run) => smoothed(run, 120, false)), headings: number[] = [];
  for (let key = 0; key < KEYS; key++) {
    const from = Math.max(key - 30, 0), to = Math.min(key + 30, KEYS - 1);
    const way = atan2Deg(wideX[to] - wideX[from], wideY[from] - wideY[to]);
    headings.push(key === 0 ? way : headings[key - 1] + turnBetween(headings[key - 1], way));
  }
  return smoothed(headings, 160, false);
}

/** The part of a route from where it first has ground under it to where it last has. */
function onMap(route: readonly number[], { edges }: World): number[] {
  const isOn = (_: number, at: number): boolean =>
    at % 2 === 0 && route[at] >= edges.west && route[at] <= edges.east &&
    route[at + 1] >= edges.north && route[at + 1] <= edges.south;
  const first = route.findIndex(isOn), last = route.findLastIndex(isOn);
  return last > first ? route.slice(first, last + 2) : [...route];
}

/** `cells` are the route's columns and rows. */
export async function followRoute(
  world: World,
  cells: readonly number[],
  options: ExploreOptions,
): Promise<CameraPath> {
  const { duration = START.duration.default, fov = LOOK.fov.default, exaggerate = 1 } = options;
  const route = onMap(cells, world), [west, north, east, south] = boxOf([route]);
  const [cellX, cellY] = cellSizeAt(world.chunks?.scale ?? world.terrain, (north + south) / 2);
  const { xs, ys, total } = stationsOf(route.map((cell, at) => cell * (at % 2 ? cellY : cellX)));
  const extent = length((east - west) * cellX, (south - north) * cellY);
  const behind = Math.max(Math.min(total * DISTANCE, extent), LEAST_CELLS * Math.max(cellX, cellY));
  const [cols, rows] = [behind / cellX, behind / cellY];
  const terrain = await groundIn(world, [west - cols, north - rows, east + cols, south + rows]);
  const zScale = world.terrain.zScale * exaggerate, lowest = world.terrain.min;
  const { water } = lookOf(options, world.defaults.water);
  function zAt(x: number, y: number): number {
    const height = groundHeight(terrain, "mesh", x / cellX, y / cellY);
    return Math.max(Number.isNaN(height) ? lowest : height, water ?? -Infinity) * zScale;
  }

  const zs = xs.map((x, key) => zAt(x, ys[key])), headings = headingsOf(xs, ys);
  const [aimX, aimY, aimZ] = [xs, ys, zs].map((run) => smoothed(run, 70, false));
  const eyeX = aimX.map((x, key) => x - behind * sinDeg(headings[key]));
  const eyeY = aimY.map((y, key) => y + behind * cosDeg(headings[key]));
  const needed = zs.map((z, key): number => {
    let rise = behind * tanDeg(DOWN);
    for (let step = 2; step <= SIGHT_STEPS; step++) {
      // The ground beside the track hides it most easily, so the steps are shortest there.
      const share = step * step / (SIGHT_STEPS * SIGHT_STEPS);
      const ground = zAt(lerp(xs[key], eyeX[key], share), lerp(ys[key], eyeY[key], share));
      rise = Math.max(rise, (ground - z) / share + behind * SIGHT_CLEARANCE);
    }
    const overGround = zAt(eyeX[key], eyeY[key]) + behind * CLEARANCE;
    return Math.max(z + Math.min(rise, behind * tanDeg(STEEPEST)), overGround);
  });
  const eyeZ = smoothedAbove(needed, 70, false),
    last = Math.max(Math.round(duration * FRAME_RATE) - 1, 1);
  const round = (value: number): number => Math.round(value * 1e4) / 1e4;
  return {
    keys: eyeZ.map((z, key) => {
      // A little over the track, so that more of the way ahead shows than of the way behind.
      const pitch = clamp(atan2Deg(aimZ[key] - z, behind) + fov / 8, -90, 90);
      const [col, row, alt] = [eyeX[key] / cellX, eyeY[key] / cellY, z / zScale].map(round);
      return {
        frame: key * last / (KEYS - 1),
        camera: [col, row, alt, round(wrap(headings[key], 360)), round(pitch)],
      };
    }),
  };
}
