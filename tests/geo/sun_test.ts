import assert from "node:assert/strict";
import { Body, Equator, Horizon, Observer } from "npm:astronomy-engine@2.1.19";
import { LocalDay, sunThrough, zoneAt } from "../../src/geo/sun.ts";
import { daylightAt } from "../../src/scene/light/daylight.ts";

/** A place, its zone, a day, and hours of its clock with how far ahead of UTC they are. */
const DAYS = [
  [[42.5, 1.5], "Europe/Andorra", "2025-02-01", [[10, 1], [17.753, 1], [23.5, 1]]],
  [[42.5, 1.5], "Europe/Andorra", "2025-03-30", [[1.5, 1], [2.5, 1], [3, 2], [12, 2]]],
  [[42.5, 1.5], "Europe/Andorra", "2025-10-26", [[1.5, 2], [2.5, 2], [3, 1], [12, 1]]],
  [[78.22, 15.63], "Arctic/Longyearbyen", "2025-12-21", [[0, 1], [6, 1], [12, 1]]],
  [[69.65, 18.96], "Europe/Oslo", "2025-12-01", [[11.5, 1], [12.5, 1], [14, 1]]],
  [[-43.6, 170.14], "Pacific/Auckland", "2025-04-06", [[1, 13], [9, 12]]],
  [[27.7, 85.3], "Asia/Kathmandu", "2025-06-21", [[6, 5.75], [24, 5.75]]],
  [[46.2, -122.19], "America/Los_Angeles", "1980-05-18", [[8.533, -7]]],
];

Deno.test("the sun is within 0.1° of astronomy-engine, by each place's own clock", () => {
  for (const [place, zone, date, hours] of DAYS) {
    assert.equal(zoneAt(place), zone);
    const positions = sunThrough(new LocalDay(date, zone), place),
      observer = new Observer(...place, 0);
    for (const [hour, ahead] of hours) {
      const instant = new Date(Date.parse(date) + (hour - ahead) * 3600e3);
      const { ra, dec } = Equator(Body.Sun, instant, observer, true, true);
      const { azimuth, altitude } = Horizon(instant, observer, ra, dec, "normal");
      const light = daylightAt({}, hour, "earth", { positions, north: 2 });
      const turn = (light.azimuth - 2 - azimuth + 540) % 360 - 180;
      const error = Math.hypot(turn, light.elevation - altitude);
      assert.ok(error < 0.1, `${error}° in ${zone} on ${date} at ${hour}`);
      if (altitude < -1) assert.deepEqual(light.sun, [0, 0, 0]);
    }
  }
});

Deno.test("a change of the clocks is said", () => {
  const said = (date, zone) => new LocalDay(date, zone).describeOffsets();
  assert.equal(said("2025-03-30", "Europe/Andorra"), "UTC+1, then UTC+2 once the clocks change");
  assert.equal(said("2025-03-31", "Europe/Andorra"), "UTC+2");
  assert.equal(said("2025-01-01", "America/St_Johns"), "UTC-3:30");
});
