// Each way of installing, tried from outside the checkout and in temporary folders only.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  assertSameBytes,
  ridgewalk,
  run,
  shell,
  start,
  succeeded,
  testInFolder,
} from "../cli/support.ts";
import { inWindow } from "../cli/window.ts";
import { lacksProgram, ROOT } from "../support/needs.ts";
import { withShell } from "../terminal/tmux.ts";
import { quoted } from "../terminal/until.ts";

const DENO = Deno.execPath();
const NEEDS = ["bash", "tmux", "chromium"];
const FRAME = [
  "render",
  "--winter",
  "--size",
  "64x36",
  "--threads",
  "2",
  "--format",
  "rgba",
  "-o",
  "-",
];

const libraryProgram = (library: string, testing: string) => `
  import * as ridgewalk from "${library}";
  import * as testing from "${testing}";
  const { info } = await ridgewalk.loadMap("hill.pgm");
  console.log(info.width, Object.keys(ridgewalk).join(), Object.keys(testing).join());`;

/** `bin` holds the installed command; `folder` is where its user stands. */
async function checkInstalled(folder, bin, library, testing) {
  const env = { PATH: [bin, dirname(DENO), Deno.env.get("PATH")].join(delimiter) };
  assert.doesNotMatch(
    Deno.readTextFileSync(join(bin, "ridgewalk")),
    /--allow-all| -A |--allow-(run|net) /,
  );

  const drawn = succeeded(await shell(`ridgewalk ${FRAME.join(" ")}`, folder, env));
  assert.equal(drawn.stderr, "");
  assertSameBytes(drawn.bytes, succeeded(await ridgewalk(FRAME, folder)).bytes);

  // A JPEG needs a decoder, with its WebAssembly, from among the dependencies.
  const jpeg = `ffmpeg -v error -i hill.pgm hill.jpg && ridgewalk info hill.jpg --json`;
  assert.equal(JSON.parse(succeeded(await shell(jpeg, folder, env)).stdout).width, 33);

  await withShell(80, 24, async (pane) => {
    await pane.enter(`clear; PATH=${quoted(env.PATH)} ridgewalk --cave --threads 1`);
    await pane.sees(/[▀▄]/);
    await pane.suspendAndResume(true);
    await pane.keys("Escape");
    await pane.sees(/^ridgewalk render --cave --camera /m);
    assert.equal(await pane.assertRestored(), 0);
  });

  const inBrowser = ["bash", "-c", "exec ridgewalk hill.pgm --window --no-open"];
  succeeded(await inWindow(start(inBrowser, folder, env), (page) => page.keyboard.press("Escape")));

  Deno.writeTextFileSync(join(folder, "use.ts"), libraryProgram(library, testing));
  const used = succeeded(await run([DENO, "run", "-q", "-A", "use.ts"], folder));
  assert.match(used.stdout, /^33 \w+,\S+ \w+,/);
}

testInFolder("a tarball, installed by npm into an empty folder", async (folder) => {
  const pack = [DENO, "task", "--config", join(ROOT, "deno.json"), "pack", "r.tgz"];
  succeeded(await run(pack, folder));
  const install = "install --prefix . --prefer-offline --no-audit --no-fund ./r.tgz";
  succeeded(await run(["npm", ...install.split(" ")], folder));
  const name = "@ridgewalk/ridgewalk";
  const home = join(folder, "node_modules", name);
  assert.ok(!existsSync(join(home, "tests")));
  assert.equal((await run(["grep", "-rlF", ROOT, home])).stdout, "");
  await checkInstalled(folder, join(folder, "node_modules/.bin"), name, `${name}/testing`);
}, lacksProgram("npm", "ffmpeg", ...NEEDS));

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
}, lacksProgram("git", "ffmpeg", ...NEEDS));
