// The packed tarball, as its users meet it. Packing and installing are slow, so each is done once,
// into an empty folder that then gets the files of project/.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { HILL, run, shell, start, succeeded } from "../cli/support.ts";
import { reportOf } from "../support/browsers.ts";
import { withFolder } from "../support/folder.ts";
import { findProgram, lacksProgram, ROOT } from "../support/needs.ts";
import { shown, statusMatching, withPage } from "../window/support.ts";
import { checkInstalled, DENO, NEEDS } from "./installed.ts";

const NAME = "@ridgewalk/ridgewalk";
/** Vitest 5 needs Node 22. */
const TOOLS = ["vitest@4.1.12", "vite@8.4.5", "typescript@7.1.2"];

async function install(folder) {
  succeeded(
    await run([DENO, "task", "--config", join(ROOT, "deno.json"), "pack", "r.tgz"], folder),
  );
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const flags = ["--prefer-offline", "--no-audit", "--no-fund"];
  succeeded(await run(["npm", "install", ...flags, "./r.tgz", ...TOOLS], folder));
  cpSync(fileURLToPath(new URL("project", import.meta.url)), folder, { recursive: true });
  writeFileSync(join(folder, "hill.pgm"), HILL);
}

/** The path of a Node of this version: the machine's own, or else npm's. */
async function nodeOf(major, folder) {
  const own = (await run(["node", "-v"], folder)).stdout.startsWith(`v${major}.`);
  const node = own ? ["node"] : ["npx", "-y", "--prefer-offline", `node@${major}`];
  return succeeded(await run([...node, "-p", "process.execPath"], folder)).stdout.trim();
}

/** Each picture is a real one, so that two blank ones can't be what agrees. */
function assertPictures(digests) {
  for (const { colors } of Object.values(digests)) assert.ok(colors > 20, JSON.stringify(digests));
}

