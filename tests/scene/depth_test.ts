import assert from "node:assert/strict";
import { seededRandom } from "../../src/math/random.ts";
import { bilinear } from "../../src/terrain/terrain.ts";
import { draw, drawAll, gridOf, hills, viewOf, worldOf } from "../support/landscape.ts";
import { slow } from "../support/needs.ts";
import { cast, pixelOf, rayOf } from "./ray_caster.ts";

const LETTER = ["#####", "#....", "####.", "#....", "#....", "#...."];
/** Each mark of the letter is 6 × 5 cells, from (20, 6). */
const inLetter = (col: number, row: number) =>
  LETTER[Math.floor((row - 6) / 5)]?.[Math.floor((col - 20) / 6)] === "#";
const F = gridOf(71, 44, (col, row) => (inLetter(col, row) ? 6 : 0) + Math.sin(col + row * 2) / 4);
const SIZE = { width: 96, height: 64 };

const CAMERAS = {
  "from above": [35, 21.5, 60, 0, -90],
  "pitched": [60.2, 40.3, 19, 305, -31],
  "close to the ground": [30.4, 30.2, 0.45, 20, 4],
  "from outside the map": [-30, 70, 25, 52, -17],
  "from outside and underneath": [90, -20, -9, 230, 12],
};

for (const [name, camera] of Object.entries(CAMERAS)) {
  Deno.test(`depth agrees with a ray caster ${name}`, async () => {
    const { depth } = await draw(worldOf(F, { detail: 0 }), viewOf(camera), SIZE);
    let ground = 0;
    depth.forEach((drawn, at) => {
      const x = at % SIZE.width + 0.5, y = Math.floor(at / SIZE.width) + 0.5;
      const trace = (dx: number, dy: number) =>
        cast(F, camera, rayOf(camera, SIZE.width, SIZE.height, x + dx, y + dy));
      if (drawn < Infinity) ground++;
      const exact = trace(0, 0);
      if (drawn === exact || Math.abs(drawn / exact - 1) < 1e-3) return;
      // Vertices are snapped to 1/256 pixel, which may decide a pixel on an edge.
      const near = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(([a, b]) => trace(a / 128, b / 128));
      const between = drawn >= Math.min(...near) * 0.999 && drawn <= Math.max(...near) * 1.001;
      assert.ok(between, `(${x}, ${y}): drew ${drawn}, cast ${exact}`);
    });
    assert.ok(ground > 300, `${ground} pixels of ground`);
  });
}

Deno.test("from above with north up, the letter reads correctly", async () => {
  const { depth } = await draw(worldOf(F), viewOf([34.5, 20.5, 60, 0, -90]), SIZE);
  // The top of the letter is 54 below the eye, where a cell is 32·√3 / 54 pixels wide.
  const scale = 32 * Math.sqrt(3) / 54;
  const read = LETTER.map((line, row) =>
    Array.from(line, (_, col) => {
      const x = Math.floor(48 + (col - 2) * 6 * scale),
        y = Math.floor(32 + (row - 2.5) * 5 * scale);
      return depth[y * SIZE.width + x] < 57 ? "#" : ".";
    }).join("")
  );
  assert.deepEqual(read, LETTER);
});

Deno.test("cell size and exaggeration scale depth as they scale the ground", async () => {
  const flat = gridOf(9, 9, () => 5);
  const world = worldOf(flat, { cellSize: [30, 20], exaggerate: 3 });
  const { depth } = await draw(world, viewOf([4, 4, 15, 0, -90]), SIZE);
  for (const value of depth) assert.ok(Math.abs(value - 30) < 1e-4, `${value}`);
});

for (const [step, detail] of [[1, 1], [1, 6], [4, 2], [0.25, 1]]) {
  const name = `no sky shows inside terrain on a long walk (step ${step}, detail ${detail})`;
  Deno.test(name, { ignore: slow }, async () => {
    // The rim is the highest ground, so from inside nothing but sky is above the skyline.
    const grid = gridOf(203, 150, (x, y) => hills(x, y) + ((x - 101) ** 2 + (y - 75) ** 2) / 300);
    const random = seededRandom(5), views = [];
    for (let k = 0; k < 150; k++) {
      const col = 101 + 70 * Math.sin(k / 19), row = 75 + 50 * Math.sin(k / 13);
      const alt = bilinear(grid.values, 203, 150, col, row) + 4 + 12 * random();
      views.push(viewOf([col, row, alt, 360 * random(), 0]));
    }
    const size = { width: 160, height: 90 };
    for (const { stencil } of await drawAll(worldOf(grid, { step, detail }), views, size)) {
      for (let at = size.width; at < stencil.length; at++) {
        assert.ok(stencil[at] !== 0 || stencil[at - size.width] === 0, `sky under ground at ${at}`);
      }
      assert.ok(stencil.includes(1));
    }
  });
}

