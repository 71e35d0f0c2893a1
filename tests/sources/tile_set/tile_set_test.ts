import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zxyToTileId } from "npm:pmtiles@4.5.0";
import { DEFAULT_EARTH, hostsOf } from "../../../src/sources/names.ts";
import { otherMapInfo } from "../../../src/sources/open.ts";
import { Pyramid } from "../../../src/terrain/pyramid/pyramid.ts";
import { cells, near, png, refuses } from "../../formats/files.ts";
import { island } from "../../support/chunked.ts";
import { withEnv } from "../../support/env.ts";
import { lacksSharedData, SHARED_DATA } from "../../support/needs.ts";
import { placeAt } from "../../support/planet.ts";
import { planetTile, planetTiles, rangedFile, withServer } from "../../support/tile_server.ts";
import { cellAt, entriesIn, sampleAt, testWithMaps } from "../support.ts";

/** Smooth, all round the world. */
const SWELL = (lat, lon) => 2000 + 10 * lat + 500 * Math.sin(lon * Math.PI / 180);
/** Zoom 9 and, for the western half of that tile, zoom 10, at Innsbruck. */
const FEW = [[9, 272, 179], [10, 544, 358], [10, 544, 359]];

/** Checks the sample over a place against the planet's arithmetic, and returns its data's level. */
async function checkAt(map, level, lat, lon, tolerance = 0.01) {
  const { value, dataLevel, left, top } = await sampleAt(map, level, cellAt(map, lat, lon));
  const side = map.info.width / 2 ** level;
  near(value, SWELL(...placeAt((left + 0.5) / side, (top + 0.5) / side)), tolerance);
  return dataLevel;
}

function pmtiles(tiles) {
  const varint = (n) => n < 128 ? [n] : [n % 128 + 128, ...varint(Math.floor(n / 128))];
  const entries = tiles.map((zxy) => [zxyToTileId(...zxy), planetTile(SWELL, ...zxy)]).sort((
    [a],
    [b],
  ) => a - b);
  const directory = Buffer.from([
    entries.length,
    ...entries.map(([id], n) => id - (entries[n - 1]?.[0] ?? 0)),
    ...entries.map(() => 1),
    ...entries.map(([, bytes]) => bytes.length),
    ...entries.map((_, n) => n === 0 ? 1 : 0),
  ].flatMap(varint));
  const metadata = Buffer.from('{"attribution":"<a href=x>&copy; Us</a>"}'),
    header = Buffer.alloc(127);
  header.write("PMTiles\x03");
  const start = 127 + directory.length, gap = Buffer.alloc(70_000);
  [127, directory.length, start, metadata.length, 0, 0, start + metadata.length + gap.length]
    .forEach((value, n) => header.writeUInt32LE(value, 8 + 8 * n));
  header.set([1, 1, 1, 2, 9, 10], 96);
  [11.26, 47.05, 11.94, 47.5].forEach((degrees, n) =>
    header.writeInt32LE(degrees * 1e7, 102 + 4 * n)
  );
  return new Uint8Array(
    Buffer.concat([header, directory, metadata, gap, ...entries.map(([, bytes]) => bytes)]),
  );
}

async function checkFew(map) {
  assert.equal(await checkAt(map, 0, 47.3, 11.4), 0);
  await checkAt(map, 0, 47.3, 11.8);
  await checkAt(map, 3, 47.3, 11.6, 0.2);
  assert.deepEqual((await sampleAt(map, 0, cellAt(map, 10, 10))).dataLevel, Infinity);
  assert.equal(map.tiles.facts.absent, "sea");
  assert.equal(map.tiles.facts.inland, true);
}

