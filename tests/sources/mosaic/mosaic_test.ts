import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "npm:fflate@0.8.4";
import proj4 from "npm:proj4@2.23.0";
import { otherMapInfo } from "../../../src/sources/open.ts";
import { run, succeeded } from "../../cli/support.ts";
import { asciiGrid, cells, near, placed, png, refuses, tiff } from "../../formats/files.ts";
import { lacksProgram, lacksSharedData, SHARED_DATA } from "../../support/needs.ts";
import { terrariumPng } from "../../support/tile_server.ts";
import { assertNoted, testWithMaps } from "../support.ts";

const GROUND = (col, row) => 500 + (col * 7 + row * 13) % 90 + col;
/** The left, top, width and height of uneven tiles that fill 30 × 20 cells. */
const CUTS = [[0, 0, 11, 8], [11, 0, 19, 8], [0, 8, 23, 12], [23, 8, 7, 12]];
const WHOLE = Float32Array.from(cells(30, 20, GROUND));

function cut([left, top, width, height], heightAt = GROUND, cell = 10) {
  const values = cells(width, height, (i, j) => heightAt(left + i, top + j));
  return tiff(
    width,
    height,
    values,
    "Float32",
    placed(32632, 5e5 + left * cell, 5e6 - top * cell, cell),
  );
}

function vrt(sources, extra = "") {
  const rect = ([x, y, w, h]) => `xOff="${x}" yOff="${y}" xSize="${w}" ySize="${h}"`;
  const each = sources.map(([name, to, from = [0, 0, to[2], to[3]]]) =>
    `<SimpleSource><SourceFilename relativeToVRT="1">${name}</SourceFilename>` +
    `<SrcRect ${rect(from)}/><DstRect ${rect(to)}/></SimpleSource>`
  );
  return `<VRTDataset rasterXSize="30" rasterYSize="20"><SRS>EPSG:32632</SRS>` +
    `<GeoTransform>5e5, 10, 0, 5e6, 0, -10</GeoTransform>` +
    `<VRTRasterBand band="1" ${extra}>${each.join("")}</VRTRasterBand></VRTDataset>`;
}

const writeCuts = (write) => CUTS.map((area, n) => write(`tiles/${n}.tif`, cut(area)));

testWithMaps(
  "uneven tiles are the whole map, as files, a folder, a zip and a VRT",
  async ({ write, open, folder }) => {
    const whole = await open(write("whole.tif", cut([0, 0, 30, 20]))), files = writeCuts(write);
    write("tiles/readme.txt", "Delivered in March");
    write("tiles/preview.png", png(2, 2, [1, 2, 3, 4]));
    const zip = write(
      "tiles.zip",
      zipSync(Object.fromEntries(CUTS.map((area, n) => [`a/${n}.tif`, cut(area)]))),
    );
    const listed = write("tiles.vrt", vrt(CUTS.map((area, n) => [`tiles/${n}.tif`, area])));
    const sidecar = write("tiles/0.tif.aux.xml", "<PAMDataset/>");
    for (
      const maps of [files, [sidecar, ...files.toReversed()], join(folder, "tiles"), zip, listed]
    ) {
      const { grid, info, tiles } = await open(maps);
      assert.deepEqual([grid, tiles], [whole.grid, undefined], `${maps}`);
      assert.deepEqual({ ...info, format: 0, crs: 0 }, { ...whole.info, format: 0, crs: 0 });
    }
    const info = await otherMapInfo([zip], { at: [[29, 19]], crop: [0, 0, 1, 1] });
    assert.deepEqual([info.samples, info.min, info.max], [[GROUND(29, 19)], 500, 500]);
  },
);

