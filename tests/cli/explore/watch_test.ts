// --watch and memory, which Linux's /proc and prlimit show and limit.
import assert from "node:assert/strict";
import { join } from "node:path";
import { lacksProgram } from "../../support/needs.ts";
import { processStatus } from "../../support/processes.ts";
import { withShell } from "../../terminal/tmux.ts";
import { RIDGEWALK_LINE, run, succeeded } from "../support.ts";

const ignore = lacksProgram("tmux", "bash", "ps", "prlimit");
const SIDE = 2049, MAP_BYTES = SIDE * SIDE * 4;

function writeMap(pane, side) {
  const heights = new Uint16Array(side * side).map((_, at) => at % side + at / side);
  Deno.writeFileSync(join(pane.folder, "next"), new Uint8Array(heights.buffer));
  Deno.renameSync(join(pane.folder, "next"), join(pane.folder, "map.r16"));
}

/** Returns the program's process, and a way to read one of its figures in bytes. */
async function watch(pane, side) {
  writeMap(pane, side);
  // That keeps glibc from holding on to freed blocks, which would blur the figures.
  const env = "MALLOC_MMAP_THRESHOLD_=1000000";
  await pane.enter(
    `clear; ${env} ${RIDGEWALK_LINE} map.r16 --watch --still --quality plain --threads 1`,
  );
  await pane.sees(/[▀▄]/);
  const { pid } = (await pane.processes()).at(-1);
  const bytesOf = (field) => 1024 * new RegExp(`${field}:\\s*(\\d+)`).exec(processStatus(pid))[1];
  return { pid, bytesOf };
}

Deno.test(
  "saving a map again and again takes no more memory",
  { ignore },
  () =>
    withShell(80, 24, async (pane) => {
      const { bytesOf } = await watch(pane, SIDE), sizes = [];
      // The help lists what was guessed about the present map.
      await pane.keys("h");
      for (let save = 1; save <= 7; save++) {
        writeMap(pane, SIDE - save);
        await pane.sees(new RegExp(`Read as ${SIDE - save}x`));
        sizes.push(bytesOf("VmRSS"));
      }
      // Five saves that each kept their heights and their tree would add ten times this.
      const growth = Math.min(...sizes.slice(-2)) - Math.max(...sizes.slice(0, 2));
      assert.ok(growth < 4 * MAP_BYTES, `${sizes}`);
    }),
);

const SHORTAGES = {
  "an allocation is refused": async ({ pid, bytesOf }, pane) => {
    succeeded(await run(["prlimit", `--pid=${pid}`, `--data=${bytesOf("VmData")}`]));
    writeMap(pane, SIDE);
    // Whether that is an error or the end of the process depends on which allocation it is.
    await pane.sees(/Keeping the last map|lack of memory|ridgewalk: failed/);
    await pane.keys("C-c");
  },
  "the system kills the process": async ({ pid }, pane) => {
    Deno.kill(pid, "SIGKILL");
    await pane.sees(/lack of memory/);
  },
};

for (const [name, runOut] of Object.entries(SHORTAGES)) {
  Deno.test(
    `the terminal is restored when ${name}`,
    { ignore },
    () =>
      withShell(120, 24, async (pane) => {
        await runOut(await watch(pane, 65), pane);
        await pane.noProcessLeft();
        await pane.assertRestored();
      }),
  );
}
