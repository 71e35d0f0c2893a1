// How chunks come: in any order, late, or not at all.
import assert from "node:assert/strict";
import { Renderer } from "../../../src/frame/renderer.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { startThreadsWith } from "../../../src/platform/threads.ts";
import { TileError } from "../../../src/terrain/pyramid/tiles.ts";
import { chunkedWorld } from "../../support/chunked.ts";
import { draw, drawAll, hills, viewOf } from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";
import { sleep, until } from "../../terminal/until.ts";

const lakes = (col, row) => 25 * hills(col / 9, row / 9) + 2 * hills(col, row);
const LOOK = { water: 0, curvature: "on", time: 18, contours: 50 };
const VIEW = viewOf([700, 600, 330, 60, -12], LOOK), SMALL = { width: 64, height: 36 };

/** Puts `before` in front of every tile. */
const through = (before) => (tiles) => ({
  facts: tiles.facts,
  tile: async (key) => (await before(key), tiles.tile(key)),
});

async function exploring(world, body) {
  const renderer = new Renderer({ threads: 0 });
  const hurried = () => renderer.draw(VIEW, SMALL, { hurry: true, buffers: true });
  /** Draws frames until `check` holds of one. */
  const drawUntil = (check) => until(async () => check(await hurried(), renderer.loading));
  try {
    renderer.load(world);
    await body({ renderer, hurried, drawUntil });
  } finally {
    renderer.close();
    await sleep(0);
  }
}

Deno.test({
  name: "frames are the same bytes on any threads, in any order of arrival, and after any others",
  ignore: slow,
  async fn() {
    const size = { width: 416, height: 234 },
      world = (more?) => chunkedWorld(5000, 4000, lakes, {}, more);
    const views = [
      VIEW,
      viewOf([2500, 5200, 30000, 0, -45], { water: 0, block: true }),
      viewOf([710, 590, 12, 200, 2], { ...LOOK, time: 7 }),
    ];
    const alone = [];
    for (const view of views) alone.push(await draw(world(), view, size));
    assert.ok([0, 1, 2].every((tag) => alone[0].stencil.includes(tag)));
    for (const threads of [0, 2, 5]) {
      const random = seededRandom(threads);
      const shuffled = world(through(() => sleep(60 * random())));
      const frames = await drawAll(shuffled, [...views.toReversed(), VIEW], size, threads);
      assert.deepEqual(frames, [...alone.toReversed(), alone[0]], `${threads} threads`);
    }
  },
});

Deno.test("an exact frame fails with the cause, and can be asked for again", async () => {
  let broken = true;
  const world = chunkedWorld(
    900,
    900,
    lakes,
    { quality: "plain" },
    through(({ level }) => {
      if (broken && level === 1) throw new TileError("the server answered 500");
    }),
  );
  await exploring(world, async ({ renderer }) => {
    await assert.rejects(renderer.draw(VIEW, SMALL), /the server answered 500/);
    broken = false;
    assert.ok((await renderer.draw(VIEW, SMALL, { buffers: true })).stencil.includes(1));
  });
});

Deno.test({
  name: "frames in a hurry go on past stalled and failed tiles, say so, and end as exact ones",
  ignore: slow,
  async fn() {
    const exact = await draw(chunkedWorld(5000, 4000, lakes), VIEW, SMALL);
    let release, broken = true;
    const stalled = new Promise((resolve) => release = resolve);
    const world = chunkedWorld(
      5000,
      4000,
      lakes,
      {},
      through(async ({ level }) => {
        if (level >= 4) await stalled;
        if (broken && level === 2) throw new TileError("b.tif is damaged");
      }),
    );
    await exploring(world, async ({ renderer, drawUntil }) => {
      // The finest ground is there, although three of the levels above it are not.
      const near = 35 * 64 + 32;
      await drawUntil((frame, { pending, failure }) =>
        frame.depth[near] === exact.depth[near] && pending > 0 && failure === "b.tif is damaged"
      );
      broken = false;
      release();
      await drawUntil((_, { pending, failure }) => pending === 0 && failure === null);
      assert.deepEqual((await renderer.draw(VIEW, SMALL)).data.slice(), exact.data);
    });
  },
});

Deno.test("a picture that waits for its ground holds up no other frame, and ends at closing", async () => {
  const world = chunkedWorld(900, 900, lakes, {}, through(() => new Promise(() => {})));
  await exploring(world, async ({ renderer, hurried }) => {
    assert.ok((await hurried()).stencil.includes(1), "the first frame shows the overview");
    const waiting = renderer.draw(VIEW, SMALL);
    await hurried();
    renderer.close();
    await assert.rejects(waiting, /no longer shown/);
  });
});

Deno.test("frames are the same once old chunks have given their memory to new ones", {
  ignore: slow,
}, async () => {
  // Together these views need more chunks than are kept.
  const ridges = (col, row) => Math.abs((col + 2 * row) % 600 - 300);
  const world = () => chunkedWorld(400_000, 400_000, ridges, { quality: "plain" });
  const views = [1, 2, 3, 4, 5, 6, 1].map((n) => viewOf([55_000 * n, 61_000 * n, 400, 60 * n, -9]));
  const size = { width: 256, height: 144 }, frames = await drawAll(world(), views, size);
  assert.deepEqual(frames[6], frames[0]);
  assert.deepEqual(frames[5], await draw(world(), views[5], size));
});

Deno.test("one worker draws small frames of chunks, until they are large or slow", async (test) => {
  let columnMs = 0, drawers = new Set();
  startThreadsWith((module) => {
    const worker = new Worker(module, { type: "module" }), kinds = [];
    const thread = {
      terminate: () => worker.terminate(),
      postMessage(order) {
        if (order.kind === "column") drawers.add(worker);
        if (order === "answer" || "from" in Object(order) || /column|chunk|mip/.test(order.kind)) {
          kinds.push(order.kind);
        }
        worker.postMessage(order);
      },
    };
    // Columns take as long as the test says, whatever the machine.
    worker.onmessage = ({ data }) =>
      thread.onmessage({ data: kinds.shift() === "column" ? columnMs : data });
    return thread;
  });
  const cases = [["large", { width: 640, height: 360 }, 5], ["slow", SMALL, 90]];
  try {
    for (const [name, size, ms] of cases) {
      await test.step(name, async () => {
        const renderer = new Renderer({ threads: 2, staggered: true });
        [columnMs, drawers] = [5, new Set()];
        try {
          await renderer.expectChunks();
          renderer.load(chunkedWorld(5000, 4000, lakes));
          await until(async () => {
            await renderer.draw(VIEW, SMALL, { hurry: true });
            return renderer.loading.pending === 0;
          });
          assert.equal(drawers.size, 1);
          columnMs = ms;
          await until(async () => {
            await renderer.draw(VIEW, size, { hurry: true });
            return drawers.size === 2;
          }, () => "a second worker to draw");
        } finally {
          renderer.close();
        }
      });
    }
  } finally {
    startThreadsWith((module) => new Worker(module, { type: "module" }));
  }
});
