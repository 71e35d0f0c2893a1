import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { zipSync } from "npm:fflate@0.8.4";
import { loadImage, loadMap } from "../../src/formats/load.ts";
import { seededRandom } from "../../src/math/random.ts";
import { withFolder } from "../support/folder.ts";
import { slow } from "../support/needs.ts";
import {
  asciiGrid,
  bmp,
  dted,
  exr,
  grassGrid,
  hill,
  open,
  pack,
  placed,
  png,
  refuses,
  tiff,
  usgsDem,
  withoutGdal,
  xyzLines,
} from "./files.ts";

const BYTES = hill(8, 6).map((share) => Math.round(share * 250));
const GREYS = Array.from({ length: 1024 }, (_, i) => i >> 2);
const PLACE = { ...placed(32610, 5e5, 4e6, 30), 42113: "-1" };
const words = (side) => hill(side, side).map((share) => Math.round(share * 3000));

const SAMPLES = Object.entries({
  "a.png": png(8, 6, BYTES),
  "colour.bmp": bmp(8, 2, 24, BYTES),
  "palette.bmp": bmp(8, 6, 8, BYTES, { table: GREYS }),
  "runs.bmp": bmp(4, 2, 8, [4, 9, 0, 0, 0, 4, 1, 2, 3, 4, 0, 1], { compression: 1, table: GREYS }),
  "binary.pgm": Buffer.concat([Buffer.from("P5 8 6 255\n"), Buffer.from(BYTES)]),
  // No reader can tell that a text has lost part of its last number, so these end in one digit.
  "text.pgm": `P2 8 6 255\n${BYTES.with(-1, 7).join(" ")}\n`,
  "a.asc": asciiGrid(8, 6, BYTES.with(-1, 7)),
  "grass.asc": grassGrid(8, 6, BYTES.with(-1, 7)),
  "a.xyz": xyzLines(4, 3, BYTES.with(11, 7)).join("\n"),
  "a.dt0": dted(8, 6, BYTES),
  "a.exr": exr(8, 6, { Y: ["Float16", BYTES] }),
  "a.dem": usgsDem(8, 6, BYTES),
  "plain.tif": tiff(8, 6, BYTES, "Float32", PLACE),
  "deflate.tif": tiff(8, 6, BYTES, "Int16", { ...PLACE, 259: [8], 317: [2] }, deflateSync),
  "N10E020.hgt": pack(words(61), "Int16"),
  "a.r16": pack(words(33), "Uint16", true),
  "a.asc.gz": gzipSync(asciiGrid(8, 6, BYTES)),
  "a.zip": zipSync({ "a.png": png(8, 6, BYTES) }, { mtime: "2020-01-01" }),
}).map(([name, content]) => [name, Buffer.from(content)]);

/** The map, or null if it is refused in one or two printable lines that start with its name. */
async function attempt(path, bytes) {
  Deno.writeFileSync(path, bytes);
  try {
    return await withoutGdal(() => loadMap(path));
  } catch (error) {
    assert.equal(error.name, "InputError", `${path}, ${bytes.length} bytes: ${error.stack}`);
    assert.ok(error.message.startsWith(`${path}: `));
    assert.match(error.message, /^\P{Cc}+(\n\P{Cc}+)?$/u);
    return null;
  } finally {
    // Overwriting a file makes some file systems wait for the disk.
    Deno.removeSync(path);
  }
}

Deno.test(
  "a file cut anywhere is refused, or has lost nothing",
  { ignore: slow },
  () =>
    withFolder(async (folder) => {
      for (const [name, bytes] of SAMPLES) {
        const path = join(folder, name), whole = await attempt(path, bytes);
        assert.ok(whole, name);
        for (let length = bytes.length - 1; length >= 0; length -= length > 400 ? 37 : 1) {
          const cut = await attempt(path, bytes.subarray(0, length));
          // A list of points that has lost lines is a smaller grid, or one with voids.
          if (cut && name === "a.xyz") assert.ok(cut.info.height < 3 || cut.info.nodataCount > 0);
          else if (cut) assert.deepEqual(cut.grid, whole.grid, `${name} cut to ${length} bytes`);
        }
      }
    }),
);

