// The command line's words → a command, a map and checked options.

import { parseArgs } from "node:util";
import { UsageError } from "../core/errors.ts";
import { isOverlay } from "../formats/sidecars/names.ts";
import { mostSamples } from "../frame/frame.ts";
import type { OverlayFiles } from "../library/layers/overlay_files.ts";
import { type CommandName, kindOf, valuesOf } from "../options/option.ts";
import { isName } from "../options/places.ts";
import { latLonNamed } from "../options/start.ts";
import {
  commandsOf,
  type Flag,
  flagOf,
  FLAGS,
  OPTIONS,
  type Options,
  synopsisOf,
} from "../options/table.ts";
import { read } from "../options/values.ts";
import { EARTH } from "../sources/names.ts";

export interface Invocation {
  readonly command: CommandName;
  /** None for a built-in scene. */
  readonly maps: readonly string[];
  readonly options: Options;
  /** The keys of the options that were given. */
  readonly given: ReadonlySet<string>;
  /** Whether to open on the overlays, rather than on the whole map. */
  readonly framesOverlays?: boolean;
  /** Set once they are read, when `options` no longer give any place by its name. */
  readonly overlays?: OverlayFiles;
}

export function withOptions(invocation: Invocation, more: Partial<Options> = {}): Invocation {
  const given = new Set([...invocation.given, ...Object.keys(more)]);
  return { ...invocation, options: { ...invocation.options, ...more }, given };
}

/** A question about the program itself. */
export interface Question {
  readonly asks: "help" | "all options" | "version";
  readonly command: CommandName;
}

/** A flag as it was typed, which may be no flag of ours. */
interface Typed {
  readonly name: string;
  readonly text: string | undefined;
}

export class UnknownFlag extends UsageError {
  readonly flag: string;

  constructor(flag: string) {
    super(`unknown option ${flag}`);
    this.flag = flag;
  }
}

const COMMANDS: readonly CommandName[] = ["render", "info", "profile", "export"];

/** Options are taken wherever they stand, so that one in the wrong command gets a useful answer. */
function split(args: readonly string[]): { words: string[]; typed: Typed[] } {
  const options = Object.fromEntries(FLAGS.map(({ name, option: { takes, short } }) => [
    name.slice(2),
    { type: takes ? "string" : "boolean", ...short && { short: short.slice(1) } } as const,
  ]));
  const { positionals, tokens } = parseArgs({
    args: [...args],
    options,
    strict: false,
    tokens: true,
  });
  const typed = tokens.filter((token) => token.kind === "option")
    .map(({ name, rawName, value }) => ({
      name: Object.hasOwn(options, name) ? `--${name}` : rawName,
      text: value,
    }));
  // Some options take on or off, so a switch is easily given one, which would be read as a MAP.
  const switched = tokens.findIndex((token, at): boolean => {
    const next = tokens[at + 1];
    return token.kind === "option" && options[token.name]?.type === "boolean" &&
      next?.kind === "positional" && /^(on|off)$/.test(next.value);
  });
  if (switched >= 0) refuseValue(args[tokens[switched].index]);
  return { words: positionals, typed };
}

function refuseValue(name: string): never {
  const { key } = flagNamed(name), other = FLAGS.find((it) => it.key === key && it.name !== name);
  throw new UsageError(`${name} takes no value${other ? `; its opposite is ${other.name}` : ""}`);
}

function flagNamed(name: string): Flag {
  const flag = FLAGS.find((flag) => flag.name === name);
  if (!flag) throw new UnknownFlag(name);
  return flag;
}

function valueOf(flag: Flag, text: string | undefined, hasNames: boolean): unknown {
  const { name, option, negated } = flag;
  if (!option.takes) {
    if (text !== undefined) refuseValue(name);
    return !negated;
  }
  if (text === undefined) throw new UsageError(`${name} needs a value: ${synopsisOf(flag)}`);
  const kind = kindOf(option), value = read(kind, text);
  if (value !== undefined) return value;
  if (hasNames && kind.takesNames && isName(text)) return text;
  throw new UsageError(`bad ${name} "${text}": expected ${kind.expected}`);
}

