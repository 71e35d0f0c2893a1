// What a row of the option table says.

import { SWITCH, type Value } from "./values.ts";

export type CommandName = "explore" | "render" | "info" | "profile" | "export";

/**
 * The first stage that an option reaches, and so what a change to it invalidates: the map that was
 * read, the world built from it, the baked light and colour, or only the view. "start" options
 * place the camera, "session" options belong to exploring, and "program" options to the command.
 */
export type OptionStage = "reading" | "world" | "bake" | "view" | "start" | "session" | "program";

const DRAWING: readonly CommandName[] = ["explore", "render", "export"];

/** The commands of a drawing option that `info` answers questions with too. */
export const AND_INFO: readonly CommandName[] = [...DRAWING, "info"];

/** The headings of the help and the manual, in order, with the commands that take their options. */
export const GROUPS = {
  "Reading the map": [...DRAWING, "info", "profile"],
  "Land": DRAWING,
  "Layers": DRAWING,
  "Overlays": DRAWING,
  "Water and sky": DRAWING,
  "Winter": DRAWING,
  "Camera and walker": DRAWING,
  "Picture and terminal": DRAWING,
  "Figures": DRAWING,
  "Exploring": ["explore"],
  "Rendering": ["render"],
  "Exporting": ["export"],
  "Info": ["info"],
  "Profile": ["profile"],
} as const satisfies Record<string, readonly CommandName[]>;

export type Group = keyof typeof GROUPS;

export interface Option<T = unknown> {
  readonly stage: OptionStage;
  readonly group: Group;
  /** The commands that take it, where they aren't its group's. */
  readonly commands?: readonly CommandName[];
  readonly help: string;
  /** What the help calls the value, and its kind. A switch has none. */
  readonly takes?: readonly [string, Value<T>];
  /** The help of a switch's `--no-` flag. A switch that is on by default has only that flag. */
  readonly negation?: string;
  /** The flag's name, where it isn't the key in kebab case. */
  readonly flag?: string;
  readonly short?: string;
  /** The value when it is left out. */
  readonly default?: T;
  /** What happens when it is left out, where that depends on the map or on other options. */
  readonly otherwise?: string;
  /** Each use adds a value. Of any other flag, the last use counts. */
  readonly repeats?: true;
  /** The keys of options that can't be given with this one. */
  readonly excludes?: readonly string[];
  /** The key of an option without which this one means nothing. */
  readonly needs?: string;
  /** What the status line and the list of keys call an option that changes while exploring. */
  readonly label?: string;
  /** The key that moves it to its next choice: one, or one for each key map. */
  readonly key?: string | { readonly arrows: string; readonly wasd: string };
  /** The keys that step a number down and up. */
  readonly steps?: readonly [string, string];
}

/** A row for each member of an interface, taking values of that member's type. */
export type Rows<Options> = {
  readonly [Key in keyof Options]-?: RowOf<NonNullable<Options[Key]>>;
};

type RowOf<T> = Option<T> | (T extends readonly (infer One)[] ? Option<One> & Repeated : never);
type Repeated = { readonly repeats: true };

type ValueOf<Row> = Row extends { takes: readonly [string, Value<infer T>] }
  ? Row extends Repeated ? readonly T[] : T
  : boolean;

/** The values that some rows take. */
export type ValuesOf<Table> = { readonly [Key in keyof Table]?: ValueOf<Table[Key]> };

/** The values of some options once their defaults are filled in. */
export type WithDefaults<Options, Table> =
  & Options
  & {
    readonly [Key in keyof Table as Table[Key] extends { default: unknown } ? Key : never]:
      NonNullable<Options[Key & keyof Options]>;
  };

export const FROM_MAP = "from the map";

export function kindOf(option: Option): Value<unknown> {
  return option.takes?.[1] ?? SWITCH;
}

/** A value as a flag's text. */
export function textOf(option: Option, value: unknown): string {
  return kindOf(option).write?.(value) ?? String(value);
}

/** Each row's value in `options` or else its default; rows with neither are left out. */
export function valuesOf<Options, Table extends Readonly<Record<string, Option>>>(
  table: Table,
  options: Options,
): WithDefaults<Pick<Options, keyof Table & keyof Options>, Table> {
  const values: Record<string, unknown> = {};
  for (const [key, row] of Object.entries(table)) {
    const value = options[key as keyof Options] ?? row.default;
    if (value !== undefined) values[key] = value;
  }
  return values as ReturnType<typeof valuesOf<Options, Table>>;
}
