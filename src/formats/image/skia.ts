import { Buffer } from "node:buffer";
import type { CanvasKit } from "npm:canvaskit-wasm@0.42.0";
import { InputError } from "../../core/errors.ts";
import { checkSize, checkWholeBytes, WHOLE_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { cutShort, damaged, latin, type Source, viewOf } from "../bytes/source.ts";

/**
 * A JPEG or WebP that is known to be whole, without the metadata by which Skia would turn it or
 * change its colours. Skia itself shows what it has of a truncated file, and says nothing.
 */
export interface Encoded {
  readonly format: "jpeg" | "webp";
  readonly width: number;
  readonly height: number;
  readonly lossy: boolean;
  readonly bytes: Uint8Array;
}

const [START_OF_SCAN, END_OF_IMAGE, EXIF, ICC] = [0xda, 0xd9, 0xe1, 0xe2];
const COMMENT = 0xfe;
/** Baseline, extended and progressive: the kinds of frame that Skia decodes. */
const FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
const [WEBP_ANIMATED, WEBP_EXIF, WEBP_ICC] = [0x02, 0x08, 0x20];

let kit: Promise<CanvasKit> | undefined;

export function inspectJpeg(bytes: Uint8Array): Encoded {
  const view = viewOf(bytes);
  let width = 0, height = 0, scanned = false;
  for (let at = 2;;) {
    at = bytes.indexOf(0xff, at) + 1;
    const marker = bytes[at];
    if (at > 0 && marker === END_OF_IMAGE) break;
    if (at === 0 || at + 2 >= bytes.length) throw cutShort("the JPEG's end marker is missing");
    // Stuffed bytes, padding and restarts have no length.
    if (marker === 0 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8)) continue;
    const length = view.getUint16(at + 1);
    if (OTHER_FRAMES.includes(marker) || (FRAMES.includes(marker) && bytes[at + 3] > 8)) {
      throw new InputError(
        "12-bit, lossless and arithmetic JPEG are not supported. Convert the file with:\n" +
          "gdal_translate -co COMPRESS=DEFLATE FILE converted.tif",
      );
    }
    if (FRAMES.includes(marker) && at + 8 < bytes.length) {
      [height, width] = [view.getUint16(at + 4), view.getUint16(at + 6)];
      checkSize(width, height, WHOLE_SIDE);
    }
    if (marker === EXIF || marker === ICC) bytes[at] = COMMENT;
    scanned ||= marker === START_OF_SCAN;
    at += 1 + length;
  }
  if (!scanned || width === 0) throw damaged("the JPEG has no picture");
  // Each 8 × 8 block takes at least a bit.
  if (bytes.length * 8 < width * height / 64) {
    throw cutShort(`${bytes.length} bytes can't hold the ${width} × ${height} pixels it claims`);
  }
  return { format: "jpeg", width, height, lossy: true, bytes };
}

export function inspectWebp(bytes: Uint8Array): Encoded {
  const view = viewOf(bytes);
  const end = bytes.length < 12 ? Infinity : view.getUint32(4, true) + 8;
  if (end > bytes.length) throw cutShort("the WebP is shorter than its header says");
  for (let at = 12; at + 13 <= end;) {
    const type = latin(bytes.subarray(at, at + 4)), data = at + 8;
    const length = view.getUint32(at + 4, true);
    if (data + length > end) throw cutShort("the WebP ends inside a chunk");
    if (type === "VP8X" && length >= 10) {
      const side = (from: number): number =>
        Buffer.from(bytes.subarray(from, from + 3)).readUIntLE(0, 3) + 1;
      checkSize(side(data + 4), side(data + 7), WHOLE_SIDE);
      if (bytes[data] & WEBP_ANIMATED) {
        throw new InputError("animated WebP is not supported. Save one frame as a PNG.");
      }
      bytes[data] &= ~(WEBP_EXIF | WEBP_ICC);
    } else if (type === "VP8L") {
      const sides = view.getUint32(data + 1, true);
      const width = (sides & 0x3fff) + 1, height = (sides >> 14 & 0x3fff) + 1;
      return { format: "webp", width, height, lossy: false, bytes };
    } else if (type === "VP8 " && length >= 10) {
      const [width, height] = [6, 8].map((field) => view.getUint16(data + field, true) & 0x3fff);
      checkSize(width, height, WHOLE_SIDE);
      return { format: "webp", width, height, lossy: true, bytes };
    }
    at = data + length + length % 2;
  }
  throw damaged("the WebP has no picture");
}

async function loadKit(): Promise<CanvasKit> {
  const { default: start } = await import("npm:canvaskit-wasm@0.42.0");
  return (start as unknown as () => Promise<CanvasKit>)();
}

/** The picture's pixels, four bytes each. */
export async function decodePixels({ format, width, height, bytes }: Encoded): Promise<Uint8Array> {
  const skia = await (kit ??= loadKit());
  const image = skia.MakeImageFromEncoded(bytes);
  try {
    const pixels = image?.width() === width && image.height() === height &&
      image.readPixels(0, 0, {
        width,
        height,
        colorType: skia.ColorType.RGBA_8888,
        alphaType: skia.AlphaType.Unpremul,
        colorSpace: skia.ColorSpace.SRGB,
      });
    if (pixels instanceof Uint8Array) return pixels;
    throw damaged(`its ${format === "jpeg" ? "JPEG" : "WebP"} data can't be decoded`);
  } finally {
    image?.delete();
  }
}

export function openWithSkia(
  source: Source,
  inspect: (bytes: Uint8Array) => Encoded,
): StoredRaster {
  checkWholeBytes(source.size);
  const encoded = inspect(source.read(0, source.size));
  const { format, width, height, lossy } = encoded;
  let pixels: Promise<Uint8Array> | undefined;
  async function* blocks(): AsyncGenerator<Block> {
    yield { left: 0, top: 0, width, height, samples: await (pixels ??= decodePixels(encoded)) };
  }
  return { format, width, height, bands: 4, white: 255, lossy, blocks };
}
