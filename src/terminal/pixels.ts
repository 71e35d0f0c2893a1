import { Buffer } from "node:buffer";
import type { FrameSize } from "../frame/frame.ts";
import type { Image } from "../math/grid.ts";
import type { ByteWriter } from "./bytes.ts";
import type { Allowance, Encoder } from "./encoder.ts";

/** An encoder of real pixels. It sends whole pictures, but never the same one twice running. */
export abstract class PixelEncoder implements Encoder {
  settled: boolean = false;
  /** The picture's size on the screen, in pixels. */
  protected readonly width: number;
  protected readonly height: number;
  #last: Uint8Array = new Uint8Array(0);

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
  }

  frameSize(shrink: number): FrameSize {
    return { width: Math.ceil(this.width / shrink), height: Math.ceil(this.height / shrink) };
  }

  encode(image: Image, _allowance: Allowance, out: ByteWriter): void {
    if (Buffer.compare(image.data, this.#last) === 0) return;
    if (this.#last.length !== image.data.length) this.#last = new Uint8Array(image.data.length);
    this.#last.set(image.data);
    this.write(image, out);
    this.settled = true;
  }

  protected abstract write(image: Image, out: ByteWriter): void;
}
