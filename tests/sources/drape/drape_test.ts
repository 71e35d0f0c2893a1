import assert from "node:assert/strict";
import { join } from "node:path";
import { loadImage, loadMap as loadForLibrary, renderView } from "../../../mod.ts";
import { loadMap } from "../../../src/formats/load.ts";
import { withDrape } from "../../../src/library/layers/drape.ts";
import { encode } from "../../../src/raster/sampling/colour.ts";
import { paintDrape } from "../../../src/scene/bake/drape.ts";
import { SurfaceRow } from "../../../src/scene/bake/surface_row.ts";
import { extentOf } from "../../../src/terrain/terrain.ts";
import { imageryReply, tilesOfProgram } from "../../../src/window/tiles.ts";
import { run, succeeded } from "../../cli/support.ts";
import { cells, placed, tiff } from "../../formats/files.ts";
import { withFolder } from "../../support/folder.ts";
import { colourAt, draw, IMAGES, viewOf, worldFrom } from "../../support/landscape.ts";
import { lacksProgram, slow } from "../../support/needs.ts";
import { rangedFile, terrariumPng, withServer } from "../../support/tile_server.ts";

const RGB = { 262: [2] }, NODATA = 42113;
const UTM = (east, south, cell) => placed(32631, 380000 + east, 4710000 - south, cell);
const level = (side, tags) => tiff(side, side, cells(side, side, () => 100), "Float32", tags);
const picture = (side, at, tags) =>
  tiff(side, side, cells(side, side, at).flat(), "Uint8", { ...RGB, ...tags });

/** Runs `use` with each file's path. */
function withFiles(files, use) {
  return withFolder((folder) =>
    use(
      ...files.map((bytes, n) => {
        Deno.writeFileSync(join(folder, `${n}.tif`), bytes);
        return join(folder, `${n}.tif`);
      }),
      folder,
    )
  );
}

async function draped(map, drape, options) {
  const { grid, info, geo } = await loadMap(map);
  const plain = {
    grid,
    fileSize: [info.width, info.height],
    images: IMAGES,
    options: { fog: "off" },
  };
  const { source, ...rest } = await withDrape(plain, geo, drape, options);
  return { ...rest, source, world: worldFrom(source) };
}

/** The drape's colour at each cell of a row, over black, and how much of the ground it hides. */
function rowOf({ terrain, drape }, j, opacity = 1) {
  const row = new SurfaceRow(
    { terrain, extent: extentOf(terrain), relief: terrain.heights },
    terrain.width,
    1,
    0,
  );
  row.measure(j);
  paintDrape(drape.picture, opacity, row);
  return Array.from(
    row.given,
    (share, x) => [...[row.red[x], row.green[x], row.blue[x]].map(encode), share],
  );
}

Deno.test("a drape lies where it says, and the ground shows beside it and through its voids", () =>
  withFiles([
    level(20, UTM(0, 0, 100)),
    picture(10, (x) => x < 2 ? [0, 0, 0] : [0, 200, 90], {
      ...UTM(1300, -500, 100),
      [NODATA]: "0",
    }),
  ], async (map, drape) => {
    const { world, notes } = await draped(map, drape);
    assert.deepEqual(rowOf(world, 4).map((texel) => texel[3]).join(""), "00000000000000011111");
    assert.deepEqual(rowOf(world, 4)[15], [0, 200, 90, 1]);
    assert.equal(rowOf(world, 4, 0.25)[15][3], 0.25);
    assert.ok(rowOf(world, 5).every((texel) => texel[3] === 0));
    assert.deepEqual([notes, world.drape.solid], [[], false]);
  }));

Deno.test("one that misses is refused with both extents, and one with no place is stretched", () =>
  withFiles([
    level(4, placed(4326, 1, 43, 0.25)),
    picture(2, () => [9, 9, 9], placed(4326, 2, 43, 0.5)),
    picture(2, (x) => [200 * x, 9, 9]),
  ], async (map, beside, bare) => {
    await assert.rejects(
      draped(map, beside),
      /covers longitude 2 to 3, latitude 42 to 43.*\n.*1 to 2,/,
    );
    const { world, notes } = await draped(map, bare);
    assert.deepEqual(rowOf(world, 0).map(([red]) => red), [0, 50, 150, 200]);
    assert.match(notes[0], /drape has no coordinates/);
  }));

