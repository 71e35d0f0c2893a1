import assert from "node:assert/strict";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pgm, readPng, ridgewalk, succeeded, testInFolder } from "../../cli/support.ts";
import { lacksProgram } from "../../support/needs.ts";
import { sleep, until } from "../../terminal/until.ts";
import { canvasBytes, shown, statusMatching, withPage, withProgram } from "../support.ts";

const ignore = lacksProgram("chromium");
const WGS84 = 'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],' +
  'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]';
const SCENE = [
  "hill.pgm",
  "--camera",
  "30,23,150,305,-12",
  "--water",
  "90",
  "--still",
];

function testInPage(name, args, body) {
  testInFolder(
    name,
    (folder) =>
      withProgram(
        [...args, "--no-open"],
        folder,
        (program) => withPage((page) => body(page, program, folder)),
      ),
    ignore,
  );
}

/** Waits until the canvas holds exactly what `render` draws with these flags. */
async function showsSameAsRender(page, folder, flags, size = "320x200") {
  const args = [
    "render",
    ...SCENE,
    ...flags,
    "--size",
    size,
    "--format",
    "rgba",
    "-o",
    "-",
  ];
  const wanted = succeeded(await ridgewalk(args, folder)).bytes.toBase64();
  await until(
    async () => await canvasBytes(page) === wanted,
    () => `the canvas to match ${flags}`,
    200,
  );
  return wanted;
}

testInPage(
  "the canvas has Deno's bytes through W, R, S, T and a resize",
  SCENE,
  async (page, program, folder) => {
    await page.goto(program.url);
    await shown(page);
    assert.ok(await page.evaluate("crossOriginIsolated") && page.workers().length > 0);
    const pictures = new Set([await showsSameAsRender(page, folder, [])]);
    const flags = [];
    const toggles = { r: "--no-reflection", s: "--snow", t: "--no-snow-texture", W: "--wireframe" };
    for (const [key, flag] of Object.entries(toggles)) {
      await page.keyboard.press(key);
      flags.push(flag);
      pictures.add(await showsSameAsRender(page, folder, flags));
    }
    assert.equal(pictures.size, 5);
    await page.setViewportSize({ width: 200, height: 260 });
    await showsSameAsRender(page, folder, flags, "200x260");
    await page.keyboard.press("Escape");
    assert.equal((await program.end()).code, 0);
    assert.match(program.stderr, /render hill.pgm .*--camera 30,23,150,305,-12 .*--wireframe/);
  },
);

const WALK = [
  "hill.pgm",
  "--view",
  "walk",
  "--camera",
  "16,22,0,0,0",
  "--speed",
  "1",
  "--still",
];

testInPage(
  "keys and the pointer move, M plays, P saves, and all of it is recorded",
  [...WALK, "--size", "64x48", "--record", "walk.json"],
  async (page, program, folder) => {
    await page.addInitScript(() => {
      globalThis.AudioContext = class extends AudioContext {
        constructor() {
          super();
          globalThis.sound = this;
        }
      };
    });
    await page.setViewportSize({ width: 800, height: 100 });
    await page.goto(program.url);
    await statusMatching(page, /^arrows move/);
    await page.keyboard.down("ArrowUp");
    await statusMatching(page, /16\.0,(20|1\d|\d)\./);
    await page.evaluate("dispatchEvent(new Event('blur'))");
    await sleep(1500);
    await page.keyboard.press("m");
    await page.waitForFunction(() => globalThis.sound?.state === "running");
    await page.keyboard.press("m");
    await page.waitForFunction(() => sound.state === "suspended");

    await page.keyboard.press("?");
    await page.waitForSelector("#help:has-text('wireframe')");
    await page.mouse.click(20, 50);
    await page.waitForFunction(() => document.pointerLockElement !== null);
    await page.mouse.move(70, 50);
    await statusMatching(page, /heading 45°/);
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.pointerLockElement === null);
    const font = await page.$eval("#help", (help) => getComputedStyle(help).fontSize);
    assert.ok(parseFloat(font) >= 12, font);
    await page.keyboard.press("Escape");
    await page.waitForSelector("#help", { state: "hidden" });
    await page.keyboard.press("p");
    await statusMatching(page, /ridgewalk-001\.png/);
    assert.equal(readPng(folder, "ridgewalk-001.png").width, 64);

    await page.keyboard.press("Escape");
    assert.equal((await program.end()).code, 0);
    assert.ok(program.stderr.includes(`ridgewalk-001.png in ${Deno.realPathSync(folder)}`));
    const { keys } = JSON.parse(Deno.readTextFileSync(join(folder, "walk.json")));
    assert.ok(keys.every((key, n) => n === 0 || key.frame > keys[n - 1].frame));
    assert.deepEqual([keys[0].frame, keys[0].camera[1]], [0, 22]);
    assert.ok(keys.at(-1).camera[1] < 21);
    assert.ok(program.stderr.includes(`--camera ${keys.at(-1).camera} `), program.stderr);
  },
);

