import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { PNG } from "npm:pngjs@7.0.0";
import { encodeBmp } from "../../../src/formats/write/bmp.ts";
import { loadImage } from "../../../src/formats/load.ts";
import { encodePfm } from "../../../src/formats/write/pfm.ts";
import { encodeGreyPng, encodePng } from "../../../src/formats/write/png.ts";
import { hash } from "../../../src/math/random.ts";
import { bmp, cells, hill, open, pack, placed, png, pngChunk, refuses, tiff } from "../files.ts";

const noise = (length, seed) => Uint8Array.from({ length }, (_, i) => hash(seed, i, 0));
const opaque = (data) => data.map((value, i) => i % 4 === 3 ? 255 : value);
const picture = (name, bytes, options) => open(name, bytes, options, loadImage);
const tile = (colourOf) => png(64, 64, hill(64, 64).flatMap(colourOf));
const split = (packed) => [packed >> 16, packed >> 8 & 255, packed & 255];

Deno.test("PNGs from another encoder decode exactly, with every filter", async () => {
  // Over a megabyte, so that rows straddle the pieces that zlib hands over.
  const [width, height] = [701, 400], data = noise(width * height * 4, 1);
  for (const filterType of [0, 1, 2, 3, 4]) {
    const file = PNG.sync.write({ width, height, data: Buffer.from(data) }, { filterType });
    assert.deepEqual(await picture("a.png", file), { width, height, data });
  }
});

Deno.test("another decoder reads our PNGs back, and equal pixels give equal bytes", async () => {
  const [width, height] = [613, 300];
  for (const data of [noise(width * height * 4, 2), opaque(noise(width * height * 4, 3))]) {
    const file = await encodePng({ width, height, data });
    assert.deepEqual(new Uint8Array(PNG.sync.read(Buffer.from(file)).data), data);
    assert.deepEqual(await encodePng({ width, height, data: data.slice() }), file);
  }
  for (const values of [noise(15, 4), new Uint16Array(noise(30, 5).buffer)]) {
    const file = Buffer.from(await encodeGreyPng(5, 3, values));
    const { data } = PNG.sync.read(file, { skipRescale: true });
    assert.deepEqual([...data].filter((_, i) => i % 4 === 0), [...values]);
  }
});

Deno.test("BMP and PFM are written bottom row first", () => {
  const file = encodeBmp({ width: 1, height: 2, data: Uint8Array.of(1, 2, 3, 9, 4, 5, 6, 9) });
  assert.deepEqual(Buffer.from(file), bmp(1, 2, 24, [6, 5, 4, 0, 3, 2, 1, 0]));
  assert.deepEqual(
    Buffer.from(encodePfm(2, 2, Float32Array.of(1, 2, 3, Infinity))),
    Buffer.concat([Buffer.from("Pf\n2 2\n-1.0\n"), pack([3, Infinity, 1, 2], "Float32", true)]),
  );
});

Deno.test("sixteen bits are kept, and a channel can be chosen", async () => {
  const file = png(2, 1, [1, 258, 65535, 40000, 2, 3], { depth: 16 });
  for (const [channel, values] of [[undefined, [1, 40000]], ["g", [258, 2]], ["b", [65535, 3]]]) {
    const { grid } = await open("a.png", file, { channel });
    assert.deepEqual([...grid.values], values);
    assert.deepEqual([grid.fullScale, grid.metresPerValue, grid.cellSize], [65535, null, null]);
  }
});

Deno.test("transparency is a picture's alpha, and leaves a map's heights alone", async () => {
  const keyed = png(2, 1, [7, 9], { chunks: [pngChunk("tRNS", [0, 7])] });
  assert.deepEqual([...(await open("a.png", keyed)).grid.values], [7, 9]);
  assert.deepEqual([...(await picture("a.png", keyed)).data], [7, 7, 7, 0, 9, 9, 9, 255]);
  const masks = pack([0xff0000, 0xff00, 0xff, 0xff000000], "Uint32", true);
  const clear = bmp(1, 1, 32, [30, 20, 10, 0], { compression: 6, table: masks });
  assert.deepEqual([...(await open("a.bmp", clear)).grid.values], [10]);
  assert.deepEqual([...(await picture("a.bmp", clear)).data], [10, 20, 30, 0]);
});

Deno.test("a run-length BMP may skip, end rows early and end early", async () => {
  const table = [0, 10, 20, 30].flatMap((grey) => [grey, grey, grey, 0]);
  const runs = [2, 1, 0, 0, 0, 3, 1, 2, 3, 0, 0, 2, 0, 1, 1, 2, 0, 1];
  const { grid } = await open("a.bmp", bmp(4, 4, 8, runs, { compression: 1, table }));
  assert.deepEqual([...grid.values], [0, 0, 0, 0, 0, 0, 0, 20, 10, 20, 30, 0, 10, 10, 0, 0]);
});

