import assert from "node:assert/strict";
import { exploreOptionsOf } from "../../src/library/opening.ts";
import { near } from "../explore/sites.ts";

/** Kilometre cells round the North Pole. The meridian of Greenwich runs down the map from it. */
const POLAR = {
  crs: {
    name: null,
    kind: "plane",
    unit: 1,
    definition: "+proj=stere +lat_0=90 +lon_0=0 +k=1 +a=6371000 +b=6371000 +units=m",
  },
  ...{ west: -500500, north: 500500, cellWidth: 1000, cellHeight: 1000, columns: 1001, rows: 1001 },
};
const KM_TO_88 = 2 * 6371 * Math.tan(Math.PI / 180);

Deno.test("a camera or a look at a latitude and longitude faces from true north", async () => {
  // At 90° E the pole is to the grid's west.
  const { camera } = await exploreOptionsOf({ camera: "geo:88,90,700,10,-5" }, POLAR);
  [500 + KM_TO_88, 500, 700, -80, -5].forEach((value, at) => near(camera[at], value, 0.002));
  const { goto, look } = await exploreOptionsOf({ goto: "88N 90W", look: [10, 3] }, POLAR);
  [500 - KM_TO_88, 500].forEach((value, at) => near(goto[at], value, 0.002));
  assert.deepEqual(look, { heading: 100, pitch: 3 });
});

Deno.test("a camera in x and y keeps the grid's north, and may stand off the map", async () => {
  const { camera } = await exploreOptionsOf({ camera: "xy:900000,-2000,700,10,-5" }, POLAR);
  assert.deepEqual(camera, [1400, 502, 700, 10, -5]);
});

Deno.test("a place that can't be found names the cause", async () => {
  await assert.rejects(exploreOptionsOf({ goto: "10,88" }, POLAR), /did you mean 88,10/);
  await assert.rejects(exploreOptionsOf({ lookAt: "xy:9e6,0" }, POLAR), /off the map/);
  await assert.rejects(exploreOptionsOf({ goto: [46, 8] }, null), /use cell:COL,ROW/);
});
