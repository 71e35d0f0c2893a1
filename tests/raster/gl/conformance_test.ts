// The same seeded cases here and on llvmpipe. docs/conformance.md explains each allowance.
import assert from "node:assert/strict";
import type { Image } from "../../../src/core/grid.ts";
import { assertImage } from "../../../src/testing/images.ts";
import { lacksOsmesa } from "../../support/osmesa.ts";
import { COMPARISONS, Dice, EQUATIONS, FACTORS, namesOf, OPERATIONS, times } from "./cases.ts";
import type { Vertex } from "./oracle.ts";
import { HEIGHT, Twin, WIDTH } from "./twin.ts";

const COUNT = { stencil: { pass: "incrementWrap" } } as const;

function conforms(name: string, test: (twin: Twin, dice: Dice) => void) {
  Deno.test(`llvmpipe agrees on ${name}`, { ignore: lacksOsmesa }, () => {
    using twin = new Twin();
    twin.clear();
    test(twin, new Dice(name.length));
  });
}

function assertSame(twin: Twin, what: unknown, tolerance = 2) {
  const { ours } = twin, theirs = twin.theirs(), label = JSON.stringify(what);
  const differing = ours.stencil.findIndex((value, at) => value !== theirs.stencil[at]);
  assert.equal(differing, -1, `${label}: the stencil differs at pixel ${differing}`);
  assert.ok(ours.depth.every((z, at) => Math.abs(z - theirs.depth[at]) < 1e-4), `${label}: depth`);
  assert.doesNotThrow(() => assertImage(ours, theirs, { tolerance }), label);
}

function vertexAt(x: number, y: number, z: number, w: number, values: number[]): Vertex {
  return [(2 * x / WIDTH - 1) * w, (1 - 2 * y / HEIGHT) * w, z * w, w, ...values];
}

/** Unclipped, on the 1/256 grid, in perspective. */
function triangle(dice: Dice, z = () => dice.between(-0.9, 0.9), values = () => dice.color()) {
  return times(3, () =>
    vertexAt(
      dice.coordinate(0, WIDTH),
      dice.coordinate(0, HEIGHT),
      z(),
      dice.pick([1, 2, 4]),
      values(),
    ));
}

/** At one of a few depths, so that ties are exact in 24 bits and in floats alike. */
function levelTriangle(dice: Dice) {
  const z = dice.pick([-0.5, 0, 0.5]);
  return triangle(dice, () => z);
}

conforms("coverage, colour and depth of single triangles", (twin, dice) => {
  for (let n = 0; n < 400; n++) {
    twin.clear();
    twin.draw([triangle(dice)], { ...COUNT, depth: {} });
    assertSame(twin, n);
  }
});

conforms("coverage of thousands of triangles the size of a pixel", (twin, dice) => {
  const small = () => {
    const x = 2 + dice.below(WIDTH - 4), y = 2 + dice.below(HEIGHT - 4), color = dice.color();
    const near = (centre: number) => dice.coordinate(centre - 2, centre + 2);
    return times(3, () => vertexAt(near(x), near(y), 0, 1, color));
  };
  twin.draw(times(8000, small), COUNT);
  assertSame(twin, "small", 0);
});

conforms("every depth function, with and without writing", (twin, dice) => {
  for (const test of namesOf(COMPARISONS)) {
    for (const write of [true, false]) {
      twin.clear();
      twin.draw(times(12, () => levelTriangle(dice)), { depth: { test: "always" } });
      twin.draw(times(12, () => levelTriangle(dice)), { ...COUNT, depth: { test, write } });
      assertSame(twin, [test, write]);
    }
  }
});

conforms("triangles that pass through each other", (twin, dice) => {
  for (let n = 0; n < 30; n++) {
    twin.clear();
    twin.draw(times(10, () => triangle(dice)), { ...COUNT, depth: {} });
    assertSame(twin, n);
  }
});

conforms("polygon offset", (twin, dice) => {
  for (let n = 0; n < 200; n++) {
    const polygonOffset = { factor: dice.between(-2, 2), units: dice.between(-1e5, 1e5) };
    twin.clear();
    twin.draw([triangle(dice)], { ...COUNT, depth: { test: "always" }, polygonOffset });
    assertSame(twin, [n, polygonOffset]);
  }
});

conforms("every stencil function and operation, with masks and discards", (twin, dice) => {
  const operations = namesOf(OPERATIONS);
  for (const test of namesOf(COMPARISONS)) {
    // Each function meets each operation in each of its three roles.
    operations.forEach((fail, i) => {
      const depthFail = operations[(i + 3) % 8], pass = operations[(i + 5) % 8];
      for (const masked of [false, true]) {
        twin.clear();
        for (const reference of [255, 0, 254, 1, dice.below(256), 77]) {
          const state = { depth: {}, stencil: { pass: "replace", reference } } as const;
          twin.draw(times(2, () => levelTriangle(dice)), state);
        }
        const masks = masked ? { readMask: dice.below(256), writeMask: dice.below(256) } : {};
        const stencil = {
          test,
          fail,
          depthFail,
          pass,
          reference: dice.pick([1, 77, 254]),
          ...masks,
        };
        const cutoff = masked ? 60.3 : undefined;
        twin.draw(times(10, () => levelTriangle(dice)), { depth: {}, stencil, cutoff });
        assertSame(twin, stencil);
      }
    });
  }
});

