// The real sun, by the clock of a place. Engines differ in the last bits of a sine, so angles are
// rounded before they can decide a pixel.
import tzLookup from "npm:@photostructure/tz-lookup@11.8.0";
import { getPosition } from "npm:suncalc@2.0.2";
import { tanDeg } from "../math/portable.ts";

/** Latitude and longitude in degrees. */
export type LatLon = readonly [number, number];

const MINUTE = 60_000, DAY_MINUTES = 24 * 60;
const PARTS_OF_A_DEGREE = 1000;

/** The IANA name of the zone at a place. Near a border it may be the neighbour's. */
export function zoneAt([latitude, longitude]: LatLon): string {
  return tzLookup(latitude, longitude);
}

/** A day of the calendar in one time zone. */
export class LocalDay {
  /** Milliseconds ahead of UTC as it starts and as it ends. They differ if clocks change. */
  readonly offsets: readonly [number, number];
  /** Its midnight, were its clock UTC. */
  readonly #midnight: number;
  readonly #clock: Intl.DateTimeFormat;

  /** `date` is YYYY-MM-DD. */
  constructor(date: string, timeZone: string) {
    const midnight = this.#midnight = Date.parse(date), day = DAY_MINUTES * MINUTE;
    this.#clock = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    this.offsets = [midnight, midnight + day - 1].map((clock: number): number =>
      this.#offsetFor(clock, this.#offsetAt(clock - day), this.#offsetAt(clock + day))
    ) as [number, number];
  }

  #offsetAt(instant: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT(?:([+\u2212-])(\d+):(\d+)(?::(\d+))?)?/.exec(this.#clock.format(instant))!;
    return (sign === "+" ? 1000 : -1000) * (+hours * 3600 + +minutes * 60 + +seconds) + 0;
  }

  /** A time that the clock skips, or shows twice, is read as before the change. */
  #offsetFor(clock: number, before: number, after: number): number {
    const fits = (offset: number): boolean => this.#offsetAt(clock - offset) === offset;
    return before === after || fits(before) || !fits(after) ? before : after;
  }

  instantAt(hour: number): Date {
    const clock = this.#midnight + Math.round(hour * 60 * MINUTE);
    return new Date(clock - this.#offsetFor(clock, ...this.offsets));
  }

  /** Such as "UTC+1", or "UTC+1, then UTC+2 once the clocks change". */
  describeOffsets(): string {
    const [first, last] = this.offsets.map((offset: number): string => {
      const minutes = Math.round(Math.abs(offset) / MINUTE), rest = minutes % 60;
      return `UTC${offset < 0 ? "-" : "+"}${Math.floor(minutes / 60)}` +
        (rest > 0 ? `:${String(rest).padStart(2, "0")}` : "");
    });
    return first === last ? first : `${first}, then ${last} once the clocks change`;
  }
}

/** Sæmundsson's formula for how far the air lifts the sun, in degrees. */
function refraction(elevation: number): number {
  return 1.02 / 60 / tanDeg(elevation + 10.3 / (elevation + 5.11));
}

/**
 * suncalc keeps the horizon's refraction for a sun that has set. Almanacs follow the formula down to
 * −1° instead, and let it fade from there to the nadir.
 */
function asInAlmanacs(apparent: number): number {
  const elevation = apparent - refraction(0);
  if (elevation >= 0) return apparent;
  return elevation + refraction(Math.max(elevation, -1)) * Math.min(1, (elevation + 90) / 89);
}

/** The azimuth from true north and the elevation of the sun's centre, as it is seen. */
export function sunAt(instant: Date, [latitude, longitude]: LatLon): [number, number] {
  const { azimuth, altitude } = getPosition(instant, latitude, longitude);
  const settle = (angle: number): number =>
    Math.round(angle * PARTS_OF_A_DEGREE) / PARTS_OF_A_DEGREE;
  return [settle(azimuth) % 360, settle(asInAlmanacs(altitude))];
}

/** The `positions` of a `SunDay`. */
export function sunThrough(day: LocalDay, place: LatLon): Float32Array {
  const positions = new Float32Array(2 * (DAY_MINUTES + 1));
  for (let minute = 0; minute <= DAY_MINUTES; minute++) {
    positions.set(sunAt(day.instantAt(minute / 60), place), 2 * minute);
  }
  return positions;
}
