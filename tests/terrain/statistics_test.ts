import assert from "node:assert/strict";
import { seededRandom } from "../../src/math/random.ts";
import { rangeOf, sortedSample, tallyOf } from "../../src/terrain/statistics.ts";

Deno.test("the figures of a grid count its zeros, and pass over its voids", () => {
  const random = seededRandom(9);
  for (const length of [0, 1, 7, 1023, 1024, 1025, 5000]) {
    for (const offset of [-2, -0.5, 1]) {
      const values = Float32Array.from(
        { length },
        () => [0, NaN][random() * 9 | 0] ?? random() + offset,
      );
      const known = [...values].filter((value) => !Number.isNaN(value));
      const others = known.filter((value) => value !== 0);
      assert.deepEqual(tallyOf(values), {
        zeros: known.length - others.length,
        voids: length - known.length,
        low: Math.min(...others),
        high: Math.max(...others),
      });
      assert.deepEqual(rangeOf(values), [Math.min(...known), Math.max(...known)]);
      assert.deepEqual([...sortedSample(values)], known.sort((a, b) => a - b));
    }
  }
});
