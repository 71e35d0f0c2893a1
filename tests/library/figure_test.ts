// Figures, through the library. Expected values come from arithmetic on the made-up maps.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { loadMap, openLandscape, renderView } from "../../mod.ts";
import { hills } from "../support/landscape.ts";

function mapOf(width, height, at) {
  const values = Array.from({ length: width * height }, (_, k) => at(k % width, k / width | 0));
  return { width, height, values };
}

const HILLS = mapOf(65, 49, (col, row) => 300 + 12 * hills(col, row));
const SCENE = { cellSize: [30, 30], exaggerate: 1, quality: "plain", threads: 0 };
const pixel = (
  { data, width },
  x,
  y,
) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

/** The least and greatest column and row of the pixels that pass a test. */
function boxOf({ width, height }, passes) {
  const box = { left: width, right: -1, top: height, bottom: -1, count: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!passes(x, y)) continue;
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
      [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
      box.count++;
    }
  }
  return box;
}

const landIn = (picture) => boxOf(picture, (x, y) => picture.stencil[y * picture.width + x] > 0);

Deno.test("orbit and top views fill the frame, at a terminal's size too", async () => {
  using landscape = await openLandscape(HILLS, SCENE);
  for (const [width, height] of [[80, 46], [320, 180]]) {
    for (const view of [{}, { ortho: true }, { view: "top" }, { view: "top", ortho: true }]) {
      const { left, right, top, bottom, count } = landIn(
        await landscape.render({ ...view, width, height }),
      );
      const reach = Math.max((right - left + 1) / width, (bottom - top + 1) / height);
      assert.ok(
        reach > 0.9 && count > width * height / 2,
        `${JSON.stringify(view)}: ${reach}, ${count}`,
      );
    }
  }
});

Deno.test("without perspective, a tower is seen where it stands, north up", async () => {
  const tower = mapOf(65, 49, (col, row) => Math.abs(col - 56) + Math.abs(row - 8) < 2 ? 900 : 0);
  const options = { ...SCENE, water: "off", view: "top", ortho: true, width: 256, height: 192 };
  const picture = await renderView(tower, options), nearest = Math.min(...picture.depth);
  const top = boxOf(picture, (x, y) => picture.depth[y * 256 + x] < nearest + 100);
  assert.equal(landIn(picture).count, 256 * 192);
  assert.deepEqual([(top.left + top.right + 1) / 2, (top.top + top.bottom + 1) / 2], [
    56 * 4,
    8 * 4,
  ]);
});

Deno.test("look sets the angle of a view without perspective", async () => {
  const level = mapOf(65, 49, () => 100);
  const picture = await renderView(level, {
    ...SCENE,
    ortho: true,
    look: [90, -30],
    width: 300,
    height: 300,
  });
  // From the west, the 48 rows lie across, and the 64 columns and the block's side are foreshortened.
  const { left, right, top, bottom, count } = landIn(picture), across = right - left + 1;
  const expected = (64 * 0.5 + 0.03 * 64 * Math.cos(Math.PI / 6)) / 48;
  assert.ok(Math.abs((bottom - top + 1) - across * expected) < 1.5);
  assert.ok(count > 0.99 * across * (bottom - top + 1), "its sides are parallel");
});

Deno.test("contours are as fine without perspective as with it", async () => {
  using landscape = await openLandscape(mapOf(65, 49, (col) => 100 + col), SCENE);
  const view = { view: "top", ortho: true, width: 256, height: 192 };
  const [bare, lined] = await Promise.all(
    [{}, { contours: 8 }].map((more) => landscape.render({ ...view, ...more })),
  );
  const dark = boxOf(
    bare,
    (x, y) => y === 90 && pixel(lined, x, y)[1] < 0.8 * pixel(bare, x, y)[1],
  );
  // Eight lines, from 104 to 160, and each lies between two pixels.
  assert.deepEqual([dark.count, dark.left, dark.right], [16, 4 * 4 - 1, 60 * 4]);
});

