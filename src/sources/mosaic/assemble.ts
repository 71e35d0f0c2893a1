// From a mosaic's files to its grid and layers.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { VERSION } from "../../core/version.ts";
import type { MapOptions } from "../../options/reading.ts";
import type { DiskCache } from "../../platform/cache.ts";
import type { Meaning } from "../heights.ts";
import { stampOf, withSidecars } from "../listing.ts";
import type { MapFrame } from "../tiled_map.ts";
import { Cells } from "./cells.ts";
import { isEngineTile, placeByName, plainGrid } from "./engine.ts";
import type { Layer } from "./layers.ts";
import { holesIn, layOut, type Located } from "./layout.ts";
import { firstOf, type Members } from "./members.ts";
import { type MosaicHeaders, type MosaicPiece, survey } from "./pieces.ts";

export interface Mosaic {
  readonly frame: MapFrame & { readonly notes: string[] };
  readonly layers: readonly Layer[];
  readonly cells: Cells;
  /** Where what is derived from it is kept, under keys that start with `identity`. */
  readonly cache: DiskCache;
  /** Changes with any of its files, and with how they are read. */
  readonly identity: string;
}

/** Fewer headers than this are read afresh each time, so that a small mosaic leaves no trace. */
const LEAST_REMEMBERED = 64;

function identityOf({ files, vrt }: Members, options: MapOptions): string {
  const { channel, encoding, raw, rawType, nodata, flipY, tileEdges } = options;
  const paths = [...new Set([...files, { path: vrt?.path }].flatMap(({ path }) => path ?? []))];
  return createHash("sha256").update(JSON.stringify([
    [VERSION, channel, encoding, raw, rawType, String(nodata), flipY, tileEdges],
    files.map(({ name, version }): string => version ?? resolve(name)),
    withSidecars(paths).map(stampOf),
  ])).digest("hex");
}

/** What `make` gives, which must survive JSON, from the cache if it has been made before. */
export async function remembered<T>(
  cache: DiskCache,
  key: string,
  make: () => Promise<T>,
): Promise<T> {
  const kept = cache.read(key);
  if (kept) return JSON.parse(new TextDecoder().decode(kept.bytes));
  const made = await make();
  cache.write(key, Buffer.from(JSON.stringify(made)));
  return made;
}

/** Brings each piece's values to the unit, or the white, of the first. */
function inOneUnit(pieces: readonly Located[], nameOf: (piece: MosaicPiece) => string): Located[] {
  const [first] = pieces,
    unit = ({ white, metresPerValue = 1, depths }: Meaning): number =>
      white === null ? depths ? -metresPerValue : metresPerValue : 1 / white;
  return pieces.map((piece: Located): Located => {
    if ((piece.meaning.white === null) !== (first.meaning.white === null)) {
      throw new InputError(
        `${nameOf(first)} and ${nameOf(piece)} can't be one mosaic: one holds heights and the ` +
          "other only greys. Name the tiles of one kind.",
      );
    }
    const ratio = unit(piece.meaning) / unit(first.meaning),
      [scale, offset] = piece.scaling ?? [1, 0];
    return ratio === 1 ? piece : { ...piece, scaling: [scale * ratio, offset * ratio] };
  });
}

function hasPlace(piece: MosaicPiece): piece is Located {
  return piece.geo !== null;
}

/** Each piece with its place, and whether those are places in the world. */
async function locate(
  { files, found, vrt }: Members,
  pieces: readonly MosaicPiece[],
  cells: Cells,
  options: MapOptions,
  notes: string[],
): Promise<[Located[], boolean]> {
  const nameOf = ({ file }: MosaicPiece): string => files[file].name;
  if (vrt) {
    const { placeInVrt } = await import("./vrt.ts");
    const placed = pieces.flatMap((piece) =>
      placeInVrt(piece, vrt.sources[piece.file], vrt.grid) ?? []
    );
    if (placed.length === 0) {
      throw new InputError("The VRT uses no cell of its files. Build it again.");
    }
    return [placed, vrt.located];
  }
  const [first] = pieces, located = pieces.filter(hasPlace);
  if (located.length === pieces.length) return [located, true];
  if (pieces.length === 1) {
    return [[{ ...first, geo: plainGrid(0, 0, first.width, first.height) }], false];
  }
  const named = pieces.filter((piece: MosaicPiece): boolean => isEngineTile(nameOf(piece)));
  const kept = new Set<MosaicPiece>(located.length > 0 ? located : named);
  const strays = pieces.filter((piece: MosaicPiece): boolean => !kept.has(piece)).map(nameOf);
  if (strays.length > 0 && !(found && kept.size > 0)) {
    throw new InputError(
      `${firstOf(strays)} can't join a mosaic, having no place. Name one map, or tiles with ` +
        "coordinates, or tiles called like land_x0_y0.png.",
    );
  }
  if (strays.length > 0) notes.push(`Left out, having no place: ${firstOf(strays)}.`);
  if (located.length > 0) return [located, true];
  return [await placeByName(named, nameOf, cells, options, notes), false];
}

export async function assemble(
  members: Members,
  options: MapOptions,
  cache: DiskCache,
): Promise<Mosaic> {
  const { files, vrt } = members, identity = identityOf(members, options);
  const read = (): Promise<MosaicHeaders> => survey(files, options);
  const { pieces, code, notes: guesses } = files.length < LEAST_REMEMBERED
    ? await read()
    : await remembered(cache, `${identity} survey`, read);
  const notes = [...guesses, ...members.notes],
    nameOf = ({ file }: MosaicPiece): string => files[file].name;
  const cells = new Cells(files, code, options, { cache, prefix: identity });
  const [located, inWorld] = await locate(members, pieces, cells, options, notes);
  const { geo, layers } = await layOut(inOneUnit(located, nameOf), nameOf, notes, vrt?.grid);

  const { columns: width, rows: height } = geo, [first] = located;
  const holes = holesIn(layers, { left: 0, top: 0, width, height });
  if (holes.first && (inWorld || vrt)) {
    const share = Number((100 * holes.count / (width * height)).toPrecision(2));
    notes.push(
      `Tiles are missing from ${share}% of the mosaic, from cell ${holes.first} on: a hole.`,
    );
  }
  const stated = vrt?.metresPerValue ?? (vrt?.sources[0].scaling ? 1 : undefined);
  const meaning = stated ? { white: null, metresPerValue: stated } : first.meaning;
  const format = vrt ? "vrt" : files.length > 1 ? "mosaic" : first.format;
  const frame = { format, width, height, geo: inWorld ? geo : null, meaning, notes };
  return { frame, layers, cells, cache, identity };
}
