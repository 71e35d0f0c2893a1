// Path files: {"version": 1, "keys": [{"frame": 0, "camera": [COL, ROW, ALT, HEADING, PITCH]}, …]}

import { InputError } from "../../core/errors.ts";
import { READ_PALETTE } from "../../options/colour_table.ts";
import { LOOK, LOOK_KEYS, lookOf } from "../../options/look.ts";
import { kindOf } from "../../options/option.ts";
import { CAMERA_TUPLE, START } from "../../options/start.ts";
import * as is from "../../options/values.ts";
import { type CameraPath, type PathKey, VERSION_1_SETTINGS } from "./path.ts";

const NEWEST_VERSION = 2;
const SHAPE = '{"version": 1, "keys": [{"frame": 0, "camera": [COL, ROW, ALT, HEADING, PITCH]}]}';

const REQUIRED: Readonly<Record<string, is.Check>> = {
  frame: is.between(0, 1e9, "a number from 0 up"),
  camera: {
    accepts: CAMERA_TUPLE.accepts,
    expected: "five numbers, [COL, ROW, ALT, HEADING, PITCH], with PITCH from -90 to 90",
  },
};

function orNull(kind: is.Check): is.Check {
  const accepts = (value: unknown): boolean => value === null || kind.accepts(value);
  return { expected: `${is.shapeOf(kind)}, or null`, accepts };
}

const NO_LOOK = lookOf({}, null);

/** What a key may set: any option of the look, null where a look may hold that, and a few more. */
const OPTIONAL: Readonly<Record<string, is.Check>> = {
  view: kindOf(START.view),
  ...Object.fromEntries(LOOK_KEYS.map((key) => {
    const kind = key === "water" ? is.NUMBER : key === "palette" ? READ_PALETTE : kindOf(LOOK[key]);
    return [key, NO_LOOK[key] === null ? orNull(kind) : kind];
  })),
  still: kindOf(START.still),
  trueScale: orNull(is.between(0, 1)),
};

/** An object's members by their names in lower case; none if it isn't an object. */
function membersOf(value: unknown): Map<string, unknown> {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return new Map(entries.map(([name, member]) => [name.toLowerCase(), member]));
}

function parseKey(value: unknown, index: number, version: number): PathKey {
  const members = membersOf(value);
  const key: Record<string, unknown> = {};
  const known = Object.entries(OPTIONAL).filter(([name]) =>
    version > 1 || VERSION_1_SETTINGS.includes(name)
  );
  for (const [name, kind] of [...Object.entries(REQUIRED), ...known]) {
    const given = members.get(name.toLowerCase());
    if (given === undefined && name in OPTIONAL) continue;
    const member = typeof given === "string" ? given.toLowerCase() : given;
    if (!kind.accepts(member)) {
      const commas = name === "camera" && Array.isArray(given) && given.length > 5
        ? " Write decimals with a point, not a comma."
        : "";
      throw new InputError(
        `In key ${index + 1} of the path, "${name}" must be ${is.shapeOf(kind)}.${commas}`,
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
export function parsePath(text: string): CameraPath {
  const members = membersOf(parseJson(text));
  const version = members.get("version"), listed = members.get("keys");
  if (typeof version === "number" && version > NEWEST_VERSION) {
    throw new InputError(
      `The path file is version ${version}, newer than this Ridgewalk reads (${NEWEST_VERSION}). ` +
        "Update Ridgewalk to play it.",
    );
  }
  if (version !== 1 && version !== NEWEST_VERSION) {
    throw new InputError(`The path file lacks "version": 1. It should hold\n${SHAPE}`);
  }
  if (!Array.isArray(listed) || listed.length === 0) {
    throw new InputError(`The path file has no "keys". It should hold\n${SHAPE}`);
  }
  const keys = listed.map((key, index) => parseKey(key, index, version)).sort((a, b) =>
    a.frame - b.frame
  );
  const twin = keys.find((key, index) => key.frame === keys[index + 1]?.frame);
  if (twin) {
    throw new InputError(`The path has two keys at frame ${twin.frame}. Remove one.`);
  }
  return { keys, keepsGuess: version === 1 };
}

/** One key a line, in the oldest version that can hold them. */
export function formatPath({ keys }: CameraPath): string {
  const flat = keys.map(({ trueScale, ...key }): PathKey =>
    trueScale === null ? key : { ...key, trueScale }
  );
  const isLater = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && name in OPTIONAL && !VERSION_1_SETTINGS.includes(name);
  const version = flat.some((key) => Object.entries(key).some(isLater)) ? NEWEST_VERSION : 1;
  const lines = (version === 1 ? flat : keys).map((key) => JSON.stringify(key)).join(",\n");
  return `{"version": ${version}, "keys": [\n${lines}\n]}\n`;
}
