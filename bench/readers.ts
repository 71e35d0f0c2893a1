// Whether each reader's cost is in proportion to its file: CPU time and peak memory to load a map,
// at a usual size and at nine times the cells. Each load has a process of its own.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadMap } from "../src/formats/load.ts";
import { hashUnit } from "../src/math/random.ts";
import { withFolder } from "../tests/support/folder.ts";
import { cpuMs } from "./support/cpu.ts";

/** DTED has fixed sizes, of which these two are nine times apart. */
const SIDES = [1201, 3601];
/** A text of points takes 30 bytes a cell, so its usual size is smaller. */
const POINT_SIDES = [401, 1201];

/** Each file, and the commands that make it from a.bil or a.exr. */
const FORMS: Readonly<Record<string, string>> = {
  "a.bil": "true",
  "a.img": "gdal_translate -q -of ENVI -co SUFFIX=ADD a.bil a.img",
  "a.dt2": "gdal_translate -q -of DTED a.bil a.dt2",
  "a.nc": "gdal_translate -q -of netCDF a.bil a.nc",
  "grass.asc":
    "gdal_translate -q -of AAIGrid a.bil a.asc && sed 1,5d a.asc | cat grass - >grass.asc",
  "zip.exr": "exrmaketiled -z zip a.exr zip.exr",
  "piz.exr": "exrmaketiled -z piz a.exr piz.exr",
  "a.xyz": "gdal_translate -q -of XYZ -co DECIMAL_PRECISION=7 -outsize $POINTS $POINTS a.bil a.xyz",
};

function ground(side: number): Int16Array {
  return Int16Array.from({ length: side * side }, (_: unknown, i: number): number => {
    const col = i % side, row = Math.floor(i / side);
    return 1500 + 900 * Math.sin(col / 90) * Math.cos(row / 70) + 6 * hashUnit(col, row, 1);
  });
}

/** An uncompressed EXR of floats, with only the attributes that OpenEXR insists on. */
function exr(side: number, heights: Int16Array): Blob {
  const integers = (...list: number[]): Int32Array<ArrayBuffer> => Int32Array.from(list);
  const box = integers(0, 0, side - 1, side - 1), rowBytes = 8 + 4 * side;
  const header = new Blob([
    ...[
      "v/1\x01",
      integers(2),
      "channels\0chlist\0",
      integers(19),
      "Y\0",
      integers(2, 0, 1, 1),
      "\0",
    ],
    ...["compression\0compression\0", integers(1), "\0", "dataWindow\0box2i\0", integers(16), box],
    ...["displayWindow\0box2i\0", integers(16), box, "\0"],
  ]);
  const rows = Array.from({ length: side }, (_: unknown, row: number): number => row);
  return new Blob([
    header,
    ...rows.map((row: number) => integers(header.size + 8 * side + row * rowBytes, 0)),
    ...rows.flatMap((row: number) => [
      integers(row, 4 * side),
      Float32Array.from(heights.subarray(row * side, (row + 1) * side)),
    ]),
  ]);
}

/** Milliseconds of CPU time and megabytes of memory that the load adds, for each form. */
function measure(side: number, points: number): Promise<number[][]> {
  return withFolder(async (folder: string): Promise<number[][]> => {
    const heights = ground(side), step = 1 / (side - 1), results: number[][] = [];
    const files = {
      "a.bil": new Uint8Array(heights.buffer),
      "a.exr": await exr(side, heights).bytes(),
      "a.hdr": `BYTEORDER I\nNROWS ${side}\nNCOLS ${side}\nNBITS 16\nPIXELTYPE SIGNEDINT\n` +
        `ULXMAP 7\nULYMAP 47\nXDIM ${step}\nYDIM ${step}\n`,
      "a.prj": "Projection GEOGRAPHIC\nDatum WGS84\nUnits DD\nParameters\n",
      "grass": `north: 47\nsouth: 46\neast: 8\nwest: 7\nrows: ${side}\ncols: ${side}\n`,
    };
    for (const [name, content] of Object.entries(files)) {
      await Deno.writeFile(join(folder, name), await new Blob([content as BlobPart]).bytes());
    }
    for (const [name, make] of Object.entries(FORMS)) {
      const env = { POINTS: String(points) };
      await new Deno.Command("sh", { args: ["-c", make], cwd: folder, env, stderr: "inherit" })
        .output();
      const args = ["run", "-A", "--no-check", fileURLToPath(import.meta.url), join(folder, name)];
      const { stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
        .output();
      results.push(JSON.parse(new TextDecoder().decode(stdout)));
    }
    return results;
  });
}

if (Deno.args.length === 1) {
  const peak = (): number =>
    Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))![1]);
  const held = peak(), ms = await cpuMs(() => loadMap(Deno.args[0]));
  console.log(JSON.stringify([ms, (peak() - held) / 1000]));
} else {
  const usual = await measure(SIDES[0], POINT_SIDES[0]),
    large = await measure(SIDES[1], POINT_SIDES[1]);
  console.log("At nine times the cells. GDAL's own time is not counted.");
  console.table(Object.fromEntries(
    Object.keys(FORMS).map((name: string, n: number) => {
      const [time, memory] = [0, 1].map((k: number): string =>
        `${usual[n][k].toFixed(0)} → ${large[n][k].toFixed(0)} (×${
          (large[n][k] / usual[n][k]).toFixed(1)
        })`
      );
      return [name, { "CPU ms": time, "MB": memory }];
    }),
  ));
}
