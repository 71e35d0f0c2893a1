import assert from "node:assert/strict";
import { Framebuffer, TerminalScreen } from "../../mod.ts";
import { Dice, times } from "../raster/gl/cases.ts";
import { Replay } from "../terminal/replay.ts";

/** A screen of 8 × 3 cells whose output, taken a few bytes at a time, goes to an emulator. */
function open() {
  const replay = new Replay(8, 4), sent = { bytes: 0 };
  const write = async (bytes: Uint8Array) => {
    const part = new Uint8Array(bytes.subarray(0, 101));
    sent.bytes += part.length;
    await replay.write(part);
    return part.length;
  };
  const screen = new TerminalScreen({
    columns: 8,
    rows: 3,
    colors: "truecolor",
    output: { write },
  });
  return { replay, screen, sent };
}

function noise(seed: number, width: number, height: number) {
  const dice = new Dice(seed), image = new Framebuffer(width, height);
  image.data.set(times(width * height * 4, (i) => i % 4 === 3 ? 255 : dice.below(256)));
  return image;
}

Deno.test("a terminal shows the last image exactly, with the cursor under it", async () => {
  const { replay, screen, sent } = open();
  await replay.write("history");
  assert.deepEqual([screen.width, screen.height], [8, 6]);
  const image = noise(1, 8, 6), last = noise(2, 8, 6);
  const first = screen.present(image);
  image.data.set(last.data);
  const second = screen.present(image);
  image.clear();
  await Promise.all([first, second]);
  assert.deepEqual(replay.picture(1, 2, 3).data, last.data);
  const buffer = replay.terminal.buffer.active;
  assert.deepEqual([buffer.type, buffer.cursorX, buffer.cursorY], ["normal", 0, 3]);
  assert.equal(buffer.getLine(0)!.translateToString(true), "history");

  const before = sent.bytes;
  await screen.present(last);
  assert.ok(sent.bytes - before < 30, "an unchanged image sends no cells");
});

Deno.test("a large image is averaged down, and a small one enlarged sharply", async () => {
  const { replay, screen } = open(), large = noise(3, 16, 12), small = noise(4, 1, 2);
  await screen.present(large);
  replay.picture(1, 2, 3).data.forEach((value, i) => {
    const at = ((i >> 5) * 32 + (i >> 2) % 8 * 2) * 4 + i % 4;
    const mean = [0, 4, 64, 68].reduce((sum, step) => sum + large.data[at + step], 0) / 4;
    assert.ok(Math.abs(value - mean) <= 0.5, `byte ${i}`);
  });
  await screen.present(small);
  const expected = times(48, (i) => {
    const at = i < 24 ? 0 : 4;
    return i % 8 >= 2 && i % 8 < 5 ? [...small.data.subarray(at, at + 4)] : [0, 0, 0, 255];
  });
  assert.deepEqual([...replay.picture(1, 2, 3).data], expected.flat());
});

Deno.test("bad options and images are refused", () => {
  assert.throws(() => new TerminalScreen({ rows: 0 }), /rows must be a whole number.*not 0/);
  assert.throws(() => new TerminalScreen({ cols: 3 } as object), /Unknown option "cols"/);
  const short = { width: 2, height: 2, data: new Uint8Array(4) };
  assert.throws(() => open().screen.present(short), /16 bytes/);
});
