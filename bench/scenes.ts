// The maps and camera paths that frames are timed on.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Invocation, parseArguments } from "../src/cli/arguments.ts";
import { loadScene, type Scene } from "../src/cli/scene.ts";
import { startView } from "../src/explore/camera/start.ts";
import { cosDeg, sinDeg } from "../src/math/portable.ts";
import type { Camera, View } from "../src/scene/view.ts";
import type { World } from "../src/scene/world.ts";
import { SHARED_DATA } from "../tests/support/needs.ts";

export const PATHS = ["shore", "ridge", "orbit"] as const;

const SRTM_TILE = join(SHARED_DATA, "dem", "N42E001.hgt");

/**
 * The command line of each map, 1025 samples a side. The Pyrenees are flooded, to have a shore.
 * Their exaggeration is given, so that every path and every contestant draws the same relief.
 */
export const MAPS: Readonly<Record<string, string[]>> = {
  valley: [],
  ...existsSync(SRTM_TILE) &&
    { pyrenees: [SRTM_TILE, "--crop", "88,88,1025,1025", "--water", "900", "--exaggerate", "2"] },
};

/** The scene that the program would load for these words of a command line. */
export function sceneOf(args: readonly string[]): Promise<Scene> {
  return loadScene(parseArguments(args) as Invocation);
}

/** The highest sample, once a tax on its distance from the middle has kept it off the edge. */
function summit({ terrain }: World): Camera {
  const { width, height, heights, col0, row0, min, max } = terrain;
  let best = { col: 0, row: 0, alt: 0, heading: 0, pitch: -10 }, bestScore = -Infinity;
  heights.forEach((alt, at) => {
    const i = at % width, j = Math.floor(at / width);
    const score = (alt - min) / (max - min) - Math.hypot(i / width - 0.5, j / height - 0.5);
    if (score <= bestScore) return;
    best = { ...best, col: col0 + i, row: row0 + j, alt };
    bestScore = score;
  });
  return best;
}

/**
 * `count` views. Shore: from where a walk starts, out over the water, looking from side to side.
 * Ridge: a full turn, just above a summit. Orbit: once around the whole block.
 */
export function viewsOf(
  path: typeof PATHS[number],
  world: World,
  { explore }: Scene,
  count: number,
): View[] {
  const { terrain, defaults } = world;
  const start = startView(world, { ...explore, view: path === "orbit" ? "orbit" : "walk" });
  const from = start.camera, peak = summit(world);
  const middleCol = terrain.col0 + (terrain.width - 1) / 2;
  const middleRow = terrain.row0 + (terrain.height - 1) / 2;
  const cameras = {
    shore(share: number): Camera {
      const col = from.col + 20 * share * sinDeg(from.heading);
      const row = from.row - 20 * share * cosDeg(from.heading);
      const heading = from.heading + 30 * sinDeg(360 * share);
      return startView(world, { view: "walk", camera: [col, row, 0, heading, from.pitch] }).camera;
    },
    ridge(share: number): Camera {
      return { ...peak, alt: peak.alt + 3 * defaults.eyeHeight, heading: 360 * share };
    },
    orbit(share: number): Camera {
      const east = (from.col - middleCol) * terrain.cellX,
        south = (from.row - middleRow) * terrain.cellY;
      const sin = sinDeg(360 * share), cos = cosDeg(360 * share);
      return {
        ...from,
        col: middleCol + (east * cos - south * sin) / terrain.cellX,
        row: middleRow + (east * sin + south * cos) / terrain.cellY,
        heading: from.heading + 360 * share,
      };
    },
  };
  return Array.from({ length: count }, (_, frame) => ({
    ...start,
    frame,
    camera: cameras[path](frame / count),
  }));
}
