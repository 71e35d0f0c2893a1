import assert from "node:assert/strict";
import type { Image } from "../../../src/core/grid.ts";
import type { SceneOptions } from "../../../src/options/world.ts";
import { FLAKE_FIELDS, placeFlakes, planSnowfall } from "../../../src/scene/snowfall.ts";
import type { View } from "../../../src/scene/view.ts";
import {
  colourAt,
  drawAll,
  gridOf,
  type Heights,
  hills,
  IMAGES,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { axesOf, pixelOf } from "../ray_caster.ts";

const FAR = 20, SIZE = { width: 320, height: 240 }, FOCAL = 120 / Math.tan(Math.PI / 6);
/** One flake that hangs still. */
const LONE: SceneOptions = { snowCount: 1, snowRange: [0, FAR], snowSize: 1, snowSpeed: 0 };

function flakesAt(options: SceneOptions, [eyeX, eyeY, eyeZ]: number[], frame = 0) {
  const snow = planSnowfall({ snowRange: [0, FAR], ...options }, plainImage(255, 255, 255), 2);
  const list = new Float64Array(snow.count * FLAKE_FIELDS);
  const end = placeFlakes(snow, { eyeX, eyeY, eyeZ }, frame, -Infinity, list);
  return Array.from({ length: end / FLAKE_FIELDS }, (_, k) => {
    const [x, y, z, width] = list.subarray(k * FLAKE_FIELDS);
    return { at: [x, y, z], width };
  });
}

const apart = (a: number[], b: number[]) => Math.hypot(...a.map((value, k) => value - b[k]));

/** The first flake found from eyes around the middle of the test map. */
function loneFlake(options = LONE) {
  for (let k = 0;; k++) {
    const [flake] = flakesAt(options, [60 + k % 3 * 13, 60 + (k / 3 | 0) % 3 * 13, 50 + k]);
    if (flake) return flake;
  }
}

const FLAKE = loneFlake(), [X, Y, Z] = FLAKE.at;

/** A camera that has the flake dead ahead. */
function facing(heading: number, pitch: number, distance: number) {
  const { forward } = axesOf([0, 0, 0, heading, pitch]);
  return [...FLAKE.at.map((value, k) => value - forward[k] * distance), heading, pitch];
}

/** The pixels that snow changes, and both frames. */
async function snowIn(camera: number[], more: {
  view?: Partial<View>;
  ground?: Heights;
  flake?: Image;
  options?: SceneOptions;
} = {}, size: { width: number; height: number; samples?: number } = SIZE) {
  const grid = gridOf(161, 161, more.ground ?? (() => 0));
  const options = { sun: [0, -7] as const, ...more.options ?? LONE };
  const world = worldOf(grid, options, { flake: more.flake ?? IMAGES.flake });
  const views = [false, true].map((snow) => viewOf(camera, { snow, ...more.view }));
  const [clear, snowy] = await drawAll(world, views, size), pixels: number[][] = [];
  for (let y = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const gain = colourAt(snowy, x, y)[1] - colourAt(clear, x, y)[1];
      if (gain !== 0) pixels.push([x + 0.5, y + 0.5, gain]);
    }
  }
  return { clear, snowy, pixels };
}

function boxOf(pixels: number[][]) {
  const [xs, ys] = [0, 1].map((k) => pixels.map((pixel) => pixel[k]));
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return { centre: [(left + right) / 2, (top + bottom) / 2], sides: [right - left, bottom - top] };
}

