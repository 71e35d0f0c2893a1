// Places as people type and paste them.

import * as is from "./values.ts";

/** Latitude and longitude, x and y in the map's own system, or column and row. */
export interface Place {
  readonly system: "geo" | "xy" | "cell";
  readonly at: readonly [number, number];
}

/** Text such as "geo:42.59,1.44", or the two numbers of a bare pair. */
export type GivenPlace = string | readonly [number, number];

const PREFIX = /^\s*(geo|xy|cell):/i;
const PAIR = is.list("", [is.NUMBER, is.NUMBER]);
const LAT_LON = is.list("", [is.between(-90, 90), is.between(-360, 360)]);

const AMOUNT = String.raw`(\d+(?:[.,]\d*)?|\.\d+)`;
/** Degrees, then perhaps minutes and seconds, with a sign or a hemisphere on either side. */
const ANGLE = new RegExp(
  String.raw`^([NSEW+\u2212-])?\s*${AMOUNT}\s*` +
    String.raw`(?:[°º˚]\s*(?:${AMOUNT}\s*(?:['′’]\s*(?:${AMOUNT}\s*(?:["″”]|['′’]{2})?)?)?)?)?` +
    String.raw`\s*([NSEW])?$`,
  "i",
);

interface Angle {
  readonly degrees: number;
  /** Whether a hemisphere says that it is a latitude; undefined if there is none. */
  readonly isLatitude?: boolean;
}

function parseAngle(text: string): Angle | null {
  const match = ANGLE.exec(text.trim());
  if (match === null || match[1] && match[5]) return null;
  const side = (match[1] ?? match[5] ?? "+").toUpperCase();
  const given = match.slice(2, 5).filter(Boolean).map((part) => Number(part.replace(",", ".")));
  const [whole, minutes = 0, seconds = 0] = given;
  if (minutes >= 60 || seconds >= 60 || !given.slice(0, -1).every(Number.isInteger)) return null;
  return {
    degrees: ("NE+".includes(side) ? 1 : -1) * (whole + minutes / 60 + seconds / 3600),
    isLatitude: "NSEW".includes(side) ? "NS".includes(side) : undefined,
  };
}

function latLonOf(first: Angle | null, second: Angle | null): [number, number] | null {
  if (first === null || second === null) return null;
  if (first.isLatitude !== undefined && first.isLatitude === second.isLatitude) return null;
  const swapped = first.isLatitude === false || second.isLatitude === true;
  return swapped ? [second.degrees, first.degrees] : [first.degrees, second.degrees];
}

/** Tries every way to cut the text into two angles. It is read only if they all agree. */
function parseLatLon(text: string): readonly [number, number] | undefined {
  // A geo: link may carry a zoom or an uncertainty, and a pasted pair its brackets.
  const bare = text.replace(/[?;][a-z]+=.*/i, "").trim().replace(/^[([](.*)[)\]]$/, "$1");
  if (bare.length > 80) return undefined;
  const readings = new Map<string, [number, number]>();
  for (const { 0: gap, index } of bare.matchAll(/\s*[,;/]\s*|\s+|(?<=[NSEW])(?=\d)/gi)) {
    const halves = [bare.slice(0, index), bare.slice(index + gap.length)];
    // One comma can't both part the angles and mark their decimals.
    if (gap === "," && halves.some((half) => half.includes(","))) continue;
    const reading = latLonOf(parseAngle(halves[0]), parseAngle(halves[1]));
    if (reading) readings.set(String(reading), reading);
  }
  const [reading] = readings.values();
  return readings.size === 1 && LAT_LON.accepts(reading) ? reading : is.read(LAT_LON, bare);
}

/** `bare` is the system of a pair that has no prefix. Undefined if it is no place. */
export function parsePlace(given: unknown, bare: Place["system"]): Place | undefined {
  if (typeof given !== "string") {
    return (bare === "geo" ? LAT_LON : PAIR).accepts(given)
      ? { system: bare, at: given }
      : undefined;
  }
  const named = PREFIX.exec(given)?.[1].toLowerCase() as Place["system"] | undefined;
  const rest = given.replace(PREFIX, "");
  // Nobody writes a cell with a hemisphere or a degree sign.
  const system = named ?? (/[°º˚NSW]|E\s*$/i.test(rest) ? "geo" : bare);
  const at = system === "geo" ? parseLatLon(rest) : is.read(PAIR, rest);
  return at && { system, at };
}

/** Whether a place is given in words, and so by the name of a feature in an overlay. */
export function isName(given: unknown): given is string {
  return typeof given === "string" && !PREFIX.test(given) &&
    !/^[\s\d.+-]*(,[\s\d.+-]*)+$|^\s*$/.test(given) &&
    parsePlace(given, "geo") === undefined;
}

export function place(bare: "geo" | "cell"): is.Value<GivenPlace> {
  const usual = bare === "geo" ? "LAT,LON in degrees, such as -33.9,18.4" : "COL,ROW";
  return {
    expected:
      `${usual}; or geo:LAT,LON, xy:X,Y, cell:COL,ROW or a name in an --overlay; in quotes if it has a space`,
    takesNames: true,
    shape: `a pair [${bare === "geo" ? "latitude, longitude" : "column, row"}], or a place as text`,
    parse: (text: string): string => text,
    accepts: (value: unknown): value is GivenPlace => parsePlace(value, bare) !== undefined,
  };
}

/** A camera whose place has a prefix. With "geo", its heading is from true north. */
export interface PlacedCamera {
  readonly place: Place;
  readonly alt: number;
  readonly heading: number;
  readonly pitch: number;
}

const ALT_HEADING_PITCH = is.list("", [is.NUMBER, is.NUMBER, is.PITCH]);

export function parsePlacedCamera(text: string): PlacedCamera | undefined {
  if (!PREFIX.test(text)) return undefined;
  const parts = text.split(",");
  const place = parsePlace(parts.slice(0, -3).join(), "cell");
  const rest = is.read(ALT_HEADING_PITCH, parts.slice(-3).join());
  return place && rest && { place, alt: rest[0], heading: rest[1], pitch: rest[2] };
}
