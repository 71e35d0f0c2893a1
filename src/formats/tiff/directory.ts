import { GeoTIFF, type ImageFileDirectory } from "npm:geotiff@3.0.5";
import { InputError } from "../../core/errors.ts";
import { checkRange, cutShort, damaged, type Source, viewOf } from "../bytes/source.ts";

type Tag = Extract<Parameters<ImageFileDirectory["hasTag"]>[0], string>;

/** The tags of one picture in a TIFF, in the shape asked for whatever type the file gave them. */
export interface Directory {
  readonly bigEndian: boolean;
  /** A tag's values; empty if it is absent. */
  list(tag: Tag): Float64Array;
  /** Its first value. */
  number(tag: Tag, otherwise: number): number;
  text(tag: Tag): string;
  /** The GeoTIFF keys by name. */
  geoKeys(): Readonly<Record<string, unknown>>;
}

interface Slice {
  readonly offset: number;
  readonly length: number;
}

/** Far more than a picture, its mask and their overviews need. */
const MOST_DIRECTORIES = 64;
/** The parser asks for up to this much more than it needs. */
const READ_AHEAD = 4096;
/** The types of value that TIFF and BigTIFF define. */
const FIELD_TYPES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 17, 18];
/** More entries of other types than this are not a directory at all. */
const MOST_UNKNOWN = 8;

function directoryOf(parsed: ImageFileDirectory, bigEndian: boolean): Directory {
  // Parsed eagerly, every tag has its value at once.
  const value = (tag: Tag): unknown => parsed.getValue(tag as never);
  function list(tag: Tag): Float64Array {
    const values = value(tag) ?? [];
    if (typeof values === "string") throw damaged(`its ${tag} tag is text`);
    return Float64Array.from(typeof values === "number" ? [values] : values as ArrayLike<number>);
  }
  return {
    bigEndian,
    list,
    number: (tag: Tag, otherwise: number): number => list(tag)[0] ?? otherwise,
    text: (tag: Tag): string => String(value(tag) ?? "").replace(/\0+$/, ""),
    geoKeys(): Record<string, unknown> {
      // The parser would run through as many keys as are claimed.
      const keys = list("GeoKeyDirectory");
      if (!(keys[3] <= 0xffff)) throw damaged("its GeoTIFF keys can't be read");
      try {
        return parsed.parseGeoKeyDirectory() ?? {};
      } catch {
        throw damaged("its GeoTIFF keys can't be read");
      }
    },
  };
}

/** Where the entries of a directory start whose type the parser doesn't know, and would stop at. */
function unknownEntries(source: Source, at: number, { bigTiff, littleEndian }: GeoTIFF): number[] {
  const [lead, size] = bigTiff ? [8, 20] : [2, 12], head = viewOf(source.read(at, lead));
  const count = Number(
    bigTiff ? head.getBigUint64(0, littleEndian) : head.getUint16(0, littleEndian),
  );
  const entries = viewOf(source.read(at + lead, count * size)), unknown: number[] = [];
  for (let entry = 0; entry < entries.byteLength; entry += size) {
    const type = entries.getUint16(entry + 2, littleEndian);
    if (!FIELD_TYPES.includes(type)) unknown.push(at + lead + entry);
  }
  return unknown;
}

/** Reads the chain of directories in a TIFF or a BigTIFF, as far as it holds. */
export async function readDirectories(source: Source, notes: string[]): Promise<Directory[]> {
  let reachedEnd = false, allowance = 4 * (source.size + MOST_DIRECTORIES * READ_AHEAD);
  let unknown: number[] = [], blank = new Uint8Array(0);
  function fetchSlice({ offset, length }: Slice): ArrayBufferLike {
    // The parser takes memory for as many values as a tag claims, so the claim is checked first.
    checkRange(source.size, offset, Math.max(1, length - READ_AHEAD));
    if ((allowance -= length) < 0) throw damaged("its TIFF tags overlap");
    reachedEnd ||= offset + length > source.size;
    const bytes = source.read(offset, Math.min(length, source.size - offset));
    for (const entry of unknown) {
      const at = entry - offset;
      if (at >= 0 && at + blank.length <= bytes.length) bytes.set(blank, at);
    }
    return bytes.buffer;
  }
  const directories = new Map<number, Directory>();
  try {
    const fetch = (slices: Slice[]): Promise<ArrayBufferLike[]> =>
      Promise.resolve(slices.map(fetchSlice));
    const tiff = await GeoTIFF.fromSource({ fetch } as Parameters<typeof GeoTIFF.fromSource>[0]);
    // Left for later, long lists are read as little-endian whatever the file's byte order.
    tiff.parser.eager = true;
    // An entry of an unknown type is to be passed over, so the parser sees a private tag of no bytes.
    blank = new Uint8Array(tiff.bigTiff ? 20 : 12).fill(0xff, 0, 2);
    viewOf(blank).setUint16(2, FIELD_TYPES[0], tiff.littleEndian);
    let at = tiff.firstIFDOffset;
    while (at !== 0 && !directories.has(at) && directories.size < MOST_DIRECTORIES) {
      unknown = unknownEntries(source, at, tiff);
      if (unknown.length > MOST_UNKNOWN) throw damaged("its TIFF tags can't be read");
      const parsed = await tiff.parser.parseFileDirectoryAt(at);
      directories.set(at, directoryOf(parsed, !tiff.littleEndian));
      at = parsed.nextIFDByteOffset;
    }
  } catch (error) {
    // An error of a kind of its own comes from the source, and says nothing about the file.
    const fromSource = error instanceof InputError && error.constructor !== InputError;
    if (fromSource || (error instanceof InputError && directories.size === 0)) throw error;
    if (directories.size === 0) {
      throw (reachedEnd ? cutShort : damaged)("its TIFF tags can't be read");
    }
    notes.push("What follows its picture is damaged or cut off: a mask there would be missed.");
  }
  if (directories.size === 0) throw damaged("the TIFF has no tags, as if it were half written");
  return [...directories.values()];
}
