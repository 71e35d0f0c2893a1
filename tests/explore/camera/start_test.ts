import assert from "node:assert/strict";
import { InputError } from "../../../src/core/errors.ts";
import { startView } from "../../../src/explore/camera/start.ts";
import { TerrainQuery } from "../../../src/terrain/query/query.ts";
import { castRay } from "../../../src/terrain/query/ray_cast.ts";
import {
  awkwardSites,
  caveSite,
  drawnHeight,
  explore,
  grid,
  near,
  randomCave,
  site,
} from "../sites.ts";

const SITES = awkwardSites();

/** Where a point lands in the picture, from −1 to 1 on each axis, and its depth. */
function project({ cellX, cellY, zScale }, { camera, fov }, aspect, [col, row, alt]) {
  const h = camera.heading * Math.PI / 180, p = camera.pitch * Math.PI / 180;
  const d = [(col - camera.col) * cellX, (camera.row - row) * cellY, (alt - camera.alt) * zScale];
  const dot = (v) => v[0] * d[0] + v[1] * d[1] + v[2] * d[2];
  const z = dot([Math.sin(h) * Math.cos(p), Math.cos(h) * Math.cos(p), Math.sin(p)]);
  const y = dot([-Math.sin(h) * Math.sin(p), -Math.cos(h) * Math.sin(p), Math.cos(p)]);
  const tan = Math.tan(fov * Math.PI / 360);
  return [dot([Math.cos(h), -Math.sin(h), 0]) / z / tan / aspect, y / z / tan, z];
}

Deno.test("a map opens whole and large, from the south, at any aspect and field of view", () => {
  for (const [name, map] of Object.entries(SITES)) {
    const { terrain: t } = map;
    const side = Math.max((t.width - 1) * t.cellX, (t.height - 1) * t.cellY) *
      t.stride;
    for (const [aspect, fov] of [[16 / 9, 60], [0.3, 60], [1, 20], [5, 70]]) {
      const view = startView(map, { fov }, aspect);
      let reach = 0, top = -1, bottom = 1;
      t.heights.forEach((height, at) => {
        if (Number.isNaN(height)) return;
        const col = t.col0 + at % t.width * t.stride,
          row = t.row0 + Math.floor(at / t.width) * t.stride;
        for (const alt of [height, t.min - 0.03 * side / t.zScale]) {
          const [x, y, z] = project(t, view, aspect, [col, row, alt]);
          assert.ok(z > 0);
          reach = Math.max(reach, Math.abs(x), Math.abs(y));
          [top, bottom] = [Math.max(top, y), Math.min(bottom, y)];
        }
      });
      assert.ok(reach > 0.7 && reach < 1, `${name} at ${aspect} reaches ${reach}`);
      assert.ok(view.block && Math.cos(view.camera.heading * Math.PI / 180) > 0.9);
    }
  }
});

Deno.test("the water around an island in a void is in frame too", () => {
  const island = (i, j) => Math.hypot(i - 20, j - 20) < 8 ? i - 15 : NaN;
  const map = site(65, 65, island, {}, { water: 0 }), view = startView(map, {}, 16 / 9);
  for (const corner of [[0, 0], [0, 64], [64, 0], [64, 64]]) {
    const [x, y, z] = project(map.terrain, view, 16 / 9, [...corner, 0]);
    assert.ok(z > 0 && Math.abs(x) < 1 && Math.abs(y) < 1, `${corner} lands at ${[x, y]}`);
  }
});

Deno.test("a walk starts on valid, dry ground", () => {
  for (const [name, map] of Object.entries(SITES)) {
    const { camera, block } = startView(map, { view: "walk" });
    const ground = drawnHeight(map.terrain, map.terrain.heights, camera.col, camera.row);
    assert.ok(ground > (map.defaults.water ?? -1) && camera.alt > ground && !block, name);
  }
});

Deno.test("a walk starts facing the only mountain", () => {
  const map = site(201, 201, (i, j) => 25 * Math.exp(-((i - 150) ** 2 + (j - 60) ** 2) / 900));
  const view = startView(map, { view: "walk" });
  const [x, y, z] = project(map.terrain, view, 16 / 9, [150, 60, 25]);
  assert.ok(z > 20 && Math.abs(x) < 0.6 && Math.abs(y) < 1);
});

Deno.test("a cave starts in open space, however small or low", () => {
  const pocket = caveSite(200, () => 5, (i, j) => Math.hypot(i - 3, j - 196) < 2.5 ? 12 : 5);
  const crawl = caveSite(30, () => 5, (i) => i > 20 ? 5.5 : 4);
  for (const cave of [randomCave(1), randomCave(2), pocket, crawl]) {
    const { col, row, alt } = startView(cave, {}).camera, { terrain } = cave;
    assert.ok(alt > drawnHeight(terrain, terrain.heights, col, row));
    assert.ok(alt < drawnHeight(terrain, terrain.cave.ceiling, col, row));
  }
});

Deno.test("a camera opens exactly there, flying if it is above eye height", () => {
  const cases = [
    [20.123456789, 7, "walk"],
    [20, 5.5, "walk"],
    [20, 7.5, "fly"],
    [-50, 6, "fly"],
  ];
  for (const [col, alt, mode] of cases) {
    const { explorer, run } = explore(SITES.flat, { camera: [col, 20, alt, -10, 3] });
    assert.deepEqual(run(10), { col, row: 20, alt, heading: -10, pitch: 3 });
    assert.deepEqual([explorer.rig.mode, explorer.view.block], [mode, false]);
  }
  const orbit = startView(SITES.flat, { camera: [-9, 80, 50, 20, -30], view: "orbit" });
  assert.deepEqual([orbit.block, orbit.camera.col, orbit.camera.alt], [true, -9, 50]);
});

