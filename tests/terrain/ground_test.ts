import assert from "node:assert/strict";
import { seededRandom } from "../../src/math/random.ts";
import { GROUND_METHODS } from "../../src/options/start.ts";
import { cellHeight, groundHeight } from "../../src/terrain/ground.ts";
import { drawnHeight, near, site } from "../explore/sites.ts";

const WORKED = [1.25, 0.15, 0, 0.5];

Deno.test("the centre of the worked cell is 0.475, and 0.325 on the mesh", () => {
  for (const method of GROUND_METHODS) {
    near(cellHeight(method, WORKED, 1, 0, 0), method === "mesh" ? 0.325 : 0.475, 1e-12, method);
  }
});

Deno.test("bilinear and mesh pass through the corners", () => {
  for (const method of ["bilinear", "mesh"]) {
    [[-2, -2], [-2, 2], [2, 2], [2, -2]].forEach(([x, z], corner) => {
      near(cellHeight(method, WORKED, 2, x, z), WORKED[corner], 1e-12);
    });
  }
});

Deno.test("distance gives 0.793 of level ground at a corner", () => {
  near(cellHeight("distance", [1, 1, 1, 1], 3, 3, -3), 0.793, 5e-4);
});

Deno.test("bilinear equals climbing each edge's slope from its lower end", () => {
  const random = seededRandom(1);
  const climb = (from, to, s, at) =>
    from <= to ? from + (to - from) / (2 * s) * (s + at) : to + (from - to) / (2 * s) * (s - at);
  for (let trial = 0; trial < 2000; trial++) {
    const [y1, y2, y3, y4] = [0, 0, 0, 0].map(() => random() * 2000 - 1000);
    const s = 0.1 + random() * 20,
      x = (random() * 2 - 1) * s,
      z = (random() * 2 - 1) * s;
    const climbed = climb(climb(y1, y2, s, z), climb(y4, y3, s, z), s, x);
    near(cellHeight("bilinear", [y1, y2, y3, y4], s, x, z), climbed, 1e-9);
  }
});

Deno.test("mesh is the drawn triangle, on a cropped and reduced map too", () => {
  const random = seededRandom(2);
  const { terrain } = site(7, 5, () => random() * 100, { col0: 40, row0: 9, stride: 3 });
  for (let trial = 0; trial < 500; trial++) {
    const col = 40 + random() * 18, row = 9 + random() * 12;
    near(
      groundHeight(terrain, "mesh", col, row),
      drawnHeight(terrain, terrain.heights, col, row),
      1e-9,
    );
  }
});

Deno.test("distance doesn't sink with altitude", () => {
  const { terrain } = site(3, 3, () => 3000);
  assert.equal(groundHeight(terrain, "distance", 1, 1), 3000);
});

Deno.test("a step of 4 uses every fourth sample, and a narrower last cell", () => {
  const { terrain } = site(7, 7, (i) => i * i, { step: 4 });
  assert.equal(groundHeight(terrain, "bilinear", 2, 1), 8);
  assert.equal(groundHeight(terrain, "average", 0.1, 1), 8);
  assert.equal(groundHeight(terrain, "mesh", 5, 5), 26);
  assert.equal(groundHeight(terrain, "mesh", 6, 6), 36);
});

Deno.test("a step below 1 cuts a cell bilinearly", () => {
  const { terrain } = site(2, 2, (i, j) => 16 * i * j, { step: 0.5 });
  assert.equal(groundHeight(terrain, "mesh", 0.5, 0.5), 4);
  assert.equal(groundHeight(terrain, "mesh", 0.25, 0.25), 0);
  assert.equal(groundHeight(terrain, "average", 0.9, 0.9), (4 + 8 + 8 + 16) / 4);
});

Deno.test("no method blends a height with a void", () => {
  const { terrain } = site(4, 2, (i) => i === 3 ? NaN : 10);
  for (const method of GROUND_METHODS) {
    assert.equal(groundHeight(terrain, method, 1.99, 0.5), 10);
    assert.ok(Number.isNaN(groundHeight(terrain, method, 2.5, 0.5)));
  }
});
