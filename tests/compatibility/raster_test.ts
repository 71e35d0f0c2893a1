// The same draw calls give the same bytes, and reference images still match.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { expected, fixture, load, RECORDING } from "./release.ts";

const gl = await load("mod.ts");
const { assertSnapshot } = await load("testing.ts");

const WIDTH = 37, HEIGHT = 23;
const words = (text) => text.trim().split(/\s+/);
const COMPARISONS = words("never less equal lessEqual greater notEqual greaterEqual always");
const OPERATIONS = words(
  "keep zero replace increment decrement invert incrementWrap decrementWrap",
);
const EQUATIONS = words("add subtract reverseSubtract min max");
const FACTORS = words(`
  zero one sourceColor oneMinusSourceColor sourceAlpha oneMinusSourceAlpha destinationColor
  oneMinusDestinationColor destinationAlpha oneMinusDestinationAlpha constantColor
  oneMinusConstantColor constantAlpha oneMinusConstantAlpha sourceAlphaSaturate`);

/** The test's own generator, so that no change to the source can alter the calls. */
function dice() {
  let seed = 1;
  const between = (low, high) =>
    low + (high - low) * (seed = seed * 48271 % 0x7fffffff) / 0x7fffffff;
  const list = (length, low, high) => Array.from({ length }, () => between(low, high));
  return {
    list,
    bytes: (length) => list(length, 0, 256).map(Math.floor),
    pick: (choices) => choices[Math.floor(between(0, choices.length))],
    mesh: (reach = 1.3) => ({ positions: list(18, -reach, reach), attributes: list(24, 0, 255) }),
  };
}

function smooth(run) {
  for (let i = 0; i < run.length; i++) run.set(i, ...[0, 1, 2, 3].map((k) => run.attribute(i, k)));
}

function probe(run) {
  for (let i = 0; i < run.length; i++) {
    const own = run.primitive * 40 + (run.front ? 100 : 0) + run.distance(i) * 9;
    run.set(i, 128 + 9 * run.slopeX(i, 0), 128 + 9 * run.slopeY(i, 1), own);
    if ((run.x + i + run.y) % 7 === 0) run.discard(i);
    if (run.attribute(i, 2) > 200) run.colors[4 * i + 3] = 77;
  }
}

const camera = (far = 20) =>
  gl.multiply(gl.perspective(70, WIDTH / HEIGHT, 0.5, far), gl.lookAt([1, 2, 3], [0, 0, 0]));

/** Each yields a mesh and a state for every call. */
const CALLS = {
  *"flat and smooth colours, with culling and a scissor"({ mesh, bytes }) {
    for (const cull of [undefined, "none", "back", "front"]) {
      yield [mesh(), { cull, shader: gl.flatShader(bytes(3)) }];
      yield [mesh(), { cull, shader: smooth, scissor: { x: 3, y: 5, width: 20, height: 11 } }];
    }
  },
  *"edges through pixels' centres, with indices"({ list, bytes }) {
    const transform = gl.orthographic(0, WIDTH, HEIGHT, 0), indices = [0, 1, 2, 0, 2, 3];
    for (let n = 0; n < 20; n++) {
      const positions = list(8, 0, 60).map((value) => Math.floor(value) / 2);
      const state = { transform, blend: "add", shader: gl.flatShader(bytes(4)) };
      yield [{ positions, positionSize: 2, indices }, state];
    }
  },
  *"matrices, clipping and what a shader can read"({ mesh, list }) {
    for (let n = 0; n < 12; n++) {
      const transform = gl.multiply(
        camera(6),
        gl.translation(list(3, -1, 1)),
        gl.rotation(list(3, -1, 1), 47 * n),
        gl.scaling(list(3, 0.5, 2)),
      );
      yield [mesh(3), { transform, shader: n % 2 ? probe : smooth, depth: {} }];
      yield [{ ...mesh(), positions: list(24, -1, 2), positionSize: 4 }, { shader: probe }];
    }
  },
  *"depth tests"({ mesh }) {
    for (const mode of [undefined, "z/w", "1/w"]) {
      for (const test of [undefined, ...COMPARISONS]) {
        const shape = mesh(3);
        for (const write of [false, undefined, true]) {
          yield [shape, { transform: camera(), shader: smooth, depth: { mode, test, write } }];
        }
      }
    }
  },
  *"stencil tests"({ mesh, bytes, pick }) {
    for (const test of COMPARISONS) {
      for (const pass of OPERATIONS) {
        const [reference, readMask, writeMask] = bytes(3);
        const stencil = { test, pass, fail: pick(OPERATIONS), depthFail: pick(OPERATIONS) };
        yield [mesh(), { stencil: { ...stencil, reference, readMask, writeMask }, depth: {} }];
        yield [mesh(), { stencil, shader: probe }];
      }
    }
  },
  *blending({ mesh, bytes, pick }) {
    for (const blend of ["alpha", "add"]) yield [mesh(), { blend, shader: smooth }];
    for (const equation of [undefined, ...EQUATIONS]) {
      for (const factor of FACTORS) {
        const rule = { source: factor, destination: pick(FACTORS), equation };
        const other = { source: pick(FACTORS), destination: factor, equation };
        yield [mesh(), { blend: rule, shader: smooth }];
        yield [mesh(), { blend: { ...other, alpha: rule, constant: bytes(4) }, shader: smooth }];
      }
    }
  },
  *textures({ list, bytes }) {
    const image = { width: 12, height: 7, data: Uint8Array.from(bytes(12 * 7 * 4)) };
    for (const filter of [undefined, "nearest", "bilinear", "trilinear"]) {
      for (const wrap of [undefined, "repeat", "clamp", "mirror"]) {
        const texture = new gl.Texture(image, { filter, wrap });
        const shape = { positions: list(18, -3, 3), attributes: list(18, -2, 3) };
        const sampled = gl.flatShader(texture.sample(...list(3, 0, 2)));
        for (const shader of [gl.textureShader(texture), (run) => texture.paint(run, 1), sampled]) {
          yield [shape, { transform: camera(), shader }];
        }
      }
    }
  },
};

for (const [name, calls] of Object.entries(CALLS)) {
  Deno.test(`triangles and lines have the released bytes: ${name}`, () => {
    for (const draw of ["drawTriangles", "drawLines"]) {
      const target = new gl.Framebuffer(WIDTH, HEIGHT), hash = createHash("sha256");
      target.clear({ color: [20, 90, 160, 200], depth: 0.9, stencil: 254 });
      let drawn = 0;
      for (const [mesh, state] of calls(dice())) {
        const counts = gl[draw](target, mesh, state);
        drawn += counts.drawn;
        hash.update(`${counts.covered} ${counts.drawn}`);
        hash.update(target.data).update(target.depth).update(target.stencil);
      }
      const actual = `${drawn} pixels, ${hash.digest("hex").slice(0, 32)}`;
      assert.equal(actual, expected("raster", `${draw}: ${name}`, actual), draw);
    }
  });
}

Deno.test("reference images that the release wrote still match", async () => {
  for (const [name, blend] of [["opaque.png", "add"], ["translucent.png", undefined]]) {
    const target = new gl.Framebuffer(WIDTH, HEIGHT), reference = fixture("files", name);
    if (!blend) target.clear({ color: [9, 8, 7, 0] });
    gl.drawTriangles(target, dice().mesh(), { shader: smooth, blend });
    await assertSnapshot(target, reference, { update: RECORDING });
    assert.deepEqual([...(await gl.loadImage(reference)).data], [...target.data]);
  }
});
