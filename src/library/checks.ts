// What the command line's parser does for flags, for options that come from a program.

import { kindOf, type Option } from "../options/option.ts";
import { type Check, shapeOf } from "../options/values.ts";

/** The kind of each option; null where the option is checked as it is used. */
export type Checks = Readonly<Record<string, Check | null>>;

function arrayOf(kind: Check): Check {
  return {
    expected: `an array, each ${shapeOf(kind)}`,
    accepts: (value: unknown): boolean => Array.isArray(value) && value.every(kind.accepts),
  };
}

export function checksOf(rows: Readonly<Record<string, Option>>): Checks {
  return Object.fromEntries(
    Object.entries(rows).map((
      [key, row],
    ) => [key, row.repeats ? arrayOf(kindOf(row)) : kindOf(row)]),
  );
}

/** Short, and with NaN as it is. A page checks its options too, so this can't be Node's `inspect`. */
function shown(value: unknown, depth: number = 0): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  const isList = Array.isArray(value);
  const inside = depth > 1 || ArrayBuffer.isView(value) ? "…" : Object.entries(value).slice(0, 9)
    .map(([key, one]) => (isList ? "" : `${key}: `) + shown(one, depth + 1)).join(", ");
  return isList ? `[ ${inside} ]` : `{ ${inside} }`;
}

export const IMAGE: Check = {
  expected: "an image, such as loadImage() gives",
  accepts: (value: unknown): boolean => typeof value === "object" && "data" in Object(value),
};

/** Throws for a bad value, and for a misspelt name, which would otherwise do nothing in silence. */
export function checkOptions(options: object, checks: Checks): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(checks, name)) {
      throw new RangeError(
        `Unknown option "${name}"; there are ${Object.keys(checks).join(", ")}.`,
      );
    }
    const kind = checks[name];
    if (value === undefined || kind === null || kind.accepts(value)) continue;
    throw new RangeError(`The option ${name} must be ${shapeOf(kind)}, not ${shown(value)}.`);
  }
}

/** A note for each pair of options that the command refuses together, and of which one is lost. */
export function rivalNotes(options: object, rows: Readonly<Record<string, Option>>): string[] {
  const given = Object.entries(options)
    .filter(([, value]): boolean => value !== undefined && value !== false).map(([name]) => name);
  return given.flatMap((name: string): string[] =>
    (rows[name]?.excludes ?? []).filter((rival: string): boolean => given.includes(rival))
      .map((rival: string): string => `Only one of the options ${name} and ${rival} can hold.`)
  );
}
