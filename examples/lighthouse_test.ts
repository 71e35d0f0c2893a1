// A textured, lit model with a shadow map, and its snapshot.
//
//   deno test -RW examples/lighthouse_test.ts               checks it
//   deno test -RW examples/lighthouse_test.ts -- --update   accepts a new picture
import * as gl from "../raster.ts";
import { assertSnapshot, loadMesh } from "../testing.ts";

Deno.test("the lighthouse casts its shadow across the cottage", async () => {
  const model = await loadMesh(new URL("lighthouse/model.obj", import.meta.url));

  // 1. Draw depth as the sun sees it, offset so that no face shades itself.
  const light: gl.Vector3 = [-8, 7, 5];
  const sun = gl.multiply(gl.orthographic(-5, 5, -4, 6, 1, 20), gl.lookAt(light, [0, 0, 0]));
  const map = new gl.Framebuffer(512, 512, { strict: true });
  gl.drawTriangles(map, model, { transform: sun, depth: {}, polygonOffset: { factor: 2 } });

  // 2. Draw each material as the camera sees it, lit where the sun's depth says so.
  const target = new gl.Framebuffer(360, 270, { strict: true });
  target.clear({ color: [60, 115, 165] });
  const camera = gl.multiply(gl.perspective(36, 4 / 3, 1, 50), gl.lookAt([2, 7, 13], [0, 1.2, 0]));
  for (const part of model.parts) {
    const shadow = { map, transform: sun };
    const shader = gl.litShader({ ...part.material, light, ambient: 0.4, shadow });
    gl.drawTriangles(target, part, { transform: camera, depth: {}, cull: "back", shader });
  }

  await assertSnapshot(target, new URL("lighthouse/expected.png", import.meta.url));
});
