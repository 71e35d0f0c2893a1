// What a map in chunks draws: the ground of one whole grid, with no crack or seam.
import assert from "node:assert/strict";
import { seededRandom } from "../../../src/math/random.ts";
import { fractalNoise } from "../../../src/math/noise.ts";
import { packSelection, unpackSelection } from "../../../src/scene/chunks/pieces.ts";
import { chunkedWorld, planetWorld, travel } from "../../support/chunked.ts";
import {
  colourAt,
  draw,
  drawAll,
  gridOf,
  hills,
  viewOf,
  worldOf,
} from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";
import { HILLS } from "../../support/planet.ts";

const PLAIN = { quality: "plain" };
/** Rough at every scale, so that each level differs from the next. */
const crags = (col, row) =>
  900 + 700 * fractalNoise(col / 300, row / 300, 5, 3) + hills(col * 3, row * 3) * 6;

Deno.test("chunks give the depth of the whole grid, up to its edges and around its voids", async () => {
  const at = (col, row) => Math.hypot(col - 128, row - 100) < 30 ? NaN : 10 * hills(col, row);
  const options = { ...PLAIN, detail: 0, voids: "open" }, size = { width: 160, height: 120 };
  const views = [
    viewOf([140, 150, 600, 340, -50]),
    viewOf([215, 150, 900, 310, -55], { block: true, water: -40 }),
  ];
  const whole = await drawAll(
    worldOf(gridOf(200, 139, at, { cellSize: [10, 10] }), options),
    views,
    size,
  );
  const chunked = await drawAll(chunkedWorld(200, 139, at, options), views, size);
  whole.forEach(({ depth, stencil }, n) => {
    // A block's base hangs from the lowest ground, which an overview knows only roughly.
    const differ = depth.filter((expected, k) =>
      stencil[k] !== chunked[n].stencil[k] || Math.abs(chunked[n].depth[k] / expected - 1) > 1e-4
    );
    assert.ok(stencil.includes(0) && stencil.includes(1));
    assert.ok(differ.length <= (n === 0 ? 0 : 100), `${differ.length} pixels differ in view ${n}`);
  });
});

Deno.test("no edge between chunks or levels shows in a slope's colour or depth", async () => {
  const world = chunkedWorld(20000, 20000, (col, row) => col * 0.2 + row * 0.1);
  const size = { width: 192, height: 108 }, eye = 3000 + 300;
  const view = viewOf([10000, 10000, eye, 300, -28], { palette: "gray", fog: "off", fov: 50 });
  const frame = await draw(world, view, size), focal = 54 / Math.tan(25 * Math.PI / 180);
  const [sinH, cosH, sinP, cosP] = [300, 390, -28, 62].map((d) => Math.sin(d * Math.PI / 180));
  for (let y = 0; y < 107; y++) {
    for (let x = 0; x < 191; x++) {
      const right = (x + 0.5 - 96) / focal, up = (54 - y - 0.5) / focal, ahead = cosP - up * sinP;
      const east = ahead * sinH + right * cosH, south = right * sinH - ahead * cosH;
      const depth = 300 / (east * 0.02 + south * 0.01 - sinP - up * cosP);
      if (!(depth > 0 && depth < 20000)) continue;
      assert.ok(Math.abs(frame.depth[y * 192 + x] / depth - 1) < 2e-3, `depth at ${x},${y}`);
      const [here] = colourAt(frame, x, y);
      for (const [other] of [colourAt(frame, x + 1, y), colourAt(frame, x, y + 1)]) {
        assert.ok(Math.abs(other - here) <= 3, `${here} beside ${other} at ${x},${y}`);
      }
    }
  }
});

Deno.test({
  name: "no sky or sea shows inside the ground along a long flight over crags",
  ignore: slow,
  async fn() {
    const random = seededRandom(3), world = chunkedWorld(6000, 6000, crags, PLAIN);
    const views = Array.from({ length: 60 }, (_, n) => {
      const col = 2600 + n * 13.7, row = 2900 + n * 6.3, above = 20 + 2000 * random() ** 3;
      return viewOf([col, row, crags(col, row) + above, n * 7, -5 - 25 * random()], {
        curvature: n % 2 ? "on" : "off",
        water: n % 3 ? null : -2000,
        fov: 40,
      });
    });
    for (const [n, frame] of (await drawAll(world, views, { width: 320, height: 180 })).entries()) {
      // Looking down, a steep face leans over the sky beside it by up to a pixel.
      const sky = frame.depth.filter((depth, k) => {
        const sides = [k - 320, k + 320].map((at) => frame.depth[at]);
        return frame.stencil[k] !== 1 && sides.every((other) => other < depth / 2 && other < 1e5);
      });
      assert.equal(sky.length, 0, `frame ${n}`);
    }
  },
});

Deno.test({
  name: "no crack opens across the antimeridian, or at 80° north",
  ignore: slow,
  async fn() {
    const world = planetWorld(HILLS, 11, PLAIN);
    const views = [[-17, 179.97, 90], [-17, -179.9, 265], [80, 20, 30], [80, 180, 200]].map((
      [lat, lon, heading],
    ) =>
      viewOf([...world.cellOf(lat, lon), 4500, heading, -8], { curvature: "on", water: 0, fov: 30 })
    );
    for (const frame of await drawAll(world, views, { width: 320, height: 180 })) {
      assert.ok(frame.stencil.slice(320 * 60).every((tag) => tag === 1));
    }
  },
});

Deno.test({
  name: "a mountain 20 km behind the eye casts its shadow on the ground at its feet",
  ignore: slow,
  async fn() {
    const [, wall] = travel([10, 30], 270, 20_000);
    const ridge = (height) => (_, lon) =>
      100 + height * Math.max(0, Math.min(1, 2 - Math.abs(lon - wall) * 50));
    const brightness = async (height, elevation) => {
      const world = planetWorld(ridge(height), 12, { sun: [270, elevation] });
      const view = viewOf([...world.cellOf(10, 30), 150, 90, -60], { palette: "gray", fog: "off" });
      return colourAt(await draw(world, view, { width: 32, height: 18 }), 16, 9)[0];
    };
    // The ridge's near edge is 17.8 km away, so its top stands 9.6° high.
    const [open, shaded] = [await brightness(0, 7), await brightness(3000, 7)];
    assert.ok(shaded < open * 0.85, `${shaded} against ${open}`);
    const [high, clear] = [await brightness(0, 12), await brightness(3000, 12)];
    assert.ok(clear > high * 0.97, `${clear} against ${high}`);
  },
});

Deno.test("pieces reach the drawing threads as they were chosen", () => {
  const area = { west: -0.5, east: 2 ** 27 + 0.5, north: 63.5, south: 127.5 };
  const piece = { ...area, chunk: 7, mesh: 3, i: 64, j: 0, size: 32, shift: -(2 ** 28) };
  const pieces = [0, null, 12.25].map((gap, n) => ({ ...piece, arrival: n / 3, flanges: n, gap }));
  const selection = { pieces, reach: 1234.5 };
  assert.deepEqual(unpackSelection(packSelection(selection)), selection);
});
