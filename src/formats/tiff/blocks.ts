import type { Region } from "../../core/grid.ts";
import { Unsupported } from "../bytes/errors.ts";
import { checkSize, checkWholeBytes } from "../bytes/limits.ts";
import { rowsPerBlock, type Samples } from "../bytes/raster.ts";
import { isSampleType, swapBytes, toSamples, unpackBits } from "../bytes/samples.ts";
import { checkRange, cutShort, damaged, type Source, viewOf } from "../bytes/source.ts";
import { chooseCodec, COMPRESSION } from "./codecs.ts";
import type { Directory } from "./directory.ts";

/** The tiles or strips of one picture in a TIFF. */
export interface TiffBlocks {
  readonly width: number;
  readonly height: number;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly tiled: boolean;
  readonly bits: number;
  readonly unsigned: boolean;
  readonly samplesPerCell: number;
  /** Whether each band has blocks of its own. */
  readonly planar: boolean;
  /** Whether any block was left out of the file. */
  readonly sparse: boolean;
  /** The blocks that touch `area`, as they are to be passed to `read`. */
  touching(area: Region): Iterable<Region>;
  /** A block's samples: one band's if planar, else all. Null if it was left out. */
  read(block: Region, band: number): Promise<Samples | null>;
}

const LONGEST_SIDE = 1 << 24;
const MOST_PADDING = 512;
const KINDS: Record<number, string> = { 1: "u", 2: "i", 3: "f", 4: "u" };
const [DIFFERENCES, FLOAT_DIFFERENCES] = [2, 3];
const PREDICTED: readonly number[] = [
  COMPRESSION.lzw,
  COMPRESSION.deflate,
  COMPRESSION.oldDeflate,
  COMPRESSION.zstd,
];

/** Adds to each word of each row the one `step` before it. */
function accumulate(bytes: Uint8Array, size: number, rowBytes: number, step: number): void {
  const perRow = rowBytes / size;
  if (size === 8) {
    const words = new BigUint64Array(bytes.buffer, bytes.byteOffset, bytes.length / size);
    for (let i = 0; i < words.length; i++) if (i % perRow >= step) words[i] += words[i - step];
    return;
  }
  const words = toSamples(bytes, size === 1 ? "i8" : size === 2 ? "i16" : "i32", false);
  for (let end = perRow; end <= words.length; end += perRow) {
    for (let first = end - perRow; first < end - perRow + step; first++) {
      for (let i = first, sum = 0; i < end; i += step) words[i] = sum = sum + words[i] | 0;
    }
  }
}

/** Each row holds the highest bytes of all its floats, then the next; this puts them back. */
function regroupBytes(bytes: Uint8Array, size: number, rowBytes: number): void {
  const row = new Uint8Array(rowBytes), view = viewOf(bytes);
  for (let start = 0; start < bytes.length; start += rowBytes) {
    row.set(bytes.subarray(start, start + rowBytes));
    if (size === 4) {
      // Most lidar comes like this, and whole words are quicker.
      for (let i = 0, count = rowBytes >> 2; i < count; i++) {
        const word = row[i] << 24 | row[count + i] << 16 | row[2 * count + i] << 8 |
          row[3 * count + i];
        view.setInt32(start + 4 * i, word, true);
      }
      continue;
    }
    for (let byte = size - 1, from = 0; byte >= 0; byte--) {
      for (let to = start + byte; to < start + rowBytes; to += size) bytes[to] = row[from++];
    }
  }
}

/** Turns a block's unpacked bytes into samples, or refuses the kind of sample. */
function sampleDecoder(
  source: Source,
  directory: Directory,
  perRow: number,
  depth: number,
): (bytes: Uint8Array) => Samples {
  const bits = directory.number("BitsPerSample", 1), format = directory.number("SampleFormat", 1);
  const type = `${KINDS[format]}${bits}`, size = bits / 8, rowBytes = perRow * size;
  const predicted = PREDICTED.includes(directory.number("Compression", COMPRESSION.none));
  const predictor = predicted ? directory.number("Predictor", 1) : 1;
  const differs = (tag: "BitsPerSample" | "SampleFormat", first: number): boolean =>
    directory.list(tag).some((value: number): boolean => value !== first);
  if (differs("BitsPerSample", bits) || differs("SampleFormat", format)) {
    throw new Unsupported(source, "a TIFF whose bands differ in type", "gdal_translate -b 1");
  }
  if (directory.number("FillOrder", 1) !== 1) throw new Unsupported(source, "reversed bit order");
  if (!isSampleType(type)) {
    if (KINDS[format] === "u" && bits >= 1 && bits < 16 && bits % 1 === 0 && predictor === 1) {
      return (bytes: Uint8Array): Samples => unpackBits(bytes, bits, perRow);
    }
    const kind = KINDS[format] ? `${bits}-bit` : "complex";
    throw new Unsupported(
      source,
      `a TIFF of ${kind} samples`,
      "gdal_translate -ot Float32 -co NBITS=32",
    );
  }
  if (![1, DIFFERENCES, FLOAT_DIFFERENCES].includes(predictor)) {
    throw new Unsupported(source, `predictor ${predictor}`);
  }
  return (bytes: Uint8Array): Samples => {
    if (predictor === FLOAT_DIFFERENCES) {
      accumulate(bytes, 1, rowBytes, depth);
      regroupBytes(bytes, size, rowBytes);
    } else if (directory.bigEndian) swapBytes(bytes, size);
    if (predictor === DIFFERENCES) accumulate(bytes, size, rowBytes, depth);
    return toSamples(bytes, type, false);
  };
}

