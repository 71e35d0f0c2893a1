// Finds the place and the clock that the option `date` means.

import { InputError } from "../../core/errors.ts";
import type { Georeference } from "../../geo/georeference.ts";
import { cellOfPlace, formatLatLon, openPlaces } from "../../geo/place.ts";
import { type LatLon, LocalDay, sunAt, zoneAt } from "../../geo/sun.ts";
import { wrap } from "../../math/scalar.ts";
import type { LayerOptions } from "../../options/layers.ts";
import { parsePlace } from "../../options/places.ts";
import type { Cell } from "../../terrain/sight/surroundings.ts";

export interface SunPlace {
  readonly place: LatLon;
  readonly day: LocalDay;
  /** The heading on the map's grid that points to true north. */
  readonly north: number;
  /** Says all of this, and how to change it. */
  readonly note: string;
  /** Azimuth and elevation at an hour of the clock, here or elsewhere. */
  anglesAt(hour: number, where?: LatLon): [number, number];
}

/** `usual` is the cell to take if the options name no place. `date` must be given. */
export async function findSun(
  options: Omit<LayerOptions, "drape">,
  geo: Georeference | null,
  usual: Cell,
): Promise<SunPlace> {
  const { date, timezone } = options;
  if (geo?.crs.radii && Math.abs(geo.crs.radii[0] / 6.378e6 - 1) > 0.01) {
    throw new InputError(
      "--date gives the Earth's sun, and this map is of another body. Use --sun.",
    );
  }
  const places = geo && await openPlaces(geo), named = parsePlace(options.sunAt, "geo");
  const cell = named && named.system !== "geo" ? await cellOfPlace(named, geo, true) : usual;
  const found = named?.system === "geo" ? named.at : places?.latLonOf(...cell);
  if (!found) {
    throw new InputError(
      "--date needs a latitude and longitude, which this map doesn't give. Add --sun-at LAT,LON.",
    );
  }
  // A thousandth of a degree is far below what shows, and is the same in every engine.
  const round = (angle: number): number => +angle.toFixed(3);
  const place: LatLon = [round(found[0]), round(wrap(found[1] + 180, 360) - 180)];
  const zone = timezone ?? zoneAt(place), day = new LocalDay(date!, zone);
  const where = formatLatLon(...place, 1);
  const clock = /^UTC$/i.test(zone) ? "UTC" : `${zone} time (${day.describeOffsets()})`;
  const note = `Sun at ${where}, ${clock}${timezone ? "" : "; --timezone overrides"}.`;
  return {
    place,
    day,
    north: places?.describe(...cell).north ?? 0,
    note,
    anglesAt: (hour, where = place) => sunAt(day.instantAt(hour), where),
  };
}
