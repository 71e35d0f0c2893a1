// @ts-nocheck: a benchmark, which is type-checked, makes its files with these helpers too.
// Small files for the tests, written by the formats' own rules and without the product's code.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { loadMap } from "../../src/formats/load.ts";
import { withEnv } from "../support/env.ts";
import { withFolder } from "../support/folder.ts";

export function near(actual, expected, tolerance, what = "the value") {
  const equal = actual === null || expected === null
    ? actual === expected
    : Math.abs(actual - expected) <= tolerance;
  assert.ok(equal, `${what} is ${actual}, not ${expected}`);
}

/** Saves text or bytes under `name`, and reads them back with `load`. */
export function open(name, content, options = {}, load = loadMap) {
  return withFolder(async (folder) => {
    await Deno.writeFile(join(folder, name), Buffer.from(content));
    return await load(join(folder, name), options);
  });
}

/** Asserts a refusal of one or two lines that matches `pattern`. */
export function refuses(loading, pattern) {
  return assert.rejects(loading, (error) => {
    assert.match(error.name, /^(Input|Usage)Error$/, error.stack);
    assert.match(error.message, pattern);
    assert.ok(error.message.split("\n").length <= 2, error.message);
    return true;
  });
}

/** The values of `valueAt(col, row)`, row by row. */
export function cells(width, height, valueAt) {
  return Array.from(
    { length: width * height },
    (_, i) => valueAt(i % width, Math.floor(i / width)),
  );
}

/** A smooth hill from 0 to 1, off centre so that no flip or turn leaves it the same. */
export function hill(width, height) {
  return cells(
    width,
    height,
    (col, row) => Math.exp(-9 * ((col / width - 0.4) ** 2 + (row / height - 0.3) ** 2)),
  );
}

/** `type` is a DataView's, such as "Int16". */
export function pack(values, type, littleEndian = false) {
  const size = Number(/\d+/.exec(type)[0]) / 8;
  const view = new DataView(new ArrayBuffer(values.length * size));
  values.forEach((value, i) => view[`set${type}`](i * size, value, littleEndian));
  return Buffer.from(view.buffer);
}

export function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([pack([data.length], "Uint32"), body, pack([crc32(body)], "Uint32")]);
}

/** An unfiltered PNG of 8 or 16 bits. `claim` is the size that its header gives. */
export function png(width, height, values, { depth = 8, chunks = [], claim } = {}) {
  const channels = values.length / width / height, bytes = pack(values, `Uint${depth}`);
  const rowBytes = bytes.length / height;
  const rows = cells(1, height, (_, y) => [0, ...bytes.subarray(y * rowBytes, (y + 1) * rowBytes)]);
  const kind = [depth, [0, 4, 2, 6][channels - 1], 0, 0, 0];
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    pngChunk("IHDR", [...pack(claim ?? [width, height], "Uint32"), ...kind]),
    ...chunks,
    pngChunk("IDAT", deflateSync(Buffer.from(rows.flat()))),
    pngChunk("IEND", []),
  ]);
}

export function asciiGrid(width, height, values, { x = 500000, y = 4000000, cell = 30 } = {}) {
  const rows = cells(1, height, (_, row) => values.slice(row * width, (row + 1) * width).join(" "));
  return `ncols ${width}\nnrows ${height}\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${cell}\n` +
    `NODATA_value -9999\n${rows.join("\n")}\n`;
}

/**
 * A little-endian TIFF of one strip. `tags` adds or replaces tags by number: a string, a list of
 * integers, or a Float64Array.
 */
export function tiff(width, height, values, type, tags = {}, compress = (bytes) => bytes) {
  const pixels = compress(pack(values, type, true));
  const entries = Object.entries({
    256: [width],
    257: [height],
    258: [Number(/\d+/.exec(type)[0])],
    262: [1],
    273: [8],
    277: [values.length / width / height],
    279: [pixels.length],
    339: [{ U: 1, I: 2, F: 3 }[type[0]]],
    ...tags,
  });
  const start = 8 + pixels.length, table = [], heap = [];
  let next = start + 6 + 12 * entries.length;
  for (const [tag, value] of entries) {
    const kind = typeof value === "string" ? 2 : value instanceof Float64Array ? 12 : 4;
    const data = kind === 2
      ? Buffer.from(`${value}\0`)
      : pack(value, kind === 12 ? "Float64" : "Uint32", true);
    const count = kind === 2 ? data.length : value.length;
    table.push(pack([tag, kind], "Uint16", true), pack([count], "Uint32", true));
    table.push(data.length > 4 ? pack([next], "Uint32", true) : Buffer.concat([data], 4));
    if (data.length > 4) next += heap[heap.push(data) - 1].length;
  }
  return Buffer.concat([
    Buffer.from("II*\0"),
    pack([start], "Uint32", true),
    pixels,
    pack([entries.length], "Uint16", true),
    ...table,
    Buffer.alloc(4),
    ...heap,
  ]);
}

/** The tags that put a TIFF's corner at `west`, `north` in the EPSG system `code`. */
export function placed(code, west, north, cell) {
  const geographic = code >= 4000 && code < 5000;
  return {
    33550: Float64Array.of(cell, cell, 0),
    33922: Float64Array.of(0, 0, 0, west, north, 0),
    34735: [1, 1, 0, 2, 1024, 0, 1, geographic ? 2 : 1, geographic ? 2048 : 3072, 0, 1, code],
  };
}