conforms("every blend factor and equation", (twin, dice) => {
  const factors = namesOf(FACTORS), equations = namesOf(EQUATIONS);
  const tiles = () =>
    times(48, (i) => {
      const x = i % 8 * 8, y = (i >> 3) * 8, color = dice.color();
      return [[x, y], [x + 8, y], [x, y + 8]].map(([x, y]) => vertexAt(x, y, 0, 1, color));
    });
  for (const equation of equations) {
    factors.forEach((source, i) => {
      const destination = factors[(i + 1 + 2 * equations.indexOf(equation)) % factors.length];
      const alpha = i % 2 ? undefined : {
        source: dice.pick(factors),
        destination: dice.pick(factors),
        equation: dice.pick(equations),
      };
      const blend = { source, destination, equation, alpha, constant: dice.color() };
      twin.draw(tiles());
      twin.draw(tiles(), { blend });
      assertSame(twin, blend);
    });
  }
});

conforms("culling and the scissor", (twin, dice) => {
  for (const cull of ["none", "back", "front"] as const) {
    for (const scissor of [undefined, { x: 7, y: 3, width: 40, height: 21 }]) {
      twin.clear();
      twin.draw(times(60, () => triangle(dice)), { ...COUNT, cull, scissor });
      assertSame(twin, [cull, scissor]);
    }
  }
});

conforms("clipping by the near and far planes and the sides, but for edge pixels", (twin, dice) => {
  let covered = 0, disputed = 0;
  for (let n = 0; n < 300; n++) {
    twin.clear();
    const corner = () => {
      const w = dice.between(-3, 8);
      return [dice.between(-4, 4), dice.between(-4, 4), 1.4 * w - 2.4, w, ...dice.color()];
    };
    twin.draw([times(3, corner)], { ...COUNT, cull: dice.pick(["none", "back"] as const) });
    const { ours } = twin, theirs = twin.theirs();
    ours.stencil.forEach((count, at) => {
      covered += count;
      if (count === theirs.stencil[at]) return;
      const neighbours = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => at + y * WIDTH + x));
      assert.ok(
        neighbours.some((i) => ours.stencil[i] !== 1),
        `case ${n}: ${at} is not on an edge`,
      );
      disputed++;
      theirs.data.set(ours.data.subarray(at * 4, at * 4 + 4), at * 4);
    });
    assertImage(ours, theirs, { tolerance: 2 });
  }
  assert.ok(covered > 50_000 && disputed < covered / 2000, `${disputed} of ${covered} differ`);
});

function noise(dice: Dice, width: number, height: number): Image {
  return { width, height, data: Uint8Array.from(times(width * height * 4, () => dice.below(256))) };
}

const texturedTriangle = (dice: Dice, reach: number) =>
  triangle(dice, () => 0, () => [dice.between(-reach, reach), dice.between(-reach, reach), 0, 0]);

conforms("perspective-correct bilinear texturing, in each wrap mode", (twin, dice) => {
  for (const wrap of ["repeat", "clamp", "mirror"] as const) {
    for (const [width, height] of [[8, 8], [5, 3], [1, 4]]) {
      const texture = { image: noise(dice, width, height), filter: "bilinear", wrap } as const;
      for (let n = 0; n < 10; n++) {
        twin.clear();
        twin.draw(times(4, () => texturedTriangle(dice, 1.5)), { texture });
        assertSame(twin, [wrap, width, height, n]);
      }
    }
  }
});

conforms("nearest texturing", (twin, dice) => {
  for (const wrap of ["repeat", "clamp", "mirror"] as const) {
    for (const [width, height] of [[8, 8], [5, 3]]) {
      const texture = { image: noise(dice, width, height), filter: "nearest", wrap } as const;
      twin.draw(times(10, () => texturedTriangle(dice, 1.5)), { texture });
      assertSame(twin, [wrap, width, height], 0);
    }
  }
});

conforms("mipmaps, at whole and fractional levels", (twin, dice) => {
  const texture = { image: noise(dice, 64, 64), filter: "trilinear", wrap: "repeat" } as const;
  for (const texels of [0.5, 1, 1.5, 2, 3, 4, 6, 8, 16, 64, 200]) {
    const corners = [[0, 0], [WIDTH, 0], [0, HEIGHT]]
      .map(([x, y]) => vertexAt(x, y, 0, 1, [x * texels / 64 + 0.1, y * texels / 64 + 0.2, 0, 0]));
    twin.draw([corners], { texture });
    assertSame(twin, texels);
  }
});

conforms("mipmaps in perspective, but for its taking slopes from 2 × 2 pixels", (twin, dice) => {
  const texture = { image: noise(dice, 64, 64), filter: "trilinear", wrap: "repeat" } as const;
  const corners = [[0, 0, 3, 0, 0], [WIDTH, 0, 3, 2, 0], [0, HEIGHT, 1, 0, 2]];
  twin.draw([corners.map(([x, y, w, u, v]) => vertexAt(x, y, 0, w, [u, v, 0, 0]))], { texture });
  assertSame(twin, "perspective", 6);
  const far = twin.theirs().data.filter((value, i) => Math.abs(value - twin.ours.data[i]) > 2);
  assert.ok(far.length < WIDTH * HEIGHT / 2 * 4 / 100, `${far.length} values differ by over 2`);
});

conforms("lines, but for ties between two pixels", (twin, dice) => {
  let covered = 0, disputed = 0;
  for (let n = 0; n < 400; n++) {
    twin.clear();
    const end = () =>
      vertexAt(dice.below(WIDTH * 256) / 256, dice.below(HEIGHT * 256) / 256, 0, 1, dice.color());
    twin.draw([[end(), end()]], { ...COUNT, lines: true });
    twin.theirs().stencil.forEach((count, at) => {
      covered += count;
      if (count !== twin.ours.stencil[at]) disputed++;
    });
  }
  assert.ok(covered > 8000 && disputed < covered / 500, `${disputed} of ${covered} differ`);
});
