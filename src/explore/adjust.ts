// What a key does to an option that changes while exploring.

import { clamp, wrap } from "../math/scalar.ts";
import { NOON } from "../options/layers.ts";
import { LOOK, type Look, type LookKey } from "../options/look.ts";
import { kindOf, type Option, textOf } from "../options/option.ts";
import { DAY } from "../scene/view.ts";
import type { Site } from "../terrain/query/query.ts";
import { roughly } from "../terrain/statistics.ts";
import type { ExploreOptions } from "./options.ts";

export type Direction = 1 | -1;

const EXAGGERATIONS = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100];
/** About this many steps take the water from the lowest ground to the highest. */
const WATER_STEPS = 80;
const USUAL_CLASSES = [30, 35, 40, 45];
const FIELDS_OF_VIEW = [1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100, 120];
const REFRACTIONS = [0, 0.07, 0.13, 0.2, 0.25, 0.33, 0.5];
/** Contours start with at most this many lines, or 2.5 times as many, across the map's range. */
const USUAL_LINES = 20;

/** 1, 2 or 5 times a power of ten: the largest that is at most `value`. */
function roundStep(value: number): number {
  const [digit, exponent] = value.toExponential().split("e").map(Number);
  return Number(`${digit >= 5 ? 5 : digit >= 2 ? 2 : 1}e${exponent}`);
}

/** The numbers that are 1, 2 or 5 times a power of ten, from about `low` to `high`. */
function roundSteps(low: number, high: number): number[] {
  const steps = [roundStep(low)];
  while (steps.at(-1)! * 2 <= high) steps.push(roundStep(steps.at(-1)! * 2.6));
  return steps;
}

/** The nearest of some rising stops beyond `value`, or `value` if there is none. */
function nextStop(stops: readonly number[], value: number, direction: Direction): number {
  return (direction > 0
    ? stops.find((stop) => stop > value)
    : stops.findLast((stop) => stop < value)) ?? value;
}

type Stepper<Key extends LookKey> = (
  look: Look,
  direction: Direction,
  site: Site,
  opening: ExploreOptions,
) => Look[Key];

/** How each number steps. An option with a few choices goes round them, and needs no entry. */
const STEPPERS: { readonly [Key in LookKey]?: Stepper<Key> } = {
  exaggerate: ({ exaggerate }, direction, { terrain }) =>
    nextStop(EXAGGERATIONS, exaggerate ?? terrain.exaggeration, direction),

  // Below the lowest ground it is off.
  water({ water }, direction, { terrain: { min, max }, defaults }) {
    if (direction > 0 && water !== null && water > max) return water;
    const step = roundStep((max - min || defaults.eyeHeight) / WATER_STEPS);
    const from = Math.max(water ?? min, min) / step + direction * 1e-6;
    const next = direction > 0 ? Math.floor(from) + 1 : Math.ceil(from) - 1;
    const level = roughly(next * step, 12);
    return level < min ? null : level;
  },

  time({ time }, direction, _site, { realSun }) {
    const next = (Math.round((time ?? (realSun ? NOON : DAY.usual)) * 4) + direction) / 4;
    return realSun ? wrap(next, 24) : clamp(next, DAY.dawn, DAY.dusk);
  },

  // Beyond the finest and the coarsest interval they are off.
  contours({ contours }, direction, { terrain: { min, max } }) {
    const usual = roundStep((max - min || 1) / USUAL_LINES);
    const next = nextStop(roundSteps(usual / 20, usual * 10), contours ?? usual, direction);
    return contours === null ? usual : next === contours ? null : next;
  },

  // The map's own fog stands between the farthest that can be given and none.
  fog({ fog }, direction, { terrain: { width, stride, cellX }, loaded }) {
    const side = loaded?.layout.endless ? 200_000 : width * stride * cellX;
    const stops = roundSteps(side / 200, side * 2);
    if (fog === "off") return direction > 0 ? fog : null;
    if (fog === null) return direction > 0 ? "off" : stops.at(-1)!;
    return direction > 0 && fog >= stops.at(-1)! ? null : nextStop(stops, fog, direction);
  },

  fov: ({ fov }, direction) => nextStop(FIELDS_OF_VIEW, fov, direction),

  maxSlope: ({ maxSlope }, direction) => clamp((Math.round(maxSlope / 5) + direction) * 5, 5, 90),

  refraction: ({ refraction }, direction, { defaults }) =>
    nextStop(REFRACTIONS, refraction ?? defaults.refraction, direction),

  slopeClasses: ({ slopeClasses }, _direction, _site, opening) =>
    slopeClasses ? null : opening.slopeClasses ?? USUAL_CLASSES,

  opacity: ({ opacity }, direction) => clamp(Math.round(opacity * 10 + direction) / 10, 0, 1),
};

/** The options that a cave has no use for, and what to say of each. */
const NOT_IN_CAVES: { readonly [Key in LookKey]?: string } = {
  exaggerate: "a cave keeps its shape",
  palette: "a cave keeps its own colours",
  slopeClasses: "a cave keeps its own colours",
  curvature: "a cave keeps its shape",
  refraction: "a cave keeps its shape",
  water: "a cave's pools are fixed",
  time: "a cave has no daylight",
  snow: "no snow falls in a cave",
  snowTexture: "no snow falls in a cave",
};

/** The options that are off without a value. Any other is then left to the map. */
const OFF_WITHOUT_VALUE: readonly LookKey[] = ["water", "contours", "slopeClasses"];

/** Why an option can't be changed on this map, if it can't. */
export function refusalOf({ terrain }: Site, key: LookKey): string | undefined {
  return terrain.cave ? NOT_IN_CAVES[key] : undefined;
}

export function labelOf(key: LookKey): string {
  return (LOOK[key] as Option).label ?? key;
}

/** An option's value, as the status line and the panel say it. */
export function wordFor(key: LookKey, value: unknown): string {
  if (value === null) return OFF_WITHOUT_VALUE.includes(key) ? "off" : "auto";
  return value === true ? "on" : value === false ? "off" : textOf(LOOK[key], value);
}

/** The values that an option goes round, if they are few. The user's own stays among them. */
export function choicesOf(key: LookKey, look: Look, opening: ExploreOptions): unknown[] | null {
  const option: Option = LOOK[key], { choices } = kindOf(option);
  if (!choices) return null;
  const unset = option.takes && option.default === undefined ? [null] : [];
  const own = [look[key], opening[key]].find((one) =>
    one !== undefined && one !== null && !choices.includes(one)
  );
  return [...unset, ...choices, ...own === undefined ? [] : [own]];
}

export function hasSteps(key: LookKey): boolean {
  return key in STEPPERS || kindOf(LOOK[key] as Option).choices !== undefined;
}

/** The look after one step of an option, and a few words on what happened. */
export function adjust(
  site: Site,
  look: Look,
  key: LookKey,
  direction: Direction,
  opening: ExploreOptions = {},
): [Look, string] {
  const choices = choicesOf(key, look, opening) ?? [look[key]];
  const value = key in STEPPERS
    ? STEPPERS[key]!(look, direction, site, opening)
    : choices.at((choices.indexOf(look[key]) + direction) % choices.length);
  return withValue(site, look, key, value);
}

/** The look with an option set, and a few words on what happened. */
export function withValue(site: Site, look: Look, key: LookKey, value: unknown): [Look, string] {
  const refusal = refusalOf(site, key);
  if (refusal) return [look, refusal];
  return [{ ...look, [key]: value }, `${labelOf(key)} ${wordFor(key, value)}`];
}
