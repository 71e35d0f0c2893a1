import { join } from "node:path";
import { ridgewalk, succeeded, testInFolder } from "../../cli/support.ts";
import { cells, placed, tiff } from "../../formats/files.ts";
import { hills } from "../../support/landscape.ts";
import { lacksProgram } from "../../support/needs.ts";
import { terrariumPng, withServer } from "../../support/tile_server.ts";
import { until } from "../../terminal/until.ts";
import { canvasBytes, shown, withPage, withProgram } from "../support.ts";

const SCENE = "map.tif --camera cell:32,70,1900,0,-25 --still --date 2025-02-01 --time 10:00 " +
  "--viewshed cell:30,30 --slope-classes 20,30 --palette ramp.txt --opacity 0.7 --cache cache";

const FILES = {
  "map.tif": tiff(
    64,
    64,
    cells(64, 64, (x, y) => 900 + 25 * hills(x, y)),
    "Float32",
    placed(32631, 376000, 4712000, 40),
  ),
  "photo.tif": tiff(90, 90, cells(90, 90, (x, y) => [x * 2, y * 2, x * y & 255]).flat(), "Uint8", {
    262: [2],
    ...placed(4326, 1.5, 42.55, 0.0002),
  }),
  "ramp.txt": new TextEncoder().encode("0% 20 90 40\n100% 250 240 220 90"),
};

const tiles = (path) =>
  path.startsWith("/12/")
    ? new Response(terrariumPng(64, (i, j) => i * 500 + j * 4 - 16000))
    : undefined;

for (const kind of ["file", "tile set"]) {
  testInFolder(
    `the page has Deno's bytes for every layer, with a draped ${kind}`,
    (folder) =>
      withServer([tiles], async ({ template }) => {
        for (const [name, bytes] of Object.entries(FILES)) {
          Deno.writeFileSync(join(folder, name), bytes);
        }
        const scene = [...SCENE.split(" "), "--drape", kind === "file" ? "photo.tif" : template];
        const output = "--size 320x200 --format rgba -o -".split(" ");
        const wanted = succeeded(await ridgewalk(["render", ...scene, ...output], folder)).bytes
          .toBase64();
        await withProgram([...scene, "--no-open"], folder, (program) =>
          withPage(async (page) => {
            await page.goto(program.url);
            await shown(page);
            await until(
              async () => await canvasBytes(page) === wanted,
              () => "the canvas to match",
              200,
            );
          }));
      }),
    lacksProgram("chromium"),
  );
}
