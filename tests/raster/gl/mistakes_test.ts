// What a caller without types gets wrong.
import assert from "node:assert/strict";
import * as gl from "../../../raster.ts";
import { deno } from "../../library/run.ts";

const COVER = { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] };
const strictTarget = () => new gl.Framebuffer(2, 2, { strict: true });
const refused = (call, message) => assert.throws(call, { name: "RangeError", message });

Deno.test("a strict draw refuses a wrong state before it draws, and names the right one", () => {
  const cases = [
    [{ depthTest: true }, /state has no key "depthTest"\. Write `depth: \{\}` instead/],
    [{ stencil: { func: "never" } }, /state\.stencil has no key "func"\. Write `test`/],
    [{ stencil: { ref: 1, zfail: "zero" } }, /`reference`.*\n.*`depthFail`/],
    [{ stencil: { writemask: 1 } }, /`writeMask`/],
    [{ tranfsorm: gl.scaling([1, 1, 1]) }, /`transform`/],
    [{ cullFace: "back" }, /`cull`/],
    [{ viewport: [0, 0, 1, 1] }, /The keys are vertex, transform, /],
    [{ constructor: 1 }, /no key "constructor"/],
    [{ depth: false }, /state\.depth must be an object such as .* not false/],
    [{ depth: "less" }, /not "less"/],
    [{ depth: { write: "false" } }, /write must be true or false/],
    [{ stencil: true }, /state\.stencil must be an object/],
    [{ blend: { src: "one", dst: "one" } }, /`source`.*\n.*`destination`/],
    [{ blend: { source: "one", destination: "one", alpha: { op: "min" } } }, /`equation`/],
    [{ polygonOffset: [1, 1] }, /\{ factor: 1, units: 1 \}, not \[1, 1\]/],
    [{ scissor: [0, 0, 1, 1] }, /state\.scissor must be/],
    [{ transform: gl.translation(1, 2, 3) }, /16 finite numbers/],
    [{ shader: [255, 0, 0] }, /must be a JavaScript function/],
    [{ vertex: "void main() {}" }, /state\.vertex must be a JavaScript function/],
  ];
  for (const [state, message] of cases) {
    const target = new gl.Framebuffer(2, 2), shader = gl.flatShader([9, 9, 9]);
    refused(() => gl.drawTriangles(target, COVER, { shader, ...state, strict: true }), message);
    assert.deepEqual(target, new gl.Framebuffer(2, 2));
    refused(() => gl.drawLines(strictTarget(), { ...COVER, indices: [0, 1] }, state), message);
  }
  refused(() => gl.drawTriangles(strictTarget(), COVER, () => {}), /state must be .* a function/);
});

Deno.test("a strict draw refuses a wrong mesh", () => {
  const cases = [
    [{ index: [0, 1, 2] }, /mesh has no key "index"\. Write `indices`/],
    [{ uvs: [0, 0, 1, 0, 0, 1] }, /`attributes: \{ uv \}`/],
    [{ positions: Array(9).fill([0, 0, 0]) }, /positions must be one flat array/],
    [{ attributes: [[1], [2], [3]] }, /attributes must be one flat array/],
  ];
  for (const [mesh, message] of cases) {
    refused(() => gl.drawTriangles(strictTarget(), { ...COVER, ...mesh }, {}), message);
  }
});

Deno.test("a strict draw refuses a shader that is written for another library", () => {
  const cases = [
    [() => [255, 0, 0], /returns \[255, 0, 0\], which is ignored/],
    [gl.textureShader, /returns a function/],
    [async () => {}, /returns a promise/],
    [(run) => run.set(0, [255, 0, 0]), /too few numbers/],
    [gl.flatShader([1, 0.5, 0]), /each from 0 to 255, not \[1, 0\.5, 0\]/],
  ];
  for (const [shader, message] of cases) {
    refused(() => gl.drawTriangles(strictTarget(), COVER, { shader }), message);
  }
});

Deno.test("clearing and textures are checked as well", () => {
  const cases = [
    [[255, 0, 0], /such as \{ color: \[255, 0, 0\].*not \[255, 0, 0\]/],
    [255, /not 255/],
    [{ colour: [1, 2, 3] }, /`color`/],
    [{ depth: true }, /must be a number/],
    [{ stencil: 256 }, /0 to 255, not 256/],
    ...["red", 0xff0000, { r: 1 }, [1, 2], [1, 0, 0, 1], [255, 0, 0, 0.5], [1, 2, NaN]]
      .map((color) => [{ color }, /color must be \[red, green, blue\]/]),
  ];
  for (const [values, message] of cases) refused(() => strictTarget().clear(values), message);
  refused(() => new gl.Texture(strictTarget(), { minFilter: "x", strict: true }), /`filter`/);
});

Deno.test("what is right passes a strict check, stages that are switched off included", () => {
  const target = strictTarget();
  for (const color of [[1, 0, 0], [0, 0, 0, 0], [0.5, 0, 0, 255], [1, 2, 3, undefined]]) {
    target.clear({ color, depth: Infinity, stencil: undefined });
  }
  const runs = [], shader = (run) => runs.push(run.y);
  const state = { shader, depth: undefined, blend: false, stencil: null, scissor: null };
  assert.equal(gl.drawTriangles(target, { ...COVER, name: "cover" }, state).drawn, 4);
});

Deno.test("otherwise each mistake warns once, and the call draws as it always has", async () => {
  const said = await deno(
    "eval",
    `import * as gl from "./raster.ts";
    console.warn = console.log;
    const target = new gl.Framebuffer(2, 2), mesh = { positions: [${COVER.positions}] };
    for (const red of [1, 2]) {
      target.clear([red, 0, 0]);
      const { drawn } = gl.drawTriangles(target, mesh, { stencil: { func: "never" } });
      console.log(drawn, target.data[0]);
    }`,
  );
  assert.match(said, /^ridgewalk: clear's .*\nridgewalk: state\.stencil .*\n4 0\n4 0\n$/);
});
