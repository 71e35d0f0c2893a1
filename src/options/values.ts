// The kinds of value that options take. One kind serves a flag's text, a library call and a path
// file, so all three have the same range.

export interface Check {
  /** Completes "expected …" for a flag. */
  readonly expected: string;
  /** Completes "must be …" for a program or a path file, where that reads differently. */
  readonly shape?: string;
  accepts(value: unknown): boolean;
}

export interface Value<T> extends Check {
  /** Every value that it takes, if they are few. */
  readonly choices?: readonly T[];
  /** Whether the name of an overlay's feature may stand for it, until that has been found. */
  readonly takesNames?: true;
  /** What a flag's text stands for. The result has yet to pass `accepts`. */
  parse(text: string): unknown;
  accepts(value: unknown): value is T;
  /** The text that `parse` turns back into this value. Default: `String`. */
  write?(value: T): string;
}

/** Undefined where the text is not what is expected. */
export function read<T>(kind: Value<T>, text: string): T | undefined {
  const value = kind.parse(text);
  return kind.accepts(value) ? value : undefined;
}

export function shapeOf(kind: Check): string {
  return kind.shape ?? kind.expected;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Products of a few such numbers still fit the renderer's 32-bit floats. */
const HUGE = 1e12;
const TINY = 1e-9;

function parseDecimal(text: string): number | undefined {
  // Web pages and word processors write a minus sign of their own.
  const plain = text.trim().replace("\u2212", "-");
  return DECIMAL.test(plain) ? Number(plain) : undefined;
}

export function numberWhere(expected: string, test: (value: number) => boolean): Value<number> {
  return {
    expected,
    parse: parseDecimal,
    accepts: (value: unknown): value is number => typeof value === "number" && test(value),
  };
}

export function between(
  low: number,
  high: number,
  expected: string = `a number from ${low} to ${high}`,
): Value<number> {
  return numberWhere(expected, (n: number): boolean => n >= low && n <= high);
}

export function whole(low: number, high: number): Value<number> {
  return numberWhere(
    `a whole number from ${low} to ${high}`,
    (n: number): boolean => Number.isInteger(n) && n >= low && n <= high,
  );
}

export const NUMBER: Value<number> = between(-HUGE, HUGE, "a number within ±1e12");
export const POSITIVE: Value<number> = between(TINY, HUGE, "a number above 0, from 1e-9 to 1e12");
export const NOT_NEGATIVE: Value<number> = between(0, HUGE, "a number from 0 to 1e12");
export const INDEX: Value<number> = whole(0, 0x7fffffff);
export const COUNT: Value<number> = whole(1, 0x7fffffff);
export const PITCH: Value<number> = between(-90, 90);

export const SAMPLE: Value<number> = {
  ...numberWhere("a number, or nan", (): boolean => true),
  parse: (text: string): unknown => /^nan$/i.test(text) ? NaN : parseDecimal(text),
};

/** What an option without a value holds. */
export const SWITCH: Value<boolean> = {
  expected: "true or false",
  choices: [false, true],
  parse: (): boolean => true,
  accepts: (value: unknown): value is boolean => typeof value === "boolean",
};

export const FILE: Value<string> = {
  expected: "a file's name (write ./--name for one that starts like a flag)",
  shape: "a file's name",
  parse: (text: string): unknown => text.startsWith("--") ? undefined : text,
  accepts: (value: unknown): value is string => typeof value === "string" && value !== "",
};

/** A file that the command reads, and so never writes over. */
export const INPUT: Value<string> = { ...FILE };

/** An input that the command reads as a picture. A program hands over the picture itself. */
export const PICTURE: Value<string> = { ...FILE };

export function oneOf<const T extends string>(choices: readonly T[]): Value<T> {
  return {
    expected: `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
    shape: `one of ${choices.join(", ")}`,
    choices,
    parse: (text: string): string => text.toLowerCase(),
    accepts: (value: unknown): value is T => choices.includes(value as T),
  };
}

export function orOff(kind: Value<number>): Value<number | "off"> {
  return {
    expected: `${kind.expected}, or off`,
    shape: `${shapeOf(kind)}, or "off"`,
    parse: (text: string): unknown => text.toLowerCase() === "off" ? "off" : kind.parse(text),
    accepts: (value: unknown): value is number | "off" => value === "off" || kind.accepts(value),
  };
}

/** A fixed count of numbers, each of its own kind. */
export function list<T extends number[]>(
  expected: string,
  parts: { [K in keyof T]: Value<T[K]> },
  separator: string | RegExp = ",",
): Value<Readonly<T>> {
  return {
    expected,
    shape: `an array of ${expected}`,
    parse: (text: string): unknown => text.split(separator).map(parseDecimal),
    accepts: (value: unknown): value is Readonly<T> =>
      Array.isArray(value) && value.length === parts.length &&
      parts.every((part: Value<number>, at: number): boolean => part.accepts(value[at])),
  };
}

type Pair = readonly [number, number];

/** Two numbers, the second the greater. */
export function rising(expected: string, part: Value<number>): Value<Pair> {
  const pair = list(expected, [part, part]);
  return {
    ...pair,
    accepts: (value: unknown): value is Pair => pair.accepts(value) && value[0] < value[1],
  };
}

export function dimensions(longest: number): Value<Pair> {
  const side = whole(1, longest), range = `each from 1 to ${longest}`;
  return {
    ...list(`WIDTHxHEIGHT, ${range}`, [side, side], /[x×]/i),
    shape: `[width, height], ${range}`,
    write: (size: Pair): string => size.join("x"),
  };
}

export const CELL_SIZE: Value<Pair> = {
  ...list("X or X,Y, above 0", [POSITIVE, POSITIVE]),
  shape: "[across, down], both above 0",
  parse: (text: string): unknown =>
    (text.includes(",") ? text.split(",") : [text, text]).map(parseDecimal),
  write: ([across, down]: Pair): string => across === down ? `${across}` : `${across},${down}`,
};

const STEPS = Array.from({ length: 21 }, (_: unknown, n: number): number => (1 << n) / 64);

export const STEP: Value<number> = {
  ...numberWhere("a power of two from 1/64 to 16384, such as 4 or 0.5", (n) => STEPS.includes(n)),
  shape: "one of the powers of two from 1/64 to 16384",
  parse: (text: string): unknown =>
    text.startsWith("1/") ? 1 / Number(text.slice(2)) : parseDecimal(text),
};

/** Hours as HH:MM. */
export function formatTime(hours: number): string {
  const minutes = Math.round(hours * 60);
  const two = (n: number): string => String(n).padStart(2, "0");
  return `${two(Math.floor(minutes / 60))}:${two(minutes % 60)}`;
}

/** In hours. */
export const TIME: Value<number> = {
  ...between(0, 24, "a time of day as HH:MM, such as 17:45"),
  shape: "an hour from 0 to 24",
  parse(text: string): unknown {
    const match = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text);
    return match && Number(match[1]) + Number(match[2]) / 60;
  },
  write: formatTime,
};

const RANGE = list("", [INDEX, INDEX], "-");

/** The first and the last frame. */
export const FRAMES: Value<Pair> = {
  expected: "a count of 1 or more, or a range FIRST-LAST such as 0-299",
  parse(text: string): unknown {
    const count = read(INDEX, text);
    return count === undefined ? RANGE.parse(text) : [0, count - 1];
  },
  accepts: (value: unknown): value is Pair => RANGE.accepts(value) && value[0] <= value[1],
  write: (range: Pair): string => range.join("-"),
};
