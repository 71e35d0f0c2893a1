import { Buffer } from "node:buffer";
import type { Image } from "../core/grid.ts";
import { orthographic } from "../math/matrix.ts";
import { kindOf } from "../options/option.ts";
import { PROGRAM } from "../options/program.ts";
import { oneOf, whole } from "../options/values.ts";
import { isGranted, readEnv } from "../platform/permissions.ts";
import { consoleSize, isTerminal, writeStdout } from "../platform/process/console.ts";
import { drawTriangles } from "../raster/gl/draw.ts";
import { checkImage, Framebuffer } from "../raster/gl/framebuffer.ts";
import { Texture, textureShader } from "../raster/gl/texture.ts";
import { Capabilities } from "../terminal/device/probe.ts";
import { MOST_COLUMNS, MOST_ROWS } from "../terminal/encode/encoder.ts";
import { AnsiStream } from "../terminal/stream.ts";
import { checkOptions, type Checks } from "./checks.ts";

/** How a {@linkcode TerminalScreen} writes. */
export interface TerminalOptions {
  /** The picture's width in cells. Default: the terminal's, or 80 if there is none. */
  readonly columns?: number;
  /** Its height in cells. Default: the terminal's less one row for the cursor, or 23. */
  readonly rows?: number;
  /** Default: what the environment says, or "truecolor" without permission to read it. */
  readonly colors?: "truecolor" | "256";
  /** The error in a colour channel, out of 255, that is accepted to save bytes. Default 0. */
  readonly tolerance?: number;
  /** Takes the bytes, and says how many it took. Default: standard output. */
  readonly output?: { write(bytes: Uint8Array): number | Promise<number> };
}

const CHECKS: Checks = {
  columns: whole(1, MOST_COLUMNS),
  rows: whole(1, MOST_ROWS),
  colors: oneOf(["truecolor", "256"]),
  tolerance: kindOf(PROGRAM.tolerance),
  output: null,
};

/**
 * Shows images in a terminal as half blocks, two pixels to a cell, sending only what changed. It
 * scrolls the text out of the way and sets no mode, so there is nothing to close or restore: the
 * last image stays, with the cursor under it.
 *
 * ```ts
 * import { Framebuffer, TerminalScreen } from "@ridgewalk/ridgewalk";
 *
 * // Leave the options out to fill the real terminal.
 * const screen = new TerminalScreen({ output: { write: (bytes) => bytes.length } });
 * const target = new Framebuffer(screen.width, screen.height);
 * target.clear({ color: [30, 90, 160] });
 * await screen.present(target);
 * ```
 */
export class TerminalScreen {
  readonly #options: TerminalOptions;
  #stream: AnsiStream | null = null;
  #written: Promise<void> = Promise.resolve();

  /** Writes nothing until the first image. */
  constructor(options: TerminalOptions = {}) {
    checkOptions(options, CHECKS);
    this.#options = options;
  }

  /** Pixels across. It follows the terminal's size. */
  get width(): number {
    return this.#options.columns ?? Math.min(terminalSize().columns, MOST_COLUMNS);
  }

  /** Pixels down. It follows the terminal's size. */
  get height(): number {
    return 2 * (this.#options.rows ?? Math.min(Math.max(terminalSize().rows - 1, 1), MOST_ROWS));
  }

  /**
   * Shows an image, ignoring its alpha. One of another size is scaled to fit, so drawing at twice
   * `width` and `height` smooths edges. The image may be drawn into again at once; the promise
   * resolves when the terminal has taken it.
   */
  present(image: Image): Promise<void> {
    checkImage(image);
    const { width, height } = this, rows = height / 2;
    const { colors, tolerance = 0, output = { write: writeStdout } } = this.#options;
    let before = "";
    if (this.#stream?.frameSize.width !== width || this.#stream.frameSize.height !== height) {
      before = this.#stream ? "\x1b[2J" : "\n".repeat(terminalSize().rows);
      const depth = colors ?? guessColors();
      this.#stream = new AnsiStream({
        columns: width,
        rows,
        colors: depth,
        display: "half",
        tolerance,
      });
    }
    const frame = this.#stream.encode(fitted(image, width, height));
    const bytes = Buffer.concat([Buffer.from(before), frame, Buffer.from(`\x1b[${rows + 1}H`)]);
    return this.#written = this.#written.then(async (): Promise<void> => {
      for (let sent = 0; sent < bytes.length;) sent += await output.write(bytes.subarray(sent));
    });
  }
}

function terminalSize(): { columns: number; rows: number } {
  return isTerminal("stdout") ? consoleSize() : { columns: 80, rows: 24 };
}

function guessColors(): "truecolor" | "256" {
  return isGranted({ name: "env" }) ? new Capabilities(readEnv).colors : "truecolor";
}

/** The image as large as fits, in the middle of black. Enlarged pixels stay sharp. */
function fitted(image: Image, width: number, height: number): Image {
  if (image.width === width && image.height === height) return image;
  const scale = Math.min(width / image.width, height / image.height);
  const across = Math.max(Math.round(image.width * scale), 1);
  const down = Math.max(Math.round(image.height * scale), 1);
  const left = width - across >> 1, top = height - down >> 1;
  const corners = [0, 0, 1, 0, 1, 1, 0, 1], target = new Framebuffer(width, height);
  const texture = new Texture(image, {
    filter: scale < 1 ? "trilinear" : "nearest",
    wrap: "clamp",
  });
  drawTriangles(
    target,
    { positions: corners, positionSize: 2, attributes: corners, indices: [0, 1, 2, 0, 2, 3] },
    {
      transform: orthographic(
        -left / across,
        (width - left) / across,
        (height - top) / down,
        -top / down,
      ),
      shader: textureShader(texture),
    },
  );
  return target;
}
