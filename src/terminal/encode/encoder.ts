import type { Image } from "../../core/grid.ts";
import type { FrameSize } from "../../frame/frame.ts";
import type { ByteWriter } from "./bytes.ts";

export type Colors = "truecolor" | "256";

/** The largest picture, in cells. */
export const MOST_COLUMNS = 2048;
export const MOST_ROWS = 1024;

/** A terminal that holds its repaint between these two shows no half-drawn frame. */
export const FRAME_START = "\x1b[?2026h";
export const FRAME_END = "\x1b[?2026l";

/** A rectangle of cells, counted from 0. */
export interface CellRect {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}

/** The part of a terminal that the picture fills, from its top left corner. */
export interface Viewport {
  readonly columns: number;
  readonly rows: number;
  /** A cell's size in pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** Cells that hold text. */
  readonly covered?: CellRect;
}

/** The cell assumed where a terminal doesn't tell. */
export const USUAL_CELL = { cellWidth: 8, cellHeight: 16 } as const;

/** How freely one frame may spend. */
export interface Allowance {
  /** The most that a colour channel may be off by. */
  readonly tolerance: number;
  /** Cells at rest are made exact only until the frame is about this long. */
  readonly spareBytes: number;
}

/** Turns pictures into the bytes that make a terminal show them. */
export interface Encoder {
  /** The picture to draw. Pixel modes divide each side by `shrink`, a whole number. */
  frameSize(shrink: number): FrameSize;
  /** Leaves these cells to text from now on, besides the viewport's, and takes back any others. */
  leave(areas: readonly CellRect[]): void;
  /** Writes what changes the screen from the last picture to this one: nothing, if it is alike. */
  encode(image: Image, allowance: Allowance, out: ByteWriter): void;
  /** Whether encoding the last picture again would never write anything. */
  readonly settled: boolean;
}
