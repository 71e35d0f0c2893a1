// Maps that load around the eye: the Innsbruck pyramid on loopback, and a folder of a thousand tiles.
// Name parts to run only those: start, flight, memory, frames, maplibre, folder.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sharedFloats } from "../src/core/memory.ts";
import { Renderer } from "../src/frame/renderer.ts";
import { loadSceneImages } from "../src/library/assets.ts";
import { lookOf } from "../src/options/look.ts";
import type { View } from "../src/scene/view.ts";
import { buildWorld, type World } from "../src/scene/world.ts";
import { openMap } from "../src/sources/open.ts";
import { cellSizeAt } from "../src/terrain/local_frame.ts";
import { findProgram, ROOT, SHARED_DATA } from "../tests/support/needs.ts";
import { sharesOf } from "../tests/support/planet.ts";
import { type TileServer, withServer } from "../tests/support/tile_server.ts";
import { sleep, until } from "../tests/terminal/until.ts";
import { tileFolder } from "./support/large_maps.ts";
import { type Eye, maplibrePage, runMaplibre } from "./support/maplibre.ts";
import { PROGRAM, Pty } from "./support/pty.ts";
import { median, percentile } from "./support/statistics.ts";

const PYRAMID = join(SHARED_DATA, "places", "innsbruck-terrain-rgb"),
  OUT = join(ROOT, "bench", "out");
const HD = { width: 1280, height: 720 };
const VALLEY: Eye = { lat: 47.265, lon: 11.39, alt: 610, heading: 340, pitch: 8 };
const SUMMIT: Eye = { lat: 47.3125, lon: 11.3835, alt: 2330, heading: 200, pitch: -8 };
const ALOFT: Eye = { lat: 47.4, lon: 11.5, alt: 5000, heading: 220, pitch: -25 };
/** A status line that stays free of "loading" for this long is that of a complete picture. */
const QUIET_MS = 1500;
/** Frames that go uncounted while the engine compiles, and those that count. */
const WARM_UP = 60, ROUNDS = 90;

const scratch = Deno.makeTempDirSync({ prefix: "ridgewalk-" });
let caches = 0, served = 0;
const newCache = (): string => join(scratch, `cache-${caches++}`);

function report(what: string, figures: readonly number[], aim: string = ""): void {
  const shown = figures.map((figure) =>
    figure.toFixed(figure < 10 ? 2 : figure < 100 ? 1 : 0).padStart(8)
  );
  console.log(`${what.padEnd(58)}${shown.join("").padEnd(24)}   ${aim}`);
}

async function pyramidTile(path: string): Promise<Response | undefined> {
  if (!/^\/\d+\/\d+\/\d+\.png$/.test(path) || !existsSync(join(PYRAMID, path))) return;
  const bytes = await Deno.readFile(join(PYRAMID, path));
  served += bytes.length;
  return new Response(bytes, { headers: { "content-type": "image/png" } });
}

async function openWorld({ template }: TileServer): Promise<World> {
  const { grid, tiles, info } = await openMap([template], { cache: newCache() });
  const images = await loadSceneImages();
  return buildWorld({ grid, tiles, fileSize: [info.width, info.height], images, options: {} });
}

function cellOf({ chunks }: World, lat: number, lon: number): number[] {
  return sharesOf(lat, lon).map((share: number): number => share * chunks!.width - 0.5);
}

/** Resolves to the time at which the last of the ground in sight was shown. */
async function completion(pty: Pty): Promise<number> {
  let last = await pty.firstFrame();
  await until(
    () => {
      if (pty.status.includes("loading")) last = pty.elapsed;
      return pty.elapsed - last > QUIET_MS;
    },
    () => "a complete picture",
    5,
  );
  return last;
}

async function start({ template }: TileServer): Promise<void> {
  const runs: number[][] = [];
  for (let round = 0; round < 3; round++) {
    const pty = new Pty([
      template,
      "--goto",
      `${SUMMIT.lat},${SUMMIT.lon}`,
      "--view",
      "walk",
      "--cache",
      newCache(),
    ]);
    runs.push([await pty.firstFrame(), await completion(pty)]);
    await pty.quit();
  }
  report("200×50, cold cache: first picture, s (middle of 3)", [
    median(runs.map(([ms]) => ms)) / 1000,
  ], "1.5");
  report("200×50, cold cache: complete picture, s", [median(runs.map(([, ms]) => ms)) / 1000], "5");
}

