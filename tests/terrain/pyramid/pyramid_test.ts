import assert from "node:assert/strict";
import { Pyramid } from "../../../src/terrain/pyramid/pyramid.ts";
import { reduce } from "../../../src/terrain/pyramid/reduce.ts";
import { TileError } from "../../../src/terrain/pyramid/tiles.ts";
import { arithmeticSource } from "../../support/planet.ts";

const RAMP = (col, row) => col + 1000 * row;
const CORNER = { left: 0, top: 0, width: 2, height: 2 };

/** A source whose tiles come only when the test lets them. */
function heldSource() {
  const inner = arithmeticSource(1024, 256, RAMP), calls = [];
  const tile = (key, signal) =>
    new Promise((resolve, reject) =>
      calls.push({ signal, reject, arrive: () => resolve(inner.tile(key)) })
    );
  return { calls, source: { facts: inner.facts, tile } };
}

const turn = () => new Promise((resolve) => setTimeout(resolve));

Deno.test("a region runs across tiles, wraps round a world, and has no data off a map", async () => {
  const region = { left: -1, top: 255, width: 2, height: 2 };
  const read = (wraps) => new Pyramid(arithmeticSource(512, 300, RAMP, { wraps })).read(0, region);
  assert.deepEqual([...(await read(true)).values], [255511, 255000, 256511, 256000]);
  assert.deepEqual([...(await read(false)).values], [NaN, 255000, NaN, 256000]);
});

Deno.test("readers share a load, which stops only when the last gives up", async () => {
  const { calls, source } = heldSource(), pyramid = new Pyramid(source);
  const stops = [new AbortController(), new AbortController()];
  const reads = stops.map(({ signal }) =>
    assert.rejects(pyramid.read(0, CORNER, signal), { name: "AbortError" })
  );
  await turn();
  assert.equal(calls.length, 1);
  stops[0].abort();
  assert.equal(calls[0].signal.aborted, false);
  stops[1].abort();
  assert.equal(calls[0].signal.aborted, true);
  await Promise.all(reads);
});

Deno.test("a failure is not kept, and the least recently used tile goes first", async () => {
  const { calls, source } = heldSource(), pyramid = new Pyramid(source, 600_000);
  const failing = assert.rejects(pyramid.read(0, CORNER), TileError);
  await turn();
  calls.pop().reject(new TileError("down"));
  await failing;
  const loaded = [];
  for (const left of [0, 256, 0, 512, 0, 512, 256]) {
    const reading = pyramid.read(0, { ...CORNER, left });
    await turn();
    if (calls.length > 0) loaded.push(left);
    calls.pop()?.arrive();
    assert.equal((await reading).values[1], left + 1);
  }
  assert.deepEqual(loaded, [0, 256, 512, 256]);
});

Deno.test("reducing keeps a plane where it is, a summit's height, and voids out of heights", () => {
  const plane = new Float32Array(64).map((_, at) => at % 8 * 2 + (at >> 3) * 4);
  assert.deepEqual([...reduce(plane, 8).subarray(4, 8)], [11, 15, 19, 23]);
  plane[2 * 8 + 3] = 500;
  plane.fill(NaN, 0, 4).fill(NaN, 8, 11);
  const reduced = reduce(plane, 8);
  assert.deepEqual([reduced[0], reduced[1], reduced[5]], [NaN, 10, 500]);
});