testInPage(
  "a reload carries on, a changed map shows, and closing ends the program",
  [...SCENE, "--watch"],
  async (page, program, folder) => {
    await page.goto(program.url);
    await shown(page);
    await page.keyboard.press("w");
    await showsSameAsRender(page, folder, ["--wireframe"]);
    await page.reload();
    await shown(page);
    await sleep(2000);
    assert.ok(program.running);
    Deno.writeTextFileSync(join(folder, "hill.pgm"), pgm(33, 25, (x, y) => 200 - 3 * x - 4 * y));
    await showsSameAsRender(page, folder, ["--wireframe"]);
    await page.close();
    assert.equal((await program.end()).code, 0);
  },
);

testInPage(
  "reloading the page keeps the speed, and brings back no notice",
  ["hill.pgm", "--view", "walk", "--speed", "1", "--still", "--watch"],
  async (page, program, folder) => {
    await page.setViewportSize({ width: 1600, height: 60 });
    await page.goto(program.url);
    await statusMatching(page, /--water off/);
    await page.keyboard.press("+");
    const step = Number((await statusMatching(page, /speed ([\d.]+)/))[1]);
    Deno.writeTextFileSync(join(folder, "hill.pgm"), "P2 33");
    await statusMatching(page, /Keeping the last map/);
    Deno.writeTextFileSync(join(folder, "hill.pgm"), pgm(33, 25, (x, y) => 3 * x + y));
    await statusMatching(page, /Reloaded/);
    await page.reload();
    await statusMatching(page, /Esc quit$/);
    await page.keyboard.press("+");
    const speed = Number((await statusMatching(page, /speed ([\d.]+)/))[1]);
    assert.ok(Math.abs(speed - step * step) < 0.02, `${speed}`);
    program.child.kill("SIGINT");
    assert.doesNotMatch((await program.end()).stderr, /Keeping/);
  },
);

testInFolder("coordinates appear before the camera has moved", (folder) => {
  const grid = "ncols 3\nnrows 3\nxllcorner 8\nyllcorner 46\ncellsize 0.001\n1 2 3\n4 9 6\n3 2 1\n";
  Deno.writeTextFileSync(join(folder, "a.asc"), grid);
  Deno.writeTextFileSync(join(folder, "a.prj"), WGS84);
  return withProgram(
    ["a.asc", "--still", "--no-open"],
    folder,
    (program) =>
      withPage(async (page) => {
        await page.goto(program.url);
        await shown(page);
        await page.keyboard.press("n");
        await statusMatching(page, /46\.00\d*°N/);
      }, { width: 1400, height: 60 }),
  );
}, ignore);

testInPage(
  "it works through a forwarded port, on one thread where memory can't be shared",
  SCENE,
  async (page, program, folder) => {
    const url = new URL(program.url), port = Number(url.port);
    const tunnel = createServer((near) => {
      const far = connect(port, "127.0.0.1");
      near.on("error", () => far.destroy()).pipe(far).on("error", () => near.destroy()).pipe(near);
    });
    await new Promise((resolve) => tunnel.listen(0, "127.0.0.1", resolve));
    try {
      url.host = `localhost:${tunnel.address().port}`;
      await page.addInitScript("delete globalThis.SharedArrayBuffer");
      await page.goto(url.href);
      await shown(page);
      await showsSameAsRender(page, folder, []);
      assert.equal(page.workers().length, 1);
      program.child.kill("SIGTERM");
      await page.waitForSelector("#message:has-text('has ended')");
      assert.match((await program.end()).stderr, /one thread/);
    } finally {
      tunnel.close();
    }
  },
);
