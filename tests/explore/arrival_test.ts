// Starting and moving on maps in chunks, and on land below the sea.
import assert from "node:assert/strict";
import { arrive } from "../../src/explore/arrival.ts";
import { siteAsDrawn } from "../../src/explore/camera/scale.ts";
import { startView } from "../../src/explore/camera/start.ts";
import { Explorer } from "../../src/explore/explorer.ts";
import { LoadingReport } from "../../src/explore/loading_report.ts";
import { openFilm } from "../../src/explore/paths/film.ts";
import { Projection } from "../../src/scene/projection.ts";
import { TileError } from "../../src/terrain/pyramid/tiles.ts";
import { TerrainQuery } from "../../src/terrain/query/query.ts";
import { chunkedWorld, island, planetWorld, travel } from "../support/chunked.ts";
import { gridOf, worldOf } from "../support/landscape.ts";
import { HILLS, placeAt } from "../support/planet.ts";
import { near } from "./sites.ts";

const spotOf = ([col, row]) => ({ col, row });

Deno.test("distances and bearings on a planet are those of its geodesics", () => {
  const world = planetWorld(HILLS, 12), land = new TerrainQuery(world);
  for (const from of [[0, 0], [47, 11], [-43, 179.2], [80, -179]]) {
    for (let bearing = -165; bearing < 180; bearing += 55) {
      const [lat, lon] = travel(from, bearing, 200_000);
      const a = spotOf(world.cellOf(...from)),
        b = spotOf(world.cellOf(lat, (lon + 540) % 360 - 180));
      near(land.distance(a, b), 200_000, 150, `the distance from ${from}`);
      near(land.bearing(a, b), bearing, 0.04, `the bearing from ${from}`);
      near(land.distance(land.ahead(a, bearing, 200_000), b), 0, 150, `the way ahead of ${from}`);
    }
  }
});

Deno.test("a walker starts on the finest ground, and --look-at aims over the curve", async () => {
  const peak = travel([47, 11], 60, 150_000), far = island(peak, 3000, 30_000);
  const whole = planetWorld((lat, lon) => lon < 11.5 ? HILLS(lat, lon) : far(lat, lon), 9);
  const [goto, lookAt] = [whole.cellOf(47, 11), whole.cellOf(...peak)];
  const { world, options } = await arrive(whole, { goto, lookAt, eyeHeight: 2 });
  const view = startView(world, options), projection = new Projection();
  const [col, row] = goto.map(Math.floor),
    corners = [0, 1, 2, 3].map((k) =>
      HILLS(...placeAt((col + (k & 1) + 0.5) / 2 ** 17, (row + (k >> 1) + 0.5) / 2 ** 17))
    );
  assert.ok(view.camera.alt > Math.min(...corners) && view.camera.alt < Math.max(...corners) + 3);
  projection.aim(world, view, 1280, 720, 1);
  const { x, y } = projection.project(...lookAt, 3000);
  near(x, 640, 1, "the summit's column");
  near(y, 360, 1, "its row");
});

Deno.test("an orbit on a planet keeps its pivot in the middle of the picture", async () => {
  const whole = planetWorld(() => 500, 6), goto = whole.cellOf(70, 20);
  const { world, options } = await arrive(whole, {
    goto,
    view: "orbit",
    look: { heading: 90, pitch: -10 },
  });
  const projection = new Projection(), view = startView(world, options);
  projection.aim(world, view, 1280, 720, 1);
  const { x, y } = projection.project(...goto, 500);
  near(Math.hypot(x - 640, y - 360), 0, 0.2);
});

Deno.test("a tour of an endless map stays over the ground around its start", async () => {
  const whole = planetWorld(HILLS, 9), goto = whole.cellOf(-17, 179.95);
  const { world, options } = await arrive(whole, { goto, tour: true });
  const film = openFilm(world, options, 1),
    land = new TerrainQuery(siteAsDrawn(world, film.view(0)));
  for (let frame = 0; frame < film.frames; frame += 10) {
    const { camera } = film.view(frame);
    assert.ok(land.distance(spotOf(goto), camera) < 30_000 && camera.alt > 2800);
  }
});

Deno.test("without its start's ground a film fails, and a walk begins and follows what comes", async () => {
  const broken = (tiles) => ({ ...tiles, tile: () => Promise.reject(new TileError("no route")) });
  const whole = chunkedWorld(900, 900, () => 100, {}, broken),
    wanted = { goto: [300, 300], view: "walk", eyeHeight: 2 };
  await assert.rejects(arrive(whole, wanted), /no route/);
  const { world, options } = await arrive(whole, wanted, 1000),
    explorer = new Explorer(world, options);
  explorer.step();
  assert.equal(explorer.view.camera.alt, 102);
  const finer = worldOf(gridOf(3, 3, () => 130, { col0: 299, row0: 299 })).terrain;
  world.loaded.follow(() => finer);
  explorer.step();
  assert.equal(explorer.view.camera.alt, 132);
});

Deno.test("a survey that runs out of patience leaves no read under way", async () => {
  const signals = [];
  const stalled = (tiles) => ({
    ...tiles,
    tile: (_, signal) => new Promise(() => signals.push(signal)),
  });
  await arrive(chunkedWorld(900, 900, () => 100, {}, stalled), { goto: [300, 300] }, 20);
  assert.ok(signals.length > 0 && signals.every(({ aborted }) => aborted));
});

