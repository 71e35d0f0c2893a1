// Maps that were probably misread: what is certain is acted on, and what is doubtful is said.
import assert from "node:assert/strict";
import type { HeightGrid } from "../../../src/core/grid.ts";
import { startView } from "../../../src/explore/camera/start.ts";
import type { SceneOptions } from "../../../src/options/world.ts";
import { measureTerrain } from "../../../src/terrain/measure/measure.ts";
import { usualRange } from "../../../src/terrain/terrain.ts";
import { gridOf, type Heights, hills, IMAGES, worldOf } from "../../support/landscape.ts";

function measured(at: Heights, facts: Partial<HeightGrid> = {}, options: SceneOptions = {}) {
  const grid = gridOf(80, 80, at, facts), notes: string[] = [];
  const terrain = measureTerrain({ grid, fileSize: [80, 80], images: IMAGES, options }, notes);
  return { ...terrain, usual: usualRange(terrain), said: notes.join("\n") };
}

const ground: Heights = (x, y) => 600 + x / 4 + y % 2;
const spiked = (...spikes: number[]): Heights => (x, y) =>
  y === 30 && x % 10 === 5 && spikes[(x - 5) / 10] || ground(x, y);
const collared = (lift: number): Heights => (x, y) =>
  Math.hypot(x - 40, y - 40) > 38 ? 0 : lift + hills(x, y);

Deno.test("a few impossible heights are no data, unless they are to be kept", () => {
  const { min, max, said } = measured(spiked(4200, -2500, 3000));
  assert.deepEqual([min, max], [600, 620.75]);
  assert.match(said, /3 cells.*4200.*--outliers keep/);
  const kept = measured(spiked(4200, -2500, 3000), {}, { outliers: "keep" });
  assert.deepEqual(kept.usual, [-2500, 4200]);
});

Deno.test("a mast stays, but doesn't decide the range", () => {
  const { max, usual, said } = measured(spiked(750));
  assert.deepEqual([max, usual], [750, [600, 620.75]]);
  assert.match(said, /1 cell .*--nodata/);
});

Deno.test("orbit frames the ground as it would without the mast", () => {
  const [bare, masted] = [ground, spiked(750)].map((at) =>
    startView(worldOf(gridOf(80, 80, at)), {}).camera
  );
  assert.ok(Math.abs(masted.alt - bare.alt) < 3, `${masted.alt}, ${bare.alt}`);
});

Deno.test("a wild pixel doesn't flatten a picture that has no unit", () => {
  const picture = { fullScale: 65535, cellSize: null, metresPerValue: null };
  const ratio = measured(spiked(60000), picture).zScale / measured(ground, picture).zScale;
  assert.ok(Math.abs(ratio - 1) < 0.05, `${ratio}`);
});

Deno.test("a lone peak, an islet and a coast are no outliers", () => {
  const cone: Heights = (x, y) => Math.max(0, 900 - 150 * Math.hypot(x - 40, y - 40));
  const islet: Heights = (x, y) => x === 9 && y === 9 ? 40 : 0;
  const coast: Heights = (x, y) => Math.max(0, hills(x, y));
  for (const at of [(x: number, y: number) => 20 + cone(x, y) + hills(x, y), islet, coast]) {
    const { min, max, usual, said } = measured(at, { cellSize: [90, 90] });
    assert.deepEqual([usual, said], [[min, max], ""]);
  }
});

Deno.test("zeros far from all other heights are no data where that is certain, else a note", () => {
  for (const lift of [1800, -3000]) {
    const { min, max, said } = measured(collared(lift), { cellSize: [10, 10] });
    assert.ok(min > lift - 12 && max < lift + 12);
    assert.match(said, /--nodata 0/);
  }
  const doubtful = measured(collared(40), { cellSize: [10, 10] });
  assert.equal(doubtful.min, 0);
  assert.match(doubtful.said, /If it means no data, give --nodata 0/);
});

Deno.test("a cell size that makes a needle is replaced; a blade or a spire is only doubted", () => {
  const needle = measured(ground, { cellSize: [0.0008, 0.0008] });
  const relief = (needle.max - needle.min) / (needle.cellX * 79);
  assert.ok(relief > 0.04 && relief < 0.21 && !needle.metric, `${relief}`);
  assert.match(needle.said, /can't be right[^]*--cell-size/);
  for (const cellSize of [[195, 1e6], [0.05, 0.05], [5e4, 5e4]] as const) {
    const { cellX, said } = measured(ground, { cellSize });
    assert.equal(cellX, cellSize[0]);
    assert.match(said, /If that is wrong, give --cell-size/);
  }
  assert.equal(measured(ground, { cellSize: [195, 1e6] }, { cellSize: [10, 10] }).said, "");
});
