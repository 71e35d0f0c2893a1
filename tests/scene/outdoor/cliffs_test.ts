import assert from "node:assert/strict";
import { CLIFF_SPAN, sideWeights } from "../../../src/scene/outdoor/ground/cliffs.ts";
import { colourAt, draw, gridOf, hills, viewOf, worldOf } from "../../support/landscape.ts";

/** The weights of the textures along y and along x, on a plane with these slopes. */
function weightsOn(east: number, south: number, span: number[]) {
  const { terrain } = worldOf(gridOf(17, 17, (col, row) => col * east + row * south));
  CLIFF_SPAN.set(span);
  const weights = sideWeights(terrain, terrain.heights);
  return [weights & 0xffff, weights >> 16];
}

Deno.test("a cliff is textured from the side that it faces, and a slope from above", () => {
  for (const span of [[8.3, 7.6, 0], [8.3, 7.6, 0.5], [0, 16, 3], [5, 5, 40]]) {
    assert.deepEqual(weightsOn(0.5, -0.5, span), [0, 0]);
    assert.deepEqual(weightsOn(-2, 1, span), [256, 0]);
    assert.deepEqual(weightsOn(1, 2, span), [0, 256]);
    assert.deepEqual(weightsOn(2, -2, span), [128, 128]);
  }
});

Deno.test("rock that turns and steepens shows no seams where spans meet", async () => {
  const crag = (col, row) => 150 - 0.9 * Math.hypot(col - 64, row - 64) + hills(col, row) / 2;
  const world = worldOf(gridOf(129, 129, crag, { cellSize: [5, 5], metresPerValue: 5 }), {
    quality: "high",
  });
  const size = { width: 640, height: 470 };
  const frame = await draw(
    world,
    viewOf([64, 125, 135, 0, -15], { fog: "off", trees: false }),
    size,
  );
  // The mean square of the step from a pixel to the next, by the place of the second in its span.
  const steps = new Array(32).fill(0);
  for (let y = 0; y < size.height; y++) {
    for (let x = 160; x < 480; x++) {
      const at = y * size.width + x;
      if (!(Math.abs(frame.depth[at] / frame.depth[at - 1] - 1) < 0.01)) continue;
      steps[x % 32] += (colourAt(frame, x, y)[1] - colourAt(frame, x - 1, y)[1]) ** 2;
    }
  }
  const usual = steps.toSorted((a, b) => a - b)[16];
  assert.ok(steps[0] < 1.25 * usual, `${steps[0] / usual}`);
});
