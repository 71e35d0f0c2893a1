// The window's frame rate at 1280×720 with snow, in a Chromium that nothing drives. It is headless
// unless DISPLAY is set. The page counts the frames that it puts on its canvas.

import { rm } from "node:fs/promises";
import type { Shown } from "../src/window/protocol.ts";
import { runWindow, type WindowRun } from "../src/window/server/server.ts";
import { findProgram } from "../tests/support/needs.ts";
import { sleep, until } from "../tests/terminal/until.ts";
import { sceneOf } from "./scenes.ts";

const SETTLE_MS = 12_000;
const MEASURE_MS = 10_000;
const CASES: Readonly<Record<string, string[]>> = {
  "winter, at rest": ["--winter"],
  "winter, on tour": ["--winter", "--tour"],
};

function startChromium(url: string, profile: string, height: number): Deno.ChildProcess {
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  const args = [
    `--app=${url}`,
    `--user-data-dir=${profile}`,
    `--window-size=1280,${height}`,
    "--no-first-run",
    ...quiet.map((feature: string): string => `--disable-${feature}`),
    ...Deno.env.get("DISPLAY") ? [] : ["--headless", "--remote-debugging-port=0"],
    ...Deno.uid() === 0 ? ["--no-sandbox"] : [],
  ];
  return new Deno.Command("chromium", { args, stdout: "null", stderr: "null" }).spawn();
}

/** The page's count of frames, taken at the moment that it is next reported. */
async function nextCount(run: WindowRun): Promise<{ frames: number; at: number }> {
  const before = run.shown();
  await until(() => run.shown() !== before, () => "the page to report", 5);
  return { frames: run.shown()!.frames, at: performance.now() };
}

/** Runs `body` once a window of this outer height shows its first frame. */
async function inWindow<Result>(
  flags: string[],
  height: number,
  body: (run: WindowRun, first: Shown) => Result | Promise<Result>,
): Promise<Result> {
  const { source, explore } = await sceneOf(["--window", ...flags]);
  const host = { savePicture: (): Promise<string> => Promise.reject(new Error("not here")) };
  const run = runWindow({ source, explore, open: false, host, warn: console.error });
  const profile = Deno.makeTempDirSync({ prefix: "ridgewalk-" });
  const chromium = startChromium(run.url, profile, height);
  try {
    await until(() => run.shown()?.frames, () => "the first frame");
    return await body(run, run.shown()!);
  } finally {
    run.stop();
    await run.done;
    chromium.kill();
    await chromium.status;
    // Its helpers go on writing for a moment.
    await sleep(1000);
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

async function measure(run: WindowRun, first: Shown): Promise<string[]> {
  await sleep(SETTLE_MS);
  const from = await nextCount(run);
  const seen: Shown[] = [];
  let to = from;
  while (to.at - from.at < MEASURE_MS) {
    to = await nextCount(run);
    seen.push(run.shown()!);
  }
  seen.sort((a: Shown, b: Shown): number => a.width - b.width);
  const fps = (to.frames - from.frames) * 1000 / (to.at - from.at);
  const sizes = [first, seen[seen.length >> 1], seen[0], seen.at(-1)!]
    .map(({ width, height }: Shown): string => `${width}×${height}`);
  return [fps.toFixed(1), "30", ...sizes];
}

function printRow(name: string, cells: string[]): void {
  console.log(name.padEnd(18) + cells.map((cell: string): string => cell.padStart(11)).join(""));
}

if (findProgram("chromium") === undefined) console.log("The window's benchmark needs chromium.");
else {
  // A trial window shows how much of its height the browser keeps for itself.
  const border = 720 - await inWindow(["--still"], 720, (_, first: Shown): number => first.height);
  printRow("Window", ["fps", "target", "window", "drawn at", "least", "most"]);
  for (const [name, flags] of Object.entries(CASES)) {
    printRow(name, await inWindow(flags, 720 + border, measure));
  }
}
