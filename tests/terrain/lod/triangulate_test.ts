import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { triangulate } from "../../../src/terrain/lod/triangulate.ts";
import { assertWithin, valuesOf } from "../../cli/export/support.ts";

function trianglesOf(values, width, maxError) {
  const { samples, indices } = triangulate(values, width, maxError);
  const points = Array.from(indices, (v) => samples[v])
    .map((at) => [at % width, at / width | 0, values[at]]);
  return Array.from({ length: points.length / 3 }, (_, t) => points.slice(3 * t, 3 * t + 3));
}

Deno.test("a mesh is within its error of every cell, and leaves voids open", () => {
  const side = fc.integer({ min: 2, max: 24 }), seeds = fc.integer({ min: 1, max: 1e6 });
  const [errors, voids] = [fc.constantFrom(0, 0.5, 7, 500), fc.constantFrom(0, 0, 0.03, 0.4)];
  fc.assert(
    fc.property(side, side, seeds, errors, voids, (width, height, seed, maxError, share) => {
      const random = () => (seed = seed * 48271 % 0x7fffffff) / 0x7fffffff;
      const heightAt = (i, j) => random() < share ? NaN : i * j / 4 + Math.floor(random() * 9) - 20;
      const values = valuesOf(heightAt, width, height);
      const triangles = trianglesOf(values, width, maxError);
      assertWithin(triangles, values, width, maxError);
      const area = triangles.reduce(
        (sum, [a, b, c]) => sum + (c[0] - a[0]) * (b[1] - a[1]) - (b[0] - a[0]) * (c[1] - a[1]),
        0,
      );
      if (share === 0) assert.equal(area, 2 * (width - 1) * (height - 1), "none overlap");
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("a plane is two triangles, even with no error allowed", () => {
  assert.equal(trianglesOf(valuesOf((i, j) => 3 * i - 7 * j + 1000, 50, 31), 50, 0).length, 2);
});
