import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMap } from "../../../src/formats/load.ts";
import { withViewer } from "../../../src/library/layers/layers.ts";
import { tilesOfGrid } from "../../../src/sources/grid_tiles.ts";
import { measureTerrain } from "../../../src/terrain/measure/measure.ts";
import { isSunlit } from "../../../src/terrain/sight/sunlight.ts";
import { readSurroundings } from "../../../src/terrain/sight/surroundings.ts";
import { isSeen, viewshedOf } from "../../../src/terrain/sight/viewshed.ts";
import { run, succeeded } from "../../cli/support.ts";
import { withFolder } from "../../support/folder.ts";
import { gridOf, hills, IMAGES, worldFrom } from "../../support/landscape.ts";
import { lacksProgram, lacksSharedData, SHARED_DATA } from "../../support/needs.ts";

const sourceOf = (grid, options = {}) => ({
  grid,
  fileSize: [grid.width, grid.height],
  images: IMAGES,
  options,
});
const groundOf = (grid) => [measureTerrain(sourceOf(grid, { outliers: "keep" }), [])];

async function viewshedFrom(grid, viewshed, viewshedHeight, options) {
  return worldFrom(await withViewer(sourceOf(grid, options), null, { viewshed, viewshedHeight }))
    .viewshed;
}

Deno.test("level ground is seen out to the horizon, whatever the exaggeration", async () => {
  const plain = gridOf(201, 21, () => 10, { cellSize: [100, 100] });
  const reach = (viewshed) => [...viewshed.grids[0].seen.subarray(0, 201)].lastIndexOf(1) * 100;
  const horizon = Math.sqrt(2 * 6371e3 * 10 / 0.87);
  assert.ok(
    Math.abs(reach(await viewshedFrom(plain, "cell:0,0", 10, { exaggerate: 5 })) - horizon) <= 100,
  );
  assert.equal(reach(await viewshedFrom(plain, "cell:0,0", 10, { curvature: "off" })), 20_000);
});

Deno.test("a wall hides and shades as far as arithmetic says", () => {
  const ground = groundOf(gridOf(101, 41, (col) => col === 30 ? 15 : 5));
  const viewshed = viewshedOf(ground, { cell: [10, 20], height: 19 }, 0);
  // The line over the wall falls 9 in 20 cells, and meets the ground at column 52.2.
  for (const row of [0, 20, 33]) {
    assert.deepEqual([30, 31, 52, 53].map((col) => isSeen(viewshed, [col, row])), [
      true,
      false,
      false,
      true,
    ]);
  }
  assert.equal(isSeen(viewshed, [101, 0]), null);
  const lit = (col, sun) => isSunlit(ground, [col, 20], sun, 0);
  assert.deepEqual([29, 39, 41].map((col) => lit(col, [270, 45])), [true, false, true]);
  assert.equal(lit(90, [90, -1]), false);
});

Deno.test("an eye in a void or off the map is refused", async () => {
  const holed = gridOf(9, 9, (col) => col > 5 ? NaN : 1);
  for (const place of ["cell:7,4", "cell:20,4"]) {
    await assert.rejects(viewshedFrom(holed, place, 2, { voids: "open" }), /no ground at column/);
  }
});

function agreement(width, height, same) {
  let count = 0;
  for (let at = 0; at < width * height; at++) count += same(at % width, Math.floor(at / width), at);
  return count / (width * height);
}

Deno.test("in tiles, coarser squares carry on behind what the finer ones hide", async () => {
  const wall = (col, row) => col === 240 && Math.abs(row - 256) < 12 ? 60 : 0;
  const grid = gridOf(520, 520, (col, row) => 20 + hills(col / 8, row / 8) + wall(col, row));
  const viewer = { cell: [256, 256], height: 30 }, source = sourceOf(grid);
  const tiled = { ...source, tiles: tilesOfGrid(grid, source.fileSize, null) };
  const squares = await readSurroundings(tiled, viewer.cell, 80);
  assert.deepEqual(squares.map(({ stride }) => stride), [1, 2, 4]);
  const [exact, nested] = [groundOf(grid), squares].map((ground) => viewshedOf(ground, viewer, 0));
  assert.ok(agreement(520, 520, (...cell) => isSeen(exact, cell) === isSeen(nested, cell)) > 0.97);
  assert.equal(isSeen(nested, [5, 256]), false);
});

Deno.test("the viewshed is gdal_viewshed's, on real mountains", {
  ignore: lacksSharedData || lacksProgram("gdal_viewshed"),
}, () =>
  withFolder(async (folder) => {
    const gdal = async (line, ...more) =>
      succeeded(await run([...line.split(" "), ...more], folder));
    const area = "-te 345000 4660000 405000 4750000 -tr 100 100 -r bilinear";
    await gdal(
      "gdal_fillnodata.py -q -of GTiff",
      join(SHARED_DATA, "dem", "N42E001.hgt"),
      "whole.tif",
    );
    await gdal(`gdalwarp -q -t_srs EPSG:32631 ${area} whole.tif map.tif`);
    const { grid } = await loadMap(join(folder, "map.tif"));
    const top = grid.values.indexOf(grid.values.reduce((a, b) => Math.max(a, b)));
    for (const [col, row, eye] of [[top % 600, Math.floor(top / 600), 2], [300, 700, 800]]) {
      const at = `-ox ${345050 + col * 100} -oy ${4749950 - row * 100} -oz ${eye}`;
      await gdal(`gdal_viewshed -q -cc 0.87 ${at} map.tif seen.tif`);
      const theirs = (await loadMap(join(folder, "seen.tif"))).grid.values;
      const [{ seen }] = (await viewshedFrom(grid, `cell:${col},${row}`, eye)).grids;
      const either = seen.filter((own, at) => own || theirs[at]).length;
      const both = seen.filter((own, at) => own && theirs[at]).length;
      assert.ok(agreement(600, 900, (_col, _row, at) => !seen[at] === !theirs[at]) > 0.95);
      // GDAL 3.6 raises the rows beside the eye to its ground, which hides much from a low eye.
      assert.ok(both > 10_000 && (eye === 2 || both / either > 0.999), `${both} of ${either}`);
    }
  }));
