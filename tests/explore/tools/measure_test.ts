import assert from "node:assert/strict";
import { readLine } from "../../../src/explore/tools/line_ground.ts";
import { courseOf, measure } from "../../../src/explore/tools/measure.ts";
import { cardOf } from "../../../src/explore/tools/ruler.ts";
import { TerrainQuery } from "../../../src/terrain/query/query.ts";
import { chunkedWorld, planetWorld, travel } from "../../support/chunked.ts";
import { caveSite, near, site } from "../sites.ts";

function surveyOf(where, more = {}) {
  const land = new TerrainQuery(where);
  return { land, scale: where.terrain, water: null, curvature: 0, eyeHeight: 2, ...more };
}

const at = (col, row) => ({ col, row });

Deno.test("a line on a tilted plane has the figures of arithmetic, at any exaggeration", () => {
  for (const exaggeration of [1, 3]) {
    const terrain = { cellX: 30, cellY: 20, zScale: exaggeration, exaggeration };
    const survey = surveyOf(site(50, 80, (col, row) => 100 + 3 * col - row, terrain));
    // 900 m east and 1200 m north.
    const line = measure(survey, at(10, 70), at(40, 10));
    near(line.length, 1500, 1e-9);
    near(line.bearing, Math.atan2(3, 4) * 180 / Math.PI, 1e-6);
    line.profile.forEach((height, n, all) => near(height, 60 + 150 * n / (all.length - 1), 1e-3));
    const { lines, chart } = cardOf(survey, line, -3);
    assert.deepEqual(lines, [
      "length 1.50 km · bearing 40° NE",
      "rise 150.0 m (5.7°)",
      "the ends see each other",
    ]);
    assert.deepEqual([chart.low, chart.high, chart.heights.at(-1)], ["60.0 m", "210.0 m", 1]);
  }
});

Deno.test("a wall one cell thick blocks the sight if it is above the eyes, and a void doesn't", () => {
  const across = (wall) =>
    measure(surveyOf(site(1001, 3, (col) => col === 700 ? wall : 0)), at(0, 1), at(1000, 1));
  assert.equal(across(1.9).blockedAt, null);
  near(across(2.1).blockedAt, 0.7, 1e-3);
  assert.equal(across(NaN).blockedAt, null);
  const cave = surveyOf(caveSite(41, () => 0, (col) => col === 20 ? 1 : 9));
  near(measure(cave, at(0, 1), at(40, 1)).blockedAt, 0.5, 0.02);
});

Deno.test("over the sea, two eyes lose each other at twice the horizon's distance", () => {
  const curvature = 0.87 / (2 * 6371008), horizon = Math.sqrt(2 / curvature);
  const survey = surveyOf(site(3, 3, () => -50, { cellX: 1e4 }), { water: 0, curvature });
  const over = (metres) => measure(survey, at(0, 1), at(metres / 1e4, 1)).blockedAt;
  assert.equal(over(1.99 * horizon), null);
  near(over(2.01 * horizon), 0.45, 0.01);
});

Deno.test("on a globe, a length is the ellipsoid's, across the date line too", () => {
  const world = planetWorld(() => 0, 10), survey = surveyOf(world, { scale: world.chunks.scale });
  for (const [start, bearing] of [[[42.5, 1.5], 60], [[-65, 179.8], 120], [[0, 0], 200]]) {
    const [lat, lon] = travel(start, bearing, 80_000);
    const ends = [start, [lat, (lon + 180) % 360 - 180]].map((end) => at(...world.cellOf(...end)));
    const course = courseOf(survey, ...ends);
    near(course.length, 80_000, 5);
    near(course.bearing, bearing, 0.7);
  }
});

Deno.test("on a map in chunks, a line is read finely wherever the eye is", async () => {
  const heightAt = (col, row) => Math.abs(col - 5002) < 6 ? 900 : (col + row) % 7;
  const world = chunkedWorld(9000, 9000, heightAt), [from, to] = [at(2000, 3001), at(6000, 5003)];
  assert.equal(measure(surveyOf(world, { eyeHeight: 9 }), from, to).blockedAt, null);
  const fine = { ...world, loaded: await readLine(world, from, to) };
  const { rise, blockedAt } = measure(surveyOf(fine, { eyeHeight: 9 }), from, to);
  assert.equal(rise, heightAt(6000, 5003) - heightAt(2000, 3001));
  near(blockedAt, 0.75, 0.005);
});
