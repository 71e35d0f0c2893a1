import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { loadMap } from "../../../src/formats/load.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { withFolder } from "../../support/folder.ts";
import { lacksProgram, lacksSharedData, SHARED_DATA } from "../../support/needs.ts";
import { exr, hill, open, refuses } from "../files.ts";

const [WIDTH, HEIGHT] = [211, 107];
const random = seededRandom(3);
const SMOOTH = hill(WIDTH, HEIGHT).map((share) => Math.f16round(share));
// Past 16384 different words in a chunk, PIZ takes its other wavelet.
const ROUGH = SMOOTH.map((share) => Math.fround(share * 900 - 300 + random()));
const WHOLE = SMOOTH.map((share) => Math.round(share * 70000));
const noise = () => ROUGH.map((value) => Math.fround(value * (1 + random())));

/** Each form's channels, and the heights that they hold. */
const FORMS = {
  "grey halves": [{ Y: ["Float16", SMOOTH] }, SMOOTH],
  "red alone": [{ R: ["Float32", ROUGH] }, ROUGH],
  "integers": [{ height: ["Uint32", WHOLE] }, WHOLE],
  "colour": [{ R: ["Float32", ROUGH], G: ["Float32", noise()], B: ["Float32", noise()] }, ROUGH],
  "mixed types": [{ A: ["Float16", SMOOTH], Y: ["Float32", ROUGH], id: ["Uint32", WHOLE] }, ROUGH],
};

async function run(folder, ...words) {
  const command = new Deno.Command(words[0], { args: words.slice(1), cwd: folder });
  const { success, stderr } = await command.output();
  assert.ok(success, `${words.join(" ")}: ${new TextDecoder().decode(stderr)}`);
}

Deno.test("an EXR's heights are read whatever its channels, origin and order of rows", async () => {
  const values = [0, 0.25, 0.5, 1, 0.125, 0.75];
  for (const name of ["Y", "R", "Z", "Height", "ViewLayer.Depth.Z", "anything"]) {
    for (const layout of [{}, { upwards: true }, { origin: [-7, 40] }]) {
      const channels = { A: ["Float16", values.toReversed()], [name]: ["Float32", values] };
      const { grid, info } = await open("a.exr", exr(3, 2, channels, layout));
      assert.deepEqual([info.format, grid.fullScale, info.notes], ["exr", 1, []]);
      assert.deepEqual([...grid.values], values, name);
    }
  }
  const colour = exr(1, 1, { R: ["Float32", [5]], G: ["Float32", [6]], B: ["Float32", [7]] });
  assert.match((await open("a.exr", colour)).info.notes.join(), /channels differ/);
  assert.equal((await open("a.exr", colour, { channel: "b" })).info.max, 7);
});

Deno.test("what OpenEXR's tools write is read as they read it", {
  ignore: lacksProgram("exrmaketiled"),
}, () =>
  withFolder(async (folder) => {
    const read = async (name, options) => (await loadMap(join(folder, name), options)).grid.values;
    for (const [form, [channels, heights]] of Object.entries(FORMS)) {
      await Deno.writeFile(
        join(folder, "in.exr"),
        exr(WIDTH, HEIGHT, channels, { origin: [-3, 9] }),
      );
      for (const codec of ["none", "rle", "zip", "piz", "pxr24"]) {
        const tools = [
          ["exrmaketiled", "-z", codec, "-m", "-t", "50", "21", "in.exr", "out.exr"],
          ["exrmaketiled", "-z", codec, "-r", "-t", "256", "256", "in.exr", "out.exr"],
          ["exrmultiview", "-z", codec, "left", "in.exr", "right", "in.exr", "out.exr"],
        ];
        for (const words of tools) {
          await run(folder, ...words);
          let expected = Float32Array.from(heights);
          if (codec === "pxr24") {
            await run(folder, "exrmaketiled", "-z", "none", "out.exr", "back.exr");
            expected = await read("back.exr");
          }
          const found = await read("out.exr"), wrong = expected.findIndex((v, i) => v !== found[i]);
          assert.equal(wrong, -1, `${form}: ${words.join(" ")}`);
          const part = await read("out.exr", { crop: [49, 40, 3, 1] });
          assert.deepEqual([...part], [...expected.subarray(40 * WIDTH + 49, 40 * WIDTH + 52)]);
        }
      }
    }
    await run(
      folder,
      "exrmultipart",
      "-combine",
      "-i",
      "out.exr::a",
      "in.exr::b",
      "-o",
      "parts.exr",
    );
    assert.deepEqual(await read("parts.exr"), await read("out.exr"));
  }));

Deno.test("a lossy EXR is refused with a command that converts it", {
  ignore: lacksProgram("exrmaketiled"),
}, () =>
  withFolder(async (folder) => {
    await Deno.writeFile(join(folder, "in.exr"), exr(WIDTH, HEIGHT, FORMS["grey halves"][0]));
    for (const codec of ["b44", "b44a", "dwaa", "dwab"]) {
      await run(folder, "exrmaketiled", "-z", codec, "in.exr", "it's lossy.exr");
      const { message } = await loadMap(join(folder, "it's lossy.exr")).catch((error) => error);
      assert.match(message, new RegExp(`${codec} compression`, "i"));
      await run(folder, "sh", "-c", message.split("\n")[1]);
      const { grid } = await loadMap(join(folder, "converted.exr"));
      assert.ok(SMOOTH.every((share, i) => Math.abs(grid.values[i] - share) < 0.03), codec);
    }
  }));

Deno.test("a compressed EXR with bytes changed is read or refused", {
  ignore: lacksProgram("exrmaketiled"),
}, () =>
  withFolder(async (folder) => {
    const below = (limit) => Math.floor(random() * limit);
    await Deno.writeFile(
      join(folder, "in.exr"),
      exr(40, 30, { Y: ["Float32", hill(40, 30).map(Math.f16round)] }),
    );
    for (const codec of ["rle", "zip", "piz", "pxr24"]) {
      await run(folder, "exrmaketiled", "-z", codec, "in.exr", "out.exr");
      const bytes = await Deno.readFile(join(folder, "out.exr"));
      for (let round = 0; round < 200; round++) {
        const changed = Buffer.from(bytes);
        for (let n = below(3); n >= 0; n--) {
          changed[below(bytes.length)] = [0, 255, below(256)][below(3)];
        }
        await open("a.exr", changed).catch((error) =>
          assert.equal(error.name, "InputError", error.stack)
        );
      }
      await refuses(open("a.exr", bytes.subarray(0, -9)), /cut short/);
    }
  }));

Deno.test("public EXR heightmaps read as OpenEXR unpacks them", {
  ignore: lacksSharedData || lacksProgram("exrmaketiled"),
}, () =>
  withFolder(async (folder) => {
    const names = [...Deno.readDirSync(join(SHARED_DATA, "places/exr"))].map(({ name }) => name);
    for (const path of names.map((name) => join(SHARED_DATA, "places/exr", name))) {
      await run(folder, "exrmaketiled", "-z", "none", path, "plain.exr");
      const { grid, info } = await loadMap(path);
      assert.deepEqual(grid, (await loadMap(join(folder, "plain.exr"))).grid, path);
      assert.ok(info.max > info.min);
    }
    assert.ok(names.length > 0);
  }));
