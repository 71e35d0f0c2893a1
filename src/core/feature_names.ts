// Finds a feature by its name, as people type it.
import { InputError } from "./errors.ts";
import { boxOf, type Feature, type Overlay } from "./features.ts";
import { printable } from "./text.ts";

type Position = readonly [number, number];

/** `at` is in the coordinates of the features. */
export interface Match<File> {
  readonly name: string;
  readonly file: File;
  readonly at: Position;
}

type Named = Pick<Overlay, "name" | "features">;

const MOST_LISTED = 8;
/** Letters that are not a plain one with an accent, but are typed as one. */
const PLAIN: Readonly<Record<string, string>> = {
  ...{ ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ" },
  ...{ ß: "ss", æ: "ae", œ: "oe", þ: "th" },
};

/** Without case, accents, spaces or punctuation. */
function folded(name: string): string {
  const bare = name.toLowerCase().normalize("NFKD").replace(/[\p{M}\p{P}\s`´ʼ]/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter) || name;
}

/** A point's own place, the middle point of a line's longest part, or the centre of an area. */
function positionOf({ shape, parts }: Feature): Position {
  const longest = parts.reduce((best, part) => part.length > best.length ? part : best);
  const [left, top, right, bottom] = boxOf([longest]), middle = 2 * (longest.length >> 2);
  if (shape === "area") return [(left + right) / 2, (top + bottom) / 2];
  if (longest.length === 4) return [(longest[0] + longest[2]) / 2, (longest[1] + longest[3]) / 2];
  return [longest[middle], longest[middle + 1]];
}

/** The lines of one name in one file are pieces of one river or path, and count once. */
function matching<File extends Named>(
  files: readonly File[],
  accepts: (name: string) => boolean,
): Match<File>[] {
  const found = new Map<string, Match<File> & { size: number }>();
  files.forEach((file, index) => {
    for (const feature of file.features.filter(({ name }) => name !== "" && accepts(name))) {
      const { name, shape, parts } = feature, at = positionOf(feature);
      const key = `${name} ${shape === "line" ? index : at}`, size = parts[0].length;
      if (size > (found.get(key)?.size ?? 0)) found.set(key, { name, file, at, size });
    }
  });
  return [...found.values()];
}

/** A place on a border often has a name in each language. */
function isCalled(name: string, key: string): boolean {
  return [name, ...name.split(/\/| - /)].some((one) => folded(one) === key);
}

/** The features whose names hold some text: those that it names, then those that it starts, and the rest. */
export function searchFeatures<File extends Named>(
  text: string,
  files: readonly File[],
): Match<File>[] {
  const key = folded(text);
  const rank = (name: string): number =>
    isCalled(name, key) ? 0 : folded(name).startsWith(key) ? 1 : 2;
  const found = matching(files, (name) => folded(name).includes(key));
  const ranks = found.map(({ name }) => rank(name));
  return [0, 1, 2].flatMap((wanted) => found.filter((_, at) => ranks[at] === wanted));
}

/**
 * The one feature of this name, in any case and with or without its accents. Throws an `InputError`
 * that lists the matches if there are several, or names like it if there is none. `describe` gives
 * the words that choose one of them.
 */
export function findFeature<File extends Named>(
  wanted: string,
  files: readonly File[],
  describe: (match: Match<File>) => string,
): Match<File> {
  const key = folded(wanted), quoted = `"${printable(wanted)}"`;
  const exact = matching(files, (name) => isCalled(name, key));
  if (exact.length === 1) return exact[0];
  const listed = exact.length > 0 ? exact : matching(files, (name) => folded(name).includes(key));
  const list = listed.slice(0, MOST_LISTED)
    .map((match) => `${match.name} (${describe(match)})`).join("; ") +
    (listed.length > MOST_LISTED ? `; and ${listed.length - MOST_LISTED} more` : "");
  if (exact.length > 0) {
    throw new InputError(
      `${exact.length} features are named ${quoted}. Give one's place:\n${list}`,
    );
  }
  const where = files.map(({ name }) => name).join(" or ") || "any overlay";
  const like = listed.length > 0 ? ` These names hold it:\n${list}` : "";
  throw new InputError(`no feature in ${where} is named ${quoted}.${like}`);
}
