// The released exports, options and types.
import assert from "node:assert/strict";
import { run, succeeded } from "../cli/support.ts";
import { slow } from "../support/needs.ts";
import { Replay } from "../terminal/replay.ts";
import { CHECKOUT, fixture, load } from "./release.ts";
import { withFolder } from "../support/folder.ts";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const library = await load("mod.ts"), testing = await load("testing.ts");

const image = (width, height) => ({
  width,
  height,
  data: Uint8Array.from({ length: width * height * 4 }, (_, i) => i % 4 === 3 ? 255 : i * 37),
});

Deno.test("a landscape takes every released option", async () => {
  const map = await library.loadMap(pathToFileURL(fixture("maps/grid.asc")));
  const picture = await library.renderView(map, {
    ...{ heights: [0, 400], cellSize: [30, 40], exaggerate: 2, step: 0.5, detail: 2 },
    ...{ quality: "plain", sun: [120, 30], water: "off", fog: 900, skyHeight: 2000 },
    ...{ palette: "slope", maxSlope: 30, contours: 20, winter: true, seed: 3 },
    ...{ snowCount: 50, snowSpeed: 2, snowSize: 1, snowRange: [1, 50], flake: image(2, 2) },
    ...{ drape: image(3, 2), texture: image(2, 2), waterTexture: image(2, 2) },
    ...{ skyTexture: image(2, 2), threads: 0, width: 16, height: 9, samples: 2, view: "orbit" },
    ...{ fov: 50, frame: 1.5, time: 17.75, wireframe: false, reflection: false, snow: true },
  });
  const { width, height, data, depth, stencil } = picture;
  assert.deepEqual([width, height, data.length, depth.length], [16, 9, 16 * 9 * 4, 16 * 9]);
  assert.deepEqual([stencil[0], depth[0], stencil[4 * 16 + 8]], [0, Infinity, 1]);
  assert.deepEqual([...(await library.encodePng(picture)).subarray(1, 4)], [0x50, 0x4e, 0x47]);
});

Deno.test("bad files and arguments throw the released errors", async () => {
  await assert.rejects(library.loadMap(fixture("maps/none.png")), library.InputError);
  await assert.rejects(library.loadImage(fixture("files/path.json")), library.InputError);
  const plain = { width: 2, height: 2, values: [0, 0, 0, 0] };
  await assert.rejects(library.renderView(plain, { fov: 200 }), RangeError);
  assert.throws(() => new library.Framebuffer(0, 4), RangeError);
});

Deno.test("the released assertions pass and fail as they did", () => {
  const target = new library.Framebuffer(2, 2), other = new library.Framebuffer(2, 2);
  target.clear({ color: [10, 20, 30], depth: 0.3, stencil: 7 });
  const claims = [
    (off, options) => testing.assertPixel(target, 1, 0, [10, 20, 30 + off], options),
    (off, options) => testing.assertDepth(target, 1, 0, 0.3 + off / 2, options),
    (off, options) => {
      other.clear({ color: [10 + off, 20, 30] });
      testing.assertImage(target, other, options);
    },
  ];
  for (const claim of claims) {
    claim(0);
    claim(1, { tolerance: 1 });
    assert.throws(() => claim(1), assert.AssertionError);
  }
  testing.assertStencil(target, 1, 0, 7);
  assert.throws(() => testing.assertStencil(target, 1, 0, 6), assert.AssertionError);
});

Deno.test("a TerminalScreen shows an image's own pixels", async () => {
  const terminal = new Replay(4, 3);
  const output = { write: (bytes) => terminal.write(bytes.slice()).then(() => bytes.length) };
  const options = { columns: 4, rows: 3, colors: "truecolor", tolerance: 0, output };
  const screen = new library.TerminalScreen(options);
  assert.deepEqual([screen.width, screen.height], [4, 6]);
  await screen.present(image(4, 6));
  testing.assertImage(terminal.picture(), image(4, 6));
});

Deno.test(
  "a program that uses every released type still compiles",
  { ignore: slow },
  () =>
    withFolder(async (folder) => {
      const urlOf = (module) => pathToFileURL(join(CHECKOUT, module)).href;
      const imports = {
        "@ridgewalk/ridgewalk": urlOf("mod.ts"),
        "@ridgewalk/ridgewalk/testing": urlOf("testing.ts"),
      };
      Deno.writeTextFileSync(join(folder, "deno.json"), JSON.stringify({ imports }));
      const check = ["check", "--config", "deno.json", fixture("files/program.ts")];
      succeeded(await run([Deno.execPath(), ...check], folder));
    }),
);
