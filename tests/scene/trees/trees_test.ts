import assert from "node:assert/strict";
import { parseArguments } from "../../../src/cli/arguments.ts";
import { loadScene } from "../../../src/cli/scene.ts";
import { startView } from "../../../src/explore/camera/start.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { lookOf } from "../../../src/options/look.ts";
import { createColourMap } from "../../../src/raster/sampling/colour_map.ts";
import { daylightAt } from "../../../src/scene/light/daylight.ts";
import { createShadeGrid } from "../../../src/scene/light/shade_grid.ts";
import { plotsOf } from "../../../src/scene/trees/plots.ts";
import { DistanceQueue } from "../../../src/scene/trees/queue.ts";
import * as stands from "../../../src/scene/trees/stands.ts";
import { buildWorld } from "../../../src/scene/world.ts";
import { chunkedWorld } from "../../support/chunked.ts";
import { drawAll, gridOf, viewOf, worldOf } from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";

const CELL = 10, WATER = 20, SIZE = { width: 160, height: 90 };

/** From the south: a sea, a wooded slope of 1 in 2, a level shelf, and a cliff of 3 in 1. */
const profile = (row: number) =>
  row > 70 ? (100 - row) * 5 : row > 60 ? 150 : Math.min(150 + (60 - row) * 30, 1200);
const GRID = gridOf(129, 129, (_, row) => profile(row), { cellSize: [CELL, CELL] });
const worldWith = (options = {}) => worldOf(GRID, { quality: "high", lakes: "off", ...options });
const WORLD = worldWith();

const view = (camera: number[], more = {}) =>
  viewOf(camera, { water: WATER, trees: true, ...more });
const FROM_THE_SEA = [64, 112, 32, 0, 0];

/** Frames without trees and with them, and the pixels that differ. */
async function compare(camera: number[], more = {}, world = WORLD) {
  const views = [view(camera, { ...more, trees: false }), view(camera, more)];
  const [bare, wooded] = await drawAll(world, views, SIZE);
  const before = new Int32Array(bare.data.buffer), after = new Int32Array(wooded.data.buffer);
  return { bare, wooded, changed: [...before.keys()].filter((at) => before[at] !== after[at]) };
}

Deno.test("trees stand on the ground, and never in water, on a level or on a cliff", () => {
  const grid = createShadeGrid(WORLD.terrain, 4), surface = createColourMap(16, 16, false);
  const look = lookOf({}, WATER), daylight = daylightAt({}, null);
  const lighting = { look, daylight, sunlit: grid, open: grid, surface };
  const [[{ plot }]] = plotsOf({ world: WORLD, lighting, chunks: null });
  const kinds = new Set(), heights = [];
  for (let y = 0; y * plot.standRows < 128; y++) {
    for (let x = 0; x * plot.standCols < 128; x++) {
      const stand = stands.standOf(plot, x, y), trees = stands.treesOf(WORLD, lighting, stand);
      for (let at = 0; at < trees.length; at += stands.TREE_SIZE) {
        const row = stand.north + trees[at + stands.SOUTH] * plot.standRows;
        assert.ok(row > 70 && row < 100 - WATER / 5, `a tree in row ${row}`);
        assert.ok(stand.west + trees[at + stands.EAST] * plot.standCols < 128);
        assert.ok(Math.abs(trees[at + stands.GROUND] - profile(row)) < 0.001);
        kinds.add(trees[at + stands.KIND]);
        heights.push(trees[at + stands.HEIGHT]);
      }
    }
  }
  assert.ok(heights.length > 500 && kinds.size === 5, `${heights.length} of ${kinds.size} kinds`);
  assert.ok(Math.min(...heights) < 12 && Math.max(...heights) > 28);
  assert.ok(Math.max(...heights) <= 24 * stands.TALLEST);
});

Deno.test("a tree keeps its ground's colour as baked, so that traced light lights it once", () => {
  const grid = createShadeGrid(WORLD.terrain, 4), surface = createColourMap(16, 16, false);
  surface.texels.fill(0x305040);
  const look = lookOf({}, WATER), daylight = daylightAt({}, null);
  const lighting = { look, daylight, sunlit: grid, open: grid, surface };
  const world = { ...WORLD, traced: true };
  const [[{ plot }]] = plotsOf({ world, lighting, chunks: null });
  const trees = stands.treesOf(world, lighting, stands.standOf(plot, 3, 4));
  const colours = trees.filter((_, at) => at % stands.TREE_SIZE === stands.COLOUR);
  assert.deepEqual(new Set(colours), new Set([0x305040]));
});

Deno.test("trees hide the cliff, are mirrored, and leave depth and stencil alone", async () => {
  const { bare, wooded, changed } = await compare([64, 104, 32, 0, 0]);
  assert.deepEqual(wooded.depth, bare.depth);
  assert.deepEqual(wooded.stencil, bare.stencil);
  // The cliff starts 440 m off, and no tree stands beyond 340 m.
  assert.ok(changed.some((at) => bare.stencil[at] === 1 && bare.depth[at] > 440));
  const onWater = ({ changed }) => changed.filter((at) => bare.stencil[at] === 2).length;
  assert.ok(onWater({ changed }) > 1000);
  assert.equal(onWater(await compare([64, 104, 32, 0, 0], { reflection: false })), 0);
});