Deno.test("a picture of the world from 0° to 360° lies on a map across its seam", () =>
  withFiles([
    level(4, placed(4326, -20, 20, 10)),
    tiff(36, 18, cells(36, 18, (x) => [x, 0, 0]).flat(), "Uint8", {
      ...RGB,
      ...placed(4326, 0, 90, 10),
    }),
  ], async (map, drape) => {
    assert.deepEqual(rowOf((await draped(map, drape)).world, 1).map(([red]) => red), [
      34,
      35,
      0,
      1,
    ]);
  }));

Deno.test("one band is coloured as classes or along a ramp, as its legend says", () =>
  withFiles([
    level(5, UTM(0, 0, 10)),
    tiff(5, 5, cells(5, 5, (x) => [11, 42, 11, 255, 90][x]), "Uint8", {
      ...UTM(0, 0, 10),
      [NODATA]: "255",
    }),
    tiff(5, 5, cells(5, 5, (x) => x / 2 - 1), "Float32", UTM(0, 0, 10)),
  ], async (map, classes, values) => {
    const [few, many] = [(await draped(map, classes)).world, (await draped(map, values)).world];
    const [a, b, c] = few.drape.legend.entries.map(({ colour }) => [...colour, 1]);
    assert.deepEqual(few.drape.legend.entries.map(({ label }) => label), ["11", "42", "90"]);
    assert.deepEqual(rowOf(few, 2), [a, b, a, [0, 0, 0, 0], c]);
    const { kind, entries } = many.drape.legend;
    assert.deepEqual([kind, entries[0].value, entries[4].value], ["ramp", -1, 1]);
    rowOf(many, 2).forEach((texel, x) =>
      assert.ok(entries[x].colour.every((byte, n) => Math.abs(byte - texel[n]) <= 2))
    );
  }));

Deno.test("a drape lands within a pixel of gdalwarp's, between any two systems", {
  ignore: lacksProgram("gdalwarp"),
}, async () => {
  for (
    const [mapPlace, drapePlace] of [
      [[4326, 1.5, 42.55, 0.0002], [25831, 376000, 4712000, 10]],
      [[32631, 376000, 4712000, 20], [3857, 166500, 5243000, 20]],
      [[2154, 900000, 6450000, 20], [4326, 5.535, 45.115, 0.0002]],
      [[4326, -5.03, 56.81, 0.0003], [27700, 215000, 772000, 15]],
      [[3413, -2400000, 1600000, 5000], [4326, -180, 75, 0.2]],
    ]
  ) {
    // A pixel's red and green are its column and row.
    const files = [
      level(200, placed(...mapPlace)),
      picture(256, (x, y) => [x, y, 255], placed(...drapePlace)),
    ];
    await withFiles(files, async (map, drape, folder) => {
      const [code, west, north, cell] = mapPlace, { world } = await draped(map, drape);
      const warp =
        `gdalwarp -q -et 0 -r bilinear -wo XSCALE=1 -wo YSCALE=1 -t_srs EPSG:${code} -ts 200 200 -te`;
      const edges = [west, north - 200 * cell, west + 200 * cell, north].map(String);
      succeeded(
        await run([...warp.split(" "), ...edges, drape, "warped.tif"], folder, {
          PROJ_NETWORK: "OFF",
        }),
      );
      const theirs = await loadImage(join(folder, "warped.tif"));
      let both = 0, one = 0, worst = 0;
      for (let j = 0; j < 200; j++) {
        rowOf(world, j).forEach(([x, y, , share], i) => {
          const [theirX, theirY, blue] = colourAt(theirs, i, j);
          if (share > 0 && blue > 0) {
            worst = Math.max(worst, Math.abs(x - theirX), Math.abs(y - theirY));
          }
          both += share > 0 && blue > 0;
          one += share > 0 !== blue > 0;
        });
      }
      assert.ok(
        worst <= 1 && both > 2000 && one < both / 50,
        `EPSG:${code}: ${worst}, ${one} of ${both}`,
      );
    });
  }
});

