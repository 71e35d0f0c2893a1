import { gunzipSync, zstdDecompressSync } from "node:zlib";
import { Compression, PMTiles, ResolvedValueCache, TileType } from "npm:pmtiles@4.5.0";
import { InputError } from "../../core/errors.ts";
import { oneLine, printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import { shownUrl } from "../net/http.ts";
import type { Decode } from "../net/network.ts";
import type { RemoteFile } from "../net/remote_file.ts";
import { metadataOf } from "./metadata.ts";
import { spanOf, type TileStore, type Zxy } from "./store.ts";

type ReadRange = (offset: number, length: number, signal?: AbortSignal) => Promise<Uint8Array>;

const LARGEST_PART_BYTES = 64e6;
/** The library asks for this much at first, however short the file is. */
const HEADER_BYTES = 16384;

function decompress(packed: ArrayBuffer, compression: Compression): Promise<ArrayBuffer> {
  if (compression <= Compression.None) return Promise.resolve(packed);
  if (compression === Compression.Brotli) throw new InputError("Brotli is not supported.");
  const unpack = compression === Compression.Gzip ? gunzipSync : zstdDecompressSync;
  const bytes = unpack(new Uint8Array(packed), { maxOutputLength: LARGEST_PART_BYTES });
  return Promise.resolve(new Uint8Array(bytes).buffer);
}

function readFromDisk(path: string): ReadRange {
  return (offset: number, length: number): Promise<Uint8Array> =>
    withFile(path, (file): Promise<Uint8Array> => {
      const there = Math.min(length, file.size - offset);
      return Promise.resolve(there > 0 ? file.read(offset, there) : new Uint8Array(0));
    });
}

/** Opens an archive on disk, by its path, or on a server. */
export async function openPmtiles(file: string | RemoteFile): Promise<TileStore> {
  const local = typeof file === "string", name = local ? printable(file) : shownUrl(file.url);
  const readRange = local ? readFromDisk(file) : file.read.bind(file);
  async function getBytes(
    offset: number,
    length: number,
    signal?: AbortSignal,
  ): Promise<{ data: ArrayBuffer }> {
    if (length > LARGEST_PART_BYTES) throw new Error(`it lists a part of ${length} bytes`);
    const bytes = await readRange(offset, length, signal);
    if (bytes.length < length && length !== HEADER_BYTES) throw new Error("it is cut short");
    return { data: new Uint8Array(bytes).buffer };
  }
  // The library's default cache would keep a failed request for good.
  const directories = new ResolvedValueCache(undefined, undefined, decompress);
  const archive = new PMTiles({ getBytes, getKey: (): string => name }, directories, decompress);

  /** Names the archive in whatever goes wrong with `work`. */
  async function guarded<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof TileError) throw error;
      if (!local) file.distrust();
      const cause = oneLine((error as Error).message);
      const own = error instanceof InputError;
      throw new TileError(`${name}: ${own ? cause : `the archive is damaged (${cause}).`}`);
    }
  }

  const header = await guarded(() => archive.getHeader());
  if (header.tileType === TileType.Mvt) {
    throw new InputError(`${name}: it holds vector tiles, not heights.`);
  }
  const fields = header.jsonMetadataLength > 0 ? await guarded(() => archive.getMetadata()) : {};
  const span = spanOf([header.minLon, header.minLat, header.maxLon, header.maxLat]);
  return {
    ...metadataOf({ ...fields as object }),
    format: "pmtiles",
    minZoom: header.minZoom,
    maxZoom: header.maxZoom,
    span,
    read: <T>(zxy: Zxy, decode: Decode<T>, signal?: AbortSignal): Promise<T | null> =>
      guarded(async (): Promise<T | null> => {
        const tile = await archive.getZxy(...zxy, signal);
        return tile ? await decode(new Uint8Array(tile.data)) : null;
      }, signal),
  };
}
