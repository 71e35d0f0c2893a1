import assert from "node:assert/strict";
import { orthographic, perspective } from "../../../src/math/matrix.ts";
import { drawLines, drawTriangles } from "../../../src/raster/gl/draw.ts";
import { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import { flatShader, type Run } from "../../../src/raster/gl/run.ts";
import { assertDepth, assertPixel } from "../../../src/testing/pixels.ts";
import { Dice, times } from "./cases.ts";

const COVER = { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] };
const IN_PIXELS = { transform: orthographic(0, 8, 8, 0), stencil: { pass: "increment" } } as const;

function rows(draw: typeof drawLines, positions: number[]) {
  const target = new Framebuffer(8, 8);
  draw(target, { positions, positionSize: 2 }, IN_PIXELS);
  return times(8, (y) => target.stencil.subarray(y * 8, y * 8 + 8).join(""))
    .filter((row) => row !== "00000000");
}

Deno.test("centres on top and left edges are in, on bottom and right edges out", () => {
  assert.deepEqual(rows(drawTriangles, [0.5, 0.5, 3.5, 0.5, 0.5, 3.5]), [
    "11100000",
    "11000000",
    "10000000",
  ]);
  assert.deepEqual(rows(drawTriangles, [3.5, 3.5, 3.5, 0.5, 0.5, 3.5]), ["00100000", "01100000"]);
});

Deno.test("the smallest triangle around a centre is drawn", () => {
  const e = 1 / 256;
  assert.deepEqual(rows(drawTriangles, [2.5 - e, 0.5 - e, 2.5 + e, 0.5 - e, 2.5, 0.5 + e]), [
    "00100000",
  ]);
});

Deno.test("a loop of lines draws each joint once, in either direction", () => {
  const corners = [[1.5, 1.5], [5.5, 1.5], [5.5, 4.5], [1.5, 4.5]];
  for (const loop of [corners, corners.toReversed()]) {
    const pairs = loop.flatMap((corner, i) => [...corner, ...loop[(i + 1) % 4]]);
    assert.deepEqual(rows(drawLines, pairs), ["01111100", "01000100", "01000100", "01111100"]);
  }
});

Deno.test("a line from far outside is clipped and keeps its course", () => {
  assert.deepEqual(
    rows(drawLines, [-1e9, -1e9, 1e9, 1e9]),
    times(8, (y) => "1".padStart(y + 1, "0").padEnd(8, "0")),
  );
});

// With a 90° view and 8 rows, row y looks down by (y + 0.5 − 4) / 4, and meets a floor 1 below the
// eye at the distance 4 / (y − 3.5).
const FLOOR = { positions: [-900, -1, 10, 900, -1, 10, 0, -1, -900], attributes: [-10, -10, 900] };
const LENS = perspective(90, 1, 0.5, 1000);

Deno.test("attributes, their slopes and distance are perspective-correct through the near plane", () => {
  const seen: number[] = [];
  drawTriangles(new Framebuffer(8, 8), FLOOR, {
    transform: LENS,
    shader(run) {
      const down = run.y - 3.5,
        near = (a: number, b: number) => Math.abs(a - b) < Math.abs(b) / 100;
      seen.push(run.y);
      assert.ok(near(run.attribute(0, 0), 4 / down) && near(run.distance(0), 4 / down));
      assert.ok(near(run.slopeY(0, 0), -4 / down / down) && Math.abs(run.slopeX(0, 0)) < 1e-6);
    },
  });
  assert.deepEqual(new Set(seen), new Set([4, 5, 6, 7]));
});

Deno.test("a line's attributes and depth are perspective-correct", () => {
  const target = new Framebuffer(8, 8), seen = new Map<number, number>();
  drawLines(target, { positions: [0.01, -1, 3, 0.01, -1, -900], attributes: [-3, 900] }, {
    transform: LENS,
    depth: { mode: "1/w", test: "always" },
    shader: (run) => void seen.set(run.y, run.attribute(0, 0)),
  });
  for (const y of [5, 6, 7]) {
    assert.ok(Math.abs(seen.get(y)! - 4 / (y - 3.5)) < 0.01);
    assertDepth(target, 4, y, (y - 3.5) / 4, { tolerance: 1e-3 });
  }
});

Deno.test("1/w tells apart a metre at 10 km, past the far plane, where z/w can't", () => {
  const wall = (z: number) => ({ positions: [-z, -z, -z, 3 * z, -z, -z, -z, 3 * z, -z] });
  const draw = (mode: "z/w" | "1/w", far: number) => {
    const target = new Framebuffer(2, 2), transform = perspective(90, 1, 0.1, far);
    target.clear({ depth: mode === "1/w" ? 0 : 1 });
    drawTriangles(target, wall(10001), {
      transform,
      depth: { mode },
      shader: flatShader([1, 0, 0]),
    });
    drawTriangles(target, wall(10000), {
      transform,
      depth: { mode },
      shader: flatShader([2, 0, 0]),
    });
    return target;
  };
  assertPixel(draw("1/w", 100), 0, 0, [2, 0, 0]);
  assertDepth(draw("1/w", 100), 0, 0, 1e-4);
  assertPixel(draw("z/w", Infinity), 0, 0, [1, 0, 0]);
  assertPixel(draw("z/w", 100), 0, 0, [0, 0, 0]);
});

