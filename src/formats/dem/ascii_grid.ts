// Grids as text, after a header of keys and values: ESRI's and GRASS's.
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { northUp, WGS84 } from "../../geo/georeference.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import { type Block, scalingOf, type StoredRaster, wholeArea } from "../bytes/raster.ts";
import { head, latin, type Source } from "../bytes/source.ts";
import { parseNumber, textBlocks } from "../bytes/text_numbers.ts";

const ESRI_KEYS = /^(ncols|nrows|[xy]ll(corner|center)|cellsize|d[xy]|nodata_value)$/;
const GRASS_KEYS = /^(north|south|east|west|rows|cols|null|type|multiplier|proj|zone)$/;
const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["xllcentre", "xllcenter"],
  ["yllcentre", "yllcenter"],
  ["xdim", "dx"],
  ["ydim", "dy"],
  ["nodata", "nodata_value"],
]);
/** Blank lines, comments and a byte-order mark, then a key and its value. */
const ENTRY = /(?:[\s;]|\xef\xbb\xbf|#[^\r\n]*[\r\n])*([^\s:=;#]+)[ \t:=;]*([^\s;]*)/y;
/** How GRASS writes a latitude or a longitude, as in 46:30:15.5N. */
const ANGLE = /^([\d.]+)(?::([\d.]+))?(?::([\d.]+))?([NSEW])$/i;

class Header {
  /** The header's own text, one character a byte. */
  readonly text: string;
  readonly words: Map<string, string> = new Map();

  /** `usual` lists the keys, for a message. */
  constructor(source: Source, keys: RegExp, usual: string) {
    const start = latin(head(source, 8192));
    for (let end = 0;; end = ENTRY.lastIndex) {
      ENTRY.lastIndex = end;
      const [entry = "", word = "0", value = ""] = ENTRY.exec(start) ?? [];
      const key = SPELLINGS.get(word.toLowerCase()) ?? word.toLowerCase();
      // In GRASS, "null" is a key only before a colon.
      const isValue = /^[-+.,\d]/.test(word) ||
        (parseNumber(word) !== null && !entry.includes(":"));
      if (this.words.size > 0 && isValue) {
        this.text = start.slice(0, end);
        return;
      }
      if (!keys.test(key)) {
        throw new InputError(
          `${excerpt(word)} is not a key of an ASCII grid's header. It takes ${usual}, one a line.`,
        );
      }
      this.words.set(key, value);
    }
  }

  /** A key's value, which may spell "missing" as NaN. */
  mark(key: string): number | undefined {
    const word = this.words.get(key), value = word === undefined ? undefined : parseNumber(word);
    if (value === null) throw this.#notNumber(key);
    return value;
  }

  number(key: string, otherwise?: number): number {
    const value = this.mark(key) ?? otherwise;
    if (value === undefined) throw new InputError(`the header has no ${key}. Add that line.`);
    if (!Number.isFinite(value)) throw this.#notNumber(key);
    return value;
  }

  #notNumber(key: string): InputError {
    const word = excerpt(this.words.get(key) ?? "");
    return new InputError(`${key} is ${word}, not a number. Correct the header.`);
  }
}

function gridAfter(source: Source, header: Header, width: number, height: number): StoredRaster {
  checkSize(width, height, STREAMED_SIDE);
  const shape = { width, height, bands: 1 }, notes: string[] = [];
  const blocks = (): Iterable<Block> => textBlocks(source, header.text, shape, notes);
  return { format: "asc", ...shape, white: null, notes, blocks };
}

export function openEsriGrid(source: Source): StoredRaster {
  const usual = "ncols, nrows, xllcorner, yllcorner, cellsize and NODATA_value";
  const header = new Header(source, ESRI_KEYS, usual), { words } = header;
  const grid = gridAfter(source, header, header.number("ncols"), header.number("nrows"));
  const cellWidth = header.number(words.has("dx") ? "dx" : "cellsize");
  const cellHeight = words.has("dx") ? header.number("dy") : cellWidth;
  if (!(cellWidth > 0 && cellHeight > 0)) {
    throw new InputError("cellsize must be more than 0. Correct the header.");
  }
  const corner = (axis: string, cell: number): number =>
    words.has(`${axis}llcenter`)
      ? header.number(`${axis}llcenter`) - cell / 2
      : header.number(`${axis}llcorner`);
  const west = corner("x", cellWidth), north = corner("y", cellHeight) + grid.height * cellHeight;
  const affine = northUp(west, north, cellWidth, cellHeight);
  return { ...grid, nodata: header.mark("nodata_value"), affine };
}

/** Heights are kept in single precision unless the header asks for more, as in GDAL. */
export function openGrassGrid(source: Source): StoredRaster {
  const header = new Header(source, GRASS_KEYS, "north, south, east, west, rows, cols and null");
  const grid = gridAfter(source, header, header.number("cols"), header.number("rows"));
  const angleOf = (key: string): string[] | null => ANGLE.exec(header.words.get(key) ?? "");
  const [north, south, east, west] = ["north", "south", "east", "west"].map((key): number => {
    const [, degrees, minutes = 0, seconds = 0, side] = angleOf(key) ?? [];
    if (!side) return header.number(key);
    const angle = Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600;
    return /[SW]/i.test(side) ? -angle : angle;
  });
  const geographic = angleOf("north") ?? angleOf("south");
  const across = east - west + (geographic && east <= west ? 360 : 0);
  if (!(across > 0 && north > south)) {
    throw new InputError("north must be more than south, and east than west. Correct the header.");
  }
  const scale = header.number("multiplier", 1),
    exact = /^(int|double)/i.test(header.words.get("type") ?? "");

  function* blocks(): Generator<Block> {
    for (const block of grid.blocks(wholeArea(grid)) as Iterable<Block>) {
      yield exact ? block : { ...block, samples: new Float32Array(block.samples) };
    }
  }

  return {
    ...grid,
    format: "grass",
    nodata: header.mark("null"),
    scaling: scalingOf(scale),
    affine: northUp(west, north, across / grid.width, (north - south) / grid.height),
    crs: geographic ? WGS84 : undefined,
    blocks,
  };
}
