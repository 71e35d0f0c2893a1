import type { Token } from "./tokens.ts";

export interface Keystroke {
  /** The same from a key's press to its release, whatever the modifiers do meanwhile. */
  readonly id: string;
  /** What the key may be called in a key map, the likeliest first. */
  readonly names: readonly string[];
  /** What it types; empty for a key that has a name instead. */
  readonly text: string;
  readonly control: boolean;
  /** Alt, Super and the like: such keys belong to the desktop. */
  readonly foreign: boolean;
  /** A legacy terminal's keys are all presses. */
  readonly phase: "press" | "repeat" | "release";
}

/** By a sequence's last letter, or by all of one that ends in a tilde. */
const MOTION_KEYS: Readonly<Record<string, string>> = {
  ...{ A: "up", B: "down", C: "right", D: "left" },
  ...{ H: "home", "1~": "home", "7~": "home" },
};

/** The keys that aren't named by their character. The large codes are the kitty keypad's. */
const NAMES: Readonly<Record<number, string>> = {
  8: "backspace",
  9: "tab",
  13: "enter",
  27: "escape",
  32: "space",
  127: "backspace",
  ...Object.fromEntries([..."0123456789"].map((digit, at) => [57399 + at, digit])),
  57409: ".",
  57410: "/",
  57412: "-",
  57413: "+",
  57414: "enter",
  57417: "left",
  57418: "right",
  57419: "up",
  57420: "down",
  57423: "home",
};

const SHIFT = 1, CONTROL = 4, CAPS_LOCK = 64, LOCKS = CAPS_LOCK | 128;

/** The key that a token stands for, in the legacy encoding or the kitty keyboard protocol's. */
export function keystrokeOf(token: Token): Keystroke | null {
  if (token.kind === "text") {
    const code = token.text.codePointAt(0)!;
    const control = code < 27 && !(code in NAMES);
    const id = nameOf(control ? code + 96 : code);
    return { id, names: [id], text: textOf(code), control, foreign: false, phase: "press" };
  }
  if (token.kind !== "csi" || !/^[\d:;]*$/.test(token.body)) return null;
  const [codes, state = []] = token.body.split(";").map((field) => field.split(":").map(Number));
  const modifiers = (state[0] || 1) - 1 & ~LOCKS;
  const named = MOTION_KEYS[token.final === "~" ? `${codes[0]}~` : token.final];
  if (!named && token.final !== "u") return null;
  const text = named ? "" : textOf(modifiers & SHIFT && codes[1] || codes[0]);
  return {
    id: named ?? String(codes[0]),
    names: named ? [named] : namesOf(codes, (modifiers & SHIFT) !== 0),
    text: (state[0] || 1) - 1 & CAPS_LOCK ? text.toUpperCase() : text,
    control: (modifiers & CONTROL) !== 0,
    foreign: (modifiers & ~(SHIFT | CONTROL)) !== 0,
    phase: state[1] === 3 ? "release" : state[1] === 2 ? "repeat" : "press",
  };
}

function nameOf(code: number): string {
  return NAMES[code] ?? String.fromCodePoint(code);
}

/** The kitty protocol numbers Shift, the function keys and the like as private characters. */
function textOf(code: number): string {
  const name = code === 32 ? " " : code <= 0x10ffff ? nameOf(code) : "";
  return /^\P{C}$/u.test(name) ? name : "";
}

/** Letters go by their place on the keyboard, as in games; signs go by what they type. */
function namesOf([code, shifted, place]: number[], shift: boolean): string[] {
  const typed = shift && shifted ? shifted : code;
  const letter = typed <= 0x10ffff && /\p{L}/u.test(String.fromCodePoint(typed));
  return (letter ? [place, code] : [typed, code, place])
    .filter((candidate) => candidate > 0 && candidate <= 0x10ffff)
    .map(nameOf);
}
