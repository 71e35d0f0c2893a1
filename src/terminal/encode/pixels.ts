import { Buffer } from "node:buffer";
import type { FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import type { ByteWriter } from "./bytes.ts";
import type { Allowance, CellRect, Encoder, Viewport } from "./encoder.ts";

/** A rectangle of pixels; `right` and `bottom` lie just outside it. */
export interface PixelArea {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

const SIDES: (keyof CellRect)[] = ["column", "row", "columns", "rows"];

/** An encoder of real pixels. It sends whole pictures, but never the same one twice running. */
export abstract class PixelEncoder implements Encoder {
  settled: boolean = false;
  /** The picture's size on the screen, in pixels. */
  protected readonly width: number;
  protected readonly height: number;
  protected readonly viewport: Viewport;
  #left: readonly CellRect[] = [];
  #last: Uint8Array = new Uint8Array(0);

  constructor(viewport: Viewport, width: number, height: number) {
    this.viewport = viewport;
    this.width = width;
    this.height = height;
  }

  frameSize(shrink: number): FrameSize {
    return { width: Math.ceil(this.width / shrink), height: Math.ceil(this.height / shrink) };
  }

  leave(areas: readonly CellRect[]): void {
    const same = JSON.stringify(areas, SIDES) === JSON.stringify(this.#left, SIDES);
    if (!same) this.#last = new Uint8Array(0);
    this.#left = areas;
  }

  encode(image: Image, _allowance: Allowance, out: ByteWriter): void {
    if (Buffer.compare(image.data, this.#last) === 0) return;
    if (this.#last.length !== image.data.length) this.#last = new Uint8Array(image.data.length);
    this.#last.set(image.data);
    this.write(image, out);
    this.settled = true;
  }

  /** Where text covers the picture, in units of `across` × `down` screen pixels. */
  protected coveredAreas(across: number, down: number): PixelArea[] {
    const { covered, cellWidth, cellHeight } = this.viewport;
    return (covered ? [covered, ...this.#left] : this.#left).map((area: CellRect): PixelArea => ({
      left: Math.ceil(area.column * cellWidth / across),
      top: Math.ceil(area.row * cellHeight / down),
      right: Math.floor((area.column + area.columns) * cellWidth / across),
      bottom: Math.floor((area.row + area.rows) * cellHeight / down),
    }));
  }

  protected abstract write(image: Image, out: ByteWriter): void;
}
