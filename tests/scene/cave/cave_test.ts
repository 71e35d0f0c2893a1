import assert from "node:assert/strict";
import { loadMap } from "../../../src/formats/load.ts";
import { assetPath } from "../../../src/platform/assets.ts";
import { seededRandom } from "../../../src/math/random.ts";
import type { SceneOptions } from "../../../src/options/world.ts";
import { findPools } from "../../../src/terrain/pools.ts";
import type { SceneImages } from "../../../src/terrain/source.ts";
import {
  colourAt,
  draw,
  drawAll,
  gridOf,
  type Heights,
  hills,
  IMAGES,
  inColour,
  plainImage,
  viewOf,
  worldFrom,
} from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";
import { cast, pixelOf, rayOf } from "../ray_caster.ts";

const WIDTH = 61, HEIGHT = 46, SIZE = { width: 160, height: 120 };

function caveOf(
  [floor, ceiling, water]: Heights[],
  options: SceneOptions = {},
  images: Partial<SceneImages> = {},
  [width, height] = [WIDTH, HEIGHT],
) {
  const values = (at: Heights) => gridOf(width, height, at).values;
  return worldFrom({
    grid: gridOf(width, height, floor),
    cave: { ceiling: values(ceiling), water: values(water) },
    fileSize: [width, height],
    images: { ...IMAGES, ...images },
    options: { exaggerate: 1, ...options },
  });
}

const SCENE = JSON.parse(await Deno.readTextFile(assetPath("scenes.json"))).cave;
const { grid, cave } = await loadMap(assetPath(SCENE.file), { cave: true });

function builtIn(options: SceneOptions = {}, images: Partial<SceneImages> = {}) {
  return worldFrom({
    grid,
    cave,
    fileSize: [grid.width, grid.height],
    images: { ...IMAGES, ...images },
    options: { ...SCENE.options, ...options },
  });
}

/** Seeded cameras in the air of the built-in cave, looking any way. */
function camerasInside(count: number) {
  const random = seededRandom(3), cameras: number[][] = [], unit = SCENE.options.heights[1] / 255;
  while (cameras.length < count) {
    const at = Math.floor(random() * grid.values.length);
    const low = Math.max(grid.values[at], cave!.water[at]) * unit, high = cave!.ceiling[at] * unit;
    if (high - low < 1) continue;
    const alt = low + (high - low) * (0.05 + 0.9 * random());
    cameras.push([at % grid.width, at / grid.width | 0, alt, 360 * random(), 120 * random() - 60]);
  }
  return cameras;
}

/** A hall with two sunken pools: one at 3 in the west, one at 4.5 in the east. */
const inWest: Heights = (x, y) => +(x >= 8 && x <= 26 && y >= 8 && y <= 36);
const inEast: Heights = (x, y) => +(x >= 34 && x <= 52 && y >= 8 && y <= 36);
const HALL: Heights[] = [
  (x, y) => inWest(x, y) || inEast(x, y) ? 0 : 5,
  () => 16,
  (x, y) => 3 * inWest(x, y) + 4.5 * inEast(x, y),
];

Deno.test("a pool is a connected region of water above the floor, flat at its median", () => {
  const water = [[5, 9, 0, 0, 0, 4], [6, 0, 0, 0, 8, 0], [0, 2, 0, 0, 0, 7]];
  const pools = findPools(6, 3, new Float32Array(18).fill(2), Float32Array.from(water.flat()));
  // Samples are joined along the mesh's diagonal, but not across it.
  assert.deepEqual(
    Array.from(pools),
    [[6, 6, NaN, NaN, NaN, 6], [6, NaN, NaN, NaN, 6, NaN], [NaN, NaN, NaN, NaN, NaN, 7]].flat(),
  );
});

Deno.test("floor, roof and pools are at the heights of their channels", async () => {
  const cameras = [
    [30, 22, 9, 0, -90],
    [30, 22, 9, 0, 90],
    [17, 22, 9, 0, -90],
    [43, 22, 9, 0, -90],
  ];
  const frames = await drawAll(caveOf(HALL), cameras.map((camera) => viewOf(camera)), SIZE);
  const middle = 60 * 160 + 80;
  assert.deepEqual(frames.map(({ depth }) => Math.round(depth[middle] * 1e4) / 1e4), [
    4,
    7,
    6,
    4.5,
  ]);
  assert.deepEqual(frames.map(({ stencil }) => stencil[middle]), [1, 1, 2, 2]);
});

