// Each example, run with the permissions that its first lines name.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as library from "../../mod.ts";
import * as testing from "../../testing.ts";
import { slow } from "../support/needs.ts";
import { Replay } from "../terminal/replay.ts";
import { asciiGrid, deno, hill, inFolder } from "./run.ts";

Deno.test("the cube spins, with no permissions", async () => {
  const frames = (await deno("run", "--no-prompt", "examples/cube.ts", "3")).split("\x1b[?2026l");
  assert.equal(frames.length, 4);
  const replay = new Replay(80, 24), pictures = [];
  for (const frame of frames.slice(0, 3)) {
    await replay.write(frame);
    const picture = replay.picture(1, 2, 23), middle = (23 * 80 + 40) * 4;
    testing.assertPixel(picture, 0, 0, [18, 24, 38]);
    assert.ok(picture.data[middle] > picture.data[middle + 2], "both tiles are more red than blue");
    pictures.push(picture.data.join());
  }
  assert.equal(new Set(pictures).size, 3);
});

Deno.test("the mirror passes its pixel test", { ignore: slow }, async () => {
  assert.match(await deno("test", "--no-prompt", "-RW", "examples/mirror_test.ts"), /1 passed/);
});

inFolder("the picture of a DEM is written, and the program ends", async (folder) => {
  const input = join(folder, "hill.asc"), output = join(folder, "hill.png");
  await Deno.writeTextFile(input, asciiGrid(25, 17, hill));
  const said = await deno("run", "--no-prompt", "-RW", "examples/dem.ts", input, output);
  assert.match(said, /25 × 17 cells, from 692 to 900/);
  const { width, height, data } = await library.loadImage(output);
  assert.deepEqual([width, height], [960, 540]);
  assert.ok(new Set(new Int32Array(data.buffer)).size > 1000);
}, slow);

Deno.test("the examples in doc comments and in the manual run", { ignore: slow }, async () => {
  const sources = ["mod.ts", "testing.ts", "src/library", "src/testing", "src/raster", "src/math"];
  const said = await deno(
    "test",
    "-RW",
    "--no-check",
    "--doc",
    ...sources,
    "README.md",
    "docs/library.md",
    "docs/testing.md",
  );
  assert.ok(Number(/(\d+) passed/.exec(said)?.[1]) >= 20, said);
});

Deno.test("the public names stay as they were released", () => {
  assert.equal(
    Object.keys(library).join(" "),
    "Framebuffer InputError TerminalScreen Texture drawLines drawTriangles encodePng flatShader " +
      "loadImage loadMap lookAt multiply openLandscape orthographic perspective renderView " +
      "rotation scaling textureShader translation",
  );
  assert.equal(
    Object.keys(testing).join(" "),
    "assertDepth assertImage assertPixel assertSnapshot assertStencil",
  );
});
