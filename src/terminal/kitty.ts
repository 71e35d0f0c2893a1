import { deflateSync } from "node:zlib";
import type { Image } from "../math/grid.ts";
import type { ByteWriter } from "./bytes.ts";
import type { Viewport } from "./encoder.ts";
import { PixelEncoder } from "./pixels.ts";

/** Every frame replaces this one image, so the terminal's memory stays flat. */
const IMAGE_ID = 7301;
/** Below text, and below cells that have a background colour, such as the help's. */
const LAYER = -1073741825;
const CHUNK = 4096;

export const DELETE_KITTY_IMAGE = `\x1b_Ga=d,d=I,i=${IMAGE_ID},q=2\x1b\\`;

/** Draws with the kitty graphics protocol. The terminal scales the picture to the viewport. */
export class KittyEncoder extends PixelEncoder {
  readonly #viewport: Viewport;
  #rgb: Uint8Array = new Uint8Array(0);

  constructor(viewport: Viewport) {
    super(viewport.columns * viewport.cellWidth, viewport.rows * viewport.cellHeight);
    this.#viewport = viewport;
  }

  protected override write({ width, height, data }: Image, out: ByteWriter): void {
    if (this.#rgb.length !== width * height * 3) this.#rgb = new Uint8Array(width * height * 3);
    const rgb = this.#rgb;
    for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
      rgb[to] = data[from];
      rgb[to + 1] = data[from + 1];
      rgb[to + 2] = data[from + 2];
    }
    const payload = deflateSync(rgb, { level: 1 }).toString("base64");
    const { columns, rows } = this.#viewport;
    out.text("\x1b[H");
    let keys = `a=T,f=24,o=z,i=${IMAGE_ID},p=1,C=1,z=${LAYER},` +
      `s=${width},v=${height},c=${columns},r=${rows},`;
    for (let at = 0; at < payload.length; at += CHUNK, keys = "") {
      const more = at + CHUNK < payload.length ? 1 : 0;
      out.text(`\x1b_G${keys}q=2,m=${more};${payload.slice(at, at + CHUNK)}\x1b\\`);
    }
  }
}
