import type { Region } from "../../core/grid.ts";
import { type Block, rowsPerBlock } from "./raster.ts";
import { bytesPerSample, type SampleType, toSamples } from "./samples.ts";
import type { Source } from "./source.ts";

/** Samples stored row after row, with nothing between. */
export interface BinaryLayout {
  readonly start: number;
  readonly width: number;
  readonly bands: number;
  readonly type: SampleType;
  readonly bigEndian: boolean;
}

export function* binaryBlocks(
  source: Source,
  { start, width, bands, type, bigEndian }: BinaryLayout,
  rows: Pick<Region, "top" | "height">,
): Generator<Block> {
  const rowBytes = width * bands * bytesPerSample(type), most = rowsPerBlock(rowBytes);
  const bottom = rows.top + rows.height;
  for (let top = rows.top; top < bottom; top += most) {
    const height = Math.min(most, bottom - top);
    const bytes = source.read(start + top * rowBytes, height * rowBytes);
    yield { left: 0, top, width, height, samples: toSamples(bytes, type, bigEndian) };
  }
}
