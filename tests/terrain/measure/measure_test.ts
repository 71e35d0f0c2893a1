import assert from "node:assert/strict";
import { InputError } from "../../../src/core/errors.ts";
import { exaggeratedSite } from "../../../src/terrain/query/exaggerate.ts";
import { draw, gridOf, hills, viewOf, worldOf } from "../../support/landscape.ts";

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

Deno.test("a map is built at true scale, and a flat one is offered a modest exaggeration", () => {
  const guesses = (rise: number, options = {}) => {
    const { terrain, defaults } = worldOf(gridOf(101, 101, (col) => 5 + col * rise), options);
    return [terrain.zScale, defaults.exaggeration, defaults.releasedExaggeration];
  };
  // The relief that is aimed at is 5% of the width.
  assert.deepEqual(guesses(0.1), [1, 1, 1]);
  assert.deepEqual(guesses(0.02), [1, 2.5, 2.5]);
  assert.deepEqual(guesses(0.001), [1, 3, 50]);
  assert.deepEqual(guesses(0.02, { exaggerate: 7 }), [1, 2.5, 2.5]);
  assert.deepEqual(guesses(0.02, { cellSize: [1, 1] }), [1, 1, 1]);
});

Deno.test("exaggeration stretches a person with the ground, and no other walker", () => {
  const eyes = (cell: number) => {
    const world = worldOf(gridOf(200, 200, hills, { cellSize: [cell, cell] }));
    return [1, 4].map((times) => exaggeratedSite(world, times).defaults.eyeHeight);
  };
  assert.deepEqual([eyes(2), eyes(40)], [[1.7, 1.7], [60, 15]]);
});

Deno.test("over cells of a few metres the eye is 1.7 m up, in the map's own unit", () => {
  const eye = (metresPerValue: number) =>
    worldOf(gridOf(200, 200, hills, { cellSize: [2, 2], metresPerValue })).defaults.eyeHeight;
  assert.equal(eye(1), 1.7);
  assert.ok(Math.abs(eye(0.3048) - 5.5774) < 1e-4);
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
