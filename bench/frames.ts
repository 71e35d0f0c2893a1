// Frame times at the default quality: sizes, threads, steadiness, map size and memory.
import { Renderer } from "../src/frame/renderer.ts";
import type { FrameSize } from "../src/frame/frame.ts";
import { sharedFloats } from "../src/core/memory.ts";
import type { WorldSource } from "../src/terrain/source.ts";
import { bilinear } from "../src/terrain/terrain.ts";
import type { View } from "../src/scene/view.ts";
import { buildWorld, type World } from "../src/scene/world.ts";
import { AnsiStream } from "../src/terminal/stream.ts";
import { MAPS, PATHS, sceneOf, viewsOf } from "./scenes.ts";
import { median, percentile } from "./support/statistics.ts";

const HD = { width: 1280, height: 720 }, FULL_HD = { width: 1920, height: 1080 };
const VIEWS = 60;

function report(what: string, figures: number[], aim: string): void {
  const shown = figures.map((figure) => figure.toFixed(figure < 3 ? 2 : 1).padStart(8)).join("");
  console.log(`${what.padEnd(46)}${shown.padEnd(24)}   ${aim}`);
}

function open(world: World, threads: number): Renderer {
  const renderer = new Renderer({ threads });
  renderer.load(world);
  return renderer;
}

async function time(
  renderer: Renderer,
  views: View[],
  size: FrameSize,
  stream?: AnsiStream,
): Promise<number[]> {
  const times: number[] = [];
  for (const view of views) {
    const start = performance.now(), frame = await renderer.draw(view, size);
    stream?.encode(frame);
    times.push(performance.now() - start);
  }
  return times;
}

/** The same ground with four times the samples each way. */
function finer(source: WorldSource): WorldSource {
  const { grid, options } = source, side = (grid.width - 1) * 4 + 1;
  const values = sharedFloats(side * side).map((_, k) =>
    bilinear(grid.values, grid.width, grid.height, k % side / 4, Math.floor(k / side) / 4)
  );
  const [across, down] = options.cellSize!;
  return {
    ...source,
    grid: { ...grid, width: side, height: side, values },
    options: { ...options, cellSize: [across / 4, down / 4] },
  };
}

const scene = await sceneOf(MAPS.valley), world = buildWorld(scene.source);
const paths = PATHS.map((path) => viewsOf(path, world, scene, VIEWS));
const two = open(world, 2), one = open(world, 1);
for (const renderer of [one, two]) {
  await time(renderer, paths.flat().filter((_, k) => k % 3 === 0), HD);
}

async function overPaths(measure: (views: View[]) => Promise<number>): Promise<number[]> {
  const figures: number[] = [];
  for (const views of paths) figures.push(await measure(views));
  return figures;
}

/** The median ratio of two ways to draw, taken in turns so that both meet the same noise. */
async function ratio(
  views: View[],
  ...ways: ((some: View[]) => Promise<number[]>)[]
): Promise<number> {
  const ratios: number[] = [];
  for (let first = 0; first < views.length; first += 10) {
    const some = views.slice(first, first + 10);
    ratios.push(median(await ways[0](some)) / median(await ways[1](some)));
  }
  return median(ratios);
}

console.log(
  `${"The valley, 2 threads".padEnd(46)}${PATHS.map((path) => path.padStart(8)).join("")}   aim`,
);
const stream = new AnsiStream({ columns: 200, rows: 50, colors: "truecolor", display: "half" });
await time(two, paths[0], stream.frameSize, stream);
report(
  "200×50 cells, drawn and encoded, median ms",
  await overPaths(async (views) => median(await time(two, views, stream.frameSize, stream))),
  "11",
);
report(
  "1280×720, median ms",
  await overPaths(async (views) => median(await time(two, views, HD))),
  "33.3",
);
report(
  "1920×1080, median ms",
  await overPaths(async (views) => median(await time(two, views, FULL_HD))),
  "33.3, as a reach",
);
report(
  "1280×720, one thread ÷ two",
  await overPaths((views) =>
    ratio(views, (some) => time(one, some, HD), (some) => time(two, some, HD))
  ),
  "1.7 or more",
);
one.close();
report(
  "1280×720, steady view, 99th ÷ median",
  await overPaths(async ([view]) => {
    const times =
      (await time(two, Array.from({ length: 210 }, (_, frame) => ({ ...view, frame })), HD)).slice(
        10,
      );
    return percentile(times, 0.99) / median(times);
  }),
  "under 1.5",
);

/** The same work each time, on one thread: whatever spread it shows is the machine's. */
const ballast = Int32Array.from({ length: 2 ** 20 }, (_, k) => k);
const fixedWork = Array.from({ length: 210 }, (): number => {
  const start = performance.now();
  for (let k = 0; k < 2 ** 24; k++) ballast[k & 0xfffff] += ballast[k * 17 & 0xfffff] >> 1;
  return performance.now() - start;
}).slice(10);
report(
  "A fixed loop, 99th ÷ median",
  [percentile(fixedWork, 0.99) / median(fixedWork)],
  "the noise",
);

const resident: number[] = [];
for (let round = 0; round < 6; round++) {
  const views = Array.from({ length: 2000 }, (_, frame) => ({ ...paths[0][frame % VIEWS], frame }));
  await time(two, views, { width: 80, height: 48, samples: 2 });
  resident.push(Deno.memoryUsage().rss / 2 ** 20);
}
report("MB gained over 10,000 frames of 80×24 cells", [resident[5] - resident[0]], "none");

const large = open(buildWorld(finer(scene.source)), 2);
const scaled = (views: View[]): View[] =>
  views.map((view) => ({
    ...view,
    camera: { ...view.camera, col: view.camera.col * 4, row: view.camera.row * 4 },
  }));
await time(large, scaled(paths.flat().filter((_, k) => k % 3 === 0)), HD);
report(
  "1280×720, 4097² map ÷ 1025²",
  await overPaths((views) =>
    ratio(views, (some) => time(large, scaled(some), HD), (some) => time(two, some, HD))
  ),
  "under 1.5",
);
large.close();
two.close();
