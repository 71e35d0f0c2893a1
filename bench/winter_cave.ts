// What falling snow adds to a frame, and what a frame in the cave costs, in CPU time on one thread.
import { startView } from "../src/explore/camera/start.ts";
import type { FrameSize } from "../src/frame/frame.ts";
import { Renderer } from "../src/frame/renderer.ts";
import type { View } from "../src/scene/view.ts";
import { buildWorld } from "../src/scene/world.ts";
import { sceneOf } from "./scenes.ts";
import { cpuMs } from "./support/cpu.ts";
import { median } from "./support/statistics.ts";

const HD = { width: 1280, height: 720 };
const renderer = new Renderer({ threads: 0 });

async function open(flag: string): Promise<View> {
  const { source, explore } = await sceneOf([flag]), world = buildWorld(source);
  renderer.load(world);
  return startView(world, explore);
}

/** The median milliseconds of each view. They take turns, so that all meet the same noise. */
async function measure(views: View[], size: FrameSize): Promise<number[]> {
  const warmUp = 10, rounds = 31, batch = size === HD ? 1 : 10;
  const times = views.map((): number[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [which, view] of views.entries()) {
      const ms = await cpuMs(async (): Promise<void> => {
        for (let n = 0; n < batch; n++) {
          await renderer.draw({ ...view, frame: round * 20 + n }, size);
        }
      });
      if (round >= 0) times[which].push(ms / batch);
    }
  }
  return times.map(median);
}

function report(what: string, figure: string, target: string): void {
  console.log(`${what.padEnd(34)}${figure.padStart(20)}   ${target}`);
}

const shore = await open("--winter");
const SIZES: [string, FrameSize][] = [
  ["1280×720", HD],
  ["200×50 cells", { width: 200, height: 100, samples: 2 }],
  ["80×24 cells", { width: 80, height: 48, samples: 2 }],
];
for (const [name, size] of SIZES) {
  const [clear, snowy] = await measure([{ ...shore, snow: false }, { ...shore, snow: true }], size);
  const share = Math.round((snowy - clear) / snowy * 100);
  report(`snow, ${name}`, `${share}% of ${snowy.toFixed(1)} ms`, "under 15%");
}

const hall = await open("--cave");
const turned = [0, 90, 180].map((heading) => ({ ...hall, camera: { ...hall.camera, heading } }));
for (const [which, ms] of (await measure(turned, HD)).entries()) {
  const what = `cave, 1280×720, heading ${turned[which].camera.heading}`;
  report(what, `${ms.toFixed(1)} ms`, "under 45 ms (30 fps on two cores)");
}
renderer.close();
