// Lines and areas, against a pinhole camera and a ray caster that share nothing with the renderer.
import assert from "node:assert/strict";
import { near } from "../../formats/files.ts";
import { chunkedWorld } from "../../support/chunked.ts";
import {
  colourAt,
  draw,
  drawAll,
  gridOf,
  hills,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { area, line, point, withFeatures } from "../../support/overlays.ts";
import { cast, pixelOf } from "../ray_caster.ts";

const SIZE = { width: 320, height: 200 }, CLEAR = { fog: "off", water: null };
const pixelAt = (camera, place) => pixelOf(camera, SIZE.width, SIZE.height, place);

/** How much of a pixel is magenta, which no ground is. */
function inkAt(frame, x, y) {
  const [red, green, blue] = colourAt(frame, Math.floor(x), Math.floor(y));
  return Math.max(Math.min(red, blue) - green, 0) / 255;
}

const inkNear = (frame, [x, y]) => Math.max(...[-1, 0, 1].map((dy) => inkAt(frame, x, y + dy)));

/** The ink in a row, and its middle. */
function strokeIn(frame, y) {
  let width = 0, moment = 0;
  for (let x = 0; x < frame.width; x++) {
    const ink = inkAt(frame, x, y);
    if (ink > 0.1) [width, moment] = [width + ink, moment + ink * (x + 0.5)];
  }
  return { width, middle: moment / width };
}

Deno.test("a line lies on the ground and is as wide far off as near by", async () => {
  const slope = (col, row) => 50 + col / 5 - row / 10, size = { width: 200, height: 640 };
  const inOne = worldOf(gridOf(201, 201, slope));
  const inChunks = chunkedWorld(700, 700, (col, row) => 10 * slope(col, row), { exaggerate: 1 });
  for (const [world, cell] of [[inOne, 1], [inChunks, 10]]) {
    const camera = [100, 199, 65, 0, -15], view = viewOf(camera.with(2, 65 * cell), CLEAR);
    const drawn = withFeatures(world, line([101.5, 200, 101.5, 0], { width: 2 }));
    const frame = await draw(drawn, { ...view, curvature: false }, size);
    for (const row of [180, 160, 120, 60, 20]) {
      const [x, y] = pixelOf(camera, size.width, size.height, [101.5, row, slope(101.5, row)]);
      const { width, middle } = strokeIn(frame, y);
      near(middle, x, 0.4, `its place at row ${row}`);
      near(width, 2 * size.height / 320, 0.5, `its width at row ${row}`);
    }
  }
});

Deno.test("a line shows where a ray reaches it, and not behind hills", async () => {
  const grid = gridOf(129, 129, hills), camera = [64, 128, 17, 0, -12];
  const groundAt = (col, row) => 100 - cast(grid, [col, row, 100], [0, 1e-9, -1]);
  const counts = [0, 0];
  for (const row of [20.5, 45.5, 70.5, 90.5]) {
    const world = withFeatures(worldOf(grid), line([0, row, 128, row]));
    const frame = await draw(world, viewOf(camera, CLEAR), SIZE);
    const isSeen = (col, rise) => {
      const ray = [col, row, groundAt(col, row) + rise].map((at, k) => at - camera[k]);
      return cast(grid, camera.slice(0, 3), ray) > 0.97;
    };
    for (let col = 40.3; col < 90; col++) {
      const seen = [-1, 0, 1].map((aside) => isSeen(col + aside, 0));
      const hidden = [-1, 0, 1].every((aside) => !isSeen(col + aside, 1.5));
      if (!hidden && !seen.every(Boolean)) continue;
      const ink = inkNear(frame, pixelAt(camera, [col, row, groundAt(col, row)]));
      assert.ok(hidden ? ink < 0.1 : ink > 0.3, `${ink} of ink at ${col}, ${row}`);
      counts[+hidden]++;
    }
  }
  assert.ok(Math.min(...counts) > 30, `${counts} places were seen and hidden`);
});

Deno.test("a line lies on water, and ends with the map", async () => {
  const camera = [20, 50, 30, 0, -45];
  const world = withFeatures(
    worldOf(gridOf(41, 41, (col) => col / 2 - 10)),
    line([-9, 20, 99, 20]),
  );
  const frame = await draw(world, viewOf(camera, { ...CLEAR, water: 0 }), SIZE);
  const shows = (col, height) => inkNear(frame, pixelAt(camera, [col, 20, height])) > 0.3;
  assert.deepEqual([shows(5, 0), shows(5, -7.5), shows(30, 5)], [true, false, true]);
  assert.deepEqual([shows(42, 10), shows(42, 11), shows(-3, 0)], [false, false, false]);
});

Deno.test("an area tints the ground inside it, and not in its hole", async () => {
  const square = (a, b) => [a, a, b, a, b, b, a, b, a, a], camera = [32, 32, 70, 0, -90];
  const plain = worldOf(gridOf(65, 65, () => 0)), view = viewOf(camera, CLEAR);
  const tinted = withFeatures(plain, area([square(10, 54), square(26, 38)], { fillOpacity: 1 }));
  const [before, after] = [await draw(plain, view, SIZE), await draw(tinted, view, SIZE)];
  for (const col of [8, 12, 24, 28, 36, 40, 52, 56]) {
    const [x, y] = pixelAt(camera, [col, 32, 0]).map(Math.floor), out = Math.abs(col - 32);
    if (out > 6 && out < 22) assert.ok(inkAt(after, x, y) > 0.5, `column ${col}`);
    else assert.deepEqual(colourAt(after, x, y), colourAt(before, x, y), `column ${col}`);
  }
});

Deno.test("overlays leave depth and stencil alone, and are the same on any threads", async () => {
  const spiral = Array.from(
    { length: 4000 },
    (_, n) => 64 + n / 64 * Math.sin(n / 99 + n % 2 * 1.57),
  );
  const dots = Array.from({ length: 60 }, (_, n) => point(`P${n}`, [n * 37 % 128, n * 53 % 128]));
  const plain = worldOf(gridOf(129, 129, hills));
  const world = withFeatures(plain, line(spiral), line([0, 0, 128, 128], { width: 3 }), ...dots);
  const views = [[64, 128, 25, 10, -20], [60, 60, 14, 130, -5]]
    .map((camera) => viewOf(camera, { water: -3 }));
  const hidden = views.map((view) => ({ ...view, overlays: false })),
    size = { ...SIZE, samples: 2 };
  const [one, bare] = [await drawAll(world, views, size), await drawAll(plain, views, size)];
  const same = (a, b) => a.every((value, at) => value === b[at]);
  const [three, without] = [
    await drawAll(world, views, size, 3),
    await drawAll(world, hidden, size),
  ];
  one.forEach(({ data, depth, stencil }, n) => {
    assert.ok(same(data, three[n].data), "three threads draw what one does");
    assert.ok(same(depth, bare[n].depth) && same(stencil, bare[n].stencil));
    assert.ok(!same(data, bare[n].data) && same(without[n].data, bare[n].data));
  });
});

Deno.test("no part of a dense scribble is lost, nor a line of one point", async () => {
  const camera = [32, 32, 70, 0, -90], view = viewOf(camera, CLEAR);
  // Each tooth is drawn once, and all of them fit in a few pixels' radius.
  const teeth = Array.from({ length: 1000 }, (_, n) => [30 + n / 250, 31 + n % 2 * 2]).flat();
  const world = withFeatures(worldOf(gridOf(65, 65, () => 0)), line(teeth), line([10, 32]));
  const frame = await draw(world, view, SIZE);
  const inkOn = (col, row) => inkAt(frame, ...pixelAt(camera, [col, row, 0]));
  for (let col = 30.2; col < 33.9; col += 0.2) assert.ok(inkOn(col, 32) > 0.8, `column ${col}`);
  assert.ok(inkOn(10, 32) > 0.1 && inkOn(20, 32) === 0 && inkOn(32, 35) === 0);
});

Deno.test("a line is solid round every bend, and leaves alone what is beyond its edge", async () => {
  const camera = [32, 32, 50, 0, -90],
    view = viewOf(camera, CLEAR),
    size = { width: 640, height: 640 };
  const corners = [[32, 32]];
  for (let n = 1, heading = 0; n < 60; n++) {
    const [col, row] = corners.at(-1), step = 0.3 + n * 0.618 % 1 * 3;
    heading += (n * 0.7549 % 1 - 0.35) * (n % 5 ? 1.5 : 5);
    corners.push([col + step * Math.cos(heading), row + step * Math.sin(heading)]);
  }
  const plain = worldOf(gridOf(65, 65, () => 0)), before = await draw(plain, view, size);
  const after = await draw(withFeatures(plain, line(corners.flat(), { width: 3 })), view, size);
  const path = corners.map((corner) => pixelOf(camera, 640, 640, [...corner, 0]));
  const distanceTo = (x, y) =>
    Math.min(
      ...path.slice(1).map(([x1, y1], n) => {
        const [x0, y0] = path[n], dx = x1 - x0, dy = y1 - y0;
        const t = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0), 1);
        return Math.hypot(x - x0 - t * dx, y - y0 - t * dy);
      }),
    );
  let solid = 0;
  for (let at = 0; at < 640 * 640; at += 3) {
    const x = at % 640, y = Math.floor(at / 640), distance = distanceTo(x + 0.5, y + 0.5);
    // The line is 6 pixels wide, and its casing 0.7.
    if (distance > 4.5) assert.deepEqual(colourAt(after, x, y), colourAt(before, x, y));
    if (distance < 2 && ++solid) assert.ok(inkAt(after, x, y) > 0.95, `${x}, ${y}`);
  }
  assert.ok(solid > 500, `${solid} pixels were on the line`);
});

Deno.test("a frame's lines don't depend on the frames before it", async () => {
  const wave = Array.from({ length: 300 }, (_, n) => [64 + 9 * Math.sin(n / 7), n * 0.42]).flat();
  const straight = Array.from({ length: 40 }, (_, n) => [n % 2 * 128, n * 3]).flat();
  const world = withFeatures(worldOf(gridOf(129, 129, hills)), line(wave), line(straight));
  const views = Array.from({ length: 30 }, (_, n) => [n * 37 % 128, 128 - n * 3, 14 + n % 4 * 9])
    .map((place, n) => viewOf([...place, n * 100, -25], CLEAR));
  const inTurn = await drawAll(world, views, SIZE);
  for (const n of [1, 12, 29]) {
    assert.deepEqual(inTurn[n].data, (await draw(world, views[n], SIZE)).data, `frame ${n}`);
  }
});
