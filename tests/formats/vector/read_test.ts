import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { zipSync } from "npm:fflate@0.8.4";
import { readOverlay } from "../../../src/library/layers/overlay_files.ts";
import { feature, geoJson, gpxTrack } from "../../support/overlays.ts";
import { withServer } from "../../support/tile_server.ts";
import { near, open, refuses, withoutGdal } from "../files.ts";

const read = (name, content) => open(name, content, {}, readOverlay);
const briefly = ({ features }) => features.map(({ shape, name, parts }) => [shape, name, parts]);

const NAME = "Pic de Médécourbe", PEAK = feature("Point", [1.5, 42.25, 2914], { name: NAME });
const GPX = `<gpx><wpt lat="42.25" lon="1.5"><name>${NAME}</name></wpt></gpx>`;
const kml = (inside) => `<kml><Document>${inside}</Document></kml>`;
const placemark = (name, at = "1.5,42.25,0") =>
  `<Placemark><name>${name}</name><Point><coordinates>${at}</coordinates></Point></Placemark>`;

Deno.test("a named point is the same in every format, however it is saved", async () => {
  const files = {
    "a.geojson": geoJson(PEAK),
    "bare.json": `\ufeff${JSON.stringify(PEAK)}`,
    "lines.geojsonl": `\x1e${JSON.stringify(PEAK)}\r\n\x1e{"type":"Feature","geometry":null}\r\n`,
    "a.geojson.gz": gzipSync(geoJson(PEAK)),
    "a.gpx": `\n<?xml version="1.0"?>${GPX}`,
    "gpx-without-a-suffix": GPX,
    "prefixed.gpx": GPX.replace(/<(\/?)/g, "<$1g:"),
    "latin.gpx": Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${GPX}`, "latin1"),
    "wide.gpx": Buffer.from(`\ufeff${GPX}`, "utf16le"),
    "decomposed.gpx": GPX.normalize("NFD"),
    "a.kml": kml(placemark(`<![CDATA[${NAME}]]>`, "\n\t1.5, 42.25\n")),
    "a.kmz": zipSync({
      "icon.png": new Uint8Array(9),
      "doc.kml": Buffer.from(kml(placemark(NAME))),
    }),
    "a.csv": `name,lat,lon\n${NAME},42.25,1.5`,
    "excel.csv":
      `\ufeffPeaks;;\r\n\r\nLongitude (°);Latitude (°);Name\r\n1,5;42,25;${NAME}\r\n;;\r\n`,
    "typed.tsv": `Name\tLat\tLng\n"${NAME}"\t42°15′00″N\t1°30'E\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    const file = await read(name, content);
    assert.deepEqual([briefly(file), file.notes], [[["point", NAME, [[1.5, 42.25]]]], []], name);
  }
});

Deno.test("segments stay apart, rings are closed, and collections are opened", async () => {
  assert.deepEqual(briefly(await read("a.gpx", gpxTrack([[1, 2], [3, 4]], [[5, 6], [7, 8]]))), [
    ["line", "", [[2, 1, 4, 3], [6, 5, 8, 7]]],
  ]);
  const geometries = [
    { type: "MultiPolygon", coordinates: [[[[0, 0], [4, 0], [0, 4]]]] },
    { type: "MultiPoint", coordinates: [[1, 2], [3, 4]] },
    { type: "LineString", coordinates: [] },
  ];
  const json = JSON.stringify({ type: "GeometryCollection", geometries });
  assert.deepEqual(briefly(await read("a.geojson", json)), [
    ["area", "", [[0, 0, 4, 0, 0, 4, 0, 0]]],
    ["point", "", [[1, 2]]],
    ["point", "", [[3, 4]]],
  ]);
});

Deno.test("a file's colours are used, and KML's are read as alpha, blue, green, red", async () => {
  const styleOf = async (name, text) => (await read(name, text)).features[0].style;
  const stroked = (properties) => geoJson(feature("LineString", [[0, 0], [1, 1]], properties));
  for (const stroke of ["#ff8800", "F80", "rgb(255, 136, 0)", "#FF8800cc"]) {
    assert.deepEqual((await styleOf("a.geojson", stroked({ stroke }))).colour, [255, 136, 0]);
  }
  assert.equal((await styleOf("a.geojson", stroked({ stroke: "constructor" }))).colour, undefined);
  assert.deepEqual((await styleOf("rivers.geojson", stroked({}))).colour, [40, 140, 255]);
  const dot = geoJson(feature("Point", [0, 0], { "marker-color": "Teal" }));
  assert.deepEqual((await styleOf("a.geojson", dot)).colour, [0, 128, 128]);
  const { colour, opacity, width } = await styleOf(
    "a.kml",
    kml(`<Style id="s"><LineStyle><color>33ff8000</color><width>4</width></LineStyle></Style>
      <Placemark><styleUrl>#s</styleUrl>
      <LineString><coordinates>0,0 1,1</coordinates></LineString></Placemark>`),
  );
  assert.deepEqual([colour, opacity, width], [[0, 128, 255], 0.2, 2]);
});

