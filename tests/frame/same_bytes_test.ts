import assert from "node:assert/strict";
import { Columns } from "../../src/frame/columns.ts";
import { Renderer } from "../../src/frame/renderer.ts";
import { seededRandom } from "../../src/math/random.ts";
import type { SceneOptions } from "../../src/options/world.ts";
import { startThreadsWith } from "../../src/platform/threads.ts";
import { drawAll, gridOf, hills, IMAGES, inColour, viewOf, worldOf } from "../support/landscape.ts";
import { slow } from "../support/needs.ts";
import { until } from "../terminal/until.ts";

const GRID = gridOf(161, 130, hills);

function views(count: number) {
  const random = seededRandom(11);
  return Array.from({ length: count }, (_, k) => {
    const camera = [
      160 * random(),
      130 * random(),
      12 + 9 * random(),
      360 * random(),
      14 - 50 * random(),
    ];
    if (k === 2) camera[2] = -0.5;
    if (k === 3) camera[3] = 250;
    return viewOf(camera, {
      water: 1,
      frame: k * 17,
      block: k === 4,
      wireframe: k === 5,
      snow: k % 2 === 1,
    });
  });
}

function assertSame(actual: Uint8Array, expected: Uint8Array, width: number, what: string) {
  const at = expected.findIndex((byte, k) => byte !== actual[k]) >> 2;
  assert.ok(at < 0, `${what} differs at (${at % width}, ${Math.floor(at / width)})`);
}

const USER_PICTURES = {
  texture: IMAGES.flake,
  waterTexture: inColour(IMAGES.waves),
  skyTexture: inColour(IMAGES.clouds),
};
const MANY = [1, 2, 3, 7];
const CASES: [string, SceneOptions, object, number, number, number, number[]][] = [
  ["high quality, small", { quality: "high", contours: 3 }, {}, 96, 54, 2, [3]],
  ["high quality, large", { quality: "high" }, {}, 610, 470, 1, MANY],
  ["high quality, tall", { quality: "high" }, {}, 330, 706, 1, MANY],
  ["high quality, very tall", { quality: "high" }, {}, 330, 1002, 1, MANY],
  ["high quality, supersampled", { quality: "high", contours: 3 }, {}, 200, 100, 2, MANY],
  ["plain, with the user's textures", {}, USER_PICTURES, 250, 40, 3, MANY],
];

for (const [name, options, images, width, height, samples, counts] of CASES) {
  const ignore = slow && counts === MANY;
  Deno.test(
    `the same bytes on 0 and ${counts.join(", ")} threads: ${name}`,
    { ignore },
    async () => {
      const world = worldOf(GRID, options, images), size = { width, height, samples };
      const expected = await drawAll(world, views(8), size);
      for (const threads of counts) {
        // Backwards, so that no frame can lean on the one before.
        const frames = (await drawAll(world, views(8).reverse(), size, threads)).reverse();
        frames.forEach(({ data, depth, stencil }, k) => {
          assertSame(data, expected[k].data, width, `${threads} threads, view ${k}: colour`);
          assert.deepEqual(depth, expected[k].depth);
          assert.deepEqual(stencil, expected[k].stencil);
        });
      }
    },
  );
}

Deno.test("a frame too large for one tile joins without seams", { ignore: slow }, async () => {
  const world = worldOf(GRID, { quality: "high" }), size = { width: 160, height: 200, samples: 14 };
  const [[one], [two]] = await Promise.all(
    [0, 2].map((threads) => drawAll(world, views(1), size, threads)),
  );
  assertSame(two.data, one.data, size.width, "colour");
});

Deno.test("hurried frames converge on the exact one, through changes of sun and water", {
  ignore: slow,
}, async () => {
  const world = worldOf(GRID, { quality: "high" }), size = { width: 64, height: 40 };
  const renderer = new Renderer({ threads: 2 });
  try {
    renderer.load(world);
    for (const change of [{}, { time: 18 }, { time: 7, water: 4 }]) {
      const view = { ...views(1)[0], ...change }, [exact] = await drawAll(world, [view], size);
      const hurried = async () => (await renderer.draw(view, size, { hurry: true })).data.slice();
      assert.notDeepEqual(await hurried(), exact.data);
      for (const revision = renderer.revision; renderer.revision === revision;) await hurried();
      assertSame(await hurried(), exact.data, size.width, "colour");
    }
  } finally {
    renderer.close();
  }
});

Deno.test("a frame is the same whether the whole map is baked, or only what it shows", {
  ignore: slow,
}, async () => {
  const world = worldOf(GRID, { quality: "high" }), size = { width: 200, height: 120 };
  const whole = new Renderer({ threads: 0 });
  whole.load(world);
  // Looking straight down from close by bakes the bands under the eye.
  for (let row = 0; row < 135; row += 5) {
    await whole.draw(viewOf([80, row, 12, 0, -90], { water: 1 }), { width: 300, height: 300 });
  }
  for (const [k, view] of views(8).entries()) {
    const [alone] = await drawAll(world, [view], size);
    assertSame(alone.data, (await whole.draw(view, size)).data, size.width, `view ${k}`);
  }
});

Deno.test("columns move until they take equally long", () => {
  // The right quarter costs nine times the rest, so half the work lies right of 5/6.
  const work = (x: number) => x + 8 * Math.max(0, x - 900), columns = new Columns(2);
  for (let frame = 0; frame < 30; frame++) {
    const edges = columns.edges(1200, 1);
    columns.learn(edges, [work(edges[1]), work(1200) - work(edges[1])]);
  }
  assert.ok(Math.abs(columns.edges(1200, 1)[1] - 1000) <= 2);
});

Deno.test("workers that start after the first frame join in, and draw the same bytes", async () => {
  const world = worldOf(GRID, { quality: "high" }), size = { width: 192, height: 54 };
  const [view] = views(1), [expected] = await drawAll(world, [view], size);
  const columns = new Map();
  startThreadsWith((module) => {
    const worker = new Worker(module, { type: "module" }), post = worker.postMessage.bind(worker);
    columns.set(worker, 0);
    worker.postMessage = (order) => {
      if (order.kind === "column") columns.set(worker, columns.get(worker) + 1);
      post(order);
    };
    return worker;
  });
  const renderer = new Renderer({ threads: 3, staggered: true });
  try {
    renderer.load(world);
    await renderer.draw(view, size, { hurry: true });
    assert.equal(columns.size, 1);
    await until(async () => {
      assertSame((await renderer.draw(view, size)).data, expected.data, size.width, "the frame");
      return columns.size === 3 && [...columns.values()].every((count) => count > 0);
    }, () => "every worker to draw a column");
  } finally {
    renderer.close();
    startThreadsWith((module) => new Worker(module, { type: "module" }));
  }
});
