import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { ByteWriter } from "../../../src/terminal/encode/bytes.ts";
import { KittyEncoder } from "../../../src/terminal/encode/kitty.ts";
import { SixelEncoder, USUAL_SIXEL_LIMITS } from "../../../src/terminal/encode/sixel.ts";
import { AnsiStream } from "../../../src/terminal/stream.ts";
import { paint, scenery } from "../pictures.ts";
import { difference, psnr } from "../replay.ts";

const decoder = new TextDecoder();
const VIEWPORT = { columns: 25, rows: 6, cellWidth: 8, cellHeight: 16 };

function streamOf(display) {
  return new AnsiStream({ columns: 25, rows: 6, colors: "auto", display });
}

/** Reads a sixel picture as the format describes it. Every pixel must be painted exactly once. */
function readSixels(text) {
  const [, width, height, body] = text.match(/P[\d;]*q"1;1;(\d+);(\d+)([#-~!]*)/);
  const palette = [], pixels = [];
  let x = 0, top = 0, colour;
  for (
    const [all, number, rgb, count, sixel] of body.matchAll(
      /#(\d+)(?:;2;([\d;]+))?|(?:!(\d+))?([?-~])|[$-]/g,
    )
  ) {
    if (rgb) palette[number] = rgb.split(";").map((percent) => percent * 2.55);
    else if (number) colour = palette[number];
    else if (!sixel) [x, top] = [0, all === "-" ? top + 6 : top];
    for (let i = 0; sixel && i < (count ?? 1); i++, x++) {
      for (let bit = 0; bit < 6; bit++) {
        if (!(sixel.charCodeAt(0) - 63 >> bit & 1)) continue;
        assert.ok(x < width && top + bit < height && !pixels[(top + bit) * width + x]);
        pixels[(top + bit) * width + x] = colour;
      }
    }
  }
  const image = paint({ width: +width, height: +height }, (x, y) => pixels[y * width + x]);
  return { image, colours: palette.length };
}

function sixelsOf(limits, shrink, draw) {
  const encoder = new SixelEncoder(VIEWPORT, limits), out = new ByteWriter();
  const source = draw(encoder.frameSize(shrink));
  encoder.encode(source, { tolerance: 0, spareBytes: 0 }, out);
  return { source, ...readSixels(decoder.decode(out.take())) };
}

Deno.test("kitty graphics carry the exact pixels, in chunks, under one id", () => {
  const stream = streamOf("kitty"), ids = new Set();
  for (let frame = 0; frame < 2; frame++) {
    const image = scenery(stream.frameSize, frame);
    const chunks = [...decoder.decode(stream.encode(image)).matchAll(/_G([^;]*);([\w+/=]*)/g)];
    const keys = Object.fromEntries(chunks[0][1].split(",").map((pair) => pair.split("=")));
    assert.deepEqual([keys.s, keys.v, keys.c, keys.r, keys.f], ["200", "96", "25", "6", "24"]);
    assert.ok(chunks.length > 1 && chunks.every((chunk) => chunk[2].length <= 4096));
    assert.match(chunks.map((chunk) => chunk[1].match(/m=(\d)/)[1]).join(""), /^1+0$/);
    const rgb = inflateSync(Uint8Array.fromBase64(chunks.map((chunk) => chunk[2]).join("")));
    assert.deepEqual(new Uint8Array(rgb), image.data.filter((_, i) => i % 4 !== 3));
    ids.add(keys.i);
  }
  assert.equal(ids.size, 1);
});

Deno.test("sixels paint every pixel once, close to its colour", () => {
  const stream = streamOf("sixel");
  for (let frame = 0; frame < 2; frame++) {
    const source = scenery(stream.frameSize, frame * 9);
    const { image, colours } = readSixels(decoder.decode(stream.encode(source)));
    assert.ok(colours <= 256);
    assert.ok(psnr(difference(image, source).meanSquare) > 36);
  }
});

Deno.test("sixels keep within the terminal's limits", () => {
  const { image, colours } = sixelsOf(
    { colours: 16, width: 150, height: 50 },
    1,
    (s) => scenery(s, 0),
  );
  assert.deepEqual([image.width, image.height, colours], [150, 30, 16]);
});

Deno.test("a shrunken picture is enlarged to fill the viewport", () => {
  const corner = (x, y) => x < 10 && y < 5 ? [255, 0, 0] : [0, 0, 255];
  for (const shrink of [2, 3, 7]) {
    const limits = { colours: 256, width: 1000, height: 1000 };
    const { image } = sixelsOf(limits, shrink, (size) => paint(size, corner));
    const expected = paint({ width: 200, height: 96 }, (x, y) => corner(x / shrink, y / shrink));
    assert.ok(difference(image, expected).largest <= 6);
  }
});

Deno.test("where text lies, kitty and sixel pictures are transparent", () => {
  const viewport = { ...VIEWPORT, covered: { column: 0, row: 0, columns: 25, rows: 6 } };
  const [kitty, sixel] = [
    new KittyEncoder(viewport),
    new SixelEncoder(viewport, USUAL_SIXEL_LIMITS),
  ]
    .map((encoder) => {
      const out = new ByteWriter();
      encoder.encode(scenery(encoder.frameSize(2), 0), { tolerance: 0, spareBytes: 0 }, out);
      return decoder.decode(out.take());
    });
  assert.ok(
    inflateSync(Uint8Array.fromBase64(kitty.match(/m=0;([\w+/=]*)/)[1])).every((v) => v === 0),
  );
  assert.doesNotMatch(sixel.match(/"1;1;200;96([#-~!]*)/)[1], /[?-~]/);
});

Deno.test("an unchanged picture isn't sent again", () => {
  for (const stream of [streamOf("kitty"), streamOf("sixel")]) {
    stream.encode(scenery(stream.frameSize, 0));
    const again = stream.encode(scenery(stream.frameSize, 0));
    assert.equal(decoder.decode(again), "\x1b[?2026h\x1b[?2026l");
  }
});
