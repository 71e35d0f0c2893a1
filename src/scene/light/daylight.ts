import type { Rgb } from "../../core/grid.ts";
import type { SunDay } from "../../core/layers.ts";
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, lerp, wrap } from "../../math/scalar.ts";
import type { SceneOptions } from "../../options/world.ts";
import { mixRgb } from "../../raster/sampling/colour.ts";
import type { Cover } from "../../terrain/measure/cover.ts";
import { DAY } from "../view.ts";

/** The colours of one moment. `sun` and `ambient` are linear light; the rest are sRGB bytes. */
interface Colours {
  readonly sun: Rgb;
  readonly ambient: Rgb;
  readonly zenith: Rgb;
  readonly middle: Rgb;
  readonly horizon: Rgb;
  /** What the sky turns to near the sun. */
  readonly glow: Rgb;
  readonly cloudLit: Rgb;
  readonly cloudShade: Rgb;
}

/** The sun's direction in ground space, and the light that goes with it. */
export interface Daylight extends Colours {
  readonly sunX: number;
  readonly sunY: number;
  readonly sunZ: number;
  readonly azimuth: number;
  readonly elevation: number;
  /** From 1 down to 0 as the real sun sets. An invented one is always up. */
  readonly risen: number;
  /** The share of the sky that has cloud. */
  readonly cover: number;
}

const DEFAULT_SUN = [254, 25] as const;
/** Far more than a real night has. */
const NIGHT_LIGHT: Rgb = [0.4, 0.44, 0.8];

/** By the sun's elevation in degrees. */
const MOMENTS: readonly (readonly [number, Colours])[] = [
  [-16, {
    sun: [0, 0, 0],
    ambient: [0.13, 0.16, 0.27],
    zenith: [6, 10, 28],
    middle: [14, 22, 50],
    horizon: [40, 50, 80],
    glow: [44, 52, 82],
    cloudLit: [48, 54, 80],
    cloudShade: [22, 26, 48],
  }],
  [-7, {
    sun: [0, 0, 0],
    ambient: [0.13, 0.15, 0.27],
    zenith: [14, 22, 54],
    middle: [44, 52, 98],
    horizon: [112, 94, 122],
    glow: [214, 120, 84],
    cloudLit: [128, 92, 116],
    cloudShade: [44, 46, 78],
  }],
  [0, {
    sun: [3.2, 0.86, 0.3],
    ambient: [0.46, 0.42, 0.66],
    zenith: [36, 54, 110],
    middle: [118, 112, 160],
    horizon: [232, 152, 130],
    glow: [255, 156, 66],
    cloudLit: [255, 150, 112],
    cloudShade: [92, 78, 116],
  }],
  [7, {
    sun: [4.2, 1.9, 0.7],
    ambient: [0.5, 0.52, 0.76],
    zenith: [46, 78, 144],
    middle: [132, 144, 188],
    horizon: [242, 188, 154],
    glow: [255, 196, 108],
    cloudLit: [255, 204, 160],
    cloudShade: [124, 114, 146],
  }],
  [17, {
    sun: [2.9, 2.25, 1.5],
    ambient: [0.4, 0.55, 0.86],
    zenith: [44, 96, 178],
    middle: [112, 160, 216],
    horizon: [208, 212, 218],
    glow: [255, 234, 190],
    cloudLit: [255, 244, 226],
    cloudShade: [156, 166, 192],
  }],
  [30, {
    sun: [2.15, 1.9, 1.52],
    ambient: [0.38, 0.54, 0.85],
    zenith: [38, 94, 186],
    middle: [102, 158, 222],
    horizon: [190, 212, 232],
    glow: [255, 246, 222],
    cloudLit: [255, 253, 248],
    cloudShade: [166, 180, 206],
  }],
  [60, {
    sun: [1.36, 1.26, 1.08],
    ambient: [0.31, 0.44, 0.69],
    zenith: [34, 92, 190],
    middle: [96, 156, 226],
    horizon: [186, 212, 236],
    glow: [250, 250, 240],
    cloudLit: [255, 255, 255],
    cloudShade: [176, 190, 214],
  }],
];

/** Winter's sky: what each colour is drawn toward, at the brightness it had. */
const OVERCAST: Rgb = [0.86, 0.99, 1.22];
/** The same for the sky of Mars. */
const DUST: Rgb = [1, 0.86, 0.73];

