// Curved ground and water, against arithmetic on a sphere.
import assert from "node:assert/strict";
import { Projection } from "../../../src/scene/projection.ts";
import { island, planetWorld, travel } from "../../support/chunked.ts";
import { colourAt, draw, drawAll, gridOf, viewOf, worldOf } from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";

const EARTH = 6371008, DEGREES = 180 / Math.PI;
const ROUND = { curvature: "on", water: 0, fog: "off" };
const focalOf = ({ height }, fov) => height / 2 / Math.tan(fov / 2 / DEGREES);

function within(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual}, not ${expected}`);
}

/** The first row of a column that has this stencil value. */
function firstRow({ stencil, width, height }, x, tag) {
  for (let y = 0; y < height; y++) if (stencil[y * width + x] === tag) return y;
  return NaN;
}

/** The tangent of the angle up to a point, on a sphere whose radius takes in the refraction. */
function rise(radius, eye, distance, height) {
  const [turn, far] = [distance / radius, radius + height];
  return (far * Math.cos(turn) - radius - eye) / (far * Math.sin(turn));
}

function dip(radius, eye) {
  return Math.tan(Math.acos(radius / (radius + eye)));
}

/** A cone whose summit is at cell (32, 32), in cells of 250 m. */
function cone(height, more = {}, options = {}) {
  const at = (i, j) => height * (1 - Math.hypot(i - 32, j - 32) / 24);
  return worldOf(gridOf(65, 65, at, { cellSize: [250, 250], ...more }), options);
}

Deno.test("the sea's horizon dips as on a sphere, for any height, refraction and body", async () => {
  const size = { width: 96, height: 200 }, fov = 12, focal = focalOf(size, fov);
  const MOON = { body: "other", radius: 1737400 };
  for (
    const [eye, refraction, body, radius] of [
      [2, null, {}, EARTH / 0.87],
      [3000, null, {}, EARTH / 0.87],
      [3000, 0, {}, EARTH],
      [9000, 0.5, {}, EARTH * 2],
      [3000, null, MOON, MOON.radius],
    ]
  ) {
    const view = viewOf([32, 200, eye, 180, 0], { ...ROUND, fov, refraction });
    const frame = await draw(cone(100, body), view, size), row = firstRow(frame, 48, 2);
    within(row, 100 + focal * dip(radius, eye), 0.6, `the horizon from ${eye} m`);
    // Depth is to the water as drawn: the point that it gives lies on the sphere.
    const y = row + 3, depth = frame.depth[y * 96 + 48], up = (100 - y - 0.5) / focal * depth;
    within(Math.hypot(depth, radius + eye + up), radius, eye / 500, "the water's radius");
  }
});

Deno.test("a summit 150 km away stands as low as it should, and the sea hides its foot", async () => {
  const size = { width: 65, height: 300 }, fov = 4, focal = focalOf(size, fov), eye = 500;
  const camera = [32, 32 + 150_000 / 250, eye, 0, 0], radius = EARTH / 0.87;
  const views = [
    viewOf(camera, { ...ROUND, fov }),
    viewOf(camera, { ...ROUND, fov, curvature: "off" }),
  ];
  const [round, flat] = await drawAll(cone(3000), views, size);
  within(firstRow(round, 32, 1), 150 - focal * rise(radius, eye, 150_000, 3000), 1, "the summit");
  within(firstRow(round, 32, 2), 150 + focal * dip(radius, eye), 1, "the waterline");
  within(firstRow(flat, 32, 1), 150 - focal * 2500 / 150_000, 1, "the summit on a flat world");

  const projection = new Projection();
  projection.aim(cone(3000), views[0], size.width, size.height, 1);
  const { x, y } = projection.project(32, 32, 3000);
  within(x, 32.5, 1e-6, "the projected summit's column");
  within(y, 150 - focal * rise(radius, eye, 150_000, 3000), 0.1, "its row");
});

Deno.test("curved water mirrors a summit where the shortest path of light meets it", async () => {
  const size = { width: 64, height: 600 }, fov = 10, focal = focalOf(size, fov);
  for (const [eye, distance] of [[5, 40_000], [400, 60_000], [1500, 90_000]]) {
    const radius = EARTH / 0.87, summit = 2500;
    const leg = (arc, height) =>
      Math.hypot(
        (radius + height) * Math.sin(arc / radius),
        (radius + height) * Math.cos(arc / radius) - radius,
      );
    let meets = 0;
    for (let arc = 1, least = Infinity; arc < distance; arc += 0.5) {
      const path = leg(arc, eye) + leg(distance - arc, summit);
      if (path < least) [meets, least] = [arc, path];
    }
    const view = viewOf([32, 32 + distance / 250, eye, 0, 0], { ...ROUND, fov });
    const options = { skyHeight: -1e6, detail: 0.25 };
    const mirrored = await draw(cone(summit, {}, options), view, size);
    const bare = await draw(cone(0, {}, options), view, size);
    let tip = 599;
    while (String(colourAt(mirrored, 32, tip)) === String(colourAt(bare, 32, tip))) tip--;
    within(tip + 0.5, 300 - focal * rise(radius, eye, meets, 0), 1, `the image from ${eye} m`);
  }
});

for (
  const [place, from, bearing] of [
    ["the Alps", [47, 11], 70],
    ["80° north", [80, 20], 55],
    ["the antimeridian", [-17, 179.4], 100],
  ]
) {
  Deno.test({
    name: `on a planet, a summit 150 km away is in its true place, at ${place}`,
    ignore: slow,
    async fn() {
      const world = planetWorld(island(travel(from, bearing, 150_000), 3000, 8000), 9, {
        quality: "plain",
      });
      const size = { width: 160, height: 120 }, fov = 14, focal = focalOf(size, fov), eye = 1000;
      const view = viewOf([...world.cellOf(...from), eye, bearing, 0], { ...ROUND, fov });
      const frame = await draw(world, view, size), radius = EARTH / 0.87;
      const tops = Array.from({ length: 160 }, (_, x) => firstRow(frame, x, 1) || Infinity);
      const top = Math.min(...tops), weights = tops.map((row) => Math.max(top + 4 - row, 0));
      const sum = (values) => values.reduce((a, b) => a + b);
      const middle = sum(weights.map((weight, x) => weight * (x + 0.5))) / sum(weights);
      within(middle, 80, 1, "the summit's column");
      within(top, 60 - focal * rise(radius, eye, 150_000, 3000), 1, "its row");
      within(frame.depth[top * 160 + tops.indexOf(top)], 150_000, 1000, "its depth");
      within(firstRow(frame, 5, 2), 60 + focal * dip(radius, eye), 1, "the open ocean's horizon");
    },
  });
}