Deno.test("the simplified skyline stays within about a pixel of the full one", async () => {
  const grid = gridOf(400, 300, (x, y) => hills(x / 2, y / 2) * 2),
    size = { width: 320, height: 180 };
  const view = viewOf([200, 420, 30, 0, 0]);
  const [full, simple] = await Promise.all(
    [0, 1].map((detail) => draw(worldOf(grid, { detail }), view, size)),
  );
  const skyline = (stencil: Uint8Array, x: number) => {
    let y = 0;
    while (stencil[y * size.width + x] === 0) y++;
    return y;
  };
  let total = 0;
  for (let x = 90; x < 230; x++) {
    const off = Math.abs(skyline(full.stencil, x) - skyline(simple.stencil, x));
    assert.ok(off <= 2, `column ${x} is ${off} pixels off`);
    total += off;
  }
  assert.ok(total < 140 * 0.6, `${total} pixels off in all`);
  assert.notDeepEqual(simple.depth, full.depth);
});

Deno.test("a step that doesn't divide the map still reaches its edge", async () => {
  const slope = gridOf(12, 7, (col) => col), camera = [5.5, 3, 40, 0, -90];
  const [fine, coarse] = await Promise.all(
    [1, 8].map((step) => draw(worldOf(slope, { step, detail: 0 }), viewOf(camera), SIZE)),
  );
  assert.deepEqual(coarse.stencil, fine.stencil);
});

Deno.test("a step below 1 draws the bilinear surface", async () => {
  const corners = [[1.25, 0.5], [0.15, 0]], cell = gridOf(2, 2, (col, row) => corners[row][col]);
  const centre = async (step: number) => {
    const world = worldOf(cell, { step, detail: 0 });
    return 10 -
      (await draw(world, viewOf([0.5, 0.5, 10, 0, -90]), { width: 65, height: 65 })).depth[2112];
  };
  assert.ok(Math.abs(await centre(1) - 0.325) < 1e-3);
  assert.ok(Math.abs(await centre(0.25) - 0.475) < 1e-3);
});

Deno.test("a block is solid: its sides and water leave no gap, and water ends at them", async () => {
  const grid = gridOf(90, 61, hills), size = { width: 240, height: 160 };
  const views = [0, 50, 135, 200, 290].map((heading) => {
    const angle = heading * Math.PI / 180;
    const camera = [45 - 120 * Math.sin(angle), 30 + 120 * Math.cos(angle), 70, heading, -30];
    return viewOf(camera, { block: true, water: -1 });
  });
  for (const { stencil } of await drawAll(worldOf(grid), views, size)) {
    assert.ok(stencil.includes(2));
    for (let x = 0; x < size.width; x++) assert.equal(stencil[stencil.length - 1 - x], 0);
    for (let at = size.width; at < stencil.length - size.width; at++) {
      const around = [1, -1, size.width, -size.width].filter((gap) => stencil[at + gap] !== 0);
      assert.ok(stencil[at] !== 0 || around.length < 4, `a pinhole at ${at}`);
    }
  }
});

Deno.test("a large void is left open, and the ground beside it keeps its height", async () => {
  const holed = gridOf(41, 41, (x, y) => Math.abs(x - 20) < 8 && Math.abs(y - 20) < 8 ? NaN : 2740);
  const camera = [20, 20, 2770, 0, -90];
  const { depth } = await draw(worldOf(holed), viewOf(camera), SIZE);
  const [x, y] = pixelOf(camera, SIZE.width, SIZE.height, [20, 20, 2740]);
  assert.equal(depth[y * SIZE.width + x], Infinity);
  assert.deepEqual(
    new Set(depth.map((value) => Math.round(value * 100) / 100)),
    new Set([30, Infinity]),
  );
});

Deno.test("wireframe draws lines in place of the fill", async () => {
  const world = worldOf(gridOf(5, 5, () => 0), { detail: 0 }), camera = [2, 2, 4, 0, -90];
  const { stencil } = await draw(world, viewOf(camera, { wireframe: true }), SIZE);
  const tagAt = (col: number, row: number) => {
    const [x, y] = pixelOf(camera, SIZE.width, SIZE.height, [col, row, 0]).map(Math.floor);
    return Math.max(...[-1, 0, 1].map((dx) => stencil[y * SIZE.width + x + dx]));
  };
  assert.equal(tagAt(1, 1.5), 1, "a cell's side");
  assert.equal(tagAt(1.75, 1.25), 1, "the diagonal from north-east to south-west");
  assert.equal(tagAt(1.25, 1.25), 0, "where the other diagonal would be");
});
