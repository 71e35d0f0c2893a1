import assert from "node:assert/strict";
import { readingsOf } from "../../../src/explore/hud/readings.ts";
import { TerrainQuery } from "../../../src/terrain/query/query.ts";
import { grid, site } from "../sites.ts";

const ramp = (i) => i < 1 ? NaN : 100 * i;

function fullest(col, terrain = {}, more = {}) {
  const land = new TerrainQuery(site(40, 3, ramp, { cellX: 100, cellY: 100, ...terrain }));
  const camera = { col, row: 1, alt: 3220, heading: 359.8, pitch: 0 };
  const usual = {
    mode: "walk",
    focus: camera,
    orbiting: false,
    water: -Infinity,
    whereabouts: null,
  };
  return readingsOf({ ...usual, camera, land, fps: 30, ...more })[0];
}

Deno.test("each figure has its unit, and says whose it is", () => {
  assert.equal(
    fullest(31),
    "walk · 31.0,1.0 · ground 3100 m · slope 45° · eye 3220 m · heading 0° N · 30 fps · ? help",
  );
  assert.match(fullest(31, { metresPerHeight: 0.3048 }), /ground 3100 ft .* eye 3220 ft/);
  assert.match(fullest(31, { metresPerHeight: 0.01 }), /ground 31.0 m/);
  assert.match(fullest(31, { metresPerHeight: null }), /ground 3100 · /);
});

Deno.test("in orbit the figures are the crosshair's, and an exaggeration is shown", () => {
  const orbit = { mode: "orbit", orbiting: true, focus: { col: 5, row: 1 } };
  assert.equal(
    fullest(-50, { zScale: 3, exaggeration: 3 }, orbit),
    "orbit ×3 · + 5.0,1.0 · ground 500 m · slope 45° · heading 0° N · 30 fps · ? help",
  );
  assert.match(fullest(-50, {}, { ...orbit, focus: null }), /^orbit · off the map · heading/);
});

Deno.test("water has a depth and no slope, and voids have no height, filled or not", () => {
  assert.match(fullest(5, {}, { water: 620 }), / · water 620 m · depth 120 m · eye /);
  const filled = Uint8Array.from(grid(40, 3, (i) => i === 9));
  for (const col of [0.5, 9]) assert.match(fullest(col, { filled }), /1.0 · no data · eye /);
});

Deno.test("a heading is from true north where the map's grid is turned from it", () => {
  const whereabouts = { text: "80°N 90°E", north: -90 };
  assert.match(fullest(5, {}, { whereabouts }), /80°N 90°E .* heading 90° E/);
});