Deno.test(
  "a file with bytes changed is read or refused, and never crashes",
  { ignore: slow },
  () =>
    withFolder(async (folder) => {
      const random = seededRandom(4), below = (limit) => Math.floor(random() * limit);
      for (const [name, bytes] of SAMPLES) {
        const path = join(folder, name), whole = await attempt(path, bytes);
        for (let round = 0; round < 150; round++) {
          const changed = Buffer.from(bytes);
          for (let n = below(3); n >= 0; n--) {
            const at = below(Math.min(bytes.length, round % 2 ? 64 : 1200));
            changed[at] = [0, 255, 127, 48 + below(10), below(256)][below(5)];
          }
          const map = await attempt(path, changed);
          if (!map) continue;
          assert.equal(map.grid.values.length, map.grid.width * map.grid.height);
          assert.ok(map.info.cellSizeM?.every((size) => size > 0 && size < Infinity) ?? true);
          // These carry checksums.
          if (/png|gz|zip/.test(name)) assert.deepEqual(map.grid, whole.grid);
        }
      }
    }),
);

Deno.test("a header that claims 100000 × 100000 is refused", async () => {
  const side = 100000;
  const jpeg = [
    0xff,
    0xd8,
    0xff,
    0xc0,
    0,
    11,
    8,
    0xff,
    0xff,
    0xff,
    0xff,
    1,
    1,
    0x11,
    0,
    0xff,
    0xd9,
  ];
  const files = [
    png(1, 1, [0], { claim: [side, side] }),
    bmp(side, side, 24, [0, 0, 0, 0]),
    `P5 ${side} ${side} 255\n`,
    asciiGrid(1, 1, [0]).replace(/(ncols|nrows) 1/g, `$1 ${side}`),
    tiff(1, 1, [0], "Uint8", { 256: [side], 257: [side] }),
    tiff(1, 1, [0], "Uint8", { 256: [side], 257: [side], 259: [8] }),
    tiff(1, 1, [0], "Uint8", { 256: [side], 257: [side], 278: [1] }),
    jpeg,
    exr(1, 1, { Y: ["Float32", [0]] }, { claim: [side, side] }),
    grassGrid(1, 1, [0]).replace(/(rows|cols): 1/g, `$1: ${side}`),
  ];
  for (const file of files) await refuses(open("a", file), /100000 × 100000|too large/);
  await refuses(
    open("a", exr(1, 1, { Y: ["Float32", [0]] }, { claim: [60000, 60000] })),
    /cut short/,
  );
  await refuses(open("a", dted(1, 1, [0]).fill("9", 47, 55)), /cut short/);
  await refuses(open("a.xyz", "0 0 1\n1 1 1\n60000 60000 1"), /not on a grid/);
  await refuses(open("a", png(1, 1, [0], { claim: [16000, 16000] })), /can't hold/);
});

Deno.test("what is not a map says what it is", () =>
  withFolder(async (folder) => {
    for (const load of [loadMap, loadImage]) {
      await refuses(load(join(folder, "gone.png")), /gone.png: no such file/);
      await refuses(load(folder), /is a folder/);
      await refuses(open("a.png", "", {}, load), /empty/);
      await refuses(open("a.png", "Dear reader,\n", {}, load), /not a PNG, BMP/);
    }
    await refuses(open("a.tif", "<!DOCTYPE html><title>Sign in"), /web page/);
    await refuses(open("a.tif", "version https://git-lfs.github.com/spec/v1"), /git lfs pull/);
    await withoutGdal(async () => {
      await refuses(open("a", "CDF\x01"), /NetCDF.*install.*\ngdal_translate .* converted.tif$/);
      await refuses(open("a.xyzzy", "?"), /not a PNG.*GDAL.*install/);
      await refuses(
        open("it's\n\x1b[2J.adf", "?"),
        /^\P{Cc}+\n.* \$'.*it\\'s\\012\\033\[2J.adf' /u,
      );
    });
  }));

Deno.test("a 1 × 1 map is a map", async () => {
  for (
    const file of [png(1, 1, [7]), bmp(1, 1, 24, [0, 0, 7, 0]), "P2 1 1 9 7", asciiGrid(1, 1, [7])]
  ) {
    assert.deepEqual([...(await open("a", file)).grid.values], [7]);
  }
});
