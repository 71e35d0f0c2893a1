import assert from "node:assert/strict";
import { InputError } from "../../src/core/errors.ts";
import { draw, gridOf, hills, viewOf, worldOf } from "../support/landscape.ts";

const PICTURE = { fullScale: 255, cellSize: null, metresPerValue: null };
const GUESSING = { exaggerate: undefined };

Deno.test("--heights says what 0 and full scale mean", () => {
  const { terrain } = worldOf(gridOf(4, 4, (col) => 51 + col * 51, PICTURE), {
    heights: [100, 600],
  });
  assert.deepEqual([terrain.min, terrain.max, terrain.zScale], [200, 500, 1]);
});

Deno.test("a picture with no unit gets a natural relief, a tenth under water, and says so", () => {
  for (const gain of [1, 10]) {
    const world = worldOf(gridOf(200, 200, (x, y) => 128 + gain * hills(x, y), PICTURE), GUESSING);
    const { min, max, zScale, heights } = world.terrain, relief = (max - min) * zScale / 199;
    assert.ok(relief > 0.04 && relief < 0.21, `${relief}`);
    const under = heights.filter((height) => height <= world.defaults.water!).length;
    assert.ok(Math.abs(under / heights.length - 0.1) < 0.01);
    assert.match(world.notes.join("\n"), /--heights[^]*--water off/);
  }
});

Deno.test("a map with units has a sea only where it reaches sea level", () => {
  const level = (low: number, high: number) =>
    worldOf(gridOf(3, 3, (col) => col ? high : low)).defaults.water;
  assert.deepEqual([level(-5, 5), level(0, 5), level(1, 5), level(-5, 0)], [0, 0, null, null]);
});

Deno.test("only a map that would look flat is exaggerated, and never against a flag", () => {
  const plain = gridOf(101, 101, (col) => col / 100), steep = gridOf(101, 101, (col) => col / 10);
  assert.equal(worldOf(plain, GUESSING).terrain.zScale, 5);
  assert.match(worldOf(plain, GUESSING).notes[0], /--exaggerate 5/);
  assert.equal(worldOf(plain, { exaggerate: 1 }).terrain.zScale, 1);
  assert.equal(worldOf(steep, GUESSING).terrain.zScale, 1);
});

Deno.test("over cells of a few metres the eye is 1.7 m up, in the map's own unit", () => {
  const eye = (metresPerValue: number) =>
    worldOf(gridOf(200, 200, hills, { cellSize: [2, 2], metresPerValue })).defaults.eyeHeight;
  assert.equal(eye(1), 1.7);
  assert.ok(Math.abs(eye(0.3048) - 5.5774) < 1e-4);
});

Deno.test("small voids are filled from their rims; large ones stay open; the grid is untouched", () => {
  const small = (x: number, y: number) => Math.hypot(x - 20, y - 20) < 3;
  const grid = gridOf(100, 100, (x, y) => small(x, y) || x > 80 ? NaN : 2740 + x);
  const { heights, min, max } = worldOf(grid).terrain;
  assert.deepEqual([min, max], [2740, 2820]);
  assert.ok(
    Math.abs(heights[20 * 100 + 20] - 2760) < 0.2 && Math.abs(heights[20 * 100 + 19] - 2759) < 0.2,
  );
  assert.ok(Number.isNaN(heights[90]) && Number.isNaN(grid.values[20 * 100 + 20]));
});

Deno.test("a map with no data at all is refused", () => {
  assert.throws(() => worldOf(gridOf(3, 3, () => NaN)), InputError);
});

for (const [width, height] of [[1, 1], [1, 9], [300, 1], [2, 2], [16, 16]]) {
  Deno.test(`a flat ${width} × ${height} map gives a picture`, async () => {
    const world = worldOf(gridOf(width, height, () => 7, PICTURE), {
      quality: "high",
      ...GUESSING,
    });
    const frame = await draw(world, viewOf([0.5, 0.5, 7.3, 0, -90]), { width: 9, height: 9 });
    assert.equal(frame.stencil[40], 1);
    assert.ok(frame.data[161] > 40, "the ground is lit");
  });
}

Deno.test("the snow line lies at 54% of a mountain, above a plateau, and never under 2100 m", () => {
  const snowLine = (at: (col: number, row: number) => number) =>
    worldOf(gridOf(101, 101, at, { cellSize: [100, 100] })).snowLine;
  const peak = (col: number, row: number) => Math.max(1 - Math.hypot(col - 50, row - 50) / 30, 0);
  assert.ok(Math.abs(snowLine((col, row) => 1000 + 4000 * peak(col, row)) - 3160) < 1);
  assert.ok(snowLine((col, row) => 4000 - 1000 * peak(col, row)) > 4000);
  assert.equal(snowLine((col, row) => 100 + 1800 * peak(col, row)), 2100);
});
