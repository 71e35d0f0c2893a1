import assert from "node:assert/strict";
import { join } from "node:path";
import { lacksSignals, slow } from "../../support/needs.ts";
import { HILLS } from "../../support/planet.ts";
import { planetTiles, withServer } from "../../support/tile_server.ts";
import {
  assertRefused,
  namesIn,
  ridgewalk,
  RIDGEWALK_LINE,
  shell,
  testInFolder,
} from "../support.ts";
import { exported } from "./support.ts";

const tried = (line, folder) => ridgewalk(["export", ...line.split(" ")], folder);

testInFolder("a flag that the kind of file can't follow is refused", async (folder) => {
  for (
    const [line, message] of [
      ["-o map.fbx", /ending in \.glb, \.obj, \.stl/],
      ["-o map.glb --resize 9x9", /--resize is for \.tif, \.png or \.r16, not for \.glb/],
      ["-o map.r16 --layer normal", /three channels/],
      ["-o map.stl --radius 50", /--radius needs --goto/],
      ["-o map.stl --radius 50 --goto cell:9,9", /give --cell-size/],
    ]
  ) assertRefused(await tried(`hill.pgm ${line}`, folder), 2, message);
  assert.deepEqual(namesIn(folder), ["hill.pgm"]);
}, slow);

testInFolder("an export replaces only an earlier one, and never an input", async (folder) => {
  for (const name of ["a.glb", "a.obj", "a.stl", "a.tif", "a.png", "a.r16"]) {
    for (const _ of [1, 2]) await exported(`hill.pgm -o ${name}`, folder);
  }
  assertRefused(await tried("a.tif -o a.tif", folder), 2, /would replace an input/);
  assertRefused(await tried("a-texture.png -o a.obj", folder), 2, /would replace an input/);
  Deno.writeTextFileSync(join(folder, "b.mtl"), "newmtl mine\n");
  assertRefused(await tried("hill.pgm -o b.obj", folder), 2, /b\.mtl would replace another kind/);
}, slow);

testInFolder("when the disk fills, no file of an export is left", async (folder) => {
  // The OBJ and its MTL fit in 16 kB, and the texture doesn't.
  const line =
    `trap '' XFSZ; ulimit -f 16; ${RIDGEWALK_LINE} export hill.pgm -o a.obj --max-error 50`;
  assertRefused(await shell(line, folder), 1, /can't write a-texture\.png/);
  assert.deepEqual(namesIn(folder), ["hill.pgm"]);
}, slow || lacksSignals);

testInFolder("a tile set needs a radius, and every tile within it", async (folder) => {
  await withServer([planetTiles(HILLS, 12)], async (server) => {
    const line = `${server.template} --cache cache --encoding terrarium -o a.tif --goto 46.5,8`;
    assertRefused(await tried(line, folder).then(withoutHost), 2, /--goto PLACE --radius METRES/);
    assertRefused(await tried(`${line} --radius 200000 --offline`, folder), 1, /offline/);
  });
  assert.deepEqual(namesIn(folder), ["cache", "hill.pgm"]);
}, slow);

const withoutHost = (result) => ({ ...result, stderr: result.stderr.replace(/^Fetching.*\n/, "") });

testInFolder("an option of drawing that the file can't show is named", async (folder) => {
  const said = (line) => exported(`hill.pgm ${line}`, folder);
  assert.match(await said("-o a.png --size 9x9"), /\.png has no use for --size; --resize WxH/);
  const looks = "--palette slope --no-trees --exaggerate 2 --flip-y";
  assert.match(await said(`-o a.stl ${looks}`), /has no use for --palette or --no-trees;/);
  assert.match(await said(`-o a.glb ${looks}`), /has no use for --no-trees;/);
}, slow);
