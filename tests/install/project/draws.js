// Draw calls that reach every stage of the rasteriser, for comparing one engine with another.
import * as gl from "@ridgewalk/ridgewalk/raster";
import { digest, numbers } from "./digest.js";

export async function drawCalls() {
  const list = numbers(1), digests = {};
  const mesh = {
    positions: list(270, -3, 3),
    attributes: { uv: list(180, -2, 3), normal: list(270, -1, 1), color: list(360, 0, 255) },
  };
  const image = { width: 13, height: 7, data: Uint8Array.from(list(13 * 7 * 4, 0, 256)) };
  const model = gl.multiply(gl.rotation([1, 2, 3], 37), gl.scaling([1, 0.7, 1.3]));
  const transform = gl.multiply(
    gl.perspective(70, 1.5, 0.5, 6),
    gl.lookAt([1, 2, 3], [0, 0, 0]),
    model,
  );
  const light = [2, 5, 4];
  const sun = gl.multiply(gl.orthographic(-5, 5, -5, 5, 0, 14), gl.lookAt(light, [0, 0, 0]));
  const map = new gl.Framebuffer(64, 64);
  const polygonOffset = { factor: 1.5, units: 3 };
  gl.drawTriangles(map, mesh, { transform: gl.multiply(sun, model), depth: {}, polygonOffset });

  const textured = (filter, wrap) => gl.textureShader(new gl.Texture(image, { filter, wrap }));
  const back = gl.invert(model);
  const states = {
    nearest: { shader: textured("nearest", "mirror"), cull: "back" },
    bilinear: { shader: textured("bilinear", "clamp"), blend: "alpha" },
    trilinear: {
      shader: textured("trilinear", "repeat"),
      depth: { mode: "1/w", test: "notEqual" },
    },
    lit: { shader: gl.litShader({ light, model, shadow: { map, transform: sun } }), depth: {} },
    moved: {
      vertex: ({ position }) => ({ position: gl.transformPoint(back, position) }),
      shader: gl.litShader({ light }),
      stencil: { test: "greater", reference: 3, pass: "increment" },
      blend: { source: "one", destination: "sourceColor", equation: "subtract" },
    },
  };
  for (const [name, state] of Object.entries(states)) {
    const target = new gl.Framebuffer(96, 64, { strict: true });
    gl.drawTriangles(target, mesh, { transform, ...state });
    gl.drawLines(target, mesh, { transform, ...state });
    digests[name] = await digest(target);
  }
  return digests;
}
