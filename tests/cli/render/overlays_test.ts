// Overlays, profiles and films of a route, from the command line.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cells, near, placed, tiff } from "../../formats/files.ts";
import { lacksProgram, slow } from "../../support/needs.ts";
import { feature, geoJson, gpxTrack } from "../../support/overlays.ts";
import { Replay } from "../../terminal/replay.ts";
import { shown, withPage, withProgram } from "../../window/support.ts";
import {
  assertRefused,
  namesIn,
  RIDGEWALK,
  ridgewalk,
  run,
  succeeded,
  testInFolder,
} from "../support.ts";

const NASTY = "\x1b]2;x\x07<img src=x>=1+1";
const SHOWN = String.raw`\x1b]2;x\x07<img src=x>=1+1`;
const FILES = {
  // Cells of 0.001° on the equator, which rise by 10 m each to the east.
  "map.tif": tiff(
    41,
    41,
    cells(41, 41, (col) => 10 * col + 9),
    "Float32",
    placed(4326, 0, 0.02, 1e-3),
  ),
  "hike.gpx": gpxTrack([[0, 0.0105], [0, 0.0305]], [[0, 0.0205], [0, 0.0155]])
    .replace("<trk>", `<trk><name><![CDATA[${NASTY}]]></name>`),
  "names.geojson": geoJson(
    feature("Point", [0.0205, 0], { name: NASTY }),
    feature("Point", [0.0105, 0], { name: "Hut" }),
  ),
};
const INPUTS = ["hill.pgm", ...Object.keys(FILES)].sort();
/** The metres in a cell along the equator. */
const CELL = 6378137 * Math.PI / 180_000;

function testWithFiles(name, body, ignore = slow) {
  testInFolder(name, (folder) => {
    for (const [file, content] of Object.entries(FILES)) writeFileSync(join(folder, file), content);
    return body((line) => ridgewalk(line.split(" "), folder), folder);
  }, ignore);
}

testWithFiles("profile charts a track in 80 columns, with its totals", async (command) => {
  const lines = succeeded(await command("profile map.tif hike.gpx")).stdout.trimEnd().split("\n");
  assert.equal(
    lines.at(-1),
    "Length 2.78 km   Ascent 200 m   Descent 50 m   Lowest 109 m   Highest 309 m",
  );
  assert.ok(lines.every((line) => line.length < 80));
  // The top is four fifths of the way along.
  near((lines[0].trimEnd().length - 7) / 72, 0.8, 0.02, lines[0]);
  assert.match(lines[0], /^309 m ┤/);
}, false);

testWithFiles("profile writes numbers alone, as CSV or JSON", async (command, folder) => {
  succeeded(await command("profile map.tif --route hike.gpx -o a.csv"));
  const [header, ...rows] = readFileSync(join(folder, "a.csv"), "utf8").trimEnd().split("\n");
  assert.equal(header, "distanceM,lat,lon,heightM");
  assert.ok(rows.every((row) => /^[\d.]+,0,[\d.]+,[\d.]+$/.test(row)));
  assert.equal(rows.at(-1), `${(25 * CELL).toFixed(3) * 1},0,0.0155,159`);
  const named = "profile map.tif --overlay names.geojson --via hut --via 0,0.0405 --json";
  const { points, ...totals } = JSON.parse(succeeded(await command(named)).stdout);
  assert.deepEqual(totals, { lengthM: +(30 * CELL).toFixed(3), ascentM: 300, descentM: 0 });
  assert.deepEqual(points[0], { distanceM: 0, lat: 0, lon: 0.0105, heightM: 109 });
  assertRefused(await command("profile map.tif --via 0,0.01"), 2, /needs a track/);
  assertRefused(await command("profile map.tif hike.gpx -o hike.gpx --json"), 2, /hike\.gpx/);
  assertRefused(
    await command("profile map.tif --overlay names.geojson --via img --via hut"),
    1,
    /x1b/,
  );
});

testWithFiles("a name with escape bytes is text in a terminal", async (command) => {
  const { bytes } = succeeded(
    await command("render map.tif names.geojson --format ansi --size 100x30 -o -"),
  );
  const replay = new Replay(100, 30);
  replay.terminal.onTitleChange(() => assert.fail("the title was set"));
  await replay.write(bytes);
  assert.ok(Array.from({ length: 30 }, (_, row) => replay.line(row)).join().includes(SHOWN));
});

