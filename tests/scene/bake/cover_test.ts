import assert from "node:assert/strict";
import type { HeightGrid, Image } from "../../../src/core/grid.ts";
import type { SceneOptions } from "../../../src/options/world.ts";
import { beltsAt, latitudeOf } from "../../../src/terrain/measure/cover.ts";
import { bakeRow } from "../../../src/scene/bake/surface.ts";
import { SurfaceRow } from "../../../src/scene/bake/surface_row.ts";
import { daylightAt } from "../../../src/scene/light/daylight.ts";
import { lookOf } from "../../../src/options/look.ts";
import type { World } from "../../../src/scene/world.ts";
import {
  drapedWorld,
  drawAll,
  gridOf,
  type Heights,
  hills,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";

function placed(at: Heights, facts: Partial<HeightGrid> = {}, options: SceneOptions = {}) {
  const grid = gridOf(64, 64, at, { cellSize: [100, 100], ...facts });
  return worldOf(grid, { quality: "high", exaggerate: undefined, ...options });
}

/** The unlit colours and the lit texels along the map's middle row. */
function middleRow(world: World, options: SceneOptions = {}) {
  const row = new SurfaceRow(world, 256), texels = new Int32Array(256);
  row.measure(32);
  row.latitude = latitudeOf(world.cover, row.row);
  row.sunlit.fill(1);
  row.open.fill(1);
  bakeRow(world, { daylight: daylightAt({}, null), look: lookOf(options, null) }, row, texels);
  const share = (is: (r: number, g: number, b: number) => boolean) =>
    row.red.filter((red, x) => is(red, row.green[x], row.blue[x])).length / 256;
  return {
    green: share((r, g, b) => g > 1.05 * r && g > 1.2 * b),
    white: share((r, g, b) => Math.min(r, g, b) > 0.5),
    lit: Array.from(texels, (texel) => texel >> 8 & 255),
  };
}

const rolling = (lift: number): Heights => (x, y) => lift + 10 * hills(x, y);
const spread = (values: ArrayLike<number>) =>
  Math.max(...Array.from(values)) - Math.min(...Array.from(values));
const greens = ({ data }: Image) => data.filter((_, at) => at % 4 === 1);

Deno.test("temperate land is green; a sea floor, another body and polar ground are not", () => {
  assert.ok(middleRow(placed(rolling(300), { latitude: 48 })).green > 0.8);
  const others = [
    placed(rolling(-3000)),
    placed(rolling(-150)),
    placed(rolling(300), { depths: true }),
    placed(rolling(300), { body: "other", radius: 1_737_400 }),
    placed(rolling(300), { body: "other", radius: 3_396_190 }),
    placed(rolling(300), { latitude: 82 }),
    placed(rolling(300), { latitude: -70 }),
  ];
  assert.deepEqual(others.map((world) => middleRow(world).green), others.map(() => 0));
  assert.ok(middleRow(others[6]).white > 0.9);
});

Deno.test("a sea is put only where there can be one, and is always said", () => {
  const sea = (at: Heights, facts = {}, options = {}) => {
    const { defaults, notes } = placed(at, facts, options);
    return [defaults.water, notes.join().match(/--water \w+/)?.[0]];
  };
  assert.deepEqual(sea(rolling(0)), [0, "--water off"]);
  assert.deepEqual(sea(rolling(0), {}, { heights: [-256, 256] }), [0, "--water off"]);
  assert.deepEqual(sea(rolling(-3000)), [0, "--water off"]);
  assert.deepEqual(sea(rolling(300), { depths: true }), [0, "--water off"]);
  assert.deepEqual(sea(rolling(-250)), [null, "--water 0"]);
  assert.deepEqual(sea(rolling(0), { body: "other" }), [null, undefined]);
  assert.deepEqual(sea(rolling(0), {}, { water: 5 }), [5, undefined]);
});

Deno.test("declared depths are drawn below 0", () => {
  const { terrain } = placed((col) => 10 + col, { depths: true });
  assert.deepEqual([terrain.min, terrain.max], [-73, -10]);
});

Deno.test("ground that a sea was drained from is no rockier than the land above it", () => {
  const drained = placed((col) => col, { metresPerValue: null }, { heights: [-400, 100] });
  assert.ok(middleRow(drained).green > 0.8);
});

Deno.test("the snow line falls towards the poles, and stays above a plateau and low hills", () => {
  const peak: Heights = (col, row) => Math.max(1 - Math.hypot(col - 32, row - 32) / 19, 0);
  const snowLine = (at: Heights, latitude: number | null = null) =>
    beltsAt(placed(at).cover, latitude).snowLine;
  const mountain: Heights = (col, row) => 100 + 5000 * peak(col, row);
  const lines = [0, 35, 47, 60, 70, -60].map((latitude) => snowLine(mountain, latitude));
  assert.deepEqual(lines.map(Math.round), [4700, 3700, 2100, 1400, 700, 175]);
  assert.ok(snowLine((col, row) => 5500 - 1000 * peak(col, row), 33) > 5500);
  // With no latitude, it lies at 54% of a mountain and never under 2100 m.
  assert.equal(Math.round(snowLine(mountain)), 2800);
  assert.equal(snowLine((col, row) => 100 + 1800 * peak(col, row)), 2100);
});

Deno.test("light shows low relief, says so, and is true when an exaggeration is given", () => {
  const plain = placed((x, y) => 50 + hills(x, y) / 2), gray = { palette: "slope" } as const;
  assert.match(plain.notes.join(), /shading is strengthened.*--exaggerate 1/);
  const [guessed, given] = [gray, { ...gray, exaggerate: 1 }].map((options) =>
    spread(middleRow(plain, options).lit)
  );
  assert.ok(guessed > 30 && given < 10, `${guessed}, ${given}`);
  assert.equal(placed((x, y) => 900 + 50 * hills(x, y)).cover.shading, 1);
});

Deno.test("a guessed exaggeration changes the ground's shape, and not its light or cover", async () => {
  const world = placed((x, y) => 900 + 40 * hills(x, y), {}, { fog: "off" });
  // From very far above, a change of height moves nothing on screen.
  const from = (more: object) => viewOf([32, 32, 3e7, 0, -90], { fov: 0.01, ...more });
  const stretched = { camera: { ...from({}).camera, alt: 1e7 } };
  const [own, guessed, given] = await drawAll(world, [
    from({}),
    from({ ...stretched, guessedExaggeration: 3 }),
    from({ ...stretched, exaggerate: 3 }),
  ], { width: 32, height: 32 });
  const change = (frame: Image) =>
    greens(frame).reduce((sum, green, at) => sum + Math.abs(green - greens(own)[at]), 0) / 1024;
  assert.ok(change(guessed) < 1 && change(given) > 10, `${change(guessed)}, ${change(given)}`);
  assert.deepEqual(guessed.depth, given.depth);
  assert.notDeepEqual(guessed.depth, own.depth);
});

Deno.test("an even drape stays even, except around a walker's feet", async () => {
  const options = { quality: "high", fog: "off" } as const;
  const world = await drapedWorld(gridOf(129, 129, () => 5), options, plainImage(128, 128, 128));
  const [above, orbit, feet] = await drawAll(world, [
    viewOf([64, 64, 25, 0, -90]),
    viewOf([64, 64, 7, 0, -90], { block: true }),
    viewOf([64, 64, 6.7, 0, -90]),
  ], { width: 96, height: 96 });
  assert.deepEqual(new Set([...greens(above), ...greens(orbit)]), new Set([128]));
  assert.ok(spread(greens(feet)) > 4);
});

Deno.test("the map's far edge keeps the colour of the ground before it", async () => {
  const drape = plainImage(0, 0, 0);
  const world = await drapedWorld(gridOf(129, 129, () => 5), { quality: "high" }, drape);
  const size = { width: 128, height: 64 };
  const [frame] = await drawAll(world, [viewOf([64, 64, 12, 45, -10])], size);
  // The default haze alone, which is under a half at this distance.
  const haziest = Math.max(...greens(frame).filter((_, at) => frame.stencil[at] === 1));
  assert.ok(haziest < 110, `${haziest}`);
});
