import assert from "node:assert/strict";
import { DepthTarget } from "../../../src/raster/visibility/depth_target.ts";
import { fillOddRow } from "../../../src/scene/cave/odd_rows.ts";

/** Tag, depth and grey: a far wall, a near pillar of the same tag, and a pool as far as the wall. */
const THINGS = { ".": [1, 0.1, 10], "#": [1, 0.5, 100], "~": [2, 0.1, 200] };

/** The greys of the middle one of three rows, with "shaded" for those that are left to a shader. */
function middleOf(...rows: string[]) {
  const width = rows[0].length, target = new DepthTarget(), pixels = new Int32Array(3 * width);
  target.reset(0, width, 0, 3);
  rows.forEach((row, y) =>
    [...row].forEach((thing, x) => {
      const [tag, depth, grey] = THINGS[thing];
      target.stencil[y * target.pitch + x] = tag;
      target.depth[y * target.pitch + x] = depth;
      pixels[y * width + x] = y === 1 ? 0 : grey + 2 * y;
    })
  );
  const shade = (y, from, to) => pixels.fill(-1, y * width + from, y * width + to);
  fillOddRow({ target, pixels, pitch: width, origin: 0 }, 1, width, shade);
  return Array.from(pixels.subarray(width, 2 * width), (grey) => grey < 0 ? "shaded" : grey);
}

Deno.test("a cave's odd row is the mean of its neighbours, or at an outline the one on its surface", () => {
  assert.deepEqual(middleOf("####..", "##....", "......"), [100, 100, 14, 14, 12, 12]);
  assert.deepEqual(middleOf("....", "..~~", ".~~~"), [12, 10, 204, 204]);
});

Deno.test("what lies in a cave's odd row alone is shaded", () => {
  assert.deepEqual(middleOf("....", ".##.", "...."), [12, "shaded", "shaded", 12]);
  assert.deepEqual(middleOf(".....", "....~", "....."), [12, 12, 12, 12, "shaded"]);
});
