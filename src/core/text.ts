// Text from a file, or its name, made safe to show.

/** Control characters, line separators and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const LATIN = /^[ -~\xc0-\u02af]*$/;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
/** Unicode's wide characters, by block. Half a flag counts as an emoji, but takes one cell. */
const DOUBLE_WIDTH = new RegExp(
  "[\u1100-\u115f\u2329\u232a\u2630-\u2637\u268a-\u268f\u2e80-\u303e\u3040-\u3247\u3250-\ua4cf" +
    "\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6" +
    "\u{16fe0}-\u{1b2ff}\u{1d300}-\u{1d376}\u{1f200}-\u{1f2ff}\u{20000}-\u{3fffd}]" +
    "|(?!\\p{Regional_Indicator})\\p{Emoji_Presentation}",
  "u",
);

/** `text` on one line, with whatever a terminal would obey spelled out, as in `\x1b`. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const hex = character.charCodeAt(0).toString(16);
    return hex.length <= 2 ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`;
  });
}

/** `text` made printable, with each run of white space, line breaks included, as one space. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim());
}

/** The start of a scrap of a file, printable and in quotes, for a message. */
export function excerpt(text: string): string {
  return `"${printable(text.length > 24 ? `${text.slice(0, 24)}…` : text)}"`;
}

/** A bar of each height from 0 to 8 eighths of a cell. */
export const BARS = " ▁▂▃▄▅▆▇█";

const LOOKALIKES: Readonly<Record<string, string>> = {
  "·": "|",
  "°": "d",
  "′": "'",
  "″": '"',
  "×": "x",
  "−": "-",
  "–": "-",
  "…": ".",
  "↑": "^",
  "↓": "v",
  "←": "<",
  "→": ">",
};

/** `text` in ASCII, and no wider. Letters lose their accents, and what has no likeness is `?`. */
export function asAscii(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").normalize()
    .replace(/\P{ASCII}/gu, (character) => LOOKALIKES[character] ?? "?");
}

function cellsOf(character: string): number {
  if (character.charCodeAt(0) < 128) return 1;
  return ZERO_WIDTH.test(character) ? 0 : DOUBLE_WIDTH.test(character) ? 2 : 1;
}

/** How many of a terminal's cells printable text takes. */
export function widthOf(text: string): number {
  // Labels are measured in every frame, and most of them need no search.
  if (LATIN.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += cellsOf(character);
  return width;
}

/** As much of the start of `text` as fits in `columns` cells. */
function cut(text: string, columns: number): string {
  let kept = "", used = 0;
  for (const character of text) {
    used += cellsOf(character);
    if (used > columns) break;
    kept += character;
  }
  return kept;
}

/** `text` made printable, then cut or padded to fill exactly `columns` cells. */
export function fitted(text: string, columns: number): string {
  const kept = cut(printable(text), columns);
  return kept + " ".repeat(columns - widthOf(kept));
}

/** `oneLine(text)` broken into lines of at most `columns` cells, between words where it can be. */
export function wrapText(text: string, columns: number): string[] {
  const lines: string[] = [];
  let rest = oneLine(text);
  do {
    const fits = cut(rest, columns) || [...rest.slice(0, 2)][0] || "";
    const space = fits === rest ? -1 : rest.lastIndexOf(" ", fits.length);
    const line = space > 0 ? rest.slice(0, space) : fits;
    lines.push(line);
    rest = rest.slice(line.length).trimStart();
  } while (rest !== "");
  return lines;
}
