// GDAL as a reader of other formats, and as an oracle for those that Ridgewalk reads itself.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE } from "../../../src/formats/gdal.ts";
import { loadMap } from "../../../src/formats/load.ts";
import { readOverlay } from "../../../src/library/layers/overlay_files.ts";
import { placeOverlay } from "../../../src/library/layers/overlays.ts";
import { run, succeeded, testInFolder } from "../../cli/support.ts";
import { lacksProgram, lacksSharedData, SHARED_DATA } from "../../support/needs.ts";
import { feature, geoJson } from "../../support/overlays.ts";
import { withServer } from "../../support/tile_server.ts";
import { near, refuses } from "../files.ts";

const ignore = lacksProgram("ogr2ogr");
const ogr2ogr = async (args, folder) =>
  succeeded(await run(["ogr2ogr", ...args], folder, OFFLINE)).stdout;

testInFolder("other formats come through ogr2ogr, from their own system", async (folder) => {
  const path = feature("LineString", [[1.5, 42.5], [1.6, 42.7]], { name: "Camí" });
  writeFileSync(join(folder, "in.geojson"), geoJson(path));
  for (const name of ["a.gpkg", "a.shp.zip", "a.gml"]) {
    const encoding = name.includes("shp") ? ["-lco", "ENCODING=UTF-8"] : [];
    await ogr2ogr(["-t_srs", "EPSG:32631", ...encoding, name, "in.geojson"], folder);
    const before = readdirSync(folder);
    const { features: [{ name: read, parts: [run] }] } = await readOverlay(join(folder, name));
    assert.deepEqual([read, readdirSync(folder)], ["Camí", before], name);
    [1.5, 42.5, 1.6, 42.7].forEach((degrees, at) => near(run[at], degrees, 1e-7, name));
  }
}, ignore);

testInFolder(
  "ogr2ogr follows no URL either",
  (folder) =>
    withServer([], async ({ url, requests }) => {
      const read = (name, text) => {
        writeFileSync(join(folder, name), text);
        return readOverlay(join(folder, name));
      };
      const vrt = `<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>${url}/a.geojson` +
        "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>";
      const wfs = `<OGRWFSDataSource><URL>${url}/wfs</URL></OGRWFSDataSource>`;
      await refuses(read("a.vrt", vrt), /nor a local format/);
      await refuses(read("a.xml", wfs), /nor a local format/);
      const schema = `${url}/?SERVICE=WFS&amp;REQUEST=DescribeFeatureType&amp;TYPENAME=a:b`;
      const { features } = await read(
        "a.gml",
        `<wfs:FeatureCollection xmlns:wfs="http://www.opengis.net/wfs" xmlns:a="a"
        xmlns:gml="http://www.opengis.net/gml" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:schemaLocation="a ${schema}"><gml:featureMember><a:b><a:at><gml:Point>
        <gml:coordinates>1,42</gml:coordinates></gml:Point></a:at></a:b></gml:featureMember>
      </wfs:FeatureCollection>`,
      );
      assert.deepEqual([features[0].parts, requests], [[[1, 42]], []]);
    }),
  ignore,
);

/** Each distinct position, to about a centimetre. */
function positionsOf(numbers) {
  const pairs = numbers.flatMap((x, at) => at % 2 ? [] : `${[x, numbers[at + 1]].map(round)}`);
  return [...new Set(pairs)].sort();
}
const round = (degrees) => Math.round(degrees * 1e7 + 0.123);
const numbersIn = ({ type, coordinates = [], geometries = [] }) => {
  // A segment of one fix draws nothing.
  if (type === "MultiLineString") coordinates = coordinates.filter(({ length }) => length > 1);
  const flat = (list) => typeof list[0] === "number" ? list.slice(0, 2) : list.flatMap(flat);
  return [...flat(coordinates), ...geometries.flatMap(numbersIn)];
};

Deno.test("real files have the positions that GDAL finds, and lie on the map or say why not", {
  ignore: ignore || lacksSharedData,
}, async () => {
  const map = await loadMap(join(SHARED_DATA, "dem", "N42E001.hgt"));
  for (const kind of ["gpx", "kml", "andorra"]) {
    for (const name of readdirSync(join(SHARED_DATA, "places", kind))) {
      const path = join(SHARED_DATA, "places", kind, name), file = await readOverlay(path);
      const { overlay, notes } = await placeOverlay(file, map, []);
      if (path.includes("andorra")) assert.equal(overlay.features.length, file.features.length);
      else assert.match(notes.at(-1), name === "no-doc-kml.kmz" ? /no geometry/ : /misses the map/);
      if (file.features.length === 0) continue;
      // GDAL takes a picture's frame for a polygon.
      const drawn = name.startsWith("google") ? ["-where", "icon IS NULL"] : [];
      const format = ["-f", "GeoJSONSeq", "-lco", "COORDINATE_PRECISION=12", "/vsistdout/"];
      const theirs = (await ogr2ogr([...format, path, ...drawn])).split("\n").filter(Boolean)
        .map((line) => JSON.parse(line)).filter(({ properties }) => !("track_fid" in properties))
        .flatMap(({ geometry }) => numbersIn(geometry ?? {}));
      const ours = file.features.flatMap(({ parts }) => parts.flat());
      assert.deepEqual(positionsOf(ours), positionsOf(theirs), name);
    }
  }
});
