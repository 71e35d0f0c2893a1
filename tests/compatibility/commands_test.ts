// The released flags, formats, exit statuses and window routes.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { namesIn, readPng, start, succeeded } from "../cli/support.ts";
import { withFolder } from "../support/folder.ts";
import { slow } from "../support/needs.ts";
import { CHECKOUT, command, fixture, load, PROGRAM } from "./release.ts";

// Each flag, with the values that were named or that end its range.
const READING = `
  --channel r g b --encoding auto gray terrain-rgb terrarium --raw 1x1 1000000x1000000
  --raw-type u8 u16le u16be i16le i16be f32le f32be --nodata -9999 nan --flip-y
  --max-size 2 16385 --crop 0,0,1,1`;
const DRAWING = `
  --heights -5,1200 --cell-size 30 0.5,2 --exaggerate 1e-9 1e12 --cave --step 1/64 0.5 16384
  --detail 0 1000 --quality high plain --texture a.png --drape a.png
  --palette natural elevation gray slope --max-slope 0 90 --contours 1e-9 1e12 --wireframe
  --water -1e12 1e12 off --water-texture a.png --no-reflection --sun -10,-90 400,90
  --time 00:00 9:05 23:59 --sky-height -1e12 1e12 --sky-texture a.png --fog 1e-9 1e12 off --still
  --winter --snow --no-snow --snow-count 0 1000000 --snow-speed 0 1e12 --snow-size 1e-9 1e12
  --snow-range 0,1 --snow-texture a.png --no-snow-texture --seed -2147483648 4294967295
  --music --no-music --camera -1.5,2,3,-400,-90 0,0,0,0,90 --view walk fly orbit
  --goto -33.9,18.4 --goto-xy -5,4e6 --fov 0.01 179 --path a.json --tour --speed 1e-9 1e12
  --eye-height 1e-9 1e12 --ground bilinear mesh distance average --keys arrows wasd
  --mouse-sensitivity 0 100 --size 1x1 16384x16384 --samples 1 16 --colors auto truecolor 256
  --display half quadrant sextant kitty sixel --tolerance 0 255 --threads 1 64`;
const FLAGS = {
  "map.png": `${READING} ${DRAWING} --window --watch --record a.json --minimap`,
  "map.png --window": "--port 0 65535 --no-open",
  "render map.png -o a": `${READING} ${DRAWING} --output - a.png --frames 1 0-299
    --format png rgba pfm ansi gif y4m --pass color depth stencil`,
  "info map.png": `${READING} --json --at 0,0`,
};

Deno.test("every released flag takes its values, after a space or an equals sign", async () => {
  const { parseArguments } = await load("src/cli/arguments.ts");
  for (const [lead, flags] of Object.entries(FLAGS)) {
    for (const [flag, ...values] of flags.trim().split(/\s+(?=--)/).map((row) => row.split(" "))) {
      const forms = values.flatMap((value) => [[flag, value], [`${flag}=${value}`]]);
      for (const words of values.length ? forms : [[flag]]) {
        assert.doesNotThrow(() => parseArguments([...lead.split(" "), ...words]), words.join(" "));
      }
    }
  }
});

Deno.test("the released tasks and entry points are there", () => {
  const { name, exports, tasks } = JSON.parse(Deno.readTextFileSync(join(CHECKOUT, "deno.json")));
  assert.equal(name, "@ridgewalk/ridgewalk");
  const entries = [".", "./testing", "./cli"].map((entry) => exports[entry]);
  assert.deepEqual(entries, ["./mod.ts", "./testing.ts", "./main.ts"]);
  for (const task of ["start", "test", "bench", "check", "install", "pack"]) assert.ok(tasks[task]);
});

Deno.test("results go to stdout, and statuses are 0, 1 and 2", { ignore: slow }, async () => {
  assert.match(succeeded(await command("--version")).stdout, /^ridgewalk \d+\.\d+\.\d+\n$/);
  for (const lead of ["", "render", "info"]) {
    assert.match(succeeded(await command(`${lead} --help`)).stdout, /--raw-type/);
  }
  for (const [line, status] of [["info none.png", 1], ["info grid.asc --none", 2]]) {
    const { code, stdout } = await command(line);
    assert.deepEqual([code, stdout], [status, ""]);
  }
});

Deno.test(
  "each format is written under the names that it had",
  { ignore: slow },
  () =>
    withFolder(async (folder) => {
      const write = async (name) => {
        const line = `render grid.asc --quality plain --threads 1 --size 16x10 --frames 9-10 -o`;
        succeeded(await command(`${line} ${join(folder, name)}`));
      };
      const written = async (name) => {
        await write(name);
        return Buffer.from(Deno.readFileSync(join(folder, name))).toString("latin1");
      };
      await write("film/%%%04d_%3d_%d.png");
      assert.deepEqual(namesIn(join(folder, "film")), ["%0009_009_9.png", "%0010_010_10.png"]);
      assert.equal(readPng(folder, "film/%0009_009_9.png").width, 16);
      assert.equal((await written("a.rgba")).length, 2 * 16 * 10 * 4);
      assert.ok((await written("a.GIF")).startsWith("GIF89a\x10\0\x0a\0"));
      assert.match(await written("a.y4m"), /^YUV4MPEG2 W16 H10 F30:1 .*C420jpeg.*\nFRAME\n/);
      assert.equal((await written("a.ans")).split("\x1b[?2026l").length, 3);
    }),
);

Deno.test("the window prints its address, and answers on the released routes", async () => {
  const child = start([...PROGRAM, "grid.asc", "--window", "--no-open"], fixture("maps"));
  try {
    let printed = "";
    for await (const bytes of child.stdout.values({ preventCancel: true })) {
      if ((printed += Buffer.from(bytes)).includes("\n")) break;
    }
    assert.match(printed, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]+\/\n$/);
    const url = printed.trim();
    const ask = async (path, method) => {
      const response = await fetch(new URL(path, url), { method });
      const type = response.headers.get("content-type").split(";")[0];
      return { answer: `${response.status} ${type}`, text: await response.text() };
    };
    const page = await ask("");
    assert.equal(page.answer, "200 text/html");
    const script = /<script type="module" src="(.*?)"/.exec(page.text)[1];
    assert.equal((await ask(script)).answer, "200 text/javascript");
    assert.equal((await ask("map")).answer, "200 application/octet-stream");
    assert.equal((await ask("none")).answer, "404 text/plain");
    assert.equal((await ask("/map")).answer, "403 text/plain");
    assert.equal((await ask("", "POST")).answer, "405 text/plain");

    const socket = new WebSocket(new URL("socket", url));
    const closed = new Promise((resolve) => socket.onclose = resolve);
    const first = await Promise.race([
      new Promise((resolve) => socket.onmessage = resolve),
      closed,
    ]);
    assert.equal(JSON.parse(first.data).kind, "welcome");
    socket.close();
    await closed;
  } finally {
    child.kill("SIGKILL");
    await child.output();
  }
});
