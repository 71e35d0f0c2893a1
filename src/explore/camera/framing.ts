// The orbit that shows a whole map, as large as the picture allows.

import { cosDeg, sinDeg, tanDeg } from "../../math/portable.ts";
import { type Margins, ORTHO_FOV } from "../../scene/view.ts";
import type { GroundPatch, TerrainQuery } from "../../terrain/query/query.ts";
import { extentOf, usualRange } from "../../terrain/terrain.ts";
import { type Facing, type Orbit, orbitAhead, orbitOf } from "./orbit.ts";
import { setBack } from "./ortho.ts";

/** A little west of north, so that the block reads as a solid. Parallel sides need more. */
const HEADING = 352, ORTHO_HEADING = 340;
/** Of these, the one at which the map covers most of the picture is taken. */
const PITCHES = [-30, -34, -38, -42, -46, -50, -54, -58];
/** A block keeps just clear of the picture's edges, and a map seen from above goes right up to them. */
const BLOCK_MARGINS: Margins = { left: 0.01, right: 0.01, top: 0.015, bottom: 0.015 };
const NO_MARGINS: Margins = { left: 0, right: 0, top: 0, bottom: 0 };

export interface Framing extends Facing {
  readonly fov: number;
  /** The picture's width over its height. */
  readonly aspect: number;
  /** Whether the orbit is to be seen without perspective. */
  readonly ortho?: boolean;
  readonly margins?: Margins;
}

/** Ground units east and north of the map's middle, and above its lowest point. */
type Point = readonly [number, number, number];

/** A camera's place from that same origin: rightwards, upwards and along its view. */
interface Fit {
  readonly pitch: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** How large the block's top looks. */
  readonly area: number;
}

/** How far along the view axis a camera may be, with points at `offsets` across it all in view. */
function nearestDepth(offsets: number[], depths: number[], tan: number): number {
  // Push two opposite sides of the view's pyramid in until each touches a point.
  let high = -Infinity, low = Infinity;
  offsets.forEach((offset: number, at: number): void => {
    high = Math.max(high, offset - tan * depths[at]);
    low = Math.min(low, offset + tan * depths[at]);
  });
  return (low - high) / (2 * tan);
}

/** The offset at which a camera at `depth` sees the points reach equally far to either side. */
function centring(offsets: number[], depths: number[], depth: number): number {
  let centre = 0;
  for (let round = 0; round < 6; round++) {
    let high = 0, low = 0;
    const seenAt = (at: number): number => (offsets[at] - centre) / (depths[at] - depth);
    for (let at = 1; at < offsets.length; at++) {
      if (seenAt(at) > seenAt(high)) high = at;
      if (seenAt(at) < seenAt(low)) low = at;
    }
    const highDepth = depths[high] - depth, lowDepth = depths[low] - depth;
    const next = (offsets[high] * lowDepth + offsets[low] * highDepth) / (highDepth + lowDepth);
    if (next === centre) break;
    centre = next;
  }
  return centre;
}

/**
 * Of patches in rows from west to east, those that may touch the block's outline: the ends of a row,
 * and any with a corner that rises above every line between the ground to its two sides.
 */
function prominent(patches: readonly GroundPatch[]): GroundPatch[] {
  const crest: { col: number; patch: GroundPatch }[] = [];
  for (let n = 0; n < 2 * patches.length; n++) {
    const patch = patches[n >> 1], col = n & 1 ? patch.east : patch.west;
    while (crest.length > 1 && crest[crest.length - 2].patch.north === patch.north) {
      const from = crest[crest.length - 2], last = crest[crest.length - 1];
      const rise = (last.patch.top - from.patch.top) * (col - from.col);
      if (rise > (patch.top - from.patch.top) * (last.col - from.col)) break;
      crest.pop();
    }
    crest.push({ col, patch });
  }
  return [...new Set(crest.map(({ patch }) => patch))];
}

