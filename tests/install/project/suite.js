// A user's render test. `test` is the runner's, and RED stands for a change to the code under test.
import * as gl from "@ridgewalk/ridgewalk/raster";
import {
  assertImage,
  assertPixel,
  assertSnapshot,
  loadImage,
  loadMesh,
} from "@ridgewalk/ridgewalk/testing";
import process from "node:process";

export function suite(test) {
  test("a triangle", async () => {
    const target = new gl.Framebuffer(8, 8), red = Number(process.env.RED);
    const { parts: [part] } = await loadMesh("triangle.obj");
    gl.drawTriangles(target, part, { shader: gl.flatShader([red, 0, 0]) });
    assertPixel(target, 4, 3, [red, 0, 0]);
    await assertSnapshot(target, "snapshots/triangle.png");
    assertImage(await loadImage("snapshots/triangle.png"), target);
  });
}
