import assert from "node:assert/strict";
import { lookOf } from "../../src/options/look.ts";
import { fragmentOf, withFragment } from "../../src/web/fragment.ts";

const camera = { col: 12.5, row: 40, alt: 1800, heading: 90, pitch: -5 };
const PAGE = { contours: 50, route: [1, 2, 3, 4], goto: [5, 5], snow: true };

Deno.test("a link holds the camera and what was changed, and opens with the same look", () => {
  const usual = lookOf(PAGE, 0);
  const look = { ...usual, contours: null, water: null, snow: false, time: 17.5, palette: "gray" };
  const fragment = fragmentOf({ mode: "walk", camera, look }, usual);
  assert.equal(
    fragment,
    "view=walk&camera=12.5,40,1800,90,-5&palette=gray&contours=&water=off&time=17:30&snow=false",
  );
  const opened = withFragment(PAGE, `#${fragment}`);
  assert.deepEqual(lookOf(opened, 0), look);
  assert.deepEqual([opened.view, opened.camera], ["walk", [12.5, 40, 1800, 90, -5]]);
  assert.deepEqual([opened.route, opened.goto, opened.notices], [undefined, undefined, []]);
});

Deno.test("what a fragment can't say is left out, and that is said", () => {
  for (const text of ["camera=1,2", "view=up", "fov=900", "palette=a.txt", "record=1", "snow=1"]) {
    const { notices, ...rest } = withFragment(PAGE, `#${text}`);
    assert.deepEqual(rest, PAGE, text);
    assert.match(notices[0], /can't be read/);
  }
  assert.deepEqual(withFragment(PAGE, ""), { ...PAGE, notices: [] });
});
