import { deflateSync } from "node:zlib";
import type { Image } from "../../core/grid.ts";
import type { ByteWriter } from "./bytes.ts";
import type { Viewport } from "./encoder.ts";
import { type PixelArea, PixelEncoder } from "./pixels.ts";

/** Every frame replaces this one image, so the terminal's memory stays flat. */
const IMAGE_ID = 7301;
const CHUNK = 4096;

export const DELETE_KITTY_IMAGE = `\x1b_Ga=d,d=I,i=${IMAGE_ID},q=2\x1b\\`;

/** Draws with the kitty graphics protocol. The terminal scales the picture to the viewport. */
export class KittyEncoder extends PixelEncoder {
  #rgb: Uint8Array = new Uint8Array(0);

  constructor(viewport: Viewport) {
    super(viewport, viewport.columns * viewport.cellWidth, viewport.rows * viewport.cellHeight);
  }

  protected override write(image: Image, out: ByteWriter): void {
    const { columns, rows } = this.viewport;
    const holes = this.coveredAreas(this.width / image.width, this.height / image.height);
    const covered = holes.length > 0;
    const pixels = covered ? this.#withHoles(image, holes) : this.#withoutAlpha(image);
    const payload = deflateSync(pixels, { level: 1 }).toString("base64");
    out.text("\x1b[H");
    let keys = `a=T,f=${covered ? 32 : 24},o=z,i=${IMAGE_ID},p=1,C=1,` +
      `s=${image.width},v=${image.height},c=${columns},r=${rows},`;
    for (let at = 0; at < payload.length; at += CHUNK, keys = "") {
      const more = at + CHUNK < payload.length ? 1 : 0;
      out.text(`\x1b_G${keys}q=2,m=${more};${payload.slice(at, at + CHUNK)}\x1b\\`);
    }
  }

  #withoutAlpha({ width, height, data }: Image): Uint8Array {
    if (this.#rgb.length !== width * height * 3) this.#rgb = new Uint8Array(width * height * 3);
    const rgb = this.#rgb;
    for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
      rgb[to] = data[from];
      rgb[to + 1] = data[from + 1];
      rgb[to + 2] = data[from + 2];
    }
    return rgb;
  }

  /** Text shows through a hole, because kitty 0.26 spoils the colours of text over a picture. */
  #withHoles({ width, data }: Image, holes: readonly PixelArea[]): Uint8Array {
    const rgba = data.slice();
    for (const { left, top, right, bottom } of holes) {
      for (let y = top; y < bottom; y++) {
        rgba.fill(0, (y * width + left) * 4, (y * width + right) * 4);
      }
    }
    return rgba;
  }
}
