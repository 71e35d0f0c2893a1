import assert from "node:assert/strict";
import { Resolution } from "../../../src/window/viewer/resolution.ts";

/** The scales of the last 300 of 600 frames that cost `fixed + perFrame × scale²`. */
function settle(resolution, fixed, perFrame) {
  const scales = Array.from({ length: 600 }, () => {
    resolution.observe(fixed + perFrame * resolution.scale ** 2);
    return resolution.scale;
  });
  return [...new Set(scales.slice(300))];
}

Deno.test("the resolution settles on one scale, which uses most of the budget", () => {
  for (const perFrame of [35, 60, 100, 250]) {
    const scales = settle(new Resolution(30), 4, perFrame);
    const cost = 4 + perFrame * scales[0] ** 2;
    assert.ok(scales.length === 1 && cost <= 30 && cost > 20, `${perFrame}: ${scales}`);
  }
});

Deno.test("the resolution comes back when frames are cheap again", () => {
  const resolution = new Resolution(30);
  assert.deepEqual(settle(resolution, 500, 0), [0.2]);
  assert.deepEqual(settle(new Resolution(30, 0.5), 500, 0), [0.5]);
  assert.deepEqual(settle(resolution, 17, 4), [1]);
});

Deno.test("a hitch doesn't lower the resolution", () => {
  const resolution = new Resolution(30);
  for (let frame = 0; frame < 200; frame++) {
    resolution.observe(frame % 7 === 0 ? 400 : 25);
    assert.equal(resolution.scale, 1);
  }
});
