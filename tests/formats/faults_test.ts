// Files that readers are apt to get wrong, with the values that GDAL or arithmetic gives them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadInfo, loadMap } from "../../src/formats/load.ts";
import { lacksProgram, lacksSharedData, SHARED_DATA } from "../support/needs.ts";
import { near, withoutGdal } from "./files.ts";

const FOLDER = join(SHARED_DATA, "faults");
const LONG_TAIL = /\.(nc|img|grd|ter)$/;

/** What the reader must say or tell the scene, for the entries that ask for more than numbers. */
const WANTED = {
  "gsi-inland.png": ({ info }) => assert.match(info.notes.join(), /try --encoding gsi/),
  "degrees-labelled-3857.tif": ({ info }) =>
    assert.match(info.notes.join(), /degrees; --cell-size/),
  "moon-degrees.tif": ({ grid }) => assert.deepEqual([grid.body, grid.radius], ["other", 1737400]),
  "png-nodata-trns.png": ({ info }) => assert.match(info.notes.join(), /--nodata 65535/),
  "metres-labelled-4326.tif": ({ info }) => assert.match(info.notes.join(), /cannot be degrees/),
  "rg16.png": ({ info }) => assert.match(info.notes.join(), /channels differ.*--encoding packed/),
  "elev-rgb.tif": ({ info }) => assert.match(info.notes.join(), /--encoding packed/),
  "depth-positive.tif": ({ grid }) => assert.equal(grid.depths, true),
  "arcinfo-prj.asc": ({ info }) => assert.equal(info.crs, "NAD83 / UTM zone 10N"),
};

async function check({ file, args = [], info: expected = {} }, gdal) {
  const path = join(FOLDER, file);
  if (file === "thousands.asc") return await assert.rejects(loadMap(path), /thousands separator/);
  if (!gdal && LONG_TAIL.test(file)) return await assert.rejects(loadMap(path), /install.*gdal/is);
  const info = await loadInfo(path, args[0] === "--encoding" ? { encoding: args[1] } : {});
  for (const [key, value] of Object.entries(expected)) {
    if (key === "cellSizeM") value.forEach((size, n) => near(info[key][n], size, size / 100, key));
    else near(info[key], value, 1e-9, key);
  }
  WANTED[file]?.(await loadMap(path));
}

async function checkAll(gdal) {
  const entries = JSON.parse(await Deno.readTextFile(join(FOLDER, "expected.json"))), faults = [];
  for (const entry of entries) {
    await check(entry, gdal).catch((error) => faults.push(`${entry.file}: ${error.message}`));
  }
  assert.ok(entries.length > 30);
  assert.ok(faults.length === 0, faults.join("\n"));
}

Deno.test("every awkward file gives its expected values", {
  ignore: lacksSharedData || lacksProgram("gdal_translate"),
}, () => checkAll(true));

Deno.test("without GDAL they still do, or say how to get it", {
  ignore: lacksSharedData,
}, () => withoutGdal(() => checkAll(false)));
