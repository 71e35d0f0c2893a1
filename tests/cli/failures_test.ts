import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { LOOPBACK_ONLY, ROOT } from "../support/needs.ts";
import {
  assertRefused,
  HILL,
  MAIN,
  namesIn,
  pgm,
  readPng,
  ridgewalk,
  run,
  succeeded,
  testInFolder,
} from "./support.ts";

const OUT = ["--size", "32x18", "--threads", "1", "-o", "out.png"];
const VALLEY = Deno.readFileSync(join(ROOT, "assets/valley.png"));

function claimingSize(png, side) {
  const bytes = Buffer.from(png);
  bytes.writeUInt32BE(side, 16);
  bytes.writeUInt32BE(side, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

testInFolder("a bad map is named in a short message, and nothing is written", async (folder) => {
  const files = {
    "empty.png": new Uint8Array(),
    "cut.png": VALLEY.subarray(0, VALLEY.length >> 1),
    "words.png": new TextEncoder().encode("<html>Not found</html>"),
    "huge.png": claimingSize(VALLEY, 100_000),
  };
  for (const [name, bytes] of Object.entries(files)) Deno.writeFileSync(join(folder, name), bytes);
  Deno.mkdirSync(join(folder, "folder.png"));
  for (const name of [...Object.keys(files), "missing.png", "folder.png"]) {
    assertRefused(await ridgewalk(["render", name, ...OUT], folder), 1, new RegExp(name));
  }
  assert.ok(!namesIn(folder).some((name) => name.includes("out")));
});

testInFolder("a flat map and a map of one cell give pictures", async (folder) => {
  for (const map of [pgm(8, 5, () => 0), pgm(1, 1, () => 7)]) {
    Deno.writeTextFileSync(join(folder, "odd.pgm"), map);
    succeeded(await ridgewalk(["render", "odd.pgm", ...OUT], folder));
    assert.ok(new Set(readPng(folder, "out.png").data).size > 4);
  }
});

testInFolder("other bad inputs and outputs end with status 1", async (folder) => {
  Deno.writeTextFileSync(join(folder, "new.json"), '{"version": 99, "keys": []}');
  const refused = async (args, pattern) =>
    assertRefused(await ridgewalk(["render", "hill.pgm", ...OUT, ...args], folder), 1, pattern);
  await refused(["--path", "new.json"], /new.json: .*version 99, newer/);
  await refused(["--path", "none.json"], /none.json: no such file/);
  await refused(["--drape", "none.png"], /none.png/);
  await refused(["--goto", "-33.9,18.4"], /where on Earth/);
  await refused(["-o", "hill.pgm/a.png"], /can't write hill.pgm\/a.png/);
  await refused(["-o", "."], /it is a folder/);
});

testInFolder("bad usage ends with status 2", async (folder) => {
  assertRefused(await ridgewalk(["render", "--fov", "wide"], folder), 2, /--fov "wide"/);
  assertRefused(await ridgewalk(["hill.pgm"], folder), 2, /terminal.*\n.*ridgewalk render/);
  assertRefused(await ridgewalk(["info"], folder), 2, /info MAP/);
  const over = ["render", "hill.pgm", "--format", "png", "-o", "./hill.pgm"];
  assertRefused(await ridgewalk(over, folder), 2, /would replace an input/);
  assert.equal(Deno.readTextFileSync(join(folder, "hill.pgm")), HILL);
});

testInFolder("control characters in a name never reach the terminal", async (folder) => {
  const result = await ridgewalk(["info", "a\x1b[2J\n\n\x07.png"], folder);
  assertRefused(result, 1, /\[2J/);
  assert.doesNotMatch(result.stderr.replaceAll("\n", ""), /\p{Cc}/u);
});

testInFolder("with no permissions there is still help, and a way out", async (folder) => {
  const bare = (...args) => run([Deno.execPath(), "run", "-q", MAIN, ...args], folder);
  assert.match(succeeded(await bare("--help")).stdout, /Examples:/);
  assert.match(succeeded(await bare("--version")).stdout, /^ridgewalk \d+\.\d+\.\d+\n$/);
  assertRefused(await bare("render", "hill.pgm", ...OUT), 1, /deno task start/);
  assertRefused(await bare("info", "hill.pgm"), 1, /--allow-read/);
});

testInFolder("paths are relative to where the user stands", async (folder) => {
  const task = [Deno.execPath(), "task", "--config", join(ROOT, "deno.json"), "start"];
  assert.equal(succeeded(await run([...task, "render", "hill.pgm", ...OUT], folder)).stdout, "");
  assert.equal(readPng(folder, "out.png").width, 32);
  // Somebody else's task or npm script has its own idea of where that is.
  const info = [Deno.execPath(), "run", "-q", ...LOOPBACK_ONLY, MAIN, "info", "hill.pgm", "--json"];
  const { stdout } = succeeded(await run(info, folder, { INIT_CWD: ROOT }));
  assert.equal(JSON.parse(stdout).width, 33);
});