/** Checks that every block of a picture is in the file, and offers them. */
export async function openBlocks(source: Source, directory: Directory): Promise<TiffBlocks> {
  const width = directory.number("ImageWidth", 0), height = directory.number("ImageLength", 0);
  checkSize(width, height, LONGEST_SIDE);
  const blockWidth = directory.number("TileWidth", width);
  const stripHeight = Math.min(directory.number("RowsPerStrip", height) || height, height);
  const blockHeight = directory.number("TileLength", stripHeight);
  const samplesPerCell = directory.number("SamplesPerPixel", 1);
  if (![blockWidth, blockHeight, samplesPerCell].every((n) => Number.isInteger(n) && n > 0)) {
    throw damaged("its tiles have no size");
  }
  const planar = directory.number("PlanarConfiguration", 1) === 2;
  const depth = planar ? 1 : samplesPerCell, bits = directory.number("BitsPerSample", 1);
  const decode = sampleDecoder(source, directory, blockWidth * depth, depth);
  const codec = await chooseCodec(source, directory, depth, bits);
  const rowBytes = Math.ceil(blockWidth * depth * bits / 8);
  // Some writers pad the only strip to the rows that a strip may have, past the picture's last.
  const padded = Math.min(directory.number("RowsPerStrip", 0), height + MOST_PADDING);
  const rows = Math.max(blockHeight, padded);
  const shape = { width: blockWidth, height: rows, depth, bytes: rowBytes * rows };

  const tiled = directory.list("TileOffsets").length > 0;
  const offsets = directory.list(tiled ? "TileOffsets" : "StripOffsets");
  const counts = directory.list(tiled ? "TileByteCounts" : "StripByteCounts");
  const across = Math.ceil(width / blockWidth), perBand = across * Math.ceil(height / blockHeight);
  const needed = perBand * (planar ? samplesPerCell : 1);
  if (offsets.length < needed || counts.length < needed) {
    const listed = Math.min(offsets.length, counts.length);
    throw damaged(`the header says ${width} × ${height}, but lists ${listed} of ${needed} blocks`);
  }
  for (let n = 0; n < needed; n++) checkRange(source.size, offsets[n], counts[n]);
  // Uncompressed strips can be read a few rows at a time, however tall they are.
  const plain = directory.number("Compression", COMPRESSION.none) === COMPRESSION.none;
  const most = plain && !tiled ? rowsPerBlock(rowBytes) : blockHeight;
  checkWholeBytes(plain ? Math.min(most, blockHeight) * rowBytes : shape.bytes);

  function* touching(area: Region): Generator<Region> {
    const firstLeft = area.left - area.left % blockWidth, bottom = area.top + area.height;
    for (let top = area.top - area.top % blockHeight; top < bottom;) {
      const rows = Math.min(most, blockHeight - top % blockHeight, height - top);
      for (let left = firstLeft; left < area.left + area.width; left += blockWidth) {
        yield { left, top, width: blockWidth, height: rows };
      }
      top += rows;
    }
  }

  async function read(block: Region, band: number): Promise<Samples | null> {
    const index = (planar ? band * perBand : 0) + Math.floor(block.top / blockHeight) * across +
      block.left / blockWidth;
    if (counts[index] === 0) return null;
    const wanted = block.height * rowBytes, skipped = block.top % blockHeight * rowBytes;
    const length = plain ? Math.min(wanted, counts[index] - skipped) : counts[index];
    const bytes = await codec(source.read(offsets[index] + skipped, length), shape);
    if (bytes.length < wanted) {
      throw cutShort(
        `the block at row ${block.top} holds less than ${width} × ${height} cells need`,
      );
    }
    return decode(bytes.subarray(0, wanted));
  }

  const unsigned = KINDS[directory.number("SampleFormat", 1)] === "u";
  const sparse = counts.subarray(0, needed).includes(0);
  const layout = { width, height, blockWidth, blockHeight, samplesPerCell, planar, sparse, tiled };
  return { ...layout, bits, unsigned, touching, read };
}
