import assert from "node:assert/strict";
import { DepthPass } from "../../../src/raster/visibility/depth_pass.ts";
import { DepthTarget } from "../../../src/raster/visibility/depth_target.ts";
import { Dice, HOSTILE, tiling, times } from "../gl/cases.ts";
import { clipPolygon, onGrid, weightsAt } from "../gl/oracle.ts";

const WIDTH = 45, HEIGHT = 26, NEAR = 0.25;

function open(left = 0, right = WIDTH, top = 0, bottom = HEIGHT) {
  const target = new DepthTarget(), pass = new DepthPass(target);
  target.reset(left, right, top, bottom);
  pass.near = NEAR;
  return pass;
}

/** Each corner is x·w, y·w, w and the distance from the caller's plane. */
function load(pass: DepthPass, triangle: number[][]) {
  triangle.forEach(([x, y, w, keep], slot) => pass.vertex(slot, x, y, w, keep));
}

function drawAll(pass: DepthPass, triangles: number[][][], outline = false) {
  triangles.forEach((triangle, index) => {
    load(pass, triangle);
    pass.tag = index + 1;
    if (outline) pass.outline(0, 1, 2, 1 + index % 3);
    else pass.triangle(0, 1, 2);
  });
  return pass.target;
}

/** The pixels of a window, as [depth, tag], row after row. */
function pixels(target: DepthTarget, { left, right, top, bottom } = target) {
  return times((right - left) * (bottom - top), (i) => {
    const x = left + i % (right - left), y = top + Math.floor(i / (right - left));
    const at = y * target.pitch + x - target.left;
    return [target.depth[at], target.stencil[at]];
  });
}

function randomTriangle(dice: Dice) {
  const centre = [dice.between(-2, 2), dice.between(-2, 2), dice.between(0.5, 5)];
  const size = dice.pick([0.1, 1, 4]), cut = dice.below(3) === 0;
  return times(3, () => {
    const [x, y, w] = centre.map((value) => value + dice.between(-size, size));
    return [(x + w) * WIDTH / 2, (y + w) * HEIGHT / 2, w, cut ? dice.between(-1, 1) : 1];
  });
}

Deno.test("depth pass: a mesh of random triangles writes each pixel exactly once", () => {
  for (let seed = 0; seed < 60; seed++) {
    const dice = new Dice(seed), pass = open(), counts = new Uint8Array(WIDTH * HEIGHT);
    for (const triangle of tiling(dice, WIDTH, HEIGHT, 50)) {
      pass.target.reset(0, WIDTH, 0, HEIGHT);
      const corners = triangle.map(([x, y]) => {
        const w = dice.pick([0.5, 1, 64]);
        return [x * w, y * w, w, 1];
      });
      const { stencil, pitch } = drawAll(pass, [corners]);
      for (let i = 0; i < counts.length; i++) {
        counts[i] += stencil[Math.floor(i / WIDTH) * pitch + i % WIDTH];
      }
    }
    assert.ok(counts.every((count) => count === 1), `seed ${seed}`);
  }
});

Deno.test("depth pass: equals the plain rasteriser, with clipping and culling", () => {
  let covered = 0;
  for (let seed = 0; seed < 150; seed++) {
    const dice = new Dice(seed), pass = open(), triangles = times(8, () => randomTriangle(dice));
    pass.facing = dice.pick([-1, 0, 1]);
    const expected = times(WIDTH * HEIGHT, () => [0, 0]);
    triangles.forEach((triangle, index) => {
      const polygon = clipPolygon(clipPolygon(triangle, (v) => v[3]), (v) => v[2] - NEAR);
      for (let i = 2; i < polygon.length; i++) {
        const piece = [polygon[0], polygon[i - 1], polygon[i]];
        const [a, b, c] = piece.map(([x, y, w]) => [onGrid(x / w), onGrid(y / w)]);
        const clockwise = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        if (clockwise * pass.facing < 0) continue;
        expected.forEach(([nearest], at) => {
          const weights = weightsAt([a, b, c], at % WIDTH, Math.floor(at / WIDTH));
          const depth = weights?.reduce((sum, weight, n) => sum + weight / piece[n][2], 0) ?? 0;
          if (depth > nearest) expected[at] = [depth, index + 1];
        });
      }
    });
    pixels(drawAll(pass, triangles)).forEach(([depth, tag], at) => {
      assert.equal(tag, expected[at][1], `seed ${seed}, pixel ${at}`);
      assert.ok(Math.abs(depth - expected[at][0]) <= depth * 2e-7, `seed ${seed}, pixel ${at}`);
      if (tag > 0) covered++;
    });
  }
  assert.ok(covered > 10_000, `only ${covered} pixels were compared`);
});

Deno.test("depth pass: any window has the bytes of the whole, filled or outlined", () => {
  for (let seed = 0; seed < 200; seed++) {
    const dice = new Dice(seed), triangles = times(12, () => randomTriangle(dice));
    const left = dice.below(WIDTH), top = dice.below(HEIGHT), outline = seed % 2 === 0;
    const right = left + 1 + dice.below(WIDTH - left), bottom = top + 1 + dice.below(HEIGHT - top);
    const whole = drawAll(open(), triangles, outline);
    const part = drawAll(open(left, right, top, bottom), triangles, outline);
    assert.deepEqual(pixels(part), pixels(whole, part), `seed ${seed}`);
  }
});

Deno.test("depth pass: skipping what it calls hidden changes nothing", () => {
  let skipped = 0;
  for (let seed = 0; seed < 100; seed++) {
    const dice = new Dice(seed), left = dice.below(20);
    const triangles = times(80, () => randomTriangle(dice)), culled = open(left);
    triangles.forEach((triangle, index) => {
      load(culled, triangle);
      culled.tag = index + 1;
      if (culled.hidden(3)) skipped++;
      else culled.triangle(0, 1, 2);
    });
    assert.deepEqual(pixels(culled.target), pixels(drawAll(open(left), triangles)), `seed ${seed}`);
  }
  assert.ok(skipped > 1000, `only ${skipped} triangles were hidden`);
});

Deno.test("depth pass: huge, degenerate and NaN vertices finish, and stay inside the window", () => {
  let drawn = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const dice = new Dice(seed), odds = dice.pick([2, 6, 12]), pass = open(10, 31, 4, 20);
    const pool = times(5, () => randomTriangle(dice)[0])
      .map((vertex) => vertex.map((value) => dice.below(odds) ? value : dice.pick(HOSTILE)));
    const triangles = times(4, () => times(3, () => dice.pick(pool)));
    drawAll(pass, triangles);
    const { depth, stencil, pitch } = drawAll(pass, triangles, true);
    stencil.forEach((tag, at) => {
      if (tag === 0 && depth[at] === 0) return;
      drawn++;
      assert.ok(at % pitch < 21 && at >= 4 * pitch && at < 20 * pitch, `seed ${seed}`);
      assert.ok(depth[at] > 0 && depth[at] <= 1.01 / NEAR, `seed ${seed}: depth ${depth[at]}`);
    });
  }
  assert.ok(drawn > 10_000, `only ${drawn} pixels were drawn`);
});