Deno.test("a built-in scene starts at home, on foot", () => {
  const { camera } = startView(SITES.flat, { home: [10, 12, 99, 45, 4], eyeHeight: 3 });
  assert.deepEqual(camera, { col: 10, row: 12, alt: 8, heading: 45, pitch: 4 });
});

Deno.test("a walker on a summit or at a wall's foot has both land and sky in view", () => {
  const cone = site(101, 101, (i, j) => 60 - Math.hypot(i - 50, j - 50));
  const pit = site(101, 101, (i, j) => Math.hypot(i - 50, j - 50));
  for (const map of [cone, pit]) {
    const { camera } = startView(map, { goto: [50, 50], view: "walk" });
    const land = new TerrainQuery(map);
    const meets = (tilt) => castRay(land, { ...camera, pitch: camera.pitch + tilt }, null) !== null;
    assert.deepEqual([meets(-5), meets(29)], [true, false]);
  }
});

Deno.test("no walk starts on ground that was made up to fill a void", () => {
  const hill = (i, j) => 30 * Math.exp(-((i - 40) ** 2 + (j - 40) ** 2) / 600);
  const filled = Uint8Array.from(grid(81, 81, (i, j) => Math.hypot(i - 40, j - 40) < 36));
  for (const goto of [undefined, [40, 30]]) {
    const { col, row } = startView(site(81, 81, hill, { filled }), { view: "walk", goto }).camera;
    assert.ok(Math.hypot(col - 40, row - 40) >= 36);
  }
});

Deno.test("a place with a way to look is stood at, and a place looked at is in the middle", () => {
  const map = SITES.cropped, { terrain } = map, goto = [1100, 400];
  const { camera, block } = startView(map, { goto, look: { heading: 123, pitch: -7 } });
  assert.deepEqual([camera.col, camera.row, camera.heading, camera.pitch], [...goto, 123, -7]);
  assert.equal(block, false);
  const point = [1200, 330, drawnHeight(terrain, terrain.heights, 1200, 330)];
  for (const options of [{ goto }, { goto, view: "fly" }, { view: "walk" }, {}]) {
    const view = startView(map, { ...options, lookAt: [1200, 330] });
    near(Math.hypot(...project(terrain, view, 1, point).slice(0, 2)), 0, 1e-3);
  }
  assert.equal(startView(map, { look: { heading: 90 } }).camera.heading, 90);
});

Deno.test("goto centres a place, or says that it is off the map", () => {
  const map = SITES.cropped, { terrain } = map;
  const point = [1100, 400, drawnHeight(terrain, terrain.heights, 1100, 400)];
  for (const view of [undefined, "fly"]) {
    const [x, y] = project(terrain, startView(map, { goto: [1100, 400], view }), 1, point);
    near(Math.hypot(x, y), 0, 1e-3);
  }
  const { col, row } = startView(map, { goto: [1100, 400], view: "walk" }).camera;
  assert.deepEqual([col, row], [1100, 400]);
  assert.throws(() => startView(map, { goto: [20, 400] }), InputError);
});

Deno.test("an orbit circles and zooms about a point that stays in the middle", () => {
  const { explorer, hold, press, run } = explore(SITES.flat, { goto: [10, 25] });
  const middle = () => project(SITES.flat.terrain, explorer.view, 1, [10, 25, 5]);
  const distance = middle()[2];
  hold("turnRight");
  run(40);
  hold("turnRight", false);
  press("faster");
  assert.ok(run(60).heading > 60);
  near(Math.hypot(middle()[0], middle()[1]), 0, 1e-3);
  near(middle()[2], distance / 1.25, 0.01);
});

Deno.test("V goes through fly and orbit, and back to where the walk was", () => {
  const { explorer, press, run } = explore(SITES.hills, { view: "walk" });
  const start = run(1);
  const modes = [1, 2, 3].map(() => (press("view"), run(1), explorer.rig.mode));
  assert.deepEqual(modes, ["fly", "orbit", "walk"]);
  near(
    Math.hypot(run(0).col - start.col, run(0).row - start.row, run(0).alt - start.alt),
    0,
    0.01,
  );
});

Deno.test("water steps through round levels, carries the walker, and drains to off", () => {
  const { explorer, press, run } = explore(site(9, 9, (i) => i * 12.5), {
    view: "walk",
    goto: [0, 4],
  });
  assert.deepEqual([press("waterUp"), press("waterUp")], [
    "water 1",
    "water 2",
  ]);
  assert.equal(run(1).alt, 4);
  assert.deepEqual([1, 2, 3].map(() => press("waterDown")), [
    "water 1",
    "water 0",
    "water off",
  ]);
  assert.deepEqual([explorer.view.water, run(1).alt], [null, 2]);
});

Deno.test("the time moves by quarters of an hour, between dawn and dusk", () => {
  const { explorer, press } = explore(SITES.flat, { time: 19 });
  assert.deepEqual([1, 2, 3].map(() => press("timeUp")), [
    "time 19:15",
    "time 19:30",
    "time 19:30",
  ]);
  assert.equal(explorer.view.time, 19.5);
});

Deno.test("a changed map keeps the camera, but a walker follows the ground", () => {
  for (const [view, rise] of [["orbit", 0], ["walk", 1]]) {
    const { explorer, run } = explore(SITES.flat, { view });
    const before = run(1);
    explorer.replaceSite(site(40, 40, () => 6));
    assert.deepEqual(run(1), { ...before, alt: before.alt + rise });
  }
});
