import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import {
  compactHeights,
  compactImage,
  expandHeights,
  expandImage,
  roundingOf,
} from "../../src/web/compact.ts";

const RUNS = { seed: 1, numRuns: 60 };

Deno.test("heights come back exactly, voids and extremes included", () =>
  fc.assert(
    fc.property(
      fc.float32Array({ minLength: 1, maxLength: 60 }),
      fc.integer({ min: 1, max: 9 }),
      (heights, width) => {
        assert.equal(roundingOf(heights), 0);
        assert.deepEqual([...expandHeights(compactHeights(heights, width, 0))], [...heights]);
      },
    ),
    RUNS,
  ));

Deno.test("too many different heights are rounded finely, whatever outliers and voids there are", () => {
  const heights = Float32Array.from({ length: 400 * 400 }, (_, at) => 1000 + at / 160);
  heights.set([NaN, -3e38], 77);
  // 1000 m in 2^17 steps is 7.6 mm a step, and the next power of two is 1/128.
  const step = roundingOf(heights);
  assert.equal(step, 1 / 128);
  const back = expandHeights(compactHeights(heights, 400, step));
  assert.deepEqual([back[77], back[78]], [NaN, heights[78]]);
  assert.ok(back.every((height, at) => at === 77 || Math.abs(height - heights[at]) <= step / 2));
});

Deno.test("pictures come back exactly", () =>
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 60, maxLength: 60 }), (data) => {
      assert.deepEqual([...expandImage(compactImage({ width: 5, height: 3, data })).data], [
        ...data,
      ]);
    }),
    RUNS,
  ));
