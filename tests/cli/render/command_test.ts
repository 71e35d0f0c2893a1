import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { lacksProgram, lacksSignals } from "../../support/needs.ts";
import {
  assertRefused,
  assertSameBytes,
  finish,
  HILL,
  namesIn,
  pgm,
  readPng,
  RIDGEWALK,
  ridgewalk,
  RIDGEWALK_LINE,
  shell,
  start,
  succeeded,
  testInFolder,
  until,
} from "../support.ts";

const SMALL = ["--size", "48x27"];
/** For tests to which the light makes no difference. */
const CHEAP = [...SMALL, "--quality", "plain", "--threads", "1"];
const RENDER = `${RIDGEWALK_LINE} render hill.pgm --size 48x27`;
const KEYS = [
  { frame: 0, camera: [16, 40, 300, 350, -20] },
  { frame: 5, camera: [10, 30, 320, 20, -30] },
];
const PATH = JSON.stringify({ version: 1, keys: KEYS }, null, "\t");
const FRAME_BYTES = 48 * 27 * 4;

const render = async (folder, ...args) =>
  succeeded(await ridgewalk(["render", "hill.pgm", ...SMALL, ...args], folder));

testInFolder(
  "the built-in valley and cave are drawn with no flags, and in silence",
  async (folder) => {
    for (const scene of [[], ["--cave"]]) {
      const said = succeeded(
        await ridgewalk(["render", ...scene, ...SMALL, "-o", "a.png"], folder),
      );
      assert.equal(said.stdout + said.stderr, "");
      const { width, height, data } = readPng(folder, "a.png");
      assert.deepEqual([width, height], [48, 27]);
      assert.ok(new Set(data).size > 30);
    }
  },
);

testInFolder("numbered PNGs, an rgba stream and a lone frame agree", async (folder) => {
  Deno.writeTextFileSync(join(folder, "path.json"), PATH);
  await render(folder, "--path", "path.json", "-o", "new/folder/%04d.png");
  assert.deepEqual(
    namesIn(join(folder, "new/folder")),
    [0, 1, 2, 3, 4, 5].map((n) => `000${n}.png`),
  );
  const { bytes } = await render(folder, "--path", "path.json", "--format", "rgba", "-o", "-");
  const pngs = [0, 1, 2, 3, 4, 5].map((n) => readPng(folder, `new/folder/000${n}.png`).data);
  assertSameBytes(bytes, Buffer.concat(pngs));
  await render(folder, "--camera", KEYS[1].camera.join(), "--frames", "5-5", "-o", "last.png");
  assertSameBytes(readPng(folder, "last.png").data, pngs[5]);
  assert.notDeepEqual(pngs[0], pngs[5]);
});

testInFolder("depth and stencil of a plain seen from above", async (folder) => {
  Deno.writeTextFileSync(join(folder, "hill.pgm"), pgm(9, 9, () => 51));
  const scene = "--heights 0,100 --cell-size 1 --exaggerate 1 --camera 4,0,30,0,-90".split(" ");
  await render(folder, ...CHEAP, ...scene, "--water", "off", "-o", "d.pfm");
  const pfm = Buffer.from(Deno.readFileSync(join(folder, "d.pfm")));
  assert.match(pfm.toString("latin1"), /^Pf\n48 27\n-1(\.0+)?\n/);
  const depthAt = (x, rowFromBottom) =>
    pfm.readFloatLE(pfm.length - FRAME_BYTES + 4 * (rowFromBottom * 48 + x));
  // The map, at height 20, fills the lower half: the camera is over its northern edge.
  assert.ok(Math.abs(depthAt(24, 5) - 10) < 1e-3);
  assert.equal(depthAt(24, 22), Infinity);
  await render(folder, ...CHEAP, ...scene, "--water", "-5", "--pass", "stencil", "-o", "s.png");
  const { data } = readPng(folder, "s.png");
  assert.deepEqual([data[(21 * 48 + 24) * 4], data[(4 * 48 + 24) * 4]], [1, 2]);
});

testInFolder("ansi is one bracketed frame after another", async (folder) => {
  const { stdout } = await render(folder, ...CHEAP, "--format", "ansi", "--frames", "3", "-o", "-");
  assert.equal(stdout.split("\x1b[?2026l").length, 4);
  assert.ok(stdout.endsWith("\x1b[?2026l"));
});

testInFolder("shards made by GNU parallel join into the bytes of one run", async (folder) => {
  const film = `${RENDER} --tour --snow`;
  const jobs = (args) =>
    `parallel --will-cite -j2 -k -q ${film} --frames {} ${args} ::: 100-102 103-103 104-107`;
  const env = { PARALLEL_HOME: folder };
  const whole = succeeded(await shell(`${film} --frames 100-107 --format rgba -o -`, folder));
  assert.equal(whole.bytes.length, 8 * FRAME_BYTES);
  const joined = succeeded(await shell(jobs("--threads 1 --format rgba -o -"), folder, env));
  assertSameBytes(joined.bytes, whole.bytes);
  const pngs = succeeded(await shell(`${film} --frames 100-107 --format png -o -`, folder));
  const files = await shell(`${jobs("--threads 3 -o out/%04d.png")} && cat out/*`, folder, env);
  assertSameBytes(succeeded(files).bytes, pngs.bytes);
}, lacksProgram("parallel", "bash"));

