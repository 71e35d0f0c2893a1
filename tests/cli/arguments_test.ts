import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArguments } from "../../src/cli/arguments.ts";
import { builtInScene } from "../../src/cli/built_in.ts";
import { planRender } from "../../src/cli/render/plan.ts";
import { helpText } from "../../src/cli/help.ts";
import { formatDuration } from "../../src/cli/progress.ts";
import { VERSION } from "../../src/core/version.ts";
import { UsageError } from "../../src/core/errors.ts";
import { shellLine } from "../../src/core/shell.ts";
import { exploreOptionsOf } from "../../src/library/opening.ts";
import { commandsOf, FLAGS } from "../../src/options/table.ts";
import { formatTime, read, TIME } from "../../src/options/values.ts";
import { OPTIONS_PAGE } from "../../tools/options_page.ts";
import { lacksProgram, ROOT } from "../support/needs.ts";
import { assertRefused, ridgewalk, shell } from "./support.ts";

const parse = (line) => parseArguments(line.split(" "));
const refuses = (action, pattern) =>
  assert.throws(action, (error) => error instanceof UsageError && pattern.test(error.message));

/** Every flag that has been released, with a value that it must go on accepting. */
const RELEASED = {
  explore: `--channel g --encoding terrarium --raw 3x4 --raw-type f32be --nodata -9999 --flip-y
    --max-size 513 --crop 0,0,9,9 --heights 0,9 --cell-size 2,3 --exaggerate 2 --cave --step 0.25
    --detail 0 --quality plain --texture a --drape a --palette slope --max-slope 30 --contours 5
    --wireframe --water off --water-texture a --no-reflection --sun 90,20 --time 06:30
    --sky-height 90 --sky-texture a --fog off --still --winter --snow --no-snow --snow-count 0
    --snow-speed 1 --snow-size 1 --snow-range 0,9 --snow-texture a --no-snow-texture --seed 7
    --music --no-music --camera 1,2,3,4,5 --view fly --fov 40 --path a --speed 3 --eye-height 2
    --ground mesh --keys wasd --mouse-sensitivity 2 --size 16384x1 --samples 2 --colors 256
    --display sixel --tolerance 0 --threads 7 --window --port 8000 --no-open --watch --record a
    --minimap`,
  render: "render --output a --format y4m --pass depth --frames 3-4 --tour --goto 1,2",
  place: "render --goto-xy 1,2",
  info: "info --json --at 0,0",
};

Deno.test("every released flag is accepted, and is in the help", () => {
  const words = Object.values(RELEASED).map((line) => line.split(/\s+/));
  for (const line of words) assert.ok(parseArguments(line).options);
  const flags = words.flat().filter((word) => word.startsWith("--"));
  for (const flag of [...flags, ...FLAGS.map(({ name }) => name)]) {
    assert.match(helpText("explore", true), new RegExp(`^  (-., )?${flag}\\s`, "m"));
  }
});

Deno.test("the short help describes a few options, and names all that the command takes", () => {
  for (const command of ["explore", "render", "info", "profile"]) {
    const text = helpText(command, false), words = text.split(/\s+/);
    const described = /Common options:\n(.*?)\n\n/s.exec(text)[1].match(/^ {2}-/gm).length;
    assert.ok(described >= 2 && described <= 12, `${command} describes ${described}`);
    const taken = FLAGS.filter(({ option }) => commandsOf(option).includes(command));
    assert.deepEqual(taken.map(({ name }) => name).filter((name) => !words.includes(name)), []);
  }
  assert.deepEqual(parse("render --help all"), { asks: "all options", command: "render" });
  assert.deepEqual(parse("help all"), { asks: "all options", command: "explore" });
});

Deno.test("help fits 80 columns, and its examples parse", () => {
  for (const command of ["explore", "render", "info"]) {
    const text = helpText(command, false) + helpText(command, true);
    assert.deepEqual(text.split("\n").filter((line) => line.length > 80), []);
    for (const example of /Examples:\n(.*?)\n\n/s.exec(text)[1].split("\n")) {
      const request = parseArguments(example.split("|")[0].trim().split(" ").slice(1));
      assert.ok(command === "explore" || request.command === command, example);
    }
  }
  assert.doesNotMatch(helpText("info", true), /--camera/);
  assert.deepEqual(parse("render --size bad -h"), { asks: "help", command: "render" });
  assert.deepEqual(parse("help info"), { asks: "help", command: "info" });
});

