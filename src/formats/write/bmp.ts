import type { Image } from "../../core/grid.ts";

const HEADERS = 54;

/** A 24-bit Windows bitmap, bottom row first. Alpha is dropped. */
export function encodeBmp({ width, height, data }: Image): Uint8Array {
  const rowBytes = Math.ceil(width * 3 / 4) * 4;
  const file = new Uint8Array(HEADERS + rowBytes * height);
  const view = new DataView(file.buffer);
  file.set(new TextEncoder().encode("BM"));
  view.setUint32(2, file.length, true);
  view.setUint32(10, HEADERS, true);
  view.setUint32(14, 40, true); // the second header's size
  view.setInt32(18, width, true);
  view.setInt32(22, height, true);
  view.setUint16(26, 1, true); // planes
  view.setUint16(28, 24, true); // bits a pixel
  view.setUint32(34, rowBytes * height, true);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0, to = HEADERS + (height - 1 - y) * rowBytes; x < width; x++, from += 4) {
      file[to++] = data[from + 2];
      file[to++] = data[from + 1];
      file[to++] = data[from];
    }
  }
  return file;
}
