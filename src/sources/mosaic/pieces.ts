// What the headers of a mosaic's files say.
import type { Region } from "../../core/grid.ts";
import { cropped, type Raster } from "../../formats/bytes/raster.ts";
import { chooseCode, type ColourCode } from "../../formats/values/encoding.ts";
import type { Georeference } from "../../geo/georeference.ts";
import type { MapOptions } from "../../options/reading.ts";
import { isColour, type Meaning, meaningOf } from "../heights.ts";
import { naming } from "../naming.ts";
import type { MapFile } from "./files.ts";

/** One file of a mosaic. Plain data. */
export interface MosaicPiece {
  /** Its place in the list of files. */
  readonly file: number;
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly geo: Georeference | null;
  readonly meaning: Meaning;
  readonly colour: boolean;
  readonly tiled: boolean;
  /** The width and height of each reduced copy that it holds, finest first. */
  readonly overviews: readonly (readonly [number, number])[];
  /** The part that counts, if not all of it does. */
  readonly window?: Region;
  /** A value that is no data, beside those of the file. */
  readonly nodata?: number;
  /** What its values are multiplied by, and what is then added, to suit the mosaic. */
  readonly scaling?: readonly [number, number];
}

/** Plain data. */
export interface MosaicHeaders {
  readonly pieces: readonly MosaicPiece[];
  readonly code: ColourCode | null;
  readonly notes: readonly string[];
}

/** How many colour files are looked at for an encoding, since one may be all sea. */
const MOST_GUESSES = 4;
const GUESS_SIDE = 512;

/** Opens a file, wherever it is, and names it in any complaint. */
function withPiece<T>(file: MapFile, use: (raster: Raster) => Promise<T>): Promise<T> {
  const work = (): Promise<T> => file.open(use);
  return naming(file.name, () => file.fetching?.(work) ?? work());
}

/** The middle of a tiled raster, which is enough to guess from. */
function middleOf(raster: Raster): Raster {
  if (!raster.tiled) return raster;
  const width = Math.min(raster.width, GUESS_SIDE), height = Math.min(raster.height, GUESS_SIDE);
  const left = (raster.width - width) >> 1, top = (raster.height - height) >> 1;
  return cropped(raster, { left, top, width, height });
}

async function guessCode(
  files: readonly MapFile[],
  pieces: readonly MosaicPiece[],
  options: MapOptions,
  notes: string[],
): Promise<ColourCode | null> {
  const colour = pieces.filter((piece: MosaicPiece): boolean => piece.colour);
  const gap = Math.ceil(colour.length / MOST_GUESSES);
  // Without a colour file, the first is still asked, so that a wrong --encoding is refused.
  for (const { file } of gap ? colour.filter((_, n) => n % gap === 0) : pieces.slice(0, 1)) {
    const code = await withPiece(
      files[file],
      (raster) => chooseCode(middleOf(raster), options, notes),
    );
    if (code) return code;
  }
  return null;
}

/** Reads every header, and guesses one encoding for all. */
export async function survey(
  files: readonly MapFile[],
  options: MapOptions,
): Promise<MosaicHeaders> {
  const pieces: MosaicPiece[] = [], notes: string[] = [];
  for (const file of files.keys()) {
    pieces.push(
      await withPiece(files[file], async (raster: Raster): Promise<MosaicPiece> => {
        const { format, width, height, geo = null, tiled = false } = raster;
        // Overviews are means, which lose summits, so they serve only where they save a full read.
        const reduced = files.length === 1 && await raster.overviews?.() || [];
        const overviews = reduced.map(({ width, height }) => [width, height] as const);
        const meaning = meaningOf(raster, null), colour = isColour(raster);
        notes.push(...raster.notes ?? []);
        return { file, format, width, height, geo, meaning, colour, tiled, overviews };
      }),
    );
    options.onProgress?.((file + 1) / files.length);
  }
  const code = await guessCode(files, pieces, options, notes);
  // Colours that are averaged channel by channel are no heights.
  const decoded = (piece: MosaicPiece): MosaicPiece =>
    code && piece.colour
      ? { ...piece, meaning: meaningOf(piece.meaning, code), overviews: [] }
      : piece;
  return { pieces: pieces.map(decoded), code, notes: [...new Set(notes)] };
}
