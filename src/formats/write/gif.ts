// Looping GIFs at 25 frames a second. One palette serves the whole film and the dither is fixed to
// the screen, so what stands still never flickers, and is left out of later frames.

import gifenc from "npm:gifenc@1.0.3";
import type { Image } from "../../core/grid.ts";
import { BAYER } from "../../math/dither.ts";
import { clamp } from "../../math/scalar.ts";

export const GIF_TRAILER: Uint8Array = Uint8Array.of(0x3b);

const FRAME_MS = 40;
/** The palette's last place: "as in the frame before". */
const UNCHANGED = 255;
/** The disposal method that leaves a frame in place under the next. */
const KEEP = 1;
/** The span of the dither, in levels: about the gap between neighbours in a landscape's palette. */
const DITHER_SPAN = 6;

/** Bayer's 4 × 4 pattern, as offsets around zero. */
const DITHER = Int8Array.from(BAYER, (rank) => Math.floor((rank / 16 - 0.5) * DITHER_SPAN + 0.5));

function choosePalette(images: readonly Image[]): number[][] {
  const pixels = new Uint8Array(
    images.reduce((sum: number, { data }: Image): number => sum + data.length, 0),
  );
  let at = 0;
  for (const { data } of images) {
    pixels.set(data, at);
    at += data.length;
  }
  return gifenc.quantize(pixels, UNCHANGED);
}

export class GifStream {
  readonly #writer: ReturnType<typeof gifenc.GIFEncoder> = gifenc.GIFEncoder({ auto: false });
  readonly #palette: number[][];
  /** The palette's nearest entry to each colour of seven bits a channel, found when first needed. */
  readonly #nearest: Uint8Array = new Uint8Array(1 << 21).fill(UNCHANGED);
  #shown: Uint8Array | null = null;

  /** `previews` are pictures from all through the film, of any size. They decide the palette. */
  constructor(previews: readonly Image[]) {
    this.#palette = choosePalette(previews);
  }

  #indexOf(red: number, green: number, blue: number): number {
    const key = red >> 1 << 14 | green >> 1 << 7 | blue >> 1;
    if (this.#nearest[key] === UNCHANGED) {
      this.#nearest[key] = gifenc.nearestColorIndex(this.#palette, [red | 1, green | 1, blue | 1]);
    }
    return this.#nearest[key];
  }

  #dither({ width, height, data }: Image): Uint8Array {
    const indices = new Uint8Array(width * height);
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        const offset = DITHER[(y & 3) << 2 | x & 3];
        indices[i] = this.#indexOf(
          clamp(data[4 * i] + offset, 0, 255),
          clamp(data[4 * i + 1] + offset, 0, 255),
          clamp(data[4 * i + 2] + offset, 0, 255),
        );
      }
    }
    return indices;
  }

  /** The first frame's bytes start with the header. `GIF_TRAILER` follows the last frame's. */
  encode(image: Image): Uint8Array {
    const before = this.#shown, writer = this.#writer;
    const indices = this.#shown = this.#dither(image);
    const frame = { delay: FRAME_MS, dispose: KEEP };
    writer.reset();
    if (before === null) {
      const palette = Array.from(
        { length: UNCHANGED + 1 },
        (_: unknown, i: number): number[] => this.#palette[i] ?? [0, 0, 0],
      );
      writer.writeHeader();
      writer.writeFrame(indices, image.width, image.height, { ...frame, first: true, palette });
    } else {
      for (let i = 0; i < before.length; i++) {
        before[i] = before[i] === indices[i] ? UNCHANGED : indices[i];
      }
      const options = { ...frame, transparent: true, transparentIndex: UNCHANGED };
      writer.writeFrame(before, image.width, image.height, options);
    }
    return writer.bytes();
  }
}
