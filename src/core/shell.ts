// Commands that we print for the user to paste into a shell.

import { printable } from "./text.ts";

/** "windows" stands for both cmd.exe and PowerShell, since nothing tells which the user has. */
export type Shell = "posix" | "windows";

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function octal(character: string): string {
  const digits = (byte: number): string => "\\" + byte.toString(8).padStart(3, "0");
  return Array.from(new TextEncoder().encode(character), digits).join("");
}

function posixWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+:,./-]+$/u.test(word)) return word;
  if (word.search(INVISIBLE) < 0) return `'${word.replaceAll("'", `'\\''`)}'`;
  // $'…' keeps control characters off the screen and the command on one line.
  return `$'${word.replace(/[\\']/g, "\\$&").replace(INVISIBLE, octal)}'`;
}

/** One word for PowerShell, which takes curly quotes for straight ones. */
export function powerShellWord(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

function windowsWord(word: string): string {
  // PowerShell reads bare commas as a list, and may split a word like `-a.b` in two.
  if (/^(--?[a-z_-]+|[\p{L}\p{N}_:./\\][\p{L}\p{N}_:./\\-]*)$/u.test(word)) return word;
  // Between double quotes, PowerShell still expands `$` and a backtick, and cmd.exe `%NAME%`. No
  // spelling of those suits both, so such a word is written for PowerShell, Windows's default.
  if (/[$`"“”„]|%.*%/.test(word)) return powerShellWord(printable(word));
  return `"${printable(word).replace(/\\+$/, "$&$&")}"`;
}

/** The words as one line that the shell reads back unchanged, and that is safe to print. */
export function shellLine(words: readonly string[], shell: Shell = "posix"): string {
  return words.map(shell === "windows" ? windowsWord : posixWord).join(" ");
}

/** A path that no program will take for a flag. */
export function shellFile(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}