for (const format of ["gif", "y4m"]) {
  testInFolder(
    `ffmpeg reads a ${format} film as the frames that were drawn`,
    async (folder) => {
      const film = `${RIDGEWALK_LINE} render hill.pgm --size 161x91 --tour --frames 6 -o -`;
      const drawn = succeeded(await shell(`${film} --format rgba`, folder)).bytes;
      // It can read a GIF only from a file.
      const reader = format === "gif" ? ">a.gif && ffmpeg -i a.gif" : "| ffmpeg -i -";
      const decode = `${reader} -v error -f rawvideo -pix_fmt rgba -`;
      const { bytes } = succeeded(await shell(`${film} --format ${format} ${decode}`, folder));
      assert.equal(bytes.length, drawn.length);
      const squares = bytes.reduce((sum, byte, i) => sum + (byte - drawn[i]) ** 2, 0);
      const psnr = 10 * Math.log10(255 ** 2 / (squares / (bytes.length * 3 / 4)));
      assert.ok(psnr > 30, `${psnr} dB`);
    },
    lacksProgram("ffmpeg", "bash"),
  );
}

testInFolder(
  "names may have spaces, Cyrillic and capitals; path files may come from Windows",
  async (folder) => {
    Deno.writeTextFileSync(join(folder, "path.json"), PATH);
    const clean = await render(
      folder,
      ...CHEAP,
      "--path",
      "path.json",
      "--format",
      "rgba",
      "-o",
      "-",
    );
    Deno.writeTextFileSync(join(folder, "Мой холм.PGM"), HILL);
    const saved = "\ufeff\n" + PATH.replace("keys", "Keys").replaceAll("\n", "\r\n\r\n");
    Deno.writeTextFileSync(join(folder, "мой путь.JSON"), saved);
    const args = [
      "Мой холм.PGM",
      ...CHEAP,
      "--path",
      "мой путь.JSON",
      "-o",
      "новая папка/Фильм 1.RGBA",
    ];
    succeeded(await ridgewalk(["render", ...args], folder));
    assertSameBytes(Deno.readFileSync(join(folder, "новая папка/Фильм 1.RGBA")), clean.bytes);
  },
);

for (const [signal, status] of [["SIGINT", 130], ["SIGTERM", 143], ["SIGHUP", 129]]) {
  testInFolder(`${signal} leaves the old file, and no part of the new one`, async (folder) => {
    Deno.writeTextFileSync(join(folder, "film.y4m"), "YUV4MPEG2 old");
    const args = ["render", "hill.pgm", ...CHEAP, "--frames", "9999999", "-o", "film.y4m"];
    const child = start([...RIDGEWALK, ...args], folder);
    await until("a draft", () => namesIn(folder).length === 3);
    child.kill(signal);
    assert.equal((await finish(child)).code, status);
    assert.deepEqual(namesIn(folder), ["film.y4m", "hill.pgm"]);
    assert.equal(Deno.readTextFileSync(join(folder, "film.y4m")), "YUV4MPEG2 old");
  }, lacksSignals);
}

testInFolder(
  "a long film tells the time left, and a closed pipe ends it quietly",
  async (folder) => {
    const args = [
      "render",
      "hill.pgm",
      ...CHEAP,
      "--frames",
      "9999999",
      "--format",
      "y4m",
      "-o",
      "-",
    ];
    const child = start([...RIDGEWALK, ...args], folder);
    const reading = new AbortController();
    const drained = child.stdout.pipeTo(new WritableStream(), { signal: reading.signal }).catch(
      () => {},
    );
    let said = "";
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      said += text;
      reading.abort();
    }
    await drained;
    assert.match(said, /^(Frame \d+ of 9999999 \(0%\), \d+ (h|min) \d+ (min|s) left\n)+$/);
    assert.equal((await child.status).code, 0);
  },
);

testInFolder("a full disk is said in a line, and leaves no file", async (folder) => {
  assertRefused(await shell(`${RENDER} -o - >/dev/full`, folder), 1, /No space left.*make room/);
  // A limit on the size of files fails a write halfway, as a full disk does.
  const limited = `trap '' XFSZ; ulimit -f 20000; ${RENDER} --size 512x512 --frames 30 -o a.rgba`;
  const { code, stderr } = await shell(limited, folder);
  assert.equal(code, 1);
  assert.match(stderr, /^(Frame .*\n)*ridgewalk: can't write a.rgba: .*make room.*\n$/);
  assert.deepEqual(namesIn(folder), ["hill.pgm"]);
}, lacksProgram("bash") || Deno.build.os !== "linux");

testInFolder("FIFOs, descriptors and links are written through, not replaced", async (folder) => {
  const { bytes } = await render(folder, "--format", "rgba", "-o", "-");
  // Deno opens /dev/fd only with every permission.
  const rgba = `${RENDER.replace("-RWE", "-A").replace(/ '--allow-\S+/g, "")} --format rgba -o`;
  succeeded(
    await shell(
      `mkfifo fifo && { cat fifo >from-fifo & ${rgba} fifo && wait; } && test -p fifo &&
    ln -s linked link && ${rgba} link && test -L link &&
    { ${rgba} /dev/stdout && ${rgba} /dev/fd/3 3>&1; } >twice`,
      folder,
    ),
  );
  assertSameBytes(Deno.readFileSync(join(folder, "from-fifo")), bytes);
  assertSameBytes(Deno.readFileSync(join(folder, "linked")), bytes);
  assertSameBytes(Deno.readFileSync(join(folder, "twice")), Buffer.concat([bytes, bytes]));
}, lacksProgram("bash"));
