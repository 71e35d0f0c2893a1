import type { Token } from "./tokens.ts";

export interface Keystroke {
  /** The same from a key's press to its release, whatever the modifiers do meanwhile. */
  readonly id: string;
  /** What the key may be called in a key map, the likeliest first. */
  readonly names: readonly string[];
  readonly control: boolean;
  /** Alt, Super and the like: such keys belong to the desktop. */
  readonly foreign: boolean;
  /** A legacy terminal's keys are all presses. */
  readonly phase: "press" | "repeat" | "release";
}

const ARROWS: Readonly<Record<string, string>> = { A: "up", B: "down", C: "right", D: "left" };

/** The keys that aren't named by their character. The large codes are the kitty keypad's. */
const NAMES: Readonly<Record<number, string>> = {
  27: "escape",
  32: "space",
  57400: "1",
  57401: "2",
  57409: ".",
  57412: "-",
  57413: "+",
  57417: "left",
  57418: "right",
  57419: "up",
  57420: "down",
};

const SHIFT = 1, CONTROL = 4, LOCKS = 64 | 128;

/** The key that a token stands for, in the legacy encoding or the kitty keyboard protocol's. */
export function keystrokeOf(token: Token): Keystroke | null {
  if (token.kind === "text") {
    const code = token.text.codePointAt(0)!;
    const control = code < 27;
    const id = nameOf(control ? code + 96 : code);
    return { id, names: [id], control, foreign: false, phase: "press" };
  }
  if (token.kind !== "csi" || !/^[\d:;]*$/.test(token.body)) return null;
  const [codes, state = []] = token.body.split(";").map((field) => field.split(":").map(Number));
  const modifiers = (state[0] || 1) - 1 & ~LOCKS;
  const arrow = ARROWS[token.final];
  if (!arrow && token.final !== "u") return null;
  return {
    id: arrow ?? String(codes[0]),
    names: arrow ? [arrow] : namesOf(codes, (modifiers & SHIFT) !== 0),
    control: (modifiers & CONTROL) !== 0,
    foreign: (modifiers & ~(SHIFT | CONTROL)) !== 0,
    phase: state[1] === 3 ? "release" : state[1] === 2 ? "repeat" : "press",
  };
}

function nameOf(code: number): string {
  return NAMES[code] ?? String.fromCodePoint(code);
}

/** Letters go by their place on the keyboard, as in games; signs go by what they type. */
function namesOf([code, shifted, place]: number[], shift: boolean): string[] {
  const typed = shift && shifted ? shifted : code;
  const letter = typed <= 0x10ffff && /\p{L}/u.test(String.fromCodePoint(typed));
  return (letter ? [place, code] : [typed, code, place])
    .filter((candidate) => candidate > 0 && candidate <= 0x10ffff)
    .map(nameOf);
}