Deno.test("--heights and --exaggerate move all three surfaces alike", async () => {
  const map = gridOf(WIDTH, HEIGHT, HALL[0], { fullScale: 255, metresPerValue: null });
  const [ceiling, water] = HALL.slice(1).map((at) => gridOf(WIDTH, HEIGHT, at).values);
  const world = worldFrom({
    ...{ grid: map, cave: { ceiling, water }, fileSize: [WIDTH, HEIGHT], images: IMAGES },
    options: { heights: [100, 610], exaggerate: 1.5 },
  });
  const views = [[30, -90], [30, 90], [17, -90]].map(([x, pitch]) =>
    viewOf([x, 22, 118, 0, pitch])
  );
  const depths = (await drawAll(world, views, SIZE)).map(({ depth }) => depth[60 * 160 + 80]);
  assert.deepEqual(depths.map((depth) => Math.round(depth * 1e3) / 1e3), [12, 21, 18]);
});

Deno.test("depth agrees with a ray caster on floor, roof, water and walls", async () => {
  const floor: Heights = (x, y) => hills(x * 2, y * 2) / 3;
  const roof: Heights = (x, y) => 6 + hills(y * 2 + 40, x * 2) / 2;
  const world = caveOf([floor, roof, () => -1], { detail: 0 });
  const surfaces = [floor, roof].map((at) => gridOf(WIDTH, HEIGHT, at));
  const random = seededRandom(8), met = new Set<number>();
  for (let tried = 0; tried < 8;) {
    const x = 1 + Math.floor(random() * 59), y = 1 + Math.floor(random() * 44);
    if (roof(x, y) - Math.max(floor(x, y), -1) < 2) continue;
    tried++;
    const alt = (Math.max(floor(x, y), -1) + roof(x, y)) / 2;
    const camera = [x, y, alt, 360 * random(), 80 * random() - 40], eye = camera.slice(0, 3);
    const { depth, stencil } = await draw(world, viewOf(camera), { width: 48, height: 36 });
    let wrong = 0;
    for (let at = 0; at < depth.length; at++) {
      const ray = rayOf(camera, 48, 36, at % 48 + 0.5, Math.floor(at / 48) + 0.5);
      const exit = (axis: number, last: number) =>
        ((ray[axis] > 0 ? last : 0) - eye[axis]) / ray[axis];
      const hits = [
        ...surfaces.map((surface) => cast(surface, eye, ray)),
        ray[2] < 0 ? (-1 - alt) / ray[2] : Infinity,
        Math.min(exit(0, WIDTH - 1), exit(1, HEIGHT - 1)),
      ];
      const nearest = Math.min(...hits), which = hits.indexOf(nearest);
      met.add(which);
      if (Math.abs(depth[at] / nearest - 1) > 2e-3 || stencil[at] !== (which === 2 ? 2 : 1)) {
        wrong++;
      }
    }
    assert.ok(wrong <= 3, `${wrong} pixels differ from ${camera}`);
  }
  assert.equal(met.size, 4);
});

Deno.test("no sky shows through, and no crack lets the border show", { ignore: slow }, async () => {
  const cameras = camerasInside(60), views = cameras.map((camera) => viewOf(camera));
  const frames = await drawAll(builtIn(), views, SIZE), cell = SCENE.options.cellSize[0];
  frames.forEach(({ depth, stencil }, k) => {
    assert.ok(!stencil.includes(0), `sky from ${cameras[k]}`);
    // The built-in cave is sealed well inside its border.
    for (let at = 0; at < depth.length; at++) {
      const ray = rayOf(cameras[k], 160, 120, at % 160 + 0.5, Math.floor(at / 160) + 0.5);
      const seen = [0, 1].map((axis) => cameras[k][axis] + ray[axis] * depth[at] / cell);
      assert.ok(seen.every((v) => v > 2 && v < grid.width - 3), `a crack from ${cameras[k]}`);
    }
  });
});

Deno.test("the nearest pool mirrors the roof where the geometry says; the other doesn't", {
  ignore: slow,
}, async () => {
  const camera = [6, 22, 8, 90, -12], size = { width: 320, height: 240 };
  const withSpike = (x: number, y: number) => Math.min(16, 10 + 3 * Math.hypot(x - 30, y - 20));
  const [bare, spiked] = await Promise.all(
    [HALL[1], withSpike].map((roof) =>
      draw(caveOf([HALL[0], roof, HALL[2]]), viewOf(camera), size)
    ),
  );
  const dull = await draw(caveOf(HALL), viewOf(camera, { reflection: false }), size);
  const change = (a: typeof bare, b: typeof bare, [x, y]: number[]) =>
    Math.max(
      ...colourAt(a, x | 0, y | 0).map((value, k) =>
        Math.abs(value - colourAt(b, x | 0, y | 0)[k])
      ),
    );
  const mirrored = (z: number) => pixelOf(camera, 320, 240, [30, 20, 2 * 3 - z]);
  assert.ok(change(bare, spiked, mirrored(11.5)) > 8);
  assert.ok(change(bare, spiked, mirrored(9)) <= 3);

  let changed = 0;
  for (let at = 0; at < bare.depth.length; at++) {
    const pixel = [at % 320, Math.floor(at / 320)];
    if (change(bare, dull, pixel) === 0) continue;
    const ray = rayOf(camera, 320, 240, pixel[0] + 0.5, pixel[1] + 0.5);
    assert.ok(Math.abs(8 + ray[2] * bare.depth[at] - 3) < 1e-3, `${pixel} isn't on the near pool`);
    changed++;
  }
  assert.ok(changed > 5000);
});

