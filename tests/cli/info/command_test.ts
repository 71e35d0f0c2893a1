import assert from "node:assert/strict";
import { join } from "node:path";
import { cells, near, placed, tiff } from "../../formats/files.ts";
import { slow } from "../../support/needs.ts";
import { planetTiles, withServer } from "../../support/tile_server.ts";
import { ridgewalk, succeeded, testInFolder } from "../support.ts";

const info = async (line, folder) =>
  JSON.parse(succeeded(await ridgewalk(["info", "--json", ...line.split(" ")], folder)).stdout);

/** It rises 1 in 10 to the east, with a wall 60 high along row 20 and a hole in the south-west. */
const ground = (col, row) => row > 35 && col < 5 ? NaN : 100 + col + (row === 20 ? 60 : 0);
const part = (left, width) =>
  tiff(
    width,
    40,
    cells(width, 40, (col, row) => ground(left + col, row)),
    "Float32",
    placed(32631, 499800 + left * 10, 5000000, 10),
  );

testInFolder("info answers alike for a file and for a mosaic of it", async (folder) => {
  const files = { "whole.tif": part(0, 40), "a.tif": part(0, 20), "b.tif": part(20, 20) };
  for (const [name, bytes] of Object.entries(files)) Deno.writeFileSync(join(folder, name), bytes);
  const asked = "--at 20,15 --at xy:500005,4999695 --at 1,38 --viewshed cell:20,35 " +
    "--date 2025-12-21 --time 12:00 --timezone UTC";
  const [whole, mosaic] = [
    await info(`whole.tif ${asked}`, folder),
    await info(`a.tif b.tif ${asked}`, folder),
  ];
  const [behind, before, hole] = whole.points;
  assert.deepEqual(Object.keys(behind).join(), "col,row,lat,lon,x,y,height,slope,visible,sunlit");
  assert.deepEqual([behind.x, behind.y, behind.height, behind.visible, behind.sunlit], [
    500005,
    4999845,
    120,
    false,
    false,
  ]);
  assert.deepEqual([before.col, before.row, before.visible, before.sunlit], [20, 30, true, true]);
  assert.deepEqual([hole.height, hole.slope, hole.visible, hole.sunlit], [null, null, null, null]);
  near(before.slope, Math.atan(0.1) * 180 / Math.PI, 0.01);
  near(before.lon, 3, 0.001);
  // At the solstice's noon the sun stands 90° − latitude − 23.44° high, and noon was 14 minutes ago.
  near(whole.sun[1], 90 - before.lat - 23.44, 0.1);
  near(whole.sun[0], 183.3, 0.2);
  const where = ({ col, row, height, cells }) => [col, row, height ?? cells];
  assert.deepEqual([whole.lowest, whole.highest, whole.largestVoid].map(where), [[0, 0, 100], [
    39,
    20,
    199,
  ], [2, 37, 20]]);
  for (const member of ["points", "sun", "lowest", "highest", "largestVoid", "samples"]) {
    assert.deepEqual(mosaic[member], whole[member], member);
  }
  const { stdout } = await ridgewalk(["info", "whole.tif", ...asked.split(" ")], folder);
  assert.match(
    stdout,
    /Highest +199 at cell 39,20[^]*Sun +azimuth 183[^]*slope 5\.7°, not visible, in shade/,
  );
}, slow);

testInFolder("what a picture doesn't tell is null, until a flag does", async (folder) => {
  const { points, sun, notes } = await info(
    "hill.pgm --at 31,1 --date 2025-01-01 --time 12:00",
    folder,
  );
  const unknown = {
    lat: null,
    lon: null,
    x: null,
    y: null,
    slope: null,
    visible: null,
    sunlit: null,
  };
  assert.deepEqual([points, sun], [[{ col: 31, row: 1, height: 31, ...unknown }], null]);
  assert.match(notes.join(), /--sun-at LAT,LON/);
  assert.equal(
    (await info("hill.pgm --at 31,1 --heights 0,510 --cell-size 2", folder)).points[0].slope,
    45,
  );
}, slow);

testInFolder(
  "on a tile set, slopes are those of the finest tile",
  (folder) =>
    withServer(
      [planetTiles((lat) => 1000 + Math.max(0, Math.min(2000, (lat - 46) * 11_115)), 8)],
      async ({ template }) => {
        const asked = "--at geo:46.08,8 --at geo:46.3,8 --viewshed 46.02,8 --viewshed-height 50";
        const { points, lowest } = await info(
          `${template} --cache cache --encoding terrarium ${asked}`,
          folder,
        );
        near(points[0].slope, Math.atan(0.1) * 180 / Math.PI, 0.05);
        assert.deepEqual([points[0].visible, points[1].visible, lowest], [true, false, null]);
      },
    ),
  slow,
);
