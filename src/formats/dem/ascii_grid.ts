import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { northUp } from "../../geo/georeference.ts";
import { head, latin, type Source } from "../bytes/source.ts";
import { parseNumber, textBlocks } from "../bytes/text_numbers.ts";

const KEYS = /^(ncols|nrows|[xy]ll(corner|center)|cellsize|d[xy]|nodata_value)$/;
const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["xllcentre", "xllcenter"],
  ["yllcentre", "yllcenter"],
  ["xdim", "dx"],
  ["ydim", "dy"],
  ["nodata", "nodata_value"],
]);
/** Blank lines, comments and a byte-order mark, then a key and its value. */
const ENTRY = /(?:[\s;]|\xef\xbb\xbf|#[^\r\n]*[\r\n])*([^\s:=;#]+)[ \t:=;]*([^\s;]*)/y;

/** The header's values by key, and its text. */
function readHeader(source: Source): { fields: Map<string, number>; text: string } {
  const start = latin(head(source, 8192)), fields = new Map<string, number>();
  for (let end = 0;; end = ENTRY.lastIndex) {
    ENTRY.lastIndex = end;
    const [, word = "0", spelled = ""] = ENTRY.exec(start) ?? [];
    const key = SPELLINGS.get(word.toLowerCase()) ?? word.toLowerCase();
    if (fields.size > 0 && (/^[-+.,\d]/.test(word) || parseNumber(word) !== null)) {
      return { fields, text: start.slice(0, end) };
    }
    if (!KEYS.test(key)) {
      throw new InputError(
        `${excerpt(word)} is not a key of an ASCII grid's header. ` +
          "It takes ncols, nrows, xllcorner, yllcorner, cellsize and NODATA_value, one a line.",
      );
    }
    const value = parseNumber(spelled);
    if (value === null || (key !== "nodata_value" && !Number.isFinite(value))) {
      throw new InputError(`${key} is ${excerpt(spelled)}, not a number. Correct the header.`);
    }
    fields.set(key, value);
  }
}

/** Opens an ESRI ASCII grid. */
export function openAsciiGrid(source: Source): StoredRaster {
  const { fields, text } = readHeader(source);
  function field(key: string, otherwise?: number): number {
    const value = fields.get(key) ?? otherwise;
    if (value === undefined) throw new InputError(`the header has no ${key}. Add that line.`);
    return value;
  }
  const width = field("ncols"), height = field("nrows");
  checkSize(width, height, STREAMED_SIDE);
  const cellWidth = field("cellsize", fields.get("dx"));
  const cellHeight = fields.has("dx") ? field("dy") : cellWidth;
  if (!(cellWidth > 0 && cellHeight > 0)) {
    throw new InputError("cellsize must be more than 0. Correct the header.");
  }
  function corner(axis: string, cell: number): number {
    const centre = fields.get(`${axis}llcenter`);
    return field(`${axis}llcorner`, centre === undefined ? undefined : centre - cell / 2);
  }
  const west = corner("x", cellWidth), north = corner("y", cellHeight) + height * cellHeight;
  const notes: string[] = [];
  const shape = { width, height, bands: 1 };
  return {
    format: "asc",
    ...shape,
    white: null,
    nodata: fields.get("nodata_value"),
    affine: northUp(west, north, cellWidth, cellHeight),
    notes,
    blocks: (): Iterable<Block> => textBlocks(source, text, shape, notes),
  };
}