testWithFiles(
  "a name with HTML is text in the page",
  (_, folder) =>
    withProgram(
      ["map.tif", "names.geojson", "--no-open"],
      folder,
      ({ url }) =>
        withPage(async (page) => {
          await page.goto(url);
          await shown(page);
          await page.getByText(SHOWN, { exact: true }).waitFor();
          assert.equal(await page.locator("img[src=x]").count(), 0);
        }, { width: 640, height: 360 }),
    ),
  lacksProgram("chromium"),
);

const LAST_FILM = "\0\0\0\x18ftypisom Lavf, and the last film";
const FILM = "render map.tif --route hike.gpx --duration 0.4 --threads 1";

testWithFiles("a picture of a route comes with its length and climb", async (command) => {
  const { stderr } = succeeded(await command(`${FILM} --size 32x18 --frames 1 -o a.png`));
  assert.match(stderr, /^hike\.gpx: 2\.78 km long, 200 m up and 50 m down\.$/m);
}, false);

testWithFiles("an mp4 has every frame and column, in a PNG's colours", async (command, folder) => {
  const film = `${FILM} --size 161x91 --palette ramp.txt`;
  writeFileSync(join(folder, "ramp.txt"), "0 0 220 0\n500 0 255 0");
  succeeded(await command(`${film} -o a.mp4`));
  const tool = async (line) => succeeded(await run(line.split(" "), folder));
  const probe = await tool("ffprobe -v error -count_frames -show_streams -of json a.mp4");
  const [stream] = JSON.parse(probe.stdout).streams;
  assert.deepEqual(
    ["width", "height", "nb_read_frames", "r_frame_rate", "pix_fmt", "color_space", "color_range"]
      .map((key) => stream[key]),
    [162, 92, "12", "30/1", "yuv420p", "smpte170m", "tv"],
  );
  const played =
    (await tool("ffmpeg -v error -i a.mp4 -frames 1 -f rawvideo -pix_fmt rgba -")).bytes;
  const drawn = succeeded(await command(`${film} --frames 1 --format rgba -o -`)).bytes;
  for (const x of [40, 160, 161]) {
    for (const channel of [0, 1, 2]) {
      let error = 0;
      for (let y = 0; y < 92; y++) {
        const from = Math.min(y, 90) * 161 + Math.min(x, 160);
        error += played[(y * 162 + x) * 4 + channel] - drawn[from * 4 + channel];
      }
      near(error / 92, 0, 4, `the error of channel ${channel} in column ${x}`);
    }
  }
}, lacksProgram("ffmpeg", "ffprobe"));

testWithFiles("without a working ffmpeg there is a message, and no file", async (_, folder) => {
  const bin = join(folder, "bin"), env = { PATH: bin, TMPDIR: bin };
  const film = () =>
    run([...RIDGEWALK, ...`${FILM} --size 64x36 -o a.mp4`.split(" ")], folder, env);
  mkdirSync(bin);
  assertRefused(await film(), 1, /needs ffmpeg, which isn't on the PATH/);
  writeFileSync(join(folder, "a.mp4"), LAST_FILM);
  for (const reading of ["", "/bin/cat >/dev/null"]) {
    const script = `#!/bin/sh\nfor last; do :; done\necho half >"\${last#file:}"\n${reading}\n` +
      "echo No space left >&2; exit 1";
    writeFileSync(join(bin, "ffmpeg"), script, { mode: 0o755 });
    const { code, stderr } = await film();
    assert.match(`${code} ${stderr}`, /^1 .*ffmpeg failed, so no film was written: No space left/s);
    assert.deepEqual(namesIn(folder), ["a.mp4", "bin", ...INPUTS]);
    assert.deepEqual(namesIn(bin), ["ffmpeg"]);
    assert.equal(readFileSync(join(folder, "a.mp4"), "utf8"), LAST_FILM);
  }
}, slow || Deno.build.os === "windows");

testWithFiles("--no-labels and --no-overlays take each away", async (command) => {
  const draw = async (flags) =>
    succeeded(await command(`render map.tif --format ansi --size 60x20 -o -${flags}`)).stdout;
  const given = " --overlay names.geojson --overlay hike.gpx";
  const [bare, dots] = [await draw(""), await draw(`${given} --no-labels`)];
  assert.ok(dots !== bare && !dots.includes("▾"));
  assert.ok(await draw(`${given} --no-overlays`) === bare);
});
