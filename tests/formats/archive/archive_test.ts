import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { zipSync } from "npm:fflate@0.8.4";
import { asciiGrid, cells, open, pack, png, refuses } from "../files.ts";

const TILE = pack(cells(61, 61, (col, row) => col * row), "Int16");
const PICTURE = png(1, 1, [9]);

Deno.test("a map reads the same inside gzip, zip or both", async () => {
  const plain = await open("N10E020.hgt", TILE);
  const clutter = { "__MACOSX/._N10E020.hgt": TILE, "preview.png": PICTURE, "README.txt": TILE };
  const wrapped = [
    ["N10E020.hgt.GZ", gzipSync(TILE)],
    [
      "N10E020.hgt.gz",
      Buffer.concat([TILE.subarray(0, 99), TILE.subarray(99)].map((part) => gzipSync(part))),
    ],
    ["скачано (1).zip", zipSync({ ...clutter, "tiles": { "N10E020.hgt": TILE } })],
    ["stored.zip", zipSync({ "N10E020.hgt": TILE }, { level: 0 })],
    ["nested.zip", zipSync({ "N10E020.hgt.gz": gzipSync(TILE) })],
  ];
  for (const [name, bytes] of wrapped) assert.deepEqual(await open(name, bytes), plain, name);
});

Deno.test("a grid in a zip takes its system from the .prj beside it", async () => {
  const wkt =
    'PROJCS["Site",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257]],' +
    'UNIT["degree",0.01745329]],PROJECTION["Transverse_Mercator"],UNIT["foot",0.3048]]';
  const grid = asciiGrid(1, 1, [5], { cell: 10 });
  const { info } = await open(
    "a.zip",
    zipSync({ "a.txt": Buffer.from(grid), "a.prj": Buffer.from(wkt) }),
  );
  assert.deepEqual([info.crs, info.cellSizeM], ["Site", [3.048, 3.048]]);
});

Deno.test("a zip with no map, or several, says so", async () => {
  await refuses(open("a.zip", zipSync({})), /no map/);
  await refuses(open("a.zip", zipSync({ "a.hgt": TILE, "b.hgt": TILE })), /2 maps.*\n.*name one/);
});

Deno.test("an archive that expands past the limit, or past its word, is refused", async () => {
  const claiming = (size) => {
    const zip = Buffer.from(zipSync({ "a.hgt": TILE }));
    zip.writeUInt32LE(size, zip.indexOf("PK\x01\x02") + 24);
    return zip;
  };
  await refuses(open("a.zip", claiming(3e9)), /limit of 1100 MB/);
  await refuses(open("a.zip", claiming(100)), /more than it declares/);
  // Each member declares a harmless 16 MB.
  const bomb = Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(1 << 24))));
  await refuses(open("a.raw.gz", bomb), /limit of 1100 MB/);
});
