// Frames of walks in the built-in valley, as a terminal asks for them.
import { Explorer } from "../../src/explore/explorer.ts";
import type { FrameSize } from "../../src/frame/frame.ts";
import { defaultThreads, Renderer } from "../../src/frame/renderer.ts";
import type { Move } from "../../src/input/events.ts";
import type { Image } from "../../src/core/grid.ts";
import { buildWorld } from "../../src/scene/world.ts";
import { sceneOf } from "../scenes.ts";

/** The keys that are held, and the heading at the start where it isn't the valley's own. */
export const WALKS: Readonly<Record<string, { moves: readonly Move[]; heading?: number }>> = {
  "to the lake": { moves: ["forward"] },
  "over land": { moves: ["forward"], heading: 150 },
  "in a curve": { moves: ["forward", "turnRight"] },
};

/** Enough to reach full speed before the first frame. */
const RUN_UP_STEPS = 20;

export async function walkFrames(name: string, size: FrameSize, count: number): Promise<Image[]> {
  const { moves, heading } = WALKS[name];
  const renderer = new Renderer({ threads: defaultThreads() });
  const scene = await sceneOf([]);
  const world = buildWorld(scene.source);
  const [col, row, alt, ownHeading, pitch] = scene.explore.home!;
  const explorer = new Explorer(world, { home: [col, row, alt, heading ?? ownHeading, pitch] });
  renderer.load(world);
  for (const move of moves) explorer.act({ kind: "hold", move, down: true });
  for (let step = 0; step < RUN_UP_STEPS; step++) explorer.step();
  const frames: Image[] = [];
  while (frames.length < count) {
    explorer.step();
    const { width, height, data } = await renderer.draw(explorer.view, size);
    frames.push({ width, height, data: data.slice() });
  }
  renderer.close();
  return frames;
}
