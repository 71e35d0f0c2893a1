import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  encodePng,
  Framebuffer,
  InputError,
  loadMap,
  openLandscape,
  renderView,
} from "../../mod.ts";
import { assertDepth, assertImage, assertStencil } from "../../testing.ts";
import { times } from "../raster/gl/cases.ts";
import { LOOPBACK_ONLY, slow } from "../support/needs.ts";
import { asciiGrid, deno, hill, inFolder } from "./run.ts";

const HILL = { width: 25, height: 17, values: times(25 * 17, (i) => hill(i % 25, i / 25 | 0)) };
const PLAIN = { cellSize: [30, 30], exaggerate: 1, quality: "plain" } as const;
const SMALL = { width: 33, height: 21 };
const above = (col: number, row: number, alt: number) => ({
  col,
  row,
  alt,
  heading: 0,
  pitch: -90,
});

inFolder("renderView gives the bytes of `ridgewalk render`", async (folder) => {
  const input = join(folder, "hill.asc"), output = join(folder, "hill.rgba");
  await Deno.writeTextFile(input, asciiGrid(25, 17, hill));
  const map = await loadMap(pathToFileURL(input));
  const camera = { col: 12, row: 30, alt: 850, heading: 5, pitch: -3 };
  const cases = [
    [{}, ""],
    [
      { camera, water: 760, winter: true, time: 17.5, frame: 9, samples: 2, fov: 45 },
      " --camera 12,30,850,5,-3 --water 760 --winter --time 17:30 --frames 9-9 --samples 2 --fov 45",
    ],
  ] as const;
  for (const [options, flags] of cases) {
    await deno(
      "run",
      ...LOOPBACK_ONLY,
      "main.ts",
      "render",
      input,
      "-o",
      output,
      ...`--size 64x48${flags}`.split(" "),
    );
    const picture = await renderView(map, { width: 64, height: 48, ...options });
    assertImage(picture, { width: 64, height: 48, data: await Deno.readFile(output) });
  }
}, slow);

Deno.test("pictures asked for at once are each right, and each the caller's own", async () => {
  for (const threads of [0, 2]) {
    using landscape = await openLandscape(HILL, { ...PLAIN, detail: 0, threads });
    const pictures = await Promise.all(
      times(5, (i) => landscape.render({ ...SMALL, camera: above(10 + i, 6, 1000) })),
    );
    pictures.forEach((picture, i) => {
      assertDepth(picture, 16, 10, 1000 - hill(10 + i, 6), { tolerance: 0.01 });
      assertStencil(picture, 16, 10, 1);
      assert.deepEqual(picture.camera, above(10 + i, 6, 1000));
      for (const { buffer } of [picture.data, picture.depth, picture.stencil]) {
        assert.ok(buffer instanceof ArrayBuffer);
      }
    });
  }
});

Deno.test("heights, images and the camera may be changed once they are handed over", async () => {
  const values = [...HILL.values], drape = new Framebuffer(2, 2), camera = above(12, 8, 1000);
  drape.clear({ color: [255, 0, 0] });
  const opening = openLandscape({ ...HILL, values }, { ...PLAIN, drape, fog: "off" });
  values.fill(0);
  drape.clear({ color: [0, 0, 255] });
  const drawing = (await opening).render({ ...SMALL, camera });
  camera.alt = 2000;
  const picture = await drawing, [red, , blue] = picture.data.subarray((10 * 33 + 16) * 4);
  assertDepth(picture, 16, 10, 100, { tolerance: 2 });
  assert.ok(red > 100 && blue === 0);
});

Deno.test("closing refuses pictures, waiting or new, and may be done twice", async () => {
  const landscape = await openLandscape(HILL, { ...PLAIN, threads: 1 });
  const waiting = landscape.render(SMALL);
  landscape.close();
  landscape.close();
  await assert.rejects(waiting, /closed/);
  await assert.rejects(landscape.render(SMALL), /closed/);
});

Deno.test("a program ends by itself if it never closes, or if a picture is refused", {
  ignore: slow,
}, async () => {
  const program = `
    import { openLandscape, renderView } from "./mod.ts";
    const map = { width: 1, height: 1, values: [5] }, size = { width: 8, height: 8 };
    await (await openLandscape(map, { quality: "plain" })).render(size);
    await renderView(map, { ...size, quality: "plain", threads: 2 });
    await renderView(map, { fov: 0, threads: 2 }).catch((error) => console.log(error.name));`;
  assert.equal(await deno("eval", program), "RangeError\n");
});

Deno.test("bad maps and options are refused by name", async () => {
  const refuses = (map: unknown, options: object, message: RegExp) =>
    assert.rejects(renderView(map as typeof HILL, options), message);
  await refuses(HILL, { step: 3 }, /step must be one of .*, not 3/);
  await refuses(HILL, { width: NaN }, /width must be .*, not NaN/);
  await refuses(HILL, { width: 16384, height: 1, samples: 9 }, /samples must be at most 8, not 9/);
  await refuses(HILL, { heights: [5, 5] }, /heights must be/);
  await refuses(HILL, { water: "none" }, /or "off", not "none"/);
  await refuses(HILL, { camera: [1, 2, 3, 4, 5] }, /camera must be \{ col/);
  await refuses(HILL, { exagerate: 2 }, /Unknown option "exagerate"/);
  await refuses(HILL, { drape: { width: 1, height: 1, data: [] } }, /4 bytes/);
  await refuses({ ...HILL, width: 24 }, {}, /408 heights, not 425/);
  await refuses({ width: 0, height: 0, values: [] }, {}, /not 0 × 0/);
  await refuses({ width: 2, height: 1, values: [NaN, Infinity] }, {}, /finite/);
  await refuses("hill.asc", {}, /loadMap/);
  await assert.rejects(loadMap("no such map.png"), InputError);
  await assert.rejects(loadMap("hill.asc", { channel: "red" } as object), /r, g, b/);
});

inFolder(
  "a cave read from a picture has its floor and roof where the channels say",
  async (folder) => {
    const path = join(folder, "cave.png"), room = new Framebuffer(17, 17);
    room.clear({ color: [20, 120, 0] });
    await Deno.writeFile(path, await encodePng(room));
    const map = await loadMap(path, { cave: true });
    using cave = await openLandscape(map, { ...PLAIN, heights: [0, 255] });
    for (const [pitch, distance] of [[-90, 30], [90, 70]]) {
      const picture = await cave.render({ ...SMALL, camera: { ...above(8, 8, 50), pitch } });
      assertDepth(picture, 16, 10, distance, { tolerance: 0.01 });
    }
  },
);
