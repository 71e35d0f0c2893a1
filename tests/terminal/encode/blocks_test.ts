import assert from "node:assert/strict";
import { UsageError } from "../../../src/core/errors.ts";
import { AnsiStream } from "../../../src/terminal/stream.ts";
import { paint, scenery, seeded } from "../pictures.ts";
import { difference, Replay } from "../replay.ts";

const EMPTY_FRAME = "\x1b[?2026h\x1b[?2026l";
const SHAPES = { half: [1, 2], quadrant: [2, 2], sextant: [2, 3] };

function open(options = {}) {
  const all = { columns: 40, rows: 12, colors: "truecolor", display: "half", ...options };
  const stream = new AnsiStream(all),
    replay = new Replay(all.columns, all.rows);
  const show = async (image) => {
    const bytes = stream.encode(image);
    await replay.write(bytes);
    return { text: new TextDecoder().decode(bytes), shown: replay.picture(...SHAPES[all.display]) };
  };
  return { size: stream.frameSize, show };
}

Deno.test("half blocks ask for two supersampled square pixels a cell", () => {
  assert.deepEqual(open().size, { width: 40, height: 24, samples: 2, pixelAspect: 1 });
  assert.equal(open({ display: "quadrant" }).size.pixelAspect, 0.5);
  assert.equal(open({ display: "sextant" }).size.pixelAspect, 0.75);
});

Deno.test("at tolerance 0 every frame is exact, on screens of any size", async () => {
  for (const [columns, rows] of [[1, 1], [1, 5], [7, 1], [40, 12], [1203, 2]]) {
    const { size, show } = open({ columns, rows, tolerance: 0 });
    for (let frame = 0; frame < 6; frame++) {
      const image = scenery(size, frame);
      const { text, shown } = await show(image);
      assert.deepEqual(shown.data, image.data);
      assert.ok(text.endsWith("\x1b[?2026l"));
    }
  }
});

Deno.test("the first frame is whole even where it is black", async () => {
  const { size, show } = open();
  const black = paint(size, () => [0, 0, 0]);
  assert.deepEqual((await show(black)).shown.data, black.data);
});

Deno.test("no channel is ever off by more than the tolerance, and more of it costs less", async () => {
  let before = Infinity;
  for (const tolerance of [0, 2.5, 6, 12, 40, 255]) {
    const { size, show } = open({ tolerance });
    let length = 0;
    for (let frame = 0; frame < 20; frame++) {
      const image = scenery(size, frame);
      const { text, shown } = await show(image);
      assert.ok(difference(shown, image).largest <= tolerance, `tolerance ${tolerance}`);
      length += text.length;
    }
    assert.ok(length < before);
    before = length;
  }
});

Deno.test("only the cell that changed is sent", async () => {
  const { size, show } = open();
  await show(paint(size, () => [9, 9, 9]));
  const { text } = await show(
    paint(size, (x, y) => x === 6 && y >> 1 === 3 ? [200, 1, 2] : [9, 9, 9]),
  );
  assert.equal(text, "\x1b[?2026h\x1b[4;7H\x1b[48;2;200;1;2m \x1b[m\x1b[?2026l");
});

Deno.test("a flat area is never a full block over another colour, which fonts let through", async () => {
  const { size, show } = open({ tolerance: 0 });
  const { text } = await show(
    paint(size, (x, y) => x === 0 && y % 2 === 0 ? [255, 0, 0] : [0, 0, 90]),
  );
  assert.doesNotMatch(text, /█/);
});

Deno.test("a picture at rest becomes what tolerance 0 shows, then nothing is sent", async () => {
  for (const display of Object.keys(SHAPES)) {
    for (const colors of ["truecolor", "256"]) {
      const { size, show } = open({ display, colors });
      for (let frame = 0; frame < 4; frame++) await show(scenery(size, frame));
      const rest = scenery(size, 4);
      for (let frame = 0; frame < 8; frame++) await show(rest);
      const { text, shown } = await show(rest);
      const exact = await open({ display, colors, tolerance: 0 }).show(rest);
      assert.deepEqual(shown.data, exact.shown.data, `${display}, ${colors}`);
      assert.equal(text, EMPTY_FRAME);
    }
  }
});

