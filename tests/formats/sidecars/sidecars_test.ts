import assert from "node:assert/strict";
import { loadImage } from "../../../src/formats/load.ts";
import { mapsAmong } from "../../../src/formats/sidecars/names.ts";
import { openPlaces } from "../../../src/geo/place.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { slow } from "../../support/needs.ts";
import { asciiGrid, near, openAmong, placed, png, tiff } from "../files.ts";

const WORLD = "10\n0\n0\n-10\n500005\n4000015\n";
const DEEP = png(2, 2, [600, 700, 800, 900], { depth: 16 });
const TIFF = tiff(2, 2, [1, 2, 3, 4], "Int16", { ...placed(32610, 5e5, 4e6, 30), 42113: "1" });
const AUX = "<PAMDataset><SRS>EPSG:32633</SRS><GeoTransform>3e5, 5, 0, 2e6, 0, -5</GeoTransform>" +
  '<PAMRasterBand band="1"><NoDataValue>4</NoDataValue><Scale>2</Scale><Offset>10</Offset>' +
  "<UnitType>ft</UnitType></PAMRasterBand></PAMDataset>";
const KEYWORDS = "Projection UTM\nZone 10\nDatum NAD83\nUnits METERS\nZunits FEET\nParameters\n";

Deno.test("a world file places a picture, whose deep greys are then heights", async () => {
  for (const [name, beside] of [["a.png", "a.pgw"], ["a.png", "a.pngw"], ["A.PNG", "A.WLD"]]) {
    const { info, grid } = await openAmong({
      [name]: DEEP,
      [beside]: WORLD.replaceAll("\n", ",0\r\n"),
    });
    assert.deepEqual(info.bounds, [500000, 4000000, 500020, 4000020]);
    // With --heights, white still means 65535.
    assert.deepEqual([info.metresPerValue, grid.fullScale], [1, 65535]);
  }
  const stretched = png(2, 2, [0, 20000, 40000, 65535], { depth: 16 });
  for (const file of [stretched, png(1, 1, [9])]) {
    const { info } = await openAmong({ "a.png": file, "a.pgw": WORLD });
    assert.deepEqual([info.cellSizeM, info.metresPerValue], [[10, 10], null]);
  }
});

Deno.test("an .aux.xml file overrides a TIFF's tags", async () => {
  const { info, grid } = await openAmong({ "a.tif": TIFF, "a.tif.aux.xml": AUX });
  assert.deepEqual([...grid.values], [12, 14, 16, NaN]);
  assert.deepEqual([info.crs, info.cellSizeM, info.metresPerValue], ["EPSG:32633", [5, 5], 0.3048]);
});

Deno.test("a .msk file makes voids in a map, and clear pixels in a picture", async () => {
  const files = {
    "a.png": png(2, 2, [10, 20, 30, 40]),
    "a.png.msk": tiff(2, 2, [255, 0, 255, 255], "Uint8"),
  };
  assert.deepEqual([...(await openAmong(files)).grid.values], [10, NaN, 30, 40]);
  assert.deepEqual([...(await openAmong(files, { crop: [1, 0, 1, 2] })).grid.values], [NaN, 40]);
  const { data } = await openAmong(files, {}, loadImage);
  assert.deepEqual([...data.subarray(0, 8)], [10, 10, 10, 255, 0, 0, 0, 0]);
});

Deno.test("a .prj file of ArcInfo's keywords gives the system and the unit of height", async () => {
  const grid = asciiGrid(3, 3, Array(9).fill(1), { x: 499955, y: -45 });
  const { info, geo } = await openAmong({ "a.asc": grid, "a.prj": KEYWORDS });
  assert.deepEqual([info.crs, info.metresPerValue], ["NAD83 / UTM zone 10N", 0.3048]);
  (await openPlaces(geo)).cellOfLatLon(0, -123).forEach((at) => near(at, 1, 0.01));
});

Deno.test("a sidecar that can't be read is ignored with a note", async () => {
  const said = async (files) => (await openAmong({ "a.png": DEEP, ...files })).info.notes.join();
  assert.match(await said({ "a.png.aux.xml": AUX.slice(0, 99) }), /aux.xml file can't be read/);
  assert.match(await said({ "a.pgw": "10 0 0" }), /a.pgw doesn't hold six numbers/);
  assert.match(await said({ "a.pgw": WORLD, "a.prj": "Nowhere" }), /prj file names no known/);
  assert.match(
    await said({ "a.png.msk": tiff(1, 1, [0], "Uint8") }),
    /msk file is of another size/,
  );
});

Deno.test("a sidecar with characters changed is read or refused, and never crashes", {
  ignore: slow,
}, async () => {
  const random = seededRandom(6), below = (limit) => Math.floor(random() * limit);
  const sidecars = {
    "a.bil.aux.xml": AUX,
    "a.blw": WORLD,
    "a.prj": KEYWORDS,
    "a.hdr": "NROWS 2\nNCOLS 2\nNBITS 8\nNBANDS 1\nSKIPBYTES 0\nLAYOUT BIL\nXDIM 10\nULYMAP 40\n",
    "a.bil.hdr":
      "ENVI\nsamples = 2\nlines = 2\ndata type = 1\nmap info = {UTM, 1, 1, 5, 4, 10, 10, 3, North}",
  };
  for (const [name, text] of Object.entries(sidecars)) {
    for (let round = 0; round < 40; round++) {
      const at = below(text.length),
        changed = text.slice(0, at) + "-09.e<{\n"[below(8)] + text.slice(at + below(2));
      const files = {
        "a.bil": [1, 2, 3, 4],
        "a.hdr": "NROWS 2\nNCOLS 2",
        "a.blw": WORLD,
        [name]: changed,
      };
      const result = await openAmong(files).catch((error) => error);
      if (!result.info) assert.match(result.name, /^InputError$/, result.stack);
      else {assert.ok(
          result.info.cellSizeM?.every((size) => size > 0 && size < Infinity) ?? true,
          changed,
        );}
    }
  }
});

Deno.test("sidecars and previews are never counted as maps", () => {
  const beside = ["a.hdr", "a.prj", "a.blw", "a.bil.aux.xml", "a.stx", "a.tif.msk", "a.tif.ovr"];
  assert.deepEqual(mapsAmong([...beside, "a.bil", "b.raw", "preview.png"]), ["a.bil", "b.raw"]);
  assert.deepEqual(mapsAmong(beside), []);
});
