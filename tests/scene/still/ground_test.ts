// Whole frames at the best quality.
import assert from "node:assert/strict";
import { forStills } from "../../../src/frame/finish.ts";
import { ORTHO_FOV } from "../../../src/scene/view.ts";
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
import { slow } from "../../support/needs.ts";

const palette = { file: "even", stops: [[0, 200, 150, 90, 255]] };
const SCENE = { quality: "best", exaggerate: 1, sun: [270, 45] };

/** From straight above a cell, with one cell of 10 m to each of 32 rows. */
const above = (col, row) =>
  viewOf([col, row, 160 / Math.tan(ORTHO_FOV * Math.PI / 360), 0, -90], {
    fov: ORTHO_FOV,
    block: true,
    palette,
    exaggerate: 1,
  });

Deno.test("a cliff's shadow is as long as the cliff is high, on one grid or in chunks", async () => {
  // The edge is at column 130, just past a chunk's, and the ground is 200 m lower to its east.
  const cliff = (col) => col <= 130 ? 300 : 100;
  const grid = worldOf(gridOf(257, 65, cliff, { cellSize: [10, 10] }), SCENE);
  for (const world of [grid, chunkedWorld(600, 300, cliff, SCENE)]) {
    const frame = await draw(forStills(world), above(150.5, 32), {
      width: 128,
      height: 32,
      samples: 2,
    });
    const red = (col) => colourAt(frame, col - 87, 16)[0], half = (red(140) + red(160)) / 2;
    assert.deepEqual(
      colourAt(frame, 10, 16),
      [200, 150, 90],
      "open, level ground keeps its colour",
    );
    assert.ok(red(140) < 0.65 * red(160));
    assert.ok(red(149) < half && red(151) > half, `${[148, 149, 150, 151, 152].map(red)}`);
    assert.ok(red(133) < red(146), "less sky is seen at the cliff's foot");
  }
});

Deno.test(
  "the bytes depend on neither the threads nor the frames before",
  { ignore: slow },
  async () => {
    const heights = (col, row) => 60 + 9 * hills(col, row),
      size = { width: 250, height: 90, samples: 2 };
    const views = [[60, 120, 260, 10, -15], [100, 100, 190, 300, -5]].map((camera) =>
      viewOf(camera, { water: 40, contours: 50 })
    );
    const worlds = () =>
      [
        worldOf(gridOf(129, 129, heights, { cellSize: [10, 10] }), SCENE),
        chunkedWorld(700, 500, heights, SCENE),
      ].map(forStills);
    const [alone, together] = [worlds(), worlds()];
    for (const at of [0, 1]) {
      const [first] = await drawAll(alone[at], views, size, 0);
      const [, again] = await drawAll(together[at], views.toReversed(), size, 3);
      assert.ok(first.stencil.includes(1) && first.stencil.includes(2));
      assert.equal(first.data.findIndex((byte, index) => byte !== again.data[index]), -1);
    }
  },
);
