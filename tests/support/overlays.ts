// Small overlays, as files' text and as features on a map.
import { loadTypeface } from "../../src/formats/vector/typeface.ts";

/** A GeoJSON feature. */
export function feature(type, coordinates, properties = {}) {
  return { type: "Feature", properties, geometry: { type, coordinates } };
}

export const geoJson = (...features) => JSON.stringify({ type: "FeatureCollection", features });

/** A track of these segments, each a list of latitudes and longitudes. */
export function gpxTrack(...segments) {
  const point = ([lat, lon]) => `<trkpt lat="${lat}" lon="${lon}"><ele>9999</ele></trkpt>`;
  const body = segments.map((points) => `<trkseg>${points.map(point).join("")}</trkseg>`);
  return `<gpx><trk>${body.join("")}</trk></gpx>`;
}

const PLAIN = { name: "", rank: 0, weight: null };
export const MAGENTA = [255, 0, 255];

/** These three take columns and rows. */
export const line = (run, style = {}) => (
  { ...PLAIN, shape: "line", parts: [run], style: { colour: MAGENTA, ...style } }
);
export const area = (parts, style = {}) => ({ ...line([], style), shape: "area", parts });
export const point = (name, at, more = {}) => (
  { ...PLAIN, shape: "point", name, parts: [at], style: {}, ...more }
);

export function withFeatures(world, ...features) {
  const names = features.map(({ name }) => name).join("");
  const typeface = names === "" ? {} : loadTypeface(`${names}…`);
  return { ...world, overlays: [{ name: "test", features, typeface }] };
}
