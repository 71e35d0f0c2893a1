// Every option, declared once. Flags, the help, docs/options.md, the library's checks, path files,
// the keys and the command printed at exit all follow from these rows.

import { EXPORT } from "./export.ts";
import { LAYERS } from "./layers.ts";
import { LOOK } from "./look.ts";
import {
  type CommandName,
  type Group,
  GROUPS,
  type Option,
  textOf,
  type ValuesOf,
  type WithDefaults,
} from "./option.ts";
import { PROGRAM } from "./program.ts";
import { READING } from "./reading.ts";
import { SESSION } from "./session.ts";
import { START } from "./start.ts";
import { OVERLAYS, PICTURES, WORLD } from "./world.ts";

const TABLE = {
  ...READING,
  ...WORLD,
  ...PICTURES,
  ...LAYERS,
  ...OVERLAYS,
  ...LOOK,
  ...START,
  ...SESSION,
  ...PROGRAM,
  ...EXPORT,
};

export const OPTIONS: Readonly<Record<string, Option>> = TABLE;

/** The options of a command line. Those with a default are always there. */
export type Options = WithDefaults<ValuesOf<typeof TABLE>, typeof TABLE>;

/** One way to give an option on the command line. */
export interface Flag {
  /** With its dashes. */
  readonly name: string;
  readonly key: string;
  readonly option: Option;
  /** Whether it turns a switch off. */
  readonly negated: boolean;
  readonly help: string;
}

function flagsOf(key: string, option: Option): Flag[] {
  const name = option.flag ?? key.replace(/[A-Z]/g, (letter) => "-" + letter.toLowerCase());
  const { help, negation } = option;
  return [
    ...option.default === true ? [] : [{ name: `--${name}`, key, option, negated: false, help }],
    ...negation ? [{ name: `--no-${name}`, key, option, negated: true, help: negation }] : [],
  ];
}

export const FLAGS: readonly Flag[] = Object.entries(OPTIONS).flatMap((row) => flagsOf(...row));

/** The flag that gives an option; of a switch with two, the one that gives `value`. */
export function flagOf(key: string, value?: unknown): string {
  const flags = flagsOf(key, OPTIONS[key]);
  return (flags.find(({ negated }) => negated === (value === false)) ?? flags[0]).name;
}

/** The words of a command line that give an option this value. */
export function wordsOf(key: string, value: unknown): string[] {
  const option = OPTIONS[key];
  if (!option.takes) return [flagOf(key, value)];
  const values = option.repeats ? value as unknown[] : [value];
  return values.flatMap((one) => [flagOf(key), textOf(option, one)]);
}

export function commandsOf({ commands, group }: Option): readonly CommandName[] {
  return commands ?? GROUPS[group];
}

/** The flags under each heading. */
export function groupedFlags(): [Group, Flag[]][] {
  return (Object.keys(GROUPS) as Group[])
    .map((group) => [group, FLAGS.filter(({ option }) => option.group === group)]);
}

/** As the help shows it: `-o, --output FILE`. */
export function synopsisOf({ name, option: { short, takes } }: Flag): string {
  return (short ? `${short}, ` : "") + name + (takes ? ` ${takes[0]}` : "");
}

/** What holds when a flag is left out, in words; "" where that goes without saying. */
export function defaultOf({ option }: Flag): string {
  const fixed = option.takes && option.default !== undefined;
  return option.otherwise ?? (fixed ? textOf(option, option.default) : "");
}