testWithMaps(
  "a missing tile is a hole and is said, and a damaged one is named",
  async ({ write, open, folder }) => {
    const files = writeCuts(write),
      listed = write("tiles.vrt", vrt(CUTS.map((area, n) => [`tiles/${n}.tif`, area])));
    rmSync(files[3]);
    const holed = await open(join(folder, "tiles"));
    assert.equal(holed.info.nodataCount, 7 * 12);
    assertNoted(holed, /missing from 14% of the mosaic, from cell 23,8/);
    assertNoted(await open(listed), /Missing: tiles\/3.tif, left as a hole/);
    await refuses(open(files), /3.tif: no such file/);
    write("tiles/3.tif", cut(CUTS[3]).subarray(0, 200));
    await refuses(open(join(folder, "tiles")), /^[^:]*3.tif: the file is cut short/);
    const text = asciiGrid(2, 2, [1, 2, 3, 4]);
    await refuses(open([write("a.asc", text), write("b.asc", text.slice(0, -4))]), /^[^:]*b.asc: /);
  },
);

testWithMaps(
  "the finer tile wins, else the later, and voids hide nothing",
  async ({ write, open }) => {
    const flat = (height) => (col) => col === 0 ? NaN : height;
    const [a, b] = [100, 200].map((height) =>
      write(`${height}.tif`, cut([0, 0, 4, 4], flat(height)))
    );
    // A plane on a grid three times as coarse, whose cell 0 is centred on the fine cell 1.
    const coarse = write("coarse.tif", cut([0, 0, 4, 4], (col) => 1000 + 3 * col + 1, 30));
    for (const [maps, top] of [[[a, b, coarse], 200], [[coarse, b, a], 100]]) {
      const map = await open(maps);
      assert.deepEqual([map.info.width, map.info.cellSizeM], [12, [10, 10]]);
      [1001, top, top, top, 1004, 1005, 1006].forEach((value, col) =>
        near(map.grid.values[12 + col], value, 0.01)
      );
      assert.equal(map.info.nodataCount, 0);
      assertNoted(map, /coarse.tif lies on another grid/);
    }
  },
);

testWithMaps("a folder of overlays is said to hold no map", async ({ write, open, folder }) => {
  write("walks/day 1.GPX", "<gpx/>");
  write("walks/peaks.geojson", "{}");
  await refuses(open(join(folder, "walks")), /holds no map\. To show its overlays, name a map/);
});

testWithMaps("tiles in two UTM zones meet without a seam", async ({ write, open }) => {
  const zone = (n) => proj4(`+proj=utm +zone=${n} +datum=WGS84`);
  const slope = ([lon, lat]) => 1000 + 9000 * (lon - 12) + 5000 * (lat - 47);
  const files = [[32, -3600], [33, -400]].map(([n, shift]) => {
    const system = zone(n), [x, y] = system.forward([12, 47]).map(Math.round);
    const values = cells(
      40,
      40,
      (i, j) => slope(system.inverse([x + shift + 100 * i + 50, y + 1950 - 100 * j])),
    );
    return write(
      `${n}.tif`,
      tiff(40, 40, values, "Float32", placed(32600 + n, x + shift, y + 2000, 100)),
    );
  });
  const { grid, geo } = await open(files), system = zone(32), row = grid.height >> 1;
  assert.equal(geo.crs.epsg, 32632);
  for (let col = 0; col < 70; col++) {
    const place = system.inverse([geo.west + 100 * col + 50, geo.north - 100 * row - 50]);
    // In a tile's outermost half cell, its edge is carried on level.
    near(grid.values[row * grid.width + col], slope(place), col === 32 ? 6 : 0.1, `column ${col}`);
  }
});

testWithMaps("tiles on both sides of the antimeridian are neighbours", async ({ write, open }) => {
  const at = (west) =>
    write(`${west}.tif`, tiff(2, 1, [west, west], "Int16", placed(4326, west, -16, 0.5)));
  const { grid, info } = await open([at(-180), at(179)]);
  assert.deepEqual([[...grid.values], info.bounds], [[179, 179, -180, -180], [
    179,
    -16.5,
    181,
    -16,
  ]]);
});

