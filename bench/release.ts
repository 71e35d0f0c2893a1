// The present code against the first release, which is taken from git. They take turns at the same
// work, and each figure is the median of the turns. Needs Linux, git, tar and util-linux's `script`.
//
//   deno task bench release [frames] [start] [threads] [scenes]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { defaultThreads } from "../src/frame/renderer.ts";
import type { Camera } from "../src/scene/view.ts";
import { buildWorld } from "../src/scene/world.ts";
import { ROOT } from "../tests/support/needs.ts";
import { cpuTime, programAt, Pty } from "./support/pty.ts";
import type { Cost, Order } from "./support/release_frames.ts";
import { MAPS, PATHS, sceneOf, viewsOf } from "./scenes.ts";
import { median } from "./support/statistics.ts";

const RELEASE = "b38f4f2";
const FULL_HD = { width: 1920, height: 1080 }, HD = { width: 1280, height: 720 };
const VIEWS = 6, TURNS = 3, WARM_UP = 2, STARTS = 5;

type Contestant = () => Promise<Cost>;

async function takeTurns(contestants: Contestant[], warmUp: number, turns: number) {
  const costs = contestants.map((): Cost[] => []);
  for (let turn = -warmUp; turn < turns; turn++) {
    for (const [which, run] of contestants.entries()) {
      const cost = await run();
      if (turn >= 0) costs[which].push(cost);
    }
  }
  return costs.map((all): Cost => ({
    wall: median(all.map(({ wall }) => wall)),
    cpu: median(all.map(({ cpu }) => cpu)),
  }));
}

function row(title: string, ...cells: (string | number)[]): void {
  const texts = cells.map((cell) => typeof cell === "number" ? cell.toFixed(1) : cell);
  console.log(title.padEnd(30) + texts.map((text) => text.padStart(10)).join(""));
}

function compare(title: string, [first, second]: Cost[], aim: string): void {
  const figures = (key: keyof Cost) => [
    first[key],
    second[key],
    (first[key] / second[key]).toFixed(2),
  ];
  row(title, ...figures("wall"), ...figures("cpu"), aim);
}

/** A process that draws what it is asked to. */
function drawer(checkout: string, threads: number, args: string[]) {
  const script = join(import.meta.dirname!, "support", "release_frames.ts");
  const child = spawn(
    Deno.execPath(),
    ["run", "-qA", "--no-config", script, checkout, String(threads), ...args],
    { stdio: ["pipe", "pipe", "inherit"] },
  );
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    drawing: (order: Order): Contestant => async () => {
      child.stdin.write(JSON.stringify(order) + "\n");
      return JSON.parse((await replies.next()).value!);
    },
    async [Symbol.asyncDispose](): Promise<void> {
      child.stdin.end();
      if (child.exitCode === null) await once(child, "exit");
    },
  };
}

async function camerasOf(args: string[]): Promise<(path: typeof PATHS[number]) => Camera[]> {
  const scene = await sceneOf(args), world = buildWorld(scene.source);
  return (path) => viewsOf(path, world, scene, VIEWS).map(({ camera }) => camera);
}

async function frames(release: string): Promise<void> {
  row("1920×1080, ms a frame", "release", "now", "ratio", "its CPU", "now", "ratio", "aim");
  for (const [map, args] of Object.entries(MAPS)) {
    const cameras = await camerasOf(args);
    await using old = drawer(release, defaultThreads(), args);
    await using now = drawer(ROOT, defaultThreads(), [...args, "--no-trees"]);
    for (const path of PATHS) {
      const order = { path, cameras: cameras(path), size: FULL_HD };
      const costs = await takeTurns([old.drawing(order), now.drawing(order)], WARM_UP, TURNS);
      compare(`  ${map}, ${path}`, costs, "1.4");
    }
  }
}

async function start(release: string, folder: string): Promise<void> {
  row("Starting, ms", "release", "now", "ratio", "its CPU", "now", "ratio", "aim");
  const render = (checkout: string): Contestant => () => {
    const [program, ...args] = [...programAt(checkout), "render", MAPS.pyrenees[0]];
    const began = performance.now(), before = cpuTime("self").children;
    run(program, ...args, "-o", join(folder, "picture.png"));
    const wall = performance.now() - began;
    return Promise.resolve({ wall, cpu: cpuTime("self").children - before });
  };
  const explore = (checkout: string, args: string[]): Contestant => async () => {
    const pty = new Pty(args, programAt(checkout)), wall = await pty.firstFrame();
    await pty.quit();
    return { wall, cpu: pty.cpuAtFirstFrame };
  };
  if (MAPS.pyrenees) {
    const costs = await takeTurns([render(release), render(ROOT)], 1, STARTS);
    compare("  render N42E001.hgt", costs, "1.5");
  }
  const costs = await takeTurns([explore(release, []), explore(ROOT, ["--no-trees"])], 1, STARTS);
  compare("  the terminal's first frame", costs, "2");
}

async function threads(): Promise<void> {
  row("1920×1080, ms a frame", "8 threads", "one", "ratio", "their CPU", "one", "ratio", "at most");
  const cameras = await camerasOf([]);
  await using eight = drawer(ROOT, 8, ["--no-trees"]);
  await using one = drawer(ROOT, 1, ["--no-trees"]);
  for (const path of PATHS) {
    const order = { path, cameras: cameras(path), size: FULL_HD };
    // Each thread compiles for itself, and draws an eighth as much before it does.
    await takeTurns([eight.drawing(order)], 4 * WARM_UP, 1);
    const costs = await takeTurns([eight.drawing(order), one.drawing(order)], WARM_UP, TURNS);
    compare(`  valley, ${path}`, costs, "1.15");
  }
}

async function scenes(): Promise<void> {
  row("1280×720, ms a frame", "mean", "worst", "mean CPU", "worst", "at most");
  for (const [title, args] of [["the cave", ["--cave"]], ["the valley, with trees", []]] as const) {
    const [camera] = (await camerasOf([...args]))("shore");
    await using now = drawer(ROOT, defaultThreads(), [...args]);
    const turned = [0, 90, 180, 270].map((turn) => {
      const cameras = Array(VIEWS).fill({ ...camera, heading: camera.heading + turn });
      return now.drawing({ path: "shore", cameras, size: HD });
    });
    const costs = await takeTurns(turned, WARM_UP, TURNS);
    const figures = (key: keyof Cost): number[] => {
      const all = costs.map((cost) => cost[key]);
      return [all.reduce((a, b) => a + b) / all.length, Math.max(...all)];
    };
    row(`  ${title}`, ...figures("wall"), ...figures("cpu"), 33.3);
  }
}

function run(program: string, ...args: string[]): void {
  const { status, stderr } = spawnSync(program, args, { cwd: ROOT, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
}

const folder = Deno.makeTempDirSync({ prefix: "ridgewalk-" }), release = join(folder, RELEASE);
try {
  run("git", "archive", `--prefix=${RELEASE}/`, "-o", join(folder, "release.tar"), RELEASE);
  run("tar", "-xf", join(folder, "release.tar"), "-C", folder);
  for (const [name, section] of Object.entries({ frames, start, threads, scenes })) {
    if (Deno.args.length === 0 || Deno.args.includes(name)) await section(release, folder);
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
