// A map file on a server. The readers are synchronous, so a read of bytes that have not been
// fetched throws, and the work is begun again once they are here.
import { Buffer } from "node:buffer";
import { LRUCache } from "npm:lru-cache@11.6.6";
import { InputError } from "../../core/errors.ts";
import type { Raster } from "../../formats/bytes/raster.ts";
import {
  baseName,
  checkRange,
  latin,
  memorySource,
  type Source,
} from "../../formats/bytes/source.ts";
import { type Purpose, TIFF_SIGNATURE } from "../../formats/identify.ts";
import { withRasterIn } from "../../formats/open.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import { shownUrl } from "../net/http.ts";
import type { RemoteFile } from "../net/remote_file.ts";
import type { MapFile } from "./files.ts";

/** Short reads are widened to whole pages, since tags and small blocks lie side by side. */
const PAGE_BYTES = 16 << 10;
const HELD_BYTES = 64 << 20;
/** A file that can't be read in parts is fetched in pieces of this size, up to the limit. */
const PIECE_BYTES = 4 << 20, WHOLE_BYTES = 256e6;

class NotFetched extends TileError {
  readonly range: readonly [number, number];

  constructor(range: readonly [number, number]) {
    super("Part of the file has not been fetched.");
    this.range = range;
  }
}

function rangeFor(offset: number, length: number): [number, number] {
  if (length >= PAGE_BYTES) return [offset, length];
  const first = offset - offset % PAGE_BYTES;
  return [first, Math.ceil((offset + length) / PAGE_BYTES) * PAGE_BYTES - first];
}

async function fetchWhole(remote: RemoteFile): Promise<Uint8Array> {
  if (remote.size > WHOLE_BYTES) {
    throw new InputError(
      `only a tiled GeoTIFF can be read in parts, and this is over ${WHOLE_BYTES / 1e6} MB. ` +
        "Download it, and open the copy.",
    );
  }
  const offsets = Array.from({ length: Math.ceil(remote.size / PIECE_BYTES) }, (_, n) => n);
  return Buffer.concat(
    await Promise.all(offsets.map((n) => remote.read(n * PIECE_BYTES, PIECE_BYTES))),
  );
}

export function fileOnServer(remote: RemoteFile, purpose: Purpose): MapFile {
  const name = shownUrl(remote.url), { size, head } = remote;
  const names = { name: baseName(name), gdalPath: name, sibling: () => Promise.resolve(null) };
  const held = new LRUCache<string, Uint8Array>({
    maxSize: HELD_BYTES,
    sizeCalculation: (b) => b.length,
  });
  const inParts: Source = {
    ...names,
    size,
    read(offset: number, length: number): Uint8Array {
      checkRange(size, offset, length);
      const range = offset + length <= head.length ? null : rangeFor(offset, length);
      const bytes = range ? held.get(range.join()) : head, from = offset - (range?.[0] ?? 0);
      if (!bytes) throw new NotFetched(range!);
      return new Uint8Array(bytes.subarray(from, from + length));
    },
  };
  let tiled: Raster | undefined, whole: Source | undefined;

  async function open<T>(use: (raster: Raster) => Promise<T>): Promise<T> {
    if (!tiled && !whole && TIFF_SIGNATURE.test(latin(head.subarray(0, 4)))) {
      const raster = await withRasterIn(inParts, purpose, (raster) => Promise.resolve(raster));
      if (raster.tiled) tiled = raster;
    }
    if (tiled) return await use(tiled);
    return await withRasterIn(
      whole ??= memorySource(await fetchWhole(remote), names),
      purpose,
      use,
    );
  }

  async function fetching<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let doubted = false;;) {
      try {
        return await work();
      } catch (error) {
        if (error instanceof NotFetched) {
          if (error.range[1] > HELD_BYTES / 8) {
            throw new InputError("its blocks are too large to fetch.");
          }
          held.set(error.range.join(), await remote.read(...error.range, signal));
          continue;
        }
        if (!(error instanceof InputError) || error instanceof TileError) throw error;
        // The bytes may have been garbled on their way, so they are fetched afresh, once.
        remote.distrust();
        held.clear();
        whole = undefined;
        if (doubted) throw error;
        doubted = true;
      }
    }
  }

  return { name, path: null, version: remote.identity, open, fetching };
}
