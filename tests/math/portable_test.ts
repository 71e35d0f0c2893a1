import assert from "node:assert/strict";
import { atan2Deg, cosDeg, exp, log, pow, sinDeg } from "../../src/math/portable.ts";
import { seededRandom } from "../../src/math/random.ts";

Deno.test("the portable functions agree with Math's", () => {
  const random = seededRandom(1);
  const close = (actual: number, expected: number) =>
    assert.ok(
      Math.abs(actual - expected) <= 1e-12 * Math.max(1, Math.abs(expected)),
      `${actual}, ${expected}`,
    );
  for (let round = 0; round < 2000; round++) {
    const x = random() * 1600 - 800, y = random() * 40 - 20;
    close(sinDeg(x), Math.sin(x * Math.PI / 180));
    close(cosDeg(x), Math.cos(x * Math.PI / 180));
    close(atan2Deg(y, x / 40), Math.atan2(y, x / 40) * 180 / Math.PI);
    close(exp(y), Math.exp(y));
    close(log(Math.abs(x) + 1e-9), Math.log(Math.abs(x) + 1e-9));
    close(pow(Math.abs(y), x / 200), Math.abs(y) ** (x / 200));
  }
});

Deno.test("quarter turns are exact", () => {
  assert.deepEqual([0, 90, 180, 270, -90].map(sinDeg), [0, 1, 0, -1, -1]);
  assert.deepEqual([0, 90, 180, 270, -180].map(cosDeg), [1, 0, -1, 0, -1]);
});