Deno.test("flakes fill the range evenly, and vary in size and speed about their means", () => {
  const options = { snowCount: 20000, snowRange: [8, FAR], snowSize: 0.5, snowSpeed: 3 } as const;
  const eye = [1234.5, -77, 310], flakes = flakesAt(options, eye);
  // The share of a cube that lies between two spheres.
  const expected = 20000 * Math.PI / 6 * (1 - (8 / FAR) ** 3);
  assert.ok(Math.abs(flakes.length - expected) < 250, `${flakes.length} flakes`);
  assert.ok(flakes.every(({ at }) => apart(at, eye) > 8 && apart(at, eye) < FAR));

  const later = flakesAt(options, eye, 1);
  const speeds = flakes.slice(0, 600).flatMap(({ at, width }) =>
    later.filter((next) => next.width === width && apart(next.at, at) < 0.2).map((next) =>
      (at[2] - next.at[2]) * 30
    )
  );
  for (const [values, mean] of [[flakes.map(({ width }) => width), 0.5], [speeds, 3]] as const) {
    assert.ok(
      Math.abs(values.reduce((a, b) => a + b) / values.length / mean - 1) <
        0.03,
    );
    assert.ok(Math.min(...values) > 0 && Math.max(...values) > 1.8 * Math.min(...values));
  }
});

Deno.test("flakes stay put in the world as the eye moves", () => {
  const here = [3, 4, 5], there = [9, -1, 12], options = { snowCount: 2000 };
  const inBoth = (eye: number[]) =>
    flakesAt(options, eye, 77).filter(({ at }) => apart(at, here) < FAR && apart(at, there) < FAR);
  assert.ok(inBoth(here).length > 500);
  assert.deepEqual(inBoth(there), inBoth(here));
});

Deno.test("a flake that leaves the range comes back on the opposite side, on every axis", () => {
  for (const axis of [0, 1]) {
    for (const way of [-1, 1]) {
      const moved = (by: number) => FLAKE.at.map((value, k) => value + (k === axis ? by * way : 0));
      assert.deepEqual(flakesAt(LONE, moved(FAR - 1))[0].at, FLAKE.at);
      assert.ok(apart(flakesAt(LONE, moved(FAR + 1))[0].at, moved(2 * FAR)) < 1e-9);
    }
  }
  // Upward it is also a new cycle, so it comes back somewhere else across.
  const above = [0, 1, 2, 3].flatMap((k) =>
    flakesAt(LONE, [X + k % 2 * FAR, Y + (k >> 1) * FAR, Z + 2 * FAR - 2])
  );
  assert.ok(above.length > 0 && above.every(({ at }) => Math.abs(at[2] - Z - 2 * FAR) < 1e-9));
});

Deno.test("a flake falls for a fixed period, and starts again from above at a new place", () => {
  const options = { ...LONE, snowSpeed: 30 }, passes: { frame: number; at: number[] }[] = [];
  // Four eyes at one height see the whole of the cube's middle.
  const seen = (frame: number) =>
    [0, 1, 2, 3].flatMap((k) => flakesAt(options, [k % 2 * FAR, (k >> 1) * FAR, 0], frame))[0]?.at;
  for (let frame = 0; frame < 400; frame++) {
    const now = seen(frame), next = seen(frame + 1);
    if (!now || !next) continue;
    assert.ok(next[2] < now[2] || (now[2] < -FAR + 2 && next[2] > FAR - 2));
    if (now[2] > 0 && next[2] <= 0) {
      const at = now.slice(0, 2).map((value) => (value + 400) % (2 * FAR));
      passes.push({ frame: frame + now[2] / (now[2] - next[2]), at });
    }
  }
  assert.ok(passes.length >= 6);
  const period = passes[1].frame - passes[0].frame;
  passes.slice(1).forEach(({ frame, at }, k) => {
    assert.ok(Math.abs(frame - passes[k].frame - period) < 1e-6);
    assert.ok(apart(at, passes[k].at) > 1);
  });
});

Deno.test("the seed chooses the places", () => {
  const places = (seed: number) => flakesAt({ snowCount: 50, seed }, [0, 0, 0]);
  assert.deepEqual(places(4), places(4));
  assert.ok(places(5).every((a) => places(4).every((b) => apart(a.at, b.at) > 0)));
});

