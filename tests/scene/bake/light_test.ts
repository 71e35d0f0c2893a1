import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMap } from "../../../src/formats/load.ts";
import { daylightAt } from "../../../src/scene/light/daylight.ts";
import { createShadeGrid } from "../../../src/scene/light/shade_grid.ts";
import { castShadows, shadowLines } from "../../../src/scene/bake/shadows.ts";
import type { World } from "../../../src/scene/world.ts";
import {
  colourAt,
  drapedWorld,
  draw,
  gridOf,
  plainImage,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { lacksSharedData, SHARED_DATA } from "../../support/needs.ts";
import { pixelOf } from "../ray_caster.ts";

const WHITE = { texture: plainImage(255, 255, 255) }, SIZE = { width: 256, height: 256 };
const radians = (degrees: number) => degrees * Math.PI / 180;

function sunlight({ terrain }: World, sun: [number, number], lines = 50) {
  const grid = createShadeGrid(terrain, 4096), light = daylightAt({ sun }, null);
  for (let from = 0; from < shadowLines(grid); from += lines) {
    castShadows(terrain, light, grid, from, Math.min(from + lines, shadowLines(grid)));
  }
  return grid.values;
}

Deno.test("plain ground is texture × a tone from half to full × light", async () => {
  const terraces = gridOf(61, 61, (col) => col < 20 ? 0 : col < 40 ? 1 : 2),
    camera = [30, 30, 60, 0, -90];
  const tones = async (sun: [number, number], texture = WHITE) => {
    const frame = await draw(worldOf(terraces, { sun, fog: "off" }, texture), viewOf(camera), SIZE);
    return [10, 30, 50].map((col) =>
      colourAt(frame, Math.floor(pixelOf(camera, 256, 256, [col, 30, 1])[0]), 128)
    );
  };
  assert.deepEqual(await tones([0, 90]), [[128, 128, 128], [191, 191, 191], [255, 255, 255]]);
  assert.deepEqual((await tones([0, 90], { texture: plainImage(200, 100, 0) }))[2], [200, 100, 0]);
  // 35% ambient, and the rest by the sine of 30°.
  assert.equal((await tones([0, 30]))[2][0], Math.round(255 * 0.675));
});

Deno.test("a drape keeps its own colours, with north up", async () => {
  const quarters = [[200, 30, 30], [30, 160, 30], [30, 30, 200], [220, 220, 40]];
  const data = Uint8Array.from({ length: 64 * 64 * 4 }, (_, at) => {
    return [...quarters[(at >> 7 & 1) + (at >> 13) * 2], 255][at & 3];
  });
  const options = { quality: "high", fog: "off" } as const, camera = [31.5, 31.5, 60, 0, -90];
  const world = await drapedWorld(gridOf(64, 64, () => 0), options, {
    width: 64,
    height: 64,
    data,
  });
  const frame = await draw(world, viewOf(camera), { width: 8, height: 8, samples: 8 });
  quarters.forEach((colour, k) => {
    const seen = colourAt(frame, 2 + (k & 1) * 3, 2 + (k >> 1) * 3);
    assert.ok(seen.every((value, channel) => Math.abs(value - colour[channel]) <= 4), `${seen}`);
  });
});

Deno.test("the slope palette marks what is steeper than the limit, whatever the exaggeration", async () => {
  const slopes = gridOf(61, 61, (col) => col < 30 ? col * 0.5 : 15 + (col - 30) * 0.7);
  const options = {
    palette: "slope",
    maxSlope: 30,
    exaggerate: 0.2,
    sun: [0, 90],
    fog: "off",
  } as const;
  const frame = await draw(worldOf(slopes, options), viewOf([30, 30, 400, 0, -90]), SIZE);
  const marked = (x: number) => colourAt(frame, x, 128)[0] > 3 * colourAt(frame, x, 128)[1];
  assert.deepEqual([marked(90), marked(166)], [false, true]);
});

Deno.test("contours lie at multiples of their interval", async () => {
  const ramp = gridOf(61, 61, (col) => col / 10), camera = [30, 30, 60, 0, -90];
  const options = { sun: [0, 90], fog: "off" } as const;
  const [bare, lined] = await Promise.all(
    [undefined, 2].map((contours) =>
      draw(worldOf(ramp, { ...options, contours }, WHITE), viewOf(camera), SIZE)
    ),
  );
  const lines = [20, 40].map((col) => pixelOf(camera, 256, 256, [col, 30, col / 10])[0]);
  for (let x = 30; x < 226; x++) {
    const off = Math.min(...lines.map((line) => Math.abs(x + 0.5 - line)));
    const inked = colourAt(lined, x, 128)[0] < colourAt(bare, x, 128)[0] - 20;
    if (off <= 0.5 || off >= 1.5) assert.equal(inked, off <= 0.5, `column ${x}`);
  }
});

Deno.test("at the fog's distance nothing of the ground shows", async () => {
  const [red, blue] = await Promise.all([[255, 0, 0], [0, 0, 255]].map(([r, g, b]) => {
    const world = worldOf(gridOf(201, 201, () => 0), { fog: 50 }, { texture: plainImage(r, g, b) });
    return draw(world, viewOf([100, 190, 8, 0, -10]), SIZE);
  }));
  red.depth.forEach((depth, at) => {
    if (depth >= 50) assert.equal(red.data[at * 4], blue.data[at * 4]);
    if (depth < 20) assert.ok(red.data[at * 4] > blue.data[at * 4] + 20);
  });
});

for (const [azimuth, elevation] of [[90, 45], [200, 30], [315, 20], [20, 25]]) {
  Deno.test(`a pole's shadow follows a sun at ${azimuth}°, ${elevation}°`, async () => {
    const pole = gridOf(129, 129, (col, row) => Math.hypot(col - 64, row - 64) < 1.5 ? 16 : 0);
    const options = { quality: "high", fog: "off", sun: [azimuth, elevation] } as const;
    const camera = [64, 64, 110, 0, -90],
      frame = await draw(worldOf(pole, options, WHITE), viewOf(camera), SIZE);
    const length = 16 / Math.tan(radians(elevation));
    const shaded = (distance: number, turn = 0) => {
      const angle = radians(azimuth + turn);
      const point = [64 - distance * Math.sin(angle), 64 + distance * Math.cos(angle), 0];
      const [x, y] = pixelOf(camera, 256, 256, point).map(Math.floor);
      return colourAt(frame, x, y)[0] < colourAt(frame, 5, 128)[0] * 0.8;
    };
    assert.deepEqual(
      [shaded(length / 2), shaded(length * 0.95), shaded(length * 1.05 + 2)],
      [true, true, false],
    );
    assert.deepEqual([-25, 25, 180].map((turn) => shaded(length / 2, turn)), [false, false, false]);
  });
}

Deno.test("shadows don't depend on how their lines are shared out", () => {
  const world = worldOf(gridOf(70, 45, (x, y) => 5 * Math.sin(x / 3) * Math.sin(y / 4)));
  for (let azimuth = 0; azimuth < 360; azimuth += 22.5) {
    assert.deepEqual(sunlight(world, [azimuth, 15], 7), sunlight(world, [azimuth, 15], 1000));
  }
});

Deno.test("the sun is due south at noon, and low in the east and west at the day's ends", () => {
  const [morning, noon, evening] = [6, 12, 18].map((hour) => daylightAt({}, hour));
  assert.deepEqual([noon.azimuth, noon.elevation], [180, 58]);
  assert.ok(morning.sunX > 0.9 && evening.sunX < -0.9 && evening.elevation < 15);
  assert.ok(evening.sun[0] / evening.sun[2] > 2 * noon.sun[0] / noon.sun[2], "evening is warmer");
});

Deno.test(
  "cast shadows agree with ray marching on a real map",
  { ignore: lacksSharedData },
  async () => {
    const { grid } = await loadMap(join(SHARED_DATA, "dem/N42E001.hgt"), {
      crop: [300, 300, 400, 400],
    });
    const world = worldOf(grid), { heights, width, height, cellX, cellY, max } = world.terrain;
    for (const sun of [[250, 27], [135, 12], [20, 6]] as [number, number][]) {
      const lit = sunlight(world, sun), pace = 15, rise = pace * Math.tan(radians(sun[1]));
      const di = pace * Math.sin(radians(sun[0])) / cellX,
        dj = -pace * Math.cos(radians(sun[0])) / cellY;
      let agreed = 0, dark = 0, cells = 0;
      for (let at = 0; at < lit.length; at += 7, cells++) {
        let i = at % width + di, j = Math.floor(at / width) + dj, blocked = false;
        for (let z = heights[at] + rise; z < max && !blocked; z += rise, i += di, j += dj) {
          if (i < 0 || j < 0 || i >= width - 1 || j >= height - 1) break;
          const k = Math.floor(j) * width + Math.floor(i), s = i % 1, t = j % 1;
          blocked = z < (heights[k] * (1 - s) + heights[k + 1] * s) * (1 - t) +
              (heights[k + width] * (1 - s) + heights[k + width + 1] * s) * t;
        }
        dark += +blocked;
        agreed += +(blocked === lit[at] < 0.5);
      }
      console.log(
        `sun ${sun}: ${(100 * agreed / cells).toFixed(1)}% agree, ${
          Math.round(100 * dark / cells)
        }% in shadow`,
      );
      assert.ok(dark > cells / 50 && agreed >= cells * 0.98, `sun ${sun}: ${agreed} of ${cells}`);
    }
  },
);
