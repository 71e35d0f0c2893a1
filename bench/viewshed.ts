// How long a viewshed of 1201² cells takes, and how long the thread that reads the keys is held up
// while a world with one is built as it is during an exploration.
import { buildInBackground } from "../src/explore/background.ts";
import { withViewer } from "../src/library/layers/layers.ts";
import { measureTerrain } from "../src/terrain/measure/measure.ts";
import { viewshedOf } from "../src/terrain/sight/viewshed.ts";
import type { WorldSource } from "../src/terrain/source.ts";
import { gridOf, hills, IMAGES } from "../tests/support/landscape.ts";
import { median } from "./support/statistics.ts";

const SIDE = 1201, ROUNDS = 7, CURVATURE = 0.87 / (2 * 6_371_000);

const grid = gridOf(SIDE, SIDE, (col, row) => 1500 + 90 * hills(col / 3, row / 3), {
  cellSize: [70, 90],
});
const source: WorldSource = { grid, fileSize: [SIDE, SIDE], images: IMAGES, options: {} };
const ground = [measureTerrain(source, [])];

const times = Array.from({ length: ROUNDS }, (_: unknown, round: number): number => {
  const start = performance.now();
  viewshedOf(ground, { cell: [300 + 100 * round, 600], height: 2 }, CURVATURE);
  return performance.now() - start;
});
console.log(
  `A viewshed of ${SIDE}²: ${times[0].toFixed(0)} ms at first, then ${median(times).toFixed(0)} ms`,
);

/** The longest that a timer of 1 ms waits while a world is built. */
async function longestWait(build: () => Promise<unknown>): Promise<number> {
  let longest = 0, last = performance.now();
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await build().finally(() => clearInterval(timer));
  tick();
  return longest;
}

const without = await longestWait(() => buildInBackground(source));
const seeing = await longestWait(async () =>
  await buildInBackground(await withViewer(source, null, { viewshed: "cell:600,600" }))
);
console.log(
  `Longest wait for a key: ${seeing.toFixed(0)} ms with a viewshed, ${
    without.toFixed(0)
  } ms without`,
);
