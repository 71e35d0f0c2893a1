import assert from "node:assert/strict";
import { join } from "node:path";
import { cells, near, placed, tiff } from "../formats/files.ts";
import { lacksProgram, slow } from "../support/needs.ts";
import { HILLS } from "../support/planet.ts";
import { planetTiles, withServer } from "../support/tile_server.ts";
import { shown, statusMatching, withPage, withProgram } from "../window/support.ts";
import {
  assertRefused,
  assertSameBytes,
  inTerminal,
  MAIN,
  readPng,
  RIDGEWALK,
  ridgewalk,
  RIDGEWALK_LINE,
  run,
  shell,
  succeeded,
  testInFolder,
} from "./support.ts";

const SMALL = ["--size", "32x20", "--threads", "1", "--quality", "plain"];
const ALPS = ["--goto", "46.56,7.96", "--view", "fly", "--cache", "cache"];
const PLANET = [planetTiles(HILLS, 6, 256)];

function writeTile(folder, name, left, width, lift = 0) {
  const values = cells(width, 20, (i, j) => lift + 500 + 40 * Math.sin((left + i) / 4) + j);
  Deno.mkdirSync(join(folder, "tiles"), { recursive: true });
  Deno.writeFileSync(
    join(folder, name),
    tiff(width, 20, values, "Float32", placed(32632, 5e5 + 10 * left, 5e6, 10)),
  );
}

testInFolder(
  "a mosaic is drawn as the whole map, and no output replaces a tile",
  async (folder) => {
    writeTile(folder, "whole.tif", 0, 30);
    writeTile(folder, "tiles/a.tif", 0, 11);
    writeTile(folder, "tiles/b.tif", 11, 19);
    const draw = async (...words) =>
      succeeded(await ridgewalk(["render", ...words, ...SMALL, "-o", "-"], folder)).bytes;
    for (const pass of ["color", "depth"]) {
      assertSameBytes(await draw("tiles", "--pass", pass), await draw("whole.tif", "--pass", pass));
    }
    Deno.writeTextFileSync(
      join(folder, "a.vrt"),
      '<VRTDataset rasterXSize="11" rasterYSize="20"><VRTRasterBand><SimpleSource>' +
        "<SourceFilename>tiles/a.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
    );
    for (const map of ["tiles", "a.vrt", "tiles/{z}/{x}/{y}.tif"]) {
      assertRefused(
        await ridgewalk(["render", map, "--format", "png", "-o", "tiles/a.tif"], folder),
        2,
        /replace an input/,
      );
    }
  },
  slow,
);

testInFolder(
  "render names the host, outlasts passing faults, and exits 1 on a lasting one",
  (folder) =>
    withServer(PLANET, async (server) => {
      const draw = (...words) =>
        run([...RIDGEWALK, "render", ...ALPS, ...SMALL, "-o", "-", ...words], folder, {
          RIDGEWALK_EARTH: server.template,
        });
      const cold = succeeded(await draw());
      assert.match(cold.stderr, /^Fetching from 127.0.0.1:\d+\n/);
      server.requests.length = 0;
      assertSameBytes(succeeded(await draw("--offline")).bytes, cold.bytes);
      assert.equal(server.requests.length, 0);

      const seen = new Set();
      server.fault = (path) =>
        seen.has(path)
          ? undefined
          : new Response("<html>", { status: [200, 429, 500][seen.add(path).size % 3] });
      assertSameBytes(succeeded(await draw("--cache", "flaky")).bytes, cold.bytes);
      server.fault = (path) =>
        path.startsWith("/6/") ? new Response("No.", { status: 403 }) : undefined;
      const refused = await draw("--cache", "refused");
      assert.deepEqual([refused.code, refused.stdout], [1, ""]);
      assert.match(refused.stderr, /\nridgewalk: .*\/6\/\d+\/\d+.png: the server answered 403/);
    }),
  slow,
);

