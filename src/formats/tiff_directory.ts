import type { Samples } from "./raster.ts";
import { bytesPerSample, type SampleType, toSamples } from "./samples.ts";
import { damaged, latin, type Source } from "./source.ts";

const TAGS = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  Photometric: 262,
  FillOrder: 266,
  StripOffsets: 273,
  Orientation: 274,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  PlanarConfiguration: 284,
  Predictor: 317,
  ColorMap: 320,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  ExtraSamples: 338,
  SampleFormat: 339,
  JpegTables: 347,
  ModelPixelScale: 33550,
  ModelTiepoint: 33922,
  ModelTransformation: 34264,
  GeoKeyDirectory: 34735,
  GeoDoubleParams: 34736,
  GeoAsciiParams: 34737,
  GdalMetadata: 42112,
  GdalNodata: 42113,
  LercParameters: 50674,
} as const;

type Tag = keyof typeof TAGS;

/** The tags of one picture in a TIFF. */
export interface Directory {
  readonly bigEndian: boolean;
  /** A tag's values; empty if it is absent. */
  list(tag: Tag): Samples;
  /** Its first value. */
  number(tag: Tag, otherwise: number): number;
  text(tag: Tag): string;
}

/** By TIFF's number for a field's type. No tag above is a fraction. */
const FIELD_TYPES: Record<number, SampleType> = {
  1: "u8",
  2: "u8",
  3: "u16",
  4: "u32",
  6: "i8",
  7: "u8",
  8: "i16",
  9: "i32",
  11: "f32",
  12: "f64",
  16: "u64",
  17: "i64",
};

/** Far more than a picture, its mask and their overviews need. */
const MOST_DIRECTORIES = 64;
const MOST_TAGS = 4096;

/** Reads the chain of directories in a TIFF or a BigTIFF. Values are read when asked for. */
export function readDirectories(source: Source): Directory[] {
  const magic = latin(source.read(0, 4));
  const bigEndian = magic.startsWith("MM"), big = magic.includes("+");
  const wordType = big ? "u64" : "u32", countType = big ? "u64" : "u16";
  const word = bytesPerSample(wordType), entryBytes = 4 + 2 * word;
  const values = (at: number, type: SampleType, count: number): Samples =>
    toSamples(source.read(at, count * bytesPerSample(type)), type, bigEndian);

  function directoryOf(entries: Map<number, number>): Directory {
    function list(tag: Tag): Samples {
      const entry = entries.get(TAGS[tag]);
      if (entry === undefined) return new Uint8Array(0);
      const type = FIELD_TYPES[values(entry + 2, "u16", 1)[0]];
      if (!type) throw damaged(`its ${tag} tag has an unknown type`);
      const [count, offset] = values(entry + 4, wordType, 2);
      const inline = count * bytesPerSample(type) <= word;
      return values(inline ? entry + 4 + word : offset, type, count);
    }
    return {
      bigEndian,
      list,
      number: (tag: Tag, otherwise: number): number => list(tag)[0] ?? otherwise,
      text: (tag: Tag): string => new TextDecoder().decode(list(tag)).replace(/\0+$/, ""),
    };
  }

  const directories = new Map<number, Directory>();
  let [at] = values(word, wordType, 1);
  while (at !== 0 && !directories.has(at) && directories.size < MOST_DIRECTORIES) {
    const [count] = values(at, countType, 1), first = at + bytesPerSample(countType);
    if (count > MOST_TAGS) throw damaged(`a TIFF directory claims ${count} tags`);
    const entries = new Map<number, number>(), end = first + count * entryBytes;
    for (let entry = first; entry < end; entry += entryBytes) {
      entries.set(values(entry, "u16", 1)[0], entry);
    }
    directories.set(at, directoryOf(entries));
    [at] = values(end, wordType, 1);
  }
  if (directories.size === 0) {
    throw damaged("the TIFF has no directory, as if it were half written");
  }
  return [...directories.values()];
}
