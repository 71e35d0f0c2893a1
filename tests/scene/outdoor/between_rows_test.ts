import assert from "node:assert/strict";
import { DepthTarget } from "../../../src/raster/visibility/depth_target.ts";
import { fillIfCalm } from "../../../src/scene/pass/between_rows.ts";

/** Rows 0 and 2 are grey but for one channel of one pixel. */
function rows(height: number, channel: number, above: number, below: number) {
  const target = new DepthTarget(), pixels = new Int32Array(96).fill(0xff646464 | 0);
  target.reset(0, 32, 0, height);
  const bytes = new Uint8Array(pixels.buffer);
  bytes[20 * 4 + channel] = above;
  bytes[84 * 4 + channel] = below;
  return { target, pixels, pitch: 32, origin: 0, between: () => bytes[52 * 4 + channel] };
}

Deno.test("an odd row is the mean of its neighbours only where they are alike", () => {
  for (const [height, most] of [[480, 8], [720, 16], [1080, 32]]) {
    for (const channel of [0, 1, 2]) {
      for (let above = 0; above < 256; above += 85) {
        for (let below = 0; below < 256; below++) {
          const context = rows(height, channel, above, below), step = Math.abs(above - below);
          const filled = fillIfCalm(context, 1, 0);
          if (filled) assert.ok(Math.abs(context.between() - (above + below) / 2) <= 1);
          // The lowest bit is dropped before the two are compared.
          if (step > most + 1 || step < most - 1) assert.equal(filled, step < most);
        }
      }
    }
  }
});

Deno.test("what lies in an odd row alone is shaded", () => {
  const context = rows(720, 0, 100, 100);
  context.target.stencil[context.target.pitch + 31] = 1;
  assert.equal(fillIfCalm(context, 1, 0), false);
});
