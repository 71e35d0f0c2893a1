import assert from "node:assert/strict";
import { join } from "node:path";
import { lacksProgram, slow } from "../../support/needs.ts";
import {
  assertRefused,
  assertSameBytes,
  inTerminal,
  readPng,
  ridgewalk,
  RIDGEWALK_LINE,
  run,
  succeeded,
  testInFolder,
} from "../support.ts";

const words = (line) => line.split(" ");

/** Level ground in cells of one unit, with a tower on each of these cells. */
const TOWERS = [[5, 4], [52, 33]];
const GRID = "ncols 60\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 1\n" +
  Array.from(
    { length: 2400 },
    (_, at) => TOWERS.some(([col, row]) => at === row * 60 + col) ? 900 : 100,
  ).join(" ");

testInFolder("GDAL places a top GeoTIFF within a pixel, in metres or degrees", async (folder) => {
  const gdal = async (line) => succeeded(await run(words(line), folder)).stdout;
  Deno.writeTextFileSync(join(folder, "map.asc"), GRID);
  Deno.writeTextFileSync(join(folder, "table.txt"), "100 0 0 255\n400 0 0 255\n401 255 0 0\n");
  for (
    const [epsg, west, north, cell] of [[32631, 380000, 4710000, 30], [4326, 1.5, 62.5, 0.001]]
  ) {
    const corners = `${west} ${north} ${west + 60 * cell} ${north - 40 * cell}`;
    await gdal(`gdal_translate -q -a_srs EPSG:${epsg} -a_ullr ${corners} map.asc map.tif`);
    // The second time round, it replaces its own earlier picture.
    const line =
      "render map.tif --view top --palette table.txt --outliers keep --sun 0,90 --size 500x300 -o top.tif";
    succeeded(await ridgewalk(words(line), folder));
    const { geoTransform: [x0, across, , y0, , down], stac, bands } = JSON.parse(
      await gdal("gdalinfo -json top.tif"),
    );
    assert.deepEqual([stac["proj:epsg"], bands[3].colorInterpretation], [epsg, "Alpha"]);
    await gdal("gdal_translate -q top.tif top.png");
    const { data } = readPng(folder, "top.png");
    const red = Array.from({ length: 500 * 300 }, (_, at) => at)
      .filter((at) => data[4 * at] > data[4 * at + 2]).map((
        at,
      ) => [at % 500 + 0.5, (at / 500 | 0) + 0.5]);
    for (const [col, row] of TOWERS) {
      const x = (west + (col + 0.5) * cell - x0) / across,
        y = (north - (row + 0.5) * cell - y0) / down;
      const near = red.filter((point) => Math.hypot(point[0] - x, point[1] - y) < 30);
      const [meanX, meanY] = [0, 1].map((axis) =>
        near.reduce((sum, point) => sum + point[axis], 0) / near.length
      );
      assert.ok(Math.hypot(meanX - x, meanY - y) < 0.5, `${[meanX, meanY]} is not ${[x, y]}`);
    }
  }
  assertRefused(
    await ridgewalk(words("render hill.pgm -o map.tif"), folder),
    2,
    /would replace a TIFF/,
  );
  const { stderr } = succeeded(
    await ridgewalk(words("render map.tif --size 64x36 -o side.tif"), folder),
  );
  assert.match(stderr, /no coordinates: that needs --view top/);
}, lacksProgram("gdal_translate", "gdalinfo"));

testInFolder("what a figure can't be is refused, with the cause", async (folder) => {
  for (
    const [line, pattern] of [
      ["--background whte -o a.png", /"whte" is not transparent/],
      ["--background transparent -o a.gif", /gif can't be transparent/],
      ["--legend -o a.ans", /--legend needs more pixels/],
      ["--frames 3 -o a.tif", /holds one frame/],
    ]
  ) assertRefused(await ridgewalk(words(`render hill.pgm ${line}`), folder), 2, pattern);
}, slow);

testInFolder("P saves the figure that the printed command draws", async (folder) => {
  const flags =
    "--cell-size 30 --ortho --quality best --background white --title Hill --scale-bar --size 320x180";
  await inTerminal(
    folder,
    `${RIDGEWALK_LINE} hill.pgm --still ${flags}`,
    async ({ sees, keys, status }) => {
      await sees(/▄/);
      await keys("p");
      await sees(/Saved/);
      await keys("Escape");
      assert.equal(await status(), 0);
      const [, line] = await sees(/ (render hill.pgm .*) -o /);
      succeeded(await ridgewalk([...words(line.replaceAll("'", "")), "-o", "again.png"], folder));
    },
    { columns: 120 },
  );
  const saved = readPng(folder, "ridgewalk-001.png").data;
  assert.deepEqual([...saved.subarray(0, 4)], [255, 255, 255, 255]);
  assertSameBytes(saved, readPng(folder, "again.png").data);
}, lacksProgram("tmux"));