Deno.test("trees darken the ground on their side away from the sun", async () => {
  // On the shelf, with its back to the wood. It sees the ground from about 8 m beyond the edge.
  const camera = [64, 69.5, 156, 0, -35];
  const { bare, wooded, changed } = await compare(camera, {}, worldWith({ sun: [180, 20] }));
  const losses = changed.map((at) => bare.data[at * 4 + 1] - wooded.data[at * 4 + 1]);
  assert.ok(losses.filter((loss) => loss > 10).length > 100);
  // A span with a shadow in it has more colour samples, which are rounded, as its pixels then are.
  assert.ok(Math.min(...losses) >= -2);
  assert.deepEqual((await compare(camera, {}, worldWith({ sun: [270, 20] }))).changed, []);
});

Deno.test("ground hides the trees behind it", async () => {
  const ridged = (_, row) => Math.max(profile(row), 500 - Math.abs(row - 104) * 120);
  const grid = gridOf(129, 129, ridged, { cellSize: [CELL, CELL] });
  const world = worldOf(grid, { quality: "high", lakes: "off" });
  assert.deepEqual((await compare(FROM_THE_SEA, {}, world)).changed, []);
});

Deno.test("trees give way to data, and carry snow in winter", async () => {
  for (const more of [{ palette: "elevation" }, { slopeClasses: [30] }, { wireframe: true }]) {
    assert.deepEqual((await compare(FROM_THE_SEA, more)).changed, []);
  }
  const snowOn = async (world) => {
    const { bare, wooded, changed } = await compare([64, 84, 92, 90, 25], {}, world);
    const inSky = changed.filter((at) => bare.stencil[at] === 0);
    assert.ok(inSky.length > 100);
    return inSky.filter((at) => wooded.data[at * 4] > bare.data[at * 4] + 30).length;
  };
  assert.ok(await snowOn(worldWith({ winter: true })) > await snowOn(WORLD));
});

const rolling = (x, y) =>
  90 + 45 * Math.sin(x / 11) * Math.cos(y / 13) + 60 * Math.sin(y / 19 + x / 31);
const CASES = [
  ["small", () => WORLD, { width: 96, height: 54, samples: 2 }, [3], false],
  ["tall", () => WORLD, { width: 330, height: 706 }, [2, 7], slow],
  ["in chunks", () => chunkedWorld(9000, 9000, rolling), { width: 200, height: 112 }, [3], slow],
];
for (const [name, worldOfCase, size, counts, ignore] of CASES) {
  Deno.test(`trees are the same on any threads, in any order: ${name}`, { ignore }, async () => {
    const world = worldOfCase(), random = seededRandom(5);
    const views = [12, 2, 40, 150, 12].map((above) => {
      const col = 30 + 90 * random(), row = 72 + 26 * random();
      const ground = Math.max(world.chunks ? rolling(col, row) : profile(row), WATER);
      return view([col, row, ground + above, 360 * random(), 5 - above / 2]);
    });
    const expected = await drawAll(world, [...views, { ...views[0], trees: false }], size);
    assert.notDeepEqual(expected[0].data, expected.at(-1).data);
    for (const threads of counts) {
      const frames = (await drawAll(world, views.toReversed(), size, threads)).reverse();
      frames.forEach(({ data }, k) => {
        assert.equal(data.findIndex((byte, at) => byte !== expected[k].data[at]), -1, `view ${k}`);
      });
    }
  });
}

Deno.test("the valley's shadows at the walker's feet are the same on any threads", {
  ignore: slow,
}, async () => {
  const { source, explore } = await loadScene(parseArguments(["--winter"]));
  const world = buildWorld(source), size = { width: 1920, height: 1080 };
  const views = [startView(world, explore)];
  const [[one], [other]] = await Promise.all([1, 5].map((n) => drawAll(world, views, size, n)));
  assert.equal(one.data.findIndex((byte, at) => byte !== other.data[at]), -1);
});

Deno.test("on the way to a forest, no tree pops into view", async () => {
  // From where none shows to where they are plain to see, a metre at a time. The picture is narrow,
  // so that nothing in it moves by more than a fifth of a pixel.
  const rows = Array.from({ length: 140 }, (_, step) => 126 - step * 0.1),
    size = { width: 48, height: 90 };
  const views = rows.map((row) => view([64, row, 45, 0, 0], { reflection: false }));
  const frames = await drawAll(WORLD, views, size);
  const bare = await drawAll(WORLD, views.map((one) => ({ ...one, trees: false })), size);
  const added = frames.map(({ data }, k) =>
    Int16Array.from(data, (byte, at) => byte - bare[k].data[at])
  );
  const most = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const [first, last] = [most(added[0]), most(added.at(-1))];
  assert.ok(first < 3 && last > 25, `${first} ${last}`);
  for (let k = 1; k < added.length; k++) {
    const jump = most(added[k].map((value, at) => value - added[k - 1][at]));
    assert.ok(jump <= 12, `${jump} of ${last} at row ${rows[k]}`);
  }
});

Deno.test("the queue hands out records by distance, while more are added", () => {
  const queue = new DistanceQueue(1), random = seededRandom(3), added = [], taken = [];
  queue.open(0, 50);
  for (let from = 0; from <= 100; from++) {
    const until = from < 100 ? from : Infinity;
    for (let at = queue.take(until); at >= 0; at = queue.take(until)) taken.push(queue.values[at]);
    for (let n = 0; n < 30 && from < 100; n++) {
      const distance = from + 20 * random(), at = queue.add(distance);
      added.push(queue.values[at] = distance);
    }
  }
  assert.deepEqual(taken, added.sort((a, b) => a - b));
});
