// Path files: {"version": 1, "keys": [{"frame": 0, "camera": [COL, ROW, ALT, HEADING, PITCH]}, …]}

import { InputError } from "../../core/errors.ts";
import { type CameraPath, type PathKey, type Settings, VIEW_MODES } from "./path.ts";

const VERSION = 1;
const SHAPE = '{"version": 1, "keys": [{"frame": 0, "camera": [COL, ROW, ALT, HEADING, PITCH]}]}';

interface Rule {
  /** Completes "must be". */
  readonly wants: string;
  accepts(value: unknown): boolean;
}

function isWithin(value: unknown, low: number, high: number): value is number {
  return typeof value === "number" && value >= low && value <= high;
}

function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

const SWITCH: Rule = { wants: "true or false", accepts: (value) => typeof value === "boolean" };

const REQUIRED: Readonly<Record<string, Rule>> = {
  frame: { wants: "a number from 0 up", accepts: (value) => isWithin(value, 0, 1e9) },
  camera: {
    wants: "five numbers, [COL, ROW, ALT, HEADING, PITCH], with PITCH from -90 to 90",
    accepts: (value) =>
      Array.isArray(value) && value.length === 5 && value.every(isNumber) &&
      isWithin(value[4], -90, 90),
  },
};

const OPTIONAL: Readonly<Record<keyof Settings, Rule>> = {
  view: {
    wants: '"walk", "fly" or "orbit"',
    accepts: (value) => VIEW_MODES.some((mode) => mode === value),
  },
  fov: {
    wants: "a number above 0 and below 180",
    accepts: (value) => isNumber(value) && value > 0 && value < 180,
  },
  water: { wants: "a height, or null", accepts: (value) => value === null || isNumber(value) },
  time: {
    wants: "an hour from 0 to 24, or null",
    accepts: (value) => value === null || isWithin(value, 0, 24),
  },
  wireframe: SWITCH,
  reflection: SWITCH,
  snow: SWITCH,
  snowTexture: SWITCH,
  still: SWITCH,
};

/** Editors on Windows save UTF-16, or UTF-8 with a byte-order mark, which the decoder drops. */
function decode(bytes: Uint8Array): string {
  const little = bytes[0] === 0xff && bytes[1] === 0xfe;
  const big = bytes[0] === 0xfe && bytes[1] === 0xff;
  return new TextDecoder(little ? "utf-16le" : big ? "utf-16be" : "utf-8")
    .decode(bytes);
}

/** An object's members by their names in lower case; none if it isn't an object. */
function membersOf(value: unknown): Map<string, unknown> {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return new Map(entries.map(([name, member]) => [name.toLowerCase(), member]));
}

function parseKey(value: unknown, index: number): PathKey {
  const members = membersOf(value);
  const key: Record<string, unknown> = {};
  for (const [name, rule] of [...Object.entries(REQUIRED), ...Object.entries(OPTIONAL)]) {
    const given = members.get(name.toLowerCase());
    if (given === undefined && name in OPTIONAL) continue;
    const member = typeof given === "string" ? given.toLowerCase() : given;
    if (!rule.accepts(member)) {
      const commas = name === "camera" && Array.isArray(member) && member.length > 5
        ? " Write decimals with a point, not a comma."
        : "";
      throw new InputError(
        `In key ${index + 1} of the path, "${name}" must be ${rule.wants}.${commas}`,
      );
    }
    key[name] = member;
  }
  return key as unknown as PathKey;
}

function parseJson(text: string): unknown {
  if (text.trim() === "") {
    throw new InputError(`The path file is empty. It should hold\n${SHAPE}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const where = /line \d+ column \d+/.exec(String(error));
    throw new InputError(
      `The path file is not valid JSON${where ? ` at ${where[0]}` : ""}. It should hold\n${SHAPE}`,
    );
  }
}

/** Keys may come in any order, and names in any case. Members that it doesn't know are ignored. */
export function parsePath(bytes: Uint8Array): CameraPath {
  const members = membersOf(parseJson(decode(bytes)));
  const version = members.get("version"), listed = members.get("keys");
  if (isNumber(version) && version > VERSION) {
    throw new InputError(
      `The path file is version ${version}, newer than this Ridgewalk reads (${VERSION}). ` +
        "Update Ridgewalk to play it.",
    );
  }
  if (version !== VERSION) {
    throw new InputError(`The path file lacks "version": ${VERSION}. It should hold\n${SHAPE}`);
  }
  if (!Array.isArray(listed) || listed.length === 0) {
    throw new InputError(`The path file has no "keys". It should hold\n${SHAPE}`);
  }
  const keys = listed.map(parseKey).sort((a, b) => a.frame - b.frame);
  const twin = keys.find((key, index) => key.frame === keys[index + 1]?.frame);
  if (twin) {
    throw new InputError(`The path has two keys at frame ${twin.frame}. Remove one.`);
  }
  return { keys };
}

/** One key a line. */
export function formatPath({ keys }: CameraPath): string {
  const lines = keys.map((key) => JSON.stringify(key)).join(",\n");
  return `{"version": ${VERSION}, "keys": [\n${lines}\n]}\n`;
}
