// What trees add to a frame of the valley, in CPU time on one thread, along short walks.
import { startView } from "../src/explore/camera/start.ts";
import type { FrameSize } from "../src/frame/frame.ts";
import { Renderer } from "../src/frame/renderer.ts";
import type { View } from "../src/scene/view.ts";
import { buildWorld } from "../src/scene/world.ts";
import { groundHeight } from "../src/terrain/ground.ts";
import { sceneOf } from "./scenes.ts";
import { cpuMs } from "./support/cpu.ts";

const { source, explore } = await sceneOf([]), world = buildWorld(source);
const start = startView(world, explore), renderer = new Renderer({ threads: 0 });
renderer.load(world);

/** A column, a row and a heading to walk from, and the target at 1280×720. */
const WALKS: [string, number, number, number, string][] = [
  ["shore, the start", start.camera.col, start.camera.row, start.camera.heading, "25%"],
  ["shore, west", 420, 770, 20, "25%"],
  ["shore, east", 560, 780, 345, "25%"],
  ["forest, south", 400, 900, 20, "50%"],
  ["forest, by the lake", 490, 812, 5, "50%"],
  ["forest, east", 800, 560, 270, "50%"],
];
const SIZES: [string, FrameSize][] = [
  ["1280×720", { width: 1280, height: 720 }],
  ["200×50 cells", { width: 200, height: 100, samples: 2 }],
];
const FRAMES = 30, CELLS_A_FRAME = 0.1;

function viewAlong(col: number, row: number, heading: number, frame: number): View {
  col += Math.sin(heading * Math.PI / 180) * frame * CELLS_A_FRAME;
  row -= Math.cos(heading * Math.PI / 180) * frame * CELLS_A_FRAME;
  const ground = Math.max(groundHeight(world.terrain, "bilinear", col, row), start.water!);
  const camera = { col, row, alt: ground + world.defaults.eyeHeight, heading, pitch: 0 };
  return { ...start, camera, frame };
}

/** The mean milliseconds without trees and with them. They take turns, so both meet the same noise. */
async function measure(col: number, row: number, heading: number, size: FrameSize) {
  const sums = [0, 0];
  for (let frame = -5; frame < FRAMES; frame++) {
    for (const which of [0, 1]) {
      const view = { ...viewAlong(col, row, heading, frame), trees: which === 1 };
      const ms = await cpuMs(() => renderer.draw(view, size));
      if (frame >= 0) sums[which] += ms / FRAMES;
    }
  }
  return sums;
}

for (const [sizeName, size] of SIZES) {
  // The engine compiles on other threads, whose time would count.
  for (const [, col, row, heading] of WALKS.slice(2, 4)) await measure(col, row, heading, size);
  for (const [name, col, row, heading, most] of WALKS) {
    const [bare, wooded] = await measure(col, row, heading, size);
    const added = `${bare.toFixed(1)} → ${wooded.toFixed(1)} ms`;
    const share = `${Math.round((wooded / bare - 1) * 100)}% more`;
    const target = size.samples ? "under 33 ms" : `at most ${most} more`;
    console.log(
      `${`${sizeName}, ${name}`.padEnd(34)}${added.padStart(18)}${share.padStart(11)}   ${target}`,
    );
  }
}
renderer.close();
