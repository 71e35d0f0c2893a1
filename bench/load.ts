// How long large maps take to read, and how much memory. Each is read by a process of its own.
// The files are made once and kept in the system's temporary folder.
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { loadMap } from "../src/formats/load.ts";
import { hashUnit } from "../src/math/random.ts";

interface Case {
  readonly title: string;
  readonly file: string;
  readonly target: string;
  make(): Uint8Array | Promise<Uint8Array>;
}

const TILE = 512;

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
  const { encodeGreyPng } = await import("../src/formats/png_write.ts");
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

const CASES: Case[] = [
  {
    title: "1025² 16-bit PNG",
    file: "1025.png",
    target: "first frame in 1 s",
    make: () => png(1025),
  },
  {
    title: "3601² SRTM tile",
    file: "N46E007.hgt",
    target: "first frame in 3 s, 700 MB",
    make: () => Buffer.from(ground(3601, 3000).buffer).swap16(),
  },
  {
    title: "4033² 16-bit PNG",
    file: "4033.png",
    target: "first frame in 3 s",
    make: () => png(4033),
  },
  { title: "8129² 16-bit PNG", file: "8129.png", target: "700 MB", make: () => png(8129) },
  {
    title: "20000² tiled GeoTIFF",
    file: "20000.tif",
    target: "1500 MB",
    make: () => tiledTiff(20000),
  },
];

async function measure(path: string): Promise<void> {
  const start = performance.now(), before = process.cpuUsage();
  await loadMap(path);
  const { user, system } = process.cpuUsage(before);
  const seconds = [(performance.now() - start) / 1e3, (user + system) / 1e6];
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  const columns = [...seconds.map((time: number): string => time.toFixed(2)), String(megabytes)];
  console.log(columns.map((text: string): string => text.padStart(8)).join(""));
}

async function runSelf(...args: string[]): Promise<string> {
  const config = fileURLToPath(new URL("../tests/deno.json", import.meta.url));
  const command = ["run", "-A", "--config", config, import.meta.url, ...args];
  const child = await new Deno.Command(Deno.execPath(), { args: command, stderr: "inherit" })
    .output();
  if (!child.success) Deno.exit(1);
  return new TextDecoder().decode(child.stdout).trimEnd();
}

const folder = join(tmpdir(), "ridgewalk-bench-maps");
const [job, file] = Deno.args;
if (job === "read") await measure(join(folder, file));
else if (job === "make") {
  // In a process of its own, since a child's peak memory starts at its parent's.
  await Deno.mkdir(folder, { recursive: true });
  const bytes = await CASES.find((each: Case): boolean => each.file === file)!.make();
  await Deno.writeFile(join(folder, `${file}.part`), bytes);
  await Deno.rename(join(folder, `${file}.part`), join(folder, file));
} else {
  console.log(`${"Reading".padEnd(22)}  wall s   CPU s peak MB   target, for reading and drawing`);
  for (const { title, file, target } of CASES) {
    if (!existsSync(join(folder, file))) await runSelf("make", file);
    console.log(`${title.padEnd(22)}${await runSelf("read", file)}   ${target}`);
  }
  console.log(`The maps are in ${folder}`);
}
