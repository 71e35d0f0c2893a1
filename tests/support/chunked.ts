// Worlds in chunks, from sources made by arithmetic.
import { buildWorld } from "../../src/scene/world.ts";
import type { TileSource } from "../../src/terrain/pyramid/tiles.ts";
import { gridOf, type Heights, IMAGES } from "./landscape.ts";
import { arithmeticSource, type Planet, planetSource, sharesOf } from "./planet.ts";

const OVERVIEW_SIDE = 64;
const [EQUATOR, FLATTENING] = [6378137, 1 / 298.257223563], RADIANS = Math.PI / 180;

function worldOfTiles(tiles: TileSource, heightAt: Heights, options) {
  const { width, height, cellSize } = tiles.facts;
  const stride = 2 ** Math.ceil(Math.log2(Math.max(width, height) / OVERVIEW_SIDE));
  const first = (stride - 1) / 2, at = (i, j) => heightAt(first + i * stride, first + j * stride);
  const placing = { col0: first, row0: first, stride, cellSize };
  const grid = gridOf(Math.ceil(width / stride), Math.ceil(height / stride), at, placing);
  return buildWorld({ grid, tiles, fileSize: [width, height], images: IMAGES, options });
}

/** A map of 10 m cells. `through` may stand between it and the renderer. */
export function chunkedWorld(width, height, heightAt: Heights, options = {}, through = (t) => t) {
  return worldOfTiles(through(arithmeticSource(width, height, heightAt)), heightAt, options);
}

/** A whole planet. `cellOf` finds a latitude and longitude on it. */
export function planetWorld(planet: Planet, zoom: number, options = {}, through = (t) => t) {
  const tiles = planetSource(planet, zoom), { width } = tiles.facts;
  const cellOf = (lat, lon) => sharesOf(lat, lon).map((share) => share * width - 0.5);
  return { ...worldOfTiles(through(tiles), () => 0, options), cellOf };
}

/** The end of a geodesic on WGS 84, by integrating it in short steps. */
export function travel([lat, lon], bearing: number, metres: number): [number, number] {
  const squared = FLATTENING * (2 - FLATTENING), steps = 2000, step = metres / steps;
  const rates = ([φ, _, α]) => {
    const weight = 1 - squared * Math.sin(φ) ** 2, vertical = EQUATOR / Math.sqrt(weight);
    const east = Math.sin(α) / (vertical * Math.cos(φ));
    return [Math.cos(α) * weight / (vertical * (1 - squared)), east, east * Math.sin(φ)];
  };
  let state = [lat, lon, bearing].map((degrees) => degrees * RADIANS);
  for (let n = 0; n < steps; n++) {
    const middle = rates(state).map((rate, k) => state[k] + rate * step / 2);
    state = rates(middle).map((rate, k) => state[k] + rate * step);
  }
  return [state[0] / RADIANS, state[1] / RADIANS];
}

/** A cone in a sea that covers all the rest. */
export function island([lat, lon], height: number, radius: number): Planet {
  const perLon = 111_320 * Math.cos(lat * RADIANS);
  return (atLat, atLon) => {
    const east = ((atLon - lon + 540) % 360 - 180) * perLon, north = (atLat - lat) * 111_320;
    return Math.max(0, height * (1 - Math.hypot(east, north) / radius));
  };
}
