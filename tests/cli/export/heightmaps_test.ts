import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { PNG } from "npm:pngjs@7.0.0";
import { lacksProgram, slow } from "../../support/needs.ts";
import { HILLS } from "../../support/planet.ts";
import { planetTiles, withServer } from "../../support/tile_server.ts";
import { readPng, run, succeeded, testInFolder } from "../support.ts";
import { CELL, exported, HEIGHT, hills, holed, WIDTH, writeGrid } from "./support.ts";

const lacksGdal = lacksProgram("gdal_translate");
const gdal = async (line, folder) => succeeded(await run(line.split(" "), folder)).stdout;

/** Each cell's x, y and value, as GDAL reads them. */
async function cellsOf(name, folder) {
  const text = await gdal(`gdal_translate -q -of XYZ ${name} /vsistdout/`, folder);
  return text.trim().split("\n").map((line) => line.split(" ").map(Number));
}

function stepsOf(folder, name) {
  const bytes = Deno.readFileSync(join(folder, name));
  if (name.endsWith(".r16")) return new Uint16Array(bytes.buffer);
  return PNG.sync.read(Buffer.from(bytes), { skipRescale: true }).data.filter((_, n) =>
    n % 4 === 0
  );
}

function between(x, y) {
  const i = Math.floor(x), j = Math.floor(y), s = x - i, t = y - j;
  return (hills(i, j) * (1 - s) + hills(i + 1, j) * s) * (1 - t) +
    (hills(i, j + 1) * (1 - s) + hills(i + 1, j + 1) * s) * t;
}

for (
  const [name, width, height, ignore] of [
    ["map.png", WIDTH, HEIGHT, false],
    ["map.r16", 1009, 1009, false],
    ["map.png", 4033, 4033, slow],
    ["map.r16", 17, 9, slow],
  ]
) {
  testInFolder(`${name} of ${width} × ${height} comes back within a step`, async (folder) => {
    writeGrid(folder, "map.asc", (i, j) => hills(i, j) - 40.25);
    const resize = width === WIDTH ? "" : ` --resize ${width}x${height}`;
    const said = await exported(`map.asc -o ${name}${resize}`, folder);
    const [low, high, dx] = /--heights (\S+),(\S+) --cell-size ([\d.]+)/.exec(said).slice(1).map(
      Number,
    );
    assert.ok(Math.abs(dx * (width - 1) - CELL * (WIDTH - 1)) < 0.01);
    const steps = stepsOf(folder, name), step = (high - low) / 65535;
    assert.equal(steps.length, width * height);
    const across = (WIDTH - 1) / (width - 1), down = (HEIGHT - 1) / (height - 1);
    const wrong = steps.findIndex((value, at) => {
      const expected = between(at % width * across, Math.floor(at / width) * down) - 40.25;
      return !(Math.abs(low + value * step - expected) < 0.51 * step);
    });
    assert.equal(wrong, -1);
  }, ignore);
}

testInFolder("a part of a picture keeps the picture's black and white", async (folder) => {
  const said = await exported("hill.pgm -o part.r16 --crop 14,11,3,2 --heights 0,510", folder);
  assert.match(said, /--heights 0,510 --cell-size 1 --raw 3x2/);
  assert.deepEqual(
    [...stepsOf(folder, "part.r16")],
    [214, 214, 212, 213, 213, 211].map((n) => n * 257),
  );
}, slow);

testInFolder("slopes and normals are those of the ground", async (folder) => {
  writeGrid(folder, "map.asc", (i, j) => CELL * (i * 2 + j) / 2);
  await exported("map.asc -o slope.png --layer slope --resize 30x70", folder);
  const degrees = Math.atan(Math.hypot(1, 0.5)) * 180 / Math.PI;
  assert.ok(stepsOf(folder, "slope.png").every((n) => Math.abs(n - degrees / 90 * 65535) < 1));
  await exported("map.asc -o normal.png --layer normal", folder);
  // It rises to the east and south, so it faces (−2, 1, 2) / 3.
  const expected = [-2 / 3, 1 / 3, 2 / 3, 1].map((part) => 127.5 + 127.5 * part);
  assert.ok(
    readPng(folder, "normal.png").data.every((n, at) => Math.abs(n - expected[at % 4]) <= 0.5),
  );
}, slow);