Deno.test("the lamp goes with the eye: a wall brightens as it nears, until fog hides it", async () => {
  const dry = [() => 0, () => 6, () => 0], white = { texture: plainImage(255, 255, 255) };
  const views = [55, 30, 6].map((x) => viewOf([x, 22, 3, 270, 0]));
  const reds = async (options: SceneOptions) =>
    (await drawAll(caveOf(dry, options, white), views, SIZE)).map((f) => colourAt(f, 80, 60)[0]);
  const [far, middle, near] = await reds({});
  assert.ok(far * 1.3 < middle && middle * 1.3 < near, `${far}, ${middle}, ${near}`);
  assert.ok((await reds({ fog: 25 }))[1] < 10);
});

Deno.test(
  "a cave's bytes don't depend on threads or on earlier frames",
  { ignore: slow },
  async () => {
    const views = [
      SCENE.camera,
      [170, 235, 5.4, 60, -20],
      [192, 500, 90, 0, -40],
      ...camerasInside(3),
    ].map((camera, k) => viewOf(camera, { frame: k * 31, wireframe: k === 5 }));
    const textures = { texture: inColour(IMAGES.clouds), waterTexture: inColour(IMAGES.waves) };
    for (
      const [world, size] of [[builtIn(), { width: 630, height: 471 }], [
        builtIn({ contours: 1 }, textures),
        { width: 200, height: 50, samples: 2 },
      ]] as const
    ) {
      const expected = await drawAll(world, views, size);
      const frames = (await drawAll(world, views.toReversed(), size, 7)).reverse();
      frames.forEach(({ data }, k) => {
        const at = data.findIndex((byte, n) => byte !== expected[k].data[n]) >>
          2;
        assert.ok(
          at < 0,
          `${size.width} wide, view ${k} differs at (${at % size.width}, ${at / size.width | 0})`,
        );
      });
    }
  },
);

Deno.test("tiny, solid, flooded and noisy caves give whole pictures, from inside and out", async () => {
  const random = seededRandom(5), noise = () => Math.floor(random() * 20);
  const solid = caveOf([() => 7, () => 7, () => 7]);
  assert.match(solid.notes.join(), /solid rock/);
  const worlds = [
    solid,
    caveOf([() => 0, () => 9, () => 2], {}, {}, [1, 1]),
    caveOf([() => 0, () => 9, () => 30]),
    caveOf([noise, noise, noise], { step: 4 }),
    caveOf([(x) => x < 20 ? NaN : 0, (x) => x < 20 ? NaN : 9, () => 1], { step: 0.5 }),
  ];
  const views = [[0.5, 0.5, 5, 135, 0], [0, 0, 5, 0, -90], [-40, 90, 60, 50, -30]];
  for (const world of worlds) {
    for (const size of [{ width: 1, height: 1 }, { width: 37, height: 24 }]) {
      for (const { data, depth } of await drawAll(world, views.map((at) => viewOf(at)), size)) {
        assert.ok(data.every((byte, at) => at % 4 < 3 || byte === 255));
        assert.ok(depth.every((distance) => distance > 0));
      }
    }
  }
});

Deno.test("every pool of the built-in cave is held in by rock, and can be walked to", () => {
  const { heights, width, cave: surfaces } = builtIn().terrain, { ceiling, pools } = surfaces!;
  const around = (at: number) => [at - 1, at + 1, at - width, at + width];
  const reached = new Set([SCENE.camera[1] * width + SCENE.camera[0]]), levels = new Set<number>();
  for (const at of reached) {
    if (!Number.isNaN(pools[at])) levels.add(pools[at]);
    for (const next of around(at)) {
      if (ceiling[next] - Math.max(heights[next], pools[next] || 0) > 2.4) reached.add(next);
    }
  }
  assert.deepEqual(levels, new Set(pools.filter((level) => !Number.isNaN(level))));
  assert.ok(levels.size >= 8);
  pools.forEach((level, at) => {
    const leaks = around(at).some((next) => Number.isNaN(pools[next]) && heights[next] < level);
    assert.ok(!leaks, `water stands in the air at (${at % width}, ${at / width | 0})`);
  });
});
