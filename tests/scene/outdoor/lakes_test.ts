import assert from "node:assert/strict";
import { lookOf } from "../../../src/options/look.ts";
import { createColourMap } from "../../../src/raster/sampling/colour_map.ts";
import { daylightAt } from "../../../src/scene/light/daylight.ts";
import { createShadeGrid } from "../../../src/scene/light/shade_grid.ts";
import { plotsOf } from "../../../src/scene/trees/plots.ts";
import { EAST, SOUTH, standOf, TREE_SIZE, treesOf } from "../../../src/scene/trees/stands.ts";
import { isLake } from "../../../src/terrain/lakes.ts";
import { chunkedWorld } from "../../support/chunked.ts";
import {
  colourAt,
  draw,
  drawAll,
  gridOf,
  hills,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";

const SIZE = { width: 128, height: 96 };

/** A round lake with steep banks. */
const basin = (col, row, level, radius) => (i, j) => {
  const away = Math.hypot(i - col, j - row) - radius;
  return away > 0 ? level + away * (9 + hills(i, j) / 40) : level;
};
const [lower, upper] = [basin(40, 64, 300, 22), basin(92, 64, 380, 16)];
const grid = gridOf(129, 129, (i, j) => Math.min(lower(i, j), upper(i, j)), { cellSize: [10, 10] });
/** The ground is red, so that its mirror image is unlike the sky's. */
const worldWith = (options) => worldOf(grid, options, { texture: plainImage(255, 0, 0) });
const isWater = (frame, x, y) => colourAt(frame, x, y)[2] > 12;

Deno.test("lakes are water in the picture, and ground in depth and stencil", async () => {
  const view = viewOf([64, 64, 1400, 0, -90], { fog: "off" });
  const frame = await draw(worldWith({}), view, SIZE);
  const dry = await draw(worldWith({ lakes: "off" }), view, SIZE);
  assert.deepEqual([frame.depth, frame.stencil], [dry.depth, dry.stencil]);
  const focal = 48 / Math.tan(Math.PI / 6);
  for (let y = 0; y < 96; y++) {
    for (let x = 0; x < 128; x++) {
      if (frame.stencil[y * 128 + x] === 0) continue;
      const [col, level, radius] = x < 64 ? [40, 300, 22] : [92, 380, 16];
      const scale = (1400 - level) / focal / 10;
      const away = Math.hypot(64 + (x - 63.5) * scale - col, (y - 47.5) * scale) - radius;
      if (Math.abs(away) > 1) assert.equal(isWater(frame, x, y), away < 0, `${x},${y}`);
    }
  }
});

Deno.test("each lake mirrors its far bank about its own level", async () => {
  for (const [col, radius, level, heightAt] of [[40, 22, 300, lower], [92, 16, 380, upper]]) {
    const from = 64 + radius - 2, eye = 20, size = { width: 32, height: 400 };
    const view = viewOf([col, from, level + eye, 0, 0], { fog: "off", fov: 90 });
    const frame = await draw(worldWith({ detail: 0 }), view, size);
    // The skyline is the map's north edge.
    const rowOf = (height) => Math.round(200 - 200 * (height - level - eye) / (10 * from));
    const skyline = rowOf(2 * level - heightAt(col, 0)), shore = 200 + 20 * eye / (2 * radius - 2);
    const showsLand = (y) => colourAt(frame, 16, y)[0] > colourAt(frame, 16, y)[2];
    for (let y = Math.ceil(shore) - 3; y < 400; y++) {
      if (Math.abs(y - skyline) > 2) assert.equal(showsLand(y), y < skyline, `row ${y}`);
    }
    assert.ok(skyline < 395 && isWater(frame, 16, Math.ceil(shore) + 2));
  }
});

Deno.test("lakes beside a sea are the same bytes on any threads", { ignore: slow }, async () => {
  const views = [[8, 70, 700, 85, -25], [100, 64, 395, 270, -4], [64, 220, 1500, 0, -35]]
    .flatMap((
      camera,
    ) => [viewOf(camera, { trees: true }), viewOf(camera, { water: 310, curvature: "on" })]);
  const world = worldOf(grid, { quality: "high" }), size = { width: 330, height: 360, samples: 2 };
  const alone = await drawAll(world, views, size);
  const shared = (await drawAll(world, views.toReversed(), size, 3)).reverse();
  alone.forEach(({ data }, n) =>
    assert.equal(data.findIndex((v, at) => v !== shared[n].data[at]), -1)
  );
});

Deno.test("in a map in chunks, a lake has no seams at any distance", { ignore: slow }, async () => {
  const lake = basin(1000, 1030, 300, 420);
  const world = chunkedWorld(2048, 2048, (i, j) => Math.min(lake(i, j), 900 + hills(i, j)), {
    quality: "plain",
    palette: "gray",
  });
  const look = { fog: "off", palette: "gray" }, focal = 48 / Math.tan(Math.PI / 6);
  const cameras = [[1000, 1030, 9000, 0, -90], [1380, 1030, 1500, 0, -90], [
    1024,
    1024,
    350,
    0,
    -90,
  ]];
  const frames = await drawAll(world, cameras.map((camera) => viewOf(camera, look)), SIZE);
  cameras.forEach(([col, row, alt], n) => {
    const scale = (alt - 300) / focal / 10;
    for (let at = 0; at < 128 * 96; at++) {
      const x = at % 128, y = at >> 7, [red, , blue] = colourAt(frames[n], x, y);
      const away = Math.hypot(col + (x - 63.5) * scale - 1000, row + (y - 47.5) * scale - 1030) -
        420;
      if (Math.abs(away) < 2 + 2 * scale || frames[n].stencil[at] === 0) continue;
      assert.equal(blue > red + 8, away < 0, `${x},${y} from ${alt}`);
    }
  });
});

Deno.test("trees stand around a lake, and never in it", () => {
  const gentle = (i, j) => 300 + 4.1 * Math.max(0, Math.hypot(i - 64, j - 64) - 30);
  const wooded = gridOf(129, 129, gentle, { cellSize: [10, 10] }), { terrain } = worldOf(wooded);
  const wetTrees = (lakes) => {
    const world = worldOf(wooded, { quality: "high", lakes });
    const shade = createShadeGrid(world.terrain, 4), surface = createColourMap(16, 16, false);
    const lighting = {
      look: lookOf({}, null),
      daylight: daylightAt({}, null),
      sunlit: shade,
      open: shade,
      surface,
    };
    const [[{ plot }]] = plotsOf({ world, lighting, chunks: null }), places = [];
    for (let y = 0; y * plot.standRows < 128; y++) {
      for (let x = 0; x * plot.standCols < 128; x++) {
        const stand = standOf(plot, x, y), trees = treesOf(world, lighting, stand);
        for (let at = 0; at < trees.length; at += TREE_SIZE) {
          const col = stand.west + trees[at + EAST] * plot.standCols;
          places.push([col, stand.north + trees[at + SOUTH] * plot.standRows]);
        }
      }
    }
    assert.ok(places.length > 100);
    return places.filter((place) => isLake(terrain, ...place)).length;
  };
  assert.deepEqual([wetTrees("on"), wetTrees("off") > 0], [0, true]);
});
