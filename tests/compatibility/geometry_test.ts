// Stored commands, path files and programs frame the land as they did. Colours may improve, so only
// depth and stencil are compared.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { PNG } from "npm:pngjs@7.0.0";
import { succeeded } from "../cli/support.ts";
import { slow } from "../support/needs.ts";
import { command, expected, fixture, load } from "./release.ts";

const WIDTH = 160, HEIGHT = 90;
/** Pixels between those that are compared. */
const SPACING = 10;
/** Sky, land and water, by their values in the stencil. */
const MARKS = "slw";
/** A sample may move by 1%, and one in thirty, on a skyline or a shore, may be another thing. */
const DEPTH_TOLERANCE = 0.01, MOST_STRAYS = 1 / 30;

/** Rows of samples, each a letter for the surface and then its depth. */
function sampled({ depth, stencil }) {
  const along = (size) => Array.from({ length: size / SPACING }, (_, n) => (n + 0.5) * SPACING);
  const sample = (i) => MARKS[stencil[i]] + (depth[i] === Infinity ? "" : +depth[i].toPrecision(4));
  return along(HEIGHT).map((y) => along(WIDTH).map((x) => sample(y * WIDTH + x)).join(" "));
}

function assertGeometry(name, picture) {
  const rows = sampled(picture);
  const [actual, wanted] = [rows, expected("geometry", name, rows)]
    .map((rows) => rows.join(" ").split(" "));
  const strays = wanted.map((sample, i) => [sample, actual[i]]).filter(([was, now]) =>
    was[0] !== now[0] || Math.abs(now.slice(1) - was.slice(1)) > DEPTH_TOLERANCE * was.slice(1)
  );
  const listed = strays.map((pair) => pair.join(" → ")).join(", ");
  assert.ok(strays.length <= MOST_STRAYS * wanted.length, `${name}: ${listed}`);
}

/** The depth and stencil of every frame that a command draws. */
async function render(line) {
  const pass = async (name) => {
    const output = `--size ${WIDTH}x${HEIGHT} --threads 1 --pass ${name} -o -`;
    return Buffer.from(succeeded(await command(`render ${line} ${output}`)).bytes);
  };
  const split = (bytes, start) =>
    bytes.toString("latin1").split(start).slice(1).map((rest) =>
      Buffer.from(start + rest, "latin1")
    );
  const pfms = split(await pass("depth"), `Pf\n${WIDTH} ${HEIGHT}\n-1.0\n`);
  const pngs = split(await pass("stencil"), "\x89PNG\r\n");
  assert.equal(pfms.length, pngs.length);
  return pfms.map((pfm, frame) => ({
    depth: Array.from({ length: WIDTH * HEIGHT }, (_, i) => {
      const rowsFromEnd = Math.floor(i / WIDTH) + 1;
      return pfm.readFloatLE(pfm.length - 4 * (rowsFromEnd * WIDTH - i % WIDTH));
    }),
    stencil: PNG.sync.read(pngs[frame]).data.filter((_, i) => i % 4 === 0),
  }));
}

const HILLS = "hills.png --heights 0,400 --cell-size 40";

// The relief of lowland.tif is so low that the release drew it six times as high, and it is wide
// enough for the Earth's curvature to show. Where a shore is seen at a grazing angle, every cell is
// drawn, since a simplified mesh may come nearer to the data than the release's did.
const QUICK = {
  "a bare camera on low relief": "lowland.tif --quality plain --camera 16,30,260,350,-8",
  "a path on low relief": "lowland.tif --quality plain --detail 0 --path ../files/path.json",
};
const SLOW = {
  "a map without units": "hills.png --camera 16,30,30000,350,-8",
  "a stated scale": `${HILLS},55 --exaggerate 1.5 --water 70 --fov 45 --camera 16,34,300,355,-12`,
  "a crop, flipped": `${HILLS} --flip-y --crop 4,2,24,20 --water off --camera 16,30,300,0,-20`,
  "a coarse mesh": `${HILLS} --step 4 --detail 0 --view fly --camera 16,28,300,0,-20`,
  "a smoothed mesh": `${HILLS} --step 1/2 --detail 0 --camera 12,18,330,0,-20`,
  "a walker": `${HILLS} --view walk --eye-height 30 --ground mesh --camera 16,20,0,340,0`,
  "an orbit": "lowland.tif --view orbit --fov 25 --camera 40,40,4000,315,-30",
  "cells in degrees": "degrees.tif --fov 40 --camera 2.5,5,500,0,-42",
  "a recording": `${HILLS} --path ../files/recording.json`,
  "the valley": "--camera 503,805,74,2,1",
  "the cave": "--cave --camera 194,261,5.7,0,5",
  "every flag that only colours": `${HILLS} --camera 16,30,260,350,-8 --quality plain
    --texture colour.bmp --drape terrarium.png --palette slope --max-slope 30 --contours 50
    --water-texture colour.bmp --no-reflection --sun 120,30 --time 17:45 --sky-height 900
    --sky-texture colour.bmp --fog off --still --winter --snow-count 99 --snow-speed 2
    --snow-size 1 --snow-range 1,50 --snow-texture colour.bmp --seed 7 --no-music`,
};

for (const [name, line] of Object.entries({ ...QUICK, ...SLOW })) {
  Deno.test(`render frames ${name} as it did`, { ignore: slow && name in SLOW }, async () => {
    const frames = await render(line), every = Math.ceil(frames.length / 6);
    assert.equal(frames.length, expected("geometry", `${name}: frames`, frames.length));
    for (let n = 0; n < frames.length; n += every) assertGeometry(`${name}: ${n}`, frames[n]);
  });
}

Deno.test("the library frames a camera on low relief as it did", async () => {
  const { loadMap, openLandscape, renderView } = await load("mod.ts");
  const camera = { col: 16, row: 30, alt: 260, heading: 350, pitch: -8 };
  const view = { width: WIDTH, height: HEIGHT, camera };
  const map = await loadMap(fixture("maps/lowland.tif"));
  const picture = await renderView(map, { ...view, quality: "plain", threads: 0 });
  assert.deepEqual(picture.camera, camera);
  assertGeometry("renderView", picture);

  const heights = { width: 33, height: 25, values: [...map.grid.values] };
  using landscape = await openLandscape(heights, {
    cellSize: [900, 700],
    quality: "plain",
    detail: 0,
  });
  assertGeometry("openLandscape", await landscape.render({ ...view, view: "fly", fov: 50 }));
});
