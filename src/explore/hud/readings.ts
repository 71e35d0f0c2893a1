// The figures of the status line, each with its unit and with a word on whose it is.

import { oneLine } from "../../core/text.ts";
import { FOOT } from "../../geo/georeference.ts";
import type { Whereabouts } from "../../geo/place.ts";
import { wrap } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";
import { roughly } from "../../terrain/statistics.ts";

/** What the status line reports on. */
export interface Situation {
  /** "walk", "fly", "orbit" or "play". */
  readonly mode: string;
  readonly camera: Camera;
  readonly land: TerrainQuery;
  /** The place under the eye or, in orbit or when pointing, under the +; null if that is on no surface. */
  readonly focus: Spot | null;
  /** Whether the user points: with the mouse, or with a crosshair that they asked for. */
  readonly pointing?: boolean;
  /** From the eye to the +, in ground units. */
  readonly distance?: number;
  readonly orbiting: boolean;
  /** The level of the water there, if there is any. */
  readonly water: number;
  readonly whereabouts: Whereabouts | null;
  readonly fps: number;
}

export const GAP = " · ";
const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
export const NO_GROUND = "no ground under the +";

/** A height or a depth with its unit, and as many decimals as the map deserves. */
export function formatHeight({ terrain }: TerrainQuery, height: number): string {
  const { metresPerHeight: unit, min, max } = terrain;
  const feet = unit !== null && Math.abs(unit / FOOT - 1) < 1e-4;
  const scale = unit === null || feet ? 1 : unit, range = (max - min) * scale;
  const digits = (height * scale).toFixed(range > 2000 ? 0 : range > 20 || range === 0 ? 1 : 3);
  return digits.replace(/^-(?=[0.]+$)/, "") + (unit === null ? "" : feet ? " ft" : " m");
}

/** A distance on the ground, in metres or kilometres where the map's size is known. */
export function formatLength({ terrain: { metric } }: TerrainQuery, length: number): string {
  const far = metric && length >= 999.5, amount = far ? length / 1000 : length;
  const digits = amount >= 99.95 ? 0 : amount >= 9.995 || metric && !far ? 1 : 2;
  return amount.toFixed(digits) + (far ? " km" : metric ? " m" : "");
}

export function compassPoint(bearing: number): string {
  return COMPASS[wrap(Math.round(bearing / 45), 8)];
}

export function formatBearing(bearing: number): string {
  const degrees = wrap(Math.round(bearing), 360);
  return `${degrees}° ${compassPoint(degrees)}`;
}

/** What lies at the focus: its height, and then its slope or the water's depth. */
function surfaceFigures({ land, focus, water }: Situation): [string, string] {
  if (focus === null || !land.holds(focus)) return ["off the map", ""];
  const ground = land.ground(focus);
  if (Number.isNaN(ground) || land.isFilled(focus)) return ["no data", ""];
  // A map tells where a lake's surface is, and not how deep it is.
  if (ground > water && land.isLake(focus)) return [`lake ${formatHeight(land, ground)}`, ""];
  return ground <= water
    ? [`water ${formatHeight(land, water)}`, `depth ${formatHeight(land, water - ground)}`]
    : [`ground ${formatHeight(land, ground)}`, `slope ${Math.round(land.slope(focus))}°`];
}

/** The readings, from the fullest form to the shortest that is of any use. */
export function readingsOf(situation: Situation): string[] {
  const { mode, camera, land, focus, orbiting, pointing, distance, whereabouts, fps } = situation;
  const degrees = wrap(Math.round(camera.heading - (whereabouts?.north ?? 0)), 360);
  const heading = `${degrees}°`, point = compassPoint(degrees);
  const [height, detail] = pointing && !focus ? [NO_GROUND, ""] : surfaceFigures(situation);
  const range = distance === undefined ? "" : formatLength(land, distance),
    away = range && `${range} away`;
  const { exaggeration } = land.terrain, mark = orbiting || pointing ? "+ " : "";
  const view = exaggeration === 1 ? mode : `${mode} ×${roughly(exaggeration, 2)}`;
  // The cells of the whole world are numbers that mean nothing to a reader.
  const at = focus && !land.loaded?.layout.endless
    ? `${mark}${focus.col.toFixed(1)},${focus.row.toFixed(1)}`
    : "";
  const near = focus ? `${mark}${Math.round(focus.col)},${Math.round(focus.row)}` : "";
  const eye = orbiting ? "" : `eye ${formatHeight(land, camera.alt)}`;
  const real = oneLine(whereabouts?.text ?? ""), rate = `${Math.round(fps)} fps`, help = "? help";
  const where = real ? mark + real : near;
  const join = (gap: string, ...parts: string[]): string => parts.filter(Boolean).join(gap);
  return [
    join(GAP, view, at, height, detail, real, away, eye, `heading ${heading} ${point}`, rate, help),
    join(GAP, view, at, height, detail, real, away, eye, heading, rate, help),
    join(GAP, view, where, height, detail, away, eye, heading, rate, help),
    join(GAP, view, where, height, detail, away, heading, rate, help),
    join(" ", view, where, height, detail, away, heading, rate, help),
    // One who points wants the distance more than the frame rate.
    ...pointing
      ? [
        join(" ", view, where, height, detail, away, heading, help),
        join(" ", where, height, detail, away, help),
      ]
      : [rate, ""].map((rate) =>
        join(" ", view, real || near, height, detail, range, heading, rate, help)
      ),
    join(" ", view, where, height, detail, heading, rate, help),
    join(" ", view, where, height, detail, heading, help),
    join(" ", near, height, heading, rate, help),
    join(" ", height, help),
  ];
}
