// A vertex function, named attributes, light, polygon offset and a shadow map, here and in GLSL on
// llvmpipe. docs/conformance.md explains each allowance.
import assert from "node:assert/strict";
import * as ours from "../../../raster.ts";
import { GL, lacksOsmesa, Mesa } from "../../support/osmesa.ts";
import { Dice, times } from "./cases.ts";

const SIDE = 96;

// As in twin.ts, OpenGL draws upside down, so that its row 0 is our row 0.
const VERTEX = `
  uniform mat4 transform, model, sun;
  in vec3 position, normal, color;
  in vec2 uv;
  out vec3 worldNormal, tint;
  out vec2 place;
  out vec4 fromSun;
  void main() {
    vec4 moved = vec4(position + 0.3 * position.x * position.x * normal, 1);
    gl_Position = transform * model * moved * vec4(1, -1, 1, 1);
    fromSun = sun * model * moved * vec4(1, -1, 1, 1);
    vec3 x = model[0].xyz, y = model[1].xyz, z = model[2].xyz;
    worldNormal = mat3(cross(y, z), cross(z, x), cross(x, y)) * normal;
    tint = color / 255.0;
    place = uv;
  }`;
const FRAGMENT = `
  uniform sampler2D picture;
  uniform sampler2DShadow map;
  uniform vec4 light;
  in vec3 worldNormal, tint;
  in vec2 place;
  in vec4 fromSun;
  void main() {
    float direct = max(dot(normalize(worldNormal), normalize(light.xyz)), 0.0);
    if (light.w > 0.0) direct *= texture(map, fromSun.xyz / fromSun.w * 0.5 + 0.5);
    gl_FragColor = vec4(texture(picture, place).rgb * tint * (0.25 + 0.75 * direct), 1);
  }`;

const vertex = ({ position, normal }) => ({
  position: position.map((value, k) => value + 0.3 * position[0] * position[0] * normal[k]),
});

const COMPARE_MODE = 0x884c, COMPARE_TO_TEXTURE = 0x884e, DEPTH_COMPONENT32F = 0x8cac;

function sceneOf(dice: Dice) {
  const list = (each, low, high) =>
    Float32Array.from(times(36 * each, () => dice.between(low, high)));
  const data = Uint8Array.from(times(64, (i) => i % 4 === 3 ? 255 : 128 + dice.below(128)));
  const normal = list(3, -0.6, 0.6).map((value, i) => i % 3 === 2 ? 1 : value);
  const light = [dice.between(-4, 4), dice.between(-4, 4), 7];
  const lens = dice.pick([ours.orthographic(-4, 4, -4, 4, 2, 14), ours.perspective(60, 1, 2, 14)]);
  return {
    mesh: {
      positions: list(3, -1, 1),
      attributes: { normal, color: list(3, 100, 255), uv: list(2, 0, 1) },
    },
    image: { width: 4, height: 4, data },
    model: ours.multiply(
      ours.rotation([1, 2, 3], dice.between(0, 40)),
      ours.scaling([1.5, 1, 0.7]),
    ),
    camera: ours.multiply(ours.perspective(50, 1, 1, 12), ours.translation([0, 0, -5])),
    light,
    sun: ours.multiply(lens, ours.lookAt(light, [0, 0, 0])),
  };
}

