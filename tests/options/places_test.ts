import assert from "node:assert/strict";
import { parsePlace, parsePlacedCamera } from "../../src/options/places.ts";

function assertDegrees(text, latitude, longitude) {
  const place = parsePlace(text, "geo");
  assert.equal(place?.system, "geo", text);
  assert.ok(
    Math.hypot(place.at[0] - latitude, place.at[1] - longitude) < 1e-9,
    `${text}: ${place.at}`,
  );
}

Deno.test("degrees are read as people paste them", () => {
  const decimal = `42.59,1.44|42.59, 1.44|42.59 1.44| 42.59\t1.44 |42.59N 1.44E|42.59° N, 1.44° E|
    N42.59 E1.44|42.59n1.44e|1.44E 42.59N|42,59 1,44|42,59; 1,44|42,59, 1,44|(42.59, 1.44)|
    GEO:42.59,1.44|geo:42.59,1.44?z=12|geo:42.59,1.44;u=30|42.59/1.44|4.259e1,1.44|+42.59,+1.44`;
  for (const text of decimal.split("|")) assertDegrees(text, 42.59, 1.44);
  for (
    const text of ["42°35′30″N 1°26′37″E", `42°35'30"N, 1°26'37"E`, "42º 35’ 30” N 001º 26’ 37” E"]
  ) {
    assertDegrees(text, 42 + 35 / 60 + 30 / 3600, 1 + 26 / 60 + 37 / 3600);
  }
  assertDegrees("N 42° 35.500 E 001° 26.617", 42 + 35.5 / 60, 1 + 26.617 / 60);
  for (const text of ["33.5S 0.25W", "\u221233.5, \u22120.25", "-33°30', -0°15'"]) {
    assertDegrees(text, -33.5, -0.25);
  }
  assertDegrees("46,8", 46, 8);
});

Deno.test("what could be read two ways, or is no place, is refused", () => {
  const bad = `|42.59|42.59,|91,0|0,361|42,59,1|46,7,1200|42.5N 1.4S|-42.5N 1E|42°61′N 1°E|
    42.5°30′N 1°E|1 2 3|geo:|xy:1|cell:a,b|xy:1N,2E`;
  for (const text of bad.split("|")) assert.equal(parsePlace(text, "geo"), undefined, text);
});

Deno.test("a bare pair is in the option's own system, and a prefix or a hemisphere overrides it", () => {
  assert.deepEqual(parsePlace("400,12", "cell"), { system: "cell", at: [400, 12] });
  assert.deepEqual(parsePlace([400, 12], "cell"), { system: "cell", at: [400, 12] });
  assert.deepEqual(parsePlace("42N 1E", "cell"), { system: "geo", at: [42, 1] });
  assert.deepEqual(parsePlace("xy:4e5, -7", "geo"), { system: "xy", at: [400000, -7] });
  assert.deepEqual(parsePlace("cell:400,12", "geo"), { system: "cell", at: [400, 12] });
});

Deno.test("a camera takes the same prefixes", () => {
  assert.deepEqual(parsePlacedCamera("geo:42.5N 1.5E,3000,90,-5"), {
    place: { system: "geo", at: [42.5, 1.5] },
    alt: 3000,
    heading: 90,
    pitch: -5,
  });
  for (const text of ["1,2,3,4,5", "geo:1,2,3,4", "xy:1,2,3,4,91", "geo:95,2,3,4,5"]) {
    assert.equal(parsePlacedCamera(text), undefined, text);
  }
});