testInFolder(
  "info reads a place, and a host that isn't allowed is not asked",
  (folder) =>
    withServer([planetTiles((lat) => 10 * lat, 3, 256)], async ({ template, requests }) => {
      const words = ["info", template, "--json", "--at", "geo:-33.9,18.4", "--cache", "cache"];
      const denied = await run([Deno.execPath(), "run", "-q", "-RWE", MAIN, ...words], folder);
      assert.deepEqual([denied.code, requests.length], [1, 0]);
      assert.match(denied.stderr, /--allow-net=.*127.0.0.1:\d+/);
      const info = JSON.parse(succeeded(await ridgewalk(words, folder)).stdout);
      assert.deepEqual([info.min, info.max, info.nodataCount], [null, null, null]);
      near(info.samples[0], -339, 1);
    }),
  slow,
);

testInFolder("--watch sees one tile of a folder change", async (folder) => {
  writeTile(folder, "tiles/a.tif", 0, 11);
  writeTile(folder, "tiles/b.tif", 11, 19);
  await inTerminal(
    folder,
    `${RIDGEWALK_LINE} tiles --watch --threads 1 --goto cell:20,10 --view walk`,
    async ({ sees, keys }) => {
      await sees(/arrows move/);
      await keys("a");
      await sees(/ground 47\d\.\d m/);
      writeTile(folder, "tiles/b.tif", 11, 19, 300);
      await sees(/ground 77\d\.\d m/);
    },
    { columns: 120 },
  );
}, lacksProgram("tmux"));

testInFolder(
  "the page gets its tiles from the program",
  (folder) =>
    withServer(
      [planetTiles((lat) => lat > 46 ? 1234 : 100, 6, 256)],
      ({ template }) =>
        withProgram([template, ...ALPS, "--no-open", "--threads", "1"], folder, (program) =>
          withPage(async (page) => {
            const hosts = new Set(), tile = page.waitForResponse(/\/tile\/\d+\/\d+\/\d+$/);
            page.on("request", (request) =>
              hosts.add(new URL(request.url()).host));
            await page.goto(program.url);
            await shown(page);
            assert.ok((await tile).ok());
            await page.keyboard.press("a");
            await statusMatching(page, /1234(\.0)? m/);
            assert.deepEqual([...hosts], [new URL(program.url).host]);
          }, { width: 900, height: 200 })),
    ),
  lacksProgram("chromium"),
);

testInFolder(
  "exploring shows the credit, outlasts a refusal, and prints a command for the same picture",
  (folder) => {
    // With no zoom 0, only a latitude and longitude tell where its tiles are.
    const patagonia = (path) =>
      /^\/(4\/4\/10|5\/9\/2[01]|6\/1[89]\/4[0-3])\./.test(path) ? PLANET[0](path) : undefined;
    const tileJson = (path) =>
      path === "/set.json"
        ? Response.json({ tiles: ["/{z}/{x}/{y}.png"], attribution: "<a>© Surveyors</a>" })
        : undefined;
    return withServer([patagonia, tileJson], async (server) => {
      server.fault = (path) =>
        path.startsWith("/6/") ? new Response("", { status: 403 }) : undefined;
      const start = "--goto -49.3,-73 --view walk --cache cache --size 64x36 --still --threads 1";
      const env = { RIDGEWALK_EARTH: `${server.url}/set.json` };
      await inTerminal(folder, `${RIDGEWALK_LINE} ${start}`, async ({ sees, keys }) => {
        await sees(/ground missing/);
        await keys("Up", "a");
        server.fault = undefined;
        await sees(/49\.\d+°S(?!.*(missing|loading)).*© Surveyors/);
        await keys("p");
        await sees(/Saved/);
        await keys("Escape");
        const [, words] = await sees(/ (render earth .*--camera geo:-49\..*png)/);
        const { stderr } = succeeded(await shell(`${RIDGEWALK_LINE} ${words}`, folder, env));
        assert.match(stderr, /© Surveyors/);
        assertSameBytes(...[1, 2].map((n) => readPng(folder, `ridgewalk-00${n}.png`).data));
      }, { columns: 200, rows: 12, env });
    });
  },
  lacksProgram("tmux"),
);

testInFolder("a file called earth wins, and no host is named", async (folder) => {
  Deno.renameSync(join(folder, "hill.pgm"), join(folder, "earth"));
  const { stdout, stderr } = succeeded(await ridgewalk(["info", "earth", "--json"], folder));
  assert.deepEqual([JSON.parse(stdout).width, stderr], [33, ""]);
});