async function checkLauncher(folder) {
  const command = join(folder, "node_modules", NAME, "ridgewalk.js");
  const env = { PATH: `${dirname(DENO)}:${Deno.env.get("PATH")}` };
  // npm makes its Windows commands from this line, and has no shell there.
  assert.match(readFileSync(command, "utf8"), /^#!\/usr\/bin\/env node\n/);
  assert.equal((await run([command, "--no-such-flag"], folder, env)).code, 2);
  const piped = await shell(`'${command}' info /dev/fd/3 --json 3< <(cat hill.pgm)`, folder, env);
  assert.equal(JSON.parse(succeeded(piped).stdout).width, 33);

  const child = start([command, "hill.pgm", "--window", "--no-open"], folder, env);
  const reader = child.stdout.getReader();
  await reader.read();
  reader.releaseLock();
  child.kill("SIGTERM");
  assert.equal((await child.output()).code, 143);

  const withoutDeno = () => run([findProgram("node"), command, "info"], folder, { PATH: "" });
  assert.match((await withoutDeno()).stderr, /needs Deno/);
  const standIn = join(folder, "node_modules/deno");
  Deno.mkdirSync(standIn);
  writeFileSync(join(standIn, "bin.cjs"), "console.log(process.argv.slice(2).join(' '))");
  assert.match((await withoutDeno()).stdout, /^run .*--allow-read .*ridgewalk\.js info\n$/);
  rmSync(standIn, { recursive: true });
}

/** A snapshot is written, matches, and then differs. */
async function checkRunner(folder, words, from) {
  const line = `import { test } from "${from}"; import { suite } from "./suite.js"; suite(test);`;
  writeFileSync(join(folder, "render.test.js"), line);
  writeFileSync(join(folder, "triangle.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  rmSync(join(folder, "snapshots"), { recursive: true, force: true });
  const test = (env) => run([...words, "render.test.js"], folder, { NO_COLOR: "1", ...env });
  for (const env of [{ UPDATE_SNAPSHOTS: "1" }, {}]) {
    const { code, stdout, stderr } = await test({ RED: "200", ...env });
    assert.equal(code, 0, stdout + stderr);
  }
  const { code, stdout, stderr } = await test({ RED: "201" });
  assert.match(stdout + stderr, /6 of 64 pixels differ, by up to 1.*UPDATE_SNAPSHOTS=1/s);
  assert.equal(code, 1);
  assert.ok(existsSync(join(folder, "snapshots/triangle.diff.png")));
}

/** The example as it stands, with the reference that Deno drew. */
async function checkExample(folder, node) {
  cpSync(join(ROOT, "examples/lighthouse"), join(folder, "lighthouse"), { recursive: true });
  const example = readFileSync(join(ROOT, "examples/lighthouse_test.ts"), "utf8")
    .replace(/"\.\.\/(\w+)\.ts"/g, `"${NAME}/$1"`).replace(": gl.Vector3", "")
    .replace("Deno.test", 'import { test } from "node:test";\ntest');
  writeFileSync(join(folder, "lighthouse.js"), example);
  const { code, stdout } = await run([node, "--test", "lighthouse.js"], folder);
  assert.equal(code, 0, stdout);
}

async function checkMaps(folder) {
  // Between them they need Skia, the TIFF and projection packages, and GDAL.
  const place = "-a_srs EPSG:32631 -a_ullr 0 4000750 990 4000000";
  const make = `ffmpeg -v error -i hill.pgm picture.jpg &&
    gdal_translate -q -b 1 ${place} -co COMPRESS=ZSTD picture.jpg hill.tif &&
    gdal_translate -q hill.tif hill.img`;
  succeeded(await shell(make, folder));
  const program = ["map.js", "hill.tif", "hill.img", "picture.jpg"];
  const onNode = succeeded(await run([await nodeOf(24, folder), ...program], folder));
  const onDeno = succeeded(await run([DENO, "run", "-q", "-A", ...program], folder));
  assert.equal(onNode.stdout, onDeno.stdout);
  assert.equal(onNode.stderr, "");
  assert.equal(onDeno.stdout.match(/"colors":\d{3,}/g).length, 3);
  assert.match(onDeno.stdout, /[▀▄].*InputError none\.png/s);
}

async function checkExportedPage(folder, bin) {
  const env = { PATH: `${dirname(DENO)}:${Deno.env.get("PATH")}` };
  succeeded(await run([join(bin, "ridgewalk"), "export", "hill.tif", "-o", "a.html"], folder, env));
  await withPage(async (page) => {
    await page.goto(pathToFileURL(join(folder, "a.html")).href);
    await shown(page);
    await page.keyboard.press("n");
    await statusMatching(page, /36\.0\d+°N/);
  }, { width: 1400, height: 80 });
}

async function checkTarball(folder, test) {
  await install(folder);
  const home = join(folder, "node_modules", NAME), bin = join(folder, "node_modules/.bin");
  const node = await nodeOf(20, folder);
  const print = `import { drawCalls } from "./draws.js"; import { renderFrames } from "./frames.js";
    import { renderView } from "${NAME}";
    console.log(JSON.stringify({ draws: await drawCalls(), frames: await renderFrames(renderView) }));`;
  writeFileSync(join(folder, "print.js"), print);
  const deno = JSON.parse(
    succeeded(await run([DENO, "run", "-q", "-RE", "print.js"], folder)).stdout,
  );
  assertPictures({ ...deno.draws, ...deno.frames });
  writeFileSync(join(folder, "expected.js"), `export default ${JSON.stringify(deno.frames)};`);

  await test.step("it holds no tests, and no path of this machine", async () => {
    assert.ok(!existsSync(join(home, "tests")));
    assert.equal((await run(["grep", "-rlF", ROOT, home])).stdout, "");
  });
  await test.step("its command works", () => checkInstalled(folder, bin, NAME, `${NAME}/testing`));
  await test.step("its command finds Deno, and passes on signals", () => checkLauncher(folder));
  await test.step("node --test runs a suite on Node 20", () =>
    checkRunner(folder, [node, "--test"], "node:test"));
  await test.step("vitest runs it too", () =>
    checkRunner(folder, [node, join(bin, "vitest"), "run"], "vitest"));
  await test.step("Node 20 draws Deno's lighthouse", () => checkExample(folder, node));
  await test.step("Node 24 reads and draws maps as Deno does", () => checkMaps(folder));
  await test.step("its types pass tsc --strict", async () => {
    const flags = "--strict --noEmit --module nodenext --target es2022 --lib es2022,dom types.ts";
    const { code, stdout } = await run([join(bin, "tsc"), ...flags.split(" ")], folder);
    assert.equal(code, 0, stdout);
  });
  await test.step("a plain page draws Deno's bytes in Firefox", async () => {
    assert.deepEqual(await reportOf("firefox", folder, "plain.html"), deno);
  });
  await test.step("so does an app that Vite builds, in Chromium, with shared memory and without", async () => {
    assert.equal(succeeded(await run([join(bin, "vite"), "build"], folder)).stderr, "");
    const expected = { ...deno, shown: [10, 20, 30, 255] };
    for (const isolated of [true, false]) {
      const found = await reportOf("chromium", join(folder, "dist"), "index.html", isolated);
      assert.deepEqual(found, expected);
    }
  });
  await test.step("its command exports a page that works", () => checkExportedPage(folder, bin));
}

Deno.test("a tarball, installed by npm into an empty folder", {
  ignore: lacksProgram("npm", "npx", "node", "firefox-esr", "gdal_translate", ...NEEDS),
}, (test) => withFolder((folder) => checkTarball(folder, test)));
