import assert from "node:assert/strict";
import { withShoreline } from "../../../src/terrain/lod/shoreline.ts";
import { drawAll, gridOf, hills, viewOf, worldOf } from "../../support/landscape.ts";

const SIZE = { width: 240, height: 240 };

Deno.test("a flood on nearly level ground lies where the full mesh puts it, at any level", async () => {
  // Its relief is far below a pixel, so only the shoreline calls for any vertex.
  const grid = gridOf(150, 117, (x, y) => 10 + hills(x, y) / 100);
  const views = [9.95, 10, 10.033, 10.07].flatMap((water) => [
    viewOf([75, 58, 150, 0, -90], { water }),
    viewOf([75, 150, 70, 0, -35], { water, block: true }),
  ]);
  const [simple, full] = [
    await drawAll(worldOf(grid), views, SIZE),
    await drawAll(worldOf(grid, { detail: 0 }), views, SIZE),
  ];
  views.forEach(({ water }, view) => {
    const land = full[view].stencil.filter((tag) => tag === 1).length;
    const wrong = simple[view].stencil.filter((tag, at) => tag !== full[view].stencil[at]).length;
    assert.ok(land > 1000 && wrong < land / 100, `${wrong} of ${land} at ${water}`);
  });
});

Deno.test("no vertex ranks below one that needs it, so a shoreline opens no crack", () => {
  const { terrain, tree } = worldOf(gridOf(150, 117, (x, y) => hills(x, y) / 100));
  for (const water of [-0.06, 0.005, 0.1]) {
    const { codes, levels } = withShoreline(terrain, tree, water);
    assert.notDeepEqual(codes, tree.codes);
    const code = (level: number, x: number, y: number, field: number) =>
      codes[levels[level].start + y * levels[level].perRow + 3 * x + field];
    levels.slice(0, -1).forEach(({ half }, level) => {
      for (let y = 0; y * 2 * half < 116; y++) {
        for (let x = 0; x * 2 * half < 149; x++) {
          const sides = [[x, y, 1], [x, y + 1, 1], [x, y, 2], [x + 1, y, 2]];
          const centre = code(level, x, y, 0);
          assert.ok(sides.every(([i, j, field]) => code(level, i, j, field) <= centre));
          assert.ok(centre <= code(level + 1, x >> 1, (y >> 1) + y % 2, 1));
          assert.ok(centre <= code(level + 1, (x >> 1) + x % 2, y >> 1, 2));
        }
      }
    });
  }
});
