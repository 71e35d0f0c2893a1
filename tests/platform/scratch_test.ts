import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { withScratchFolder } from "../../src/platform/scratch.ts";

Deno.test("a scratch folder goes when its work fails", async () => {
  const failure = await withScratchFolder((folder) => Promise.reject(folder)).catch((path) => path);
  assert.ok(failure.includes("ridgewalk-") && !existsSync(failure));
});

Deno.test("a signal removes a scratch folder, and still ends the program", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const script = `
    import { withScratchFolder } from "${import.meta.resolve("../../src/platform/scratch.ts")}";
    await withScratchFolder(async (folder) => {
      console.log(folder);
      Deno.kill(Deno.pid, "SIGTERM");
      await new Promise((resolve) => setTimeout(resolve, 60_000));
    });`;
  const { signal, stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] })
    .output();
  const folder = new TextDecoder().decode(stdout).trim();
  assert.deepEqual([signal, folder.includes("ridgewalk-"), existsSync(folder)], [
    "SIGTERM",
    true,
    false,
  ]);
});
