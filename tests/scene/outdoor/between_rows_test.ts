import assert from "node:assert/strict";
import { DepthTarget } from "../../../src/raster/visibility/depth_target.ts";
import { fillCalm } from "../../../src/scene/pass/between_rows.ts";

/** Rows 0 and 2 are grey but for one channel of six pixels. */
function rows(height: number, channel: number, above: number, below: number) {
  const target = new DepthTarget(), pixels = new Int32Array(96).fill(0xff646464 | 0);
  target.reset(0, 32, 0, height);
  const bytes = new Uint8Array(pixels.buffer);
  for (let x = 17; x < 23; x++) {
    bytes[x * 4 + channel] = above;
    bytes[(64 + x) * 4 + channel] = below;
  }
  return { target, pixels, pitch: 32, origin: 0, between: () => bytes[52 * 4 + channel] };
}

Deno.test("an odd row is the mean of its neighbours only where they are alike", () => {
  for (const [height, most] of [[480, 8], [720, 16], [1080, 32]]) {
    for (const channel of [0, 1, 2]) {
      for (let above = 0; above < 256; above += 85) {
        for (let below = 0; below < 256; below++) {
          const context = rows(height, channel, above, below), step = Math.abs(above - below);
          const filled = fillCalm(context, 1, 0) === 0;
          if (filled) assert.ok(Math.abs(context.between() - (above + below) / 2) <= 1);
          // The lowest bit is dropped before the two are compared.
          if (step > most + 1 || step < most - 1) assert.equal(filled, step < most);
        }
      }
    }
  }
});

Deno.test("what lies in an odd row alone is shaded", () => {
  for (const height of [720, 1080]) {
    const context = rows(height, 0, 100, 100);
    context.target.stencil[context.target.pitch + 31] = 1;
    assert.equal(fillCalm(context, 1, 0) >>> 31, 1);
  }
});

const DARK = 0xff101010 | 0, PALE = 0xfff0f0f0 | 0;

/** Rows 0 and 2 of a very tall picture, and what `fillCalm` makes of the row between. */
function filled(colourAt: (x: number, y: number) => number, veiled = 0) {
  const context = rows(1080, 0, 100, 100), { pixels } = context;
  for (let x = 0; x < 32; x++) [pixels[x], pixels[64 + x]] = [colourAt(x, 0), colourAt(x, 2)];
  return { rest: fillCalm(context, 1, 0, veiled), row: [...pixels.subarray(32, 64)] };
}

Deno.test("in a very tall picture, a slanted edge goes through the odd row, as sharp as it is", () => {
  for (const lean of [-2, -1, 0, 1, 2]) {
    const colourAt = (x: number, y: number) => x < 15 + lean * y ? DARK : PALE;
    const row = Array.from({ length: 32 }, (_, x) => colourAt(x, 1));
    assert.deepEqual(filled(colourAt), { rest: 0, row });
  }
});

Deno.test("an edge that is too level to follow is shaded, and so is one among leaves", () => {
  // Two pixels to each side reach past pixels 10, 11, 14 and 15, but not past 12 or 13.
  assert.equal(filled((x, y) => x < 10 + 3 * y ? DARK : PALE).rest, 1 << 12 | 1 << 13);
  assert.equal(filled((_, y) => y === 0 ? DARK : PALE).rest, -1);
  assert.equal(filled((x, y) => x < 10 + y ? DARK : PALE, 1 << 30).rest, -1);
});

Deno.test("an edge of what has no colour yet is not followed", () => {
  assert.equal(filled((x, y) => x < 10 + y ? 0 : PALE).rest, 1 << 10);
});
