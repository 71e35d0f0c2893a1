// Readers for the text after a flag. Each knows what it expects, for errors and for the manual.

export interface Value<T> {
  /** Completes "expected …". */
  readonly expected: string;
  /** Undefined where the text is not what is expected. */
  read(text: string): T | undefined;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Products of a few such numbers still fit the renderer's 32-bit floats. */
const HUGE = 1e12;
const TINY = 1e-9;

function decimal(expected: string, accepts: (value: number) => boolean): Value<number> {
  return {
    expected,
    read(text: string): number | undefined {
      // Web pages and word processors write a minus sign of their own.
      const plain = text.trim().replace("\u2212", "-");
      return DECIMAL.test(plain) && accepts(Number(plain)) ? Number(plain) : undefined;
    },
  };
}

export function between(low: number, high: number): Value<number> {
  return decimal(`a number from ${low} to ${high}`, (n: number): boolean => n >= low && n <= high);
}

export function whole(low: number, high: number): Value<number> {
  return decimal(
    `a whole number from ${low} to ${high}`,
    (n: number): boolean => Number.isInteger(n) && n >= low && n <= high,
  );
}

export const NUMBER: Value<number> = { ...between(-HUGE, HUGE), expected: "a number within ±1e12" };
export const POSITIVE: Value<number> = {
  ...between(TINY, HUGE),
  expected: "a number above 0, from 1e-9 to 1e12",
};
export const NOT_NEGATIVE: Value<number> = {
  ...between(0, HUGE),
  expected: "a number from 0 to 1e12",
};
export const INDEX: Value<number> = whole(0, 0x7fffffff);

export const SAMPLE: Value<number> = {
  expected: "a number, or nan",
  read: (text: string): number | undefined =>
    /^nan$/i.test(text) ? NaN : between(-Number.MAX_VALUE, Number.MAX_VALUE).read(text),
};

export const FILE: Value<string> = {
  expected: "a file's name (write ./--name for one that starts like a flag)",
  read: (text: string): string | undefined =>
    text === "" || text.startsWith("--") ? undefined : text,
};

export function oneOf<const T extends string>(choices: readonly T[]): Value<T> {
  return {
    expected: `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
    read: (text: string): T | undefined =>
      choices.find((choice: T): boolean => choice === text.toLowerCase()),
  };
}

export function orOff(value: Value<number>): Value<number | "off"> {
  return {
    expected: `${value.expected}, or off`,
    read: (text: string): number | "off" | undefined =>
      text.toLowerCase() === "off" ? "off" : value.read(text),
  };
}

/** A fixed count of numbers, each with its own reader. */
export function list<T extends number[]>(
  expected: string,
  parts: { [K in keyof T]: Value<T[K]> },
  separator: string | RegExp = ",",
): Value<T> {
  return {
    expected,
    read(text: string): T | undefined {
      const words = text.split(separator);
      if (words.length !== parts.length) return undefined;
      const numbers = words.map((word: string, i: number): unknown => parts[i].read(word));
      return numbers.includes(undefined) ? undefined : numbers as T;
    },
  };
}

/** Two numbers, the second the greater. */
export function rising(expected: string, part: Value<number>): Value<[number, number]> {
  return {
    expected,
    read(text: string): [number, number] | undefined {
      const pair = list(expected, [part, part]).read(text);
      return pair && pair[0] < pair[1] ? pair : undefined;
    },
  };
}

export function dimensions(longest: number): Value<[number, number]> {
  const side = whole(1, longest);
  return list(`WIDTHxHEIGHT, each from 1 to ${longest}`, [side, side], /[x×]/i);
}

export const CELL_SIZE: Value<[number, number]> = {
  expected: "X or X,Y, above 0",
  read: (text: string): [number, number] | undefined =>
    list("", [POSITIVE, POSITIVE]).read(text.includes(",") ? text : `${text},${text}`),
};

export const STEP: Value<number> = {
  expected: "a power of two from 1/64 to 16384, such as 4 or 0.5",
  read(text: string): number | undefined {
    const step = text.startsWith("1/") ? 1 / Number(text.slice(2)) : POSITIVE.read(text);
    for (let power = 1 / 64; power <= 16384; power *= 2) if (power === step) return step;
    return undefined;
  },
};

/** In hours. */
export const TIME: Value<number> = {
  expected: "a time of day as HH:MM, such as 17:45",
  read(text: string): number | undefined {
    const match = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text);
    return match ? Number(match[1]) + Number(match[2]) / 60 : undefined;
  },
};

/** The first and the last frame. */
export const FRAMES: Value<[number, number]> = {
  expected: "a count of 1 or more, or a range FIRST-LAST such as 0-299",
  read(text: string): [number, number] | undefined {
    const count = INDEX.read(text);
    if (count !== undefined) return count > 0 ? [0, count - 1] : undefined;
    const range = list("", [INDEX, INDEX], "-").read(text);
    return range && range[0] <= range[1] ? range : undefined;
  },
};