Deno.test("transparent edges are smooth, and have no fringe on white or black", async () => {
  const palette = { file: "white", stops: [[0, 255, 255, 255, 255]] };
  using landscape = await openLandscape(mapOf(9, 9, () => 100), {
    ...SCENE,
    quality: "high",
    palette,
  });
  const view = { view: "top", ortho: true, look: 20, width: 120, height: 120 };
  const clear = await landscape.render({ ...view, background: "transparent" });
  const inside = pixel(clear, 60, 60);
  assert.deepEqual([inside[3], pixel(clear, 0, 0)[3]], [255, 0]);
  for (const [background, level] of [["white", 255], ["#000", 0]]) {
    const opaque = await landscape.render({ ...view, background });
    assert.deepEqual(pixel(opaque, 0, 0), [level, level, level, 255]);
    const strays = boxOf(clear, (x, y) => {
      const [grey, , , alpha] = pixel(clear, x, y);
      return Math.abs(grey * alpha / 255 + level * (1 - alpha / 255) - pixel(opaque, x, y)[0]) >
        1.5;
    });
    assert.equal(strays.count, 0, `laid over ${background}, it differs from a picture on it`);
  }
  // Over black, the shadow vanishes, and what is left is the land's own colour times its cover.
  const covers = new Set();
  for (let at = 0; at < clear.data.length; at += 4) {
    const ninths = 9 * clear.data[at] * clear.data[at + 3] / 255 / inside[0];
    assert.ok(Math.abs(ninths - Math.round(ninths)) < 0.15, `${ninths} ninths`);
    covers.add(Math.round(ninths));
  }
  assert.ok(covers.size >= 8, "edges are not smooth");
  // The usual sun is in the west.
  const shadow = (from, to) =>
    boxOf(
      clear,
      (x, y) => x >= from && x < to && pixel(clear, x, y)[0] === 0 && pixel(clear, x, y)[3] > 50,
    ).count;
  assert.ok(shadow(60, 120) > 1.5 * shadow(0, 60) && shadow(60, 120) > 50);
});

Deno.test("trees and snow stand out against a background, in their own colours", async () => {
  const slope = mapOf(33, 33, (col, row) => 300 + 4 * row + 2 * hills(col, row));
  using landscape = await openLandscape(slope, {
    ...SCENE,
    cellSize: [10, 10],
    quality: "high",
    water: "off",
  });
  const camera = { col: 16, row: 0, alt: 330, heading: 180, pitch: 20 };
  const view = { camera, width: 96, height: 54, background: "transparent" };
  const inSky = async (more) => {
    const picture = await landscape.render({ ...view, ...more });
    return Array.from(
      picture.stencil,
      (tag, at) => tag === 0 ? pixel(picture, at % 96, at / 96 | 0) : [0, 0, 0, 0],
    );
  };
  const bare = await inSky({});
  const added = async (more) =>
    (await inSky(more)).filter((one, at) => one[3] > 40 && bare[at][3] === 0);
  const leaves = await added({ trees: true }), flakes = await added({ snow: true });
  assert.ok(leaves.length > 5 && flakes.length > 5, `${leaves.length} and ${flakes.length}`);
  assert.ok(leaves.filter(([red, green]) => green > red).length > 0.8 * leaves.length);
  assert.ok(flakes.every(([red]) => red > 150));
});

Deno.test("a scale bar is true, and is left out where it would not be", async () => {
  using landscape = await openLandscape(HILLS, SCENE);
  const figure = { scaleBar: true, background: "transparent", width: 900, height: 500 };
  for (const view of [{ view: "top" }, { look: [0, -35] }]) {
    const picture = await landscape.render({ ...figure, ...view, ortho: true }),
      land = landIn(picture);
    const inked = (x, y) =>
      x > land.right + 8 && pixel(picture, x, y)[3] > 127 && pixel(picture, x, y)[0] < 99;
    const { bottom } = boxOf(picture, (x, y) => inked(x, y) && pixel(picture, x, y)[0] > 30);
    const bar = boxOf(picture, (x, y) => y === bottom && inked(x, y));
    // The map is 64 cells of 30 m wide, and there is room for 200 m.
    const expected = 200 * (land.right - land.left + 1) / (64 * 30);
    assert.ok(
      Math.abs(bar.right - bar.left + 1 - expected) <= 1,
      `${bar.right - bar.left + 1}, not ${expected}`,
    );
    assert.deepEqual(picture.notes, []);
  }
  const deep = await landscape.render(figure), land = landIn(deep);
  assert.match(deep.notes.join(), /no scale bar: perspective/);
  assert.equal(boxOf(deep, (x, y) => x > land.right + 2 && pixel(deep, x, y)[0] > 0).count, 0);
});

