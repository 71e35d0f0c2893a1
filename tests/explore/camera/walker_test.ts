import assert from "node:assert/strict";
import { seededRandom } from "../../../src/math/random.ts";
import { caveSite, drawnHeight, explore, near, randomCave, site } from "../sites.ts";

const plain = site(201, 201, () => 10);
const walkingAt = (col, row, heading) => ({ view: "walk", camera: [col, row, 0, heading, 0] });

Deno.test("speed builds to its top, and dies away after release", () => {
  const { hold, run } = explore(plain, walkingAt(100, 190, 0));
  hold("forward");
  const first = 190 - run(1).row;
  assert.ok(first > 0 && first < 0.05);
  near(run(30).row - run(30).row, 6, 0.01, "a second's walk");
  hold("forward", false);
  const released = run(0).row, coasted = run(60).row;
  assert.ok(released - coasted > 0.5);
  assert.equal(run(30).row, coasted);
});

Deno.test("speed is in ground units, whatever the cells' shape, and no more on a diagonal", () => {
  const oblong = site(201, 201, () => 0, { cellX: 2, cellY: 3 });
  const { hold, run } = explore(oblong, { ...walkingAt(50, 100, 90), speed: 12 });
  hold("forward");
  hold("right");
  const from = run(30), to = run(30);
  near((to.col - from.col) * 2, 12 / Math.SQRT2, 0.01, "east");
  near((to.row - from.row) * 3, 12 / Math.SQRT2, 0.01, "south");
});

Deno.test("a tap between two steps moves, and blur releases", () => {
  const { explorer, hold, run } = explore(plain, walkingAt(100, 100, 0));
  hold("turnRight");
  hold("turnRight", false);
  assert.ok(run(20).heading > 0);
  hold("forward");
  run(10);
  explorer.act({ kind: "blur" });
  assert.deepEqual(run(60), run(10));
});

Deno.test("Space walks on through a turn, until forward or back", () => {
  const { hold, press, run } = explore(plain, walkingAt(100, 100, 0));
  press("autoWalk");
  hold("turnLeft");
  run(5);
  hold("turnLeft", false);
  assert.notDeepEqual(run(60), run(1));
  hold("back");
  hold("back", false);
  assert.deepEqual(run(60), run(1));
});

Deno.test("the pointer turns by its sensitivity", () => {
  const { explorer, run } = explore(plain, { ...walkingAt(100, 100, 350), mouseSensitivity: 2 });
  explorer.act({ kind: "look", dx: 0.25, dy: 0.1 });
  assert.deepEqual([run(1).heading, run(0).pitch], [35, -18]);
});

Deno.test("the eye rides over the ground or the water, whichever is higher", () => {
  const { hold, run } = explore(site(41, 5, (i) => i, {}, { water: 20 }), walkingAt(2, 2, 90));
  hold("forward");
  for (let step = 0; step < 200; step++) {
    const { col, alt } = run(1);
    near(alt, Math.max(col, 20) + 2, 0.002);
  }
});

Deno.test("the eye is over the mesh even where the method is below it", () => {
  const ridge = site(2, 2, (i, j) => i + j === 1 ? 8 : 0);
  assert.equal(explore(ridge, walkingAt(0.5, 0.5, 0)).run(0).alt, 10);
  const slope = site(2, 2, (i) => 8 * i);
  assert.equal(explore(slope, { ...walkingAt(0, 0, 0), ground: "average" }).run(0).alt, 6);
});

Deno.test("the walker slides along the map's edge and stops in its corner", () => {
  const { hold, run } = explore(plain, walkingAt(190, 5, 30));
  hold("forward");
  const { col, row } = run(300);
  assert.deepEqual([col, row], [200, 0]);
});

Deno.test("the walker stops at a void at any speed", () => {
  for (const speed of [6, 5000]) {
    const cut = site(201, 21, (i) => i === 100 ? NaN : 10);
    const { hold, run } = explore(cut, { ...walkingAt(90, 10, 90), speed });
    hold("forward");
    const { col, alt } = run(120);
    assert.ok(col > 97 && col <= 99, `${col}`);
    assert.equal(alt, 12);
  }
});

Deno.test("flying follows the pitch, and stops at the ground", () => {
  const { hold, run } = explore(plain, { camera: [100, 150, 40, 0, -45] });
  hold("forward");
  const { row, alt } = run(15);
  near(40 - alt, 150 - row, 0.01);
  assert.equal(run(100).alt, 12);
});

Deno.test("in a cave, a low roof bars the way", () => {
  const cave = caveSite(41, () => 0, (i) => 12 - i / 3);
  const { hold, run } = explore(cave, walkingAt(5, 20, 90));
  hold("forward");
  near(12 - run(300).col / 3, 2.5, 0.1, "the roof where it stops");
});

Deno.test("in a cave, the walker slides along a slanting wall", () => {
  const cave = caveSite(61, () => 0, (i, j) => Math.max(0, Math.min(8, 2 * (j - i / 2 - 10))));
  const { hold, run } = explore(cave, walkingAt(50, 45, 0));
  hold("forward");
  const { col, row } = run(300);
  assert.ok(col < 35, `${col}`);
  near(row - col / 2, 11.5, 0.6, "the distance from the wall");
});

Deno.test("in a cave, the walker stands on a pool", () => {
  const cave = caveSite(21, (i) => i > 10 ? 0 : 3, () => 12, (i) => i > 10 ? 2.5 : NaN);
  assert.equal(explore(cave, walkingAt(15, 10, 0)).run(0).alt, 4.5);
});

Deno.test("a random walk or flight never passes through a cave's floor, roof or walls", () => {
  const moves = [
    "forward",
    "back",
    "left",
    "right",
    "turnLeft",
    "turnRight",
    "lookUp",
    "lookDown",
  ];
  for (let seed = 0; seed < 8; seed++) {
    const cave = randomCave(seed),
      { terrain } = cave,
      random = seededRandom(seed);
    const view = seed % 4 === 3 ? "fly" : "walk";
    const { hold, run } = explore(cave, { view, speed: seed % 2 ? 6 : 40 });
    const visited = new Set();
    let before = run(0);
    for (let step = 0; step < 2500; step++) {
      if (step % 15 === 0) {
        moves.forEach((move, n) => hold(move, random() < (n ? 0.25 : 0.8)));
      }
      const camera = run(1), { col, row, alt } = camera;
      const where = `seed ${seed}, step ${step}`;
      assert.ok(col > 0 && col < 47 && row > 0 && row < 47, where);
      assert.ok(alt > drawnHeight(terrain, terrain.heights, col, row), where);
      assert.ok(alt < drawnHeight(terrain, terrain.cave.ceiling, col, row), where);
      assert.ok((col < 30) === (before.col < 30) || Math.min(row, before.row) < 15, where);
      visited.add(`${Math.round(col)},${Math.round(row)}`);
      before = camera;
    }
    assert.ok(visited.size > 60, `seed ${seed} got stuck in ${visited.size} cells`);
  }
});
