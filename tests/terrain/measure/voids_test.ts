import assert from "node:assert/strict";
import { TerrainQuery } from "../../../src/terrain/query/query.ts";
import { colourAt, draw, gridOf, viewOf, worldOf } from "../../support/landscape.ts";

/** A hole of 10 × 10 cells, and 19 columns missing from the east. */
const hole = (x: number, y: number) => x >= 20 && x < 30 && y >= 20 && y < 30;
const GRID = gridOf(100, 100, (x, y) => hole(x, y) || x > 80 ? NaN : 2740 + x);
const voidsIn = (heights: Float32Array) => heights.filter(Number.isNaN).length;

Deno.test("small voids are filled from their rims and counted; the grid is untouched", () => {
  const { terrain, notes } = worldOf(GRID);
  assert.deepEqual([terrain.min, terrain.max], [2740, 2820]);
  assert.ok(Math.abs(terrain.heights[24 * 100 + 24] - 2764) < 0.2);
  assert.deepEqual([voidsIn(terrain.heights), voidsIn(GRID.values)], [1900, 2000]);
  assert.match(notes[0], /100 cells.*--voids open.*--voids fill.*1900/);
});

Deno.test("--voids fills every void or none", () => {
  const [filled, open] = (["fill", "open"] as const).map((voids) => worldOf(GRID, { voids }));
  assert.deepEqual([voidsIn(filled.terrain.heights), voidsIn(open.terrain.heights)], [0, 2000]);
  assert.ok(filled.terrain.heights.every((height) => height >= 2740 && height <= 2820));
  assert.match(filled.notes[0], /2000 cells/);
  assert.deepEqual(open.notes, []);
});

Deno.test("ground counts as filled wherever a made-up sample has a part in its height", () => {
  const land = new TerrainQuery(worldOf(GRID));
  const filled = [18.5, 19, 19.1, 20, 29, 29.9, 30, 90].map((col) =>
    land.isFilled({ col, row: 25 })
  );
  assert.deepEqual(filled, [false, false, true, true, true, true, false, false]);
});

Deno.test("a data palette stripes filled ground, and nothing else", async () => {
  const level = gridOf(100, 100, (x, y) => hole(x, y) ? NaN : 5);
  const world = worldOf(level, { palette: "elevation", fog: "off", sun: [0, 90] });
  const frame = await draw(world, viewOf([25, 25, 35, 0, -90]), { width: 160, height: 160 });
  // A cell is about 4.6 pixels wide.
  const contrast = (from: number) => {
    const reds = Array.from({ length: 36 }, (_, x) => colourAt(frame, from + x, 80)[0]);
    return Math.max(...reds) - Math.min(...reds);
  };
  assert.ok(contrast(60) > 80, `${contrast(60)}`);
  assert.deepEqual([contrast(10), contrast(110)], [0, 0]);
});