function readAll(typed: readonly Typed[]): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  const hasNames = typed.some(({ name }) => name === "--overlay" || name === "--route");
  for (const { name, text } of typed) {
    const flag = flagNamed(name), { key, option } = flag, value = valueOf(flag, text, hasNames);
    values[key] = option.repeats ? [...values[key] as unknown[] ?? [], value] : value;
  }
  return values;
}

const USES: Record<CommandName, string> = {
  explore: "exploring",
  render: "`ridgewalk render`",
  info: "`ridgewalk info`",
  profile: "`ridgewalk profile`",
  export: "`ridgewalk export`",
};

function checkMix(command: CommandName, given: Readonly<Record<string, unknown>>): void {
  for (const [key, value] of Object.entries(given)) {
    const commands = commandsOf(OPTIONS[key]), flag = flagOf(key, value);
    if (!commands.includes(command)) {
      const uses = new Intl.ListFormat("en-GB").format(commands.map((name) => USES[name]));
      throw new UsageError(`${flag} is for ${uses}, not for ${USES[command]}`);
    }
    const { excludes, needs } = OPTIONS[key];
    const rival = excludes?.find((other: string): boolean => other in given);
    if (rival) throw new UsageError(`give ${flag} or ${flagOf(rival)}, not both`);
    if (needs && !(needs in given)) throw new UsageError(`${flag} needs ${flagOf(needs)}`);
  }
  if (given.tour && given.view === "top") {
    throw new UsageError("give --tour or --view top, not both: a tour flies its own way");
  }
  if (given.json && /\.csv$/i.test(String(given.output))) {
    throw new UsageError("--json would fill a .csv with JSON; leave it out, or end -o in .json");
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
  const { words, typed } = split(args[0] === "--" ? args.slice(1) : args);
  const has = (...names: string[]): boolean => typed.some(({ name }) => names.includes(name));
  const wantsHelp = words[0] === "help";
  const rest = words.slice(wantsHelp ? 1 : 0);
  const command = COMMANDS.find((name) => name === rest[0]) ?? "explore";
  if (has("-V", "--version") && !has("-h", "--help")) return { asks: "version", command };
  if (has("-h", "--help") || wantsHelp) {
    return { asks: rest.includes("all") ? "all options" : "help", command };
  }

  const files = rest.slice(command === "explore" ? 0 : 1);
  const maps = files.filter((file) => !isOverlay(file)), loose = files.filter(isOverlay);
  if (command === "info" && maps.length === 0 && loose.length > 0) {
    throw new UsageError("info needs a MAP, not an overlay; `ridgewalk profile` measures a track");
  }
  const isTrack = command === "profile" && !has("--route", "--via") && loose.length === 1;
  const asFlags = loose.map((text): Typed => ({ name: isTrack ? "--route" : "--overlay", text }));
  const given = readAll([...typed, ...asFlags]), options = valuesOf(OPTIONS, given) as Options;
  checkMix(command, given);
  checkSamples(options);
  if (maps.includes("")) throw new UsageError("MAP is an empty name; give a file, or leave it out");
  const meansEarth = options.earth !== undefined || latLonNamed(options) !== undefined ||
    isName(options.goto) || loose.length > 0;
  if (maps.length === 0 && !options.cave && meansEarth) maps.push(EARTH);
  if (maps.length === 0 && (options.overlay ?? options.route) !== undefined) {
    throw new UsageError("an overlay needs a MAP to lie on; the MAP earth is the whole world");
  }
  const framesOverlays = loose.length > 0 || maps[0] === EARTH || options.route !== undefined;
  return { command, maps, options, given: new Set(Object.keys(given)), framesOverlays };
}
