import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { zipSync } from "npm:fflate@0.8.4";
import { dted, near, open, openAmong, pack, refuses } from "../files.ts";

const VALUES = [-5, 20, 300, -9999, 1234, 6], READ = VALUES.with(3, NaN);
const SAMPLES = pack(VALUES, "Int16");
const ESRI = "BYTEORDER M\nNROWS 2\nNCOLS 3\nNBITS 16\nNODATA -9999\n" +
  "ULXMAP 500005\nULYMAP 4000015\nXDIM 10\nYDIM 10\n";
const ENVI = "ENVI\nsamples = 3\nlines = 2\ndata type = 2\nbyte order = 1\n" +
  "data ignore value = -9999\nmap info = {UTM, 1.5, 1.5, 500005, 4000015,\n 10, 10, 10, North, WGS-84}\n";

Deno.test("a .hdr file describes the samples beside it, however it was saved", async () => {
  const headers = [ESRI, ENVI].flatMap((text) => [
    text,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
    text.toLowerCase().replaceAll(" ", "\t"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]);
  for (const header of headers) {
    for (const [name, beside] of [["a.bil", "a.hdr"], ["A.DEM", "A.HDR"], ["a.raw", "a.raw.hdr"]]) {
      const { grid, info } = await openAmong({ [name]: SAMPLES, [beside]: header });
      assert.deepEqual([...grid.values], READ);
      assert.deepEqual(info.bounds, [500000, 4000000, 500030, 4000020]);
    }
  }
  const zip = zipSync({ "a.hdr": Buffer.from(ENVI), "a.stx": SAMPLES, "a.dat": SAMPLES });
  assert.equal((await open("a.zip", zip)).info.crs, "WGS 84 / UTM zone 10N");
});

Deno.test("skipped bytes, padded rows and other bands are stepped over", async () => {
  const rows = pack([9, -5, 20, 300, 9, 1, 1, 1, 9, -9999, 1234, 6, 9, 1, 1, 1, 9], "Int16");
  const header = `${ESRI}SKIPBYTES 2\nNBANDS 2\nBANDROWBYTES 8\nTOTALROWBYTES 16\n`;
  const { grid, info } = await openAmong({ "a.bil": rows, "a.hdr": header });
  assert.deepEqual([...grid.values], READ);
  assert.match(info.notes.join(), /2 bands/);
});

Deno.test("a .hdr file that is missing, named or wrong says so", async () => {
  const withHeader = (text) => openAmong({ "a.bil": SAMPLES, "a.hdr": text });
  await refuses(open("a.flt", SAMPLES), /\.hdr file .* is missing/);
  await refuses(open("a.hdr", ESRI), /only describes a map/);
  await refuses(withHeader(ESRI.replace("NROWS 2", "NROWS 3")), /cut short/);
  await refuses(withHeader(ESRI.replace("NROWS 2", "NROWS two")), /nrows .* is "two"/);
  await refuses(withHeader(ENVI.replace("lines = 2", "")), /has no lines/);
  await refuses(withHeader(ENVI.replace(/= [23]\n/g, "= 100000\n")), /100000 × 100000/);
  assert.match((await withHeader(ESRI.replace("NROWS 2", "NROWS 1"))).info.notes.join(), /longer/);
});

Deno.test("a DTED cell's columns run from the south, in sign and magnitude", async () => {
  const file = dted(3, 2, VALUES.with(3, -32767)), { grid, info } = await open("a", file);
  assert.deepEqual([[...grid.values], info.notes], [READ, []]);
  [-80 - 1 / 240, 43 - 1 / 240, -80 + 5 / 240, 43 + 3 / 240]
    .forEach((edge, n) => near(info.bounds[n], edge, 1e-12));
  file[file.length - 5]++;
  assert.match((await open("a", file)).info.notes.join(), /checksum of column 3/);
});
