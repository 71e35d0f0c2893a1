// The whole program in a 200×50 terminal: time to its first frame, frames a second while turning,
// and peak memory. Needs Linux, and util-linux's `script` for the terminal.
import { sleep } from "../tests/terminal/until.ts";
import { largeMap } from "./support/large_maps.ts";
import { Pty } from "./support/pty.ts";

/** After the first frame: how long the full light gets to bake, then how long frames are counted. */
const SETTLE_MS = 9000, COUNT_MS = 3000;

interface Run {
  readonly firstFrame: number;
  readonly fps: number;
  readonly megabytes: number;
}

async function run(args: string[], settle: number): Promise<Run> {
  // A large map that is in the cache opens several times as fast.
  const cache = Deno.makeTempDirSync({ prefix: "ridgewalk-" });
  const pty = new Pty([...args, "--cache", cache]);
  const first = await pty.firstFrame(), from = first + settle;
  const turning = setInterval(() => pty.type("d"), 40);
  await sleep(settle + COUNT_MS);
  clearInterval(turning);
  const megabytes = pty.megabytes("VmHWM");
  await pty.quit();
  Deno.removeSync(cache, { recursive: true });
  const counted = pty.frames.filter((time) => time > from && time <= from + COUNT_MS).length;
  return { firstFrame: first / 1000, fps: counted * 1000 / COUNT_MS, megabytes };
}

function report(title: string, { firstFrame, fps, megabytes }: Run, aim: string): void {
  const figures = [firstFrame.toFixed(2), fps.toFixed(1), megabytes.toFixed(0)];
  console.log(`${title.padEnd(24)}${figures.map((text) => text.padStart(9)).join("")}   ${aim}`);
}

console.log(`${"".padEnd(24)}  first s      fps       MB   aim`);
const valley: Run[] = [];
for (let round = 0; round < 5; round++) valley.push(await run([], SETTLE_MS / 2));
valley.sort((a, b) => a.firstFrame - b.firstFrame);
report("valley (middle of 5)", valley[2], "1 s, 30 fps, 300 MB");
report("cave", await run(["--cave"], SETTLE_MS / 2), "30 fps");
for (
  const [name, title, aim] of [
    ["N46E007.hgt", "3601² SRTM tile", "3 s, 30 fps, 700 MB"],
    ["4033.png", "4033² 16-bit PNG", "3 s"],
    ["8129.png", "8129² 16-bit PNG", "700 MB"],
    ["20000.tif", "20000² tiled GeoTIFF", "1500 MB"],
  ]
) report(title, await run([await largeMap(name)], SETTLE_MS), aim);
