// What lies on a map or lights it, besides its heights. All of it is plain data, in the map's cells.
import type { CellArea, Image, Rgb } from "./grid.ts";

/** Where evenly spaced points of an area fall in a picture. Between them, it is a straight line. */
export interface Lattice extends CellArea {
  /** There are `steps + 1` points each way. */
  readonly steps: number;
  /** x and y of each, in pixels from the picture's outer corner; NaN where there is no such place. */
  readonly points: Float32Array;
}

export interface PlacedPicture {
  /** Colours times their alpha. Each level after the first has half the pixels each way. */
  readonly levels: readonly Image[];
  readonly lattice: Lattice;
  /** The pixels after which a picture in longitudes has gone round the world. */
  readonly period?: number;
  /** Whether its pixels are classes, which must not be blended into colours that mean nothing. */
  readonly crisp?: boolean;
}

/** What the colours of one layer mean. */
export interface Legend {
  readonly title: string;
  /** A ramp runs smoothly through its entries' colours. Each class has one colour. */
  readonly kind: "ramp" | "classes";
  /** From the lowest. In a ramp, `value` spaces them; two with one value make a sharp edge. */
  readonly entries: readonly LegendEntry[];
}

export interface LegendEntry {
  readonly value: number;
  readonly label: string;
  /** sRGB bytes. */
  readonly colour: Rgb;
}

export interface Drape {
  /** Null for a tile set, whose pictures come chunk by chunk. */
  readonly picture: PlacedPicture | null;
  /** The part of the map that it may cover. */
  readonly area: CellArea;
  /** How many of its pixels lie along one cell, across and down. */
  readonly density: readonly [number, number];
  /** Whether it hides all of the ground. */
  readonly solid: boolean;
  /** Set where its colours were chosen for the values of one band. */
  readonly legend?: Legend;
}

/** The real sun through one day at one place. */
export interface SunDay {
  /** Azimuth from true north, then elevation, for each minute of the clock from 00:00 to 24:00. */
  readonly positions: Float32Array;
  /** The heading on the map's grid that points to true north. */
  readonly north: number;
}

/** A number in few digits, as a legend or a note gives it. */
export function labelOf(value: number): string {
  return String(Math.abs(value) < 1000 ? Number(value.toPrecision(4)) : Math.round(value));
}