Deno.test("a shader gets whole runs of the visible pixels, and no others", () => {
  const target = new Framebuffer(8, 1), runs: number[][] = [];
  target.depth.set([1, 1, 1, 0, 0, 1, 0, 1]);
  const mesh = { ...COVER, indices: [0, 0, 0, 0, 2, 1] };
  const shader = ({ x, length, primitive, front }: Run) =>
    runs.push([x, length, primitive, +front]);
  assert.deepEqual(drawTriangles(target, mesh, { depth: {}, shader }), { covered: 8, drawn: 5 });
  assert.deepEqual(runs, [[0, 3, 1, 0], [5, 1, 1, 0], [7, 1, 1, 0]]);
  assertPixel(target, 0, 0, [255, 255, 255, 255]);
});

Deno.test("a shader may itself draw", () => {
  const outer = new Framebuffer(4, 4), inner = new Framebuffer(9, 9);
  drawTriangles(outer, { ...COVER, attributes: [7, 7, 7] }, {
    shader(run) {
      drawTriangles(inner, { ...COVER, attributes: [1, 1, 1] }, { shader: flatShader([9, 9, 9]) });
      for (let i = 0; i < run.length; i++) run.set(i, run.attribute(i, 0), 0, 0);
    },
  });
  assertPixel(outer, 3, 3, [7, 0, 0]);
  assertPixel(inner, 8, 8, [9, 9, 9]);
});

Deno.test("the named blends lay over and add", () => {
  const result = (blend: "alpha" | "add") => {
    const target = new Framebuffer(1, 1);
    target.clear({ color: [100, 200, 250, 255] });
    drawTriangles(target, COVER, { blend, shader: flatShader([200, 100, 50, 51]) });
    return [...target.data];
  };
  assert.deepEqual(result("alpha"), [120, 180, 210, 255]);
  assert.deepEqual(result("add"), [140, 220, 255, 255]);
});

Deno.test("drawing a mesh again passes the test for equal depth everywhere", () => {
  const dice = new Dice(5), target = new Framebuffer(30, 30);
  const mesh = { positions: times(90, () => dice.between(-3, 3)) };
  drawTriangles(target, mesh, { transform: LENS, depth: {} });
  drawTriangles(target, mesh, {
    transform: LENS,
    depth: { test: "equal" },
    stencil: { pass: "replace", reference: 1 },
    shader: flatShader([0, 0, 0]),
  });
  assert.ok(target.stencil.includes(1));
  assert.ok(target.depth.every((z, at) => z < 1 === (target.stencil[at] === 1)));
});

Deno.test("clear fills only what it is given, and with nothing given, everything", () => {
  const target = new Framebuffer(1, 1),
    contents = () => [...target.data, ...target.depth, ...target.stencil];
  target.clear({ color: [300, -5, 1.6, 4] });
  target.clear({ depth: 0, stencil: 9 });
  assert.deepEqual(contents(), [255, 0, 2, 4, 0, 9]);
  target.clear();
  assert.deepEqual(contents(), [0, 0, 0, 255, 1, 0]);
});

Deno.test("mistakes are refused by quoting them, before anything is drawn", () => {
  const target = new Framebuffer(2, 2);
  const refuses = (mesh: object, state: object, message: RegExp) =>
    assert.throws(
      () => drawTriangles(target, { ...COVER, ...mesh }, { shader: () => {}, ...state }),
      { name: "RangeError", message },
    );
  refuses({ positions: [1, 2, 3, 4] }, {}, /4 positions/);
  refuses({ positions: [1, 2, 3] }, {}, /multiple of 3 vertices, not 1/);
  refuses({ positionSize: 9 }, {}, /not 9/);
  refuses({ attributes: [1, 2] }, {}, /2 attributes/);
  refuses({ indices: [0, 1] }, {}, /multiple of 3 indices/);
  for (const bad of [3, -1, 0.5, NaN]) refuses({ indices: [0, 1, 2, 0, 1, bad] }, {}, /^Index/);
  refuses({}, { transform: [1, 2] }, /16 numbers/);
  refuses({}, { depth: { test: "lequal" } }, /"lequal".*lessEqual/);
  refuses({}, { depth: { mode: "w" } }, /"w"/);
  refuses({}, { stencil: { reference: 256 } }, /256/);
  refuses({}, { stencil: { pass: "toString" } }, /"toString"/);
  refuses({}, { blend: "over" }, /"over"/);
  refuses({}, { blend: { source: "one" } }, /blend factor undefined/);
  refuses({}, { cull: true }, /cull true/);
  refuses({}, { scissor: { x: 0.5, y: 0, width: 1, height: 1 } }, /0\.5/);
  refuses({}, { shader: (run: Run) => run.attribute(0, 0) }, /attribute 0, but a vertex has 0/);
  assert.deepEqual(target, new Framebuffer(2, 2));
  for (const side of [0, -1, 1.5, NaN, 16385]) {
    assert.throws(() => new Framebuffer(side, 1), RangeError);
  }
  assert.deepEqual(drawTriangles(target, { positions: [] }, {}), { covered: 0, drawn: 0 });
});
