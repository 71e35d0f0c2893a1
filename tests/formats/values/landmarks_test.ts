import assert from "node:assert/strict";
import { LandmarkFinder } from "../../../src/formats/values/landmarks.ts";
import { slopeOf } from "../../../src/formats/values/survey.ts";
import { near } from "../files.ts";

Deno.test("landmarks don't depend on the order or the cuts of the runs", () => {
  // The U is one void of 9 cells. The square touches it only at a corner.
  const rows = [".5.5555", ".9.5551", ".1.5595", "...5555", "555..55", "555..5."]
    .map((row) => Float64Array.from(row, Number));
  for (const cut of [0, 1, 2, 4]) {
    const finder = new LandmarkFinder();
    for (const [row, values] of [...rows.entries()].reverse()) {
      finder.add(values, cut, 7, 10, row);
      finder.add(values, 0, cut, 10, row);
    }
    assert.deepEqual(finder.finish(), {
      lowest: { col: 16, row: 1, value: 1 },
      highest: { col: 11, row: 1, value: 9 },
      largestVoid: { col: 10, row: 2, cells: 9, box: [10, 0, 3, 4] },
    });
  }
});

Deno.test("a plane has its slope at an edge and beside a void too", () => {
  const plane = [0, 3, 6, 8, 11, 14, 16, 19, 22], expected = Math.atan(0.5) * 180 / Math.PI;
  for (const missing of [[], [0, 1, 2], [0, 1, 2, 3, 6], [5]]) {
    const values = plane.map((value, at) => missing.includes(at) ? NaN : value);
    near(slopeOf({ col: 0, row: 0, values, stride: 2 }, [5, 10]), expected, 1e-9);
  }
});
