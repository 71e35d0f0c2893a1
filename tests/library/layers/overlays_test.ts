// Files laid on maps, and their features' names as places.
import assert from "node:assert/strict";
import { loadMap, openLandscape } from "../../../mod.ts";
import { readOverlays, withPlacesFound } from "../../../src/library/layers/overlay_files.ts";
import { placeOverlays } from "../../../src/library/layers/overlays.ts";
import { cells, near, placed, refuses, tiff } from "../../formats/files.ts";
import { testWithMaps } from "../../sources/support.ts";
import { feature, geoJson, gpxTrack } from "../../support/overlays.ts";

const mapAt = (...where) => tiff(40, 40, cells(40, 40, (col) => col), "Float32", placed(...where));
/** From 1° to 1.4° east and 42.6° to 43° north. */
const DEGREES = mapAt(4326, 1, 43, 0.01);
/** The corner of cell (20, 20) is on the equator at 3° east. */
const UTM = mapAt(32631, 498_000, 2000, 100);

async function lay({ write, open }, map, ...features) {
  const files = await readOverlays({ overlay: [write("a.geojson", geoJson(...features))] });
  const { overlays, notes } = await placeOverlays(files, await open(write("map.tif", map)));
  return { parts: overlays[0]?.features.flatMap(({ parts }) => parts), said: notes.join("\n") };
}

testWithMaps("a place lands in its cell, whose centre is a whole number", async (maps) => {
  for (
    const [map, at, cell, note] of [
      [DEGREES, [1.105, 42.745], [10, 25], /^$/],
      [UTM, [3, 0], [19.5, 19.5], /^$/],
      [UTM, [498_550, 1250], [5, 7], /projected; the map's system is assumed/],
      [mapAt(4326, 179.8, 43, 0.01), [-179.895, 42.995], [30, 0], /^$/],
    ]
  ) {
    const { parts: [[col, row]], said } = await lay(maps, map, feature("Point", at));
    near(Math.hypot(col - cell[0], row - cell[1]), 0, 1e-6, `${at}'s distance from ${cell}`);
    assert.match(said, note);
  }
  const across = feature("LineString", [[179.9, 42.8], [-179.9, 42.8]]);
  const { parts: [run] } = await lay(maps, mapAt(4326, 179.8, 43, 0.01), across);
  assert.ok(run.every((cell) => cell > 9 && cell < 30), "it crosses the date line the short way");
});

testWithMaps("a file that isn't on the map is told why", async (maps) => {
  const said = async (...features) => (await lay(maps, DEGREES, ...features)).said;
  assert.equal(await said(), "a.geojson: it holds no geometry.");
  assert.match(
    await said(feature("Point", [-70, 10])),
    /misses the map: .* 10.000°N 70.000°W, and/,
  );
  assert.match(await said(feature("Point", [42.8, 1.2])), /misses the map.*seem to be swapped/);
  assert.match(await said(feature("LineString", [[0, 42], [2, 42], [2, 44]])), /misses the map/);
  for (const map of [DEGREES, UTM]) {
    await refuses(
      lay(maps, map, feature("Point", [380e3, 4710e3])),
      /are projected, not longitude/,
    );
  }
  const nowhere = tiff(2, 2, [1, 2, 3, 4], "Float32");
  await refuses(lay(maps, nowhere, feature("Point", [1, 2])), /doesn't say where on Earth/);
});

testWithMaps("a route is a file's tracks, or else its plans, or else its points", async (maps) => {
  const map = await maps.open(maps.write("map.tif", DEGREES));
  const routeOf = async (text) => {
    const files = await readOverlays({ route: maps.write("a.gpx", text) });
    return (await placeOverlays(files, map)).route.map(Math.round);
  };
  const points = (tag) => `<${tag} lat="42.985" lon="1.015"/><${tag} lat="42.975" lon="1.035"/>`;
  const plan = `<rte>${points("rtept")}</rte>`,
    track = gpxTrack([[42.955, 1.055], [42.945, 1.065]]);
  assert.deepEqual(await routeOf(track.replace("<trk>", `${plan}<trk>`)), [5, 4, 6, 5]);
  assert.deepEqual(await routeOf(`<gpx>${plan}</gpx>`), [1, 1, 3, 2]);
  assert.deepEqual(await routeOf(`<gpx>${points("wpt")}</gpx>`), [1, 1, 3, 2]);
  await refuses(routeOf("<gpx/>"), /a.gpx: it holds no track/);
  await refuses(routeOf(gpxTrack([[1.1, 42.8], [1.2, 42.9]])), /a.gpx: it misses.*swapped/);
});

testWithMaps("a feature's name is a place, as people type it", async ({ write }) => {
  const overlay = [write(
    "a.geojson",
    geoJson(
      feature("Point", [1.105, 42.745], { name: "Pica d'Estats" }),
      feature("Point", [1.2, 42.8], { name: "Médécourbe / Medacorba" }),
      feature("Point", [1.3, 42.9], { name: "Pic Negre" }),
      feature("Point", [1.3, 42.7], { name: "Pic Negre" }),
      feature("LineString", [[1, 42.6], [1.1, 42.7], [1.3, 42.7]], { name: "Großbach" }),
      feature("LineString", [[1.3, 42.7], [1.4, 42.7]], { name: "Großbach" }),
      feature("Polygon", [[[1, 43], [1.2, 43], [1.2, 42.8], [1, 42.8]]], { name: "Øvre" }),
    ),
  )];
  const files = await readOverlays({ overlay }), find = (goto) => withPlacesFound({ goto }, files);
  for (
    const [name, place] of [
      ["PICA D’ESTATS", "geo:42.745,1.105"],
      ["medecourbe", "geo:42.8,1.2"],
      ["Medacorba", "geo:42.8,1.2"],
      ["grossbach", "geo:42.7,1.1"],
      ["ovre", "geo:42.9,1.1"],
      ["42.7,1.3", "42.7,1.3"],
    ]
  ) assert.equal(find(name).goto, place, name);
  assert.throws(() => find("pic negre"), /2 features .*\n.*geo:42.9,1.3.*geo:42.7,1.3/);
  assert.throws(() => find("Estats"), /no feature in a.geojson .*\nPica d'Estats \(geo:/);
  assert.throws(() => find("\x1b[2J"), /is named "\\x1b\[2J"/);

  using landscape = await openLandscape(await loadMap(write("map.tif", DEGREES)), { overlay });
  const { camera } = await landscape.render({
    goto: "pica destats",
    view: "walk",
    width: 8,
    height: 8,
  });
  near(Math.hypot(camera.col - 10, camera.row - 25), 0, 1e-3);
});
