import assert from "node:assert/strict";
import { Explorer } from "../../../src/explore/explorer.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { awkwardSites, drawnHeight, explore, near, site } from "../sites.ts";

const { hills, cropped } = awkwardSites();

/** The first point of the view axis that is under the surface, by small steps. */
function underCrosshair({ terrain: t }, { camera, water }) {
  const heading = camera.heading * Math.PI / 180, pitch = camera.pitch * Math.PI / 180;
  for (let distance = 0; distance < 2000 * t.cellX; distance += t.cellX / 50) {
    const col = camera.col + distance * Math.cos(pitch) * Math.sin(heading) / t.cellX;
    const row = camera.row - distance * Math.cos(pitch) * Math.cos(heading) / t.cellY;
    const [i, j] = [(col - t.col0) / t.stride, (row - t.row0) / t.stride];
    if (!(i >= 0 && j >= 0 && i <= t.width - 1 && j <= t.height - 1)) continue;
    const surface = Math.max(drawnHeight(t, t.heights, col, row), water ?? -Infinity);
    if (camera.alt + distance * Math.sin(pitch) / t.zScale <= surface) return { col, row };
  }
}

Deno.test("in orbit the focus is the surface under the crosshair, and V lands there", () => {
  for (const [seed, map] of [hills, cropped, hills, cropped].entries()) {
    const random = seededRandom(seed), { explorer, hold, press, run } = explore(map);
    const assertFocus = (rig) => {
      const focus = rig.focus(explorer.view.water), expected = underCrosshair(map, explorer.view);
      near(Math.hypot(focus.col - expected.col, focus.row - expected.row), 0, 0.2);
      return focus;
    };
    assertFocus(explorer.rig);
    for (let round = 0; round < 4; round++) {
      const move = ["forward", "left", "turnRight", "right"][Math.floor(random() * 4)];
      hold(move);
      press("faster");
      run(4);
      hold(move, false);
      run(40);
      assertFocus(explorer.rig);
    }
    const { col, row } = assertFocus(new Explorer(map, {}, explorer.progress).rig);
    const { heading } = explorer.view.camera;
    press("view");
    const camera = run(1);
    near(Math.hypot(camera.col - col, camera.row - row), 0, 0.2);
    assert.deepEqual([explorer.rig.mode, camera.heading], ["walk", heading]);
  }
});

Deno.test("K goes to the highest point, in orbit and on foot", () => {
  const map = site(90, 70, (i, j) => i === 71 && j === 9 ? 50 : 20 + 15 * Math.sin(i / 9 + j / 7));
  for (const view of ["orbit", "walk"]) {
    const { explorer, press, run } = explore(map, { view });
    press("summit");
    run(1);
    const { col, row } = explorer.rig.focus(null);
    assert.deepEqual([col, row, explorer.rig.mode], [71, 9, view]);
  }
});

Deno.test("a flight stays within a map's length of the map", () => {
  for (const [heading, pitch] of [[0, 0], [135, 60], [270, -30]]) {
    const camera = [45, 35, 60, heading, pitch];
    const { hold, run } = explore(hills, { camera, view: "fly", speed: 50 });
    hold("forward");
    const { col, row, alt } = run(900);
    assert.ok(col >= -89 && col <= 178 && row >= -89 && row <= 158 && alt >= 4.9 && alt <= 124.1);
  }
});