/** Plays a flight through these latitudes and longitudes, at a height and in metres a second. */
async function fly(
  server: TileServer,
  route: number[][],
  alt: number,
  speed: number,
): Promise<[Pty, number]> {
  const world = await openWorld(server), cells = route.map(([lat, lon]) => cellOf(world, lat, lon));
  const [cell] = cellSizeAt(world.chunks!.scale, cells[0][1]), keys = [];
  for (let leg = 1, frame = 0; leg < cells.length; leg++) {
    const [cols, rows] = cells[leg].map((end: number, axis: number): number =>
      end - cells[leg - 1][axis]
    );
    const facing = [alt, Math.atan2(cols, -rows) * 180 / Math.PI, -10];
    keys.push({ frame, camera: [...cells[leg - 1], ...facing] });
    frame += Math.round(Math.hypot(cols, rows) * cell / speed * 30);
    keys.push({ frame: frame - 1, camera: [...cells[leg], ...facing] });
  }
  const path = join(scratch, "flight.json");
  Deno.writeTextFileSync(path, JSON.stringify({ version: 1, fps: 30, keys }));
  const pty = new Pty([server.template, "--path", path, "--cache", newCache()]);
  await pty.firstFrame();
  return [pty, keys.at(-1)!.frame / 30 * 1000];
}

async function flight(server: TileServer): Promise<void> {
  // Up the Inn valley, 500 m over its floor. The first seconds, in which everything loads, count too.
  const [pty, duration] = await fly(
    server,
    [[47.28, 11.5], [47.265, 11.39], [47.27, 11.33]],
    1100,
    500,
  );
  await sleep(duration);
  const gaps = pty.frames.slice(1).map((time: number, n: number): number => time - pty.frames[n]);
  await pty.quit();
  report(
    "200×50 at 500 m/s: frames a second",
    [gaps.length * 1000 / gaps.reduce((a, b) => a + b)],
    "30",
  );
  report("200×50 at 500 m/s: 99th percentile between frames, ms", [percentile(gaps, 0.99)], "50");
}

async function memory(server: TileServer): Promise<void> {
  // Five lines of 100 km across the data, at ten times the speed, to save time.
  const route = [0, 1, 2, 3, 4, 5].map((
    n: number,
  ): number[] => [n % 2 ? 47.95 : 47.05, 11.1 + n * 0.16]);
  const [pty, duration] = await fly(server, route, 3600, 5000), megabytes: number[] = [];
  for (let line = 0; line < 5; line++) {
    await sleep(duration / 5);
    megabytes.push(pty.megabytes("VmRSS"));
  }
  report("Resident MB after each 100 km of 500", megabytes, "flat");
  report("Peak MB", [pty.megabytes("VmHWM")], "700");
  await pty.quit();
}

/** The same ground as one grid of 4096² samples, 26 m apart, which holds nearly all of the data. */
async function singleGrid(world: World): Promise<World> {
  const stride = world.chunks!.width / 2 ** 20,
    side = 4096,
    [col, row] = cellOf(world, 47.48, 11.5);
  const [left, top] = [col, row].map((cell: number): number =>
    Math.round((cell / stride - side / 2) / 256) * 256
  );
  const values = sharedFloats(side * side), region = { left, top, width: side, height: side };
  values.set(
    (await world.loaded!.pyramid.read(Math.log2(stride), region)).values.map((value) => value || 0),
  );
  const [col0, row0] = [left, top].map((sample: number): number => (sample + 0.5) * stride - 0.5);
  const cellSize = cellSizeAt(world.chunks!.scale, row),
    units = { fullScale: null, metresPerValue: 1 };
  const grid = { width: side, height: side, values, col0, row0, stride, cellSize, ...units };
  const options = { outliers: "keep" } as const;
  return buildWorld({ grid, fileSize: [side, side], images: await loadSceneImages(), options });
}

function viewFrom(world: World, { lat, lon, ...eye }: Eye, curved: boolean): View {
  const [col, row] = cellOf(world, lat, lon), camera = { col, row, ...eye };
  return {
    ...lookOf({}, 0),
    camera,
    frame: 0,
    block: false,
    guessedExaggeration: 1,
    guessedCurvature: curved,
  };
}

