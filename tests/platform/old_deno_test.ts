// The oldest Deno that is supported and one that is not, fetched from npm.
import assert from "node:assert/strict";
import { join } from "node:path";
import { MAIN, run, testInFolder } from "../cli/support.ts";
import { lacksProgram, ROOT } from "../support/needs.ts";
import { shown, withPage, withProgram } from "../window/support.ts";

/** The path of the program itself, so that a signal reaches it and not npx. */
async function denoOf(version, folder) {
  const ask = ["npx", "-y", `deno@${version}`, "eval", "console.log(Deno.execPath())"];
  return (await run(ask, folder)).stdout.trim();
}

testInFolder("the window works on Deno 2.8.0", async (folder) => {
  const command = [await denoOf("2.8.0", folder), "run", "-q", "-A", MAIN];
  await withProgram(
    ["hill.pgm", "--no-open"],
    folder,
    (program) =>
      withPage(async (page) => {
        await page.goto(program.url);
        await shown(page);
        await page.keyboard.press("Escape");
        assert.equal((await program.end()).code, 0);
      }),
    {},
    command,
  );
}, lacksProgram("npx", "chromium"));

testInFolder("the start task tells a Deno without -P which version it needs", async (folder) => {
  const task = ["task", "--config", join(ROOT, "deno.json"), "start", "--version"];
  const { code, stderr } = await run([await denoOf("2.4.2", folder), ...task], folder);
  assert.match(stderr, /needs Deno 2\.8\.0 or later, and this is 2\.4\.2/);
  assert.equal(code, 1);
}, lacksProgram("npx"));
