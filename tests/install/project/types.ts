// Compiled by `tsc --strict` with the DOM's types alone, and never run.
import { encodePng, loadMap, openLandscape } from "@ridgewalk/ridgewalk";
import * as gl from "@ridgewalk/ridgewalk/raster";
import { assertSnapshot, loadImage, loadMesh } from "@ridgewalk/ridgewalk/testing";
import { mount } from "@ridgewalk/ridgewalk/web";

const target = new gl.Framebuffer(8, 8, { strict: true });
const landscape = await openLandscape(await loadMap("hill.pgm"), { water: "off" });
for (
  const image of [target, gl.flipY(target), await loadImage("a.png"), await landscape.render()]
) {
  new ImageData(new Uint8ClampedArray(image.data.buffer), image.width, image.height);
  new Blob([await encodePng(image)]);
  await assertSnapshot(image, new URL("a.png", import.meta.url), { tolerance: 1 });
}

for (const part of (await loadMesh("a.obj")).parts) {
  gl.drawTriangles(target, part, {
    vertex: ({ position }) => ({
      position: gl.transformPoint(gl.scaling([1, 2, 3]), position),
      k: 1,
    }),
    shader: gl.litShader({ ...part.material, light: [0, 1, 0] }),
  });
}

const canvas = document.querySelector("canvas")!, heights = new Float32Array(9);
(await mount(canvas, { heights, cellSize: [30, 30], view: "walk" })).set({ time: 18 });

// @ts-expect-error A page's are real.
await mount(canvas, { heights, water: "deep" });
// @ts-expect-error The types are real, and not `any`.
gl.drawTriangles(target, { positions: [] }, { depthTest: true });
// @ts-expect-error So are the landscape's.
await landscape.render({ width: "wide" });
// @ts-expect-error So are the assertions'.
await assertSnapshot(target, 1);
