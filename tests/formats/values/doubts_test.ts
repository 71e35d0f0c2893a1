import assert from "node:assert/strict";
import { cells, hill, open, pack, placed, png, pngChunk, tiff } from "../files.ts";

const UTM = placed(32610, 5e5, 4e6, 30), SIDE = 64;
const METRES = hill(SIDE, SIDE).map((share) => 300 + Math.round(share * 900));
const bytesOf = (packed) => [packed >> 16 & 255, packed >> 8 & 255, packed & 255];
const PACKERS = {
  "terrain-rgb": (metres) => metres * 10 + 100000,
  "terrarium": (metres) => (metres + 32768) * 256,
  "gsi": (metres) => metres * 100,
};
/** A tile of the hill, with the packed colours of `changes` at their cells. */
const tile = (code, changes = {}) =>
  png(SIDE, SIDE, METRES.flatMap((metres, i) => bytesOf(changes[i] ?? PACKERS[code](metres))));

Deno.test("a few wild or black pixels are voids, and don't hide a tile's code", async () => {
  const black = Object.fromEntries(cells(1500, 1, (i) => [i, 0]));
  for (const code of ["terrain-rgb", "terrarium"]) {
    const { grid, info } = await open(
      "a.png",
      tile(code, { ...black, 2000: 0xfe0000, 2001: 0x500102 }),
    );
    assert.deepEqual([...grid.values], METRES.map((m, i) => i < 1500 || i >> 1 === 1000 ? NaN : m));
    assert.match(info.notes.join(), new RegExp(`read as ${code}.*1502 pixels`));
  }
});

Deno.test("Japan's code has signs and voids, and is guessed only by them", async () => {
  const coast = tile("gsi", {
    ...Object.fromEntries(cells(99, 1, (i) => [i, 0x800000])),
    99: -250,
  });
  for (const encoding of ["gsi", "auto"]) {
    const { grid } = await open("a.png", coast, { encoding });
    assert.deepEqual([...grid.values], METRES.map((m, i) => i < 99 ? NaN : i === 99 ? -2.5 : m));
  }
  assert.match((await open("a.png", tile("gsi"))).info.notes.join(), /try --encoding gsi/);
});

Deno.test("channels that differ are said to, and --encoding packed keeps every level", async () => {
  const file = png(2, 1, [200, 1, 2, 255, 255, 255]),
    notesOf = async (...args) => (await open("a.png", ...args)).info.notes;
  assert.match((await notesOf(file)).join(), /only red is read.*--encoding packed/);
  assert.deepEqual(await notesOf(file, { channel: "g" }), []);
  assert.deepEqual(await notesOf(png(1, 1, [7, 7, 7])), []);
  const { grid } = await open("a.png", file, { encoding: "packed" });
  assert.deepEqual([...grid.values], [200 * 65536 + 258, 2 ** 24 - 1]);
  assert.deepEqual([grid.fullScale, grid.metresPerValue], [2 ** 24 - 1, null]);
  // Grey with a speck of colour, and one channel alone, are no tiles.
  const greys = METRES.flatMap((m, i) => [100 + m % 50, 100 + m % 50, i ? 100 + m % 50 : 0]);
  for (const values of [greys, METRES.flatMap((m) => [0, m >> 3, 0])]) {
    assert.equal((await open("a.png", png(SIDE, SIDE, values))).info.metresPerValue, null);
  }
});

Deno.test("a stray mark is a void where no ground could be, and else gets a note", async () => {
  const read = async (type, values, options) =>
    (await open("a.tif", tiff(values.length, 1, values, type, UTM), options)).info;
  for (
    const [type, mark] of [["Uint16", 65535], ["Int16", 32767], ["Int32", -2147483648], [
      "Float32",
      -99999.9,
    ], ["Float32", 1e20]]
  ) {
    const info = await read(type, [600, mark, 850, mark]);
    assert.deepEqual([info.min, info.max, info.nodataCount], [600, 850, 2], `${mark}`);
    assert.match(info.notes.join(), /taken as no data; --nodata/);
  }
  assert.equal((await read("Int32", [-99999, 5, 6, 99999])).nodataCount, 2);
  const deep = await read("Int16", [-999, 600, 850]);
  assert.deepEqual([deep.min, /--nodata -999\./.test(deep.notes)], [-999, true]);
  for (const values of [[0, 40000, 65535], [600, 850, 9000], [900, 999]]) {
    const info = await read("Uint16", values);
    assert.deepEqual([info.nodataCount, info.notes], [0, []]);
  }
  assert.equal((await read("Uint16", [600, 850, 65535], { nodata: 0 })).max, 65535);
});

Deno.test("the value under a picture's clear pixels is offered as no data", async () => {
  const chunks = [pngChunk("tRNS", pack([7], "Uint16"))];
  const file = png(3, 1, [7, 500, 900], { depth: 16, chunks });
  assert.match((await open("a.png", file)).info.notes.join(), /transparent.*--nodata 7/);
  assert.deepEqual((await open("a.png", file, { nodata: 7 })).info.notes, []);
});