Deno.test("a walk that begins on the coarsest ground has a landscape, and looks level", async () => {
  const coarse = (tiles) => ({
    ...tiles,
    tile: (key) => key.level >= 7 ? tiles.tile(key) : Promise.reject(new TileError("no route")),
  });
  const whole = planetWorld(island([47, 11], 3000, 40_000), 12, {}, coarse);
  for (const lon of [11.1, 11.12, 11.14]) {
    const wanted = { goto: whole.cellOf(47, lon), view: "walk", eyeHeight: 2 };
    const { world, options } = await arrive(whole, wanted, 10_000);
    const { alt, pitch } = startView(world, options).camera, { heights } = world.loaded.landscape;
    // No slope of the island is steeper than 5°.
    assert.ok(pitch <= 0, `a pitch of ${pitch}`);
    near(heights[heights.length >> 1], alt, 50);
  }
});

Deno.test("a failure is told once, and withdrawn when the ground has come", () => {
  const shown = new Set();
  const report = new LoadingReport({
    notice: (text) => shown.add(text),
    withdraw: (text) => shown.delete(text),
  });
  const states = [[3, null], [2, "403"], [3, null], [0, "403"], [0, null]];
  assert.deepEqual(
    states.map(([pending, failure]) => [report.update({ pending, failure }), shown.size]),
    [
      ["loading 3", 0],
      ...Array(3).fill(["ground missing, retrying", 1]),
      [null, 0],
    ],
  );
});

Deno.test("a start below sea level is dry on land, and on the water over a sea floor", async () => {
  const bowl = (depth) => (i, j) => Math.hypot(i - 20, j - 20) * depth / 10 - depth;
  const coast = (depth) => (i, j) => (i - 30) * depth / 30 + Math.sin(i + j) / 9;
  for (
    const [name, at, dry] of [
      ["a basin", bowl(80), true],
      ["a rift with a lake", (i, j) => Math.max(coast(900)(i, j), -415), true],
      ["a polder", coast(5), true],
      ["land behind a sea that is stored as 0", (i, j) => j > 35 ? 0 : coast(60)(i, j), true],
      ["a shelf", coast(60), false],
      ["a shelf beside the deep", coast(900), false],
      ["a flooded caldera", bowl(900), false],
    ]
  ) {
    const whole = worldOf(gridOf(41, 41, at, { cellSize: [100, 100] }));
    const { world, options } = await arrive(whole, { goto: [20, 20], view: "walk", eyeHeight: 2 });
    const { water, camera } = startView(world, options);
    assert.equal(water, dry ? null : 0, name);
    near(camera.alt, (dry ? at(20, 20) : 0) + 2, 0.01, name);
    assert.equal(world.notes.some((note) => /dry land/.test(note)), dry, name);
    const stored = await arrive(whole, { camera: [20, 20, -1, 0, 0], keepsGuess: true });
    assert.equal(startView(stored.world, stored.options).water, 0, name);
  }
  const planet = planetWorld((lat, lon) => -400 + 900 * Math.hypot(lat - 31.5, lon - 35.5), 7);
  const { options } = await arrive(planet, { goto: planet.cellOf(31.5, 35.5), view: "walk" });
  assert.equal(options.water, "off");
});

Deno.test("the ground is curved when walking on a map in real units, and nowhere else", () => {
  const grid = gridOf(9, 9, (i) => i, { cellSize: [30, 30] }), camera = [4, 4, 99, 0, 0];
  const curved = (options, scene = {}) => startView(worldOf(grid, scene), options).guessedCurvature;
  assert.deepEqual(
    [{ view: "walk" }, { view: "fly" }, { camera }].map((options) => curved(options)),
    [true, true, true],
  );
  assert.ok(!curved({}) && !curved({ camera, keepsGuess: true }));
  assert.ok(!curved({ view: "walk" }, { heights: [0, 8], cellSize: [30, 30] }));
});

Deno.test("a walk that is sent into a hole starts on the true ground beside it, and says so", async () => {
  const inHole = (col, row) => col > 1000 && col < 3000 && row > 1000 && row < 3000;
  const heightAt = (col, row) => 500 + 40 * Math.sin(col / 9) * Math.cos(row / 11);
  const holed = (col, row) => inHole(col, row) ? NaN : heightAt(col, row);
  const whole = chunkedWorld(5000, 5000, holed);
  const wanted = { goto: [1700, 2000], view: "walk", eyeHeight: 2 };
  const { world, options } = await arrive(whole, wanted);
  const { col, row, alt } = startView(world, options).camera;
  assert.ok(!inHole(col, row) && col > 850, `it stands at ${col}, ${row}`);
  near(alt, heightAt(col, row) + 2, 0.5, "the eye");
  assert.match(world.notes.at(-1), /no data at that place, so the walk starts [78]\.\d+ km from/);
  for (const quiet of [{ ...wanted, goto: [500, 500] }, { ...wanted, view: "orbit" }]) {
    assert.deepEqual((await arrive(whole, quiet)).world.notes, whole.notes);
  }
  const small = worldOf(gridOf(65, 65, (i, j) => holed(i * 60, j * 60)), { voids: "open" });
  const { notes } = (await arrive(small, { ...wanted, goto: [30, 30] })).world;
  assert.match(notes.at(-1), /no data at that place/);
});
