import assert from "node:assert/strict";
import {
  colourAt,
  draw,
  drawAll,
  gridOf,
  hills,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { pixelOf, rayOf } from "../ray_caster.ts";

const SIZE = { width: 320, height: 200 };
const RED = { texture: plainImage(255, 0, 0) };
const cone = (col: number, row: number, x: number, y: number, height: number) =>
  height - 2 * Math.hypot(col - x, row - y);

// A tall picture's mirror has every other row too.
const TALL = { width: 320, height: 700 };

for (const [quality, size] of [["plain", SIZE], ["high", SIZE], ["plain", TALL]] as const) {
  Deno.test(`a peak's reflection lands where the geometry says (${quality}, ${size.height} rows)`, async () => {
    const grid = gridOf(129, 129, (col, row) => Math.max(-30, cone(col, row, 72, 40, 24)));
    const camera = [60, 120, 9, 3, -4],
      world = worldOf(grid, { quality, fog: "off", sun: [180, 40] }, RED);
    const frame = await draw(world, viewOf(camera, { water: 2 }), size);
    let lowest = [0, 0];
    frame.stencil.forEach((tag, at) => {
      if (tag === 2 && frame.data[at * 4] > frame.data[at * 4 + 1]) {
        lowest = [at % size.width + 0.5, Math.floor(at / size.width) + 0.5];
      }
    });
    const [x, y] = pixelOf(camera, size.width, size.height, [72, 40, 2 - 22]);
    // The mirror has every other column, and ripples move it.
    const slack = quality === "plain" ? 2.5 : 4.5;
    assert.ok(Math.hypot(lowest[0] - x, lowest[1] - y) < slack, `${lowest} against ${[x, y]}`);
  });
}

Deno.test("nothing under the water is mirrored", async () => {
  // The reef and the trench are deeper than the water is clear.
  const peak = (col: number, row: number) => cone(col, row, 64, 10, 20);
  const lakes = [
    (col: number, row: number) => Math.max(-9, peak(col, row)),
    (col: number, row: number) =>
      row > 40 ? Math.max(-60, cone(col, row, 50, 80, -3)) : Math.max(-9, peak(col, row)),
  ];
  const view = viewOf([60, 125, 8, 0, -8], { water: 0 });
  const [even, reef] = await Promise.all(lakes.map((lake) => {
    const grid = gridOf(129, 129, (col, row) => col + row === 0 ? -60 : lake(col, row));
    return draw(worldOf(grid, { detail: 0 }, RED), view, SIZE);
  }));
  assert.deepEqual(reef.data, even.data);
});

Deno.test("reflection changes water pixels only", async () => {
  const world = worldOf(gridOf(150, 150, hills), { quality: "high" });
  const views = [true, false].map((reflection) =>
    viewOf([70, 140, 14, 0, -9], { water: 0, reflection })
  );
  const [on, off] = await drawAll(world, views, SIZE);
  assert.deepEqual(on.stencil, off.stencil);
  assert.deepEqual(on.depth, off.depth);
  const changed = [0, 0, 0], before = new Int32Array(on.data.buffer);
  new Int32Array(off.data.buffer).forEach((pixel, at) =>
    changed[on.stencil[at]] += +(pixel !== before[at])
  );
  assert.deepEqual(changed.slice(0, 2), [0, 0]);
  assert.ok(changed[2] > 1000);
});

Deno.test("water reaches the horizon, at the depth of its plane", async () => {
  const camera = [4, 4, 10, 30, -3];
  const frame = await draw(worldOf(gridOf(9, 9, () => 0)), viewOf(camera, { water: 3 }), SIZE);
  for (let y = 0; y < SIZE.height; y++) {
    const fall = -rayOf(camera, SIZE.width, SIZE.height, 0, y + 0.5)[2], at = y * SIZE.width + 17;
    assert.equal(frame.stencil[at], fall > 0 ? 2 : 0);
    if (fall > 0) assert.ok(Math.abs(frame.depth[at] * fall / 7 - 1) < 1e-5);
  }
});

Deno.test("ground exactly at the level is water", async () => {
  const grid = gridOf(65, 65, (col) => col < 32 ? 0.1 : 0.1 + (col - 32));
  const { stencil } = await draw(
    worldOf(grid),
    viewOf([16, 32, 6, 270, -25], { water: 0.1 }),
    SIZE,
  );
  assert.ok(!stencil.includes(1) && stencil.includes(2));
});

Deno.test("bed 75, water 80 and island 85 have one shoreline at every exaggeration", async () => {
  const grid = gridOf(41, 41, (col) => col < 20 ? 75 : col > 21 ? 85 : 75 + (col - 19) * 10 / 3);
  for (const exaggerate of [0.1, 1, 2.5, 8]) {
    // Twenty ground units over the water, so that its plane looks the same each time.
    const camera = [18, 20, 80 + 20 / exaggerate * (exaggerate > 2 ? 4 : 1), 0, -90];
    const above = (camera[2] - 80) * exaggerate, size = { width: 400, height: 400 };
    const { stencil } = await draw(
      worldOf(grid, { exaggerate }),
      viewOf(camera, { water: 80 }),
      size,
    );
    const shore = stencil.subarray(200 * 400, 201 * 400).indexOf(1);
    const [expected] = pixelOf([18, 20, above, 0, -90], 400, 400, [20.5, 20, 0]);
    assert.ok(Math.abs(shore - expected) <= 0.51, `× ${exaggerate}: ${shore} against ${expected}`);
  }
});

Deno.test("the mirror strengthens toward grazing angles, and shallows show their bed", async () => {
  const options = { quality: "high", fog: "off", sun: [0, 35] } as const;
  const world = worldOf(gridOf(129, 129, (col) => col < 64 ? -20 : -0.02), options, RED);
  const views = [[20, -80], [20, -4], [100, -80]].map(([col, pitch]) =>
    viewOf([col, 64, 3, 180, pitch], { water: 0, fov: 5 })
  );
  const [steep, grazing, shallow] = (await drawAll(world, views, SIZE)).map((f) =>
    colourAt(f, 160, 100)
  );
  assert.ok(grazing[2] > steep[2] + 60, `${grazing} against ${steep}`);
  assert.ok(shallow[0] > steep[0] + 80, `${shallow} against ${steep}`);
});
