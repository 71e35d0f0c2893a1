// deno-lint-ignore-file no-control-regex -- DOS ends a text with a control character
// A table of x, y and height, as survey offices, scripts and spreadsheets write it.
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { checkWholeBytes } from "../bytes/limits.ts";
import { pacer } from "../bytes/scan.ts";
import { pieces, type Source } from "../bytes/source.ts";
import { parseNumber } from "../bytes/text_numbers.ts";

export interface Points {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  /** NaN where a point has no height. */
  readonly zs: Float64Array;
}

/** How the lines of a table are divided, and which fields are x, y and the height. */
interface Layout {
  readonly separator: string;
  readonly fieldCount: number;
  readonly columns: readonly number[];
  /** How many numeric fields those were guessed among; 0 if there was no choice to make. */
  readonly guessedAmong: number;
}

/** A space stands for any run of blanks. */
const SEPARATORS = [";", "\t", ",", "|", " "];
const COLUMN_NAMES = [
  /^(x|lon|long|lng|longitude|e|east|easting)(?![a-z])|^point_x/i,
  /^(y|lat|latitude|n|north|northing)(?![a-z])|^point_y/i,
  /^(z|h|alt|altitude|elev?|elevation|height|value)(?![a-z])|^point_z/i,
];
const LINE_END = /\r\n?|\n/;
/** An empty row, or a comment; but #N/A and #DIV/0! are a spreadsheet's errors. */
const BLANK = /^[\s;,"\x1a]*$|^\s*#(?!N\/A|[A-Z/0]+[!?])/;
const MOST_TITLE_LINES = 30;
/** A point may have a colour, a normal and an intensity. More numbers are a row of heights. */
const MOST_UNNAMED = 10;
const LONGEST_LINE = 1 << 20;
/** What 1234 looks like with a thousands separator, and 1.234 with a decimal comma. */
const GROUPED = /^[-+]?[1-9]\d{0,2},\d{3}$/;

function split(line: string, separator: string): string[] {
  if (separator === " ") return line.replaceAll('"', "").trim().split(/\s+/);
  if (!line.includes('"')) return line.split(separator);
  const fields = [""];
  // Every other piece lies between quotes, where a separator is text.
  line.split('"').forEach((piece: string, n: number): void => {
    const [first, ...others] = n % 2 === 1 ? [piece] : piece.split(separator);
    fields.push(fields.pop() + first, ...others);
  });
  return fields;
}

/** Which of a heading's fields are x, y and the height; −1 for those that it doesn't name. */
function namedColumns(heading: string, separator: string): number[] {
  const names = split(heading.replace(/^\s*#/, ""), separator).map((name) => name.trim());
  return COLUMN_NAMES.map((name: RegExp) => names.findIndex((one: string) => name.test(one)));
}

function numericFields(fields: string[]): number[] {
  return [...fields.keys()].filter((n: number): boolean => parseNumber(fields[n].trim()) !== null);
}

/** The layout of a table whose first row of data is `line`; null if that is no such row. */
function layoutOf(line: string, heading: string): Layout | null {
  for (const separator of SEPARATORS) {
    const fields = split(line, separator), fieldCount = fields.length;
    const named = namedColumns(heading, separator), numeric = numericFields(fields);
    // Under a full heading, a row is data even if it is faulty, so that its fault is told.
    const headed = Math.min(...named) >= 0 && Math.max(...named) < fieldCount &&
      split(heading.replace(/^\s*#/, ""), separator).length <= fieldCount;
    if (headed && /\p{Nd}/u.test(line)) {
      return { separator, fieldCount, columns: named, guessedAmong: 0 };
    }
    if (numeric.length < 3) continue;
    // Two names are enough to tell the order.
    const rest = numeric.filter((n: number): boolean => n !== named[0] && n !== named[1]);
    const placed = rest.length === numeric.length - 2;
    const columns = placed ? [named[0], named[1], rest[0]] : numeric.slice(0, 3);
    return {
      separator,
      fieldCount,
      columns,
      guessedAmong: numeric.length > 3 ? numeric.length : 0,
    };
  }
  return null;
}

/** The fields of a line that is no point, if most start with a digit, as a title's don't. */
function faultyPoint(line: string): string[] | undefined {
  return SEPARATORS.map((separator: string): string[] => split(line, separator)).find((fields) => {
    const figures = fields.filter((field: string): boolean => /^\s*-?\p{Nd}/u.test(field)).length;
    return figures >= 2 && figures > fields.length / 2;
  });
}

/** Whether a text that starts so is a table of points. */
export function startsWithPoints(text: string): boolean {
  const isHeading = (line: string): boolean =>
    SEPARATORS.some((separator): boolean => !namedColumns(line, separator).includes(-1));
  return !text.includes("\0") &&
    text.split(LINE_END, MOST_TITLE_LINES).some((line) => layoutOf(line, "") ?? isHeading(line));
}

/** The lines of a text, many at a time. */
function* linesOf(source: Source): Generator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for (const piece of pieces(source)) {
    const text = rest + decoder.decode(piece, { stream: true });
    // A return at the very end may be half of a line end.
    const held = text.endsWith("\r") ? "\r" : "";
    const lines = text.slice(0, text.length - held.length).split(LINE_END);
    rest = lines.pop() + held;
    if (rest.length > LONGEST_LINE) throw new InputError("its lines are too long for x, y and z.");
    yield lines;
  }
  yield [rest];
}

class PointReader {
  count: number = 0;
  columns: Float64Array[] = [0, 1, 2].map((): Float64Array => new Float64Array(1024));
  readonly #notes: string[];
  #line: number = 0;
  #heading: string = "";
  #layout: Layout | null = null;
  #grouped: string | null = null;
  #sawDecimalComma: boolean = false;

  constructor(notes: string[]) {
    this.#notes = notes;
  }

  read(line: string): void {
    this.#line++;
    if (!this.#layout) this.#findLayout(line);
    if (!this.#layout || BLANK.test(line) || line === this.#heading) return;
    const { separator, fieldCount, columns } = this.#layout, fields = split(line, separator);
    if (fields.length > fieldCount && !BLANK.test(fields.slice(fieldCount).join(""))) {
      throw new InputError(
        `line ${this.#line} has ${fields.length} fields, and the first point ${fieldCount}. ` +
          "Correct that line, or save the numbers without thousands separators.",
      );
    }
    if (this.count === this.columns[0].length) this.#grow();
    for (let n = 0; n < 3; n++) this.columns[n][this.count] = this.#number(fields[columns[n]], n);
    this.count++;
  }

  noPoints(): InputError {
    return new InputError("no line near its start has three numbers: x, y and a height.");
  }

  checkCommas(): void {
    if (!this.#grouped || this.#sawDecimalComma) return;
    throw new InputError(
      `${this.#grouped} may have a thousands separator or a decimal comma. ` +
        "Save the numbers with decimal points and no separators.",
    );
  }

  #sayColumns({ columns, guessedAmong }: Layout): void {
    if (guessedAmong > MOST_UNNAMED) {
      throw new InputError(
        "it is a table of numbers with no header. If they are heights, put these lines first:\n" +
          `ncols ${guessedAmong}, nrows ROWS, xllcorner 0, yllcorner 0 and cellsize METRES, with spaces between the values.`,
      );
    }
    this.#notes.push(
      `Columns ${columns.map((n: number) => n + 1).join(", ")} are taken as x, y and the height; ` +
        "a first line that names them x, y and z overrides.",
    );
  }

  #findLayout(line: string): void {
    if (this.#line > MOST_TITLE_LINES) throw this.noPoints();
    this.#layout = BLANK.test(line) ? null : layoutOf(line, this.#heading);
    if (this.#layout?.guessedAmong) this.#sayColumns(this.#layout);
    if (this.#layout) return;
    // Reading a faulty first point tells its fault, where passing it over as a title would lose it.
    const fields = BLANK.test(line) ? undefined : faultyPoint(line);
    if (fields) { for (const n of [0, 1, 2]) this.#number(fields[n] || undefined, n); }
    if (/[a-z]/i.test(line)) this.#heading = line;
  }

  #grow(): void {
    checkWholeBytes(this.count * 3 * 8);
    this.columns = this.columns.map((column: Float64Array): Float64Array => {
      const grown = new Float64Array(2 * column.length);
      grown.set(column);
      return grown;
    });
  }

  #number(field: string | undefined, column: number): number {
    if (field === undefined) {
      throw new InputError(`line ${this.#line} doesn't have x, y and a height. Correct that line.`);
    }
    const word = field.trim(), isHeight = column === 2;
    const value = word === "" ? NaN : parseNumber(word);
    if (value === null || !(isHeight || Number.isFinite(value))) {
      throw new InputError(
        `${excerpt(word)} on line ${this.#line} is not a number. Correct that line.` +
          (this.count === 0 ? "\nA table of places to show on a map goes after --overlay." : ""),
      );
    }
    if (word.includes(",")) {
      if (GROUPED.test(word)) this.#grouped ??= `${excerpt(word)} on line ${this.#line}`;
      else this.#sawDecimalComma = true;
    }
    return value;
  }
}

/** Reads every point. Titles may come first, and a heading may name the columns in any order. */
export async function readPoints(source: Source, notes: string[]): Promise<Points> {
  const reader = new PointReader(notes), pace = pacer();
  for (const lines of linesOf(source)) {
    for (const line of lines) reader.read(line);
    await pace(0);
  }
  if (reader.count === 0) throw reader.noPoints();
  reader.checkCommas();
  const [xs, ys, zs] = reader.columns.map((column) => column.subarray(0, reader.count));
  return { xs, ys, zs };
}
