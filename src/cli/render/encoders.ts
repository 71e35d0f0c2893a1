// Frames → the bytes of each output format. A format's code loads only when it is asked for.

import type { Frame, FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import type { Georeference } from "../../geo/georeference.ts";
import type { Options } from "../../options/table.ts";
import type { RenderPlan } from "./plan.ts";

export interface PlacedFrame extends Frame {
  /** Where its pixels lie, if it is a plan that is to be written as a GeoTIFF. */
  readonly place?: Georeference | null;
}

/** Encodes one file or stream. */
export interface FileEncoder {
  readonly frameSize: FrameSize;
  /** The result may be the frame's own memory. */
  encode(frame: PlacedFrame): Uint8Array | Promise<Uint8Array>;
  readonly trailer?: Uint8Array;
}

/** `previews` are small pictures from all through the film, which a GIF's first frame needs. */
export async function openEncoder(
  plan: RenderPlan,
  options: Options,
  previews: readonly Image[] = [],
): Promise<FileEncoder> {
  const [width, height] = plan.size;
  const frameSize = { width, height, samples: options.samples };
  switch (plan.format) {
    case "rgba":
      return { frameSize, encode: ({ data }: Frame): Uint8Array => data };
    case "png": {
      const { encodeGreyPng, encodePng } = await import("../../formats/write/png.ts");
      const stencil = (frame: Frame): Promise<Uint8Array> =>
        encodeGreyPng(width, height, frame.stencil!);
      return { frameSize, encode: plan.pass === "stencil" ? stencil : encodePng };
    }
    case "tif": {
      const { encodeImageTiff } = await import("../../formats/write/tiff.ts");
      return {
        frameSize,
        encode: (frame: PlacedFrame): Promise<Uint8Array> =>
          encodeImageTiff(frame, frame.place ?? null),
      };
    }
    case "pfm": {
      const { encodePfm } = await import("../../formats/write/pfm.ts");
      return {
        frameSize,
        encode: ({ depth }: Frame): Uint8Array => encodePfm(width, height, depth!),
      };
    }
    case "ansi": {
      const { AnsiStream } = await import("../../terminal/stream.ts");
      const { colors, display, tolerance } = options;
      return new AnsiStream({ columns: width, rows: height, colors, display, tolerance });
    }
    case "gif": {
      const { GIF_TRAILER, GifStream } = await import("../../formats/write/gif.ts");
      let gif: InstanceType<typeof GifStream> | undefined;
      return {
        frameSize,
        encode: (frame: Frame): Uint8Array => (gif ??= new GifStream(previews)).encode(frame),
        trailer: GIF_TRAILER,
      };
    }
    // ffmpeg is fed the same stream.
    case "mp4":
    case "y4m": {
      const { withEvenSides, Y4mStream } = await import("../../formats/write/y4m.ts");
      const y4m = new Y4mStream(), even = plan.format === "mp4";
      return {
        frameSize,
        encode: (frame: Frame): Uint8Array => y4m.encode(even ? withEvenSides(frame) : frame),
      };
    }
  }
}
