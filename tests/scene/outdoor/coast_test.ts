import assert from "node:assert/strict";
import {
  colourAt,
  drapedWorld,
  draw,
  gridOf,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { pixelOf } from "../ray_caster.ts";
import { slow } from "../../support/needs.ts";

const SIZE = { width: 400, height: 400 };

function tagAt({ stencil }: { stencil: Uint8Array }, camera: number[], point: number[]) {
  const [x, y] = pixelOf(camera, SIZE.width, SIZE.height, point).map(Math.floor);
  return stencil[y * SIZE.width + x];
}

Deno.test("a winding coast stays in place, though the land behind it is a hair above the sea", async () => {
  const shore = (row: number) => 128 + 40 * Math.sin(row / 11);
  const grid = gridOf(257, 257, (col, row) => col > shore(row) ? 0.01 : 0);
  const camera = [128, 128, 260, 0, -90];
  const frame = await draw(worldOf(grid), viewOf(camera, { water: 0 }), SIZE);
  const coast = Array.from({ length: 2561 }, (_, k) => [shore(k / 10), k / 10]);
  let worst = 0;
  for (let row = 4; row < 253; row++) {
    for (let col = 4; col < 253; col++) {
      if (tagAt(frame, camera, [col, row, 0]) === (col > shore(row) ? 1 : 2)) continue;
      worst = Math.max(worst, Math.min(...coast.map(([x, y]) => Math.hypot(x - col, y - row))));
    }
  }
  // A cell's diagonal, and two pixels of 0.75 cells: one of detail and one of rounding.
  assert.ok(worst < Math.SQRT2 + 1.5, `${worst} cells from the coast`);
});

Deno.test("a block's water fills a void, and has a face where there is no ground", async () => {
  const grid = gridOf(65, 65, (col, row) => row > 32 ? NaN : col / 8 - 2);
  const camera = [32, 130, 50, 0, -28], world = worldOf(grid), { base } = world.extent;
  const frame = await draw(world, viewOf(camera, { water: 0, block: true }), SIZE);
  assert.equal(tagAt(frame, camera, [32, 50, 0]), 2);
  assert.equal(tagAt(frame, camera, [32, 64, base / 2]), 2);
  assert.equal(tagAt(frame, camera, [32, 64, base - 1]), 0);
  assert.equal(tagAt(frame, camera, [56, 32, 2.5]), 1);
});

Deno.test(
  "in orbit, a map that is mostly under water shows its bed",
  { ignore: slow },
  async () => {
    const grid = gridOf(129, 129, (col) => col / 4 - 30);
    const options = { quality: "high", fog: "off", sun: [0, 60] } as const;
    const [white, black] = await Promise.all(
      [255, 0].map((grey) => drapedWorld(grid, options, plainImage(grey, grey, grey))),
    );
    const showsBed = async (block: boolean) => {
      const view = viewOf([64, 64, 60, 180, -85], { water: 0, fov: 5, block });
      const frames = [await draw(white, view, SIZE), await draw(black, view, SIZE)];
      return colourAt(frames[0], 200, 200)[1] > colourAt(frames[1], 200, 200)[1] + 10;
    };
    assert.deepEqual([await showsBed(false), await showsBed(true)], [false, true]);
  },
);
