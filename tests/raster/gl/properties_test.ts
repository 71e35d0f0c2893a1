import assert from "node:assert/strict";
import { orthographic } from "../../../src/math/matrix.ts";
import { drawLines, drawTriangles } from "../../../src/raster/gl/draw.ts";
import { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import type { Shader } from "../../../src/raster/gl/run.ts";
import { Texture } from "../../../src/raster/gl/texture.ts";
import { assertImage } from "../../../src/testing/images.ts";
import {
  COMPARISONS,
  Dice,
  drawFast,
  EQUATIONS,
  FACTORS,
  HOSTILE,
  meshOf,
  namesOf,
  OPERATIONS,
  tiling,
  times,
} from "./cases.ts";
import { drawPlainly, type PlainState, type Vertex } from "./oracle.ts";

const COUNT = { stencil: { pass: "increment" } } as const;

Deno.test("a mesh of random triangles writes each pixel exactly once", () => {
  for (let seed = 0; seed < 150; seed++) {
    const dice = new Dice(seed), width = 1 + dice.below(50), height = 1 + dice.below(40);
    const target = new Framebuffer(width, height);
    const mesh = { positions: tiling(dice, width, height, 80).flat(2), positionSize: 2 } as const;
    const transform = orthographic(0, width, height, 0);
    const counts = drawTriangles(target, mesh, { ...COUNT, transform });
    assert.deepEqual(counts, { covered: width * height, drawn: width * height }, `seed ${seed}`);
    assert.ok(target.stencil.every((count) => count === 1), `seed ${seed}`);
  }
});

Deno.test("a closed box around the eye, cut by the near plane, writes each pixel once", () => {
  for (let seed = 0; seed < 200; seed++) {
    const dice = new Dice(seed), target = new Framebuffer(37, 29), size = dice.pick([1, 1e3, 1e6]);
    const corners = times(8, (i) => {
      const [x, y, w] = [1, 2, 4].map((bit) => (i & bit ? size : -size) * dice.between(0.7, 1.3));
      return [x, y, w - 0.02, w];
    });
    const faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [
      1,
      5,
      7,
      3,
    ]];
    const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
    drawTriangles(target, { positions: corners.flat(), positionSize: 4, indices }, COUNT);
    assert.ok(target.stencil.every((count) => count === 1), `seed ${seed}`);
  }
});

/** Some are behind the eye, some beyond the far plane, some smaller than a pixel. */
function randomTriangle(dice: Dice): Vertex[] {
  const centre = [dice.between(-2, 2), dice.between(-2, 2), dice.between(0.5, 5)];
  const size = dice.pick([0.1, 1, 4, 4]);
  return times(3, () => {
    const [x, y, w] = centre.map((value) => value + dice.between(-size, size));
    return [x, y, 1.2 * w - 1.1, w, ...times(4, () => dice.between(-20, 275))];
  });
}

function randomState(dice: Dice): PlainState {
  const maybe = <T>(value: T) => dice.below(3) ? value : undefined;
  const rule = () => ({
    source: dice.pick(namesOf(FACTORS)),
    destination: dice.pick(namesOf(FACTORS)),
    equation: maybe(dice.pick(namesOf(EQUATIONS))),
  });
  const operation = () => maybe(dice.pick(namesOf(OPERATIONS)));
  const cutoff = dice.pick([-Infinity, 128]);
  return {
    depth: maybe({
      test: maybe(dice.pick(namesOf(COMPARISONS))),
      write: maybe(dice.below(2) === 0),
      mode: maybe(dice.pick(["z/w", "1/w"] as const)),
    }),
    stencil: maybe({
      test: maybe(dice.pick(namesOf(COMPARISONS))),
      reference: maybe(dice.below(256)),
      readMask: maybe(dice.below(256)),
      writeMask: maybe(dice.below(256)),
      fail: operation(),
      depthFail: operation(),
      pass: operation(),
    }),
    blend: maybe({ ...rule(), alpha: maybe(rule()), constant: maybe(dice.color()) }),
    cull: maybe(dice.pick(["none", "back", "front"] as const)),
    scissor: dice.below(4) ? undefined : {
      x: dice.below(20) - 5,
      y: dice.below(20) - 5,
      width: dice.below(40),
      height: dice.below(40),
    },
    shade: dice.below(6)
      ? (color, front) => color[0] < cutoff ? null : front ? color : color.toReversed()
      : undefined,
  };
}

function noisyTarget(seed: number, width: number, height: number) {
  const dice = new Dice(seed), target = new Framebuffer(width, height);
  target.data.set(times(width * height * 4, () => dice.below(256)));
  target.depth.set(times(width * height, dice.unit));
  target.stencil.set(times(width * height, () => dice.pick([0, 255, dice.below(256)])));
  return target;
}

Deno.test("the fast rasteriser equals the plain one, in any state", () => {
  let drawn = 0;
  for (let seed = 0; seed < 400; seed++) {
    const dice = new Dice(seed), width = 1 + dice.below(32), height = 1 + dice.below(24);
    const [fast, plain] = times(2, () => noisyTarget(seed, width, height));
    const triangles = times(16, () => randomTriangle(dice)), state = randomState(dice);
    drawn += drawFast(fast, triangles, state).drawn;
    drawPlainly(plain, triangles, state);
    assert.deepEqual(fast.stencil, plain.stencil, `seed ${seed}`);
    assert.deepEqual(fast.depth, plain.depth, `seed ${seed}`);
    assertImage(fast, plain);
  }
  assert.ok(drawn > 10_000, `only ${drawn} pixels were compared`);
});

