import * as zip from "npm:@zip.js/zip.js@2.25.1/lib/zip-core-custom.js";
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { checkWholeBytes } from "../bytes/limits.ts";
import { pacer } from "../bytes/scan.ts";
import { baseName, cutShort, damaged, memorySource, type Source } from "../bytes/source.ts";
import { mapsAmong } from "../sidecars/names.ts";

/** A file in a zip. */
export interface ZipMember {
  /** With its folders, divided by slashes. */
  readonly path: string;
  /** Its bytes, once unpacked. */
  readonly size: number;
  /** Unpacks it into memory. Its siblings are the other members of its folder. */
  open(): Promise<Source>;
}

class SourceReader extends zip.Reader<Source> {
  readonly #source: Source;

  constructor(source: Source) {
    super(source);
    this.#source = source;
    this.size = source.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return Promise.resolve(this.#source.read(offset, Math.min(length, this.size - offset)));
  }
}

function explain(error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { message } = error as Error;
  switch (message) {
    case zip.ERR_ENCRYPTED:
      return new InputError("the zip is encrypted. Unzip it first.");
    case zip.ERR_UNSUPPORTED_COMPRESSION:
      return new InputError("the zip's compression method is not supported. Unzip it first.");
    case zip.ERR_EOCDR_NOT_FOUND:
      return cutShort("the zip's list of contents is missing");
    case zip.ERR_INVALID_UNCOMPRESSED_SIZE:
      return damaged("it unpacks to less or more than it declares");
    default:
      return damaged(`the zip can't be unpacked (${message || "bad compressed data"})`);
  }
}

async function extract(entry: zip.FileEntry): Promise<Uint8Array> {
  checkWholeBytes(entry.uncompressedSize);
  const bytes = new Uint8Array(entry.uncompressedSize), pace = pacer();
  let filled = 0;
  function write(piece: Uint8Array): Promise<void> {
    bytes.set(piece, filled);
    filled += piece.length;
    return pace(filled / bytes.length);
  }
  await entry.getData(new WritableStream({ write })).catch((error: unknown): never => {
    throw explain(error);
  });
  return bytes;
}

/** The files in a zip, without the hidden twin that macOS adds to each. */
export async function listZip(source: Source): Promise<ZipMember[]> {
  // Nothing is written to disk, so odd names and headers can do no harm.
  const reader = new zip.ZipReader(new SourceReader(source), {
    useWebWorkers: false,
    checkCrc32: true,
    strictness: "tolerant",
  });
  const entries = await reader.getEntries().catch((error: unknown): never => {
    throw explain(error);
  });
  const byPath = new Map<string, ZipMember>();
  for (const entry of entries) {
    const path = entry.filename, name = baseName(path), folder = path.slice(0, -name.length);
    if (entry.directory || name.startsWith(".")) continue;
    const sibling = async (wanted: string): Promise<Source | null> =>
      await byPath.get((folder + wanted).toLowerCase())?.open() ?? null;
    const names = { name, gdalPath: `/vsizip/${source.gdalPath}/${path}`, sibling };
    const open = async (): Promise<Source> => memorySource(await extract(entry), names);
    byPath.set(path.toLowerCase(), { path, size: entry.uncompressedSize, open });
  }
  return [...byPath.values()];
}

/** The one map inside a zip. */
export async function unzip(source: Source): Promise<Source> {
  const members = await listZip(source), maps = mapsAmong(members.map(({ path }) => path));
  if (maps.length === 1) return await members.find(({ path }) => path === maps[0])!.open();
  if (maps.length === 0) {
    throw new InputError("the zip holds no map. Check that it is the right file.");
  }
  const names = maps.slice(0, 3).map((path: string): string => excerpt(baseName(path)));
  throw new InputError(
    `the zip holds ${maps.length} maps (${names.join(", ")}${maps.length > 3 ? ", …" : ""}).\n` +
      "Unzip it and name one of them.",
  );
}
