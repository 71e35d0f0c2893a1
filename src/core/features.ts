// Points, lines and areas that lie on a map, and the letters that name them. All plain data.
import type { Rgb } from "./grid.ts";

/** What a file says of a feature's look. */
export interface Style {
  /** Of a line, an area's outline or a point's dot. */
  readonly colour?: Rgb;
  readonly opacity?: number;
  /** 1 is the usual width. */
  readonly width?: number;
  readonly fill?: Rgb;
  readonly fillOpacity?: number;
}

export interface Feature {
  readonly shape: "point" | "line" | "area";
  /** Printable and on one line; empty if it has none. */
  readonly name: string;
  /** Runs of x, y, x, y…: one point, the segments of a line, or the closed rings of an area. */
  readonly parts: readonly (readonly number[])[];
  readonly style: Style;
  /**
   * Labels go first to the higher rank, and within it to the greater weight. A city's is 2 and a
   * town's 1; a village, and a route that is only planned, have −1.
   */
  readonly rank: number;
  /** Its prominence, population or height; null leaves it to the height of the ground. */
  readonly weight: number | null;
}

/** A letter in thousandths of the type size, with y downwards from the baseline. */
export interface Glyph {
  readonly advance: number;
  /** Closed runs of x, y, x, y… */
  readonly contours: readonly (readonly number[])[];
}

/** The glyph of each character at hand. That of "" stands in for the others. */
export type Typeface = Readonly<Record<string, Glyph>>;

/** A file's features, with x and y as the map's columns and rows. */
export interface Overlay {
  /** The file's name, printable. */
  readonly name: string;
  readonly features: readonly Feature[];
  /** The letters of its labels. */
  readonly typeface: Typeface;
}

/** The least x and y, then the greatest. */
export type Box = readonly [number, number, number, number];

export function boxOf(parts: Feature["parts"]): Box {
  let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
  for (const part of parts) {
    for (let at = 0; at < part.length; at += 2) {
      left = Math.min(left, part[at]);
      right = Math.max(right, part[at]);
      top = Math.min(top, part[at + 1]);
      bottom = Math.max(bottom, part[at + 1]);
    }
  }
  return [left, top, right, bottom];
}
