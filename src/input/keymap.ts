import type { Command, Move } from "./events.ts";

export const KEY_SCHEMES = ["arrows", "wasd"] as const;
export type KeyScheme = typeof KEY_SCHEMES[number];
export type Binding = { readonly move: Move } | { readonly command: Command };

/** Commands that step through a range, and so go on while their key is held. */
export const REPEATING: ReadonlySet<Command> = new Set<Command>(
  ["faster", "slower", "waterUp", "waterDown", "earlier", "later"],
);

const SHARED_COMMANDS: Readonly<Record<string, Command>> = {
  "space": "autoWalk",
  "escape": "quit",
  "h": "help",
  "?": "help",
  "p": "picture",
  "r": "reflection",
  "t": "snowTexture",
  "m": "music",
  "v": "view",
  "n": "minimap",
  "g": "display",
  "+": "faster",
  "-": "slower",
  "[": "waterDown",
  "]": "waterUp",
  ",": "earlier",
  ".": "later",
};

function bindings(
  moves: Record<string, Move>,
  commands: Record<string, Command>,
): Map<string, Binding> {
  const table = new Map<string, Binding>();
  for (const [key, move] of Object.entries(moves)) table.set(key, { move });
  for (const [key, command] of Object.entries({ ...SHARED_COMMANDS, ...commands })) {
    table.set(key, { command });
  }
  return table;
}

const BINDINGS: Readonly<Record<KeyScheme, Map<string, Binding>>> = {
  arrows: bindings({
    up: "forward",
    down: "back",
    left: "left",
    right: "right",
    a: "turnLeft",
    d: "turnRight",
    q: "lookUp",
    e: "lookDown",
  }, { w: "wireframe", s: "snow" }),
  wasd: bindings({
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
  }, { "1": "wireframe", "2": "snow" }),
};

// What a key types on a Russian or Ukrainian layout, or with Shift in its other state, stands
// above the name of that key.
const TYPED = "йцукенгшщзхъфывапролджэячсмитьбюії=_{}<>";
const NAMED = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]+-[],.";

/**
 * What a key does. `key` is the character that it types, in either case and on a Latin or Cyrillic
 * layout, or one of "up", "down", "left", "right", "space" and "escape".
 */
export function bindingOf(scheme: KeyScheme, key: string): Binding | null {
  const lower = key.toLowerCase();
  const folded = lower.length === 1 ? NAMED[TYPED.indexOf(lower)] : undefined;
  return BINDINGS[scheme].get(folded ?? lower) ?? null;
}

/** The help, which fits 76 × 21 characters. */
export function helpLines(scheme: KeyScheme): string[] {
  const wasd = scheme === "wasd";
  const rows = [
    [wasd ? "W S" : "↑ ↓", "walk", "V", "walk, fly, orbit"],
    [wasd ? "A D" : "← →", "strafe", "+ -", "speed, or zoom (wheel too)"],
    [wasd ? "← →" : "A D", "turn", "[ ]", "water level"],
    [wasd ? "↑ ↓" : "Q E", "look up, down", ", .", "time of day"],
    ["mouse", "look", wasd ? "1" : "W", "wireframe"],
    ["Space", "keep walking", "R", "reflection"],
    ["N", "minimap", wasd ? "2 T" : "S T", "snow, snow texture"],
    ["P", "save a picture", "M", "music"],
    ["H ?", "this help", "G", "display mode (terminal)"],
    ["Esc", "quit", "", ""],
  ];
  const lines = rows.map(([key, does, otherKey, otherDoes]) =>
    `${key.padEnd(7)}${does.padEnd(19)}${otherKey.padEnd(5)}${otherDoes}`.trimEnd()
  );
  return ["Ridgewalk keys", "", ...lines];
}

/** What the status line says until the first key. */
export function firstHint(scheme: KeyScheme): string {
  const moving = scheme === "wasd" ? "WASD move · arrows look" : "arrows move · A/D turn";
  return `${moving} · ? help · Esc quit`;
}