/** A USGS DEM of 30 m cells in UTM zone 10, whose south-west sample is at 600000, 4500000. */
export function usgsDem(width, height, values, heightUnit = 2) {
  const integers = (...list) => list.map((n) => String(n).padStart(6)).join("");
  const reals = (...list) =>
    list.map((n) => n.toExponential(15).replace(/e([-+])/, "D$10").padStart(24)).join("");
  const [west, south] = [600000, 4500000];
  const [east, north] = [west + (width - 1) * 30, south + (height - 1) * 30];
  const header = "A HILL".padEnd(144) + integers(1, 1, 1, 10) + reals(...Array(15).fill(0)) +
    integers(2, heightUnit, 4) +
    reals(west, south, west, north, east, north, east, south, 0, 0, 0) +
    integers(0) + "0.300000E+020.300000E+020.100000E+01" + integers(1, width);
  const profiles = cells(
    width,
    1,
    (col) =>
      integers(1, col + 1, height, 1) + reals(west + col * 30, south, 0, 0, 0) +
      integers(...cells(1, height, (_, up) => values[(height - 1 - up) * width + col])),
  );
  return [header, ...profiles].map((record) => record.padEnd(1024)).join("");
}

/** `table` is the palette or the masks. */
export function bmp(width, height, bits, pixels, { compression = 0, table = [] } = {}) {
  const start = 54 + table.length;
  const fields = [start + pixels.length, 0, start, 40, width, height, bits << 16 | 1, compression];
  const header = pack([...fields, pixels.length, 0, 0, 0, 0], "Uint32", true);
  return Buffer.from([0x42, 0x4d, ...header, ...table, ...pixels]);
}

/** Runs `use` as on a machine whose PATH has no GDAL. */
export const withoutGdal = (use) => withEnv({ PATH: import.meta.dirname }, use);

/** Saves several files side by side, and reads the first with `load`. */
export function openAmong(files, options = {}, load = loadMap) {
  return withFolder(async (folder) => {
    for (const [name, content] of Object.entries(files)) {
      await Deno.writeFile(join(folder, name), Buffer.from(content));
    }
    return await load(join(folder, Object.keys(files)[0]), options);
  });
}

/**
 * An uncompressed EXR of rows. `channels` maps each name to a DataView's type and the values.
 * `claim` is the size that its header gives, and `upwards` stores the last row first.
 */
export function exr(width, height, channels, { claim, upwards, origin = [0, 0] } = {}) {
  const integers = (...list) => pack(list, "Int32", true), names = Object.keys(channels).sort();
  const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  const attribute = (name, type, data) => join(`${name}\0${type}\0`, integers(data.length), data);
  const codeOf = (name) => ["Uint32", "Float16", "Float32"].indexOf(channels[name][0]);
  const box = integers(
    ...origin,
    ...(claim ?? [width, height]).map((side, n) => origin[n] + side - 1),
  );
  const header = join(
    "v/1\x01",
    integers(2),
    attribute(
      "channels",
      "chlist",
      join(...names.map((name) => join(`${name}\0`, integers(codeOf(name), 0, 1, 1))), [0]),
    ),
    attribute("compression", "compression", [0]),
    attribute("dataWindow", "box2i", box),
    attribute("displayWindow", "box2i", box),
    attribute("lineOrder", "lineOrder", [upwards ? 1 : 0]),
    attribute("pixelAspectRatio", "float", pack([1], "Float32", true)),
    attribute("screenWindowCenter", "v2f", integers(0, 0)),
    attribute("screenWindowWidth", "float", pack([1], "Float32", true)),
    [0],
  );
  const rows = cells(1, height, (_, y) => {
    const row = ([type, values]) => pack(values.slice(y * width, (y + 1) * width), type, true);
    const data = join(...names.map((name) => row(channels[name])));
    return join(integers(origin[1] + y, data.length), data);
  });
  const offsets = rows.map((row, y) =>
    integers(header.length + 8 * height + row.length * (upwards ? height - 1 - y : y), 0)
  );
  return join(header, ...offsets, ...upwards ? rows.reverse() : rows);
}

/** A DTED cell whose south-west sample is at 43°N 80°W, with samples 30 seconds apart. */
export function dted(width, height, values) {
  const four = (n) => String(n).padStart(4, "0");
  const header = `UHL10800000W0430000N03000300${"".padEnd(19)}${four(width)}${four(height)}`;
  const columns = cells(width, 1, (col) => {
    const heights = cells(1, height, (_, up) => values[(height - 1 - up) * width + col]);
    const words = heights.map((value) => value < 0 ? 0x8000 - value : value);
    const record = pack([0xaa00, col, col, 0, ...words], "Uint16");
    return Buffer.concat([record, pack([record.reduce((sum, byte) => sum + byte, 0)], "Uint32")]);
  });
  return Buffer.concat([Buffer.from(header.padEnd(3428)), ...columns]);
}

/** The lines of an XYZ grid of 10 m cells whose north-west sample is at 400000, 5600000. */
export function xyzLines(width, height, values) {
  return cells(
    width,
    height,
    (col, row) => `${400000 + 10 * col} ${5600000 - 10 * row} ${values[row * width + col]}`,
  );
}

export function grassGrid(width, height, values) {
  const rows = cells(1, height, (_, row) => values.slice(row * width, (row + 1) * width).join(" "));
  return `north: ${4e6 + 30 * height}\nsouth: 4000000\neast: ${5e5 + 30 * width}\nwest: 500000\n` +
    `rows: ${height}\ncols: ${width}\n${rows.join("\n")}\n`;
}
