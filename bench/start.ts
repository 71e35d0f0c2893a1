// The whole program in a 200×50 terminal: time to its first frame, frames a second while turning,
// and peak memory. Needs Linux, and util-linux's `script` for the terminal.
import { join } from "node:path";
import { shellLine } from "../src/core/shell.ts";
import { ROOT } from "../tests/support/needs.ts";
import { largeMap } from "./large_maps.ts";

/** After the first frame: how long the full light gets to bake, then how long frames are counted. */
const SETTLE_MS = 9000, COUNT_MS = 3000;

interface Run {
  readonly firstFrame: number;
  readonly fps: number;
  readonly megabytes: number;
}

async function run(args: string[], settle: number): Promise<Run> {
  const program = shellLine([Deno.execPath(), "run", "-A", join(ROOT, "main.ts"), ...args]);
  const started = performance.now();
  const child = new Deno.Command("script", {
    args: ["-qfc", `stty cols 200 rows 50; echo pid=$$.; exec ${program}`, "/dev/null"],
    env: { TERM: "xterm-256color", COLORTERM: "truecolor", TMUX: "" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const writer = child.stdin.getWriter();
  const type = (text: string): void =>
    void writer.write(new TextEncoder().encode(text)).catch(() => {});

  let pid = "", tail = "", megabytes = NaN, turning: ReturnType<typeof setInterval> | undefined;
  const frames: number[] = [];
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    const text = tail + chunk;
    const count = (mark: string): number => text.split(mark).length - tail.split(mark).length;
    pid ||= /pid=(\d+)\./.exec(text)?.[1] ?? "";
    type("\x1b[?62c".repeat(count("\x1b[c")) + "\x1b[0n".repeat(count("\x1b[5n")));
    for (let n = count("\x1b[?2026l"); n > 0; n--) frames.push(performance.now());
    tail = text.slice(-16);
    if (frames.length === 0 || turning !== undefined) continue;
    turning = setInterval(() => type("d"), 40);
    setTimeout(() => {
      const status = Deno.readTextFileSync(`/proc/${pid}/status`);
      megabytes = Number(/VmHWM:\s+(\d+)/.exec(status)![1]) / 1024;
      clearInterval(turning);
      type("\x03");
    }, settle + COUNT_MS);
  }
  await child.status;
  const from = frames[0] + settle;
  const counted = frames.filter((time) => time > from && time <= from + COUNT_MS).length;
  return { firstFrame: (frames[0] - started) / 1000, fps: counted * 1000 / COUNT_MS, megabytes };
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
