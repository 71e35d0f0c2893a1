import { excerpt } from "../../core/text.ts";
import { FOOT, US_FOOT } from "../../geo/georeference.ts";

const UNITS: readonly [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/i, 1],
  [/^(us[ _-]?(survey[ _])?(ft|f[oe]{2}t)|(ft|f[oe]{2}t)[ _-]?us)$/i, US_FOOT],
  [/^(international )?(ft|f[oe]{2}t)$/i, FOOT],
  [/^(km|kilomet(er|re)s?)$/i, 1000],
  [/^(dm|decimet(er|re)s?)$/i, 0.1],
  [/^(cm|centimet(er|re)s?)$/i, 0.01],
  [/^(mm|millimet(er|re)s?)$/i, 0.001],
  [/^fathoms?$/i, 6 * FOOT],
];

/** Metres in the unit of height that a file names. A name that isn't known gets a note. */
export function metresIn(name: string, notes: string[]): number | undefined {
  const metres = UNITS.find(([pattern]: [RegExp, number]): boolean => pattern.test(name))?.[1];
  if (name && !metres) {
    notes.push(`The unit ${excerpt(name)} is unknown; --exaggerate K rescales the heights.`);
  }
  return metres;
}
