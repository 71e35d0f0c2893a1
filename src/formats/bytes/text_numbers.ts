import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { type Block, rowsPerBlock } from "./raster.ts";
import { cutShort, pieces, type Source } from "./source.ts";

const [LINE_FEED, RETURN, SPACE, HASH, COMMA, MINUS, POINT, ZERO, SEMICOLON] = new TextEncoder()
  .encode("\n\r #,-.0;");
/** So many digits fit a double exactly, and one division then rounds as the parser would. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, n: number) => Number(`1e${n}`));
const LONGEST_WORD = 400;

const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
/** How C libraries, R and GRASS spell a missing value. */
const MISSING = /^([-+]?(nan(\(ind\))?|inf|infinity|1[.,]#(qnan|ind|inf)0*)|na|null|\*)$/i;

/** A number with a decimal point or comma; NaN if it spells "missing"; null if it is neither. */
export function parseNumber(word: string): number | null {
  if (DECIMAL.test(word)) return Number(word.replace(",", "."));
  return MISSING.test(word) ? NaN : null;
}

function isGap(byte: number): boolean {
  return byte <= SPACE || byte === SEMICOLON;
}

/** Streams the numbers in a text, however they are spread over lines. `#` starts a comment. */
class NumberReader {
  readonly #pieces: Iterator<Uint8Array>;
  #text: Uint8Array = new Uint8Array(0);
  #at: number = 0;
  #ended: boolean = false;
  #inComment: boolean = false;
  #line: number;
  // The evidence for what commas mean.
  #sawPoint: boolean = false;
  #sawDecimalComma: boolean = false;
  #sawHundreds: boolean = false;
  #sawVoid: boolean = false;
  #grouped: string | null = null;

  constructor(source: Source, start: number, line: number) {
    this.#pieces = pieces(source, start);
    this.#line = line;
  }

  /** Returns how many it read, which is fewer than `out` holds only at the end of the text. */
  fill(out: Float64Array): number {
    let count = 0;
    while (count < out.length && this.#skipGap()) out[count++] = this.#readWord();
    return count;
  }

  /** 1,234 beside 987, 1.5 or -9999, and never 1,23, may have a thousands separator. */
  checkCommas(header: string, notes: string[]): void {
    if (!this.#grouped || this.#sawDecimalComma || /\d,\d/.test(header.replace(/#.*/g, ""))) return;
    if (!(this.#sawHundreds || this.#sawPoint || this.#sawVoid || /\d\.\d/.test(header))) {
      const note = `The comma in ${this.#grouped} is taken as a decimal mark; if it separates ` +
        "thousands, save the numbers without it.";
      if (!notes.includes(note)) notes.push(note);
      return;
    }
    throw new InputError(
      `${this.#grouped} may have a thousands separator or a decimal comma. ` +
        "Save the numbers with decimal points and no separators.",
    );
  }

  /** Moves to the next word, all of which is then in the buffer; false if there is none. */
  #skipGap(): boolean {
    for (;; this.#at++) {
      if (this.#at + LONGEST_WORD >= this.#text.length && !this.#ended) this.#refill();
      if (this.#at >= this.#text.length) return false;
      const byte = this.#text[this.#at];
      if (byte === LINE_FEED || byte === RETURN) {
        if (byte === LINE_FEED || this.#text[this.#at + 1] !== LINE_FEED) this.#line++;
        this.#inComment = false;
      } else if (byte === HASH) this.#inComment = true;
      else if (!this.#inComment && !isGap(byte)) return true;
    }
  }

  #refill(): void {
    const next = this.#pieces.next();
    this.#ended = next.done === true;
    if (next.done) return;
    const rest = this.#text.subarray(this.#at);
    this.#text = new Uint8Array(rest.length + next.value.length);
    this.#text.set(rest);
    this.#text.set(next.value, rest.length);
    this.#at = 0;
  }

  #readWord(): number {
    const text = this.#text, start = this.#at, limit = Math.min(text.length, start + LONGEST_WORD);
    const negative = text[start] === MINUS;
    let at = negative ? start + 1 : start, whole = 0, digits = 0, mark = -1, plain = true;
    for (; at < limit; at++) {
      const byte = text[at];
      if (byte >= ZERO && byte <= ZERO + 9) {
        whole = whole * 10 + (byte - ZERO);
        digits++;
      } else if (isGap(byte)) break;
      else if (mark < 0 && (byte === POINT || byte === COMMA)) mark = at;
      else plain = false;
    }
    this.#at = at;
    const decimals = mark < 0 ? 0 : at - mark - 1;
    if (mark < 0) this.#sawHundreds ||= digits === 3 && !negative;
    else if (text[mark] === POINT) this.#sawPoint = true;
    else if (decimals !== 3 || digits > 6 || whole < 1000) this.#sawDecimalComma = true;
    else {
      this.#grouped ??= `${excerpt(this.#word(start))} on line ${this.#line}`;
      this.#sawVoid ||= negative && [9999, 32767, 32768].includes(whole);
    }
    if (plain && digits > 0 && digits <= EXACT_DIGITS) {
      return (negative ? 0 - whole : whole) / POWERS_OF_TEN[decimals];
    }
    const word = this.#word(start);
    const value = at - start < LONGEST_WORD ? parseNumber(word) : null;
    if (value !== null) return value;
    throw new InputError(
      `${excerpt(word)} on line ${this.#line} is not a number. ` +
        (word.includes(",") ? "Separate values with spaces, not commas." : "Correct that line."),
    );
  }

  #word(start: number): string {
    return UTF8.decode(this.#text.subarray(start, this.#at));
  }
}

const UTF8 = new TextDecoder();

/** The rows of a grid of numbers that follows `header`, which is the text of its first bytes. */
export function* textBlocks(
  source: Source,
  header: string,
  { width, height, bands }: { width: number; height: number; bands: number },
  notes: string[] = [],
): Generator<Block> {
  const reader = new NumberReader(source, header.length, header.split(/\r\n?|\n/).length);
  const perRow = width * bands, most = Math.min(height, rowsPerBlock(perRow * 8));
  const buffer = new Float64Array(most * perRow);
  const promise = `the header promises ${width} × ${height} cells`;
  for (let top = 0; top < height; top += most) {
    const rows = Math.min(most, height - top), samples = buffer.subarray(0, rows * perRow);
    const count = reader.fill(samples);
    if (count < samples.length) {
      throw cutShort(`${promise}, but there are only ${top * perRow + count} values`);
    }
    yield { left: 0, top, width, height: rows, samples };
  }
  if (reader.fill(new Float64Array(1)) > 0) {
    throw new InputError(`${promise}, but there are more values. Correct the header.`);
  }
  reader.checkCommas(header, notes);
}
