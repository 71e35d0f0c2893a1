import { GeoTIFF, type ImageFileDirectory } from "npm:geotiff@3.0.5";
import { InputError } from "../../core/errors.ts";
import { checkRange, cutShort, damaged, type Source } from "../bytes/source.ts";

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
      try {
        return parsed.parseGeoKeyDirectory() ?? {};
      } catch {
        throw damaged("its GeoTIFF keys can't be read");
      }
    },
  };
}

/** Reads the chain of directories in a TIFF or a BigTIFF. */
export async function readDirectories(source: Source): Promise<Directory[]> {
  let reachedEnd = false, allowance = 4 * (source.size + MOST_DIRECTORIES * READ_AHEAD);
  function fetchSlice({ offset, length }: Slice): ArrayBufferLike {
    // The parser takes memory for as many values as a tag claims, so the claim is checked first.
    checkRange(source.size, offset, Math.max(1, length - READ_AHEAD));
    if ((allowance -= length) < 0) throw damaged("its TIFF tags overlap");
    reachedEnd ||= offset + length > source.size;
    return source.read(offset, Math.min(length, source.size - offset)).buffer;
  }
  const directories = new Map<number, Directory>();
  try {
    const fetch = (slices: Slice[]): Promise<ArrayBufferLike[]> =>
      Promise.resolve(slices.map(fetchSlice));
    const tiff = await GeoTIFF.fromSource({ fetch } as Parameters<typeof GeoTIFF.fromSource>[0]);
    // Left for later, long lists are read as little-endian whatever the file's byte order.
    tiff.parser.eager = true;
    let at = tiff.firstIFDOffset;
    while (at !== 0 && !directories.has(at) && directories.size < MOST_DIRECTORIES) {
      const parsed = await tiff.parser.parseFileDirectoryAt(at);
      directories.set(at, directoryOf(parsed, !tiff.littleEndian));
      at = parsed.nextIFDByteOffset;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw (reachedEnd ? cutShort : damaged)("its TIFF tags can't be read");
  }
  if (directories.size === 0) throw damaged("the TIFF has no tags, as if it were half written");
  return [...directories.values()];
}
