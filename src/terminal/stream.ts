import { UsageError } from "../core/errors.ts";
import type { Image } from "../core/grid.ts";
import type { Frame, FrameSize } from "../frame/frame.ts";
import { DEFAULT_TOLERANCE, type DisplayMode } from "../options/program.ts";
import { ByteWriter } from "./encode/bytes.ts";
import { createEncoder } from "./encode/displays.ts";
import {
  type Allowance,
  type Colors,
  type Encoder,
  FRAME_END,
  FRAME_START,
  MOST_COLUMNS,
  MOST_ROWS,
  USUAL_CELL,
} from "./encode/encoder.ts";
import { TextLabels } from "./labels.ts";

export interface StreamOptions {
  readonly columns: number;
  readonly rows: number;
  /** With no terminal to ask, "auto" is truecolor. */
  readonly colors: Colors | "auto";
  readonly display: DisplayMode;
  readonly tolerance?: number;
}

/** The bytes that a terminal would be sent for a run of frames, without the status line. */
export class AnsiStream {
  /** The size of the pictures that `encode` takes. */
  readonly frameSize: FrameSize;
  readonly #encoder: Encoder;
  readonly #labels: TextLabels;
  readonly #allowance: Allowance;
  readonly #out: ByteWriter = new ByteWriter();

  constructor({ columns, rows, colors, display, tolerance = DEFAULT_TOLERANCE }: StreamOptions) {
    if (columns > MOST_COLUMNS || rows > MOST_ROWS) {
      throw new UsageError(
        `${columns}x${rows} cells is more than a terminal holds (${MOST_COLUMNS}x${MOST_ROWS}). ` +
          "For ansi, --size is columns x rows, as in 200x50.",
      );
    }
    const viewport = { columns, rows, ...USUAL_CELL };
    const depth = colors === "256" ? "256" : "truecolor";
    this.#encoder = createEncoder(display, viewport, depth);
    this.#labels = new TextLabels(viewport, depth, display);
    this.#allowance = { tolerance, spareBytes: Infinity };
    this.frameSize = this.#encoder.frameSize(1);
  }

  /** The next frame. The first is whole; each later one holds what changed. */
  encode(image: Image & Pick<Frame, "sightings">): Uint8Array {
    const { width, height } = this.frameSize;
    if (image.width !== width || image.height !== height) {
      throw new RangeError(
        `Expected ${width}×${height} pixels, not ${image.width}×${image.height}`,
      );
    }
    this.#out.text(FRAME_START);
    this.#labels.encode(image, image.sightings ?? [], this.#encoder, this.#allowance, this.#out);
    this.#out.text(FRAME_END);
    return this.#out.take();
  }
}
