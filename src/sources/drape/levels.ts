// A drape's picture, premultiplied and at every size.
import type { Image } from "../../core/grid.ts";
import { sharedBytes } from "../../core/memory.ts";

/** A copy with each colour times its alpha, so that clear pixels tint no others. */
export function premultiplied({ width, height, data: from }: Image, shared: boolean): Image {
  const data = shared ? sharedBytes(from.length) : new Uint8Array(from.length);
  data.set(from);
  for (let at = 0; at < data.length; at += 4) {
    const share = data[at + 3] / 255;
    if (share < 1) { for (let n = at; n < at + 3; n++) data[n] = data[n] * share + 0.5; }
  }
  return { width, height, data };
}

/** Half the pixels each way. An odd last row or column is counted twice. */
export function halved(image: Image, shared: boolean): Image {
  const width = image.width + 1 >> 1, height = image.height + 1 >> 1, from = image.data;
  const size = width * height * 4, pitch = image.width * 4;
  const data = shared ? sharedBytes(size) : new Uint8Array(size);
  for (let y = 0, to = 0; y < image.height; y += 2) {
    const below = y + 1 < image.height ? pitch : 0;
    for (let x = 0; x < image.width; x += 2) {
      const right = x + 1 < image.width ? 4 : 0;
      for (let at = y * pitch + x * 4, end = at + 4; at < end; at++) {
        data[to++] =
          from[at] + from[at + right] + from[at + below] + from[at + below + right] + 2 >> 2;
      }
    }
  }
  return { width, height, data };
}

/** The levels of a `PlacedPicture`, in shared memory. */
export function levelsOf(image: Image): Image[] {
  const levels = [premultiplied(image, true)];
  for (let [last] = levels; last.width > 1 || last.height > 1;) {
    levels.push(last = halved(last, true));
  }
  return levels;
}