testWithMaps(
  "a folder, a template, a TileJSON and a PMTiles archive are one tile set",
  async ({ write, open, folder }) => {
    for (const [z, x, y] of FEW) {
      write(`set/${z}/${x}/${y}.png`, planetTile(SWELL, z, x, y));
      write(`flat/t (${z})_${x}_${2 ** z - 1 - y}.png`, planetTile(SWELL, z, x, y));
    }
    const json = write(
      "a.json",
      '\ufeff{"tiles":["flat/t ({z})_{x}_{y}.png"],"scheme":"tms","attribution":"© Us"}',
    );
    const archive = write("a.pmtiles", pmtiles(FEW));
    for (const name of ["set", "set/{z}/{x}/{y}.png", "flat/t ({z})_{x}_{-y}.png"]) {
      await checkFew(await open(join(folder, name)));
    }
    for (const name of [json, archive]) {
      const map = await open(name);
      await checkFew(map);
      assert.equal(map.tiles.facts.credit, "© Us");
    }
    await withServer(
      [rangedFile("a", () => pmtiles(FEW))],
      async ({ url }) => checkFew(await open(`${url}/a`)),
    );

    const crop = [544 * 64 + 60, 358 * 64, 8, 2], { grid, tiles } = await open(archive, { crop });
    assert.deepEqual([grid.width, grid.col0, tiles], [8, crop[0], undefined]);
    const info = await otherMapInfo([archive], { at: [crop.slice(0, 2), [0, 0]] });
    assert.deepEqual([info.samples, info.min], [[grid.values[0], null], null]);
  },
);

testWithMaps("what is no tile set of heights says so", async ({ write, open, folder }) => {
  await refuses(open(join(folder, "{z}/{x}/{y}.png")), /no file matches/);
  await refuses(open(write("a.json", '{"type":"FeatureCollection"}')), /no TileJSON/);
  await refuses(
    open(write("b.json", '{"tiles":["http://127.0.0.1:9/{z}/{x}/{y}.png"]}')),
    /not followed/,
  );
  await assert.rejects(
    open(write("a.pmtiles", pmtiles(FEW).subarray(0, 71_000))),
    /a.pmtiles: .*cut short/,
  );
  write("photo/0/0/0.png", png(64, 64, cells(192, 64, (i, j) => (i * 37 + j * 91) % 256)));
  await refuses(open(join(folder, "photo")), /fit no known code/);
  write("set/0/0/0.png", planetTile(SWELL, 0, 0, 0));
  write("set/1/1/0.png", planetTile(SWELL, 1, 1, 0).subarray(0, 900));
  await assert.rejects(open(join(folder, "set")), /0.png: the file is cut short/);
});

testWithMaps(
  "ground that a zoom lacks altogether is found out from that zoom alone",
  ({ open }) =>
    withServer([planetTiles(SWELL, 4, 256)], async (server) => {
      const map = await open(server.template, { near: [47, 11] }), pyramid = new Pyramid(map.tiles);
      const levelOf = (zoom) => Math.log2(map.info.width / 256) - zoom;
      const across = (x, y) => ({ left: 256 * x - 2, top: 256 * y + 9, width: 4, height: 1 });
      const own = new Response(planetTile(SWELL, 6, 9, 20, 256));
      server.fault = (path) => path === "/6/9/20.png" ? own : undefined;
      server.requests.length = 0;
      assert.equal(await pyramid.readOwn(levelOf(6), across(4, 20)), null);
      const asked = server.requests.map(({ path }) => path).sort();
      assert.deepEqual(asked, ["/6/3/20.png", "/6/4/20.png"]);

      // Where one of two tiles is there, the other is enlarged.
      const values = await pyramid.readOwn(levelOf(6), across(9, 20)), side = 256 << 6;
      values.forEach((value, at) => {
        const place = placeAt((256 * 9 - 2 + at + 0.5) / side, (256 * 20 + 9.5) / side);
        near(value, SWELL(...place), 0.05);
      });
    }),
);

