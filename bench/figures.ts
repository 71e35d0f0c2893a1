// `render --quality best` at 3840×2160, as whole commands: the time and the most memory of each.
import { join } from "node:path";
import { withFolder } from "../tests/support/folder.ts";
import { ROOT, SHARED_DATA } from "../tests/support/needs.ts";

const TILE = join(SHARED_DATA, "dem", "N42E001.hgt");
const INNSBRUCK = join(SHARED_DATA, "places", "innsbruck-terrain-rgb");
const FITTINGS = "--background white --title Andorra --legend --scale-bar --north-arrow";

const PICTURES: Readonly<Record<string, string[]>> = {
  figure: [TILE, ...`--ortho --palette elevation ${FITTINGS}`.split(" ")],
  valley: [],
  tiles: [INNSBRUCK, ..."--goto 47.26,11.39 --view fly --look 340,-8 --time 18:00".split(" ")],
};

function peakMegabytes(pid: number): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
  } catch {
    return 0; // It has just ended.
  }
}

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PICTURES)) {
  await withFolder(async (folder: string): Promise<void> => {
    const best = ["--quality", "best", "--size", "3840x2160", "-o", join(folder, "best.png")];
    const args = ["run", "-A", join(ROOT, "main.ts"), "render", ...PICTURES[name], ...best];
    const start = performance.now();
    const child = new Deno.Command(Deno.execPath(), { args, stderr: "piped" }).spawn();
    let peak = 0;
    const timer = setInterval(() => peak = Math.max(peak, peakMegabytes(child.pid)), 50);
    const { success, stderr } = await child.output().finally(() => clearInterval(timer));
    if (!success) throw new Error(new TextDecoder().decode(stderr));
    const seconds = (performance.now() - start) / 1000;
    console.log(`${name.padEnd(7)} ${seconds.toFixed(1).padStart(5)} s  ${peak.toFixed(0)} MB`);
  });
}
