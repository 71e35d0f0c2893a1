import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { seededRandom } from "../../../src/math/random.ts";
import { asciiGrid, cells, grassGrid, open, pack, refuses, usgsDem } from "../files.ts";

const VALUES = [1.5, -2.25, 300, -9999, 1234.5, 6];
const GRID = asciiGrid(3, 2, VALUES, { cell: 2.5 });
const PGM = "P2\n3 2\n1000\n1 20 300\n1000 0 6\n";

const ANY_TEXT = {
  "a byte-order mark": (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "CR": (text) => text.replaceAll("\n", "\r"),
  "upper case": (text) => text.toUpperCase(),
  "lower case": (text) => text.toLowerCase(),
  "tabs": (text) => text.replaceAll(" ", "\t"),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n")}`,
  "padding": (text) => text.replaceAll(" ", "   ").replaceAll("\n", " \n  "),
  "no last line end": (text) => text.trimEnd(),
  "a DOS end mark": (text) => `${text}\x1a`,
  "wrapped rows": (text) => text.replace(" 300\n", "\n300 "),
  "one line": (text) => text.replaceAll("\n", " "),
  "comments": (text) => text.replaceAll("\n", "\n# ещё 12 rows\n"),
};

const GRID_ONLY = {
  "decimal commas": (text) => text.replaceAll(".", ","),
  "semicolons": (text) => text.replaceAll(" ", ";").replaceAll(".", ","),
  "exponents": (text) => text.replace("1234.5", "+1.2345E+003").replace("500000", "5e5"),
  "NaN": (text) => text.replaceAll("-9999", "nan"),
  "stars": (text) => text.replaceAll("-9999", "*"),
  "keys in another order": (text) => text.replace(/(.*\n)(.*\n)/, "$2$1"),
  "dx and dy": (text) => text.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
  "centres": (text) => text.replace(/corner (\d+)/g, (_, edge) => `center ${Number(edge) + 1.25}`),
};

Deno.test("an ASCII grid reads the same however it was saved", async () => {
  const clean = await open("a.asc", GRID);
  assert.deepEqual([...clean.grid.values], VALUES.with(3, NaN));
  assert.deepEqual(clean.info.bounds, [500000, 4000000, 500007.5, 4000005]);
  for (const [name, change] of Object.entries({ ...ANY_TEXT, ...GRID_ONLY })) {
    assert.deepEqual(await open("Мой грид.ASC", change(GRID)), clean, name);
  }
});

Deno.test("three digits after every comma are decimals, where nothing speaks against it", async () => {
  for (const words of [["12,500", "-999"], ["0,250", "300"], ["1234,125", "300"]]) {
    const { grid } = await open("a.asc", asciiGrid(2, 1, words));
    assert.deepEqual([...grid.values], words.map((word) => Number(word.replace(",", "."))));
  }
});

Deno.test("commas that could still separate thousands are said to be decimal", async () => {
  const { info } = await open("a.asc", asciiGrid(2, 1, ["1,250", "1,500"]));
  assert.equal(info.max, 1.5);
  assert.match(info.notes.join(), /"1,250" on line 7 is taken as a decimal mark/);
});

Deno.test("a GRASS grid reads the same however it was saved", async () => {
  const text = grassGrid(3, 2, VALUES.with(3, "*")), clean = await open("a.asc", text);
  assert.deepEqual([...clean.grid.values], VALUES.with(3, NaN));
  assert.deepEqual(clean.info.bounds, [500000, 4000000, 500090, 4000060]);
  const named = (text) => text.replace("*", "-1").replace("rows", "null: -1\ntype: float\nrows");
  for (const [name, change] of Object.entries({ ...ANY_TEXT, named })) {
    assert.deepEqual(await open("a.txt", change(text)), clean, name);
  }
  const angles =
    "north: 46:30N\nsouth: 46N\neast: 7:00:36W\nwest: 8W\nrows: 1\ncols: 1\nmultiplier: 2\n7";
  const { info } = await open("a.asc", angles);
  assert.deepEqual([info.max, info.bounds], [14, [-8, 46, -7.01, 46.5]]);
});

Deno.test("a text PGM reads the same however it was saved", async () => {
  const clean = await open("a.pgm", PGM);
  assert.deepEqual([clean.grid.fullScale, ...clean.grid.values], [1000, 1, 20, 300, 1000, 0, 6]);
  for (const [name, change] of Object.entries(ANY_TEXT)) {
    assert.deepEqual(await open("a.PGM", change(PGM)), clean, name);
  }
});

Deno.test("a binary PGM's samples start in the right place", async () => {
  const read = async (header, values, tail = "") => {
    const file = Buffer.concat(
      [header, pack(values, "Uint16"), tail].map((part) => Buffer.from(part)),
    );
    assert.deepEqual([...(await open("a.pgm", file)).grid.values], values, header);
  };
  // The first sample's bytes are a line feed and a space.
  for (const values of [[0x0a20, 513], [7, 0x0d0a]]) {
    await read("P5 2 1 65535\n", values);
    await read("P5\n# made by hand\n2 1\n65535\n", values, "\n");
    await read("P5\r\n2 1\r\n65535\r\n", values);
    await read("P5\r2 1\r65535\r", values);
  }
  await read("P5\n\n2 1\n\n65535\n\n", [7, 513]);
  await refuses(open("a.pgm", "P5\r\n3 1\r\n255\r\nA\r\nB"), /Windows line endings/);
});

Deno.test("a text that can't be read says why", async () => {
  const faults = [
    [GRID.replace("1234.5", "12o4"), /"12o4" on line 8 is not a number/],
    [GRID.replace("1.5 -2.25 300", "1.5,-2.25,300"), /line 7.*not commas/],
    [GRID.replace("1234.5", "1,234"), /"1,234" on line 8 may have a thousands separator/],
    [GRID.replace("1234.5", "\x1b[2J\u009b"), /"\[2J\\x9b"/],
    [GRID.replace(" 6\n", "\n"), /3 × 2 cells, but there are only 5/],
    [`${GRID}7\n`, /more values/],
    [GRID.replace("cellsize 2.5\n", ""), /no cellsize/],
    [GRID.replace("2.5\n", "0\n"), /cellsize must be/],
    [GRID.replace("nrows 2", "nrows two"), /nrows is "two"/],
    [`Survey of 2019\n${GRID}`, /"Survey" is not a key/],
    [asciiGrid(2, 1, ["1,210", "-9,999"]), /"1,210" on line 7 may have a thousands/],
    [asciiGrid(2, 1, ["1,210", "1,220"], { cell: 2.5 }), /thousands/],
    [grassGrid(1, 1, [5]).replace("south: 4", "south: 5"), /north must be more than south/],
    [PGM.replace("300", "3000"), /3000 .* maximum, 1000/],
    [PGM.replace("300", "3,5"), /3.5 is not a whole number/],
  ];
  for (const [text, pattern] of faults) await refuses(open("a.txt", text), pattern);
});

Deno.test("numbers in a long text are the doubles that they spell", async () => {
  const random = seededRandom(1);
  const words = cells(400, 300, () => ((random() - 0.3) * 9000 / 7).toFixed(random() * 18));
  const at = cells(400, 300, (col, row) => [col, row]);
  const { info } = await open("a.asc", asciiGrid(400, 300, words), { at });
  assert.deepEqual(info.samples, words.map((word) => Number(word) + 0));
});

Deno.test("a USGS DEM's columns run from the south, as records or as lines", async () => {
  const values = [10, 20, 30, 40, -32767, -32767, 70, 80, -32767];
  const records = usgsDem(3, 3, values, 1);
  const lines = records.replace(
    /.{1024}/g,
    (record, at) => `${at ? record.trimEnd() : record}\r\n`,
  );
  for (const text of [records, lines]) {
    const { grid, info } = await open("a.dem", text);
    assert.deepEqual([...grid.values], values.map((value) => value < 0 ? NaN : value));
    assert.deepEqual(info.bounds, [599985, 4499985, 600075, 4500075]);
    assert.deepEqual([info.metresPerValue, info.crs], [
      0.3048,
      "NAD27 / UTM zone 10N (EPSG:26710)",
    ]);
  }
});