testWithMaps(
  "a 404 means the coarser tile, round the antimeridian and at 80° N",
  ({ open }) =>
    withServer([planetTiles(SWELL, 2, 256)], async (server) => {
      const json = { tiles: ["/{z}/{x}/{y}.png"], maxzoom: 5, encoding: "terrarium" };
      server.fault = (path) => path === "/a.json" ? Response.json(json) : undefined;
      const map = await open(`${server.url}/a.json`);
      for (const place of [[80, 179.999], [80, -179.999], [0.001, 0.001]]) {
        assert.equal(await checkAt(map, 0, ...place, 0.05), 3);
      }
      json.tiles = ["http://127.0.0.1:9/{z}/{x}/{y}.png"];
      await refuses(open(`${server.url}/a.json`), /host that you did not name/);
    }),
);

testWithMaps(
  "heights are the same in any order, from a cold or a warm cache, and offline",
  ({ open, cache }) =>
    withServer([planetTiles(SWELL, 2, 256)], async (server) => {
      server.fault = (path) =>
        path === "/a.json" ? Response.json({ tiles: [server.template], maxzoom: 3 }) : undefined;
      const region = { left: 1000, top: 700, width: 60, height: 90 };
      const read = async (levels, options) => {
        const pyramid = new Pyramid((await open(`${server.url}/a.json`, options)).tiles),
          found = [];
        for (const level of levels) found[level] = await pyramid.read(level, region);
        return found;
      };
      const cold = await read([0, 1]), entries = entriesIn(cache);
      server.requests.length = 0;
      assert.deepEqual(await read([1, 0]), cold);
      assert.deepEqual(await read([1, 0], { offline: true }), cold);
      assert.deepEqual(server.requests.map(({ path }) => path), ["/a.json"]);
      for (const path of entries) Deno.writeFileSync(path, readFileSync(path).reverse());
      await assert.rejects(read([0], { offline: true }), /not in the cache, and --offline/);
      assert.deepEqual(await read([1, 0]), cold);
    }),
);

testWithMaps(
  "a server that has sea in the Alps opens on its land",
  ({ open }) =>
    withServer([planetTiles(island([-39.3, 174.06], 2500, 900_000), 3)], async ({ template }) => {
      const map = await open(template, { encoding: "terrarium" });
      const { left, top, width, height } = map.tiles.facts.focus;
      const [lat, lon] = placeAt(
        (left + width / 2) / map.info.width,
        (top + height / 2) / map.info.width,
      );
      // A pixel of the finest zoom is 0.7° wide.
      near(lat, -39.3, 0.5);
      near(lon, 174.06, 0.5);
    }),
);

testWithMaps(
  "a thinned set tells the crop that gives the same grid again",
  ({ open }) =>
    withServer([planetTiles(SWELL, 3)], async ({ template }) => {
      const thinned = await open(template, { maxSize: 64, near: [-33, 18] });
      assert.deepEqual(
        (await open(template, { maxSize: 64, crop: thinned.crop })).grid,
        thinned.grid,
      );
    }),
);

Deno.test("earth is --earth, else RIDGEWALK_EARTH, else Mapterhorn", async () => {
  const hosts = (variable, flag) =>
    withEnv({ RIDGEWALK_EARTH: variable }, () => hostsOf(["earth", "a.tif"], flag));
  assert.deepEqual(await hosts(undefined), [new URL(DEFAULT_EARTH).host]);
  assert.deepEqual(await hosts("http://localhost:1/a.json"), ["localhost:1"]);
  assert.deepEqual(await hosts("http://localhost:1/a.json", "tiles/"), []);
});

testWithMaps("real tile sets put known places at their heights", async ({ open }) => {
  const places = [
    ["innsbruck-terrain-rgb", 47.2602, 11.3440, 580],
    ["pmtiles/near-badschandau-z10-11.pmtiles", 50.9130, 14.1650, 117],
  ];
  // Innsbruck's runway, and the Elbe at Bad Schandau.
  for (const [name, lat, lon, height] of places) {
    const map = await open(join(SHARED_DATA, "places", name));
    near((await sampleAt(map, 0, cellAt(map, lat, lon))).value, height, 15, name);
  }
}, lacksSharedData);
