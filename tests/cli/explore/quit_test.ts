// Quitting abandons whatever is under way. Each piece of work here would last for minutes or for
// ever, so the limit can be generous enough for a loaded machine.
import assert from "node:assert/strict";
import { join } from "node:path";
import { lacksProgram } from "../../support/needs.ts";
import { withShell } from "../../terminal/tmux.ts";
import { quoted, until } from "../../terminal/until.ts";
import { shown, statusMatching, withPage, withProgram } from "../../window/support.ts";
import { HILL, namesIn, RIDGEWALK_LINE, testInFolder } from "../support.ts";

const LIMIT_MS = 5000;
const ENDLESS_FRAME = "--step 1/64 --detail 0";
const ENDLESS_PICTURE = "--size 4000x4000 --samples 16";

async function assertQuick(quit, ended) {
  await quit();
  const since = performance.now();
  await ended();
  assert.ok(performance.now() - since < LIMIT_MS, `it took ${performance.now() - since} ms`);
}

const IN_TERMINAL = {
  "a frame": [
    ENDLESS_FRAME,
    (pane) => pane.until(async () => await pane.show("#{alternate_on}") === "1"),
  ],
  "the pictures of a held P": [`hill.pgm ${ENDLESS_PICTURE}`, async (pane) => {
    await pane.sees(/[▀▄]/);
    await pane.type("p".repeat(90));
    await pane.sees(/Saving a picture/);
  }],
  "a reload": ["hill.pgm --watch", async (pane) => {
    await pane.sees(/[▀▄]/);
    // A pipe that is opened and never written to keeps its reader waiting.
    const map = join(pane.folder, "hill.pgm");
    await new Deno.Command("sh", { args: ["-c", `rm ${quoted(map)}; mkfifo ${quoted(map)}`] })
      .output();
    return await Deno.open(map, { write: true });
  }],
};

for (const [work, [flags, begin]] of Object.entries(IN_TERMINAL)) {
  const ignore = lacksProgram("tmux", "bash", "ps", "mkfifo");
  Deno.test(
    `in a terminal, quitting abandons ${work}`,
    { ignore },
    () =>
      withShell(80, 24, async (pane) => {
        Deno.writeTextFileSync(join(pane.folder, "hill.pgm"), HILL);
        await pane.enter(`clear; ${RIDGEWALK_LINE} ${flags} --threads 1`);
        const held = await begin(pane);
        await assertQuick(() => pane.keys("C-c"), () => pane.noProcessLeft());
        held?.close?.();
        assert.equal(await pane.assertRestored(), 0);
        assert.deepEqual(namesIn(pane.folder), ["hill.pgm", "socket"]);
        if (flags.includes("--size")) await pane.sees(/No picture saved: .* when you quit/);
      }),
  );
}

const WAYS_OUT = {
  "Esc": (page) => page.keyboard.press("Escape"),
  "Ctrl-C in its terminal": (_page, program) => program.child.kill("SIGINT"),
};

for (const [way, quit] of Object.entries(WAYS_OUT)) {
  testInFolder(
    `in the window, ${way} abandons a frame and a picture`,
    (folder) =>
      withPage(async (page) => {
        const run = (flags, begin) =>
          withProgram(`${flags} --threads 1 --no-open`.split(" "), folder, async (program) => {
            await page.goto(program.url);
            await begin();
            await assertQuick(() => quit(page, program), program.end);
            assert.equal(program.code, 0);
          });
        await run(ENDLESS_FRAME, async () => {
          await page.waitForSelector("#message:has-text('Building')");
          await until(() => page.workers().every((worker) => !worker.url().includes("call")));
        });
        await run(`hill.pgm ${ENDLESS_PICTURE}`, async () => {
          await shown(page);
          await page.keyboard.press("p");
          await statusMatching(page, /Saving a picture/);
        });
        assert.deepEqual(namesIn(folder), ["hill.pgm"]);
      }),
    lacksProgram("chromium"),
  );
}