Deno.test("ground at rest becomes exact while the sky above it keeps moving", async () => {
  const { size, show } = open();
  const image = scenery(size, 0), skyBytes = size.width * 4 * 4;
  let shown;
  for (let frame = 0; frame < 64; frame++) {
    image.data.fill(frame * 3, 0, skyBytes);
    ({ shown } = await show(image));
  }
  assert.deepEqual(shown.data.subarray(skyBytes), image.data.subarray(skyBytes));
});

Deno.test("a faint shape crossing a smooth sky leaves no trail", async () => {
  const { size, show } = open();
  const sky = (left) =>
    paint(size, (x) => x >= left && x < left + 6 ? [108, 158, 228] : [100, 150, 220]);
  for (let left = 0; left < 30; left++) {
    assert.ok(difference((await show(sky(left))).shown, sky(left)).largest < 8);
  }
});

Deno.test("quadrants and sextants show every two-coloured pattern exactly", async () => {
  for (const display of ["quadrant", "sextant"]) {
    const [, down] = SHAPES[display];
    const { size, show } = open({ display, columns: 64, rows: 1, tolerance: 0 });
    const image = paint(
      size,
      (x, y) => x >> 1 >> y * 2 + x % 2 & 1 ? [250, x >> 1, 0] : [0, 9, 99],
    );
    assert.equal(size.height, down);
    assert.deepEqual((await show(image)).shown.data, image.data);
  }
});

Deno.test("no other split of a cell into two colours comes nearer", async () => {
  const random = seeded(5);
  for (const display of ["quadrant", "sextant"]) {
    const { size, show } = open({ display, columns: 1, rows: 1, tolerance: 0 });
    for (let round = 0; round < 60; round++) {
      const image = paint(size, () => [random() * 255, random() * 255, random() * 255]);
      const count = size.width * size.height;
      let least = Infinity;
      for (let mask = 0; mask < 1 << count; mask++) {
        let squares = 0;
        for (let part = 0; part < 6; part++) {
          const values = image.data.filter((_, i) =>
            i % 4 === part % 3 && (mask >> (i >> 2) & 1) === part % 2
          );
          const mean = values.reduce((a, b) => a + b, 0) / values.length;
          squares += values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
        }
        least = Math.min(least, squares / (count * 3));
      }
      // Rounding a mean to a whole number adds a quarter at most.
      assert.ok(difference((await show(image)).shown, image).meanSquare <= least + 0.2501);
    }
  }
});

Deno.test("256 colours use the fixed palette, and keep grass green and sky blue", async () => {
  for (
    const [colour, strongest] of [[[62, 92, 44], 1], [[120, 160, 215], 2], [[150, 110, 70], 0]]
  ) {
    const { size, show } = open({ colors: "256" });
    const { text, shown } = await show(paint(size, () => colour));
    assert.doesNotMatch(text, /[34]8;2;/);
    const mean = [0, 1, 2].map((channel) =>
      shown.data.filter((_, i) => i % 4 === channel).reduce((a, b) => a + b) /
      (40 * 24)
    );
    // The widest step of the palette is 95, which a chequer halves.
    assert.ok(
      mean.every((value, i) => Math.abs(value - colour[i]) <= 95 / 4),
      `${colour} as ${mean}`,
    );
    assert.ok(mean.every((value, i) => i === strongest || value < mean[strongest] - 10), `${mean}`);
  }
});

Deno.test("256 colours stay steady while the picture trembles", async () => {
  const { size, show } = open({ colors: "256" });
  const ramp = (shift) => paint(size, (x, y) => [x * 6 + shift, y * 10 + shift, 128 + shift]);
  await show(ramp(0));
  for (let frame = 1; frame < 12; frame++) {
    assert.equal((await show(ramp(frame % 2 * 2))).text, EMPTY_FRAME);
  }
});

Deno.test("a size that no terminal has, or a picture of the wrong size, is refused", async () => {
  assert.throws(() => open({ columns: 16384, rows: 16384 }), UsageError);
  await assert.rejects(open().show(paint({ width: 3, height: 3 }, () => [0, 0, 0])), /40×24/);
});