testWithMaps("an engine's tiles join with or without shared edges", async ({ write, open }) => {
  for (const shared of [0, 1]) {
    const step = 9 - shared, side = 9 + step;
    const files = cells(
      2,
      2,
      (x, y) =>
        write(
          `land_x${x}_y${y}.png`,
          png(9, 9, cells(9, 9, (i, j) => GROUND(x * step + i, y * step + j)), { depth: 16 }),
        ),
    );
    const whole = await open(
      write("whole.png", png(side, side, cells(side, side, GROUND), { depth: 16 })),
    );
    const map = await open(files);
    assert.deepEqual([map.grid, map.geo], [whole.grid, null]);
    assertNoted(map, shared ? /share their edges/ : /share no edges/);
    assert.equal(
      (await open(files, { tileEdges: shared ? "separate" : "shared" })).info.width,
      17 + shared,
    );
    assert.equal((await open(files, { flipY: true })).grid.values[0], GROUND(0, side - 1));
    assertNoted(await open(files.slice(1)), /Missing.*tile x0_y0\./);
    await refuses(open([...files, write("grass_x0_y0.png", png(1, 1, [0]))]), /are the same tile/);
    await refuses(open([...files, write("photo.png", png(1, 1, [0]))]), /photo.png can't join/);
  }
});

testWithMaps(
  "one encoding holds for all, and units are brought together",
  async ({ write, open }) => {
    const tiles = [0, 1].map((x) =>
      write(`t_x${x}_y0.png`, terrariumPng(64, (i, j) => x * (300.5 + i + j)))
    );
    const { grid } = await open(tiles);
    assert.deepEqual([grid.values[0], grid.values[64], grid.metresPerValue], [0, 300.5, 1]);
    write(
      "feet.tif.aux.xml",
      '<PAMDataset><PAMRasterBand band="1"><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>',
    );
    const both = await open([
      write("metres.tif", cut([0, 0, 2, 2])),
      write("feet.tif", cut([2, 0, 2, 2], () => 1000)),
    ]);
    near(both.grid.values[2], 304.8, 1e-3);
  },
);

testWithMaps("a VRT places parts of files, and follows nothing remote", async ({ write, open }) => {
  write("whole.tif", cut([0, 0, 30, 20]));
  const remote = ["/vsicurl/http://127.0.0.1:9/a.tif", [0, 0, 30, 20]];
  const map = await open(
    write("a.vrt", vrt([["whole.tif", [0, 0, 5, 20], [25, 0, 5, 20]], remote])),
  );
  assert.deepEqual([...map.grid.values.subarray(4, 6)], [WHOLE[29], NaN]);
  assertNoted(map, /not followed: \/vsicurl/);
  await refuses(open(write("b.vrt", vrt([remote]))), /no file that can be read/);
  await refuses(open(write("c.vrt", vrt([], 'subClass="VRTDerivedRasterBand"'))), /is not read/);
  await refuses(open(write("d.vrt", "<VRTDataset")), /d.vrt: the file is damaged/);
});

testWithMaps(
  "cells count as in gdalbuildvrt's mosaic, and its VRT is read",
  async ({ write, open, folder }) => {
    const files = [[3, 2, 11, 8], [9, 5, 19, 8], [0, 15, 4, 4]].map((area, n) =>
      write(`${n}.tif`, cut(area, (col, row) => GROUND(col, row) + n))
    );
    succeeded(
      await run(["gdalbuildvrt", "-q", "-vrtnodata", "-9999", "all.vrt", ...files], folder),
    );
    succeeded(await run(["gdal_translate", "-q", "all.vrt", "all.tif"], folder));
    const expected = await open(join(folder, "all.tif"));
    for (const maps of [files, join(folder, "all.vrt")]) {
      const { grid, info } = await open(maps);
      assert.deepEqual([grid, info.bounds], [expected.grid, expected.info.bounds]);
    }
  },
  lacksProgram("gdalbuildvrt", "gdal_translate"),
);

testWithMaps("two adjacent SRTM tiles share a row", async ({ open }) => {
  const files = ["dem/N42E001.hgt", "places/adjacent/N41E001.hgt.zip"].map((name) =>
    join(SHARED_DATA, name)
  );
  const [north, south, both] = await Promise.all([...files, files].map((maps) => open(maps)));
  assert.deepEqual([both.info.width, both.info.height], [1201, 2401]);
  assert.deepEqual(
    both.grid.values.subarray(0, 1201 * 1200),
    north.grid.values.subarray(0, 1201 * 1200),
  );
  assert.deepEqual(both.grid.values.subarray(1201 * 1201), south.grid.values.subarray(1201));
}, lacksSharedData);
