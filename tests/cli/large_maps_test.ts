// Maps that load around the eye, through the whole command.
import assert from "node:assert/strict";
import { join } from "node:path";
import { cells, placed, tiff } from "../formats/files.ts";
import { COG_PLAIN, spikeCog } from "../support/cog.ts";
import { findProgram, lacksProgram, slow } from "../support/needs.ts";
import { HILLS } from "../support/planet.ts";
import { planetTiles, withServer } from "../support/tile_server.ts";
import { assertSameBytes, RIDGEWALK, ridgewalk, run, succeeded, testInFolder } from "./support.ts";

testInFolder(
  "a one-cell spike in a 40000² COG stands at its full height from near by",
  async (folder) => {
    const [col, row] = [31007, 12345], [width, height] = [65, 64];
    Deno.writeFileSync(join(folder, "big.tif"), spikeCog(40000, [col, row, COG_PLAIN + 20]));
    const camera = `cell:${col},${row + 40},${COG_PLAIN + 2},0,0`;
    const words = [
      "render",
      "big.tif",
      "--camera",
      camera,
      "--size",
      `${width}x${height}`,
      "--cache",
      "c",
    ];
    const { bytes } = succeeded(await ridgewalk([...words, "--pass", "depth", "-o", "-"], folder));
    // A PFM's rows run upwards.
    const depth = new Float32Array(Uint8Array.from(bytes.subarray(-width * height * 4)).buffer);
    const column = Array.from({ length: height }, (_, y) => depth[y * width + 32]);
    const top = column.findLastIndex((distance) => Math.abs(distance - 40) < 1.1) + 1;
    assert.ok(Math.abs(top - 32 - 32 * Math.sqrt(3) * 18 / 40) <= 1, `its top is row ${top}`);
  },
  slow,
);

testInFolder(
  "a film of a tile set is the same from a cold or a warm cache, and in shards",
  async (folder) => {
    await withServer([planetTiles(HILLS, 7, 256)], async ({ template }) => {
      const film = async (frames, ...more) => {
        const words = [
          "render",
          template,
          "--goto",
          "47,11",
          "--tour",
          "--size",
          "48x27",
          "--frames",
          frames,
        ];
        return succeeded(
          await ridgewalk([...words, ...more, "--format", "rgba", "-o", "-"], folder),
        ).bytes;
      };
      const whole = await film("0-39", "--cache", "a", "--threads", "1"), frame = 48 * 27 * 4;
      assertSameBytes(
        await film("0-9", "--cache", "a", "--offline"),
        whole.subarray(0, 10 * frame),
      );
      assertSameBytes(
        await film("30-39", "--cache", "b", "--threads", "3"),
        whole.subarray(30 * frame),
      );
    });
  },
  slow,
);

testInFolder("a wide file that needs GDAL is converted once, and drawn in full", async (folder) => {
  const values = cells(4200, 300, (i, j) => i % 7 + j);
  Deno.writeFileSync(
    join(folder, "a.tif"),
    tiff(4200, 300, values, "Int16", placed(32632, 5e5, 5e6, 10)),
  );
  succeeded(await run(["gdal_translate", "-q", "a.tif", "a.img"], folder));
  const counter = `#!/bin/sh\necho >>'${folder}/calls'\nexec '${
    findProgram("gdal_translate")
  }' "$@"\n`;
  Deno.writeTextFileSync(join(folder, "gdal_translate"), counter, { mode: 0o755 });
  const words = "--goto cell:4100,99 --view walk --size 32x20 --pass depth --cache c -o -".split(
    " ",
  );
  const env = { PATH: `${folder}:${Deno.env.get("PATH")}` };
  const draw = async (map) =>
    succeeded(await run([...RIDGEWALK, "render", map, ...words], folder, env)).bytes;
  assertSameBytes(await draw("a.img"), await draw("a.tif"));
  assert.equal(Deno.readTextFileSync(join(folder, "calls")), "\n");
}, lacksProgram("gdalinfo", "gdal_translate"));
