// Draws a figure's text and shapes in one ink, with a halo that sets them off from what is behind.
import type { Typeface } from "../../core/features.ts";
import type { Image, Rgb } from "../../core/grid.ts";
import { blendPixel, drawText, textWidth } from "../../raster/sampling/lettering.ts";

export interface Inks {
  readonly ink: Rgb;
  readonly paper: Rgb;
}

export class Pen {
  readonly typeface: Typeface;
  readonly ink: Rgb;
  readonly paper: Rgb;
  /** The size of ordinary type, in pixels. Everything else is measured in it. */
  readonly em: number;
  /** The width of a line, in whole pixels. */
  readonly line: number;

  constructor(typeface: Typeface, { ink, paper }: Inks, em: number) {
    this.typeface = typeface;
    this.ink = ink;
    this.paper = paper;
    this.em = em;
    this.line = Math.max(1, Math.round(em / 16));
  }

  /** `scale` is the type's size in ems. */
  widthOf(text: string, scale: number = 1): number {
    return textWidth(this.typeface, text, this.em * scale);
  }

  /** Writes from column x, standing on row y. */
  write(image: Image, text: string, x: number, y: number, scale: number = 1): void {
    const { typeface, ink: colour, paper: halo } = this;
    drawText(image, text, x, y, { typeface, size: this.em * scale, colour, halo });
  }

  /** Fills whole rows, between columns that may be fractions. */
  fill(
    image: Image,
    left: number,
    right: number,
    top: number,
    bottom: number,
    colour: Rgb,
    opacity: number = 1,
  ): void {
    for (let x = Math.floor(left); x < right; x++) {
      const cover = Math.min(right, x + 1) - Math.max(left, x);
      for (let y = Math.round(top); y < Math.round(bottom); y++) {
        blendPixel(image, x, y, colour, cover * opacity);
      }
    }
  }

  /** Fills polygons, given as x and y from −1 to 1, in the square of side `size` that starts at (x, y). */
  shape(image: Image, polygons: readonly number[][], x: number, y: number, size: number): void {
    const contours = polygons.map((polygon) =>
      polygon.map((one, at) => (one + (at & 1 ? -1 : 1)) * 500)
    );
    const typeface = { "": { advance: 1000, contours } };
    drawText(image, "x", x, y + size, { typeface, size, colour: this.ink, halo: this.paper });
  }
}
