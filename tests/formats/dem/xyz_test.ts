import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { seededRandom } from "../../../src/math/random.ts";
import { cells, near, open, refuses, xyzLines } from "../files.ts";

const VALUES = cells(4, 3, (col, row) => 1200.5 + col + 10 * row);
const LINES = xyzLines(4, 3, VALUES), TEXT = `${LINES.join("\n")}\n`;
const fields = (change) => LINES.map((line, n) => change(...line.split(" "), n)).join("\n");
const commas = (text) => text.replaceAll(".", ",");

Deno.test("an XYZ grid reads the same in any order, and however it was saved", async () => {
  const clean = await open("a.xyz", TEXT), random = seededRandom(2);
  assert.deepEqual([...clean.grid.values], VALUES);
  assert.deepEqual(clean.info.bounds, [399995, 5599975, 400035, 5600005]);
  const forms = {
    "shuffled": LINES.map((line) => [random(), line]).sort().map(([, line]) => line).join("\n"),
    "by columns": LINES.toSorted().join("\r"),
    "a point twice": `${TEXT}${LINES[2]}`,
    "commas": `X,Y,Z\r\n${TEXT.replaceAll(" ", ", ").replaceAll("\n", "\r\n")}\x1a`,
    "a spreadsheet's": `\ufeffSurvey;;\n;;\nx;y;z\n${commas(TEXT.replaceAll(" ", ";"))};;\n`,
    "quotes": commas(fields((x, y, z) => `"${x}","${y}","${z}"`)),
    "decimal commas": commas(TEXT),
    "padding and comments": `# from 2019\n\n${
      TEXT.replaceAll(" ", " \t ").replaceAll("\n", " \n  ")
    }`,
    "named columns": `id,Height (m),Northing,Easting\n${
      fields((x, y, z, n) => `${n},${z},${y},${x}`)
    }`,
    "labels": fields((x, y, z, n) => `P${n}\t${x}\t${y}\t${z}`),
    "exponents": fields((...words) =>
      words.slice(0, 3).map((word) => Number(word).toExponential()).join(" ")
    ),
    "UTF-16": Buffer.from(`\ufeff${TEXT}`, "utf16le"),
  };
  for (const [form, text] of Object.entries(forms)) {
    for (const name of ["a.XYZ", "a.csv"]) assert.deepEqual(await open(name, text), clean, form);
  }
});

Deno.test("points that are left out, even whole rows, are voids", async () => {
  const lines = xyzLines(4, 5, cells(4, 5, () => 7)).filter((_, n) => n !== 1 && n >> 2 !== 2);
  const { info, grid } = await open("a.xyz", lines.join("\n"));
  assert.deepEqual(
    [...grid.values],
    cells(4, 5, (col, row) => row === 2 || col + 4 * row === 1 ? NaN : 7),
  );
  assert.match(info.notes.join(), /15 points for 20 cells/);
});

Deno.test("coordinates that were rounded still make their grid", async () => {
  const at = (n) => (n / 3600).toFixed(5);
  const lines = cells(300, 2, (col, row) => `${at(25200 + col)} ${at(165600 + row)} ${col}`);
  const { info, grid } = await open("a.xyz", lines.join("\n"));
  assert.deepEqual([...grid.values], cells(300, 2, (col) => col));
  near(info.cellSizeM[0], 77463 / 3600, 0.01);
});

Deno.test("a table that is no grid says why", async () => {
  const random = seededRandom(5), digits = () => (random() * 500).toFixed(2);
  const faults = [
    [cells(300, 1, () => `${digits()} ${digits()} 5`).join("\n"), /not on a grid.*\n.*gdal_grid/],
    [`${TEXT}400000 5600000 3`, /"400000 5600000" is listed with two heights/],
    [`${TEXT}400000 5600`, /line 13 doesn't have x, y and a height/],
    [TEXT.replace("1200.5", "about"), /"about" on line 1 is not a number/],
    [`x y z\n${TEXT.replace("400000", "４00000")}`, /on line 2 is not a number/],
    [TEXT.replace("1211.5", "12ll"), /"12ll" on line 6 is not a number/],
    [fields((x, y) => `${x};${y};1,210`), /"1,210" on line 1 may have a thousands separator/],
    [fields((x, y, _, n) => `${x},${y},${n ? "1,210" : 990}`), /line 2 has 4 fields/],
    [cells(1, 20, () => cells(20, 1, (col) => col).join()).join("\n"), /no header.*\nncols 20/],
    ["Dear reader,\n", /no line .* has three numbers/],
  ];
  for (const [text, pattern] of faults) await refuses(open("a.xyz", text), pattern);
});

Deno.test("an XYZ grid of thousands of points keeps every one", async () => {
  const values = cells(70, 50, (col, row) => col + 100 * row);
  const { grid } = await open("a.xyz", xyzLines(70, 50, values).join("\n"));
  assert.deepEqual([...grid.values], values);
});

Deno.test("a table of named places is sent to --overlay", async () => {
  await refuses(open("a.csv", "name,lat,lon\nHut,47.31,11.38\nTown,47.26,11.39"), /--overlay/);
});