function blendColours(blend: (name: keyof Colours) => Rgb): Colours {
  const names = Object.keys(MOMENTS[0][1]) as (keyof Colours)[];
  return Object.fromEntries(names.map((name) => [name, blend(name)])) as unknown as Colours;
}

function wintry(colour: Rgb, name: keyof Colours): Rgb {
  if (name === "sun") return [colour[0] * 1.1, colour[1] * 1.05, colour[2] * 1.05];
  if (name === "ambient") return [colour[0] * 1.15, colour[1] * 1.02, colour[2] * 0.9];
  const grey = (colour[0] * 0.3 + colour[1] * 0.5 + colour[2] * 0.2) * 0.93;
  return mixRgb(
    colour,
    [grey * OVERCAST[0], grey * OVERCAST[1], Math.min(255, grey * OVERCAST[2])],
    0.55,
  );
}

/** The sun rises at 05:00, stands due south at noon and sets at 19:00. */
function sunAt(hour: number): readonly [number, number] {
  const afternoon = clamp(hour, DAY.dawn, DAY.dusk) - 12;
  return [180 + afternoon * 12.5, 58 * cosDeg(afternoon / 7 * 90)];
}

/** A day with no time is shown at noon. The azimuth is from the grid's north. */
function realSunAt({ positions, north }: SunDay, hour: number | null): readonly [number, number] {
  const minute = (hour ?? 12) * 60, before = Math.min(Math.floor(minute + 1e-6), 24 * 60 - 1);
  const [azimuth, elevation, nextAzimuth, nextElevation] = positions.subarray(
    2 * before,
    2 * before + 4,
  );
  const turn = wrap(nextAzimuth - azimuth + 180, 360) - 180, share = minute - before;
  return [azimuth + turn * share + north, lerp(elevation, nextElevation, share)];
}

/** Once the real sun has set, no slope gets any of it, and the ground is kept light enough to read. */
function afterSunset(colour: Rgb, name: keyof Colours, risen: number): Rgb {
  if (name === "sun") return mixRgb([0, 0, 0], colour, risen);
  return name === "ambient" ? mixRgb(NIGHT_LIGHT, colour, risen) : colour;
}

/** With no air there is no sky: only a dark backdrop, and light thrown back by the ground. */
function airless(colour: Rgb, name: keyof Colours, elevation: number): Rgb {
  const grey = (colour[0] + colour[1] + colour[2]) / 3;
  if (name === "sun") return mixRgb([0, 0, 0], [2.3, 2.25, 2.15], clamp(elevation / 2 + 1, 0, 1));
  if (name === "ambient") return [0.2, 0.2, 0.22];
  return mixRgb([3, 4, 8], [grey, grey, grey], name === "zenith" ? 0 : 0.1);
}

function dusty(colour: Rgb, name: keyof Colours): Rgb {
  const grey = (colour[0] + colour[1] + colour[2]) / 3;
  return name === "sun" ? colour : [grey * DUST[0], grey * DUST[1], grey * DUST[2]];
}

export function daylightAt(
  options: Pick<SceneOptions, "sun" | "winter">,
  time: number | null,
  body: Cover["body"] = "earth",
  real: SunDay | null = null,
): Daylight {
  const invented = time === null ? options.sun ?? DEFAULT_SUN : sunAt(time);
  const [azimuth, elevation] = real ? realSunAt(real, time) : invented;
  const risen = real ? clamp(elevation + 1, 0, 1) : 1;
  let next = 1;
  while (next < MOMENTS.length - 1 && MOMENTS[next][0] < elevation) next++;
  const [low, before] = MOMENTS[next - 1], [high, after] = MOMENTS[next];
  const share = clamp((elevation - low) / (high - low), 0, 1);
  return {
    ...blendColours((name) => {
      const blend = mixRgb(before[name], after[name], share);
      const colour = risen < 1 ? afterSunset(blend, name, risen) : blend;
      if (body === "airless") return airless(colour, name, elevation);
      if (body === "mars") return dusty(colour, name);
      return options.winter ? wintry(colour, name) : colour;
    }),
    sunX: sinDeg(azimuth) * cosDeg(elevation),
    sunY: -cosDeg(azimuth) * cosDeg(elevation),
    sunZ: sinDeg(elevation),
    azimuth,
    elevation,
    risen,
    cover: body !== "earth" ? 0 : options.winter ? 0.56 : 0.4,
  };
}
