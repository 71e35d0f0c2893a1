import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { loadMap, openLandscape } from "../../../mod.ts";
import { otherMapInfo } from "../../../src/sources/open.ts";
import { Pyramid } from "../../../src/terrain/pyramid/pyramid.ts";
import { cells, near, placed, tiff } from "../../formats/files.ts";
import { COG_PLAIN, spikeCog } from "../../support/cog.ts";
import { slow } from "../../support/needs.ts";
import { rangedFile, withServer } from "../../support/tile_server.ts";
import { assertNoted, entriesIn, sampleAt, testWithMaps } from "../support.ts";

const SPIKE = [31234, 17001, 900];

/** A 16-bit RAW file of a ramp, with one cell raised. */
function strip(width, height, top) {
  const values = new Uint16Array(width * height).map((_, at) => at % width);
  values[7 * width + 3001] = top;
  return new Uint8Array(values.buffer);
}

testWithMaps(
  "a wide file keeps every cell, and its summit at every level",
  async ({ write, open, cache }) => {
    const path = write("wide.r16", strip(5000, 16, 60000)),
      options = { raw: [5000, 16], rawType: "u16le" };
    const map = await open(path, options), { facts } = map.tiles;
    assert.deepEqual([facts.width, facts.levels, facts.fullScale, facts.range[1]], [
      5000,
      6,
      65535,
      60000,
    ]);
    assert.equal((await sampleAt(map, 0, [4999, 15])).value, 4999);
    for (let level = 0; level < facts.levels; level++) {
      assert.equal((await sampleAt(map, level, [3001, 7])).value, 60000);
    }
    const { values, col0, stride } = map.grid;
    assert.equal(values[10], col0 + 10 * stride);

    for (const entry of entriesIn(cache)) truncateSync(entry, 20);
    assert.deepEqual((await open(path, options)).grid, map.grid);
    write("wide.r16", strip(5000, 16, 50000));
    assert.equal((await open(path, options)).tiles.facts.range[1], 50000);

    for (const [more, width] of [[{ maxSize: 1000 }, 834], [{ crop: [1000, 0, 4000, 16] }, 4000]]) {
      const held = await open(path, { ...options, ...more });
      assert.deepEqual([held.tiles, held.grid.width], [undefined, width]);
    }
    const uncached = await open(path, { ...options, cache: join(path, "no") });
    assertNoted(uncached, /Nothing can be cached/);
    assert.equal(uncached.tiles.facts.range[1], 50000);
  },
);

testWithMaps(
  "a small fine tile in a vast coarse one costs only its own cells",
  async ({ write, open }) => {
    const coarse = write(
      "coarse.tif",
      tiff(
        100,
        100,
        cells(100, 100, (i) => i),
        "Int16",
        placed(32632, 4e5, 5e6, 1024),
      ),
    );
    const fine = write(
      "fine.tif",
      tiff(8, 8, cells(8, 8, () => 777), "Int16", placed(32632, 45e4, 495e4, 1)),
    );
    const map = await open([fine, coarse]);
    assert.equal(map.info.width, 102400);
    assert.deepEqual(await sampleAt(map, 0, [50003, 50003]), {
      value: 777,
      dataLevel: 0,
      left: 50003,
      top: 50003,
    });
    const far = await sampleAt(map, 0, [10240, 9000]);
    near(far.value, 9.5, 0.01);
    assert.equal(far.dataLevel, 10);
  },
  slow,
);

testWithMaps(
  "a 40000² COG is read through its overviews, and shows one cell",
  async ({ write, open }) => {
    const map = await open(write("big.tif", spikeCog(40000, SPIKE)));
    assert.deepEqual([map.info.width, map.grid.cellSize, map.grid.values.some(Number.isNaN)], [
      40000,
      [1, 1],
      false,
    ]);
    assert.equal((await sampleAt(map, 0, SPIKE)).value, 900);
    assert.equal((await sampleAt(map, 0, [SPIKE[0] + 1, SPIKE[1]])).value, COG_PLAIN);
    assert.equal((await sampleAt(map, 2, SPIKE)).value, COG_PLAIN + 800 / 16);
  },
);

