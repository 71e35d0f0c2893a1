// Large made-up maps. They are made once and kept in the system's temporary folder.
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { hashUnit } from "../../src/math/random.ts";
import { cells, placed, tiff } from "../../tests/formats/files.ts";

const TILE = 512, FOLDER = join(tmpdir(), "ridgewalk-bench-maps");

/** Hills with a little noise, so that they compress no better than real ground. */
function ground(side: number, top: number): Uint16Array {
  const waves = (phase: number): Float64Array =>
    Float64Array.from({ length: side }, (_, i: number): number => {
      const turn = 2 * Math.PI * i / side + phase;
      return 0.5 + 0.3 * Math.sin(2 * turn) + 0.12 * Math.sin(7 * turn) +
        0.04 * Math.sin(31 * turn);
    });
  const across = waves(0), down = waves(1), heights = new Uint16Array(side * side);
  for (let row = 0, i = 0; row < side; row++) {
    for (let col = 0; col < side; col++) {
      heights[i++] = top * (across[col] * down[row] + 0.002 * hashUnit(col, row, 1));
    }
  }
  return heights;
}

async function png(side: number): Promise<Uint8Array> {
  const { encodeGreyPng } = await import("../../src/formats/write/png.ts");
  return encodeGreyPng(side, side, ground(side, 65000));
}

/** Int16 with deflate and differences. Every tile points at the same bytes, and is decoded anew. */
function tiledTiff(side: number): Uint8Array {
  const tile = ground(TILE, 3000).map((value: number, i: number, all: Uint16Array): number =>
    i % TILE === 0 ? value : value - all[i - 1]
  );
  const packed = deflateSync(tile), count = Math.ceil(side / TILE) ** 2, lists = 256;
  const tags = [
    [256, side],
    [257, side],
    [258, 16],
    [259, 8],
    [262, 1],
    [317, 2],
    [322, TILE],
    [323, TILE],
    [324, lists, count],
    [325, lists + 4 * count, count],
    [339, 2],
  ];
  const file = Buffer.alloc(lists + 8 * count);
  file.write("II*\0\x08");
  file.writeUInt16LE(tags.length, 8);
  tags.forEach(([tag, value, length = 1]: number[], n: number): void => {
    file.set(new Uint8Array(Uint32Array.of(tag | 4 << 16, length, value).buffer), 10 + 12 * n);
  });
  for (let n = 0; n < count; n++) {
    file.writeUInt32LE(file.length, lists + 4 * n);
    file.writeUInt32LE(packed.length, lists + 4 * (count + n));
  }
  return Buffer.concat([file, packed]);
}

const MAKERS: Readonly<Record<string, () => Uint8Array | Promise<Uint8Array>>> = {
  "N46E007.hgt": () => Buffer.from(ground(3601, 3000).buffer).swap16(),
  "4033.png": () => png(4033),
  "8129.png": () => png(8129),
  "20000.tif": () => tiledTiff(20000),
};

/** The path of one of the maps above. */
export async function largeMap(name: string): Promise<string> {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  await Deno.mkdir(FOLDER, { recursive: true });
  await Deno.writeFile(`${path}.part`, await MAKERS[name]());
  await Deno.rename(`${path}.part`, path);
  return path;
}

/** A folder of 40 × 25 GeoTIFFs, each of 250 × 250 cells of 1 m, as a lidar survey is delivered. */
export async function tileFolder(): Promise<string> {
  const path = join(FOLDER, "delivery"), side = 250;
  if (existsSync(path)) return path;
  const heights = ground(40 * side, 60000);
  await Deno.mkdir(`${path}.part`, { recursive: true });
  for (let n = 0; n < 1000; n++) {
    const left = n % 40 * side, top = Math.floor(n / 40) * side;
    const at = (i: number, j: number): number =>
      300 + heights[(top + j) * 40 * side + left + i] / 60;
    const file = tiff(
      side,
      side,
      cells(side, side, at),
      "Float32",
      placed(32632, 5e5 + left, 5.2e6 - top, 1),
    );
    await Deno.writeFile(join(`${path}.part`, `${left}_${top}.tif`), file);
  }
  await Deno.rename(`${path}.part`, path);
  return path;
}
