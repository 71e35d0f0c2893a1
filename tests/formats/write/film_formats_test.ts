import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { GIF_TRAILER, GifStream } from "../../../src/formats/write/gif.ts";
import { Y4mStream } from "../../../src/formats/write/y4m.ts";
import { lacksProgram } from "../../support/needs.ts";
import { shell, succeeded, testInFolder } from "../../cli/support.ts";

function paint(width, height, colourAt) {
  const pixels = Array.from(
    { length: width * height },
    (_, i) => [...colourAt(i % width, Math.floor(i / width)), 255],
  );
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

Deno.test("y4m has BT.601's values for the colour bars, in the limited range", () => {
  const bars = [
    [[0, 0, 0], [16, 128, 128]],
    [[255, 255, 255], [235, 128, 128]],
    [[255, 0, 0], [81, 90, 240]],
    [[0, 255, 0], [145, 54, 34]],
    [[0, 0, 255], [41, 240, 110]],
  ];
  const stream = new Y4mStream();
  let before = "YUV4MPEG2 W3 H1 F30:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\nFRAME\n";
  for (const [rgb, [y, u, v]] of bars) {
    const bytes = stream.encode(paint(3, 1, () => rgb));
    assert.deepEqual([...bytes], [...Buffer.from(before), y, y, y, u, u, v, v]);
    before = "FRAME\n";
  }
});

testInFolder("a GIF runs at 25 fps, has its late colours, and never flickers", async (folder) => {
  const inBox = (x, y, n) => n > 0 && y < 8 && x >> 3 === n;
  const frames = [0, 1, 2, 3].map((n) =>
    paint(64, 48, (x, y) => inBox(x, y, n) ? [250, 10, 10] : [40 + x, 90 + 2 * y, 220])
  );
  const gif = new GifStream(frames);
  const parts = [...frames.map((frame) => gif.encode(frame)), GIF_TRAILER];
  Deno.writeFileSync(join(folder, "a.gif"), Buffer.concat(parts));
  const probe = "ffprobe -v error -show_entries packet=duration_time -of csv=p=0 a.gif";
  assert.equal(succeeded(await shell(probe, folder)).stdout, "0.040000\n".repeat(4));
  const decode = "ffmpeg -v error -i a.gif -f rawvideo -pix_fmt rgba -";
  const { bytes } = succeeded(await shell(decode, folder));
  assert.equal(bytes.length, 4 * 64 * 48 * 4);
  frames.forEach(({ data }, n) =>
    data.forEach((byte, i) => {
      const shown = bytes[n * data.length + i];
      assert.ok(Math.abs(shown - byte) <= 12, `frame ${n}, byte ${i}: ${shown} for ${byte}`);
      if (!inBox((i >> 2) % 64, i >> 8, n)) assert.equal(shown, bytes[i]);
    })
  );
}, lacksProgram("ffmpeg", "ffprobe", "bash"));