Deno.test("docs/options.md and the version are up to date", () => {
  const loosely = (text) => text.replace(/ +/g, " ").replace(/-{3,}/g, "---");
  const page = Deno.readTextFileSync(join(ROOT, "docs/options.md"));
  assert.equal(loosely(page), loosely(OPTIONS_PAGE), "run `deno task options`");
  assert.equal(VERSION, JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json"))).version);
});

Deno.test("values may be negative, and options may stand anywhere", () => {
  const { command, maps: [map], options } = parse(
    "--water -20 render --camera -10,5,-3.5,-90,-45 a.png --heights=-5,1e3 -o - --nodata -3.4e38",
  );
  assert.deepEqual([command, map, options.water, options.output], ["render", "a.png", -20, "-"]);
  assert.deepEqual(options.camera, { col: -10, row: 5, alt: -3.5, heading: -90, pitch: -45 });
  assert.deepEqual([options.heights, options.nodata], [[-5, 1000], -3.4e38]);
  assert.deepEqual(parse("--goto -33.9,18.4").options.goto, "-33.9,18.4");
  assert.deepEqual(parse("info a --at 1,2 --at 3,4").options.at, ["1,2", "3,4"]);
  assert.deepEqual(parse("--cell-size 2 --cell-size 5").options.cellSize, [5, 5]);
  assert.equal(parse("--step 1/4").options.step, 0.25);
  assert.equal(parse("info -- -odd.png").maps[0], "-odd.png");
  assert.equal(parse("-- --winter").options.winter, true);
});

Deno.test("a bad value is refused by quoting it", () => {
  const bad = `size 0x10, size 16385x1, size 100, size 1.5x2, camera 1,2,3,4, camera 1,2,3,4,91,
    camera 1,,3,4,5, camera 1,2,NaN,4,5, water Infinity, water 0x10, water 1e999, water , step 3,
    step 0, fov 180, fov 0, frames 0, frames 5-2, frames -1, frames 1.5, threads 0, samples 0,
    heights 5,5, cell-size 0, cell-size 1,2,3, exaggerate -1, time 24:00, time 7, channel a,
    goto 91,0, snow-range 9,1, crop 0,0,0,5, fog 0, output --size, detail -1`;
  for (const [name, text] of bad.split(/,\s+/).map((pair) => pair.split(" "))) {
    refuses(
      () => parseArguments(["render", `--${name}`, text]),
      new RegExp(`^bad --${name} "${text}": expected `),
    );
  }
});

Deno.test("an unknown flag is refused with the one that was meant, if any is near", async () => {
  assertRefused(await ridgewalk(["--wintr"], ROOT), 2, /option --wintr; did you mean --winter\?/);
  assertRefused(await ridgewalk(["--zqzqzq"], ROOT), 2, /option --zqzqzq; --help all lists them/);
});

Deno.test("a bad mix of words is refused with the way out", () => {
  refuses(() => parse("--size"), /--size needs a value: --size WxH/);
  refuses(() => parse("--winter=yes"), /--winter takes no value/);
  refuses(() => parse("a.png -o b.png"), /--output is for `ridgewalk render`/);
  refuses(() => parse("render --window"), /--window is for exploring/);
  refuses(() => parse("--tour --path a"), /--tour or --path, not both/);
  refuses(() => parse("--size 16384x9 --samples 9"), /the most is 8/);
  refuses(() => parse("--port 80"), /--port needs --window/);
});

Deno.test("there may be several maps, and with none a latitude and longitude mean earth", () => {
  const lines = [
    "a b",
    "--goto 1,2",
    "--camera geo:1,2,3,4,5",
    "--earth a",
    "hike.gpx",
    "--goto cell:1,2",
    "a --goto 1,2",
  ];
  assert.deepEqual(lines.map((line) => parse(line).maps.join()), [
    "a,b",
    "earth",
    "earth",
    "earth",
    "earth",
    "",
    "a",
  ]);
});

Deno.test("--winter brings snow and music unless they are turned off", async () => {
  const season = async (line) => {
    const { snow, music } = await exploreOptionsOf(parse(line).options, null);
    return [snow, music];
  };
  assert.deepEqual(await season("--still"), [false, false]);
  assert.deepEqual(await season("--winter"), [true, true]);
  assert.deepEqual(await season("--no-snow --winter"), [false, true]);
  assert.deepEqual(await season("--winter --no-music"), [true, false]);
  assert.deepEqual(await season("--no-snow --snow"), [true, false]);
});

Deno.test("a built-in scene lies under the user's flags, and keeps its shore under --heights", () => {
  const valley = (line) => builtInScene("valley", parse(line).options);
  const own = valley("--still"), [low, high] = own.options.heights;
  const shore = (own.options.water - low) / (high - low);
  const retold = valley("--heights 100,300 --sun 10,20");
  assert.ok(Math.abs(retold.options.water - (100 + 200 * shore)) < 1e-9);
  assert.ok(Math.abs(retold.camera[2] - (100 + 200 * (own.camera[2] - low) / (high - low))) < 1e-9);
  assert.deepEqual([retold.options.sun, retold.options.cellSize], [[10, 20], own.options.cellSize]);
  assert.equal(valley("--heights 100,300 --water 120").options.water, 120);
});

Deno.test("the format, the pass and the names follow from -o", () => {
  const plan = (line) => planRender(parse(`render ${line}`));
  const kind = (line) => `${plan(line).format} ${plan(line).pass}`;
  assert.equal(kind("-o A.PNG"), "png color");
  assert.equal(kind("-o a.pfm"), "pfm depth");
  assert.equal(kind("-o depth --pass depth"), "pfm depth");
  assert.equal(kind("-o a.bin --format rgba"), "rgba color");
  assert.deepEqual(plan("-o a.ans").size, [80, 24]);
  assert.equal(plan("-o 5%%/%04d-%d.png").name.nameOf(37), "5%/0037-37.png");
  assert.equal(plan("-o 50%%.png").name.nameOf(37), "50%.png");
  refuses(() => plan("a.png"), /-o FILE/);
  refuses(() => plan("-o a.jpg"), /names no format/);
  refuses(() => plan("-o a.png --pass depth"), /written as pfm/);
  refuses(() => plan("-o a.pfm --pass color"), /pfm holds depth/);
  refuses(() => plan("-o a.png --frames 2"), /%04d\.png/);
});

Deno.test("times are written as they are read", () => {
  for (let minute = 0; minute < 1440; minute++) {
    assert.equal(Math.round(read(TIME, formatTime(minute / 60)) * 60), minute);
  }
  assert.deepEqual([0.2, 59.5, 7260].map(formatDuration), ["1 s", "1 min 0 s", "2 h 1 min"]);
});

Deno.test(
  "a shell reads quoted words back unchanged",
  { ignore: lacksProgram("bash") },
  async () => {
    const words = [
      "a b",
      "it's",
      "$HOME",
      "`x`",
      "*",
      "~",
      "",
      "Холм",
      "a\nb\x1b[0m'\\7",
      "a;b",
      "#",
    ];
    const line = shellLine(words);
    assert.doesNotMatch(line, /\p{Cc}/u);
    assert.deepEqual((await shell(`printf '%s\\0' ${line}`)).stdout.split("\0"), [...words, ""]);
  },
);

Deno.test("a line that can't do what it seems to say is refused, with the way to say it", () => {
  refuses(() => parse("a.png --trees off"), /--trees takes no value; its opposite is --no-trees/);
  refuses(() => parse("--winter on a.png"), /--winter takes no value$/);
  assert.deepEqual(parse("--lakes off --trees ./off").maps, ["./off"]);
  refuses(() => parse("render a.png --view top --tour -o a.gif"), /--tour or --view top/);
  refuses(() => parse("profile a.hgt a.gpx --json -o a.csv"), /fill a \.csv with JSON/);
  refuses(() => planRender(parse("render a.png -o a.glb")), /`ridgewalk export`/);
});

Deno.test("info takes an overlay beside its map, as the other commands do", () => {
  const { maps, options } = parse("info a.hgt peaks.geojson --at Eiger");
  assert.deepEqual([maps, options.overlay], [["a.hgt"], ["peaks.geojson"]]);
  refuses(() => parse("info hike.gpx"), /info needs a MAP/);
});
