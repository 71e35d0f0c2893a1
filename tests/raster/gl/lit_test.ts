// Light, shadow maps and polygon offset, against arithmetic.
import assert from "node:assert/strict";
import * as gl from "../../../raster.ts";
import { assertDepth, assertPixel } from "../../../testing.ts";

const COVER = { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] };
const thrice = (values) => [...values, ...values, ...values];

function lit(mesh, options, state = {}) {
  const target = new gl.Framebuffer(8, 8, { strict: true });
  gl.drawTriangles(target, mesh, { ...state, shader: gl.litShader(options) });
  return target;
}

Deno.test("light falls off with the cosine, down to the ambient", () => {
  const options = { light: [0, 0, 7], ambient: 0.25, color: [200, 100, 40, 90] };
  const facing = (normal) => lit({ ...COVER, attributes: { normal: thrice(normal) } }, options);
  assertPixel(facing([0, 0, 2]), 3, 3, [200, 100, 40, 90]);
  assertPixel(facing([4, 0, 3]), 3, 3, [140, 70, 28, 90]);
  assertPixel(facing([0, 1, -1]), 3, 3, [50, 25, 10, 90]);
});

Deno.test("colour, texture and the vertices' colours multiply", () => {
  const texture = new gl.Texture({ width: 1, height: 1, data: Uint8Array.of(200, 255, 255, 255) });
  const attributes = { color: thrice([255, 51, 255]), uv: thrice([0, 0]) };
  const options = { light: [0, 0, 1], texture, color: [255, 255, 102] };
  assertPixel(lit({ ...COVER, attributes }, options), 0, 0, [200, 51, 102, 255]);
});

Deno.test("a stretched face is lit by its true normal, given or not, mirrored or not", () => {
  // The plane z = −x becomes z = −3x/4, whose normal is (0.6, 0, 0.8).
  const positions = [-1, -1, 1, 3, -1, -3, -1, 3, 1], model = gl.scaling([4, 1, 3]);
  for (const attributes of [undefined, { normal: thrice([1, 0, 1]) }]) {
    for (const transform of [gl.scaling([1, 1, 0.1]), gl.scaling([-1, 1, 0.1])]) {
      const options = { light: [1, 0, 0], ambient: 0, model };
      assertPixel(lit({ positions, attributes }, options, { transform }), 4, 4, [153, 153, 153]);
    }
  }
});

Deno.test("a shadow falls where geometry puts it, and offset keeps the rest clean", () => {
  // A roof 1 above the ground covers x < −0.5, and light at 45° moves its edge to x = 0.5.
  const roof = [-0.5, -9, 1, -0.5, 9, 1, -9, 0, 1], light = [-1, 0, 1];
  const scene = { positions: [...COVER.positions, ...roof] };
  const sun = gl.multiply(gl.orthographic(-2, 2, -2, 2, -4, 4), gl.lookAt([0, 0, 0], [1, 0, -1]));
  const row = (polygonOffset) => {
    const map = new gl.Framebuffer(61, 61);
    gl.drawTriangles(map, scene, { transform: sun, depth: {}, polygonOffset });
    const options = { light, ambient: 0, shadow: { map, transform: sun } };
    return [...lit(COVER, options).data.filter((_, at) => at >> 5 === 4 && at % 4 === 0)];
  };
  const bright = Math.round(255 * Math.SQRT1_2);
  assert.deepEqual(row({ factor: 2 }), [0, 0, 0, 0, 0, 0, bright, bright]);
  assert.ok(row(undefined).slice(6).some((red) => red < bright));
});

Deno.test("polygon offset adds slope and steps, stays in range, and leaves lines alone", () => {
  // Depth rises by 1/32 a pixel to the right, from 0.25 at the left edge.
  const ramp = { positions: [-1, -1, -0.5, 3, -1, 0.5, -1, 3, -0.5] };
  const offset = (polygonOffset, mesh = ramp, draw = gl.drawTriangles) => {
    const target = new gl.Framebuffer(8, 8, { strict: true });
    draw(target, mesh, { depth: { test: "always" }, polygonOffset });
    return target;
  };
  assertDepth(offset({}), 1, 4, 0.25 + 1.5 / 32);
  assertDepth(offset({ factor: 2, units: -3 }), 1, 4, 0.25 + 3.5 / 32 - 3 * 2 ** -23);
  assertDepth(offset({ factor: 99 }), 1, 4, 1);
  assertDepth(offset({ factor: -99 }), 1, 4, 0);
  const line = { positions: [-1, -0.125, 0, 1, -0.125, 0] };
  assertDepth(offset({ units: 1e6 }, line, gl.drawLines), 1, 4, 0.5);
});

Deno.test("one unit of offset decides every tie, in both depth modes", () => {
  const floor = { positions: [-900, -1, -0.6, 900, -1, -0.6, 0, -1, -900] };
  const transform = gl.perspective(90, 1, 0.5, 1000);
  for (const mode of ["z/w", "1/w"]) {
    const target = new gl.Framebuffer(40, 40), state = { transform, depth: { mode, write: false } };
    target.clear({ depth: mode === "1/w" ? 0 : 1 });
    const { drawn } = gl.drawTriangles(target, floor, { transform, depth: { mode } });
    const again = (polygonOffset) => gl.drawTriangles(target, floor, { ...state, polygonOffset });
    assert.deepEqual(
      [{ units: -1 }, { factor: -1 }, {}, { units: 1 }].map((offset) => again(offset).drawn),
      [drawn, drawn, 0, 0],
    );
  }
});

Deno.test("depth is sampled from the top left, and held at the edges", () => {
  const buffer = { width: 2, height: 2, depth: Float32Array.of(1, 2, 3, 4) };
  const places = [[0.49, 0], [0.5, 0.2], [-5, 0.5], [1, 1], [NaN, 0]];
  assert.deepEqual(places.map(([u, v]) => gl.sampleDepth(buffer, u, v)), [1, 2, 3, 4, NaN]);
});

Deno.test("flipY turns an image over, and a texture too", () => {
  const rows = [1, 2, 3].map((red) => [red, 0, 0, 255, red, 9, 0, 255]);
  const image = { width: 2, height: 3, data: Uint8Array.from(rows.flat()) };
  assert.deepEqual([...gl.flipY(image).data], rows.toReversed().flat());
  const texture = new gl.Texture(image, { flipY: true, filter: "nearest" });
  assert.deepEqual(texture.sample(0.9, 0), [3, 9, 0, 255]);
});

Deno.test("a lit shader refuses wrong options at once", () => {
  const light = [0, 1, 0], image = new gl.Framebuffer(1, 1);
  const cases = [
    [undefined, /such as \{ light/],
    [{ light: [0, 0, 0] }, /light must be a direction/],
    [{ direction: light }, /Write `light`/],
    [{ light, ambient: 50 }, /from 0 to 1, not 50/],
    [{ light, texture: image }, /must be a Texture/],
    [{ light, shadow: { map: image } }, /shadow\.transform must be 16/],
  ];
  for (const [options, message] of cases) {
    assert.throws(() => gl.litShader(options), { name: "RangeError", message });
  }
});
