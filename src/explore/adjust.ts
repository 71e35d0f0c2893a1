// What a key does to an option that changes while exploring.

import { clamp, wrap } from "../math/scalar.ts";
import { type Palette, PALETTES } from "../options/colour_table.ts";
import { LOOK, type Look, type LookKey } from "../options/look.ts";
import { kindOf, type Option, textOf } from "../options/option.ts";
import { DAY } from "../scene/view.ts";
import type { Site } from "../terrain/query.ts";
import type { ExploreOptions } from "./options.ts";

export type Direction = 1 | -1;

const EXAGGERATIONS = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100];
/** About this many steps take the water from the lowest ground to the highest. */
const WATER_STEPS = 80;
const USUAL_CLASSES = [30, 35, 40, 45];

/** 1, 2 or 5 times a power of ten: the largest that is at most `value`. */
function roundStep(value: number): number {
  const [digit, exponent] = value.toExponential().split("e").map(Number);
  return Number(`${digit >= 5 ? 5 : digit >= 2 ? 2 : 1}e${exponent}`);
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
    const level = Number((next * step).toPrecision(12));
    return level < min ? null : level;
  },

  time({ time }, direction, _site, { realSun }) {
    const next = (Math.round((time ?? (realSun ? 12 : DAY.usual)) * 4) + direction) / 4;
    return realSun ? wrap(next, 24) : clamp(next, DAY.dawn, DAY.dusk);
  },

  // The user's own table stays among the choices.
  palette({ palette }, direction, _site, opening) {
    const own = [palette, opening.palette].find((one) => typeof one === "object");
    const choices: readonly Palette[] = own ? [...PALETTES, own] : PALETTES;
    return choices.at((choices.indexOf(palette) + direction) % choices.length)!;
  },

  slopeClasses: ({ slopeClasses }, _direction, _site, opening) =>
    slopeClasses ? null : opening.slopeClasses ?? USUAL_CLASSES,

  opacity: ({ opacity }, direction) => clamp(Math.round(opacity * 10 + direction) / 10, 0, 1),
};

/** The options that a cave has no use for, and what to say of each. */
const NOT_IN_CAVES: { readonly [Key in LookKey]?: string } = {
  exaggerate: "a cave keeps its shape",
  palette: "a cave keeps its own colours",
  slopeClasses: "a cave keeps its own colours",
  water: "a cave's pools are fixed",
  time: "a cave has no daylight",
  snow: "no snow falls in a cave",
  snowTexture: "no snow falls in a cave",
};

/** An option's value, as the status line says it. */
function describe(key: LookKey, value: unknown): string {
  const text = value === true
    ? "on"
    : value === false || value === null
    ? "off"
    : textOf(LOOK[key], value);
  return `${LOOK[key].label} ${text}`;
}

/** The look after one step of an option, and a few words on what happened. */
export function adjust(
  site: Site,
  look: Look,
  key: LookKey,
  direction: Direction,
  opening: ExploreOptions = {},
): [Look, string] {
  const refusal = site.terrain.cave && NOT_IN_CAVES[key];
  if (refusal) return [look, refusal];
  const choices = kindOf(LOOK[key] as Option).choices;
  const value = key in STEPPERS
    ? STEPPERS[key]!(look, direction, site, opening)
    : choices!.at((choices!.indexOf(look[key]) + direction) % choices!.length);
  return [{ ...look, [key]: value }, describe(key, value)];
}
