import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { parseArguments } from "../../../src/cli/arguments.ts";
import { render } from "../../../src/cli/render/command.ts";
import { refuseToOverwrite } from "../../../src/cli/files/overwrite.ts";
import { UsageError } from "../../../src/core/errors.ts";
import { encodeGreyPng, encodePng } from "../../../src/formats/write/png.ts";
import { assetPath } from "../../../src/platform/assets.ts";
import { FORMATS } from "../../../src/options/program.ts";
import { assertRefused, HILL, namesIn, ridgewalk, succeeded, testInFolder } from "../support.ts";

const RECORDING = '{"version": 1, "keys": [\n{"frame":5,"camera":[16,40,300,350,-20]}\n]}\n';
const ramp = (Type, step) => Type.from({ length: 64 }, (_, i) => i * step);
const PICTURE = await encodePng({ width: 4, height: 4, data: ramp(Uint8Array, 3) });

function put(folder, name, contents) {
  Deno.writeFileSync(join(folder, name), Buffer.from(contents));
  return join(folder, name);
}

const check = (args, name, kind) =>
  refuseToOverwrite(parseArguments(["render", ...args]), "-o", [name], kind);
const refusal = (pattern) => (error) => error instanceof UsageError && pattern.test(error.message);

testInFolder("no input is replaced, under any of its names", async (folder) => {
  const input = put(folder, "in.png", PICTURE);
  Deno.symlinkSync("in.png", join(folder, "soft.png"));
  Deno.symlinkSync(".", join(folder, "here"));
  Deno.linkSync(input, join(folder, "hard.png"));
  const names = ["in.png", "./in.png", "soft.png", "hard.png", "here/in.png"]
    .map((name) => `${folder}/${name}`);
  const flags = ["texture", "water-texture", "sky-texture", "snow-texture", "drape", "path"];
  for (const lead of [[], ...flags.map((flag) => [`--${flag}`])]) {
    for (const name of [...names, `${folder}/new/../in.png`]) {
      await assert.rejects(check([...lead, input], name, "png"), refusal(/an input/));
    }
    for (const name of names) {
      await assert.rejects(check([...lead, name], input, "png"), refusal(/an input/));
    }
  }
  await check([join(folder, "hill.pgm")], input, "png");
});

testInFolder("nothing is replaced in a folder that is read", async (folder) => {
  Deno.mkdirSync(join(folder, "tiles/3"), { recursive: true });
  const tiles = [join(folder, "tiles")];
  await assert.rejects(check(tiles, put(folder, "tiles/3/0.png", PICTURE), "png"), /its folder/);
  await assert.rejects(check([], assetPath("clouds.png"), "png"), /its folder/);
  await check(tiles, put(folder, "tiles.png", PICTURE), "png");
});

testInFolder("a file is replaced only by one of its own kind", async (folder) => {
  const map = [join(folder, "hill.pgm"), "--heights", "0,99", "--cell-size", "9", "--water", "9"];
  const kindOf = (format) => format === "tif" ? "pictureTiff" : format;
  const drawn = async (format, ...args) => {
    const name = join(folder, `drawn.${format}`);
    const rest = ["--quality", "plain", "--size", "8x4", "--threads", "1", ...args, "-o", name];
    await render(parseArguments(["render", ...map, ...rest]));
    return [kindOf(format), Deno.readFileSync(name)];
  };
  const files = [
    ["png", PICTURE],
    await drawn("png", "--pass", "stencil"),
    ["path", RECORDING],
    ["path", Buffer.from("\ufeff" + RECORDING.toUpperCase(), "utf16le")],
    [null, await encodeGreyPng(8, 8, ramp(Uint16Array, 0))],
    [null, await encodeGreyPng(8, 8, ramp(Uint8Array, 1))],
    [null, "II*\0\x08\0\0\0"],
    [null, "MM\0+\0\x08\0\0"],
    [null, Uint8Array.of(0xff, 0xd8, 0xff, 0xe0)],
    [null, HILL],
    [null, new Uint8Array(ramp(Uint16Array, 1000).buffer)],
    [null, new Uint8Array(64)],
    [null, "%PDF-1.7\n"],
    [null, "Notes of the walk.\n"],
    [null, '{"type": "FeatureCollection", "features": []}'],
    [null, '{"version": 1, "keys": [{"kty": "EC"}]}'],
  ];
  for (const format of FORMATS) files.push(await drawn(format));
  for (const kind of [...FORMATS.map(kindOf), "path"]) {
    await check([], put(folder, `old.${kind}`, ""), kind);
    for (const [own, contents] of files) {
      const checked = check([], put(folder, `old.${kind}`, contents), kind);
      if (own === kind) await checked;
      else await assert.rejects(checked, refusal(/would replace .* with /), `${own} by ${kind}`);
    }
  }
});

testInFolder("a later frame's name is refused before the first is written", async (folder) => {
  put(folder, "tile_2.png", PICTURE);
  put(folder, "dem_5.png", "II*\0\x08\0\0\0");
  put(folder, "walk.json", RECORDING);
  const before = namesIn(folder);
  const refused = async (line, pattern) =>
    assertRefused(await ridgewalk(line.split(" "), folder), 2, pattern);
  await refused("render tile_2.png --frames 4 -o tile_%d.png", /tile_2.png would replace an input/);
  await refused("render hill.pgm --path walk.json -o dem_%d.png", /dem_5.png would replace a TIFF/);
  await refused("--record dem_5.png", /--record dem_5.png would replace a TIFF with a recording/);
  await refused("--record walk.json --path walk.json", /would replace an input/);
  assert.deepEqual(namesIn(folder), before);
  assert.deepEqual(Deno.readFileSync(join(folder, "tile_2.png")), PICTURE);
});

testInFolder("a picture is written into a folder with a per cent sign", async (folder) => {
  const line = "render hill.pgm --quality plain --threads 1 --size 8x4 -o my%20data/50%%.png";
  succeeded(await ridgewalk(line.split(" "), folder));
  assert.deepEqual(namesIn(join(folder, "my%20data")), ["50%.png"]);
});
