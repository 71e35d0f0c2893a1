// Small worlds whose shapes are known by arithmetic.
import { Explorer } from "../../src/explore/explorer.ts";
import { seededRandom } from "../../src/math/random.ts";

export function grid(width, height, heightAt) {
  return Float32Array.from(
    { length: width * height },
    (_, at) => heightAt(at % width, Math.floor(at / width)),
  );
}

export function site(width, height, heightAt, terrain = {}, defaults = {}) {
  const heights = grid(width, height, heightAt);
  const valid = heights.filter((value) => !Number.isNaN(value));
  return {
    terrain: {
      width,
      height,
      heights,
      min: valid.reduce((a, b) => Math.min(a, b)),
      max: valid.reduce((a, b) => Math.max(a, b)),
      col0: 0,
      row0: 0,
      stride: 1,
      cellX: 1,
      cellY: 1,
      zScale: 1,
      exaggeration: 1,
      metric: true,
      metresPerHeight: 1,
      step: 1,
      cave: null,
      ...terrain,
    },
    defaults: {
      water: null,
      eyeHeight: 2,
      speed: 6,
      exaggeration: 1,
      releasedExaggeration: 1,
      curved: "never",
      radius: 6371008,
      refraction: 0.13,
      ...defaults,
    },
  };
}

export function caveSite(size, floorAt, roofAt, poolAt = () => NaN, defaults = {}) {
  const cave = { ceiling: grid(size, size, roofAt), pools: grid(size, size, poolAt) };
  return site(size, size, floorAt, { cave }, defaults);
}

/** A rough cave with pillars, low places and walls one sample thick. */
export function randomCave(seed) {
  const random = seededRandom(seed);
  const [a, b] = [random() * 6, random() * 6];
  const floors = grid(48, 48, (i, j) => 2 * Math.sin(i / 5 + a) * Math.cos(j / 4) + random() * 0.6);
  const floorAt = (i, j) => floors[j * 48 + i];
  return caveSite(48, floorAt, (i, j) => {
    if (i === 30 && j > 14) return floorAt(i, j);
    return floorAt(i, j) +
      Math.max(0, 6 + 8 * Math.sin(i / 3 + b) * Math.sin(j / 3.5 + a) + random());
  });
}

/** Maps of awkward kinds, by name. */
export function awkwardSites() {
  const random = seededRandom(7);
  const hills = (i, j) => 20 + 15 * Math.sin(i / 9) * Math.cos(j / 7);
  return {
    hills: site(90, 70, hills, {}, { water: 12 }),
    flat: site(40, 40, () => 5),
    tiny: site(2, 2, (i, j) => i + j, {}, { eyeHeight: 0.02 }),
    strip: site(400, 3, hills),
    column: site(3, 400, hills),
    needles: site(200, 200, () => random() < 0.002 ? 300 : 0),
    islet: site(200, 200, (i, j) => Math.hypot(i - 25, j - 171) < 2.5 ? 9 : 0, {}, { water: 4 }),
    patch: site(120, 120, (i, j) => i > 100 && j < 12 ? 2740 + i : NaN),
    cropped: site(60, 50, hills, {
      col0: 1000,
      row0: 300,
      stride: 4,
      cellX: 24,
      cellY: 31,
      zScale: 30,
    }),
  };
}

/** The height of the drawn triangle at step 1, worked out from its plane. */
export function drawnHeight({ width, height, col0, row0, stride }, surface, col, row) {
  const x = (col - col0) / stride, y = (row - row0) / stride;
  const i = Math.min(Math.floor(x), width - 2),
    j = Math.min(Math.floor(y), height - 2);
  const at = (di, dj) => surface[(j + dj) * width + i + di];
  const u = x - i, v = y - j;
  return u + v <= 1
    ? at(0, 0) * (1 - u - v) + at(1, 0) * u + at(0, 1) * v
    : at(1, 1) * (u + v - 1) + at(1, 0) * (1 - v) + at(0, 1) * (1 - u);
}

/** An explorer at frame 0, with short ways to work it. */
export function explore(where, options = {}) {
  const explorer = new Explorer(where, options);
  explorer.step();
  return {
    explorer,
    hold: (move, down = true) => explorer.act({ kind: "hold", move, down }),
    press: (command) => explorer.act({ kind: "command", command }),
    run(steps) {
      for (let step = 0; step < steps; step++) explorer.step();
      return explorer.view.camera;
    },
  };
}

export function near(actual, expected, tolerance, what = "value") {
  if (!(Math.abs(actual - expected) <= tolerance)) {
    throw new Error(`${what} is ${actual}, not within ${tolerance} of ${expected}`);
  }
}
