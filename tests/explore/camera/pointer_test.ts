import assert from "node:assert/strict";
import { arrive } from "../../../src/explore/arrival.ts";
import { Renderer } from "../../../src/frame/renderer.ts";
import { Projection } from "../../../src/scene/projection.ts";
import { viewAsDrawn } from "../../../src/scene/sight.ts";
import { exaggeratedWorld } from "../../../src/scene/world.ts";
import { chunkedWorld, planetWorld } from "../../support/chunked.ts";
import { gridOf, hills, worldOf } from "../../support/landscape.ts";
import { slow } from "../../support/needs.ts";
import { HILLS } from "../../support/planet.ts";
import { caveSite, explore, near, site } from "../sites.ts";

const SIZE = { width: 120, height: 90, pixelAspect: 1.25 }, ASPECT = 120 * 1.25 / 90;

/** For a lattice of pixels, compares what is picked with what the rasteriser drew there. */
async function assertPicksAsDrawn(whole, wanted, tolerance) {
  const { world, options } = await arrive(whole, wanted),
    { explorer, run } = explore(world, options);
  explorer.setAspect(ASPECT);
  run(1);
  const { view } = explorer, renderer = new Renderer({ threads: 0 }), projection = new Projection();
  const drawn = exaggeratedWorld(world, view.exaggerate ?? view.guessedExaggeration);
  projection.aim(drawn, viewAsDrawn(world, view), SIZE.width, SIZE.height, SIZE.pixelAspect);
  try {
    renderer.load(world);
    // As in exploring, where questions are asked of the ground that has come to be drawn.
    await renderer.draw(view, SIZE, { hurry: true });
    const { depth, stencil } = await renderer.draw(view, SIZE, { buffers: true });
    let ground = 0, misses = 0;
    for (let y = 1; y < SIZE.height; y += 6) {
      for (let x = 1; x < SIZE.width; x += 7) {
        const hit = explorer.pick([(x + 0.5) / SIZE.width, (y + 0.5) / SIZE.height]);
        const at = y * SIZE.width + x;
        // The block's sides have depth, but are no ground.
        if (hit === null) misses += +(stencil[at] !== 0 && !view.block);
        if (hit === null) continue;
        const seen = projection.project(hit.col, hit.row, hit.alt);
        near(Math.hypot(seen.x - x - 0.5, seen.y - y - 0.5), 0, 0.02, `pixels off ${x},${y}`);
        // A pixel's height is the unit, since an orthographic eye is very far away.
        misses += +!(Math.abs(seen.w - depth[at]) <= tolerance * depth[at] / projection.focalY);
        ground++;
      }
    }
    assert.ok(ground > 50 && misses <= ground / 50, `${misses} of ${ground} differ`);
  } finally {
    renderer.close();
  }
}

const HILLY = gridOf(97, 81, (col, row) => 20 * hills(col, row), { cellSize: [24, 31] });

for (
  const [name, options] of Object.entries({
    "on foot": { view: "walk", water: -40 },
    "in an exaggerated orbit": { exaggerate: 2, water: -40 },
    "through a narrow lens": { camera: [48, 120, 900, 350, -20], fov: 12 },
    "straight down": { camera: [48, 40, 1500, 30, -90], water: "off" },
    "without perspective": { ortho: true, view: "orbit" },
  })
) {
  Deno.test(`picking equals the depth pass ${name}`, () =>
    assertPicksAsDrawn(worldOf(HILLY, { detail: 0.01 }), options, 0.1));
}

Deno.test("picking equals the depth pass over curved ground", () => {
  const wide = gridOf(65, 65, (col, row) => 40 * hills(col, row), { cellSize: [4000, 4000] });
  const options = { camera: [32, 60, 9000, 10, -12], curvature: "on", water: -100 };
  return assertPicksAsDrawn(worldOf(wide, { detail: 0.01 }), options, 0.3);
});

Deno.test("picking equals the depth pass on maps in chunks", { ignore: slow }, async () => {
  const plain = { quality: "plain", detail: 0.05 };
  const large = chunkedWorld(9000, 9000, (col, row) => 30 * hills(col / 40, row / 40), plain);
  await assertPicksAsDrawn(large, { camera: [4000, 4000, 1500, 60, -25], water: "off" }, 1);
  await assertPicksAsDrawn(large, { ortho: true, view: "orbit", water: "off" }, 1);
  const planet = planetWorld(HILLS, 9, plain);
  await assertPicksAsDrawn(planet, { camera: [...planet.cellOf(61, 179.9), 9000, 80, -35] }, 1);
});

Deno.test("a cave's roof hides the floor behind it", () => {
  const cave = caveSite(41, () => 0, (_, row) => row === 20 ? 1 : 10);
  const { explorer } = explore(cave, { view: "fly", camera: [20, 30, 5, 0, -15] });
  assert.equal(explorer.pick([0.5, 0.5]), null);
  near(explorer.pick([0.5, 1]).row, 25, 1e-3);
});

const BUMPY = site(201, 201, (col, row) => hills(col / 3, row / 3));
const ORBIT = { view: "orbit", goto: [100, 100], look: { heading: 40, pitch: -50 } };

function assertSamePlace(actual, expected) {
  near(Math.hypot(actual.col - expected.col, actual.row - expected.row), 0, 0.02, "the drift");
}

for (const ortho of [false, true]) {
  const kind = ortho ? "without perspective" : "in orbit";

  Deno.test(`${kind}, the wheel zooms towards the pointer and a drag holds the ground`, () => {
    const { explorer, run } = explore(BUMPY, { ...ORBIT, ortho }), at = [0.7, 0.65];
    const held = explorer.pick(at), across = () => explorer.pick([0.6, 0.65]).col - held.col;
    const before = across();
    for (let notch = 0; notch < 4; notch++) {
      explorer.act({ kind: "command", command: "faster", at });
    }
    run(40);
    assertSamePlace(explorer.pick(at), held);
    near(across() / before, 0.8 ** 4, 0.1, "the zoom");
    explorer.act({ kind: "pan", from: at, to: [0.3, 0.5] });
    const { heading, pitch } = run(1);
    assertSamePlace(explorer.pick([0.3, 0.5]), held);
    assert.deepEqual([heading, pitch], [40, -50]);
  });
}

Deno.test("the keys still zoom on the crosshair, and on foot any drag looks", () => {
  const orbit = explore(BUMPY, ORBIT);
  orbit.explorer.act({ kind: "command", command: "faster", at: [0.9, 0.9] });
  orbit.press("faster");
  orbit.run(40);
  assertSamePlace(orbit.explorer.pick([0.5, 0.5]), { col: 100, row: 100 });
  const walk = explore(BUMPY, { view: "walk", camera: [100, 100, 0, 0, 0] });
  walk.explorer.setAspect(2);
  walk.explorer.act({ kind: "pan", from: [0.5, 0.5], to: [0.75, 0.5] });
  assert.equal(walk.run(1).heading, 45);
});
