import assert from "node:assert/strict";
import { hash } from "../../../src/math/random.ts";
import { cells, hill, open, pack, png, refuses } from "../files.ts";

const heights = (width, height, low, high) =>
  hill(width, height).map((share) => Math.round(low + share * (high - low)));

Deno.test("one hill as big-endian RAW, little-endian RAW and PNG has equal heights", async () => {
  const values = heights(65, 65, 0, 65535);
  const { grid } = await open("hill.png", png(65, 65, values, { depth: 16 }));
  assert.deepEqual([...grid.values], values);
  for (const littleEndian of [true, false]) {
    assert.deepEqual((await open("hill.raw", pack(values, "Uint16", littleEndian))).grid, grid);
  }
});

Deno.test("every type of RAW is guessed, and the guess is said", async () => {
  // At an even side, bytes and floats both make a square.
  const kinds = [
    ["u8", "Uint8", heights(64, 64, 0, 255)],
    ["u16", "Uint16", heights(64, 64, 32768, 40000)],
    ["u16", "Uint16", heights(64, 64, 20000, 50000)],
    ["i16", "Int16", heights(64, 64, -400, 2500)],
    ["f32", "Float32", hill(64, 64).map(Math.fround)],
    ["f32", "Float32", heights(64, 64, 100, 2500)],
  ];
  for (const [name, type, values] of kinds) {
    for (const order of name === "u8" ? [""] : ["le", "be"]) {
      const { grid, info } = await open("a.RAW", pack(values, type, order === "le"));
      assert.match(info.notes[0], new RegExp(`64x64 ${name}${order};.*--raw-type`));
      assert.deepEqual([...grid.values], values);
    }
  }
});

Deno.test("voids in a RAW file are voids, and don't upset the guess", async () => {
  const values = heights(33, 33, 500, 2500);
  for (const [type, mark] of [["Int16", -32768], ["Float32", NaN], ["Float32", -3.4e38]]) {
    const { grid } = await open("a.raw", pack(values.with(40, mark), type));
    assert.deepEqual([...grid.values], values.with(40, NaN));
  }
});

Deno.test("floats from 0 to 1 have no unit, and larger ones are metres", async () => {
  const units = async (values) => {
    const { grid } = await open("a.r32", pack(values, "Float32", true));
    return [grid.fullScale, grid.metresPerValue];
  };
  assert.deepEqual(await units(hill(33, 33)), [1, null]);
  assert.deepEqual(await units(heights(33, 33, 0, 900)), [null, 1]);
});

Deno.test("a RAW file's size comes from the options or its name", async () => {
  const values = heights(48, 30, 0, 60000), file = pack(values, "Uint16", true);
  const ways = [["hill_48x30.r16", {}], ["hill", { raw: [48, 30] }]];
  for (const [name, options] of ways) {
    const { grid } = await open(name, file, options);
    assert.deepEqual([grid.width, grid.height, ...grid.values], [48, 30, ...values]);
  }
  const square = await open("alps_8x8km.r16", pack(heights(33, 33, 0, 9000), "Uint16", true));
  assert.equal(square.info.width, 33);
  const told = await open("a.png", "BM", { raw: [1, 1], rawType: "u16be" });
  assert.deepEqual([told.info.max, told.info.notes], [0x424d, []]);
});

Deno.test("what can't be guessed is asked for", async () => {
  const noise = pack(cells(64, 64, (col, row) => hash(col, row, 0)), "Uint16");
  const asks = /--raw WxH.*--raw-type/;
  await refuses(open("noise.raw", noise), asks);
  await refuses(open("oblong.raw", pack(heights(48, 30, 0, 9000), "Uint16")), asks);
  await refuses(open("wide.raw", pack(heights(128, 32, 0, 9000), "Uint16")), asks);
  await refuses(open("a.raw", noise, { raw: [60, 60] }), /8192 bytes don't make a 60 × 60/);
});