Deno.test("a title, a legend and an arrow keep clear of the map, wide or tall", async () => {
  using landscape = await openLandscape(HILLS, { ...SCENE, palette: "elevation" });
  for (const [width, height] of [[480, 270], [300, 420]]) {
    const plain = { width, height, view: "top", ortho: true, background: "white" };
    const fittings = { legend: true, northArrow: true, scaleBar: true };
    const picture = await landscape.render({ ...plain, ...fittings, title: "Ἄθως и Ordino" });
    const land = landIn(picture), inked = (x, y) => `${pixel(picture, x, y)}` === "38,42,48,255";
    const title = boxOf(picture, (x, y) => y < land.top && inked(x, y));
    const rest = boxOf(picture, (x, y) => y >= land.top && inked(x, y));
    assert.ok(title.count > 50 && rest.count > 50);
    assert.ok(width > height ? rest.left > land.right : rest.top > land.bottom);
    // The ramp starts in the lowest ground's green.
    const green = (x, y) =>
      pixel(picture, x, y).every((one, at) => Math.abs(one - [58, 122, 88, 255][at]) < 5);
    assert.ok(
      boxOf(picture, (x, y) => picture.stencil[y * width + x] === 0 && green(x, y)).count > 4,
    );
    assert.deepEqual(picture.notes, []);
  }
  const { notes } = await landscape.render({ width: 64, height: 36, title: "富士山" });
  assert.match(notes.join(), /drawn as boxes/);
  await assert.rejects(landscape.render({ background: "whte" }), /"whte" is not/);
});

Deno.test("a cave stands on the background, and has no legend for colours that it lacks", async () => {
  const file = fileURLToPath(new URL("../../assets/cave.bmp", import.meta.url));
  const cave = await loadMap(file, { cave: true, maxSize: 65 });
  const options = { width: 96, height: 54, view: "top", threads: 0, slopeClasses: [30] };
  const picture = await renderView(cave, { ...options, background: "white", legend: true });
  assert.deepEqual(pixel(picture, 0, 0), [255, 255, 255, 255]);
  assert.match(picture.notes.join(" "), /There is no legend/);
  assert.deepEqual(pixel(picture, 26, 50), [255, 255, 255, 255], "no block casts a shadow");
  assert.doesNotMatch(picture.notes.join(" "), /Slopes are/);
});

Deno.test("a camera under the ground is said to be", async () => {
  using landscape = await openLandscape(mapOf(9, 9, (col) => 300 + col), SCENE);
  const notesAt = async (alt) => {
    const camera = { col: 4, row: 4, alt, heading: 0, pitch: 0 };
    return (await landscape.render({ width: 16, height: 9, camera })).notes.join(" ");
  };
  assert.match(await notesAt(100), /under the ground, which is at 304 there/);
  assert.doesNotMatch(await notesAt(305), /under the ground/);
});

Deno.test("a picture that keeps its perspective says so", async () => {
  const { notes } = await renderView(HILLS, { ...SCENE, size: [16, 9], view: "walk", ortho: true });
  assert.match(notes.join(" "), /keeps its perspective/);
});

Deno.test("two starts that can't both hold get a note", async () => {
  using landscape = await openLandscape({ width: 3, height: 3, values: new Float32Array(9) });
  const camera = { col: 1, row: 1, alt: 9, heading: 0, pitch: -20 };
  const notesOf = async (options) =>
    (await landscape.render({ width: 16, height: 9, camera, ...options })).notes.join(" ");
  assert.match(await notesOf({ goto: "cell:0,0" }), /one of the options goto and camera/);
  assert.doesNotMatch(await notesOf({ goto: undefined }), /one of the options/);
});
