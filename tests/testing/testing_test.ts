import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PNG } from "npm:pngjs@7.0.0";
import { Framebuffer } from "../../src/raster/gl/framebuffer.ts";
import {
  assertDepth,
  assertImage,
  assertPixel,
  assertSnapshot,
  assertStencil,
} from "../../testing.ts";
import { ROOT } from "../support/needs.ts";
import { inFolder } from "../library/run.ts";

const failure = (message: RegExp) => ({ name: "AssertionError", message });
const readPng = (path: string) => PNG.sync.read(Buffer.from(Deno.readFileSync(path)));
const names = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

/** Every byte differs, and some pixels are transparent, so that any loss would show. */
function sample(width = 5, height = 4) {
  const target = new Framebuffer(width, height);
  target.data.set(target.data.map((_, i) => i % 28 === 3 ? 0 : i * 37));
  return target;
}

Deno.test("pixel, depth and stencil assertions are exact, and say what they found", () => {
  const target = new Framebuffer(3, 2);
  target.data.set([10, 20, 30, 40], 20);
  target.depth[5] = 0.1;
  target.stencil[5] = 7;
  assertPixel(target, 2, 1, [10, 20, 30]);
  assertPixel(target, 2, 1, [12, 18, 30, 40], { tolerance: 2 });
  assertDepth(target, 2, 1, 0.1);
  assertDepth(target, 2, 1, 0.11, { tolerance: 0.02 });
  assertStencil(target, 2, 1, 7);
  assert.throws(
    () => assertPixel(target, 2, 1, [10, 20, 30, 41]),
    failure(/^Pixel \(2, 1\) is \[10, 20, 30, 40\], not \[10, 20, 30, 41\]\.$/),
  );
  assert.throws(() => assertPixel(target, 2, 1, [NaN, 20, 30]), failure(/NaN/));
  assert.throws(() => assertDepth(target, 2, 1, 0.1000001), failure(/depth at \(2, 1\)/));
  assert.throws(() => assertDepth(target, 2, 1, NaN, { tolerance: 9 }), failure(/not NaN/));
  assert.throws(() => assertStencil(target, 2, 1, 6), failure(/is 7, not 6/));
});

Deno.test("a place outside the image, or a tolerance of NaN, never passes", () => {
  const target = new Framebuffer(3, 2);
  for (const [x, y] of [[3, 0], [0, 2], [-1, 1], [0.5, 0], [NaN, 0]]) {
    assert.throws(() => assertPixel(target, x, y, [0, 0, 0]), RangeError);
    assert.throws(() => assertStencil(target, x, y, 0), RangeError);
  }
  assert.throws(() => assertImage(target, target, { tolerance: NaN }), RangeError);
});

Deno.test("an image comparison counts the differences and lists the first", () => {
  const actual = new Framebuffer(4, 3), expected = new Framebuffer(4, 3);
  for (let pixel = 5; pixel < 12; pixel++) actual.data[pixel * 4 + 2] = pixel;
  assertImage(actual, expected, { tolerance: 11 });
  assert.throws(
    () => assertImage(actual, expected),
    failure(/^7 of 12 pixels differ, by up to 11:\n {2}\(1, 1\) is \[0, 0, 5, 255\].*and 2 more$/s),
  );
  assert.throws(() => assertImage(actual, new Framebuffer(3, 4)), failure(/4 × 3, not 3 × 4/));
});

inFolder("a missing reference fails, and isn't made", async (folder) => {
  await assert.rejects(
    assertSnapshot(sample(), join(folder, "a.png")),
    failure(/missing.*--update/s),
  );
  assert.deepEqual(names(folder), ["a.actual.png"]);
});

inFolder("a snapshot keeps every byte, in a PNG that others can read", async (folder) => {
  const path = join(folder, "new folder", "снимок.png"), image = sample(5000, 2);
  await assertSnapshot(image, pathToFileURL(path), { update: true });
  assert.deepEqual(new Uint8Array(readPng(path).data), image.data);
  await assertSnapshot(image, path);
  await assertSnapshot(image, pathToFileURL(path).href);
});

inFolder("a difference of one fails and leaves images, which a pass removes", async (folder) => {
  const path = join(folder, "a.png"), changed = sample();
  await assertSnapshot(sample(), path, { update: true });
  changed.data[(2 * 5 + 3) * 4 + 3]++;
  await assert.rejects(
    assertSnapshot(changed, path),
    failure(/1 of 20 pixels.*\(3, 2\).*a\.diff/s),
  );
  assert.deepEqual(new Uint8Array(readPng(join(folder, "a.actual.png")).data), changed.data);
  const { data } = readPng(join(folder, "a.diff.png"));
  for (let pixel = 0; pixel < 20; pixel++) {
    assert.equal(data[pixel * 4] !== data[pixel * 4 + 1], pixel === 13);
  }
  await assertSnapshot(changed, path, { tolerance: 1 });
  assert.deepEqual(names(folder), ["a.png"]);
  assert.deepEqual(new Uint8Array(readPng(path).data), sample().data);
});

inFolder("another size or a broken reference fails, and an update mends it", async (folder) => {
  const path = join(folder, "a.png");
  await Deno.writeTextFile(path, "<<<<<<< HEAD");
  await assert.rejects(assertSnapshot(sample(), path), failure(/can't be read/));
  await assertSnapshot(sample(), path, { update: true });
  await assert.rejects(assertSnapshot(sample(4, 6), path), failure(/4 × 6, not 5 × 4/));
  const { width, height } = readPng(join(folder, "a.diff.png"));
  assert.deepEqual([width, height], [5, 6]);
  await assert.rejects(assertSnapshot(sample(), join(folder, "a.jpg")), /\.png/);
});

inFolder(
  "`deno test -- --update` writes a reference; checking needs only to read",
  async (folder) => {
    const url = (name: string) => JSON.stringify(pathToFileURL(join(ROOT, name)).href);
    await Deno.writeTextFile(
      join(folder, "my_test.ts"),
      `import { assertSnapshot } from ${url("testing.ts")};
     const image = { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) };
     Deno.test("mine", () => assertSnapshot(image, "snapshots/one.png"));`,
    );
    const run = async (...flags: string[]) => {
      const args = ["test", "--no-check", "--no-lock", "--no-prompt", ...flags];
      const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: folder })
        .output();
      return { success, text: new TextDecoder().decode(stdout) };
    };
    const first = await run("-R");
    assert.ok(!first.success);
    assert.match(first.text, /reference is missing.*not saved/s);
    for (const flags of [["-RW", "--", "--update"], ["-R"]]) {
      const { success, text } = await run(...flags);
      assert.ok(success, text);
    }
    assert.deepEqual(names(join(folder, "snapshots")), ["one.png"]);
  },
);
