// Finds what a caller without types gets wrong and a draw would pass over: a misspelt key, or a
// value of the wrong shape. Such a call still draws as it always has, so this only warns, unless
// the caller asks for strictness.

/** A kind of value. */
export interface Kind {
  /** Completes "It must be …". */
  readonly expected: string;
  accepts(value: unknown): boolean;
}

/** A kind of object. */
export interface Shape {
  /** A right value, as it is written. */
  readonly example: string;
  /** The kind of each member; null where a wrong one is refused as it is used. */
  readonly members: Readonly<Record<string, Kind | Shape | null>>;
  /** What to write, by the names that other libraries have for it, with spaces between them. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Values other than objects that are in order. */
  readonly allows?: (value: unknown) => boolean;
}

export interface Mistake {
  /** Such as "state.stencil.func". */
  readonly path: string;
  readonly message: string;
}

/** Longer values are cut short in a message. */
const MOST_QUOTED = 48;

export function quote(value: unknown): string {
  if (typeof value === "function") return "a function";
  if (typeof value === "string") return JSON.stringify(value.slice(0, MOST_QUOTED));
  if (typeof value !== "object" || value === null) return String(value);
  const brief = (item: unknown): string =>
    typeof item !== "object" || item === null ? quote(item) : isList(item) ? "[…]" : "{…}";
  const text = isList(value)
    ? Array.from({ length: Math.min(value.length, MOST_QUOTED) }, (_, i) => brief(value[i]))
      .join(", ")
    : Object.keys(value).join(", ");
  const kept = text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text;
  return isList(value) ? `[${kept}]` : `{ ${kept} }`;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return typeof value === "object" && typeof (value as ArrayLike<unknown>)?.length === "number";
}

export function isNumbers(value: unknown, fewest: number, most: number): value is number[] {
  if (!isList(value) || value.length < fewest || value.length > most) return false;
  for (let i = 0; i < value.length; i++) if (!Number.isFinite(value[i])) return false;
  return true;
}

/** Levenshtein's distance. The rasteriser depends on no package, so it has its own. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/** What was meant by a key that a shape doesn't have, if anything is close. */
function meantBy(key: string, { members, aliases = {} }: Shape): string | undefined {
  const known = [
    ...Object.keys(members).map((name) => [name, name]),
    ...Object.entries(aliases).flatMap(([right, names]) =>
      names.split(" ").map((name) => [name, right])
    ),
  ];
  let meant: string | undefined, least = Infinity;
  for (const [name, right] of known) {
    const distance = editDistance(key.toLowerCase(), name.toLowerCase());
    // Short names are all much alike, so they are allowed fewer slips.
    const allowed = Math.min(key.length - 3, name.length - 3, 2);
    if (distance <= Math.max(allowed, 0) && distance < least) [meant, least] = [right, distance];
  }
  return meant;
}

function unknownKey(path: string, key: string, shape: Shape): Mistake {
  const meant = meantBy(key, shape);
  const advice = meant
    ? `Write \`${meant}\` instead.`
    : `The keys are ${Object.keys(shape.members).join(", ")}.`;
  return { path: `${path}.${key}`, message: `${path} has no key ${quote(key)}. ${advice}` };
}

/** Adds to `found` whatever is wrong with a value, which `path` names for the user. */
export function findMistakes(
  path: string,
  value: unknown,
  kind: Kind | Shape,
  found: Mistake[] = [],
): Mistake[] {
  const wrong = (expected: string): Mistake[] => {
    found.push({ path, message: `${path} must be ${expected}, not ${quote(value)}.` });
    return found;
  };
  if ("accepts" in kind) return kind.accepts(value) ? found : wrong(kind.expected);
  if (kind.allows?.(value)) return found;
  if (typeof value !== "object" || value === null || isList(value)) {
    return wrong(`an object such as ${kind.example}`);
  }
  for (const key of Object.keys(value)) {
    const given = (value as Record<string, unknown>)[key];
    if (given === undefined) continue;
    if (!Object.hasOwn(kind.members, key)) found.push(unknownKey(path, key, kind));
    else if (kind.members[key]) findMistakes(`${path}.${key}`, given, kind.members[key], found);
  }
  return found;
}

const warned = new Set<string>();

/** Prints a warning, unless one on the same subject has been printed. */
export function warnOnce(subject: string, message: string): void {
  if (warned.has(subject)) return;
  warned.add(subject);
  console.warn(`ridgewalk: ${message}`);
}

export function report(mistakes: readonly Mistake[], strict: boolean | undefined): void {
  if (strict && mistakes.length > 0) {
    throw new RangeError(mistakes.map(({ message }) => message).join("\n"));
  }
  for (const { path, message } of mistakes) warnOnce(path, message);
}
