// The built-in pictures, as a page gets them.

import type { GreyImage, Image } from "../core/grid.ts";
import { unfilter } from "../formats/image/png_filter.ts";
import type { SceneImages } from "../terrain/source.ts";

/**
 * Reads one of our own PNGs: 8-bit grey or RGBA, with its pixels in the chunk after the header. A
 * canvas won't do, since it rounds translucent colours, and some browsers add noise to what is read.
 */
async function fetchImage(url: URL): Promise<Image | GreyImage> {
  const response = await fetch(url), file = await response.arrayBuffer();
  if (new TextDecoder().decode(file.slice(37, 41)) !== "IDAT") {
    throw new Error(`${url} didn't come as it is in the package (status ${response.status}).`);
  }
  const view = new DataView(file), width = view.getUint32(16), height = view.getUint32(20);
  const step = view.getUint8(25) === 0 ? 1 : 4, length = width * step;
  const packed = new Blob([file.slice(41, 41 + view.getUint32(33))]).stream();
  const inflated = new Response(packed.pipeThrough(new DecompressionStream("deflate")));
  const rows = new Uint8Array(await inflated.arrayBuffer());
  const data = new Uint8Array(length * height);
  for (let y = 0, above = new Uint8Array(length); y < height; y++) {
    const start = y * (length + 1) + 1, row = rows.subarray(start, start + length);
    unfilter(rows[start - 1], row, above, step);
    data.set(row, y * length);
    above = row;
  }
  return { width, height, data };
}

/** A bundler copies a file only where it is named in just this way. */
export async function fetchSceneImages(): Promise<SceneImages> {
  const [ground, rock, waves, clouds, flake] = await Promise.all([
    new URL("../../assets/ground.png", import.meta.url),
    new URL("../../assets/cliff.png", import.meta.url),
    new URL("../../assets/waves.png", import.meta.url),
    new URL("../../assets/clouds.png", import.meta.url),
    new URL("../../assets/flake.png", import.meta.url),
  ].map(fetchImage));
  return { ground, rock, waves, clouds, flake };
}
