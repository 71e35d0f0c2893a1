// What overlays cost to load and to draw, in CPU time on one thread, and then what a viewshed does.
// It needs ../shared/data.
import { join } from "node:path";
import { memorySource } from "../src/formats/bytes/source.ts";
import { loadMap } from "../src/formats/load.ts";
import type { FrameSize } from "../src/frame/frame.ts";
import { Renderer } from "../src/frame/renderer.ts";
import { startView } from "../src/explore/camera/start.ts";
import type { ExploreOptions } from "../src/explore/options.ts";
import { loadSceneImages } from "../src/library/assets.ts";
import {
  type OverlayFile,
  readOverlay,
  readOverlays,
} from "../src/library/layers/overlay_files.ts";
import { placeOverlays } from "../src/library/layers/overlays.ts";
import { buildWorld } from "../src/scene/world.ts";
import { AnsiStream } from "../src/terminal/stream.ts";
import { SHARED_DATA } from "../tests/support/needs.ts";
import { cpuMs } from "./support/cpu.ts";
import { median } from "./support/statistics.ts";

const ANDORRA = ["lakes", "rivers", "paths", "hiking-routes", "peaks", "places"];
const VIEWS: Readonly<Record<string, ExploreOptions>> = {
  "whole map": {},
  "over Andorra": { camera: [624, 600, 4200, 20, -20] },
  "on a summit": { goto: [477.5, 399.7], look: { heading: 150 } },
};

const map = await loadMap(join(SHARED_DATA, "dem", "N42E001.hgt")),
  images = await loadSceneImages();

function report(what: string, figure: string, target: string): void {
  console.log(`${what.padEnd(44)}${figure.padStart(20)}   ${target}`);
}

function fileOf(name: string, text: string): Promise<OverlayFile> {
  const names = { name, gdalPath: name, sibling: () => Promise.resolve(null) };
  return readOverlay(memorySource(new TextEncoder().encode(text), names));
}

/** A way to draw frame `n` of a view as a picture, or as a terminal is sent it. */
async function open(all: readonly OverlayFile[]) {
  const { overlays } = await placeOverlays({ all, route: null }, map);
  const world = buildWorld({
    grid: map.grid,
    fileSize: [1201, 1201],
    images,
    overlays,
    options: {},
  });
  const renderer = new Renderer({ threads: 0 });
  renderer.load(world);
  return (options: ExploreOptions, inTerminal: boolean) => {
    const start = startView(world, options);
    const stream = new AnsiStream({ columns: 200, rows: 50, colors: "truecolor", display: "half" });
    const size: FrameSize = inTerminal ? stream.frameSize : { width: 1280, height: 720 };
    return async (n: number, turn: number = 0.2): Promise<number> => {
      const camera = { ...start.camera, heading: start.camera.heading + n * turn };
      const frame = await renderer.draw({ ...start, camera }, size, { sightings: inTerminal });
      return inTerminal ? stream.encode(frame).length : 0;
    };
  };
}

/**
 * The milliseconds of each in each round. They take turns, so that all meet the same noise. As many rounds
 * go first uncounted, since CPU time includes the compiler's threads.
 */
async function measure(
  draws: ((n: number) => Promise<unknown>)[],
  rounds: number,
): Promise<number[][]> {
  const times = draws.map((): number[] => []);
  for (let round = -rounds; round < rounds; round++) {
    for (const [which, draw] of draws.entries()) {
      const ms = await cpuMs(() => draw(Math.abs(round) % 30));
      if (round >= 0) times[which].push(ms);
    }
  }
  return times;
}

const fixes = Array.from({ length: 100_000 }, (_, n) => {
  const lat = 42.5 + 0.1 * Math.sin(n / 9000) + 0.001 * Math.sin(n / 40), lon = 1.3 + n / 250_000;
  return `<trkpt lat="${lat.toFixed(7)}" lon="${lon.toFixed(7)}"><ele>1500.0</ele>` +
    "<time>2024-01-01T00:00:00Z</time><extensions><hr>120</hr></extensions></trkpt>\n";
});
const track = `<gpx><trk><trkseg>${fixes.join("")}</trkseg></trk></gpx>`;
const loading = await cpuMs(async () =>
  placeOverlays({ all: [await fileOf("track.gpx", track)], route: null }, map)
);
report("reading and placing 100,000 points of GPX", `${loading.toFixed(0)} ms`, "under 2000 ms");

const overlay = ANDORRA.map((name) => join(SHARED_DATA, "places", "andorra", `${name}.geojson`));
const bare = await open([]), andorra = await open((await readOverlays({ overlay })).all);
for (const [name, options] of Object.entries(VIEWS)) {
  for (const inTerminal of [false, true]) {
    const [without, withThem] = await measure(
      [bare, andorra].map((one) => one(options, inTerminal)),
      inTerminal ? 240 : 60,
    );
    const ratio = median(withThem.map((ms, round) => ms / without[round]));
    const added = `+${(ratio * 100 - 100).toFixed(1)}% of ${median(without).toFixed(1)} ms`;
    report(`Andorra, ${name}, ${inTerminal ? "200×50 cells" : "1280×720"}`, added, "under 15%");
  }
}

const rows = Array.from(
  { length: 10_000 },
  (_, n) => `Place ${n},${42 + n * 0.7548777 % 1},${1 + n * 0.5698403 % 1}`,
);
const crowd = await open([await fileOf("crowd.csv", `name,lat,lon\n${rows.join("\n")}`)]);
for (const [name, options] of Object.entries(VIEWS)) {
  const [ms] = await measure([crowd(options, true)], 31);
  report(`10,000 labels, ${name}, 200×50 cells`, `${median(ms).toFixed(1)} ms`, "under 33 ms");
}

const [unlabelled, labelled] = await Promise.all([bare, crowd].map(async (one) => {
  const draw = one(VIEWS["over Andorra"], true);
  for (let n = 0; n < 30; n++) await draw(n, 0);
  return await draw(30, 0);
}));
report("bytes that labels add to a frame at rest", `${labelled - unlabelled}`, "0");

await import("./viewshed.ts");