/** What is seen straight below, in a picture of 64 × 64 that is `across` ground units wide. */
function below(world, col, row, across) {
  const view = viewOf([col, row, 100 + across / 2, 0, -90], { fov: 90 });
  return draw(world, view, { width: 64, height: 64 });
}

const isRed = ([red, green]) => red > 150 && green < 100;

Deno.test(
  "a drape far finer than the map keeps its pixels, in the library too",
  { ignore: slow },
  () =>
    withFiles([
      level(200, UTM(0, 0, 64)),
      picture(
        64,
        (x, y) => (x >> 3 ^ y >> 3) & 1 ? [220, 20, 20] : [20, 220, 20],
        UTM(6368, 6368, 2),
      ),
    ], async (map, drape) => {
      const frame = await below((await draped(map, drape)).world, 100, 100, 128);
      for (let square = 0; square < 64; square++) {
        const [x, y] = [square & 7, square >> 3];
        for (const within of [1, 6]) {
          assert.equal(
            isRed(colourAt(frame, x * 8 + within, y * 8 + within)),
            (x ^ y) % 2 === 1,
            `${x},${y}`,
          );
        }
      }
      const view = {
        camera: "cell:100,100,164,0,-90",
        fov: 90,
        width: 64,
        height: 64,
        fog: "off",
        threads: 0,
      };
      for (const given of [drape, await loadImage(drape)]) {
        const shown = await renderView(await loadForLibrary(map), { ...view, drape: given });
        assert.deepEqual([4, 12].map((x) => isRed(colourAt(shown, x, 4))), [false, true]);
      }
    }),
);

Deno.test("a tile set covers every texel, from a coarser zoom where it has no finer", {
  ignore: slow,
}, () => {
  const colour = (red, green) => (red * 65536 + green * 256) / 256 - 32768;
  const tiles = (path) => {
    const [z, x] = path.slice(1).split("/").map(Number), side = 64;
    // Red lies west of the prime meridian, and only the west goes to zoom 15.
    const west = x < 2 ** z / 2;
    if (z < 1 || z > (west ? 15 : 12)) return undefined;
    return new Response(terrariumPng(side, () => west ? colour(220, 20) : colour(20, 220)));
  };
  return withServer(
    [tiles],
    ({ template }) =>
      withFiles([level(41, placed(4326, -0.0205, 45.0205, 0.001))], async (map, cache) => {
        const { world, source, close } = await draped(map, template, { cache, hurried: true });
        try {
          const frame = await below(world, 20, 20, 2000);
          for (let at = 0; at < 64 * 64; at++) {
            const x = at & 63, [red, green] = colourAt(frame, x, at >> 6);
            if (Math.abs(x - 31.5) > 3) {
              assert.ok((x < 32 ? red - green : green - red) > 150, `${x},${at >> 6}`);
            }
          }
          const key = { level: -2, x: 0, y: 0, enlarged: 2 }, { facts, imagery } = source.tiles;
          const toPage = async () => new Response((await imageryReply(imagery, key)).body);
          await withServer([toPage], async ({ url }) => {
            assert.deepEqual(
              await tilesOfProgram(facts, url, true).imagery(key),
              await imagery(key),
            );
          });
        } finally {
          close();
        }
      }),
  );
});

Deno.test(
  "a tiled GeoTIFF on a server gives what the same file does",
  { ignore: lacksProgram("gdal_translate") },
  () =>
    withFiles([
      level(20, UTM(0, 0, 100)),
      picture(1200, (x, y) => [x & 255, y & 255, 9], UTM(700, 300, 1)),
    ], async (map, drape, cache) => {
      succeeded(await run(["gdal_translate", "-q", "-of", "COG", drape, "cog.tif"], cache));
      const bytes = Deno.readFileSync(join(cache, "cog.tif"));
      await withServer([rangedFile("cog.tif", () => bytes)], async ({ url }) => {
        const [remote, local] = [
          await draped(map, `${url}/cog.tif`, { cache }),
          await draped(map, drape),
        ];
        assert.deepEqual(rowOf(remote.world, 9), rowOf(local.world, 9));
        assert.equal(rowOf(remote.world, 9)[10][3], 1);
      });
    }),
);