/** Draws a scene's depth from the sun, and then its colour from the camera, on llvmpipe. */
function drawTheirs(mesa: Mesa, program: number, scene, { factor, units }, shadowed: boolean) {
  const { gl } = mesa, { positions, attributes } = scene.mesh;
  const uniform = (name) => mesa.uniform(program, name);
  const matrix = (name, m) => gl.glUniformMatrix4fv(uniform(name), 1, 0, Float32Array.from(m));
  const pass = (transform) => {
    matrix("transform", transform);
    gl.glClearColor(0, 0, 0, 1);
    gl.glClear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT);
    gl.glDrawArrays(GL.TRIANGLES, 0, 36);
    return mesa.read();
  };
  gl.glUseProgram(program);
  [positions, ...Object.values(attributes)].forEach((values, index) => {
    mesa.buffer(GL.ARRAY_BUFFER, values);
    gl.glEnableVertexAttribArray(index);
    gl.glVertexAttribPointer(index, values.length / 36, GL.FLOAT, 0, 0, 0n);
  });
  matrix("model", scene.model);
  matrix("sun", scene.sun);
  gl.glUniform4f(uniform("light"), ...scene.light, shadowed ? 1 : 0);
  gl.glUniform1i(uniform("map"), 1);
  mesa.texture(0, [scene.image], GL.LINEAR, GL.REPEAT);
  mesa.toggle(GL.DEPTH_TEST, true);

  mesa.toggle(GL.POLYGON_OFFSET_FILL, true);
  gl.glPolygonOffset(factor, units);
  const map = pass(scene.sun);
  mesa.toggle(GL.POLYGON_OFFSET_FILL, false);
  mesa.texture(1, [map], GL.LINEAR, GL.CLAMP_TO_EDGE);
  const depths = [GL.DEPTH_COMPONENT, GL.FLOAT, map.depth];
  gl.glTexImage2D(GL.TEXTURE_2D, 0, DEPTH_COMPONENT32F, SIDE, SIDE, 0, ...depths);
  gl.glTexParameteri(GL.TEXTURE_2D, COMPARE_MODE, COMPARE_TO_TEXTURE);
  return { map, picture: pass(scene.camera) };
}

function drawOurs({ mesh, image, model, camera, light, sun }, polygonOffset, shadowed: boolean) {
  const [map, picture] = times(2, () => new ours.Framebuffer(SIDE, SIDE, { strict: true }));
  const state = (view) => ({ vertex, transform: ours.multiply(view, model), depth: {} });
  ours.drawTriangles(map, mesh, { ...state(sun), polygonOffset });
  const texture = new ours.Texture(image, { filter: "bilinear" });
  const shadow = shadowed ? { map, transform: sun } : undefined;
  const shader = ours.litShader({ light, ambient: 0.25, texture, model, shadow });
  ours.drawTriangles(picture, mesh, { ...state(camera), shader });
  return { map, picture };
}

Deno.test("llvmpipe agrees on lit models and their shadow maps", { ignore: lacksOsmesa }, () => {
  using mesa = new Mesa(SIDE, SIDE);
  const program = mesa.program(VERTEX, FRAGMENT, ["position", "normal", "color", "uv"]);
  const dice = new Dice(15), offset = { factor: 2, units: 4 };
  const differing = (a, b) =>
    a.depth.filter((_, at) =>
      [0, 1, 2].some((c) => Math.abs(a.data[4 * at + c] - b.data[4 * at + c]) > 2)
    ).length;
  const count = { covered: 0, shaded: 0, plain: 0, shadowed: 0, mapped: 0, map: 0 };
  for (let n = 0; n < 20; n++) {
    const scene = sceneOf(dice);
    const [plain, shadowed] = [false, true].map((shadow) => ({
      here: drawOurs(scene, offset, shadow),
      there: drawTheirs(mesa, program, scene, offset, shadow),
    }));
    count.covered += plain.here.picture.depth.filter((z) => z < 1).length;
    count.shaded += differing(plain.there.picture, shadowed.there.picture);
    count.plain += differing(plain.here.picture, plain.there.picture);
    count.shadowed += differing(shadowed.here.picture, shadowed.there.picture);
    plain.there.map.depth.forEach((z, at) => {
      const middle = [at % SIDE, Math.floor(at / SIDE)].map((pixel) => (pixel + 0.5) / SIDE);
      if (z < 1) count.mapped++;
      if (Math.abs(ours.sampleDepth(plain.here.map, ...middle) - z) > 1e-3) count.map++;
    });
  }
  const { covered, shaded, plain, shadowed, mapped, map } = count, all = JSON.stringify(count);
  assert.ok(covered > 20_000 && shaded > covered / 10 && mapped > 5000, all);
  assert.ok(plain < covered / 1000 && shadowed < covered / 1000 && map < mapped / 1000, all);
});
