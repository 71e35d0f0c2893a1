import assert from "node:assert/strict";
import {
  invert,
  lookAt,
  type Matrix4,
  multiply,
  orthographic,
  perspective,
  rotation,
  scaling,
  transformPoint,
  translation,
} from "../../src/math/matrix.ts";

function assertMaps(m: Matrix4, [x, y, z]: number[], expected: number[]) {
  const row = (r: number) => m[r] * x + m[4 + r] * y + m[8 + r] * z + m[12 + r];
  const actual = [0, 1, 2].map((r) => row(r) / row(3));
  assert.ok(actual.every((value, i) => Math.abs(value - expected[i]) < 1e-9), `got ${actual}`);
}

Deno.test("the last matrix of a product acts first", () => {
  assertMaps(multiply(scaling([2, 3, 4]), translation([1, 1, 1])), [1, 0, 0], [4, 3, 4]);
  assertMaps(multiply(), [1, 2, 3], [1, 2, 3]);
});

Deno.test("rotation is counter-clockwise about an axis of any length", () => {
  assertMaps(rotation([0, 0, 5], 90), [1, 0, 0], [0, 1, 0]);
  assertMaps(rotation([1, 1, 1], 120), [1, 2, 3], [3, 1, 2]);
});

Deno.test("lookAt puts the target ahead, and up above", () => {
  const view = lookAt([1, 2, 3], [1, 7, 3], [0, 1, 1]);
  assertMaps(view, [1, 7, 3], [0, 0, -5]);
  assertMaps(view, [3, 2, 4], [2, 1, 0]);
});

Deno.test("projections take the corners of their volume to those of clip space", () => {
  assertMaps(perspective(90, 2, 1, 10), [2, 1, -1], [1, 1, -1]);
  assertMaps(perspective(90, 2, 1, 10), [-20, -10, -10], [-1, -1, 1]);
  assertMaps(perspective(60, 1, 1, Infinity), [0, 0, -1e12], [0, 0, 1]);
  assertMaps(orthographic(2, 10, 6, 1, 3, 7), [2, 6, -3], [-1, -1, -1]);
  assertMaps(orthographic(2, 10, 6, 1, 3, 7), [10, 1, -7], [1, 1, 1]);
});

Deno.test("what would make a matrix of NaN is refused", () => {
  assert.throws(() => rotation([0, 0, 0], 10), /no direction/);
  assert.throws(() => lookAt([1, 1, 1], [1, 1, 1]), /target/);
  assert.throws(() => lookAt([0, 5, 0], [0, 0, 0]), /line of sight/);
  assert.throws(() => perspective(60, 1, 0, 10), /near 0/);
  assert.throws(() => orthographic(0, 0, 0, 1), /no volume/);
});

Deno.test("an inverse undoes its matrix, projections and swapped axes included", () => {
  const camera = multiply(perspective(50, 2, 0.1, 99), lookAt([1, 2, 3], [0, 1, 0]));
  for (const matrix of [camera, rotation([1, 1, 1], 120), scaling([1e-9, -2, 1e9])]) {
    assertMaps(multiply(invert(matrix), matrix), [0.3, -0.7, 0.9], [0.3, -0.7, 0.9]);
  }
  assert.deepEqual(invert(translation([1, 2, -3])), translation([-1, -2, 3]));
  assert.throws(() => invert(scaling([1, 0, 1])), /no inverse/);
  assert.throws(() => invert([1, 0, 0, 1]), /no inverse/);
});

Deno.test("a point is transformed and divided by w", () => {
  assert.deepEqual(transformPoint(translation([1, 2, 3]), [1, 1, 1]), [2, 3, 4]);
  const [x, y, z] = transformPoint(perspective(90, 2, 1, 3), [2, -1, -2]);
  assert.ok(Math.hypot(x - 0.5, y + 0.5, z - 0.5) < 1e-12);
  assert.throws(() => transformPoint([1, 2, 3], translation([0, 0, 0])), /not 3 and 16/);
});
