import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { run, shell, succeeded, testInFolder } from "../cli/support.ts";
import { lacksProgram, ROOT } from "../support/needs.ts";
import { checkInstalled, DENO, NEEDS } from "./installed.ts";

testInFolder("a clone, and `deno task install`", async (folder) => {
  // A repository of the working tree, so that what is tested is what is about to be committed.
  const origin = join(folder, "origin"), clone = join(folder, "my clone");
  const wanted = (path) =>
    !/^\/?(\.git|node_modules|tests|bench|docs)(\/|$)/.test(path.slice(ROOT.length));
  cpSync(ROOT, origin, { recursive: true, filter: wanted });
  const commit =
    "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm test";
  succeeded(await shell(`git init -q && git add . && ${commit}`, origin));
  succeeded(await run(["git", "clone", "-q", pathToFileURL(origin).href, clone]));
  succeeded(await run([DENO, "task", "install", "--root", join(folder, "home")], clone));
  const url = (name) => pathToFileURL(join(clone, name)).href;
  await checkInstalled(folder, join(folder, "home/bin"), url("mod.ts"), url("testing.ts"));
}, lacksProgram("git", ...NEEDS));
