import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMap } from "../../src/formats/load.ts";
import { openPlaces } from "../../src/geo/place.ts";
import { lacksProgram } from "../support/needs.ts";
import { withFolder } from "../support/folder.ts";
import { cells, near, withoutGdal } from "./files.ts";

/** Debian's python3-gdal installs for the system's own Python. */
const PYTHON = "/usr/bin/python3";

async function run(program, args, cwd) {
  const { success, stderr } = await new Deno.Command(program, { args, cwd }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
}

async function checkValues(path, form, { grid, info }) {
  const truth = new Float64Array((await Deno.readFile(`${path}.f64`)).buffer);
  const slack = form.slack ?? 0;
  assert.deepEqual([info.width, info.height], form.size);
  const wrong = truth.findIndex((value, i) =>
    !Object.is(Math.fround(value) + 0, grid.values[i] + 0) &&
    !(Math.abs(value - grid.values[i]) <= slack)
  );
  assert.ok(wrong < 0, `cell ${wrong} is ${grid.values[wrong]}, not ${truth[wrong]}`);
  const valid = truth.filter((value) => !Number.isNaN(value));
  assert.equal(info.nodataCount, truth.length - valid.length);
  near(info.min, valid.reduce((a, b) => Math.min(a, b)), slack, "min");
  near(info.max, valid.reduce((a, b) => Math.max(a, b)), slack, "max");
}

async function checkPlace(form, { info, geo }) {
  if (form.cell === null) assert.equal(info.cellSizeM, null);
  form.cell?.forEach((size, n) => near(info.cellSizeM[n], size, size / 2000, "cell size"));
  form.bounds?.forEach((edge, n) => near(info.bounds[n], edge, geo.cellWidth / 1e4, "edge"));
  if (form.unit) near(info.metresPerValue, form.unit, 1e-9, "height unit");
  if (!form.place) return;
  const { lat, lon, cell, metres } = form.place;
  const found = (await openPlaces(JSON.parse(JSON.stringify(geo)))).cellOfLatLon(lat, lon);
  cell.forEach((at, n) => near(found[n], at, metres / info.cellSizeM[n], "place"));
}

/** A reduced crop that starts and ends inside tiles holds the same cells as the whole. */
async function checkPart(path, form, { grid: whole }) {
  const { grid } = await loadMap(path, {
    channel: form.channel,
    crop: [5, 17, 65, 27],
    maxSize: 23,
  });
  assert.deepEqual([grid.width, grid.height, grid.stride], [22, 9, 3]);
  const expected = cells(22, 9, (i, j) => whole.values[(17 + 3 * j) * whole.width + 5 + 3 * i]);
  assert.deepEqual([...grid.values], expected, "a crop is misread");
}

/** A shortened copy is refused or gets a note, unless all that it lost was beside the point. */
async function checkCuts(path, form, { grid, info }) {
  const bytes = await Deno.readFile(path);
  for (const share of [0.97, 0.5]) {
    await Deno.writeFile(path, bytes.subarray(0, bytes.length * share));
    const cut = await loadMap(path, { channel: form.channel }).catch((error) => error);
    if (!cut.grid) assert.equal(cut.name, "InputError", cut.stack);
    else if (cut.info.notes.length === info.notes.length) {
      assert.deepEqual(cut.grid, grid, "a shortened copy is misread without a word");
    }
  }
}

/** A refusal names the feature, and its command makes a file that opens. */
async function checkRefusal(folder, form) {
  const error = await withoutGdal(() => loadMap(join(folder, form.name))).catch((error) => error);
  assert.equal(error.name, "InputError");
  const [reason, command] = error.message.split("\n");
  assert.match(reason.slice(reason.indexOf(": ")), new RegExp(form.refused));
  // Nothing can be suggested for a file of no known format, nor GDAL's way to name one of many grids.
  if (form.refused === "GDAL" || form.name === "two.nc") return;
  await run("sh", ["-c", command], folder);
  assert.ok((await loadMap(join(folder, "converted.tif"))).info.max > 0);
  await Deno.remove(join(folder, "converted.tif"));
}

Deno.test("forms written by GDAL read as GDAL reads them, or are refused by name", {
  ignore: lacksProgram("gdal_translate", "gdalinfo"),
}, () =>
  withFolder(async (folder) => {
    await run(PYTHON, [join(import.meta.dirname, "gdal_forms.py"), folder]);
    const forms = JSON.parse(await Deno.readTextFile(join(folder, "forms.json")));
    const faults = [];
    for (const form of forms) {
      try {
        if (form.refused) await checkRefusal(folder, form);
        if (!form.refused || form.gdal) {
          const path = join(folder, form.name);
          const map = await loadMap(path, { channel: form.channel });
          await checkValues(path, form, map);
          await checkPlace(form, map);
          if (form.gdal) {
            assert.match(map.info.notes[0], /^Read through GDAL/);
            continue;
          }
          await checkPart(path, form, map);
          await checkCuts(path, form, map);
        }
      } catch (error) {
        faults.push(`${form.name}: ${error.message}`);
      }
    }
    assert.ok(forms.length > 300, `only ${forms.length} forms`);
    assert.ok(faults.length === 0, faults.join("\n"));
  }));
