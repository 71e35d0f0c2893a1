// The traced light against a ray caster that shares no code with it: hundreds of rays from each point,
// in steps of a fifth of a cell.
import assert from "node:assert/strict";
import { reliefOfGrid } from "../../../src/scene/still/relief.ts";
import { LightTracer, SOFT_SUN } from "../../../src/scene/still/tracer.ts";
import { gridOf, hills } from "../../support/landscape.ts";

const SIDE = 97, CELL_X = 20, CELL_Y = 30, Z_SCALE = 14, RADIAN = Math.PI / 180;
const grid = gridOf(SIDE, SIDE, hills), TOP = Math.max(...grid.values) * Z_SCALE;

function ground(x, y) {
  const i = x / CELL_X, j = y / CELL_Y;
  if (!(i >= 0 && j >= 0 && i < SIDE - 1 && j < SIDE - 1)) return NaN;
  const at = (j | 0) * SIDE + (i | 0), s = i % 1, t = j % 1, v = grid.values;
  return Z_SCALE * ((v[at] * (1 - s) + v[at + 1] * s) * (1 - t) +
    (v[at + SIDE] * (1 - s) + v[at + SIDE + 1] * s) * t);
}

/** Where a ray from the ground first meets it again, or null. It starts half a cell out. */
function cast(x, y, [dx, dy, dz]) {
  const z = ground(x, y);
  for (let t = CELL_X / 2; z + dz * t < TOP; t += CELL_X / 5) {
    const under = ground(x + dx * t, y + dy * t);
    if (Number.isNaN(under)) return null;
    if (under > z + dz * t) return [x + dx * t, y + dy * t];
  }
  return null;
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function direction(azimuth, elevation) {
  const level = Math.cos(elevation * RADIAN);
  return [
    Math.sin(azimuth * RADIAN) * level,
    -Math.cos(azimuth * RADIAN) * level,
    Math.sin(elevation * RADIAN),
  ];
}

function normalAt(x, y) {
  const east = (ground(x + CELL_X, y) - ground(x - CELL_X, y)) / (2 * CELL_X) || 0;
  const south = (ground(x, y + CELL_Y) - ground(x, y - CELL_Y)) / (2 * CELL_Y) || 0;
  return [-east, -south, 1].map((part) => part / Math.hypot(east, south, 1));
}

/** Points spread evenly over the unit disc. */
const disc = (count) =>
  Array.from({ length: count }, (_, n) => {
    const radius = Math.sqrt((n + 0.5) / count);
    return [radius * Math.cos(n * 2.39996), radius * Math.sin(n * 2.39996)];
  });

function tracerFor([sunX, sunY, sunZ]) {
  const relief = reliefOfGrid({ ...grid, heights: grid.values });
  return new LightTracer(relief, {
    sunX,
    sunY,
    sunZ,
    cellX: CELL_X,
    cellY: CELL_Y,
    zScale: Z_SCALE,
  });
}

const cells = (count) => disc(count).map(([u, v]) => [48 + 44 * u, 48 + 44 * v]);

function assertAgrees(name, pairs, usually, atMost) {
  const errors = pairs.map(([traced, cast]) => Math.abs(traced - cast)).sort((a, b) => a - b);
  const worst = errors[Math.floor(errors.length * 0.98)];
  assert.ok(
    mean(errors) < usually && worst < atMost,
    `${name}: mean ${mean(errors)}, 98% ${worst}`,
  );
}

Deno.test("soft shadows agree with rays cast at the sun's whole disc", () => {
  for (const [azimuth, elevation] of [[254, 12], [20, 20], [135, 6]]) {
    const sun = direction(azimuth, elevation), tracer = tracerFor(sun);
    const rays = disc(48).map(([u, v]) =>
      direction(azimuth + u * SOFT_SUN / Math.cos(elevation * RADIAN), elevation + v * SOFT_SUN)
    );
    // Ground that faces away from the sun is dark whatever is in the way.
    const pairs = cells(700).filter(([col, row]) =>
      dot(normalAt(col * CELL_X, row * CELL_Y), sun) > 0.15
    )
      .map(([col, row]) => [
        tracer.sunAt(0, col, row, tracer.heightAt(0, col, row)),
        mean(rays.map((ray) => cast(col * CELL_X, row * CELL_Y, ray) ? 0 : 1)),
      ]);
    const count = (test) => pairs.filter(([, cast]) => test(cast)).length;
    assert.ok(
      count((lit) => lit < 0.5) > 15 && count((lit) => lit > 0 && lit < 1) > 15,
      "no shadows",
    );
    assertAgrees(`sun at ${azimuth}, ${elevation}`, pairs, 0.015, 0.15);
  }
});

Deno.test("sky light and the bounce agree with rays cast over the whole hemisphere", () => {
  const sun = direction(254, 25), tracer = tracerFor(sun), sky = [], bounce = [];
  const rays = Array.from(
    { length: 1600 },
    (_, n) => direction(n * 137.5078, Math.asin((n + 0.5) / 800 - 1) / RADIAN),
  );
  for (const [col, row] of cells(120).map((cell) => cell.map(Math.round))) {
    const x = col * CELL_X, y = row * CELL_Y, normal = normalAt(x, y);
    let seen = 0, whole = 0, thrown = 0;
    for (const ray of rays) {
      const weight = dot(ray, normal) * 4 / rays.length, hit = weight > 0 && cast(x, y, ray);
      if (weight > 0 && ray[2] > 0) [seen, whole] = [seen + (hit ? 0 : weight), whole + weight];
      if (hit && !cast(...hit, sun)) thrown += weight * Math.max(dot(normalAt(...hit), sun), 0);
    }
    tracer.gather(0, col, row);
    sky.push([tracer.sky, seen / whole]);
    bounce.push([tracer.bounce, thrown]);
  }
  assert.ok(Math.min(...sky.map(([, cast]) => cast)) < 0.85, "no valley is deep");
  assert.ok(Math.max(...bounce.map(([, cast]) => cast)) > 0.08, "nothing bounces");
  assertAgrees("sky", sky, 0.015, 0.045);
  assertAgrees("bounce", bounce, 0.012, 0.04);
});
