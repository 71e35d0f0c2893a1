import { LOOK, LOOK_KEYS } from "../options/look.ts";
import type { Option } from "../options/option.ts";
import type { KeyScheme } from "../options/session.ts";
import type { Command, Move } from "./events.ts";

export type Binding = { readonly move: Move } | { readonly command: Command };

/** The keys that the option table gives to options, with their commands. */
function optionKeys(scheme: KeyScheme): { label?: string; keys: [string, Command][] }[] {
  return LOOK_KEYS.flatMap((name) => {
    const { label, key, steps }: Option = LOOK[name];
    if (steps) return { label, keys: [[steps[0], `${name}Down`], [steps[1], `${name}Up`]] };
    return key ? { label, keys: [[typeof key === "string" ? key : key[scheme], name]] } : [];
  });
}

/** Commands that step through a range, and so go on while their key is held. */
export const REPEATING: ReadonlySet<Command> = new Set<Command>([
  "faster",
  "slower",
  ...LOOK_KEYS.flatMap((name) => [`${name}Down`, `${name}Up`] as const),
]);

const SHARED_COMMANDS: Readonly<Record<string, Command>> = {
  "space": "autoWalk",
  "escape": "dismiss",
  "h": "help",
  "?": "help",
  "p": "picture",
  "m": "music",
  "v": "view",
  "k": "summit",
  "n": "minimap",
  "g": "display",
  "tab": "settings",
  "/": "find",
  "enter": "go",
  "home": "home",
  "x": "mark",
  "i": "crosshair",
  "+": "faster",
  "-": "slower",
};

function bindings(scheme: KeyScheme, moves: Record<string, Move>): Map<string, Binding> {
  const table = new Map<string, Binding>();
  for (const [key, move] of Object.entries(moves)) table.set(key, { move });
  const ofOptions = optionKeys(scheme).flatMap(({ keys }) => keys);
  for (const [key, command] of [...Object.entries(SHARED_COMMANDS), ...ofOptions]) {
    table.set(key, { command });
  }
  return table;
}

const BINDINGS: Readonly<Record<KeyScheme, Map<string, Binding>>> = {
  arrows: bindings("arrows", {
    up: "forward",
    down: "back",
    left: "left",
    right: "right",
    a: "turnLeft",
    d: "turnRight",
    q: "lookUp",
    e: "lookDown",
  }),
  wasd: bindings("wasd", {
    w: "forward",
    s: "back",
    a: "left",
    d: "right",
    left: "turnLeft",
    right: "turnRight",
    up: "lookUp",
    down: "lookDown",
    q: "lookUp",
    e: "lookDown",
  }),
};

// What a key types on a Russian or Ukrainian layout, or with Shift in its other state, stands
// above the name of that key.
const TYPED = "йцукенгшщзхъфывапролджэячсмитьбюії=_{}<>";
const NAMED = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]+-[],.";

/**
 * What a key does. `key` is the character that it types, in either case and on a Latin or Cyrillic
 * layout, or one of "up", "down", "left", "right", "space", "escape", "tab", "enter" and "home".
 */
export function bindingOf(scheme: KeyScheme, key: string): Binding | null {
  const lower = key.toLowerCase();
  const folded = lower.length === 1 ? NAMED[TYPED.indexOf(lower)] : undefined;
  return BINDINGS[scheme].get(folded ?? lower) ?? null;
}

/** The keys of a command, or those that step an option, as the help shows them. */
export function keysOf(scheme: KeyScheme, command: Command): string {
  const wanted = [command, `${command}Down`, `${command}Up`];
  return [...BINDINGS[scheme]]
    .filter(([, binding]) => "command" in binding && wanted.includes(binding.command))
    .map(([key]) => key.toUpperCase()).join(" ");
}

/** The help, which fits 76 × 21 characters. */
export function helpLines(scheme: KeyScheme, orbiting: boolean = false): string[] {
  const wasd = scheme === "wasd";
  const moving = [
    [wasd ? "W S" : "↑ ↓", orbiting ? "pan ahead, back" : "move ahead, back"],
    [wasd ? "A D" : "← →", orbiting ? "pan sideways" : "move sideways"],
    [wasd ? "← →" : "A D", orbiting ? "circle" : "turn"],
    [wasd ? "↑ ↓" : "Q E", orbiting ? "tilt" : "look up, down"],
    ["drag", orbiting ? "circle, tilt" : "look"],
    ...orbiting ? [["", "right button: pan"]] : [],
    ["Space", "keep moving"],
    ["+ -", orbiting ? "zoom (wheel too)" : "speed (wheel too)"],
    ["V", "walk, fly, orbit"],
    ["K", "the highest point"],
    ["Home", "back to the start"],
    ["/", "go to a place"],
  ];
  const asking = [
    ["Tab", "all settings"],
    ["mouse", "read the ground"],
    ["Enter", "go to the +"],
    ["", "(double click too)"],
    ["X", "measure from the +"],
    ["I", "crosshair on foot"],
    ["N", "minimap"],
    ["P", "save a picture"],
    ["M", "music"],
    ["G", "terminal's display"],
    ["H ?", "this help"],
    ["Esc", "close, or quit"],
  ];
  const looks = optionKeys(scheme)
    .map(({ label, keys }) => [keys.map(([key]) => key.toUpperCase()).join(" "), label!]);
  const cell = ([key, does]: string[] = ["", ""], indent: number): string =>
    key.padEnd(indent) + does.padEnd(21);
  const lines = Array.from(
    { length: Math.max(moving.length, asking.length, looks.length) },
    (_, row) => (cell(moving[row], 6) + cell(asking[row], 6) + cell(looks[row], 4)).trimEnd(),
  );
  return ["Ridgewalk keys", "", ...lines];
}

/** What the status line says until the first key. */
export function firstHint(scheme: KeyScheme, canQuit: boolean = true): string {
  const moving = scheme === "wasd" ? "WASD move · arrows look" : "arrows move · A/D turn";
  return `${moving} · Tab settings · ? help${canQuit ? " · Esc quit" : ""}`;
}
