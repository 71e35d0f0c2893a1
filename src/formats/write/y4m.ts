// YUV4MPEG2, the raw video that encoders read from a pipe. The format can't name its colour matrix,
// so this uses the one that ffmpeg assumes: BT.601, in the limited range, with 4:2:0 chroma.

import { FRAME_RATE } from "../../core/frame_rate.ts";
import type { Image } from "../../core/grid.ts";

const RED = 0.299, BLUE = 0.114, GREEN = 1 - RED - BLUE;
const LUMA_SCALE = 219 / 255;
const BLUE_SCALE = 112 / 255 / (1 - BLUE), RED_SCALE = 112 / 255 / (1 - RED);

function writeLuma({ data }: Image, plane: Uint8Array): void {
  for (let i = 0, at = 0; at < data.length; i++, at += 4) {
    plane[i] = 16.5 + LUMA_SCALE * (RED * data[at] + GREEN * data[at + 1] + BLUE * data[at + 2]);
  }
}

/** One sample for each 2 × 2 pixels. An odd last row or column counts twice. */
function writeChroma({ width, height, data }: Image, blues: Uint8Array, reds: Uint8Array): void {
  for (let y = 0, i = 0; y < height; y += 2) {
    const down = y + 1 < height ? width * 4 : 0;
    for (let x = 0; x < width; x += 2, i++) {
      const a = (y * width + x) * 4, b = x + 1 < width ? a + 4 : a, c = a + down, d = b + down;
      const red = (data[a] + data[b] + data[c] + data[d]) / 4;
      const green = (data[a + 1] + data[b + 1] + data[c + 1] + data[d + 1]) / 4;
      const blue = (data[a + 2] + data[b + 2] + data[c + 2] + data[d + 2]) / 4;
      const luma = RED * red + GREEN * green + BLUE * blue;
      blues[i] = 128.5 + BLUE_SCALE * (blue - luma);
      reds[i] = 128.5 + RED_SCALE * (red - luma);
    }
  }
}

/** A picture with an odd last row or column repeated, since H.264 has no odd sides in 4:2:0. */
export function withEvenSides(image: Image): Image {
  const width = image.width + 1 & -2, height = image.height + 1 & -2;
  if (width === image.width && height === image.height) return image;
  const data = new Uint8Array(width * height * 4), pitch = image.width * 4;
  for (let y = 0; y < height; y++) {
    const start = Math.min(y, image.height - 1) * pitch, end = start + pitch;
    data.set(image.data.subarray(start, end), y * width * 4);
    data.set(image.data.subarray(end - 4, end), (y + 1) * width * 4 - 4);
  }
  return { width, height, data };
}

/** A film. The first frame's bytes start with the stream's header. */
export class Y4mStream {
  #started: boolean = false;

  encode(image: Image): Uint8Array {
    const { width, height } = image;
    const header =
      `YUV4MPEG2 W${width} H${height} F${FRAME_RATE}:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n`;
    const text = new TextEncoder().encode(`${this.#started ? "" : header}FRAME\n`);
    this.#started = true;
    const chroma = Math.ceil(width / 2) * Math.ceil(height / 2);
    const bluesAt = text.length + width * height;
    const bytes = new Uint8Array(bluesAt + 2 * chroma);
    bytes.set(text);
    writeLuma(image, bytes.subarray(text.length));
    writeChroma(image, bytes.subarray(bluesAt), bytes.subarray(bluesAt + chroma));
    return bytes;
  }
}
