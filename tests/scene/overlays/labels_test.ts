import assert from "node:assert/strict";
import { loadTypeface } from "../../../src/formats/vector/typeface.ts";
import { Renderer } from "../../../src/frame/renderer.ts";
import { Figure } from "../../../src/library/figure.ts";
import { drawText } from "../../../src/raster/sampling/lettering.ts";
import { LabelLayout } from "../../../src/scene/overlays/label_layout.ts";
import { near } from "../../formats/files.ts";
import { gridOf, viewOf, worldOf } from "../../support/landscape.ts";
import { point, withFeatures } from "../../support/overlays.ts";
import { pixelOf } from "../ray_caster.ts";

const SHEET = {
  width: 640,
  height: 360,
  line: 14,
  em: 14,
  stem: 1,
  widthOf: ({ text }) => 7 * text.length,
};
const CAMERA = [50, 100, 10, 0, 0];
/** A ridge of 10 m across row 70, and beyond it a cone of 30 m at column 70, row 20. */
const RIDGED = worldOf(
  gridOf(
    101,
    101,
    (col, row) => Math.max(0, 10 - Math.abs(row - 70), 30 - 2 * Math.hypot(col - 70, row - 20)),
  ),
);

async function sightingsOf(points, camera = CAMERA, look = {}) {
  const renderer = new Renderer({ threads: 0 }), view = viewOf(camera, { fog: "off", ...look });
  renderer.load(withFeatures(RIDGED, ...points));
  return (await renderer.draw(view, { width: 160, height: 100 }, { sightings: true })).sightings;
}
const textsOf = async (...given) => (await sightingsOf(...given)).map(({ text }) => text);

Deno.test("a label stands on the map's ground, and hides behind a ridge", async () => {
  const points = [point("Hut", [50, 50]), point("Cone", [70, 20], { weight: 3000 })];
  const [cone, ...others] = await sightingsOf(points);
  const [x, y] = pixelOf(CAMERA, 160, 100, [70, 20, 30]);
  assert.deepEqual([cone.text, cone.clear, others], ["Cone", 1, []]);
  near(Math.hypot(cone.x * 160 - x, cone.y * 100 - y), 0, 0.01);
  // From 30 m before the ridge, the hut 20 m behind it shows once the eye is 25 m up.
  assert.deepEqual(await textsOf(points, [50, 100, 20, 0, -10]), ["Cone"]);
  assert.deepEqual(await textsOf(points, [50, 100, 26, 0, -10]), ["Cone", "Hut"]);
  assert.deepEqual(await textsOf(points, CAMERA, { labels: false }), []);
});

Deno.test("towns come before peaks, the higher first, and villages last", async () => {
  const points = [
    point("Village", [40, 40], { rank: -1, weight: 900 }),
    point("Knoll", [60, 20]),
    point("", [50, 40]),
    point("Cone", [70, 20]),
    point("Town".repeat(20), [60, 40], { rank: 1 }),
  ];
  assert.deepEqual(
    await textsOf(points, [50, 50, 150, 0, -90]),
    [`${"Town".repeat(9).slice(0, 35)}…`, "Cone", "Knoll", "Village"],
  );
});

const crowdOf = (count, shift = 0) =>
  Array.from({ length: count }, (_, id) => ({
    ...{ id, text: "Name".repeat(1 + id % 4), colour: [255, 255, 255], clear: 1 },
    ...{ x: (0.3 + id * 0.7548777 + shift) % 1, y: (0.5 + id * 0.5698403) % 1 },
  }));

Deno.test("in any crowd, labels never overlap or leave the picture, and the first is shown", () => {
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const count of [2, 12, 60, 3000]) {
    const layout = new LabelLayout();
    for (let frame = 0; frame < 30; frame++) {
      const labels = layout.place(crowdOf(count, frame / 300), SHEET);
      assert.equal(labels[0].sighting.id, 0);
      assert.ok(labels.length >= Math.min(count - 1, 8), `${labels.length} of ${count} are shown`);
      for (const a of labels) {
        assert.ok(a.left >= 0 && a.right <= SHEET.width && a.top >= 0);
        const stem = { left: a.x, right: a.x, top: a.bottom, bottom: a.y };
        assert.ok(labels.every((b) => a === b || !overlap(a, b) && !overlap(stem, b)));
      }
    }
  }
});

Deno.test("in a slow turn labels keep their sides, and at rest nothing changes", () => {
  const layout = new LabelLayout(), slots = new Map();
  let jumps = 0;
  for (let frame = 0; frame < 100; frame++) {
    for (const { sighting, flipped, top, y } of layout.place(crowdOf(40, frame / 1000), SHEET)) {
      const slot = `${flipped} ${Math.round(y - top)}`;
      if ((slots.get(sighting.id) ?? slot) !== slot) jumps++;
      slots.set(sighting.id, slot);
    }
  }
  assert.ok(jumps <= slots.size / 3, `${jumps} jumps among ${slots.size} labels`);
  for (const count of [40, 300, 3000]) {
    const [, second, third] = [1, 2, 3].map(() => layout.place(crowdOf(count), SHEET));
    assert.deepEqual(third, second);
  }
});

Deno.test("lettering inks a glyph's area, and the font has Latin, Greek and Cyrillic", () => {
  const ring = [[130, 0, 130, -700, 630, -700, 630, 0], [
    230,
    -100,
    530,
    -100,
    530,
    -600,
    230,
    -600,
  ]];
  const image = { width: 40, height: 30, data: new Uint8Array(4800) };
  const typeface = { "": { advance: 700, contours: ring } };
  drawText(image, "ab", 3, 20, { typeface, size: 20, colour: [255, 255, 255] });
  const inked = image.data.reduce((sum, byte, at) => at % 4 === 3 ? sum + byte / 255 : sum, 0);
  near(inked, 2 * (10 * 14 - 6 * 10), 0.5);
  assert.deepEqual(Object.keys(loadTypeface("éłΩЖ山")), ["", ..."éłΩЖ"]);
});

Deno.test("a figure's labels keep clear of its title and legend, wide or tall", async () => {
  const points = Array.from(
    { length: 400 },
    (_, id) => point("Name", [id * 75.48777 % 100, id * 56.98403 % 100]),
  );
  const world = withFeatures(RIDGED, ...points), renderer = new Renderer({ threads: 0 });
  const look = { fog: "off", palette: "elevation" }, camera = [50, 50, 45, 0, -90];
  renderer.load(world);
  for (const size of [{ width: 480, height: 270 }, { width: 300, height: 420 }]) {
    const draw = async (options, labels) => {
      const view = viewOf(camera, { ...look, labels });
      const figure = await Figure.open(options, { world, geo: null, size, look: view });
      return new Int32Array((await figure.draw(renderer, view)).data.slice().buffer);
    };
    const lettered = { title: "The cone\nand the ridge", legend: true, northArrow: true };
    const bare = await draw({}, false), fitted = await draw(lettered, false);
    const crossings = (one, other) =>
      one.filter((pixel, at) => pixel !== other[at] && fitted[at] !== bare[at]).length;
    const both = await draw(lettered, true);
    assert.ok(crossings(await draw({}, true), bare) > 100, "labels would lie there");
    assert.equal(crossings(both, fitted), 0);
    assert.ok(both.filter((pixel, at) => pixel !== fitted[at]).length > 2000, "others are shown");
  }
});