/** For each view, the median milliseconds of each renderer. They take turns, to meet the same noise. */
async function timeFrames(
  worlds: World[],
  views: (eye: Eye) => View[],
  eyes: Eye[],
): Promise<number[][]> {
  const renderers = worlds.map((world: World): Renderer => {
    const renderer = new Renderer({ threads: 2 });
    renderer.load(world);
    return renderer;
  });
  const medians: number[][] = [];
  for (const eye of eyes) {
    const times = renderers.map((): number[] => []);
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const [n, view] of views(eye).entries()) {
        const begun = performance.now();
        await renderers[n].draw(view, HD);
        times[n].push(performance.now() - begun);
      }
    }
    medians.push(times.map((some: number[]): number => median(some.slice(WARM_UP))));
  }
  for (const renderer of renderers) renderer.close();
  return medians;
}

/** Seconds for the whole of `render` at 1280×720 with a cold cache, and the megabytes that it fetches. */
async function renderCold(
  { template }: TileServer,
  { lat, lon, alt, heading, pitch }: Eye,
): Promise<number[]> {
  const [program, ...args] = [
    ...[...PROGRAM, "render", template, "--camera", `geo:${[lat, lon, alt, heading, pitch]}`],
    ...["--size", "1280x720", "--cache", newCache(), "-o", join(OUT, "ridgewalk.png")],
  ];
  const begun = performance.now(), before = served;
  const { success, stderr } = await new Deno.Command(program, { args }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return [(performance.now() - begun) / 1000, (served - before) / 1e6];
}

async function frames(server: TileServer): Promise<void> {
  const world = await openWorld(server), eyes = [VALLEY, SUMMIT, ALOFT], cold = [];
  const views = (eye: Eye): View[] => [viewFrom(world, eye, true), viewFrom(world, eye, false)];
  const times = await timeFrames([world, await singleGrid(world)], views, eyes);
  for (const eye of eyes) cold.push(await renderCold(server, eye));
  console.log(`${"".padEnd(58)}  valley  summit   aloft`);
  report("1280×720, median ms", times.map(([chunks]) => chunks));
  report("1280×720, chunks ÷ one flat grid", times.map(([chunks, grid]) => chunks / grid), "1.3");
  report("1280×720, cold cache: the whole of `render`, s", cold.map(([seconds]) => seconds));
  report("1280×720, cold cache: MB fetched", cold.map(([, megabytes]) => megabytes), "25");
}

async function maplibre(server: TileServer): Promise<void> {
  if (!findProgram("chromium")) return console.log("MapLibre is skipped: it needs chromium.");
  server.fault = await maplibrePage(SUMMIT);
  const before = served, theirs = await runMaplibre(server.url, join(OUT, "maplibre.png"));
  const fetched = (served - before) / 1e6, world = await openWorld(server);
  const [seconds, megabytes] = await renderCold(server, SUMMIT);
  const [[frame]] = await timeFrames([world], (eye: Eye) => [viewFrom(world, eye, true)], [SUMMIT]);
  const [theirFrame, theirSeconds] = [median(theirs.frames), theirs.complete / 1000];
  console.log(`${"From the summit, 1280×720".padEnd(58)}MapLibre    ours   ratio`);
  report("A frame, ms", [theirFrame, frame, theirFrame / frame], "20");
  report("A complete picture, s", [theirSeconds, seconds, theirSeconds / seconds], "3");
  report("MB fetched", [fetched, megabytes]);
}

async function folder(): Promise<void> {
  const words = [await tileFolder(), "--cache", newCache()];
  for (const [time, aim] of [["first", "3"], ["second", "at once"]]) {
    const pty = new Pty(words);
    const seconds = [await pty.firstFrame(), await completion(pty)].map((ms: number): number =>
      ms / 1000
    );
    await pty.quit();
    report(`1000 tiles, ${time} time: first and complete picture, s`, seconds, aim);
  }
}

const PARTS = { start, flight, memory, frames, maplibre, folder };
Deno.mkdirSync(OUT, { recursive: true });
try {
  for (const [name, part] of Object.entries(PARTS)) {
    if (Deno.args.length > 0 && !Deno.args.includes(name)) continue;
    if (name === "folder" || existsSync(PYRAMID)) await withServer([pyramidTile], part);
    else console.log(`"${name}" is skipped: it needs the tiles in ${PYRAMID}.`);
  }
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
