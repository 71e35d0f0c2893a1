// Each example, run with the permissions that its first lines name.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as library from "../../mod.ts";
import * as raster from "../../raster.ts";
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

Deno.test("the mirror and the lighthouse pass their pixel tests", { ignore: slow }, async () => {
  const files = ["examples/mirror_test.ts", "examples/lighthouse_test.ts"];
  assert.match(await deno("test", "--no-prompt", "-RW", ...files), /2 passed/);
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
  const sources = [
    "mod.ts",
    "raster.ts",
    "testing.ts",
    "src/library",
    "src/testing",
    "src/raster",
    "src/math",
  ];
  const said = await deno(
    "test",
    "-RW",
    "--no-check",
    "--doc",
    ...sources,
    "README.md",
    "docs/library.md",
    "docs/rasteriser.md",
    "docs/testing.md",
  );
  assert.ok(Number(/(\d+) passed/.exec(said)?.[1]) >= 20, said);
});

Deno.test("the public names are these, and no others", () => {
  const namesOf = (module) => Object.keys(module).join(" ");
  assert.equal(
    namesOf(raster),
    "Framebuffer Texture drawLines drawTriangles flatShader flipY invert litShader lookAt multiply " +
      "orthographic perspective rotation sampleDepth scaling textureShader transformPoint translation",
  );
  for (const name in raster) assert.equal(library[name], raster[name]);
  assert.equal(
    Object.keys(library).filter((name) => !(name in raster)).join(" "),
    "InputError TerminalScreen encodePng loadImage loadMap loadMesh openLandscape renderView",
  );
  assert.equal(
    namesOf(testing),
    "assertDepth assertImage assertPixel assertSnapshot assertStencil loadImage loadMesh",
  );
});
