import assert from "node:assert/strict";
import { ROOT } from "../support/needs.ts";
import { withFolder } from "../support/folder.ts";

/** Runs Deno in the project's folder and gives its output. It must end by itself, and succeed. */
export async function deno(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    cwd: ROOT,
    env: { NO_COLOR: "1" },
    signal: AbortSignal.timeout(240_000),
  }).output();
  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(success, `deno ${args.join(" ")}\n${out}\n${errors}`);
  return out;
}

export function inFolder(name: string, test: (folder: string) => Promise<void>, ignore = false) {
  Deno.test(name, { ignore }, () => withFolder(test));
}

/** An ESRI ASCII grid of 30 m cells. */
export function asciiGrid(width: number, height: number, at: (col: number, row: number) => number) {
  const rows = Array.from(
    { length: height },
    (_, row) => Array.from({ length: width }, (_, col) => at(col, row)).join(" "),
  );
  const corner = "xllcorner 500000\nyllcorner 4000000\ncellsize 30";
  return `ncols ${width}\nnrows ${height}\n${corner}\n${rows.join("\n")}\n`;
}

export const hill = (col: number, row: number) => 900 - (col - 12) ** 2 - (row - 8) ** 2;
