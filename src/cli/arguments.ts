// The command line's words → a command, a map and checked options.

import { Command, CommanderError, Option } from "npm:commander@15.1.0";
import { mostSamples } from "../frame/frame.ts";
import { UsageError } from "../core/errors.ts";
import {
  type CommandName,
  flagOf,
  GROUPS,
  type OptionGroup,
  OPTIONS,
  type Options,
  synopsisOf,
} from "../options/table.ts";
import { shellFile, shellLine } from "../core/shell.ts";

export interface Invocation {
  readonly command: CommandName;
  /** Null for a built-in scene. */
  readonly map: string | null;
  readonly options: Options;
  /** The key of each option that was given, and its value as typed (none for a switch). */
  readonly typed: ReadonlyMap<string, readonly string[]>;
}

/** A question about the program itself. */
export interface Question {
  readonly asks: "help" | "version";
  readonly command: CommandName;
}

type Typed = Map<string, string[]>;

function note(typed: Typed, key: string, text: string | undefined): void {
  const { cancels, takes } = OPTIONS[key];
  if (cancels) typed.delete(cancels);
  typed.set(key, takes ? [...typed.get(key) ?? [], text!] : []);
}

/** Commander's complaint, in our words. */
function explain(error: CommanderError): string {
  const flag = /'(?:-\w, )?(.*)'/s.exec(error.message)?.[1] ?? "";
  const name = flag.split(/[ =]/)[0];
  const key = Object.keys(OPTIONS).find((key: string): boolean => flagOf(key) === name);
  if (key && OPTIONS[key].takes) return `${name} needs a value: ${synopsisOf(key)}`;
  if (key) return `${name} takes no value`;
  const guess = /\(Did you mean (.*)\?\)$/.exec(error.message)?.[1];
  return `unknown option ${flag}; ${guess ? `did you mean ${guess}?` : "--help lists them all"}`;
}

/** Options are taken wherever they stand, so that one in the wrong command gets a useful answer. */
function split(
  args: readonly string[],
): { words: string[]; typed: Typed; asks?: Question["asks"] } {
  const typed: Typed = new Map();
  let asks: Question["asks"] | undefined;
  const parser = new Command().helpOption(false).allowExcessArguments().exitOverride()
    .configureOutput({ outputError(): void {} })
    .option("-h, --help").on("option:help", (): void => void (asks = "help"))
    .option("-V, --version").on("option:version", (): void => void (asks ??= "version"));
  for (const [key, { short, takes }] of Object.entries(OPTIONS)) {
    const option = new Option(`${short ? `${short}, ` : ""}${flagOf(key)}${takes ? " <v>" : ""}`);
    parser.addOption(option);
    parser.on(`option:${option.name()}`, (text?: string): void => note(typed, key, text));
  }
  try {
    parser.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (!asks) throw new UsageError(explain(error));
  }
  return { words: parser.args, typed, asks };
}

function read(key: string, text: string): unknown {
  const reader = OPTIONS[key].takes![1];
  const value = reader.read(text);
  if (value !== undefined) return value;
  throw new UsageError(`bad ${flagOf(key)} "${text}": expected ${reader.expected}`);
}

function readAll(typed: Typed): Options {
  const options: Record<string, unknown> = {};
  for (const [key, { takes, preset, repeats }] of Object.entries(OPTIONS)) {
    const texts = typed.get(key) ?? (preset === undefined ? undefined : [preset]);
    if (texts === undefined) continue;
    const values = texts.map((text: string): unknown => read(key, text));
    options[key] = !takes ? true : repeats ? values : values.at(-1);
  }
  return options as Options;
}

const USES: Record<CommandName, string> = {
  explore: "exploring",
  render: "`ridgewalk render`",
  info: "`ridgewalk info`",
};

function checkMix(command: CommandName, typed: Typed): void {
  for (const key of typed.keys()) {
    const { commands } = GROUPS.find((group: OptionGroup): boolean => key in group.options)!;
    if (!commands.includes(command)) {
      const uses = commands.map((name: CommandName): string => USES[name]).join(" and ");
      throw new UsageError(`${flagOf(key)} is for ${uses}, not for ${USES[command]}`);
    }
    const { excludes, needs } = OPTIONS[key];
    const rival = excludes?.find((other: string): boolean => typed.has(other));
    if (rival) throw new UsageError(`give ${flagOf(key)} or ${flagOf(rival)}, not both`);
    if (needs && !typed.has(needs)) throw new UsageError(`${flagOf(key)} needs ${flagOf(needs)}`);
  }
}

function checkSamples({ size, samples }: Options): void {
  const most = mostSamples(...size);
  if (samples <= most) return;
  throw new UsageError(
    `--samples ${samples} is too many at ${size.join("x")}; the most is ${most}`,
  );
}

export function parseArguments(args: readonly string[]): Invocation | Question {
  // `deno task start -- --winter` passes the dashes on, where `npm start` would drop them.
  const { words, typed, asks } = split(args[0] === "--" ? args.slice(1) : args);
  const wantsHelp = words[0] === "help";
  const rest = words.slice(wantsHelp ? 1 : 0);
  const command = rest[0] === "render" || rest[0] === "info" ? rest[0] : "explore";
  if (asks || wantsHelp) return { asks: asks ?? "help", command };

  const maps = rest.slice(command === "explore" ? 0 : 1);
  const options = readAll(typed);
  checkMix(command, typed);
  checkSamples(options);
  if (maps.length > 1) {
    throw new UsageError(
      `one MAP at a time, but ${maps.length} were given. If they are tiles, join them first:\n` +
        shellLine(["gdal_merge.py", "-o", "merged.tif", ...maps.map(shellFile)]),
    );
  }
  if (maps[0] === "") throw new UsageError("MAP is an empty name; give a file, or leave it out");
  return { command, map: maps[0] ?? null, options, typed };
}