/** Points that enclose the block, and its four upper corners at the ground's mean height. */
function outlineOf(land: TerrainQuery, water: number | null): { all: Point[]; corners: Point[] } {
  const { cellX, cellY, zScale, min } = land.terrain, middle = land.at(0.5, 0.5);
  const cornersOf = (area: TerrainQuery["landscape"], alt: number): Point[] =>
    [0, 1, 3, 2].map((corner: number): Point => [
      ((corner & 1 ? area.east : area.west) - middle.col) * cellX,
      (middle.row - (corner & 2 ? area.south : area.north)) * cellY,
      (alt - min) * zScale,
    ]);
  const { base } = extentOf(land.terrain), [lowest, highest] = usualRange(land.terrain);
  // Water fills the map's whole rectangle, voids too.
  const sea = water !== null && water > base ? [{ ...land.landscape, top: water }] : [];
  const patches = land.patches.map((patch) => ({ ...patch, top: Math.min(patch.top, highest) }));
  const all = [...prominent(patches), ...sea].flatMap((patch) => [
    ...cornersOf(patch, base),
    ...cornersOf(patch, patch.top),
  ]);
  return { all, corners: cornersOf(land.landscape, (lowest + highest) / 2) };
}

/** The nearest orbit from which the whole block is in view, within the margins. */
export function frameMap(land: TerrainQuery, water: number | null, framing: Framing): Orbit {
  const { fov, aspect, ortho, heading = ortho ? ORTHO_HEADING : HEADING } = framing;
  const { left, right, top, bottom } = framing.margins ??
    (framing.pitch === -90 ? NO_MARGINS : BLOCK_MARGINS);
  const tanY = tanDeg((ortho ? ORTHO_FOV : fov) / 2), tanX = tanY * aspect;
  // The middle of the room between the margins lies this far off the axis, for each unit of depth.
  const leanX = (left - right) * tanX, leanY = (bottom - top) * tanY;
  const sinH = sinDeg(heading), cosH = cosDeg(heading), { all, corners } = outlineOf(land, water);

  function fit(pitch: number, outline: Point[]): Fit {
    const sinP = sinDeg(pitch), cosP = cosDeg(pitch);
    const seen = (points: Point[]): number[][] => {
      const xs: number[] = [], ys: number[] = [], zs: number[] = [];
      for (const [east, north, up] of points) {
        const level = east * sinH + north * cosH, depth = level * cosP + up * sinP;
        xs.push(east * cosH - north * sinH - leanX * depth);
        ys.push(up * cosP - level * sinP - leanY * depth);
        zs.push(depth);
      }
      return [xs, ys, zs];
    };
    const [xs, ys, zs] = seen(outline);
    // The last term keeps a wide lens off the nearest corner.
    const z = Math.min(
      nearestDepth(xs, zs, tanX * (1 - left - right)),
      nearestDepth(ys, zs, tanY * (1 - top - bottom)),
      zs.reduce((a: number, b: number): number => Math.min(a, b)) - land.side / 100,
    );
    const x = centring(xs, zs, z), y = centring(ys, zs, z), [us, vs, ws] = seen(corners);
    const u = us.map((one, at) => (one - x) / (ws[at] - z));
    const v = vs.map((one, at) => (one - y) / (ws[at] - z));
    const area = Math.abs((u[2] - u[0]) * (v[3] - v[1]) - (u[3] - u[1]) * (v[2] - v[0]));
    return { pitch, x: x + leanX * z, y: y + leanY * z, z, area };
  }

  const slab = [...corners, ...corners.map(([east, north]): Point => [east, north, all[0][2]])];
  const pitch = framing.pitch ?? PITCHES.map((pitch: number): Fit => fit(pitch, slab))
    .reduce((best: Fit, other: Fit): Fit => other.area > best.area ? other : best).pitch;
  const { x, y, z } = fit(pitch, all);
  const sinP = sinDeg(pitch), cosP = cosDeg(pitch), { min, zScale } = land.terrain;
  // Without perspective, the orbit stands in for the long lens at the depth of the map's middle.
  const pivot = corners[0][2] * sinP, depth = ortho ? pivot + (z - pivot) / setBack(fov) : z;
  const spot = land.ahead(land.at(0.5, 0.5), heading, depth * cosP - y * sinP, x);
  const camera = { ...spot, alt: min + (y * cosP + depth * sinP) / zScale, heading, pitch };
  return ortho ? orbitAhead(land, camera, pivot - depth) : orbitOf(land, camera, water);
}