testWithMaps(
  "over HTTP it is read by ranges, once, and a change is noticed",
  async ({ open, cache }) => {
    let file = spikeCog(40000, SPIKE, { padding: 1e5 });
    await withServer([rangedFile("big.tif", () => file)], async ({ url, requests }) => {
      const spike = async (options) =>
        (await sampleAt(await open(`${url}/big.tif`, options), 0, SPIKE)).value;
      assert.equal(await spike(), 900);
      const asked = requests.splice(0).map(({ headers }) =>
        /(\d+)-(\d+)/.exec(headers.get("range"))
      );
      assert.ok(asked.reduce((sum, [, from, to]) => sum + (to - from + 1), 0) < file.length / 2);
      assert.equal(await spike({ offline: true }), 900);
      assert.equal(await spike(), 900);
      assert.equal(requests.length, 1);
      file = spikeCog(40000, [...SPIKE.slice(0, 2), 901], { padding: 1e5 });
      const info = await otherMapInfo([`${url}/big.tif`], { cache, at: [SPIKE.slice(0, 2)] });
      assert.deepEqual([info.samples, info.max, info.nodataCount], [[901], null, NaN]);
    });
  },
  slow,
);

testWithMaps(
  "a server may ignore ranges, garble one, or change the file",
  async ({ open, cache }) => {
    let file = spikeCog(5000, [4500, 10, 900], { padding: 1e5 });
    await withServer([rangedFile("a.tif", () => file)], async (server) => {
      const url = `${server.url}/a.tif`,
        spike = async (map) => (await sampleAt(map, 0, [4500, 10])).value;
      server.fault = () => new Response(file.slice());
      assert.equal(await spike(await open(url, { cache: join(cache, "whole") })), 900);
      assert.equal(server.requests.length, 1);

      server.fault = async (path, request) => {
        const good = await rangedFile("a.tif", () => file)(path, request);
        if (server.requests.length === 3) return new Response((await good.bytes()).fill(7), good);
      };
      assert.equal(await spike(await open(url)), 900);

      const map = await open(url, { cache: join(cache, "changed") });
      file = spikeCog(5000, [4500, 10, 901], { padding: 1e5 });
      await assert.rejects(
        new Pyramid(map.tiles).read(1, { left: 2250, top: 0, width: 1, height: 1 }),
        /changed on the server/,
      );
      await assert.rejects(open(`${server.url}/b.tif`), /b.tif: the server has no such file/);
    });
  },
  slow,
);

testWithMaps("the library draws a cell that its thinned grid lacks", async ({ write, cache }) => {
  const path = write("wide.r16", strip(5000, 16, 3500));
  const map = await loadMap([path], { raw: [5000, 16], rawType: "u16le", cache });
  assert.deepEqual([map.grid.stride, map.grid.values.includes(3001)], [2, false]);
  using landscape = await openLandscape(map, {
    heights: [0, 65535],
    cellSize: [1000, 1000],
    quality: "plain",
  });
  const camera = { col: 3001, row: 7, alt: 4000, heading: 0, pitch: -90 };
  near((await landscape.render({ size: [9, 9], camera })).depth[40], 500, 1);
}, slow);

testWithMaps(
  "a mosaic's steepness and range are its cells', though its sketch is smooth",
  async ({ write, cache }) => {
    const width = 4608, height = 2304;
    for (const slope of [0.5, 0.002]) {
      const ridges = (_, col) => 500 + slope * 10 * Math.abs(col % 200 - 100);
      const line = Float32Array.from({ length: width }, ridges);
      const values = new Float32Array(width * height);
      for (let row = 0; row < height; row++) values.set(line, row * width);
      const files = [0, 1].map((half) => {
        const corner = `xllcorner 500000\nyllcorner ${4700000 + half * height * 10}`;
        const header =
          `ncols ${width}\nnrows ${height}\n${corner}\ncellsize 10\nbyteorder LSBFIRST`;
        write(`${slope}-${half}.hdr`, new TextEncoder().encode(header));
        return write(`${slope}-${half}.flt`, new Uint8Array(values.buffer));
      });
      using landscape = await openLandscape(await loadMap(files, { cache }), { palette: "gray" });
      const said = landscape.notes.join(" ");
      assert.match(said, RegExp(`colours run from 500 to ${500 + slope * 1000},`));
      assert.equal(said.includes("Slopes are gentle"), slope < 0.1);
    }
  },
  slow,
);
