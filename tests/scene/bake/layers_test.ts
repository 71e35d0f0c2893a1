import assert from "node:assert/strict";
import { adjust } from "../../../src/explore/adjust.ts";
import { formatPath, parsePath } from "../../../src/explore/paths/path_file.ts";
import { withViewer } from "../../../src/library/layers/layers.ts";
import { bakedPart, lookOf } from "../../../src/options/look.ts";
import { wordsOf } from "../../../src/options/table.ts";
import { paintLayers } from "../../../src/scene/bake/layers.ts";
import { legendsOf } from "../../../src/scene/bake/legend.ts";
import { SurfaceRow } from "../../../src/scene/bake/surface_row.ts";
import { encode } from "../../../src/raster/sampling/colour.ts";
import { exaggeratedWorld } from "../../../src/scene/world.ts";
import { gridOf, IMAGES, worldFrom, worldOf } from "../../support/landscape.ts";

const TABLE = {
  file: "ramp.txt",
  stops: [["100%", 200, 0, 100, 255], [20, 0, 100, 0, 255], [60, 200, 100, 0, 255]],
};

/** The colours of row 4's samples, over black. */
function painted(world, options) {
  const row = new SurfaceRow(world, world.terrain.width, 1, 0);
  row.measure(4);
  paintLayers(world, bakedPart(lookOf(options, null)), null, row);
  return Array.from(row.red, (_, x) => [row.red[x], row.green[x], row.blue[x]].map(encode));
}

Deno.test("a table is blended by height, in any order, and holds beyond its ends", () => {
  const world = worldOf(gridOf(101, 9, (col) => col)), colours = painted(world, { palette: TABLE });
  const expected = [[0, 100, 0], [50, 100, 0], [200, 100, 0], [200, 50, 50], [200, 0, 100]];
  assert.deepEqual([0, 30, 60, 80, 100].map((col) => colours[col]), expected);
  const [{ title, entries }] = legendsOf(world, lookOf({ palette: TABLE }, null));
  assert.deepEqual([title, ...entries.map(({ label }) => label)], [
    "Height (m)",
    "20",
    "60",
    "100",
  ]);
});

Deno.test("slope classes go by the true slope, in the legend's colours", () => {
  const options = { slopeClasses: [30, 35, 40, 45] };
  for (const [degrees, index] of [[29.5, -1], [30.5, 0], [37, 1], [44.5, 2], [60, 3]]) {
    const rise = Math.tan(degrees * Math.PI / 180);
    const world = worldOf(gridOf(9, 9, (col, row) => (col * 0.6 + row * 0.8) * rise));
    const [{ entries }] = legendsOf(world, lookOf(options, null));
    const colour = painted(exaggeratedWorld(world, 3), options)[4];
    const isNear = (entry) => entry.colour.every((byte, n) => Math.abs(byte - colour[n]) < 24);
    assert.equal(entries.findIndex(isNear), index, `${degrees}°`);
    assert.deepEqual(entries.map(({ label }) => label), ["30–35°", "35–40°", "40–45°", "45°+"]);
  }
});

Deno.test("a viewshed tints what is seen, and nothing else", async () => {
  const grid = gridOf(41, 9, (col) => col === 20 ? 9 : 1);
  const source = { grid, fileSize: [41, 9], images: IMAGES, options: { outliers: "keep" } };
  const colours = painted(worldFrom(await withViewer(source, null, { viewshed: "cell:3,4" })), {});
  assert.deepEqual([10, 20, 21, 40].map((col) => colours[col][0] > 0), [true, true, false, false]);
});

Deno.test("C comes round to the user's table, which commands and recordings keep", () => {
  const world = worldOf(gridOf(9, 9, () => 0)), opening = { palette: TABLE };
  let look = lookOf(opening, null), text;
  const said = [1, 2, 3, 4, 5].map(
    () => ([look, text] = adjust(world, look, "palette", 1, opening), text),
  );
  assert.equal(
    said.join(),
    "natural,elevation,gray,slope,ramp.txt".replace(/[\w.]+/g, "palette $&"),
  );
  assert.deepEqual(wordsOf("palette", look.palette), ["--palette", "ramp.txt"]);
  const key = { frame: 0, camera: [0, 0, 0, 0, 0], palette: TABLE, slopeClasses: [30] };
  assert.deepEqual(parsePath(formatPath({ keys: [key] })).keys, [key]);
  assert.throws(() => parsePath(formatPath({ keys: [{ ...key, palette: "a.txt" }] })), /palette/);
});

Deno.test("the time keys take the real sun round the clock", () => {
  const world = worldOf(gridOf(9, 9, () => 0));
  const step = (time, way) =>
    adjust(world, lookOf({ time }, null), "time", way, { realSun: true })[1];
  assert.deepEqual([step(21, 1), step(23.75, 1), step(0, -1)], [
    "time 21:15",
    "time 00:00",
    "time 23:45",
  ]);
});
