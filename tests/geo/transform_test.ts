import assert from "node:assert/strict";
import proj4 from "npm:proj4@2.23.0";
import { openTransform } from "../../src/geo/transform.ts";
import { seededRandom } from "../../src/math/random.ts";
import { worldGeo } from "../../src/sources/tile_set/tile_set.ts";
import { near } from "../formats/files.ts";

Deno.test("Web Mercator agrees with proj4, at the antimeridian and beyond it too", async () => {
  const ours = await openTransform(worldGeo(256).crs), theirs = proj4("EPSG:3857");
  const random = seededRandom(3);
  const places = Array.from({ length: 200 }, () => [720 * random() - 360, 178 * random() - 89]);
  for (const place of [[180, 0], [-180, 85], [0, 0], ...places]) {
    const point = theirs.forward(place), unwrapped = [place[0] * 111_319, point[1]];
    ours.forward(place).forEach((metres, axis) => near(metres, point[axis], 1e-4));
    for (const xy of [point, unwrapped]) {
      ours.inverse(xy).forEach((degrees, axis) => near(degrees, theirs.inverse(xy)[axis], 1e-9));
    }
  }
  assert.deepEqual([ours.forward([0, 90]), ours.forward([NaN, 0])], [null, null]);
});
