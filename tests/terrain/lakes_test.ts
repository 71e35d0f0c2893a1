import assert from "node:assert/strict";
import { join } from "node:path";
import { colliderFor } from "../../src/explore/camera/colliders.ts";
import { findLookout } from "../../src/explore/camera/lookout.ts";
import { readingsOf } from "../../src/explore/hud/readings.ts";
import { loadMap } from "../../src/formats/load.ts";
import { withLakes } from "../../src/terrain/measure/find_lakes.ts";
import { isLake } from "../../src/terrain/lakes.ts";
import { measureTerrain } from "../../src/terrain/measure/measure.ts";
import { gridOf, hills, worldOf } from "../support/landscape.ts";
import { lacksSharedData, SHARED_DATA } from "../support/needs.ts";

const SIDE = 97, CELL = { cellSize: [30, 30] };

function measured(grid, options = {}, notes = []) {
  return withLakes({ grid, options }, measureTerrain({ grid, options }, []), notes);
}

const levelsOf = (grid, options) =>
  measured(grid, options).lakes?.all.map(({ level }) => level).sort((a, b) => a - b) ?? [];
const levelsIn = (heightAt, more, options) =>
  levelsOf(gridOf(SIDE, SIDE, heightAt, { ...CELL, ...more }), options);

/** Whole metres: a lake at 400 within 15 cells of (28, 30), and one at 520 within 6 of (75, 70). */
function twoLakes(col, row) {
  const bowl = (level, away) => away > 0 ? level + 1 + away * (7 + hills(col, row) / 6) : level;
  const [near, far] = [Math.hypot(col - 28, row - 30) - 15, Math.hypot(col - 75, row - 70) - 6];
  return Math.round(far < 8 ? bowl(520, far) : bowl(400, near));
}

Deno.test("each level patch among banks is a lake, at its own level, and that is said", () => {
  const notes = [], terrain = measured(gridOf(SIDE, SIDE, twoLakes, CELL), {}, notes);
  assert.deepEqual(notes, [
    "Level ground is taken to be 2 lakes, from 400 to 520 m; --lakes off shows it as land.",
  ]);
  for (let angle = 0; angle < 6.3; angle += 0.1) {
    const at = (radius) => [28 + radius * Math.cos(angle), 30 + radius * Math.sin(angle)];
    assert.deepEqual([0, 14, 15.5].map((r) => isLake(terrain, ...at(r))), [true, true, false]);
  }
});

Deno.test("there are no lakes without real units, off the Earth, in 8 bits, or when asked", () => {
  const picture = { cellSize: null, metresPerValue: null, fullScale: 65535 };
  const given = { heights: [0, 65535], ...CELL };
  assert.deepEqual(levelsIn(twoLakes, picture, given), [400, 520]);
  assert.deepEqual(levelsIn(twoLakes, picture), []);
  assert.deepEqual(levelsIn(twoLakes, { ...picture, fullScale: 255 }, given), []);
  assert.deepEqual(levelsIn(twoLakes, { body: "other" }), []);
  assert.deepEqual(levelsIn(twoLakes, {}, { lakes: "off" }), []);
});

Deno.test("farmland, terraces, plateaus, filled voids and the sea are not lakes", () => {
  const within = (col, row) => Math.hypot(col - 48, row - 48) < 20;
  const others = {
    farmland: (col, row) => Math.round(80 + hills(col / 3, row / 3) / 4),
    "a valley floor": (col, row) =>
      Math.round(80 + col / 25 + 9 * Math.max(0, Math.abs(row - 48) - 14)),
    terraces: (col, row) => 11.3 * Math.round(20 + hills(col / 2, row / 2) / 2),
    "a hollow": (col, row) => Math.round(80 + ((col - 48) ** 2 + (row - 48) ** 2) / 300),
    "a plateau": (col, row) => Math.min(300, 500 - 9 * Math.hypot(col - 48, row - 48)),
    "a patch on a slope": (col, row) => within(col, row) ? 340 : 100 + 5 * col + hills(col, row),
    "a void": (col, row) =>
      twoLakes(col, row) % 120 === 40 ? NaN : Math.max(410, twoLakes(col, row)),
    "a plain": () => 100,
    "the sea": (col, row) => Math.max(0, 9 * Math.hypot(col - 48, row - 48) - 200),
  };
  for (const [name, heightAt] of Object.entries(others)) {
    assert.deepEqual(levelsIn(heightAt, {}, { voids: "fill" }), [], name);
  }
});

Deno.test("a walker starts beside a lake and not in it, and a readout names it", () => {
  const basin = (col, row) => 400 + 11.1 * Math.max(0, Math.hypot(col - 48, row - 48) - 40);
  const collider = colliderFor(worldOf(gridOf(SIDE, SIDE, basin, CELL)), {});
  const camera = findLookout(collider, null), { land } = collider;
  assert.ok(land.ground(camera) > 400 && !land.isLake(camera));
  const situation = { mode: "walk", camera, land, water: -Infinity, whereabouts: null, fps: 30 };
  assert.match(readingsOf({ ...situation, focus: { col: 40, row: 50 } })[0], /lake 400\.0 m · eye/);
});

Deno.test(
  "real lakes are found, and a lake's bed is none",
  { ignore: lacksSharedData },
  async () => {
    const gridAt = async (name) => (await loadMap(join(SHARED_DATA, name))).grid;
    assert.deepEqual(levelsOf(await gridAt("dem/columbia-gorge-int16.tif")), [50, 82]);
    assert.deepEqual(levelsOf(await gridAt("dem/craterlake-elev-16bit-30m.tif")), []);
    const aizu = await gridAt("game/aizuwakamatsu-16bit.png");
    const terrain = measured(aizu, { heights: [100, 1870], cellSize: [120, 120] });
    assert.ok(isLake(terrain, 455, 315), "Lake Inawashiro");
    const values = aizu.values.map((value) => Math.round(value / 37));
    const inMetres = { ...aizu, values, fullScale: null, metresPerValue: 1, cellSize: [120, 120] };
    assert.ok(levelsOf(inMetres).every((level) => level > 400), "the farmland lies below 400 m");
  },
);
