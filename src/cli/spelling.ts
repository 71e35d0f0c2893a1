// Loaded only after a mistake, since the first package that a program imports slows its start.

import { closest, distance } from "npm:fastest-levenshtein@1.0.16";
import { FLAGS } from "../options/table.ts";

/** A misspelt flag is this many edits at most from the one that is suggested. */
const MOST_TYPOS = 3;

/** What to tell somebody who gave a flag that doesn't exist. */
export function adviceOn(name: string): string {
  const guess = closest(name, FLAGS.map((flag) => flag.name));
  const near = distance(name, guess) <= Math.min(MOST_TYPOS, name.length / 3);
  return near ? `did you mean ${guess}?` : "--help all lists them";
}
