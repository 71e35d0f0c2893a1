import assert from "node:assert/strict";
import { join } from "node:path";
import { runInfo } from "../../src/cli/info/command.ts";
import { loadMap } from "../../src/formats/load.ts";
import { openPlaces } from "../../src/geo/place.ts";
import { withFolder } from "../support/folder.ts";
import { asciiGrid, cells, near, open, pack, placed, png, refuses, tiff } from "./files.ts";

const UTM = placed(32610, 500000, 4000000, 30);
const numbered = (col, row) => 100 * row + col;
const NUMBERED = tiff(23, 17, cells(23, 17, numbered), "Int16", UTM);
const flat = (tags) => tiff(2, 2, [5, 5, 5, 5], "Int16", tags);

Deno.test("a one-arc-second grid at 38°N has cells of 24.4 × 30.8 m", async () => {
  const files = [
    ["a.tif", flat(placed(4326, -122, 38, 1 / 3600))],
    ["a.asc", asciiGrid(2, 2, [1, 2, 3, 4], { x: -122, y: 38, cell: 1 / 3600 })],
  ];
  for (const [name, file] of files) {
    const { info, grid } = await open(name, file);
    // A degree there is 87.832 km of longitude and 110.996 km of latitude.
    near(info.cellSizeM[0], 87832 / 3600, 0.001);
    near(info.cellSizeM[1], 110996 / 3600, 0.001);
    assert.deepEqual(grid.cellSize, info.cellSizeM);
  }
});

Deno.test("Web Mercator at 60°N is halved, and feet known only by code become metres", async () => {
  const web = await open("a.tif", flat(placed(3857, 0, 8399738, 10)));
  for (const size of web.info.cellSizeM) near(size, 5, 0.02);
  const { info } = await open("a.tif", flat(placed(2263, 1e6, 2e5, 10)));
  near(info.cellSizeM[0], 12000 / 3937, 1e-8);
  near(info.metresPerValue, 1200 / 3937, 1e-9);
  assert.match(info.notes.join(), /feet.*--exaggerate/);
});

Deno.test("a grid whose corner is 0,0 is in metres, unless a .prj says otherwise", () =>
  withFolder(async (folder) => {
    const path = join(folder, "a.asc");
    await Deno.writeTextFile(path, asciiGrid(2, 2, [1, 2, 3, 4], { x: 0, y: 0, cell: 0.01 }));
    assert.deepEqual((await loadMap(path)).info.cellSizeM, [0.01, 0.01]);
    await Deno.writeTextFile(
      join(folder, "a.PRJ"),
      'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],' +
        'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]',
    );
    const { info } = await loadMap(path);
    near(info.cellSizeM[0], 1113.195, 0.001);
    assert.deepEqual([info.crs, info.notes], ["GCS_WGS_1984", []]);
  }));

Deno.test("a plateau from 2740 m inside a no-data border has a range from 2740", async () => {
  const plateau = (mark) =>
    cells(6, 6, (col, row) => col % 5 === 0 || row % 5 === 0 ? mark : 2738 + col + row);
  const files = [
    [tiff(6, 6, plateau(0), "Int16", { 42113: "0" })],
    [tiff(6, 6, plateau(-32767), "Int16")],
    [tiff(6, 6, plateau(NaN), "Float32")],
    [tiff(6, 6, plateau(-3.4028234663852886e38), "Float32", { 42113: "-3.4e38" })],
    [tiff(6, 6, plateau(-99999.9), "Float32", { 42113: "-99999.9" })],
    [tiff(6, 6, plateau(-500), "Int16"), { nodata: -500 }],
    [png(6, 6, plateau(0), { depth: 16 }), { nodata: 0 }],
    [asciiGrid(6, 6, plateau(-9999))],
  ];
  for (const [file, options] of files) {
    const { info, grid } = await open("a", file, options);
    assert.deepEqual([info.min, info.max, info.nodataCount], [2740, 2746, 20]);
    assert.deepEqual([...grid.values], plateau(NaN));
  }
});

Deno.test("a guessed void is said, --nodata overrides it, and real depths stay", async () => {
  const file = tiff(3, 1, [-9999, -10900, 4], "Int16", UTM);
  const guessed = (await open("a.tif", file)).info;
  assert.deepEqual([guessed.min, guessed.nodataCount], [-10900, 1]);
  assert.match(guessed.notes.join(), /-9999 taken as no data; --nodata/);
  const told = (await open("a.tif", file, { nodata: 4 })).info;
  assert.deepEqual([told.max, told.nodataCount, told.notes], [-9999, 1, []]);
  await refuses(open("a.tif", flat(UTM), { nodata: 5 }), /every cell is no data/);
});

Deno.test("a height beside -32768 voids is never blended with them, at any reduction", async () => {
  const values = cells(121, 121, (col, row) => (col + 2 * row) % 7 < 2 ? -32768 : 1500);
  for (const maxSize of [121, 61, 50, 7]) {
    const { grid, info } = await open("n42w001.HGT", pack(values, "Int16"), { maxSize });
    assert.deepEqual(new Set(grid.values), new Set([NaN, 1500]));
    assert.equal(info.nodataCount, values.filter((value) => value < 0).length);
    near(info.bounds[0], -1 - 1 / 240, 1e-12);
    near(info.bounds[3], 43 + 1 / 240, 1e-12);
  }
});