testInFolder("GDAL finds a GeoTIFF's heights in their place, and its voids", async (folder) => {
  writeGrid(folder, "west.asc", holed);
  writeGrid(folder, "east.asc", (i, j) => hills(i + WIDTH, j), 500000 + WIDTH * CELL);
  const cellAt = (x, y) => [(x - 500000) / CELL - 0.5, HEIGHT - (y - 4700000) / CELL - 0.5];
  const check = async (line, count, heightAt) => {
    await exported(`${line} -o out.tif`, folder);
    const cells = await cellsOf("out.tif", folder);
    assert.equal(cells.length, count);
    for (const [x, y, value] of cells) {
      const expected = heightAt(...cellAt(x, y));
      assert.ok(
        Number.isNaN(expected) ? Number.isNaN(value) : Math.abs(value - expected) < 1e-3,
        line,
      );
    }
  };
  await check("west.asc --crop 3,5,40,30", 40 * 30, holed);
  await check("east.asc --resize 100x20", 100 * 20, (x, y) => between(x, y));
  await check("east.asc --max-size 21", 21 * 15, hills);
  await check("west.asc east.asc --goto xy:501845,4700615 --radius 300", 21 * 21, hills);
}, lacksGdal);

testInFolder("GDAL finds the map's own system in a GeoTIFF", async (folder) => {
  writeGrid(folder, "map.asc", hills);
  const cornerOf = async (name) =>
    JSON.parse(await gdal(`gdalinfo -json ${name}`, folder)).wgs84Extent.coordinates[0][0];
  const conic = "+proj=lcc +lat_1=40 +lat_2=50 +lat_0=5 +lon_0=7 +datum=WGS84 +units=us-ft";
  const places = [
    ["map.tif", "EPSG:25831"],
    ["map.tif", "EPSG:2263"],
    ["map.tif", conic],
    ["map.bil", conic],
    ["map.tif", "+proj=longlat +ellps=intl", "-a_ullr", "7", "46", "7.1", "45.9"],
  ];
  for (const [name, ...place] of places) {
    succeeded(await run(["gdal_translate", "-q", "-a_srs", ...place, "map.asc", name], folder));
    await exported(`${name} -o out.tif`, folder);
    const [theirs, ours] = [await cornerOf(name), await cornerOf("out.tif")];
    assert.ok(Math.hypot(theirs[0] - ours[0], theirs[1] - ours[1]) < 1e-6, `${place}: ${ours}`);
  }
}, lacksGdal);

testInFolder(
  "a square of a tile set is in its place, across the antimeridian too",
  async (folder) => {
    await withServer([planetTiles(HILLS, 9, 256)], async ({ template }) => {
      for (const [lat, lon] of [[46.5, 8], [-17, 179.99]]) {
        const part =
          `--goto ${lat},${lon} --radius 3000 --max-size 40 --cache cache --encoding terrarium`;
        await exported(`${template} ${part} -o out.tif`, folder);
        assert.match(await gdal("gdalsrsinfo -o epsg out.tif", folder), /EPSG:3857/);
        const cells = await cellsOf("out.tif", folder), degrees = 180 / Math.PI, radius = 6378137;
        const across = (cells.at(-1)[0] - cells[0][0]) * Math.cos(lat / degrees);
        assert.ok(Math.abs(across - 6000) < 350, `${across} m across`);
        for (const [x, y, value] of cells) {
          const expected = HILLS(Math.atan(Math.sinh(y / radius)) * degrees, x / radius * degrees);
          assert.ok(Math.abs(value - expected) < 0.02, `${value} for ${expected}`);
        }
      }
    });
  },
  lacksGdal,
);
