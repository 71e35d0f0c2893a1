// Reads the tables of `gdaldem color-relief`: on each line a height, a percentage or "nv", and then
// red, green, blue and perhaps alpha, or a colour's name. QGIS exports and GMT's .cpt files too.
import { InputError } from "../core/errors.ts";
import { excerpt } from "../core/text.ts";
import { type ColourTable, MOST_STOPS } from "../options/colour_table.ts";
import * as is from "../options/values.ts";

type Stop = ColourTable["stops"][number];
type Rgba = readonly [number, number, number, number];

/** The names that GDAL knows, with its values for them. */
const NAMED: Readonly<Record<string, string>> = {
  white: "#ffffff",
  black: "#000000",
  red: "#ff0000",
  green: "#00ff00",
  blue: "#0000ff",
  yellow: "#ffff00",
  magenta: "#ff00ff",
  fuchsia: "#ff00ff",
  cyan: "#00ffff",
  aqua: "#00bfbf",
  grey: "#bfbfbf",
  gray: "#bfbfbf",
  orange: "#ff7f00",
  brown: "#bf7f3f",
  purple: "#7f00ff",
  violet: "#7f00ff",
  indigo: "#007fff",
};

const SHAPE = "A line is HEIGHT RED GREEN BLUE, such as: 1500 200 180 120";
const NUMERIC = /^[+\u2212-]?[.,]?\d/;
/** Lines that colour no height: for no data, and GRASS's and GMT's for what is out of range. */
const NO_HEIGHT = /^(nv|nodata|default|end|[BFN])$/i;

/** A comment, but not a spreadsheet's error such as #N/A or #REF!. */
const COMMENT = /^\s*"?(#(?!N\/A|[A-Z/0]+[!?])|[/%])/;
/** A first field in quotes; or one with a comma in it, on a line that has other gaps between fields. */
const WHOLE_HEIGHT = /^"([^"]*)"|^([^\s,;|:]+,[\d.]*\d%?)(?=([\s;|:]+\d+){3}|[\s;|:]+[a-z#])/i;

function fieldsOf(line: string): string[] {
  // A space that doesn't break stands within a number.
  const plain = line.replace(/(\d)(\s+(?=%)|[\u00a0\u202f](?=\d{3}\b.*[ \t,;]))/g, "$1").replace(
    /^[\s,;]+/,
    "",
  );
  const [whole = "", quoted, bare] = WHOLE_HEIGHT.exec(plain) ?? [];
  const [first, ...rest] = [quoted ?? bare, ...plain.slice(whole.length).split(/[\s,;|:"]+/)]
    .filter(Boolean);
  // GMT parts red, green and blue with slashes.
  return first ? [first, ...rest.flatMap((field: string): string[] => field.split("/"))] : [];
}

function heightOf(field: string): Stop[0] {
  if (/^[^\d]?[1-9]\d{0,2}(,\d{3})+$/.test(field)) {
    throw new InputError(
      `the comma in ${field} may mark thousands or decimals. Write ` +
        `${field.replaceAll(",", "")} or ${field.replace(",", ".")}.`,
    );
  }
  const number = is.read(is.NUMBER, field.replace(/%$/, "").replace(",", "."));
  if (number === undefined) throw new InputError(`${excerpt(field)} is not a height. ${SHAPE}`);
  return field.endsWith("%") ? `${number}%` : number;
}

function colourOf(fields: readonly string[]): Rgba {
  const [first = ""] = fields, name = first.toLowerCase();
  const hex = /^#([\da-f]{6}|[\da-f]{8})$/.exec(Object.hasOwn(NAMED, name) ? NAMED[name] : name);
  if (hex) {
    return `${hex[1]}ff`.match(/../g)!.slice(0, 4).map((pair) => parseInt(pair, 16)) as never;
  }
  const [red, green, blue, alpha = 255] = fields.slice(0, NUMERIC.test(fields[3]) ? 4 : 3)
    .map((field: string): number => is.read(is.between(0, 255), field) ?? NaN);
  if (red + green + blue + alpha >= 0) return [red, green, blue, alpha];
  throw new InputError(
    `${
      excerpt(fields.join(" "))
    } is not a colour: three numbers from 0 to 255, or a name. ${SHAPE}`,
  );
}

/** GMT gives both ends of a range on one line, where GDAL's tables have a height and a label. */
function stopsOf(fields: readonly string[], ranges: boolean): Stop[] {
  const stop = ([height, ...colour]: readonly string[]): Stop => [
    heightOf(height),
    ...colourOf(colour),
  ];
  const half = NUMERIC.test(fields[1]) ? 4 : 2;
  return ranges
    ? [stop(fields.slice(0, half)), stop(fields.slice(half, 2 * half))]
    : [stop(fields)];
}

/** In QGIS's discrete tables, each colour holds from the height before it up to its own. */
function stepped(stops: readonly Stop[]): Stop[] {
  return stops.flatMap((stop: Stop, at: number): Stop[] => {
    const [, ...colour] = stop;
    return at === 0 ? [stop] : [[stops[at - 1][0], ...colour], stop];
  });
}

/** Throws an `InputError` that names the line. */
export function parseColourTable(file: string, text: string): ColourTable {
  if (/^\s*#.*COLOR_MODEL\s*=\s*\+?(HSV|CMYK)/im.test(text)) {
    throw new InputError("its colours are not red, green and blue, which alone are read.");
  }
  const ranges = /\.cpt$/i.test(file) || /COLOR_MODEL/.test(text), found: Stop[] = [];
  const discrete = /^INTERPOLATION:\s*DISCRETE/im.test(text);
  text.split(/\r\n?|\n/).forEach((line: string, index: number): void => {
    const fields = fieldsOf(discrete ? line.replace(/^inf\b/i, "1e12") : line);
    if (fields.length === 0 || COMMENT.test(line) || NO_HEIGHT.test(fields[0])) return;
    // A title or a header may stand above the table, but nothing that ends in a colour.
    const heading = !NUMERIC.test(fields[0]) &&
      fields.filter((one) => NUMERIC.test(one)).length < 3;
    if (heading && found.length === 0 && !Object.hasOwn(NAMED, fields[1] ?? "")) return;
    try {
      found.push(...stopsOf(fields, ranges));
    } catch (error) {
      throw new InputError(`line ${index + 1}: ${(error as Error).message}`);
    }
  });
  const stops = discrete ? stepped(found) : found;
  if (stops.length === 0) throw new InputError(`it holds no colours. ${SHAPE}`);
  if (stops.length > MOST_STOPS) {
    throw new InputError(`it has ${stops.length} colours, and the most is ${MOST_STOPS}.`);
  }
  if (stops.every((stop) => Math.max(stop[1], stop[2], stop[3]) <= 1) && stops.length > 1) {
    throw new InputError("its colours run from 0 to 1, which is all black. Multiply them by 255.");
  }
  return { file, stops };
}
