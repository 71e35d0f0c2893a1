// What the command line's parser does for flags, for options that come from a program.

/** What a value must be, in words, and the test of it. */
export type Check = readonly [wanted: string, accepts: (value: unknown) => boolean];

/** A check for every option; null where the option is checked as it is used. */
export type Checks<Options> = { readonly [Name in keyof Options]-?: Check | null };

export function between(low: number, high: number): Check {
  return [
    `a number from ${low} to ${high}`,
    (value: unknown): boolean => typeof value === "number" && value >= low && value <= high,
  ];
}

export function whole(low: number, high: number): Check {
  const [, inRange] = between(low, high);
  return [
    `a whole number from ${low} to ${high}`,
    (value: unknown): boolean => Number.isInteger(value) && inRange(value),
  ];
}

export function oneOf(choices: readonly unknown[]): Check {
  return [`one of ${choices.join(", ")}`, (value: unknown): boolean => choices.includes(value)];
}

export function orOff([wanted, accepts]: Check): Check {
  return [`${wanted}, or "off"`, (value: unknown): boolean => value === "off" || accepts(value)];
}

export function tuple(wanted: string, ...parts: Check[]): Check {
  return [
    wanted,
    (value: unknown): boolean =>
      Array.isArray(value) && value.length === parts.length &&
      parts.every(([, accepts]: Check, i: number): boolean => accepts(value[i])),
  ];
}

export function rising(part: Check): Check {
  const [wanted, isPair] = tuple(`a low and a higher value, each ${part[0]}`, part, part);
  return [
    wanted,
    (value: unknown): boolean => isPair(value) && (value as number[])[0] < (value as number[])[1],
  ];
}

/** Throws for a bad value, and for a misspelt name, which would otherwise do nothing in silence. */
export function checkOptions<Options extends object>(
  options: Options,
  checks: Checks<Options>,
): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(checks, name)) {
      throw new RangeError(
        `Unknown option "${name}"; there are ${Object.keys(checks).join(", ")}.`,
      );
    }
    const check = checks[name as keyof Options];
    if (value === undefined || check === null || check[1](value)) continue;
    throw new RangeError(`The option ${name} must be ${check[0]}, not ${Deno.inspect(value)}.`);
  }
}