Deno.test("a plain flake is a square that faces the viewer from any side", async () => {
  for (const [heading, pitch, distance] of [[0, 0, 6], [135, 50, 10], [250, -90, 4]]) {
    const view = { snowTexture: false };
    const { pixels } = await snowIn(facing(heading, pitch, distance), { view });
    const { centre, sides } = boxOf(pixels), side = FLAKE.width * FOCAL / distance;
    assert.ok(apart(centre, [160, 120]) <= 1);
    assert.ok(sides.every((length) => Math.abs(length - side) <= 1.01), `${sides}, not ${side}`);
    assert.ok(pixels.length >= (side - 1) ** 2);
  }
});

Deno.test("a flake is cut out by its alpha or, with none, by its brightness", async () => {
  // Only the top left quarter is flake.
  const picture = (outside: number[]): Image => ({
    width: 32,
    height: 32,
    data: Uint8Array.from(
      { length: 4096 },
      (_, at) => at < 2048 && at % 128 < 64 ? 255 : outside[at & 3],
    ),
  });
  const half = FLAKE.width * FOCAL / 5 / 2;
  for (const outside of [[255, 255, 255, 0], [0, 0, 0, 255]]) {
    const { pixels } = await snowIn(facing(40, 10, 5), { flake: picture(outside) });
    const { centre, sides } = boxOf(pixels);
    assert.ok(apart(centre, [160 - half / 2, 120 - half / 2]) < 1.5);
    assert.ok(sides.every((length) => Math.abs(length - half) < 2.5));
  }
});

Deno.test("a hill hides a flake, and snow leaves depth and stencil alone", async () => {
  const camera = facing(0, 0, 12);
  const ridge = (top: number): Heights => (_, row) => Math.abs(row - Y - 6) < 2 ? top : 0;
  assert.equal((await snowIn(camera, { ground: ridge(Z + 2) })).pixels.length, 0);
  const { pixels, clear, snowy } = await snowIn(camera, { ground: ridge(Z) });
  assert.ok(pixels.length > 10 && pixels.every(([, y]) => y < 120));
  assert.deepEqual(snowy.depth, clear.depth);
  assert.deepEqual(snowy.stencil, clear.stencil);
});

Deno.test("a flake is gone once it reaches ground or water", async () => {
  const camera = facing(0, -10, 6);
  for (const [level, shows] of [[Z - 0.01, true], [Z + 0.01, false]] as const) {
    for (const more of [{ ground: () => level }, { view: { water: level } }]) {
      assert.equal((await snowIn(camera, more)).pixels.length > 0, shows);
    }
  }
});

Deno.test("water mirrors a flake where the geometry says, unless reflection is off", async () => {
  const camera = facing(70, 0, 10), view = { water: Z - 2, snowTexture: false };
  const below = async (reflection: boolean) =>
    (await snowIn(camera, { view: { ...view, reflection } })).pixels.filter(([, y]) => y > 160);
  const expected = pixelOf(camera, 320, 240, [X, Y, Z - 4]);
  assert.ok(apart(boxOf(await below(true)).centre, expected) < 2);
  assert.equal((await below(false)).length, 0);
});

Deno.test("a frame is the same whether or not earlier ones were drawn", async () => {
  const world = worldOf(gridOf(81, 81, hills), { winter: true });
  const views = Array.from(
    { length: 12 },
    (_, k) => viewOf([40 + k, 70, 14, 9 * k, -10], { snow: true, water: 0, frame: k * 9 }),
  );
  const film = await drawAll(world, views, SIZE), [alone] = await drawAll(world, [views[11]], SIZE);
  assert.deepEqual(alone.data, film[11].data);
});

Deno.test("at 80×24, default snow is a scatter of bright flakes on a clear picture", async () => {
  const size = { width: 80, height: 48, samples: 2 };
  for (const frame of [0, 100, 1000]) {
    const { pixels } = await snowIn([80, 80, 1.7, 0, 10], { options: {}, view: { frame } }, size);
    const bright = pixels.filter(([, , gain]) => gain > 50).length;
    assert.ok(bright >= 15, `${bright} bright pixels`);
    assert.ok(pixels.length < 80 * 48 * 0.15, `${pixels.length} pixels changed`);
  }
});
