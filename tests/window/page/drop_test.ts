import assert from "node:assert/strict";
import { join } from "node:path";
import { namesIn, testInFolder } from "../../cli/support.ts";
import { cells, placed, tiff } from "../../formats/files.ts";
import { hills } from "../../support/landscape.ts";
import {
  lacksProgram,
  lacksSharedData,
  lacksSignals,
  SHARED_DATA,
  slow,
} from "../../support/needs.ts";
import { until } from "../../terminal/until.ts";
import { shown, statusMatching, withPage, withProgram } from "../support.ts";

const encode = (text) => new TextEncoder().encode(text);
const track = (lat) =>
  encode(`<gpx><wpt lat="${lat}" lon="1.506"><name>&lt;b>Hut</name></wpt><trk><trkseg>
    <trkpt lat="${lat}" lon="1.504"/><trkpt lat="${lat}" lon="1.508"/></trkseg></trk></gpx>`);
const PLACE = placed(32631, 376000, 4712000, 40);
const FILES = {
  "map.tif": tiff(64, 64, cells(64, 64, (x, y) => 900 + 5 * hills(x, y)), "Float32", PLACE),
  "photo.tif": tiff(64, 64, cells(64, 64, (x, y) => [250, y, x]).flat(), "Uint8", {
    262: [2],
    ...PLACE,
  }),
  "wide.tif": tiff(4200, 8, cells(4200, 8, (x, y) => 900 + x / 9 + y), "Float32", PLACE),
  "walk.gpx": track(42.539),
  "far.gpx": track(10),
  "list.vrt": encode("<VRTDataset/>"),
};

/** Runs the window with a temporary folder of its own, which `left` lists. */
function withWindow(folder, body) {
  const TMPDIR = join(folder, "tmp");
  Deno.mkdirSync(TMPDIR);
  const left = () => namesIn(TMPDIR);
  return withProgram(
    ["hill.pgm", "--still", "--no-open"],
    folder,
    (program) => body(program, left),
    { TMPDIR },
  );
}

testInFolder("a map, a track and a picture are dropped on the page, or chosen", (folder) => {
  for (const [name, bytes] of Object.entries(FILES)) Deno.writeFileSync(join(folder, name), bytes);
  return withWindow(folder, (program, left) =>
    withPage(async (page) => {
      const devtools = await page.context().newCDPSession(page);
      async function drop(name) {
        const data = { items: [], files: [join(folder, name)], dragOperationsMask: 1 };
        for (const type of ["dragEnter", "dragOver", "drop"]) {
          await devtools.send("Input.dispatchDragEvent", { type, x: 99, y: 50, data });
        }
      }
      await page.goto(program.url);
      await shown(page);
      await drop("map.tif");
      await page.waitForFunction(() => document.title === "map.tif");
      await drop("far.gpx");
      await page.waitForSelector("#refusal:has-text('far.gpx: it misses the map')");
      await page.keyboard.press("Escape");
      await drop("walk.gpx");
      assert.equal(await page.textContent("#labels div"), "<b>Hut");
      await statusMatching(page, /--|help/);
      await page.keyboard.press("n");
      await statusMatching(page, /42\.539\d+°N 1\.50[56]\d+°E/);

      await page.click("#to-open");
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.click("#choose-drape"),
      ]);
      await chooser.setFiles(join(folder, "photo.tif"));

      await page.waitForFunction(() => {
        const canvas = document.querySelector("canvas"),
          copy = new OffscreenCanvas(9, 9).getContext("2d");
        copy.drawImage(canvas, 0, 0, 9, 9);
        const [red, green] = copy.getImageData(4, 6, 1, 1).data;
        return red > 2 * green;
      });
      assert.deepEqual(left(), []);
      await page.keyboard.press("Escape");
      assert.equal((await program.end()).code, 0);
      assert.match(program.stderr, /render map.tif --overlay walk.gpx --drape photo.tif /);
    }, { width: 1300, height: 200 }));
}, lacksProgram("chromium"));

function post(url, files, body, headers = { origin: new URL(url).origin }, use) {
  const query = encodeURIComponent(JSON.stringify({ files, use }));
  return fetch(`${url}open?drop=${query}`, { method: "POST", body, headers });
}

async function send(url, name, bytes = FILES[name], size = bytes.length) {
  return await (await post(url, [{ name, size }], bytes)).json();
}

testInFolder(
  "files come only from the page with the token, within limits, and leave nothing",
  (folder) =>
    withWindow(folder, async ({ url }, left) => {
      const map = FILES["map.tif"], files = [{ name: "map.tif", size: map.length }];
      const statusOf = async (...args) => {
        const response = await post(...args);
        await response.body.cancel();
        return response.status;
      };
      assert.equal(await statusOf(url.replace(/\w{32}/, "0".repeat(32)), files, map), 403);
      assert.equal(await statusOf(url, files, map, { origin: "http://127.0.0.1:1" }), 403);
      assert.equal(await statusOf(url, files, map, {}), 405);

      assert.match((await send(url, "map.tif", map, 2e9 + 1)).refusal, /up to 2 GB/);
      assert.match((await send(url, "map.tif", map, map.length + 1)).refusal, /cut short/);
      assert.match((await send(url, "../map.tif", map)).refusal, /name can't be used/);
      assert.match((await send(url, "list.vrt")).refusal, /^list\.vrt: it names other files/);
      assert.match((await send(url, "map.tif", map, 40)).refusal, /^map\.tif: /);
      assert.deepEqual(left(), []);

      assert.equal((await send(url, "map.tif")).map.title, "map.tif");
      assert.equal((await send(url, "photo.tif")).draped, true);
      assert.equal((await send(url, "walk.gpx")).overlays[0].features.length, 2);
      assert.deepEqual(left(), []);
    }),
  slow,
);

testInFolder(
  "a map in tiles stays on disk only until it is replaced or the program ends",
  (folder) =>
    withWindow(folder, async (program, left) => {
      for (const [name, count] of [["wide.tif", 1], ["map.tif", 0], ["wide.tif", 1]]) {
        assert.equal((await send(program.url, name)).map.title, name);
        assert.equal(left().length, count);
      }
      assert.ok((await (await fetch(`${program.url}tile/0/3/0`)).bytes()).length > 1000);
      program.child.kill("SIGHUP");
      await program.end();
      await until(() => left().length === 0, left);
    }),
  slow || lacksSignals,
);

testInFolder(
  "a draped archive of tiles stays on disk for as long as it is shown",
  (folder) =>
    withWindow(folder, async ({ url }, left) => {
      const place = placed(32633, 443000, 5641300, 40), name = "a.pmtiles";
      const archive = Deno.readFileSync(
        join(SHARED_DATA, "places", "pmtiles", "near-badschandau-z10-11.pmtiles"),
      );
      const map = tiff(64, 64, cells(64, 64, (x, y) => 200 + hills(x, y)), "Float32", place);
      await send(url, "map.tif", map);
      for (let time = 0; time < 2; time++) {
        const response = await post(
          url,
          [{ name, size: archive.length }],
          archive,
          undefined,
          "drape",
        );
        assert.equal((await response.json()).refusal, undefined);
        const imagery = await fetch(`${url}imagery/0/0/0/0`), body = await imagery.text();
        assert.equal(imagery.status, 200, body);
        assert.equal(left().length, 1);
      }
      await send(url, "map.tif", map);
      assert.deepEqual(left(), []);
    }),
  lacksSharedData,
);
