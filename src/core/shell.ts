// Commands that we print for the user to paste into a POSIX shell.

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

function octal(character: string): string {
  const digits = (byte: number): string => "\\" + byte.toString(8).padStart(3, "0");
  return Array.from(new TextEncoder().encode(character), digits).join("");
}

function quote(word: string): string {
  if (/^[\p{L}\p{N}_@%+:,./-]+$/u.test(word)) return word;
  if (!UNPRINTABLE.test(word)) return `'${word.replaceAll("'", `'\\''`)}'`;
  // $'…' keeps control characters off the screen and the command on one line.
  return `$'${word.replace(/[\\']/g, "\\$&").replace(new RegExp(UNPRINTABLE, "gu"), octal)}'`;
}

export function shellLine(words: readonly string[]): string {
  return words.map(quote).join(" ");
}

/** A path that no program will take for a flag. */
export function shellFile(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}