Deno.test("crop, reduction and flip keep each sample at its own cell", async () => {
  for (const crop of [undefined, [3, 2, 11, 9], [20, 10, 50, 50], [22, 16, 1, 1]]) {
    for (const maxSize of [2, 5, 12, 23]) {
      for (const flipY of [false, true]) {
        const at = [[0, 0], [22, 15]], value = (col, row) => numbered(col, flipY ? 16 - row : row);
        const { grid, info } = await open("a.tif", NUMBERED, { crop, maxSize, flipY, at });
        const { width, height, col0, row0, stride } = grid;
        const [left, top, across, down] = crop ?? [0, 0, 23, 17];
        const [right, bottom] = [Math.min(left + across, 23) - 1, Math.min(top + down, 17) - 1];
        assert.deepEqual([col0, row0], [left, top]);
        assert.ok(Math.max(width, height) <= maxSize);
        assert.ok(col0 + width * stride > right && row0 + height * stride > bottom);
        assert.deepEqual(
          [...grid.values],
          cells(width, height, (i, j) => value(col0 + i * stride, row0 + j * stride)),
        );
        assert.deepEqual(info.samples, [value(0, 0), value(22, 15)]);
        assert.equal(info.max, Math.max(value(right, top), value(right, bottom)));
        assert.equal(info.notes.some((note) => note.includes("--crop")), stride > 1);
      }
    }
  }
  await refuses(open("a.tif", NUMBERED, { crop: [23, 0, 1, 1] }), /--crop 23,0 is outside/);
  await refuses(open("a.tif", NUMBERED, { at: [[0, 17]] }), /rows 0 to 16/);
});

Deno.test("info gives the file's own doubles, as JSON and as text", async () => {
  const file = tiff(2, 1, [1234.56789012345, NaN], "Float64", UTM), at = [[0, 0], [1, 0]];
  const info = (json) =>
    open(
      "a.tif",
      file,
      { at },
      (path) => runInfo({ command: "info", maps: [path], options: { at, json } }),
    );
  const { points, sun, lowest, highest, largestVoid, ...summary } = JSON.parse(await info(true));
  const heights = [...points, lowest, highest].map(({ height }) => height);
  assert.deepEqual(heights, [1234.56789012345, null, 1234.56789012345, 1234.56789012345]);
  assert.deepEqual([sun, largestVoid.x], [null, 500045]);
  assert.deepEqual(summary, {
    format: "geotiff",
    width: 2,
    height: 1,
    min: 1234.56789012345,
    max: 1234.56789012345,
    nodataCount: 1,
    cellSizeM: [30, 30],
    metresPerValue: 1,
    crs: "EPSG:32610",
    bounds: [500000, 3999970, 500060, 4000000],
    notes: [],
    samples: [1234.56789012345, null],
  });
  assert.match(await info(false), /2 × 1 cells.*1234\.568 m.*30 m × 30 m.*At 1,0 +no data\n/s);
});

Deno.test("real coordinates lead to cells and back", async () => {
  // Zone 10's meridian, 123°W, crosses the equator at x 500000, y 0.
  const { geo } = await open(
    "a.tif",
    tiff(9, 9, Array(81).fill(1), "Int16", placed(32610, 499925, 105, 30)),
  );
  const places = await openPlaces(geo);
  assert.deepEqual(places.cellOfLatLon(0, -123), [2, 3]);
  assert.deepEqual(places.cellOfXy(500045, -30), [3.5, 4]);
  assert.equal(places.describe(2, 4).text, "0.00027°S 123.00000°W");
  assert.throws(() => places.cellOfLatLon(-123, 0), /off the map.*\n.*did you mean 0,-123/);
  assert.throws(() => places.cellOfLatLon(9, 9), /off the map.*\n.*LAT,LON/);
  assert.throws(() => places.cellOfXy(0, 0), /x from 499925 to 500195/);

  const unnamed = await openPlaces((await open("a.asc", asciiGrid(2, 2, [1, 2, 3, 4]))).geo);
  assert.equal(unnamed.describe(1, 0).text, "x 500045 y 4000045");
  assert.throws(() => unnamed.cellOfLatLon(1, 2), /--goto-xy/);
});

Deno.test("a long read reports progress and lets timers run", async (t) => {
  const file = tiff(600, 600, cells(600, 600, () => 1), "Float32"), events = [];
  // A clock that leaps makes the read a long one, however fast the machine.
  let now = 0;
  performance.now = () => now += 100;
  try {
    await open(t.name, file, {
      onProgress(share) {
        events.push(share);
        setTimeout(() => events.push("timer"), 0);
      },
    });
  } finally {
    delete performance.now;
  }
  const shares = events.filter((event) => event !== "timer");
  assert.ok(shares.length > 2 && shares.at(-1) === 1);
  assert.deepEqual(events, shares.toSorted().flatMap((share) => [share, "timer"]));
});
