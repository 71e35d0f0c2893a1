// A stencil mirror, and its pixel test.
//
//   deno test -RW examples/mirror_test.ts               checks it
//   deno test -RW examples/mirror_test.ts -- --update   accepts a new picture
import {
  drawTriangles,
  flatShader,
  Framebuffer,
  multiply,
  perspective,
  type Run,
  scaling,
  translation,
} from "../mod.ts";
import { assertDepth, assertPixel, assertSnapshot, assertStencil } from "../testing.ts";

/** The mirror lies in the plane y = 0, and ends before the tip of the reflection does. */
const MIRROR = {
  positions: [-3, 0, 1.5, 3, 0, 1.5, 3, 0, -3, -3, 0, -3],
  indices: [0, 1, 2, 0, 2, 3],
};
const SAIL = { positions: [-2, 0.25, 0, 2, 0.25, 0, 0, 3, 0], attributes: [0, 0, 1] };

function sailShader(run: Run): void {
  for (let i = 0; i < run.length; i++) run.set(i, 240, run.attribute(i, 0) < 0.25 ? 200 : 60, 40);
}

function drawScene(): Framebuffer {
  const target = new Framebuffer(240, 160);
  target.clear({ color: [20, 20, 30] });
  const transform = multiply(perspective(90, 1.5, 1, 9), translation([0, -2, -4]));
  // 1. Mark the mirror's pixels.
  drawTriangles(target, MIRROR, { transform, stencil: { pass: "replace", reference: 1 } });
  // 2. Draw the scene upside down, on those pixels only.
  drawTriangles(target, SAIL, {
    transform: multiply(transform, scaling([1, -1, 1])),
    stencil: { test: "equal", reference: 1 },
    shader: sailShader,
  });
  // 3. Lay the tinted glass over it, and draw the scene itself.
  const glass = flatShader([60, 120, 220, 102]);
  drawTriangles(target, MIRROR, { transform, depth: {}, blend: "alpha", shader: glass });
  drawTriangles(target, SAIL, { transform, depth: {}, shader: sailShader });
  return target;
}

Deno.test("the sail is mirrored, and only in the mirror", async () => {
  const target = drawScene();
  // At the sail's distance of 4, a unit is 20 pixels, and the mirror's plane is row 120.
  assertPixel(target, 120, 110, [240, 200, 40]);
  assertDepth(target, 120, 110, 9 * (4 - 1) / (4 * (9 - 1)));
  assertStencil(target, 120, 129, 1);
  assertPixel(target, 120, 129, [168, 168, 112]); // 60% sail and 40% glass
  assertStencil(target, 120, 150, 0);
  assertPixel(target, 120, 150, [20, 20, 30]);
  await assertSnapshot(target, new URL("mirror.png", import.meta.url));
});