Deno.test("a cave's three channels are its floor, ceiling and water", async () => {
  const file = png(3, 3, cells(3, 3, (col, row) => [col, 100 + row, 50 + col + row]).flat());
  const { grid, cave } = await open("cave.png", file, { cave: true, maxSize: 2 });
  assert.deepEqual([...grid.values], [0, 2, 0, 2]);
  assert.deepEqual([...cave.ceiling], [100, 100, 102, 102]);
  assert.deepEqual([...cave.water], [50, 52, 52, 54]);
  await refuses(open("grey.png", png(1, 1, [5]), { cave: true }), /--cave needs a colour picture/);
});

Deno.test("Terrain-RGB and Terrarium are recognised, said and overridable", async () => {
  const metres = hill(64, 64).map((share) => Math.round(share * 6000) / 2 - 100);
  const codes = { "terrain-rgb": (m) => (m + 10000) * 10, terrarium: (m) => (m + 32768) * 256 };
  for (const [name, encode] of Object.entries(codes)) {
    const file = tile((_, i) => i === 5 ? [255, 255, 255, 0] : [...split(encode(metres[i])), 255]);
    const { grid, info } = await open("tile.png", file);
    assert.deepEqual([...grid.values], metres.with(5, NaN));
    assert.deepEqual([info.nodataCount, info.metresPerValue, grid.fullScale], [1, 1, null]);
    assert.match(info.notes.join(), new RegExp(`${name}.*--encoding`));
    for (const options of [{ encoding: "gray" }, { channel: "r" }, { cave: true }]) {
      const plain = await open("tile.png", file, options);
      assert.deepEqual([plain.grid.values[0], plain.info.nodataCount], [
        encode(metres[0]) >> 16,
        0,
      ]);
    }
  }
  const small = await open("a.png", png(1, 1, [128, 5, 128]), { encoding: "terrarium" });
  assert.equal(small.info.max, 5.5);
  await refuses(open("a.png", png(1, 1, [5]), { encoding: "terrarium" }), /8-bit colour/);
});

Deno.test("a Terrain-RGB GeoTIFF's no-data colour is void, and not a pit of 10 km", async () => {
  const colours = cells(64, 64, (col) => col === 0 ? [0, 0, 0] : split(101000 + col)).flat();
  const { info } = await open("a.tif", tiff(64, 64, colours, "Uint8", { 262: [2], 42113: "0" }));
  assert.deepEqual([info.min, info.max, info.nodataCount], [100.1, 106.3, 64]);
});

Deno.test("grey, red-only and wide-ranging pictures are not taken for encoded heights", async () => {
  const level = (share) => 100 + Math.round(share * 50);
  for (const colourOf of [(v) => [v, v, v], (v) => [v, 0, 0], (v) => [v + 50, 9, v]]) {
    const { info } = await open("a.png", tile((share) => colourOf(level(share))));
    assert.deepEqual([info.metresPerValue, info.max], [null, colourOf(150)[0]]);
  }
});

Deno.test("a large picture is averaged down", async () => {
  const file = png(4, 2, [0, 10, 100, 200, 20, 30, 100, 200]);
  const { width, height, data } = await picture("a.png", file, { maxSize: 2 });
  assert.deepEqual([width, height, ...data], [2, 1, 15, 15, 15, 255, 150, 150, 150, 255]);
  const tiny = await picture("a.png", png(99, 70, cells(99, 70, () => 255)), { maxSize: 2 });
  assert.deepEqual([...tiny.data], Array(16).fill(255));
});

Deno.test("TIFF imagery: measurements are stretched, and a palette gives colours", async () => {
  const place = placed(32610, 5e5, 4e6, 30);
  const stretched = await picture("a.tif", tiff(3, 1, [1000, 1400, 3000], "Uint16", place));
  assert.deepEqual([...stretched.data].filter((_, i) => i % 4 === 0), [0, 51, 255]);
  const colours = [0x1000, 0x2000, 0x3000, 0x4000, 0x5000, 0x6000];
  const indexed = tiff(2, 1, [1, 0], "Uint8", { ...place, 262: [3], 320: colours });
  assert.deepEqual([...(await picture("a.tif", indexed)).data], [32, 64, 96, 255, 16, 48, 80, 255]);
  assert.deepEqual([...(await open("a.tif", indexed)).grid.values], [1, 0]);
  const negative = tiff(2, 1, [0, 55], "Uint8", { 262: [0] });
  assert.deepEqual([...(await open("a.tif", negative)).grid.values], [255, 200]);
});
