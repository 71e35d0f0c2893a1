import assert from "node:assert/strict";
import { parseColourTable } from "../../src/formats/colour_table.ts";

const stopsOf = (text, name = "ramp.txt") => parseColourTable(name, text).stops;
const TWO = [[-10.5, 0, 0, 255, 255], [1200, 255, 255, 255, 255]];

Deno.test("a colour table is the same however it is typed or saved", () => {
  for (
    const text of [
      "-10.5 0 0 255\n1200 255 255 255",
      "# sea\r\n-10.5\t0\t0\t255\r\n\r\nnv 0 0 0 0\r\n1200:255:255:255:255\r\n",
      "Ramp\nheight,r,g,b\n-10.5, 0, 0, 255\n,,,\n1200,255,255,255,",
      '"height";"r";"g";"b"\n"-10,5";"0";"0";"255"\n1\u00a0200;255;255;255',
      "\u221210,5 Blue\n1.2e3 #FFFFFF",
      "# QGIS\nINTERPOLATION:INTERPOLATED\n-10.5,0,0,255,255,-10.5\n1200,255,255,255,255,1200 m",
      "# COLOR_MODEL = RGB\n-10.5 0/0/255 1200 255/255/255\nB 0 0 0\nN 1 1 1",
    ]
  ) assert.deepEqual(stopsOf(text), TWO, text);
  assert.deepEqual(stopsOf("50 % 1 2 3 4"), [["50%", 1, 2, 3, 4]]);
});

Deno.test("a discrete table keeps each colour up to its height", () => {
  const stops = stopsOf("INTERPOLATION:DISCRETE\n100,9,0,0,255,low\ninf,0,9,0,255,high");
  assert.deepEqual(stops.map(([height, red]) => [height, red]), [[100, 9], [100, 0], [1e12, 0]]);
});

Deno.test("a line that could be misread is refused by its number", () => {
  for (
    const [line, cause] of [
      ["1,200 20 20 130", /Write 1200 or 1\.200/],
      ['"1,200",20,20,130', /thousands or decimals/],
      ["n/a,20,20,130", /"n\/a" is not a height/],
      ["#N/A,20,20,130", /is not a height/],
      ["100 20 20", /is not a colour/],
      ["100 20 300 20", /is not a colour/],
      ["100 teal", /"teal" is not a colour/],
    ]
  ) {
    assert.throws(() => stopsOf(`${line}\n0 9 9 9`), cause, line);
    assert.throws(() => stopsOf(`0 9 9 9\n${line}`), /: line 2: /, line);
  }
  assert.throws(() => stopsOf("# nothing"), /no colours/);
  assert.throws(() => stopsOf("0 0.2 0.4 1\n9 1 1 1"), /from 0 to 1/);
  assert.throws(() => stopsOf("1 9 9 9\n".repeat(1025)), /the most is 1024/);
});
