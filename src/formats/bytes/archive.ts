import { Buffer } from "node:buffer";
import { crc32, createGunzip, createInflateRaw } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import { excerpt } from "./errors.ts";
import { inflate, INFLATE_OPTIONS } from "./inflate.ts";
import { checkWholeBytes } from "./limits.ts";
import { pacer } from "./scan.ts";
import {
  baseName,
  cutShort,
  damaged,
  memorySource,
  pieces,
  type Source,
  viewOf,
  withExtension,
} from "./source.ts";

interface Member {
  readonly path: string;
  readonly encrypted: boolean;
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  /** Where its local header starts. */
  readonly offset: number;
}

/** A gzip file's own word for its size wraps at 4 GB, so past this it is measured, not kept. */
const KEPT_ON_TRUST = 64 << 20;
const LONGEST_SIDECAR = 1 << 20;
const STORED = 0;
const DEFLATED = 8;
/** Stands for a number that is kept in 64 bits elsewhere. */
const WIDE = 0xffffffff;

/** What to look for in a zip, in order: elevation files, then pictures, then anything. */
const PREFERRED = [
  /\.(hgt|tiff?|asc|dem|raw|r16|r32)(\.gz)?$/i,
  /\.(png|bmp|pgm|jpe?g|webp)(\.gz)?$/i,
  /(?<!\.(prj|tfw|xml|html?|pdf|md|json))$/i,
];

async function collect(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  size: number,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(size), pace = pacer();
  let filled = 0;
  for await (const piece of stream) {
    if (filled + piece.length > size) throw damaged("it unpacks to more than it declares");
    bytes.set(piece, filled);
    filled += piece.length;
    await pace(filled / size);
  }
  if (filled < size) throw cutShort("it unpacks to less than it declares");
  return bytes;
}

/** The file inside a gzip file. */
export async function gunzip(source: Source): Promise<Source> {
  const stream = (): AsyncIterable<Uint8Array> =>
    inflate(pieces(source), createGunzip(INFLATE_OPTIONS));
  const kept: Uint8Array[] = [], pace = pacer();
  let size = 0;
  for await (const piece of stream()) {
    checkWholeBytes(size += piece.length);
    if (size <= KEPT_ON_TRUST) kept.push(piece);
    await pace(0);
  }
  return memorySource(await collect(size <= KEPT_ON_TRUST ? kept : stream(), size), {
    name: source.name.replace(/\.gz$/i, ""),
    gdalPath: `/vsigzip/${source.gdalPath}`,
    sidecar: source.sidecar,
  });
}

function readDirectory(source: Source): Uint8Array {
  const tailSize = Math.min(source.size, 0xffff + 42);
  const tail = Buffer.from(source.read(source.size - tailSize, tailSize).buffer);
  const end = tail.lastIndexOf("PK\x05\x06");
  if (end < 0 || end + 22 > tail.length) throw cutShort("the zip's list of contents is missing");
  if (end < 20 || tail.toString("latin1", end - 20, end - 16) !== "PK\x06\x07") {
    return source.read(tail.readUInt32LE(end + 16), tail.readUInt32LE(end + 12));
  }
  const wide = viewOf(source.read(Number(tail.readBigUInt64LE(end - 12)), 56));
  return source.read(Number(wide.getBigUint64(48, true)), Number(wide.getBigUint64(40, true)));
}

/** The 64-bit numbers in a member's extra fields. */
function wideNumbers(extra: Uint8Array): number[] {
  const view = viewOf(extra), numbers: number[] = [];
  for (let at = 0; at + 4 <= extra.length; at += 4 + view.getUint16(at + 2, true)) {
    if (view.getUint16(at, true) !== 1) continue;
    for (let next = at + 4; next + 8 <= extra.length; next += 8) {
      numbers.push(Number(view.getBigUint64(next, true)));
    }
  }
  return numbers;
}

function listMembers(source: Source): Member[] {
  const directory = readDirectory(source), view = viewOf(directory), members: Member[] = [];
  for (let at = 0; at < directory.length;) {
    if (at + 46 > directory.length || view.getUint32(at) !== 0x504b0102) {
      throw damaged("the zip's list of contents can't be read");
    }
    const nameEnd = at + 46 + view.getUint16(at + 28, true);
    const extraEnd = nameEnd + view.getUint16(at + 30, true);
    const wide = wideNumbers(directory.subarray(nameEnd, extraEnd));
    const [size, packedSize, offset] = [24, 20, 42].map((field: number): number => {
      const value = view.getUint32(at + field, true);
      return value === WIDE ? wide.shift() ?? value : value;
    });
    members.push({
      path: new TextDecoder().decode(directory.subarray(at + 46, nameEnd)),
      encrypted: (directory[at + 8] & 1) !== 0,
      method: view.getUint16(at + 10, true),
      checksum: view.getUint32(at + 16, true),
      size,
      packedSize,
      offset,
    });
    at = extraEnd + view.getUint16(at + 32, true);
  }
  // Folders have no base name, and macOS adds a hidden twin of each file.
  return members.filter(({ path }: Member): boolean => /^[^.]/.test(baseName(path)));
}

function chooseMap(members: Member[]): Member {
  for (const pattern of PREFERRED) {
    const maps = members.filter(({ path }: Member): boolean => pattern.test(path));
    if (maps.length === 1) return maps[0];
    if (maps.length === 0) continue;
    const names = maps.slice(0, 3).map(({ path }: Member): string => excerpt(baseName(path)));
    throw new InputError(
      `the zip holds ${maps.length} maps (${names.join(", ")}${maps.length > 3 ? ", …" : ""}).\n` +
        "Unzip it and name one, or join them with: gdal_merge.py -o joined.tif FILE...",
    );
  }
  throw new InputError("the zip holds no map. Check that it is the right file.");
}

async function extract(source: Source, member: Member): Promise<Uint8Array> {
  const { method, offset } = member;
  if (member.encrypted) throw new InputError("the zip is encrypted. Unzip it first.");
  if (method !== STORED && method !== DEFLATED) {
    throw new InputError(`zip compression method ${method} is not supported. Unzip it first.`);
  }
  checkWholeBytes(member.size);
  const header = viewOf(source.read(offset, 30));
  const start = offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = pieces(source, start, start + member.packedSize);
  const stream = method === STORED ? packed : inflate(packed, createInflateRaw(INFLATE_OPTIONS));
  const bytes = await collect(stream, member.size);
  if (crc32(bytes) !== member.checksum) throw damaged("the zip's checksum is wrong");
  return bytes;
}

/** The one map inside a zip. */
export async function unzip(source: Source): Promise<Source> {
  const members = listMembers(source), map = chooseMap(members);
  async function sidecar(extension: string): Promise<string | null> {
    const wanted = withExtension(map.path, extension).toLowerCase();
    const member = members.find(({ path }: Member): boolean => path.toLowerCase() === wanted);
    if (!member || member.size > LONGEST_SIDECAR) return null;
    return new TextDecoder().decode(await extract(source, member));
  }
  return memorySource(await extract(source, map), {
    name: baseName(map.path),
    gdalPath: `/vsizip/${source.gdalPath}/${map.path}`,
    sidecar,
  });
}
