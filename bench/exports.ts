// How long `ridgewalk export` takes over a map of 1201² cells, from its start to its exit.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { withFolder } from "../tests/support/folder.ts";
import { ROOT, SHARED_DATA } from "../tests/support/needs.ts";
import { median } from "./support/statistics.ts";

const ROUNDS = 3, AIM_SECONDS = 5;
const JOBS = [
  "map.glb",
  "map.glb --max-error 1",
  "map.obj",
  "map.stl",
  "map.tif",
  "map.png",
  "map.r16 --resize 4033x4033",
];

const [map = join(SHARED_DATA, "dem", "N42E001.hgt")] = Deno.args;
if (!existsSync(map)) throw new Error(`There is no ${map}. Name a map.`);

console.log(`Median of ${ROUNDS} runs; the aim is under ${AIM_SECONDS} s.`);
await withFolder(async (folder: string): Promise<void> => {
  for (const job of JOBS) {
    const [name, ...flags] = job.split(" "), output = join(folder, name), seconds: number[] = [];
    const args = ["run", "-A", join(ROOT, "main.ts"), "export", map, "-o", output, ...flags];
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const { success, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
      if (!success) throw new Error(new TextDecoder().decode(stderr));
      seconds.push((performance.now() - start) / 1000);
    }
    const megabytes = (Deno.statSync(output).size / 1e6).toFixed(1);
    console.log(`${job.padEnd(28)}${median(seconds).toFixed(2)} s ${megabytes.padStart(7)} MB`);
  }
});