Deno.test("a named system is honoured", async () => {
  // UTM's false easting lies on the zone's central meridian.
  const crs = { properties: { name: "urn:ogc:def:crs:EPSG::32631" } };
  const file = await read("a.geojson", JSON.stringify({ ...feature("Point", [5e5, 0]), crs }));
  const [lon, lat] = file.features[0].parts[0];
  near(Math.hypot(lon - 3, lat), 0, 1e-9);
});

Deno.test("what is left out is said", async () => {
  const { features, notes } = await read("a.csv", "name,lat,lon\nA,,\nB,1,2\nC,NaN,3");
  assert.deepEqual([features.length, notes], [1, ["row 2 and 1 more have no coordinates."]]);
  const latin = await read("a.csv", Buffer.from(`name,lat,lon\n${NAME},1,2`, "latin1"));
  assert.match(`${latin.notes} ${latin.features[0].name}`, /Save it as UTF-8|Médécourbe/);
});

Deno.test("a file that could be misread is refused with its name and the cause", async () => {
  for (
    const [name, content, cause] of [
      ["a.gpx", gpxTrack([["42,5", 1]]), /line 1: lat="42,5" isn't a number/],
      ["a.gpx", GPX.slice(0, -12), /cut short/],
      ["a.gpx", GPX.replace("de", "&"), /Write a plain & as &amp;/],
      ["a.gpx", "404 Not Found", /isn't what its name says/],
      ["a.gpx", `<gpx>${"<a>".repeat(5000)}`, /nested more than/],
      ["a.kml", kml(placemark("A", "1,5,42,25")), /isn't longitude,latitude/],
      ["a.geojson", geoJson(PEAK).slice(0, -9), /isn't valid JSON/],
      ["a.geojson", '{"name": "A"}', /isn't GeoJSON/],
      ["a.geojson", geoJson(feature("Point", [null, 2])), /isn't two numbers/],
      ["a.geojson", geoJson(feature("Point", [35.4, 138.7])), /seem to be swapped/],
      ["a.geojson", JSON.stringify({ ...PEAK, crs: { properties: { name: "Moon" } } }), /unknown/],
      ["a.csv", "A,42.25,1.5", /no columns named latitude and longitude/],
      ["a.csv", "name,lat,lon\nA,42,25,1,5", /row 2 has 5 cells under 3 headings/],
      ["a.csv", 'name,lat,lon\n"A,42,1\nB,42,1', /row 2 opens a quote/],
      ["a.csv", "name,lat,lon\nA,north,1", /row 2: "north" and "1" aren't/],
      ["a.shp", new Uint8Array(99), /ogr2ogr, which isn't on the PATH/],
    ]
  ) {
    const named = new RegExp(`${name}: .*${cause.source}`, "s");
    await withoutGdal(() => refuses(read(name, content), named));
  }
});

Deno.test("a name is one printable line, whatever it holds", async () => {
  const name = "\x1b]0;x\x07\x9b2J<b>A</b>\n\u202eB";
  const files = {
    "a.geojson": geoJson(feature("Point", [1, 2], { name })),
    "a.csv": `name,lat,lon\n"${name}",2,1`,
    "a.gpx": GPX.replace(NAME, `<![CDATA[${name}]]>`),
  };
  for (const [file, content] of Object.entries(files)) {
    const { features: [first] } = await read(file, content);
    assert.equal(first.name, String.raw`\x1b]0;x\x07\x9b2J<b>A</b> \u202eB`, file);
  }
});

Deno.test("no URL is followed and no declared entity is expanded", () =>
  withServer([], async ({ url, requests }) => {
    const linked = await read(
      "a.kml",
      `<!DOCTYPE kml SYSTEM "${url}/kml.dtd">` + kml(
        `<NetworkLink><Link><href>${url}/more.kml</href></Link></NetworkLink>
        <GroundOverlay><Icon><href>${url}/a.png</href></Icon></GroundOverlay>
        ${placemark("A").replace("<name>", `<styleUrl>${url}/s.kml#s</styleUrl><name>`)}`,
      ),
    );
    assert.equal(linked.features.length, 1);
    assert.match(linked.notes.join(), /links .* not followed.*pictures are not drawn/);
    const laughs = Array.from({ length: 30 }, (_, n) => `<!ENTITY e${n} "&e${n + 1};&e${n + 1};">`);
    for (
      const entities of [`${laughs.join("")}<!ENTITY e30 "ha">`, `<!ENTITY e0 SYSTEM "${url}">`]
    ) {
      const text = `<!DOCTYPE gpx [${entities}]>${GPX.replace(NAME, "&e0;")}`;
      await refuses(read("a.gpx", text), /aren't expanded/);
    }
    assert.deepEqual(requests, []);
  }));
