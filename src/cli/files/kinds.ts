// deno-lint-ignore-file no-control-regex -- signatures are made of control characters
// What an existing file holds, told from its contents and never from its name.

import { Buffer } from "node:buffer";
import { loadMap } from "../../formats/load.ts";

interface Kind {
  /** As a message says it. */
  readonly name: string;
  /** Matches the start of a file, read as Latin-1. */
  readonly start: RegExp;
}

const HEAD_BYTES = 4096;
/** The stencil pass holds 0 for sky, 1 for terrain and 2 for water. */
const HIGHEST_STENCIL = 2;

/** The first that matches counts. Those that are never written are here to be named in messages. */
const KINDS = {
  deepPng: { name: "a 16-bit PNG", start: /^\x89PNG.{20}\x10/s },
  greyPng: { name: "a grey PNG that may be a heightmap", start: /^\x89PNG.{21}[\0\x04]/s },
  png: { name: "a PNG picture", start: /^\x89PNG/ },
  gif: { name: "a GIF", start: /^GIF8[79]a/ },
  pfm: { name: "a PFM", start: /^Pf\s+\d/ },
  y4m: { name: "a y4m film", start: /^YUV4MPEG2 / },
  mp4: { name: "an mp4 film", start: /^.{4}ftypisom.*Lavf/s },
  profile: { name: "a profile", start: /^(distanceM,lat,lon,heightM|\{"lengthM":)/ },
  valuesTiff: { name: "an exported GeoTIFF", start: /^II\*\0.{0,400}Ridgewalk values\0/s },
  pictureTiff: { name: "a TIFF picture", start: /^II\*\0.{0,400}Ridgewalk picture\0/s },
  tiff: { name: "a TIFF", start: /^(II[*+]\0|MM\0[*+])/ },
  glb: { name: "an exported GLB", start: /^glTF.*"generator":"Ridgewalk"/s },
  obj: { name: "an exported OBJ", start: /^# Ridgewalk\nmtllib / },
  mtl: { name: "an exported MTL", start: /^# Ridgewalk\nnewmtl / },
  stl: { name: "an exported STL", start: /^Ridgewalk terrain, in millimetres/ },
  page: { name: "an exported page", start: /^<!doctype html>.{0,99}content="Ridgewalk">/s },
  jpeg: { name: "a JPEG", start: /^\xff\xd8\xff[\xc0-\xfe]/ },
  // Raw pixels have no signature, but every one that is drawn is opaque.
  rgba: { name: "raw pixels", start: /^(...\xff)+$/s },
  ansi: { name: "terminal output", start: /^\x1b\[\?2026h/ },
  path: { name: "a recording", start: /^[^\w{]*\{.*"keys"\s*:\s*\[.*"camera"/is },
  // Nothing marks raw heights, so they are what no other kind is.
  r16: { name: "raw heights", start: /(?!)/ },
} as const satisfies Record<string, Kind>;

export type FileKind = keyof typeof KINDS;

export function nameOfKind(kind: FileKind | undefined): string {
  return kind ? KINDS[kind].name : "another kind of file";
}

function readHead(path: string): string {
  using file = Deno.openSync(path);
  const bytes = Buffer.alloc(HEAD_BYTES);
  return bytes.toString("latin1", 0, file.readSync(bytes) ?? 0);
}

async function isStencil(path: string): Promise<boolean> {
  const map = await loadMap(path).catch((): null => null);
  return (map?.info.max ?? Infinity) <= HIGHEST_STENCIL;
}

export async function kindOf(path: string): Promise<FileKind | undefined> {
  const head = readHead(path);
  // Without its zero bytes, a path file saved as UTF-16 reads like any other.
  const kind = (Object.keys(KINDS) as FileKind[])
    .find((kind) => KINDS[kind].start.test(kind === "path" ? head.replaceAll("\0", "") : head));
  return kind === "greyPng" && await isStencil(path) ? "png" : kind;
}