Deno.test("both own the same pixels where edges pass through centres", () => {
  for (let seed = 0; seed < 300; seed++) {
    const dice = new Dice(seed), [fast, plain] = times(2, () => new Framebuffer(16, 16));
    const corner = () => [dice.coordinate(-2, 18) / 8 - 1, dice.coordinate(-2, 18) / 8 - 1, 0, 1];
    const triangles = times(5, () => times(3, corner));
    drawFast(fast, triangles, COUNT);
    drawPlainly(plain, triangles, COUNT);
    assert.deepEqual(fast.stencil, plain.stencil, `seed ${seed}`);
  }
});

Deno.test("clipped triangles of any size show what a ray through the pixel hits", () => {
  const det = ([a, b, c]: number[][]) =>
    a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
    a[2] * (b[0] * c[1] - b[1] * c[0]);
  let hits = 0;
  for (let seed = 0; seed < 200; seed++) {
    const dice = new Dice(seed), size = dice.pick([3, 1e3, 1e7]), near = 0.01;
    const points = times(3, () => times(3, () => dice.between(-size, size)));
    /** The distance along the view axis to the triangle, or 0. */
    const cast = (x: number, y: number) => {
      const ray = [x / 12 - 1, 1 - y / 12, 1];
      const shares = points.map((_, i) => det(points.with(i, ray)) / det(points));
      const w = 1 / (shares[0] + shares[1] + shares[2]);
      return shares.every((share) => share > 0) && w > near ? w : 0;
    };
    const target = new Framebuffer(24, 24);
    target.clear({ depth: 0 });
    const triangle = points.map(([x, y, w]) => [x, y, w - 2 * near, w]);
    drawFast(target, [triangle], { depth: { mode: "1/w" } });
    target.depth.forEach((depth, at) => {
      const x = at % 24 + 0.5, y = Math.floor(at / 24) + 0.5;
      const around = [[-1, -1], [1, -1], [-1, 1], [1, 1]]
        .map(([dx, dy]) => cast(x + dx / 100, y + dy / 100));
      if (around.every((w) => w === 0)) assert.equal(depth, 0, `seed ${seed}`);
      if (around.includes(0)) return;
      hits++;
      const least = Math.min(...around) * (1 - 1e-5), most = Math.max(...around) * (1 + 1e-5);
      assert.ok(1 / depth >= least && 1 / depth <= most, `seed ${seed} at ${x}, ${y}`);
    });
  }
  assert.ok(hits > 3000, `only ${hits} rays hit`);
});

Deno.test("a picture drawn in scissored tiles has the bytes of one drawn whole", () => {
  for (let seed = 0; seed < 60; seed++) {
    const dice = new Dice(seed), [whole, tiled] = times(2, () => noisyTarget(seed, 40, 30));
    const texture = new Texture(noisyTarget(seed, 9, 7));
    const state = {
      ...randomState(dice),
      shade: undefined,
      shader: ((run) => texture.paint(run, 1)) satisfies Shader,
    };
    const mesh = meshOf(times(10, () => randomTriangle(dice)));
    const width = 1 + dice.below(20), height = 5 + dice.below(20);
    for (const draw of [drawTriangles, drawLines]) {
      draw(whole, mesh, { ...state, scissor: undefined });
      for (let y = 0; y < 30; y += height) {
        for (let x = 0; x < 40; x += width) {
          draw(tiled, mesh, { ...state, scissor: { x, y, width, height } });
        }
      }
    }
    assert.deepEqual(tiled, whole, `seed ${seed}`);
  }
});

Deno.test("huge, degenerate and NaN vertices finish, and stay inside the scissor", () => {
  const scissor = { x: 3, y: 2, width: 9, height: 7 };
  const inside = (x: number, y: number) => x >= 3 && x < 12 && y >= 2 && y < 9;
  const texture = new Texture(noisyTarget(1, 5, 3));
  const shader: Shader = (run) => {
    assert.ok(run.length > 0 && inside(run.x, run.y) && inside(run.x + run.length - 1, run.y));
    texture.paint(run);
  };
  let drawn = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const dice = new Dice(seed), target = new Framebuffer(16, 12), odds = dice.pick([2, 6, 12]);
    const pool = times(5, () => randomTriangle(dice)[0])
      .map((vertex) => vertex.map((value) => dice.below(odds) ? value : dice.pick(HOSTILE)));
    const mesh = meshOf([times(12, () => dice.pick(pool))]);
    const depth = { test: "always", mode: dice.pick(["z/w", "1/w"] as const) } as const;
    for (const draw of [drawTriangles, drawLines]) {
      drawn += draw(target, mesh, { ...COUNT, depth, scissor, shader }).drawn;
    }
    target.stencil.forEach((count, at) => {
      assert.ok(count === 0 || inside(at % 16, at >> 4), `seed ${seed}`);
    });
    assert.ok(target.depth.every(Number.isFinite), `seed ${seed}`);
  }
  assert.ok(drawn > 10_000, `only ${drawn} pixels were drawn`);
});

Deno.test("a position that isn't finite drops its triangle and no other", () => {
  const cover = [[-1, -1, 0, 1], [3, -1, 0, 1], [-1, 3, 0, 1]];
  for (const bad of [NaN, Infinity, -Infinity]) {
    for (let k = 0; k < 12; k++) {
      const spoilt = cover.with(k >> 2, cover[k >> 2].with(k & 3, bad));
      assert.equal(drawFast(new Framebuffer(4, 4), [spoilt, cover], {}).covered, 16);
    }
  }
});
