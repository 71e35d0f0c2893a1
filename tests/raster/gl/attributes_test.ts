import assert from "node:assert/strict";
import {
  drawLines,
  drawTriangles,
  flatShader,
  Framebuffer,
  perspective,
  Texture,
  textureShader,
  translation,
} from "../../../raster.ts";
import { assertImage, assertPixel } from "../../../testing.ts";
import { Dice, times } from "./cases.ts";

const COVER = { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] };

function drawn(mesh, state, draw = drawTriangles) {
  const target = new Framebuffer(24, 16, { strict: true });
  assert.ok(draw(target, mesh, state).drawn > 0);
  return target;
}

const painting = (colorAt) => (run) => {
  for (let i = 0; i < run.length; i++) run.set(i, ...colorAt(run, i));
};

Deno.test("named attributes give the bytes of the same numbers in one array", () => {
  const dice = new Dice(1),
    list = (count, low, high) => times(count, () => dice.between(low, high));
  const positions = list(54, -3, 3), heat = list(18, 0, 255), uv = list(36, 0, 255);
  const attributes = heat.flatMap((value, i) => [value, uv[2 * i], uv[2 * i + 1]]);
  const transform = perspective(90, 1.5, 0.3, 9);
  const byIndex = painting((run, i) => [
    run.attribute(i, 0),
    run.attribute(i, 2),
    128 + run.slopeX(i, 2) + run.slopeY(i, 1),
  ]);
  const byName = painting((run, i) => [
    run.attribute(i, "heat"),
    run.attribute(i, "uv", 1),
    128 + run.slopeX(i, "uv", 1) + run.slopeY(i, "uv"),
  ]);
  for (const draw of [drawTriangles, drawLines]) {
    assertImage(
      drawn({ positions, attributes: { uv, heat } }, { transform, shader: byName }, draw),
      drawn({ positions, attributes }, { transform, shader: byIndex }, draw),
    );
  }
});

Deno.test("a texture is read at uv, wherever that comes, or at the name given", () => {
  const data = Uint8Array.of(10, 0, 0, 255, 20, 0, 0, 255);
  const texture = new Texture({ width: 2, height: 1, data }, { filter: "nearest" });
  const left = [0.2, 0, 0.2, 0, 0.2, 0], right = [0.7, 0, 0.7, 0, 0.7, 0];
  const mesh = { ...COVER, attributes: { other: left, uv: right } };
  assertPixel(drawn(mesh, { shader: textureShader(texture) }), 0, 0, [20, 0, 0]);
  assertPixel(drawn(mesh, { shader: textureShader(texture, "other") }), 0, 0, [10, 0, 0]);
  const state = { shader: textureShader(texture), vertex: () => ({ extra: 1 }) };
  assertPixel(drawn({ ...COVER, attributes: right }, state), 0, 0, [20, 0, 0]);
});

Deno.test("a vertex function runs once a vertex, before the transform, and may add attributes", () => {
  const seen = [];
  const square = {
    positions: [0, 0, 1, 0, 1, 1, 0, 1],
    positionSize: 2,
    attributes: { level: [10, 10, 10, 10] },
    indices: [0, 1, 2, 0, 2, 3],
  };
  const target = drawn(square, {
    vertex({ position, level }, index) {
      seen.push([index, ...position]);
      return { position: [2 * position[0], 2 * position[1], 0], twice: 2 * level[0] };
    },
    transform: translation([-1, -1, 0]),
    shader: painting((run, i) => [
      run.attribute(i, "level"),
      run.attribute(i, "twice"),
      120 * run.attribute(i, "position", 0),
    ]),
  });
  assert.deepEqual(seen, [[0, 0, 0, 0], [1, 1, 0, 0], [2, 1, 1, 0], [3, 0, 1, 0]]);
  assertPixel(target, 0, 15, [10, 20, 5]);
  assertPixel(target, 23, 0, [10, 20, 235]);
});

Deno.test("attributes and vertex functions that can't be meant are refused", () => {
  const refuses = (attributes, state, message) =>
    assert.throws(
      () => drawn({ ...COVER, attributes }, { shader: flatShader([9, 9, 9]), ...state }),
      { name: "RangeError", message },
    );
  const reading = (...where) => ({ shader: (run) => run.attribute(0, ...where) });
  const uv = [0, 0, 0, 0, 0, 0];
  refuses({ uv: [1, 2] }, {}, /2 numbers of "uv" don't divide among 3/);
  refuses({ uv: [[0, 0], [0, 0], [0, 0]] }, {}, /attributes\.uv must be one flat array/);
  refuses({ position: uv }, {}, /`positions`/);
  refuses({ uv }, reading("normal"), /"normal", but the mesh has only uv, position/);
  refuses({ uv }, reading("uv", 2), /0 to 1, not 2/);
  refuses(uv, reading("uv"), /have no names/);
  refuses({ uvs: uv }, { shader: textureShader(new Texture(new Framebuffer(1, 1))) }, /only uvs/);
  refuses({}, { vertex: ({ position }) => position }, /such as \{ position \}, not \[-1, -1, 0\]/);
  refuses({}, { vertex: () => {} }, /not undefined/);
  refuses({}, { vertex: (_, i) => ({ a: i ? [1, 2] : 1 }) }, /Vertex 1 has \[1, 2\] for "a"/);
  refuses({}, { vertex: (_, i) => i ? {} : { a: 1 } }, /Vertex 1 must have all of a/);
});
