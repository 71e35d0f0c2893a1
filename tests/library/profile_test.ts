// Profiles of tilted planes, whose lengths and heights are arithmetic.
import assert from "node:assert/strict";
import { measureProfile } from "../../src/library/profile.ts";
import { cells, near, placed, png, refuses, tiff } from "../formats/files.ts";
import { testWithMaps } from "../sources/support.ts";
import { travel } from "../support/chunked.ts";
import { gridOf } from "../support/landscape.ts";
import { slow } from "../support/needs.ts";
import { planetTiles, withServer } from "../support/tile_server.ts";

const TILT = (col, row) => 100 + 2 * col - row;
const places = (system) => (...pairs) => pairs.map((at) => ({ system, at }));
const [inCells, inDegrees, inMetres] = ["cell", "geo", "xy"].map(places);
const planeOf = (heightAt, more) => (
  { geo: null, grid: gridOf(60, 60, heightAt, { cellSize: [10, 10], ...more }) }
);
const totalsOf = ({ lengthM, ascentM, descentM }) => [lengthM, ascentM, descentM];

Deno.test("a profile has a point a cell, each at the plane's height", async () => {
  const profile = await measureProfile(planeOf(TILT), [inCells([1, 2], [41, 32], [41, 52])], {});
  assert.deepEqual([...totalsOf(profile), profile.points.length], [700, 50, 20, 71]);
  profile.points.forEach((point, n) => {
    const heightM = n <= 50 ? 100 + n : 200 - n;
    assert.deepEqual(point, { distanceM: 10 * n, lat: null, lon: null, heightM });
  });
});

Deno.test("a gap between segments adds neither length nor climb; a void adds both", async () => {
  const apart = [inCells([0, 0], [10, 0]), inCells([30, 0], [35, 0])];
  assert.deepEqual(totalsOf(await measureProfile(planeOf(TILT), apart, {})), [150, 30, 0]);
  const holed = planeOf((col, row) => col >= 10 && col < 13 ? NaN : TILT(col, row));
  const profile = await measureProfile(holed, [inCells([0, 0], [62, 0])], {});
  assert.deepEqual(totalsOf(profile), [620, 118, 0]);
  const unknown = profile.points.filter(({ heightM }) => heightM === null);
  assert.deepEqual(unknown.map(({ distanceM }) => distanceM / 10), [10, 11, 12, 60, 61, 62]);
});

Deno.test("a track with many points in a cell keeps its whole length", async () => {
  const zigzag = Array.from({ length: 401 }, (_, n) => [n * 0.04, n % 2 * 0.03]);
  const { lengthM, points } = await measureProfile(planeOf(TILT), [inCells(...zigzag)], {});
  assert.equal(lengthM, 200);
  assert.ok(points.length >= 20 && points.length <= 30, `${points.length} points`);
});

testWithMaps("heights are in metres, and a map without units needs them", async (maps) => {
  const track = [inCells([0, 0], [10, 0])];
  const feet = await measureProfile(planeOf(TILT, { metresPerValue: 0.3048 }), track, {});
  assert.deepEqual([feet.points[0].heightM, feet.ascentM], [30.48, 6.096]);
  const picture = await maps.open(maps.write("a.png", png(52, 2, cells(52, 2, (col) => 5 * col))));
  await refuses(measureProfile(picture, track, {}), /no units.*--heights/);
  const given = await measureProfile(picture, track, { heights: [0, 510], cellSize: [3, 3] });
  assert.deepEqual(totalsOf(given), [30, 100, 0]);
});

testWithMaps("a mosaic's profile is its whole file's, on the ellipsoid", async (maps) => {
  const part = (left, width) => {
    const heights = cells(width, 40, (col, row) => TILT(left + col, row));
    return tiff(width, 40, heights, "Float32", placed(32631, 5e5 + 10 * left, 5e6, 10));
  };
  const mosaic = await maps.open([
    maps.write("a.tif", part(0, 17)),
    maps.write("b.tif", part(17, 33)),
  ]);
  const track = [inMetres([500_005, 4_999_995], [500_405, 4_999_695])];
  const profile = await measureProfile(mosaic, track, {});
  // On its central meridian, UTM shrinks the ground by this much.
  near(profile.lengthM, 500 / 0.9996, 0.002);
  profile.points.forEach(({ heightM }, n) => near(heightM, 100 + n, 0.002));
  const whole = await maps.open(maps.write("whole.tif", part(0, 50)));
  assert.deepEqual(await measureProfile(whole, track, {}), profile);
});

testWithMaps("a tile set's profile follows the geodesic, even over the date line", async (maps) => {
  const ramp = (lat) => 1000 + 2000 * Math.min(Math.max(lat - 47, -0.4), 1);
  await withServer([planetTiles(ramp, 14, 256)], async ({ template }) => {
    for (const start of [[47, 11], [47, 179.99]]) {
      const [lat, lon] = travel(start, 60, 2000), end = [lat, lon > 180 ? lon - 360 : lon];
      const map = await maps.open(template, { near: start, encoding: "terrarium" });
      const { lengthM, ascentM, points } = await measureProfile(map, [inDegrees(start, end)], {});
      near(lengthM, 2000, 0.01, "the length");
      near(ascentM, ramp(lat) - 1000, 0.05, "the ascent");
      // Zoom 14 has cells of 6.52 m there.
      near(points.length, 308, 1, "the number of points");
      for (const point of points.filter((_, n) => n % 10 === 0)) {
        near(point.lat, travel(start, 60, point.distanceM)[0], 1e-6, "a latitude");
        near(point.heightM, ramp(point.lat), 0.05, "a height");
      }
    }
  });
}, slow);
