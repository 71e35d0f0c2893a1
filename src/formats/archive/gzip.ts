import { createGunzip } from "node:zlib";
import { inflate, INFLATE_OPTIONS } from "../bytes/inflate.ts";
import { checkWholeBytes } from "../bytes/limits.ts";
import { pacer } from "../bytes/scan.ts";
import { memorySource, pieces, type Source } from "../bytes/source.ts";

/** A gzip file's own word for its size wraps at 4 GB, so past this it is measured, not kept. */
const KEPT_ON_TRUST = 64 << 20;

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
  const bytes = new Uint8Array(size);
  let filled = 0;
  for await (const piece of size <= KEPT_ON_TRUST ? kept : stream()) {
    bytes.set(piece, filled);
    filled += piece.length;
    await pace(filled / size);
  }
  return memorySource(bytes, {
    name: source.name.replace(/\.gz$/i, ""),
    gdalPath: `/vsigzip/${source.gdalPath}`,
    sibling: source.sibling,
  });
}
